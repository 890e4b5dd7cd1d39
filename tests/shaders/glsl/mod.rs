//! Seeded GLSL shaders that end, and are defined, on every input.
//!
//! Every trip count and index is masked. Floats that reach a buffer hold small whole numbers, so
//! that no driver's rounding, at any precision, can change a result.

mod control;
mod expressions;
mod loops;
mod statements;

use std::collections::BTreeSet;

use fastrand::Rng;

/// The size of a compute shader's one workgroup. Each invocation owns four words of `results`.
pub const INVOCATIONS: usize = 16;

/// What a transform could trip over. Tests count these, so that none silently stops occurring.
pub const FEATURES: [&str; 36] = [
    "for",
    "while",
    "do-while",
    "endless loop",
    "three-deep nest",
    "constant trip count",
    "uniform trip count",
    "divergent trip count",
    "counting down",
    "stride",
    "unsigned counter",
    "call in a loop's test",
    "break",
    "continue",
    "return",
    "discard",
    "continue in a switch",
    "fallthrough",
    "both arms leave",
    "invariant condition",
    "invariant switch",
    "condition on the counter",
    "short circuit",
    "helper call",
    "swap",
    "vector",
    "array",
    "struct",
    "precise",
    "mediump",
    "store",
    "barrier",
    "subgroup operation",
    "derivative",
    "texture",
    "loop in a branch",
];

const DECLARATIONS: &str = "\
layout(std140, binding = 0) uniform Uniforms { int n; int m; uint count; int mode; ivec4 bias; };
layout(std430, binding = 1) readonly buffer Inputs { int limits[16]; int data[]; } inputs;
struct Pair { int first; uvec2 second; };
int lane;
uint probes;
bool probe(int x) { probes = probes * 3u + uint(x); return (probes & 7u) != 0u; }
";

const COMPUTE: &str = "\
layout(local_size_x = 16) in;
layout(std430, binding = 2) buffer Outputs { uint results[]; };
shared uint tile[16];
";

const FRAGMENT: &str = "\
layout(binding = 2) uniform sampler2D image;
layout(location = 0) flat in int index;
layout(location = 1) in vec2 uv;
layout(location = 0) out uvec4 results;
layout(location = 1) out vec4 color;
";

const LOCALS: &str = "\
uint acc = count, gathered = 0u;
int a = inputs.data[lane], b = lane;
ivec4 v = bias;
int array[4] = int[4](1, 2, n, m);
Pair pair = Pair(mode, uvec2(5u, 7u));
precise float exact = 1.0;
mediump float rough = 2.0;";

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Compute,
    Fragment,
}

impl Stage {
    /// As glslang spells it.
    pub fn name(self) -> &'static str {
        if self == Self::Compute { "comp" } else { "frag" }
    }
}

/// What kind of shader to write.
#[derive(Clone, Copy)]
pub struct Options {
    pub stage: Stage,
    /// Whether invocations work together, through barriers, subgroups or derivatives.
    pub is_convergent: bool,
    /// Subgroup operations need Vulkan 1.1.
    pub has_subgroups: bool,
    /// Two loops and no helper, so that a driver can compile copies of copies in good time.
    pub is_small: bool,
}

pub struct Shader {
    pub source: String,
    pub features: BTreeSet<&'static str>,
}

/// Where a statement stands, which decides what it may do.
#[derive(Clone, Default)]
struct Scope {
    /// The counter of each enclosing loop, as an `int`, outermost first.
    counters: Vec<String>,
    /// How many branches enclose it, within the innermost loop.
    branches: usize,
    in_helper: bool,
    in_switch: bool,
    /// All invocations get here together, and must go on doing so.
    is_lockstep: bool,
    may_break: bool,
    may_continue: bool,
    may_return: bool,
}

impl Scope {
    /// Invocations part ways here. If they are to meet again, none may jump out.
    fn diverge(&mut self) {
        if std::mem::take(&mut self.is_lockstep) {
            (self.may_break, self.may_continue, self.may_return) = (false, false, false);
        }
    }
}

struct Writer<'a> {
    rng: &'a mut Rng,
    options: Options,
    shader: Shader,
    indent: usize,
    loops: usize,
    /// Copies multiply, so a function has few loops and branches.
    loops_left: usize,
    branches_left: usize,
    has_helper: bool,
}

impl Shader {
    pub fn new(rng: &mut Rng, options: Options) -> Self {
        let mut writer = Writer {
            rng,
            options,
            shader: Self { source: String::new(), features: BTreeSet::new() },
            indent: 0,
            loops: 0,
            loops_left: 0,
            branches_left: 0,
            has_helper: false,
        };
        writer.line("#version 450");
        if options.has_subgroups {
            writer.line("#extension GL_KHR_shader_subgroup_arithmetic : require");
            writer.line("#extension GL_KHR_shader_subgroup_ballot : require");
        }
        writer.line(DECLARATIONS);
        writer.line(if options.stage == Stage::Compute { COMPUTE } else { FRAGMENT });
        if !options.is_small && !writer.one_in(4) {
            writer.helper();
        }
        writer.main();
        writer.shader
    }
}

impl Writer<'_> {
    fn helper(&mut self) {
        (self.loops_left, self.branches_left) = (1, 2);
        self.open("int helper(int a, inout uint acc, out int b) {");
        self.line("b = a ^ 5;");
        self.write_loop(&Scope { in_helper: true, may_return: true, ..Scope::default() });
        self.line("return a - b;");
        self.close("}");
        self.has_helper = true;
    }

    fn main(&mut self) {
        (self.loops_left, self.branches_left) =
            if self.options.is_small { (2, 3) } else { (self.rng.usize(3..=4), 7) };
        self.open("void main() {");
        self.line(match self.options.stage {
            Stage::Compute => "lane = int(gl_GlobalInvocationID.x & 15u);",
            Stage::Fragment => "lane = index & 15;\nresults = uvec4(0u);\ncolor = vec4(0.0);",
        });
        self.line("probes = 1u;");
        self.line(LOCALS);
        let is_lockstep = self.options.is_convergent;
        while self.loops_left > 0 {
            self.write_loop(&Scope { is_lockstep, may_return: true, ..Scope::default() });
        }
        self.line("acc += uint(v.x + v.y * 3 + v.z * 5 + v.w * 7 + array[a & 3] + pair.first);");
        self.line("acc += pair.second.x + pair.second.y * 3u + uint(exact) * 5u + uint(rough);");
        self.publish();
        self.close("}");
    }

    fn publish(&mut self) {
        let [first, third, fourth] = [0, 2, 3].map(|word| self.result(word));
        self.line(format!("{first} = acc; {third} = uint(a * 31 + b) + probes;"));
        self.line(format!("{fourth} = gathered;"));
    }

    /// One of the four words that this invocation may write.
    fn result(&self, word: usize) -> String {
        match self.options.stage {
            Stage::Compute => format!("results[lane * 4 + {word}]"),
            Stage::Fragment => format!("results[{word}]"),
        }
    }

    fn note(&mut self, feature: &'static str) {
        assert!(FEATURES.contains(&feature), "`{feature}` is not listed");
        self.shader.features.insert(feature);
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(..odds) == 0
    }

    fn pick<const N: usize>(&mut self, choices: [&'static str; N]) -> &'static str {
        choices[self.rng.usize(..N)]
    }

    fn line(&mut self, text: impl AsRef<str>) {
        for line in text.as_ref().lines() {
            self.shader.source += &format!("{}{line}\n", "  ".repeat(self.indent));
        }
    }

    fn open(&mut self, text: impl AsRef<str>) {
        self.line(text);
        self.indent += 1;
    }

    fn close(&mut self, text: impl AsRef<str>) {
        self.indent -= 1;
        self.line(text);
    }
}

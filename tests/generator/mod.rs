//! Seeded programs and pipelines, written without the help of LLVM or of the engine under test.

mod body;
mod graph;
pub mod operations;
pub mod pipelines;
mod structured;

use std::collections::BTreeSet;

use fastrand::Rng;
use graph::Graph;

/// What generated functions refer to. In a batch, `driver.ll` defines the callees.
const PRELUDE: &str = "\
@global = global [8 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5, i32 9, i32 2, i32 6]
declare void @observe(i32)
declare i32 @__gxx_personality_v0(...)
declare i32 @may_throw(i32, i32)
declare i32 @catch({ ptr, i32 })
";

/// What a function may do, besides ending.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// It is defined on every input.
    Defined,
    /// It may overflow into poison, or divide by zero.
    Risky,
    /// It is defined, and has landing pads.
    Throwing,
}

/// How a function's control flow comes about.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Any graph.
    Tangled,
    /// Nests of counted loops. They never throw.
    Structured,
    /// One such nest with no side exit and no call, whose outer iterations begin their sums afresh.
    Separable,
    /// A perfect nest, or two loops that count alike, which mostly add up terms in any order.
    Commuting,
}

/// What a transform could trip over. Tests count these, so that none silently stops occurring.
pub fn features() -> impl Iterator<Item = &'static str> {
    FEATURES.iter().chain(&structured::PREDICATES).copied()
}

const FEATURES: &[&str] = &[
    "nest",
    "three-deep nest",
    "several exits",
    "several latches",
    "irreducible cycle",
    "switch",
    "duplicate edge",
    "counted loop",
    "invariant branch",
    "swapping phis",
    "load through an argument",
    "store through an argument",
    "load from a global",
    "store to a global",
    "external call",
    "i8",
    "i32",
    "i64",
    "ptr",
    "nsw",
    "nuw",
    "top test",
    "bottom test",
    "counting down",
    "long stride",
    "run-time stride",
    "constant trip count",
    "symbolic bound",
    "counter that wraps",
    "bound that may be poison",
    "counter used after its loop",
    "comparison on a counter",
    "side exit",
    "variable in memory",
    "array indexed by a counter",
    "invariant load",
    "guarded division",
    "guarded load",
    "guarded branch on poison",
    "invariant exit at the top",
    "invariant switch",
    "invariant select",
    "invariant tree",
    "partly invariant tree",
    "select that hides poison",
    "condition that one arm may clobber",
];

type Features = BTreeSet<&'static str>;

/// One function with at least one loop. Its first parameters are `i32 %n, i32 %k, ptr %p, ptr %q`.
pub struct Program {
    /// Its definition.
    pub function: String,
    /// The names of its loops' headers.
    pub headers: Vec<String>,
    /// The depth of its deepest nest.
    pub depth: u32,
    /// Those of [`features`] that occur in one of its cycles.
    pub features: Features,
}

impl Program {
    /// Draws a function.
    pub fn new(rng: &mut Rng, name: &str, shape: Shape, dialect: Dialect) -> Self {
        if shape != Shape::Tangled {
            return structured::write(rng, name, shape, dialect);
        }
        let draw = || Graph::new(rng, dialect == Dialect::Throwing);
        let graph = std::iter::repeat_with(draw).find(|graph| graph.depth() > 0).unwrap();
        let (function, mut features) = body::write(rng, &graph, name, dialect);
        features.extend(graph.features());
        let headers = graph.loops.iter().map(|id| format!("b{}", id.header)).collect();
        Self { function, headers, depth: graph.depth(), features }
    }

    /// A module with this function alone. Its callees stay external.
    pub fn module(&self) -> String {
        format!("{PRELUDE}declare i32 @ask(i32)\n\n{}", self.function)
    }
}

/// A module for `driver.ll`, whose `@f` calls `size` functions, drawn from the dialects in turn.
/// After each it prints the result and sums of memory.
pub fn batch(seed: u64, size: usize, shape: Shape, dialects: &[Dialect]) -> String {
    let mut rng = Rng::with_seed(seed);
    let (mut functions, mut calls) = (String::new(), String::new());
    for (index, &dialect) in dialects.iter().cycle().take(size).enumerate() {
        functions += &Program::new(&mut rng, &format!("g{index}"), shape, dialect).function;
        let element = |array, index| format!("ptr getelementptr (i32, ptr @{array}, i32 {index})");
        let pointers = match shape {
            // Below 8 elements apart, the two pointers overlap.
            Shape::Tangled => format!("ptr @buffer, {}", element("buffer", rng.usize(..=8))),
            _ => {
                let [p, q] = [128, rng.usize(112..144)].map(|offset| element("arena", offset));
                format!("{p}, {q}, ptr @buffer, i32 poison")
            }
        };
        calls += &format!(
            "  %r{index} = call i32 @g{index}(i32 %n, i32 %k, {pointers})
  call void @report(i32 {index}, i32 %r{index})\n"
        );
    }
    let harness = include_str!("harness.ll");
    let end = "  %hash = call i32 @hash_arena()\n  ret i32 %hash\n";
    let f = format!("define i32 @f(i32 %n, i32 %k) {{\n{calls}{end}}}\n");
    format!("{PRELUDE}{harness}{functions}{f}")
}

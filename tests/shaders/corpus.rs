//! The generated shaders, each compiled once for all the suites that use it.

use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use fastrand::Rng;

use crate::shaders::glsl::{Options, Shader, Stage};
use crate::shaders::khronos;
use crate::support::{Verdict, check_all, setting};

const SHADERS: u64 = 16;
/// A common fault would otherwise be printed thousands of times.
const FAULTS_SHOWN: usize = 5;
const TARGETS: [&str; 4] = ["vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3"];

/// One shader in one of its forms.
pub struct Form {
    pub name: &'static str,
    pub binary: Vec<u8>,
}

pub struct Sample {
    pub seed: u64,
    pub options: Options,
    pub shader: Shader,
    pub target: &'static str,
    pub forms: [Form; 3],
}

fn target(seed: u64) -> &'static str {
    TARGETS[(seed / 2 % 4) as usize]
}

/// The seed's digits pick the kind, so that a few shaders cover every kind.
pub fn options(seed: u64) -> Options {
    let stage = if seed % 3 == 2 { Stage::Fragment } else { Stage::Compute };
    let has_subgroups = stage == Stage::Compute && target(seed) != TARGETS[0];
    Options { stage, is_convergent: seed % 2 == 1, has_subgroups, is_small: seed % 7 < 4 }
}

impl Sample {
    fn new(seed: u64) -> Verdict<Self> {
        let (options, target) = (options(seed), target(seed));
        let stage = options.stage;
        // Not `-gVS`: given the source, spirv-val finds that glslang 12's columns are wrong.
        let debug: &[&str] = match seed % 5 {
            1 => &["-g"],
            3 => &["-gV"],
            _ => &[],
        };
        let shader = Shader::new(&mut Rng::with_seed(seed), options);
        let mut binary = khronos::compile(&shader.source, stage.name(), target, debug)?;
        if debug == ["-gV"] {
            binary = without_line_zero(&binary, target)?;
        }
        let optimized = |name, option| {
            khronos::optimize(&binary, target, option).map(|binary| Form { name, binary })
        };
        let (ssa, full) = (optimized("ssa", "--ssa-rewrite")?, optimized("optimized", "-O")?);
        let forms = [Form { name: "glslang", binary }, ssa, full];
        Ok(Self { seed, options, shader, target, forms })
    }

    /// Keeps the input of a failure, and says where it is.
    pub fn blame(&self, form: &Form, input: &[u8], pipeline: &str, fault: &str) -> String {
        let stem = format!("{}/shader-{}", env!("CARGO_TARGET_TMPDIR"), self.seed);
        let extension = if crate::shaders::engine::is_binary(input) { "spv" } else { "spvasm" };
        let path = format!("{stem}-{}.{extension}", form.name);
        fs::write(format!("{stem}.{}", self.options.stage.name()), &self.shader.source).unwrap();
        fs::write(&path, input).unwrap();
        format!("{path} -p '{pipeline}' ({}): {fault}", self.target)
    }
}

/// glslang 12 puts some instructions on line 0, which later validators reject.
fn without_line_zero(binary: &[u8], target: &str) -> Verdict<Vec<u8>> {
    let text = khronos::disassemble(binary, &[])?;
    let is_valid =
        |line: &&str| !(line.contains(" DebugLine ") && line.ends_with(&" %uint_0".repeat(4)));
    khronos::assemble(&Vec::from_iter(text.lines().filter(is_valid)).join("\n"), target)
}

fn sample(seed: u64) -> Verdict<Arc<Sample>> {
    static KEPT: [OnceLock<Verdict<Arc<Sample>>>; SHADERS as usize] =
        [const { OnceLock::new() }; _];
    let compile = || Sample::new(seed).map(Arc::new);
    KEPT.get(seed as usize).map_or_else(compile, |slot| slot.get_or_init(compile).clone())
}

/// Whether totals are to be printed.
pub fn is_long_mode() -> bool {
    setting("LOOPSCOPE_SHADERS").is_some()
}

/// Whether the run is large enough for its totals to be judged.
pub fn is_whole() -> bool {
    seeds().len() as u64 >= SHADERS
}

pub fn seeds() -> Vec<u64> {
    let all = || Vec::from_iter(0..setting("LOOPSCOPE_SHADERS").unwrap_or(SHADERS));
    setting("LOOPSCOPE_SEED").map_or_else(all, |seed| vec![seed])
}

pub fn check_samples(seeds: &[u64], check: impl Fn(&Sample) -> Verdict + Sync) {
    let faults = AtomicUsize::new(0);
    check_all(seeds, |&seed| {
        if faults.load(Relaxed) >= FAULTS_SHOWN {
            return Ok(());
        }
        sample(seed).and_then(|sample| check(&sample)).map_err(|fault| {
            faults.fetch_add(1, Relaxed);
            format!("LOOPSCOPE_SEED={seed}: {fault}")
        })
    });
}

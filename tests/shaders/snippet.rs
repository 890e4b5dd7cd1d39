//! A few lines of GLSL, made into a whole shader and judged before and after a pass.

use crate::shaders::engine::{self, Transformed};
use crate::shaders::khronos;
use crate::shaders::listing::Listing;
use crate::shaders::vulkan::{self, Round};
use crate::support::{Verdict, ensure};

const TARGET: &str = "vulkan1.1";
const WORDS: usize = 128;

/// One invocation runs it, so that it has the buffers to itself.
const SHADER: &str = "#version 450
layout(std140, binding = 0) uniform Uniforms { int rows; int columns; int mode; };
layout(std430, binding = 1) readonly buffer Inputs { uint data[128]; };
layout(std430, binding = 2) buffer Outputs { uint grid[8][8]; uint line[64]; };
void main() {
  int n = rows & 7, m = columns & 7;
  SNIPPET
}
";

pub struct Snippet {
    /// As glslang compiles it, and in SSA form.
    pub forms: [String; 2],
}

impl Snippet {
    pub fn new(glsl: &str) -> Verdict<Self> {
        let binary = khronos::compile(&SHADER.replace("SNIPPET", glsl), "comp", TARGET, &[])?;
        let ssa = khronos::optimize(&binary, TARGET, "--ssa-rewrite")?;
        Ok(Self { forms: [khronos::disassemble(&binary, &[])?, khronos::disassemble(&ssa, &[])?] })
    }

    /// `FIRST` in the pipeline stands for the first loop's header. The result is valid.
    pub fn transform(&self, form: usize, pipeline: &str) -> Verdict<Transformed> {
        let source = &self.forms[form];
        let pipeline = pipeline.replace("FIRST", Listing::new(source).first_header());
        engine::transform_in_process(source, &pipeline, TARGET)
    }

    /// Like `transform`. The pass must apply, and `check` must come to this verdict.
    pub fn apply(&self, form: usize, pipeline: &str, verdict: &str) -> Verdict<Transformed> {
        let blame = |fault| format!("{pipeline} on form {form}: {fault}");
        let output = self.transform(form, pipeline).map_err(blame)?;
        ensure(output.report.count("applied") == 1, blame(format!("{:?}", output.report)))?;
        let reply = engine::check(&self.forms[form], &output.text()?, 16)?;
        ensure(reply["verdict"] == verdict, blame(reply["functions"].to_string()))?;
        Ok(output)
    }

    pub fn ensure_refused(&self, pipeline: &str, code: &str) -> Verdict {
        (0..2).try_for_each(|form| {
            let report = self.transform(form, pipeline)?.report;
            let is_right =
                report.results[0].reason.as_ref().is_some_and(|reason| reason.code == code);
            ensure(is_right, format!("form {form} is not refused as `{code}`: {report:?}"))
        })
    }

    /// Whether all the outputs fill the buffers as the snippet does.
    pub fn agrees_on_mesa(&self, outputs: &[Transformed]) -> Verdict<bool> {
        let round = |uniforms: [i32; 3]| Round {
            uniforms: uniforms.into(),
            inputs: (0..WORDS as i32).map(|index| index * 7919 % 251).collect(),
        };
        let rounds = [[0, 3, 2], [1, 1, 0], [2, 0, 2], [5, 4, 1], [6, 7, 3], [7, 5, 2]].map(round);
        let original = khronos::assemble(&self.forms[0], TARGET)?;
        let modules =
            [&original].into_iter().chain(outputs.iter().map(|transformed| &transformed.binary));
        let buffers =
            vulkan::dispatch(&Vec::from_iter(modules.map(Vec::as_slice)), &rounds, WORDS)?;
        ensure(buffers[0].iter().any(|&word| word != 0), "it writes nothing")?;
        Ok(buffers.iter().all(|buffer| *buffer == buffers[0]))
    }
}

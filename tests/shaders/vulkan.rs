//! Mesa's CPU Vulkan driver, through `runner.c`.

use std::sync::LazyLock;

use crate::shaders::khronos::Scratch;
use crate::support::{Verdict, ensure, run};

static RUNNER: LazyLock<&str> = LazyLock::new(|| {
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shaders/runner.c");
    let program = concat!(env!("CARGO_TARGET_TMPDIR"), "/vulkan-runner");
    let built = run("cc", &["-Wall", "-Werror", source, "-o", program, "-lvulkan"], "");
    built.output().unwrap_or_else(|why| panic!("runner.c: {why}\nRun scripts/setup."));
    program
});

/// The input of one dispatch.
#[derive(Default)]
pub struct Round {
    /// Binding 0.
    pub uniforms: Vec<i32>,
    /// Binding 1.
    pub inputs: Vec<i32>,
}

/// For each shader, what round after round leaves in binding 2. All buffers start as `words` zeros.
pub fn dispatch(shaders: &[&[u8]], rounds: &[Round], words: usize) -> Verdict<Vec<Vec<u32>>> {
    let mut bytes = Vec::new();
    for buffer in rounds.iter().flat_map(|round| [&round.uniforms[..], &round.inputs, &[]]) {
        bytes.extend(buffer.iter().flat_map(|word| word.to_le_bytes()));
        bytes.extend(vec![0; (words - buffer.len()) * 4]);
    }
    let files: Vec<_> = [&[&bytes[..]], shaders].concat().iter().map(Scratch::new).collect();
    let size = (words * 4).to_string();
    let arguments = [size.as_str()].into_iter().chain(files.iter().map(Scratch::path));
    let finished = run(&RUNNER, &Vec::from_iter(arguments), "");
    let parse = |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let buffers: Vec<Vec<u32>> = finished.stdout.lines().map(parse).collect();
    let fault = format!("Mesa stops at module {}, {}", buffers.len(), finished.complaint());
    ensure(buffers.len() == shaders.len(), fault)?;
    Ok(buffers)
}

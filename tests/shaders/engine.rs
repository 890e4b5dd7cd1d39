//! Loopscope on SPIR-V, as a user drives it.

use serde_json::{Value, json};

use crate::shaders::khronos::{self, Scratch};
use crate::support::{LOOPSCOPE, Report, Verdict, api, ensure, run};

const MAGIC: u32 = 0x0723_0203;

/// The three ways in which a module is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Binary,
    FriendlyText,
    RawText,
}

impl Encoding {
    pub const ALL: [Self; 3] = [Self::Binary, Self::FriendlyText, Self::RawText];

    pub fn encode(self, binary: &[u8]) -> Verdict<Vec<u8>> {
        match self {
            Self::Binary => Ok(binary.into()),
            Self::FriendlyText => khronos::disassemble(binary, &[]).map(Vec::from),
            Self::RawText => khronos::disassemble(binary, &["--raw-id"]).map(Vec::from),
        }
    }
}

pub fn is_binary(module: &[u8]) -> bool {
    module.starts_with(&MAGIC.to_le_bytes()) || module.starts_with(&MAGIC.to_be_bytes())
}

/// A module that `spirv-val` accepts.
pub struct Transformed {
    /// As Loopscope wrote it.
    pub written: Vec<u8>,
    pub binary: Vec<u8>,
    pub report: Report,
}

impl Transformed {
    pub fn text(&self) -> Verdict<String> {
        if is_binary(&self.written) {
            return khronos::disassemble(&self.binary, &[]);
        }
        Ok(String::from_utf8_lossy(&self.written).into())
    }
}

/// Runs `loopscope opt --verify-each`. An empty pipeline only reads and writes.
pub fn transform(module: &[u8], pipeline: &str, target: &str) -> Verdict<Transformed> {
    let [input, output, report] = [module, b"", b""].map(Scratch::new);
    let mut arguments = vec!["opt", input.path(), "--verify-each", "-o", output.path()];
    arguments.extend(["--report", report.path()]);
    if !pipeline.is_empty() {
        arguments.extend(["-p", pipeline]);
    }
    run(LOOPSCOPE, &arguments, "").output()?;
    let written = output.read();
    ensure(is_binary(&written) == is_binary(module), "the output is not in the input's form")?;
    let binary = match is_binary(&written) {
        true => written.clone(),
        false => khronos::assemble(&String::from_utf8_lossy(&written), target)?,
    };
    khronos::validate(&binary, target)?;
    Ok(Transformed { written, binary, report: serde_json::from_slice(&report.read()).unwrap() })
}

/// The same through the API, where it is no error if a pass that was given names is refused.
pub fn transform_in_process(source: &str, pipeline: &str, target: &str) -> Verdict<Transformed> {
    let request = json!({"op": "opt", "source": source, "pipeline": pipeline, "verifyEach": true});
    let reply = std::panic::catch_unwind(|| api::ask(request)).map_err(|_| "opt panics")??;
    let output = api::text(&reply["output"]).to_owned();
    let binary = khronos::assemble(&output, target)?;
    khronos::validate(&binary, target)?;
    Ok(Transformed {
        written: output.into(),
        binary,
        report: serde_json::from_value(reply).unwrap(),
    })
}

/// The reply of `check`.
pub fn check(before: &str, after: &str, inputs: u64) -> Verdict<Value> {
    let request = json!({"op": "check", "before": before, "after": after, "inputs": inputs});
    std::panic::catch_unwind(|| api::ask(request)).unwrap_or_else(|_| Err("check panics".into()))
}

/// An argument of `run` that fills a variable or a buffer's member.
pub fn argument(name: &str, values: &[impl std::fmt::Debug]) -> String {
    format!("@{name}={values:?}").replace(' ', "")
}

/// What `loopscope run` leaves in `results`, which starts as `length` zeros.
pub fn interpret(binary: &[u8], arguments: &[String], length: usize) -> Verdict<Vec<u32>> {
    let file = Scratch::new(binary);
    let zeros = argument("results", &vec![0; length]);
    let mut words = vec!["run", file.path(), &zeros];
    words.extend(arguments.iter().map(String::as_str));
    let finished = run(LOOPSCOPE, &words, "");
    let is_faithful = finished.code == Some(0) && finished.stderr.is_empty();
    ensure(is_faithful, format!("`run` says: {}", finished.stderr))?;
    let printed = finished.stdout;
    let list = printed.lines().find_map(|line| line.strip_prefix("results = ["));
    let list = list.ok_or_else(|| format!("`run` prints no results: {printed}"))?;
    let list = list.trim_end_matches(']').trim_end_matches(", …");
    let words = list.split(", ").map(str::parse).collect::<Result<Vec<_>, _>>();
    let mut words = words.map_err(|_| format!("`run` prints more than numbers: {printed}"))?;
    // The list ends at the last word that changed.
    words.resize(length, 0);
    Ok(words)
}

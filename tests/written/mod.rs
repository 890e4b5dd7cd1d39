//! The C writer, with gcc and clang as the judges.
//!
//! `LOOPSCOPE_PROGRAMS=2000 cargo test --test native written::generated` is the long mode, and
//! `LOOPSCOPE_SEED=N` repeats one program.

mod cases;
mod generated;
mod statements;
pub mod textbook;

use serde_json::{Value, json};

use crate::support::api::{ask, list, text};
use crate::support::{Verdict, run};

/// What `opt` makes of `source`, as C, and how often a pass applied.
pub fn written(source: &str, pipeline: &str) -> Verdict<(String, usize)> {
    let reply = ask(json!({"op": "opt", "source": source, "pipeline": pipeline, "emit": "c"}))?;
    let is_applied = |result: &&Value| result["status"] == "applied";
    Ok((text(&reply["output"]).into(), list(&reply["results"]).iter().filter(is_applied).count()))
}

/// What the program prints. Undefined behaviour stops it, and a doubtful conversion does not build.
fn sanitized(compiler: &str, source: &str) -> Verdict<String> {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let program = program.to_str().unwrap();
    let on_fault =
        if compiler == "gcc" { "-fno-sanitize-recover=all" } else { "-fsanitize-trap=all" };
    let flags = [
        "-std=gnu17",
        "-fsanitize=undefined,float-cast-overflow",
        on_fault,
        "-ffp-contract=off",
        "-Werror=incompatible-pointer-types",
        "-Werror=int-conversion",
        "-Werror=implicit-function-declaration",
    ];
    let built =
        run(compiler, &[&flags[..], &["-x", "c", "-", "-o", program, "-lm"]].concat(), source);
    if built.code != Some(0) {
        let errors = built.stderr.lines().skip_while(|line| !line.contains("error"));
        return Err(format!("{compiler}: {}", Vec::from_iter(errors.take(3)).join("\n")));
    }
    run(program, &[], "")
        .output()
        .map_err(|fault| format!("built by {compiler}, it ends with {fault}"))
}

fn has_goto(source: &str) -> bool {
    source.contains("goto ")
}

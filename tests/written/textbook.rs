//! Loops as textbooks print them. `NAME.written.c` is what each becomes after its pipeline and `cleanup`.
//!
//! `UPDATE_SNAPSHOTS=1 cargo test textbook` rewrites those.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use super::{has_goto, written};
use crate::support::api::ask;
use crate::support::{check_all, ensure, ensure_same, run};

pub struct Example {
    pub path: PathBuf,
    pub source: String,
    pub pipeline: String,
}

pub fn examples() -> Vec<Example> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/written/textbook"));
    let paths = folder.unwrap().map(|entry| entry.unwrap().path());
    let example = |path: PathBuf| {
        let source = fs::read_to_string(&path).unwrap();
        let pipeline = source.lines().next()?.strip_prefix("// pipeline: ")?.to_string();
        Some(Example { path, source, pipeline })
    };
    paths.filter_map(example).collect()
}

#[test]
fn textbook_loops_are_written_as_a_textbook_would() {
    check_all(&examples(), |Example { path, source, pipeline }| {
        let attempt = || {
            let (result, applied) = written(source, &format!("{pipeline},cleanup"))?;
            ensure(applied > 0 && !has_goto(&result), format!("it is not plain:\n{result}"))?;
            let snapshot = path.with_extension("written.c");
            if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
                fs::write(&snapshot, &result).unwrap();
            }
            ensure_same(&fs::read_to_string(snapshot).unwrap(), &result, "it has changed")?;
            for compiler in ["gcc", "clang-22"] {
                let flags =
                    ["-std=c11", "-pedantic", "-Wall", "-Werror", "-fsyntax-only", "-x", "c", "-"];
                run(compiler, &flags, &result).output()?;
            }
            let reply = ask(json!({"op": "check", "before": source, "after": result}))?;
            ensure(reply["functions"][0]["verdict"] == "no-difference", reply.to_string())
        };
        attempt().map_err(|fault| format!("{}: {fault}", path.display()))
    });
}

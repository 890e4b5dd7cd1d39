//! Loops as textbooks print them. `NAME.written.c` is what each becomes after its pipeline and `cleanup`,
//! and `NAME.payoff.c` after `payoff` instead. `NAME.model.c` is about what a textbook would show.
//!
//! `UPDATE_SNAPSHOTS=1 cargo test textbook` rewrites those.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{has_goto, written};
use crate::support::api::ask;
use crate::support::{Verdict, check_all, ensure, ensure_same, run};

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

impl Example {
    /// Its C after the pipeline and `last`, which must be as recorded under `suffix`, and mean the same.
    fn written_after(&self, last: &str, suffix: &str) -> Verdict<String> {
        let (result, applied) = written(&self.source, &format!("{},{last}", self.pipeline))?;
        ensure(applied > 0 && !has_goto(&result), format!("it is not plain:\n{result}"))?;
        let snapshot = self.path.with_extension(suffix);
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
            fs::write(&snapshot, &result).unwrap();
        }
        ensure_same(&fs::read_to_string(snapshot).unwrap(), &result, "it has changed")?;
        for compiler in ["gcc", "clang-22"] {
            let flags =
                ["-std=c11", "-pedantic", "-Wall", "-Werror", "-fsyntax-only", "-x", "c", "-"];
            run(compiler, &flags, &result).output()?;
        }
        let reply = ask(json!({"op": "check", "before": self.source, "after": result}))?;
        ensure(reply["functions"][0]["verdict"] == "no-difference", reply.to_string())?;
        Ok(result)
    }

    /// What `source` runs on this example's arguments.
    fn counts(&self, source: &str, pipeline: &str) -> Verdict<Value> {
        let line = self.source.lines().find_map(|line| line.strip_prefix("// arguments:")).unwrap();
        let arguments = Vec::from_iter(line.split_whitespace());
        let reply = ask(json!({
            "op": "run", "source": source, "pipeline": pipeline, "function": "f", "arguments": arguments,
        }))?;
        ensure(reply["status"] == "returned", reply["message"].to_string())?;
        Ok(reply["counts"].clone())
    }
}

fn for_each_example(check: impl Fn(&Example) -> Verdict + Sync) {
    check_all(&examples(), |example| {
        check(example).map_err(|fault| format!("{}: {fault}", example.path.display()))
    });
}

#[test]
fn textbook_loops_are_written_as_a_textbook_would() {
    for_each_example(|example| example.written_after("cleanup", "written.c").map(drop));
}

#[test]
fn textbook_loops_pay_off_as_their_models_do() {
    for_each_example(|example| {
        let result = example.written_after("payoff", "payoff.c")?;
        let model = fs::read_to_string(example.path.with_extension("model.c")).unwrap();
        let ours = example.counts(&example.source, &format!("{},payoff", example.pipeline))?;
        let theirs = example.counts(&model, "")?;
        for count in ["loads", "stores", "branches"] {
            let fault = format!("it runs {ours}, and its model {theirs}");
            ensure(ours[count].as_u64().unwrap() <= theirs[count].as_u64().unwrap(), fault)?;
        }
        let lengths = |text: &str| {
            [
                text.lines().filter(|line| !line.is_empty()).count(),
                text.split_whitespace().map(str::len).sum(),
            ]
        };
        let is_short = lengths(&result)
            .into_iter()
            .zip(lengths(&model))
            .all(|(own, model)| 2 * own <= 3 * model);
        ensure(is_short, format!("it is more than half as long again as its model:\n{result}"))
    });
}

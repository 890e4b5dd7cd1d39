//! What each form of each pass makes of one small function. Each file here can be read as an example:
//! the pipeline, the function, and what it becomes.
//!
//! `UPDATE_SNAPSHOTS=1 cargo test snapshots` rewrites the results. Read the difference before you keep it.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::api::{ask, list, text};
use crate::support::{Verdict, check_all, ensure, ensure_same, llvm};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/snapshots");
const BECOMES: &str = "\n; ---------- becomes ----------\n\n";

struct Snapshot {
    path: PathBuf,
    pipeline: String,
    before: String,
    after: String,
}

fn snapshots() -> Vec<Snapshot> {
    let paths = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| {
        let contents = fs::read_to_string(&path).unwrap();
        let (heading, rest) = contents.split_once("\n\n").unwrap();
        let (before, after) = rest.split_once(BECOMES).unwrap_or((rest, ""));
        let pipeline = heading.trim_start_matches("; ").into();
        Snapshot { pipeline, before: before.into(), after: after.into(), path }
    };
    paths.filter(|path| path.extension().unwrap() == "ll").map(read).collect()
}

fn check(Snapshot { path, pipeline, before, after }: &Snapshot) -> Verdict {
    let reply = ask(json!({"op": "opt", "source": before, "pipeline": pipeline}))?;
    let output = text(&reply["output"]);
    ensure(
        list(&reply["results"]).iter().all(|result| result["status"] == "applied"),
        "it did not apply",
    )?;
    llvm::verify(output)?;
    let verdict =
        ask(json!({"op": "check", "before": before, "after": output}))?["verdict"].clone();
    ensure(verdict == "no-difference", format!("the check says {verdict}"))?;
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(path, format!("; {pipeline}\n\n{before}{BECOMES}{output}")).unwrap();
        return Ok(());
    }
    ensure_same(after, output, "the result has changed")
}

#[test]
fn each_result_is_as_recorded() {
    check_all(&snapshots(), |snapshot| {
        check(snapshot).map_err(|fault| format!("{}: {fault}", snapshot.path.display()))
    });
}

/// The spelling of the first form that has all the parameters which `pass` is given.
fn form_of<'t>(table: &'t Value, pass: &Value) -> &'t str {
    let row = list(&table["passes"]).iter().find(|row| row["name"] == pass["name"]).unwrap();
    let takes_all = |form: &&Value| {
        let takes = |key: &String| list(&form["parameters"]).iter().any(|own| own["key"] == *key);
        pass["parameters"].as_object().unwrap().keys().all(takes)
    };
    text(&list(&row["forms"]).iter().find(takes_all).unwrap()["spelling"])
}

#[test]
fn each_form_has_a_snapshot() -> Verdict {
    let table = ask(json!({"op": "passes"}))?;
    let forms = list(&table["passes"]).iter().flat_map(|pass| list(&pass["forms"]));
    let mut missing: BTreeSet<&str> = forms.map(|form| text(&form["spelling"])).collect();
    // These change nothing.
    missing.retain(|form| !["deps<inside=N>", "dominators", "find-loops"].contains(form));
    for snapshot in snapshots() {
        let read = ask(json!({"op": "pipeline", "pipeline": snapshot.pipeline}))?;
        missing.remove(form_of(&table, &read["passes"][0]));
    }
    ensure(missing.is_empty(), format!("tests/snapshots has no file for {missing:?}"))
}

/// The files against which made instructions are compared must themselves be right.
#[test]
fn the_models_for_made_instructions_are_valid() -> Verdict {
    llvm::verify(include_str!("../made/all.ll"))?;
    let shader =
        crate::shaders::khronos::assemble(include_str!("../made/all.spvasm"), "vulkan1.0")?;
    crate::shaders::khronos::validate(&shader, "vulkan1.0")
}

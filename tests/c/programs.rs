//! A C program must print what clang's build of it prints, before and after each pass.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex};
use std::{env, fs};

use serde_json::json;

use crate::c::generator;
use crate::support::api::{self, ask, list, text};
use crate::support::{Verdict, check_all, ensure_same, llvm, run};

const PROGRAMS: u64 = 24;
/// Of the generated programs, one in this many goes through every pass.
const TURNS: u64 = 3;

/// Every form that needs no names, from the engine's own table.
pub static FORMS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let reply = ask(json!({"op": "passes"})).unwrap();
    let forms = list(&reply["passes"]).iter().flat_map(|pass| list(&pass["forms"]));
    forms
        .filter(|form| form["needsNames"] == false)
        .map(|form| text(&form["spelling"]).replace("=N", "=2"))
        .collect()
});

fn built_by_clang(source: &str) -> Verdict<String> {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("program");
    let program = program.to_str().unwrap();
    run("clang-22", &["-w", "-ffp-contract=off", "-x", "c", "-", "-o", program, "-lm"], source)
        .output()?;
    run(program, &[], "").output()
}

/// Returns whether the pipeline applied anywhere.
fn judge(source: &str, pipeline: &str, expected: &str) -> Verdict<bool> {
    let attempt = || {
        let reply = ask(json!({"op": "opt", "source": source, "pipeline": pipeline}))?;
        let has_applied =
            list(&reply["results"]).iter().any(|result| result["status"] == "applied");
        if has_applied || pipeline.is_empty() {
            let output = text(&reply["output"]);
            llvm::verify(output)?;
            ensure_same(expected, &api::interpret(output)?, "it prints something else")?;
        }
        Ok(has_applied)
    };
    attempt().map_err(|fault: String| format!("after `{pipeline}`: {fault}"))
}

#[test]
fn written_programs_print_what_clang_makes_them_print() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/c/programs")).unwrap();
    check_all(&Vec::from_iter(folder.map(|entry| entry.unwrap().path())), |path| {
        let source = fs::read_to_string(path).unwrap();
        let attempt = || {
            let expected = built_by_clang(&source)?;
            ensure_same(&expected, &api::interpret(&source)?, "`run` differs")?;
            let lowered = ask(json!({"op": "opt", "source": source}))?;
            // Only an optimizer believes `nsw`, `inbounds` and `noalias`.
            let optimized = llvm::opt(text(&lowered["output"]), "default<O2>")?;
            ensure_same(&expected, &llvm::interpret(&optimized)?, "optimized, it differs")?;
            judge(&source, "peel,unswitch,unroll<count=2;runtime>,cleanup", &expected).map(drop)
        };
        attempt().map_err(|fault| format!("{}: {fault}", path.display()))
    });
}

#[test]
fn generated_programs_print_the_same_before_and_after_each_pass() {
    let setting = |name| env::var(name).ok().map(|digits| digits.parse::<u64>().unwrap());
    let only = setting("LOOPSCOPE_SEED");
    let seeds =
        only.map_or(0..setting("LOOPSCOPE_PROGRAMS").unwrap_or(PROGRAMS), |seed| seed..seed + 1);
    let applied = Mutex::new(BTreeMap::from_iter(FORMS.iter().map(|form| (form, 0))));
    check_all(&Vec::from_iter(seeds.clone()), |&seed| {
        let source = generator::program(seed);
        let attempt = || {
            let expected = built_by_clang(&source)?;
            ensure_same(&expected, &api::interpret(&source)?, "`run` differs")?;
            judge(&source, "", &expected)?;
            for form in FORMS.iter().filter(|_| seed % TURNS == 0) {
                let has_applied = judge(&source, form, &expected)?;
                *applied.lock().unwrap().entry(form).or_default() += u64::from(has_applied);
            }
            Ok(())
        };
        let listing = if only.is_some() { &source } else { "" };
        attempt().map_err(|fault: String| format!("seed {seed}: {fault}\n{listing}"))
    });
    let mut applied = applied.into_inner().unwrap();
    println!("programs in which each form applied: {applied:#?}");
    // C keeps a subscript within its row by itself, and an analysis changes nothing.
    applied
        .retain(|form, _| !["deps<inside=2>", "dominators", "find-loops"].contains(&form.as_str()));
    applied.retain(|form, count| *count * 8 * TURNS < seeds.end && *form != "version<bounds>");
    assert!(only.is_some() || applied.is_empty(), "these seldom apply: {applied:?}");
}

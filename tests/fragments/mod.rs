//! C as it is posted: each file in `posted/` is read, peeled and run, and clang judges the C that was made of it.

mod assumptions;
mod mutations;
mod pragmas;
mod refusals;

use std::fs;

use serde_json::{Value, json};

use crate::support::api::{self, ask, list, text};
use crate::support::{Verdict, check_all, ensure, ensure_same, llvm, run};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fragments/posted");

fn posted(name: &str) -> String {
    fs::read_to_string(format!("{FOLDER}/{name}.c")).unwrap()
}

fn all_names() -> Vec<String> {
    let paths = fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let mut names =
        Vec::from_iter(paths.map(|path| path.file_stem().unwrap().to_string_lossy().into_owned()));
    names.sort();
    names
}

fn reading(source: &str) -> Verdict<Value> {
    ask(json!({"op": "functions", "source": source}))
}

fn output(source: &str, pipeline: &str) -> Verdict<String> {
    Ok(text(&ask(json!({"op": "opt", "source": source, "pipeline": pipeline}))?["output"]).into())
}

#[test]
fn each_is_read_and_peeled_without_a_difference() {
    check_all(&all_names(), |name| {
        let source = posted(name);
        let attempt = || {
            ensure(reading(&source)?["language"] == "c", "it is not taken for C")?;
            let reply = ask(json!({"op": "opt", "source": source, "pipeline": "peel"}))?;
            let results = list(&reply["results"]);
            let is_peeled =
                !results.is_empty() && results.iter().all(|result| result["status"] == "applied");
            ensure(is_peeled, format!("not peeled: {results:?}"))?;
            llvm::verify(text(&reply["output"]))?;
            let check = ask(
                json!({"op": "check", "before": source, "after": reply["output"], "inputs": 12, "steps": 20_000}),
            )?;
            ensure(check["verdict"] == "no-difference", text(&check["summary"]))
        };
        attempt().map_err(|fault| format!("{name}: {fault}"))
    });
}

#[test]
fn the_mended_text_is_the_same_program_and_needs_no_repair() {
    check_all(&all_names(), |name| {
        let source = posted(name);
        let attempt = || {
            let reply = reading(&source)?;
            let Some(mended) = reply["mended"].as_str() else {
                return ensure(
                    name == "pragma" && list(&reply["repairs"]).is_empty(),
                    "nothing was mended",
                );
            };
            let again = reading(mended)?;
            ensure(
                list(&again["repairs"]).is_empty() && again["mended"].is_null(),
                format!("{again}"),
            )?;
            run("clang-22", &["-std=c17", "-fsyntax-only", "-x", "c", "-"], mended).output()?;
            ensure_same(&output(&source, "")?, &output(mended, "")?, "it lowers to something else")
        };
        attempt().map_err(|fault| format!("{name}: {fault}"))
    });
}

/// A file, its function, the arguments, and the result followed by what is printed.
const RUNS: [(&str, &str, &[&str], &str); 14] = [
    ("declarations-first", "fragment", &["2", "2", "[1,2,3,4]"], "5.0"),
    ("declared-inputs", "fragment", &["2", "2", "1", "[3,4]", "[0,0]"], "15.0"),
    ("from-a-pdf", "fragment", &["3", "[0,0,0]", "[1,5,2]", "[2,2,3]"], "below\nbelow\n"),
    ("from-a-blog", "fragment", &["2", "[32,65]"], "a − b … \n"),
    ("implicit-int", "main", &[], "00\n1\n2\n"),
    ("old-style", "total", &["[4,5,6]", "3"], "15"),
    ("first-edition", "main", &["0", "null"], "00 1\n1 2\n2 4\n3 8\n"),
    ("main-and-globals", "main", &[], "0285\n"),
    ("numbered", "fragment", &["1"], "45"),
    ("search", "fragment", &["4", "7", "[5,6,7,8]"], "2"),
    ("early-return", "fragment", &["0", "4", "8", "[5,6,7,8]", "[0]", "[0]"], "3"),
    ("standard-names", "any", &["[9,4]", "2"], "truenear\n"),
    ("textbook-dots", "fragment", &["3", "5", "0", "[1,2,3]"], "5"),
    ("goto", "fragment", &["3"], "1"),
];

#[test]
fn results_are_right_before_and_after_peeling() {
    check_all(&RUNS, |&(name, function, arguments, expected)| {
        for pipeline in ["", "peel"] {
            let request = json!({"op": "run", "source": posted(name), "pipeline": pipeline, "function": function, "arguments": arguments});
            let reply = ask(request).map_err(|fault| format!("{name}: {fault}"))?;
            let found =
                format!("{}{}", reply["result"].as_str().unwrap_or(""), text(&reply["output"]));
            ensure(
                reply["status"] == "returned" && found == expected,
                format!("{name} after `{pipeline}`: {found:?}, {}", reply["message"]),
            )?;
        }
        Ok(())
    });
}

/// If a result were dead, a change to the code that computes it would go unseen.
#[test]
fn a_change_to_what_a_fragment_computes_is_seen() {
    let changes = [
        ("bare-loop", "gain *", "gain +"),
        ("declarations-first", "0.5", "0.25"),
        ("declared-inputs", "total +=", "total -="),
        ("two-results", "v[k] > hi", "v[k] < hi"),
        ("search", "==", "!="),
        ("bubble-sort", "a[j] > a", "a[j] < a"),
        ("list", "0.5", "0.25"),
        ("matrix-product", "B[k][j]", "B[k][j] * 2"),
        ("undeclared-variables", "+ s", "- s"),
    ];
    check_all(&changes, |&(name, old, new)| {
        let before = posted(name);
        let reply =
            ask(json!({"op": "check", "before": before, "after": before.replace(old, new)}))?;
        ensure(reply["verdict"] == "different", format!("{name}: {}", reply["summary"]))
    });
}

#[test]
fn each_repair_has_its_line() {
    let reply = reading(&posted("from-a-pdf")).unwrap();
    let repairs = list(&reply["repairs"])
        .iter()
        .map(|repair| format!("{} {}", repair["line"], text(&repair["code"])));
    let expected = [
        "1 line-numbers",
        "1 fragment",
        "1 missing-declaration",
        "1 missing-declaration",
        "2 typography",
        "2 overlap",
        "3 typography",
        "3 missing-include",
    ];
    assert_eq!(Vec::from_iter(repairs), expected);
    let reply = reading(&posted("declarations-first")).unwrap();
    assert_eq!(reply["functions"][0]["lines"], json!([3, 4]));
}

#[test]
fn a_run_points_into_what_the_user_wrote() {
    let reply =
        api::run("1 int z = 0;\n2 for (i = 0; i < 3; i++)\n3   s += i ÷ z;\n", "fragment", &["0"])
            .unwrap();
    assert_eq!((text(&reply["status"]), &reply["line"]), ("undefined", &json!(3)));
}

#[test]
fn the_written_c_includes_the_headers_that_were_supplied() {
    let reply = ask(json!({"op": "opt", "source": posted("from-a-pdf"), "emit": "c"})).unwrap();
    assert!(text(&reply["output"]).contains("#include <stdio.h>"), "{reply}");
}

#[test]
fn the_command_line_lists_the_repairs_of_its_standard_input() {
    let finished =
        run(env!("CARGO_BIN_EXE_loopscope"), &["opt", "-", "-p", "peel"], &posted("bare-loop"));
    assert!(
        finished.stderr.contains("note: <stdin>:1: assumed the parameters `int len`, `int gain`,"),
        "{finished:?}"
    );
    assert!(finished.output().unwrap().contains("for.body.peel1:"));
}

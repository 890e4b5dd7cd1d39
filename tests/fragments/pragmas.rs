//! A pragma that asks for unrolling gives a pipeline.

use super::{posted, reading};
use crate::support::api::{list, text};
use crate::support::{check_all, ensure, run};

const COUNTED: &str = "for (int i = 0; i < n; i++) a[i] = 0;";
const CONSTANT: &str = "for (int i = 0; i < 3; i++) a[i] = 0;";
const UNCOUNTED: &str = "while (*a) a++;";
const NEST: &str = "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i] += j;";

#[test]
fn each_spelling_gives_its_pass() {
    let rows = [
        ("unroll 4", COUNTED, "unroll<count=4;runtime;loop=line:5>"),
        ("unroll(WIDE)", COUNTED, "unroll<count=8;runtime;loop=line:5>"),
        ("unroll 2", UNCOUNTED, "unroll<count=2;loop=line:5>"),
        ("unroll", CONSTANT, "unroll<full;loop=line:5>"),
        ("unroll", COUNTED, "unroll<count=4;runtime;loop=line:5>"),
        ("GCC unroll 3", COUNTED, "unroll<count=3;runtime;loop=line:5>"),
        ("clang loop unroll(full)", COUNTED, "unroll<full;loop=line:5>"),
        (
            "clang loop unroll(enable) unroll_count(2)",
            COUNTED,
            "unroll<count=2;runtime;loop=line:5>",
        ),
        ("omp unroll partial(2)", COUNTED, "unroll<count=2;runtime;loop=line:5>"),
        ("unroll_and_jam", NEST, "unroll-and-jam<loop=line:5>"),
        ("unroll_and_jam(4)", NEST, "unroll-and-jam<count=4;loop=line:5>"),
        ("unroll 1", COUNTED, ""),
        ("nounroll", COUNTED, ""),
        ("clang loop unroll(disable) vectorize(enable)", COUNTED, ""),
        ("unroll 4", "a[0] = 0;", ""),
    ];
    check_all(&rows, |(pragma, code, expected)| {
        let source = format!(
            "#define WIDE 8\nvoid before(int n) {{ while (n) n--; }}\nvoid f(int n, int *a) {{\n#pragma {pragma}\n{code}\n}}\nvoid after(int n) {{ while (n) n--; }}"
        );
        let reply = reading(&source)?;
        let pragmas = list(&reply["pragmas"]);
        let found = String::from_iter(pragmas.iter().map(|pragma| text(&pragma["pipeline"])));
        let is_placed =
            pragmas.iter().all(|pragma| pragma["line"] == 4 && pragma["function"] == "f");
        ensure(
            found == *expected && is_placed && list(&reply["repairs"]).is_empty(),
            format!("{pragma}: {reply}"),
        )
    });
}

#[test]
fn the_command_line_gives_the_pipeline_unless_it_has_one() {
    let notes = |arguments| {
        run(env!("CARGO_BIN_EXE_loopscope"), arguments, &posted("matrix-product")).stderr
    };
    let note = "note: <stdin>:1: this pragma asks for `-p 'unroll-and-jam<count=2;loop=line:2>'`";
    assert!(notes(&["loops", "-"]).contains(note));
    assert!(notes(&["opt", "-"]).contains(note));
    assert!(!notes(&["opt", "-", "-p", "peel"]).contains("pragma"));
}

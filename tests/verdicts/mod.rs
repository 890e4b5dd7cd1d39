//! A verdict of `check` can be trusted: on what a program shows, and at the sizes of textbooks. Model-labelled.

mod forced;

use serde_json::{Value, json};

use crate::support::api::{self, ask, text};
use crate::support::{LOOPSCOPE, Verdict, check_all, ensure, llvm, run};

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/verdicts/cases");

fn case(name: &str) -> String {
    std::fs::read_to_string(format!("{CASES}/{name}")).unwrap()
}

fn check(before: &str, after: &str) -> Verdict<Value> {
    ask(json!({"op": "check", "before": before, "after": after}))
}

/// The output of a pipeline that must apply to some loop.
fn transformed(source: &str, pipeline: &str) -> Verdict<String> {
    let reply = ask(json!({"op": "opt", "source": source, "pipeline": pipeline}))?;
    let has_applied =
        api::list(&reply["results"]).iter().any(|result| result["status"] == "applied");
    ensure(has_applied, format!("{source}\n`{pipeline}` does not apply: {}", reply["results"]))?;
    Ok(text(&reply["output"]).into())
}

fn ensure_summary(reply: &Value, verdict: &str, words: &str) -> Verdict {
    let is_right = reply["verdict"] == verdict && text(&reply["summary"]).contains(words);
    ensure(is_right, format!("expected {verdict} and `{words}`, but got: {}", reply["summary"]))
}

#[test]
fn it_sees_what_the_outside_can_see() {
    let cases = [
        ("format-string", "yes"),
        ("function-removed", "`@g` is different: it is defined before and missing after"),
        ("global-seen-by-call", "g is"),
        ("local-buffer-to-call", "is 97 before and 48 after"),
        ("nan-becomes-number", "7"),
        ("volatile-stores", "volatile"),
    ];
    check_all(&cases, |(name, words)| {
        let [before, after] = ["a", "b"].map(|side| case(&format!("{name}.{side}.c")));
        ensure_summary(&check(&before, &after)?, "different", words)?;
        ensure_summary(&check(&before, &before)?, "no-difference", "")
    });
}

#[test]
fn a_forced_jam_of_a_large_stencil_differs_at_a_cell() {
    check_all(&[("large-stencil.c", "A[2]["), ("large-parameter.c", "a[2][")], |(name, row)| {
        let source = case(name);
        let reply = check(&source, &transformed(&source, "unroll-and-jam<force>")?)?;
        ensure_summary(&reply, "different", row)?;
        // The cells are floats, and read as such.
        let values = text(&reply["summary"]).split_once("] is ").unwrap().1;
        let before: f32 = values.split(' ').next().unwrap().parse().unwrap();
        ensure(before.is_normal() && before.abs() < 1e6, reply["summary"].to_string())
    });
}

#[test]
fn a_difference_is_named_in_the_terms_of_the_source() {
    let cases = [
        (
            "double A[9][9]; void f(void) { A[2][1] = VALUE / 4.0; }",
            "A[2][1] is 0.25 before and 0.5 after",
        ),
        ("void f(float a[][7]) { a[3][6] = VALUE / 4.0; }", "a[3][6] is 0.25 before and 0.5 after"),
        ("unsigned char t[4]; void f(void) { t[3] = -VALUE; }", "t[3] is 255 before and 254 after"),
        ("void f(short *p) { p[5] = -VALUE; }", "p[5] is -1 before and -2 after"),
        (
            "struct { int id; double at[3]; } p[5]; void f(void) { p[4].at[1] = VALUE; }",
            "p[4].at[1] is 1.0 before and 2.0 after",
        ),
        (
            "void f(int n, long a[n][n]) { if (n == 5) a[2][3] = VALUE; }",
            "a[2][3] is 1 before and 2 after",
        ),
    ];
    check_all(&cases, |(source, words)| {
        let [before, after] = ["1", "2"].map(|value| source.replace("VALUE", value));
        ensure_summary(&check(&before, &after)?, "different", words)
    });
}

#[test]
fn a_million_iterations_are_decided() -> Verdict {
    let source = case("long-nest.c");
    ensure_summary(&check(&source, &transformed(&source, "unroll")?)?, "no-difference", "")
}

#[test]
fn a_product_of_64_by_64_is_decided() -> Verdict {
    let source = "void f(double a[restrict 64][64], double b[64][64], double c[64][64]) {
        for (int i = 0; i < 64; i++) for (int j = 0; j < 64; j++) for (int k = 0; k < 64; k++)
          a[i][j] += b[i][k] * c[k][j]; }";
    ensure_summary(&check(source, &transformed(source, "unroll-and-jam")?)?, "no-difference", "")?;
    ensure_summary(&check(source, &source.replace("k < 64", "k < 63"))?, "different", "a[0][0] is")
}

#[test]
fn the_tools_own_limit_is_not_blamed_on_the_program() {
    let path = format!("{CASES}/long-nest.c");
    let finished = run(LOOPSCOPE, &["check", &path, &path, "--steps", "1000"], "");
    let said = finished.stdout + &finished.stderr;
    assert!(said.contains("inconclusive") && said.contains("--steps"), "{said}");
    assert!(!said.contains("undefined"), "{said}");

    for (index, cause) in
        [("1 << 24", "32 MiB of memory"), ("1 << 28", "memory"), ("-1000", "256 bytes back")]
    {
        let reply =
            api::run(&format!("int f(int *p) {{ return p[{index}]; }}"), "f", &["[1]"]).unwrap();
        assert_eq!(reply["status"], "limit", "{reply}");
        assert!(text(&reply["message"]).contains(cause), "{reply}");
    }
}

#[test]
fn a_list_takes_the_element_type_of_its_own_parameter() -> Verdict {
    let reply = api::run(&case("mixed-lists.c"), "f", &["[0,1,2]", "[1,2,3]", "3"])?;
    assert_eq!(reply["result"], "6.0");
    Ok(())
}

#[test]
fn a_forced_pass_hands_over_its_witness() -> Verdict {
    // No generated size is near the one for which the jam is wrong.
    let source = "int A[9][9]; void f(int n) {
        for (int i = 1; i < 9; i++) for (int j = 0; j < 8; j++)
          if (n - 35004 == 35004) A[i][j] = A[i - 1][j + 1]; }";
    let forced = transformed(source, "unroll-and-jam<force>")?;
    let reply = check(source, &forced)?;
    ensure_summary(&reply, "different", "A[2]")?;
    assert_eq!(reply["functions"][0]["counterexample"]["arguments"][0], "70008");
    Ok(())
}

#[test]
fn a_global_is_compared_whatever_its_type_is_called() -> Verdict {
    let source = "int G[100] = {1}; void f(int n) { for (int i = 0; i < 100; i++) G[i] = n; }";
    // clang types this array as a struct of its first cell and the rest.
    let compiled = |source: &str| llvm::compile(source, &["-O1"]);
    ensure_summary(&check(source, &compiled(source)?)?, "no-difference", "")?;
    ensure_summary(
        &check(source, &compiled(&source.replace("= n", "= n + 1"))?)?,
        "different",
        "G[0]",
    )?;
    let reply = check("int g; void f(int n) { g = n; }", "void f(int n) {}")?;
    ensure_summary(&reply, "different", "g is written before and missing after")
}

#[test]
fn a_callee_sees_through_constants_and_tells_locals_apart() {
    let table = r#"void use(const char *const *); static const char *const T[] = {"yes"};
        void f(void) { use(T); }"#;
    let locals = "void use(int *, int *); void f(void) { int a = 1, b = 1; use(&a, &b); }";
    let cases = [(table, table.replace("yes", "no!")), (locals, locals.replace("&b", "&a"))];
    check_all(&cases, |(before, after)| {
        ensure_summary(&check(before, before)?, "no-difference", "")?;
        ensure_summary(&check(before, after)?, "different", "")
    });
}

#[test]
fn neither_rounding_nor_an_overflow_excuses_everything() -> Verdict {
    let source = "void f(double *o, int n) { double x = n; o[0] = x * 1e9 + 1; o[1] = x * 3 + 1; }";
    let fast = |source: &str| llvm::compile(source, &["-O1", "-ffast-math"]);
    let reply = check(&fast(source)?, &fast(&source.replace("3 + 1", "3 + 1e3"))?)?;
    ensure_summary(&reply, "different", "[1] is")?;

    let overflows = "int f(void) { int p = 1; for (int i = 1; i < 20; i++) p *= i; return p; }";
    ensure_summary(&check(overflows, "int f(void) { return 7; }")?, "inconclusive", "undefined")
}

#[test]
fn library_calls_that_an_optimizer_puts_in_are_understood() -> Verdict {
    let source = r#"#include <stdio.h>
        void greet(void) { fprintf(stdout, "hello\n"); }
        void say(int n) { fprintf(stdout, "%s", n ? "ab" : "cde"); }
        int pick(char *restrict p, int n) { return sprintf(p, "%s", n ? "ab" : "cde"); }"#;
    let [plain, optimized] = ["-O0", "-O2"].map(|level| llvm::compile(source, &[level]));
    ensure_summary(&check(&plain?, &optimized?)?, "no-difference", "")
}

//! Loops whose counter or bound is hidden, and what is said about those that stay uncounted.

use std::fs;

use serde_json::json;

use super::{ensure_holds, has_applied, transformed};
use crate::support::api::{ask, list, text};
use crate::support::{Verdict, check_all, ensure, run};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/payoff/uncounted");
const RUNTIME: &str = "unroll<count=4;runtime>";

fn applies(source: &str, pipeline: &str) -> Verdict {
    let reply = transformed(source, pipeline)?;
    let refused = list(&reply["results"]).iter().find(|result| result["status"] == "refused");
    ensure(has_applied(&reply) && refused.is_none(), format!("{pipeline}: {}", reply["results"]))
}

#[test]
fn hidden_counters_and_bounds_are_found() {
    let file = |name: &str| fs::read_to_string(format!("{FOLDER}/{name}")).unwrap();
    let in_function =
        |body: &str| format!("int n, pos, t[100], *u; void f(float *v, int m, int k) {{ {body} }}");
    let rust = ["-Copt-level=1", "--crate-type=lib", "--emit=llvm-ir", "-o", "-", "-"];
    let cases = [
        (file("global-counter.c"), RUNTIME),
        (file("ternary-bound.c"), RUNTIME),
        (run("rustc", &rust, &file("range.rs")).output().unwrap(), RUNTIME),
        (file("float-counter.spvasm"), "unroll<full>"),
        (file("memory-bound.c"), "version<alias>"),
        (file("readonly-call.c"), "licm"),
        (file("readonly-call.c"), RUNTIME),
        (in_function("while (pos < n) t[pos++ & 63] = 1;"), RUNTIME),
        (in_function("for (pos = m; pos > 0; pos--) if (t[pos & 63]) break;"), "peel<count=1;last>"),
        (in_function("for (int i = 0; i < (m < k ? m : k < n ? k : n); i++) t[i] = 0;"), RUNTIME),
        (in_function("for (float x = 1; x > -1; x -= 0.25) *v++ = x;"), "unroll<full>"),
        (in_function("for (int i = 0; i < n; i++) u[i] = v[i];"), "version<alias>"),
        ("#include <string.h>\nchar a[9] = \"abc\", b[9]; void f(void) { a[8] = 0; for (int i = 0; i < strlen(a); i++) b[i] = a[i]; }".into(), RUNTIME),
        ("int g(int *) __attribute__((pure)); int f(int *p) { int s = 0; for (int i = 0; i < g(p); i++) s ^= i; return s; }".into(), RUNTIME),
    ];
    check_all(&cases, |(source, pipeline)| {
        applies(source, pipeline).map_err(|fault| format!("{source}: {fault}"))
    });
}

#[test]
fn a_pure_call_that_is_hoisted_past_a_store_is_noticed() -> Verdict {
    let with =
        |body: &str| format!("int g(int *) __attribute__((pure)); int f(int *p) {{ {body} }}");
    let (before, after) = (with("++*p; return g(p);"), with("int r = g(p); ++*p; return r;"));
    let reply = ask(json!({"op": "check", "before": before, "after": after}))?;
    ensure(reply["verdict"] == "different", reply.to_string())
}

#[test]
fn what_is_in_the_way_is_named() {
    #[rustfmt::skip]
    let cases = [
        ("for (int i = 0; i < strlen(s); i++) s[i] = 1;", "`strlen` may read what the store to `s[i]` writes"),
        ("for (int i = 0; i < *p; i++) s[i] = 1;", "the store to `s[i]` may change `*p`"),
        ("for (int i = 0; i < n; i++) g();", "`g()` may change `n`"),
        ("for (int i = 0; s[i]; i++) *p += 1;", "`s[i]`, and that is another cell in each iteration"),
        ("for (int i = 1; i < 99; i *= 2) s[i] = 0;", "`i`, and that does not change by the same amount"),
        ("for (float x = 0; x < 1; x += 0.1f) *p += 1;", "steps that are never rounded"),
        ("while (g()) *p += 1;", "`g()`, and that may come out differently each time"),
    ];
    check_all(&cases, |(body, reason)| {
        let source =
            format!("#include <string.h>\nint n, g(void); void f(char *s, int *p) {{ {body} }}");
        let reply = ask(json!({"op": "opt", "source": source, "pipeline": RUNTIME}))?;
        ensure_holds(text(&reply["results"][0]["reason"]["message"]), &[reason])?;
        let survey = ask(json!({"op": "loops", "source": source}))?;
        ensure_holds(
            text(&survey["functions"][0]["loops"][0]["induction"]["whyUncounted"]),
            &[reason],
        )
    });
}

#[test]
fn licm_says_why_a_call_stays() -> Verdict {
    let source =
        "#include <string.h>\nvoid f(char *s) { for (int i = 0; i < strlen(s); i++) s[i] = 1; }";
    let reply = ask(json!({"op": "opt", "source": source, "pipeline": "licm"}))?;
    ensure_holds(
        &reply["results"][0]["notes"].to_string(),
        &["`strlen` may read what the store to `s[i]` writes"],
    )
}

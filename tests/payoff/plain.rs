//! What each pass does to plain C, and what it leaves alone.

use serde_json::json;

use super::{ensure_holds, transformed};
use crate::support::api::{ask, list, text};
use crate::support::{Verdict, check_all, ensure};
use crate::written::textbook::examples;
use crate::written::written;

/// A pipeline, a function, and what its C must hold afterwards.
#[rustfmt::skip]
const CASES: &[(&str, &str, &[&str])] = &[
    ("indvars,cleanup", "void f(int *a, int n) { for (int i = 0, j = 0; i < n; i++, j++) a[j] = i; }", &["a[i] = i", "!j"]),
    ("indvars,cleanup", "void f(int *a, int n) { int p = 0; for (int i = 1; i < n; i++) { a[i] = a[p]; p = i; } }", &["a[i - 1]", "!p ="]),
    ("indvars,cleanup", "void f(int *a, int n) { int p = 7; for (int i = 1; i < n; i++) { a[i] = a[p]; p = i; } }", &["a[p]"]),
    ("indvars,cleanup", "void f(int *a) { int p = -2; for (int i = 0; i < 9; i++) { a[i] = p; p = 2 * i; } }", &["p += 2", "!2 * i"]),
    ("indvars,cleanup", "void f(int *a, int n) { for (int i = 0; i < n; i++) a[i + 1 + 1] = 0; }", &["a[i + 2]"]),
    ("indvars,cleanup", "void f(int *a, int n) { for (int i = 1; i < n; i++) if (i > 0) a[i] = 0; else a[i] = 1; }", &["!if", "!= 1;\n}"]),
    ("indvars,cleanup", "void f(int *a) { for (int i = 0; i < 10; i++) if (i < 10) a[i] = 0; }", &["!if"]),
    ("indvars,cleanup", "void f(int *a) { for (int i = 0; i < 10; i++) if (i < 9) a[i] = 0; }", &["if (i < 9)"]),
    ("indvars,cleanup", "void f(int *a) { for (unsigned char i = 250; i != 5; i++) if (i >= 250) a[i] = 0; }", &["if"]),
    ("indvars,cleanup", "int f(int *a) { int i; for (i = 3; i < 20; i += 4) a[i] = 0; return i; }", &["return 23"]),
    ("indvars,cleanup", "int f(int n) { int s = 0; for (int i = 0; i < n; i++) s += 3; return s; }", &["!for", "!while"]),
    ("indvars,cleanup", "int f(int *a, int n) { int i; for (i = 0; i < n; i++) if (a[i]) break; return i; }", &["return i"]),

    ("gvn,cleanup", "int f(int *a, int i) { return a[i] * a[i]; }", &["a_i * a_i"]),
    ("gvn,cleanup", "int f(int *a, int x) { a[1] = x; a[2] = 0; return a[1]; }", &["return x"]),
    ("gvn,cleanup", "int f(int *a, int *b, int x) { *a = x; *b = 0; return *a; }", &["return *a"]),
    ("gvn,cleanup", "int f(int *restrict a, int *b, int x) { *a = x; *b = 0; return *a; }", &["return x"]),
    ("gvn,cleanup", "void g(void); int v; int f(void) { v = 1; g(); return v; }", &["return v"]),
    ("gvn,cleanup", "volatile int v; int f(void) { v = 1; return v; }", &["return v"]),
    ("gvn,cleanup", "int f(int *a, int c) { *a = 1; if (c) *a = 2; return *a; }", &["return *a"]),
    ("gvn,cleanup", "int f(int *a, int n) { int s = *a; for (int i = 0; i < n; i++) { s ^= *a; a[i] = i; } return s; }", &["s ^= a[0]"]),
    ("gvn,cleanup", "int f(int n) { if (n > 5) { if (n > 3) return 1; return 2; } return 3; }", &["!n > 3", "!2"]),
    ("gvn,cleanup", "int f(int n) { if (n > 5) { if (n > 7) return 1; return 2; } return 3; }", &["7"]),
    ("gvn,cleanup", "int f(int n) { if (n < 5) { if ((unsigned)n < 5) return 1; return 2; } return 3; }", &["2"]),
    ("gvn,cleanup", "int f(int n) { switch (n) { case 4: return n == 4 ? 10 : 20; } return 0; }", &["!20"]),
    ("peel,gvn,cleanup", "int f(int *p, int n) { int s = 0; for (int i = 0; i < n; i++) { if (!p) return -1; s ^= *p; } return s; }", &["s ^= p_0;\n"]),

    ("licm<promote>,cleanup", "double t, a[100]; void f(void) { for (int i = 0; i < 100; i++) t += a[i]; }", &["t_value += a[i]", "t = t_value", "!do {"]),
    ("licm<promote>,cleanup", "void f(int *restrict t, int *a, int n) { for (int i = 0; i < n; i++) *t ^= a[i]; }", &["if (0 < n)", "t_value ^= a[i]"]),
    ("licm<promote>,cleanup", "void f(int *t, int *a, int n) { for (int i = 0; i < n; i++) *t ^= a[i]; }", &["*t ^= a[i]", "!do {"]),
    ("licm<promote>,cleanup", "void f(int *t, int *a, int n) { for (int i = 0; i < n; i++) { *t ^= 1; a[i] = 0; } }", &["*t ^= 1"]),
    ("licm<promote>,cleanup", "void g(void); int t; void f(int n) { for (int i = 0; i < n; i++) { t ^= i; g(); } }", &["t ^= i"]),
    ("licm<promote>,cleanup", "void f(int *restrict a, int *k, int n) { for (int i = 0; i < n; i++) a[i] = *k; }", &["do {", "!a[i] = *k"]),
    ("unroll-and-jam<loop=for.cond>,payoff", "void f(int n, double c[restrict n][n], double a[n][n]) { for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) for (int k = 0; k < n; k++) c[i][j] += a[k][j]; }", &["c_i_j += a_k_j", "c_i_j_1 += a_k_j"]),

    ("strength-reduce,cleanup", "void f(int *a, int n, int k) { for (int i = 0; i < n; i++) a[i] = i * k; }", &["*a_at = product", "product += k", "a_at++", "!* k"]),
    ("strength-reduce,cleanup", "double a[100]; void f(void) { for (int i = 0; i < 99; i++) a[i] = a[i + 1]; }", &["a_at++", "!a_at_1", "!uintptr_t"]),
    ("strength-reduce,cleanup", "void f(int *a, int n) { for (int i = 0; i < n; i++) if (i > 0) a[i - 1] = 0; }", &["a_at"]),
    ("strength-reduce,cleanup", "int f(int n) { int s = 0; for (int i = 0; i < n; i++) s ^= i * i; return s; }", &["i * i"]),
];

#[test]
fn each_pass_does_its_work_and_no_more() {
    check_all(CASES, |(pipeline, source, wanted)| {
        let attempt = || {
            transformed(source, pipeline)?;
            let (result, _) = written(source, pipeline)?;
            transformed(&result, "")?;
            ensure_holds(result.split_once('{').unwrap().1, wanted)
        };
        attempt().map_err(|fault| format!("{pipeline} on {source}: {fault}"))
    });
}

#[test]
fn promotion_adds_no_store_to_a_path_that_had_none() -> Verdict {
    let loops = [
        "for (int i = 0; i < n; i++) *t += a[i];",
        "for (int i = 0; i < n; i++) if (a[i] > 100) *t = a[i];",
        "for (int i = 0; i < n; i++) { if (a[i] == 1) break; *t += a[i]; }",
        "*t = 0; for (int i = 0; i < n; i++) *t += a[i];",
        "for (int i = 0; i < 5; i++) for (int j = 0; j < n; j++) *t += a[j];",
    ];
    let mut saved = 0;
    for (body, n) in loops.into_iter().flat_map(|body| ["0", "1", "9"].map(|n| (body, n))) {
        let source = format!("void f(int *restrict t, int *a, int n) {{ {body} }}");
        let stores = |pipeline| -> Verdict<u64> {
            let arguments = ["[0]", "[1,2,3]", n];
            let reply = ask(
                json!({"op": "run", "source": source, "function": "f", "pipeline": pipeline, "arguments": arguments}),
            )?;
            Ok(reply["counts"]["stores"].as_u64().unwrap())
        };
        let (before, after) = (stores("")?, stores("payoff")?);
        ensure(after <= before, format!("{body} with n = {n}: {before} stores become {after}"))?;
        saved += before - after;
    }
    ensure(saved >= 50, format!("only {saved} stores are saved"))
}

#[test]
fn each_step_of_the_payoff_does_something_and_one_names_the_transform() {
    let causes = [
        ("first", "Peeling has taken an iteration out of the counter’s range. `i == 0` is false"),
        ("matvec", "Both rows now read `x[j]` in one iteration."),
        ("matmul", "Jamming has given the fused loop a counter from each row."),
        ("overlap", "Versioning has made that sure"),
        ("wrap-around", "`p` is `i - 1` in every iteration."),
        ("sum", "Unrolling has put one step behind another."),
    ];
    check_all(&examples(), |example| {
        let pipeline = format!("{},payoff", example.pipeline);
        let trace = ask(json!({"op": "trace", "source": example.source, "pipeline": pipeline}))?;
        let own = Vec::from_iter(
            list(&trace["steps"]).iter().filter(|step| text(&step["name"]).starts_with("2:")),
        );
        let (last, others) = own.split_last().unwrap();
        ensure(last["exhibit"]["kind"] == "costs", "it does not end with the costs")?;
        ensure(others.iter().all(|step| step["hasEdits"] == true), "a step does nothing")?;
        let said = String::from_iter(others.iter().map(|step| text(&step["explanation"])));
        let wanted = causes.iter().filter(|(name, _)| example.path.file_stem().unwrap() == *name);
        ensure_holds(&said, &Vec::from_iter(wanted.map(|&(_, cause)| cause)))
    });
}

#[test]
fn gvn_shows_its_table_of_numbers() -> Verdict {
    let source = "int f(int *a, int i) { return a[i + 1] * a[i + 1]; }";
    let trace = ask(json!({"op": "trace", "source": source, "pipeline": "gvn"}))?;
    let step = list(&trace["steps"]).iter().find(|step| step["phase"] == "reuse-values").unwrap();
    let rows = list(&step["exhibit"]["rows"]);
    let load = json!(["#6", "`load #5`", "`a[i + 1]`", "1 time"]);
    ensure(rows[3][1] == "`add #2, 1`" && rows[6] == load, step["exhibit"].to_string())
}

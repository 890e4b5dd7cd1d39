//! Nests in which machine integers are not whole numbers, and in which rows decide. Model-labelled.

use serde_json::{Value, json};

use crate::support::api::{self, ask, list, text};
use crate::support::{Verdict, check_all, ensure, ensure_same, llvm};

/// The reply, for the first loop of `@f`.
fn opt(source: &str, pipeline: &str) -> Verdict<Value> {
    let functions = ask(json!({"op": "functions", "source": source, "function": "f"}))?;
    let header = &functions["functions"][0]["loops"][0]["name"];
    ask(
        json!({"op": "opt", "source": source, "function": "f", "loop": header, "pipeline": pipeline, "verifyEach": true}),
    )
}

/// `applied`, or the class of the refusal.
fn outcome(reply: &Value) -> &str {
    let result = list(&reply["results"]).last().unwrap();
    result["reason"]["class"].as_str().unwrap_or(text(&result["status"]))
}

fn ensure_outcome(source: &str, pipeline: &str, expected: &str) -> Verdict<Value> {
    let reply = opt(source, pipeline)?;
    ensure(
        outcome(&reply) == expected,
        format!("{source}\nis not {expected}: {}", reply["results"]),
    )?;
    Ok(reply)
}

#[test]
fn an_unsigned_bound_or_guard_hides_no_dependence() {
    let cases = [
        (include_str!("cases/unsigned-bound.c"), "111222\n"),
        (include_str!("cases/unsigned-guard.c"), "2\n"),
    ];
    check_all(&cases, |(source, printed)| {
        let reply = ensure_outcome(source, "unroll-and-jam", "illegal")?;
        ensure_same(printed, &api::interpret(text(&reply["output"]))?, "it prints something else")
    });
}

#[test]
fn wrapping_is_checked_and_not_assumed() {
    let each = |ty: &str, body: &str| {
        format!(
            "void f(int *restrict a, {ty} m, {ty} n) {{ for ({ty} i = 0; i < m; i++) for ({ty} j = 0; j < n; j++) {body}; }}"
        )
    };
    let cases = [
        (each("int", "a[i * n + j] += j"), "applied"),
        (each("unsigned long", "a[i * n + j] += j"), "applied"),
        (each("unsigned long", "a[j * m + i] += j"), "applied"),
        (each("unsigned long", "if (j != 3) a[j] += j"), "applied"),
        // An array may have 2³² elements, and then two rows can be one.
        (each("unsigned", "a[i * n + j] += j"), "unproven"),
        (each("unsigned char", "a[(unsigned char)(i * 128 + j)] = i"), "illegal"),
        (
            each("unsigned", "if (j < 9) a[i * 0x80000000u + j] = a[i * 0x80000000u + j + 1]"),
            "illegal",
        ),
    ];
    check_all(&cases, |(source, expected)| {
        ensure_outcome(source, "unroll-and-jam<count=4>", expected).map(drop)
    });
}

const JACOBI: &str = include_str!("cases/row-bounds.c");

#[test]
fn in_c_a_subscript_stays_within_its_row() {
    let body = "for (int i = 1; i < n; i++) for (int j = 0; j < k; j++)";
    let sources = [
        JACOBI.to_string(),
        format!("void f(int n, int k, double a[][100]) {{ {body} a[i][j] += a[i - 1][j]; }}"),
        format!("void f(int n, int k, int m, double a[n][m]) {{ {body} a[i][j] += a[i - 1][j]; }}"),
        format!(
            "struct {{ int row[8], pad; }} s[99]; void f(int n, int k) {{ {body} s[i].row[j] = i; }}"
        ),
    ];
    check_all(&sources, |source| {
        let reply = ensure_outcome(source, "unroll-and-jam", "applied")?;
        let verdict = ask(json!({"op": "check", "before": source, "after": reply["output"]}))?;
        ensure(verdict["verdict"] == "no-difference", verdict.to_string())
    });
}

#[test]
fn the_interpreter_keeps_cs_rule_too() -> Verdict {
    let source =
        "int a[4][4]; int f(int j) { int *end = &a[1][4]; return a[1][j] + (end - a[1]); }";
    assert_eq!(api::run(source, "f", &["3"])?["result"], "4");
    let reply = api::run(source, "f", &["4"])?;
    assert_eq!(reply["status"], "undefined");
    assert!(
        text(&reply["message"]).contains("the subscript 4 is outside its array of 4"),
        "{reply}"
    );
    let flat = "int a[4][4]; int f(int j) { return ((int *)a)[j]; }";
    assert_eq!(api::run(flat, "f", &["15"])?["status"], "returned");
    Ok(())
}

#[test]
fn in_llvm_ir_the_remedy_checks_the_rows() {
    let main = "int printf(const char *, ...);
        int main(void) {
          for (int i = 0; i < 10000; i++) A[i / 100][i % 100] = i % 37;
          f(100);
          double sum = 0;
          for (int i = 0; i < 10000; i++) sum += B[i / 100][i % 100] * i;
          printf(\"%f\\n\", sum);
        }";
    check_all(&["-O0", "-O1"], |level| {
        let ir = llvm::compile(&format!("{JACOBI}{main}"), &[level, "-fno-inline"])?;
        let reason = &opt(&ir, "unroll-and-jam")?["results"][0]["reason"];
        let is_explained = text(&reason["message"]).contains("runs past a row’s end");
        ensure(is_explained && reason["remedy"] == "version<bounds>", reason.to_string())?;
        let reply = ensure_outcome(&ir, "version<bounds>,unroll-and-jam", "applied")?;
        ensure_same(
            &llvm::interpret(&ir)?,
            &llvm::interpret(text(&reply["output"]))?,
            "the bits differ",
        )?;
        // The check is plain IR, so it still counts when it is read back.
        let versioned = opt(&ir, "version<bounds>")?;
        let again = ask(
            json!({"op": "opt", "source": versioned["output"], "function": "f", "pipeline": "unroll-and-jam"}),
        )?;
        let applied = list(&again["results"]).iter().filter(|result| result["status"] == "applied");
        ensure(applied.count() == 1, again["results"].to_string())
    });
}

#[test]
fn where_rows_may_overlap_only_the_checked_version_is_jammed() -> Verdict {
    let source = "int n, m; void f(unsigned a[restrict][8]) {
        for (int i = 0; i < m; i++) for (int j = 0; j < n; j++) a[i][j] = a[i][j] * 3 + i; }";
    let ir = llvm::compile(source, &["-O0"])?;
    let reason = &ensure_outcome(&ir, "unroll-and-jam", "illegal")?["results"][0]["reason"];
    ensure(reason["remedy"] == "version<bounds>", reason.to_string())?;
    let reply = ensure_outcome(&ir, "version<bounds>,unroll-and-jam", "applied")?;
    let verdict =
        ask(json!({"op": "check", "before": ir, "after": llvm::verify(text(&reply["output"]))?}))?;
    ensure(verdict["verdict"] == "no-difference", verdict.to_string())
}

#[test]
fn a_constant_address_is_traced_to_its_global() -> Verdict {
    let source = include_str!("cases/constant-address.ll");
    ensure_outcome(source, "unroll-and-jam", "applied")?;
    // From `T[0][1]` on, the second row reads what the first has yet to write.
    ensure_outcome(&source.replace("i64 960", "i64 4"), "unroll-and-jam", "illegal").map(drop)
}

#[test]
fn a_jammed_loop_no_longer_claims_to_be_parallel() -> Verdict {
    let options = ["-O1", "-Xclang", "-disable-llvm-passes", "-mavx2"];
    let ir = llvm::compile(include_str!("cases/parallel-accesses.c"), &options)?;
    let reply = ensure_outcome(&ir, "unroll-and-jam,cleanup", "applied")?;
    ensure(reply["results"][0]["status"] == "applied", "it is not jammed")?;
    let output = llvm::verify(text(&reply["output"]))?;
    ensure(
        !output.contains("parallel_accesses") && output.contains("llvm.loop.vectorize.enable"),
        "the hints are wrong",
    )?;
    ensure_same(
        "4 5\n",
        &llvm::interpret(&llvm::opt(&output, "default<O2>")?)?,
        "it prints something else",
    )
}

#[test]
fn a_witness_keeps_to_what_the_code_before_the_nest_allows() {
    let preambles = [
        "if (!is_fine(k)) return;",
        "reset(); k = K;",
        "int copy[1]; copy[0] = k; if (copy[0] > 0) return;",
        "__builtin_assume(k <= 0);",
    ];
    check_all(&preambles, |preamble| {
        let source = format!(
            "unsigned A[32][32]; int K;
            int is_fine(int k) {{ return k <= 0; }}
            void reset(void) {{ K = 0; }}
            void f(int k) {{ {preamble}
              for (int i = 1; i < 9; i++) for (int j = 8; j < 16; j++) A[i][j] = A[i - 1][j + k] * 3; }}"
        );
        let ir = llvm::opt(
            &llvm::compile(&source, &["-O0", "-Xclang", "-disable-O0-optnone"])?,
            "mem2reg",
        )?;
        let reply =
            ask(json!({"op": "opt", "source": ir, "function": "f", "pipeline": "unroll-and-jam"}))?;
        ensure(
            !reply["results"].to_string().contains("illegal"),
            format!("{preamble}: {}", reply["results"]),
        )
    });
}

#[test]
fn a_moving_bound_or_a_lagging_value_gives_no_wrong_count() {
    let sources = [
        "int f(void) { int m = 5 + 256 * 261, s = 0;
           for (unsigned char c = 0; c != m; c++) { m -= 256; s++; } return s; }",
        "int f(short a, short b, int n) { short last = a, i = b; int s = 0;
           if (a < n) do { s += last; i += 2; last = i; } while (i < n); return s; }",
    ];
    check_all(&sources, |source| {
        for pipeline in ["unroll<count=4>", "unroll<full>", "peel<last>"] {
            let reply = ask(json!({"op": "opt", "source": source, "pipeline": pipeline}))?;
            let reply = ask(json!({"op": "check", "before": source, "after": reply["output"]}))?;
            ensure(
                reply["verdict"] == "no-difference",
                format!("{pipeline}: {}", reply["summary"]),
            )?;
        }
        Ok(())
    });
}

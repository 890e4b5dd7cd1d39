//! What a careless writer gets wrong.

use serde_json::json;

use super::{has_goto, sanitized, written};
use crate::support::api::{self, ask};
use crate::support::{LOOPSCOPE, Verdict, check_all, ensure, ensure_same, llvm, run};

/// A function, a pipeline, the arguments for calls, and lines that the result must have.
struct Case(&'static str, &'static str, &'static [&'static str], &'static [&'static str]);

const CASES: &[Case] = &[
    // Phis that swap.
    Case(
        "long f(int n) { int a = 1, b = 2; for (int i = 0; i < n; i++) { int t = a; a = b; b = t; } return a * 10 + b; }",
        "",
        &["0", "3", "4"],
        &["for (int i = 0; i < n; i++) {"],
    ),
    // A load stays before a store that may change it, and is written once.
    Case(
        "int g[2] = {5, 6}; long f(int k) { int *p = &g[k]; int old = *p; g[0] = 9; return old + old * g[1]; }",
        "",
        &["0", "1"],
        &["int old = *p;", "return old + old * g[1];"],
    ),
    Case(
        "struct node { int v; struct node *next; } c = {3}, b = {2, &c}, a = {1, &b};
         long f(int k) { int s = 0; for (struct node *p = &a; p && p->v != k; p = p->next) s += p->v > 1 ? p->v : 7; return s; }",
        "",
        &["0", "3"],
        &["for (struct node *p = &a; p && p->v != k; p = p->next)", "s += p->v > 1 ? p->v : 7;"],
    ),
    // What `licm` hoists may overflow where the loop would not have run.
    Case(
        "long f(int n, int k) { long s = 0; for (int i = 0; i < n; i++) s += k * k + (k << 3); return s; }",
        "licm",
        &["0, 2000000000", "3, 5"],
        &[],
    ),
    // The bound of the main loop must not overflow at the ends of the type.
    Case(
        "long f(int a, int b) { long s = 0; for (int i = a; i < b; i++) s += i; return s; }",
        "unroll<count=4;runtime>",
        &["-2147483647 - 1, -2147483646", "2147483641, 2147483647", "5, -2147483647 - 1", "-3, 8"],
        &["for (; i < end; i += 4) {", "for (; i < b; i++)"],
    ),
    Case(
        "long f(int n) { long s = 0; for (int i = n; i >= 0; i--) s = s * 3 + i; return s; }",
        "peel<count=1;last>,cleanup",
        &["-2147483647 - 1", "0", "1", "5"],
        &["for (; i > 0; i--)"],
    ),
    Case(
        "long f(int n, int m) { long s = 0; for (int i = 0; i < n; i++) if (i < m) s += 1; else s *= 3; return s; }",
        "split,cleanup",
        &["0, 3", "5, 3", "3, 5", "4, -1"],
        &["for (; i < m && i < n; i++)", "for (; i < n; i++)"],
    ),
    // A counter that may wrap needs a second one.
    Case(
        "long f(unsigned char n) { long s = 0; for (unsigned char i = 250; i != n; i++) s += i; return s; }",
        "unroll<count=4;runtime>,cleanup",
        &["250", "253", "7"],
        &[],
    ),
    Case(
        "long f(int k) { long s = 0; for (int i = 0; i < 6; i++) { switch (i + k) { case 1: s += 5; case 2: s *= 2; break; case 4: continue; case 9: return -1; default: s++; } s += 100; } return s; }",
        "",
        &["0", "5"],
        &["switch (i + k) {", "case 1:", "continue;", "return -1;"],
    ),
];

fn with_main(function: &str, calls: &[&str]) -> String {
    let calls = String::from_iter(
        calls.iter().map(|arguments| format!("printf(\"%ld\\n\", f({arguments}));\n")),
    );
    format!("#include <stdio.h>\n{function}\nint main(void) {{\n{calls}}}\n")
}

fn ensure_prints_the_same(source: &str, result: &str) -> Verdict {
    let expected = sanitized("gcc", source)?;
    for compiler in ["gcc", "clang-22"] {
        ensure_same(&expected, &sanitized(compiler, result)?, "it prints something else")?;
    }
    ensure_same(&expected, &api::interpret(result)?, "read back, it prints something else")
}

#[test]
fn each_case_is_plain_and_prints_the_same() {
    check_all(CASES, |Case(function, pipeline, calls, lines)| {
        let source = with_main(function, calls);
        let (result, applied) = written(&source, pipeline)?;
        let attempt = || {
            ensure(applied > 0 || pipeline.is_empty(), "no pass applied")?;
            ensure(!has_goto(&result), "it has a `goto`")?;
            for line in *lines {
                ensure(
                    result.lines().any(|own| own.trim() == *line),
                    format!("it lacks `{line}`"),
                )?;
            }
            ensure_prints_the_same(&source, &result)
        };
        attempt().map_err(|fault| format!("{fault}:\n{result}"))
    });
}

#[test]
fn a_cycle_with_two_entries_needs_goto() -> Verdict {
    let duff = "long f(int n) { long s = 0; int k = (n + 1) / 2; switch (n % 2) { case 0: do { s += k; case 1: s *= 3; } while (--k > 0); } return s; }";
    let source = with_main(duff, &["1", "4", "5"]);
    let (result, _) = written(&source, "")?;
    ensure(has_goto(&result), &result)?;
    ensure_prints_the_same(&source, &result)
}

#[test]
fn poison_that_is_frozen_or_unused_is_not_undefined() -> Verdict {
    let ir = r#"
        @format = private constant [4 x i8] c"%d\0A\00"
        declare i32 @printf(ptr, ...)
        define i32 @f(i32 %x, i1 %wanted) {
          %big = add nsw i32 %x, 1
          %far = shl i32 1, %x
          %sum = xor i32 %big, %far
          %fixed = freeze i32 %sum
          %zero = sub i32 %fixed, %fixed
          %chosen = select i1 %wanted, i32 %big, i32 %zero
          ret i32 %chosen
        }
        define i32 @main() {
          %a = call i32 @f(i32 2147483647, i1 false)
          call i32 (ptr, ...) @printf(ptr @format, i32 %a)
          %b = call i32 @f(i32 4, i1 true)
          call i32 (ptr, ...) @printf(ptr @format, i32 %b)
          ret i32 0
        }"#;
    ensure_same("0\n5\n", &sanitized("gcc", &written(ir, "")?.0)?, "it prints something else")
}

#[test]
fn a_struct_may_be_named_as_a_keyword_is() -> Verdict {
    let ir = "%struct.for = type { i32, i32 }
        define i32 @main() {
          %p = alloca %struct.for
          %q = getelementptr %struct.for, ptr %p, i32 0, i32 1
          store i32 0, ptr %q
          %x = load i32, ptr %q
          ret i32 %x
        }";
    ensure_same("", &sanitized("gcc", &written(ir, "")?.0)?, "it prints something")
}

#[test]
fn what_c_cannot_say_is_an_error_that_names_it() -> Verdict {
    let ir = llvm::compile(
        "typedef int v4 __attribute__((vector_size(16))); void f(v4 *p) { *p += *p; }",
        &["-O1"],
    )?;
    let fault = written(&ir, "").unwrap_err();
    ensure(fault.contains("no-c-spelling") && fault.contains("load <4 x i32>"), fault)
}

#[test]
fn the_name_of_the_output_chooses_its_language() -> Verdict {
    let (folder, source) = (tempfile::tempdir().unwrap(), "int f(int n) { return n + 1; }\n");
    let output = |name: &str, flags: &[&str]| {
        let path = folder.path().join(name);
        run(LOOPSCOPE, &[&["opt", "-", "-o", path.to_str().unwrap()], flags].concat(), source)
            .output()?;
        Verdict::Ok(std::fs::read_to_string(path).unwrap())
    };
    ensure_same("int f(int n) {\n  return n + 1;\n}\n", &output("out.c", &[])?, "`-o out.c`")?;
    ensure(output("out.c", &["--emit", "llvm"])?.contains("define "), "`--emit llvm`")?;
    ensure(output("out.txt", &[])?.contains("define "), "the default")
}

#[test]
fn the_witness_of_a_forced_pass_travels_in_c() -> Verdict {
    let source = "int A[99][99]; void f(int n) { for (int i = 1; i < n; i++) for (int j = 40; j < n; j++) A[i][j] = A[i - 1][j + 1] + 1; }";
    let (result, _) = written(source, "unroll-and-jam<count=2;force;loop=for.cond>")?;
    let reply = ask(json!({"op": "check", "before": source, "after": result}))?;
    ensure(
        result.contains("// loopscope witness") && reply["functions"][0]["verdict"] == "different",
        reply.to_string(),
    )
}

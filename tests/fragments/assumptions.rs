//! What is made of each kind of posted C.

use super::reading;
use crate::support::{check_all, ensure};

/// Each source, with a piece of the C that it must become.
fn check_mended(rows: &[(&str, &str)]) {
    check_all(rows, |(source, expected)| {
        let reply = reading(source).map_err(|fault| format!("{source}: {fault}"))?;
        let mended = reply["mended"].as_str().unwrap_or("nothing");
        ensure(mended.contains(expected), format!("{source}\nlacks `{expected}`:\n{mended}"))
    });
}

#[test]
fn types_come_from_use() {
    check_mended(&[
        ("x[0] = i * 0.5 + y[i];", "(int i, double *restrict x, double *restrict y)"),
        ("float a = 2; y[0] = a * x[0] + 1.0;", "(float *restrict y, float *restrict x)"),
        ("for (i = 0; i < n; i++) x[i] = 1.0 / n;", "(int n, double *restrict x)"),
        ("h[k[0]] += 0.5;", "(double *restrict h, int *restrict k)"),
        ("for (size_t i = 0; i < n; i++) a[i] = 0;", "(size_t n,"),
        ("size_t n = 9; for (i = n; i >= 0; i--) a[i] = 0;", "  int i;"),
        ("while (*s != 'a') s++;", "char *fragment(char *s)"),
        ("for (q = p + n; p < q; p++) s += *p;", "(int n, int s, int *p)"),
        ("printf(\"%s %5.2f %ld\", s, x, k);", "(double x, long k, char *s)"),
        ("r[0] = malloc(8); r[0][0] = 1.5;", "(double **restrict r)"),
        ("while (p) { s += p->v; p = p->next; }", "struct record { int v; struct record *next; };"),
        ("int f(struct node *p) { return p->next == p; }", "struct node { struct node *next; };"),
        ("struct cell { float v; };\ns = c[0].v;", "float fragment(struct cell *restrict c)"),
        ("if (test(0.5, \"\")) note(1); ", "int test(double, char *);\nvoid note(int);"),
        ("say(\"a\"); say(\"b\", 1);", "void say(char *, ...);"),
        ("table[0](2.0);", "void (**restrict table)(double)"),
        ("x = max(a[i++], 0);", "int max(int, int);"),
        ("y[0] = exp(1) * log[0];", "double *restrict log"),
        ("#include <math.h>\nfor (round = 0; round < 3; round++) a[round] = 0;", "  int round;"),
    ]);
}

#[test]
fn a_row_is_as_long_as_its_loops_go() {
    check_mended(&[
        ("for (j = 0; j < m; j++) a[0][j] = 0;", "a[restrict][m]"),
        ("for (j = 1; j < m - 1; j++) a[0][j] = a[0][j + 1];", "a[restrict][m]"),
        ("for (j = 0; j <= m; j++) a[0][j] = 0;", "a[restrict][m + 1]"),
        ("for (j = m - 1; j >= 0; j--) a[0][j] = 0;", "a[restrict][m]"),
        ("for (i = 0; i < n; i++) for (j = 0; j < i; j++) a[i][j] = 0;", "a[restrict][n]"),
        ("for (j = 0; j < 300; j++) a[0][j] = 0;", "a[restrict][300]"),
        ("int m = 7; for (j = 0; j < m; j++) a[0][j] = 0;", "a[restrict][7]"),
        ("for (j = 0; j < m; j++) a[0][2 * j] = 0;", "a[restrict][100]"),
        ("for (j = 0; j < m; j++) a[0][j] = m--;", "a[restrict][100]"),
        ("a[0][1][2][3] = 0;", "a[restrict][2][3][4]"),
    ]);
}

#[test]
fn each_name_gets_a_home() {
    check_mended(&[
        (
            "while (n--) { t = a[n]; a[n] = t * t; }",
            "void fragment(int n, int *restrict a) {\n  int t;",
        ),
        ("if (c) x = 1; else x = 2;", "int fragment(int c) {\n  int x;"),
        ("if (c) x = 1;", "int fragment(int c, int x)"),
        ("int s = 0; while (n--) s += n; double mean = s / 2.0;", "return mean;"),
        (
            "int i, a[4], n;\nfor (i = 0; i < n; i++) a[i] = i;",
            "int a[4];\nvoid fragment(int n) {\n  int i;",
        ),
        ("int seen;\nseen = 1;\nint f(void) { return seen; }", "int seen;\nvoid fragment(void)"),
        ("void f(int n) { while (n--) total += n; }", "int total;\nvoid f(int n)"),
        ("void f(void) { a[0] = n; }\nvoid g(void) { f(); }", "int a[100];"),
        ("void f(double a[N][N]) { a[1][1] = 0; }", "enum { N = 100 };"),
        (
            "#define FOR(i) for (int i = 0; i < n; i++)\nFOR(i) a[i] = 0;",
            "(int n, int *restrict a)",
        ),
        ("int fragment(void);\nx = 1;", "int fragment2(void)"),
        ("if (x) {\n\ty = 1;\n}", "\n  \ty = 1;"),
    ]);
}

#[test]
fn names_that_come_in_families_are_no_slips() {
    let pairs = [
        ("x1", "x2"),
        ("row", "rows"),
        ("xmin", "ymin"),
        ("sumA", "sumB"),
        ("size", "SIZE"),
        ("i", "in"),
        ("a_ij", "a_ji"),
        ("new_x", "new_y"),
    ];
    check_all(&pairs, |(declared, other)| {
        reading(&format!("int {declared} = 1; out[{declared}] = {other};")).map(drop)
    });
}

#[test]
fn strings_comments_and_variadic_dots_are_left_alone() {
    check_mended(&[
        (
            "puts(\"“a” − … ...\"); // “b” − ...\nx = 1 − y;",
            "puts(\"“a” − … ...\"); // “b” − ...\n  x = 1 - y;",
        ),
        ("puts(“a − b ≤ c”);", "puts(\"a − b ≤ c\");"),
        ("1 /* one\n2 two */\n3 x = 1;", "/* one\n2 two */"),
        (
            "int say(const char *, ...);\nint (*to)(int, ...);\n...\nsay(\"\");",
            "int (*to)(int, ...);",
        ),
        ("int say(const char *, ...);\nsay(\"\", ...);", "int say(const char *, ...);"),
        ("int say(FILE *to, ...) { return n; }", "int say(FILE *to, ...)"),
        ("int lt = 1; x = y &lt;", "y &lt;"),
    ]);
}

#[test]
fn listings_and_omissions() {
    check_mended(&[
        ("1. x = 1;\n2. y = 2;", "  x = 1;\n  y = 2;"),
        ("10 | x = 1;\n20 | y = 2;", "  x = 1;\n  y = 2;"),
        ("1x = 1 +\n7;\n2y = 2;", "  x = 1 +\n  7;\n  y = 2;"),
        ("while (n– > 0) p–>v = –x;", "while (n-- > 0) p->v = -x;"),
        ("ﬂoat x ＝ y;\nx∗=2;", "float x = y;"),
        ("for (;x;) ...;", "for (;x;) { /* ... */ }"),
        ("if (...) x = 1;", "if (omitted) x = 1;"),
        ("int a[3] = {1, ..., 3}; a[0]++;", "{1, /* ... */ 3}"),
        ("struct s { int a; ... };\nvoid f(...) { g(...); }", "void f(void) { g(/* ... */); }"),
        ("switch (x) { case 1: ... break; }", "case 1: { /* ... */ } break;"),
    ]);
}

#[test]
fn old_c_and_headers() {
    check_mended(&[
        (
            "copy(to, from) register char *from, *to; { *to = *from; }",
            "int copy(register char *to, register char *from)",
        ),
        ("static twice(x) { return 2 * x; }", "static int twice(int x)"),
        ("double half();\nint f(void) { return half(1.0); }", "double half(double);"),
        ("#define NDEBUG\nassert(x);", "#define NDEBUG\n#include <assert.h>"),
        ("typedef int bool;\nbool b = x;\nb++;", "typedef int bool;\nbool fragment(bool x)"),
        ("#include <omp.h>\nfor (i = 0; i < N; i++) a[i] = 0;", "(int N, int *restrict a)"),
        ("#include \"mine.h\"\nvoid f(int *a) { for (i = 0; i < 3; i++) a[i] = 0; }", "int i;"),
        ("struct vec3 { float x; }; // no namespace here\nv[0].x = angl_x;", "float angl_x"),
    ]);
}

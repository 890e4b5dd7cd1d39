//! Bad C, and C outside the subset, get an error at their place that says what to do.

use loopscope::Engine;
use serde_json::{Value, json};

use crate::support::api::text;
use crate::support::{check_all, ensure};

fn reply_to(source: &str) -> Value {
    let request = json!({"api": 1, "op": "opt", "source": source});
    serde_json::from_str(&Engine::new().call(&request.to_string())).unwrap()
}

/// The place that must be underlined stands between `«` and `»`.
pub fn check_errors(code: &str, rows: &[(&str, &str)]) {
    check_all(rows, |(marked, advice)| {
        let (before, rest) = marked.split_once('«').unwrap();
        let error = &reply_to(&marked.replace(['«', '»'], ""))["error"];
        let (line, column) =
            (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
        let length = rest.split_once('»').unwrap().0.chars().count();
        let is_placed =
            error["line"] == line && error["column"] == column && error["length"] == length;
        ensure(
            error["code"] == code && is_placed && text(&error["message"]).contains(advice),
            format!("{marked}: {error}"),
        )
    });
}

#[test]
fn slips_of_syntax() {
    check_errors(
        "syntax",
        &[
            ("int f(void) {\n  int x = «1»\n  return x;\n}", "expected `;`"),
            ("int f(void) { return «1» }", "expected `;`"),
            ("int f(int x) { return (x + 1«;» }", "expected `)`"),
            ("int f(int x) { return x + «;» }", "expected an expression"),
            ("int f(int x) «{» if (x) { return 1; }", "not closed"),
            ("struct p { int x; «}»", "expected `;`"),
            ("void f(void) { «flaot» x = 1; }", "did you mean `float`?"),
            ("int f(int x) { «retrun» x; }", "did you mean `return`?"),
            ("void f(int x) { if (x % 2 «=» 0) {} }", "write `==`"),
            ("int x; «/*» open", "add `*/`"),
            ("char *s = «“»a;", "straight"),
            ("char *s = «\"»a;\n", "not closed"),
            ("char *s = «\"caf\u{fffd}\"»;", "UTF-8"),
            ("#«inlcude» <stdio.h>\n", "did you mean `include`?"),
            ("#«if 1»\nint x;", "#endif"),
            ("#define F(a, b) a\nint x = «F»(1);", "takes 2 arguments"),
        ],
    );
}

#[test]
fn slips_of_meaning() {
    check_errors(
        "invalid-c",
        &[
            ("int f(int count) { return «cuont»; }", "did you mean `count`?"),
            (
                "#define TWICE (2 * cuont)\nint f(int count) { return «TWICE»; }",
                "`cuont` is not declared",
            ),
            (
                "// é\nstruct p { int left; };\nint f(struct p a) { return a.«lfet»; }",
                "did you mean `left`?",
            ),
            ("struct p { int x; };\nint f(struct p *a) { return a«.»x; }", "use `->`"),
            ("void f(void) { goto «dnoe»; done:; }", "did you mean `done`?"),
            ("void f(void) { «break;» }", "in a loop"),
            ("void f(int x) { switch (x) { case 1: «case 1»:; } }", "already"),
            ("void f(int x) { switch (x) { case «x»:; } }", "constant"),
            ("void f(void) { int x; int «x»; }", "already declared"),
            ("void f(const int x) { «x = 1»; }", "`const`"),
            ("void f(int x) { «(x + 1)»++; }", "a variable"),
            ("void f(int x) { «++(int)x»; }", "a cast gives only a value"),
            ("int f(int x) { return «--(long)x»; }", "a cast gives only a value"),
            ("void f(int *p) { int x = «p»; }", "cast"),
            ("double f(double x) { return x «%» 2; }", "`double` and `int`"),
            ("int g(int);\nint f(void) { return «g(1, 2)»; }", "takes 1 argument, not 2"),
            ("int f(void) { «return;» }", "must return"),
            ("int f(int);\nlong «f»(int x) { return x; }", "another type"),
            ("int n = 3;\nint «a»[n];", "#define"),
            ("int n = 3;\nint m = «n»;", "constant"),
            ("int a[2] = {1, 2, «3»};", "no room"),
            ("struct p;\nvoid f(void) { struct p «x»; }", "size"),
        ],
    );
}

#[test]
fn what_is_outside_the_subset_names_the_clang_command() {
    let rows = [
        "«union» u { int a; float b; };",
        "struct s { int «a : 3»; };",
        "«long double» x;",
        "«_Complex double» x;",
        "«_Thread_local» int x;",
        "#include <pthread.h>\n«pthread_t» thread;",
        "#«include HEADER»\n",
        "#«pragma pack(1)»\n",
        "#define JOIN(a, b) a «##» b\n",
        "#define LOG(«...») 0\n",
        "void f(void) { «__asm__(\"nop\");» }",
        "int f(void) { return («{» 1; }); }",
        "int f(int x) { return «__builtin_popcount»(x); }",
        "int f(int x) { return «_Generic(x, int: 1)»; }",
        "int x __attribute__((«aligned(64)»));",
        "void f(int n) { for (;;) { int «a»[n]; } }",
        "int *s = «L\"wide\"»;",
    ];
    check_errors("unsupported-c", &rows.map(|row| (row, "clang -S -emit-llvm")));
}

/// On a syntax error, the parser would try every reading of each of these.
#[test]
fn long_ambiguous_code_is_refused_unread() {
    check_all(
        &["++ ", "-- * ", "(int) ++ ", "sizeof ++ ", "__extension__ ++ ", "T ( ", "T ( ( "],
        |piece| {
            let reply =
                reply_to(&format!("typedef int T; void f(void) {{ {} }}", piece.repeat(25)));
            ensure(reply["error"]["code"] == "too-large", format!("`{piece}`: {reply}"))
        },
    );
}

/// Each shape, grown until it is refused, must neither overflow the stack nor take for ever.
#[test]
fn deep_code_is_read_or_refused() {
    let shapes = [
        ["int f(int x) { return ", "(", "x", " + 1)", "; }"],
        ["int f(int x) { return x", " + x", "", "", "; }"],
        ["int f(int x) { return ", "!", "x", "", "; }"],
        ["int f(int x) { return ", "(int)", "x", "", "; }"],
        ["int f(int x) { return ", "x = ", "x", "", "; }"],
        ["int f(int x) { return ", "x ? x, ", "x", " : x", "; }"],
        ["int f(int x) { return ", "f(", "x", ")", "; }"],
        ["int f(int x) { return ", "(int){", "x", "}", "; }"],
        ["int f(int x) { return ", "sizeof(char[", "1", "])", "; }"],
        ["int f(int x) { return ", "(long)(int(*)[", "1", "])0", "; }"],
        ["void f(int x) { ", "if (x) x++; else ", "x--;", "", " }"],
        ["void f(int x) { ", "while (x) {", "x--;", "}", " }"],
        ["void f(int x) { ", "do ", "x--;", " while (x);", " }"],
        ["struct top { ", "struct { ", "int x;", " } y;", " };"],
        ["void f(", "struct { int (*p)(", "int x", "); } s", ");"],
        ["int ", "(", "x", ")", ";"],
        ["int ", "*", "x", "", ";"],
        ["void f(", "void (*)(", "int", ")", ");"],
        ["int x = ", "{", "1", "}", ";"],
        ["#define F(x) x + x\nint x = ", "F(", "1", ")", ";"],
    ];
    check_all(&shapes, |[start, open, middle, close, end]| {
        let at = |depth: usize| {
            reply_to(&format!("{start}{}{middle}{}{end}", open.repeat(depth), close.repeat(depth)))
        };
        let depths = std::iter::successors(Some(2), |depth| Some(depth + 1 + depth / 8));
        let (depth, reply) = depths
            .take_while(|&depth| depth < 2000)
            .map(|depth| (depth, at(depth)))
            .find(|(_, reply)| reply["ok"] == false)
            .ok_or("no limit")?;
        ensure(
            depth > 2 && reply["error"]["code"] == "too-large",
            format!("`{open}` at depth {depth}: {reply}"),
        )
    });
}

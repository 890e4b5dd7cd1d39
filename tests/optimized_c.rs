//! What optimizers and start-up code make of ordinary C must neither mislead `run` nor alarm `check`.

use crate::support::{LOOPSCOPE, Verdict, api, check_all, ensure, ensure_same, llvm, run};
use serde_json::json;

const PROGRAMS: &[&str] = &[
    "int g; __attribute__((constructor(200))) void b(void) { g *= 7; }
     __attribute__((constructor(101))) void a(void) { g = 6; }
     int main(void) { printf(\"%d\\n\", g); }",
    "int main(void) { long sum = 0;
       for (int i = 0; i < 10000; i++) { volatile int a[1000 + i % 2]; a[5] = i; sum += a[5]; }
       printf(\"%ld\\n\", sum); }",
    "int main(void) { volatile double a = 0.1, b = 10, c = -1; printf(\"%g\\n\", a * b + c); }",
    "int main(void) { for (int i = 0; i < 3; i++) putchar('a' + i); putchar('\\n'); }",
    "char text[] = \"hello world\";
     int main(void) { long n = 0; while (text[n]) n++; printf(\"%ld\\n\", n); }",
    "int main(void) { int x = 4, *p = &x; unsigned h[2]; __builtin_memcpy(h, &p, 8);
       unsigned long v = (unsigned long)h[1] << 32 | h[0]; printf(\"%d %d\\n\", v == (unsigned long)p, *(int *)v); }",
    "int main(int argc, char **argv) { printf(\"%d %d\\n\", argc, argv[argc] == 0); }",
    "int main(void) { char a; _Alignas(1024) char b; volatile long x = (long)&a, y = (long)&b;
       printf(\"%ld %d\\n\", y & 1023, x != y); }",
];

#[test]
fn run_prints_what_lli_prints() {
    check_all(PROGRAMS, |program| {
        ["-O0", "-O2"].into_iter().try_for_each(|level| {
            let ir = llvm::compile(&format!("#include <stdio.h>\n{program}"), &[level])?;
            ensure_same(
                &llvm::interpret(&ir)?,
                &run(LOOPSCOPE, &["run", "-"], &ir).output()?,
                program,
            )
        })
    });
}

#[test]
fn optimizing_is_no_difference() -> Verdict {
    let source = "
        int count(_Bool *p, int n) { int s = 0; for (int i = 0; i < n; i++) s += p[i]; return s; }
        int square(int) __attribute__((const));
        unsigned hoisted(int k, int n) { unsigned s = 0; for (int i = 0; i < n; i++) s += square(k); return s; }
        int far(int a[static 2000], int c) { return c ? a[1999] : 0; }
        static int flag; void set(void) { flag = 7; } int get(void) { return flag; }";
    let before = llvm::compile(source, &["-O2", "-Xclang", "-disable-llvm-passes"])?;
    let after = llvm::opt(&before, "default<O2>")?;
    let reply = api::ask(json!({"op": "check", "before": before, "after": after}))?;
    let verdicts = Vec::from_iter(
        api::list(&reply["functions"]).iter().map(|function| api::text(&function["verdict"])),
    );
    ensure(verdicts == ["no-difference"; 5], reply.to_string())
}

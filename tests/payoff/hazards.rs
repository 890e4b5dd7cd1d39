//! IR on which a careless scalar pass makes poison, or reads what has changed.

use super::{ensure_holds, has_applied, transformed};
use crate::support::api::text;
use crate::support::{check_all, ensure};

/// A counted loop around `body`, in a function of `i32 %n, i32 %x, ptr %p, ptr %q` that returns `%r`.
fn looped(phis: &str, body: &str) -> String {
    format!(
        "define i32 @f(i32 %n, i32 %x, ptr %p, ptr %q) {{
entry:
  br label %loop
loop:
  %t = phi i8 [0, %entry], [%t.next, %loop]
{phis}
{body}
  %t.next = add i8 %t, 1
  %more = icmp ult i8 %t.next, 9
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %r
}}"
    )
}

fn straight(body: &str) -> String {
    format!(
        "define i32 @f(i32 %n, i32 %x, ptr %p, ptr %q) {{\n{body}\n  ret i32 %r\n}}\n!0 = !{{i32 0, i32 2}}"
    )
}

#[test]
fn what_stands_for_another_promises_no_more_than_that() {
    #[rustfmt::skip]
    let cases: [(&str, String, &[&str]); 9] = [
        ("gvn", straight("%a = add nsw i32 %x, %n\n %r = add i32 %n, %x"), &["add i32 %x, %n", "!nsw"]),
        ("gvn", straight("%a = load i32, ptr %p, !range !0\n %r = load i32, ptr %p"), &["ret i32 %a", "!, !range"]),
        ("gvn", straight("%a = getelementptr inbounds i8, ptr null, i32 %x\n %b = getelementptr i8, ptr null, i32 %x\n %r = ptrtoint ptr %b to i32"), &["!inbounds"]),
        ("gvn", straight("store i32 %x, ptr %p\n %c = add i32 1, %x\n %d = add i32 1, %x\n %m = getelementptr i8, ptr %p, i64 3\n store i8 7, ptr %m\n %r = load i32, ptr %p"), &["%r = load"]),
        ("indvars", looped("%a = phi i32 [%x, %entry], [%a.next, %loop]\n %r = phi i32 [%x, %entry], [%r.next, %loop]", "%a.next = add nsw i32 %a, %n\n %r.next = add i32 %r, %n\n store i32 %r, ptr %p"), &["!nsw", "!%r = phi"]),
        ("indvars", looped("", "%a = add nsw i32 %x, 2147483647\n %r = add nsw i32 %a, 2"), &["add i32 %x, -2147483647"]),
        ("indvars", looped("", "%a = add i32 %x, 1\n %r = add nsw i32 %a, -2"), &["add i32 %x, -1"]),
        ("strength-reduce", looped("%i = phi i32 [%x, %entry], [%i.next, %loop]", "%i.next = add i32 %i, 1\n %r = mul i32 %i, %n"), &["freeze i32 %n"]),
        ("licm<promote>", looped("", "%r = load i32, ptr %p\n %s = add i32 %r, 1\n store i32 %s, ptr %p\n %seen = load i32, ptr %q"), &["store i32 %s, ptr %p\n  %seen"]),
    ];
    check_all(&cases, |(pipeline, source, wanted)| {
        let reply = transformed(source, pipeline).map_err(|fault| format!("{source}: {fault}"))?;
        ensure(has_applied(&reply), format!("{pipeline} does nothing to {source}"))?;
        let lines = text(&reply["output"]).lines().map(|line| format!("  {}\n", line.trim()));
        ensure_holds(&String::from_iter(lines), wanted)
    });
}

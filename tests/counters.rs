//! Passes that count trips must be right for every start and bound of an 8-bit counter.
//!
//! `lli-22` compares each transformed loop with a reference that no pass has touched.

use crate::support;
use crate::support::{Verdict, check_all, ensure, ensure_same, transform};

const PREDICATES: [&str; 10] = ["ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge", "ne", "eq"];
/// Even strides may miss the bound for ever, and long ones jump over it.
const STRIDES: [i8; 6] = [1, -1, 3, -6, 20, -128];
const PASSES: [&str; 3] = ["peel<count=2;last>", "split<count=3;last>", "unroll<count=3;runtime>"];

/// Hashes each value of the counter. With `gives_up`, a loop that would never end returns -1.
fn kernel(name: &str, predicate: &str, stride: i8, is_top_tested: bool, gives_up: bool) -> String {
    let test = |value, stay| {
        format!(
            "%more = icmp {predicate} i8 {value}, %bound\nbr i1 %more, label {stay}, label %done"
        )
    };
    let (top, bottom, sum) = match is_top_tested {
        true => (test("%i", "%body"), "br label %loop".into(), "%sum"),
        false => ("br label %body".into(), test("%next", "%loop"), "%sum.next"),
    };
    let (round, onward) = match gives_up {
        true => (
            "%is.later = phi i1 [ false, %entry ], [ true, %latch ]",
            "%is.home = icmp eq i8 %i, %start
            %endless = and i1 %is.later, %is.home
            br i1 %endless, label %never, label %latch
            never:
            ret i64 -1",
        ),
        false => ("", "br label %latch"),
    };
    format!(
        "define i64 @{name}(i8 %start, i8 %bound) {{
        entry:
          br label %loop
        loop:
          %i = phi i8 [ %start, %entry ], [ %next, %latch ]
          %sum = phi i32 [ 1, %entry ], [ %sum.next, %latch ]
          {round}
          {top}
        body:
          {onward}
        latch:
          %wide = zext i8 %i to i32
          %scaled = mul i32 %sum, 3
          %sum.next = add i32 %scaled, %wide
          %next = add i8 %i, {stride}
          {bottom}
        done:
          %last = zext i8 %i to i64
          %hash = zext i32 {sum} to i64
          %high = shl i64 %hash, 8
          %result = or i64 %high, %last
          ret i64 %result
        }}\n"
    )
}

/// Prints the name, the first start and bound that differ as 256 · start + bound or else 65536, and
/// whether any loop ended.
const COMPARE: &str = r#"
@format = private constant [10 x i8] c"%s %d %d\0A\00"
declare i32 @printf(ptr, ...)

define void @compare(ptr %name, ptr %reference, ptr %first, ptr %second, ptr %third) {
entry:
  br label %loop
loop:
  %case = phi i32 [ 0, %entry ], [ %next, %latch ]
  %any = phi i32 [ 0, %entry ], [ %any.next, %latch ]
  %high = lshr i32 %case, 8
  %start = trunc i32 %high to i8
  %bound = trunc i32 %case to i8
  %expected = call i64 %reference(i8 %start, i8 %bound)
  %ends = icmp ne i64 %expected, -1
  br i1 %ends, label %try, label %latch
try:
  %a = call i64 %first(i8 %start, i8 %bound)
  %b = call i64 %second(i8 %start, i8 %bound)
  %c = call i64 %third(i8 %start, i8 %bound)
  %a.same = icmp eq i64 %a, %expected
  %b.same = icmp eq i64 %b, %expected
  %c.same = icmp eq i64 %c, %expected
  %both = and i1 %a.same, %b.same
  %all = and i1 %both, %c.same
  br i1 %all, label %latch, label %done
latch:
  %any.next = phi i32 [ %any, %loop ], [ 1, %try ]
  %next = add i32 %case, 1
  %more = icmp ult i32 %next, 65536
  br i1 %more, label %loop, label %done
done:
  %reached = phi i32 [ %case, %try ], [ %next, %latch ]
  call i32 (ptr, ...) @printf(ptr @format, ptr %name, i32 %reached, i32 %any)
  ret void
}
"#;

fn check(predicate: &str) -> Verdict {
    let loops =
        Vec::from_iter(STRIDES.iter().flat_map(|&stride| [(stride, true), (stride, false)]));
    let name = |&(stride, is_top): &(i8, bool)| {
        format!("by{stride}.{}", ["bottom", "top"][is_top as usize])
    };
    let kernels = |version: &str, gives_up| -> String {
        let write = |shape| {
            kernel(&format!("{}.{version}", name(shape)), predicate, shape.0, shape.1, gives_up)
        };
        loops.iter().map(write).collect()
    };
    let mut program = kernels("reference", true) + COMPARE;
    for (index, pass) in PASSES.iter().enumerate() {
        let (output, report) = transform(&kernels(&index.to_string(), false), pass)?;
        report.ensure_refusals_among(&[])?;
        ensure(report.count("applied") == loops.len(), format!("{pass}: {report:?}"))?;
        program += &output;
    }
    let (mut calls, mut expected) = (String::new(), String::new());
    for name in loops.iter().map(name) {
        program += &format!("@{name} = constant [{} x i8] c\"{name}\\00\"\n", name.len() + 1);
        let versions =
            ["", ".reference", ".0", ".1", ".2"].map(|version| format!("ptr @{name}{version}"));
        calls += &format!("call void @compare({})\n", versions.join(", "));
        expected += &format!("{name} 65536 1\n");
    }
    program += &format!("define i32 @main() {{\n{calls}ret i32 0\n}}\n");
    // Only the back end optimizes, which makes so many calls affordable.
    let printed = support::run("lli-22", &["-O1"], &program).output()?;
    ensure_same(&expected, &printed, "a result differs")
}

#[test]
fn all_starts_and_bounds() {
    check_all(&PREDICATES, |predicate| {
        check(predicate).map_err(|fault| format!("{predicate}: {fault}"))
    });
}

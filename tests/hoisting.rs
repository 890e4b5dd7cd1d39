//! `licm` must move an instruction exactly when aliasing and speculation allow it.
//!
//! Each row puts `%v` in a loop, and is model-labelled with whether it `Moves` or `Stays`.

use crate::support::api::{ask, text};
use crate::support::{Verdict, check_all, ensure, llvm};
use Fate::{Moves, Stays};
use serde_json::json;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fate {
    Moves,
    Stays,
}

/// `BODY` runs in every iteration, and `GUARDED` only if `%c` holds.
const MODULE: &str = r#"
@g = global [4 x i32] zeroinitializer, align 4
@h = global [4 x i32] zeroinitializer, align 4
@twin = alias [4 x i32], ptr @g
@table = constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 4
@weak = extern_weak global i32, align 4
@bytes = global [8 x i8] zeroinitializer, align 1

define void @f(ptr %p, ptr %q, ptr noalias %own, ptr byval(i32) align 4 %copy,
    ptr align 4 dereferenceable(8) %there, ptr dereferenceable(8) %askew,
    ptr align 4 dereferenceable_or_null(8) %nullable, i32 %x, i32 %y, i1 %c, i64 %n) {
entry:
  %local = alloca [4 x i32], align 4
  %other = alloca [4 x i32], align 4
  %sized = alloca i32, i32 %x, align 4
  %leaked = alloca i32, align 4
  call void @anything(ptr %leaked) nofree
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %loaded = load ptr, ptr %q
  %p2 = getelementptr i8, ptr %p, i64 2
  %p4 = getelementptr i8, ptr %p, i64 4
  %pn = getelementptr i8, ptr %p, i64 %n
  %there2 = getelementptr i8, ptr %there, i64 2
  %there4 = getelementptr i8, ptr %there, i64 4
  %there8 = getelementptr i8, ptr %there, i64 8
  %before = getelementptr i8, ptr %there, i64 -4
  %gn = getelementptr i32, ptr @g, i64 %n
  %minus = sub i64 0, %n
  %far = getelementptr inbounds i32, ptr @g, i64 %n
  %there_and_back = getelementptr inbounds i32, ptr %far, i64 %minus
  %out = getelementptr inbounds i32, ptr @g, i64 9
  %out_and_back = getelementptr inbounds i32, ptr %out, i64 -9
  %either = select i1 %c, ptr @h, ptr %other
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  BODY
  br i1 %c, label %guarded, label %latch
guarded:
  GUARDED
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

declare void @anything(ptr)
declare void @reads(ptr) memory(read)
declare void @old_reads(ptr) readonly
declare void @writes_argument(ptr) memory(argmem: write)
declare void @old_writes_argument(ptr) argmemonly
declare void @writes_elsewhere(ptr) memory(readwrite, argmem: read)
declare void @hidden(ptr) memory(inaccessiblemem: readwrite)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @total(i32) memory(none) nounwind willreturn speculatable
declare i32 @may_hang(i32) memory(none) nounwind
declare i32 @may_throw(i32) memory(none) willreturn
declare i32 @vote(i32) memory(none) nounwind willreturn convergent
declare i32 @peek(ptr) memory(read) nounwind willreturn
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!3 = distinct !{!3, !0}
!4 = !{!3}
!5 = !{!1, !3}
!6 = !{}
"#;

fn judge(body: &str, guarded: &str, expected: Fate) -> Verdict {
    let source = MODULE.replace("BODY", &body.replace("; ", "\n  "));
    let source = source.replace("GUARDED", &guarded.replace("; ", "\n  "));
    let attempt = || {
        let job = json!({"op": "opt", "source": source, "pipeline": "licm", "verifyEach": true});
        let output = llvm::verify(text(&ask(job)?["output"]))?;
        let fate = if output.find("%v = ") < output.find("\nloop:") { Moves } else { Stays };
        ensure(output.contains("%v = ") && fate == expected, format!("it {fate:?}"))
    };
    attempt().map_err(|fault| format!("`{body}` `{guarded}`: {fault}"))
}

/// Each row is what the load reads, and what follows it in the loop.
fn judge_loads(rows: &[(&str, &str, Fate)]) {
    check_all(rows, |&(address, rest, fate)| {
        judge(&format!("%v = load i32, ptr {address}; {rest}"), "", fate)
    });
}

#[test]
fn distinct_objects() {
    let rows = [
        ("%p", "%q", Stays),
        ("%p", "@g", Stays),
        ("@g", "@g", Stays),
        ("@g", "@h", Moves),
        ("@g", "@twin", Stays),
        ("@g", "%gn", Stays),
        ("@h", "%gn", Moves),
        ("@table", "%loaded", Moves),
        ("%local", "%other", Moves),
        ("%local", "%p", Moves),
        ("%local", "%loaded", Moves),
        ("%leaked", "%loaded", Stays),
        ("%leaked", "%p", Moves),
        ("%own", "%p", Moves),
        ("%p", "%own", Moves),
        ("%own", "@g", Moves),
        ("%own", "%own", Stays),
        ("%copy", "%p", Moves),
        ("@g", "%either", Moves),
        ("@h", "%either", Stays),
        ("%other", "%either", Stays),
    ];
    check_all(&rows, |&(read, written, fate)| {
        judge(&format!("%v = load i32, ptr {read}"), &format!("store i32 1, ptr {written}"), fate)
    });
}

#[test]
fn offsets_and_escapes() {
    judge_loads(&[
        ("%p", "store i32 1, ptr %p4", Moves),
        ("%p4", "store i32 1, ptr %p", Moves),
        ("%p", "store i32 1, ptr %p2", Stays),
        ("%p4", "store i64 1, ptr %p", Stays),
        ("%p4", "store i16 1, ptr %p2", Moves),
        ("%p4", "store i17 1, ptr %p2", Stays),
        ("%p4", "store <vscale x 1 x i8> zeroinitializer, ptr %p", Stays),
        ("%p", "store i32 1, ptr %pn", Stays),
        ("%p4", "%at = getelementptr i32, ptr %p, i64 %i; store i32 1, ptr %at", Stays),
        ("%own", "store ptr %own, ptr %q; %back = load ptr, ptr %q; store i32 1, ptr %back", Stays),
        (
            "%local",
            "%int = ptrtoint ptr %local to i64; %back = inttoptr i64 %int to ptr; store i8 1, ptr %back",
            Stays,
        ),
    ]);
}

#[test]
fn calls_and_their_memory_attributes() {
    judge_loads(&[
        ("%p", "call void @anything(ptr null)", Stays),
        ("%local", "call void @anything(ptr %p)", Moves),
        ("%local", "call void @anything(ptr %local)", Stays),
        ("%leaked", "call void @anything(ptr null)", Stays),
        ("@table", "call void @anything(ptr @table)", Moves),
        ("%p", "call void @reads(ptr %p)", Moves),
        ("%p", "call void @old_reads(ptr %p)", Moves),
        ("%p", "call void @anything(ptr %p) memory(read)", Moves),
        ("%p", r#"call void @reads(ptr %p) [ "unknown"() ]"#, Stays),
        ("%p", "call void @hidden(ptr %p)", Moves),
        ("@g", "call void @writes_argument(ptr @h)", Moves),
        ("@g", "call void @writes_argument(ptr %p)", Stays),
        ("%p", "call void @writes_argument(ptr %p4)", Stays),
        ("@g", "call void @old_writes_argument(ptr @h)", Moves),
        ("@g", "call void @old_writes_argument(ptr @g)", Stays),
        ("@g", "call void @writes_elsewhere(ptr @h)", Stays),
        ("@g", "call void @llvm.memset.p0.i64(ptr @g, i8 0, i64 %n, i1 false)", Stays),
        ("%local", "call void @llvm.lifetime.start.p0(ptr %local)", Stays),
        ("%p", "call void %q()", Stays),
    ]);
}

#[test]
fn other_threads() {
    judge_loads(&[
        ("@g", "fence acquire", Stays),
        ("@g", "%flag = load atomic i32, ptr @h acquire, align 4", Stays),
        ("@g", "%old = atomicrmw add ptr @h, i32 1 seq_cst", Stays),
        ("%local", "fence acquire", Moves),
    ]);
    let loads = ["load volatile i32, ptr @g", "load atomic i32, ptr @g monotonic, align 4"];
    check_all(&loads, |load| judge(&format!("%v = {load}"), "", Stays));
}

#[test]
fn scoped_metadata() {
    let store = "store i32 1, ptr %q, !noalias !4";
    let declare = "call void @llvm.experimental.noalias.scope.decl(metadata !4)";
    judge_loads(&[
        ("%p, !alias.scope !2", "store i32 1, ptr %q, !noalias !2", Moves),
        ("%p, !noalias !2", "store i32 1, ptr %q, !alias.scope !2", Moves),
        ("%p, !alias.scope !2", "store i32 1, ptr %q, !alias.scope !4", Stays),
        ("%p, !alias.scope !2", store, Stays),
        ("%p, !alias.scope !5", store, Stays),
        ("%p, !alias.scope !5", "store i32 1, ptr %q, !noalias !5", Moves),
        ("%p, !alias.scope !2", "call void @anything(ptr %q), !noalias !2", Moves),
        ("%p, !alias.scope !4", store, Moves),
        ("%p, !alias.scope !4", &format!("{declare}; {store}"), Stays),
    ]);
}

#[test]
fn what_may_be_speculated() {
    let rows = [
        ("add nsw i32 %x, %y", Moves),
        ("shl i32 %x, %y", Moves),
        ("add i64 %i, %n", Stays),
        ("udiv i32 %x, 3", Moves),
        ("udiv i32 %x, -1", Moves),
        ("udiv i32 %x, 0", Stays),
        ("udiv i32 %x, poison", Stays),
        ("urem i32 %x, %y", Stays),
        ("sdiv i32 %x, -2", Moves),
        ("sdiv i32 %x, -1", Stays),
        ("srem i32 %x, -1", Stays),
        ("udiv <2 x i32> <i32 1, i32 1>, <i32 1, i32 0>", Stays),
        ("call i32 @total(i32 %x)", Moves),
        ("call i32 @total(i32 noundef %x)", Stays),
        ("call noundef i32 @total(i32 %x)", Stays),
        ("call i32 @pure(i32 %x)", Stays),
        ("alloca i32", Stays),
        ("load i32, ptr %p", Stays),
        ("load i32, ptr @g", Moves),
        ("load i32, ptr @g, !noundef !6", Moves),
        ("load i32, ptr @g, align 8", Stays),
        ("load [5 x i32], ptr @g", Stays),
        ("load i32, ptr %gn", Stays),
        ("load i32, ptr %there_and_back", Stays),
        ("load i32, ptr %out_and_back", Stays),
        ("load i32, ptr @weak", Stays),
        ("load i32, ptr @bytes, align 4", Stays),
        ("load i32, ptr @bytes, align 1", Moves),
        ("load i32, ptr %local", Moves),
        ("load i32, ptr %sized", Stays),
        ("load i32, ptr %there4", Moves),
        ("load i32, ptr %there8", Stays),
        ("load i32, ptr %before", Stays),
        ("load i64, ptr %there4, align 4", Stays),
        ("load i32, ptr %there2, align 4", Stays),
        ("load i32, ptr %there2, align 2", Moves),
        ("load i32, ptr %askew, align 4", Stays),
        ("load i32, ptr %askew, align 1", Moves),
        ("load i32, ptr %nullable", Stays),
    ];
    check_all(&rows, |&(instruction, fate)| judge("", &format!("%v = {instruction}"), fate));
}

#[test]
fn what_the_first_iteration_is_sure_to_run() {
    let rows = [
        ("%v = sdiv i32 %x, %y", Moves),
        ("%v = call i32 @pure(i32 %x)", Moves),
        ("%v = call i32 @vote(i32 %x)", Stays),
        ("%v = call i32 @peek(ptr %p); store i32 1, ptr %q", Stays),
        ("%v = alloca i32", Stays),
        ("%t = trunc i64 %i to i32; %u = call i32 @pure(i32 %t); %v = sdiv i32 %x, %y", Moves),
        ("%t = trunc i64 %i to i32; %u = call i32 @may_hang(i32 %t); %v = sdiv i32 %x, %y", Stays),
        ("%t = trunc i64 %i to i32; %u = call i32 @may_throw(i32 %t); %v = sdiv i32 %x, %y", Stays),
        ("call void @reads(ptr %q); %v = load i32, ptr %p", Stays),
        ("br i1 %c, label %on, label %done; on:; %v = sdiv i32 %x, %y", Stays),
        ("br i1 %c, label %arm, label %on; arm:; br label %on; on:; %v = sdiv i32 %x, %y", Moves),
        (
            "br label %spin; spin:; br i1 %c, label %spin, label %on; on:; %v = sdiv i32 %x, %y",
            Stays,
        ),
    ];
    check_all(&rows, |&(body, fate)| judge(body, "", fate));
}

//! The interpreter: against `lli-22` where a program is defined, else the Language Reference.

use std::collections::HashSet;
use std::fs;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::generator;
use crate::support::api::{self, list, text};
use crate::support::{LOOPSCOPE, Verdict, check_all, ensure, ensure_same, llvm, run};
use serde_json::{Value, json};

const SUM: &str = include_str!("examples/sum.ll");

const DECLARATIONS: &str = "\
@constant = constant i32 1
@array = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @abort()
declare i32 @putchar(i32)
declare i32 @external(i32)
declare void @strict(i32 noundef)
declare void @llvm.assume(i1)
declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare i8 @llvm.abs.i8(i8, i1)
declare i8 @llvm.ctlz.i8(i8, i1)
declare i8 @llvm.cttz.i8(i8, i1)
declare i8 @llvm.umin.i8(i8, i8)
declare i64 @llvm.readcyclecounter()
define ptr @dangling() {
  %local = alloca i32
  ret ptr %local
}
";

/// A module with one more function, `@f`. In `body`, ` | ` separates lines.
fn module(result: &str, body: &str) -> String {
    format!("{DECLARATIONS}define {result} @f() {{\n{}\n}}\n", body.replace(" | ", "\n"))
}

fn ensure_returns(source: &str, function: &str, arguments: &[&str], expected: &str) -> Verdict {
    let reply = api::run(source, function, arguments)?;
    let is_right = reply["status"] == "returned" && reply["result"] == expected;
    ensure(is_right, format!("expected {expected}, not {reply}"))
}

/// Each row is the type of `%r`, its value, and the code that computes it.
fn check_results(layout: &str, rows: &[(&str, &str, &str)]) {
    check_all(rows, |(ty, expected, code)| {
        let source = module(ty, &format!("{code} | ret {ty} %r"));
        let source = format!("target datalayout = \"{layout}\"\n{source}");
        ensure_returns(&source, "f", &[], expected).map_err(|why| format!("{code}: {why}"))
    });
}

/// Runs `@f`, which must end with this status at the line that is marked `; here`.
fn ensure_ends(body: &str, status: &str) -> Verdict<Value> {
    let source = module("void", &format!("{body} | ret void"));
    let line = source.lines().position(|line| line.ends_with("; here")).unwrap() + 1;
    let reply = api::run(&source, "f", &[]).map_err(|why| format!("{body}: {why}"))?;
    let is_right = reply["status"] == status && reply["line"] == line;
    ensure(is_right, format!("{body}: expected {status} at line {line}, not {reply}"))?;
    Ok(reply)
}

#[test]
fn the_cases_print_what_lli_prints() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases")).unwrap();
    let paths = Vec::from_iter(folder.map(|entry| entry.unwrap().path()));
    let compared = AtomicUsize::new(0);
    let check = |source: String| {
        if source.contains("\n; run: no\n") {
            return Ok(());
        }
        let program = llvm::with_driver(&source)?;
        if source.contains("landingpad") {
            let reply = api::run(&program, "main", &[])?;
            return ensure(reply["status"] == "unsupported", format!("it throws, yet: {reply}"));
        }
        compared.fetch_add(1, Relaxed);
        let printed = run(LOOPSCOPE, &["run", "-"], &program).output()?;
        ensure_same(&llvm::interpret(&program)?, &printed, "it prints otherwise")
    };
    check_all(&paths, |path| {
        check(fs::read_to_string(path).unwrap()).map_err(|why| format!("{}: {why}", path.display()))
    });
    assert!(compared.load(Relaxed) >= 34, "only {compared:?} cases were compared");
}

#[test]
fn c_prints_what_lli_prints() {
    check_all(&["-O0", "-O2"], |level| {
        let ir = llvm::compile(include_str!("support/supported.c"), &[level, "-fno-math-errno"])?;
        let expected = llvm::interpret(&ir)?;
        ensure(expected.ends_with("done\n"), "the program stopped elsewhere")?;
        ensure_same(&expected, &api::interpret(&ir)?, &format!("at {level} it prints otherwise"))
    });
}

#[test]
fn every_operation_agrees_with_lli_at_the_edges() {
    check_all(&generator::operations::tables(), |table| {
        let (ty, program) = (&table.ty, table.module());
        let expected = llvm::interpret(&program).map_err(|why| format!("{ty}: {why}"))?;
        let labels: HashSet<_> = expected.lines().map(|line| line.split('|').next()).collect();
        ensure(labels.len() == table.operations, format!("{ty}: an operation never ran"))?;
        let actual = api::interpret(&program).map_err(|why| format!("{ty}: {why}"))?;
        ensure_same(&expected, &actual, "it computes otherwise")
    });
}

#[test]
fn a_broken_promise_gives_poison_and_a_kept_one_does_not() {
    // The type, the operation, operands that break its promise, operands that just keep it.
    let rows = [
        ("i8", "add nsw i8 #", "127, 1", "126, 1", "127"),
        ("i8", "add nuw i8 #", "255, 1", "254, 1", "-1"),
        ("i8", "sub nsw i8 #", "0, -128", "-1, -128", "127"),
        ("i8", "sub nuw i8 #", "1, 2", "2, 2", "0"),
        ("i8", "mul nsw i8 #", "-128, -1", "-64, 2", "-128"),
        ("i8", "mul nuw i8 #", "16, 16", "15, 17", "-1"),
        ("i128", "add nuw i128 #", "-1, 1", "-2, 1", "-1"),
        ("i128", "mul nuw i128 #", "-1, 2", "-1, 1", "-1"),
        ("i8", "shl i8 #", "0, 8", "1, 7", "-128"),
        ("i8", "lshr i8 #", "0, 8", "-1, 7", "1"),
        ("i8", "ashr i8 #", "0, -1", "-128, 7", "-1"),
        ("i8", "shl nsw i8 #", "64, 1", "-64, 1", "-128"),
        ("i8", "shl nuw i8 #", "128, 1", "64, 1", "-128"),
        ("i8", "lshr exact i8 #", "5, 1", "4, 1", "2"),
        ("i8", "ashr exact i8 #", "-5, 1", "-4, 1", "-2"),
        ("i8", "udiv exact i8 #", "7, 2", "6, 2", "3"),
        ("i8", "sdiv exact i8 #", "-7, 2", "-6, 2", "-3"),
        ("i8", "or disjoint i8 #", "3, 1", "2, 1", "3"),
        ("i8", "trunc nuw i16 # to i8", "256", "255", "-1"),
        ("i8", "trunc nsw i16 # to i8", "128", "-128", "-128"),
        ("i16", "zext nneg i8 # to i16", "-1", "127", "127"),
        ("i8", "fptosi double # to i8", "128.0", "-128.5", "-128"),
        ("i8", "fptoui double # to i8", "-1.0", "255.5", "-1"),
        ("i8", "call i8 @llvm.abs.i8(i8 #, i1 true)", "-128", "-127", "127"),
        ("i8", "call i8 @llvm.ctlz.i8(i8 #, i1 true)", "0", "1", "7"),
        ("i8", "call i8 @llvm.cttz.i8(i8 #, i1 true)", "0", "-128", "7"),
        ("i8", "extractelement <2 x i8> <i8 4, i8 5>, i32 #", "2", "1", "5"),
    ];
    check_all(&rows, |&(ty, operation, breaking, keeping, result)| {
        [(breaking, "poison"), (keeping, result)].iter().try_for_each(|(operands, expected)| {
            let code = format!("%r = {} | ret {ty} %r", operation.replace('#', operands));
            ensure_returns(&module(ty, &code), "f", &[], expected)
                .map_err(|fault| format!("{code}: {fault}"))
        })
    });
}

#[test]
fn poison_spreads_as_far_as_it_should() {
    check_results(
        "",
        &[
            ("i8", "poison", "%r = and i8 poison, 0"),
            ("i8", "poison", "%r = udiv i8 poison, 1"),
            ("i8", "poison", "%r = call i8 @llvm.umin.i8(i8 poison, i8 0)"),
            ("i8", "poison", "%c = icmp eq i8 poison, 0 | %r = select i1 %c, i8 1, i8 1"),
            ("i8", "poison", "%c = icmp samesign ult i8 -1, 1 | %r = zext i1 %c to i8"),
            ("i32", "poison", "%x = fdiv nnan float 0.0, 0.0 | %r = bitcast float %x to i32"),
            ("i32", "poison", "%x = fdiv ninf float 1.0, 0.0 | %r = bitcast float %x to i32"),
            (
                "i8",
                "poison",
                "%p = getelementptr inbounds i8, ptr @array, i64 17 | %r = ptrtoint ptr %p to i8",
            ),
            ("i8", "1", "%r = select i1 true, i8 1, i8 poison"),
            ("i8", "0", "%x = freeze i8 poison | %r = sub i8 %x, %x"),
            (
                "i8",
                "3",
                "%v = add <2 x i8> <i8 poison, i8 1>, <i8 2, i8 2> \
                 | %r = extractelement <2 x i8> %v, i32 1",
            ),
            (
                "i8",
                "3",
                "%s = insertvalue { i8, i8 } poison, i8 3, 1 | %r = extractvalue { i8, i8 } %s, 1",
            ),
            ("i32", "poison", "store i8 poison, ptr @array | %r = load i32, ptr @array"),
            (
                "i32",
                "2",
                "store i32 poison, ptr @array \
                 | %p = getelementptr i32, ptr @array, i64 1 | %r = load i32, ptr %p",
            ),
            (
                "i32",
                "1",
                "%p = getelementptr i8, ptr @array, i64 99 \
                 | %q = getelementptr i8, ptr %p, i64 -99 | %r = load i32, ptr %q",
            ),
        ],
    );
}

#[test]
fn undefined_behaviour_is_reported_at_its_line() {
    let bodies = [
        "udiv i8 1, 0 ; here",
        "sdiv i8 1, 0 ; here",
        "urem i8 1, 0 ; here",
        "srem i8 1, 0 ; here",
        "sdiv i8 -128, -1 ; here",
        "srem i8 -128, -1 ; here",
        "udiv i8 1, poison ; here",
        "udiv <2 x i8> <i8 1, i8 1>, <i8 1, i8 0> ; here",
        "%x = add nsw i8 127, 1 | %c = icmp eq i8 %x, 0 | br i1 %c, label %a, label %a ; here | a:",
        "br i1 undef, label %a, label %a ; here | a:",
        "switch i8 poison, label %a [] ; here | a:",
        "unreachable ; here | a:",
        "call void @llvm.assume(i1 true) | call void @llvm.assume(i1 false) ; here",
        "call void @strict(i32 poison) ; here",
        "call void null() ; here",
        "load i8, ptr null ; here",
        "load i8, ptr poison ; here",
        "store i32 2, ptr @constant ; here",
        "%p = getelementptr i8, ptr @array, i64 16 | load i8, ptr %p ; here",
        "%p = getelementptr i8, ptr @array, i64 -1 | store i8 0, ptr %p ; here",
        "%p = getelementptr i8, ptr @array, i64 13 | load i32, ptr %p, align 1 ; here",
        "%p = call ptr @dangling() | store i32 0, ptr %p ; here",
        "%p = call ptr @malloc(i64 4) | store i64 0, ptr %p ; here",
        "%p = call ptr @malloc(i64 4) | call void @free(ptr %p) | load i8, ptr %p ; here",
        "%p = call ptr @malloc(i64 4) | call void @free(ptr %p) | call void @free(ptr %p) ; here",
        "call void @free(ptr @array) ; here",
        "%p = alloca i32 | call void @llvm.lifetime.start.p0(ptr %p) | store i32 0, ptr %p \
         | call void @llvm.lifetime.end.p0(ptr %p) | store i32 0, ptr %p ; here",
        "call void @llvm.memcpy.p0.p0.i64(ptr @array, ptr @constant, i64 5, i1 false) ; here",
        "%p = getelementptr i8, ptr @array, i64 2 \
         | call void @llvm.memcpy.p0.p0.i64(ptr @array, ptr %p, i64 4, i1 false) ; here",
    ];
    check_all(&bodies, |body| {
        let reply = ensure_ends(body, "undefined")?;
        ensure(!text(&reply["message"]).is_empty(), format!("{body}: there is no message"))
    });
}

#[test]
fn what_cannot_run_is_named() {
    let rows = [
        ("llvm.readcyclecounter", "call i64 @llvm.readcyclecounter() ; here"),
        ("i256", "mul i256 3, 5 ; here"),
        ("fp128", "sitofp i32 1 to fp128 ; here"),
        ("va_arg", "va_arg ptr @array, i32 ; here"),
        ("assembly", r#"call void asm sideeffect "nop", ""() ; here"#),
    ];
    check_all(&rows, |(name, body)| {
        let message = ensure_ends(body, "unsupported")?["message"].to_string();
        ensure(message.contains(name), format!("{message} does not name {name}"))?;
        // It is no obstacle until it is reached.
        ensure_returns(
            &module("i8", &format!("ret i8 1 | dead: | {body} | ret i8 2")),
            "f",
            &[],
            "1",
        )
    });
}

#[test]
fn steps_depth_and_memory_are_bounded() {
    let bodies = [
        "br label %spin | spin: | br label %spin ; here | never:",
        "call void @f() ; here",
        "%p = alloca [1099511627776 x i8] ; here | store i8 0, ptr %p",
    ];
    check_all(&bodies, |body| ensure_ends(body, "limit").map(drop));
}

#[test]
fn memory_follows_the_data_layout() {
    let first_byte = "store i32 16909060, ptr @array | %r = load i8, ptr @array";
    let initializer = "%r = load i64, ptr @array, align 4";
    let lanes = "%r = bitcast <2 x i8> <i8 1, i8 2> to i16";
    let size =
        |ty| format!("%p = getelementptr {ty}, ptr null, i32 1 | %r = ptrtoint ptr %p to i32");
    let (pointer, padded) = (&*size("ptr"), &*size("{ i8, i64 }"));
    let through_memory = "%s = alloca [2 x ptr] | store ptr @constant, ptr %s \
        | %t = getelementptr ptr, ptr %s, i32 1 | store ptr null, ptr %t \
        | %p = load ptr, ptr %s | %r = load i32, ptr %p";
    let wraps = "%p = getelementptr i8, ptr @array, i64 4294967300 | %r = load i32, ptr %p";
    check_results(
        "e-i64:64",
        &[
            ("i8", "4", first_byte),
            ("i64", "8589934593", initializer),
            ("i16", "513", lanes),
            ("i32", "8", pointer),
            ("i32", "16", padded),
            ("i32", "1", through_memory),
        ],
    );
    check_results(
        "E-i64:64",
        &[
            ("i8", "1", first_byte),
            ("i64", "4294967298", initializer),
            ("i16", "258", lanes),
            ("i32", "1", through_memory),
        ],
    );
    check_results(
        "e-p:32:32-i64:32",
        &[
            ("i32", "4", pointer),
            ("i32", "12", padded),
            ("i32", "1", through_memory),
            ("i32", "2", wraps),
        ],
    );
}

#[test]
fn arguments_of_every_kind() {
    let source = "@g = global [2 x i32] zeroinitializer
        define i32 @same(i32 %x) { ret i32 %x }
        define i32 @scaled(double %x, i1 %c) {
          %y = fmul double %x, 2.0  %n = fptosi double %y to i32  %r = select i1 %c, i32 %n, i32 0
          ret i32 %r
        }
        define i32 @lane(<2 x i32> %v) { %r = extractelement <2 x i32> %v, i32 1  ret i32 %r }
        define i32 @at(ptr %p, i64 %i) {
          %q = getelementptr i32, ptr %p, i64 %i  %r = load i32, ptr %q  ret i32 %r
        }
        define i32 @second(ptr %p, ptr %q) { %r = load i32, ptr %q  ret i32 %r }
        define i64 @address(ptr %p) { %r = ptrtoint ptr %p to i64  ret i64 %r }
        define i32 @global() { %r = call i32 @at(ptr @g, i64 1)  ret i32 %r }";
    let rows: [(&str, &[&str], &str); 9] = [
        ("same", &["-5"], "-5"),
        ("same", &["poison"], "poison"),
        ("scaled", &["-1.5", "true"], "-3"),
        ("lane", &["<1,2>"], "2"),
        ("at", &["i32[1,2,3]", "4"], "2"),
        ("at", &["i32[1,2,3]", "1023"], "1"),
        ("second", &["i32[1,2,3]", "&0+8"], "3"),
        ("address", &["null"], "0"),
        ("global", &["@g=[1,2]"], "2"),
    ];
    check_all(&rows, |(function, arguments, expected)| {
        ensure_returns(source, function, arguments, expected)
    });
    for (index, status) in [("100000", "returned"), ("-64", "returned"), ("-65", "limit")] {
        assert_eq!(
            api::run(source, "at", &["i32[1]", index]).unwrap()["status"],
            status,
            "{index}"
        );
    }
    for arguments in [&["five"][..], &["1", "2"], &["i32[1]"], &["1", "@missing=[1]"]] {
        assert!(api::run(source, "same", arguments).is_err(), "{arguments:?} is accepted");
    }
}

#[test]
fn an_external_call_is_an_event_whose_result_repeats() -> Verdict {
    let source = module(
        "i32",
        "call i32 @putchar(i32 65) | call void @strict(i32 41) \
         | %r = call i32 @external(i32 42) | ret i32 %r",
    );
    let reply = api::run(&source, "f", &[])?;
    assert_eq!(reply["output"], "A");
    let events = Vec::from_iter(list(&reply["events"]).iter().map(text));
    let [.., first, second] = events[..] else { panic!("{events:?}") };
    assert!(first.contains("strict") && first.contains("41"), "{first}");
    assert!(second.contains("external") && second.contains("42"), "{second}");
    ensure_returns(&source, "f", &[], text(&reply["result"]))
}

#[test]
fn abort_stops_the_program() -> Verdict {
    let body =
        "call i32 @putchar(i32 65) | call void @abort() | call i32 @putchar(i32 66) | ret void";
    let reply = api::run(&module("void", body), "f", &[])?;
    assert_eq!([&reply["status"], &reply["output"]], ["stopped", "A"]);
    Ok(())
}

#[test]
fn peeling_changes_the_size_and_not_the_work() -> Verdict {
    let run = |pipeline| {
        let arguments = ["i32[1,2,3]", "5"];
        api::ask(json!({
            "op": "run", "source": SUM, "pipeline": pipeline,
            "function": "sum", "arguments": arguments,
        }))
    };
    let (before, after) = (run("")?, run("peel<count=2>")?);
    assert_eq!([&before["result"], &after["result"]], ["9", "9"]);
    let counts = json!({"instructions": 32, "branches": 5, "loads": 5, "stores": 0});
    assert_eq!([&before["counts"], &after["counts"]], [&counts; 2]);
    assert!(before["size"].as_u64().unwrap() < after["size"].as_u64().unwrap());
    Ok(())
}

#[test]
fn the_command_prints_the_output_and_the_result() -> Verdict {
    let sum = run(LOOPSCOPE, &["run", "-", "--function", "sum", "i32[1,2,3]", "5"], SUM);
    assert_eq!(sum.output()?, "returned 9\n");
    let same = "define i32 @same(i32 %x) { ret i32 %x }";
    assert_eq!(
        run(LOOPSCOPE, &["run", "-", "--function", "same", "-5"], same).output()?,
        "returned -5\n"
    );
    let main = module("i32", "call i32 @putchar(i32 65) | ret i32 0").replace("@f()", "@main()");
    assert_eq!(run(LOOPSCOPE, &["run", "-"], &main).output()?, "A");
    Ok(())
}

#[test]
fn the_command_exits_2_and_says_where() {
    let line = DECLARATIONS.lines().count() + 3;
    check_all(
        &["udiv i8 1, 0", "call i64 @llvm.readcyclecounter()", "alloca [1099511627776 x i8]"],
        |code| {
            let source =
                module("void", &format!("call i32 @putchar(i32 65) |   %x = {code} | ret void"));
            let finished = run(LOOPSCOPE, &["run", "-", "--function", "f"], &source);
            let is_placed = finished.stderr.contains(&format!(":{line}:3"));
            let is_right =
                finished.code == Some(2) && finished.stdout.starts_with('A') && is_placed;
            ensure(is_right, format!("{code}: {finished:?}"))
        },
    );
    for (arguments, named) in [(&[][..], "main"), (&["--function", "sum", "null", "many"], "many")]
    {
        let finished = run(LOOPSCOPE, &[&["run", "-"], arguments].concat(), SUM);
        assert!(finished.code == Some(2) && finished.stderr.contains(named), "{finished:?}");
    }
}

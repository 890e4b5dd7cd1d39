//! Logs as timelines.

use serde_json::{Value, json};

use super::{Replay, SUM, clang_log};
use crate::support::api::{ask, list, text};
use crate::support::{Verdict, check_all, ensure, llvm, run};
use crate::written::textbook::examples;

const CHANGED: &[&str] = &["-print-changed"];
const WHOLE: &[&str] = &["-print-after-all", "-print-module-scope"];

fn blame(log: &str) -> Verdict<Value> {
    ask(json!({"op": "blame", "source": log}))
}

#[test]
fn each_textbook_loop_replays_and_no_pass_of_clangs_is_blamed() {
    check_all(&examples(), |example| {
        for (options, printing) in [(&["-O2", "-g"][..], WHOLE), (&["-O3"], CHANGED)] {
            let log = clang_log(&example.source, options, printing);
            let fault = |fault| format!("{:?} {options:?}: {fault}", example.path);
            let mut replay = Replay::new(&log).map_err(fault)?;
            replay.ensure_all_drawn().map_err(fault)?;
            replay.ensure_says("LoopRotatePass", "was rotated").map_err(fault)?;
        }
        let found = blame(&clang_log(&example.source, &["-O1"], CHANGED))?;
        ensure(found["verdict"] == "no-difference", format!("{:?}: {found}", example.path))
    });
}

#[test]
fn a_step_says_what_happened_and_ours_does_the_like() -> Verdict {
    let fill = include_str!("../../web/src/examples/fill.c");
    let fixed = "int f(int *a) {\n  int s = 0;\n  for (int i = 0; i < 6; i++) s = s * 3 + a[i];\n  return s;\n}";
    let cases = [
        (SUM, "-O2", "LoopRotatePass", "The loop at line 3 was rotated", Some("rotate")),
        (SUM, "-O2", "LoopVectorizePass", "line 3 now works on 8 elements at once", None),
        (
            SUM,
            "-fno-vectorize",
            "LoopUnrollPass",
            "was copied 8 times, with a remainder loop",
            Some("unroll<count=8;runtime"),
        ),
        (fill, "-O3", "SimpleLoopUnswitchPass", "`copy == 0` is tested once", Some("unswitch")),
        (fixed, "-O2", "LoopFullUnrollPass", "6 copies stand in its place", Some("unroll<full")),
    ];
    check_all(&cases, |&(source, flag, pass, words, ours)| {
        let log = clang_log(source, &["-O2", "-g", "--target=x86_64-linux-gnu", flag], WHOLE);
        let mut replay = Replay::new(&log)?;
        let says = |step: &Value| {
            text(&step["title"]).contains(pass) && text(&step["explanation"]).contains(words)
        };
        let step = replay.steps().iter().position(says).ok_or(format!("no step says `{words}`"))?;
        let pipeline = replay.steps()[step]["replayed"]["ours"].clone();
        let Some(ours) = ours else { return ensure(pipeline.is_null(), pipeline.to_string()) };
        let input = replay.ask(json!({"op": "export", "step": step, "format": "input"}))?;
        let reply = ask(json!({"op": "opt", "source": input["text"], "pipeline": pipeline}))?;
        llvm::verify(text(&reply["output"]))?;
        ensure(
            text(&pipeline).starts_with(ours) && reply["results"][0]["status"] == "applied",
            format!("{pipeline}: {}", reply["results"]),
        )
    });
    Ok(())
}

#[test]
fn the_dump_of_a_loop_is_drawn_in_place() -> Verdict {
    let mut replay = Replay::new(&clang_log(SUM, &["-O2", "-g"], CHANGED))?;
    replay.ensure_says("LoopRotatePass", "The loop at line 3 was rotated")?;
    replay.ensure_says("LoopRotatePass", "`-print-loop-func-scope`")?;
    let step = replay.step_of("LoopRotatePass")?.0;
    let svg = replay.svg(json!({"op": "picture", "step": step}))?;
    ensure(
        svg.contains(" unseen\"") && svg.contains("return"),
        "the rest of the function is not greyed",
    )?;
    ensure(replay.ask(json!({"op": "code", "step": step})).is_err(), "a guess was written as C")?;

    let mut replay =
        Replay::new(&clang_log(SUM, &["-O2"], &["-print-changed", "-print-loop-func-scope"]))?;
    let step = replay.step_of("LoopRotatePass")?.0;
    ensure(
        !replay.svg(json!({"op": "picture", "step": step}))?.contains("unseen"),
        "it is greyed for nothing",
    )
}

#[test]
fn pointing_follows_a_block_to_its_new_number() -> Verdict {
    let mut replay = Replay::new(&clang_log(SUM, &["-O1"], WHOLE))?;
    let step = replay.step_of("SROAPass")?.0;
    let mut header = |input: bool| {
        let svg = replay.svg(json!({"op": "picture", "step": step, "input": input}))?;
        let after = |text: &str, mark: &str| {
            text.split_once(mark).unwrap().1.split('"').next().unwrap().to_string()
        };
        let name = after(&svg, "data-loop=\"");
        Ok::<_, String>((
            after(&svg, &format!("title def\" data-name=\"{name}\" data-family=\"")),
            name,
        ))
    };
    let (before, after) = (header(true)?, header(false)?);
    ensure(before.0 == after.0 && before.1 != after.1, format!("{before:?} and {after:?}"))
}

#[test]
fn logs_of_cpp_rust_opt_and_spirv_opt_replay() -> Verdict {
    let cpp = "#include <vector>\nnamespace n {\nint total(const std::vector<int> &v) {\n  int s = 0;\n  for (int x : v) s += x;\n  return s;\n}\n}";
    let log = clang_log(cpp, &["-x", "c++", "-O2", "-g"], CHANGED);
    let mut replay = Replay::new(&log)?;
    replay.ensure_all_drawn()?;
    replay.ensure_says("LoopVectorizePass", "line 5 now works on")?;
    ensure(
        replay.reply["function"]["demangled"] == "n::total",
        replay.reply["function"].to_string(),
    )?;

    let rust = "#[inline(never)]\npub fn total(a: &[i32]) -> i32 {\n  let mut s = 0_i32;\n  for x in a { s = s.wrapping_add(*x) }\n  s\n}";
    let options = "- --crate-name=sums --crate-type=lib -O -g --emit=asm=- -Ccodegen-units=1 -Cllvm-args=-print-changed";
    let mut replay = Replay::new(&run("rustc", &Vec::from_iter(options.split(' ')), rust).stderr)?;
    replay.ensure_all_drawn()?;
    replay.ensure_says("LoopVectorizePass", "line 4 now works on")?;
    ensure(
        replay.reply["function"]["demangled"] == "sums::total",
        replay.reply["function"].to_string(),
    )?;

    let options = [
        "-passes=sroa,loop(loop-rotate),instcombine",
        "-print-before-all",
        "-print-module-scope",
        "-disable-output",
    ];
    let ir = llvm::compile(SUM, &["-O1", "-Xclang", "-disable-llvm-passes"])?;
    Replay::new(&run("opt-22", &options, &ir).stderr)?
        .ensure_says("LoopRotatePass", "was rotated")?;

    let log = include_str!("../../web/src/examples/shader.log");
    let mut replay = Replay::new(log)?;
    replay.ensure_all_drawn()?;
    replay.ensure_says("loop-unroll", "4 copies")?;
    ensure(blame(log)?["verdict"] == "no-difference", "spirv-opt is blamed")
}

/// Changes one dump: the first of this pass.
fn planted(log: &str, pass: &str, old: &str, new: &str) -> String {
    let (before, rest) = log.split_at(log.find(&format!("After {pass}")).unwrap());
    format!("{before}{}", rest.replacen(old, new, 1))
}

#[test]
fn a_planted_fault_is_found_at_its_pass() -> Verdict {
    let whole = clang_log(SUM, &["-O1"], WHOLE);
    let changed = clang_log(SUM, &["-O1"], CHANGED);
    for (log, pass) in [
        (&whole, "SROAPass"),
        (&whole, "LoopRotatePass"),
        (&whole, "LoopDeletionPass"),
        (&changed, "InstCombinePass"),
    ] {
        let found = blame(&planted(log, pass, "add nsw i32", "sub nsw i32"))?;
        ensure(
            found["verdict"] == "different" && found["pass"] == pass,
            format!("{pass}: {found}"),
        )?;
    }
    Ok(())
}

#[test]
fn a_damaged_log_gives_what_can_be_read_or_a_clear_error() -> Verdict {
    let log = clang_log(SUM, &["-O2", "-g"], CHANGED);
    let whole = Replay::new(&log)?.steps().len();
    let middle = log.find("After LoopVectorizePass").unwrap() + 700;

    let cut = Replay::new(&log[..middle])?;
    ensure(
        text(&cut.reply["faults"][0]).contains("is left out: at line "),
        cut.reply["faults"].to_string(),
    )?;
    ensure((10..whole).contains(&cut.steps().len()), "the steps before the cut are lost")?;
    let headless = Replay::new(&log[middle..])?;
    ensure(!headless.steps().is_empty(), "the steps after the cut are lost")?;
    let saved = format!("\u{feff}sum.c:1:1: warning: a remark\n{log}1 warning generated.\n")
        .replace('\n', "\r\n");
    ensure(Replay::new(&saved)?.steps().len() == whole, "line ends or warnings are in the way")?;

    // Two compilers write to one pipe.
    let other = clang_log(&SUM.replace("sum(", "other("), &["-O3"], CHANGED);
    for size in [40, 1000, 4096] {
        let pieces = log.as_bytes().chunks(size).zip(other.as_bytes().chunks(size));
        let mixed = String::from_utf8(pieces.flat_map(|(a, b)| [a, b].concat()).collect()).unwrap();
        match Replay::new(&mixed) {
            Ok(replay) => {
                ensure(!list(&replay.reply["faults"]).is_empty(), "the damage is not told")?
            }
            Err(fault) => ensure(fault.contains("\"line\"") || fault.contains("-print-"), fault)?,
        }
    }
    let differences = Replay::new(&clang_log(SUM, &["-O1"], &["-print-changed=diff"]));
    ensure(
        differences.is_err_and(|fault| fault.contains("a plain `-print-changed`")),
        "a log of differences",
    )?;
    ensure(Replay::new(SUM).is_err_and(|fault| fault.contains("not-a-log")), "C is taken for a log")
}

#[test]
fn the_later_steps_of_a_long_log_are_compared_when_they_are_opened() -> Verdict {
    let body = String::from_iter((0..3000).map(|index| format!("  store i32 {index}, ptr %p\n")));
    let dump = |turn| {
        format!(
            "*** IR Dump After Pass{turn} on f ***\ndefine i32 @f(ptr %p) {{\n{body}  ret i32 {turn}\n}}\n"
        )
    };
    let mut replay = Replay::new(&String::from_iter((0..40).map(dump)))?;
    ensure(
        replay.steps().len() == 39 && replay.steps()[38]["replayed"]["explanation"].is_null(),
        "all was read",
    )?;
    let last = replay.ask(json!({"op": "step", "step": 38}))?;
    ensure(
        last["replayed"]["explanation"].is_string() && list(&last["edits"]).len() == 1,
        last["edits"].to_string(),
    )
}

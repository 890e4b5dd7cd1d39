//! `clone` must give the classic shapes, and refuse a set of edges that makes no sense.

use crate::generator::pipelines::is_reducible;
use crate::support::api::{ask, list, text};
use crate::support::{Verdict, check_all, ensure, ensure_same, llvm, transform};
use serde_json::{Value, json};

/// Two diamonds in a loop. Values from each join are used after the loop.
const DIAMONDS: &str = "
define i32 @f(i32 %n, i32 %k) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %tail ]
  %sum = phi i32 [ 1, %entry ], [ %total, %tail ]
  %early = icmp slt i32 %i, %k
  br i1 %early, label %hot, label %cold
hot:
  %tripled = mul i32 %sum, 3
  br label %join
cold:
  call void @observe(i32 %sum)
  br label %join
join:
  %joined = phi i32 [ %tripled, %hot ], [ %sum, %cold ]
  %mixed = add i32 %joined, %i
  %odd = trunc i32 %mixed to i1
  br i1 %odd, label %rare, label %tail
rare:
  %flipped = xor i32 %mixed, 21
  br label %tail
tail:
  %total = phi i32 [ %mixed, %join ], [ %flipped, %rare ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = add i32 %total, %mixed
  ret i32 %result
}

declare void @observe(i32)
";

const TWO_ENTRIES: &str = "
define i32 @f(i32 %n, i32 %k) {
entry:
  %odd = trunc i32 %k to i1
  br i1 %odd, label %left, label %right
left:
  %a = phi i32 [ %k, %entry ], [ %b.next, %right ]
  %a.next = add i32 %a, 1
  %more = icmp slt i32 %a.next, 30
  br i1 %more, label %right, label %done
right:
  %b = phi i32 [ %n, %entry ], [ %a.next, %left ]
  %b.next = mul i32 %b, 2
  br label %left
done:
  ret i32 %a.next
}
";

/// The output as LLVM prints it, if the pipeline applies and keeps the meaning.
fn cloned(source: &str, pipeline: &str) -> Verdict<String> {
    let (output, report) = transform(source, pipeline)?;
    ensure(report.count("applied") == report.results.len(), format!("{report:?}"))?;
    ensure_same(&llvm::interpret(source)?, &llvm::interpret(&output)?, "it prints otherwise")?;
    llvm::verify(&output)
}

fn ensure_predecessors(ir: &str, expected: &[(&str, &str)]) -> Verdict {
    expected.iter().try_for_each(|(block, expected)| {
        let line = ir.lines().find(|line| line.starts_with(&format!("{block}:")));
        let listed =
            line.and_then(|line| line.split_once("; preds = %")).map_or("", |(_, names)| names);
        let mut names = Vec::from_iter(listed.split(", %"));
        names.sort_unstable();
        ensure_same(expected, &names.join(" "), &format!("the predecessors of {block} differ"))
    })
}

#[test]
fn tail_duplication() -> Verdict {
    let output = cloned(DIAMONDS, "clone<blocks=join;incoming=cold:join>")?;
    ensure_predecessors(
        &output,
        &[("join", "hot"), ("join.copy1", "cold"), ("rare", "join join.copy1")],
    )
}

#[test]
fn a_superblock_has_no_side_entrance() -> Verdict {
    let output = cloned(DIAMONDS, "clone<blocks=join+tail;incoming=cold:join+rare:tail>")?;
    let trace = [("hot", "loop"), ("join", "hot"), ("tail", "join")];
    ensure_predecessors(&output, &trace)?;
    ensure_predecessors(&output, &[("tail.copy1", "join.copy1 rare"), ("done", "tail tail.copy1")])
}

#[test]
fn an_irreducible_cycle_becomes_a_loop() -> Verdict {
    ensure(!is_reducible(TWO_ENTRIES) && llvm::count_loops(TWO_ENTRIES) == 0, "it is a loop")?;
    let untangle = "clone<blocks=right;incoming=entry:right>";
    let output = cloned(TWO_ENTRIES, untangle)?;
    ensure(is_reducible(&output) && llvm::count_loops(&output) == 1, "it is no loop")?;
    // The next pass must see the new loop.
    let unrolled = cloned(TWO_ENTRIES, &format!("{untangle},unroll<count=2>"))?;
    ensure(unrolled.contains("left.unroll1:"), "the new loop was not unrolled")
}

#[test]
fn a_loop_becomes_an_irreducible_cycle() -> Verdict {
    let output = cloned(DIAMONDS, "clone<blocks=loop;incoming=entry:loop>")?;
    ensure(!is_reducible(&output) && llvm::count_loops(&output) == 0, "it is still a loop")
}

#[test]
fn a_bad_set_is_refused_by_name() {
    let rows = [
        ("blocks=join;incoming=loop:join", "bad-edge", "`loop:join`"),
        ("blocks=join;incoming=hot:join+nowhere:join", "bad-edge", "`nowhere:join`"),
        ("blocks=join;incoming=loop:hot", "bad-edge", "`loop:hot`"),
        ("blocks=join+tail;incoming=join:tail", "bad-edge", "`join:tail`"),
        ("blocks=join+tail;original=rare:tail", "bad-edge", "`rare:tail`"),
        ("blocks=join+tail;incoming=hot:join;copy=tail:done", "bad-edge", "`tail:done`"),
        ("blocks=hot+cold", "bad-edge", "cold"),
        ("blocks=join+nowhere", "bad-block", "`nowhere`"),
        ("blocks=entry+loop", "bad-block", "entry"),
        ("blocks=join;on=odd", "not-invariant", "%odd"),
    ];
    let opt = |pipeline: &str| ask(json!({"op": "opt", "source": DIAMONDS, "pipeline": pipeline}));
    let untouched = opt("").unwrap();
    check_all(&rows, |(parameters, code, culprit)| {
        let reply = opt(&format!("clone<{parameters}>"))?;
        let reason = &reply["results"][0]["reason"];
        let is_named = reason["code"] == *code && text(&reason["message"]).contains(culprit);
        ensure(is_named, format!("{parameters}: {reason}"))?;
        ensure_same(text(&untouched["output"]), text(&reply["output"]), "a refusal left a trace")
    });
}

fn spell(preset: &Value) -> String {
    let item = |member: &Value| match member.as_array() {
        Some(ends) => format!("{}:{}", text(&ends[0]), text(&ends[1])),
        None => text(member).into(),
    };
    let keys = ["blocks", "incoming", "original", "copy"].into_iter();
    let sets = keys.map(|key| (key, Vec::from_iter(list(&preset[key]).iter().map(item)).join("+")));
    let sets = sets
        .filter(|(_, members)| !members.is_empty())
        .map(|(key, items)| format!("{key}={items}"));
    format!("clone<{}>", Vec::from_iter(sets).join(";"))
}

#[test]
fn presets_peel_unroll_and_version() -> Verdict {
    let survey = ask(json!({"op": "loops", "source": DIAMONDS}))?;
    let presets = list(&survey["functions"][0]["loops"][0]["presets"]);
    let expected = [
        ("peel", "tail tail.copy1", "entry"),
        ("unroll", "entry tail.copy1", "tail"),
        ("version", "loop.false tail", "loop.true tail.copy1"),
    ];
    expected.iter().try_for_each(|&(name, original, copy)| {
        let preset = presets.iter().find(|preset| preset["name"] == name).ok_or(name)?;
        let output = cloned(DIAMONDS, &spell(preset))?;
        ensure_predecessors(&output, &[("loop", original), ("loop.copy1", copy)])
    })
}

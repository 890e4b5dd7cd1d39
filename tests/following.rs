//! What one pass hands to the next: the chosen loop, its trip count, and the room left to grow.

use std::sync::LazyLock;

use crate::support;
use crate::support::api::{ask, list, text};
use crate::support::{Verdict, check_all, ensure, ensure_same, llvm};
use serde_json::{Value, json};

/// Each function's first loop is `for.cond`.
const PROGRAM: &str = "
void observe(int);
void copy(int *to, int *from, int n, int k) {
  for (int i = 0; i < n; i++) to[i] = from[i] + (i < 3 ? k : 1);
  while (k-- > 0) observe(k);
}
void relay(void) {
  int i;
  for (i = 0; i < 10; i++) observe(i);
  for (; i < 25; i += 3) observe(i);
}
void nest(void) {
  for (int i = 0; i < 3; i++)
    for (int j = 0; j <= i; j++) observe(j);
}
void vast(void) {
  for (unsigned long i = 0; i != -1UL; i++) observe(i);
}
";

static SOURCE: LazyLock<String> =
    LazyLock::new(|| llvm::compile(PROGRAM, &["-O0", "-fno-discard-value-names"]).unwrap());

fn request(op: &str, function: &str, pipeline: &str) -> Value {
    json!({"op": op, "source": *SOURCE, "function": function, "pipeline": pipeline})
}

fn on_first_loop(op: &str, function: &str, pipeline: &str) -> Verdict<Value> {
    let mut job = request(op, function, pipeline);
    job["loop"] = "for.cond".into();
    ask(job)
}

#[test]
fn the_chosen_loop_is_followed() {
    let rows = [
        ("rotate", "for.body"),
        ("peel<count=2>", "for.cond"),
        ("version<alias>", "for.cond.fast1"),
        ("version<on=k>", "for.cond.true1"),
        ("unroll<count=4;runtime>", "for.cond"),
        ("split<count=2>", "for.cond"),
        ("split<count=2;last>", "for.cond.split1"),
        ("split", "for.cond"),
        ("rotate,version<alias>,unroll<count=2;runtime>", "for.body.fast1"),
        ("mem2reg,rotate,cleanup", "for.body"),
    ];
    check_all(&rows, |(pipeline, header)| {
        let reply = on_first_loop("opt", "copy", &format!("{pipeline},peel<count=1>"))?;
        let results = list(&reply["results"]);
        let all_apply = results.iter().all(|result| result["status"] == "applied");
        let is_followed = all_apply && results.last().unwrap()["loop"] == *header;
        ensure(is_followed, format!("{pipeline}: {}", reply["results"]))?;
        ensure(!text(&reply["output"]).contains("while.cond."), "the other loop was copied")
    });
}

#[test]
fn with_no_loop_left_later_passes_change_nothing() {
    check_all(&["relay", "nest"], |function| {
        let alone = on_first_loop("opt", function, "unroll<full>")?;
        let reply = on_first_loop("opt", function, "unroll<full>,peel<count=1>,rotate")?;
        let statuses =
            Vec::from_iter(list(&reply["results"]).iter().map(|result| text(&result["status"])));
        ensure(statuses == ["applied", "unchanged", "unchanged"], format!("{statuses:?}"))?;
        ensure_same(text(&alone["output"]), text(&reply["output"]), "another loop was taken")
    });
}

#[test]
fn trip_counts_follow_values_through_exits_and_into_copies() {
    let rows: [(&str, &str, &[&str]); 10] = [
        ("relay", "", &["10", "5"]),
        ("relay", "mem2reg,lcssa", &["10", "5"]),
        ("relay", "mem2reg,rotate,cleanup", &["10", "5"]),
        ("relay", "mem2reg,peel<count=3>", &["2", "7"]),
        ("relay", "mem2reg,unroll<count=5;loop=for.cond>", &["2", "5"]),
        ("relay", "unroll<full;loop=for.cond>", &["5"]),
        ("relay", "mem2reg,split<count=4;loop=for.cond>", &["4", "5", "6"]),
        ("relay", "split<count=3;last;loop=for.cond>", &["3", "5", "7"]),
        ("relay", "unroll<count=3;runtime;loop=for.cond>", &["1", "3", "5"]),
        ("nest", "unroll<full;loop=for.cond>", &["1", "2", "3"]),
    ];
    check_all(&rows, |(function, pipeline, expected)| {
        let survey = ask(request("loops", function, pipeline))?;
        let loops = list(&survey["functions"][0]["loops"]).iter();
        let counts =
            loops.map(|found| found["induction"]["tripCount"]["value"].as_str().unwrap_or("?"));
        let mut counts = Vec::from_iter(counts);
        counts.sort_unstable();
        ensure(counts == *expected, format!("{function} after `{pipeline}`: {counts:?}"))
    });
}

/// A guard that always chose the remainder would keep the meaning too.
#[test]
fn each_new_loop_gets_its_share_of_the_iterations() {
    // For 11 trips: how often the store runs in the original's body, and in one copy's.
    let rows = [
        ("unroll<count=4;runtime>", "rest1", [2, 3]),
        ("peel<count=2;last>", "last1", [9, 1]),
        ("split<count=4>", "split1", [7, 4]),
        ("split<count=4;last>", "split1", [4, 7]),
        ("split", "split1", [8, 3]),
    ];
    check_all(&rows, |(pipeline, copy, expected)| {
        let output = text(&on_first_loop("opt", "copy", pipeline)?["output"]).to_string();
        let mut program = String::from(
            "@array = global [16 x i32] zeroinitializer
            declare i32 @putchar(i32)
            define i32 @main() {
              call void @copy(ptr @array, ptr @array, i32 11, i32 0)
              ret i32 0
            }\n",
        );
        for line in output.lines() {
            for (name, letter) in [("%add".into(), b'o'), (format!("%add.{copy}"), b'c')] {
                if line.starts_with(&format!("  store i32 {name},")) {
                    program += &format!("  %printed{letter} = call i32 @putchar(i32 {letter})\n");
                }
            }
            program += &format!("{line}\n");
        }
        let printed = support::api::interpret(&program)?;
        let shares = ['o', 'c'].map(|letter| printed.matches(letter).count());
        ensure(shares == *expected, format!("{pipeline}: {shares:?}"))
    });
}

#[test]
fn growth_is_refused_before_any_copying() {
    let counted = ["peel<count=N>", "peel<count=N;last>", "unroll<count=N>"];
    let passes = [&counted[..], &["unroll<count=N;runtime>", "unroll<full>"]].concat();
    check_all(&passes, |pass| {
        let reply = on_first_loop("trace", "vast", &pass.replace('N', "4000000000"))?;
        let code = &reply["results"][0]["reason"]["code"];
        ensure(code == "growth-limit", format!("{pass}: {}", reply["results"]))?;
        let has_copied = list(&reply["steps"]).iter().any(|step| step["phase"] == "clone-blocks");
        ensure(!has_copied, format!("{pass} copied first"))?;
        let untouched = ask(request("opt", "vast", ""))?;
        ensure_same(text(&untouched["output"]), text(&reply["output"]), "a refusal left a trace")
    });
}

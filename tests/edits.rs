//! `follow`: what becomes of a name when its source is edited. Model-labelled.

use serde_json::{Value, json};

use crate::support::api::ask;
use crate::support::{Verdict, check_all, ensure, llvm};

const HEADER: &str = "for (int i = 0; i < n; i++)";
const SUM: &str = "for (int i = 0; i < n; i++) { if (c) s += a[i]; else s ^= 5; }";
const CLEAR: &str = "for (int i = 0; i < n; i++) if (i & 1) a[i] = 0;";

fn function(body: &str) -> String {
    format!("int f(int *a, int n, int c) {{ int s = 0; {body} return s; }}")
}

fn follow(before: &str, after: &str, names: &[&str]) -> Verdict<Value> {
    ask(json!({"op": "follow", "before": before, "after": after, "function": "f", "names": names}))
}

#[test]
fn loops_blocks_values_and_copies_are_followed() {
    let names = ["for.cond", "if.then", "for.cond.peel1", "cmp", "c"];
    let same = json!(names);
    let second = json!(["for.cond2", "if.then2", "for.cond2.peel1", "cmp3", "c"]);
    let cases = [
        (SUM.replace("5", "7"), same.clone()),
        (format!("{SUM} {CLEAR}"), same),
        (format!("{CLEAR} {SUM}"), second),
        (
            format!("{HEADER} {SUM}"),
            json!(["for.cond2", "if.then", "for.cond2.peel1", "cmp2", "c"]),
        ),
        (
            "int i = 0; while (i < n) { if (c) s += a[i]; else s ^= 5; i++; }".into(),
            json!(["while.cond", "if.then", "while.cond.peel1", "cmp", "c"]),
        ),
        ("s = 1;".into(), json!([null, null, null, null, "c"])),
    ];
    check_all(&cases, |(body, expected)| {
        let reply = follow(&function(SUM), &function(body), &names)?;
        ensure(reply["names"] == *expected, format!("{body}: {reply}"))
    });
}

#[test]
fn a_loop_that_is_deleted_is_not_taken_for_its_neighbour() -> Verdict {
    let reply =
        follow(&function(&format!("{SUM} {CLEAR}")), &function(CLEAR), &["for.cond", "for.cond2"])?;
    assert_eq!(reply["names"], json!([null, "for.cond"]));
    Ok(())
}

#[test]
fn numbered_blocks_are_followed_too() -> Verdict {
    let [before, after] =
        [SUM.into(), format!("{CLEAR} {SUM}")].map(|body| llvm::compile(&function(&body), &[]));
    let (before, after) = (before?, after?);
    let last_header = |source: &str| {
        let reply = ask(json!({"op": "functions", "source": source})).unwrap();
        let loops = reply["functions"][0]["loops"].as_array().unwrap().clone();
        loops.last().unwrap()["name"].as_str().unwrap().to_owned()
    };
    let (old, new) = (last_header(&before), last_header(&after));
    assert_ne!(old, new);
    let reply = follow(&before, &after, &[&old, &format!("bb{old}.peel1")])?;
    assert_eq!(reply["names"], json!([new, format!("bb{new}.peel1")]));
    Ok(())
}

#[test]
fn a_function_is_renamed_removed_or_replaced() {
    let other = "void g(char *p) { while (*p) p++; }";
    let before = function(SUM) + other;
    let cases = [
        (before.replace("f(int", "total(int"), json!(["total", false, ["for.cond"]])),
        (other.into(), json!([null, false, [null]])),
        (
            "long h(long x) { do x *= 3; while (x < 9); return x; }".into(),
            json!(["h", true, ["do.body"]]),
        ),
    ];
    check_all(&cases, |(after, expected)| {
        let reply = follow(&before, after, &["for.cond"])?;
        let actual = json!([reply["function"], reply["isReplaced"], reply["names"]]);
        ensure(actual == *expected, format!("{after}: {reply}"))
    });
}

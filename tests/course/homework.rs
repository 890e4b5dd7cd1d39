//! Tasks, and the marking of a folder of answers.

use std::fs;

use serde_json::{Value, json};

use crate::support::api::{ask, text};
use crate::support::{LOOPSCOPE, Verdict, ensure, ensure_same, run};

const SUM: &str = include_str!("../../web/src/examples/sum.c");

fn task(source: &str, goal: &str) -> Value {
    json!({"task": 1, "source": source, "goal": goal})
}

#[test]
fn an_answer_must_do_the_same_and_cost_less() -> Verdict {
    let mark = |goal, answer: &str, pipeline| {
        ask(json!({"op": "mark", "task": task(SUM, goal), "answer": answer, "pipeline": pipeline}))
    };
    let unrolled = "unroll<count=4;runtime>";
    for (answer, pipeline, is_passed, words) in [
        (SUM, "", false, "It still has 25 branches"),
        (SUM, unrolled, true, "the same results with"),
        ("int sum(int *a, long n) { return 0; }", "", false, "it is different"),
        // It is right only on the run that is counted.
        (&SUM.replace("i < n", "i < 24"), unrolled, false, "it is different"),
    ] {
        let reply = mark("branches <= 50%", answer, pipeline)?;
        ensure(
            reply["isPassed"] == is_passed && text(&reply["summary"]).contains(words),
            reply.to_string(),
        )?;
    }
    let strict = mark("loads < 24, size <= 200%", SUM, "")?;
    ensure(strict["limits"][0]["most"] == 23, strict.to_string())?;
    for (goal, words) in [("loads <= 100%", "nothing to do"), ("speed > 9", "is no goal")] {
        ensure(mark(goal, SUM, "").is_err_and(|fault| fault.contains(words)), goal)?;
    }

    let product = task(include_str!("../../web/src/examples/product.c"), "misses < 5000");
    let reply =
        ask(json!({"op": "mark", "task": product, "pipeline": "interchange<loop=for.cond2>"}))?;
    ensure(reply["isPassed"] == true && reply["limits"][0]["count"] == 3744, reply.to_string())
}

#[test]
fn a_folder_is_marked_to_the_end_whatever_it_holds() -> Verdict {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let unrolled =
        format!("\u{feff}// pipeline: unroll<count=4;runtime>\n{SUM}").replace('\n', "\r\n");
    for (name, contents) in [
        ("task.json", task(SUM, "branches <= 50%").to_string().as_bytes()),
        ("=1+1,\"a\".c", SUM.as_bytes()),
        ("binary.c", &[0, 159, 146, 150]),
        ("endless.c", b"int sum(int *a, long n) { for (;;); }"),
        ("other.c", b"int sum(int n) { return n; }"),
        ("slip.c", b"int sum(int *a, long n) {\n  return 1 +;\n}"),
        ("unrolled.c", unrolled.as_bytes()),
    ] {
        fs::write(path(name), contents).unwrap();
    }
    let arguments = ["mark", &path("task.json"), &path(""), "-o", &path("marks.csv")];
    for _ in 0..2 {
        run(LOOPSCOPE, &arguments, "").output()?;
    }
    let csv = fs::read_to_string(path("marks.csv")).unwrap();
    let starts = [
        "file,mark,branches,reason",
        "\"'=1+1,\"\"a\"\".c\",fail,25,",
        "binary.c,unreadable,,",
        "endless.c,fail,",
        "other.c,unreadable,,`sum` must keep its parameters",
        "slip.c,unreadable,,",
        "unrolled.c,pass,",
    ];
    let lines = Vec::from_iter(csv.lines());
    ensure(
        lines.len() == starts.len()
            && lines.iter().zip(starts).all(|(line, start)| line.starts_with(start)),
        &csv,
    )?;
    ensure(lines[5].contains("line 2: "), &csv)?;

    let refused =
        run(LOOPSCOPE, &["mark", &path("task.json"), &path(""), "-o", &path("slip.c")], "");
    ensure_same("Some(2)", &format!("{:?}", refused.code), "an answer would be replaced")
}

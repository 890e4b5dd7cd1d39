//! The questions of the exercise mode, and which answers are marked right.

use loopscope::Engine;
use serde_json::{Value, json};

use crate::support::api::{list, text};

/// Every question of a trace, in order.
fn questions(source: &str, pipeline: &str) -> Vec<Value> {
    let mut engine = Engine::new();
    let mut ask =
        |request: Value| serde_json::from_str::<Value>(&engine.call(&request.to_string())).unwrap();
    let trace = ask(json!({"api": 1, "op": "trace", "source": source, "pipeline": pipeline}));
    let of_step = |step| {
        let reply =
            ask(json!({"api": 1, "op": "questions", "trace": trace["trace"], "step": step}));
        list(&reply["questions"]).to_vec()
    };
    (0..list(&trace["steps"]).len()).flat_map(of_step).collect()
}

fn right_answers(question: &Value) -> Vec<&str> {
    let right = list(&question["choices"]).iter().filter(|it| it["isRight"] == true);
    right.map(|it| text(&it["text"])).collect()
}

#[test]
fn peeling_asks_for_live_outs_edges_and_phis() {
    let asked = questions(include_str!("examples/sum.ll"), "peel");
    let answers = asked.iter().map(|it| (text(&it["prompt"]).into(), right_answers(it).join(" ")));
    let phi = |name, from| format!("What will `{name}` receive when control comes from `{from}`?");
    let edge =
        |from, to| format!("The edge from `{from}` now leads to `{to}`. Where will it lead?");
    let expected = [
        ("Which of these values are live out of the loop at `%loop`?".into(), "`%total`"),
        (phi("%i.peel1", "%loop.peel1"), "`%next.peel1`"),
        (phi("%acc.peel1", "%loop.peel1"), "`%total.peel1`"),
        (edge("%entry", "%loop"), "`%loop.peel1`"),
        (edge("%loop.peel1", "%loop.peel1"), "`%loop`"),
        (phi("%total.lcssa", "%loop.peel1"), "`%total.peel1`"),
        (phi("%i.peel1", "%entry"), "`0`"),
    ];
    let expected = expected.map(|(prompt, answer)| (prompt, answer.to_string()));
    assert_eq!(Vec::<(String, String)>::from_iter(answers), expected);
}

#[test]
fn a_jam_is_legal_illegal_or_unproven() {
    let nest = |parameters: &str, body: &str| {
        format!(
            "int A[9][9]; void f({parameters}) {{ for (int i = 0; i < 8; i++) for (int j = 0; j < 8; j++) {body}; }}"
        )
    };
    for (source, answer) in [
        (nest("void", "A[i + 1][j + 1] = A[i][j]"), "Yes"),
        (nest("void", "A[i + 1][j] = A[i][j + 1]"), "No"),
        (nest("int *p", "A[i][j] = p[j]"), "That cannot be shown"),
    ] {
        let asked = questions(&source, "unroll-and-jam<count=2;loop=for.cond>");
        let legality = asked.iter().find(|it| it["kind"] == "legality").unwrap();
        assert!(right_answers(legality).concat().starts_with(answer), "{source}: {legality}");
    }
}

#[test]
fn any_program_gets_questions_that_have_one_answer_and_a_reason_for_each_choice() {
    let mut count = 0;
    for file in std::fs::read_dir("web/src/examples").unwrap().flatten() {
        if file.file_name() == "index.ts" {
            continue;
        }
        let source = std::fs::read_to_string(file.path()).unwrap();
        for pipeline in ["peel", "unroll<count=2;runtime>", "unswitch"] {
            for question in questions(&source, pipeline) {
                let is_fair =
                    question["takesSeveral"] == true || right_answers(&question).len() == 1;
                let is_explained = list(&question["choices"]).iter().all(|it| it["why"] != "");
                assert!(is_fair && is_explained, "{file:?} {pipeline}: {question}");
                count += 1;
            }
        }
    }
    assert!(count > 500, "only {count} questions");
}

//! The questions of the exercise mode, and which answers are marked right.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;
use loopscope::Engine;
use serde_json::{Value, json};

use crate::generator::{Dialect, Program, Shape};
use crate::support::api::{list, text};
use crate::support::totals::Totals;
use crate::support::{Verdict, check_all, ensure};

struct Trace {
    engine: Engine,
    reply: Value,
}

impl Trace {
    fn new(source: &str, pipeline: &str) -> Self {
        let mut trace = Self { engine: Engine::new(), reply: Value::Null };
        trace.reply = trace.ask(json!({"op": "trace", "source": source, "pipeline": pipeline}));
        trace
    }

    fn ask(&mut self, mut request: Value) -> Value {
        (request["api"], request["trace"]) = (1.into(), self.reply["trace"].clone());
        serde_json::from_str(&self.engine.call(&request.to_string())).unwrap()
    }

    /// Each with its step.
    fn questions(&mut self) -> Vec<(usize, Value)> {
        let steps = 0..list(&self.reply["steps"]).len();
        let of_step = |step| {
            let reply = self.ask(json!({"op": "questions", "step": step}));
            Vec::from_iter(
                list(&reply["questions"]).iter().map(|question| (step, question.clone())),
            )
        };
        steps.flat_map(of_step).collect()
    }

    /// What a student sees after this step, or with none, of the input.
    fn seen(&mut self, step: Option<usize>) -> Seen {
        let picture =
            self.ask(json!({"op": "picture", "step": step, "plain": true, "detail": "full"}));
        let shapes = list(&picture["shapes"]).iter().map(|shape| text(&shape["svg"]));
        let attribute = |svg: &str, name: &str| {
            Some(format!("%{}", svg.split_once(&format!(" {name}=\""))?.1.split('"').next()?))
        };
        let words = |svg: &str| {
            String::from_iter(svg.split('<').filter_map(|piece| Some(piece.split_once('>')?.1)))
        };
        Seen {
            words: serde_json::from_value(picture["words"].clone()).unwrap(),
            edges: shapes
                .clone()
                .filter_map(|shape| attribute(shape, "data-from").zip(attribute(shape, "data-to")))
                .collect(),
            blocks: shapes
                .filter_map(|shape| Some((attribute(shape, "data-block")?, words(shape))))
                .collect(),
        }
    }
}

struct Seen {
    /// Each block's name and text, the entry first.
    blocks: Vec<(String, String)>,
    edges: Vec<(String, String)>,
    /// For C, the name in the IR of each word.
    words: HashMap<String, String>,
}

impl Seen {
    fn reaches(&self, goal: &str, avoiding: &str) -> bool {
        let (mut seen, mut pending) = (HashSet::from([avoiding]), vec![self.blocks[0].0.as_str()]);
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                pending.extend(
                    self.edges.iter().filter(|(from, _)| from == block).map(|(_, to)| to.as_str()),
                );
            }
        }
        goal != avoiding && seen.contains(goal)
    }

    fn home_of(&self, value: &str) -> &str {
        &self.blocks.iter().find(|(_, text)| text.contains(&format!("{value} = "))).unwrap().0
    }
}

fn questions(source: &str, pipeline: &str) -> Vec<Value> {
    Trace::new(source, pipeline).questions().into_iter().map(|(_, question)| question).collect()
}

/// The same question about the full IR, if it is about C.
fn in_ir_names(question: &Value, seen: &[Seen; 2]) -> Value {
    let translated = |(index, piece): (usize, &str)| {
        let name = seen.iter().find_map(|seen| seen.words.get(piece)).filter(|_| index % 2 == 1);
        name.map_or(piece.into(), |name| format!("%{name}"))
    };
    let pieces = Vec::from_iter(question.to_string().split('`').enumerate().map(translated));
    serde_json::from_str(&pieces.join("`")).unwrap()
}

/// What stands between backticks.
fn names(sentence: &str) -> Vec<&str> {
    sentence.split('`').skip(1).step_by(2).collect()
}

fn right_answers(question: &Value) -> Vec<&str> {
    let right = list(&question["choices"]).iter().filter(|choice| choice["isRight"] == true);
    right.map(|choice| text(&choice["text"])).collect()
}

#[test]
fn peeling_asks_for_live_outs_edges_and_phis() {
    let asked = questions(include_str!("examples/sum.ll"), "peel");
    let answers = asked.iter().map(|question| {
        (
            text(&question["prompt"]).split_once("): ").unwrap().1.into(),
            right_answers(question).join(" "),
        )
    });
    let phi = |name, now, from| {
        format!("`{name}` now receives `{now}` from `{from}`. What will it receive instead?")
    };
    let new_input = |name, from| {
        format!("`{name}` has no input from `{from}` yet. What will it receive from there?")
    };
    let edge =
        |from, to| format!("The edge from `{from}` now leads to `{to}`. Where will it lead?");
    let expected = [
        ("Which of these values are live out of the loop at `%loop`?".into(), "`%total`"),
        (phi("%i.peel1", "%next", "%loop.peel1"), "`%next.peel1`"),
        (phi("%acc.peel1", "%total", "%loop.peel1"), "`%total.peel1`"),
        (edge("%entry", "%loop"), "`%loop.peel1`"),
        (edge("%loop.peel1", "%loop.peel1"), "`%loop`"),
        (new_input("%total.lcssa", "%loop.peel1"), "`%total.peel1`"),
        (new_input("%i.peel1", "%entry"), "`0`"),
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
        let legality = asked.iter().find(|question| question["kind"] == "legality").unwrap();
        assert!(right_answers(legality).concat().starts_with(answer), "{source}: {legality}");
    }
}

/// Judges a question by the pictures before and after its step.
fn ensure_true(question: &Value, [before, after]: [&Seen; 2], totals: &Totals) -> Verdict {
    let (prompt, right) =
        (text(&question["prompt"]).split_once("): ").unwrap().1, right_answers(question));
    let (named, answer) =
        (names(prompt), right.first().map_or("", |answer| answer.trim_matches('`')));
    ensure(question["takesSeveral"] == true || right.len() == 1, "it has not just one answer")?;
    let from = match text(&question["kind"]) {
        "edge" => {
            let has_edge =
                |seen: &Seen, to: &str| seen.edges.contains(&(named[0].into(), to.into()));
            totals.add("edges", 1);
            return ensure(
                has_edge(before, named[1]) && has_edge(after, answer),
                "no such edge is drawn",
            );
        }
        "phi" => named[named.len() - 1],
        _ => return Ok(()),
    };
    for choice in list(&question["choices"]) {
        let why = text(&choice["why"]);
        let slip = why.split_inclusive(". ").next().unwrap();
        let names = names(slip);
        let is_true = if slip.starts_with("Control can reach") {
            totals.add("bypassed", 1);
            [before, after]
                .iter()
                .all(|seen| seen.reaches(from, names[1]) && seen.home_of(names[2]) == names[1])
        } else if slip.contains("is defined by then") {
            totals.add("defined", 1);
            before.reaches(from, "") && !before.reaches(from, before.home_of(names[0]))
        } else if slip.contains("is what it will receive from")
            && names.len() == 2
            && names[0].starts_with('%')
        {
            after
                .blocks
                .iter()
                .any(|(_, text)| text.contains(&format!("[{}, {}]", names[0], names[1])))
        } else {
            !why.is_empty()
        };
        ensure(is_true, format!("this is false: {slip}"))?;
    }
    let is_drawn =
        after.blocks.iter().any(|(_, text)| text.contains(&format!("[{answer}, {from}]")));
    ensure(is_drawn || !answer.starts_with('%'), "the phi gets something else")
}

#[test]
fn each_prompt_has_one_answer_and_each_reason_is_true() {
    let gallery = std::fs::read_dir("web/src/examples").unwrap().flatten();
    let gallery = gallery.filter(|entry| entry.file_name() != "index.ts");
    let mut sources =
        Vec::from_iter(gallery.map(|entry| std::fs::read_to_string(entry.path()).unwrap()));
    sources.extend((0..24).map(|seed| {
        let shape = if seed % 2 == 0 { Shape::Tangled } else { Shape::Structured };
        Program::new(&mut Rng::with_seed(seed), "f", shape, Dialect::Defined).module()
    }));
    let totals = Totals::default();
    let pipelines = ["peel", "unroll<count=2;runtime>", "unswitch", "version<alias>"];
    let jobs = Vec::from_iter(
        sources.iter().flat_map(|source| pipelines.map(|pipeline| (source, pipeline))),
    );
    check_all(&jobs, |(source, pipeline)| {
        let (mut trace, mut answers) = (Trace::new(source, pipeline), HashMap::new());
        let asked = trace.questions();
        for of_step in asked.chunk_by(|a, b| a.0 == b.0).take(12) {
            let step = of_step[0].0;
            let seen = [trace.seen(step.checked_sub(1)), trace.seen(Some(step))];
            for (_, question) in of_step {
                let fault = |why| format!("{why}\n{pipeline}: {question}\n{source}");
                ensure_true(&in_ir_names(question, &seen), seen.each_ref(), &totals)
                    .map_err(fault)?;
            }
        }
        asked.iter().try_for_each(|(_, question)| {
            totals.add("questions", 1);
            let earlier = answers.insert(text(&question["prompt"]), right_answers(question));
            ensure(earlier.is_none(), format!("this is asked twice: {question}\n{source}"))
        })
    });
    for (what, least) in [("questions", 1000), ("edges", 200), ("bypassed", 20), ("defined", 20)] {
        assert!(totals.get(what) >= least, "only {} {what}", totals.get(what));
    }
}

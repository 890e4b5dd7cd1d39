//! Dominators, frontiers and loops are judged by LLVM's, and `mem2reg` by its steps.

use std::collections::{BTreeMap, BTreeSet};

use loopscope::Engine;
use serde_json::{Value, json};

use crate::support::api::{list, text};
use crate::support::{Verdict, check_all, ensure, run};

const COLLATZ: &str = include_str!("../../web/src/examples/collatz.c");
const PROGRAMS: [&str; 5] = [
    COLLATZ,
    include_str!("../../web/src/examples/irreducible.c"),
    include_str!("../../web/src/examples/matmul.c"),
    include_str!("../../web/src/examples/options.c"),
    include_str!("../../web/src/examples/search.c"),
];

struct Trace(Engine, Value);

impl Trace {
    fn new(source: &str, pipeline: &str) -> Self {
        let mut trace = Self(Engine::new(), Value::Null);
        trace.1 = trace.ask(json!({"op": "trace", "source": source, "pipeline": pipeline}));
        trace
    }

    fn ask(&mut self, mut request: Value) -> Value {
        (request["api"], request["trace"]) = (1.into(), self.1["trace"].clone());
        serde_json::from_str(&self.0.call(&request.to_string())).unwrap()
    }

    fn step(&self, phase: &str) -> usize {
        list(&self.1["steps"]).iter().position(|step| step["phase"] == phase).expect(phase)
    }

    /// The right choices of each of a step's questions.
    fn answers(&mut self, phase: &str) -> Vec<(String, Vec<String>)> {
        let reply = self.ask(json!({"op": "questions", "step": self.step(phase)}));
        let answer = |question: &Value| {
            let right =
                list(&question["choices"]).iter().filter(|choice| choice["isRight"] == true);
            (
                text(&question["prompt"]).into(),
                right.map(|choice| text(&choice["text"]).into()).collect(),
            )
        };
        list(&reply["questions"]).iter().map(answer).collect()
    }
}

#[test]
fn frontiers_and_loops_are_those_that_llvm_finds() {
    check_all(&PROGRAMS, |source| {
        let trace = Trace::new(source, "dominators,find-loops");
        let print = |what: &str| {
            run(
                "opt-22",
                &[&format!("-passes=print<{what}>"), "-disable-output"],
                text(&trace.1["output"]),
            )
            .stderr
        };
        let (frontiers, bare) =
            (print("domfrontier"), |name: &str| name.trim().trim_start_matches('%').to_string());
        let entries =
            frontiers.lines().filter_map(|line| line.split_once("for BB ")?.1.split_once(" is:"));
        let theirs = BTreeMap::from_iter(entries.map(|(block, rest)| {
            (bare(block), BTreeSet::from_iter(rest.split_whitespace().map(bare)))
        }));
        let nodes =
            list(&trace.1["steps"][trace.step("find-frontiers")]["exhibit"]["nodes"]).iter();
        let frontier =
            |node: &Value| list(&node["frontier"]).iter().map(|name| text(name).into()).collect();
        let ours = BTreeMap::from_iter(
            nodes.map(|node| (text(&node["name"]).to_string(), frontier(node))),
        );
        ensure(ours == theirs && ours.len() > 3, format!("{ours:?}\nand not {theirs:?}"))?;
        let bodies =
            list(&trace.1["steps"]).iter().filter(|step| step["phase"] == "find-body").count();
        ensure(bodies == print("loops").matches("Loop at depth").count(), "another number of loops")
    });
}

#[test]
fn mem2reg_places_empty_phis_and_fills_them_along_the_tree() -> Verdict {
    let mut trace = Trace::new(COLLATZ, "mem2reg");
    let phases = Vec::from_iter(list(&trace.1["steps"]).iter().map(|step| text(&step["phase"])));
    let course = [
        "find-variables",
        "find-definitions",
        "find-frontiers",
        "iterate-frontiers",
        "place-phis",
        "rename",
        "replace-loads",
    ];
    ensure(phases.starts_with(&course), format!("{phases:?}"))?;
    let edits = trace.ask(json!({"op": "step", "step": trace.step("place-phis")}))["edits"].clone();
    ensure(list(&edits).len() == 3 && !edits.to_string().contains("[ "), edits.to_string())?;
    let picture = trace.ask(json!({"op": "picture", "step": trace.step("rename"), "part": 3}));
    ensure(
        text(&picture["orders"][0]["svg"]).matches("block stack").count() == 2,
        picture["orders"].to_string(),
    )?;

    // It ends where the quick way, by which transforms prepare, does.
    check_all(&PROGRAMS, |source| {
        let [taught, quick] = ["mem2reg", ""].map(|pipeline| {
            text(&Trace::new(source, pipeline).1["output"]).matches(" = phi ").count()
        });
        ensure(taught == quick && taught > 0, format!("{taught} phis, and not {quick}"))
    });
    Ok(())
}

#[test]
fn exercises_ask_about_analyses() -> Verdict {
    let expect = |(source, pipeline, phase): (&str, &str, &str), words: &str, right: &[&str]| {
        let answers = Trace::new(source, pipeline).answers(phase);
        ensure(
            answers.iter().any(|(prompt, own)| prompt.contains(words) && own == right),
            format!("{answers:?}"),
        )
    };
    expect(
        (COLLATZ, "dominators", "dominator-tree"),
        "dominate `if.end`",
        &["`entry`", "`while.body`", "`while.cond`"],
    )?;
    expect((COLLATZ, "dominators", "find-frontiers"), "frontier of `while.", &["`while.cond`"])?;
    let counted = "void f(int *a) { for (int i = 2; i <= 11; i += 3) a[i] = 0; }";
    expect((counted, "unroll<full>", "count-trips"), "How many", &["`4`"])?;
    let stencil = "int A[9][9]; void f(void) { for (int i = 1; i < 8; i++) for (int j = 0; j < 8; j++) A[i][j] = A[i - 1][j + 1]; }";
    expect(
        (stencil, "deps<loop=for.cond>", "list-dependences"),
        "direction vector",
        &["`(<, >)`"],
    )?;
    let no = ["No: two accesses to one cell would change order"];
    expect(
        (stencil, "interchange<loop=for.cond>", "check-dependences"),
        "`interchange` legal",
        &no,
    )?;
    let pair = "int a[9], b[9]; void f(void) { for (int i = 0; i < 8; i++) a[i] = i; for (int i = 0; i < 8; i++) b[i] = a[i + 1]; }";
    expect((pair, "fuse<loop=for.cond>", "check-dependences"), "`fuse` legal", &no)?;
    expect(
        (&pair.replace("i + 1", "i"), "fuse<loop=for.cond>", "check-dependences"),
        "`fuse` legal",
        &["Yes"],
    )
}

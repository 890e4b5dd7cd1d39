//! What the page shows of C at each step: statements in blocks, sentences, and the C itself.

use loopscope::Engine;
use serde_json::{Value, json};

use super::textbook::{Example, examples};
use crate::c::generator;
use crate::support::api::{ask, list, text};
use crate::support::{Verdict, check_all, ensure};

struct Trace {
    engine: Engine,
    reply: Value,
}

impl Trace {
    fn new(source: &str, pipeline: &str, function: &str) -> Self {
        let mut engine = Engine::new();
        let request = json!({"api": 1, "op": "trace", "source": source, "pipeline": pipeline, "function": function});
        let reply = serde_json::from_str(&engine.call(&request.to_string())).unwrap();
        Self { engine, reply }
    }

    fn steps(&self) -> &[Value] {
        list(&self.reply["steps"])
    }

    fn ask(&mut self, mut request: Value, step: usize) -> Verdict<Value> {
        (request["api"], request["trace"], request["step"]) =
            (1.into(), self.reply["trace"].clone(), step.into());
        let reply: Value = serde_json::from_str(&self.engine.call(&request.to_string())).unwrap();
        ensure(reply["ok"] == true, format!("step {step}: {reply}"))?;
        Ok(reply)
    }

    /// The lines of all blocks.
    fn lines(&mut self, step: usize, detail: &str) -> Verdict<Vec<String>> {
        let reply = self.ask(json!({"op": "export", "format": "dot", "detail": detail}), step)?;
        Ok(text(&reply["text"]).split("\\l").map(|line| line.replace("&amp;", "&")).collect())
    }
}

const STENCIL: &str = "double A[100][100];
    void f(int n) { for (int i = 1; i < n; i++) for (int j = 1; j < n; j++) A[i][j] = A[i - 1][j + 1] / 2; }";

#[test]
fn a_block_of_c_is_its_statements() -> Verdict {
    let mut trace = Trace::new(STENCIL, "mem2reg", "f");
    let lines = trace.lines(trace.steps().len() - 1, "auto")?;
    for line in ["i = φ(1, i1)", "if (j < n)", "A[i][j] = A[i - 1][j + 1] / 2.0", "j1 = j + 1"] {
        ensure(lines.iter().any(|own| own == line), format!("`{line}` is not in {lines:#?}"))?;
    }
    Ok(())
}

#[test]
fn llvm_ir_has_statements_too() -> Verdict {
    let mut trace = Trace::new(include_str!("../examples/matmul.ll"), "lcssa", "matmul");
    let lines = trace.lines(0, "statements")?;
    ensure(lines.contains(&"%total = %sum + %A[%i][%k] * %B[%k][%j]".into()), format!("{lines:#?}"))
}

#[test]
fn a_verdict_speaks_in_the_sources_words() -> Verdict {
    let reply =
        ask(json!({"op": "opt", "source": STENCIL, "pipeline": "unroll-and-jam<loop=for.cond>"}))?;
    let message = text(&list(&reply["results"]).last().unwrap()["reason"]["message"]);
    let clash =
        "the store to `A[i][j]` at `i` = 1, `j` = 2 and then `A[i - 1][j + 1]` at `i` = 2, `j` = 1";
    ensure(message.contains(clash), message)
}

#[test]
fn no_step_of_a_textbook_loop_speaks_of_ir_names() {
    check_all(&examples(), |Example { source, pipeline, .. }| {
        let mut trace = Trace::new(source, &format!("{pipeline},cleanup"), "f");
        for index in 0..trace.steps().len() {
            let said = trace.steps()[index].to_string()
                + &trace.ask(json!({"op": "step", "include": ["invariants"]}), index)?.to_string();
            let drawn = trace.lines(index, "auto")?.join("\n");
            let has_name = drawn.split('%').skip(1).any(|rest| !rest.starts_with(' '));
            ensure(!said.contains("`%") && !has_name, format!("{said}\n{drawn}"))?;
        }
        Ok(())
    });
}

#[test]
fn the_c_follows_the_steps_at_which_the_ir_is_whole() -> Verdict {
    let source = include_str!("textbook/sum.c");
    let mut trace = Trace::new(source, "peel", "f");
    let mut at = |phase: &str| {
        let step = trace.steps().iter().position(|step| step["phase"] == phase).unwrap();
        trace.ask(json!({"op": "code"}), step)
    };
    let (whole, broken, mended) = (at("close-ssa")?, at("remap-edges")?, at("resolve-phis")?);
    let content = |line: &Value| {
        String::from_iter(list(&line["spans"]).iter().map(|span| text(&span["text"])))
    };
    let contents = |reply: &Value| Vec::from_iter(list(&reply["lines"]).iter().map(content));
    ensure(
        broken["isCurrent"] == false && contents(&broken) == contents(&whole),
        broken.to_string(),
    )?;
    let copy =
        list(&mended["lines"]).iter().find(|line| line["block"] == "for.body.peel1").unwrap();
    let is_marked = copy["isChanged"] == true && copy["copy"] == 1 && copy["line"] == 6;
    ensure(mended["isCurrent"] == true && is_marked, mended.to_string())
}

#[test]
fn every_step_of_a_generated_program_has_c_and_a_picture() {
    let pipelines =
        ["peel<loop=for.cond>,cleanup", "unroll<count=2;runtime>", "unswitch", "split,licm"];
    check_all(&Vec::from_iter(pipelines.into_iter().zip(0..)), |&(pipeline, seed)| {
        let mut trace = Trace::new(&generator::program(seed), pipeline, "work");
        for step in 0..trace.steps().len().min(40) {
            ensure(
                list(&trace.ask(json!({"op": "code"}), step)?["lines"]).len() > 20,
                "it is too short",
            )?;
            ensure(
                trace.lines(step, "statements")?.iter().any(|line| line.starts_with("if (")),
                "it has no test",
            )?;
        }
        Ok(())
    });
}

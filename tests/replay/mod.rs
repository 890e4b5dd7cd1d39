//! `diff` and `replay`, on what clang, `opt`, rustc and `spirv-opt` really write.

mod debug_info;
mod diff;
mod logs;
mod matching;

use loopscope::Engine;
use serde_json::{Value, json};

use crate::support::api::{list, text};
use crate::support::{Verdict, ensure, run};

const SUM: &str = include_str!("../../web/src/examples/sum.c");

/// What clang prints while it optimizes. Each of `printing` is one of LLVM's own options.
fn clang_log(source: &str, options: &[&str], printing: &[&str]) -> String {
    let mut arguments = [&["-x", "c"], options, &["-", "-S", "-o", "/dev/null"]].concat();
    arguments.extend(printing.iter().flat_map(|option| ["-mllvm", option]));
    let finished = run("clang-22", &arguments, source);
    assert_eq!(finished.code, Some(0), "{}", finished.complaint());
    finished.stderr
}

struct Replay {
    engine: Engine,
    reply: Value,
}

impl Replay {
    fn new(log: &str) -> Verdict<Self> {
        let mut replay = Self { engine: Engine::new(), reply: Value::Null };
        replay.reply = replay.ask(json!({"op": "replay", "source": log}))?;
        Ok(replay)
    }

    fn ask(&mut self, mut request: Value) -> Verdict<Value> {
        (request["api"], request["trace"]) = (1.into(), self.reply["trace"].clone());
        let reply: Value = serde_json::from_str(&self.engine.call(&request.to_string())).unwrap();
        ensure(reply["ok"] == true, format!("{} fails: {}", request["op"], reply["error"]))?;
        Ok(reply)
    }

    fn steps(&self) -> &[Value] {
        list(&self.reply["steps"])
    }

    /// The first step of a pass.
    fn step_of(&self, pass: &str) -> Verdict<(usize, Value)> {
        let found = self.steps().iter().position(|step| text(&step["title"]).contains(pass));
        found
            .map(|index| (index, self.steps()[index].clone()))
            .ok_or(format!("no step is of {pass}"))
    }

    fn ensure_says(&self, pass: &str, words: &str) -> Verdict {
        let step = self.step_of(pass)?.1;
        let says =
            text(&step["explanation"]).contains(words) && step["replayed"]["changesLoop"] == true;
        ensure(says, format!("{pass} should stand out and say `{words}`: {step}"))
    }

    fn svg(&mut self, request: Value) -> Verdict<String> {
        let shapes = self.ask(request)?["shapes"].clone();
        Ok(list(&shapes).iter().map(|shape| text(&shape["svg"])).collect())
    }

    /// Each step is drawn on both sides, is valid, and leads from the blocks before to those after.
    fn ensure_all_drawn(&mut self) -> Verdict {
        ensure(
            !self.steps().is_empty() && self.reply["faults"] == json!([]),
            self.reply["faults"].to_string(),
        )?;
        for step in 0..self.steps().len() {
            let mut blocks = |input: bool| {
                let svg = self.svg(
                    json!({"op": "picture", "step": step, "input": input, "detail": "names"}),
                )?;
                Ok::<_, String>(svg.matches("data-block=").count())
            };
            let (before, after) = (blocks(true)?, blocks(false)?);
            self.ask(json!({"op": "picture", "step": step, "room": [900, 500]}))?;
            let details = self.ask(json!({"op": "step", "step": step}))?;
            let count = |kind: &str| {
                list(&details["edits"]).iter().filter(|edit| edit["kind"] == kind).count()
            };
            let adds_up =
                before > 0 && before + count("insert-block") == after + count("remove-block");
            let is_valid = list(&details["invariants"])
                .iter()
                .take(5)
                .all(|invariant| invariant["holds"] == true);
            ensure(adds_up && is_valid, format!("step {step} is wrong: {}", self.steps()[step]))?;
        }
        Ok(())
    }
}

//! Halfway through a transform a shader breaks every rule, and must still be drawn and described.

use fastrand::Rng;
use loopscope::Engine;
use serde_json::{Value, json};

use crate::shaders::cases::Case;
use crate::shaders::listing::Listing;
use crate::shaders::pipelines::{PIPELINES, fill_in};
use crate::shaders::random_clone::RandomClone;
use crate::shaders::snippet::Snippet;
use crate::shaders::{corpus, khronos};
use crate::support::api::{list, text};
use crate::support::totals::Totals;
use crate::support::{Verdict, check_all, ensure};

const SECTIONS: [&str; 5] = ["edits", "maps", "invariants", "diff", "trees"];

fn ask(engine: &mut Engine, op: &str, mut request: Value) -> Verdict<Value> {
    (request["api"], request["op"]) = (1.into(), op.into());
    let call = std::panic::AssertUnwindSafe(|| engine.call(&request.to_string()));
    let reply = std::panic::catch_unwind(call).map_err(|_| format!("{op} panics"))?;
    let reply: Value = serde_json::from_str(&reply).unwrap();
    ensure(reply["ok"] == true, format!("{op} fails: {}", reply["error"]))?;
    Ok(reply)
}

fn visit(engine: &mut Engine, mut place: Value) -> Verdict {
    let picture = ask(engine, "picture", place.clone())?;
    let is_block = |shape: &Value| text(&shape["svg"]).contains("data-block=");
    ensure(list(&picture["shapes"]).iter().any(is_block), "the picture has no block")?;
    place["include"] = json!(SECTIONS);
    ask(engine, "step", place).map(drop)
}

fn step_through(source: &str, pipeline: &str, totals: &Totals) -> Verdict {
    let (engine, job) = (&mut Engine::new(), json!({"source": source, "pipeline": pipeline}));
    let traced = ask(engine, "trace", job.clone())?;
    ensure(traced["output"] == ask(engine, "opt", job)?["output"], "recording changes the result")?;
    for (index, step) in list(&traced["steps"]).iter().enumerate() {
        totals.add(text(&step["phase"]), 1);
        for part in (0..list(&step["parts"]).len()).map(Some).chain([None]) {
            visit(engine, json!({"trace": traced["trace"], "step": index, "part": part}))
                .map_err(|fault| format!("step {index}, part {part:?}: {fault}"))?;
            totals.add("pictures", 1);
        }
    }
    Ok(())
}

/// A variable to promote, something to hoist, a flip, a uniform branch, a `continue` and a `break`.
const SHADER: &str = "#version 450
layout(binding = 0) uniform Uniforms { int n; int m; };
layout(binding = 1) buffer Data { int data[]; };
void main() {
  for (int i = 0; i < BOUND; i++) {
    if (i < 2) { if (m > 3) continue; break; }
    data[i] = i;
  }
}
";

const NEST: &str = "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) grid[i][j] = 1u;";

#[test]
fn every_step_and_part_has_a_picture() -> Verdict {
    let assembly = |bound| {
        let binary = khronos::compile(&SHADER.replace("BOUND", bound), "comp", "vulkan1.1", &[])?;
        khronos::disassemble(&binary, &[])
    };
    let (counted, constant) = (assembly("n")?, assembly("3")?);
    let (awkward, mut rng) = (Case::read("switch-shared-target").source, Rng::with_seed(0));
    let mut jobs = vec![(&constant, "unroll<full>,cleanup".to_string())];
    let [nest, _] = Snippet::new(NEST)?.forms;
    jobs.push((&nest, "unroll-and-jam<count=2>".into()));
    let rows = PIPELINES.iter().map(|&(pipeline, _)| pipeline);
    let rows = rows.filter(|row| corpus::is_long_mode() || !row.contains(','));
    jobs.extend(rows.map(|row| (&counted, fill_in(row, &counted).unwrap())));
    for source in [&counted, &awkward].repeat(if corpus::is_long_mode() { 40 } else { 3 }) {
        jobs.push((source, RandomClone::new(&Listing::new(source), &mut rng).pipeline()));
    }
    let totals = Totals::default();
    check_all(&jobs, |(source, pipeline)| {
        step_through(source, pipeline, &totals).map_err(|fault| format!("{pipeline}: {fault}"))
    });
    if corpus::is_long_mode() {
        totals.print("Steps, by phase");
    }
    let phases = [
        "restructure",
        "hand-over",
        "find-flip",
        "substitute",
        "merge-blocks",
        "chain-parts",
        "undo",
    ];
    phases
        .iter()
        .try_for_each(|phase| ensure(totals.get(phase) > 0, format!("no step is `{phase}`")))
}

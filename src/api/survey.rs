//! The `loops` operation: each loop, and what each pass would do to it.

use serde::Serialize;

use super::results::RunResult;
use crate::analysis::induction::Summary;
use crate::analysis::structure::loop_region;
use crate::analysis::{Loop, irreducible_cycles};
use crate::error::Result;
use crate::ir::{Block, Edge, Function};
use crate::job::Finished;
use crate::transform::{Driver, Invocation, Options, PASSES, Pattern};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FunctionSurvey {
    pub name: String,
    /// Outer loops come before the loops in them.
    pub loops: Vec<LoopSurvey>,
    pub irreducible: Vec<CycleInfo>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LoopSurvey {
    pub header: String,
    /// The line of the source on which it starts.
    pub line: Option<u32>,
    pub parent: Option<String>,
    pub depth: u32,
    pub blocks: Vec<String>,
    pub latches: Vec<String>,
    pub exits: Vec<String>,
    pub induction: Summary,
    /// Each form of each loop pass that needs no names, tried with its default count.
    pub passes: Vec<RunResult>,
    /// The sets that make `clone` peel, unroll or version this loop.
    pub presets: Vec<Preset>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Preset {
    name: &'static str,
    blocks: Vec<String>,
    /// Each edge is its two ends.
    incoming: Vec<[String; 2]>,
    original: Vec<[String; 2]>,
    copy: Vec<[String; 2]>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CycleInfo {
    pub blocks: Vec<String>,
    pub entries: Vec<String>,
}

/// Describes the loops that there are after the job's pipeline.
pub fn survey(finished: Finished, progress: &mut dyn FnMut(f64)) -> Result<Vec<FunctionSurvey>> {
    let Finished { mut program, functions } = finished;
    let mut surveys = Vec::new();
    for visited in &functions {
        let mut driver =
            Driver::new(program.module.open(visited.index), &*program.syntax, Options::default());
        let ids = driver.analyses.loops.outer_first(driver.function.blocks());
        let loops =
            ids.into_iter().map(|id| survey_loop(&mut driver, id)).collect::<Result<_>>()?;
        let function = &*driver.function;
        let cycles = irreducible_cycles(function).into_iter();
        let irreducible = cycles.map(|cycle| CycleInfo {
            blocks: names(function, cycle.blocks),
            entries: names(function, cycle.entries),
        });
        surveys.push(FunctionSurvey {
            name: function.name.to_string(),
            loops,
            irreducible: irreducible.collect(),
        });
        progress(surveys.len() as f64 / functions.len() as f64);
    }
    Ok(surveys)
}

fn survey_loop(driver: &mut Driver, id: Loop) -> Result<LoopSurvey> {
    let (induction, mut passes) = (driver.summarize(id), Vec::new());
    for pass in PASSES.iter().filter(|pass| !pass.acts_on_function()) {
        for form in pass.forms.iter().filter(|form| !form.needs_names()) {
            let run = driver.try_out(
                &Invocation::with_defaults(pass, form),
                driver.analyses.loops.header(id),
            )?;
            passes.push(RunResult::new(driver.function, &run));
        }
    }
    let (function, loops) = (&*driver.function, &driver.analyses.loops);
    let name_of = |id| function[loops.header(id)].name.to_string();
    let blocks = loops.blocks(function, id);
    let exits = loops.exit_edges(function, id).into_iter().map(|edge| function[edge].to);
    Ok(LoopSurvey {
        header: name_of(id),
        line: loops.line(function, id),
        parent: loops.parent(id).map(name_of),
        depth: loops.depth(id),
        latches: names(
            function,
            loops.back_edges(function, id).into_iter().map(|edge| function[edge].from),
        ),
        exits: names(function, exits),
        blocks: names(function, blocks),
        induction,
        passes,
        presets: presets(driver, id),
    })
}

fn presets(driver: &Driver, id: Loop) -> Vec<Preset> {
    let (function, loops) = (&*driver.function, &driver.analyses.loops);
    let blocks = names(function, loop_region(function, loops, id, driver.language.is_structured()));
    let (entering, back) = (loops.entering_edges(function, id), loops.back_edges(function, id));
    let ends = |edges: Vec<Edge>| {
        let mut ends: Vec<_> = edges
            .iter()
            .map(|&edge| {
                [function[edge].from, function[edge].to]
                    .map(|block| function[block].name.to_string())
            })
            .collect();
        ends.dedup();
        ends
    };
    let preset = |name, pattern: Pattern, entering: &[Edge]| {
        let sets = pattern.remapping(entering.to_vec(), back.clone());
        Preset {
            name,
            blocks: blocks.clone(),
            incoming: ends(sets.incoming),
            original: ends(sets.original),
            copy: ends(sets.copy),
        }
    };
    // Versioning moves none of the edges that there are. It adds one.
    vec![
        preset("peel", Pattern::Peel, &entering),
        preset("unroll", Pattern::Unroll, &entering),
        preset("version", Pattern::Version, &[]),
    ]
}

/// Each block's name, once.
fn names(function: &Function, blocks: impl IntoIterator<Item = Block>) -> Vec<String> {
    let mut seen = crate::ir::Set::default();
    blocks
        .into_iter()
        .filter(|&block| seen.insert(block))
        .map(|block| function[block].name.to_string())
        .collect()
}

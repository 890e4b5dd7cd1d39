//! The `loops` operation: each loop, and what each pass would do to it.

use serde::Serialize;

use super::reply::RunResult;
use crate::analysis::{Loop, irreducible_cycles};
use crate::error::Result;
use crate::ir::{Block, Function};
use crate::job::{Finished, Job};
use crate::transform::{Driver, Invocation, Options, PASSES};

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
    pub parent: Option<String>,
    pub depth: u32,
    pub blocks: Vec<String>,
    pub latches: Vec<String>,
    pub exits: Vec<String>,
    /// Each pass, tried with its default parameters.
    pub passes: Vec<RunResult>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CycleInfo {
    pub blocks: Vec<String>,
    pub entries: Vec<String>,
}

/// Describes the loops that there are after the job's pipeline.
pub fn survey(job: &Job, progress: &mut dyn FnMut(f64)) -> Result<Vec<FunctionSurvey>> {
    let Finished { mut program, functions } = job.run(Options::default(), &mut |_| {})?;
    let mut surveys = Vec::new();
    for it in &functions {
        let mut driver = Driver::new(
            &mut program.module.functions[it.index],
            &*program.syntax,
            Options::default(),
        );
        let ids = driver.analyses.loops.outer_first(driver.function.blocks());
        let loops =
            ids.into_iter().map(|id| survey_loop(&mut driver, id)).collect::<Result<_>>()?;
        let function = &*driver.function;
        let cycles = irreducible_cycles(function).into_iter();
        let irreducible = cycles.map(|it| CycleInfo {
            blocks: names(function, it.blocks),
            entries: names(function, it.entries),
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
    let mut passes = Vec::new();
    for pass in PASSES {
        let run = driver.dry_run(&Invocation::with_defaults(pass), id)?;
        passes.push(RunResult::new(driver.function, &run));
    }
    let (function, loops) = (&*driver.function, &driver.analyses.loops);
    let name_of = |id| function[loops.header(id)].name.to_string();
    let blocks = loops.blocks(function, id);
    let exits = blocks
        .iter()
        .flat_map(|&block| function.successors(block))
        .filter(|&it| !loops.contains(id, it));
    Ok(LoopSurvey {
        header: name_of(id),
        parent: loops.parent(id).map(name_of),
        depth: loops.depth(id),
        latches: names(
            function,
            loops.header_edges(function, id).1.into_iter().map(|edge| function[edge].from),
        ),
        exits: names(function, exits),
        blocks: names(function, blocks),
        passes,
    })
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

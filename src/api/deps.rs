//! The `deps` operation: the dependences of each nest, or of one loop.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::job::{Finished, Job};
use crate::transform::{Driver, Options, Survey};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DepsReply {
    pub functions: Vec<FunctionDependences>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FunctionDependences {
    pub name: String,
    #[serde(flatten)]
    pub survey: Survey,
    /// The nests that are past a limit, of which the other lists say nothing.
    pub skipped: Vec<SkippedNest>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SkippedNest {
    pub header: String,
    pub why: String,
}

/// Of the functions as the job's pipeline leaves them.
pub fn deps(job: Job, progress: &mut dyn FnMut(f64)) -> Result<DepsReply> {
    let Finished { mut program, functions: visited } = job.run(Options::default(), &mut |_| {})?;
    let mut functions = Vec::new();
    for (done, function) in visited.iter().enumerate() {
        progress(done as f64 / visited.len() as f64);
        let mut driver =
            Driver::new(program.module.open(function.index), &*program.syntax, Options::default());
        let forest = &driver.analyses.loops;
        let mut nests = forest.outer_first(driver.function.blocks());
        match job.header {
            Some(name) => nests = forest.find(driver.function, name).into_iter().collect(),
            None => nests.retain(|&id| forest.parent(id).is_none()),
        }
        if nests.is_empty() && job.header.is_some() {
            continue;
        }
        let (mut survey, mut skipped) = (Survey::default(), Vec::new());
        for id in nests {
            let header = driver.function[driver.analyses.loops.header(id)].name.to_string();
            match driver.dependences(id) {
                Ok(found) => survey.extend(found),
                Err(why) if job.header.is_none() => skipped.push(SkippedNest { header, why }),
                Err(why) => {
                    let message = format!("the nest at `%{header}` cannot be analysed: {why}");
                    return Err(Error::new("too-large", message));
                }
            }
        }
        let name = driver.function.name.to_string();
        functions.push(FunctionDependences { name, survey, skipped });
    }
    Ok(DepsReply { functions })
}

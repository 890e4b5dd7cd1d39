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
}

/// Of the functions as the job's pipeline leaves them.
pub fn deps(job: Job) -> Result<DepsReply> {
    let Finished { mut program, functions: visited } = job.run(Options::default(), &mut |_| {})?;
    let mut functions = Vec::new();
    for function in &visited {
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
        let mut survey = Survey::default();
        for id in nests {
            let too_deep =
                |refusal| Error::new("too-large", format!("a nest cannot be analysed: {refusal}"));
            survey.extend(driver.dependences(id).map_err(too_deep)?);
        }
        functions.push(FunctionDependences { name: driver.function.name.to_string(), survey });
    }
    Ok(DepsReply { functions })
}

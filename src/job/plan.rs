//! What a job does to each of its functions, whether they are all in memory or come one by one.

use crate::error::Result;
use crate::ir::{Environment, Function, Language, Mark};
use crate::trace::Run;
use crate::transform::{Allowance, Driver, Invocation, Options};

pub struct Plan<'a> {
    pub pipeline: Vec<Invocation>,
    /// The header of the one loop to transform, or `line:N`.
    pub header: Option<&'a str>,
    /// The function comes from C, and its variables are to become values first.
    pub lowers: bool,
    pub options: Options,
}

pub struct FunctionRuns {
    /// Its place in the module.
    pub index: usize,
    pub runs: Vec<Run>,
    /// Where in its journal the pipeline begins. What comes before is lowering.
    pub start: Mark,
}

impl Plan<'_> {
    /// `progress` is told the share of this function's work that is done.
    pub fn carry_out(
        &self,
        index: usize,
        opened: (&mut Function, Environment),
        language: &dyn Language,
        allowance: &mut Allowance,
        progress: &mut dyn FnMut(f64),
    ) -> Result<FunctionRuns> {
        let mut driver = Driver::new(opened, language, self.options);
        driver.allowance = *allowance;
        let chosen = self.header.and_then(|name| driver.header_named(name));
        let lowering = if self.lowers { driver.lower() } else { Vec::new() };
        let start = driver.function.mark();
        let mut runs = driver.run(&self.pipeline, chosen, progress)?;
        if let Some(first) = runs.iter_mut().find(|run| !run.steps.is_empty()) {
            first.steps.splice(..0, lowering);
        }
        *allowance = driver.allowance;
        Ok(FunctionRuns { index, runs, start })
    }

    /// Whether it treats all functions alike, and has nothing to tell but their results.
    #[cfg(feature = "cli")]
    pub fn is_uniform(&self) -> bool {
        let is_special =
            |invocation: &Invocation| invocation.names_a_place() || invocation.is_forced;
        self.header.is_none() && !self.options.force && !self.pipeline.iter().any(is_special)
    }
}

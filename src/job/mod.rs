//! A whole job: read a program, find the function and loop that were asked for, run a pipeline.

pub mod follow;
mod plan;
#[cfg(feature = "cli")]
mod stream;
mod witnesses;

pub use plan::FunctionRuns;
pub use witnesses::witnesses_in;

use crate::analysis::{Analyses, line_named};
use crate::error::{Error, Result, suggestion};
use crate::ir::{Function, Module};
use crate::lang::{Dialect, Program};
use crate::trace::{Run, opening};
use crate::transform::{Allowance, Driver, Invocation, Options, parse_pipeline};
use plan::Plan;

#[derive(Clone, Copy, Default)]
pub struct Job<'a> {
    pub source: &'a str,
    pub pipeline: &'a str,
    pub function: Option<&'a str>,
    /// The header of the one loop to transform, or `line:N`.
    pub header: Option<&'a str>,
    /// Which dump of a compiler's log to read, counted from 1.
    pub dump: Option<usize>,
}

/// A language to write the result in.
#[derive(Clone, Copy, PartialEq, serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Emit {
    /// C, from C or from LLVM IR
    C,
    /// LLVM IR
    Llvm,
}

pub struct Finished {
    pub program: Program,
    /// The functions that the job was about, in source order.
    pub functions: Vec<FunctionRuns>,
}

impl Job<'_> {
    /// `progress` is told the share of the work that is done.
    pub fn run(&self, options: Options, progress: &mut dyn FnMut(f64)) -> Result<Finished> {
        // A slip in the pipeline should not wait for a large file to be read.
        parse_pipeline(self.pipeline)?;
        self.run_on(self.read()?, options, progress)
    }

    pub fn read(&self) -> Result<Program> {
        Program::read(self.source, self.dump)
    }

    /// Like `run`, when the source has been read already.
    pub fn run_on(
        &self,
        mut program: Program,
        options: Options,
        progress: &mut dyn FnMut(f64),
    ) -> Result<Finished> {
        let plan = self.plan(program.reading.language, options)?;
        let indices = self.select_functions(&program.module)?;
        // The whole module is written out, so the other functions are lowered too.
        for index in 0..program.module.functions.len() {
            if plan.lowers && indices.binary_search(&index).is_err() {
                Driver::new(program.module.open(index), &*program.syntax, Options::default())
                    .lower();
            }
        }
        let (mut functions, mut allowance) = (Vec::new(), Allowance::default());
        for (done, &index) in indices.iter().enumerate() {
            let mut report = |share| progress((done as f64 + share) / indices.len() as f64);
            let opened = program.module.open(index);
            functions.push(plan.carry_out(
                index,
                opened,
                &*program.syntax,
                &mut allowance,
                &mut report,
            )?);
        }
        let finished = Finished { program, functions };
        finished.check_places_were_found(&plan.pipeline)?;
        Ok(finished)
    }

    fn plan(&self, language: Dialect, options: Options) -> Result<Plan<'_>> {
        let pipeline = parse_pipeline(self.pipeline)?;
        // If the pipeline starts by promoting variables, that is left to it.
        let lowers = language == Dialect::C
            && pipeline.first().is_none_or(|first| first.pass.name != "mem2reg");
        Ok(Plan { pipeline, header: self.header, lowers, options })
    }

    /// The named function; or the only one that has the named loop; or all.
    pub fn select_functions(&self, module: &Module) -> Result<Vec<usize>> {
        let functions = &module.functions;
        let mut indices: Vec<usize> = (0..functions.len()).collect();
        if let Some(name) = self.function {
            match functions.iter().any(|function| function.is_spelled(name)) {
                true => indices.retain(|&index| functions[index].is_spelled(name)),
                false => indices.retain(|&index| functions[index].name.is_mangled_from(name)),
            }
            if indices.is_empty() {
                let hint = suggestion(
                    name.trim_start_matches('@'),
                    functions.iter().map(|function| function.name.title()),
                );
                return Err(Error::new(
                    "unknown-function",
                    format!("no function `{name}` is defined{hint}"),
                ));
            }
        }
        let Some(header) = self.header else { return Ok(indices) };
        let candidates = indices.clone();
        indices.retain(|&index| {
            let function = &functions[index];
            (line_named(header).is_some()
                || function.blocks().any(|block| function[block].name.is_spelled(header)))
                && Analyses::compute(function).loops.find(function, header).is_some()
        });
        match indices[..] {
            [_] => Ok(indices),
            [] => Err(unknown_loop(header, candidates.iter().map(|&index| &functions[index]))),
            [first, second, ..] => {
                let (first, second) = (&functions[first].name, &functions[second].name);
                let message = format!(
                    "both `@{first}` and `@{second}` have a loop `{header}`; name the function too"
                );
                Err(Error::new("ambiguous-loop", message))
            }
        }
    }
}

impl Finished {
    /// A pass that names a loop or blocks, and has run nowhere, has a slip in that name.
    fn check_places_were_found(&self, pipeline: &[Invocation]) -> Result<()> {
        let functions = || self.runs_by_function().map(|(function, _)| function);
        for (pass, invocation) in pipeline.iter().enumerate() {
            if !invocation.names_a_place() || self.runs().any(|(_, run)| run.pass == pass) {
                continue;
            }
            if let Some(block) = invocation.arguments.blocks().first() {
                let names = functions().flat_map(|function| {
                    function.blocks().map(|block| function[block].name.to_string())
                });
                let message = format!("there is no block `{block}`{}", suggestion(block, names));
                return Err(Error::new("unknown-block", message));
            }
            if let Some(header) = &invocation.header {
                return Err(unknown_loop(header, functions()));
            }
        }
        Ok(())
    }

    pub fn runs_by_function(&self) -> impl Iterator<Item = (&Function, &[Run])> {
        self.functions
            .iter()
            .map(|function| (&self.program.module.functions[function.index], &function.runs[..]))
    }

    pub fn runs(&self) -> impl Iterator<Item = (&Function, &Run)> {
        self.runs_by_function()
            .flat_map(|(function, runs)| runs.iter().map(move |run| (function, run)))
    }

    /// For each pass up to the last that ran: the step at which a reader begins, if it has any steps.
    pub fn openings(&self, is_exercise: bool) -> Vec<Option<usize>> {
        let (mut passes, mut start) = (Vec::<(Vec<&Run>, Vec<usize>)>::new(), 0);
        for (_, run) in self.runs() {
            passes.resize(passes.len().max(run.pass + 1), Default::default());
            passes[run.pass].0.push(run);
            passes[run.pass].1.push(start);
            start += run.steps.len();
        }
        let step = |(runs, starts): &(Vec<&Run>, Vec<usize>)| {
            opening(runs, is_exercise).map(|(run, step)| starts[run] + step)
        };
        passes.iter().map(step).collect()
    }

    /// Why the loop that was asked for was refused, if it was.
    #[cfg(feature = "cli")]
    pub fn refusal(&self) -> Option<(&Run, &crate::trace::Refusal)> {
        let mut runs =
            self.functions.iter().flat_map(|function| &function.runs).filter(|run| run.was_named);
        runs.find_map(|run| match &run.outcome {
            crate::trace::Outcome::Refused(refusal) => Some((run, refusal)),
            _ => None,
        })
    }
}

fn unknown_loop<'a>(header: &str, functions: impl Iterator<Item = &'a Function>) -> Error {
    let (mut headers, mut lines) = (Vec::new(), Vec::new());
    for function in functions {
        let loops = Analyses::compute(function).loops;
        for id in function.blocks().filter_map(|block| loops.headed_by(block)) {
            headers.push(function[loops.header(id)].name.to_string());
            lines.extend(loops.line(function, id));
        }
    }
    if let Some(line) = line_named(header) {
        let nearest = lines.into_iter().min_by_key(|other| other.abs_diff(line));
        let hint = nearest.map_or("there are no loops".into(), |nearest| {
            format!("did you mean `line:{nearest}`?")
        });
        return Error::new("unknown-loop", format!("no loop is at line {line}; {hint}"));
    }
    let hint = match suggestion(header.trim_start_matches('%'), &headers) {
        _ if headers.is_empty() => "; there are no loops".into(),
        _ if header.parse::<u32>().is_ok_and(|number| lines.contains(&number)) => {
            format!("; did you mean `line:{header}`?")
        }
        hint if hint.is_empty() && headers.len() <= 8 => {
            format!("; the headers are `{}`", headers.join("`, `"))
        }
        hint => hint,
    };
    Error::new("unknown-loop", format!("no loop has the header `{header}`{hint}"))
}

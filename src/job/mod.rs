//! A whole job: read a program, find the function and loop that were asked for, run a pipeline.

pub mod follow;
#[cfg(feature = "cli")]
mod stream;
mod witnesses;

pub use witnesses::witnesses_in;

use crate::analysis::{Analyses, line_named};
use crate::error::{Error, Result, suggestion};
use crate::ir::{Function, Mark, Module};
use crate::lang::{Dialect, Program};
use crate::trace::{Run, opening};
use crate::transform::{Allowance, Driver, Options, parse_pipeline};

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

pub struct Finished {
    pub program: Program,
    /// The functions that the job was about, in source order.
    pub functions: Vec<FunctionRuns>,
}

pub struct FunctionRuns {
    /// Its place in the module.
    pub index: usize,
    pub runs: Vec<Run>,
    /// Where in its journal the pipeline begins. What comes before is lowering.
    pub start: Mark,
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
        let pipeline = parse_pipeline(self.pipeline)?;
        let indices = self.select_functions(&program.module)?;
        // If the pipeline starts by promoting variables, that is left to it.
        let is_lowered = program.reading.language == Dialect::C
            && pipeline.first().is_none_or(|it| it.pass.name != "mem2reg");
        for index in (0..program.module.functions.len())
            .filter(|it| is_lowered && indices.binary_search(it).is_err())
        {
            Driver::new(program.module.open(index), &*program.syntax, Options::default()).lower();
        }
        let (mut functions, mut allowance) = (Vec::new(), Allowance::default());
        for (done, &index) in indices.iter().enumerate() {
            let mut driver = Driver::new(program.module.open(index), &*program.syntax, options);
            driver.allowance = allowance;
            let chosen = self.header.and_then(|name| driver.header_named(name));
            let lowering = if is_lowered { driver.lower() } else { Vec::new() };
            let start = driver.function.mark();
            let mut report = |share| progress((done as f64 + share) / indices.len() as f64);
            let mut runs = driver.run(&pipeline, chosen, &mut report)?;
            if let Some(first) = runs.iter_mut().find(|run| !run.steps.is_empty()) {
                first.steps.splice(..0, lowering);
            }
            functions.push(FunctionRuns { index, runs, start });
            allowance = driver.allowance;
        }
        for (pass, invocation) in pipeline.iter().enumerate() {
            let has_run = || functions.iter().flat_map(|it| &it.runs).any(|run| run.pass == pass);
            if let Some(block) = invocation.arguments.blocks().first().filter(|_| !has_run()) {
                let functions = indices.iter().map(|&it| &program.module.functions[it]);
                let names =
                    functions.flat_map(|it| it.blocks().map(|block| it[block].name.to_string()));
                let message = format!("there is no block `{block}`{}", suggestion(block, names));
                return Err(Error::new("unknown-block", message));
            }
            if let Some(header) = invocation.header.as_ref().filter(|_| !has_run()) {
                return Err(unknown_loop(
                    header,
                    indices.iter().map(|&it| &program.module.functions[it]),
                ));
            }
        }
        Ok(Finished { program, functions })
    }

    /// The named function; or the only one that has the named loop; or all.
    pub fn select_functions(&self, module: &Module) -> Result<Vec<usize>> {
        let functions = &module.functions;
        let mut indices: Vec<usize> = (0..functions.len()).collect();
        if let Some(name) = self.function {
            indices.retain(|&index| functions[index].is_spelled(name));
            if indices.is_empty() {
                let hint = suggestion(
                    name.trim_start_matches('@'),
                    functions.iter().map(|it| it.name.to_string()),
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
    pub fn runs_by_function(&self) -> impl Iterator<Item = (&Function, &[Run])> {
        self.functions.iter().map(|it| (&self.program.module.functions[it.index], &it.runs[..]))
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
        let mut runs = self.functions.iter().flat_map(|it| &it.runs).filter(|run| run.was_named);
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
        let nearest = lines.into_iter().min_by_key(|it| it.abs_diff(line));
        let hint =
            nearest.map_or("there are no loops".into(), |it| format!("did you mean `line:{it}`?"));
        return Error::new("unknown-loop", format!("no loop is at line {line}; {hint}"));
    }
    let hint = match suggestion(header.trim_start_matches('%'), &headers) {
        _ if headers.is_empty() => "; there are no loops".into(),
        _ if header.parse::<u32>().is_ok_and(|it| lines.contains(&it)) => {
            format!("; did you mean `line:{header}`?")
        }
        hint if hint.is_empty() && headers.len() <= 8 => {
            format!("; the headers are `{}`", headers.join("`, `"))
        }
        hint => hint,
    };
    Error::new("unknown-loop", format!("no loop has the header `{header}`{hint}"))
}

//! The `mark` operation: homework, which is a program and a goal for what it may cost.
//!
//! An answer passes if the check finds it to do the same, and if one run of it stays within each limit.

use serde::{Deserialize, Serialize};

use super::check::{self, Verdict};
use super::costs::{Column, MEASURES, first_telling_run, measure, subject};
use crate::error::{Error, Result, Side};
use crate::interp::{CacheShape, Contents};
use crate::job::Job;
use crate::lang::Program;
use crate::prose::{counted, joined};
use crate::transform::Options;

const VERSION: u32 = 1;
/// Small, so that an example's arrays do not fit.
const CACHE: [u32; 2] = [16, 32];
/// The goal's word for each of `MEASURES`, and then for the size of the code.
const WORDS: [&str; 6] = ["instructions", "branches", "loads", "stores", "misses", "size"];

/// As a teacher saves it.
#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Task {
    /// The version of this format, which is 1.
    pub task: u32,
    pub source: String,
    pub function: Option<String>,
    /// Such as `branches <= 50%, misses < 600`.
    pub goal: String,
    /// Those of the run that is counted. Left out, some are chosen on which the loops go round.
    pub arguments: Option<Vec<String>>,
}

#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct MarkRequest {
    pub task: Task,
    /// By default, the task's own program.
    pub answer: Option<String>,
    /// It runs on the answer first.
    pub pipeline: Option<String>,
}

#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct MarkReply {
    /// The task in a sentence.
    pub statement: String,
    pub arguments: Vec<String>,
    pub is_passed: bool,
    /// Why, in a sentence.
    pub summary: String,
    pub limits: Vec<Limit>,
}

#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Limit {
    pub measure: String,
    /// The task's own program has so many, the answer may have so many, and it has so many.
    pub original: u32,
    pub most: u32,
    pub count: u32,
}

fn bad_task(message: impl Into<String>) -> Error {
    Error::new("bad-task", message)
}

fn count_of(word: &str, column: &Column) -> Option<u32> {
    let index = WORDS.iter().position(|own| *own == word)?;
    Some(MEASURES.get(index).map_or(column.size as u32, |(_, _, measure)| measure(&column.counts)))
}

/// Reads `loads <= 50%` or `misses < 600`.
fn limit(clause: &str, [original, answer]: [&Column; 2]) -> Option<Limit> {
    let (word, bound) = clause.split_once('<')?;
    let (is_strict, bound) = bound.strip_prefix('=').map_or((true, bound), |bound| (false, bound));
    let (word, bound) = (word.trim(), bound.trim());
    let (original, number) =
        (count_of(word, original)?, bound.trim_end_matches(['%', ' ']).parse::<u32>().ok()?);
    let hundredths = u64::from(number) * if bound.ends_with('%') { original.into() } else { 100 };
    let most = hundredths.checked_sub(is_strict.into())? / 100;
    Some(Limit {
        measure: word.into(),
        original,
        most: most.try_into().ok()?,
        count: count_of(word, answer)?,
    })
}

impl Limit {
    fn amount(&self, count: u32) -> String {
        match WORDS
            .iter()
            .position(|word| *word == self.measure)
            .and_then(|index| MEASURES.get(index))
        {
            Some((_, unit, _)) => counted(count as usize, unit),
            None => format!("{} of code", counted(count as usize, "instruction")),
        }
    }
}

pub fn mark(
    MarkRequest { task, answer, pipeline }: &MarkRequest,
    progress: &mut dyn FnMut(f64),
) -> Result<MarkReply> {
    if task.task != VERSION {
        return Err(bad_task("this task was made by a later version of Loopscope"));
    }
    let in_task =
        |error: Error| Error { span: None, ..bad_task(format!("in the task, {}", error.message)) };
    let job = Job { source: &task.source, function: task.function.as_deref(), ..Job::default() };
    let original = job.run(Options::default(), &mut |_| {}).map_err(in_task)?;
    let (module, function) = subject(&original).map_err(in_task)?;
    let (contents, name) = (Contents::new(module, function), function.name.to_string());
    let cache = CacheShape::fully_associative(CACHE[0], CACHE[1]);
    let (input, before) = first_telling_run(&original, &contents, task.arguments.as_deref(), cache)
        .map_err(in_task)?;
    if let Some(halt) = &before.halt {
        return Err(bad_task(format!(
            "the task’s program does not finish on its arguments: {halt}"
        )));
    }

    let source = answer.as_deref().unwrap_or(&task.source);
    let job = Job {
        source,
        pipeline: pipeline.as_deref().unwrap_or_default(),
        function: Some(&name),
        ..job
    };
    let result = job
        .run(Options::default(), &mut |_| {})
        .map_err(|error| Error { side: error.side.or(Some(Side::After)), ..error })?;
    let types = |function: &crate::ir::Function| {
        Vec::from_iter(function.params.iter().map(|param| function[param.value].ty.clone()))
    };
    if types(function) != types(subject(&result)?.1) {
        return Err(Error::new("bad-arguments", format!("`{name}` must keep its parameters")));
    }
    let after = measure(&result, &contents, &input, cache)?;
    let unread = |clause: &str| {
        bad_task(format!(
            "`{}` is no goal; write one of {}, then `<=` or `<`, then a number or a percentage",
            clause.trim(),
            WORDS.join(", ")
        ))
    };
    let limits = task
        .goal
        .split(',')
        .map(|clause| limit(clause, [&before, &after]).ok_or_else(|| unread(clause)));
    let limits: Vec<Limit> = limits.collect::<Result<_>>()?;
    if limits.iter().all(|limit| limit.original <= limit.most) {
        return Err(bad_task(
            "the task’s own program meets this goal, so there would be nothing to do",
        ));
    }

    let arguments = input.words(module);
    let programs = || [original.program.clone(), result.program.clone()];
    let fault = match missed(&limits, &after) {
        Some(fault) => Some(fault),
        None => difference(programs(), &result.output(), &name, Some(&arguments), &mut |_| {})?,
    };
    let fault = match fault {
        Some(fault) => Some(fault),
        None => difference(programs(), &result.output(), &name, None, progress)?,
    };
    let has = Vec::from_iter(limits.iter().map(|limit| limit.amount(limit.count)));
    Ok(MarkReply {
        statement: statement(&name, &arguments, &limits),
        is_passed: fault.is_none(),
        summary: fault
            .unwrap_or_else(|| format!("It gives the same results with {}.", joined(&has))),
        arguments,
        limits,
    })
}

fn missed(limits: &[Limit], answer: &Column) -> Option<String> {
    let over = Vec::from_iter(
        limits
            .iter()
            .filter(|limit| limit.count > limit.most)
            .map(|limit| limit.amount(limit.count)),
    );
    match &answer.halt {
        Some(halt) => Some(format!("It does not finish: {halt}.")),
        None => (!over.is_empty()).then(|| format!("It still has {}.", joined(&over))),
    }
}

fn difference(
    programs: [Program; 2],
    output: &str,
    name: &str,
    arguments: Option<&[String]>,
    progress: &mut dyn FnMut(f64),
) -> Result<Option<String>> {
    let options = check::Options { arguments, ..check::Options::usual(Some(name)) };
    let reply = check::check(programs, output, &options, progress)?;
    let subject = match reply.verdict {
        Verdict::NoDifference => return Ok(None),
        Verdict::Different => "it",
        Verdict::Inconclusive => "the check",
    };
    Ok(Some(format!("It is cheap enough, but {subject} is {}.", reply.summary)))
}

fn statement(name: &str, arguments: &[String], limits: &[Limit]) -> String {
    let wanted = Vec::from_iter(
        limits.iter().map(|limit| format!("{} (now {})", limit.amount(limit.most), limit.original)),
    );
    let numbers = Vec::from_iter(
        arguments.iter().filter(|word| word.parse::<f64>().is_ok()).map(|word| format!("`{word}`")),
    );
    let run = if numbers.is_empty() {
        String::new()
    } else {
        format!(", in a run on {}", joined(&numbers))
    };
    let cache = match limits.iter().any(|limit| limit.measure == "misses") {
        true => format!(" The cache holds {} lines of {} bytes.", CACHE[0], CACHE[1]),
        false => String::new(),
    };
    format!("Make `{name}` give the same results with at most {}{run}.{cache}", joined(&wanted))
}

//! The `check` operation.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::interp::check::{self, Excuse, Findings, Side};
use crate::ir::{Block, Function, Module, Set};
use crate::job::Job;
use crate::lang::Program;
use crate::trace::counted;

pub const USUAL_INPUTS: usize = 200;
const MOST_INPUTS: usize = 100_000;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckReply {
    pub verdict: Verdict,
    pub summary: String,
    pub functions: Vec<FunctionCheck>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    NoDifference,
    Different,
    Inconclusive,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FunctionCheck {
    pub name: String,
    verdict: Verdict,
    pub summary: String,
    /// Distinct inputs, and those of them that counted.
    tried: usize,
    compared: usize,
    pub coverage: Coverages,
    pub counterexample: Option<Counterexample>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Coverages {
    pub before: Coverage,
    pub after: Coverage,
}

/// The blocks that the inputs which showed no difference went through.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Coverage {
    pub covered: usize,
    pub missed: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Counterexample {
    /// As `run` takes them.
    pub arguments: Vec<String>,
    difference: String,
}

/// Checks `function`, or else every function that both programs define.
pub fn check(
    programs: [&Program; 2],
    function: Option<&str>,
    seed: u64,
    inputs: usize,
    progress: &mut dyn FnMut(f64),
) -> Result<CheckReply> {
    let [before, after] = programs;
    let job = Job { function, ..Job::default() };
    job.select_functions(&after.module)?;
    let originals = job
        .select_functions(&before.module)?
        .into_iter()
        .map(|index| &before.module.functions[index]);
    let pairs: Vec<[&Function; 2]> =
        originals.filter_map(|it| Some([it, after.module.function(&it.name)?])).collect();
    if pairs.is_empty() {
        return Err(Error::new("unknown-function", "no function is defined in both programs"));
    }
    let mut functions = Vec::new();
    for &pair in &pairs {
        let [before, after] = [0, 1].map(|it| Side {
            module: &programs[it].module,
            language: &*programs[it].syntax,
            function: pair[it],
        });
        functions.push(FunctionCheck::new(
            before.module,
            pair,
            check::check(before, after, seed, inputs.min(MOST_INPUTS)),
        ));
        progress(functions.len() as f64 / pairs.len() as f64);
    }

    let with = |verdict| functions.iter().filter(move |it| it.verdict == verdict);
    let (compared, unchecked) = (
        with(Verdict::NoDifference).map(|it| it.compared).sum(),
        with(Verdict::Inconclusive).count(),
    );
    let (verdict, summary) = match (&functions[..], with(Verdict::Different).next()) {
        ([only], _) => (only.verdict, only.summary.clone()),
        (_, Some(first)) => (Verdict::Different, format!("`@{}` is {}", first.name, first.summary)),
        _ if unchecked == 0 => (
            Verdict::NoDifference,
            format!(
                "no difference on {}, in {} functions",
                counted(compared, "input"),
                functions.len()
            ),
        ),
        _ => (
            Verdict::Inconclusive,
            format!("inconclusive for {unchecked} of {} functions", functions.len()),
        ),
    };
    Ok(CheckReply { verdict, summary, functions })
}

impl FunctionCheck {
    fn new(module: &Module, [before, after]: [&Function; 2], findings: Findings) -> Self {
        let (verdict, summary) = judge(&findings);
        let Findings { tried, compared, reached, counterexample, .. } = findings;
        Self {
            name: before.name.to_string(),
            verdict,
            summary,
            tried,
            compared,
            coverage: Coverages {
                before: Coverage::new(before, &reached[0]),
                after: Coverage::new(after, &reached[1]),
            },
            counterexample: counterexample.map(|(input, difference)| Counterexample {
                arguments: input.words(module),
                difference,
            }),
        }
    }
}

fn judge(findings: &Findings) -> (Verdict, String) {
    if let Some((_, difference)) = &findings.counterexample {
        return (Verdict::Different, format!("different: {difference}"));
    }
    let reason = |&(excuse, count): &(Excuse, usize)| match excuse {
        Excuse::OriginalUndefined => format!("{count} on which the original is undefined"),
        Excuse::OriginalTooLong => format!("{count} on which the original ran too long"),
        Excuse::Unsupported => format!("{count} that needed what the interpreter lacks"),
        Excuse::Choice => format!("{count} that a choice such as `freeze` can explain"),
        Excuse::NewTooLong => format!("{count} on which only the new version ran too long"),
    };
    let reasons: Vec<String> = findings.set_aside.iter().map(reason).collect();
    let set_aside = if reasons.is_empty() {
        String::new()
    } else {
        format!(" (not counted: {})", reasons.join(", "))
    };
    if findings.set_aside.iter().any(|&(excuse, _)| excuse == Excuse::NewTooLong) {
        (Verdict::Inconclusive, format!("inconclusive: the new version may never end{set_aside}"))
    } else if findings.compared == 0 {
        let cause = findings.obstacle.as_ref().map_or(String::new(), |cause| format!("; {cause}"));
        (
            Verdict::Inconclusive,
            format!("inconclusive: no input could be compared{set_aside}{cause}"),
        )
    } else {
        (
            Verdict::NoDifference,
            format!("no difference on {}{set_aside}", counted(findings.compared, "input")),
        )
    }
}

impl Coverage {
    fn new(function: &Function, reached: &Set<Block>) -> Self {
        let missed = function.blocks().filter(|block| !reached.contains(block));
        Self {
            covered: reached.len(),
            missed: missed.map(|block| function[block].name.to_string()).collect(),
        }
    }
}

//! The `check` operation.

use serde::Serialize;

use super::request::LimitsRequest;
use crate::error::{Error, Result};
use crate::interp::check::{self, Excuse, Findings, Settings, Side};
use crate::interp::{Contents, Executable, Input, Limits};
use crate::ir::{Block, Function, Module, Name, Set};
use crate::job::{Job, witnesses_in};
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

pub struct Options<'a> {
    /// By default, every function of the original.
    pub function: Option<&'a str>,
    /// Of those, only these.
    pub among: Option<&'a [Name]>,
    pub seed: u64,
    pub inputs: usize,
    pub limits: LimitsRequest,
    /// The one input to try, as `run` takes it.
    pub arguments: Option<&'a [String]>,
}

impl<'a> Options<'a> {
    pub fn usual(function: Option<&'a str>) -> Self {
        let limits = LimitsRequest { steps: None, memory: None };
        Self { function, among: None, seed: 0, inputs: USUAL_INPUTS, limits, arguments: None }
    }
}

/// `output` is the text that the second program was read from.
pub fn check(
    programs: [Program; 2],
    output: &str,
    options: &Options,
    progress: &mut dyn FnMut(f64),
) -> Result<CheckReply> {
    let limits = Limits::new(options.limits.steps, options.limits.memory)?;
    // With its variables promoted, C runs in a third of the steps.
    let [before, after] =
        programs.map(|program| Job::default().run_on(program, Default::default(), &mut |_| {}));
    let (before, after) = (before?.program, after?.program);
    let job = Job { function: options.function, ..Job::default() };
    job.select_functions(&after.module)?;
    let originals = job
        .select_functions(&before.module)?
        .into_iter()
        .map(|index| &before.module.functions[index])
        .filter(|function| options.among.is_none_or(|names| names.contains(&function.name)));
    // An optimizer may inline a private function, and drop it.
    let pairs = originals.map(|original| (original, after.module.function(&original.name)));
    let pairs = Vec::from_iter(
        pairs.filter(|(original, partner)| partner.is_some() || !original.is_private),
    );
    if pairs.iter().all(|(_, partner)| partner.is_none()) {
        return Err(Error::new("unknown-function", "no function is defined in both programs"));
    }
    let (witnesses, mut functions) = (witnesses_in(output), Vec::new());
    let executables =
        [&before, &after].map(|program| Executable::new(&program.module, &*program.syntax));
    for &(original, partner) in &pairs {
        let Some(partner) = partner else {
            functions.push(FunctionCheck::without_partner(original));
            continue;
        };
        let own = witnesses.iter().filter(|(name, _)| *name == original.name.to_string());
        let witnesses = &Vec::from_iter(own.map(|(_, witness)| witness.clone()));
        let given = options.arguments.map(|words| {
            Input::parse(&before.module, original, &Contents::new(&before.module, original), words)
        });
        let settings = Settings {
            given: given.transpose().map_err(|message| Error::new("bad-arguments", message))?,
            seed: options.seed,
            inputs: options.inputs.min(MOST_INPUTS),
            limits,
            witnesses,
        };
        let findings = check::check(
            Side { executable: &executables[0], function: original },
            Side { executable: &executables[1], function: partner },
            &settings,
        );
        functions.push(FunctionCheck::new(&before.module, [original, partner], findings));
        progress(functions.len() as f64 / pairs.len() as f64);
    }

    let with = |verdict| functions.iter().filter(move |check| check.verdict == verdict);
    let (compared, unchecked) = (
        with(Verdict::NoDifference).map(|check| check.compared).sum(),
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
    fn without_partner(original: &Function) -> Self {
        let before = Coverage::new(original, &Set::default());
        Self {
            name: original.name.to_string(),
            verdict: Verdict::Different,
            summary: "different: it is defined before and missing after".into(),
            tried: 0,
            compared: 0,
            coverage: Coverages { before, after: Coverage { covered: 0, missed: Vec::new() } },
            counterexample: None,
        }
    }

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
        Excuse::OriginalPastLimit => {
            format!("{count} that needed more steps or memory than the check allows")
        }
        Excuse::Unsupported => format!("{count} that needed what the interpreter lacks"),
        Excuse::Choice => {
            format!("{count} that rounding, or a choice such as `freeze`, can explain")
        }
        Excuse::NewPastLimit => format!("{count} on which only the new version exceeded a limit"),
    };
    let reasons: Vec<String> = findings.set_aside.iter().map(reason).collect();
    let set_aside = if reasons.is_empty() {
        String::new()
    } else {
        format!(" (not counted: {})", reasons.join(", "))
    };
    if findings.set_aside.iter().any(|&(excuse, _)| excuse == Excuse::NewPastLimit) {
        (Verdict::Inconclusive, format!("inconclusive: the new version may never end{set_aside}"))
    } else if findings.compared == 0 {
        let cause = findings.obstacle.as_ref().map_or(String::new(), |cause| format!("; {cause}"));
        (
            Verdict::Inconclusive,
            format!("inconclusive: no input could be compared{set_aside}{cause}"),
        )
    } else if findings.has_untried_witness {
        let cause = "a forced pass is known to be wrong for values that could not be run";
        (Verdict::Inconclusive, format!("inconclusive: {cause}{set_aside}"))
    } else {
        (
            Verdict::NoDifference,
            format!("no difference on {}{set_aside}", counted(findings.compared, "input")),
        )
    }
}

impl Coverage {
    /// There is no such function.
    #[cfg(feature = "cli")]
    pub fn is_empty(&self) -> bool {
        self.covered == 0 && self.missed.is_empty()
    }

    fn new(function: &Function, reached: &Set<Block>) -> Self {
        let missed = function.blocks().filter(|block| !reached.contains(block));
        Self {
            covered: reached.len(),
            missed: missed.map(|block| function[block].name.to_string()).collect(),
        }
    }
}

impl CheckReply {
    /// Takes a difference back, since `cause` can explain it.
    pub fn excuse(&mut self, cause: &str) {
        if self.verdict == Verdict::Different {
            self.verdict = Verdict::Inconclusive;
            self.summary = format!("inconclusive: a run is {}, but {cause}", self.summary);
        }
    }

    /// LLVM takes pointers of different types never to overlap, and the interpreter does not know those types.
    pub fn excuse_overlap(&mut self, original: &str) {
        let mut examples = self.functions.iter().filter_map(|check| check.counterexample.as_ref());
        let overlaps =
            |example: &Counterexample| example.arguments.iter().any(|word| word.starts_with('&'));
        if original.contains("!tbaa") && examples.all(overlaps) {
            self.excuse("its pointers overlap, which their types may rule out");
        }
    }
}

//! What passes did to loops: their results, checklists and steps.

use serde::Serialize;

use crate::ir::Function;
use crate::job::Finished;
use crate::trace::{Exhibit, Label, Outcome, Place, Refusal, RefusalClass, Run, Step, labels};

/// What one pass did to one loop.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RunResult {
    pub function: String,
    /// Null for a pass that acts on the whole function.
    #[serde(rename = "loop")]
    pub header: Option<String>,
    /// The header of the loop that it has become.
    successor: Option<String>,
    pub transform: String,
    pub status: Status,
    pub reason: Option<Reason>,
    pub notes: Vec<String>,
    /// How many instructions its copies add, as estimated before copying.
    #[cfg_attr(test, ts(type = "number"))]
    pub growth: u64,
    /// The unsafe thing that the pass would do if it were given `force`.
    #[serde(rename = "ifForced")]
    pub if_forced: Option<&'static str>,
    /// It was forced to reverse a dependence that it had a witness for.
    #[serde(rename = "isKnownWrong")]
    pub is_known_wrong: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Applied,
    Unchanged,
    Refused,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reason {
    code: &'static str,
    pub message: String,
    class: &'static str,
    /// What decides it.
    places: Vec<PlaceInfo>,
    /// A pass that would remove the obstacle, if it ran first.
    remedy: Option<String>,
}

/// A place in a picture.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlaceInfo {
    block: Option<String>,
    /// The `data-inst` of an instruction's line.
    inst: Option<String>,
}

impl PlaceInfo {
    pub fn new(function: &Function, place: Place) -> Self {
        let (block, inst) = match place {
            Place::Block(block) => (Some(block), None),
            Place::Edge(edge) => {
                (Some(function[edge].from), function.terminator(function[edge].from))
            }
            Place::Inst(inst) => (function[inst].block.expand(), Some(inst)),
        };
        Self {
            block: block.map(|block| function[block].name.to_string()),
            inst: inst.map(|inst| inst.to_string()),
        }
    }
}

impl Reason {
    fn new(function: &Function, refusal: &Refusal) -> Self {
        let class = match refusal.class {
            RefusalClass::Illegal => "illegal",
            RefusalClass::Unsupported => "unsupported",
            RefusalClass::Unproven => "unproven",
            RefusalClass::TooCostly => "too-costly",
            RefusalClass::NoCandidate => "no-candidate",
        };
        let places =
            refusal.evidence.iter().map(|&place| PlaceInfo::new(function, place)).collect();
        Self {
            code: refusal.code,
            message: refusal.message.clone(),
            class,
            places,
            remedy: refusal.remedy.clone(),
        }
    }
}

impl RunResult {
    pub fn new(function: &Function, run: &Run) -> Self {
        let (status, reason) = match &run.outcome {
            Outcome::Applied => (Status::Applied, None),
            Outcome::Unchanged => (Status::Unchanged, None),
            Outcome::Refused(refusal) => (Status::Refused, Some(Reason::new(function, refusal))),
        };
        let (name, header) =
            (function.name.to_string(), run.header.map(|block| function[block].name.to_string()));
        Self {
            function: name,
            header,
            successor: run.successor.map(|block| function[block].name.to_string()),
            transform: run.transform.clone(),
            status,
            reason,
            notes: run.notes.clone(),
            growth: run.growth,
            if_forced: run.if_forced,
            is_known_wrong: run.witness.is_some(),
        }
    }
}

pub fn results(finished: &Finished) -> Vec<RunResult> {
    finished.runs().map(|(function, run)| RunResult::new(function, run)).collect()
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TraceReply {
    /// Names this trace in later requests.
    pub(super) trace: String,
    pub(super) steps: Vec<StepInfo>,
    pub(super) results: Vec<TracedRun>,
    /// For each pass, the step at which a reader begins: its refusal, or else its own work.
    pub(super) openings: Vec<Option<usize>>,
    pub(super) output: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TracedRun {
    #[serde(flatten)]
    result: RunResult,
    /// Its pass's place in the pipeline.
    pass: usize,
    checklist: Vec<CheckInfo>,
    /// Its first step that is neither lowering nor preparation.
    #[serde(rename = "firstOwnStep")]
    first_own_step: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CheckInfo {
    condition: &'static str,
    holds: bool,
    /// Why it holds, where that is worth saying.
    detail: Option<String>,
    reason: Option<Reason>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct StepInfo {
    #[serde(flatten)]
    label: Label,
    phase: &'static str,
    /// The phase in words.
    short_title: String,
    purpose: crate::trace::Purpose,
    /// What each of `parts` is about, such as `edge`.
    part_name: &'static str,
    title: String,
    /// Names stand between backticks.
    explanation: String,
    /// The function that does this work in a production compiler.
    upstream: &'static str,
    /// Its place in `results`.
    result: usize,
    /// An explanation for each edge or phi that the step can be opened into.
    parts: Vec<String>,
    exhibit: Option<Exhibit>,
    /// Only for a pass of another compiler.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub(super) replayed: Option<super::replay::Replayed>,
}

impl StepInfo {
    pub(super) fn new(step: &Step, label: Label, result: usize) -> Self {
        Self {
            label,
            phase: step.phase.id,
            short_title: step.phase.in_words(),
            purpose: step.phase.purpose,
            part_name: step.phase.part,
            title: step.title.clone(),
            explanation: step.narration.text.clone(),
            upstream: step.phase.upstream,
            result,
            exhibit: step.narration.exhibit.clone(),
            parts: step.parts.iter().map(|part| part.narration.text.clone()).collect(),
            replayed: None,
        }
    }
}

impl TracedRun {
    pub(super) fn new(function: &Function, run: &Run, first_own_step: Option<usize>) -> Self {
        let checklist = run.checklist.iter().map(|check| CheckInfo {
            condition: check.condition,
            holds: check.refusal.is_none(),
            detail: check.detail.clone(),
            reason: check.refusal.as_ref().map(|refusal| Reason::new(function, refusal)),
        });
        let result = RunResult::new(function, run);
        Self { result, pass: run.pass, checklist: checklist.collect(), first_own_step }
    }
}

impl TraceReply {
    pub fn new(trace: String, finished: &Finished) -> Self {
        let (mut steps, mut results) = (Vec::new(), Vec::new());
        let mut labels = labels(finished.runs()).into_iter();
        for (function, run) in finished.runs() {
            let first_own_step = run.first_own_step().map(|step| steps.len() + step);
            let info = |(step, label)| StepInfo::new(step, label, results.len());
            steps.extend(run.steps.iter().zip(&mut labels).map(info));
            results.push(TracedRun::new(function, run, first_own_step));
        }
        Self {
            trace,
            steps,
            results,
            openings: finished.openings(false),
            output: finished.output(),
        }
    }
}

//! Shows a loop's candidates as a table, and says why one was chosen.

use super::candidates::{Candidate, Kind};
use super::choice::{IS_AFFORDABLE, Request, Weighed};
use super::cost::BUDGET;
use crate::ir::Function;
use crate::trace::{CandidateRow, Exhibit, Mention, Narration, Phase, Tone, listed};
use crate::transform::context::Context;

const RANK: Phase = Phase::new("rank-candidates", "LLVM: unswitchBestCondition");

pub fn show(context: &mut Context, request: &Request, weighed: &[Weighed], best: usize) {
    let ignores_budget =
        request.is_first && weighed[best].bar.is_none() && weighed[best].cost.total() >= BUDGET;
    context.step(&RANK, |function| {
        let Weighed { candidate, trivial, skips_effect, cost, bar } = &weighed[best];
        let (name, place) = (candidate.handle(function).mention(function), function.block_of(candidate.inst).mention(function));
        let mut text = match (bar, trivial) {
            (Some((_, refusal)), _) => format!("No candidate will do: {}.", refusal.message),
            (_, Ok(_)) if *skips_effect => format!("{name} in {place} is not trivial, since a side effect comes first. Forced, the pass moves it out all the same."),
            (_, Ok(_)) => format!("{name} in {place} is trivial: it leaves the loop before anything has happened, so no copy is needed."),
            (_, Err(obstacle)) => format!(
                "{} {name} in {place} is not trivial: {}. So the loop is copied, at a cost of {}.",
                what_is_known(function, candidate),
                obstacle.describe(function),
                cost.total()
            ),
        };
        if ignores_budget && trivial.is_err() {
            text += &format!(" That is past the budget of {BUDGET}, but you asked for this loop.");
        }
        let rows = weighed.iter().enumerate().map(|(index, it)| row(function, it, index == best && bar.is_none(), request.is_first));
        let mut narration = Narration::from(text.trim_start().to_string()).showing([candidate.inst], if bar.is_some() { Tone::Problem } else { Tone::Subject });
        narration.exhibit = Some(Exhibit::Candidates { budget: BUDGET as u32, rows: rows.collect() });
        (if request.is_first { "Choose a condition" } else { "Choose the next condition" }.into(), narration)
    });
}

fn what_is_known(function: &Function, candidate: &Candidate) -> String {
    let condition = candidate.condition(function).mention(function);
    match &candidate.kind {
        Kind::Whole => String::new(),
        Kind::Leaves { leaves, forced } => format!(
            "{condition} varies, but {} being {forced} would decide it.",
            listed(function, leaves.iter().copied())
        ),
        Kind::Memory { lasting, .. } => format!(
            "{condition} reads memory, which nothing writes for as long as it is {lasting}."
        ),
        Kind::Implied { bounds: [first, second], .. } => {
            format!(
                "What passed the test against {} passes the one against {} too, if those are in the right order.",
                first.mention(function),
                second.mention(function)
            )
        }
    }
}

fn row(function: &Function, it: &Weighed, is_chosen: bool, is_first: bool) -> CandidateRow {
    let handle = it.candidate.handle(function);
    let why = match (&it.bar, &it.trivial) {
        (Some((IS_AFFORDABLE, _)), _) => "it is past the budget".into(),
        (Some((_, refusal)), _) => refusal.message.clone(),
        (_, Ok(_)) if it.skips_effect => "only by force, since a side effect comes first".into(),
        (_, Ok(_)) => "it leaves the loop before anything has happened".into(),
        (_, Err(obstacle)) => obstacle.describe(function),
    };
    let can_be_asked_for = is_first && it.bar.as_ref().is_none_or(|it| it.0 == IS_AFFORDABLE);
    CandidateRow {
        condition: handle.mention(function),
        on: Some(function[handle].name.to_string())
            .filter(|name| can_be_asked_for && !name.is_empty()),
        block: function[function.block_of(it.candidate.inst)].name.to_string(),
        form: it.candidate.form(function),
        is_trivial: it.trivial.is_ok(),
        growth: if it.trivial.is_ok() { 0 } else { it.cost.growth.min(u32::MAX.into()) as u32 },
        multiplier: it.cost.multiplier as u32,
        is_chosen,
        is_barred: it.bar.is_some(),
        why,
    }
}

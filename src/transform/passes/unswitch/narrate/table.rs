//! Shows a loop's candidates as a table, and says why one was chosen.

use super::why_not_trivial;
use crate::ir::{Function, Opcode};
use crate::trace::{CandidateRow, Caption, Exhibit, Mention, Tone, listed};
use crate::transform::passes::unswitch::Round;
use crate::transform::passes::unswitch::candidates::{Candidate, Kind};
use crate::transform::passes::unswitch::choice::{Bar, Requirement, Weighed};
use crate::transform::passes::unswitch::cost::BUDGET;

pub fn ranked(function: &Function, round: &Round, all: &[Weighed], best: usize) -> Caption {
    let is_barred = all[best].bar.is_some();
    let mut rows = Vec::from_iter(all.iter().map(|weighed| row(function, round, weighed)));
    rows[best].is_chosen = !is_barred;
    let title = if round.is_first { "Choose a condition" } else { "Choose the next condition" };
    Caption::new(title, why_chosen(function, round, &all[best]))
        .showing([all[best].candidate.inst], if is_barred { Tone::Problem } else { Tone::Subject })
        .with_exhibit(Exhibit::Candidates { budget: BUDGET as u32, rows })
}

fn why_chosen(
    function: &Function,
    round: &Round,
    Weighed { candidate, trivial, skips_effect, cost, bar }: &Weighed,
) -> String {
    if let Some(Bar { refusal, .. }) = bar {
        return format!("No candidate will do: {}.", refusal.message);
    }
    let (name, place) = (
        candidate.handle(function).mention(function),
        function.block_of(candidate.inst).mention(function),
    );
    let obstacle = match trivial {
        Ok(_) if *skips_effect => {
            return format!(
                "{name} in {place} is not trivial, since a side effect comes first. Forced, the pass moves it out all the same."
            );
        }
        Ok(_) => {
            return format!(
                "{name} in {place} is trivial: it leaves the loop before anything has happened, so no copy is needed."
            );
        }
        Err(obstacle) => why_not_trivial(function, obstacle),
    };
    let mut sentences = Vec::from_iter(what_is_known(function, candidate));
    sentences.push(format!(
        "{name} in {place} is not trivial: {obstacle}. So the loop is copied, at a cost of {}.",
        cost.total()
    ));
    if round.is_first && cost.total() >= BUDGET {
        sentences
            .push(format!("That is past the budget of {BUDGET}, but you asked for this loop."));
    }
    sentences.join(" ")
}

fn what_is_known(function: &Function, candidate: &Candidate) -> Option<String> {
    let condition = candidate.condition(function).mention(function);
    Some(match &candidate.kind {
        Kind::Whole => return None,
        Kind::Leaves { leaves, deciding } => {
            format!(
                "{condition} varies, but {} being {deciding} would decide it.",
                listed(function, leaves)
            )
        }
        Kind::Memory { lasting, .. } => format!(
            "{condition} reads memory, which nothing writes for as long as it is {lasting}."
        ),
        Kind::Implied { bounds: [first, second], .. } => format!(
            "What passed the test against {} passes the one against {} too, if those are in the right order.",
            first.mention(function),
            second.mention(function)
        ),
    })
}

fn row(
    function: &Function,
    round: &Round,
    Weighed { candidate, trivial, skips_effect, cost, bar }: &Weighed,
) -> CandidateRow {
    let why = match (bar, trivial) {
        (Some(Bar { unmet: Requirement::Affordable, .. }), _) => "it is past the budget".into(),
        (Some(Bar { refusal, .. }), _) => refusal.message.clone(),
        (None, Ok(_)) if *skips_effect => "only by force, since a side effect comes first".into(),
        (None, Ok(_)) => "it leaves the loop before anything has happened".into(),
        (None, Err(obstacle)) => why_not_trivial(function, obstacle),
    };
    let handle = candidate.handle(function);
    let name = function[handle].name.to_string();
    let can_be_asked_for =
        round.is_first && bar.as_ref().is_none_or(|bar| bar.unmet == Requirement::Affordable);
    CandidateRow {
        condition: handle.mention(function),
        on: (can_be_asked_for && !name.is_empty()).then_some(name),
        block: function[function.block_of(candidate.inst)].name.to_string(),
        form: form(function, candidate),
        is_trivial: trivial.is_ok(),
        growth: if trivial.is_ok() { 0 } else { cost.growth.min(u32::MAX.into()) as u32 },
        multiplier: cost.multiplier as u32,
        is_chosen: false,
        is_barred: bar.is_some(),
        why,
    }
}

fn form(function: &Function, candidate: &Candidate) -> &'static str {
    match (&candidate.kind, &function[candidate.inst].opcode) {
        (Kind::Leaves { deciding: true, .. }, _) => "or-leaf",
        (Kind::Leaves { .. }, _) => "and-leaf",
        (Kind::Memory { .. }, _) => "partially invariant",
        (Kind::Implied { .. }, _) => "injected",
        (Kind::Whole, Opcode::Branch) => "branch",
        (Kind::Whole, Opcode::Switch) => "switch",
        (Kind::Whole, Opcode::Select) => "select",
        (Kind::Whole, _) => "guard",
    }
}

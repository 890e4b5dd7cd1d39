//! Weighs a loop's candidates, and chooses one.

use super::candidates::{self, Candidate, Kind};
use super::cost::{BUDGET, Cost, costs};
use super::trivial::{FirstIteration, Obstacle};
use super::{Round, narrate};
use crate::analysis::uniformity::uniform_sources;
use crate::analysis::{Area, Loop};
use crate::ir::{Edge, Value};
use crate::trace::Refusal;
use crate::transform::prepare::lcssa::{StrayDebugUses, close_ssa};
use crate::transform::prepare::licm::hoist_for;
use crate::transform::toolkit::{
    Editor, LARGEST_COPY, PassResult, Report, convergence_refusal, copy_refusal, live_out_refusal,
};

pub enum Choice {
    /// With the edges that leave the loop, and will leave from before it.
    Trivial(Candidate, Vec<Edge>),
    Versions(Candidate),
}

pub struct Weighed {
    pub candidate: Candidate,
    /// The exits that can be hoisted, or why it is not trivial.
    pub trivial: Result<Vec<Edge>, Obstacle>,
    /// It counts as trivial only because the pass is forced.
    pub skips_effect: bool,
    pub cost: Cost,
    /// Why it cannot be chosen.
    pub bar: Option<Bar>,
}

#[derive(Clone)]
pub struct Bar {
    pub unmet: Requirement,
    pub refusal: Refusal,
}

/// From the last that is checked to the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Requirement {
    Affordable,
    Copyable,
    Trivial,
    Uniform,
}

impl Requirement {
    fn condition(self) -> &'static str {
        match self {
            Self::Affordable => "The cost is within the budget.",
            Self::Copyable => "The loop may be copied.",
            Self::Trivial => "The condition only leaves the loop, before anything else happens.",
            Self::Uniform => "The condition is uniform: all invocations agree on it.",
        }
    }
}

/// The first round, whose checklist decides whether the pass is refused.
pub fn first(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    round: &Round,
) -> PassResult<Choice> {
    let found = find(editor, id, round);
    let refusal = found.is_empty().then(|| narrate::no_candidate(editor, id, round.named));
    report.forbid(editor, "The loop has a condition that can be decided before it.", refusal)?;
    close(editor, report, id);
    let weighed = weigh(editor, id, round, found);
    if weighed.iter().any(|weighed| matches!(weighed.trivial, Err(Obstacle::Effect(_)))) {
        report.offer_force("hoist the exit above the side effect");
    }
    let best = choose(editor, report, round, weighed);

    let check = |report: &mut Report, requirement: Requirement| {
        let bar = best.bar.clone().filter(|bar| bar.unmet == requirement);
        report.forbid(editor, requirement.condition(), bar.map(|bar| bar.refusal))
    };
    if editor.rules.is_structured() {
        check(report, Requirement::Uniform)?;
        report.explain_last_check(narrate::why_uniform(editor, &best.candidate));
    }
    if round.only_trivial || best.trivial.is_ok() {
        check(report, Requirement::Trivial)?;
    }
    if best.trivial.is_err() {
        check(report, Requirement::Copyable)?;
        check(report, Requirement::Affordable)?;
    }
    Ok(best.into_choice())
}

/// A later round. If it finds nothing, it changes nothing.
pub fn next(editor: &mut Editor, report: &mut Report, id: Loop, round: &Round) -> Option<Choice> {
    editor.preheader(id)?;
    let start = editor.function.mark();
    let weighed = report.quietly(|report| {
        hoist_for(editor, report, id, &candidates::conditions(editor, id, false));
        let found = find(editor, id, round);
        if found.is_empty() {
            return Vec::new();
        }
        close(editor, report, id);
        weigh(editor, id, round, found)
    });
    if weighed.iter().all(|weighed| weighed.bar.is_some()) {
        editor.function.seek(start);
        return None;
    }
    Some(choose(editor, report, round, weighed).into_choice())
}

/// Trivial first, and then the cheapest. Among those that are barred, the one that got furthest. This is a step.
fn choose(
    editor: &Editor,
    report: &mut Report,
    round: &Round,
    mut weighed: Vec<Weighed>,
) -> Weighed {
    let rank = |Weighed { trivial, cost, bar, .. }: &Weighed| {
        let could_be_forced = matches!(trivial, Err(Obstacle::Effect(_)));
        let is_hopeless = bar.is_some() && !could_be_forced;
        (bar.as_ref().map(|bar| bar.unmet), trivial.is_err(), is_hopeless, cost.total())
    };
    let best = (0..weighed.len()).min_by_key(|&index| rank(&weighed[index])).unwrap_or(0);
    report
        .step(editor, &narrate::RANK, |function| narrate::ranked(function, round, &weighed, best));
    weighed.swap_remove(best)
}

impl Weighed {
    fn into_choice(self) -> Choice {
        match self.trivial {
            Ok(exits) => Choice::Trivial(self.candidate, exits),
            Err(_) => Choice::Versions(self.candidate),
        }
    }
}

/// A trivial unswitch moves one exit of the natural loop, so it is that loop that must be closed.
fn close(editor: &mut Editor, report: &mut Report, id: Loop) {
    close_ssa(editor, report, id, &natural_area(editor, id), StrayDebugUses::Poison);
}

fn natural_area(editor: &Editor, id: Loop) -> Area {
    Area::new(editor.function, &editor.analyses.dominators, editor.loop_blocks(id))
}

fn find(editor: &Editor, id: Loop, round: &Round) -> Vec<Candidate> {
    let mut found = candidates::find(editor, id, round.named.is_some());
    found.retain(|candidate| {
        matches!(candidate.kind, Kind::Whole) || !round.spent.contains(&candidate.inst)
    });
    if let Some(named) = round.named {
        keep_named(editor, &mut found, named);
    }
    found
}

fn keep_named(editor: &Editor, found: &mut Vec<Candidate>, named: Value) {
    let function = &*editor.function;
    for candidate in found.iter_mut() {
        if let Kind::Leaves { leaves, .. } = &mut candidate.kind
            && leaves.contains(&named)
        {
            *leaves = vec![named];
        }
    }
    let is_exact = |candidate: &Candidate| candidate.handle(function) == named;
    if found.iter().any(is_exact) {
        return found.retain(is_exact);
    }
    // `on=flag` will do for a branch on `flag != 0`.
    found.retain(|candidate| {
        let test = function.defining_inst(candidate.handle(function));
        test.is_some_and(|test| function[test].arguments().any(|operand| operand == named))
            || candidate.condition(function) == named
    });
}

fn weigh(editor: &Editor, id: Loop, round: &Round, found: Vec<Candidate>) -> Vec<Weighed> {
    let (costs, region) = (costs(editor, id, &found), editor.region(id));
    let is_closed = live_out_refusal(editor, &natural_area(editor, id)).is_none();
    let first_iteration = FirstIteration::new(editor, id, is_closed);
    let mut uncopyable = copy_refusal(editor, id);
    // In a shader the condition is uniform, so all invocations go to the same version.
    if uncopyable.is_none() && !editor.rules.is_structured() {
        uncopyable = convergence_refusal(editor, &region);
    }
    let size = editor.function.insts_in(&region).count();

    let mut weighed = Vec::new();
    for (candidate, cost) in found.into_iter().zip(costs) {
        let trivial = first_iteration.exits(editor, &candidate);
        let bar = if let Some(refusal) = non_uniform(editor, &candidate) {
            Some(Bar { unmet: Requirement::Uniform, refusal })
        } else if let Err(obstacle) = &trivial {
            if round.only_trivial {
                Some(Bar {
                    unmet: Requirement::Trivial,
                    refusal: narrate::not_trivial(editor.function, &candidate, obstacle),
                })
            } else if let Some(refusal) = uncopyable.clone() {
                Some(Bar { unmet: Requirement::Copyable, refusal })
            } else if !is_affordable(editor, round, &candidate, cost, size) {
                Some(Bar {
                    unmet: Requirement::Affordable,
                    refusal: narrate::over_budget(&candidate, cost),
                })
            } else {
                None
            }
        } else {
            None
        };
        let skips_effect = trivial.is_ok() && first_iteration.effect.is_some();
        weighed.push(Weighed { candidate, trivial, skips_effect, cost, bar });
    }
    weighed
}

/// `size` is the loop's number of instructions.
fn is_affordable(
    editor: &Editor,
    round: &Round,
    candidate: &Candidate,
    cost: Cost,
    size: usize,
) -> bool {
    if round.is_first {
        // What the user has named is done at any cost. The limit on growth is checked when it is copied.
        return editor.request.is_named || round.named.is_some() || cost.total() < BUDGET;
    }
    let growth = size * editor.function[candidate.inst].edges.len().max(1);
    cost.total() < BUDGET && growth <= editor.growth_left.min(LARGEST_COPY as usize)
}

/// In a shader, all invocations must agree on the condition.
fn non_uniform(editor: &Editor, candidate: &Candidate) -> Option<Refusal> {
    if !editor.rules.is_structured() {
        return None;
    }
    candidate.inputs(editor.function).into_iter().find_map(|input| {
        let (source, why) =
            uniform_sources(editor.function, editor.environment.globals, input).err()?;
        Some(narrate::not_uniform(editor.function, candidate, input, source, why))
    })
}

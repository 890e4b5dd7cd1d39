//! Weighs a loop's candidates, and chooses one.

use super::candidates::{self, Candidate, Kind};
use super::cost::{BUDGET, Cost, costs};
use super::table::show;
use super::trivial::{FirstIteration, Obstacle};
use super::uniform::{non_uniform, why_uniform};
use crate::analysis::{Area, Loop};
use crate::ir::{Edge, Inst, Set, Value};
use crate::trace::{Mention, Refusal, RefusalClass};
use crate::transform::context::{Context, PassResult};
use crate::transform::lcssa::{StrayDebugUses, close_ssa};
use crate::transform::legality::{
    LARGEST_COPY, convergence_refusal, copy_refusal, live_out_refusal,
};
use crate::transform::licm::hoist_for;
use crate::transform::simplify::preheader;

pub struct Request {
    pub only_trivial: bool,
    pub named: Option<Value>,
    pub is_first: bool,
    /// The branches that have had their turn, but are still there in one version.
    pub spent: Set<Inst>,
}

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
    /// Why it cannot be chosen, with the condition that it fails.
    pub bar: Option<(&'static str, Refusal)>,
}

const IS_UNIFORM: &str = "The condition is uniform: all invocations agree on it.";
const IS_TRIVIAL: &str = "The condition only leaves the loop, before anything else happens.";
const CAN_COPY: &str = "The loop may be copied.";
pub const IS_AFFORDABLE: &str = "The cost is within the budget.";

/// The first round, whose checklist decides whether the pass is refused.
pub fn first(context: &mut Context, id: Loop, request: &Request) -> PassResult<Choice> {
    let found = find(context, id, request);
    let refusal = found.is_empty().then(|| no_candidate(context, id, request));
    context.forbid("The loop has a condition that can be decided before it.", refusal)?;
    close(context, id);
    let mut weighed = weigh(context, id, request, found);
    let best = best_of(&weighed);
    show(context, request, &weighed, best);

    let Weighed { candidate, trivial, bar, .. } = weighed.swap_remove(best);
    let conditions = [
        (IS_UNIFORM, context.language.is_structured()),
        (IS_TRIVIAL, request.only_trivial || trivial.is_ok()),
        (CAN_COPY, trivial.is_err()),
        (IS_AFFORDABLE, trivial.is_err()),
    ];
    for (condition, _) in conditions.into_iter().filter(|it| it.1) {
        context.forbid(condition, bar.clone().filter(|it| it.0 == condition).map(|it| it.1))?;
        if condition == IS_UNIFORM {
            let detail = why_uniform(context, &candidate);
            context.explain_last_check(detail);
        }
    }
    Ok(into_choice(candidate, trivial))
}

/// A later round. If it finds nothing, it changes nothing.
pub fn next(context: &mut Context, id: Loop, request: &Request) -> Option<Choice> {
    preheader(context, id)?;
    let start = context.function.mark();
    let mut weighed = context.quietly(|context| {
        hoist_for(context, id, &candidates::conditions(context, id, false));
        let found = find(context, id, request);
        (!found.is_empty())
            .then(|| close(context, id))
            .map_or(Vec::new(), |()| weigh(context, id, request, found))
    });
    if weighed.iter().all(|it| it.bar.is_some()) {
        context.function.seek(start);
        return None;
    }
    let best = best_of(&weighed);
    show(context, request, &weighed, best);
    let Weighed { candidate, trivial, .. } = weighed.swap_remove(best);
    Some(into_choice(candidate, trivial))
}

fn into_choice(candidate: Candidate, trivial: Result<Vec<Edge>, Obstacle>) -> Choice {
    match trivial {
        Ok(exits) => Choice::Trivial(candidate, exits),
        Err(_) => Choice::Versions(candidate),
    }
}

/// A trivial unswitch moves one exit of the natural loop, so it is that loop that must be closed.
fn close(context: &mut Context, id: Loop) {
    close_ssa(context, id, &natural_area(context, id), StrayDebugUses::Poison);
}

fn natural_area(context: &Context, id: Loop) -> Area {
    Area::new(
        context.function,
        &context.analyses.dominators,
        context.analyses.loops.blocks(context.function, id),
    )
}

fn find(context: &Context, id: Loop, request: &Request) -> Vec<Candidate> {
    let function = &*context.function;
    let mut found = candidates::find(context, id, request.named.is_some());
    found.retain(|it| matches!(it.kind, Kind::Whole) || !request.spent.contains(&it.inst));
    let Some(named) = request.named else { return found };
    for it in &mut found {
        if let Kind::Leaves { leaves, .. } = &mut it.kind
            && leaves.contains(&named)
        {
            *leaves = vec![named];
        }
    }
    // `on=flag` will do for a branch on `flag != 0`.
    let is_near = |value| {
        function
            .defining_inst(value)
            .is_some_and(|it| function[it].arguments().any(|it| it == named))
    };
    let is_exact = found.iter().any(|it| it.handle(function) == named);
    found.retain(|it| {
        if is_exact {
            it.handle(function) == named
        } else {
            is_near(it.handle(function)) || it.condition(function) == named
        }
    });
    found
}

fn no_candidate(context: &Context, id: Loop, request: &Request) -> Refusal {
    let function = &*context.function;
    match request.named {
        Some(value) if context.analyses.loops.defines(function, id, value) => {
            let message = format!(
                "{} may change from one iteration to the next, or cannot safely be computed before the loop",
                value.mention(function)
            );
            Refusal::new(RefusalClass::Illegal, "not-invariant", message)
                .at(function.defining_inst(value))
        }
        Some(value) => Refusal::new(
            RefusalClass::NoCandidate,
            "no-invariant",
            format!("nothing in the loop branches on {}", value.mention(function)),
        ),
        None => {
            let mut message = "every branch, switch and select in it depends on something that may change, or that cannot safely be computed before the loop".to_string();
            if context.language.is_structured() {
                message += ". The branch back to the header does not count: a shader must keep it";
            }
            Refusal::new(RefusalClass::NoCandidate, "no-invariant", message)
                .at([context.header(id)])
        }
    }
}

fn weigh(
    context: &mut Context,
    id: Loop,
    request: &Request,
    found: Vec<Candidate>,
) -> Vec<Weighed> {
    let (costs, region) = (costs(context, id, &found), context.region(id));
    let walk = FirstIteration::new(
        context,
        id,
        live_out_refusal(context, &natural_area(context, id)).is_none(),
    );
    // Invocations that agree on the condition all go to the same version.
    let uncopyable = copy_refusal(context, id).or_else(|| {
        convergence_refusal(context, &region).filter(|_| !context.language.is_structured())
    });
    let size = context.function.insts_in(&region).count();
    let has_budget = !(request.is_first && (context.is_named || request.named.is_some()));
    let weigh = |(candidate, cost): (Candidate, Cost)| {
        let trivial = walk.exits(context, &candidate);
        let bar =
            non_uniform(context, &candidate).map(|it| (IS_UNIFORM, it)).or_else(
                || match &trivial {
                    Ok(_) => None,
                    Err(obstacle) if request.only_trivial => {
                        Some((IS_TRIVIAL, obstacle.refusal(context.function, &candidate)))
                    }
                    Err(_) if uncopyable.is_some() => uncopyable.clone().map(|it| (CAN_COPY, it)),
                    Err(_) => {
                        let is_too_large = !request.is_first
                            && size * context.function[candidate.inst].edges.len().max(1)
                                > context.growth_left.min(LARGEST_COPY as usize);
                        let message = format!(
                            "the cheapest candidate costs {}, and the budget is {BUDGET}",
                            cost.total()
                        );
                        let refusal = Refusal::new(RefusalClass::TooCostly, "over-budget", message)
                            .at([candidate.inst]);
                        (has_budget && cost.total() >= BUDGET || is_too_large)
                            .then_some((IS_AFFORDABLE, refusal))
                    }
                },
            );
        let skips_effect = trivial.is_ok() && walk.effect.is_some();
        Weighed { candidate, trivial, skips_effect, cost, bar }
    };
    let weighed: Vec<Weighed> = found.into_iter().zip(costs).map(weigh).collect();
    if request.is_first && weighed.iter().any(|it| matches!(it.trivial, Err(Obstacle::Effect(_)))) {
        context.offer_force("hoist the exit above the side effect");
    }
    weighed
}

/// Trivial first, and then the cheapest. Among those that are barred, the one that got furthest.
fn best_of(weighed: &[Weighed]) -> usize {
    let rank = |&index: &usize| {
        let Weighed { trivial, cost, bar, .. } = &weighed[index];
        let distance = bar.as_ref().map(|it| {
            [IS_AFFORDABLE, CAN_COPY, IS_TRIVIAL]
                .iter()
                .position(|&other| other == it.0)
                .unwrap_or(3)
        });
        (
            distance,
            trivial.is_err(),
            !matches!(trivial, Err(Obstacle::Effect(_))) && bar.is_some(),
            cost.total(),
        )
    };
    (0..weighed.len()).min_by_key(rank).unwrap_or(0)
}

//! `unroll-and-jam`: unrolls an outer loop, and fuses the copies of the loops in it.

mod fuse;
mod legality;
mod operands;
mod partition;
mod preparation;
mod tones;

use super::Invocation;
use super::cloner::{Cloner, Pattern, Version};
use super::context::{Context, PassResult};
use super::copy_loop::{check, close};
use super::counting::find_test;
use super::fold::fold_branches;
use super::legality::check_growth;
use super::promises::revise_loop_hints;
use super::remainder::Remainder;
use super::site::Site;
use crate::analysis::Loop;
use crate::analysis::dependence::{Budget, Hazard, Nest};
use crate::analysis::induction::{ExitTest, Streak};
use crate::ir::{Change, Edge};
use crate::trace::{
    Exhibit, Mention, Narration, Phase, Refusal, RefusalClass, Tone, counted, listed,
};
pub use legality::check_depth;
use operands::Operands;
use partition::{Part, partition};
pub use preparation::prepare_nest;
use tones::Tones;

const UPSTREAM: &str = "LLVM: UnrollAndJamLoop";
const PARTITION: Phase = Phase::new("partition", "LLVM: partitionLoopBlocks");
const DEPENDENCES: Phase = Phase::new("check-dependences", "LLVM: isSafeToUnrollAndJam");
const DROP: Phase = Phase::new("drop-outer-loop", UPSTREAM);

/// The picture has a budget of its own, so that recording cannot change a verdict.
const STEPS_FOR_THE_PICTURE: Budget = Budget(40_000);

/// What the checks have found out.
struct Plan {
    test: ExitTest,
    factor: u32,
    parts: Vec<Part>,
    tones: Tones,
    operands: Operands,
}

/// The exits that are sure to be taken the first time, so that their loops never go round.
struct FirstExits {
    main: Option<Edge>,
    remainder: Option<Edge>,
}

pub fn run(context: &mut Context, id: Loop, invocation: &Invocation) -> PassResult {
    if invocation.count == 1 {
        context.notes.push("One copy leaves nothing to jam.".into());
        return Ok(());
    }
    let inner = context
        .analyses
        .loops
        .outer_first(context.analyses.loops.blocks(context.function, id).into_iter())
        .split_off(1);
    let header = context.header(id);
    let refusal = inner.is_empty().then(|| {
        Refusal::new(RefusalClass::NoCandidate, "no-inner-loop", "there is no loop inside this one")
            .at([header])
    });
    context.forbid("The loop holds another loop.", refusal)?;
    check_depth(context, id, &inner)?;
    check(
        context,
        id,
        "Unroll-and-jam unrolls an outer loop and fuses the copies of its inner loop, so that one inner iteration serves several outer ones.",
    )?;
    prepare_nest(context, id, &inner);
    let plan = plan(context, id, &inner, invocation.count)?;
    jam(context, id, &plan)
}

fn plan(context: &mut Context, id: Loop, inner: &[Loop], count: u32) -> PassResult<Plan> {
    let test = find_test(context, id)?;
    let factor = test.trip_count().map_or(count, |trips| trips.min(count.into()) as u32);
    let too_few = (factor < 2).then(|| {
        Refusal::new(RefusalClass::NoCandidate, "too-few-trips", "it makes fewer than 2 trips")
            .at([test.leave])
    });
    context.forbid("The outer loop has iterations to jam.", too_few)?;
    if factor < count {
        context
            .notes
            .push(format!("The outer loop makes only {factor} trips, so that is the factor."));
    }
    let parts = partition(context, id, test.leave);
    let parts = context.require("The outer loop's test is the nest's only way out.", parts)?;
    let tones = Tones::new(context, id, inner[0]);
    context.step(&PARTITION, |function| {
        let [fore, sub, aft] = [Tone::Fore, Tone::Sub, Tone::Aft].map(|tone| listed(function, tones.with(tone)));
        let text = format!("An outer iteration has three parts. Fore ({fore}) comes before the inner loop, Sub ({sub}) is that loop, and Aft ({aft}) comes after it.");
        ("Partition into Fore, Sub and Aft".into(), tones.paint(text.into(), &[&Version::original()]))
    });

    let blocks = context.analyses.loops.blocks(context.function, id);
    context.forbid(
        "Nothing but loads and stores has an effect.",
        legality::effect_refusal(context, id, &blocks),
    )?;
    context.forbid(
        "Each inner loop makes the same trips in every outer iteration.",
        legality::control_refusal(context, id, &parts, inner),
    )?;
    let operands = context.require(
        "What the next outer iteration starts from can be computed in Fore.",
        Operands::find(context, id, &parts),
    )?;
    let plan = Plan { test, factor, parts, tones, operands };
    check_dependences(context, id, inner[0], &plan).map(|()| plan)
}

fn check_dependences(context: &mut Context, id: Loop, inner: Loop, plan: &Plan) -> PassResult {
    let ranks = plan
        .parts
        .iter()
        .enumerate()
        .flat_map(|(rank, part)| part.blocks.iter().map(move |&block| (block, rank)));
    let budget = context.solver_budget;
    let mut nest = Nest::new(
        context.aliasing(id),
        context.environment,
        id,
        budget,
        plan.factor,
        ranks.collect(),
    );
    let hazard = nest.gravest_hazard();
    let is_legal_within_rows =
        matches!(hazard, Some(Hazard::PastRow { .. } | Hazard::Undecided(_)))
            && nest.is_legal_within_rows();
    let budget = nest.budget();
    let space = context.recorder.is_on().then(|| {
        nest.set_budget(STEPS_FOR_THE_PICTURE);
        nest.space(inner, hazard.as_ref())
    });
    context.solver_budget = budget;
    let refusal = hazard
        .as_ref()
        .map(|it| legality::dependence_refusal(context, id, it, is_legal_within_rows));
    context.step(&DEPENDENCES, |_| {
        let rule = format!("Jamming runs {} outer iterations side by side. That is right if no two of their accesses to one cell change order.", plan.factor);
        let verdict = refusal.as_ref().map_or(" None do.".into(), |it| format!(" But {}.", it.message));
        let mut narration = Narration::from(rule + &verdict).showing(refusal.iter().flat_map(|it| it.evidence.clone()), Tone::Problem);
        narration.exhibit = space.map(Exhibit::Iterations);
        ("Check the dependences".into(), narration)
    });
    const CONDITION: &str = "No dependence is reversed.";
    match refusal {
        Some(refusal) if context.is_forced => {
            let witness = hazard
                .as_ref()
                .and_then(Hazard::witness)
                .filter(|_| refusal.class == RefusalClass::Illegal);
            context.witness = witness.map(|witness| witness.inputs(context.function));
            context.note_forced(format!("the nest was jammed although {}", refusal.message));
            context.checklist.push(crate::trace::Check::new(CONDITION, Some(refusal)));
            Ok(())
        }
        refusal => {
            refusal.iter().for_each(|_| context.offer_force("jam it anyway"));
            context.quietly(|context| context.forbid(CONDITION, refusal))
        }
    }
}

/// The copy that keeps the outer test, if the trip count is a multiple of the factor and that
/// copy's test comes first or last of all.
fn copy_with_test(context: &Context, plan: &Plan) -> Option<usize> {
    let Plan { test, parts, .. } = plan;
    let (Streak::Exactly(passes), factor) = (test.comparison.streak()?, u128::from(plan.factor))
    else {
        return None;
    };
    match parts[parts.len() - 1].exits[0] == test.stay {
        true => ((passes + 1) % factor == 0).then_some(plan.factor as usize - 1),
        // With one group, the loop is to go. Then a copy must make its last, failing test.
        false => (passes % factor == 0
            && passes > factor
            && parts[0].blocks.contains(&context.function[test.stay].from))
        .then_some(0),
    }
}

fn jam(context: &mut Context, id: Loop, plan: &Plan) -> PassResult {
    let Plan { test, factor, parts, .. } = plan;
    let (header, kept) = (context.header(id), copy_with_test(context, plan));
    check_growth(context, &context.region(id), u64::from(*factor) - u64::from(kept.is_some()))?;
    let mut site = close(context, id);
    let mut cloner = Cloner::of_loop(context, id, Pattern::Unroll);
    let remainder = kept
        .is_none()
        .then(|| Remainder::build(context, &mut site, id, test, *factor))
        .transpose()?;
    let blocks = context.analyses.loops.blocks(context.function, id);
    revise_loop_hints(context, &blocks, Change::Reorder);
    plan.operands.move_to_fore(context, parts);
    cloner.run(context, &mut site, "jam", factor - 1)?;
    cloner.clean_up(context, &mut site);

    let exits = match &remainder {
        Some(remainder) => attach_remainder(context, &mut site, &cloner, remainder, plan),
        None => keep_one_test(context, &mut site, &cloner, kept, plan),
    };
    fuse::fuse(context, &mut site, &cloner, parts, &plan.tones);
    drop_outer_loop(context, &mut site, &exits);
    site.finish(context, |function| {
        let rest = remainder
            .filter(|_| exits.remainder.is_none())
            .map(|it| it.cloner.version(1).block(header).mention(function));
        let rest = rest.map_or(String::new(), |name| {
            format!(" The remainder loop at {name} does what is left over.")
        });
        format!(
            "Each inner iteration now does the work of {}.{rest}",
            counted(*factor as usize, "outer iteration")
        )
    })
}

fn attach_remainder(
    context: &mut Context,
    site: &mut Site,
    cloner: &Cloner,
    remainder: &Remainder,
    plan: &Plan,
) -> FirstExits {
    let test = &plan.test;
    let leave = remainder.attach(context, site, cloner, test);
    let has_one_group =
        context.function.int(remainder.rounds) == Some(0) && test.trip_count().is_some();
    let is_idle = test.comparison.streak() == Some(Streak::Exactly(plan.factor.into()));
    FirstExits {
        main: has_one_group.then_some(leave),
        remainder: is_idle.then(|| remainder.cloner.version(1).edge(test.leave)),
    }
}

fn keep_one_test(
    context: &mut Context,
    site: &mut Site,
    cloner: &Cloner,
    kept: Option<usize>,
    plan: &Plan,
) -> FirstExits {
    let others = (0..plan.factor as usize).filter(|&it| Some(it) != kept);
    let passing = Vec::from_iter(others.map(|it| cloner.version(it).edge(plan.test.stay)));
    fold_branches(context, site, &passing, |_| {
        "The trip count is a multiple of the factor, so one test for each group is enough, and no remainder loop is needed.".into()
    });
    let ending = kept.filter(|_| plan.test.trip_count() == Some(plan.factor.into()));
    FirstExits { main: ending.map(|it| cloner.version(it).edge(plan.test.leave)), remainder: None }
}

fn drop_outer_loop(context: &mut Context, site: &mut Site, exits: &FirstExits) {
    let taken = Vec::from_iter(exits.main.into_iter().chain(exits.remainder));
    if taken.is_empty() {
        return;
    }
    context.quietly(|context| fold_branches(context, site, &taken, |_| String::new()));
    context.step(&DROP, |_| {
        let text = "There is only one group of outer iterations, so the jammed loop never goes round. Its back edge goes, and its phis are their first values.";
        ("Drop the outer loop".into(), text.to_string().into())
    });
}

//! `split`: a copy of the loop runs some iterations, and hands over to the original for the rest.

use super::Invocation;
use super::context::{Context, PassResult};
use super::copy_loop::{check, close};
use super::counting::{Quota, compute_quota, count_trips, prepare};
use super::fold::{decide, fold_branches, outcome};
use super::legality::{check_growth, check_no_convergence};
use super::simplify::canonicalize;
use super::site::Site;
use super::twins::{HandOver, copy_behind, fork, retire_countdowns};
use crate::analysis::Loop;
use crate::analysis::induction::{Flip, Streak};
use crate::ir::{Block, Edge, Inst, Opcode};
use crate::trace::{Mention, Narration, Phase, Refusal, RefusalClass, Tone, counted};

const FIND: Phase = Phase::new("find-flip", "SPIRV-Tools: LoopPeelingInfo");

const GOAL: &str =
    "Splitting shares a loop’s iterations between a copy, which runs first, and the original.";

/// What the split decides.
struct Decided {
    /// The exit tests that always pass in the first loop.
    passing: Vec<Edge>,
    /// A comparison, and its result in all of the first loop and all of the second.
    flip: Option<(Inst, [Option<bool>; 2])>,
    why: &'static str,
}

pub fn run(context: &mut Context, id: Loop, invocation: &Invocation) -> PassResult {
    check(context, id, GOAL)?;
    check_growth(context, &context.region(id), 1)?;
    match invocation.count {
        _ if !invocation.has("count") => split_at_flip(context, id),
        count if invocation.has("last") => split_off_last(context, id, count),
        count => split_off_first(context, id, count),
    }
}

fn split_off_first(context: &mut Context, id: Loop, count: u32) -> PassResult {
    canonicalize(context, id);
    let decided = Decided {
        passing: tests_passed(context, id, count.into()),
        flip: None,
        why: "The trip count is known, so the exit test always passes in the first loop.",
    };
    let site = close(context, id);
    let rounds = context.function.create_int(&context.language.int_type(32), u128::from(count) - 1);
    let result = format!("its first {}", counted(count as usize, "iteration"));
    split(context, id, site, Quota { guard: None, rounds }, &decided, &result).map(drop)
}

/// The exit tests that are known to pass in each of the first `count` iterations.
fn tests_passed(context: &Context, id: Loop, count: u128) -> Vec<Edge> {
    let tests = context.induction(id).exit_tests(id);
    tests.iter().filter_map(|test| outcome(test, count - 1).filter(|&it| it == test.stay)).collect()
}

fn split_off_last(context: &mut Context, id: Loop, count: u32) -> PassResult {
    let test = count_trips(context, id)?;
    let too_few = test.trip_count().filter(|&trips| trips <= count.into()).map(|trips| {
        let message = format!("it makes only {}", counted(trips as usize, "trip"));
        Refusal::new(RefusalClass::NoCandidate, "too-few-trips", message).at([test.leave])
    });
    context.forbid("The loop has more iterations than are to be split off.", too_few)?;
    check_no_convergence(context, id, &test.comparison)?;
    let site = close(context, id);
    let (least, last) =
        (u128::from(count) + u128::from(!test.is_at_bottom), counted(count as usize, "iteration"));
    let purpose = format!("The first loop is to stop {last} early.");
    let quota =
        compute_quota(context, id, &test.comparison, [least, 1], test.is_only_way_out, &purpose)?;
    let decided = Decided {
        passing: vec![test.stay],
        flip: None,
        why: "The first loop stops before its old test can fail.",
    };
    context.successor =
        Some(split(context, id, site, quota, &decided, &format!("all but the last {last}"))?);
    Ok(())
}

fn split_at_flip(context: &mut Context, id: Loop) -> PassResult {
    prepare(context, id, |context| {
        let (function, blocks) = (&*context.function, context.region(id));
        let compares = function
            .insts_in(&blocks)
            .filter(|&it| matches!(function[it].opcode, Opcode::Compare(_)));
        compares.map(|it| function.result(it)).collect()
    });
    let flip = context.induction(id).best_flip(id).ok_or_else(|| {
        let message =
            "no branch within the loop compares a counter with a value that it passes on the way";
        Refusal::new(RefusalClass::NoCandidate, "no-flip", message).at([context.header(id)])
    });
    let Flip { compare, at_first, comparison, is_final } =
        context.require("A branch flips at a point that can be worked out.", flip)?;
    check_no_convergence(context, id, &comparison)?;
    let question = comparison.show(&context.induction(id));
    context.step(&FIND, |function| {
        let end = if is_final { "from then on" } else { "in the next iteration, though it may flip back" };
        let text = format!("In iteration k, counted from 0, {} is {at_first} for as long as `{question}`. It is {} {end}.", compare.mention(function), !at_first);
        ("Find where a condition flips".into(), Narration::from(text).showing([compare], Tone::Subject))
    });

    let passing = match comparison.streak() {
        Some(Streak::Exactly(count @ 1..)) => tests_passed(context, id, count),
        _ => Vec::new(),
    };
    let site = close(context, id);
    let quota = compute_quota(
        context,
        id,
        &comparison,
        [1, 1],
        false,
        "The first loop is to run until the flip.",
    )?;
    let why = match is_final {
        true => {
            "The condition comes out one way in all of the first loop, and the other way in all of the second."
        }
        false => {
            "The condition comes out one way in all of the first loop. In the second it may change, and stays."
        }
    };
    let flip = Some((compare, [Some(at_first), is_final.then_some(!at_first)]));
    split(
        context,
        id,
        site,
        quota,
        &Decided { passing, flip, why },
        "the iterations before the flip",
    )
    .map(drop)
}

/// Returns the header of the first loop.
fn split(
    context: &mut Context,
    id: Loop,
    mut site: Site,
    quota: Quota,
    decided: &Decided,
    share: &str,
) -> PassResult<Block> {
    let (header, blocks) = (context.header(id), context.region(id));
    let phis: Vec<Inst> = context.function.phis(header).collect();
    let entering = context.entering_edges(id);
    let fork = fork(context, &mut site, entering[0], quota.guard, ["first", "second"], None);
    let cloner = copy_behind(context, &mut site, &blocks, fork.first, "split")?;
    let versions = [cloner.version(1), cloner.version(0)];
    let leave = HandOver { fork, phis: &phis, versions, rounds: quota.rounds, defers_test: false }
        .attach(context, &mut site);

    let mut taken: Vec<Edge> = decided.passing.iter().map(|&edge| versions[0].edge(edge)).collect();
    for (index, version) in versions.iter().enumerate() {
        if let Some((compare, Some(result))) =
            decided.flip.map(|(compare, results)| (compare, results[index]))
        {
            taken.extend(decide(context.function, version.inst(compare), result));
        }
    }
    fold_branches(context, &mut site, &taken, |_| decided.why.into());
    let has_retired = retire_countdowns(context, fork.first, leave, quota.rounds);
    if has_retired {
        site.repair(context);
    }
    site.finish(context, |function| {
        let [first, second] = versions.map(|it| it.block(header).mention(function));
        let retired = if has_retired {
            " The copy no longer tests its old countdown, so one subtraction replaces that."
        } else {
            ""
        };
        format!(
            "The copy at {first} runs {share}, and the original at {second} runs the rest.{retired}"
        )
    })?;
    Ok(versions[0].block(header))
}

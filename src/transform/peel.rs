//! `peel`: the first or the last iterations as straight copies.

use super::cloner::{Cloner, Pattern};
use super::context::{Context, PassResult};
use super::copy_loop::{check, close};
use super::counting::{Quota, compute_quota, count_trips};
use super::fold::{fold_branches, known_outcomes};
use super::legality::{check_growth, check_no_convergence};
use super::simplify::canonicalize;
use super::site::Site;
use super::twins::{HandOver, fork};
use super::{Invocation, unroll};
use crate::analysis::Loop;
use crate::analysis::induction::ExitTest;
use crate::ir::Inst;
use crate::trace::{Mention, counted};

pub fn run(context: &mut Context, id: Loop, invocation: &Invocation) -> PassResult {
    let peel = if invocation.has("last") { peel_last } else { peel_first };
    peel(context, id, invocation.count)
}

fn peel_first(context: &mut Context, id: Loop, count: u32) -> PassResult {
    check(
        context,
        id,
        "Peeling runs a loop’s first iterations as straight copies of its body, ahead of the loop.",
    )?;
    check_growth(context, &context.region(id), count.into())?;
    canonicalize(context, id);
    let (header, tests) = (context.header(id), context.induction(id).exit_tests(id));

    // Control enters the first copy, and each copy goes on to the next instead of repeating.
    let mut cloner = Cloner::of_loop(context, id, Pattern::Peel);
    cloner.classify_edges(context);
    let mut site = close(context, id);
    cloner.run(context, &mut site, "peel", count)?;
    cloner.clean_up(context, &mut site);

    fold_branches(context, &mut site, &known_outcomes(cloner.copies(), &tests), |_| {
        "The counter’s start, step and bound are known, so each copy knows which way its exit test goes.".into()
    });
    site.finish(context, |function| match (function[header].is_attached, count) {
        (false, _) => {
            "The copies do all the iterations that there are, so the loop is gone.".into()
        }
        (_, 1) => format!(
            "The first iteration now runs in the copy, and the loop at {} does the rest.",
            header.mention(function)
        ),
        _ => format!(
            "The first {count} iterations now run in the copies, and the loop at {} does the rest.",
            header.mention(function)
        ),
    })
}

fn peel_last(context: &mut Context, id: Loop, count: u32) -> PassResult {
    check(
        context,
        id,
        "Peeling from the end stops a loop early, and runs its last iterations as straight copies.",
    )?;
    let test = count_trips(context, id)?;
    if test.trip_count().is_some_and(|trips| trips <= count.into()) {
        context
            .notes
            .push("The loop has no more iterations than that, so all become copies.".into());
        return unroll::unroll_fully(context, id, &test);
    }
    check_no_convergence(context, id, &test.comparison)?;
    // One more copy makes the test that fails, or stays a loop in case the counter wraps.
    let copies = u64::from(count) + u64::from(!(test.is_at_bottom && test.is_exact()));
    check_growth(context, &context.region(id), copies)?;

    let header = context.header(id);
    let mut site = close(context, id);
    let quota = count_main_trips(context, id, &test, count)?;
    let cloner = copy_tail(context, &mut site, id, quota, copies as u32)?;
    fold_tail_tests(context, &mut site, &cloner, &test);
    site.finish(context, |function| {
        format!(
            "The loop at {} leaves its last {} to the copies after it.",
            header.mention(function),
            if count == 1 { "iteration".into() } else { format!("{count} iterations") }
        )
    })
}

/// How often the loop goes round, if it leaves `count` iterations to the copies.
fn count_main_trips(
    context: &mut Context,
    id: Loop,
    test: &ExitTest,
    count: u32,
) -> PassResult<Quota> {
    let least = u128::from(count) + u128::from(!test.is_at_bottom);
    let purpose = format!("The loop is to stop {} early.", counted(count as usize, "iteration"));
    compute_quota(context, id, &test.comparison, [least, 1], test.is_only_way_out, &purpose)
}

/// The loop hands over to the copies once it has done its quota.
fn copy_tail(
    context: &mut Context,
    site: &mut Site,
    id: Loop,
    quota: Quota,
    copies: u32,
) -> PassResult<Cloner> {
    let blocks = context.region(id);
    let phis: Vec<Inst> = context.function.phis(context.header(id)).collect();
    let (entering, back) = context.analyses.loops.header_edges(context.function, id);
    let latch = context.function[back[0]].from;
    let fork = fork(context, site, entering[0], quota.guard, ["main", "tail"], Some(latch));
    let mut cloner = Cloner::with_pattern(&blocks, Pattern::Tail, vec![fork.second], back);
    cloner.run(context, site, "last", copies)?;
    let versions = [cloner.version(0), cloner.version(1)];
    HandOver { fork, phis: &phis, versions, rounds: quota.rounds, defers_test: false }
        .attach(context, site);
    cloner.clean_up(context, site);
    Ok(cloner)
}

fn fold_tail_tests(context: &mut Context, site: &mut Site, cloner: &Cloner, test: &ExitTest) {
    let (last, earlier) = cloner.copies().split_last().expect("there is at least one copy");
    let mut decided = vec![test.stay];
    if test.is_exact() {
        decided.push(last.edge(test.leave));
    }
    if test.trip_count().is_some() {
        decided.extend(earlier.iter().map(|copy| copy.edge(test.stay)));
    }
    fold_branches(context, site, &decided, |_| {
        let end = if test.is_exact() {
            "and in the last copy it must fail"
        } else {
            "but the counter may wrap around, so the last copy stays a loop"
        };
        format!("The loop now stops before its old test can fail, {end}.")
    });
}

//! `unroll`: several copies of the body in one loop, or one for each iteration and no loop.

use super::Invocation;
use super::cloner::{Cloner, Pattern};
use super::context::{Context, PassResult};
use super::copy_loop::{check, close};
use super::counting::count_trips;
use super::fold::{fold_branches, known_outcomes};
use super::legality::{check_copyable, check_growth, convergence_refusal};
use super::remainder::Remainder;
use super::simplify::canonicalize;
use crate::analysis::Loop;
use crate::analysis::induction::{ExitTest, Streak};
use crate::ir::Edge;
use crate::trace::{Mention, Refusal, RefusalClass};

pub fn run(context: &mut Context, id: Loop, invocation: &Invocation) -> PassResult {
    match invocation.count {
        _ if invocation.has("full") => unroll_to_the_end(context, id),
        1 => {
            context.notes.push("A loop holds one copy of its body already.".into());
            Ok(())
        }
        count if invocation.has("runtime") => unroll_with_remainder(context, id, count),
        count => unroll_by(context, id, count),
    }
}

fn unroll_to_the_end(context: &mut Context, id: Loop) -> PassResult {
    check(context, id, "Full unrolling replaces a loop by one straight copy for each iteration.")?;
    let test = count_trips(context, id)?;
    unroll_fully(context, id, &test)
}

fn unroll_by(context: &mut Context, id: Loop, count: u32) -> PassResult {
    let goal = "Unrolling chains copies of a loop’s body, so that one trip around it does several iterations.";
    let back = context.analyses.loops.header_edges(context.function, id).1;
    check_copyable(context, &context.area_of(id), &back, goal)?;
    check_growth(context, &context.region(id), u64::from(count) - 1)?;
    canonicalize(context, id);
    unroll_in_place(context, id, count)
}

fn unroll_in_place(context: &mut Context, id: Loop, count: u32) -> PassResult {
    let (header, tests) = (context.header(id), context.induction(id).exit_tests(id));
    // The original goes on to the first copy, and the last copy comes back to the original.
    let mut cloner = Cloner::of_loop(context, id, Pattern::Unroll);
    cloner.classify_edges(context);
    let mut site = close(context, id);
    cloner.run(context, &mut site, "unroll", count - 1)?;
    cloner.clean_up(context, &mut site);

    // Version v does iterations v, v + N, v + 2N and so on, so only one version sees a test fail.
    let decide = |test: &ExitTest, version: u32| match test.comparison.streak()? {
        Streak::Exactly(passes) if passes == version.into() => Some(test.leave),
        Streak::Exactly(passes) if passes % u128::from(count) != version.into() => Some(test.stay),
        _ => None,
    };
    let pairs = (0..count).flat_map(|version| tests.iter().map(move |test| (test, version)));
    let decided: Vec<Edge> = pairs
        .filter_map(|(test, it)| Some(cloner.version(it as usize).edge(decide(test, it)?)))
        .collect();
    fold_branches(context, &mut site, &decided, |_| {
        "The trip count is known, and so is the one copy in which the loop ends. In the others, the test always passes.".into()
    });
    let is_loop = context.analyses.loops.headed_by(header).is_some();
    site.finish(context, |function| match (is_loop, decided.is_empty()) {
        (false, _) => "The copies do all the iterations that there are, so the loop is gone.".into(),
        (_, true) => format!("One trip around {} now does up to {count} iterations. Every copy kept its exit test, so any trip count works.", header.mention(function)),
        (_, false) => format!("One trip around {} now does up to {count} iterations.", header.mention(function)),
    })
}

/// Peels every iteration in which `test` passes. The original is left with the one in which it fails.
pub fn unroll_fully(context: &mut Context, id: Loop, test: &ExitTest) -> PassResult {
    let passes = match test.comparison.streak() {
        Some(Streak::Exactly(passes)) => Ok(passes),
        _ => {
            let count = context.induction(id).summarize(id).trip_count;
            let count = count.map_or(String::new(), |it| format!(", `{}`,", it.value));
            let message = format!("the trip count{count} is known only at run time");
            Err(Refusal::new(RefusalClass::Unproven, "variable-trip-count", message)
                .at([test.leave]))
        }
    };
    let passes = context.require("The trip count is a constant.", passes)?;
    check_growth(context, &context.region(id), passes as u64)?;
    let tests = context.induction(id).exit_tests(id);
    let mut cloner = Cloner::of_loop(context, id, Pattern::Peel);
    let mut site = close(context, id);
    if passes > 0 {
        cloner.run(context, &mut site, "iter", passes as u32)?;
        cloner.clean_up(context, &mut site);
    }
    let versions = cloner.copies().iter().chain([cloner.version(0)]);
    fold_branches(context, &mut site, &known_outcomes(versions, &tests), |_| {
        "Each copy is one known iteration, in which the exit test passes. The original is left with the one in which it fails, so its back edge goes.".into()
    });
    site.finish(context, |_| {
        "No loop is left. `cleanup` can now work out the counter’s value in each copy.".into()
    })
}

fn unroll_with_remainder(context: &mut Context, id: Loop, count: u32) -> PassResult {
    check(
        context,
        id,
        "Runtime unrolling counts the iterations first, so that a group of copies needs only one test.",
    )?;
    let test = count_trips(context, id)?;
    let (header, blocks, factor) = (context.header(id), context.region(id), u128::from(count));
    if test.trip_count().is_some_and(|trips| trips % factor == 0 || trips < factor) {
        context.notes.push("The trip count is known, and needs no remainder loop.".into());
        check_growth(context, &blocks, u64::from(count) - 1)?;
        return unroll_in_place(context, id, count);
    }
    context.forbid(
        "A remainder loop would part no threads that must run together.",
        convergence_refusal(context, &blocks),
    )?;
    check_growth(context, &blocks, count.into())?;

    let mut site = close(context, id);
    let mut main = Cloner::of_loop(context, id, Pattern::Unroll);
    let remainder = Remainder::build(context, &mut site, id, &test, count)?;
    main.run(context, &mut site, "unroll", count - 1)?;
    main.clean_up(context, &mut site);
    remainder.attach(context, &mut site, &main, &test);
    site.finish(context, |function| {
        let [main, rest] = [header, remainder.cloner.version(1).block(header)].map(|it| it.mention(function));
        format!("The main loop at {main} does {count} iterations for each test. The remainder loop at {rest} does what is left.")
    })
}

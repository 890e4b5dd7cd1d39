//! `unroll`: loop unrolling (Bacon, Graham and Sharp, "Compiler Transformations for High-Performance
//! Computing", 1994; LLVM's LoopUnroll). One trip around the loop does several iterations.
//!
//! ```text
//! for (; i < n; i++) f(i);
//!
//! by 2:       for (; i < n; i += 2) { f(i); if (i + 1 >= n) break; f(i + 1); }
//! runtime:    for (; i + 1 < n; i += 2) { f(i); f(i + 1); }  for (; i < n; i++) f(i);
//! full:       f(0); f(1); f(2);                              // if n is 3
//! ```

mod narrate;

use crate::analysis::Loop;
use crate::analysis::induction::{ExitCount, ExitTest};
use crate::ir::Edge;
use crate::transform::prepare::{canonicalize, close_loop, count_trips};
use crate::transform::toolkit::{
    Cloner, Editor, PassResult, Pattern, Remainder, Report, check_copyable, check_copyable_moving,
    check_growth, convergence_refusal, fold_branches, known_outcomes,
};

pub fn unroll_by(editor: &mut Editor, report: &mut Report, id: Loop, count: u32) -> PassResult {
    if count == 1 {
        report.note(narrate::ONE_COPY_ALREADY);
        return Ok(());
    }
    check_copyable_moving(editor, report, id, &editor.back_edges(id), narrate::GOAL)?;
    check_growth(editor, report, &editor.region(id), u64::from(count) - 1)?;
    canonicalize(editor, report, id);
    chain_copies(editor, report, id, count)
}

/// The original goes on to the first copy, and the last copy comes back to the original.
fn chain_copies(editor: &mut Editor, report: &mut Report, id: Loop, count: u32) -> PassResult {
    let (header, tests) = (editor.header(id), editor.induction(id).exit_tests(id));
    let mut cloner = Cloner::of_loop(editor, id, Pattern::Unroll);
    cloner.classify_edges(editor, report);
    let mut update = close_loop(editor, report, id);
    cloner.run(editor, report, &mut update, "unroll", count - 1)?;
    cloner.clean_up(editor, report, &mut update);

    let mut decided = Vec::new();
    for (version, index) in cloner.versions().iter().zip(0..) {
        let edges = tests.iter().filter_map(|test| outcome_in_version(test, index, count));
        decided.extend(edges.map(|edge| version.edge(edge)));
    }
    fold_branches(editor, report, &mut update, &decided, narrate::ONE_COPY_ENDS_IT);
    let is_loop = editor.analyses.loops.headed_by(header).is_some();
    update.finish(editor, report, |function| {
        if is_loop {
            narrate::unrolled(function, header, count, &decided)
        } else {
            narrate::LOOP_IS_GONE.into()
        }
    })
}

/// Version v does iterations v, v + N, v + 2N and so on, so only one version sees a test fail.
fn outcome_in_version(test: &ExitTest, version: u128, count: u32) -> Option<Edge> {
    match test.comparison.exit_count()? {
        ExitCount::Exactly(passes) if passes == version => Some(test.leave),
        ExitCount::Exactly(passes) if passes % u128::from(count) != version => Some(test.stay),
        _ => None,
    }
}

pub fn unroll_with_remainder(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    count: u32,
) -> PassResult {
    if count == 1 {
        report.note(narrate::ONE_COPY_ALREADY);
        return Ok(());
    }
    check_copyable(editor, report, id, narrate::GOAL_AT_RUN_TIME)?;
    let test = count_trips(editor, report, id)?;
    let (header, blocks, factor) = (editor.header(id), editor.region(id), u128::from(count));
    if test.trip_count().is_some_and(|trips| trips % factor == 0 || trips < factor) {
        report.note(narrate::NEEDS_NO_REMAINDER);
        check_growth(editor, report, &blocks, u64::from(count) - 1)?;
        return chain_copies(editor, report, id, count);
    }
    let refusal = convergence_refusal(editor, &blocks);
    report.forbid(
        editor,
        "A remainder loop would part no threads that must run together.",
        refusal,
    )?;
    check_growth(editor, report, &blocks, count.into())?;

    let mut update = close_loop(editor, report, id);
    let mut main = Cloner::of_loop(editor, id, Pattern::Unroll);
    let remainder = Remainder::build(editor, report, &mut update, id, &test, count)?;
    main.run(editor, report, &mut update, "unroll", count - 1)?;
    main.clean_up(editor, report, &mut update);
    remainder.attach(editor, report, &mut update, &main, &test);
    let rest = remainder.cloner.copy().block(header);
    update.finish(editor, report, |function| {
        narrate::unrolled_with_remainder(function, header, rest, count)
    })
}

pub fn unroll_to_the_end(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    check_copyable(editor, report, id, narrate::GOAL_OF_FULL)?;
    let test = count_trips(editor, report, id)?;
    unroll_fully(editor, report, id, &test)
}

/// Peels every iteration in which `test` passes. The original is left with the one in which it fails.
pub fn unroll_fully(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    test: &ExitTest,
) -> PassResult {
    let passes = match test.comparison.exit_count() {
        Some(ExitCount::Exactly(passes)) => Ok(passes),
        _ => Err(narrate::variable_trip_count(editor, id, test)),
    };
    let passes = report.require(editor, "The trip count is a constant.", passes)?;
    check_growth(editor, report, &editor.region(id), passes as u64)?;
    let tests = editor.induction(id).exit_tests(id);
    let mut cloner = Cloner::of_loop(editor, id, Pattern::Peel);
    let mut update = close_loop(editor, report, id);
    if passes > 0 {
        cloner.run(editor, report, &mut update, "iter", passes as u32)?;
        cloner.clean_up(editor, report, &mut update);
    }
    let decided = known_outcomes(cloner.copies().iter().chain([cloner.original()]), &tests);
    fold_branches(editor, report, &mut update, &decided, narrate::EACH_COPY_IS_KNOWN);
    update.finish(editor, report, |_| narrate::UNROLLED_FULLY.into())
}

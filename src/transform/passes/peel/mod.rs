//! `peel`: loop peeling (Bacon, Graham and Sharp, "Compiler Transformations for High-Performance
//! Computing", 1994; ART's and LLVM's loop peeling). The first or the last iterations become straight
//! copies of the body.
//!
//! ```text
//! while (test) body;    →    if (test) { body; while (test) body; }
//! ```
//!
//! What is special about the first iteration, such as `if (i == 0)` or a check that passes once and for
//! all, can then be folded in the copy and removed from the loop.

mod narrate;

use super::unroll::unroll_fully;
use crate::analysis::Loop;
use crate::analysis::induction::ExitTest;
use crate::ir::{Edge, Inst};
use crate::transform::prepare::{canonicalize, close_loop, count_trips};
use crate::transform::toolkit::{
    Cloner, Editor, Guard, HandOver, HandedOver, OldTest, PassResult, Pattern, Report, TripCount,
    UpdateArea, check_copyable, check_growth, check_hand_over, count_all_but_last, fold_branches,
    known_outcomes,
};

pub fn peel_first(editor: &mut Editor, report: &mut Report, id: Loop, count: u32) -> PassResult {
    check_copyable(editor, report, id, narrate::GOAL)?;
    check_growth(editor, report, &editor.region(id), count.into())?;
    canonicalize(editor, report, id);
    let (header, tests) = (editor.header(id), editor.induction(id).exit_tests(id));

    // Control enters the first copy, and each copy goes on to the next instead of repeating.
    let mut cloner = Cloner::of_loop(editor, id, Pattern::Peel);
    cloner.classify_edges(editor, report);
    let mut update = close_loop(editor, report, id);
    cloner.run(editor, report, &mut update, "peel", count)?;
    cloner.clean_up(editor, report, &mut update);

    let decided = known_outcomes(cloner.copies(), &tests);
    fold_branches(editor, report, &mut update, &decided, narrate::COPIES_KNOW_THEIR_TESTS);
    update.finish(editor, report, |function| narrate::peeled_first(function, header, count))
}

/// The loop must stop early, and so its trip count must be known before it begins.
///
/// ```text
/// for (i = 0; i < n; i++) body;    →    for (i = 0; i < n - 1; i++) body;  if (i < n) body;
/// ```
pub fn peel_last(editor: &mut Editor, report: &mut Report, id: Loop, count: u32) -> PassResult {
    check_copyable(editor, report, id, narrate::GOAL_OF_LAST)?;
    let test = count_trips(editor, report, id)?;
    if test.trip_count().is_some_and(|trips| trips <= count.into()) {
        report.note(narrate::ALL_BECOME_COPIES);
        return unroll_fully(editor, report, id, &test);
    }
    check_hand_over(editor, report, id, &test.comparison)?;
    // A loop that is tested at its top ends with a test that fails, and one more copy is to make that
    // test. If the count is not exact, because the counter may wrap, that copy stays a loop.
    let ends_with_last_iteration = test.is_at_bottom && test.is_exact();
    let copies = if ends_with_last_iteration { count.into() } else { u64::from(count) + 1 };
    check_growth(editor, report, &editor.region(id), copies)?;

    let header = editor.header(id);
    let mut update = close_loop(editor, report, id);
    let trips = count_all_but_last(editor, report, id, &test, count, &narrate::stops_early(count))?;
    let (cloner, handed_over) =
        copy_tail(editor, report, &mut update, id, &test, trips, copies as u32)?;
    let decided = decided_in_tail(&cloner, &test);
    handed_over.fold_tests(editor, report, &mut update, decided, narrate::tail_tests(&test));
    update.finish(editor, report, |function| narrate::peeled_last(function, header, count))
}

/// The loop hands over to the copies once it has made `trips`. If it is to make none, they are entered at once.
fn copy_tail(
    editor: &mut Editor,
    report: &mut Report,
    update: &mut UpdateArea,
    id: Loop,
    test: &ExitTest,
    trips: TripCount,
    copies: u32,
) -> PassResult<(Cloner, HandedOver)> {
    let old_test = OldTest::under(trips.limit, editor, id, &[test.stay]);
    let (blocks, back_edges) = (editor.region(id), editor.back_edges(id));
    let phis: Vec<Inst> = editor.function.phis(editor.header(id)).collect();
    let guard =
        Guard { second_after: Some(editor.latch(id)), ..Guard::new(trips.guard, "main", "tail") };
    let entries = guard.insert(editor, report, update, editor.entering_edge(id));

    let mut cloner = Cloner::with_pattern(&blocks, Pattern::Tail, vec![entries.second], back_edges);
    cloner.run(editor, report, update, "last", copies)?;
    let hand_over = HandOver {
        entries,
        first: cloner.original(),
        second: cloner.copy(),
        phis: &phis,
        limit: trips.limit,
        old_test,
        defers_test: false,
    };
    let handed_over = hand_over.attach(editor, report, update);
    cloner.clean_up(editor, report, update);
    Ok((cloner, handed_over))
}

fn decided_in_tail(cloner: &Cloner, test: &ExitTest) -> Vec<Edge> {
    let (last, earlier) = cloner.copies().split_last().expect("there is at least one copy");
    // The loop now stops before its own test can fail.
    let mut decided = vec![test.stay];
    if test.is_exact() {
        // The last copy makes the test that ends the loop.
        decided.push(last.edge(test.leave));
    }
    if test.trip_count().is_some() {
        // Only a constant count tells that there are enough iterations for all the other copies.
        decided.extend(earlier.iter().map(|copy| copy.edge(test.stay)));
    }
    decided
}

//! `split`: index set splitting (Allen and Kennedy, *Optimizing Compilers for Modern Architectures*;
//! SPIRV-Tools does it in its loop peeling). A copy of the loop runs some iterations, and hands over to
//! the original for the rest.
//!
//! ```text
//! for (i = 0; i < n; i++)              for (i = 0; i < n && i < m; i++) f(i);
//!   if (i < m) f(i); else g(i);   →    for (; i < n; i++) g(i);
//! ```

mod narrate;

use crate::analysis::Loop;
use crate::analysis::induction::{ExitCount, Flip};
use crate::ir::{Block, Edge, Inst, Opcode, Value};
use crate::transform::prepare::{canonicalize, close_loop, count_trips, prepare_loop};
use crate::transform::toolkit::{
    Editor, Guard, HandOver, Limit, OldTest, PassResult, Report, Rounds, TripCount, UpdateArea,
    check_copyable, check_growth, check_hand_over, compute_trip_count, constant_trip_count,
    copy_behind, count_all_but_last, decide, outcome, retire_countdowns,
};

/// Where the loop is split.
enum Point {
    AfterFirst(u32),
    BeforeLast(u32),
    Flip(Flip),
}

struct Split {
    point: Point,
    /// Of the first loop.
    trips: TripCount,
    /// The exit tests that always pass in the first loop.
    passing: Vec<Edge>,
}

fn check(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    check_copyable(editor, report, id, narrate::GOAL)?;
    check_growth(editor, report, &editor.region(id), 1)
}

pub fn split_off_first(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    count: u32,
) -> PassResult {
    check(editor, report, id)?;
    canonicalize(editor, report, id);
    let passing = tests_passed(editor, id, count.into());
    let update = close_loop(editor, report, id);
    let trips = constant_trip_count(editor, id, count);
    Split { point: Point::AfterFirst(count), trips, passing }.apply(editor, report, id, update)?;
    Ok(())
}

pub fn split_off_last(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    count: u32,
) -> PassResult {
    check(editor, report, id)?;
    let test = count_trips(editor, report, id)?;
    let too_few = test.trip_count().filter(|&trips| trips <= count.into());
    let refusal = too_few.map(|trips| narrate::too_few_trips(&test, trips));
    report.forbid(editor, "The loop has more iterations than are to be split off.", refusal)?;
    check_hand_over(editor, report, id, &test.comparison)?;

    let update = close_loop(editor, report, id);
    let trips = count_all_but_last(editor, report, id, &test, count, &narrate::stops_early(count))?;
    let split = Split { point: Point::BeforeLast(count), trips, passing: vec![test.stay] };
    report.successor = Some(split.apply(editor, report, id, update)?);
    Ok(())
}

pub fn split_at_flip(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    check(editor, report, id)?;
    prepare_loop(editor, report, id, |editor| comparisons(editor, id));
    let flip =
        editor.induction(id).best_flip(id).ok_or_else(|| narrate::no_flip(editor.header(id)));
    let flip = report.require(editor, "A branch flips at a point that can be worked out.", flip)?;
    check_hand_over(editor, report, id, &flip.comparison)?;
    report.step(editor, &narrate::FIND, |_| narrate::found_flip(editor, id, &flip));

    let passing = match flip.comparison.exit_count() {
        Some(ExitCount::Exactly(count @ 1..)) => tests_passed(editor, id, count),
        _ => Vec::new(),
    };
    let update = close_loop(editor, report, id);
    // The loop may end before it has ever made this comparison.
    let is_sure_to_be_tested = false;
    let (rounds, purpose) = (Rounds::EVERY_PASS, narrate::RUNS_UNTIL_THE_FLIP);
    let trips = compute_trip_count(
        editor,
        report,
        id,
        &flip.comparison,
        rounds,
        is_sure_to_be_tested,
        purpose,
    )?;
    Split { point: Point::Flip(flip), trips, passing }.apply(editor, report, id, update)?;
    Ok(())
}

fn comparisons(editor: &Editor, id: Loop) -> Vec<Value> {
    let (function, blocks) = (&*editor.function, editor.region(id));
    let compares = function
        .insts_in(&blocks)
        .filter(|&inst| matches!(function[inst].opcode, Opcode::Compare(_)));
    compares.map(|compare| function.result(compare)).collect()
}

/// The exit tests that are known to pass in each of the first `count` iterations.
fn tests_passed(editor: &Editor, id: Loop, count: u128) -> Vec<Edge> {
    let tests = editor.induction(id).exit_tests(id);
    tests
        .iter()
        .filter(|test| outcome(test, count - 1) == Some(test.stay))
        .map(|test| test.stay)
        .collect()
}

impl Split {
    /// Returns the header of the first loop.
    fn apply(
        &self,
        editor: &mut Editor,
        report: &mut Report,
        id: Loop,
        mut update: UpdateArea,
    ) -> PassResult<Block> {
        let (header, blocks, entering) =
            (editor.header(id), editor.region(id), editor.entering_edge(id));
        let phis: Vec<Inst> = editor.function.phis(header).collect();
        let old_test = OldTest::under(self.trips.limit, editor, id, &self.passing);
        let entries = Guard::new(self.trips.guard, "first", "second").insert(
            editor,
            report,
            &mut update,
            entering,
        );
        let cloner = copy_behind(editor, report, &mut update, &blocks, entries.first, "split")?;
        let (first, second) = (cloner.copy(), cloner.original());
        let hand_over = HandOver {
            entries,
            first,
            second,
            phis: &phis,
            limit: self.trips.limit,
            defers_test: false,
            old_test,
        };
        let handed_over = hand_over.attach(editor, report, &mut update);

        let mut decided: Vec<Edge> = self.passing.iter().map(|&edge| first.edge(edge)).collect();
        if let Point::Flip(flip) = &self.point {
            decided.extend(decide(editor.function, first.inst(flip.compare), flip.at_first));
            if flip.is_final {
                decided.extend(decide(editor.function, second.inst(flip.compare), !flip.at_first));
            }
        }
        handed_over.fold_tests(
            editor,
            report,
            &mut update,
            decided,
            narrate::what_is_decided(&self.point),
        );

        let has_retired = match self.trips.limit {
            Limit::BackedgesTaken(count) => {
                retire_countdowns(editor, entries.first, handed_over.leave, count)
            }
            Limit::Bound(_) => false,
        };
        if has_retired {
            update.repair(editor);
        }
        let copy = first.block(header);
        update.finish(editor, report, |function| {
            narrate::split(function, &self.point, copy, header, has_retired)
        })?;
        Ok(copy)
    }
}

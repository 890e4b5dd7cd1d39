//! Finds the test that counts a loop, and writes the code before the loop that tells where a part of it
//! is to stop, as LLVM's SCEVExpander does.
//!
//! Where it can, that is a [bound](super::bound) for the loop's own counter. A counter that may wrap
//! around, or is a pointer, needs a count of rounds instead:
//!
//! ```text
//! for (p = a; p < b; p++)      in groups of 4:    guard           = a < b && b - a - 1 >= 3
//!                                                 backedges taken = (b - a - 1 - 3) / 4
//! ```

use super::{Bound, Builder, Counter, Editor, PassResult, Report, Stop, narrate, tested_counters};
use crate::analysis::Loop;
use crate::analysis::induction::{Calculator, Comparison, Count, ExitCount, ExitTest};
use crate::analysis::uncounted::why_uncounted;
use crate::ir::{BinaryOp, Inst, Predicate, Value};

/// How often a loop is to go round.
#[derive(Clone, Copy)]
pub struct TripCount {
    /// Whether it is to run at all. None if it surely is, or if its own test comes first.
    pub guard: Option<Value>,
    pub limit: Limit,
}

#[derive(Clone, Copy)]
pub enum Limit {
    Bound(Bound),
    /// How many rounds follow the first. Their sum might not fit the counter's type.
    BackedgesTaken(Value),
}

/// How many times in a row the old test must be sure to pass, for a new loop to go round.
#[derive(Clone, Copy)]
pub struct Rounds {
    pub passes_for_the_first: u128,
    pub passes_for_each_other: u128,
}

impl Rounds {
    /// One round for each time that the test passes.
    pub const EVERY_PASS: Self = Self { passes_for_the_first: 1, passes_for_each_other: 1 };

    /// One round for each iteration but the last `count`.
    pub fn all_but_last(count: u32, test: &ExitTest) -> Self {
        // A loop that is tested at its bottom has done one iteration before its test first passes.
        let passes = if test.is_at_bottom { count.into() } else { u128::from(count) + 1 };
        Self { passes_for_the_first: passes, passes_for_each_other: 1 }
    }

    /// How many there are, if the test passes so often.
    pub fn within(self, passes: u128) -> u128 {
        let spare = passes.checked_sub(self.passes_for_the_first);
        spare.map_or(0, |spare| spare / self.passes_for_each_other + 1)
    }
}

fn exit_branches(editor: &Editor, id: Loop) -> Vec<Inst> {
    let (function, exits) = (&*editor.function, editor.induction(id).exit_branches(id));
    exits.into_iter().filter_map(|(stay, _)| function.terminator(function[stay].from)).collect()
}

pub fn exit_conditions(editor: &Editor, id: Loop) -> Vec<Value> {
    exit_branches(editor, id)
        .into_iter()
        .map(|branch| editor.function.argument(branch, 0))
        .collect()
}

/// Finds the test that counts a prepared loop, as a step.
pub fn find_exit_test(editor: &Editor, report: &mut Report, id: Loop) -> PassResult<ExitTest> {
    let test = editor.induction(id).main_test(id);
    let test = test.ok_or_else(|| why_uncounted(&mut editor.aliasing(id), id).into());
    let test = report.require(editor, "The trip count can be worked out before the loop.", test)?;
    report.step(editor, &narrate::COUNT, |_| narrate::counted_trips(editor, id, &test));
    Ok(test)
}

/// For a loop that is to make just `iterations`, which is at least 1. It takes no code.
pub fn constant_trip_count(editor: &mut Editor, id: Loop, iterations: u32) -> TripCount {
    let (counters, header) = (tested_counters(editor, id), editor.header(id));
    let bound = counters.iter().find_map(|counter| {
        let mut builder = Builder::new(editor.function, editor.rules, header, counter.width);
        counter.constant_bound(&mut builder, iterations.into())
    });
    let limit = bound.map(Limit::Bound).unwrap_or_else(|| {
        let ty = editor.rules.int_type(32);
        Limit::BackedgesTaken(editor.function.int_constant(&ty, u128::from(iterations) - 1))
    });
    TripCount { guard: None, limit }
}

/// Where a loop is to stop, so that `count` iterations are left.
pub fn count_all_but_last(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    test: &ExitTest,
    count: u32,
    purpose: &str,
) -> PassResult<TripCount> {
    let rounds = Rounds::all_but_last(count, test);
    compute_trip_count(editor, report, id, &test.comparison, rounds, test.is_only_way_out, purpose)
}

/// Writes the count into the preheader, as a step unless it is a constant. Unless `is_sure_to_be_tested`,
/// the original may never have looked at the comparison's inputs. `purpose` is a sentence.
pub fn compute_trip_count(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    comparison: &Comparison,
    rounds: Rounds,
    is_sure_to_be_tested: bool,
    purpose: &str,
) -> PassResult<TripCount> {
    let preheader = editor.expect_preheader(id)?;
    let mut counters = tested_counters(editor, id).into_iter();
    let counter = counters.find(|counter| counter.lead_of(comparison).is_some());
    let mut builder = Builder::new(editor.function, editor.rules, preheader, comparison.width);
    builder.must_freeze = !is_sure_to_be_tested || comparison.step.as_constant().is_none();
    let by_bound = counter.as_ref().and_then(|counter| {
        let bound = counter.bound_for(&mut builder, comparison, rounds)?;
        Some(TripCount { guard: counter.guard(&mut builder, &bound), limit: Limit::Bound(bound) })
    });
    let count = match by_bound {
        Some(count) => count,
        None => count_rounds(&mut builder, comparison, rounds, counter.as_ref())?,
    };
    let frozen = builder.frozen;
    if comparison.exit_count().is_none() {
        report.step(editor, &narrate::COMPUTE, |function| {
            narrate::computed_count(function, purpose, count, &frozen)
        });
    }
    Ok(count)
}

fn count_rounds(
    builder: &mut Builder,
    comparison: &Comparison,
    rounds: Rounds,
    counter: Option<&Counter>,
) -> PassResult<TripCount> {
    let passes = match comparison.exit_count() {
        Some(ExitCount::Exactly(passes)) => {
            Count { holds: builder.truth(passes > 0), further: builder.number(passes as i128 - 1) }
        }
        _ => {
            comparison.count(builder).ok_or_else(|| Stop::Fault("a count has no formula".into()))?
        }
    };
    let (guard, backedges_taken) = divide_into_rounds(builder, passes, rounds);
    // A counter that is sure to meet its bound, as in `i != n`, passes no value twice on its way.
    let limit = match counter.filter(|_| comparison.must_fail && comparison.predicate.is_equality())
    {
        Some(counter) => {
            let each = rounds.passes_for_each_other;
            Limit::Bound(counter.meeting_bound(builder, backedges_taken, each))
        }
        None => Limit::BackedgesTaken(builder.unsigned(backedges_taken)),
    };
    Ok(TripCount { guard: (builder.function.int(guard) != Some(1)).then_some(guard), limit })
}

/// Returns whether there is a first round, and how many follow it.
fn divide_into_rounds(
    builder: &mut Builder,
    passes: Count<Value>,
    rounds: Rounds,
) -> (Value, Value) {
    let width = builder.width;
    let fits = |number: u128| number >> width == 0;
    // `passes.further` leaves out the first pass, so this does too.
    let further_needed = rounds.passes_for_the_first - 1;
    let needed = builder.number(further_needed as i128);
    let is_enough = if further_needed == 0 || !fits(further_needed) {
        builder.truth(further_needed == 0)
    } else {
        builder.compare("enough", Predicate::AT_LEAST, passes.further, needed)
    };
    let guard = builder.and("worthwhile", passes.holds, is_enough);

    let each = rounds.passes_for_each_other;
    let backedges_taken = if fits(each) {
        let name = if each == 1 { "rounds" } else { "spare" };
        let spare = builder.binary(name, BinaryOp::Sub, passes.further, needed);
        let each = builder.number(each as i128);
        builder.binary("rounds", BinaryOp::UnsignedDiv, spare, each)
    } else {
        builder.number(0)
    };
    (guard, backedges_taken)
}

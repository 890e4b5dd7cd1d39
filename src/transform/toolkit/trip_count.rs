//! Finds the test that counts a loop, and writes the code that computes the count before the loop, as
//! LLVM's SCEVExpander does.
//!
//! ```text
//! for (i = 0; i < n; i++)      in groups of 4:    guard           = 0 < n && n - 1 >= 3
//!                                                 backedges taken = (n - 1 - 3) / 4
//! ```

use super::{Builder, Editor, PassResult, Report, Stop, narrate};
use crate::analysis::Loop;
use crate::analysis::induction::{Calculator, Comparison, Count, ExitCount, ExitTest};
use crate::ir::{BinaryOp, Inst, Predicate, Value};

/// How often a loop is to go round. It is kept in two parts, whose sum might not fit the counter's type.
#[derive(Clone, Copy)]
pub struct TripCount {
    /// Whether it is to run at all. None if it surely is.
    pub guard: Option<Value>,
    /// How many rounds follow the first.
    pub backedges_taken: Value,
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
    let test =
        test.ok_or_else(|| narrate::no_trip_count(editor.function, &exit_branches(editor, id)));
    let test = report.require(editor, "The trip count can be worked out before the loop.", test)?;
    report.step(editor, &narrate::COUNT, |_| narrate::counted_trips(editor, id, &test));
    Ok(test)
}

/// Writes the count into the preheader, as a step if that takes any code. Unless `is_sure_to_be_tested`,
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
    let (preheader, start) = (editor.expect_preheader(id)?, editor.function.mark());
    let mut builder = Builder::new(editor.function, editor.rules, preheader, comparison.width);
    builder.must_freeze = !is_sure_to_be_tested || comparison.step.as_constant().is_none();
    let passes = match comparison.exit_count() {
        Some(ExitCount::Exactly(passes)) => {
            Count { holds: builder.truth(passes > 0), further: builder.number(passes as i128 - 1) }
        }
        _ => comparison
            .count(&mut builder)
            .ok_or_else(|| Stop::Fault("a count has no formula".into()))?,
    };
    let count = divide_into_rounds(&mut builder, passes, rounds);
    let frozen = builder.frozen;
    if editor.function.mark() != start {
        report.step(editor, &narrate::COMPUTE, |function| {
            narrate::computed_count(function, purpose, count, &frozen)
        });
    }
    Ok(count)
}

fn divide_into_rounds(builder: &mut Builder, passes: Count<Value>, rounds: Rounds) -> TripCount {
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
    TripCount {
        guard: (builder.function.int(guard) != Some(1)).then_some(guard),
        backedges_taken: builder.unsigned(backedges_taken),
    }
}

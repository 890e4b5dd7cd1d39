//! `indvars`: induction variable simplification (LLVM's IndVarSimplify; ART's HLoopOptimization).
//!
//! ```text
//! for (i = 1, j = 1, p = 0; i < 10; p = i, i++, j++)       for (i = 1; i < 10; i++)
//!   if (i == 0) … else y[j] = x[p];                   →      y[i] = x[i - 1];
//! return j;                                                return 10;
//! ```
//!
//! Induction analysis gives each value as a polynomial in the number of the iteration. Four things follow.
//!
//! 1. [`counters`]: a phi that equals another, or lags it, is not needed.
//! 2. [`sums`]: `i + 1 + 1` is `i + 2`.
//! 3. [`exit_values`]: what a counter is after the loop follows from the trip count.
//! 4. A test that comes out one way over a counter's whole range is folded.

mod counters;
mod exit_values;
mod narrate;
pub mod sums;

use crate::analysis::Loop;
use crate::transform::prepare::mem2reg;
use crate::transform::toolkit::{Cause, Editor, PassResult, Report, conclude, decided};

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    let start = editor.function.mark();
    mem2reg::promote(editor, report);
    simplify(editor, report, id)?;
    if editor.function.mark() != start {
        conclude(editor, report, narrate::ACHIEVED);
    }
    Ok(())
}

/// The loop may be gone afterwards.
pub fn simplify(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    let header = editor.header(id);
    counters::merge(editor, report, id);
    sums::shorten(editor, report, &editor.loop_blocks(id));
    exit_values::compute(editor, report, id);

    let tests = decided::find(editor, &editor.loop_blocks(id), |proof| proof.uses_a_counter);
    decided::fold(editor, report, &tests, &narrate::FOLD_TESTS, |function, dead| {
        narrate::folded_tests(function, &tests, dead, Cause::of_block(function, header))
    })?;
    match editor.analyses.loops.headed_by(header) {
        Some(id) => exit_values::remove_if_idle(editor, report, id),
        None => Ok(()),
    }
}

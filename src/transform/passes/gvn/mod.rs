//! `gvn`: global value numbering, by the dominator-based method (Cooper and Torczon, *Engineering a
//! Compiler*). LLVM's EarlyCSE and ART's GVNOptimization work in this way.
//!
//! ```text
//! if (n > 0) {                        if (n > 0) {
//!   s = x[j] + (j + 1);                 t = x[j];  u = j + 1;  s = t + u;
//!   if (n > 0) y[j + 1] = x[j];    →    y[u] = t;
//! }                                   }
//! ```
//!
//! 1. [`numbering`] walks the dominator tree, and gives two values one number if they are sure to be equal.
//!    For a load it asks [`memory`] whether the cell may have changed.
//! 2. Each value is replaced by the first that has its number.
//! 3. A test that a dominating branch has decided is folded.
//!
//! This is why ART peels: the first iteration dominates the loop, so what it has loaded or tested is known there.

mod memory;
mod narrate;
mod numbering;

use crate::analysis::depth_first;
use crate::ir::Opcode;
use crate::transform::prepare::mem2reg;
use crate::transform::toolkit::{Editor, PassResult, Report, conclude, decided, merge_equal};
use numbering::{Repeat, find_repeats};

/// Alias analysis sees more once equal addresses are one value, so a second round may find more loads.
const MOST_ROUNDS: usize = 4;

pub fn run(editor: &mut Editor, report: &mut Report) -> PassResult {
    let start = editor.function.mark();
    mem2reg::promote(editor, report);
    for _ in 0..MOST_ROUNDS {
        let before = editor.function.mark();
        remove_repeats(editor, report)?;
        if editor.function.mark() == before {
            break;
        }
    }
    if editor.function.mark() != start {
        conclude(editor, report, narrate::ACHIEVED);
    }
    Ok(())
}

pub fn remove_repeats(editor: &mut Editor, report: &mut Report) -> PassResult {
    let repeats = find_repeats(editor);
    // Afterwards the values that it names are gone.
    let caption =
        (report.recorder.is_on() && !repeats.is_empty()).then(|| narrate::reused(editor, &repeats));
    for repeat @ &Repeat { inst, value, source } in &repeats {
        let sentence = report.recorder.is_on().then(|| narrate::repeat(editor.function, repeat));
        match editor.function[source].opcode {
            Opcode::Store => editor.function.replace_inst(inst, value),
            _ => merge_equal(editor.function, source, inst),
        }
        report.part(editor, |_| sentence.unwrap_or_default());
    }
    if let Some(caption) = caption {
        report.step(editor, &narrate::REUSE, |_| caption);
    }

    let function = &*editor.function;
    let blocks =
        depth_first(function.entry(), |block| function.successors(block)).reverse_postorder();
    let tests = decided::find(editor, &blocks, |proof| !proof.premises.is_empty());
    decided::fold(editor, report, &tests, &narrate::FOLD_TESTS, |function, dead| {
        narrate::folded_tests(function, &tests, dead)
    })
}

//! `version`: loop versioning (LLVM's LoopVersioning; ART's cloner has it too). There are two loops, and a
//! test at run time chooses one, so that each may assume its answer.
//!
//! ```text
//! loop;    →    if (condition) loop; else loop;
//! ```
//!
//! The condition is a value that the user names, a check that arrays do not [overlap], or one that
//! subscripts stay within their [bounds].

mod assumptions;
pub mod bounds;
mod narrate;
pub mod overlap;

use crate::analysis::Loop;
use crate::ir::{Block, Value};
use crate::transform::prepare::{canonicalize, close_loop, fold_trivial_phis, licm, mem2reg};
use crate::transform::toolkit::{
    Editor, Guard, PassResult, Report, available_in, check_copyable, check_growth, check_uniform,
    convergence_refusal, copy_behind, find_value, make_condition, substitute,
};

fn check(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    check_copyable(editor, report, id, narrate::GOAL)?;
    check_growth(editor, report, &editor.region(id), 1)
}

/// For a check whose answer may differ from thread to thread.
fn check_no_convergence(editor: &Editor, report: &mut Report, id: Loop) -> PassResult {
    let refusal = convergence_refusal(editor, &editor.region(id));
    report.forbid(editor, "The check would part no threads that must run together.", refusal)
}

pub fn version_on(editor: &mut Editor, report: &mut Report, id: Loop, name: &str) -> PassResult {
    check(editor, report, id)?;
    let value = named_invariant(editor, report, id, name)?;
    let (header, blocks) = (editor.header(id), editor.region(id));
    check_uniform(editor, report, &blocks, value)?;
    let mut update = close_loop(editor, report, id);
    let condition = make_condition(editor, report, editor.expect_preheader(id)?, value);
    let guard = Guard::new(Some(condition), "true", "false");
    let entries = guard.insert(editor, report, &mut update, editor.entering_edge(id));
    let cloner = copy_behind(editor, report, &mut update, &blocks, entries.first, "true")?;

    // The original knows that the value is zero. The copy knows what it is only if it is a truth value.
    let copies: Vec<Block> = blocks.iter().map(|&block| cloner.copy().block(block)).collect();
    let start = editor.function.mark();
    substitute(editor.function, &blocks, value, 0);
    if editor.function[value].ty.int_bits() == Some(1) {
        substitute(editor.function, &copies, value, 1);
    }
    if editor.function.mark() != start {
        report.step(editor, &narrate::SUBSTITUTE, |function| narrate::substituted(function, value));
    }
    report.successor = Some(copies[0]);
    update.finish(editor, report, |function| {
        narrate::versioned_on(function, condition, copies[0], header)
    })
}

/// Finds a value by its name, and prepares the loop so that the value is known before it.
fn named_invariant(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    name: &str,
) -> PassResult<Value> {
    let named = find_value(editor.function, name);
    let mut value =
        report.require(editor, "The condition is an integer or a truth value.", named)?;
    if editor.is_defined_in(id, value) {
        let mut replacements = mem2reg::promote(editor, report);
        replacements.extend(fold_trivial_phis(editor, id));
        value = mem2reg::replacement(&replacements, value);
    }
    canonicalize(editor, report, id);
    licm::hoist_for(editor, report, id, &[value]);
    let available = available_in(editor, editor.expect_preheader(id)?, value);
    report.require(editor, "The condition is the same in every iteration.", available)
}

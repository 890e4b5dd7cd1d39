//! The passes that bring a loop into canonical form. Each can be asked for by name, and the transforms
//! run them first, through the functions here.

pub mod cells;
mod countable;
pub mod lcssa;
pub mod licm;
pub mod loop_simplify;
pub mod mem2reg;
mod trivial_phis;

pub use loop_simplify::canonicalize;
pub use trivial_phis::fold_trivial_phis;

use super::toolkit::{Editor, PassResult, Report, UpdateArea, exit_conditions, find_exit_test};
use crate::analysis::induction::ExitTest;
use crate::analysis::{Area, Loop};
use crate::ir::{Block, Inst, Opcode, Value};
use crate::trace::{Refusal, RefusalClass};

/// The solver's work grows faster than the square of the depth.
const DEEPEST_NEST: u32 = 12;

/// Closes the SSA of a loop in canonical form, and marks out the area to work in. This is the last
/// thing before a loop is copied.
pub fn close_loop(editor: &mut Editor, report: &mut Report, id: Loop) -> UpdateArea {
    close_region(editor, report, id, editor.region(id))
}

/// Like `close_loop`, for `blocks` that begin with the loop and may go on after it.
pub fn close_region(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    blocks: Vec<Block>,
) -> UpdateArea {
    let area = Area::new(editor.function, &editor.analyses.dominators, blocks);
    lcssa::close_ssa(editor, report, id, &area, lcssa::StrayDebugUses::Poison);
    UpdateArea::of_loop(editor, id, area)
}

/// Readies a loop for induction analysis: values in place of variables, canonical form, and the
/// invariant parts of the `wanted` values moved out of it.
pub fn prepare_loop(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    wanted: impl Fn(&Editor) -> Vec<Value>,
) {
    mem2reg::promote(editor, report);
    fold_trivial_phis(editor, id);
    canonicalize(editor, report, id);
    licm::hoist_for(editor, report, id, &wanted(editor));
    if countable::expose_counter(editor, report, id) {
        licm::hoist_for(editor, report, id, &wanted(editor));
    }
}

/// Prepares the loop, and finds the test that counts it.
pub fn count_trips(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult<ExitTest> {
    prepare_loop(editor, report, id, |editor| exit_conditions(editor, id));
    find_exit_test(editor, report, id)
}

pub fn check_depth(editor: &Editor, report: &mut Report, id: Loop) -> PassResult {
    let forest = &editor.analyses.loops;
    let deepest = editor.inner_loops(id).into_iter().map(|inner| forest.depth(inner)).max();
    let depth = deepest.map_or(1, |deepest| deepest - forest.depth(id) + 1);
    if depth <= DEEPEST_NEST {
        return Ok(());
    }
    let message = format!("it is {depth} loops deep, and the limit is {DEEPEST_NEST}");
    let refusal =
        Refusal::new(RefusalClass::TooCostly, "too-deep", message).at([editor.header(id)]);
    report.forbid(
        editor,
        "The nest is shallow enough for its dependences to be analysed.",
        Some(refusal),
    )
}

/// Readies a whole nest for dependence analysis, which must understand its bounds and its addresses.
pub fn prepare_nest(editor: &mut Editor, report: &mut Report, id: Loop) {
    let inner_loops = editor.inner_loops(id);
    mem2reg::promote(editor, report);
    for &inner in inner_loops.iter().rev() {
        fold_trivial_phis(editor, inner);
    }
    fold_trivial_phis(editor, id);
    report.quietly(|report| {
        for &inner in inner_loops.iter().rev() {
            canonicalize(editor, report, inner);
            if editor.preheader(inner).is_some() {
                licm::hoist_for(editor, report, inner, &exit_conditions(editor, inner));
                countable::expose_counter(editor, report, inner);
            }
        }
    });
    prepare_loop(editor, report, id, |editor| conditions_and_addresses(editor, id));
}

fn conditions_and_addresses(editor: &Editor, id: Loop) -> Vec<Value> {
    let (function, aliasing) = (&*editor.function, editor.aliasing(id));
    let wanted = |inst: Inst| match function[inst].opcode {
        Opcode::Branch => Some(function.argument(inst, 0)),
        _ => aliasing.access(inst).map(|access| access.pointer),
    };
    function.insts_in(&editor.region(id)).filter_map(wanted).collect()
}

//! Folds the branches that a transform's own work has decided.

use super::simplify::is_removable;
use super::{Editor, Report, UpdateArea, Version, narrate};
use crate::analysis::induction::{ExitCount, ExitTest};
use crate::ir::{Edge, Function, Inst, Opcode};

/// The edge that `test` takes in an iteration, counted from 0, if that is known.
pub fn outcome(test: &ExitTest, iteration: u128) -> Option<Edge> {
    match test.comparison.exit_count()? {
        ExitCount::Exactly(passes) if iteration == passes => Some(test.leave),
        ExitCount::Exactly(passes) if iteration > passes => None,
        _ => Some(test.stay),
    }
}

/// The edges that `tests` are known to take, if `versions` run one iteration each from the first on.
pub fn known_outcomes<'a>(
    versions: impl IntoIterator<Item = &'a Version>,
    tests: &[ExitTest],
) -> Vec<Edge> {
    let mut taken = Vec::new();
    for (version, iteration) in versions.into_iter().zip(0..) {
        let edges = tests.iter().filter_map(|test| outcome(test, iteration));
        taken.extend(edges.map(|edge| version.edge(edge)));
    }
    taken
}

/// Puts `result` in the place of `compare`. Returns the edges that branches on it now take.
pub fn decide(function: &mut Function, compare: Inst, result: bool) -> Vec<Edge> {
    let value = function.result(compare);
    let branches =
        function[value].users.iter().filter(|&&user| function[user].opcode == Opcode::Branch);
    let taken = branches.map(|&branch| function[branch].edge_if(result)).collect();
    let constant = function.int_constant(&function[value].ty.clone(), result.into());
    function.replace_inst(compare, constant);
    taken
}

/// Turns the branch of `edge` into a jump that way. Its condition goes too, if nothing else needs it.
pub fn take_only(function: &mut Function, update: &UpdateArea, edge: Edge) {
    let branch = function.terminator(function[edge].from);
    let condition = branch.and_then(|branch| function[branch].arguments().next());
    function.always_take(edge);
    if let Some(condition) = condition
        && function[condition].users.is_empty()
        && let Some(home) = function.defining_block(condition)
        && home != update.area.entry()
        && update.area.contains(home)
        && let Some(inst) = function.defining_inst(condition)
        && is_removable(function, inst)
        && !function[inst].is_phi()
    {
        function.remove_inst(inst);
    }
}

/// Turns the branch of each of `taken` into a jump that way, as one step. `why` gives the reason.
pub fn fold_branches(
    editor: &mut Editor,
    report: &mut Report,
    update: &mut UpdateArea,
    taken: &[Edge],
    why: &str,
) {
    if taken.is_empty() && !report.recorder.has_untold_edits(editor.function) {
        return;
    }
    // Backwards, since the last input is the cheapest to take from a phi.
    for &edge in taken.iter().rev() {
        take_only(editor.function, update, edge);
    }
    let dead = if taken.is_empty() { Vec::new() } else { update.prune(editor) };
    report.step(editor, &narrate::FOLD, |function| narrate::folded(function, why, taken, &dead));
}

//! Folds the branches that a transform's own work has decided.

use super::cleanup::is_removable;
use super::cloner::Version;
use super::context::Context;
use super::site::Site;
use crate::analysis::induction::{ExitTest, Streak};
use crate::ir::{Edge, Function, Inst, Opcode};
use crate::trace::{Mention, Narration, Phase, Tone, listed};

const FOLD: Phase = Phase::new("fold-tests", "ART: TryToEvaluateIfCondition; LLVM: UnrollLoop");

/// The edge that `test` takes in an iteration, counted from 0, if that is known.
pub fn outcome(test: &ExitTest, iteration: u128) -> Option<Edge> {
    match test.comparison.streak()? {
        Streak::Exactly(passes) if iteration >= passes => {
            (iteration == passes).then_some(test.leave)
        }
        _ => Some(test.stay),
    }
}

/// The edges that `tests` are known to take, if `versions` run one iteration each from the first on.
pub fn known_outcomes<'a>(
    versions: impl IntoIterator<Item = &'a Version>,
    tests: &[ExitTest],
) -> Vec<Edge> {
    let taken = versions.into_iter().zip(0..).flat_map(|(version, iteration)| {
        tests.iter().filter_map(move |test| Some(version.edge(outcome(test, iteration)?)))
    });
    taken.collect()
}

/// Puts `result` in the place of `compare`. Returns the edges that branches on it now take.
pub fn decide(function: &mut Function, compare: Inst, result: bool) -> Vec<Edge> {
    let value = function.result(compare);
    let branches =
        function[value].users.iter().filter(|&&it| function[it].opcode == Opcode::Branch);
    let taken = branches.map(|&it| function[it].edges[usize::from(!result)]).collect();
    let constant = function.create_int(&function[value].ty.clone(), result.into());
    function.replace_inst(compare, constant);
    taken
}

/// Turns the branch of `edge` into a jump that way. Its condition goes too, if nothing else needs it.
pub fn take_only(function: &mut Function, site: &Site, edge: Edge) {
    let condition =
        function.terminator(function[edge].from).and_then(|it| function[it].arguments().next());
    function.always_take(edge);
    let is_ours = |block| block != site.area.entry() && site.area.contains(block);
    let unused = condition.filter(|&it| {
        function.defining_block(it).is_some_and(is_ours) && function[it].users.is_empty()
    });
    if let Some(inst) = unused
        .and_then(|it| function.defining_inst(it))
        .filter(|&it| is_removable(function, it) && !function[it].is_phi())
    {
        function.remove_inst(inst);
    }
}

/// Turns the branch of each of `taken` into a jump that way, as one step. `why` gives the reason.
pub fn fold_branches(
    context: &mut Context,
    site: &mut Site,
    taken: &[Edge],
    why: impl FnOnce(&Function) -> String,
) {
    if taken.is_empty() && !context.recorder.has_untold_edits(context.function) {
        return;
    }
    // Backwards, since the last input is the cheapest to take from a phi.
    taken.iter().rev().for_each(|&edge| take_only(context.function, site, edge));
    let dead = if taken.is_empty() { Vec::new() } else { site.prune(context) };
    context.step(&FOLD, |function| {
        let mut text = why(function);
        if !dead.is_empty() {
            text += &format!(
                " Then no path reaches {}, which can go.",
                listed(function, dead.iter().copied())
            );
        }
        let title = match taken {
            [] => "Fold the condition".into(),
            [edge] => format!(
                "Fold the test in {}",
                function[*edge].from.mention(function).replace('`', "")
            ),
            _ => format!("Fold {} tests", taken.len()),
        };
        (title, Narration::from(text).showing(taken.iter().copied(), Tone::Subject))
    });
}

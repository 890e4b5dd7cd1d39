//! Lets each version of a loop use what it knows, and deletes what that kills.

use std::collections::BTreeMap;

use super::narrate;
use crate::ir::{Block, Edge, Flags, Function, Inst, InstData, Opcode, Set, Value};
use crate::transform::toolkit::simplify::simplify_inst;
use crate::transform::toolkit::{Editor, Report, UpdateArea, substitute};

/// In some version, `value` is this number.
#[derive(Clone, Copy)]
pub struct Fact {
    pub value: Value,
    pub number: u128,
}

/// What holds in one version.
pub struct Knowledge {
    pub blocks: Vec<Block>,
    pub facts: Vec<Fact>,
    /// An edge that its branch always takes there, although no fact shows that.
    pub taken: Option<Edge>,
}

pub fn specialize(
    editor: &mut Editor,
    report: &mut Report,
    update: &mut UpdateArea,
    versions: &[Knowledge],
) {
    let (start, mut tests) = (editor.function.mark(), Vec::new());
    for version in versions {
        for &fact in &version.facts {
            tests.extend(propagate(editor.function, &version.blocks, fact));
        }
    }
    if editor.function.mark() != start {
        report.step(editor, &narrate::SUBSTITUTE, |function| {
            narrate::substituted(function, versions)
        });
    }

    let function = &mut *editor.function;
    let mut taken: BTreeMap<Block, Edge> = versions
        .iter()
        .filter_map(|version| version.taken)
        .map(|edge| (function[edge].from, edge))
        .collect();
    for test in tests {
        if let Some(edge) = fold_test(function, test) {
            taken.entry(function[edge].from).or_insert(edge);
        }
    }
    let taken: Vec<Edge> = taken.into_values().collect();
    for &edge in &taken {
        function.always_take(edge);
    }
    let dead = update.prune(editor);
    if report.recorder.has_untold_edits(editor.function) {
        report.step(editor, &narrate::DELETE_DEAD, |function| {
            narrate::deleted(function, &taken, &dead)
        });
    }
}

/// Puts the number in the place of its value within `blocks`, and folds what that makes constant.
/// Returns the branches, switches and guards whose operands changed.
fn propagate(function: &mut Function, blocks: &[Block], Fact { value, number }: Fact) -> Vec<Inst> {
    let (members, mut tests) = (Set::from_iter(blocks.iter().copied()), Vec::new());
    let mut pending = substitute(function, blocks, value, number);
    while let Some(inst) = pending.pop() {
        let data = &function[inst];
        if !data.block.expand().is_some_and(|block| members.contains(&block)) {
            continue;
        }
        if matches!(data.opcode, Opcode::Branch | Opcode::Switch)
            || data.flags.contains(Flags::GUARDS)
        {
            tests.push(inst);
        } else if let Some(result) = simplify_inst(function, inst, &|_| None) {
            pending.extend(function[function.result(inst)].users.iter().copied());
            function.replace_inst(inst, result);
        }
    }
    tests
}

/// If its condition is a constant now, returns the edge that a branch takes, or does away with a guard.
fn fold_test(function: &mut Function, test: Inst) -> Option<Edge> {
    let block = function[test].block.expand()?;
    if function[test].opcode != Opcode::Call {
        return function.edge_taken(test, function.int(function.argument(test, 0))?);
    }
    if function.int(function[test].arguments().nth(1)?)? == 1 {
        function.remove_inst(test);
    } else {
        // A guard that fails does not come back.
        function.split_block(block, function.index_of(test) + 1, "dead");
        function.replace_terminator(block, InstData::new(Opcode::Unreachable));
    }
    None
}

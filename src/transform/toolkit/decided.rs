//! Finds the tests whose outcome the [facts](crate::analysis::facts) decide, and folds them.

use super::simplify::remove_if_unused;
use super::{Editor, PassResult, Report, UpdateArea};
use crate::analysis::facts::{Facts, Proof};
use crate::ir::{Block, Function, Inst, Opcode, Value};
use crate::trace::{Caption, Phase};

/// One use of a condition.
pub struct Decided {
    pub user: Inst,
    /// Where the user stood.
    pub block: Block,
    slot: usize,
    pub condition: Value,
    pub number: u128,
    pub proof: Proof,
}

pub fn find(editor: &Editor, blocks: &[Block], is_wanted: impl Fn(&Proof) -> bool) -> Vec<Decided> {
    let function = &*editor.function;
    let (mut facts, mut found) =
        (Facts::new(function, editor.analyses, editor.environment.layout), Vec::new());
    for user in function.insts_in(blocks) {
        let (block, data) = (function.block_of(user), &function[user]);
        for (slot, condition) in data.arguments().enumerate() {
            let is_tested = match data.opcode {
                // A switch without cases is there to be broken out of.
                Opcode::Switch => slot == 0 && data.edges.len() > 1,
                Opcode::Debug => false,
                _ => function[condition].ty.int_bits() == Some(1),
            };
            if is_tested
                && function.constant(condition).is_none()
                && let Some((number, proof)) = facts.decide(condition, block)
                && is_wanted(&proof)
            {
                found.push(Decided { user, block, slot, condition, number, proof });
            }
        }
    }
    found
}

/// As one step, which `narrate` is given the blocks that are gone for.
pub fn fold(
    editor: &mut Editor,
    report: &mut Report,
    decided: &[Decided],
    phase: &'static Phase,
    narrate: impl FnOnce(&Function, &[Block]) -> Caption,
) -> PassResult {
    if decided.is_empty() {
        return Ok(());
    }
    let mut update = UpdateArea::of_function(editor);
    let function = &mut *editor.function;
    for &Decided { user, slot, condition, number, .. } in decided {
        match function.edge_taken(user, number) {
            Some(edge) => function.always_take(edge),
            None => {
                let constant = function.int_constant(&function[condition].ty.clone(), number);
                function.set_operand(user, slot, constant);
            }
        }
    }
    for decided in decided {
        remove_if_unused(function, decided.condition);
    }
    let dead = update.prune(editor);
    report.step(editor, phase, |function| narrate(function, &dead));
    update.settle(editor, report)
}

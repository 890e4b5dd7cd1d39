//! A condition that chooses between versions: finding it, making it safe, and using what it decides.

use std::collections::BTreeSet;

use super::{Builder, Editor, Report, narrate};
use crate::analysis::induction::Calculator;
use crate::ir::{Block, Function, Inst, Predicate, Role, Set, Value};
use crate::trace::Refusal;

/// The integer that the user means by `name`.
pub fn find_value(function: &Function, name: &str) -> Result<Value, Refusal> {
    let params = function.params.iter().map(|param| param.value);
    let results = function.insts().filter_map(|inst| function[inst].result.expand());
    let values: Vec<Value> = params.chain(results).collect();
    match values.iter().copied().find(|&value| function[value].name.is_spelled(name)) {
        Some(value) if function[value].ty.int_bits().is_some_and(|bits| bits <= 128) => Ok(value),
        Some(value) => Err(narrate::not_a_condition(function, value)),
        None => Err(narrate::unknown_value(function, name, &values)),
    }
}

/// Fails unless `value` exists by the end of `block`.
pub fn available_in(editor: &Editor, block: Block, value: Value) -> Result<Value, Refusal> {
    let function = &*editor.function;
    let Some(home) = function.defining_block(value) else { return Ok(value) };
    let is_above = |other| editor.analyses.dominators.ancestors(block).any(|above| above == other);
    // The result of an `invoke` exists only beyond its first edge.
    let is_reached = if function.defining_inst(value) == function.terminator(home) {
        let next = function.successors(home).next();
        next.is_some_and(|next| function[next].incoming.len() == 1 && is_above(next))
    } else {
        true
    };
    if is_above(home) && is_reached {
        Ok(value)
    } else {
        Err(narrate::unavailable(function, value, block))
    }
}

/// A truth value at the end of `block` that is safe to branch on, and true unless `value` is zero.
pub fn make_condition(
    editor: &mut Editor,
    report: &mut Report,
    block: Block,
    value: Value,
) -> Value {
    let width = editor.function[value].ty.int_bits().unwrap_or(1);
    let mut builder = Builder::new(editor.function, editor.rules, block, width);
    let frozen = builder.freeze(value);
    let mut condition = frozen;
    if width > 1 {
        let zero = builder.number(0);
        condition = builder.compare("nonzero", Predicate::NOT_EQUAL, frozen, zero);
    }
    if condition != value {
        report.step(editor, &narrate::CONDITION, |function| {
            narrate::made_condition(function, value, frozen, condition)
        });
    }
    condition
}

/// Replaces the uses of `value` in `blocks` by a number, and returns the users.
pub fn substitute(
    function: &mut Function,
    blocks: &[Block],
    value: Value,
    number: u128,
) -> Vec<Inst> {
    let members: Set<Block> = blocks.iter().copied().collect();
    let size: usize = blocks.iter().map(|&block| function[block].insts.len()).sum();
    // A constant, such as a specialization constant, keeps no list of its users. And a parameter's
    // list may be as long as the function.
    let mut uses = if function.constant(value).is_some() || function[value].users.len() > size {
        search_for_uses(function, blocks, value)
    } else {
        function.uses(value).collect()
    };
    uses.retain(|&(user, slot)| {
        members.contains(&function.use_block(user, slot))
            && function[user].operands[slot].role != Role::Debug
    });
    let constant = function.int_constant(&function[value].ty.clone(), number);
    for &(user, slot) in &uses {
        function.set_operand(user, slot, constant);
    }
    uses.into_iter().map(|(user, _)| user).collect()
}

/// In `blocks`, and in the phis of their successors.
fn search_for_uses(function: &Function, blocks: &[Block], value: Value) -> Vec<(Inst, usize)> {
    let successors = Set::from_iter(blocks.iter().flat_map(|&block| function.successors(block)));
    let phis = successors.into_iter().flat_map(|successor| function.phis(successor));
    let mut uses = BTreeSet::new();
    for inst in function.insts_in(blocks).chain(phis) {
        for (slot, operand) in function[inst].operands.iter().enumerate() {
            if operand.value == value {
                uses.insert((inst, slot));
            }
        }
    }
    uses.into_iter().collect()
}

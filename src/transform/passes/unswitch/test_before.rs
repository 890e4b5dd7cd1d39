//! Writes the condition that is tested before the loop.
//!
//! The original may never have branched on it, or only on a whole of which it is a part. If it is poison,
//! our branch would be undefined where the original was not. So it is frozen first.

use super::candidates::{Candidate, Kind};
use super::narrate;
use crate::analysis::Loop;
use crate::analysis::induction::Calculator;
use crate::analysis::safety::Outset;
use crate::ir::{BinaryOp, Block, Function, Inst, Map, Opcode, Role, Value};
use crate::transform::toolkit::{Builder, Editor, Frozen, Report, note_speculated};

/// Returns the value to test at the end of `preheader`. This is a step, if there is anything to say.
pub fn make_condition(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    preheader: Block,
    candidate: &Candidate,
) -> Value {
    let must_freeze = match candidate.kind {
        Kind::Whole | Kind::Memory { .. } => !is_sure_to_be_branched_on(editor, id, candidate),
        Kind::Leaves { .. } | Kind::Implied { .. } => true,
    };
    let mut builder = Builder::new(editor.function, editor.rules, preheader, 1);
    builder.must_freeze = must_freeze;
    let mut condition = write(&mut builder, preheader, candidate);
    let frozen = builder.frozen;

    if !frozen.is_empty() && editor.request.is_forced {
        condition = remove_freezes(editor.function, &frozen, condition);
        report.note_forced(&narrate::not_frozen(editor.function, &frozen));
    } else if !frozen.is_empty() {
        report.offer_force("skip the `freeze`");
    }
    if !frozen.is_empty() || narrate::how_it_is_computed(&candidate.kind).is_some() {
        report.step(editor, &narrate::MAKE_CONDITION, |_| {
            narrate::made_condition(editor, candidate, condition, &frozen)
        });
    }
    condition
}

/// Then poison was undefined in the original too.
fn is_sure_to_be_branched_on(editor: &Editor, id: Loop, candidate: &Candidate) -> bool {
    editor.function[candidate.inst].opcode != Opcode::Select
        && editor.sure_to_run(id, &Outset::default()).contains(&candidate.inst)
}

fn write(builder: &mut Builder, preheader: Block, candidate: &Candidate) -> Value {
    match &candidate.kind {
        Kind::Whole => builder.freeze(candidate.condition(builder.function)),
        // True if any of an or-tree's leaves is, or if all of an and-tree's are.
        Kind::Leaves { leaves, deciding } => {
            let frozen: Vec<Value> = leaves.iter().map(|&leaf| builder.freeze(leaf)).collect();
            let (name, op) = if *deciding { ("any", BinaryOp::Or) } else { ("all", BinaryOp::And) };
            frozen[1..]
                .iter()
                .fold(frozen[0], |joined, &leaf| builder.binary(name, op, joined, leaf))
        }
        Kind::Memory { slice, .. } => {
            let early = compute_early(builder.function, preheader, slice);
            builder.freeze(early)
        }
        &Kind::Implied { order, bounds, .. } => {
            let [first, second] = bounds.map(|bound| builder.freeze(bound));
            builder.compare("implied", order, first, second)
        }
    }
}

/// Copies `slice` to the end of `block`, and returns the copy of its last result.
fn compute_early(function: &mut Function, block: Block, slice: &[Inst]) -> Value {
    let mut copies: Map<Value, Value> = Map::default();
    for &inst in slice {
        let (mut data, result) = (function[inst].clone(), function.result(inst));
        data.operands.retain(|operand| matches!(operand.role, Role::Argument | Role::Environment));
        for operand in &mut data.operands {
            operand.value = copies.get(&operand.value).copied().unwrap_or(operand.value);
        }
        let copy = function.create_value_like(result, "early");
        let early = function.insert_before_end(block, data.with_result(copy));
        note_speculated(function, early);
        copies.insert(result, copy);
    }
    copies[&function.result(slice[slice.len() - 1])]
}

/// Returns what `condition` has become.
fn remove_freezes(function: &mut Function, frozen: &[Frozen], mut condition: Value) -> Value {
    for &Frozen { operand, result } in frozen {
        if let Some(freeze) = function.defining_inst(result) {
            function.replace_inst(freeze, operand);
        }
        if condition == result {
            condition = operand;
        }
    }
    condition
}

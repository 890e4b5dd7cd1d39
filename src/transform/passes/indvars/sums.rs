//! Adds up the constants in a chain of sums: `(i + 1) + 1` becomes `i + 2`, and `(p + 1) + 1` likewise.

use super::narrate;
use crate::ir::arithmetic::signed;
use crate::ir::{BinaryOp, Block, Flags, Function, Inst, Opcode, Value};
use crate::transform::toolkit::simplify::remove_if_unused;
use crate::transform::toolkit::{Editor, Report, note_merged};

/// An instruction that adds a constant to a value.
struct Offset {
    base_slot: usize,
    amount: i128,
    width: u32,
}

/// Operands must come before their uses in `blocks`.
pub fn shorten(editor: &mut Editor, report: &mut Report, blocks: &[Block]) {
    let function = &mut *editor.function;
    let (mut shortened, mut skipped) = (Vec::new(), Vec::new());
    for inst in Vec::from_iter(function.insts_in(blocks)) {
        if let Some(inner) = skip_inner_sum(function, inst) {
            shortened.push(inst);
            skipped.push(inner);
        }
    }
    for &inner in &skipped {
        remove_if_unused(function, function.result(inner));
    }
    if !shortened.is_empty() {
        report.step(editor, &narrate::ADD_UP, |function| {
            narrate::added_up(function, &shortened, &skipped)
        });
    }
}

fn offset_of(function: &Function, inst: Inst) -> Option<Offset> {
    let data = &function[inst];
    let is_constant = |slot| function.int(function.argument(inst, slot)).is_some();
    let (base_slot, sign) = match data.opcode {
        _ if data.flags.intersects(Flags::UNMERGEABLE | Flags::AS_WRITTEN) => return None,
        Opcode::Binary(BinaryOp::Add) => (usize::from(!is_constant(1)), 1),
        Opcode::Binary(BinaryOp::Sub) => (0, -1),
        Opcode::ElementAddress(_) if data.arguments().count() == 2 => (0, 1),
        _ => return None,
    };
    let amount = function.argument(inst, 1 - base_slot);
    let width = function[amount].ty.int_bits().filter(|width| (2..=64).contains(width))?;
    Some(Offset { base_slot, amount: sign * signed(function.int(amount)?, width), width })
}

/// Returns the sum that `inst` no longer needs.
fn skip_inner_sum(function: &mut Function, inst: Inst) -> Option<Inst> {
    let outer = offset_of(function, inst)?;
    let inner_inst = function.defining_inst(function.argument(inst, outer.base_slot))?;
    let inner = offset_of(function, inner_inst)?;
    let (base, result): (Value, Value) =
        (function.argument(inner_inst, inner.base_slot), function.result(inst));
    let (opcode, inner_opcode) = (&function[inst].opcode, &function[inner_inst].opcode);
    let total = outer.amount + inner.amount;
    let written = if *opcode == Opcode::Binary(BinaryOp::Sub) { -total } else { total };
    let fits = signed(written as u128, outer.width) == written;

    let both = function[inst].flags & function[inner_inst].flags;
    let kept = match opcode {
        Opcode::ElementAddress(_) if opcode == inner_opcode && fits => {
            Flags::IN_BOUNDS | Flags::IN_ROW
        }
        Opcode::ElementAddress(_) => return None,
        _ if !fits => Flags::empty(),
        _ if opcode == inner_opcode
            && outer.amount.signum() == inner.amount.signum()
            && written > 0 =>
        {
            Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP
        }
        _ => Flags::NO_SIGNED_WRAP,
    };
    if total == 0 && function[base].ty.is_spelled_like(&function[result].ty) {
        function.replace_inst(inst, base);
    } else {
        let ty = function[function.argument(inst, 1 - outer.base_slot)].ty.clone();
        let amount = function.int_constant(&ty, written as u128);
        function.set_operand(inst, outer.base_slot, base);
        function.set_operand(inst, 1 - outer.base_slot, amount);
        note_merged(function, inst, both & kept);
    }
    Some(inner_inst)
}

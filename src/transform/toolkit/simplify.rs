//! Constant folding and algebraic simplification of one instruction, as in LLVM's InstructionSimplify.
//!
//! ```text
//! 2 + 3  →  5        x * 0  →  0        x + 0  →  x        true ? x : y  →  x
//! ```
//!
//! It never makes an instruction. The builder asks before it writes one, and `cleanup` asks about those
//! that are there.

use crate::ir::{
    BinaryOp, CastOp, Effects, Function, Inst, InstData, Opcode, Type, Value, arithmetic,
};

/// What is known about operands beyond what they spell: the bits of some of them.
pub type Numbers<'a> = &'a dyn Fn(Value) -> Option<u128>;

/// The constant or the operand that `data` is sure to yield. `ty` is the type of its result.
pub fn simplify(function: &mut Function, data: &InstData, ty: &Type) -> Option<Value> {
    match constant_result(function, data, ty, &|_| None) {
        Some(bits) => Some(function.int_constant(ty, bits)),
        None => unchanged_operand(function, data, ty),
    }
}

/// Like `simplify`, for an instruction whose uses are to get the answer.
pub fn simplify_inst(function: &mut Function, inst: Inst, numbers: Numbers) -> Option<Value> {
    let data = &function[inst];
    let ty = &function[data.result.expand()?].ty;
    if let Some(bits) = constant_result(function, data, ty, numbers) {
        return Some(function.int_constant(&ty.clone(), bits));
    }
    // SPIR-V's `%int` and `%uint` are one type to us, but not to every user.
    unchanged_operand(function, data, ty)
        .filter(|&operand| function[operand].ty.spelling() == ty.spelling())
}

/// What would be poison, or undefined, is left to be seen.
pub fn constant_result(
    function: &Function,
    data: &InstData,
    ty: &Type,
    numbers: Numbers,
) -> Option<u128> {
    let width_of = |ty: &Type| ty.int_bits().filter(|&bits| bits <= 128);
    let (to, from) = (width_of(ty)?, width_of(&function[data.arguments().next()?].ty)?);
    let operand = |index: usize| {
        let value = data.operands[index].value;
        function.int(value).or_else(|| numbers(value))
    };
    let has_operand = |bits| operand(0) == Some(bits) || operand(1) == Some(bits);
    match data.opcode {
        Opcode::Binary(BinaryOp::And | BinaryOp::Mul) if has_operand(0) => Some(0),
        Opcode::Binary(BinaryOp::Or) if from == 1 && has_operand(1) => Some(1),
        Opcode::Binary(op) => {
            let (left, right) = (operand(0)?, operand(1)?);
            if arithmetic::divides(op) {
                arithmetic::check_division(op, Some(left), right, from).ok()?;
            }
            arithmetic::binary(op, data.flags, left, right, from)
        }
        Opcode::Compare(predicate) => {
            arithmetic::compare(predicate, data.flags, operand(0)?, operand(1)?, from)
        }
        Opcode::Cast(
            op @ (CastOp::Truncate | CastOp::ZeroExtend | CastOp::SignExtend | CastOp::Bitcast),
        ) => arithmetic::resize(op, data.flags, operand(0)?, from, to),
        Opcode::Select if operand(0)? == 0 => operand(2),
        Opcode::Select => operand(1),
        Opcode::Freeze => operand(0),
        _ => None,
    }
}

fn unchanged_operand(function: &Function, data: &InstData, ty: &Type) -> Option<Value> {
    let operand = |index: usize| data.operands[index].value;
    match data.opcode {
        Opcode::Binary(op) => {
            let width = ty.int_bits()?;
            let is_neutral = |value| {
                function.int(value).is_some_and(|bits| arithmetic::is_neutral(op, bits, width))
            };
            if is_neutral(operand(1)) {
                Some(operand(0))
            } else if arithmetic::commutes(op) && is_neutral(operand(0)) {
                Some(operand(1))
            } else {
                None
            }
        }
        Opcode::Select if function.int(operand(0))? == 0 => Some(operand(2)),
        Opcode::Select => Some(operand(1)),
        _ => None,
    }
}

/// Whether all that `inst` does is yield its result.
pub fn is_removable(function: &Function, inst: Inst) -> bool {
    let data = &function[inst];
    let harmless = match data.opcode {
        Opcode::Load => Effects::READS,
        Opcode::Call if data.effects == Effects::READS => Effects::READS,
        _ => Effects::PINNED | Effects::ASKS_THREAD,
    };
    let stays = data.opcode == Opcode::Debug || data.opcode.is_terminator();
    data.result.is_some() && !stays && harmless.contains(data.effects)
}

/// Removes the instruction of `value` if nothing needs it, and so on for its operands.
pub fn remove_if_unused(function: &mut Function, value: Value) {
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        if function[value].users.is_empty()
            && function.defining_block(value).is_some()
            && let Some(inst) = function.defining_inst(value)
            && function[inst].effects.is_empty()
            && !matches!(function[inst].opcode, Opcode::Phi | Opcode::Alloca(_))
            && is_removable(function, inst)
        {
            pending.extend(function[inst].arguments());
            function.remove_inst(inst);
        }
    }
}

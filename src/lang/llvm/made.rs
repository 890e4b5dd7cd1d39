//! Templates for the instructions that transforms make.

use super::DECLARE_SCOPES;
use crate::ir::{BinaryOp, CastOp, Function, Inst, Opcode, Orderings, Predicate};

pub fn template(function: &Function, inst: Inst) -> String {
    let data = &function[inst];
    let typed = |index| format!("{} \u{1}", function[function.argument(inst, index)].ty);
    let result = || &function[function.result(inst)].ty;
    match data.opcode {
        Opcode::Phi => format!("phi {}\u{3}", result()),
        Opcode::Jump => "br label \u{2}".into(),
        Opcode::Branch => "br i1 \u{1}, label \u{2}, label \u{2}".into(),
        Opcode::Switch => format!("switch {}, label \u{2}\u{3}", typed(0)),
        Opcode::Unreachable => "unreachable".into(),
        Opcode::Binary(op) => format!("{} {}, \u{1}", binary(op), typed(0)),
        Opcode::Compare(predicate) => format!("icmp {} {}, \u{1}", comparison(predicate), typed(0)),
        Opcode::Cast(op) => format!("{} {} to {}", cast(op), typed(0), result()),
        Opcode::Select => format!("select {}, {}, {}", typed(0), typed(1), typed(2)),
        Opcode::Freeze => format!("freeze {}", typed(0)),
        Opcode::DeclareScopes => format!("call void {DECLARE_SCOPES}(metadata \u{1})"),
        ref other => unreachable!("transforms make no {other:?}"),
    }
}

fn binary(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "add",
        BinaryOp::Sub => "sub",
        BinaryOp::Mul => "mul",
        BinaryOp::UnsignedDiv => "udiv",
        BinaryOp::SignedDiv => "sdiv",
        BinaryOp::UnsignedRem => "urem",
        BinaryOp::SignedRem => "srem",
        BinaryOp::ShiftLeft => "shl",
        BinaryOp::LogicalShiftRight => "lshr",
        BinaryOp::ArithmeticShiftRight => "ashr",
        BinaryOp::And => "and",
        BinaryOp::Or => "or",
        BinaryOp::Xor => "xor",
    }
}

fn comparison(predicate: Predicate) -> String {
    if predicate.is_equality() {
        return if predicate.is_strict() { "ne" } else { "eq" }.into();
    }
    let sign = if predicate.signed { 's' } else { 'u' };
    let order = if predicate.accepts.contains(Orderings::LESS) { 'l' } else { 'g' };
    String::from_iter([sign, order, if predicate.is_strict() { 't' } else { 'e' }])
}

fn cast(op: CastOp) -> &'static str {
    match op {
        CastOp::Truncate => "trunc",
        CastOp::ZeroExtend => "zext",
        CastOp::SignExtend => "sext",
        CastOp::PointerToInt => "ptrtoint",
        other => unreachable!("transforms make no {other:?}"),
    }
}

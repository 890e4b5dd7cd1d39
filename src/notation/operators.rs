//! C's signs for the IR's operations.

use crate::ir::{BinaryOp, FloatOp, Orderings};

pub fn of_binary(op: BinaryOp) -> &'static str {
    use BinaryOp::*;
    match op {
        Add => "+",
        Sub => "-",
        Mul => "*",
        UnsignedDiv | SignedDiv => "/",
        UnsignedRem | SignedRem => "%",
        ShiftLeft => "<<",
        LogicalShiftRight | ArithmeticShiftRight => ">>",
        And => "&",
        Or => "|",
        Xor => "^",
    }
}

pub fn of_float(op: FloatOp) -> &'static str {
    match op {
        FloatOp::Add => "+",
        FloatOp::Sub => "-",
        FloatOp::Mul => "*",
        FloatOp::Div => "/",
        FloatOp::Rem => "%",
    }
}

/// For operands that have an order. None if the comparison always holds, or never.
pub fn of_comparison(accepts: Orderings) -> Option<&'static str> {
    let has = |ordering| accepts.contains(ordering);
    match (has(Orderings::LESS), has(Orderings::EQUAL), has(Orderings::GREATER)) {
        (true, false, false) => Some("<"),
        (true, true, false) => Some("<="),
        (false, true, false) => Some("=="),
        (true, false, true) => Some("!="),
        (false, true, true) => Some(">="),
        (false, false, true) => Some(">"),
        _ => None,
    }
}

/// Of C's comparisons only `!=` accepts NaN. None if no single one accepts just these.
pub fn of_float_comparison(accepts: Orderings) -> Option<&'static str> {
    of_comparison(accepts).filter(|&sign| (sign == "!=") == accepts.contains(Orderings::UNORDERED))
}

//! Integer arithmetic at any width up to 128 bits. None is poison.

use std::cmp::Ordering;

use super::{BinaryOp, CastOp, Flags, Orderings, Predicate};

// These two run for nearly every instruction, and a shift of 128 bits is a call in wasm.
#[inline]
pub fn truncated(bits: u128, width: u32) -> u128 {
    match width {
        ..=64 => (bits as u64 & u64::MAX >> (64 - width)).into(),
        _ => bits & u128::MAX >> (128 - width),
    }
}

#[inline]
pub fn signed(bits: u128, width: u32) -> i128 {
    match width {
        ..=64 => ((bits as i64) << (64 - width) >> (64 - width)).into(),
        _ => (bits << (128 - width)) as i128 >> (128 - width),
    }
}

#[inline]
pub fn divides(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, UnsignedDiv | SignedDiv | UnsignedRem | SignedRem)
}

pub fn commutes(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Add | Mul | And | Or | Xor)
}

/// Whether `x op bits` is `x`.
pub fn is_neutral(op: BinaryOp, bits: u128, width: u32) -> bool {
    use BinaryOp::*;
    match op {
        Add | Sub | Or | Xor | ShiftLeft | LogicalShiftRight | ArithmeticShiftRight => bits == 0,
        Mul | UnsignedDiv | SignedDiv => bits == 1,
        And => bits == truncated(u128::MAX, width),
        UnsignedRem | SignedRem => false,
    }
}

/// `dividend` is None if it could be anything.
pub fn check_division(
    op: BinaryOp,
    dividend: Option<u128>,
    divisor: u128,
    width: u32,
) -> Result<(), &'static str> {
    let is_signed = matches!(op, BinaryOp::SignedDiv | BinaryOp::SignedRem);
    match signed(divisor, width) {
        0 => Err("a division by zero"),
        -1 if is_signed && dividend.is_none_or(|bits| bits == 1 << (width - 1)) => {
            Err("a signed division that overflows")
        }
        _ => Ok(()),
    }
}

/// The wrapped result of `add`, `sub` or `mul`, and whether it wrapped as unsigned and as signed.
#[inline]
pub fn overflowing(op: BinaryOp, a: u128, b: u128, width: u32) -> (u128, bool, bool) {
    let (x, y) = (signed(a, width), signed(b, width));
    let ((wide, carried), exact) = match op {
        BinaryOp::Add => (a.overflowing_add(b), x.checked_add(y)),
        BinaryOp::Sub => (a.overflowing_sub(b), x.checked_sub(y)),
        _ => (a.overflowing_mul(b), x.checked_mul(y)),
    };
    let result = truncated(wide, width);
    (result, carried || result != wide, exact != Some(signed(result, width)))
}

/// A division must have passed `check_division`.
#[inline]
pub fn binary(op: BinaryOp, flags: Flags, a: u128, b: u128, width: u32) -> Option<u128> {
    use BinaryOp::*;
    let (x, y) = (signed(a, width), signed(b, width));
    let shift = || u32::try_from(b).ok().filter(|&amount| amount < width);
    let wraps = |unsigned: bool, signed: bool| {
        unsigned && flags.contains(Flags::NO_UNSIGNED_WRAP)
            || signed && flags.contains(Flags::NO_SIGNED_WRAP)
    };
    let is_exact = flags.contains(Flags::EXACT);
    let (result, breaks_promise) = match op {
        Add | Sub | Mul => {
            let (result, unsigned, signed) = overflowing(op, a, b, width);
            (result, wraps(unsigned, signed))
        }
        UnsignedDiv => (a / b, is_exact && !a.is_multiple_of(b)),
        SignedDiv => ((x / y) as u128, is_exact && x % y != 0),
        UnsignedRem => (a % b, false),
        SignedRem => ((x % y) as u128, false),
        ShiftLeft => {
            let result = truncated(a << shift()?, width);
            (result, wraps(result >> b != a, signed(result, width) >> b != x))
        }
        LogicalShiftRight => (a >> shift()?, is_exact && u128::from(a.trailing_zeros()) < b),
        ArithmeticShiftRight => {
            ((x >> shift()?) as u128, is_exact && u128::from(a.trailing_zeros()) < b)
        }
        And => (a & b, false),
        Or => (a | b, flags.contains(Flags::DISJOINT) && a & b != 0),
        Xor => (a ^ b, false),
    };
    (!breaks_promise).then_some(truncated(result, width))
}

#[inline]
pub fn outcome(ordering: Option<Ordering>) -> Orderings {
    match ordering {
        Some(Ordering::Less) => Orderings::LESS,
        Some(Ordering::Equal) => Orderings::EQUAL,
        Some(Ordering::Greater) => Orderings::GREATER,
        None => Orderings::UNORDERED,
    }
}

#[inline]
pub fn compare(predicate: Predicate, flags: Flags, a: u128, b: u128, width: u32) -> Option<u128> {
    let (x, y) = (signed(a, width), signed(b, width));
    let ordering = if predicate.signed { x.cmp(&y) } else { a.cmp(&b) };
    let breaks_promise = flags.contains(Flags::SAME_SIGN) && (x < 0) != (y < 0);
    (!breaks_promise).then_some(predicate.accepts.contains(outcome(Some(ordering))).into())
}

#[inline]
pub fn resize(op: CastOp, flags: Flags, bits: u128, from: u32, to: u32) -> Option<u128> {
    let value = signed(bits, from);
    let result = truncated(if op == CastOp::SignExtend { value as u128 } else { bits }, to);
    let breaks_promise = flags.contains(Flags::NON_NEGATIVE) && value < 0
        || flags.contains(Flags::NO_UNSIGNED_WRAP) && result != bits
        || flags.contains(Flags::NO_SIGNED_WRAP) && signed(result, to) != value;
    (!breaks_promise).then_some(result)
}

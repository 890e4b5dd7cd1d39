//! Reads a machine value as a bound in whole numbers, in terms of the nest's counters and of values
//! from before the nest.

use super::expr::Expr;
use super::intervals::{Intervals, type_of};
use crate::analysis::Loop;
use crate::analysis::dependence::IntType;
use crate::analysis::induction::Atom;
use crate::ir::{BinaryOp, CastOp, Flags, Inst, Map, Opcode, Orderings, Value};
use crate::transform::toolkit::Editor;

/// A bound that is computed from more values than this is not read.
const MOST_VALUES: u32 = 400;

pub struct Reader<'a> {
    pub editor: &'a Editor<'a>,
    pub outermost: Loop,
    counters: Map<Value, Atom>,
    pub intervals: Intervals,
    /// The reading is right only if each of these fits its type.
    pub must_fit: Vec<(Expr, IntType)>,
    values_left: u32,
}

pub fn no_wrap(is_signed: bool) -> Flags {
    if is_signed { Flags::NO_SIGNED_WRAP } else { Flags::NO_UNSIGNED_WRAP }
}

impl<'a> Reader<'a> {
    pub fn new(editor: &'a Editor<'a>, outermost: Loop) -> Self {
        Self {
            editor,
            outermost,
            counters: Map::default(),
            intervals: Intervals::default(),
            must_fit: Vec::new(),
            values_left: MOST_VALUES,
        }
    }

    pub fn add_counter(&mut self, value: Value, range: &super::Range) {
        self.counters.insert(value, range.counter);
        self.intervals.add_counter(range);
    }

    pub fn read(&mut self, value: Value, is_signed: bool) -> Option<Expr> {
        let function = &*self.editor.function;
        function[value].ty.int_bits().filter(|bits| (2..=64).contains(bits))?;
        self.values_left = self.values_left.checked_sub(1)?;
        let ty = type_of(function, value, is_signed);
        if let Some(bits) = function.int(value) {
            return Some(ty.number(bits).into());
        }
        if let Some(&counter) = self.counters.get(&value) {
            let is_same_reading = counter == Atom::Value { value, is_signed };
            return Some(self.fitting(counter.into(), ty, is_same_reading));
        }
        let inst = function.defining_inst(value);
        let is_extension = inst.is_some_and(|inst| {
            matches!(function[inst].opcode, Opcode::Cast(CastOp::SignExtend | CastOp::ZeroExtend))
                && function[function.argument(inst, 0)].ty.int_bits() != Some(1)
        });
        if is_extension || self.editor.is_defined_in(self.outermost, value) {
            return self.computed(inst?, ty);
        }
        self.intervals.add_parameter(
            self.editor,
            value,
            is_signed,
            self.editor.header(self.outermost),
        );
        Some(Atom::Value { value, is_signed }.into())
    }

    /// Notes that `expr` must fit `ty`, unless the program has promised that.
    pub fn fitting(&mut self, expr: Expr, ty: IntType, is_promised: bool) -> Expr {
        if !is_promised {
            self.must_fit.push((expr.clone(), ty));
        }
        expr
    }

    fn computed(&mut self, inst: Inst, ty: IntType) -> Option<Expr> {
        let function = &*self.editor.function;
        let operand = |index| function.argument(inst, index);
        match function[inst].opcode {
            Opcode::Cast(CastOp::ZeroExtend) => self.read(
                operand(0),
                function[inst].flags.contains(Flags::NON_NEGATIVE) && ty.is_signed,
            ),
            Opcode::Cast(op @ (CastOp::SignExtend | CastOp::Truncate | CastOp::Bitcast)) => {
                let number = self.read(operand(0), ty.is_signed || op != CastOp::Bitcast)?;
                Some(self.fitting(number, ty, op != CastOp::Truncate && ty.is_signed))
            }
            Opcode::Binary(op) => self.arithmetic(inst, op, ty),
            Opcode::Select | Opcode::Call => {
                let (sides, is_signed, is_max) = extremum(self.editor, inst)?;
                let sides = [self.read(sides[0], is_signed)?, self.read(sides[1], is_signed)?];
                Some(self.fitting(Expr::extreme(sides, is_max), ty, is_signed == ty.is_signed))
            }
            _ => None,
        }
    }

    fn arithmetic(&mut self, inst: Inst, op: BinaryOp, ty: IntType) -> Option<Expr> {
        use BinaryOp::*;
        let (function, flags) = (&*self.editor.function, self.editor.function[inst].flags);
        let [left, right] = [0, 1].map(|index| function.argument(inst, index));
        let is_signed = match op {
            SignedDiv | ArithmeticShiftRight => true,
            UnsignedDiv | LogicalShiftRight => false,
            // `i + -1` is a step down, whichever way `i` is read.
            _ => ty.is_signed || flags.contains(Flags::NO_SIGNED_WRAP),
        };
        let a = self.read(left, is_signed)?;
        let is_promised = flags.contains(no_wrap(is_signed));
        let b = self.read(right, is_signed || !is_promised && function.int(right).is_some())?;
        let power = b.as_constant().filter(|shift| (0..ty.bits.into()).contains(shift));
        let power = power.map(|shift| 1_i128 << shift);
        let (result, is_exact) = match op {
            Add => (a.plus(&b), is_promised),
            Or if flags.contains(Flags::DISJOINT) => (a.plus(&b), true),
            Sub => (a.minus(&b), is_promised),
            Mul => match (a.as_constant(), b.as_constant()) {
                (_, Some(factor)) => (a.times(factor), is_promised),
                (factor, _) => (b.times(factor?), is_promised),
            },
            ShiftLeft => (a.times(power?), is_promised),
            ArithmeticShiftRight | LogicalShiftRight => (a.floor(power?), true),
            SignedDiv | UnsignedDiv if self.intervals.of(&a).0 >= 0 => {
                (a.floor(b.as_constant().filter(|&divisor| divisor > 0)?), true)
            }
            _ => return None,
        };
        Some(self.fitting(result, ty, is_exact && is_signed == ty.is_signed))
    }
}

/// For the lesser or greater of two integers: those, whether they are signed, and whether it is the greater.
pub fn extremum(editor: &Editor, inst: Inst) -> Option<([Value; 2], bool, bool)> {
    let function = &*editor.function;
    let [first, yes, no] = Vec::from_iter(function[inst].arguments()).try_into().ok()?;
    if let Some(name) = function.callee(inst).map(ToString::to_string) {
        let (family, _) = name.strip_prefix("llvm.")?.split_once('.')?;
        ["smin", "smax", "umin", "umax"].contains(&family).then_some(())?;
        return Some(([yes, no], family.starts_with('s'), family.ends_with("max")));
    }
    let compare =
        function.defining_inst(first).filter(|_| function[inst].opcode == Opcode::Select)?;
    let Opcode::Compare(predicate) = function[compare].opcode else { return None };
    // A shader may spell the same bits with another sign on their way into the choice.
    let bare = |value| match function.defining_inst(value) {
        Some(cast) if function[cast].opcode == Opcode::Cast(CastOp::Bitcast) => {
            function.argument(cast, 0)
        }
        _ => value,
    };
    let compared = [0, 1].map(|index| function.argument(compare, index));
    let is_compared = |order: [Value; 2]| {
        order.into_iter().zip(compared).all(|(a, b)| function.are_same(bare(a), bare(b)))
    };
    let takes_left = is_compared([yes, no]);
    (!predicate.is_equality() && (takes_left || is_compared([no, yes]))).then_some(())?;
    Some((compared, predicate.signed, predicate.accepts.contains(Orderings::GREATER) == takes_left))
}

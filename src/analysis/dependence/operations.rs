//! Operations that are no polynomial, but that linear constraints can still describe.

use super::formula::Formula;
use super::integers::IntType;
use super::model::Model;
use crate::analysis::induction::{Atom, Polynomial, View};
use crate::ir::arithmetic::signed;
use crate::ir::{BinaryOp, Block, CastOp, Inst, Opcode, Value};

#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    Down,
    TowardsZero,
}

impl Model<'_> {
    /// A polynomial, in helper unknowns, that has the bits of `value`.
    pub(super) fn computed(&mut self, value: Value) -> Option<Polynomial> {
        if !self.computed.contains_key(&value) {
            self.computed.insert(value, None);
            let inst = self.function.defining_inst(value)?;
            let polynomial = self.compute(inst);
            self.computed.insert(value, polynomial);
        }
        self.computed[&value].clone()
    }

    fn compute(&mut self, inst: Inst) -> Option<Polynomial> {
        let function = self.function;
        let (place, operand) = (function.block_of(inst), |index| function.argument(inst, index));
        function[function.result(inst)].ty.int_bits().filter(|&bits| bits > 1)?;
        match function[inst].opcode {
            Opcode::Binary(BinaryOp::And) => self.masked(operand(0), operand(1), place),
            Opcode::Binary(op) => self.divided(op, operand(0), operand(1), place),
            Opcode::Select => {
                let condition = self.condition(operand(0), place);
                let [yes, no] = [1, 2].map(|index| self.residue(operand(index), place));
                Some(self.either(condition, yes, no, place))
            }
            Opcode::Cast(op @ (CastOp::ZeroExtend | CastOp::SignExtend))
                if function[operand(0)].ty.int_bits() == Some(1) =>
            {
                let condition = self.condition(operand(0), place);
                let truth = if op == CastOp::ZeroExtend { 1 } else { -1 };
                Some(self.either(condition, truth.into(), 0.into(), place))
            }
            // Were it poison, nothing else would say what it is.
            Opcode::Freeze
                if self.is_input(operand(0)) && function[operand(0)].users.len() == 1 =>
            {
                Some(self.residue(operand(0), place))
            }
            Opcode::Call => self.intrinsic(inst, place),
            Opcode::Phi => self.joined(inst),
            _ => None,
        }
    }

    /// A mask that is one run of bits. `x & 6` is the low 3 bits of `x`, rounded down to an even number.
    fn masked(&mut self, value: Value, mask: Value, place: Block) -> Option<Polynomial> {
        let (mask, width) =
            (self.function.int(mask).filter(|&bits| bits != 0)?, self.induction.width(value)?);
        let (low, high) = (mask.trailing_zeros(), mask.ilog2() + 1);
        if mask.count_ones() != high - low {
            return None;
        }
        let kept = if high == width {
            self.number(value, true, place)
        } else {
            let residue = self.induction.at(value, View::Wrapping, place).wrapped(high);
            self.wrapped(&residue, IntType { bits: high, is_signed: false }, place)
        };
        let unit = 1 << low;
        self.quotient(&kept, unit, Rounding::Down, place).times(&unit.into())
    }

    /// A division, a remainder or a shift to the right, by a constant.
    fn divided(&mut self, op: BinaryOp, a: Value, b: Value, place: Block) -> Option<Polynomial> {
        use BinaryOp::*;
        let (bits, width) = (self.function.int(b)?, self.induction.width(a)?);
        let (divisor, rounding) = match op {
            UnsignedDiv | UnsignedRem => (bits as i128, Rounding::Down),
            SignedDiv | SignedRem => (signed(bits, width), Rounding::TowardsZero),
            LogicalShiftRight | ArithmeticShiftRight if bits < width.into() => {
                (1 << bits, Rounding::Down)
            }
            _ => return None,
        };
        if divisor < 1 {
            return None;
        }
        let is_unsigned = matches!(op, UnsignedDiv | UnsignedRem | LogicalShiftRight);
        let dividend = self.number(a, !is_unsigned, place);
        let quotient = self.quotient(&dividend, divisor, rounding, place);
        match op {
            UnsignedRem | SignedRem => dividend.minus(&quotient.times(&divisor.into())?),
            _ => Some(quotient),
        }
    }

    fn quotient(
        &mut self,
        dividend: &Polynomial,
        divisor: i128,
        rounding: Rounding,
        place: Block,
    ) -> Polynomial {
        let is_negative = Formula::less(dividend, &0.into());
        if rounding == Rounding::TowardsZero && self.is_never(is_negative.clone(), place) {
            return self.quotient(dividend, divisor, Rounding::Down, place);
        }
        // Whole multiples of the divisor go straight into the quotient: (4k + x) / 4 is k + x / 4.
        let (whole, rest) = dividend.divided_with_rest(divisor);
        if rest == 0.into() || rounding == Rounding::Down && rest.as_constant().is_some() {
            return whole;
        }
        if rounding == Rounding::Down && whole.as_constant().is_none() {
            if self.is_never(Formula::within(&rest, &(0..divisor)).negated(), place) {
                return whole;
            }
            let more = self.quotient(&rest, divisor, rounding, place);
            if let Some(sum) = whole.plus(&more) {
                return sum;
            }
        }
        let varies = dividend.atoms().any(|atom| self.varies(atom));
        self.helper(varies, |_, quotient| {
            let rest = quotient.times(&divisor.into()).and_then(|product| dividend.minus(&product));
            let Some(rest) = rest else { return Formula::Unknown };
            let rounded_down = Formula::within(&rest, &(0..divisor));
            if rounding == Rounding::Down {
                return rounded_down;
            }
            let rounded_up = Formula::within(&rest, &(1 - divisor..1));
            Formula::any([
                Formula::all([is_negative.negated(), rounded_down]),
                Formula::all([is_negative, rounded_up]),
            ])
        })
    }

    fn intrinsic(&mut self, call: Inst, place: Block) -> Option<Polynomial> {
        let name = self.function.callee(call)?.to_string();
        let (family, _) = name.strip_prefix("llvm.")?.rsplit_once('.')?;
        let [a, b] = self.function[call].arguments().skip(1).collect::<Vec<_>>().try_into().ok()?;
        self.induction.width(a)?;
        let is_signed = match family {
            "smax" | "smin" => true,
            "umax" | "umin" | "usub.sat" => false,
            _ => return None,
        };
        let [a, b] = [a, b].map(|operand| self.number(operand, is_signed, place));
        let is_less = Formula::less(&a, &b);
        Some(match family {
            "smin" | "umin" => self.either(is_less, a, b, place),
            "smax" | "umax" => self.either(is_less, b, a, place),
            _ => self.either(is_less, 0.into(), a.minus(&b)?, place),
        })
    }

    fn either(
        &mut self,
        condition: Formula,
        yes: Polynomial,
        no: Polynomial,
        place: Block,
    ) -> Polynomial {
        self.helper(self.contains(place), |_, number| {
            let otherwise = Formula::all([condition.negated(), Formula::equal(number, &no)]);
            Formula::any([Formula::all([condition, Formula::equal(number, &yes)]), otherwise])
        })
    }

    /// The phi of an `if` or a `?:` before the nest, such as the end of a tile.
    fn joined(&mut self, phi: Inst) -> Option<Polynomial> {
        let (function, block) = (self.function, self.function.block_of(phi));
        let mut above =
            self.induction.analyses.dominators.ancestors(self.forest.header(self.outermost[0]));
        if self.forest.headed_by(block).is_some() || !above.any(|dominator| dominator == block) {
            return None;
        }
        let mut ways = Vec::new();
        for (edge, input) in function[phi].inputs() {
            ways.push((self.is_taken(edge), self.residue(input, function[edge].from)));
        }
        let is_left_by_a_loop = |(_, input): &(Formula, Polynomial)| {
            input
                .atoms()
                .any(|atom| matches!(atom, Atom::Counter(id) if !self.forest.contains(id, block)))
        };
        if ways.iter().any(is_left_by_a_loop) {
            return None;
        }
        Some(self.helper(false, |_, number| {
            Formula::any(
                ways.into_iter().map(|(is_taken, input)| {
                    Formula::all([is_taken, Formula::equal(number, &input)])
                }),
            )
        }))
    }
}

//! Trees whose value is a number.

use super::Translator;
use super::numbers::{Kind, Number, Range};
use crate::ir::arithmetic::signed;
use crate::ir::*;
use crate::lang::c::write::tree::{Operation, Tree};
use crate::notation::{Expr, operators};

pub fn kind_of(ty: &Type, is_signed: bool) -> Kind {
    match ty.kind() {
        TypeKind::Float(kind) => Kind::float(kind.bits()),
        _ => Kind::int(ty.int_bits().unwrap_or(64), is_signed),
    }
}

fn combined([left, right]: [Number; 2], sign: &'static str, range: Option<Range>) -> Number {
    let kind = left.kind.common(right.kind);
    let expr = if sign == "+" {
        Expr::sum(left.expr, right.expr)
    } else {
        Expr::binary(left.expr, sign, right.expr)
    };
    Number::within(expr, kind, range)
}

/// Both as the very numbers that their low `bits` stand for, in a type that holds the two.
pub fn exact_pair(left: Number, right: Number, bits: u32, is_signed: bool) -> [Number; 2] {
    let kind = Kind::int(bits, is_signed);
    let is_plain =
        |number: &Number| number.literal.is_some() || number.range.is_within(kind.range());
    if bits < 32 || is_plain(&left) && is_plain(&right) {
        let [left, right] = [left, right].map(|number| number.exact(bits, is_signed));
        let fits = left.range.union(right.range).is_within(left.kind.common(right.kind).range());
        let is_too_wide = left.kind.common(right.kind).bits > bits.max(32)
            && (left.literal.is_some() || right.literal.is_some());
        return if fits && !is_too_wide {
            [left, right]
        } else {
            Number::in_common(left, right, kind.promoted())
        };
    }
    Number::in_common(left, right, kind)
}

impl Translator<'_> {
    pub(super) fn number(&self, tree: &Tree, is_needed: bool) -> Number {
        let ty = tree.ty(self.function);
        match tree {
            Tree::Read(web, value) => {
                Number::declared(self.variable(*web, *value), &self.type_of(*web))
            }
            Tree::Constant(Typed { ty, constant }) => match (constant, ty.kind()) {
                (Constant::Float(bits), TypeKind::Float(kind)) => {
                    Number::float(f64::from_bits(*bits), kind.bits())
                }
                (_, TypeKind::Float(kind)) => Number::float(0.0, kind.bits()),
                (Constant::Int(bits), TypeKind::Int { bits: 1 }) => Number::literal(*bits as i128),
                (Constant::Int(bits), TypeKind::Int { bits: width }) => {
                    Number::literal(signed(*bits, *width))
                }
                // What is undefined may as well be zero.
                _ => Number::literal(0),
            },
            Tree::Operation(operation) => {
                self.operation(tree, operation, is_needed || operation.is_defined)
            }
            Tree::Choice(parts) => self.choice(&parts[..], ty, is_needed),
            _ => Number::truth(self.truth(tree, is_needed, true)),
        }
    }

    fn operation(&self, tree: &Tree, operation: &Operation, is_needed: bool) -> Number {
        let operand = |index: usize| self.number(&operation.operands[index], is_needed);
        let kind = kind_of(&operation.ty, true);
        match operation.opcode {
            Opcode::Compare(_) | Opcode::FloatCompare(_) => {
                Number::truth(self.truth(tree, is_needed, true))
            }
            Opcode::Binary(_) if kind.bits == 1 => Number::truth(self.truth(tree, is_needed, true)),
            Opcode::Binary(_) if let Some(distance) = self.distance(operation, is_needed) => {
                distance
            }
            Opcode::Binary(op) => self.binary(operation, op, is_needed),
            Opcode::FloatBinary(FloatOp::Rem) => {
                let name = if kind.bits == 32 { "__builtin_fmodf" } else { "__builtin_fmod" };
                Number::new(Expr::call(name, vec![operand(0).expr, operand(1).expr]), kind)
            }
            Opcode::FloatBinary(op) => combined(
                Number::in_common(operand(0), operand(1), kind),
                operators::of_float(op),
                None,
            ),
            Opcode::FloatNegate => Number::new(Expr::prefix("-", operand(0).expr), kind),
            Opcode::Cast(op) => self.conversion(operation, op, is_needed),
            Opcode::Select => self.choice(&operation.operands, Some(&operation.ty), is_needed),
            // Nothing that is written here is ever poison.
            Opcode::Freeze => self.number(&operation.operands[0], false),
            _ => {
                let (expr, ty) = self.declared_value(operation);
                let number = Number::declared(expr, &ty);
                if kind.bits == 1 { lowest_bit(number) } else { number }
            }
        }
    }

    fn choice(&self, parts: &[Tree], ty: Option<&Type>, is_needed: bool) -> Number {
        let kind = ty.map_or(Kind::int(1, false), |ty| kind_of(ty, true));
        if kind.bits == 1
            && let Some(logical) = self.logical_choice(parts, is_needed, true)
        {
            return Number::truth(logical);
        }
        let [yes, no] = [1, 2].map(|arm| self.number(&parts[arm], is_needed));
        let (common, range) = (yes.kind.common(no.kind), yes.range.union(no.range));
        let [yes, no] =
            match kind.is_float || common.bits < kind.bits && !range.is_within(common.range()) {
                true => Number::in_common(yes, no, kind),
                false => [yes, no],
            };
        let common = yes.kind.common(no.kind);
        Number::within(
            Expr::choice(self.test(&parts[0], is_needed, true), yes.expr, no.expr),
            common,
            Some(range),
        )
    }

    fn conversion(&self, operation: &Operation, op: CastOp, is_needed: bool) -> Number {
        let (tree, to) = (&operation.operands[0], |is_signed| kind_of(&operation.ty, is_signed));
        if op == CastOp::PointerToInt {
            let address = self.address_as_number(tree, is_needed);
            return if to(true).bits == 1 { lowest_bit(address) } else { address };
        }
        let (operand, from) = (
            self.number(tree, is_needed),
            tree.ty(self.function).map_or(Kind::int(1, true), |ty| kind_of(ty, true)),
        );
        let exact = |operand: Number, is_signed| match from.bits {
            1 if is_signed => Number::within(
                Expr::prefix("-", operand.in_kind(Kind::INT).expr),
                Kind::INT,
                Some(Range(-1, 0)),
            ),
            1 => operand,
            bits => operand.exact(bits, is_signed),
        };
        match op {
            CastOp::Truncate if to(true).bits == 1 => lowest_bit(operand),
            CastOp::SignExtend => exact(operand, true),
            CastOp::ZeroExtend if is_needed && operation.flags.contains(Flags::NON_NEGATIVE) => {
                let is_signed = operand.leans_signed(from.bits);
                exact(operand, is_signed)
            }
            CastOp::ZeroExtend => exact(operand, false),
            CastOp::SignedToFloat => exact(operand, true).cast(to(true)),
            CastOp::UnsignedToFloat => exact(operand, false).cast(to(true)),
            CastOp::FloatResize => operand.cast(to(true)),
            CastOp::FloatToSigned | CastOp::FloatToUnsigned => {
                let kind = to(op == CastOp::FloatToSigned);
                match is_needed {
                    true => operand.cast(kind),
                    false => Number::new(
                        Expr::call(self.scope.checked_truncation(&kind.ty()), vec![operand.expr]),
                        kind,
                    ),
                }
            }
            CastOp::Bitcast if from.is_float != to(true).is_float => Number::new(
                Expr::call(
                    self.scope.reinterpretation(&from.ty(), &to(true).ty()),
                    vec![operand.expr],
                ),
                to(true),
            ),
            _ => operand,
        }
    }

    fn binary(&self, operation: &Operation, op: BinaryOp, is_needed: bool) -> Number {
        use BinaryOp::*;
        let (bits, sign) = (kind_of(&operation.ty, true).bits, operators::of_binary(op));
        let left = self.number(&operation.operands[0], is_needed);
        let right = self.number(&operation.operands[1], is_needed || arithmetic::divides(op));
        match op {
            Add | Sub | Mul => {
                let never_overflows =
                    is_needed && operation.flags.contains(Flags::NO_SIGNED_WRAP) && bits >= 32;
                ring_operation(op, [left, right], Kind::int(bits.max(32), never_overflows), bits)
            }
            SignedDiv | SignedRem | UnsignedDiv | UnsignedRem => {
                let is_signed = matches!(op, SignedDiv | SignedRem);
                let mut pair = exact_pair(left, right, bits, is_signed);
                // The least `int`, divided by -1, overflows only if it is divided as an `int`.
                if pair[0].kind.common(pair[1].kind).bits < bits
                    && Range(-1, -1).is_within(pair[1].range)
                {
                    pair = Number::in_common(
                        pair[0].clone(),
                        pair[1].clone(),
                        Kind::int(bits, is_signed),
                    );
                }
                let [dividend, divisor] = [pair[0].range, pair[1].range];
                let largest = if matches!(op, SignedRem | UnsignedRem) {
                    divisor.1.max(-divisor.0) - 1
                } else {
                    dividend.1.max(-dividend.0)
                };
                let least = if dividend.0 >= 0 && divisor.0 >= 0 { 0 } else { -largest };
                combined(pair, sign, Some(Range(least, largest)))
            }
            ShiftLeft | LogicalShiftRight | ArithmeticShiftRight => {
                shift(operation, op, [left, right], is_needed)
            }
            And | Or | Xor => bitwise(op, [left, right], bits),
        }
    }

    /// The selector of a switch, and its cases.
    pub fn selector(&self, tree: &Tree, constants: &[&Tree]) -> (Expr, Vec<Expr>) {
        let (number, bits) =
            (self.number(tree, true), tree.ty(self.function).and_then(Type::int_bits).unwrap_or(1));
        let is_signed = number.leans_signed(bits) && bits > 1;
        let cases = Vec::from_iter(
            constants.iter().map(|case| self.number(case, true).exact(bits, is_signed)),
        );
        let mut number = number.exact(bits, is_signed);
        // C converts each case to the selector's type, and two must not become one.
        if number.kind.bits == 1
            || cases.iter().any(|case| !case.range.is_within(number.kind.promoted().range()))
        {
            number = number.cast(Kind::int(bits.max(32), is_signed));
        }
        (number.expr, cases.into_iter().map(|case| case.expr).collect())
    }
}

fn lowest_bit(number: Number) -> Number {
    if number.range.is_within(Range(0, 1)) {
        number
    } else {
        combined([number, Number::literal(1)], "&", Some(Range(0, 1)))
    }
}

/// `+`, `-` or `*`. If C's own choice of type might overflow, or is too narrow, it is done in `kind`.
fn ring_operation(op: BinaryOp, [left, right]: [Number; 2], kind: Kind, bits: u32) -> Number {
    let (a, b, common) = (left.range, right.range, left.kind.common(right.kind));
    let range = match op {
        BinaryOp::Add => Some(Range(a.0 + b.0, a.1 + b.1)),
        BinaryOp::Sub => Some(Range(a.0 - b.1, a.1 - b.0)),
        _ => {
            let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)]
                .map(|(x, y)| x.checked_mul(y).map(|product| Range(product, product)));
            corners.into_iter().reduce(|x, y| Some(x?.union(y?))).flatten()
        }
    };
    let is_exact = range.is_some_and(|range| range.union(a).union(b).is_within(common.range()));
    let wraps_alike = !common.is_signed && common.bits >= bits;
    if op == BinaryOp::Sub && left.literal == Some(0) {
        let operand = if is_exact || wraps_alike { right } else { right.in_kind(kind) };
        return Number::within(
            Expr::prefix("-", operand.expr),
            operand.kind.promoted(),
            range.filter(|_| is_exact),
        );
    }
    // `u - 1` and not `u + 4294967295u`.
    if let (BinaryOp::Add, Some(number @ ..0)) = (op, right.literal)
        && number > Kind::int(bits, true).range().0
    {
        return ring_operation(BinaryOp::Sub, [left, Number::literal(-number)], kind, bits);
    }
    let has_negative_literal =
        [&left, &right].iter().any(|number| number.literal.is_some_and(|number| number < 0));
    let pair = match (is_exact, wraps_alike) {
        (true, _) => [left, right],
        (_, true) if has_negative_literal => Number::in_common(left, right, common),
        (_, true) => [left, right],
        _ => Number::in_common(left, right, kind),
    };
    combined(pair, operators::of_binary(op), range.filter(|_| is_exact))
}

fn bitwise(op: BinaryOp, [left, right]: [Number; 2], bits: u32) -> Number {
    let (a, b, common) = (left.range, right.range, left.kind.common(right.kind));
    if op == BinaryOp::Xor && right.literal == Some(-1) {
        let is_too_narrow = !left.kind.promoted().is_signed && left.kind.bits < bits;
        let operand = if is_too_narrow || left.kind.bits == 1 {
            left.cast(Kind::int(bits, false))
        } else {
            left
        };
        let range =
            operand.kind.promoted().is_signed.then_some(Range(!operand.range.1, !operand.range.0));
        return Number::within(Expr::prefix("~", operand.expr), operand.kind.promoted(), range);
    }
    let range = match (op, a.0 >= 0, b.0 >= 0) {
        (BinaryOp::And, true, true) => Some(Range(0, a.1.min(b.1))),
        (BinaryOp::And, true, _) => Some(Range(0, a.1)),
        (BinaryOp::And, _, true) => Some(Range(0, b.1)),
        (_, true, true) => {
            Some(Range(0, (a.1.max(b.1) as u128 + 1).next_power_of_two() as i128 - 1))
        }
        _ => None,
    };
    // A negative number that becomes `unsigned` loses the ones that a wider result needs.
    let pair = match common.is_signed || a.union(b).0 >= 0 {
        true => [left, right],
        false => Number::in_common(left, right, Kind::int(bits.max(common.bits), false)),
    };
    combined(pair.map(Number::into_mask), operators::of_binary(op), range)
}

fn shift(
    operation: &Operation,
    op: BinaryOp,
    [left, amount]: [Number; 2],
    is_needed: bool,
) -> Number {
    let bits = kind_of(&operation.ty, true).bits;
    let (legal, is_signed) = (Range(0, i128::from(bits) - 1), amount.leans_signed(bits));
    let amount = match amount.literal {
        _ if amount.range.is_within(legal) => amount,
        Some(_) => return Number::literal(0),
        None if is_needed => amount.exact(bits, is_signed),
        None => combined([amount, Number::literal(legal.1)], "&", Some(legal)),
    };
    let most = amount.range.1.min(legal.1) as u32;
    let (left, range) = if op == BinaryOp::ShiftLeft {
        let range = Some(left.range)
            .filter(|range| range.0 >= 0 && range.1.leading_zeros() > most + 1)
            .map(|range| Range(0, range.1 << most));
        let own = left.kind.promoted();
        if range.is_some_and(|range| range.is_within(own.range())) && most < own.bits {
            (left, range)
        } else if !own.is_signed && own.bits >= bits {
            (left, None)
        } else {
            // A signed shift is undefined for more than the IR's is, so only the source's own stays one.
            (
                left.in_kind(Kind::int(
                    bits.max(32),
                    is_needed && operation.flags.contains(Flags::AS_WRITTEN),
                )),
                None,
            )
        }
    } else {
        let is_signed = op == BinaryOp::ArithmeticShiftRight;
        let left = left.exact(bits, is_signed);
        let least = amount.range.0.max(0) as u32;
        let range = Range(left.range.0.min(0) >> least, left.range.1.max(0) >> least);
        (
            if most < left.kind.promoted().bits {
                left
            } else {
                left.cast(Kind::int(bits, is_signed))
            },
            Some(range),
        )
    };
    Number::within(
        Expr::binary(left.expr, operators::of_binary(op), amount.expr),
        left.kind.promoted(),
        range,
    )
}

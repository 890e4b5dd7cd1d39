//! Trees whose value is true or false. Each can be written as it is or negated, so that `!` is seldom needed.

use super::Translator;
use super::arithmetic::{exact_pair, kind_of};
use super::numbers::Number;
use crate::ir::*;
use crate::lang::c::write::tree::{Operation, Tree};
use crate::notation::{Expr, operators};

fn negated_unless(holds: bool, expr: Expr) -> Expr {
    if holds { expr } else { Expr::prefix("!", expr) }
}

impl Translator<'_> {
    /// Like `truth`, where any number other than 0 will do for true.
    pub(super) fn test(&self, tree: &Tree, is_needed: bool, holds: bool) -> Expr {
        match tree {
            Tree::Not(inner) => self.test(inner, is_needed, !holds),
            Tree::Operation(operation) if operation.opcode == Opcode::Freeze => {
                self.test(&operation.operands[0], false, holds)
            }
            Tree::Operation(operation)
                if let Some(tested) = self.tested_for_zero(operation, is_needed) =>
            {
                negated_unless(holds, tested)
            }
            _ => self.truth(tree, is_needed, holds),
        }
    }

    /// The `x` of the source's `if (x)`.
    fn tested_for_zero(&self, operation: &Operation, is_needed: bool) -> Option<Expr> {
        let is_comparison =
            matches!(operation.opcode, Opcode::Compare(_) | Opcode::FloatCompare(_));
        let tested = operation
            .operands
            .first()
            .filter(|_| is_comparison && operation.flags.contains(Flags::AS_WRITTEN))?;
        let is_needed = is_needed || operation.is_defined;
        Some(match tested.ty(self.function).and_then(Type::int_bits) {
            Some(bits) => {
                let number = self.number(tested, is_needed);
                let is_signed = number.leans_signed(bits);
                number.exact(bits, is_signed).expr
            }
            None => self.any(tested, is_needed),
        })
    }

    /// 1 if `tree` is `holds`, and otherwise 0.
    pub(super) fn truth(&self, tree: &Tree, is_needed: bool, holds: bool) -> Expr {
        match tree {
            Tree::Not(inner) => self.truth(inner, is_needed, !holds),
            Tree::And(parts) => self.logical(&parts[..], true, is_needed, holds),
            Tree::Or(parts) => self.logical(&parts[..], false, is_needed, holds),
            Tree::After(actions, last) => {
                let last = self.truth(last, is_needed, holds);
                self.actions(actions)
                    .into_iter()
                    .fold(last, |last, before| Expr::binary(before, ",", last))
            }
            Tree::Constant(_) => {
                Expr::word(if (tree.bits() == Some(1)) == holds { "1" } else { "0" })
            }
            Tree::Operation(operation)
                if let Some(expr) =
                    self.truth_of(operation, is_needed || operation.is_defined, holds) =>
            {
                expr
            }
            _ => negated_unless(holds, self.number(tree, is_needed).expr),
        }
    }

    /// By De Morgan's laws, if it is negated.
    fn logical(&self, parts: &[Tree], is_and: bool, is_needed: bool, holds: bool) -> Expr {
        let [left, right] = [0, 1].map(|side| self.test(&parts[side], is_needed, holds));
        Expr::binary(left, if is_and == holds { "&&" } else { "||" }, right)
    }

    /// `c ? x : false` is `c && x`.
    pub(super) fn logical_choice(
        &self,
        parts: &[Tree],
        is_needed: bool,
        holds: bool,
    ) -> Option<Expr> {
        match (parts[1].bits(), parts[2].bits()) {
            (_, Some(0)) => Some(self.logical(&parts[..2], true, is_needed, holds)),
            (Some(1), _) => {
                Some(self.logical(&[parts[0].clone(), parts[2].clone()], false, is_needed, holds))
            }
            _ => None,
        }
    }

    /// None unless the operation is one of those that yield only truth values.
    fn truth_of(&self, operation: &Operation, is_needed: bool, holds: bool) -> Option<Expr> {
        let operands = &operation.operands[..];
        Some(match operation.opcode {
            Opcode::Compare(predicate) => self.comparison(
                operation,
                if holds { predicate } else { predicate.negated() },
                is_needed,
            ),
            Opcode::FloatCompare(accepts) => {
                self.float_comparison(operands, if holds { accepts } else { !accepts }, is_needed)
            }
            Opcode::Binary(BinaryOp::And) => self.logical(operands, true, is_needed, holds),
            Opcode::Binary(BinaryOp::Or) => self.logical(operands, false, is_needed, holds),
            Opcode::Binary(_) if operands[1].bits() == Some(1) => {
                self.truth(&operands[0], is_needed, !holds)
            }
            // On one bit, `xor`, `add` and `sub` are the same.
            Opcode::Binary(_) => {
                let [left, right] = [0, 1].map(|side| self.truth(&operands[side], is_needed, true));
                Expr::binary(left, if holds { "!=" } else { "==" }, right)
            }
            Opcode::Select => self.logical_choice(operands, is_needed, holds)?,
            Opcode::Freeze => self.truth(&operands[0], false, holds),
            _ => return None,
        })
    }

    fn comparison(&self, operation: &Operation, mut predicate: Predicate, is_needed: bool) -> Expr {
        let (left, right) = (&operation.operands[0], &operation.operands[1]);
        let ty = left.ty(self.function);
        let [left, right] = match ty.map_or(Some(1), Type::int_bits) {
            Some(bits) => {
                let [left, right] = [left, right].map(|side| self.number(side, is_needed));
                // As a signed number, a true bit is -1.
                if bits == 1 && predicate.signed {
                    predicate = Predicate { signed: false, ..predicate.swapped() };
                }
                let leans_signed =
                    |number: &Number| number.literal.is_some() || number.leans_signed(bits);
                let is_either = predicate.is_equality()
                    || is_needed && operation.flags.contains(Flags::SAME_SIGN);
                let is_signed = bits > 1
                    && if is_either {
                        leans_signed(&left) && leans_signed(&right)
                    } else {
                        predicate.signed
                    };
                exact_pair(left, right, bits, is_signed).map(|side| side.expr)
            }
            None => self.comparable_pointers(operation, predicate, is_needed),
        };
        Expr::binary(left, operators::of_comparison(predicate.accepts).unwrap_or("=="), right)
    }

    fn float_comparison(&self, operands: &[Tree], accepts: Orderings, is_needed: bool) -> Expr {
        let kind = kind_of(operands[0].ty(self.function).expect("a float has a type"), true);
        let [left, right] = [0, 1].map(|side| self.number(&operands[side], is_needed));
        let [left, right] = Number::in_common(left, right, kind).map(|side| side.expr);
        match [accepts, !accepts].map(operators::of_float_comparison) {
            [Some(sign), _] => Expr::binary(left, sign, right),
            [_, Some(opposite)] => Expr::prefix("!", Expr::binary(left, opposite, right)),
            _ => {
                let [left, right] = [0, 1].map(|side| self.number(&operands[side], is_needed).expr);
                Expr::call(self.scope.float_comparison(accepts), vec![left, right])
            }
        }
    }
}

//! The least and the greatest number that a bound can be, which says what type can hold it.

use super::expr::Expr;
use super::for_loop::Range;
use crate::analysis::dependence::IntType;
use crate::analysis::facts::Facts;
use crate::analysis::induction::{Atom, Induction, Polynomial};
use crate::analysis::safety::is_well_defined;
use crate::ir::{Block, CastOp, Function, Map, Opcode, Orderings, Value};
use crate::transform::toolkit::Editor;

/// How many values deep a definition is looked into.
const DEEPEST: u32 = 6;

/// Both ends belong to it.
#[derive(Clone, Copy)]
pub struct Interval(pub i128, pub i128);

impl Interval {
    fn of(ty: IntType) -> Self {
        Self(ty.range().start, ty.range().end - 1)
    }

    pub fn fits(self, ty: IntType) -> bool {
        ty.range().contains(&self.0) && ty.range().contains(&self.1)
    }

    fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0), self.1.saturating_add(other.1))
    }

    fn times(self, other: Self) -> Self {
        let corners = [self.0, self.1].map(|a| [other.0, other.1].map(|b| a.saturating_mul(b)));
        let corners = corners.as_flattened().iter();
        corners.fold(Self(i128::MAX, i128::MIN), |all, &one| Self(all.0.min(one), all.1.max(one)))
    }
}

#[derive(Clone, Default)]
pub struct Intervals {
    atoms: Map<Atom, Interval>,
    /// Sums that are known better than their terms tell.
    sums: Map<Polynomial, Interval>,
}

impl Intervals {
    pub fn of(&self, expr: &Expr) -> Interval {
        let parts = expr.operands().iter().map(|operand| self.of(operand));
        let combined = match expr {
            Expr::Affine(polynomial) => Some(self.of_polynomial(polynomial)),
            Expr::Min(_) => parts.reduce(|a, b| Interval(a.0.min(b.0), a.1.min(b.1))),
            Expr::Max(_) => parts.reduce(|a, b| Interval(a.0.max(b.0), a.1.max(b.1))),
            Expr::Sum(_) => parts.reduce(Interval::plus),
            &Expr::Times(_, factor) => Some(parts.fold(Interval(factor, factor), Interval::times)),
            Expr::Floor(dividend, divisor) => {
                let Interval(least, greatest) = self.of(dividend);
                Some(Interval(least.div_euclid(*divisor), greatest.div_euclid(*divisor)))
            }
        };
        combined.unwrap_or(Interval(i128::MIN, i128::MAX))
    }

    pub fn of_polynomial(&self, polynomial: &Polynomial) -> Interval {
        let terms = polynomial.terms().map(|(product, factor)| {
            product.iter().fold(Interval(factor, factor), |term, atom| term.times(self.atoms[atom]))
        });
        self.sums
            .get(polynomial)
            .copied()
            .unwrap_or_else(|| terms.fold(Interval(0, 0), Interval::plus))
    }

    pub fn learn(&mut self, sum: &Expr, interval: Interval) {
        self.sums.extend(sum.as_affine().map(|polynomial| (polynomial.clone(), interval)));
    }

    /// What a counter is within its loop's body.
    pub fn add_counter(&mut self, Range { counter, first, last, step }: &Range) {
        let [low, high] = if *step > 0 { [first, last] } else { [last, first] };
        let (least, greatest) = (self.of(low).0, self.of(high).1);
        self.atoms.insert(*counter, Interval(least, greatest.max(least)));
    }

    /// Learns that `expr`, if it is a value and a constant, does not pass the end of `ty` in `direction`.
    pub fn assume_fit(&mut self, expr: &Expr, ty: IntType, direction: i128) {
        if let [atom] = expr.atoms()[..]
            && let Some(lead) = expr.minus(&atom.into()).as_constant()
            && let Some(Interval(least, greatest)) = self.atoms.get_mut(&atom)
        {
            match direction > 0 {
                true => *greatest = (Interval::of(ty).1 - lead).min(*greatest),
                false => *least = (Interval::of(ty).0 - lead).max(*least),
            }
        }
    }

    /// A value from before a loop, by its type and by the branches on the way to `block`.
    pub fn add_parameter(&mut self, editor: &Editor, value: Value, is_signed: bool, block: Block) {
        let (function, layout) = (&*editor.function, editor.environment.layout);
        let induction = Induction::of_function(function, editor.analyses, layout);
        let mut interval = by_definition(function, value, is_signed, DEEPEST);
        for known in Facts::new(function, editor.analyses, layout).conditions_in(block) {
            let compare = function.defining_inst(known.value);
            if let Some((predicate, [left, right])) =
                compare.and_then(|compare| induction.condition(compare, known.number == 1))
                && left == value
                && predicate.signed == is_signed
                && !predicate.is_equality()
            {
                let limit = by_definition(function, right, is_signed, DEEPEST);
                let strictness = i128::from(predicate.is_strict());
                match predicate.accepts.contains(Orderings::LESS) {
                    true => interval.1 = interval.1.min(limit.1 - strictness),
                    false => interval.0 = interval.0.max(limit.0 + strictness),
                }
            }
        }
        self.atoms.entry(Atom::Value { value, is_signed }).or_insert(interval);
    }
}

pub fn type_of(function: &Function, value: Value, is_signed: bool) -> IntType {
    IntType { bits: function[value].ty.int_bits().unwrap_or(64).min(64), is_signed }
}

fn by_definition(function: &Function, value: Value, is_signed: bool, depth: u32) -> Interval {
    let ty = type_of(function, value, is_signed);
    if let Some(bits) = function.int(value) {
        return Interval(ty.number(bits), ty.number(bits));
    }
    // What may be poison will be frozen, and can then be any number.
    let inst = function.defining_inst(value);
    let inst = inst.filter(|_| depth > 0 && is_well_defined(function, value));
    let found = inst.and_then(|inst| {
        let operand = |index, is_signed| {
            by_definition(function, function.argument(inst, index), is_signed, depth - 1)
        };
        match function[inst].opcode {
            Opcode::Cast(CastOp::SignExtend) => Some(operand(0, true)),
            Opcode::Cast(CastOp::ZeroExtend) => Some(operand(0, false)),
            Opcode::Select => {
                let [yes, no] = [1, 2].map(|index| operand(index, is_signed));
                Some(Interval(yes.0.min(no.0), yes.1.max(no.1)))
            }
            _ => None,
        }
    });
    found.filter(|interval| interval.fits(ty)).unwrap_or(Interval::of(ty))
}

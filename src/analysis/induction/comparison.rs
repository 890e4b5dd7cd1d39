//! Comparisons between a counter and a bound, and for how many iterations they hold.

use super::{Atom, Induction, Polynomial, View};
use crate::analysis::Loop;
use crate::ir::arithmetic::truncated;
use crate::ir::*;

/// In iteration `k`, it says that `start + step·k` stands to `bound` as the predicate asks.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub predicate: Predicate,
    pub start: Polynomial,
    /// Never zero, if it is a constant.
    pub step: Polynomial,
    pub bound: Polynomial,
    pub width: u32,
    /// The counter and the bound that are compared, if the program has both in that width.
    pub operands: Option<[Value; 2]>,
    /// The counter would be poison, or the loop over, before it wrapped around.
    pub never_wraps: bool,
    /// It never wraps, and nothing else ends the loop. So it must meet its bound.
    pub must_fail: bool,
    /// `bound − start` as plain numbers, if that is constant and nothing wraps.
    pub distance: Option<i128>,
}

/// For how many iterations in a row, from the first, a comparison holds. If it is an exit test, that is
/// how often it passes before the loop leaves by it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExitCount {
    Exactly(u128),
    Infinite,
}

impl Induction<'_> {
    /// The comparison that must hold for a branch to take `edge`.
    pub fn condition_on(&self, edge: Edge) -> Option<(Predicate, [Value; 2])> {
        let function = self.function;
        let branch = function
            .terminator(function[edge].from)
            .filter(|&inst| function[inst].opcode == Opcode::Branch)?;
        let mut is_true = function[branch].edges[0] == edge;
        let mut inst = function.defining_inst(function.argument(branch, 0))?;
        if function[inst].opcode == Opcode::Binary(BinaryOp::Xor)
            && function.int(function.argument(inst, 1)) == Some(1)
        {
            (inst, is_true) = (function.defining_inst(function.argument(inst, 0))?, !is_true);
        }
        self.condition(inst, is_true)
    }

    /// The comparison that holds if `compare` comes out so.
    pub fn condition(&self, compare: Inst, is_true: bool) -> Option<(Predicate, [Value; 2])> {
        let Opcode::Compare(predicate) = self.function[compare].opcode else { return None };
        let operands = [0, 1].map(|index| self.function.argument(compare, index));
        Some((if is_true { predicate } else { predicate.negated() }, operands))
    }

    /// What must hold for a branch in the loop to take `edge`, if it compares a counter.
    pub(super) fn comparison_on(&mut self, id: Loop, edge: Edge) -> Option<Comparison> {
        self.comparison(id, self.condition_on(edge)?, self.function[edge].from)
    }

    pub(super) fn comparison(
        &mut self,
        id: Loop,
        (predicate, [a, b]): (Predicate, [Value; 2]),
        place: Block,
    ) -> Option<Comparison> {
        let mut ways = [(predicate, [a, b]), (predicate.swapped(), [b, a])].into_iter();
        ways.find_map(|(predicate, sides)| {
            self.compare(id, predicate, sides, place)
                .or_else(|| self.compare_narrowly(id, predicate, sides, place))
        })
    }

    fn compare(
        &mut self,
        id: Loop,
        predicate: Predicate,
        [counter, bound]: [Value; 2],
        place: Block,
    ) -> Option<Comparison> {
        let width = self.width(counter)?;
        let sides = [counter, bound].map(|value| self.at(value, View::Wrapping, place));
        let ((start, step), (limit, drift)) =
            (self.affine(id, &sides[0])?, self.affine(id, &sides[1])?);
        // Two counters are equal when their difference is zero.
        let drifts = drift != Polynomial::default();
        let step =
            step.minus(&drift).filter(|_| predicate.is_equality() || !drifts)?.wrapped(width);
        let mut comparison = Comparison {
            predicate,
            start,
            step,
            bound: limit,
            width,
            operands: (!drifts).then_some([counter, bound]),
            never_wraps: false,
            must_fail: false,
            distance: None,
        };
        for is_signed in [true, false]
            .into_iter()
            .filter(|&signed| !drifts && (predicate.is_equality() || signed == predicate.signed))
        {
            let [counter, bound] =
                [counter, bound].map(|value| self.at(value, View::exact(is_signed), place));
            if let Some((start, _)) =
                self.affine(id, &counter).filter(|(_, step)| *step == comparison.step)
            {
                comparison.never_wraps = true;
                comparison.distance = comparison
                    .distance
                    .or(bound.minus(&start).and_then(|polynomial| polynomial.as_constant()));
            }
        }
        (comparison.step != Polynomial::default()).then_some(comparison)
    }

    /// An exit test for `!=` that is sure to fail in the end. A widened counter can meet only a bound
    /// that would fit in its own type, so the bound's other bits say nothing.
    pub(super) fn meeting_on(&mut self, id: Loop, stay: Edge) -> Option<Comparison> {
        let (function, (predicate, [a, b])) = (self.function, self.condition_on(stay)?);
        if predicate.accepts != Predicate::NOT_EQUAL.accepts || !self.must_leave_by_its_test(id) {
            return None;
        }
        let place = function[stay].from;
        [[a, b], [b, a]].into_iter().find_map(|[wide, bound]| {
            let (counter, _) = widened(function, wide)?;
            let width = self.width(counter)?;
            let [counter, bound] =
                [counter, bound].map(|value| self.at(value, View::Wrapping, place));
            let (start, step) =
                self.affine(id, &counter).filter(|(_, step)| *step != Polynomial::default())?;
            // A bound that moves may stand still in its low bits, and yet decide when the two meet.
            let bound = self.is_invariant(id, &bound).then(|| bound.wrapped(width))?;
            Some(Comparison::of_residues(predicate, [start, step, bound], width))
        })
    }

    /// C widens a `char` or a `short` to compare it. If the bound fits too, that changes nothing.
    fn compare_narrowly(
        &mut self,
        id: Loop,
        predicate: Predicate,
        [wide, bound]: [Value; 2],
        place: Block,
    ) -> Option<Comparison> {
        let widened = |value| widened(self.function, value);
        let (counter, is_signed) = widened(wide)
            .filter(|&(_, is_signed)| !is_signed || predicate.signed || predicate.is_equality())?;
        let (width, predicate) =
            (self.width(counter)?, Predicate { signed: is_signed, ..predicate });
        if let Some((bound, _)) = widened(bound).filter(|&(bound, is_bound_signed)| {
            is_bound_signed == is_signed && self.width(bound) == Some(width)
        }) {
            return self.compare(id, predicate, [counter, bound], place);
        }
        let least = if is_signed { -(1 << (width - 1)) } else { 0 };
        let fits = |number: &i128| (least..least + (1 << width)).contains(number);
        let bound =
            Polynomial::from(self.at(bound, View::Signed, place).as_constant().filter(fits)?)
                .wrapped(width);
        let counter = self.at(counter, View::Wrapping, place);
        let (start, step) =
            self.affine(id, &counter).filter(|(_, step)| *step != Polynomial::default())?;
        Some(Comparison::of_residues(predicate, [start, step, bound], width))
    }
}

/// The value that an extension widens, and whether it does so by its sign.
pub fn widened(function: &Function, value: Value) -> Option<(Value, bool)> {
    let inst = function.defining_inst(value)?;
    let Opcode::Cast(op @ (CastOp::SignExtend | CastOp::ZeroExtend)) = function[inst].opcode else {
        return None;
    };
    Some((function.argument(inst, 0), op == CastOp::SignExtend))
}

impl Comparison {
    /// With nothing known about wrapping around.
    fn of_residues(
        predicate: Predicate,
        [start, step, bound]: [Polynomial; 3],
        width: u32,
    ) -> Self {
        Self {
            predicate,
            start,
            step,
            bound,
            width,
            operands: None,
            never_wraps: false,
            must_fail: false,
            distance: None,
        }
    }

    pub fn negated(&self) -> Self {
        Self { predicate: self.predicate.negated(), must_fail: false, ..self.clone() }
    }

    /// Such as `2·k + 1 < %n`.
    pub fn show(&self, induction: &Induction) -> String {
        let counter = self
            .step
            .times(&induction.scope.map_or(Atom::Unknown(0), Atom::Counter).into())
            .and_then(|polynomial| polynomial.plus(&self.start));
        let signs = [(Orderings::LESS, ["<", "≤"]), (Orderings::GREATER, [">", "≥"])];
        let sign = signs.iter().find(|&&(ordering, _)| {
            self.predicate.accepts.contains(ordering) && !self.predicate.is_equality()
        });
        let [strict, or_equal] = sign.map_or(["≠", "="], |&(_, symbols)| symbols);
        let sign = if self.predicate.is_strict() { strict } else { or_equal };
        format!(
            "{} {sign} {}",
            induction.show(&counter.unwrap_or_default()),
            induction.show(&self.bound)
        )
    }

    /// The same comparison, with its iterations counted from a later one.
    pub fn after(&self, iterations: u128) -> Option<Self> {
        let moved = self.step.times(&(truncated(iterations, self.width) as i128).into())?;
        let start = self.start.plus(&moved)?.wrapped(self.width);
        Some(Self {
            start,
            distance: self.distance.zip(moved.as_constant()).map(|(a, b)| a - b),
            ..self.clone()
        })
    }

    /// None unless the numbers are known. It is exact however often the counter wraps around.
    pub fn exit_count(&self) -> Option<ExitCount> {
        let step = self.step.as_constant()?;
        let (start, bound) = match (self.start.as_constant(), self.bound.as_constant()) {
            (Some(start), Some(bound)) => (start, bound),
            _ if self.predicate.is_equality() => (0, self.bound.minus(&self.start)?.as_constant()?),
            _ => return self.run_without_wrapping(step),
        };
        // Shifted so that the type's least value is 0, the failing values are one range on a circle.
        let modulus = 1_u128 << self.width;
        let shift = if self.predicate.signed { modulus / 2 } else { 0 };
        let [start, bound] = [start, bound]
            .map(|number| truncated((number as u128).wrapping_add(shift), self.width));
        let fails = |ordering| !self.predicate.accepts.contains(ordering);
        let sizes = [
            (Orderings::LESS, bound),
            (Orderings::EQUAL, 1),
            (Orderings::GREATER, modulus - 1 - bound),
        ];
        let size: u128 =
            sizes.iter().filter(|&&(ordering, _)| fails(ordering)).map(|&(_, size)| size).sum();
        let first = match (fails(Orderings::LESS), fails(Orderings::GREATER)) {
            (true, false) => 0,
            _ if fails(Orderings::EQUAL) => bound,
            _ => bound + 1,
        };
        let ahead = (first + modulus - start) % modulus;
        let found = match size {
            0 => None,
            _ if ahead == 0 || ahead + size > modulus => Some(0),
            _ => first_multiple_within(
                truncated(step as u128, self.width),
                modulus,
                ahead,
                ahead + size - 1,
            ),
        };
        Some(found.map_or(ExitCount::Infinite, ExitCount::Exactly))
    }

    fn run_without_wrapping(&self, step: i128) -> Option<ExitCount> {
        let approaches = self.predicate.accepts.contains(Orderings::LESS) == (step > 0);
        let remaining = self.distance.filter(|_| approaches)? * step.signum()
            + if self.predicate.is_strict() { 0 } else { 1 };
        Some(ExitCount::Exactly((remaining.max(0) as u128).div_ceil(step.unsigned_abs())))
    }
}

/// The least `k` with `low <= k·step mod modulus <= high`, where `0 < low <= high < modulus`.
///
/// If no multiple lands in the range before wrapping, ask how many wraps it takes. That is the same
/// question with `step` as the modulus, so this ends as fast as Euclid's algorithm.
fn first_multiple_within(step: u128, modulus: u128, low: u128, high: u128) -> Option<u128> {
    let direct = (step != 0).then(|| low.div_ceil(step))?;
    if direct * step <= high {
        return Some(direct);
    }
    let wraps = first_multiple_within(modulus % step, step, step - high % step, step - low % step)?;
    Some((low + wraps * modulus).div_ceil(step))
}

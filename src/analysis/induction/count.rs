//! The formula for how long a comparison holds, when its numbers are known only at run time.
//!
//! ```text
//! for (i = a; i < b; i += 4)      if a < b, it holds (b − a − 1) / 4 + 1 times
//! ```

use super::{Comparison, Induction, Polynomial};
use crate::ir::arithmetic::truncated;
use crate::ir::{BinaryOp, Orderings, Predicate};

/// Something that can work a formula out, or write the code that does. Names are for that code.
pub trait Calculator {
    type Number: Copy;
    fn polynomial(&mut self, name: &str, polynomial: &Polynomial) -> Self::Number;
    fn binary(
        &mut self,
        name: &str,
        op: BinaryOp,
        a: Self::Number,
        b: Self::Number,
    ) -> Self::Number;
    fn compare(
        &mut self,
        name: &str,
        predicate: Predicate,
        a: Self::Number,
        b: Self::Number,
    ) -> Self::Number;
    fn select(
        &mut self,
        name: &str,
        condition: Self::Number,
        yes: Self::Number,
        no: Self::Number,
    ) -> Self::Number;

    fn number(&mut self, number: i128) -> Self::Number {
        self.polynomial("", &number.into())
    }
}

/// A count in two parts, since the whole may be one more than its type can hold.
#[derive(Clone, Copy)]
pub struct Count<N> {
    /// Whether it holds in the first iteration.
    pub holds: N,
    /// If so, in how many more it is sure to.
    pub further: N,
}

impl Comparison {
    pub fn has_formula(&self) -> bool {
        self.step.as_constant().is_some() || !self.predicate.is_equality()
    }

    pub fn is_upward(&self) -> bool {
        self.step
            .as_constant()
            .map_or(self.predicate.accepts.contains(Orderings::LESS), |step| step > 0)
    }

    /// Whether the counter moves towards the values for which the comparison fails.
    pub fn approaches(&self) -> bool {
        self.predicate.is_equality()
            || self.predicate.accepts.contains(Orderings::LESS) == self.is_upward()
    }

    /// The last value before the counter wraps around.
    fn extreme(&self) -> i128 {
        let least = if self.predicate.signed { -(1 << (self.width - 1)) } else { 0 };
        if self.is_upward() { least - 1 } else { least }
    }

    /// How far `to` lies ahead of `from`, less `less`, in the direction of counting.
    fn gap(&self, from: &Polynomial, to: &Polynomial, less: i128) -> Option<Polynomial> {
        let gap = if self.is_upward() { to.minus(from) } else { from.minus(to) };
        Some(gap?.minus(&less.into())?.wrapped(self.width))
    }

    /// Whether the comparison fails right after the formula's count. Otherwise the counter may wrap
    /// around there, and go on.
    pub fn is_exact(&self) -> bool {
        let Some(size) = self.step.as_constant().map(i128::unsigned_abs) else { return false };
        let headroom = self
            .gap(&self.bound, &self.extreme().into(), 0)
            .and_then(|polynomial| polynomial.as_constant());
        let has_headroom = |needed: u128| {
            needed == 0 || headroom.is_some_and(|gap| truncated(gap as u128, self.width) >= needed)
        };
        match (self.predicate.is_equality(), self.predicate.is_strict()) {
            (true, false) => true,
            (true, true) => {
                let divides = |gap: Polynomial| {
                    gap.terms().all(|(_, factor)| factor.trailing_zeros() >= size.trailing_zeros())
                };
                self.must_fail || self.gap(&self.start, &self.bound, 0).is_some_and(divides)
            }
            _ if !self.approaches() => size == 1 && self.predicate.is_strict(),
            (false, true) => self.never_wraps || has_headroom(size - 1),
            (false, false) => self.never_wraps || has_headroom(size),
        }
    }

    /// How far the counter moves towards its bound in one iteration.
    fn step_size(&self) -> Option<Polynomial> {
        if self.is_upward() {
            Some(self.step.clone())
        } else {
            Polynomial::default().minus(&self.step)
        }
    }

    pub fn count<C: Calculator>(&self, calculator: &mut C) -> Option<Count<C::Number>> {
        let (is_equality, is_strict) = (self.predicate.is_equality(), self.predicate.is_strict());
        let size = self.step_size()?;
        let gap = match (is_equality, is_strict) {
            (true, false) => Polynomial::default(),
            (true, true) => self.gap(&self.start, &self.bound, size.as_constant()?)?,
            _ if self.approaches() => self.gap(&self.start, &self.bound, is_strict.into())?,
            _ => self.gap(&self.start, &self.extreme().into(), 0)?,
        };
        let (start, bound) = (
            calculator.polynomial("start", &self.start),
            calculator.polynomial("bound", &self.bound),
        );
        let holds = calculator.compare("enters", self.predicate, start, bound);
        let gap = calculator.polynomial(if size == 1.into() { "further" } else { "gap" }, &gap);
        let further = match size.as_constant().map(i128::unsigned_abs) {
            Some(size) if is_equality && !self.must_fail && !size.is_power_of_two() => {
                self.divide_modulo(calculator, gap, size)
            }
            Some(size) => {
                let size = calculator.number(size as i128);
                calculator.binary("further", BinaryOp::UnsignedDiv, gap, size)
            }
            None => {
                // A step of zero passes every test, so any count is safe. Dividing by it is not.
                let (size, zero, one) = (
                    calculator.polynomial("step", &size),
                    calculator.number(0),
                    calculator.number(1),
                );
                let is_still = calculator.compare("still", Predicate::EQUAL, size, zero);
                let size = calculator.select("stride", is_still, one, size);
                calculator.binary("further", BinaryOp::UnsignedDiv, gap, size)
            }
        };
        Some(Count { holds, further })
    }

    /// The `k` with `k·size = gap`, modulo 2^width: the counter may wrap before it meets its bound.
    fn divide_modulo<C: Calculator>(
        &self,
        calculator: &mut C,
        gap: C::Number,
        size: u128,
    ) -> C::Number {
        let (twos, odd) = (size.trailing_zeros(), size >> size.trailing_zeros());
        // Each round of Newton's method doubles the number of right bits.
        let inverse = (0..6)
            .fold(odd, |guess, _| guess.wrapping_mul(2_u128.wrapping_sub(odd.wrapping_mul(guess))));
        let (inverse, twos) = (
            calculator.number(truncated(inverse, self.width) as i128),
            calculator.number(twos.into()),
        );
        let scaled = calculator.binary("scaled", BinaryOp::Mul, gap, inverse);
        calculator.binary("further", BinaryOp::LogicalShiftRight, scaled, twos)
    }

    /// For how many iterations it holds, plus `extra`, as a formula for people.
    pub fn show_count(&self, induction: &Induction, extra: i128) -> Option<String> {
        let (is_equality, is_strict) = (self.predicate.is_equality(), self.predicate.is_strict());
        if is_equality && !is_strict {
            return Some(format!("{extra} or {}", extra + 1));
        }
        let size = self.step_size()?;
        let (end, past) = if self.approaches() {
            (self.bound.clone(), !is_strict)
        } else {
            (self.extreme().into(), true)
        };
        let gap =
            self.gap(&self.start, &end, -i128::from(past))?.plus(&size.times(&extra.into())?)?;
        let grouped = |polynomial: &Polynomial| grouped_text(&induction.show(polynomial));
        let quotient = match size.as_constant() {
            Some(1) => induction.show(&gap),
            Some(size) if is_equality || gap.terms().all(|(_, factor)| factor % size == 0) => {
                match gap.divided_by(size) {
                    Some(whole) => induction.show(&whole),
                    None => format!("{}/{size}", grouped(&gap)),
                }
            }
            _ => format!("⌈{}/{}⌉", grouped(&gap), grouped(&size)),
        };
        // A countdown from some value to zero passes just that many tests.
        let passes = gap.minus(&extra.into())?;
        let is_one_value =
            matches!(Vec::from_iter(passes.terms())[..], [(product, 1)] if product.len() == 1);
        Some(match is_equality {
            true if self.must_fail || is_one_value && size == 1.into() => quotient,
            // The counter may have to go all the way round to meet its bound.
            true if extra == 0 => format!("{} mod 2^{}", grouped_text(&quotient), self.width),
            true => format!("{} mod 2^{1} (0 means 2^{1})", grouped_text(&quotient), self.width),
            false if self.approaches() => format!("max({extra}, {quotient})"),
            false => format!("{extra} or {quotient}"),
        })
    }
}

pub(super) fn grouped_text(text: &str) -> String {
    if text.contains(' ') { format!("({text})") } else { text.into() }
}

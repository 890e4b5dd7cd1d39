//! Which iterations a loop makes, by its exit test.
//!
//! The test compares `start + step·k` with a bound, in machine integers. For as long as the counter
//! does not wrap around, that is a comparison of whole numbers. What follows a wrap-around is unknown.

use super::Iterations;
use super::conditions::{Test, ordered};
use super::formula::Formula;
use super::integers::IntType;
use super::model::Model;
use crate::analysis::Loop;
use crate::analysis::induction::{Atom, ExitCount, ExitTest, Polynomial, View, widened};
use crate::ir::{Block, Effects, Inst, Orderings};

/// An exit test's operands, as whole numbers.
struct Course {
    ty: IntType,
    start: Polynomial,
    bound: Polynomial,
    /// The counter would be poison before it wrapped around.
    never_wraps: bool,
}

impl Model<'_> {
    pub(super) fn count_iterations(&mut self, id: Loop) {
        let (counter, zero) = (Polynomial::from(Atom::Counter(id)), Polynomial::default());
        let mut went_round = Formula::Unknown;
        let mut facts = vec![Formula::at_most(&zero, &counter)];
        if let Some(test) = self.induction.main_test(id) {
            let mut endings = Vec::new();
            let passes = self.passes(id, &test, &mut endings).unwrap_or(Formula::Unknown);
            let ends = Formula::all(endings);
            facts.push(ends.clone());
            let previous = counter.minus(&1.into()).unwrap_or_default();
            went_round = passes.with(Atom::Counter(id), &previous);
            if self.forest.exit_edges(self.function, id).len() > 1 {
                went_round = Formula::all([went_round, Formula::Unknown]);
            }
            self.tests.insert(id, Test { stay: test.stay, passes, ends });
        }
        facts.push(Formula::any([went_round, Formula::equal(&counter, &zero)]));
        self.iterations.insert(id, Formula::all(facts));
    }

    /// That the loop's test passes in this iteration, and in all before it.
    pub fn passes_in(&self, id: Loop, iteration: &Polynomial) -> Formula {
        self.tests
            .get(&id)
            .map_or(Formula::Unknown, |test| test.passes.with(Atom::Counter(id), iteration))
    }

    /// Adds to `facts` what must hold for the loop to be defined at all.
    fn passes(&mut self, id: Loop, test: &ExitTest, facts: &mut Vec<Formula>) -> Option<Formula> {
        let (comparison, counter) = (&test.comparison, Polynomial::from(Atom::Counter(id)));
        if let Some(ExitCount::Exactly(passes)) = comparison.exit_count() {
            return Some(Formula::less(&counter, &(passes as i128).into()));
        }
        let (predicate, step) = (comparison.predicate, comparison.step.as_constant()?);
        let before = self.induction.analyses.dominators.idom(self.forest.header(id))?;
        if predicate.accepts == Orderings::EQUAL {
            return None;
        }
        if predicate.is_equality() {
            return self.passes_until_equal(id, test, before, facts);
        }
        let Course { ty, start, bound, .. } = self.course(id, test, predicate.signed, before);
        let tested = start.plus(&counter.times(&step.into())?)?;
        let enters = ordered(predicate, &start, &bound);
        let (before_wrapping, may_wrap) = if comparison.approaches() {
            // The last value that passes must allow one more step.
            let overshoot = step - if predicate.is_strict() { step.signum() } else { 0 };
            (
                ordered(predicate, &tested, &bound),
                ty.holds(&bound.plus(&overshoot.into())?).negated(),
            )
        } else {
            (Formula::all([enters.clone(), ty.holds(&tested)]), true.into())
        };
        let ends_at_wrapping =
            self.asked_about == Iterations::BeforeWrapping && self.outermost.contains(&id);
        if comparison.is_exact() || ends_at_wrapping {
            return Some(before_wrapping);
        }
        Some(Formula::any([before_wrapping, Formula::all([enters, may_wrap, Formula::Unknown])]))
    }

    fn passes_until_equal(
        &mut self,
        id: Loop,
        test: &ExitTest,
        before: Block,
        facts: &mut Vec<Formula>,
    ) -> Option<Formula> {
        let comparison = &test.comparison;
        let step = comparison.step.as_constant()?;
        let travelled = Polynomial::from(Atom::Counter(id)).times(&step.abs().into())?;
        let ahead = |start: &Polynomial, bound: &Polynomial| {
            bound.minus(start)?.times(&step.signum().into())
        };

        // If nothing else ends the nest, a counter that may not wrap must meet its bound.
        let function = self.function;
        let may_stop = |inst: Inst| function[inst].effects.contains(Effects::MAY_NOT_RETURN);
        let must_meet = comparison.must_fail
            || self.contains(self.forest.header(id))
                && self.forest.exit_edges(function, id).len() == 1
                && !function.insts_in(&self.forest.blocks(function, id)).any(may_stop);
        if must_meet && comparison.never_wraps {
            for is_signed in [true, false] {
                let course = self.course(id, test, is_signed, before);
                if course.never_wraps {
                    let distance = ahead(&course.start, &course.bound)?;
                    facts.push(Formula::at_most(&0.into(), &distance));
                    return Some(Formula::less(&travelled, &distance));
                }
            }
        }
        facts.extend(self.bound_is_within_reach(test, before));
        let ty = IntType { bits: comparison.width, is_signed: false };
        let residue = ahead(&comparison.start, &comparison.bound)?.wrapped(ty.bits);
        let cannot_miss =
            step.unsigned_abs().is_power_of_two() && residue.divided_by(step.abs()).is_some();
        let distance = self.wrapped(&residue, ty, before);
        let before_wrapping = Formula::less(&travelled, &distance);
        if cannot_miss {
            return Some(before_wrapping);
        }
        let varies = distance.atoms().any(|atom| self.varies(atom));
        let rest = self.remainder(&distance, step.abs(), varies)?;
        let misses = Formula::less(&0.into(), &rest);
        // With such a step, a counter that misses its bound once misses it for ever.
        if step.unsigned_abs().is_power_of_two() && self.induction.must_leave_by_its_test(id) {
            facts.push(misses.negated());
            return Some(before_wrapping);
        }
        Some(Formula::any([before_wrapping, Formula::all([misses, Formula::Unknown])]))
    }

    /// A counter that is widened for the test meets only a bound that fits in its own type.
    fn bound_is_within_reach(&mut self, test: &ExitTest, before: Block) -> Option<Formula> {
        let (_, [a, b]) = self.induction.condition_on(test.stay)?;
        let (bits, place) = (test.comparison.width, self.function[test.stay].from);
        let id = self.forest.innermost(place)?;
        [[a, b], [b, a]].into_iter().find_map(|[wide, bound]| {
            let (counter, is_signed) = widened(self.function, wide)?;
            let bound = self.induction.at(bound, View::Signed, place);
            let is_narrowed = self.induction.width(counter) == Some(bits)
                && self.induction.is_invariant(id, &bound);
            is_narrowed.then(|| IntType { bits, is_signed }.holds(&self.simplified(&bound, before)))
        })
    }

    fn remainder(
        &mut self,
        number: &Polynomial,
        divisor: i128,
        varies: bool,
    ) -> Option<Polynomial> {
        let rest = |quotient: &Polynomial| number.minus(&quotient.times(&divisor.into())?);
        let define = |_: &mut Self, quotient: &Polynomial| {
            rest(quotient).map_or(Formula::Unknown, |rest| Formula::within(&rest, &(0..divisor)))
        };
        rest(&self.helper(varies, define))
    }

    /// `before` is the block above the loop.
    fn course(&mut self, id: Loop, test: &ExitTest, is_signed: bool, before: Block) -> Course {
        let (comparison, place) = (&test.comparison, self.function[test.stay].from);
        let ty = IntType { bits: comparison.width, is_signed };
        let exact =
            comparison.operands.filter(|&[counter, _]| !is_signed || !self.is_pointer(counter));
        let exact = exact
            .map(|sides| sides.map(|side| self.induction.at(side, View::exact(is_signed), place)));
        let (start, bound) = match exact {
            Some([counter, bound]) => {
                let start = self
                    .induction
                    .affine(id, &counter)
                    .filter(|(_, step)| *step == comparison.step);
                (
                    start.map(|(start, _)| start),
                    Some(bound).filter(|polynomial| self.induction.is_invariant(id, polynomial)),
                )
            }
            None => (None, None),
        };
        let never_wraps = start.is_some();
        let mut number = |exact: Option<Polynomial>, residue: &Polynomial| match exact {
            Some(exact) => self.simplified(&exact, before),
            None => self.wrapped(residue, ty, before),
        };
        Course {
            ty,
            start: number(start, &comparison.start),
            bound: number(bound, &comparison.bound),
            never_wraps,
        }
    }
}

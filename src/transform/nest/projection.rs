//! The bounds of a nest's counters in another order, by Fourier–Motzkin elimination (Ancourt and
//! Irigoin, "Scanning Polyhedra with DO Loops", 1991).
//!
//! ```text
//! 0 ≤ i < n,  0 ≤ j ≤ i       without i:  0 ≤ j < n       and then:  j ≤ i < n
//! ```

use super::expr::{Expr, all_hold};
use super::for_loop::Range;
use crate::analysis::dependence::{Budget, Formula};
use crate::analysis::induction::{Atom, Polynomial};

/// Each elimination may square their number.
const MOST_CONSTRAINTS: usize = 64;
/// To give up only leaves a bound that was not needed.
const STEPS_TO_DROP_A_BOUND: u32 = 2000;

/// The points at which each of these is at least zero.
#[derive(Clone, Default)]
pub struct Polyhedron(Vec<Polynomial>);

impl Polyhedron {
    /// None if a bound is not convex.
    pub fn of<'a>(ranges: impl IntoIterator<Item = &'a Range>) -> Option<Self> {
        let mut constraints = Vec::new();
        for Range { counter, first, last, step } in ranges {
            constraints.extend(first.is_reached_by(&(*counter).into(), step.signum())?);
            constraints.extend(last.is_reached_by(&(*counter).into(), -step.signum())?);
        }
        Some(Self(constraints))
    }

    /// Each constraint on `atom`, as its factor and the rest.
    fn on(&self, atom: Atom) -> Option<Vec<(i128, Polynomial)>> {
        let split = |constraint: &Polynomial| {
            let (rest, factor) = constraint.split(atom)?;
            Some((factor.as_constant()?, rest))
        };
        self.0.iter().map(split).collect()
    }

    /// Its shadow: it holds wherever some value of `atom` would do, and perhaps in a few more points.
    pub fn without(&self, atom: Atom) -> Option<Self> {
        let (constraints, mut kept) = (self.on(atom)?, Vec::new());
        for (factor, rest) in &constraints {
            if *factor == 0 {
                kept.push(rest.clone());
            }
            for (other_factor, other) in
                constraints.iter().filter(|other| *factor > 0 && other.0 < 0)
            {
                let sum =
                    rest.times(&(-other_factor).into())?.plus(&other.times(&(*factor).into())?);
                kept.push(sum?.in_lowest_terms());
            }
        }
        (kept.len() <= MOST_CONSTRAINTS).then_some(Self(kept))
    }

    /// The range of `counter` in terms of the other atoms. Bounds that `known` implies are left out.
    pub fn range(&self, counter: Atom, step: i128, known: &Self) -> Option<Range> {
        let mut needed = self.0.clone();
        needed.retain(|constraint| constraint.atoms().any(|atom| atom == counter));
        let side =
            |constraint: &Polynomial| constraint.split(counter)?.1.as_constant().map(i128::signum);
        for at in (0..needed.len()).rev() {
            let constraint = needed.remove(at);
            let broken = all_hold([&constraint]).negated();
            let question = Formula::all([all_hold(needed.iter().chain(&known.0)), broken]);
            // If no point is left at all, anything follows. A loop needs its two ends even so.
            let is_last = !needed.iter().any(|other| side(other) == side(&constraint));
            if is_last || !Budget(STEPS_TO_DROP_A_BOUND).refutes(&question) {
                needed.insert(at, constraint);
            }
        }
        let (mut lower, mut upper) = (Vec::new(), Vec::new());
        for (factor, rest) in Self(needed).on(counter)? {
            match factor > 0 {
                true => lower.push(Expr::from(rest).times(-1).ceiling(factor)),
                false => upper.push(Expr::from(rest).floor(-factor)),
            }
        }
        (!lower.is_empty() && !upper.is_empty()).then_some(())?;
        let (lower, upper) = (Expr::max(lower), Expr::min(upper));
        let (first, last) = if step > 0 { (lower, upper) } else { (upper, lower) };
        Some(Range { counter, first, last, step })
    }
}

/// The values that the last of `ranges` takes in any iteration of the others, and perhaps a few more.
pub fn hull(ranges: &[Range]) -> Option<Range> {
    let (own, outer) = ranges.split_last()?;
    let moves = |bound: &Expr| outer.iter().any(|range| bound.atoms().contains(&range.counter));
    if !moves(&own.first) && !moves(&own.last) {
        return Some(own.clone());
    }
    let mut shadow = Polyhedron::of(ranges)?;
    for range in outer.iter().rev() {
        shadow = shadow.without(range.counter)?;
    }
    let range = shadow.range(own.counter, own.step.signum(), &Polyhedron::default())?;
    // A start that stands still is kept, and with it the stride.
    Some(if moves(&own.first) { range } else { Range { last: range.last, ..own.clone() } })
}

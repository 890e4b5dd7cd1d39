//! A nest that runs column by column, and the skew that makes this legal.

use super::for_loop::ForLoop;
use super::legality::Remedy;
use super::narrate;
use crate::analysis::dependence::{FIRST, Formula, Nest, Pair, Reordering, SECOND};
use crate::analysis::induction::Polynomial;

/// A greater one would leave little of the nest's shape.
const GREATEST_SKEW: i128 = 4;

/// The order of the inner counter's values, and then of the outer iterations.
pub struct ByColumns {
    /// Where the two executions stand in the inner loop's direction. None if that is too large to write down.
    columns: Option<[Polynomial; 2]>,
}

impl ByColumns {
    /// As if `factor` times the outer counter had been added to the inner.
    pub fn skewed(nest: &mut Nest, [outer, inner]: [&ForLoop; 2], factor: i128) -> Self {
        let [rows, columns] = [outer, inner]
            .map(|own| nest.number_in_both(own.counter, own.is_signed, inner.control.header));
        let column = |side: usize| {
            let shift = rows.as_ref()?[side].times(&factor.into())?;
            columns.as_ref()?[side].plus(&shift)?.times(&inner.range.step.signum().into())
        };
        Self { columns: column(0).zip(column(1)).map(Into::into) }
    }
}

impl Reordering for ByColumns {
    fn swaps(&self, pair: &Pair) -> Formula {
        let is_further_back = self
            .columns
            .as_ref()
            .map_or(Formula::Unknown, |[first, second]| Formula::less(second, first));
        let is_in_a_later_row = Formula::less(&FIRST.counter(0), &SECOND.counter(0));
        Formula::all([(pair.common_depth() >= 2).into(), is_in_a_later_row, is_further_back])
    }
}

/// The least skew after which no dependence goes to an earlier column, if one does now.
pub fn helpful_skew(nest: &mut Nest, pair: [&ForLoop; 2]) -> Option<Remedy> {
    let conflicting = nest.conflicting_pairs();
    let factor = (0..=GREATEST_SKEW).find(|&factor| {
        let order = ByColumns::skewed(nest, pair, factor);
        !conflicting.iter().any(|&accesses| nest.may_swap(&order, accesses))
    });
    factor.filter(|&factor| factor > 0).map(narrate::skew_first)
}

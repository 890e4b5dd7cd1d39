//! The ranges of two loops, once they have changed places.
//!
//! The corners come from [`Polyhedron`]. A stride leaves holes between them, and if the inner loop's
//! start moves with the outer counter, the holes move too:
//!
//! ```text
//! for (i = 0; i < 4; i++)                 for (j = 0; j < 8; j++)
//!   for (j = i; j < 8; j += 2)     →        for (i = j % 2; i <= min(j, 3); i += 2)
//! ```

use crate::analysis::dependence::gcd;
use crate::transform::nest::{Expr, Polyhedron, Range, hull};

/// The new outer range, and the new inner one. None if a bound is not convex.
pub fn swapped(outer: &Range, inner: &Range) -> Option<[Range; 2]> {
    let moves = |bound: &Expr| bound.atoms().contains(&outer.counter);
    if !moves(&inner.first) && !moves(&inner.last) {
        return Some([inner.clone(), outer.clone()]);
    }
    let mut columns = hull(&[outer.clone(), inner.clone()])?;
    // The rows of a column are `anchor + k·step`.
    let (mut anchor, mut step) = (outer.first.clone(), outer.step);
    if moves(&inner.first) && inner.step.abs() > 1 {
        let (rest, slope) = inner.first.as_affine()?.split(outer.counter)?;
        let slope = slope.as_constant()?;
        let (drift, first_column) =
            (slope.checked_mul(outer.step)?, outer.first.times(slope).plus(&rest.into()));
        let spacing = gcd(drift, inner.step);
        columns.step = spacing * inner.step.signum();
        columns.first = columns.first.aligned(&first_column, columns.step);

        // Row k holds column j if k·drift ≡ j − first_column, modulo the inner step.
        let period = inner.step.abs() / spacing;
        if period > 1 {
            let distance = Expr::from(inner.counter).minus(&first_column).floor(spacing);
            anchor = anchor
                .plus(&distance.times(inverse(drift / spacing, period).checked_mul(outer.step)?));
            step = step.checked_mul(period)?;
        }
    }
    let known = Polyhedron::of([&columns]).unwrap_or_default();
    let rows = Polyhedron::of([outer, inner])?.range(outer.counter, step, &known)?;
    let rows = Range { first: rows.first.aligned(&anchor, step), ..rows };
    Some([columns, rows])
}

/// The x with `number·x ≡ 1`, by Euclid's algorithm. The two have no common factor.
fn inverse(number: i128, modulus: i128) -> i128 {
    let (mut rests, mut factors) = ([number.rem_euclid(modulus), modulus], [1, 0]);
    while rests[1] != 0 {
        let quotient = rests[0] / rests[1];
        rests = [rests[1], rests[0] - quotient * rests[1]];
        factors = [factors[1], factors[0] - quotient * factors[1]];
    }
    factors[0]
}

//! The ranges of the loops over tiles, and of the loops within one.
//!
//! The tiles form a grid over the smallest box around the nest. If the nest is a triangle or skewed,
//! some of them are cut off, or empty.

use crate::analysis::induction::Atom;
use crate::trace::Refusal;
use crate::transform::nest::{Band, Expr, ForLoop, Range, hull, not_convex};

/// For each loop, where its tiles begin.
pub fn tiles(band: &Band, size: u32) -> Result<Vec<Range>, Refusal> {
    let ranges = Vec::from_iter(band.loops.iter().map(|own| own.range.clone()));
    let tiles_at = |level: usize| {
        let Range { first, last, .. } = hull(&ranges[..=level])?;
        // Any one of several lower bounds will do, and the grid needs a plain origin.
        let first = match starts_still(band, &band.loops[level]) {
            true => first,
            false => any_affine_part(&first)?,
        };
        Some(Range {
            counter: Atom::Unknown(level),
            first,
            last,
            step: ranges[level].step.checked_mul(size.into())?,
        })
    };
    (0..ranges.len())
        .map(|level| tiles_at(level).ok_or_else(|| not_convex(band.loops[level].control.header)))
        .collect()
}

/// Whether the loop starts from the same number in all iterations of those around it.
pub fn starts_still(band: &Band, own: &ForLoop) -> bool {
    !band.loops.iter().any(|other| own.range.first.atoms().contains(&other.range.counter))
}

/// The part of a loop that lies in the present tile.
pub fn within(band: &Band, own: &ForLoop, tiles: &Range) -> Range {
    let (old, start) = (&own.range, Expr::from(tiles.counter));
    let is_upward = old.step > 0;
    let first = match starts_still(band, own) {
        true => start.clone(),
        false => Expr::extreme([start.aligned(&old.first, old.step), old.first.clone()], is_upward),
    };
    let tile_end = start.shifted(tiles.step - old.step.signum());
    let length = old.final_value().shifted(old.step).minus(&old.first).as_constant();
    let last =
        match length.is_some_and(|length| length % tiles.step == 0) && starts_still(band, own) {
            true => tile_end,
            false => Expr::extreme([tile_end, old.last.clone()], !is_upward),
        };
    Range { first, last, ..old.clone() }
}

fn any_affine_part(bound: &Expr) -> Option<Expr> {
    match bound {
        Expr::Affine(_) => Some(bound.clone()),
        Expr::Min(parts) | Expr::Max(parts) => parts.iter().find_map(any_affine_part),
        _ => None,
    }
}

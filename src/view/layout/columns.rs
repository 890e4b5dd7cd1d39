//! Wraps a tall region as a newspaper wraps its text, after Rüegg and von Hanxleden, "Wrapping Layered Graphs"
//! (Diagrams 2018).
//!
//! ```text
//! a            a  ┌─┐
//! b            b  │ c
//! c      →     └──┘ d
//! d
//! ```

use super::arrange::{Goal, Rows, Slot};
use super::place::{BETWEEN_ITEMS, BETWEEN_LANES};
use super::route::Drawing;
use super::{Extent, Wire};
use crate::ir::{Map, Set};

/// What a column needs above and below its rows, for the wires that come and go.
const HEAD_AND_FOOT: i32 = 50;
/// What a cut costs, in units of width: the alley, and each wire that must cross it.
const ALLEY: i64 = 24;
const CROSSING: i64 = 14;
/// Of two ways that are about as wide, the one with even columns wins.
const SQUARED_HEIGHT_PER_UNIT: i64 = 8000;

/// A column that is lower than this holds a stray block, and costs so much more if that is to be avoided.
const STRAY_HEIGHT: i32 = 130;
const STRAY: i64 = 300;

/// What a row takes, when the region stands in one column.
struct Band {
    top: i32,
    bottom: i32,
    left: i32,
    right: i32,
}

/// The first row of each column but the first, for the narrowest region that is no taller than `limit`.
pub fn choose(
    rows: &Rows,
    extents: &[Extent],
    whole: &Drawing,
    limit: i32,
    allows_strays: bool,
) -> Vec<usize> {
    if whole.extent.height <= limit {
        return Vec::new();
    }
    let bands = Vec::from_iter(rows.rows.iter().map(|row| band(&row.slots, extents, whole)));
    // For each number of rows: the least that they cost, and where their last column then begins.
    let mut best = vec![(0, 0)];
    for end in 1..=bands.len() {
        let (mut left, mut right, mut cheapest) = (0, 0, (i64::MAX, 0));
        for start in (0..end).rev() {
            let height = bands[end - 1].bottom - bands[start].top + HEAD_AND_FOOT;
            if height > limit && start + 1 < end {
                break;
            }
            (left, right) = (left.max(bands[start].left), right.max(bands[start].right));
            let crossings = start.checked_sub(1).map_or(0, |above| rows.rows[above].hops.len());
            let cost = best[start].0
                + i64::from(left + right)
                + ALLEY
                + CROSSING * crossings as i64
                + if height < STRAY_HEIGHT && !allows_strays { STRAY } else { 0 }
                + i64::from(height).pow(2) / SQUARED_HEIGHT_PER_UNIT;
            cheapest = cheapest.min((cost, start));
        }
        best.push(cheapest);
    }
    let starts = std::iter::successors(Some(best[bands.len()].1), |&start| Some(best[start].1));
    starts.take_while(|&start| start > 0).collect()
}

fn band(slots: &[Slot], extents: &[Extent], whole: &Drawing) -> Band {
    let mut band = Band { top: 0, bottom: 0, left: 0, right: 0 };
    let mut items = 0;
    for slot in slots {
        let Slot::Item(item) = *slot else {
            band.right += BETWEEN_LANES;
            continue;
        };
        let Extent { left, right, height, .. } = extents[item];
        band.top = whole.positions[item][1];
        band.bottom = band.bottom.max(band.top + height);
        (band.left, band.right) = (band.left + left, band.right + right);
        items += 1;
    }
    band.right += (items - 1) * BETWEEN_ITEMS;
    band
}

impl Rows {
    /// Begins a column at each of these rows. A wire between two columns takes an alley, and gives up its lanes.
    pub fn cut_at(&mut self, first_ranks: &[usize], wires: &[Wire]) {
        let mut bounds = [first_ranks, &[0, self.rows.len()]].concat();
        bounds.sort_unstable();
        bounds.dedup();
        if bounds.len() == 2 {
            return;
        }
        self.columns = bounds.windows(2).map(|pair| pair[0]..pair[1]).collect();

        let mut needed: Set<(usize, Goal)> = Set::default();
        for wire in wires.iter().filter(|wire| self.runs_in_lanes(wire)) {
            let first = wire.from.map_or(0, |item| self.ranks[item] + 1);
            needed.extend((first..self.last_rank(wire)).map(|rank| (rank, wire.goal())));
        }
        let old = self.rows.clone();
        for (rank, row) in self.rows.iter_mut().enumerate() {
            row.slots.retain(|slot| match *slot {
                Slot::Item(_) => true,
                Slot::Lane(goal) => needed.remove(&(rank, goal)),
            });
        }
        // A wire that was too long for lanes may be short enough now.
        let mut gained = Vec::from_iter(needed);
        gained.sort_unstable();
        for (rank, goal) in gained {
            self.rows[rank].slots.push(Slot::Lane(goal));
        }

        let places = |slots: &[Slot]| Map::from_iter(slots.iter().copied().zip(0..));
        for rank in 0..self.rows.len() {
            self.rows[rank].hops.clear();
            if bounds.contains(&(rank + 1)) {
                continue;
            }
            let [above, below] = [rank, rank + 1].map(|rank| places(&self.rows[rank].slots));
            let kept = |&(from, to): &(usize, usize)| {
                Some((*above.get(&old[rank].slots[from])?, *below.get(&old[rank + 1].slots[to])?))
            };
            self.rows[rank].hops = old[rank].hops.iter().filter_map(kept).collect();
        }
    }
}

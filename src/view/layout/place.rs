//! Gives each slot an x, after Brandes and Köpf.
//!
//! Slots are stacked into straight stacks, and those are packed. That is done four ways
//! (from above or below, from the left or the right), and the middle of the four is taken.

use std::ops::Range;

use super::Extent;
use super::arrange::{Row, Slot};

pub const BETWEEN_ITEMS: i32 = 14;
const BESIDE_A_LANE: i32 = 11;
pub const BETWEEN_LANES: i32 = 8;

/// The slots of all rows in one numbering.
struct Grid {
    rows: Vec<Range<usize>>,
    /// How far each slot must be from its left neighbour.
    distance: Vec<i32>,
    above: Vec<Vec<usize>>,
    below: Vec<Vec<usize>>,
}

/// Returns an x per slot, by row, with the first slot at 0.
pub fn place(rows: &[Row], extents: &[Extent]) -> Vec<Vec<i32>> {
    let grid = Grid::new(rows, extents);
    let ways = [(false, false), (false, true), (true, false), (true, true)];
    let packings =
        ways.map(|(upwards, from_right)| grid.pack(&grid.align(upwards, from_right), from_right));
    let middle = |slot: usize| {
        let mut xs = packings.each_ref().map(|xs| xs[slot] - xs[0]);
        xs.sort_unstable();
        (xs[1] + xs[2]).div_euclid(2)
    };
    grid.rows.iter().map(|row| row.clone().map(middle).collect()).collect()
}

impl Grid {
    fn new(rows: &[Row], extents: &[Extent]) -> Self {
        let slots: Vec<Slot> = rows.iter().flat_map(|row| &row.slots).copied().collect();
        let mut grid = Self {
            rows: Vec::new(),
            distance: vec![0; slots.len()],
            above: vec![Vec::new(); slots.len()],
            below: vec![Vec::new(); slots.len()],
        };
        for slot in 1..slots.len() {
            grid.distance[slot] = match (slots[slot - 1], slots[slot]) {
                (Slot::Item(a), Slot::Item(b)) => {
                    extents[a].right + BETWEEN_ITEMS + extents[b].left
                }
                (Slot::Item(a), _) => extents[a].right + BESIDE_A_LANE,
                (_, Slot::Item(b)) => BESIDE_A_LANE + extents[b].left,
                _ => BETWEEN_LANES,
            };
        }
        for row in rows {
            let start = grid.rows.last().map_or(0, |above| above.end);
            let end = start + row.slots.len();
            grid.rows.push(start..end);
            let hops: Vec<_> =
                row.hops.iter().map(|&(from, to)| (start + from, end + to)).collect();
            for (from, to) in worth_straightening(&slots, &hops) {
                grid.below[from].push(to);
                grid.above[to].push(from);
            }
        }
        for neighbours in grid.above.iter_mut().chain(&mut grid.below) {
            neighbours.sort_unstable();
            neighbours.dedup();
        }
        grid
    }

    /// Returns each slot's stack, named by one of its slots.
    fn align(&self, upwards: bool, from_right: bool) -> Vec<usize> {
        let mut stack: Vec<usize> = (0..self.distance.len()).collect();
        for row in directed(0..self.rows.len(), upwards) {
            let mut taken: Option<usize> = None;
            for slot in directed(self.rows[row].clone(), from_right) {
                let neighbours = if upwards { &self.below[slot] } else { &self.above[slot] };
                let medians = neighbours.len().saturating_sub(1) / 2
                    ..(neighbours.len() / 2 + 1).min(neighbours.len());
                let is_free = |&place: &usize| {
                    taken.is_none_or(|taken| if from_right { place < taken } else { place > taken })
                };
                if let Some(neighbour) =
                    directed(medians, from_right).map(|index| neighbours[index]).find(is_free)
                {
                    (stack[slot], taken) = (stack[neighbour], Some(neighbour));
                }
            }
        }
        stack
    }

    fn pack(&self, stack: &[usize], from_right: bool) -> Vec<i32> {
        let mut followers = vec![Vec::new(); stack.len()];
        let mut waiting_for = vec![0; stack.len()];
        for slot in self.rows.iter().flat_map(|row| row.start + 1..row.end) {
            let (first, second) = if from_right { (slot, slot - 1) } else { (slot - 1, slot) };
            followers[stack[first]].push((stack[second], self.distance[slot]));
            waiting_for[stack[second]] += 1;
        }
        let mut xs = vec![0; stack.len()];
        let mut order: Vec<usize> =
            (0..stack.len()).filter(|&stack| waiting_for[stack] == 0).collect();
        let mut next = 0;
        while let Some(&current) = order.get(next) {
            next += 1;
            for &(follower, distance) in &followers[current] {
                xs[follower] = xs[follower].max(xs[current] + distance);
                waiting_for[follower] -= 1;
                order.extend((waiting_for[follower] == 0).then_some(follower));
            }
        }
        // Close the gaps: move each stack up to what follows it.
        for &current in order.iter().rev() {
            let limits =
                followers[current].iter().map(|&(follower, distance)| xs[follower] - distance);
            xs[current] = limits.min().unwrap_or(xs[current]);
        }
        stack.iter().map(|&stack| if from_right { -xs[stack] } else { xs[stack] }).collect()
    }
}

/// A lane's own course comes first. Then come hops between items, so that the main path is a
/// straight spine with bypasses beside it.
fn worth_straightening(slots: &[Slot], hops: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let is_item = |slot: usize| matches!(slots[slot], Slot::Item(_));
    let passing: Vec<_> =
        hops.iter().copied().filter(|&(from, to)| slots[from] == slots[to]).collect();
    let direct = hops.iter().filter(|&&(from, to)| is_item(from) && is_item(to));
    let served: crate::ir::Set<usize> =
        direct.chain(&passing).flat_map(|&(from, to)| [from, to]).collect();
    let is_worth = |&(from, to): &(usize, usize)| {
        let next_lane = passing.partition_point(|&(lane, _)| lane < from);
        let crosses_a_lane = passing.get(next_lane).is_some_and(|&(_, lane)| lane < to)
            || next_lane > 0 && passing[next_lane - 1].1 > to;
        let is_spare = !served.contains(&from) && !served.contains(&to);
        slots[from] == slots[to] || !crosses_a_lane && (is_item(from) && is_item(to) || is_spare)
    };
    hops.iter().copied().filter(is_worth).collect()
}

fn directed(range: Range<usize>, backwards: bool) -> impl Iterator<Item = usize> {
    let Range { start, end } = range;
    range.map(move |index| if backwards { start + end - 1 - index } else { index })
}

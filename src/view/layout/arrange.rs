//! Puts a region's items in rows, and orders each row. Sizes play no part, so regions of one shape,
//! such as a loop and its copy, come out alike.

use std::cmp::Reverse;
use std::ops::Range;

use super::Wire;
use super::small::SmallRegions;
use crate::analysis::depth_first;
use crate::ir::Map;
use crate::sort::Sort;

/// A wire that skips more rows than this takes a gutter, which keeps the work linear.
const LONGEST_LANE: usize = 40;

/// Where a wire is going. Wires with one goal share a lane.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Goal {
    Item(usize),
    /// A bundle of wires that leave the region.
    Exit(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Slot {
    Item(usize),
    /// Room for wires to pass this row.
    Lane(Goal),
}

/// One row's slots, and the hops that lead from them to the next row, from left to right.
#[derive(Clone, Default)]
pub struct Row {
    pub slots: Vec<Slot>,
    /// Each is a place in this row and a place in the next.
    pub hops: Vec<(usize, usize)>,
}

pub struct Rows {
    pub rows: Vec<Row>,
    /// Each item's row. The entry is alone in row 0.
    pub ranks: Vec<usize>,
    /// The rows of each column, from the left.
    pub columns: Vec<Range<usize>>,
}

impl Wire {
    pub fn goal(&self) -> Goal {
        self.to.map_or(Goal::Exit(self.bundle), Goal::Item)
    }
}

impl Rows {
    pub fn column_of(&self, rank: usize) -> usize {
        self.columns.partition_point(|column| column.end <= rank)
    }

    /// The column that a wire sets out from, and the one that it ends in. It leaves a region from its own.
    pub fn columns_of(&self, wire: &Wire) -> [usize; 2] {
        let from = wire.from.map_or(0, |item| self.column_of(self.ranks[item]));
        [from, wire.to.map_or(from, |item| self.column_of(self.ranks[item]))]
    }

    /// The row at which a wire ends. Exits lie just past the last row of their column.
    pub fn last_rank(&self, wire: &Wire) -> usize {
        wire.to.map_or_else(|| self.columns[self.columns_of(wire)[0]].end, |item| self.ranks[item])
    }

    /// Whether the wire goes down through the rows, and not round them.
    pub fn runs_in_lanes(&self, wire: &Wire) -> bool {
        let distance =
            wire.from.and_then(|from| self.last_rank(wire).checked_sub(self.ranks[from]));
        let longest = if wire.was_back_edge { 1 } else { LONGEST_LANE };
        let [from, to] = self.columns_of(wire);
        from == to && distance.is_some_and(|distance| (1..=longest).contains(&distance))
    }

    /// The slot that a wire to `goal` takes in row `rank`.
    fn slot_towards(&self, goal: Goal, rank: usize) -> Slot {
        match goal {
            Goal::Item(item) if self.ranks[item] == rank => Slot::Item(item),
            _ => Slot::Lane(goal),
        }
    }
}

#[derive(Default)]
pub struct Arranger {
    small: SmallRegions,
}

impl Arranger {
    pub fn arrange(
        &mut self,
        count: usize,
        entry: usize,
        wires: &[Wire],
        followers: &[(usize, usize)],
    ) -> Rows {
        let mut leaving: Vec<Vec<&Wire>> = vec![Vec::new(); count];
        for wire in wires.iter() {
            wire.from.into_iter().for_each(|from| leaving[from].push(wire));
        }
        // Of one edge's courses the latest goes first, so that the end of a transform has no crossing.
        for wires in leaving.iter_mut() {
            wires.order_by_key(|wire| (wire.port, Reverse(wire.link)));
        }

        let mut ranks = self.rank(entry, &leaving);
        for &(follower, leader) in followers {
            ranks[follower] = ranks[leader] + 1;
        }
        let rows = vec![Row::default(); ranks.iter().max().map_or(0, |last| last + 1)];
        let whole = 0..rows.len();
        let mut rows = Rows { rows, ranks, columns: vec![whole] };
        for (item, &rank) in rows.ranks.iter().enumerate() {
            rows.rows[rank].slots.push(Slot::Item(item));
        }
        for rank in 1..rows.rows.len() {
            order_row(&mut rows, rank, &leaving);
        }
        self.small.untangle(&mut rows.rows);
        rows
    }

    /// Each item goes below everything that leads to it, cycles aside.
    fn rank(&mut self, entry: usize, leaving: &[Vec<&Wire>]) -> Vec<usize> {
        // From a made-up root, the search enters the entry first, then whatever that did not reach.
        let root = leaving.len();
        let targets = |item: usize| {
            leaving[item].iter().filter(|wire| !wire.is_outdated).filter_map(|wire| wire.to)
        };
        let successors = |item: usize| -> Vec<usize> {
            match item == root {
                true => (0..root).rev().chain([entry]).collect(),
                false => targets(item).collect(),
            }
        };
        let mut order = depth_first(root, |item| successors(item).into_iter()).reverse_postorder();
        order.retain(|&item| item != root && item != entry);
        order.insert(0, entry);
        let mut place = vec![0; root];
        for (index, &item) in order.iter().enumerate() {
            place[item] = index;
        }

        let from_item = |(from, &item): (usize, &usize)| {
            targets(item).map(|to| place[to]).filter(move |&to| to > from).map(move |to| (from, to))
        };
        let forward: Vec<(usize, usize)> = order.iter().enumerate().flat_map(from_item).collect();
        let ranks = self.small.shorten(longest_paths(root, &forward), &forward);
        place.into_iter().map(|index| ranks[index]).collect()
    }
}

/// `edges` are sorted by source, and each goes to a later node.
fn longest_paths(count: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut ranks = vec![1; count];
    ranks[0] = 0;
    for &(from, to) in edges.iter() {
        ranks[to] = ranks[to].max(ranks[from] + 1);
    }
    ranks
}

/// Sorts a row by where its wires leave the row above, which keeps successors in their order.
fn order_row(rows: &mut Rows, rank: usize, leaving: &[Vec<&Wire>]) {
    let mut hops: Vec<(usize, Slot)> = Vec::new();
    // The sum and the number of the hops that pull on each slot.
    let mut pulls: Map<Slot, (usize, usize)> = Map::default();
    let mut passing: Map<Slot, (usize, usize)> = Map::default();
    let mut slots = std::mem::take(&mut rows.rows[rank].slots);
    for (place, &above) in rows.rows[rank - 1].slots.iter().enumerate() {
        let goals: Vec<Goal> = match above {
            Slot::Lane(goal) => vec![goal],
            Slot::Item(item) => leaving[item]
                .iter()
                .filter(|wire| rows.runs_in_lanes(wire))
                .map(|wire| wire.goal())
                .collect(),
        };
        for slot in goals.into_iter().map(|goal| rows.slot_towards(goal, rank)) {
            let (sum, count) = pulls.entry(slot).or_default();
            if *count == 0 && matches!(slot, Slot::Lane(_)) {
                slots.push(slot);
            }
            (*sum, *count) = (*sum + hops.len(), *count + 1);
            // A lane that goes on ignores the wires that join it, so that it can stay straight.
            if slot == above {
                passing.insert(slot, (hops.len(), 1));
            }
            hops.push((place, slot));
        }
    }
    pulls.extend(passing);
    let mean =
        |slot: &Slot| pulls.get(slot).map_or(f64::MAX, |&(sum, count)| sum as f64 / count as f64);
    let first_hop: Map<Slot, usize> =
        hops.iter().enumerate().rev().map(|(index, &(_, slot))| (slot, index)).collect();
    slots.order_by(|a, b| {
        mean(a).total_cmp(&mean(b)).then_with(|| first_hop.get(a).cmp(&first_hop.get(b)))
    });

    let places: Map<Slot, usize> = slots.iter().copied().zip(0..).collect();
    rows.rows[rank - 1].hops = hops.into_iter().map(|(from, slot)| (from, places[&slot])).collect();
    rows.rows[rank].slots = slots;
}

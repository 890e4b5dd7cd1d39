//! Finds room beside the rows for the wires that cannot go down through them, and sets the columns side by side.
//!
//! A *gutter* runs along one column, for a wire that goes up or far down. An *alley* lies left of a column, for
//! wires that go to another.

use super::arrange::{Goal, Rows, Slot};
use super::place::place;
use super::tracks::Skyline;
use super::{Extent, Wire};
use crate::ir::Map;
use crate::sort::Sort;

const FIRST_GUTTER: i32 = 15;
const BETWEEN_GUTTERS: i32 = 7;
const BESIDE_AN_ALLEY: i32 = 10;

/// The x of all that runs from top to bottom in a region, measured from its inlet.
#[derive(Default)]
pub struct Verticals {
    pub slots: Map<(usize, Slot), i32>,
    /// For each wire.
    pub gutters: Vec<Option<i32>>,
    /// By the column that the alley is left of, and the goal of the wires.
    pub alleys: Map<(usize, Goal), i32>,
    pub left: i32,
    pub right: i32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Left,
    Right,
}

/// The alleys that a wire takes, in order. From the foot of a column it can go back without one.
pub fn alleys_of(rows: &Rows, wire: &Wire) -> Vec<usize> {
    let [from, to] = rows.columns_of(wire);
    let is_at_foot = wire.from.is_some_and(|item| rows.ranks[item] + 1 == rows.columns[from].end);
    if to == from {
        Vec::new()
    } else if to == from + 1 || to < from && is_at_foot {
        vec![to]
    } else {
        vec![from + 1, to]
    }
}

impl Verticals {
    pub fn new(rows: &Rows, extents: &[Extent], wires: &[Wire]) -> Self {
        let mut goals = vec![Vec::new(); rows.columns.len() + 1];
        for wire in wires {
            for alley in alleys_of(rows, wire) {
                if !goals[alley].contains(&wire.goal()) {
                    goals[alley].push(wire.goal());
                }
            }
        }
        let mut all = Self { gutters: vec![None; wires.len()], ..Self::default() };
        for (column, goals) in goals.iter().enumerate() {
            let own = (column < rows.columns.len())
                .then(|| Self::of_column(rows, column, extents, wires));
            let width = match goals.len() as i32 {
                0 if column == 0 || own.is_none() => 0,
                count => 2 * BESIDE_AN_ALLEY + (count - 1) * BETWEEN_GUTTERS,
            };
            if let (0, Some(first)) = (column, &own) {
                all.right = first.left - width;
                all.left = first.left.min(all.right + BESIDE_AN_ALLEY);
            }
            let xs = (all.right + BESIDE_AN_ALLEY..).step_by(BETWEEN_GUTTERS as usize);
            all.alleys.extend(goals.iter().map(|&goal| (column, goal)).zip(xs));
            match own {
                Some(own) => all.append(own, width),
                None => all.right += (width - BESIDE_AN_ALLEY).max(0),
            }
        }
        all
    }

    /// The row below the place where a wire sets out, and its x there.
    pub fn start(&self, rows: &Rows, wire: &Wire) -> (usize, i32) {
        let from_item = |item: usize| {
            let rank = rows.ranks[item];
            (rank + 1, self.slots[&(rank, Slot::Item(item))] + wire.port)
        };
        wire.from.map_or((0, 0), from_item)
    }

    fn append(&mut self, column: Self, gap: i32) {
        let shift = self.right + gap - column.left;
        self.slots.extend(column.slots.into_iter().map(|(slot, x)| (slot, x + shift)));
        for (all, own) in self.gutters.iter_mut().zip(column.gutters) {
            *all = all.or(own.map(|x| x + shift));
        }
        self.right = column.right + shift;
    }

    fn of_column(rows: &Rows, column: usize, extents: &[Extent], wires: &[Wire]) -> Self {
        let ranks = rows.columns[column].clone();
        let mut own = Self::default();
        for (rank, xs) in ranks.clone().zip(place(&rows.rows[ranks], extents)) {
            for (&slot, x) in rows.rows[rank].slots.iter().zip(xs) {
                let extent =
                    if let Slot::Item(item) = slot { extents[item] } else { Extent::default() };
                (own.left, own.right) =
                    (own.left.min(x - extent.left), own.right.max(x + extent.right));
                own.slots.insert((rank, slot), x);
            }
        }
        own.gutters = own.assign_gutters(rows, column, wires);
        for &x in own.gutters.iter().flatten() {
            (own.left, own.right) = (own.left.min(x), own.right.max(x));
        }
        own
    }

    /// The x of the gutter that each wire needs in this column, if it needs one. Wires with one goal share theirs.
    fn assign_gutters(&self, rows: &Rows, column: usize, wires: &[Wire]) -> Vec<Option<i32>> {
        let mut traffic: Vec<Vec<i32>> = vec![Vec::new(); rows.rows.len() + 1];
        let own_wires = wires.iter().filter(|wire| rows.columns_of(wire)[0] == column);
        for (rank, x) in own_wires.map(|wire| self.start(rows, wire)) {
            traffic[rank].push(x);
        }
        let lanes = self.slots.iter().filter(|((_, slot), _)| matches!(slot, Slot::Lane(_)));
        for (&(rank, _), &x) in lanes {
            traffic[rank + 1].push(x);
        }
        for xs in &mut traffic {
            xs.sort_unstable();
            xs.dedup();
        }

        let mut spans: Vec<((Goal, Side), [usize; 2])> = Vec::new();
        let mut span_of: Map<(Goal, Side), usize> = Map::default();
        let mut claim = |wire: &Wire| {
            if rows.columns_of(wire) != [column; 2] || rows.runs_in_lanes(wire) {
                return None;
            }
            let ((start, x), end) = (self.start(rows, wire), rows.last_rank(wire));
            if start == 0 && end == 0 {
                return None;
            }
            // Leave on the side where fewer wires are in the way.
            let on_left = traffic[start].partition_point(|&other| other < x);
            let side = if 2 * on_left < traffic[start].len() { Side::Left } else { Side::Right };
            // An edge takes one gutter whichever way it then goes.
            let goal = if wire.was_back_edge { Goal::Exit(wire.bundle) } else { wire.goal() };
            let index = *span_of.entry((goal, side)).or_insert_with_key(|&key| {
                spans.push((key, [end, end]));
                spans.len() - 1
            });
            let [first, last] = &mut spans[index].1;
            (*first, *last) = (start.min(end).min(*first), start.max(end).max(*last));
            Some(index)
        };
        let claims: Vec<Option<usize>> = wires.iter().map(&mut claim).collect();

        // Short spans go innermost, so that nested ones do not cross.
        let mut order: Vec<usize> = (0..spans.len()).collect();
        order.order_by_key(|&index| spans[index].1[1] - spans[index].1[0]);
        let (mut xs, mut on_left, mut on_right) =
            (vec![0; spans.len()], Skyline::default(), Skyline::default());
        for index in order {
            let ((_, side), [first, last]) = spans[index];
            let offset = |skyline: &mut Skyline| {
                FIRST_GUTTER + BETWEEN_GUTTERS * skyline.stack(first as i32, last as i32)
            };
            xs[index] = match side {
                Side::Left => self.left - offset(&mut on_left),
                Side::Right => self.right + offset(&mut on_right),
            };
        }
        claims.into_iter().map(|claim| claim.map(|index| xs[index])).collect()
    }
}

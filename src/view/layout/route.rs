//! Leads a region's wires through its channels and gutters, and settles its size.
//!
//! Channel `n` is the gap above row `n`. A wire goes straight down, or up a gutter, and moves
//! sideways only in a channel. A back edge ends at the side of the entry, which has row 0 to itself.

use super::arrange::{Goal, Rows, Slot};
use super::tracks::{Skyline, Tracks};
use super::{Extent, Point, Rect, Region, Wire};
use crate::ir::Map;

const PADDING: i32 = 12;
const LABEL_HEIGHT: i32 = 22;
const CHANNEL_MARGIN: i32 = 13;
const BETWEEN_TRACKS: i32 = 7;
const FIRST_GUTTER: i32 = 20;
const BETWEEN_GUTTERS: i32 = 9;
/// How far below a node's top a back edge arrives.
const SIDE_DOOR: i32 = 11;

/// A finished region. Positions are measured from its inlet and its top.
#[derive(Default)]
pub struct Drawing {
    pub extent: Extent,
    /// Each item's inlet and top.
    pub positions: Vec<Point>,
    pub courses: Vec<Course>,
}

/// The way that one wire takes.
#[derive(Default)]
pub struct Course {
    /// At each turn's y, the wire moves sideways to its x.
    pub turns: Vec<Point>,
    pub last_x: i32,
    pub retreats: bool,
    pub ends_at_side: bool,
    /// The channel and the new x of each turn, until heights are known.
    moves: Vec<(usize, i32)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Left,
    Right,
}

struct Router<'a> {
    rows: &'a Rows,
    extents: &'a [Extent],
    xs: Map<(usize, Slot), i32>,
    /// What the rows cover.
    left: i32,
    right: i32,
    tracks: Tracks,
}

pub fn route(
    rows: &Rows,
    xs: &[Vec<i32>],
    extents: &[Extent],
    wires: &[Wire],
    region: &Region,
) -> Drawing {
    let mut router = Router::new(rows, xs, extents);
    let gutters = router.assign_gutters(wires);
    let mut courses: Vec<Course> =
        wires.iter().zip(&gutters).map(|(wire, &gutter)| router.follow(wire, gutter)).collect();
    router.tracks.assign();
    let (channel_tops, row_tops, height) = router.heights(region.parent.is_some());

    let Slot::Item(entry) = rows.rows[0].slots[0] else { unreachable!("row 0 holds the entry") };
    let entry_box =
        Rect { y: row_tops[0] + extents[entry].entry_box.y, ..extents[entry].entry_box };
    for course in &mut courses {
        let turn = |&(channel, x): &(usize, i32)| {
            [x, channel_tops[channel] + router.tracks.of(channel, x) * BETWEEN_TRACKS]
        };
        course.turns = course.moves.iter().map(turn).collect();
        if course.ends_at_side {
            let x = if course.last_x < 0 { entry_box.x } else { entry_box.x + entry_box.width };
            course.turns.push([x, entry_box.y + SIDE_DOOR]);
        }
    }

    let gutter_xs = || gutters.iter().flatten().copied();
    // Wires may come in anywhere over the middle half of the entry, and must miss the label.
    let left = (PADDING - gutter_xs().fold(router.left, i32::min))
        .max(region.label_width + entry_box.width / 4 + PADDING);
    let right = PADDING + gutter_xs().fold(router.right, i32::max);
    let position =
        |(item, &rank): (usize, &usize)| [router.xs[&(rank, Slot::Item(item))], row_tops[rank]];
    Drawing {
        extent: Extent { left, right, height, entry: region.entry, entry_box },
        positions: rows.ranks.iter().enumerate().map(position).collect(),
        courses,
    }
}

impl<'a> Router<'a> {
    fn new(rows: &'a Rows, xs: &[Vec<i32>], extents: &'a [Extent]) -> Self {
        let tracks = Tracks::new(rows.rows.len() + 1);
        let mut router = Self { rows, extents, xs: Map::default(), left: 0, right: 0, tracks };
        for (rank, (row, xs)) in rows.rows.iter().zip(xs).enumerate() {
            for (&slot, &x) in row.slots.iter().zip(xs) {
                let extent =
                    if let Slot::Item(item) = slot { extents[item] } else { Extent::default() };
                (router.left, router.right) =
                    (router.left.min(x - extent.left), router.right.max(x + extent.right));
                router.xs.insert((rank, slot), x);
            }
        }
        router
    }

    /// The channel and the x at which a wire sets out.
    fn start(&self, wire: &Wire) -> (usize, i32) {
        let from_item = |item: usize| {
            let rank = self.rows.ranks[item];
            (rank + 1, self.xs[&(rank, Slot::Item(item))] + wire.port)
        };
        wire.from.map_or((0, 0), from_item)
    }

    /// The x of the gutter that each wire needs, if it needs one. Wires with one goal share theirs.
    fn assign_gutters(&self, wires: &[Wire]) -> Vec<Option<i32>> {
        let mut traffic: Vec<Vec<i32>> = vec![Vec::new(); self.rows.rows.len() + 1];
        for (channel, x) in wires.iter().map(|wire| self.start(wire)) {
            traffic[channel].push(x);
        }
        let lanes = self.xs.iter().filter(|((_, slot), _)| matches!(slot, Slot::Lane(_)));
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
            let ((channel, x), end) = (self.start(wire), self.rows.rank_of(wire.goal()));
            if self.rows.runs_in_lanes(wire) || channel == 0 && end == 0 {
                return None;
            }
            // Leave on the side where fewer wires are in the way.
            let on_left = traffic[channel].partition_point(|&other| other < x);
            let side = if 2 * on_left < traffic[channel].len() { Side::Left } else { Side::Right };
            // An edge takes one gutter whichever way it then goes.
            let goal = if wire.was_back_edge { Goal::Exit(wire.bundle) } else { wire.goal() };
            let index = *span_of.entry((goal, side)).or_insert_with_key(|&key| {
                spans.push((key, [end, end]));
                spans.len() - 1
            });
            let [first, last] = &mut spans[index].1;
            (*first, *last) = (channel.min(end).min(*first), channel.max(end).max(*last));
            Some(index)
        };
        let claims: Vec<Option<usize>> = wires.iter().map(&mut claim).collect();

        // Short spans go innermost, so that nested ones do not cross.
        let mut order: Vec<usize> = (0..spans.len()).collect();
        order.sort_by_key(|&index| spans[index].1[1] - spans[index].1[0]);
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

    fn follow(&mut self, wire: &Wire, gutter: Option<i32>) -> Course {
        let ((first, x), goal) = (self.start(wire), wire.goal());
        let last = self.rows.rank_of(goal);
        let mut course = Course { last_x: x, retreats: last < first, ..Course::default() };
        course.ends_at_side = course.retreats && last == 0;
        match gutter {
            Some(gutter) => self.turn(&mut course, first, gutter),
            None => (first..last)
                .for_each(|rank| self.turn(&mut course, rank, self.xs[&(rank, Slot::Lane(goal))])),
        }
        if let Some(item) = wire.to.filter(|_| last > 0) {
            let (inlet, extent) = (self.xs[&(last, Slot::Item(item))], self.extents[item]);
            // A wire that is over the middle of its target already needs no jog.
            let drops_in = wire.target == extent.entry
                && (course.last_x - inlet).abs() <= extent.entry_box.width / 4;
            if !drops_in {
                self.turn(&mut course, last, inlet);
            }
        }
        course
    }

    fn turn(&mut self, course: &mut Course, channel: usize, x: i32) {
        if x != course.last_x {
            self.tracks.add(channel, course.last_x, x);
            course.moves.push((channel, x));
            course.last_x = x;
        }
    }

    /// The y of each channel's first track, the y of each row, and the region's height.
    fn heights(&self, is_outlined: bool) -> (Vec<i32>, Vec<i32>, i32) {
        let (mut channel_tops, mut row_tops) = (Vec::new(), Vec::new());
        let mut y = if is_outlined { LABEL_HEIGHT } else { PADDING };
        for channel in 0..=self.rows.rows.len() {
            let (count, row) = (self.tracks.count(channel), self.rows.rows.get(channel));
            channel_tops.push(y + CHANNEL_MARGIN);
            y += match (count, row) {
                (0, None) => PADDING,
                (0, _) if channel == 0 => 0,
                (_, None) => CHANNEL_MARGIN + (count - 1) * BETWEEN_TRACKS + PADDING,
                // The extra track's worth of room is for the arrowhead.
                _ => 2 * CHANNEL_MARGIN + count * BETWEEN_TRACKS,
            };
            let height = |slot: &Slot| {
                if let Slot::Item(item) = slot { self.extents[*item].height } else { 0 }
            };
            row_tops.push(y);
            y += row.and_then(|row| row.slots.iter().map(height).max()).unwrap_or(0);
        }
        (channel_tops, row_tops, y)
    }
}

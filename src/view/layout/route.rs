//! Leads a region's wires through its channels, gutters and alleys, and settles its size.
//!
//! A *channel* is the gap above a row, or below the last row of a column. Two more span the columns: wires that
//! skip one go over the top, and those that go back, underneath. A wire moves sideways only in a channel. A back
//! edge ends at the side of the entry, which has row 0 to itself.

use super::arrange::{Rows, Slot};
use super::gutters::{Verticals, alleys_of};
use super::tracks::Tracks;
use super::{Extent, Point, Rect, Region, Wire};

const PADDING: i32 = 7;
const LABEL_HEIGHT: i32 = 18;
/// Between two rows that only straight wires join.
const PLAIN_CHANNEL: i32 = 15;
const ABOVE_TRACKS: i32 = 8;
const BETWEEN_TRACKS: i32 = 6;
/// Room for a corner and an arrowhead.
const BELOW_TRACKS: i32 = 13;
/// How far below a node's top a back edge arrives.
const SIDE_DOOR: i32 = 9;
const LEEWAY_BESIDE_LABEL: i32 = 4;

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

struct Router<'a> {
    rows: &'a Rows,
    extents: &'a [Extent],
    verticals: &'a Verticals,
    tracks: Tracks,
    /// The two channels that span the columns.
    over: usize,
    under: usize,
}

struct Heights {
    /// The y of each channel's first track.
    channels: Vec<i32>,
    rows: Vec<i32>,
    whole: i32,
}

/// Each column has one channel more than it has rows.
fn channel_above(rank: usize, column: usize) -> usize {
    rank + column
}

pub fn route(rows: &Rows, extents: &[Extent], wires: &[Wire], region: &Region) -> Drawing {
    let verticals = &Verticals::new(rows, extents, wires);
    let over = rows.rows.len() + rows.columns.len();
    let tracks = Tracks::new(over + 2);
    let mut router = Router { rows, extents, verticals, tracks, over, under: over + 1 };
    let gutters = wires.iter().zip(&verticals.gutters);
    let mut courses = Vec::from_iter(gutters.map(|(wire, &gutter)| router.follow(wire, gutter)));
    router.tracks.assign();
    let heights = router.heights(region.parent.is_some());

    let Slot::Item(entry) = rows.rows[0].slots[0] else { unreachable!("row 0 holds the entry") };
    let entry_box =
        Rect { y: heights.rows[0] + extents[entry].entry_box.y, ..extents[entry].entry_box };
    for course in &mut courses {
        let turn = |&(channel, x): &(usize, i32)| {
            [x, heights.channels[channel] + router.tracks.of(channel, x) * BETWEEN_TRACKS]
        };
        course.turns = course.moves.iter().map(turn).collect();
        if course.ends_at_side {
            let x = if course.last_x < 0 { entry_box.x } else { entry_box.x + entry_box.width };
            course.turns.push([x, entry_box.y + SIDE_DOOR]);
        }
    }

    let leeway = LEEWAY_BESIDE_LABEL;
    let left = (PADDING - verticals.left).max(region.label_width + leeway + 2 * PADDING);
    let (right, height) = (PADDING + verticals.right, heights.whole);
    let position = |(item, &rank): (usize, &usize)| {
        [verticals.slots[&(rank, Slot::Item(item))], heights.rows[rank]]
    };
    Drawing {
        extent: Extent { left, right, height, entry: region.entry, entry_box, leeway },
        positions: rows.ranks.iter().enumerate().map(position).collect(),
        courses,
    }
}

impl Router<'_> {
    fn follow(&mut self, wire: &Wire, gutter: Option<i32>) -> Course {
        let (rows, verticals, goal) = (self.rows, self.verticals, wire.goal());
        let ((first, x), last) = (verticals.start(rows, wire), rows.last_rank(wire));
        let [from, to] = rows.columns_of(wire);
        let mut course = Course { last_x: x, retreats: last < first, ..Course::default() };
        course.ends_at_side = course.retreats && last == 0;
        if from != to {
            let mut channels = vec![channel_above(first, from)];
            let alleys = alleys_of(rows, wire);
            if to != from + 1 {
                channels.push(if to < from { self.under } else { self.over });
            }
            for (&channel, alley) in channels[channels.len() - alleys.len()..].iter().zip(alleys) {
                self.turn(&mut course, channel, verticals.alleys[&(alley, goal)]);
            }
        } else if let Some(gutter) = gutter {
            self.turn(&mut course, channel_above(first, from), gutter);
        } else {
            for rank in first..last {
                let lane = verticals.slots[&(rank, Slot::Lane(goal))];
                self.turn(&mut course, channel_above(rank, from), lane);
            }
        }
        if let Some(item) = wire.to.filter(|_| last > 0) {
            let (inlet, extent) = (verticals.slots[&(last, Slot::Item(item))], self.extents[item]);
            // A wire that is over the middle of its target already needs no jog.
            let middle = inlet - extent.leeway..=inlet + extent.entry_box.width / 4;
            if wire.target != extent.entry || !middle.contains(&course.last_x) {
                self.turn(&mut course, channel_above(last, to), inlet);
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

    fn heights(&self, is_outlined: bool) -> Heights {
        let tracks = |channel| self.tracks.count(channel) * BETWEEN_TRACKS;
        let mut heights = Heights { channels: vec![0; self.under + 1], rows: Vec::new(), whole: 0 };
        heights.channels[self.over] = PADDING;
        let mut foot = 0;
        for (column, ranks) in self.rows.columns.iter().enumerate() {
            let mut y = match column {
                0 if is_outlined => LABEL_HEIGHT,
                0 => PADDING,
                _ => tracks(self.over),
            };
            for rank in ranks.clone() {
                let channel = channel_above(rank, column);
                heights.channels[channel] = y + ABOVE_TRACKS;
                y += match tracks(channel) {
                    0 if channel == 0 => 0,
                    0 => PLAIN_CHANNEL,
                    tracks => ABOVE_TRACKS + tracks - BETWEEN_TRACKS + BELOW_TRACKS,
                };
                heights.rows.push(y);
                let height = |slot: &Slot| {
                    if let Slot::Item(item) = slot { self.extents[*item].height } else { 0 }
                };
                y += self.rows.rows[rank].slots.iter().map(height).max().unwrap_or(0);
            }
            let channel = channel_above(ranks.end, column);
            heights.channels[channel] = y + ABOVE_TRACKS;
            foot = foot.max(y + below_rows(tracks(channel)));
        }
        heights.channels[self.under] = foot + ABOVE_TRACKS;
        heights.whole = foot + below_rows(tracks(self.under)) + PADDING;
        heights
    }
}

/// The height of a channel that has no row below it.
fn below_rows(tracks: i32) -> i32 {
    if tracks == 0 { 0 } else { ABOVE_TRACKS + tracks - BETWEEN_TRACKS }
}

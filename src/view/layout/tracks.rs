//! Keeps the horizontal runs in a channel apart. Runs that end at one x merge, and share a track.

use crate::sort::Sort;
use std::collections::BTreeMap;

/// Runs that come closer than this count as overlapping.
const CLEARANCE: i32 = 4;

pub struct Tracks {
    /// Per channel, by the x at which they end.
    channels: Vec<BTreeMap<i32, Run>>,
}

struct Run {
    left: i32,
    right: i32,
    track: i32,
}

impl Tracks {
    pub fn new(channels: usize) -> Self {
        Self { channels: (0..channels).map(|_| BTreeMap::new()).collect() }
    }

    pub fn add(&mut self, channel: usize, from: i32, to: i32) {
        let run = self.channels[channel].entry(to).or_insert(Run { left: to, right: to, track: 0 });
        (run.left, run.right) = (run.left.min(from), run.right.max(from));
    }

    /// Of two runs in one direction, the one that starts further ahead turns first. Then neither
    /// crosses the other.
    pub fn assign(&mut self) {
        for channel in &mut self.channels {
            let mut runs: Vec<(&i32, &mut Run)> = channel.iter_mut().collect();
            runs.order_by_key(|&(&end, ref run)| match (run.left == end, run.right == end) {
                (true, _) => (0, run.right),
                (_, true) => (1, -run.left),
                _ => (2, run.right - run.left),
            });
            let mut skyline = Skyline::default();
            for (_, run) in runs {
                run.track = skyline.stack(run.left - CLEARANCE, run.right + CLEARANCE);
            }
        }
    }

    pub fn of(&self, channel: usize, end: i32) -> i32 {
        self.channels[channel][&end].track
    }

    pub fn count(&self, channel: usize) -> i32 {
        self.channels[channel].values().map(|run| run.track + 1).max().unwrap_or(0)
    }
}

/// Stacks intervals like falling bricks. Each entry is the height from its key to the next.
#[derive(Default)]
pub struct Skyline(BTreeMap<i32, i32>);

impl Skyline {
    /// Returns the level on which the interval, both ends included, comes to rest.
    pub fn stack(&mut self, first: i32, last: i32) -> i32 {
        let height_at = |x: i32| self.0.range(..=x).next_back().map_or(0, |(_, &height)| height);
        let (mut level, beyond) = (height_at(first), height_at(last + 1));
        while let Some((&x, &height)) = self.0.range(first..=last).next() {
            level = level.max(height);
            self.0.remove(&x);
        }
        self.0.extend([(first, level + 1), (last + 1, beyond)]);
        level
    }
}

//! How well a cache serves the programs that `costs` compares.

use serde::Serialize;

use crate::interp::{Cache, CacheShape, Footsteps};
use crate::prose::counted;

/// Short lines, so that a small example spans several.
const LINE: u32 = 32;
const SIZES: [u32; 7] = [4, 8, 16, 32, 64, 128, 256];

/// It answers for each of `SIZES`.
pub fn widest() -> CacheShape {
    CacheShape::fully_associative(SIZES[SIZES.len() - 1], LINE)
}

/// The size at which the two differ most. If they never do, one that holds about half of the data.
pub fn telling(without: &Cache, with: &Cache) -> CacheShape {
    let data = without.misses(widest().ways);
    let rank = |&lines: &u32| {
        (
            without.misses(lines).abs_diff(with.misses(lines)),
            2 * lines <= data,
            std::cmp::Reverse(lines.abs_diff(data / 2)),
        )
    };
    CacheShape::fully_associative(SIZES.into_iter().max_by_key(rank).unwrap_or(SIZES[0]), LINE)
}

pub fn describe(CacheShape { bytes, ways, line }: CacheShape, was_chosen: bool) -> String {
    let cache =
        format!("The cache holds {} of {line} bytes", counted((bytes / line) as usize, "line"));
    match was_chosen {
        true => format!(
            "{cache}: far less than a real one, so that an example of this size shows the effect"
        ),
        false => format!("{cache}, in sets of {ways}"),
    }
}

/// The order in which one array's cells are touched, before the transform and after.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ArrayLocality {
    pub name: String,
    pub before: Walk,
    pub after: Walk,
}

#[derive(PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Walk {
    rows: usize,
    columns: usize,
    /// The first accesses: each one's row, its column, and 1 if it missed.
    steps: Vec<[usize; 3]>,
    /// Of the whole run.
    accesses: u32,
    misses: u32,
}

impl Walk {
    pub fn new(footsteps: &Footsteps, cache: &Cache, ways: u32) -> Option<Self> {
        let traffic =
            cache.traffic().find(|traffic| traffic.name.as_ref() == Some(&footsteps.name))?;
        let step =
            |&([row, column], depth): &([usize; 2], u32)| [row, column, usize::from(depth >= ways)];
        Some(Self {
            rows: footsteps.size[0],
            columns: footsteps.size[1],
            steps: footsteps.steps.iter().map(step).collect(),
            accesses: traffic.count(),
            misses: traffic.misses(ways),
        })
    }
}

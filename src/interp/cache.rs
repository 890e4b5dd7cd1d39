//! A model of one cache. It starts empty, allocates on a write, and evicts the line that was used longest ago.
//!
//! For each access it notes the *depth*: how many other lines of the set were used since this one was. A
//! cache with more ways than that hits. So one run answers for every smaller number of ways too (Mattson
//! and others, "Evaluation Techniques for Storage Hierarchies", 1970).

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::memory::{Object, Owner};
use super::value::ObjectId;
use crate::error::{Error, Result};
use crate::ir::Map;

const MOST_LINES: u32 = 1 << 20;
/// Each access searches its set.
const MOST_WAYS: u32 = 4096;
/// So many of each array's first accesses are kept.
const MOST_KEPT: usize = 1 << 14;
const MOST_NAMED: usize = 64;

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CacheShape {
    pub bytes: u32,
    pub ways: u32,
    /// In bytes.
    pub line: u32,
}

impl CacheShape {
    /// Any line may go anywhere.
    pub fn fully_associative(lines: u32, line: u32) -> Self {
        Self { bytes: lines * line, ways: lines, line }
    }

    fn sets(self) -> Result<usize> {
        let Self { bytes, ways, line } = self;
        let set_size = u64::from(ways) * u64::from(line);
        let fault = match () {
            _ if bytes == 0 || set_size == 0 => {
                "its bytes, ways and line must each be at least 1".into()
            }
            _ if u64::from(bytes) % set_size != 0 => {
                format!("{bytes} bytes are no multiple of {ways} ways × {line} bytes")
            }
            _ if ways > MOST_WAYS || bytes / line > MOST_LINES => {
                format!("the limits are {MOST_WAYS} ways and {MOST_LINES} lines")
            }
            _ => return Ok((u64::from(bytes) / set_size) as usize),
        };
        Err(Error::new("bad-request", format!("there is no such cache: {fault}")))
    }
}

/// What the cache has seen of the objects that have one name.
pub struct Traffic {
    /// None for all those that the user has not named.
    pub name: Option<String>,
    /// By depth. The last counts the lines that were not in the cache.
    depths: Vec<u32>,
    /// The first accesses: each one's first byte, and its depth.
    pub accesses: Vec<(usize, u32)>,
}

impl Traffic {
    /// With so many ways, which must be no more than the cache has.
    pub fn misses(&self, ways: u32) -> u32 {
        self.depths[ways as usize..].iter().sum()
    }

    pub fn count(&self) -> u32 {
        self.misses(0)
    }
}

pub struct Cache {
    shape: CacheShape,
    /// Each set's lines, the latest first.
    sets: Vec<Vec<u64>>,
    /// Objects lie one after another in the order of their first use, each from the start of a line.
    /// With that line comes the object's place in `traffic`.
    first_lines: Map<ObjectId, (u64, usize)>,
    traffic: Vec<Traffic>,
    next_line: u64,
}

impl Cache {
    pub fn new(shape: CacheShape) -> Result<Self> {
        Ok(Self {
            shape,
            sets: vec![Vec::new(); shape.sets()?],
            first_lines: Map::default(),
            traffic: Vec::new(),
            next_line: 0,
        })
    }

    pub(super) fn access(&mut self, id: ObjectId, object: &Object, bytes: &Range<usize>) {
        let (line, ways) = (u64::from(self.shape.line), self.shape.ways as usize);
        // A buffer has room before the place that its pointer names, and it is that place which starts a line.
        let padding = object.start().next_multiple_of(line) - object.start();
        let &mut (first_line, place) = self.first_lines.entry(id).or_insert_with(|| {
            let name = match &object.owner {
                Owner::Global(name) if object.declared.is_none() => Some(name.to_string()),
                _ => object.declared.as_ref().map(|declared| declared.name.clone()),
            };
            // A string literal has no name of the user's.
            let name =
                name.filter(|name| !name.starts_with('.') && self.traffic.len() < MOST_NAMED);
            let place =
                self.traffic.iter().position(|known| known.name == name).unwrap_or_else(|| {
                    self.traffic.push(Traffic {
                        name,
                        depths: vec![0; ways + 1],
                        accesses: Vec::new(),
                    });
                    self.traffic.len() - 1
                });
            let first_line = self.next_line;
            self.next_line += (object.size + padding).div_ceil(line);
            (first_line, place)
        });
        let traffic = &mut self.traffic[place];
        let [start, end] = [bytes.start, bytes.end].map(|offset| offset as u64 + padding);
        for number in (start / line..end.div_ceil(line)).map(|within| first_line + within) {
            let count = self.sets.len() as u64;
            let set = &mut self.sets[(number % count) as usize];
            let depth = set.iter().position(|&held| held == number);
            match depth {
                Some(depth) => set[..=depth].rotate_right(1),
                None => {
                    set.truncate(ways - 1);
                    set.insert(0, number);
                }
            }
            let depth = depth.unwrap_or(ways);
            traffic.depths[depth] += 1;
            if traffic.name.is_some() && traffic.accesses.len() < MOST_KEPT {
                traffic.accesses.push((bytes.start, depth as u32));
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.sets.iter_mut().for_each(Vec::clear);
        (self.first_lines, self.traffic, self.next_line) = Default::default();
    }

    pub(super) fn forget(&mut self, id: ObjectId) {
        self.first_lines.remove(&id);
    }

    /// In the order of first use.
    pub fn traffic(&self) -> impl Iterator<Item = &Traffic> {
        self.traffic.iter()
    }

    pub fn misses(&self, ways: u32) -> u32 {
        self.traffic().map(|traffic| traffic.misses(ways)).sum()
    }
}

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
    /// With each one's address comes its place in `traffic`.
    addresses: Map<ObjectId, (u64, usize)>,
    traffic: Vec<Traffic>,
    next_line: u64,
}

impl Cache {
    pub fn new(shape: CacheShape) -> Result<Self> {
        Ok(Self {
            shape,
            sets: vec![Vec::new(); shape.sets()?],
            addresses: Map::default(),
            traffic: Vec::new(),
            next_line: 0,
        })
    }

    /// Gives an object its address, and its place in `traffic`.
    fn admit(&mut self, id: ObjectId, object: &Object) -> (u64, usize) {
        let name = match &object.owner {
            Owner::Global(name) if object.declared.is_none() => Some(name.to_string()),
            _ => object.declared.as_ref().map(|declared| declared.name.clone()),
        };
        // A string literal has no name of the user's.
        let name = name.filter(|name| !name.starts_with('.') && self.traffic.len() < MOST_NAMED);
        let place = self.traffic.iter().position(|known| known.name == name).unwrap_or_else(|| {
            let depths = vec![0; self.shape.ways as usize + 1];
            self.traffic.push(Traffic { name, depths, accesses: Vec::new() });
            self.traffic.len() - 1
        });
        // A buffer has room before the place that its pointer names, and it is that place which starts a line.
        let line = u64::from(self.shape.line);
        let padding = object.start().next_multiple_of(line) - object.start();
        let address = self.next_line * line + padding;
        self.next_line += (object.size + padding).div_ceil(line);
        self.addresses.insert(id, (address, place));
        (address, place)
    }

    pub(super) fn access(&mut self, id: ObjectId, object: &Object, bytes: &Range<usize>) {
        let (line, ways) = (u64::from(self.shape.line), self.shape.ways as usize);
        let known = self.addresses.get(&id).copied();
        let (address, place) = known.unwrap_or_else(|| self.admit(id, object));
        let traffic = &mut self.traffic[place];
        let [start, end] = [bytes.start, bytes.end].map(|offset| address + offset as u64);
        for number in (start / line..).take_while(|number| number * line < end) {
            let set = match &mut self.sets[..] {
                [only] => only,
                sets => &mut sets[(number % sets.len() as u64) as usize],
            };
            let depth = use_line(set, number, ways);
            traffic.depths[depth] += 1;
            if traffic.name.is_some() && traffic.accesses.len() < MOST_KEPT {
                traffic.accesses.push((bytes.start, depth as u32));
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.sets.iter_mut().for_each(Vec::clear);
        (self.addresses, self.traffic, self.next_line) = Default::default();
    }

    pub(super) fn forget(&mut self, id: ObjectId) {
        self.addresses.remove(&id);
    }

    /// In the order of first use.
    pub fn traffic(&self) -> impl Iterator<Item = &Traffic> {
        self.traffic.iter()
    }

    pub fn misses(&self, ways: u32) -> u32 {
        self.traffic().map(|traffic| traffic.misses(ways)).sum()
    }
}

/// Puts a line at the front of its set. Returns where it was, or `ways` if it was not there.
fn use_line(set: &mut Vec<u64>, number: u64, ways: usize) -> usize {
    let mut displaced = number;
    for (depth, held) in set.iter_mut().enumerate() {
        displaced = std::mem::replace(held, displaced);
        if displaced == number {
            return depth;
        }
    }
    if set.len() < ways {
        set.push(displaced);
    }
    ways
}

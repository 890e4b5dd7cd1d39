//! Where each value must be kept, as intervals along the blocks in a row.
//!
//! In SSA form this needs no data flow analysis: from each use, walk back until the definition
//! (Appel, *Modern Compiler Implementation*, on liveness in SSA form).

use std::collections::BTreeMap;
use std::ops::Range;

use super::roles::Roles;
use crate::ir::{Block, Function, Map, Value};

/// Disjoint intervals, each by its start.
#[derive(Clone, Default)]
pub struct LiveRange(BTreeMap<usize, usize>);

impl LiveRange {
    pub fn overlaps(&self, other: &Self) -> bool {
        let (few, many) = if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        let meets = |(&start, &end): (&usize, &usize)| {
            many.0.range(..end).next_back().is_some_and(|(_, &other_end)| other_end > start)
        };
        few.0.iter().any(meets)
    }

    /// The two must not overlap.
    pub fn absorb(&mut self, mut other: Self) {
        if self.0.len() < other.0.len() {
            std::mem::swap(self, &mut other);
        }
        self.0.extend(other.0);
    }
}

/// A statement reads at its own position, and its result lives from there on. Phis stand at their block's
/// first position, and their inputs are read at the last position of the block before.
pub fn live_ranges(function: &Function, roles: &Roles, order: &[Block]) -> Map<Value, LiveRange> {
    let (mut spans, mut position) = (Map::<Block, Range<usize>>::default(), 0);
    let mut definitions: Vec<(Value, Block, usize)> =
        function.params.iter().map(|param| (param.value, function.entry(), 0)).collect();
    let mut uses: Map<Value, Vec<(Block, usize)>> = Map::default();
    for &block in order {
        let start = position;
        let phis = function.phis(block).filter(|&phi| roles.is_live(phi));
        definitions.extend(phis.map(|phi| (function.result(phi), block, start)));
        for inst in roles.statements(block) {
            position += 1;
            for leaf in roles.leaves_of(inst) {
                uses.entry(leaf).or_default().push((block, position));
            }
            definitions
                .extend(function[inst].result.expand().map(|result| (result, block, position)));
        }
        position += 1;
        spans.insert(block, start..position);
    }
    for phi in
        order.iter().flat_map(|&block| function.phis(block)).filter(|&phi| roles.is_live(phi))
    {
        for (edge, input) in function[phi].inputs() {
            let Some(span) = spans.get(&function[edge].from) else { continue };
            let mut leaves = Vec::new();
            roles.leaves(input, &mut leaves);
            for leaf in leaves {
                uses.entry(leaf).or_default().push((function[edge].from, span.end));
            }
        }
    }

    let mut ranges = Map::default();
    for (value, home, defined_at) in definitions {
        // How far into each block it lives.
        let mut ends = Map::from_iter([(home, defined_at + 1)]);
        let mut pending = uses.remove(&value).unwrap_or_default();
        while let Some((block, position)) = pending.pop() {
            if !ends.contains_key(&block) {
                let before = function
                    .predecessors(block)
                    .filter_map(|from| Some((from, spans.get(&from)?.end)));
                pending.extend(before);
            }
            let end = ends.entry(block).or_default();
            *end = position.max(*end);
        }
        let interval =
            |(block, end)| (if block == home { defined_at } else { spans[&block].start }, end);
        ranges.insert(value, LiveRange(ends.into_iter().map(interval).collect()));
    }
    ranges
}

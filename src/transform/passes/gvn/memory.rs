//! What may write to memory between an instruction and one that it dominates.

use crate::ir::{Block, Effects, Function, Inst, Map, Set};

/// A search gives up after looking at so many blocks and writers.
const MOST_STEPS: usize = 500;

pub struct Writes<'f> {
    function: &'f Function,
    /// The place in its block of each instruction that touches memory.
    places: Map<Inst, usize>,
    /// Those of each block that write, in order.
    writers: Map<Block, Vec<Inst>>,
}

impl<'f> Writes<'f> {
    pub fn new(function: &'f Function) -> Self {
        let (mut places, mut writers) = (Map::default(), Map::<_, Vec<_>>::default());
        for block in function.blocks() {
            for (place, &inst) in function[block].insts.iter().enumerate() {
                let effects = function[inst].effects;
                places.extend(
                    effects.intersects(Effects::READS | Effects::WRITES).then_some((inst, place)),
                );
                if effects.contains(Effects::WRITES) {
                    writers.entry(block).or_default().push(inst);
                }
            }
        }
        Self { function, places, writers }
    }

    /// Whether a writer that `matters` may run after `earlier` has last run, and before `later`.
    pub fn any_between(
        &self,
        earlier: Inst,
        later: Inst,
        mut matters: impl FnMut(Inst) -> bool,
    ) -> bool {
        let (function, home) = (self.function, self.function.block_of(earlier));
        // Each block to search, backwards from a place in it.
        let mut pending = vec![(function.block_of(later), self.places[&later])];
        let (mut seen, mut steps) = (Set::default(), 0);
        while let Some((block, end)) = pending.pop() {
            let start = if block == home { self.places[&earlier] + 1 } else { 0 };
            let writers = self.writers.get(&block).map_or(&[][..], Vec::as_slice);
            let [first, last] =
                [start, end].map(|place| writers.partition_point(|inst| self.places[inst] < place));
            steps += 1 + last - first;
            if steps > MOST_STEPS || writers[first..last].iter().any(|&writer| matters(writer)) {
                return true;
            }
            let above =
                function.predecessors(block).filter(|&from| block != home && seen.insert(from));
            pending.extend(above.map(|from| (from, usize::MAX)));
        }
        false
    }
}

//! Traces what aligning blocks cannot: phis, merges, further copies within one block, and what has moved.

use super::Matcher;
use super::likeness::LEAST;
use crate::ir::*;

/// Of the instructions that share a fingerprint, so many are tried.
const MOST_TRIED: usize = 32;
/// An instruction with nothing to vouch for it but itself must score this much.
const LEAST_ALONE: f32 = 0.8;

impl Matcher<'_> {
    pub(super) fn trace_leftovers(&mut self, order: &[Block]) {
        order.iter().for_each(|&block| self.trace_phis(block));
        let mut taken = Set::from_iter(self.likeness.origins.values().copied());
        for &block in order {
            for inst in self.likeness.new.bodies[block].clone() {
                if !self.likeness.origins.contains_key(&inst)
                    && let Some(origin) =
                        self.copied_nearby(inst).or_else(|| self.moved(inst, &taken))
                {
                    self.likeness.origins.insert(inst, origin);
                    taken.insert(origin);
                }
            }
            self.trace_ending(block);
        }
    }

    /// A phi is known by what comes into it, and by what uses it.
    fn trace_phis(&mut self, block: Block) {
        let (after, before) = (self.likeness.new.function, self.likeness.old.function);
        let Some(&origin) = self.matching.blocks.get(&block) else { return };
        let mut free = Vec::from_iter(before.phis(origin));
        for phi in after.phis(block) {
            let likeness = &self.likeness;
            let users = after[after.result(phi)].users.iter().take(MOST_TRIED);
            let users = Vec::from_iter(users.filter_map(|user| likeness.origins.get(user)));
            let score = |old: Inst| {
                let best = |input| {
                    before[old]
                        .inputs()
                        .take(8)
                        .map(|(_, other)| likeness.of_values(input, other))
                        .fold(0.0, f32::max)
                };
                let inputs =
                    after[phi].inputs().take(8).filter(|&(_, input)| best(input) == 1.0).count();
                let shared = users
                    .iter()
                    .filter(|&&&user| {
                        before[user].arguments().any(|value| value == before.result(old))
                    })
                    .count();
                let own = likeness.of_insts(phi, old);
                if own < LEAST { 0.0 } else { own + (inputs + shared) as f32 }
            };
            let scores = free.iter().take(MOST_TRIED).map(|&old| score(old)).enumerate().rev();
            if let Some((index, _)) =
                scores.filter(|&(_, score)| score > 1.0).max_by(|a, b| a.1.total_cmp(&b.1))
            {
                self.likeness.origins.insert(phi, free.remove(index));
            }
        }
    }

    /// The best of `olds`, if it is good, and the only one that is so good.
    fn clear_best(&self, inst: Inst, olds: impl Iterator<Item = Inst>, least: f32) -> Option<Inst> {
        let scores = Vec::from_iter(olds.map(|old| (old, self.likeness.of_insts(inst, old))));
        let &(best, top) = scores.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        (top >= least && scores.iter().all(|&(other, score)| other == best || score < top))
            .then_some(best)
    }

    /// Unrolling leaves all its copies in one block.
    fn copied_nearby(&self, inst: Inst) -> Option<Inst> {
        let (old, after) = (&self.likeness.old, self.likeness.new.function);
        let body = &old.bodies[*self.matching.blocks.get(&after.block_of(inst))?];
        let alike = body
            .iter()
            .take(16 * MOST_TRIED)
            .copied()
            .filter(|&other| old.label(other) == self.likeness.new.label(inst));
        self.clear_best(inst, alike.take(MOST_TRIED), LEAST_ALONE)
            .filter(|_| !after[inst].opcode.is_terminator())
    }

    /// An instruction that was hoisted or sunk has left its old place. One that is still there needs surer signs.
    fn moved(&self, inst: Inst, taken: &Set<Inst>) -> Option<Inst> {
        let alike = self.by_fingerprint.get(&self.likeness.new.fingerprint(inst))?;
        let free = alike.iter().take(16 * MOST_TRIED).copied().filter(|old| !taken.contains(old));
        let all = alike.iter().copied().take(MOST_TRIED);
        self.clear_best(inst, free.take(MOST_TRIED), LEAST_ALONE)
            .or_else(|| self.clear_best(inst, all, 1.2))
    }

    /// A terminator and a merge instruction go with their block, if nothing else has claimed them.
    fn trace_ending(&mut self, block: Block) {
        let (after, before) = (self.likeness.new.function, self.likeness.old.function);
        let Some(&origin) = self.matching.blocks.get(&block) else { return };
        let endings = [Function::terminator, Function::merge_inst];
        for (new, old) in endings.iter().filter_map(|of| of(after, block).zip(of(before, origin))) {
            if after[new].opcode == before[old].opcode {
                self.likeness.origins.entry(new).or_insert(old);
            }
        }
    }
}

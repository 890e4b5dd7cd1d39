//! Where in the old version each new block is expected to go on, given what its predecessors turned out to be.

use super::Matcher;
use super::candidates::Candidate;
use crate::ir::Block;
use crate::sort::Sort;

/// How many edges past a lead are searched, since a pass may have removed the blocks between.
const FURTHEST: usize = 3;
pub const MOST_LEADS: usize = 24;
/// The weight of a lead along the very same edge, and along another from the same block.
pub const SAME_EDGE: f32 = 0.5;
pub const SAME_BLOCK: f32 = 0.35;

/// A place in the old version at which a new block may go on.
#[derive(Clone, Copy)]
pub struct Lead {
    pub block: Block,
    /// How many of its instructions are accounted for.
    pub skipped: usize,
    pub weight: f32,
}

impl Lead {
    pub fn to(block: Block, weight: f32) -> Self {
        Self { block, skipped: 0, weight }
    }
}

impl Matcher<'_> {
    pub(super) fn lead(&mut self, block: Block, leads: &[Lead]) {
        let known = self.leads.entry(block).or_default();
        for lead in leads {
            match known
                .iter()
                .position(|known| (known.block, known.skipped) == (lead.block, lead.skipped))
            {
                Some(index) => known[index].weight = known[index].weight.max(lead.weight),
                None if known.len() < MOST_LEADS => known.push(*lead),
                None => {}
            }
        }
    }

    /// Where the old version goes on, once `matched` has been accounted for.
    pub(super) fn leads_after(&self, matched: &Candidate) -> Vec<Lead> {
        let (old, block) = (&self.likeness.old, matched.lead.block);
        let skipped = matched.lead.skipped + matched.alignment.ends[1];
        let weight = if old.function.outgoing(block).len() == 1 { SAME_EDGE } else { SAME_BLOCK };
        let rest = (1..old.bodies[block].len()).contains(&skipped).then_some(Lead {
            block,
            skipped,
            weight: SAME_BLOCK,
        });
        old.function
            .successors(block)
            .take(MOST_LEADS)
            .map(|next| Lead::to(next, weight))
            .chain(rest)
            .collect()
    }

    pub(super) fn lead_successors(&mut self, block: Block, last: &Candidate) {
        let (after, before) = (self.likeness.new.function, self.likeness.old.function);
        let others = self.leads_after(last);
        let Some(branch) = after.terminator(block) else { return };
        let model = self.likeness.origins.get(&branch).copied();
        for (index, next) in after.successors(block).enumerate() {
            // A switch may have lost some cases.
            let case = after[branch]
                .arguments()
                .nth(index)
                .filter(|_| index > 0)
                .and_then(|case| after.int(case));
            let same = model.and_then(|model| {
                case.map_or(before[model].edges.get(index).copied(), |case| {
                    before.edge_taken(model, case)
                })
            });
            self.lead(next, same.map(|edge| Lead::to(before[edge].to, SAME_EDGE)).as_slice());
            self.lead(next, &others);
        }
    }

    /// The leads, the heaviest first, and then the blocks shortly after them.
    pub(super) fn surroundings(&self, leads: &[Lead]) -> Vec<Lead> {
        let old = &self.likeness.old;
        let mut found = leads.to_vec();
        found.order_by(|a, b| b.weight.total_cmp(&a.weight));
        let mut start = 0;
        for _ in 0..FURTHEST {
            let end = found.len();
            for index in std::mem::replace(&mut start, end)..end {
                let Lead { block, weight, .. } = found[index];
                let weight =
                    weight.min(SAME_EDGE) * if old.bodies[block].is_empty() { 0.9 } else { 0.5 };
                for next in old.function.successors(block).take(MOST_LEADS) {
                    if found.len() < 2 * MOST_LEADS
                        && found.iter().all(|lead| (lead.block, lead.skipped) != (next, 0))
                    {
                        found.push(Lead::to(next, weight));
                    }
                }
            }
        }
        found
    }

    /// A block without an origin stands between others, so those after it go on where it should have.
    pub(super) fn pass_on(&mut self, block: Block, leads: &[Lead]) {
        let (old, new) = (&self.likeness.old, &self.likeness.new);
        let mut onward =
            Vec::from_iter(leads.iter().map(|&lead| Lead { weight: lead.weight * 0.95, ..lead }));
        // Or it is all that is left of a test that has been decided.
        for lead in leads
            .iter()
            .filter(|lead| new.bodies[block].is_empty() && old.bodies[lead.block].len() <= 2)
        {
            let past = old.function.successors(lead.block).take(MOST_LEADS);
            onward.extend(past.map(|next| Lead::to(next, lead.weight * 0.8)));
        }
        new.function.successors(block).for_each(|next| self.lead(next, &onward));
    }
}

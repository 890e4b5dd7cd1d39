//! Chooses a block's origin among the old blocks that it might be.

use super::Matcher;
use super::leads::{Lead, MOST_LEADS, SAME_BLOCK, SAME_EDGE};
use super::likeness::{Alignment, Likeness};
use crate::ir::*;

/// An instruction is rare if so few have its fingerprint.
const MOST_ALIKE: usize = 8;
/// The least fit of a block that a lead or a name points to, and of one that only its contents do.
const LEAST_FIT: [f32; 2] = [0.4, 0.8];
/// The best candidate must beat the next by this much.
const MARGIN: f32 = 0.03;

pub struct Candidate {
    pub lead: Lead,
    pub alignment: Alignment,
    score: f32,
}

impl Matcher<'_> {
    pub(super) fn origin(&self, block: Block, body: &[Inst], leads: &[Lead]) -> Option<Candidate> {
        let aligned = |old: Block| Candidate {
            lead: Lead::to(old, SAME_EDGE),
            alignment: self.likeness.align(body, &self.likeness.old.bodies[old]),
            score: 0.0,
        };
        let certain = self.certain.get(&block).copied().map(aligned);
        certain
            .or_else(|| self.best(Some(block), body, leads))
            .or_else(|| self.by_place(block, leads).map(aligned))
    }

    /// Unrolling joins each latch to the next header, and little may be left of the latch but its place.
    pub(super) fn absorbing_latch(
        &self,
        block: Block,
        found: &Candidate,
        leads: &[Lead],
    ) -> Option<Block> {
        let (before, header) = (self.likeness.old.function, found.lead.block);
        let heaviest =
            heaviest(leads).filter(|lead| lead.skipped == 0 && lead.weight > SAME_BLOCK)?;
        let is_latch = before.successors(heaviest.block).any(|next| next == header)
            && self.old_loops.is_back_edge(heaviest.block, header);
        let is_expected =
            leads.iter().any(|lead| lead.block == header && lead.weight >= heaviest.weight);
        (is_latch && !is_expected && !self.headers.contains(&block)).then_some(heaviest.block)
    }

    /// The old blocks that have the name of `block` or a stem of it, or that hold its rare instructions.
    fn lookalikes(&self, block: Block, body: &[Inst]) -> Vec<Block> {
        let Likeness { old, new, .. } = &self.likeness;
        let name = &new.function[block].name;
        let text = name.to_string();
        let stems = text.rmatch_indices(['.', '_']).map(|(end, _)| Name::Text(text[..end].into()));
        let named = [name.clone()]
            .into_iter()
            .chain(stems)
            .filter_map(|name| self.by_name.get(&name).copied());
        let alike = body
            .iter()
            .take(MOST_LEADS)
            .filter_map(|&inst| self.by_fingerprint.get(&new.fingerprint(inst)));
        let rare = alike.filter(|alike| alike.len() <= MOST_ALIKE).flatten();
        named.chain(rare.map(|&inst| old.function.block_of(inst))).collect()
    }

    /// The old block that `body` begins with. `head` is its block, unless it begins further down.
    pub(super) fn best(
        &self,
        head: Option<Block>,
        body: &[Inst],
        leads: &[Lead],
    ) -> Option<Candidate> {
        if body.is_empty() {
            return None;
        }
        let mut leads = self.surroundings(leads);
        for block in head.into_iter().flat_map(|head| self.lookalikes(head, body)) {
            if leads.len() < 3 * MOST_LEADS && leads.iter().all(|lead| lead.block != block) {
                leads.push(Lead::to(block, 0.0));
            }
        }
        let (mut best, mut second): (Option<Candidate>, _) = (None, f32::MIN);
        for candidate in leads.into_iter().filter_map(|lead| self.weigh(head, body, lead)) {
            let is_twin = |best: &Candidate| best.lead.block == candidate.lead.block;
            let score = best.as_ref().map_or(f32::MIN, |best| best.score);
            second = if best.as_ref().is_some_and(is_twin) {
                second
            } else {
                second.max(score.min(candidate.score))
            };
            let is_certain = candidate.lead.weight >= SAME_EDGE
                && candidate.alignment.score >= 0.9 * body.len() as f32
                && candidate.alignment.pairs.len()
                    == self.likeness.old.bodies[candidate.lead.block].len();
            if candidate.score > score {
                best = Some(candidate);
                if is_certain && body.len() > 2 {
                    break;
                }
            }
        }
        best.filter(|best| best.score >= second + MARGIN)
    }

    fn weigh(&self, head: Option<Block>, body: &[Inst], lead: Lead) -> Option<Candidate> {
        let Likeness { old, new, .. } = &self.likeness;
        let model = &old.bodies[lead.block][lead.skipped..];
        let name = head.filter(|_| lead.skipped == 0).and_then(|head| {
            self.likeness.of_names(&new.function[head].name, &old.function[lead.block].name)
        });
        let (name, alignment) = (name.unwrap_or(0.0), self.likeness.align(body, model));
        // A block that was split, or that lost most of its work, still fits if all that is left does.
        let length = model.len().min(2 * body.len() + 1) + alignment.ends[0];
        let fit = 2.0 * alignment.score / length.max(1) as f32;
        // One branch is much like another.
        let is_vague = body.len() == 1
            && new.function[body[0]].opcode == Opcode::Branch
            && lead.weight < SAME_BLOCK
            && name <= 0.0;
        let fit = if is_vague { 0.0 } else { fit };
        let is_led = lead.weight > 0.0 || name > 0.0;
        let is_telling = is_led || alignment.pairs.len() > 2;
        let is_sure = name == 1.0;
        let score = fit + lead.weight + name + 0.3 * alignment.score / body.len() as f32;
        (is_sure || is_telling && fit >= LEAST_FIT[usize::from(!is_led)]).then_some(Candidate {
            lead,
            alignment,
            score,
        })
    }

    /// For a block whose contents say nothing, or have all changed.
    fn by_place(&self, block: Block, leads: &[Lead]) -> Option<Block> {
        let Likeness { old, new, .. } = &self.likeness;
        let (before, after) = (old.function, new.function);
        let name = |other: Block| self.likeness.of_names(&after[block].name, &before[other].name);
        let named = self.by_name.get(&after[block].name).filter(|&&named| name(named) == Some(1.0));
        let is_plausible = |lead: &Lead| {
            let other = lead.block;
            let ending = |function: &Function, block| {
                function.terminator(block).map(|inst| function[inst].opcode.clone())
            };
            let enters = |next| {
                self.old_loops.headed_by(next).is_some()
                    && !self.old_loops.is_back_edge(other, next)
            };
            let is_free = !self.claimed.contains(&other);
            let is_alike = match (new.bodies[block].is_empty(), old.bodies[other].is_empty()) {
                // A header may be left with nothing, once its test is decided.
                (true, is_empty) => {
                    is_empty
                        || self.headers.contains(&block)
                            && self.old_loops.headed_by(other).is_some()
                }
                // A pass puts its own tests into a preheader.
                (false, true) => is_free && before.successors(other).any(enters),
                (false, false) => {
                    is_free
                        && lead.weight >= SAME_EDGE
                        && ending(after, block) == ending(before, other)
                        && after[block].incoming.len() == before[other].incoming.len()
                }
            };
            is_alike
                && lead.weight > SAME_BLOCK
                && lead.skipped == 0
                && name(other).is_none_or(|name| name > 0.0)
        };
        // A loop's dump only names the blocks that its exits lead to.
        let lead = heaviest(leads).filter(|lead| !after[block].is_attached || is_plausible(lead));
        named.copied().or(lead.map(|lead| lead.block))
    }
}

/// The first of several.
fn heaviest(leads: &[Lead]) -> Option<Lead> {
    leads.iter().rev().max_by(|a, b| a.weight.total_cmp(&b.weight)).copied()
}

//! Finds, for each block and instruction of a function, the one in an earlier version that it is or was copied from.
//!
//! Names may all be numbers, and many blocks look alike. But a pass mostly keeps the paths through a function: a
//! copy leads to a copy of what its original led to. So the two graphs are walked together.
//!
//! 1. Each block, in reverse postorder, gets *leads* from its predecessors: where their origins went next.
//! 2. Its instructions are aligned with those of each lead, and of the blocks that share its name or a rare
//!    instruction. The best is its origin, unless that is poor or another is as good. Then it is new.
//! 3. If instructions are left over, the block has absorbed the next one, and the alignment goes on there.
//! 4. Phis, and what has moved between blocks, are traced last, by their operands (`leftovers`).

mod leftovers;
mod likeness;

use likeness::{Alignment, Likeness, Side};

use crate::analysis::{Analyses, LoopForest, depth_first};
use crate::ir::*;

/// How many edges past a lead are searched, since a pass may have removed the blocks between.
const FURTHEST: usize = 3;
const MOST_LEADS: usize = 24;
/// An instruction is rare if so few have its fingerprint.
const MOST_ALIKE: usize = 8;
/// The weight of a lead along the very same edge, and along another from the same block.
const SAME_EDGE: f32 = 0.5;
const SAME_BLOCK: f32 = 0.35;
/// The least fit of a block that a lead or a name points to, and of one that only its contents do.
const LEAST_FIT: [f32; 2] = [0.4, 0.8];
/// The best candidate must beat the next by this much.
const MARGIN: f32 = 0.03;

#[derive(Default)]
pub struct Matching {
    /// From the new version to the old. Copies share an origin, and what is new has none.
    pub blocks: Map<Block, Block>,
    pub insts: Map<Inst, Inst>,
    /// The blocks that hold only the rest of one that was split.
    pub rests: Set<Block>,
    /// The new version's blocks, in reverse postorder.
    pub order: Vec<Block>,
}

/// A place in the old version at which a new block may go on.
#[derive(Clone, Copy)]
struct Lead {
    block: Block,
    /// How many of its instructions are accounted for.
    skipped: usize,
    weight: f32,
}

impl Lead {
    fn to(block: Block, weight: f32) -> Self {
        Self { block, skipped: 0, weight }
    }
}

struct Candidate {
    lead: Lead,
    alignment: Alignment,
    score: f32,
}

struct Matcher<'a> {
    likeness: Likeness<'a>,
    old_loops: LoopForest,
    by_name: Map<&'a Name, Block>,
    by_fingerprint: Map<u64, Vec<Inst>>,
    leads: Map<Block, Vec<Lead>>,
    claimed: Set<Block>,
    matching: Matching,
}

pub type Version<'a> = (&'a Function, &'a dyn Printer);

/// `numbers_last` if the language keeps a value's number from pass to pass.
pub fn match_functions(old: Version, new: Version, numbers_last: bool) -> Matching {
    let mut matcher = Matcher::new(old, new, numbers_last);
    matcher.leads.insert(new.0.entry(), vec![Lead::to(old.0.entry(), 2.0)]);
    matcher.run()
}

/// `new` is one loop, with its preheader and exits. Returns also the header that the loop had.
pub fn match_loop(old: Version, new: Version) -> Option<(Matching, Block)> {
    let mut matcher = Matcher::new(old, new, false);
    let header = matcher.most_alike_loop()?;
    let loops = &matcher.old_loops;
    let entering = loops.entering_edges(old.0, loops.headed_by(header)?);
    let leads = entering.iter().map(|&edge| Lead::to(old.0[edge].from, 2.0)).take(1).collect();
    matcher.leads.insert(new.0.entry(), leads);
    Some((matcher.run(), header))
}

impl<'a> Matcher<'a> {
    fn new(
        old: (&'a Function, &dyn Printer),
        new: (&'a Function, &dyn Printer),
        numbers_last: bool,
    ) -> Self {
        let (old, new) = (Side::new(old.0, old.1), Side::new(new.0, new.1));
        let mut by_fingerprint: Map<u64, Vec<Inst>> = Map::default();
        for &inst in old.function.blocks().flat_map(|block| &old.bodies[block]) {
            by_fingerprint.entry(old.fingerprint(inst)).or_default().push(inst);
        }
        let before = old.function;
        Self {
            old_loops: Analyses::compute(before).loops,
            by_name: before.blocks().map(|block| (&before[block].name, block)).collect(),
            by_fingerprint,
            likeness: Likeness { old, new, numbers_last, origins: Map::default() },
            leads: Map::default(),
            claimed: Set::default(),
            matching: Matching::default(),
        }
    }

    /// The header of the old loop that has most in common with all of the new version.
    fn most_alike_loop(&self) -> Option<Block> {
        let (Likeness { old, new, .. }, loops) = (&self.likeness, &self.old_loops);
        let shown = Vec::from_iter(new.function.blocks().flat_map(|block| &new.bodies[block]));
        let names = Set::from_iter(new.function.blocks().map(|block| &new.function[block].name));
        let likeness = |&header: &Block| {
            let blocks =
                loops.headed_by(header).map_or(Vec::new(), |id| loops.blocks(old.function, id));
            let mut unused: Map<u64, i64> = Map::default();
            for &inst in blocks.iter().flat_map(|&block| &old.bodies[block]) {
                *unused.entry(old.fingerprint(inst)).or_default() += 1;
            }
            for &&inst in &shown {
                *unused.entry(new.fingerprint(inst)).or_default() -= 1;
            }
            let is_named = [header]
                .into_iter()
                .chain(old.function.predecessors(header))
                .any(|block| names.contains(&old.function[block].name));
            i64::from(is_named) - 2 * unused.values().map(|count| count.abs()).sum::<i64>()
        };
        old.function.blocks().filter(|&block| loops.headed_by(block).is_some()).max_by_key(likeness)
    }

    fn run(mut self) -> Matching {
        let after = self.likeness.new.function;
        let mut order =
            depth_first(after.entry(), |block| after.successors(block)).reverse_postorder();
        let reached = Set::from_iter(order.iter().copied());
        order.extend(after.blocks().filter(|block| !reached.contains(block)));
        for &block in &order {
            self.trace_block(block);
        }
        order.retain(|&block| after[block].is_attached);
        self.trace_leftovers(&order);
        Matching { insts: self.likeness.origins, order, ..self.matching }
    }

    fn trace_block(&mut self, block: Block) {
        let leads = self.leads.remove(&block).unwrap_or_default();
        let body = self.likeness.new.bodies[block].clone();
        let Some(mut last) =
            self.best(Some(block), &body, &leads).or_else(|| self.by_place(block, &leads))
        else {
            // It stands between other blocks, so those after it go on where it should have.
            let passed_on = Vec::from_iter(
                leads
                    .iter()
                    .map(|&lead| Lead { weight: lead.weight.min(SAME_EDGE) * 0.95, ..lead }),
            );
            return self
                .likeness
                .new
                .function
                .successors(block)
                .for_each(|next| self.lead(next, &passed_on));
        };
        self.matching.blocks.insert(block, last.lead.block);
        self.matching.rests.extend((last.lead.skipped > 0).then_some(block));
        let mut rest = &body[..];
        loop {
            self.claimed.insert(last.lead.block);
            self.likeness.origins.extend(last.alignment.pairs.iter().copied());
            rest = &rest[last.alignment.ends[0]..];
            match self.best(None, rest, &self.leads_after(&last)) {
                Some(next) => last = next,
                None => break self.lead_successors(block, &last),
            }
        }
    }

    fn lead(&mut self, block: Block, leads: &[Lead]) {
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
    fn leads_after(&self, matched: &Candidate) -> Vec<Lead> {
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

    fn lead_successors(&mut self, block: Block, last: &Candidate) {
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
    fn surroundings(&self, leads: &[Lead]) -> Vec<Lead> {
        let old = &self.likeness.old;
        let mut found = leads.to_vec();
        found.sort_by(|a, b| b.weight.total_cmp(&a.weight));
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
    fn best(&self, head: Option<Block>, body: &[Inst], leads: &[Lead]) -> Option<Candidate> {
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
        let is_led = lead.weight > 0.0 || name > 0.0;
        let is_telling = is_led || alignment.pairs.len() > 2;
        let is_sure = name == 1.0 || lead.weight > 1.0;
        let score = fit + lead.weight + name + 0.3 * alignment.score / body.len() as f32;
        (is_sure || is_telling && fit >= LEAST_FIT[usize::from(!is_led)]).then_some(Candidate {
            lead,
            alignment,
            score,
        })
    }

    /// For a block whose contents say nothing.
    fn by_place(&self, block: Block, leads: &[Lead]) -> Option<Candidate> {
        let Likeness { old, new, .. } = &self.likeness;
        let name = |old_block: Block| {
            self.likeness.of_names(&new.function[block].name, &old.function[old_block].name)
        };
        let named =
            self.by_name.get(&new.function[block].name).filter(|&&named| name(named) == Some(1.0));
        let is_plausible = |lead: &&Lead| {
            let is_preheader = || {
                let mut next = old.function.successors(lead.block);
                next.any(|next| {
                    self.old_loops.headed_by(next).is_some()
                        && !self.old_loops.is_back_edge(lead.block, next)
                })
            };
            // A pass puts its own tests into a preheader.
            let is_alike = new.bodies[block].is_empty()
                || !self.claimed.contains(&lead.block) && is_preheader();
            let is_named_alike = name(lead.block).is_none_or(|name| name > 0.0);
            lead.weight > 1.0
                || !new.function[block].is_attached
                || lead.weight > SAME_BLOCK
                    && lead.skipped == 0
                    && old.bodies[lead.block].is_empty()
                    && is_alike
                    && is_named_alike
        };
        let heaviest = leads.iter().rev().max_by(|a, b| a.weight.total_cmp(&b.weight));
        let lead =
            named.map(|&named| Lead::to(named, 0.0)).or(heaviest.filter(is_plausible).copied())?;
        Some(Candidate { lead, alignment: Alignment::default(), score: 0.0 })
    }
}

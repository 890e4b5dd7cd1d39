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

mod candidates;
mod leads;
mod leftovers;
mod likeness;

use leads::{Lead, SAME_EDGE};
use likeness::{Likeness, Side};

use crate::analysis::{Analyses, LoopForest, depth_first};
use crate::ir::*;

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

struct Matcher<'a> {
    likeness: Likeness<'a>,
    old_loops: LoopForest,
    /// Of the new version: the blocks that an edge leads back to.
    headers: Set<Block>,
    by_name: Map<&'a Name, Block>,
    by_fingerprint: Map<u64, Vec<Inst>>,
    /// The origins that are known beforehand.
    certain: Map<Block, Block>,
    leads: Map<Block, Vec<Lead>>,
    claimed: Set<Block>,
    matching: Matching,
}

pub type Version<'a> = (&'a Function, &'a dyn Printer);

/// `numbers_last` if the language keeps a value's number from pass to pass.
pub fn match_functions(old: Version, new: Version, numbers_last: bool) -> Matching {
    let mut matcher = Matcher::new(old, new, numbers_last);
    let entries = || Map::from_iter([(new.0.entry(), old.0.entry())]);
    matcher.certain = twins(old.0, new.0).unwrap_or_else(entries);
    matcher.run()
}

/// `new` is one loop with its preheader and exits, and `entering` is the edge into the loop that it was.
pub fn match_loop(old: Version, new: Version, entering: Edge) -> Matching {
    let mut matcher = Matcher::new(old, new, false);
    // Rotation leaves the old preheader's work behind, and makes a new one.
    let is_empty = |function: &Function, block: Block| {
        function[block]
            .insts
            .iter()
            .all(|&inst| matches!(function[inst].opcode, Opcode::Jump | Opcode::Debug))
    };
    let (preheader, was) = (new.0.entry(), old.0[entering].from);
    let may_be_renamed = match (&old.0[was].name, &new.0[preheader].name) {
        (Name::Number(_), Name::Number(_)) => was != old.0.entry(),
        (Name::Text(name), _) => name.starts_with("old."),
        _ => false,
    };
    let is_same = (may_be_renamed || old.0[was].name == new.0[preheader].name)
        && old.0.outgoing(was).len() == 1
        && (is_empty(old.0, was) || !is_empty(new.0, preheader));
    matcher.certain.extend(is_same.then_some((preheader, was)));
    for header in new.0.successors(new.0.entry()) {
        matcher.lead(header, &[Lead::to(old.0[entering].to, SAME_EDGE)]);
    }
    matcher.run()
}

/// If the two graphs have one shape, and list their blocks in one order, each block with its counterpart.
fn twins(before: &Function, after: &Function) -> Option<Map<Block, Block>> {
    let twins = Map::from_iter(after.blocks().zip(before.blocks()));
    let is_alike = |(&new, &old): (&Block, &Block)| {
        Set::from_iter(after.successors(new).map(|next| twins.get(&next).copied()))
            == before.successors(old).map(Some).collect()
    };
    (after.blocks().count() == before.blocks().count() && twins.iter().all(is_alike))
        .then_some(twins)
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
            headers: Set::default(),
            by_name: before.blocks().map(|block| (&before[block].name, block)).collect(),
            by_fingerprint,
            likeness: Likeness { old, new, numbers_last, origins: Map::default() },
            certain: Map::default(),
            leads: Map::default(),
            claimed: Set::default(),
            matching: Matching::default(),
        }
    }

    fn run(mut self) -> Matching {
        let after = self.likeness.new.function;
        let mut order =
            depth_first(after.entry(), |block| after.successors(block)).reverse_postorder();
        let places = Map::from_iter(order.iter().copied().zip(0_usize..));
        let is_header = |block: &Block| {
            after.predecessors(*block).any(|from| places.get(&from) >= places.get(block))
        };
        self.headers = order.iter().copied().filter(is_header).collect();
        order.extend(after.blocks().filter(|block| !places.contains_key(block)));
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
        let Some(mut last) = self.origin(block, &body, &leads) else {
            return self.pass_on(block, &leads);
        };
        self.matching
            .blocks
            .insert(block, self.absorbing_latch(block, &last, &leads).unwrap_or(last.lead.block));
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
}

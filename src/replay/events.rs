//! What a pass did to each loop, as far as the match of two versions shows it.

use super::matching::Matching;
use crate::analysis::induction::Induction;
use crate::analysis::{Analyses, Loop, LoopForest};
use crate::ir::arithmetic::signed;
use crate::ir::*;
use crate::sort::Sort;

pub enum Event {
    /// Each iteration of the new loop does the work of `elements`, in vectors of `lanes`.
    Vectorized {
        elements: u64,
        lanes: u64,
        keeps_scalar: bool,
    },
    Unrolled {
        count: usize,
        has_remainder_loop: bool,
        has_leftovers: bool,
    },
    FullyUnrolled {
        count: usize,
    },
    Peeled {
        count: usize,
    },
    Unswitched {
        versions: usize,
        condition: Value,
    },
    Versioned {
        versions: usize,
    },
    Rotated,
    /// By a call such as `memset`, or by nothing.
    Replaced {
        call: Option<Name>,
    },
    Hoisted {
        count: usize,
    },
    /// Loads and stores have left it, for a phi.
    Promoted,
    /// The bits of its counter, before and after.
    Widened([u32; 2]),
    Simplified,
    Closed,
}

impl Event {
    /// LLVM does these before most passes, and undoes them after.
    pub fn is_a_formality(&self) -> bool {
        matches!(self, Self::Simplified | Self::Closed)
    }
}

pub struct LoopEvent {
    /// In the old version.
    pub header: Block,
    /// The headers of the loops that it has become.
    pub heirs: Vec<Block>,
    pub event: Event,
}

pub struct Events {
    pub of_loops: Vec<LoopEvent>,
    /// The headers of the loops that have no origin.
    pub new_loops: Vec<Block>,
}

struct Side<'a> {
    function: &'a Function,
    loops: LoopForest,
    /// Each loop's blocks, without those of the loops in it.
    own_blocks: Map<Loop, Vec<Block>>,
}

impl<'a> Side<'a> {
    fn new(function: &'a Function) -> Self {
        let (loops, mut own_blocks) =
            (Analyses::compute(function).loops, Map::<_, Vec<_>>::default());
        for block in function.blocks() {
            loops
                .innermost(block)
                .into_iter()
                .for_each(|id| own_blocks.entry(id).or_default().push(block));
        }
        Self { function, loops, own_blocks }
    }

    fn all(&self) -> Vec<Loop> {
        self.loops.outer_first(self.function.blocks())
    }

    fn insts(&self, id: Loop) -> impl Iterator<Item = Inst> {
        self.function.insts_in(&self.own_blocks[&id])
    }

    fn count(&self, id: Loop, opcode: Opcode) -> usize {
        self.insts(id).filter(|&inst| self.function[inst].opcode == opcode).count()
    }

    /// How many lanes most of its vectors have.
    fn lanes(&self, id: Loop) -> Option<u64> {
        let function = self.function;
        let values = self
            .insts(id)
            .flat_map(|inst| function[inst].arguments().chain(function[inst].result.expand()));
        let vectors =
            values.filter(|&value| matches!(function[value].ty.kind(), TypeKind::Vector { .. }));
        commonest(vectors.filter_map(|value| function[value].ty.member_count()))
    }

    /// The bits and the step of each phi in the header that goes up or down by a constant.
    fn counters(&self, id: Loop) -> impl Iterator<Item = (u32, u64)> {
        let function = self.function;
        let counter = move |phi: Inst, next: Value| {
            let next = function
                .defining_inst(next)
                .filter(|&next| function[next].opcode == Opcode::Binary(BinaryOp::Add))?;
            let (bits, step) = (
                function[function.result(phi)].ty.int_bits()?,
                function.int(function.argument(next, 1))?,
            );
            (function.argument(next, 0) == function.result(phi))
                .then(|| (bits, signed(step, bits).unsigned_abs() as u64))
        };
        let phis = function.phis(self.loops.header(id));
        phis.filter_map(move |phi| function[phi].inputs().find_map(|(_, next)| counter(phi, next)))
    }

    /// If it is a constant, and the loop has no other way out.
    fn trip_count(&self, id: Loop) -> Option<usize> {
        let (analyses, layout) = (Analyses::compute(self.function), DataLayout::default());
        let id = analyses
            .loops
            .headed_by(self.loops.header(id))
            .filter(|_| self.loops.exit_edges(self.function, id).len() == 1)?;
        Induction::new(self.function, &analyses, &layout, id)
            .main_test(id)?
            .trip_count()?
            .try_into()
            .ok()
    }

    fn is_tested_last(&self, id: Loop) -> bool {
        let function = self.function;
        let leaves = |edge: &Edge| {
            function.successors(function[*edge].from).any(|next| !self.loops.contains(id, next))
        };
        self.loops.back_edges(function, id).iter().any(leaves)
    }

    /// How many of a preheader, a single back edge and exits of its own it has.
    fn simplicity(&self, id: Loop) -> usize {
        let (function, loops) = (self.function, &self.loops);
        let is_own = |edge: &Edge| {
            function.predecessors(function[*edge].to).all(|from| loops.contains(id, from))
        };
        let has_preheader = matches!(loops.entering_edges(function, id)[..], [edge] if function.outgoing(function[edge].from).len() == 1);
        [
            has_preheader,
            loops.back_edges(function, id).len() == 1,
            loops.exit_edges(function, id).iter().all(is_own),
        ]
        .into_iter()
        .filter(|&holds| holds)
        .count()
    }

    /// Whether its values leave it, and only through phis at its exits.
    fn is_closed(&self, id: Loop) -> bool {
        let function = self.function;
        let values = self.insts(id).filter_map(|inst| function[inst].result.expand());
        let mut uses = values
            .flat_map(|value| function.uses(value))
            .filter(|&(user, _)| function[user].opcode != Opcode::Debug);
        uses.all(|(user, slot)| self.loops.contains(id, function.use_block(user, slot)))
    }
}

struct Comparison<'a> {
    old: Side<'a>,
    new: Side<'a>,
    /// What each old instruction has become.
    descendants: Map<Inst, Vec<Inst>>,
    /// How many instructions the old version has, besides debug records.
    old_count: usize,
    matching: &'a Matching,
}

pub fn events(before: &Function, after: &Function, matching: &Matching) -> Events {
    let mut descendants: Map<Inst, Vec<Inst>> = Map::default();
    for (inst, &origin) in after.insts().filter_map(|inst| Some((inst, matching.insts.get(&inst)?)))
    {
        descendants.entry(origin).or_default().push(inst);
    }
    let old_count = before.insts().filter(|&inst| before[inst].opcode != Opcode::Debug).count();
    let comparison = Comparison {
        old: Side::new(before),
        new: Side::new(after),
        descendants,
        old_count,
        matching,
    };
    let (mut heirs, mut new_loops) = (Map::<Loop, Vec<Loop>>::default(), Vec::new());
    for id in comparison.new.all() {
        match comparison.origin_of(id).or_else(|| comparison.scalar_origin_of(id)) {
            Some(origin) => heirs.entry(origin).or_default().push(id),
            None => new_loops.push(comparison.new.loops.header(id)),
        }
    }
    let mut of_loops = Vec::new();
    // The loops in one that was copied are copied with it, which is no news.
    let mut copied = Set::default();
    for id in comparison.old.all() {
        let heirs = heirs.get(&id).map_or(&[][..], Vec::as_slice);
        if comparison.old.loops.parent(id).is_some_and(|parent| copied.contains(&parent))
            && heirs.len() > 1
        {
            copied.insert(id);
        } else if let Some(event) = comparison.event(id, heirs) {
            copied.extend(
                matches!(
                    event,
                    Event::Unrolled { .. }
                        | Event::FullyUnrolled { .. }
                        | Event::Peeled { .. }
                        | Event::Unswitched { .. }
                        | Event::Versioned { .. }
                )
                .then_some(id),
            );
            let heirs = heirs.iter().map(|&heir| comparison.new.loops.header(heir)).collect();
            of_loops.push(LoopEvent { header: comparison.old.loops.header(id), heirs, event });
        }
    }
    of_loops.order_by_key(|own| own.event.is_a_formality());
    Events { of_loops, new_loops }
}

/// Of several, the greatest.
fn commonest<T: Copy + Ord + std::hash::Hash>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts: Map<T, usize> = Map::default();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts.into_iter().max_by_key(|&(item, count)| (count, item)).map(|(item, _)| item)
}

impl Comparison<'_> {
    /// The outermost old loop that its own blocks and branches come from. An inner one may have been unrolled into it.
    fn origin_of(&self, id: Loop) -> Option<Loop> {
        let (old, after) = (&self.old, self.new.function);
        let origins = self.new.own_blocks[&id].iter().flat_map(|&block| {
            let branch = after.terminator(block).and_then(|inst| self.matching.insts.get(&inst));
            self.matching
                .blocks
                .get(&block)
                .copied()
                .into_iter()
                .chain(branch.map(|&inst| old.function.block_of(inst)))
        });
        let loops = origins.filter_map(|block| old.loops.innermost(block));
        let deep_enough = loops.filter(|&other| old.loops.depth(other) >= self.new.loops.depth(id));
        deep_enough.min_by_key(|&other| old.loops.depth(other))
    }

    /// A vectorizer writes its loop anew, and puts it before the one that it was made from.
    fn scalar_origin_of(&self, id: Loop) -> Option<Loop> {
        const FURTHEST: usize = 24;
        let (new, after) = (&self.new, self.new.function);
        new.lanes(id)?;
        let mut blocks =
            Vec::from_iter(new.loops.exit_edges(after, id).into_iter().map(|edge| after[edge].to));
        for index in 0..FURTHEST {
            let block = *blocks.get(index)?;
            match new
                .loops
                .headed_by(block)
                .filter(|&other| new.loops.depth(other) == new.loops.depth(id))
                .and_then(|other| self.origin_of(other))
            {
                Some(origin) => return Some(origin),
                None => blocks.extend(Vec::from_iter(
                    after.successors(block).filter(|next| !blocks.contains(next)),
                )),
            }
        }
        None
    }

    /// How often the work of an old loop now stands in the heir that has most of it, and outside them all.
    fn copies(&self, id: Loop, heirs: &[Loop]) -> [usize; 2] {
        let (before, after) = (self.old.function, self.new.function);
        let is_access = |inst: &Inst| {
            before[*inst].effects.intersects(Effects::READS | Effects::WRITES)
                && !before[*inst].flags.contains(Flags::MARKS_LIFETIME)
        };
        let is_work = |inst: &Inst| before[*inst].result.is_some() && !before[*inst].is_phi();
        // Counters and tests are folded away in the copies, but loads, stores and calls stay.
        let blocks = self.old.loops.blocks(before, id);
        let mut work = Vec::from_iter(before.insts_in(&blocks).filter(is_access));
        if work.is_empty() {
            work.extend(before.insts_in(&blocks).filter(is_work));
        }
        let counts = |descendants: &Vec<Inst>| {
            let within = |&heir: &Loop| {
                descendants
                    .iter()
                    .filter(|&&inst| self.new.loops.contains(heir, after.block_of(inst)))
                    .count()
            };
            let inside = Vec::from_iter(heirs.iter().map(within));
            [
                inside.iter().copied().max().unwrap_or(0),
                descendants.len().saturating_sub(inside.iter().sum()),
            ]
        };
        let all =
            Vec::from_iter(work.iter().filter_map(|inst| self.descendants.get(inst)).map(counts));
        match heirs {
            // Some copies are folded beyond recognition.
            [] => all.into_iter().max(),
            _ => commonest(all.into_iter()),
        }
        .unwrap_or_default()
    }

    fn event(&self, id: Loop, heirs: &[Loop]) -> Option<Event> {
        let (old, new) = (&self.old, &self.new);
        let [count, outside] = self.copies(id, heirs);
        let has_own_copies = || heirs.iter().any(|&heir| self.is_repeated_in(id, heir));
        let vector = heirs
            .iter()
            .filter(|_| old.lanes(id).is_none())
            .filter_map(|&heir| Some((new.lanes(heir)?, heir)));
        Some(match heirs {
            _ if let Some((lanes, heir)) = vector.max_by_key(|&(lanes, _)| lanes) => {
                let step = new
                    .counters(heir)
                    .map(|(_, step)| step)
                    .find(|step| step.is_multiple_of(lanes));
                let keeps_scalar = heirs.iter().any(|&heir| new.lanes(heir).is_none());
                Event::Vectorized { elements: step.unwrap_or(lanes), lanes, keeps_scalar }
            }
            [] if outside > 0 && self.new_call().is_none() => {
                Event::FullyUnrolled { count: old.trip_count(id).unwrap_or(outside) }
            }
            [] => Event::Replaced { call: self.new_call() },
            _ if count > 1 && has_own_copies() => Event::Unrolled {
                count,
                has_remainder_loop: heirs.len() > 1,
                has_leftovers: outside > 0,
            },
            _ if let Some(condition) = self.lost_test(id, heirs) => {
                Event::Unswitched { versions: heirs.len(), condition }
            }
            [_, _, ..] => Event::Versioned { versions: heirs.len() },
            &[heir]
                if !old.is_tested_last(id)
                    && new.is_tested_last(heir)
                    && self.has_new_header(id, heir) =>
            {
                Event::Rotated
            }
            _ if outside > 0 && count > 0 => Event::Peeled { count: outside },
            &[heir] => return self.lesser_event(id, heir),
        })
    }

    /// Whether the loop's own instructions are repeated, and not just those of a loop that was unrolled within it.
    fn is_repeated_in(&self, id: Loop, heir: Loop) -> bool {
        let within =
            |inst: &&Inst| self.new.loops.contains(heir, self.new.function.block_of(**inst));
        let own = self.old.insts(id).filter_map(|inst| self.descendants.get(&inst));
        own.into_iter().any(|descendants| descendants.iter().filter(within).count() > 1)
    }

    fn has_new_header(&self, id: Loop, heir: Loop) -> bool {
        self.matching.blocks.get(&self.new.loops.header(heir)) != Some(&self.old.loops.header(id))
    }

    /// An invariant condition that the old loop tested, if an heir has fewer tests and there is a new one outside.
    fn lost_test(&self, id: Loop, heirs: &[Loop]) -> Option<Value> {
        let (old, new) = (&self.old, &self.new);
        let conditions =
            |side: &Side, insts: &mut dyn Iterator<Item = Inst>, opcodes: &[Opcode]| {
                let tests = insts.filter(|&inst| opcodes.contains(&side.function[inst].opcode));
                let conditions = tests.map(|inst| side.function.argument(inst, 0));
                Vec::from_iter(conditions.filter(|&value| side.function.constant(value).is_none()))
            };
        let tests = [Opcode::Branch, Opcode::Switch, Opcode::Select];
        let within = |side: &Side, id| conditions(side, &mut side.insts(id), &tests);
        let around = |side: &Side, depth| {
            let is_outside = |&inst: &Inst| {
                side.loops
                    .innermost(side.function.block_of(inst))
                    .map_or(0, |id| side.loops.depth(id))
                    < depth
            };
            conditions(side, &mut side.function.insts().filter(is_outside), &tests[..2]).len()
        };
        let (own, depth) = (within(old, id), old.loops.depth(id));
        let invariant =
            own.iter().copied().find(|&value| !old.loops.defines(old.function, id, value))?;
        let has_fewer = heirs.iter().any(|&heir| within(new, heir).len() < own.len());
        (has_fewer && around(new, depth) > around(old, depth)).then_some(invariant)
    }

    fn new_call(&self) -> Option<Name> {
        let after = self.new.function;
        let mut callees = after
            .insts()
            .filter(|inst| !self.matching.insts.contains_key(inst))
            .filter_map(|inst| after.callee(inst));
        callees
            .find(|name| {
                ["mem", "strlen"]
                    .iter()
                    .any(|stem| name.to_string().trim_start_matches("llvm.").starts_with(stem))
            })
            .cloned()
    }

    fn lesser_event(&self, id: Loop, heir: Loop) -> Option<Event> {
        let (old, new) = (&self.old, &self.new);
        let is_hoisted = |inst: &Inst| match self.descendants.get(inst).map(Vec::as_slice) {
            Some(&[only])
                if !old.function[*inst].is_phi() && old.function[*inst].result.is_some() =>
            {
                let block = new.function.block_of(only);
                let place = |block| self.matching.order.iter().position(|&other| other == block);
                !new.loops.contains(heir, block) && place(block) < place(new.loops.header(heir))
            }
            _ => false,
        };
        let widest = |side: &Side, id| side.counters(id).map(|(bits, _)| bits).max();
        let phis = |side: &Side, id| side.function.phis(side.loops.header(id)).count();
        let is_in_memory = old.insts(id).any(|inst| old.function[inst].opcode == Opcode::Store);
        Some(match old.insts(id).filter(is_hoisted).count() {
            _ if is_in_memory
                && new.count(heir, Opcode::Store) < old.count(id, Opcode::Store)
                && phis(new, heir) > phis(old, id) =>
            {
                Event::Promoted
            }
            _ if let Some((from, to)) = widest(old, id).zip(widest(new, heir))
                && from < to =>
            {
                Event::Widened([from, to])
            }
            count @ 1.. => Event::Hoisted { count },
            // Other passes bring these two about by chance.
            _ if self.descendants.len() < self.old_count => return None,
            _ if new.simplicity(heir) == 3 && old.simplicity(id) < 3 => Event::Simplified,
            _ if new.is_closed(heir) && !old.is_closed(id) => Event::Closed,
            _ => return None,
        })
    }
}

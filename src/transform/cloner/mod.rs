//! The superblock cloner: copies a set of blocks, and moves three sets of edges.
//!
//! Version 0 is the original, and versions 1 to N are the copies. `Cloner::run` lists the phases.
//! `classify_edges` comes before it, and `clean_up` after.

mod narrate;
mod pattern;
mod scopes;
mod version;

pub use pattern::{Pattern, Remapping};
pub use version::Version;

use super::context::{Context, PassResult};
use super::promises::revise_loop_hints;
use super::reconnect::reconnect;
use super::site::Site;
use super::split_edges::is_latch;
use crate::analysis::Loop;
use crate::analysis::alias::declared_scopes;
use crate::ir::{Block, Change, Edge, Function, Inst, Map, Role, Set, Value};

/// An edge that was sent from one version of a block to another.
struct Move {
    edge: Edge,
    /// The original block, and the versions of it that the edge ended at before and ends at now.
    target: Block,
    old: usize,
    new: usize,
}

pub struct Cloner {
    /// The original blocks, in reverse postorder.
    blocks: Vec<Block>,
    members: Set<Block>,
    pattern: Pattern,
    remapping: Remapping,
    versions: Vec<Version>,
    moves: Vec<Move>,
    /// The edges that left the original when it was copied.
    outgoing: Vec<Edge>,
    /// The edges that the copy's branches always take.
    decided: Vec<Edge>,
    /// How many blocks of the loop that leaves uncopied.
    skipped_blocks: usize,
}

impl Cloner {
    pub fn new(blocks: &[Block], pattern: Pattern, remapping: Remapping) -> Self {
        let (blocks, versions) = (blocks.to_vec(), vec![Version::original()]);
        let members = blocks.iter().copied().collect();
        Self {
            blocks,
            members,
            pattern,
            remapping,
            versions,
            moves: Vec::new(),
            outgoing: Vec::new(),
            decided: Vec::new(),
            skipped_blocks: 0,
        }
    }

    pub fn of_loop(context: &Context, id: Loop, pattern: Pattern) -> Self {
        let (entering, back) = context.analyses.loops.header_edges(context.function, id);
        Self::with_pattern(&context.region(id), pattern, entering, back)
    }

    /// For a copy that is entered by `entering`, of blocks that repeat by `back`.
    pub fn with_pattern(
        blocks: &[Block],
        pattern: Pattern,
        entering: Vec<Edge>,
        back: Vec<Edge>,
    ) -> Self {
        Self::new(blocks, pattern, pattern.remapping(entering, back))
    }

    /// Makes the branches of `edges` jumps in the copy. The blocks are those of a loop of `size`
    /// blocks that it can then reach.
    pub fn decide(&mut self, edges: Vec<Edge>, size: usize) {
        (self.decided, self.skipped_blocks) = (edges, size - self.blocks.len());
    }

    pub fn version(&self, index: usize) -> &Version {
        &self.versions[index]
    }

    pub fn copies(&self) -> &[Version] {
        &self.versions[1..]
    }

    /// Only shows the sets.
    pub fn classify_edges(&self, context: &mut Context) {
        context.step(&narrate::CLASSIFY_EDGES, |function| self.narrate_classes(function));
    }

    /// All the phases up to `clean_up`.
    pub fn run(
        &mut self,
        context: &mut Context,
        site: &mut Site,
        tag: &str,
        copies: u32,
    ) -> PassResult {
        self.clone_blocks(context, tag, copies);
        self.remap_operands(context);
        self.remap_edges(context);
        self.repair_analyses(context, site);
        self.resolve_phis(context);
        if self.pattern.keeps_loops_whole() { Ok(()) } else { self.repair_ssa(context, site) }
    }

    /// Each copy gets the original's shape and, for now, its operands.
    fn clone_blocks(&mut self, context: &mut Context, tag: &str, copies: u32) {
        revise_loop_hints(context, &self.loop_ends(context), Change::Copy);
        let function = &mut *context.function;
        self.outgoing = self.leaving_edges(function);
        if self.pattern != Pattern::Peel {
            let kept =
                if self.pattern.keeps_loops_whole() { &self.members } else { &Set::default() };
            scopes::forget_outside(function, &declared_scopes(function, &self.blocks), kept);
        }
        // A copy is printed where control comes to it from.
        let mut after =
            match (self.pattern, self.remapping.original.last().or(self.remapping.incoming.last()))
            {
                (Pattern::Peel | Pattern::Rotate, _) | (_, None) => {
                    function.block_before(self.blocks[0])
                }
                (_, Some(&edge)) => Some(function[edge].from),
            };
        let mut number = 0;
        for _ in 0..copies {
            let replica = version::create_replica(function, &self.blocks, tag, &mut number);
            let copy = Version::copy(function, &self.blocks, replica, after);
            self.decided.iter().for_each(|&edge| function.always_take(copy.edge(edge)));
            self.versions.push(copy);
            after = function[replica].blocks.last().copied();
        }
        context.step(&narrate::CLONE_BLOCKS, |function| self.narrate_copies(function));
    }

    fn remap_operands(&mut self, context: &mut Context) {
        let declared = declared_scopes(context.function, &self.blocks);
        for version in &mut self.versions[1..] {
            scopes::copy_into(context.function, &declared, version);
            version.remap_operands(context.function, &self.blocks);
        }
        context.step(&narrate::REMAP_OPERANDS, |function| {
            self.narrate_operands(function, declared.len())
        });
    }

    fn remap_edges(&mut self, context: &mut Context) {
        let Remapping { incoming, original, copy } = &self.remapping;
        let mut planned: Vec<_> = incoming.iter().chain(original).map(|&edge| (edge, 0)).collect();
        let chained = self.versions.len() - usize::from(self.pattern == Pattern::Tail);
        planned.extend((1..chained).flat_map(|old| copy.iter().map(move |&edge| (edge, old))));
        let plan = |(edge, old): (Edge, usize)| Move {
            edge: self.versions[old].edge(edge),
            target: context.function[edge].to,
            old,
            new: (old + 1) % self.versions.len(),
        };
        self.moves = planned.into_iter().map(plan).collect();
        for it in &self.moves {
            context.function.retarget(it.edge, self.versions[it.new].block(it.target));
            context.part(|function| self.narrate_move(function, it));
        }
        if let &[_, claim] = context.function.claims_of(self.blocks[0])
            && let Some(last) = self.copies().last().filter(|_| self.pattern == Pattern::Unroll)
        {
            // The last copy has the back edge now, and the continue target goes with it.
            context.function.retarget(claim, last.block(context.function[claim].to));
        }
        context.step(&narrate::REMAP_EDGES, |function| self.narrate_moves(function));
    }

    fn repair_analyses(&self, context: &mut Context, site: &mut Site) {
        site.repair(context);
        let analyses = &*context.analyses;
        context.recorder.step(context.function, &narrate::REPAIR, |function| {
            self.narrate_repair(function, analyses, &site.area)
        });
    }

    fn resolve_phis(&self, context: &mut Context) {
        // A copied exit edge brings the copy of what the original edge brings.
        for exit in self.exits(context.function) {
            for phi in context.function.phis(exit).collect::<Vec<_>>() {
                let added = self.extend_exit_phi(context.function, phi);
                context.part(|function| narrate::exit_phi(function, phi, &added));
            }
        }

        // An input travels with its edge, from one version of a phi to the next. Values are only
        // moved, never substituted, so phis that feed each other come out right.
        for target in self.targets() {
            for phi in context.function.phis(target).collect::<Vec<_>>() {
                for it in self.moves.iter().filter(|it| it.target == target) {
                    let (old, new) =
                        (self.versions[it.old].inst(phi), self.versions[it.new].inst(phi));
                    if let Some(value) = context.function.take_operand(old, Role::Input(it.edge)) {
                        context.function.append_operand(new, Role::Input(it.edge), value);
                    }
                }
                context.part(|function| self.narrate_entry_phi(function, phi));
            }
        }
        context.step(&narrate::RESOLVE_PHIS, |function| self.narrate_phis(function));
    }

    /// Control may pass from one version to another anywhere, so a use may see any version of its value.
    fn repair_ssa(&self, context: &mut Context, site: &Site) -> PassResult {
        let originals = context.function.insts_in(&self.blocks).collect();
        let versions = |value| self.versions.iter().map(|version| version.value(value)).collect();
        let tell = |context: &mut Context, value, phis: &[Inst]| {
            context.part(|function| narrate::joined(function, value, phis).into())
        };
        let joined = reconnect(context, &site.area, originals, versions, tell)?;
        context.step(&narrate::REPAIR_SSA, |function| narrate::repaired_ssa(function, &joined));
        Ok(())
    }

    /// Removes only what cloning made pointless: blocks that lost their edges, phis with one input,
    /// and hints on former latches.
    pub fn clean_up(&self, context: &mut Context, site: &mut Site) {
        let is_general = !self.pattern.keeps_loops_whole();
        let dead = if is_general { site.prune(context) } else { Vec::new() };
        let (mut folded, targets) = (Vec::new(), self.targets());
        for version in &self.versions[usize::from(!is_general)..] {
            for phi in targets
                .iter()
                .flat_map(|&it| context.function.phis(version.block(it)))
                .collect::<Vec<_>>()
            {
                let Some(value) = context.function.sole_input(phi) else { continue };
                let result = context.function.result(phi);
                context.function.replace_inst(phi, value);
                context.part(|function| narrate::folded_phi(function, result, value));
                folded.push((result, value));
            }
        }
        for it in
            self.moves.iter().filter(|it| it.old > 0 || !self.remapping.incoming.contains(&it.edge))
        {
            let from = context.function[it.edge].from;
            if let Some(terminator) =
                context.function.terminator(from).filter(|_| !is_latch(context, from))
            {
                context.function.take_operand(terminator, Role::LoopHints);
            }
        }
        context.step(&narrate::CLEAN_UP, |function| narrate::clean_up(function, &folded, &dead));
    }

    /// The first block and the latches that lead to it, which is where its loop keeps its hints.
    fn loop_ends(&self, context: &Context) -> Vec<Block> {
        let (function, header) = (&*context.function, self.blocks[0]);
        let is_back = |&from: &Block| context.analyses.loops.is_back_edge(from, header);
        [header].into_iter().chain(function.predecessors(header).filter(is_back)).collect()
    }

    fn leaving_edges(&self, function: &Function) -> Vec<Edge> {
        let decided: Map<Block, Edge> =
            self.decided.iter().map(|&edge| (function[edge].from, edge)).collect();
        let edges = self.blocks.iter().flat_map(|block| {
            decided.get(block).map_or(function.outgoing(*block), std::slice::from_ref)
        });
        let mut leaving: Vec<Edge> =
            edges.copied().filter(|&edge| !self.members.contains(&function[edge].to)).collect();
        leaving.sort_unstable();
        leaving
    }

    /// The original blocks that moved edges ended at.
    fn targets(&self) -> Vec<Block> {
        let mut targets: Vec<Block> = self.moves.iter().map(|it| it.target).collect();
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    fn exits(&self, function: &Function) -> Vec<Block> {
        let mut exits: Vec<Block> = self.outgoing.iter().map(|&edge| function[edge].to).collect();
        exits.sort_unstable();
        exits.dedup();
        exits
    }

    fn extend_exit_phi(&self, function: &mut Function, phi: Inst) -> Vec<(Edge, Value)> {
        let is_outgoing = |(edge, _): &(Edge, Value)| self.outgoing.binary_search(edge).is_ok();
        let originals: Vec<_> = function[phi].inputs().filter(is_outgoing).collect();
        let in_copy =
            |copy: &Version, &(edge, value): &(Edge, Value)| (copy.edge(edge), copy.value(value));
        let added: Vec<_> = self
            .copies()
            .iter()
            .flat_map(|copy| originals.iter().map(move |it| in_copy(copy, it)))
            .collect();
        added
            .iter()
            .for_each(|&(edge, value)| function.append_operand(phi, Role::Input(edge), value));
        added
    }
}

//! The superblock cloner: copies a set of blocks, and moves three sets of edges.
//!
//! Version 0 is the original, and versions 1 to N are the copies. Each method is one phase, and
//! they are called in the order in which they stand here. The region must have closed SSA before it
//! is cloned, and every remapped edge must end at its entry.

mod narrate;
mod scopes;
mod version;

use version::Version;

use super::context::{Context, PassResult};
use super::site::Site;
use super::split_edges::is_latch;
use crate::ir::{Block, Edge, Function, Inst, Role, Set, Value};

/// The edges to move. Each is named by the original edge.
pub struct Remapping {
    /// Edges from outside the region that will enter the first copy.
    pub incoming: Vec<Edge>,
    /// Internal edges that will lead from the original to the first copy.
    pub original: Vec<Edge>,
    /// Internal edges that will lead from each copy to the next, and from the last to the original.
    pub copy: Vec<Edge>,
}

impl Remapping {
    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.incoming.iter().chain(&self.original).chain(&self.copy).copied()
    }
}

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
    remapping: Remapping,
    outgoing: Vec<Edge>,
    versions: Vec<Version>,
    moves: Vec<Move>,
}

impl Cloner {
    pub fn new(blocks: &[Block], remapping: Remapping) -> Self {
        let (blocks, versions) = (blocks.to_vec(), vec![Version::original()]);
        let members = blocks.iter().copied().collect();
        Self { blocks, members, remapping, outgoing: Vec::new(), versions, moves: Vec::new() }
    }

    fn copies(&self) -> &[Version] {
        &self.versions[1..]
    }

    pub fn classify_edges(&mut self, context: &mut Context) {
        let function = &*context.function;
        let leaving = self.blocks.iter().flat_map(|&block| function.outgoing(block)).copied();
        self.outgoing =
            leaving.filter(|&edge| !self.members.contains(&function[edge].to)).collect();
        context.step(&narrate::CLASSIFY_EDGES, |function| self.narrate_classes(function));
    }

    /// Each copy gets the original's shape and, for now, its operands.
    pub fn clone_blocks(&mut self, context: &mut Context, tag: &str, copies: u32) {
        let function = &mut *context.function;
        if !self.remapping.original.is_empty() {
            scopes::forget_outside(
                function,
                &scopes::declared_in(function, &self.blocks),
                &self.members,
            );
        }
        // Copies that run first are printed first.
        let mut after = if self.remapping.incoming.is_empty() {
            self.remapping.original.last().map(|&edge| function[edge].from)
        } else {
            function.block_before(self.blocks[0])
        };
        let mut number = 0;
        for _ in 0..copies {
            let replica = version::create_replica(function, &self.blocks, tag, &mut number);
            self.versions.push(Version::copy(function, &self.blocks, replica, after));
            after = function[replica].blocks.last().copied();
        }
        context.step(&narrate::CLONE_BLOCKS, |function| self.narrate_copies(function));
    }

    pub fn remap_operands(&mut self, context: &mut Context) {
        let declared = scopes::declared_in(context.function, &self.blocks);
        for version in &mut self.versions[1..] {
            scopes::copy_into(context.function, &declared, version);
            version.remap_operands(context.function, &self.blocks);
        }
        context.step(&narrate::REMAP_OPERANDS, |function| {
            self.narrate_operands(function, declared.len())
        });
    }

    pub fn remap_edges(&mut self, context: &mut Context) {
        let Remapping { incoming, original, copy } = &self.remapping;
        let mut planned: Vec<_> = incoming.iter().chain(original).map(|&edge| (edge, 0)).collect();
        planned.extend(
            (1..self.versions.len()).flat_map(|old| copy.iter().map(move |&edge| (edge, old))),
        );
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
            && let Some(last) = self.copies().last().filter(|_| !original.is_empty())
        {
            // The last copy has the back edge now, and the continue target goes with it.
            context.function.retarget(claim, last.block(context.function[claim].to));
        }
        context.step(&narrate::REMAP_EDGES, |function| self.narrate_moves(function));
    }

    pub fn repair_analyses(&self, context: &mut Context, site: &mut Site) {
        site.repair(context);
        let analyses = &*context.analyses;
        context.recorder.step(context.function, &narrate::REPAIR, |function| {
            self.narrate_repair(function, analyses, &site.area)
        });
    }

    pub fn resolve_phis(&self, context: &mut Context) {
        // A copied exit edge brings the copy of what the original edge brings.
        for exit in self.exits(context.function) {
            for phi in context.function.phis(exit).collect::<Vec<_>>() {
                let added = self.extend_exit_phi(context.function, phi);
                context.part(|function| narrate::exit_phi(function, phi, &added));
            }
        }

        // An input travels with its edge, from one version of a phi to the next. Values are only
        // moved, never substituted, so phis that feed each other come out right.
        for phi in context.function.phis(self.blocks[0]).collect::<Vec<_>>() {
            for it in &self.moves {
                let (old, new) = (self.versions[it.old].inst(phi), self.versions[it.new].inst(phi));
                if let Some(value) = context.function.take_operand(old, Role::Input(it.edge)) {
                    context.function.append_operand(new, Role::Input(it.edge), value);
                }
            }
            context.part(|function| self.narrate_entry_phi(function, phi));
        }
        context.step(&narrate::RESOLVE_PHIS, |function| self.narrate_phis(function));
    }

    fn exits(&self, function: &Function) -> Vec<Block> {
        let mut exits: Vec<Block> = self.outgoing.iter().map(|&edge| function[edge].to).collect();
        exits.sort_unstable();
        exits.dedup();
        exits
    }

    fn extend_exit_phi(&self, function: &mut Function, phi: Inst) -> Vec<(Edge, Value)> {
        let is_outgoing = |&(edge, _): &(Edge, Value)| self.members.contains(&function[edge].from);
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

    /// Removes only what cloning made pointless: phis with one input, and hints on former latches.
    pub fn clean_up(&self, context: &mut Context) {
        let mut folded = Vec::new();
        for copy in self.copies() {
            for phi in context.function.phis(copy.block(self.blocks[0])).collect::<Vec<_>>() {
                let Some(value) = context.function.sole_input(phi) else { continue };
                let result = context.function.result(phi);
                context.function.remove_inst(phi);
                context.function.replace_uses(result, value);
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
        if let Some(merge) = context.function.merge_inst(self.blocks[0]) {
            context.function.take_operand(merge, Role::TripPromise);
        }
        context.step(&narrate::CLEAN_UP, |function| narrate::clean_up(function, &folded));
    }

    pub fn finish(&self, context: &mut Context, site: &mut Site) -> PassResult {
        site.finish(context)?;
        context.step(&narrate::VERIFY, |function| self.narrate_result(function));
        Ok(())
    }
}

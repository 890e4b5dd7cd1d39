//! The superblock cloner: copies a set of blocks, and moves three sets of edges. It follows ART's
//! SuperblockCloner.
//!
//! A *superblock* here is any set of blocks, most often a loop. Which edges move is all that tells one
//! transform from another. For a loop `H` that is entered from `P`, with the copy `H'`:
//!
//! ```text
//! before       P → H    H → H
//! peeling      P → H'   H' → H    H → H       the entering edge and the copy's back edge move
//! unrolling    P → H    H → H'    H' → H      both back edges move
//! versioning   P → H'   H' → H'               one of two entering edges moves
//! ```
//!
//! Version 0 is the original, and versions 1 to N are the copies. [`Cloner::run`] lists the phases.
//! `classify_edges` comes before it, and `clean_up` after.

mod narrate;
mod pattern;
mod scopes;
mod version;

pub use pattern::{Pattern, Remapping};
pub use version::Version;

use super::ssa::reconnect;
use super::{Editor, PassResult, Report, UpdateArea, revise_loop_hints};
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

    pub fn of_loop(editor: &Editor, id: Loop, pattern: Pattern) -> Self {
        Self::with_pattern(
            &editor.region(id),
            pattern,
            editor.entering_edges(id),
            editor.back_edges(id),
        )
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

    /// For unswitching: in the copy, each of `edges` is always taken. The cloner was given only the blocks
    /// that such a copy can reach, of a loop that has `size` in all.
    pub fn decide(&mut self, edges: Vec<Edge>, size: usize) {
        (self.decided, self.skipped_blocks) = (edges, size - self.blocks.len());
    }

    /// The original, and then the copies.
    pub fn versions(&self) -> &[Version] {
        &self.versions
    }

    pub fn original(&self) -> &Version {
        &self.versions[0]
    }

    /// The first copy, which is often the only one.
    pub fn copy(&self) -> &Version {
        &self.versions[1]
    }

    pub fn into_copy(mut self) -> Version {
        self.versions.swap_remove(1)
    }

    pub fn copies(&self) -> &[Version] {
        &self.versions[1..]
    }

    /// Only shows the sets.
    pub fn classify_edges(&self, editor: &Editor, report: &mut Report) {
        report.step(editor, &narrate::CLASSIFY_EDGES, |function| self.narrate_classes(function));
    }

    /// All the phases up to `clean_up`. The copies' names end in `tag` and a number.
    pub fn run(
        &mut self,
        editor: &mut Editor,
        report: &mut Report,
        update: &mut UpdateArea,
        tag: &str,
        copies: u32,
    ) -> PassResult {
        self.clone_blocks(editor, report, tag, copies);
        self.remap_operands(editor, report);
        self.remap_edges(editor, report);
        self.repair_analyses(editor, report, update);
        self.resolve_phis(editor, report);
        if !self.pattern.keeps_loops_whole() {
            self.repair_ssa(editor, report, update)?;
        }
        Ok(())
    }

    /// Each copy gets the original's shape and, for now, its operands.
    fn clone_blocks(&mut self, editor: &mut Editor, report: &mut Report, tag: &str, copies: u32) {
        revise_loop_hints(editor, &self.loop_ends(editor), Change::Copy);
        let function = &mut *editor.function;
        self.outgoing = self.leaving_edges(function);
        if self.pattern != Pattern::Peel {
            // A `noalias` scope holds for one run of its declaration, and that is about to be copied.
            let kept =
                if self.pattern.keeps_loops_whole() { &self.members } else { &Set::default() };
            scopes::forget_outside(function, &declared_scopes(function, &self.blocks), kept);
        }
        let (mut after, mut number) = (self.place_for_copies(function), 0);
        for _ in 0..copies {
            let replica = version::create_replica(function, &self.blocks, tag, &mut number);
            let copy = Version::copy(function, &self.blocks, replica, after);
            for &edge in &self.decided {
                function.always_take(copy.edge(edge));
            }
            self.versions.push(copy);
            after = function[replica].blocks.last().copied();
        }
        report.step(editor, &narrate::CLONE_BLOCKS, |function| self.narrate_copies(function));
    }

    /// The block after which they are printed: the one from which control comes to them.
    fn place_for_copies(&self, function: &Function) -> Option<Block> {
        let into_copy = self.remapping.original.last().or(self.remapping.incoming.last());
        match into_copy {
            Some(&edge) if !matches!(self.pattern, Pattern::Peel | Pattern::Rotate) => {
                Some(function[edge].from)
            }
            _ => function.block_before(self.blocks[0]),
        }
    }

    /// Each copy computes with its own values.
    fn remap_operands(&mut self, editor: &mut Editor, report: &mut Report) {
        let declared = declared_scopes(editor.function, &self.blocks);
        for copy in &mut self.versions[1..] {
            scopes::copy_into(editor.function, &declared, copy);
            copy.remap_operands(editor.function, &self.blocks);
        }
        report.step(editor, &narrate::REMAP_OPERANDS, |function| {
            self.narrate_operands(function, declared.len())
        });
    }

    /// Each edge of the three sets goes on to the next version. After the last comes the original.
    fn remap_edges(&mut self, editor: &mut Editor, report: &mut Report) {
        self.moves = self.plan_moves(editor.function);
        for moved in &self.moves {
            editor.function.retarget(moved.edge, self.versions[moved.new].block(moved.target));
            report.part(editor, |function| self.describe_move(function, moved));
        }
        if self.pattern == Pattern::Unroll
            && let &[_, continue_claim] = editor.function.claims_of(self.blocks[0])
            && let Some(last) = self.copies().last()
        {
            // The last copy has the back edge now, and the continue target goes with it.
            editor
                .function
                .retarget(continue_claim, last.block(editor.function[continue_claim].to));
        }
        report.step(editor, &narrate::REMAP_EDGES, |function| self.narrate_moves(function));
    }

    fn plan_moves(&self, function: &Function) -> Vec<Move> {
        let onward = |edge: Edge, old: usize| Move {
            edge: self.versions[old].edge(edge),
            target: function[edge].to,
            old,
            new: (old + 1) % self.versions.len(),
        };
        let Remapping { incoming, original, copy } = &self.remapping;
        let mut moves =
            Vec::from_iter(incoming.iter().chain(original).map(|&edge| onward(edge, 0)));
        let last = self.versions.len() - 1;
        for version in 1..=last {
            if version < last || self.pattern != Pattern::Tail {
                moves.extend(copy.iter().map(|&edge| onward(edge, version)));
            }
        }
        moves
    }

    fn repair_analyses(&self, editor: &mut Editor, report: &mut Report, update: &mut UpdateArea) {
        update.repair(editor);
        report.step(editor, &narrate::REPAIR, |function| {
            self.narrate_repair(function, editor.analyses, &update.area)
        });
    }

    /// Gives every phi one input for each edge that now arrives at its block.
    fn resolve_phis(&self, editor: &mut Editor, report: &mut Report) {
        // A copied exit edge brings the copy of what the original edge brings.
        for exit in self.exits(editor.function) {
            for phi in Vec::from_iter(editor.function.phis(exit)) {
                let added = self.extend_exit_phi(editor.function, phi);
                report.part(editor, |function| narrate::exit_phi(function, phi, &added));
            }
        }

        // An input travels with its edge, from one version of a phi to the next. Values are only
        // moved, never substituted, so phis that feed each other come out right.
        for target in self.targets() {
            for phi in Vec::from_iter(editor.function.phis(target)) {
                for moved in self.moves.iter().filter(|moved| moved.target == target) {
                    let (old, new) =
                        (self.versions[moved.old].inst(phi), self.versions[moved.new].inst(phi));
                    if let Some(value) = editor.function.take_operand(old, Role::Input(moved.edge))
                    {
                        editor.function.append_operand(new, Role::Input(moved.edge), value);
                    }
                }
                report.part(editor, |function| self.narrate_entry_phi(function, phi));
            }
        }
        report.step(editor, &narrate::RESOLVE_PHIS, |function| self.narrate_phis(function));
    }

    /// Control may pass from one version to another anywhere, so a use may see any version of its value.
    fn repair_ssa(
        &self,
        editor: &mut Editor,
        report: &mut Report,
        update: &UpdateArea,
    ) -> PassResult {
        let originals = editor.function.insts_in(&self.blocks).collect();
        let versions = |value| self.versions.iter().map(|version| version.value(value)).collect();
        let on_phis = |editor: &Editor, value, phis: &[Inst]| {
            report.part(editor, |function| narrate::joined(function, value, phis))
        };
        let joined = reconnect(editor, &update.area, originals, versions, on_phis)?;
        report.step(editor, &narrate::REPAIR_SSA, |function| {
            narrate::repaired_ssa(function, &joined)
        });
        Ok(())
    }

    /// Removes only what cloning made pointless: blocks that lost their edges, phis with one input,
    /// and hints on former latches.
    pub fn clean_up(&self, editor: &mut Editor, report: &mut Report, update: &mut UpdateArea) {
        // The original of a whole loop keeps all its blocks, and both ways into its header.
        let (dead, changed) = if self.pattern.keeps_loops_whole() {
            (Vec::new(), self.copies())
        } else {
            (update.prune(editor), self.versions())
        };
        let (mut folded, targets) = (Vec::new(), self.targets());
        for version in changed {
            let phis =
                targets.iter().flat_map(|&target| editor.function.phis(version.block(target)));
            for phi in Vec::from_iter(phis) {
                let Some(value) = editor.function.sole_input(phi) else { continue };
                editor.function.replace_inst(phi, value);
                report.part(editor, |function| narrate::folded_phi(function, phi, value));
                folded.push((phi, value));
            }
        }
        self.drop_hints_of_former_latches(editor);
        report.step(editor, &narrate::CLEAN_UP, |function| {
            narrate::clean_up(function, &folded, &dead)
        });
    }

    fn drop_hints_of_former_latches(&self, editor: &mut Editor) {
        for moved in
            self.moves.iter().filter(|moved| !self.remapping.incoming.contains(&moved.edge))
        {
            let from = editor.function[moved.edge].from;
            if let Some(terminator) = editor.function.terminator(from)
                && !editor.is_latch(from)
            {
                editor.function.take_operand(terminator, Role::LoopHints);
            }
        }
    }

    /// The first block and the latches that lead to it, which is where its loop keeps its hints.
    fn loop_ends(&self, editor: &Editor) -> Vec<Block> {
        let header = self.blocks[0];
        let is_latch = |&from: &Block| editor.analyses.loops.is_back_edge(from, header);
        [header].into_iter().chain(editor.function.predecessors(header).filter(is_latch)).collect()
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
        let mut targets: Vec<Block> = self.moves.iter().map(|moved| moved.target).collect();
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
        let mut added = Vec::new();
        for copy in self.copies() {
            for &(edge, value) in &originals {
                let (edge, value) = (copy.edge(edge), copy.value(value));
                function.append_operand(phi, Role::Input(edge), value);
                added.push((edge, value));
            }
        }
        added
    }
}

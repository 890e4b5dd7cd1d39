//! The part of a function in which a transform works, and which alone is analysed and verified again.
//!
//! ART's cloner calls it the area for local update. For a loop it is the preheader, the loop, and all
//! the blocks that the transform adds. [`Area`] says why nothing outside it can change.

use super::{Editor, PassResult, Report, Stop, narrate, restructure};
use crate::analysis::{Area, Loop};
use crate::ir::{Block, Function, Role, Set, verify_blocks};
use crate::trace::Caption;

pub struct UpdateArea {
    pub area: Area,
    /// In a shader, the block below the area at which all its constructs must be closed again.
    pub merge: Option<Block>,
}

impl UpdateArea {
    /// `own` is the loop's own area. This adds the preheader.
    pub fn of_loop(editor: &Editor, id: Loop, own: Area) -> Self {
        let (function, dominators) = (&*editor.function, &editor.analyses.dominators);
        let merge = function.merge_block(own.entry());
        let is_endless = merge.is_some_and(|merge| !dominators.is_reachable(merge));
        match editor.preheader(id) {
            Some(preheader) if !is_endless => {
                Self { area: own.anchored_at(function, dominators, preheader), merge }
            }
            _ => Self::of_function(editor),
        }
    }

    pub fn of_function(editor: &Editor) -> Self {
        Self { area: Area::of_function(editor.function, &editor.analyses.dominators), merge: None }
    }

    /// Brings dominators and loops up to date.
    pub fn repair(&mut self, editor: &mut Editor) {
        editor.analyses.repair(editor.function, &mut self.area);
        if self.area.entry() == editor.function.entry() {
            let is_below =
                |&merge: &Block| editor.function[merge].is_attached && !self.area.contains(merge);
            self.merge = self.merge.filter(is_below);
        }
    }

    /// After edges were removed: deletes the blocks that they cut off, and returns those. A header
    /// whose loop is gone loses its phis.
    pub fn prune(&mut self, editor: &mut Editor) -> Vec<Block> {
        let mut headers = self.area.blocks().to_vec();
        headers.retain(|&block| editor.analyses.loops.headed_by(block).is_some());
        self.repair(editor);
        let dead = self.dead_blocks(editor);
        if !dead.is_empty() {
            editor.function.remove_blocks(&dead);
            self.repair(editor);
        }

        headers.retain(|&block| editor.analyses.loops.headed_by(block).is_none());
        for phi in Vec::from_iter(headers.iter().flat_map(|&header| editor.function.phis(header))) {
            if let Some(value) = editor.function.sole_input(phi) {
                editor.function.replace_inst(phi, value);
            }
        }
        for &block in self.area.blocks() {
            if let Some(terminator) = editor.function.terminator(block)
                && editor.function[terminator].operand_with(Role::LoopHints).is_some()
                && !editor.is_latch(block)
            {
                editor.function.take_operand(terminator, Role::LoopHints);
            }
        }
        dead
    }

    fn dead_blocks(&self, editor: &Editor) -> Vec<Block> {
        let (function, dominators) = (&*editor.function, &editor.analyses.dominators);
        // These only stand in for a merge block, a continue target or an address.
        let is_placeholder = |block: Block| {
            let data = &function[block];
            let is_claimed =
                data.claims.iter().any(|&claim| dominators.is_reachable(function[claim].from));
            let keeps_address = data.is_address_taken && function.outgoing(block).is_empty();
            data.incoming.is_empty() && data.insts.len() == 1 && (is_claimed || keeps_address)
        };
        let mut pending = self.area.blocks().to_vec();
        pending.retain(|&block| !dominators.is_reachable(block) && !is_placeholder(block));
        let (mut dead, mut seen) = (Vec::new(), Set::default());
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                dead.push(block);
                pending.extend(function.predecessors(block));
            }
        }
        dead.sort_unstable();
        dead
    }

    /// Restores structured control flow where the language needs it, and verifies what was touched.
    pub fn settle(&mut self, editor: &mut Editor, report: &mut Report) -> PassResult {
        restructure(editor, report, self)?;
        let (function, area) = (&*editor.function, &self.area);
        let exits = area.exits().iter().filter(|&&exit| exit != area.entry());
        let touched = area.blocks().iter().chain(exits).copied();
        let paths = area.paths(function, &editor.analyses.dominators);
        match verify_blocks(function, touched, &paths).into_iter().next() {
            Some(violation) => Err(Stop::Fault(violation.message)),
            None => Ok(()),
        }
    }

    /// Settles the area, and makes the last step. `achieved` says what the transform has done.
    pub fn finish(
        &mut self,
        editor: &mut Editor,
        report: &mut Report,
        achieved: impl FnOnce(&Function) -> String,
    ) -> PassResult {
        self.settle(editor, report)?;
        let caveat = narrate::caveat(report);
        report.step(editor, &narrate::VERIFY, |function| {
            narrate::verified(&achieved(function), caveat)
        });
        Ok(())
    }
}

/// Ends a pass that leaves the graph alone, so that its result is seen without any marks.
pub fn conclude(editor: &Editor, report: &mut Report, achieved: &str) {
    report.step(editor, &narrate::RESULT, |_| Caption::new("The result", achieved));
}

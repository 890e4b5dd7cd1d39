//! What a round of unswitching does to the loop forest, and the canonical forms that it must restore.
//!
//! A version that has lost its back edge is no loop. One that has lost its way back into the loop around
//! it is no longer inside that loop.

use super::narrate;
use crate::analysis::Loop;
use crate::ir::{Block, Function, Map};
use crate::sort::Sort;
use crate::transform::prepare::canonicalize;
use crate::transform::prepare::lcssa::{StrayDebugUses, close_ssa};
use crate::transform::toolkit::{Editor, Report, UpdateArea};

/// The nest around a loop, as it was before the round.
pub struct Nest {
    /// The headers of the loops around it, from the inside out.
    pub around: Vec<Block>,
    /// Every loop of the nest, in preorder. Empty unless steps are recorded.
    pub forest: Vec<Node>,
}

pub struct Node {
    pub header: Block,
    pub depth: u32,
}

/// The loops that any of `blocks` head.
pub fn forest(editor: &Editor, blocks: Vec<Block>) -> Vec<Node> {
    let loops = &editor.analyses.loops;
    let node = |id| Node { header: loops.header(id), depth: loops.depth(id) };
    loops.outer_first(blocks.into_iter()).into_iter().map(node).collect()
}

impl Nest {
    pub fn before(editor: &Editor, report: &Report, id: Loop) -> Self {
        let loops = &editor.analyses.loops;
        let outermost = loops.ancestors(Some(id)).last().unwrap_or(id);
        let shown =
            if report.recorder.is_on() { editor.loop_blocks(outermost) } else { Vec::new() };
        let around = loops.ancestors(loops.parent(id)).map(|outer| loops.header(outer)).collect();
        Self { around, forest: forest(editor, shown) }
    }

    /// The blocks that may head a loop of the nest now. A copy follows its original.
    pub fn headers_now(
        &self,
        function: &Function,
        update: &UpdateArea,
        versions: &[Block],
    ) -> Vec<Block> {
        let positions = Map::from_iter(self.forest.iter().map(|node| node.header).zip(0..));
        let position = |block: Block| {
            let of_original = || positions.get(&function[block].origin?.original);
            positions.get(&block).or_else(of_original).copied()
        };
        let copies = update.area.blocks().iter().filter(|&&block| position(block).is_some());
        let mut headers = Vec::from_iter(positions.keys().chain(versions).chain(copies).copied());
        headers.order_by_key(|&header| (position(header).unwrap_or(usize::MAX), header));
        headers.dedup();
        headers
    }

    /// Restores dedicated exits and closed SSA in the loops at `headers`, and in those that lost blocks.
    pub fn restore_forms(
        &self,
        editor: &mut Editor,
        report: &mut Report,
        update: &UpdateArea,
        headers: &[Block],
    ) {
        let (loops, start) = (&editor.analyses.loops, editor.function.mark());
        let has_shrunk = |header: &&Block| {
            let has_lost_a_block =
                |id| update.area.blocks().iter().any(|&block| !loops.contains(id, block));
            loops.headed_by(**header).is_some_and(has_lost_a_block)
        };
        let changed = headers.iter().chain(self.around.iter().take_while(has_shrunk));
        let changed: Vec<Loop> = changed.filter_map(|&header| loops.headed_by(header)).collect();
        report.quietly(|report| {
            for id in changed {
                canonicalize(editor, report, id);
                close_ssa(editor, report, id, &editor.area_of(id), StrayDebugUses::Keep);
            }
        });
        if editor.function.mark() != start {
            report.step(editor, &narrate::RESTORE_FORMS, |function| {
                narrate::restored_forms(function, start)
            });
        }
    }
}

//! The part of a function that an edit to one region can affect.
//!
//! An area is a set of blocks with one entry, plus its *fringe*: the blocks outside whose immediate
//! dominator is inside. Whatever else the area dominates lies below one fringe block, and can be
//! reached only through it. So that block stands for its whole subtree, and dominators, loops and
//! SSA can be repaired on a graph of the area's size, however large the function is.
//!
//! ```text
//! entry → [ head ⇄ body ] → exit → rest…      the area is in brackets; `exit` is its fringe,
//!                                             and stands for `rest…` too
//! ```

use smallvec::SmallVec;

use super::{DomTree, FlowGraph};
use crate::ir::{Block, BlockSet, Dominance, Function, Map};

pub struct Area {
    entry: Block,
    blocks: Vec<Block>,
    members: BlockSet,
    fringe: Vec<Block>,
    /// The fringe block above each block, for all subtrees but the largest.
    above: Map<Block, Block>,
    largest: Option<Block>,
    /// How many blocks the function had made when the area last took in the new ones.
    blocks_known: usize,
    /// Where control could go from the area, at that time.
    exits: Vec<Block>,
}

impl Area {
    /// The first of `blocks` is the entry, and dominates the others.
    pub fn new(function: &Function, dominators: &DomTree, blocks: Vec<Block>) -> Self {
        let members = function.block_set(&blocks);
        let children = blocks.iter().flat_map(|&block| dominators.children(block));
        let mut fringe: Vec<Block> = children.filter(|&child| !members.contains(child)).collect();
        fringe.sort_unstable();

        // The largest subtree may be the whole rest of the function. Walking all of them at one
        // pace, and stopping when one is left, never pays for it.
        let mut above: Map<Block, Block> = fringe.iter().map(|&top| (top, top)).collect();
        let mut walks: Vec<_> = fringe.iter().map(|&top| (top, vec![top])).collect();
        while walks.len() > 1 {
            walks.retain_mut(|(top, pending)| {
                if let Some(block) = pending.pop() {
                    above.insert(block, *top);
                    pending.extend(dominators.children(block));
                }
                !pending.is_empty()
            });
        }
        let largest = walks.first().map(|&(top, _)| top);
        let (entry, blocks_known) = (blocks[0], function.block_ids_used());
        Self { entry, blocks, members, fringe, above, largest, blocks_known, exits: Vec::new() }
    }

    pub fn of_function(function: &Function, dominators: &DomTree) -> Self {
        Self::new(function, dominators, function.blocks().collect())
    }

    /// Readies the area for edits. `entry` is its own entry, or the one block that leads there. No
    /// edit may change what reaches that block.
    pub fn anchored_at(mut self, function: &Function, dominators: &DomTree, entry: Block) -> Self {
        if self.members.insert(entry) {
            self.blocks.insert(0, entry);
        }
        self.entry = entry;
        self.exits = self.find_exits(function, |block| dominators.is_reachable(block));
        self
    }

    pub fn entry(&self) -> Block {
        self.entry
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn fringe(&self) -> &[Block] {
        &self.fringe
    }

    pub fn contains(&self, block: Block) -> bool {
        self.members.contains(block)
    }

    /// The block of the area or its fringe that stands for `block`, which the entry must dominate.
    pub fn representative(&self, block: Block) -> Block {
        if self.contains(block) {
            return block;
        }
        self.above.get(&block).copied().or(self.largest).unwrap_or(block)
    }

    /// The blocks that control can leave to. The entry is one, if an edge leads back to it.
    pub fn exits(&self) -> &[Block] {
        &self.exits
    }

    pub(super) fn is_exit(&self, target: Block) -> bool {
        target == self.entry || !self.contains(target)
    }

    fn find_exits(&self, function: &Function, is_live: impl Fn(Block) -> bool) -> Vec<Block> {
        let live = self.blocks.iter().filter(|&&block| is_live(block));
        let targets = live.flat_map(|&block| function.successors(block));
        let mut exits: Vec<Block> = targets.filter(|&target| self.is_exit(target)).collect();
        exits.sort_unstable();
        exits.dedup();
        exits
    }

    /// Takes in the blocks that were made since the last time.
    pub(super) fn absorb(&mut self, function: &Function) {
        let known = std::mem::replace(&mut self.blocks_known, function.block_ids_used());
        self.blocks.extend(function.blocks_since(known));
        self.members.extend(function.blocks_since(known));
    }

    pub(super) fn has_kept_exits(&self, function: &Function, graph: &FlowGraph) -> bool {
        self.exits == self.find_exits(function, |block| graph.is_reachable(block))
    }

    pub(super) fn drop_removed(&mut self, function: &Function) {
        self.blocks.retain(|&block| function[block].is_attached);
    }

    /// Answers questions of dominance about what the area defines.
    pub fn paths<'a>(&'a self, function: &Function, dominators: &'a DomTree) -> AreaPaths<'a> {
        AreaPaths { graph: self.graph(function, dominators), area: self, dominators }
    }

    /// The area and its fringe, with each fringe block's subtree folded into it.
    pub(super) fn graph(&self, function: &Function, dominators: &DomTree) -> FlowGraph {
        let size = self.blocks.len() + self.fringe.len();
        let mut onto_fringe: Map<Block, SmallVec<[Block; 2]>> = Map::default();
        for &block in &self.fringe {
            for from in function.predecessors(block) {
                if self.contains(from) || dominators.is_reachable(from) {
                    onto_fringe.entry(self.representative(from)).or_default().push(block);
                }
            }
        }
        let successors = |block| {
            let edges = if self.contains(block) { function.outgoing(block) } else { &[] };
            let inside =
                edges.iter().map(|&edge| function[edge].to).filter(|&next| self.contains(next));
            inside.chain(onto_fringe.get(&block).into_iter().flatten().copied())
        };
        FlowGraph::of_part(function, size, self.entry, successors)
    }
}

/// Dominance within an area. What is defined outside dominated its uses before, and still does.
pub struct AreaPaths<'a> {
    graph: FlowGraph,
    area: &'a Area,
    dominators: &'a DomTree,
}

impl Dominance for AreaPaths<'_> {
    fn is_reachable(&self, block: Block) -> bool {
        self.dominators.is_reachable(block)
    }

    fn dominates(&self, dominator: Block, block: Block) -> bool {
        !self.area.contains(dominator)
            || !self.is_reachable(block)
            || self.graph.dominates(dominator, self.area.representative(block))
    }
}

//! The part of a function that an edit to one region can affect.
//!
//! An area is a set of blocks with one entry, plus its *fringe*: the blocks outside whose immediate
//! dominator is inside. Whatever else the area dominates lies below one fringe block, and can be
//! reached only through it. So that block stands for its whole subtree, and dominators, loops and
//! SSA can be repaired on a graph of the area's size, however large the function is.

use smallvec::SmallVec;

use super::{DomTree, FlowGraph};
use crate::ir::{Block, Function, Map, Set};

pub struct Area {
    entry: Block,
    blocks: Vec<Block>,
    members: Set<Block>,
    fringe: Vec<Block>,
    /// The fringe block above each block, for all subtrees but the largest.
    above: Map<Block, Block>,
    largest: Option<Block>,
}

impl Area {
    /// The first of `blocks` is the entry, and dominates the others.
    pub fn new(dominators: &DomTree, blocks: Vec<Block>) -> Self {
        let members: Set<Block> = blocks.iter().copied().collect();
        let children = blocks.iter().flat_map(|&block| dominators.children(block));
        let mut fringe: Vec<Block> = children.filter(|child| !members.contains(child)).collect();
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
        Self { entry: blocks[0], blocks, members, fringe, above, largest }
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
        self.members.contains(&block)
    }

    /// The block of the area or its fringe that stands for `block`, which the entry must dominate.
    pub fn representative(&self, block: Block) -> Block {
        if self.contains(block) {
            return block;
        }
        self.above.get(&block).copied().or(self.largest).unwrap_or(block)
    }

    pub(super) fn extend(&mut self, added: &[Block], entry: Block) {
        self.entry = entry;
        self.blocks.extend(added);
        self.members.extend(added);
    }

    /// The area and its fringe, with each fringe block's subtree folded into it.
    pub(super) fn graph(&self, function: &Function, dominators: &DomTree) -> FlowGraph {
        let mut successors: Map<Block, SmallVec<[Block; 2]>> = Map::default();
        for &block in &self.blocks {
            let inside = function.successors(block).filter(|&next| self.contains(next));
            successors.insert(block, inside.collect());
        }
        for &block in &self.fringe {
            for from in function.predecessors(block) {
                if self.contains(from) || dominators.is_reachable(from) {
                    successors.entry(self.representative(from)).or_default().push(block);
                }
            }
        }
        FlowGraph::new(self.entry, |block| successors.get(&block).into_iter().flatten().copied())
    }
}

//! The dominator tree, in a form that can be patched.
//!
//! It stores neither depths nor interval numbers, because moving one subtree would change them
//! everywhere. Questions of dominance go to a [`FlowGraph`] of the area concerned.

use super::FlowGraph;
use super::undoable::Undoable;
use crate::ir::{Block, Function, Set};

#[derive(Clone, Debug, Default)]
pub struct DomTree {
    pub(super) nodes: Undoable<Block, Node>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    is_reachable: bool,
    parent: Option<Block>,
    first_child: Option<Block>,
    previous_sibling: Option<Block>,
    next_sibling: Option<Block>,
}

impl DomTree {
    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block].is_reachable
    }

    /// The nearest block that lies on every path to `block`.
    pub fn idom(&self, block: Block) -> Option<Block> {
        self.nodes[block].parent
    }

    pub fn children(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(self.nodes[block].first_child, |&child| {
            self.nodes[child].next_sibling
        })
    }

    /// Takes over the dominators that `graph` found, with its root placed below `above`.
    pub(super) fn adopt(&mut self, graph: &FlowGraph, above: Option<Block>) {
        self.set_idom(graph.blocks[0], above);
        for (&block, &idom) in graph.blocks.iter().zip(&graph.idom).skip(1) {
            self.set_idom(block, Some(graph.blocks[idom]));
        }
    }

    pub(super) fn forget(&mut self, block: Block) {
        self.set_idom(block, None);
        self.nodes.change(block).is_reachable = false;
    }

    pub(super) fn note_split(&mut self, function: &Function, block: Block, successor: Block) {
        let reachable = function.predecessors(block).filter(|&from| self.is_reachable(from));
        let Some(idom) = reachable.reduce(|a, b| self.common_dominator(a, b)) else { return };
        self.set_idom(block, Some(idom));

        // The new block takes over if every other way into the successor comes from below it.
        let comes_from_below = |from: Block| {
            let mut above = self.ancestors(from);
            above.find(|&it| it == successor || it == idom) != Some(idom)
        };
        let mut others = function.predecessors(successor).filter(|&from| from != block);
        if self.idom(successor) == Some(idom) && others.all(comes_from_below) {
            self.set_idom(successor, Some(block));
        }
    }

    /// `block`, its immediate dominator, and so on up to the entry.
    pub fn ancestors(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(Some(block), |&block| self.idom(block))
    }

    /// Climbs from both blocks in turn, so the cost is the distance to the answer, not to the root.
    pub fn common_dominator(&self, a: Block, b: Block) -> Block {
        let mut seen = Set::default();
        let (mut climbing, mut waiting) = (Some(a), Some(b));
        loop {
            if let Some(block) = climbing {
                if !seen.insert(block) {
                    return block;
                }
                climbing = self.idom(block);
            }
            assert!(climbing.or(waiting).is_some(), "reachable blocks share the entry");
            std::mem::swap(&mut climbing, &mut waiting);
        }
    }

    fn set_idom(&mut self, block: Block, parent: Option<Block>) {
        let old = self.nodes[block];
        if old.is_reachable && old.parent == parent {
            return;
        }
        match (old.previous_sibling, old.parent) {
            (Some(previous), _) => self.nodes.change(previous).next_sibling = old.next_sibling,
            (None, Some(parent)) => self.nodes.change(parent).first_child = old.next_sibling,
            (None, None) => {}
        }
        if let Some(next) = old.next_sibling {
            self.nodes.change(next).previous_sibling = old.previous_sibling;
        }
        let next_sibling = parent.and_then(|it| self.nodes.change(it).first_child.replace(block));
        if let Some(next) = next_sibling {
            self.nodes.change(next).previous_sibling = Some(block);
        }
        *self.nodes.change(block) =
            Node { is_reachable: true, parent, previous_sibling: None, next_sibling, ..old };
    }
}

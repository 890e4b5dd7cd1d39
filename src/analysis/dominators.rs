//! Dominators (Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a Flowgraph", 1979, in
//! its simple form), and the dominator tree in a form that can be patched.
//!
//! A block dominates another if every path from the entry to that other passes through it.
//!
//! ```text
//!    graph:   a             tree:     a
//!            ↙ ↘                    ╱ │ ╲
//!           b   c                  b  c  d
//!            ↘ ↙
//!             d
//! ```
//!
//! The tree stores neither depths nor interval numbers, because moving one subtree would change them
//! everywhere. Questions of dominance go to a `FlowGraph` of the area concerned.

use smallvec::SmallVec;

use super::undoable::Undoable;
use crate::ir::{Block, Function, Set};

/// Nodes are numbered in the preorder of a depth-first search, and `parents` is that search's tree.
///
/// A node's semidominator is the earliest node that has a path to it through later nodes only. That is
/// also its immediate dominator, unless a node between the two has an earlier semidominator.
pub(super) fn immediate_dominators(
    predecessors: &[SmallVec<[usize; 2]>],
    parents: Vec<usize>,
) -> Vec<usize> {
    let count = parents.len();
    let (mut forest, mut idom) = (Forest::new(parents), vec![0; count]);
    // For each node, a linked list of those whose semidominator it is.
    let (mut first_waiting, mut next_waiting) = (vec![None; count], vec![None; count]);
    for node in (1..count).rev() {
        for waiting in std::iter::successors(first_waiting[node], |&last| next_waiting[last]) {
            let least = forest.least_above(waiting, node);
            idom[waiting] = if forest.semi[least] < node { least } else { node };
        }
        for &predecessor in &predecessors[node] {
            let least = forest.least_above(predecessor, node);
            forest.semi[node] = forest.semi[node].min(forest.semi[least]);
        }
        next_waiting[node] = first_waiting[forest.semi[node]].replace(node);
    }
    for node in 1..count {
        if idom[node] != forest.semi[node] {
            idom[node] = idom[idom[node]];
        }
    }
    idom
}

/// The part of the search's tree whose semidominators are known.
struct Forest {
    semi: Vec<usize>,
    skip: Vec<usize>,
    /// The node with the least semidominator on the path from `n` up to, not including, `skip[n]`.
    least: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    fn new(parents: Vec<usize>) -> Self {
        let nodes = Vec::from_iter(0..parents.len());
        Self { semi: nodes.clone(), skip: parents, least: nodes, path: Vec::new() }
    }

    /// Of `start` and its ancestors that come after `limit`, the one with the least semidominator.
    fn least_above(&mut self, start: usize, limit: usize) -> usize {
        let Self { semi, skip, least, path } = self;
        // Climb through the later nodes, then compress that path for the next climb.
        let mut top = start;
        while top > limit && skip[top] > limit {
            path.push(top);
            top = skip[top];
        }
        while let Some(below) = path.pop() {
            if semi[least[skip[below]]] < semi[least[below]] {
                least[below] = least[skip[below]];
            }
            skip[below] = skip[skip[below]];
        }
        least[start]
    }
}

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

    /// Takes over the result of `immediate_dominators` for `blocks`, with the first placed below `above`.
    pub(super) fn adopt(&mut self, blocks: &[Block], idoms: &[usize], above: Option<Block>) {
        self.set_idom(blocks[0], above);
        for (&block, &idom) in blocks.iter().zip(idoms).skip(1) {
            self.set_idom(block, Some(blocks[idom]));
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
            above.find(|&block| block == successor || block == idom) != Some(idom)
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
        let next_sibling =
            parent.and_then(|parent| self.nodes.change(parent).first_child.replace(block));
        if let Some(next) = next_sibling {
            self.nodes.change(next).previous_sibling = Some(block);
        }
        *self.nodes.change(block) =
            Node { is_reachable: true, parent, previous_sibling: None, next_sibling, ..old };
    }
}

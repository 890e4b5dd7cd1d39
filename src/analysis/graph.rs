//! A snapshot of a control-flow graph, or of one area of it, with its dominators.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use smallvec::SmallVec;

use super::dominators::immediate_dominators;
use crate::ir::{Block, Dominance, Function, Map};

/// Enough for most loops, so that a search of one allocates each table once.
const USUAL_SIZE: usize = 28;

/// The result of a depth-first search.
pub struct Search<N> {
    pub preorder: Vec<N>,
    pub postorder: Vec<N>,
    /// Each node's place in the preorder.
    numbers: Map<N, usize>,
    /// By that number, the node that led to each.
    parents: Vec<usize>,
}

impl<N> Search<N> {
    /// An order in which only an edge that closes a cycle goes backwards.
    pub fn reverse_postorder(mut self) -> Vec<N> {
        self.postorder.reverse();
        self.postorder
    }
}

/// Searches without recursion. The last successor is entered first, which puts successors in their
/// own order in the reverse postorder.
pub fn depth_first<N: Copy + Eq + Hash, I: DoubleEndedIterator<Item = N>>(
    root: N,
    mut successors: impl FnMut(N) -> I,
) -> Search<N> {
    let (mut preorder, mut postorder) = (reserved(), reserved());
    let (mut parents, mut path) = (reserved(), reserved());
    let mut numbers = Map::with_capacity_and_hasher(USUAL_SIZE, Default::default());
    let mut met = Some((root, 0));
    while let Some((node, parent)) = met.take() {
        if let Entry::Vacant(entry) = numbers.entry(node) {
            path.push((*entry.insert(preorder.len()), successors(node)));
            preorder.push(node);
            parents.push(parent);
        }
        while let (None, Some((number, remaining))) = (met, path.last_mut()) {
            met = remaining.next_back().map(|next| (next, *number));
            if met.is_none() {
                postorder.push(preorder[*number]);
                path.pop();
            }
        }
    }
    Search { preorder, postorder, numbers, parents }
}

fn reserved<T>() -> Vec<T> {
    Vec::with_capacity(USUAL_SIZE)
}

/// The blocks that can be reached from a root. Nodes are numbered in depth-first preorder, so the
/// root is 0 and a node comes after all its dominators.
pub struct FlowGraph {
    pub(super) blocks: Vec<Block>,
    pub(super) predecessors: Vec<SmallVec<[usize; 2]>>,
    pub(super) idom: Vec<usize>,
    numbers: Map<Block, usize>,
    /// The interval that each node's subtree covers in a preorder of the dominator tree.
    subtree: Vec<std::ops::Range<usize>>,
}

impl FlowGraph {
    pub fn of_function(function: &Function) -> Self {
        Self::new(function.entry(), |block| function.successors(block))
    }

    pub fn new<I: DoubleEndedIterator<Item = Block>>(
        root: Block,
        successors: impl Fn(Block) -> I,
    ) -> Self {
        let Search { preorder: blocks, numbers, parents, .. } = depth_first(root, &successors);
        let mut predecessors = vec![SmallVec::new(); blocks.len()];
        for (node, &block) in blocks.iter().enumerate() {
            for next in successors(block) {
                predecessors[numbers[&next]].push(node);
            }
        }
        let idom = immediate_dominators(&predecessors, parents);
        let subtree = subtree_intervals(&idom);
        Self { blocks, predecessors, idom, numbers, subtree }
    }

    pub fn idom(&self, block: Block) -> Option<Block> {
        let node = self.numbers.get(&block).filter(|&&node| node != 0)?;
        Some(self.blocks[self.idom[*node]])
    }

    pub(super) fn node_dominates(&self, dominator: usize, node: usize) -> bool {
        self.subtree[dominator].contains(&self.subtree[node].start)
    }
}

impl Dominance for FlowGraph {
    fn is_reachable(&self, block: Block) -> bool {
        self.numbers.contains_key(&block)
    }

    fn dominates(&self, dominator: Block, block: Block) -> bool {
        match (self.numbers.get(&dominator), self.numbers.get(&block)) {
            (Some(&dominator), Some(&node)) => self.node_dominates(dominator, node),
            (_, node) => node.is_none(),
        }
    }
}

fn subtree_intervals(idom: &[usize]) -> Vec<std::ops::Range<usize>> {
    let mut size = vec![1; idom.len()];
    for node in (1..idom.len()).rev() {
        size[idom[node]] += size[node];
    }
    // Each interval starts as its node alone, and grows as its children are placed.
    let mut intervals = vec![0..1; idom.len()];
    for node in 1..idom.len() {
        let start = intervals[idom[node]].end;
        intervals[idom[node]].end += size[node];
        intervals[node] = start..start + 1;
    }
    intervals
}

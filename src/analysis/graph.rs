//! A snapshot of a control-flow graph, or of one area of it, with its dominators.

use std::hash::Hash;

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::dominators::immediate_dominators;
use crate::ir::{Block, BlockSet, Dominance, Function, Map, Set};

/// Enough for most loops, so that a search of one allocates each table once.
const USUAL_SIZE: usize = 28;

/// The result of a depth-first search.
pub struct Search<N> {
    pub preorder: Vec<N>,
    pub postorder: Vec<N>,
    /// By its place in the preorder, the node that led to each.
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
    successors: impl FnMut(N) -> I,
) -> Search<N> {
    let mut seen = Set::with_capacity_and_hasher(USUAL_SIZE, Default::default());
    search(root, successors, |node, _| seen.insert(node))
}

/// Like `depth_first`, and faster for blocks.
pub(super) fn depth_first_over<I: DoubleEndedIterator<Item = Block>>(
    function: &Function,
    root: Block,
    successors: impl FnMut(Block) -> I,
) -> Search<Block> {
    let mut seen = BlockSet::with_capacity(function.block_ids_used());
    search(root, successors, |block, _| seen.insert(block))
}

/// `is_new` is given a node, and the place in the preorder that it has if it was not met before.
fn search<N: Copy, I: DoubleEndedIterator<Item = N>>(
    root: N,
    mut successors: impl FnMut(N) -> I,
    mut is_new: impl FnMut(N, usize) -> bool,
) -> Search<N> {
    let (mut preorder, mut postorder) = (reserved(), reserved());
    let (mut parents, mut path) = (reserved(), reserved());
    let mut met = Some((root, 0));
    while let Some((node, parent)) = met.take() {
        if is_new(node, preorder.len()) {
            path.push((preorder.len(), successors(node)));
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
    Search { preorder, postorder, parents }
}

fn reserved<T>() -> Vec<T> {
    Vec::with_capacity(USUAL_SIZE)
}

/// Each block's place in a preorder. A table is faster than a map, but the graph of a small area must not pay
/// for all the function's blocks.
enum BlockNumbers {
    Table(Vec<Option<u32>>),
    Map(Map<Block, usize>),
}

impl BlockNumbers {
    fn for_part(function: &Function, size: usize) -> Self {
        /// Clearing so many places of a table takes about as long as one block's uses of a map.
        const PLACES_PER_BLOCK: usize = 32;
        match function.block_ids_used() {
            all if all <= size * PLACES_PER_BLOCK => Self::Table(vec![None; all]),
            _ => Self::Map(Map::with_capacity_and_hasher(size, Default::default())),
        }
    }

    #[inline]
    fn number(&self, block: Block) -> Option<usize> {
        match self {
            Self::Table(table) => Some((*table.get(block.index())?)? as usize),
            Self::Map(map) => map.get(&block).copied(),
        }
    }

    /// Returns false if the block has a number already.
    #[inline]
    fn assign(&mut self, block: Block, number: usize) -> bool {
        number
            == match self {
                Self::Table(table) => *table[block.index()].get_or_insert(number as u32) as usize,
                Self::Map(map) => *map.entry(block).or_insert(number),
            }
    }
}

/// The blocks that can be reached from a root. Nodes are numbered in depth-first preorder, so the
/// root is 0 and a node comes after all its dominators.
pub struct FlowGraph {
    pub(super) blocks: Vec<Block>,
    pub(super) predecessors: Vec<SmallVec<[usize; 2]>>,
    pub(super) idom: Vec<usize>,
    numbers: BlockNumbers,
    /// The interval that each node's subtree covers in a preorder of the dominator tree.
    subtree: Vec<std::ops::Range<usize>>,
}

impl FlowGraph {
    pub fn of_function(function: &Function) -> Self {
        let size = function.block_ids_used();
        Self::of_part(function, size, function.entry(), |block| function.successors(block))
    }

    /// For about `size` of the function's blocks.
    pub fn of_part<I: DoubleEndedIterator<Item = Block>>(
        function: &Function,
        size: usize,
        root: Block,
        successors: impl Fn(Block) -> I,
    ) -> Self {
        Self::numbered_in(BlockNumbers::for_part(function, size), root, successors)
    }

    pub fn new<I: DoubleEndedIterator<Item = Block>>(
        root: Block,
        successors: impl Fn(Block) -> I,
    ) -> Self {
        Self::numbered_in(BlockNumbers::Map(Map::default()), root, successors)
    }

    fn numbered_in<I: DoubleEndedIterator<Item = Block>>(
        mut numbers: BlockNumbers,
        root: Block,
        successors: impl Fn(Block) -> I,
    ) -> Self {
        let Search { preorder: blocks, parents, .. } =
            search(root, &successors, |block, number| numbers.assign(block, number));
        let mut predecessors = vec![SmallVec::new(); blocks.len()];
        for (node, &block) in blocks.iter().enumerate() {
            for next in successors(block).filter_map(|next| numbers.number(next)) {
                predecessors[next].push(node);
            }
        }
        let idom = immediate_dominators(&predecessors, parents);
        let subtree = subtree_intervals(&idom);
        Self { blocks, predecessors, idom, numbers, subtree }
    }

    pub fn idom(&self, block: Block) -> Option<Block> {
        let node = self.numbers.number(block).filter(|&node| node != 0)?;
        Some(self.blocks[self.idom[node]])
    }

    pub(super) fn node_dominates(&self, dominator: usize, node: usize) -> bool {
        self.subtree[dominator].contains(&self.subtree[node].start)
    }
}

impl Dominance for FlowGraph {
    fn is_reachable(&self, block: Block) -> bool {
        self.numbers.number(block).is_some()
    }

    fn dominates(&self, dominator: Block, block: Block) -> bool {
        match (self.numbers.number(dominator), self.numbers.number(block)) {
            (Some(dominator), Some(node)) => self.node_dominates(dominator, node),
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

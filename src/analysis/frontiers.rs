//! Dominance frontiers (Cytron and others, 1991), found as in Cooper, Harvey and Kennedy, "A Simple, Fast
//! Dominance Algorithm" (2001).
//!
//! The frontier of A is where its dominance ends: the blocks that it does not strictly dominate, but that
//! have a predecessor which it dominates. There, what A defines meets what comes another way.

use super::{FlowGraph, depth_first};
use crate::ir::{Block, Function, Map, Set};

/// The dominator tree of the blocks that can be reached, with each one's frontier.
pub struct Frontiers {
    /// Each block with its depth, which is 1 for the entry. Siblings are in the order of the function.
    pub preorder: Vec<(Block, u32)>,
    graph: FlowGraph,
    frontiers: Map<Block, Vec<Block>>,
}

impl Frontiers {
    pub fn new(function: &Function) -> Self {
        let graph = FlowGraph::of_function(function);
        let (mut children, mut frontiers) =
            (Map::<_, Vec<_>>::default(), Map::<_, Vec<_>>::default());
        for (block, idom) in function.blocks().filter_map(|block| Some((block, graph.idom(block)?)))
        {
            children.entry(idom).or_default().push(block);
            // All that dominate a predecessor, up to the block's own dominator, end here.
            for from in function
                .predecessors(block)
                .filter(|&from| from == function.entry() || graph.idom(from).is_some())
            {
                for above in std::iter::successors(Some(from), |&above| graph.idom(above))
                    .take_while(|&above| above != idom)
                {
                    let frontier = frontiers.entry(above).or_default();
                    if frontier.last() == Some(&block) {
                        break;
                    }
                    frontier.push(block);
                }
            }
        }
        let mut preorder = Vec::new();
        let mut pending = vec![(function.entry(), 1)];
        while let Some((block, depth)) = pending.pop() {
            preorder.push((block, depth));
            pending.extend(
                children.get(&block).into_iter().flatten().rev().map(|&child| (child, depth + 1)),
            );
        }
        Self { preorder, graph, frontiers }
    }

    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        self.preorder.iter().map(|&(block, _)| block)
    }

    pub fn of(&self, block: Block) -> &[Block] {
        self.frontiers.get(&block).map_or(&[], Vec::as_slice)
    }

    /// Those other than itself, from the nearest up to the entry.
    pub fn dominators(&self, block: Block) -> impl Iterator<Item = Block> {
        std::iter::successors(self.graph.idom(block), |&above| self.graph.idom(above))
    }

    /// Those other than itself.
    pub fn dominated(&self, block: Block) -> impl Iterator<Item = Block> {
        let mut rest = self.preorder.iter().skip_while(move |&&(other, _)| other != block);
        let own = rest.next().map_or(0, |&(_, depth)| depth);
        rest.take_while(move |&&(_, depth)| depth > own).map(|&(below, _)| below)
    }

    /// The frontiers of `blocks`, then the frontiers of those, and so on. Each round has only what is new.
    pub fn iterated(&self, blocks: &[Block]) -> Vec<Vec<Block>> {
        let (mut rounds, mut seen) = (Vec::<Vec<Block>>::new(), Set::default());
        loop {
            let latest = rounds.last().map_or(blocks, Vec::as_slice);
            let found = latest.iter().flat_map(|&block| self.of(block)).copied();
            match Vec::from_iter(found.filter(|&block| seen.insert(block))) {
                new if new.is_empty() => return rounds,
                new => rounds.push(new),
            }
        }
    }
}

/// The blocks that reach one of `starts` without passing a block that `stops`, in the order of a search backwards.
pub fn reaching(
    function: &Function,
    starts: &[Block],
    stops: impl Fn(Block) -> bool,
) -> Vec<Block> {
    let before = |block: Option<Block>| match block {
        None => Vec::from_iter(starts.iter().copied().map(Some)).into_iter(),
        Some(block) => {
            Vec::from_iter(function.predecessors(block).filter(|&from| !stops(from)).map(Some))
                .into_iter()
        }
    };
    depth_first(None, before).preorder.into_iter().flatten().collect()
}

//! Irreducible cycles: those with more than one way in, which are not natural loops (Hecht and Ullman,
//! "Flow Graph Reducibility", 1972).
//!
//! ```text
//!   entry
//!   ↙   ↘        Neither `a` nor `b` dominates the other,
//!  a  ⇄  b       so neither edge between them is a back edge.
//! ```

use super::{FlowGraph, depth_first};
use crate::ir::{Block, Dominance, Function, Map};

pub struct Cycle {
    pub blocks: Vec<Block>,
    /// The blocks at which control can come in from outside.
    pub entries: Vec<Block>,
}

/// Whatever is still strongly connected once the back edges are ignored (Kosaraju's algorithm).
pub fn irreducible_cycles(function: &Function) -> Vec<Cycle> {
    let graph = &FlowGraph::of_function(function);
    let forward_sources = |block: Block| {
        function.predecessors(block).filter(move |&from| !graph.dominates(block, from))
    };
    let order = depth_first(function.entry(), |block| function.successors(block));
    let mut component: Map<Block, Block> = Map::default();
    let mut cycles = Vec::new();
    for root in order.reverse_postorder() {
        let (mut blocks, mut pending) = (Vec::new(), vec![root]);
        while let Some(block) = pending.pop() {
            if let std::collections::hash_map::Entry::Vacant(slot) = component.entry(block) {
                slot.insert(root);
                blocks.push(block);
                pending.extend(forward_sources(block));
            }
        }
        if blocks.len() > 1 {
            blocks.sort_unstable();
            let is_entry =
                |block: &Block| forward_sources(*block).any(|block| component[&block] != root);
            let entries = blocks.iter().copied().filter(is_entry).collect();
            cycles.push(Cycle { blocks, entries });
        }
    }
    cycles
}

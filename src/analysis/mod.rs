//! Facts about a function's control flow, values and memory. Nothing here edits the function.

pub mod alias;
mod area;
mod cycles;
pub mod dependence;
mod dominators;
pub mod facts;
mod frontiers;
mod graph;
pub mod induction;
mod loops;
pub mod ranges;
pub mod safety;
pub mod statements;
pub mod structure;
#[cfg(all(test, not(target_arch = "wasm32")))]
pub mod tests;
pub mod uncounted;
mod undoable;
pub mod uniformity;

pub use area::Area;
pub use cycles::irreducible_cycles;
pub use dominators::DomTree;
pub use frontiers::{Frontiers, reaching};
pub use graph::{FlowGraph, depth_first};
pub use loops::{Loop, LoopForest, line_named};

use crate::ir::{Block, Dominance, Function, Violation, verify_blocks};

/// Lists every broken invariant of `function`, judged by a fresh analysis.
pub fn verify(function: &Function) -> Vec<Violation> {
    verify_blocks(function, function.blocks(), &FlowGraph::of_function(function))
}

/// The dominator tree and loop forest, which transforms keep current as they edit.
#[derive(Clone, Debug, Default)]
pub struct Analyses {
    pub dominators: DomTree,
    pub loops: LoopForest,
}

impl Analyses {
    pub fn compute(function: &Function) -> Self {
        let mut analyses = Self::default();
        analyses.recompute(function);
        analyses.commit();
        analyses
    }

    /// Starts afresh, but loops keep their ids and a rollback still works.
    fn recompute(&mut self, function: &Function) {
        let graph = FlowGraph::of_function(function);
        self.forget_unreached(function.blocks_since(0), &graph);
        self.dominators.adopt(&graph.blocks, &graph.idom, None);
        self.loops.discover(&graph, |_| true, |_| None);
    }

    /// Recomputes the part of both analyses that edits inside an area can have changed. The area was
    /// anchored before them, and takes in the blocks that they made.
    pub fn repair(&mut self, function: &Function, area: &mut Area) {
        let entry = area.entry();
        area.absorb(function);
        let graph = area.graph(function, &self.dominators);
        if area.has_kept_exits(function, &graph) {
            let outer = self.loops.outer_loops(function, area, &graph);
            self.forget_unreached(area.blocks().iter().copied(), &graph);
            self.dominators.adopt(&graph.blocks, &graph.idom, self.dominators.idom(entry));
            self.loops.discover(
                &graph,
                |block| block != entry && area.contains(block),
                |node| outer[node],
            );
            area.drop_removed(function);
        } else {
            // A lost exit can change dominators and loops anywhere.
            self.recompute(function);
            *area = Area::of_function(function, &self.dominators);
        }
    }

    fn forget_unreached(&mut self, blocks: impl Iterator<Item = Block>, graph: &FlowGraph) {
        for block in blocks {
            if self.dominators.is_reachable(block) && !graph.is_reachable(block) {
                self.dominators.forget(block);
                self.loops.forget(block);
            }
        }
    }

    /// Takes note of a new block that now sits on some of the edges into its one successor.
    pub fn note_split(&mut self, function: &Function, block: Block, successor: Block) {
        self.dominators.note_split(function, block, successor);
        if self.dominators.is_reachable(block) {
            self.loops.note_split(function, block, successor);
        }
    }

    /// Keeps the changes made so far: a rollback goes no further back than this.
    pub fn commit(&mut self) {
        self.dominators.nodes.commit();
        self.loops.commit();
    }

    pub fn rollback(&mut self) {
        self.dominators.nodes.rollback();
        self.loops.rollback();
    }

    /// Says where these analyses differ from fresh ones, if anywhere.
    pub fn audit(&self, function: &Function) -> Result<(), String> {
        let fresh = Self::compute(function);
        let nest = |analyses: &Self, block| {
            let loops = &analyses.loops;
            let around = loops.ancestors(loops.innermost(block));
            let facts = |member| {
                (loops.header(member), loops.depth(member), loops.child_count(Some(member)))
            };
            (around.map(facts).collect::<Vec<_>>(), loops.child_count(None))
        };
        let children = |analyses: &Self, block| {
            let mut children: Vec<_> = analyses.dominators.children(block).collect();
            children.sort_unstable();
            (children, analyses.dominators.is_reachable(block))
        };
        for block in function.blocks() {
            let name = &function[block].name;
            if children(self, block) != children(&fresh, block) {
                return Err(format!("the cached dominator tree is wrong at `%{name}`"));
            }
            if nest(self, block) != nest(&fresh, block) {
                return Err(format!("the cached loop forest is wrong at `%{name}`"));
            }
        }
        Ok(())
    }
}

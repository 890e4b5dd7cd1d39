//! Facts about a function's control flow. Nothing here edits the function.

mod area;
mod cycles;
mod dominators;
mod graph;
mod loops;
#[cfg(all(test, not(target_arch = "wasm32")))]
pub mod tests;
mod undoable;

pub use area::Area;
pub use cycles::irreducible_cycles;
pub use dominators::DomTree;
pub use graph::{FlowGraph, depth_first};
pub use loops::{Loop, LoopForest};

use crate::ir::{Block, Function, Violation, verify_blocks};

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
        let graph = FlowGraph::of_function(function);
        let mut analyses = Self::default();
        analyses.dominators.adopt(&graph, None);
        analyses.loops.discover(&graph, |_| true, None);
        analyses.commit();
        analyses
    }

    /// Recomputes the part of both analyses that an edit inside an area can have changed, and
    /// returns the area's new graph.
    ///
    /// `area` was taken before the edit, `added` are the new blocks, and `entry` is the one through
    /// which control now enters. The edit must keep the area's exits, and its place in `parent`.
    pub fn repair(
        &mut self,
        function: &Function,
        area: &mut Area,
        added: &[Block],
        entry: Block,
        parent: Option<Loop>,
    ) -> FlowGraph {
        let above = self.dominators.idom(area.entry());
        area.extend(added, entry);
        let graph = area.graph(function, &self.dominators);
        self.dominators.adopt(&graph, above);
        self.loops.discover(&graph, |block| area.contains(block), parent);
        graph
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
            around.map(|it| (loops.header(it), loops.depth(it))).collect::<Vec<_>>()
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

//! Natural loops, and the forest of how they nest (Aho, Lam, Sethi and Ullman, *Compilers*; LLVM's LoopInfo).
//!
//! A back edge goes to a block that dominates its source. That block is a header, and its loop is
//! all that can reach one of its back edges without passing through it.
//!
//! ```text
//! entry → head → body → latch → exit      `latch → head` is a back edge,
//!           ↑_____________↓               so the loop is {head, body, latch}
//! ```

use cranelift_entity::{EntityRef, entity_impl};

use super::graph::depth_first_over;
use super::undoable::Undoable;
use super::{Area, FlowGraph, depth_first};
use crate::ir::{Block, Edge, Function, Value};
use crate::sort::Sort;

/// A loop keeps its id for as long as it keeps its header.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Loop(u32);
entity_impl!(Loop, "loop");

#[derive(Clone, Debug, Default)]
pub struct LoopForest {
    loops: Undoable<Loop, LoopData>,
    innermost: Undoable<Block, Option<Loop>>,
    /// How many loops lie directly in each, at `count_key`.
    child_counts: Undoable<Loop, u32>,
    ids_used: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct LoopData {
    header: Option<Block>,
    parent: Option<Loop>,
    depth: u32,
}

impl LoopForest {
    pub fn header(&self, id: Loop) -> Block {
        self.loops[id].header.expect("loop ids come from this forest")
    }

    pub fn parent(&self, id: Loop) -> Option<Loop> {
        self.loops[id].parent
    }

    /// 1 for an outermost loop.
    pub fn depth(&self, id: Loop) -> u32 {
        self.loops[id].depth
    }

    /// How many loops lie directly in `parent`, or at the top level.
    pub fn child_count(&self, parent: Option<Loop>) -> u32 {
        self.child_counts[count_key(parent)]
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost(block).filter(|&id| self.header(id) == block)
    }

    /// The loop whose header a user means by `header`.
    pub fn find(&self, function: &Function, header: &str) -> Option<Loop> {
        if let Some(line) = line_named(header) {
            return self.on_line(function, line);
        }
        let mut named = function.blocks().filter(|&block| function[block].name.is_spelled(header));
        named.find_map(|block| self.headed_by(block))
    }

    /// The outermost loop that starts on `line`, or else the innermost that runs across it.
    fn on_line(&self, function: &Function, line: u32) -> Option<Loop> {
        let loops = function.blocks().filter_map(|block| self.headed_by(block));
        let ranked = loops.filter_map(|id| {
            let (lines, depth) = (self.lines(function, id), i64::from(self.depth(id)));
            let (first, last) = (*lines.iter().min()?, *lines.iter().max()?);
            // The blocks of one loop need not stand together, so having code there counts for more.
            let rank =
                (first != line, !lines.contains(&line), if first == line { depth } else { -depth });
            (first..=last).contains(&line).then_some((rank, id))
        });
        ranked.min_by_key(|&(rank, _)| rank).map(|(_, id)| id)
    }

    /// The line of the source on which the loop starts.
    pub fn line(&self, function: &Function, id: Loop) -> Option<u32> {
        self.lines(function, id).into_iter().min()
    }

    /// A phi has the line of its variable, which may be declared before the loop.
    fn lines(&self, function: &Function, id: Loop) -> Vec<u32> {
        let blocks = self.blocks(function, id);
        function
            .insts_in(&blocks)
            .filter(|&inst| !function[inst].is_phi())
            .filter_map(|inst| function.line_of(inst))
            .collect()
    }

    /// `start`, its parent, and so on outwards.
    pub fn ancestors(&self, start: Option<Loop>) -> impl Iterator<Item = Loop> {
        std::iter::successors(start, |&id| self.parent(id))
    }

    pub fn contains(&self, id: Loop, block: Block) -> bool {
        let (depth, mut around) = (self.depth(id), self.ancestors(self.innermost(block)));
        around.find(|&other| self.depth(other) <= depth) == Some(id)
    }

    /// Whether `value` is computed in the loop.
    pub fn defines(&self, function: &Function, id: Loop, value: Value) -> bool {
        function.defining_block(value).is_some_and(|block| self.contains(id, block))
    }

    /// The loop's blocks, those of inner loops included, in reverse postorder from the header.
    pub fn blocks(&self, function: &Function, id: Loop) -> Vec<Block> {
        // An edge that leaves the loop ends at a lesser depth, or enters another loop from one.
        let depth = self.depth(id);
        let stays_inside = move |&next: &Block| {
            self.innermost(next).is_some_and(|inner| {
                let LoopData { header, depth: own, .. } = self.loops[inner];
                own - u32::from(header == Some(next)) >= depth
            })
        };
        let onward = |block| function.successors(block).filter(stays_inside);
        depth_first_over(function, self.header(id), onward).reverse_postorder()
    }

    /// The edges into the header from outside the loop.
    pub fn entering_edges(&self, function: &Function, id: Loop) -> Vec<Edge> {
        let incoming = function[self.header(id)].incoming.iter().copied();
        incoming.filter(|&edge| !self.contains(id, function[edge].from)).collect()
    }

    pub fn back_edges(&self, function: &Function, id: Loop) -> Vec<Edge> {
        let incoming = function[self.header(id)].incoming.iter().copied();
        incoming.filter(|&edge| self.contains(id, function[edge].from)).collect()
    }

    pub fn exit_edges(&self, function: &Function, id: Loop) -> Vec<Edge> {
        let edges =
            self.blocks(function, id).into_iter().flat_map(|block| function.outgoing(block));
        edges.copied().filter(|&edge| !self.contains(id, function[edge].to)).collect()
    }

    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.headed_by(to).is_some_and(|id| self.contains(id, from))
    }

    /// The loops headed by `blocks`, each before its children. Siblings keep the order of `blocks`.
    pub fn outer_first(&self, blocks: impl Iterator<Item = Block>) -> Vec<Loop> {
        self.in_tree_order(blocks, false)
    }

    /// The loops headed by `blocks`, each after its children. Siblings keep the order of `blocks`.
    pub fn inner_first(&self, blocks: impl Iterator<Item = Block>) -> Vec<Loop> {
        self.in_tree_order(blocks, true)
    }

    fn in_tree_order(&self, blocks: impl Iterator<Item = Block>, inner_first: bool) -> Vec<Loop> {
        let all: Vec<Loop> = blocks.filter_map(|block| self.headed_by(block)).collect();
        let top_depth = all.iter().map(|&id| self.depth(id)).min();
        let mut children = crate::ir::Map::<Option<Loop>, Vec<Option<Loop>>>::default();
        for &id in &all {
            let parent = self.parent(id).filter(|_| Some(self.depth(id)) != top_depth);
            children.entry(parent).or_default().push(Some(id));
        }
        // The search enters the last successor first.
        let search = depth_first(None, |id| children.get(&id).into_iter().flatten().copied().rev());
        if inner_first {
            search.postorder.into_iter().flatten().collect()
        } else {
            search.preorder.into_iter().flatten().collect()
        }
    }

    /// For each node of an area's graph, the innermost loop around the area that it belongs to: the
    /// deepest one that holds an exit which the node can reach.
    pub(super) fn outer_loops(
        &self,
        function: &Function,
        area: &Area,
        graph: &FlowGraph,
    ) -> Vec<Option<Loop>> {
        let mut outer = vec![None; graph.blocks.len()];
        let Some(around) = self.innermost(area.entry()) else { return outer };
        let mut pending = Vec::new();
        for (node, &block) in
            graph.blocks.iter().enumerate().filter(|&(_, block)| area.contains(*block))
        {
            for exit in function.successors(block).filter(|&block| area.is_exit(block)) {
                let id = self.ancestors(Some(around)).find(|&id| self.contains(id, exit));
                pending.extend(id.map(|id| (node, id)));
            }
        }
        pending.order_by_key(|&(_, id)| self.depth(id));
        while let Some((node, id)) = pending.pop() {
            if outer[node].is_none() {
                outer[node] = Some(id);
                pending.extend(graph.predecessors[node].iter().map(|&from| (from, id)));
            }
        }
        outer
    }

    pub(super) fn forget(&mut self, block: Block) {
        self.tally(block, -1);
        *self.innermost.change(block) = None;
    }

    /// Finds the loops among the `wanted` blocks of `graph`. A node that is in none of them lies in
    /// the loop that `outer` gives.
    pub(super) fn discover(
        &mut self,
        graph: &FlowGraph,
        wanted: impl Fn(Block) -> bool,
        outer: impl Fn(usize) -> Option<Loop>,
    ) {
        let nodes = 0..graph.blocks.len();
        let mut is_header = vec![false; nodes.len()];
        // The header of the innermost loop around each node, its own loop aside.
        let mut enclosing: Vec<Option<usize>> = vec![None; nodes.len()];
        let mut outermost: Vec<usize> = nodes.clone().collect();

        // Inner headers come later in preorder, so going backwards finds inner loops first.
        for header in nodes.clone().rev().filter(|&node| wanted(graph.blocks[node])) {
            let sources = graph.predecessors[header].iter().copied();
            let mut pending: Vec<usize> =
                sources.filter(|&from| graph.node_dominates(header, from)).collect();
            is_header[header] = !pending.is_empty();
            while let Some(mut node) = pending.pop() {
                while outermost[node] != node {
                    outermost[node] = outermost[outermost[node]];
                    node = outermost[node];
                }
                if node != header {
                    (enclosing[node], outermost[node]) = (Some(header), header);
                    pending.extend(&graph.predecessors[node]);
                }
            }
        }

        for node in nodes.filter(|&node| wanted(graph.blocks[node])) {
            let block = graph.blocks[node];
            let around =
                enclosing[node].map_or(outer(node), |header| self.innermost(graph.blocks[header]));
            self.tally(block, -1);
            let innermost = if is_header[node] { Some(self.place(block, around)) } else { around };
            *self.innermost.change(block) = innermost;
            self.tally(block, 1);
        }
    }

    /// Counts the loop that `block` heads, if any, in or out of its parent.
    fn tally(&mut self, block: Block, change: i32) {
        if let Some(id) = self.headed_by(block) {
            let count = self.child_counts.change(count_key(self.parent(id)));
            *count = count.wrapping_add_signed(change);
        }
    }

    fn place(&mut self, header: Block, parent: Option<Loop>) -> Loop {
        let id = self.headed_by(header).unwrap_or_else(|| {
            self.ids_used += 1;
            Loop::new(self.ids_used - 1)
        });
        let depth = parent.map_or(1, |parent| self.depth(parent) + 1);
        *self.loops.change(id) = LoopData { header: Some(header), parent, depth };
        id
    }

    /// A block on an edge lies in the innermost loop that holds both ends of the edge.
    pub(super) fn note_split(&mut self, function: &Function, block: Block, successor: Block) {
        let holds_a_source =
            |&id: &Loop| function.predecessors(block).any(|block| self.contains(id, block));
        let innermost = self.ancestors(self.innermost(successor)).find(holds_a_source);
        *self.innermost.change(block) = innermost;
    }

    pub(super) fn commit(&mut self) {
        self.loops.commit();
        self.child_counts.commit();
        self.innermost.commit();
    }

    pub(super) fn rollback(&mut self) {
        self.loops.rollback();
        self.child_counts.rollback();
        self.innermost.rollback();
    }
}

/// The top level takes the first key.
fn count_key(parent: Option<Loop>) -> Loop {
    Loop::new(parent.map_or(0, |id| id.index() + 1))
}

/// The number in `line:12`, by which a loop may be named in place of its header.
pub fn line_named(header: &str) -> Option<u32> {
    header.strip_prefix("line:")?.trim().parse().ok()
}

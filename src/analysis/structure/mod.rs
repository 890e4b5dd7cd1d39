//! Structured control flow: the constructs that merge instructions declare, and how they nest (the SPIR-V
//! specification, "Structured Control Flow").
//!
//! ```text
//! head:  OpSelectionMerge %join      The construct is what `head` dominates,
//!        branch to %yes or %no       less what `join` dominates: {head, yes, no}.
//! ```
//!
//! Dominance here is *structural*: claims count as edges. So a header dominates its merge block, and
//! reaches it, even when no path of the program does.

mod flaws;

pub use flaws::Flaw;

use super::{FlowGraph, Loop, LoopForest, depth_first};
use crate::ir::{Block, Dominance, Edge, Function, Map, Opcode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Selection,
    Switch,
    Loop,
}

/// A header, and what it dominates short of its merge block. A construct goes by its header.
#[derive(Clone, Copy)]
pub struct Construct {
    pub kind: Kind,
    pub header: Block,
    pub merge: Block,
}

/// The constructs from an entry block on, up to and including a last block if there is one.
pub struct Structure<'f> {
    function: &'f Function,
    last: Option<Block>,
    /// A construct's blocks stand together, after its header and before its merge block.
    pub order: Vec<Block>,
    places: Map<Block, usize>,
    graph: FlowGraph,
    /// The header of the innermost construct around each block, its own construct aside.
    homes: Map<Block, Block>,
}

fn structural_successors(
    function: &Function,
    block: Block,
    last: Option<Block>,
) -> impl DoubleEndedIterator<Item = Block> {
    let edges = function.outgoing(block).iter().chain(function.claims_of(block).iter().rev());
    edges.filter(move |_| Some(block) != last).map(|&edge| function[edge].to)
}

pub fn structured_order(function: &Function, entry: Block, last: Option<Block>) -> Vec<Block> {
    depth_first(entry, |block| structural_successors(function, block, last)).reverse_postorder()
}

/// The blocks that go with a loop when it is copied. A structured loop takes along those that only
/// break or return, which the natural loop leaves out.
pub fn loop_region(
    function: &Function,
    loops: &LoopForest,
    id: Loop,
    is_structured: bool,
) -> Vec<Block> {
    let header = loops.header(id);
    let Some(merge) = function.merge_block(header).filter(|_| is_structured) else {
        return loops.blocks(function, id);
    };
    let mut blocks = structured_order(function, header, Some(merge));
    blocks.retain(|&block| block != merge);
    blocks
}

impl<'f> Structure<'f> {
    pub fn new(function: &'f Function, entry: Block, last: Option<Block>) -> Self {
        let order = structured_order(function, entry, last);
        let places = order.iter().copied().zip(0..).collect();
        let graph = FlowGraph::new(entry, |block| structural_successors(function, block, last));
        let mut structure = Self { function, last, order, places, graph, homes: Map::default() };
        for index in 1..structure.order.len() {
            let block = structure.order[index];
            let idom = structure.idom(block);
            let is_merge =
                structure.construct(idom).is_some_and(|construct| construct.merge == block);
            let home = if is_merge { structure.home(idom) } else { structure.innermost(idom) };
            structure.homes.extend(home.map(|construct| (block, construct.header)));
        }
        structure
    }

    pub fn contains(&self, block: Block) -> bool {
        self.places.contains_key(&block)
    }

    pub fn comes_before(&self, a: Block, b: Block) -> bool {
        self.places[&a] < self.places[&b]
    }

    /// Whether a path that takes no back edge goes from `from` to `to`.
    pub fn leads_to(&self, from: Block, to: Block) -> bool {
        let onward = |block| {
            let successors = structural_successors(self.function, block, self.last);
            successors
                .filter(move |&next| self.comes_before(block, next) && !self.comes_before(to, next))
        };
        depth_first(from, onward).postorder.contains(&to)
    }

    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        self.contains(block) && self.graph.dominates(dominator, block)
    }

    /// The entry's is the entry.
    pub fn idom(&self, block: Block) -> Block {
        self.graph.idom(block).unwrap_or(block)
    }

    pub fn construct(&self, header: Block) -> Option<Construct> {
        let function = self.function;
        let merge = function.merge_block(header).filter(|_| Some(header) != self.last)?;
        let kind = match function.continue_target(header) {
            Some(_) => Kind::Loop,
            None if function.ends_in(header, Opcode::Switch) => Kind::Switch,
            None => Kind::Selection,
        };
        Some(Construct { kind, header, merge })
    }

    pub fn home(&self, block: Block) -> Option<Construct> {
        self.construct(*self.homes.get(&block)?)
    }

    /// The construct that `block`'s terminator stands in.
    fn innermost(&self, block: Block) -> Option<Construct> {
        self.construct(block).or_else(|| self.home(block))
    }

    /// The constructs around `block`'s terminator, from the inside out.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Construct> {
        std::iter::successors(self.innermost(block), |construct| self.home(construct.header))
    }

    /// The construct that names `block` as its merge block or continue target.
    pub fn claimant(&self, block: Block) -> Option<Construct> {
        let mut headers = self.function[block].claims.iter().map(|&edge| self.function[edge].from);
        self.construct(headers.find(|&header| header != block && self.contains(header))?)
    }

    pub fn is_back_edge(&self, edge: Edge) -> bool {
        self.dominates(self.function[edge].to, self.function[edge].from)
    }

    pub fn forward_edges_into(&self, block: Block) -> Vec<Edge> {
        self.edges_into(block).filter(|&edge| !self.is_back_edge(edge)).collect()
    }

    pub fn back_edges_into(&self, block: Block) -> Vec<Edge> {
        self.edges_into(block).filter(|&edge| self.is_back_edge(edge)).collect()
    }

    /// Only those from within this structure.
    fn edges_into(&self, block: Block) -> impl Iterator<Item = Edge> {
        let is_within = |from| self.contains(from) && Some(from) != self.last;
        self.function[block]
            .incoming
            .iter()
            .copied()
            .filter(move |&edge| is_within(self.function[edge].from))
    }

    /// Whether two or more blocks lead forwards to `block`.
    pub fn is_join(&self, block: Block) -> bool {
        let sources = self.forward_edges_into(block);
        sources.iter().any(|&edge| self.function[edge].from != self.function[sources[0]].from)
    }

    /// The constructs that `edge` leaves on the way to the one that claims its target.
    pub fn crossed_by(&self, edge: Edge) -> impl Iterator<Item = Construct> {
        let goal = self.claimant(self.function[edge].to).filter(|_| !self.is_back_edge(edge));
        let around = self.around(self.function[edge].from);
        around.take_while(move |construct| goal.is_some_and(|goal| goal.header != construct.header))
    }
}

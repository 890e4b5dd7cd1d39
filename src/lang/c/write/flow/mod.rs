//! The function as a graph of simple statements, out of SSA form.
//!
//! 1. [`poison`] finds the operations that may be written as C's own, which are undefined on overflow.
//! 2. [`roles`] decides which instructions are statements, and which are written out at each use.
//! 3. [`webs`] gives variables to the values, and [`nodes`] puts copies on the edges for phis.
//! 4. [`copies`] moves those off the edges where it can.
//! 5. [`reduce`] and [`substitute`] grow the trees, and find `&&`, `||` and `?:`.

mod copies;
mod liveness;
mod nodes;
mod poison;
mod reduce;
mod roles;
mod substitute;
mod webs;

pub use reduce::{absorb_copies, join_conditions};
pub use roles::is_only_a_hint;
pub use webs::{Class, Webs};

use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::tree::{Action, Tree, Usage};
use crate::analysis::{Analyses, depth_first};
use crate::ir::{Block, DataLayout, Function, Inst};

/// Nodes are numbered as blocks are, so that the graph algorithms serve them too.
pub type NodeId = Block;

#[derive(Clone)]
pub struct Flow {
    pub nodes: PrimaryMap<NodeId, Node>,
    pub entry: NodeId,
}

#[derive(Clone, Default)]
pub struct Node {
    pub actions: Vec<Action>,
    pub end: End,
    /// The terminator that `end` stands for.
    pub inst: Option<Inst>,
    /// Nodes are written in this order where the graph leaves a choice. It is that of the blocks.
    pub place: usize,
    /// It stands on an edge, and holds the copies for the phis there.
    pub is_on_edge: bool,
    /// It heads a loop that is known to end, or may be taken to. C assumes that of a loop with a condition.
    pub must_end: bool,
}

#[derive(Clone, Default)]
pub enum End {
    Jump(NodeId),
    /// Targets if true and if false.
    Branch(Tree, [NodeId; 2]),
    /// The first target is the default, and the others belong to the constants.
    Switch(Tree, Vec<Tree>, Vec<NodeId>),
    Return(Option<Tree>),
    #[default]
    Unreachable,
}

pub fn build(function: &Function, layout: &DataLayout) -> (Flow, Webs) {
    let analyses = Analyses::compute(function);
    let order =
        depth_first(function.entry(), |block| function.successors(block)).reverse_postorder();
    let roles = roles::Roles::new(function, &analyses, &order);
    let mut webs = Webs::new(function, &roles, &order);
    let mut flow = nodes::build(function, &analyses, layout, &roles, &mut webs);
    copies::place(&mut flow, function, &analyses, &webs);
    reduce::reduce(&mut flow, &webs);
    (flow, webs)
}

impl End {
    pub fn targets(&self) -> &[NodeId] {
        match self {
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch(_, targets) => targets,
            Self::Switch(.., targets) => targets,
            Self::Return(_) | Self::Unreachable => &[],
        }
    }

    pub fn targets_mut(&mut self) -> &mut [NodeId] {
        match self {
            Self::Jump(target) => std::slice::from_mut(target),
            Self::Branch(_, targets) => targets,
            Self::Switch(.., targets) => targets,
            Self::Return(_) | Self::Unreachable => &mut [],
        }
    }

    pub fn tree(&self) -> Option<&Tree> {
        match self {
            Self::Branch(tree, _) | Self::Switch(tree, ..) | Self::Return(Some(tree)) => Some(tree),
            _ => None,
        }
    }

    pub fn tree_mut(&mut self) -> Option<&mut Tree> {
        match self {
            Self::Branch(tree, _) | Self::Switch(tree, ..) | Self::Return(Some(tree)) => Some(tree),
            _ => None,
        }
    }
}

impl Node {
    pub fn usage(&self) -> Usage {
        let mut usage = self.end.tree().map(Tree::usage).unwrap_or_default();
        self.actions.iter().for_each(|action| usage.add_action(action));
        usage
    }

    /// Where it goes, if that is all that it does.
    pub fn only_jumps(&self) -> Option<NodeId> {
        match self.end {
            End::Jump(target) if self.actions.is_empty() => Some(target),
            _ => None,
        }
    }
}

impl Flow {
    pub fn successors(&self, node: NodeId) -> impl DoubleEndedIterator<Item = NodeId> {
        self.nodes[node].end.targets().iter().copied()
    }

    /// The nodes that can be reached.
    pub fn reverse_postorder(&self) -> Vec<NodeId> {
        depth_first(self.entry, |node| self.successors(node)).reverse_postorder()
    }

    /// One item for each edge from a node that can be reached.
    pub fn predecessors(&self) -> SecondaryMap<NodeId, Vec<NodeId>> {
        let mut predecessors = SecondaryMap::<_, Vec<_>>::new();
        for node in self.reverse_postorder() {
            for next in self.successors(node) {
                predecessors[next].push(node);
            }
        }
        predecessors
    }
}

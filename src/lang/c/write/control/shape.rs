//! Where each node is written.
//!
//! A loop or a switch has one *follow*, where `break` leads. Its exits are walked in source order, each
//! taken into the body and replaced by its successors, until only one is left.
//!
//! ```text
//! while (…) {                 exits: `found = 1` and `end`
//!   if (…) { found = 1; break; }        `found = 1` leads to `end`, so that is the follow
//! }
//! end:
//! ```

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use cranelift_entity::SecondaryMap;

use crate::analysis::FlowGraph;
use crate::ir::{Dominance, Map, Set};
use crate::lang::c::write::flow::{End, Flow, NodeId};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Home {
    /// In the one branch that leads to it.
    #[default]
    Inline,
    /// After the code of its immediate dominator.
    Merge,
    /// A loop or a switch puts it behind itself.
    Follow,
    /// At the end of its loop, where `continue` leads.
    Latch,
    Case,
    /// It only returns, and each jump to it does that instead.
    Nowhere,
}

#[derive(Clone, Copy, Default)]
pub struct LoopShape {
    pub follow: Option<NodeId>,
    pub owns_follow: bool,
    pub latch: Option<NodeId>,
}

pub struct Shape<'f> {
    flow: &'f Flow,
    graph: FlowGraph,
    predecessors: SecondaryMap<NodeId, Vec<NodeId>>,
    /// Only edges that close a cycle go backwards in it.
    order: Vec<NodeId>,
    pub ranks: SecondaryMap<NodeId, usize>,
    pub homes: SecondaryMap<NodeId, Home>,
    /// The merges and the cases that each node immediately dominates, in order.
    pub dependents: SecondaryMap<NodeId, Vec<NodeId>>,
    /// How many nodes each dominates.
    pub sizes: SecondaryMap<NodeId, usize>,
    pub loops: Map<NodeId, LoopShape>,
    /// The follow of each switch that has one of its own.
    pub switches: Map<NodeId, NodeId>,
    /// The header of the innermost loop around each node, of those that have been shaped.
    around: Map<NodeId, NodeId>,
}

impl<'f> Shape<'f> {
    pub fn new(flow: &'f Flow) -> Self {
        let graph = FlowGraph::new(flow.entry, |node| flow.successors(node));
        let (predecessors, order) = (flow.predecessors(), source_order(flow));
        let (ranks, homes, dependents, sizes, loops, switches, around) = Default::default();
        let mut shape = Self {
            flow,
            graph,
            predecessors,
            order: order.clone(),
            ranks,
            homes,
            dependents,
            sizes,
            loops,
            switches,
            around,
        };
        for (rank, &node) in order.iter().enumerate() {
            shape.ranks[node] = rank;
            let forward = shape.predecessors[node]
                .iter()
                .filter(|&&from| !shape.graph.dominates(node, from))
                .count();
            shape.homes[node] = if forward > 1 { Home::Merge } else { Home::Inline };
            if forward < shape.predecessors[node].len() {
                shape.loops.insert(node, LoopShape::default());
            }
        }
        // An outer construct chooses before those within it.
        for &node in &order {
            if shape.loops.contains_key(&node) {
                shape.shape_loop(node);
            }
            if matches!(flow.nodes[node].end, End::Switch(..)) {
                shape.shape_switch(node);
            }
        }
        for &node in order.iter().rev() {
            shape.sizes[node] += 1;
            let Some(dominator) = shape.graph.idom(node) else { continue };
            shape.sizes[dominator] += shape.sizes[node];
            if matches!(shape.homes[node], Home::Merge | Home::Case) {
                shape.dependents[dominator].push(node);
            }
        }
        order.iter().for_each(|&node| shape.dependents[node].reverse());
        shape
    }

    /// The first node from `node` on that does anything.
    pub fn destination(&self, mut node: NodeId) -> NodeId {
        // Two empty nodes may form a cycle with two entries, which has no header.
        for _ in 0..self.order.len() {
            match self.flow.nodes[node].only_jumps() {
                Some(next) if !self.loops.contains_key(&node) => node = next,
                _ => break,
            }
        }
        node
    }

    /// Whether all that it does is return something that may be written twice.
    pub fn only_returns(&self, node: NodeId) -> bool {
        let node = &self.flow.nodes[node];
        node.actions.is_empty()
            && matches!(node.end, End::Return(_) | End::Unreachable)
            && node
                .end
                .tree()
                .is_none_or(|tree| tree.depth() <= 3 && tree.usage().effects.is_empty())
    }

    /// Whether `node` may be written within the construct that `head` begins.
    fn is_free(&self, head: NodeId, node: NodeId) -> bool {
        node != head
            && self.graph.dominates(head, node)
            && matches!(self.homes[node], Home::Inline | Home::Merge)
    }

    /// Puts the successors of `node` among the ranks of the `exits`.
    fn take_in(&mut self, head: NodeId, node: NodeId, exits: &mut BTreeSet<usize>) {
        exits.remove(&self.ranks[node]);
        let is_inner = |&next: &NodeId| {
            self.ranks[next] <= self.ranks[node] && self.ranks[next] > self.ranks[head]
        };
        exits.extend(
            self.flow.successors(node).filter(|next| !is_inner(next)).map(|next| self.ranks[next]),
        );
        if self.homes[node] == Home::Merge && self.only_returns(node) {
            self.homes[node] = Home::Nowhere;
        }
    }

    fn shape_loop(&mut self, header: NodeId) {
        let is_latch = |from: &&NodeId| self.graph.dominates(header, **from);
        let latches = Vec::from_iter(self.predecessors[header].iter().filter(is_latch).copied());
        let (mut body, mut pending) = (Set::from_iter([header]), latches.clone());
        while let Some(node) = pending.pop() {
            if body.insert(node) {
                pending.extend(&self.predecessors[node]);
            }
        }
        let exits = body
            .iter()
            .flat_map(|&node| self.flow.successors(node))
            .filter(|next| !body.contains(next));
        let mut exits = BTreeSet::from_iter(exits.map(|exit| self.ranks[exit]));
        while exits.len() > 1
            && let Some(node) =
                exits.iter().map(|&rank| self.order[rank]).find(|&node| self.is_free(header, node))
        {
            if self.stays_behind(header, node, &exits) {
                break;
            }
            self.take_in(header, node, &mut exits);
        }
        self.around.extend(body.into_iter().map(|node| (node, header)));
        // A return can be written wherever it is needed, so another exit needs `break` more.
        let exits = exits.into_iter().map(|rank| self.order[rank]);
        let follow = exits.rev().min_by_key(|&exit| self.only_returns(self.destination(exit)));
        let owns_follow = follow.is_some_and(|follow| self.is_free(header, follow));
        if let Some(follow) = follow.filter(|_| owns_follow) {
            self.homes[follow] = Home::Follow;
        }
        let latch = match latches[..] {
            [latch] if latch != header && self.homes[latch] == Home::Merge => Some(latch),
            _ => None,
        };
        let latch = latch.filter(|&latch| match self.flow.nodes[latch].end {
            End::Jump(_) => true,
            End::Branch(_, arms) => {
                let leaves = |&arm: &NodeId| {
                    follow.is_some_and(|follow| self.destination(arm) == self.destination(follow))
                };
                self.flow.nodes[header].must_end && arms.iter().any(leaves)
            }
            _ => false,
        });
        if let Some(latch) = latch {
            self.homes[latch] = Home::Latch;
        }
        self.loops.insert(header, LoopShape { follow, owns_follow, latch });
    }

    /// If all other ways out are returns, a `switch` is written after the loop, and so is the rest of an
    /// outer loop. Within, neither `break` nor `continue` would lead where they must.
    fn stays_behind(&self, header: NodeId, node: NodeId, exits: &BTreeSet<usize>) -> bool {
        let mut others = exits.iter().map(|&rank| self.order[rank]).filter(|&exit| exit != node);
        let outer = self.around.get(&header);
        let goes_round = outer.is_some() && self.around.get(&node) == outer;
        (goes_round || matches!(self.flow.nodes[node].end, End::Switch(..)))
            && others.all(|exit| self.only_returns(self.destination(exit)))
    }

    fn shape_switch(&mut self, head: NodeId) {
        let targets = self.flow.nodes[head].end.targets();
        let mut exits = BTreeSet::from_iter(targets.iter().map(|&target| self.ranks[target]));
        let mut has_other_exit = false;
        let follow = loop {
            let count = exits.len();
            exits.retain(|&rank| self.is_free(head, self.order[rank]));
            has_other_exit |= exits.len() < count;
            let Some(node) = exits.first().map(|&rank| self.order[rank]) else { break None };
            // Two cases of an inner switch that share their code do not end this one.
            let sources = &self.predecessors[node];
            let is_merge = self.homes[node] == Home::Merge
                && sources.iter().any(|&from| from == head || from != sources[0]);
            // The default may be where the switch ends, but no other case is.
            let may_follow = if targets[1..].contains(&node) {
                node == targets[0] && is_merge
            } else {
                is_merge || node == targets[0] && !has_other_exit
            };
            if exits.len() == 1 && may_follow {
                break Some(node);
            }
            self.take_in(head, node, &mut exits);
        };
        if let Some(follow) = follow {
            self.homes[follow] = Home::Follow;
            self.switches.insert(head, follow);
        }
        for &target in targets {
            if self.is_free(head, target) && self.graph.idom(target) == Some(head) {
                self.homes[target] = Home::Case;
            }
        }
    }
}

/// The topological order that keeps closest to the source's own.
fn source_order(flow: &Flow) -> Vec<NodeId> {
    let nodes = flow.reverse_postorder();
    let numbers: Map<NodeId, usize> = nodes.iter().copied().zip(0..).collect();
    let forward = |node: NodeId| {
        Vec::from_iter(flow.successors(node).filter(|next| numbers[next] > numbers[&node]))
    };
    let mut waiting = SecondaryMap::<NodeId, usize>::new();
    nodes.iter().flat_map(|&node| forward(node)).for_each(|next| waiting[next] += 1);
    let (mut order, mut ready) = (Vec::new(), BinaryHeap::from([Reverse((0, flow.entry))]));
    while let Some(Reverse((_, node))) = ready.pop() {
        order.push(node);
        for next in forward(node) {
            waiting[next] -= 1;
            if waiting[next] == 0 {
                ready.push(Reverse((flow.nodes[next].place, next)));
            }
        }
    }
    order
}

//! Folds the small patterns of the graph into single nodes, as structural analysis does (Sharir, 1980;
//! for conditions, Cifuentes, *Reverse Compilation Techniques*, 1994).
//!
//! ```text
//! a → b                                 a; b
//! a ? (b ? t : e) : e            →      a && b ? t : e
//! c ? (x = 1) : (x = 2), join           x = c ? 1 : 2, or an `if`
//! ```

use cranelift_entity::SecondaryMap;

use super::substitute::Substitution;
use super::{End, Flow, NodeId, Webs};
use crate::lang::c::write::tree::{Action, Assignment, Tree};

/// Beyond this, a condition or an `if` is left to be written as several.
const DEEPEST: usize = 64;

struct Reducer<'a> {
    flow: &'a mut Flow,
    /// How many edges lead to each node.
    entries: SecondaryMap<NodeId, usize>,
}

pub fn reduce(flow: &mut Flow, webs: &Webs) {
    let mut substitution = Substitution::new(flow, webs);
    loop {
        let (order, mut has_changed) = (flow.reverse_postorder(), false);
        let mut reducer = Reducer::new(flow);
        for &node in &order {
            while reducer.append_successor(node) {}
            substitution.run(&mut reducer.flow.nodes[node]);
        }
        for &node in order.iter().rev() {
            while reducer.join_condition(node, |_| false) {
                has_changed = true;
            }
        }
        // Conditions go first, or `if (a && b)` would come out as two `if`s.
        if has_changed {
            continue;
        }
        for &node in order.iter().rev() {
            if reducer.fold_arms(node, webs, &mut substitution) {
                has_changed = true;
                // A long join can wait for the next round: to append it to each of many nodes is quadratic.
                if reducer.has_short_successor(node) {
                    reducer.append_successor(node);
                    substitution.run(&mut reducer.flow.nodes[node]);
                }
            }
        }
        if !has_changed {
            return;
        }
    }
}

/// Joins conditions that share one of `targets`, even if the second has statements before it:
/// `a && (x = f(), x > 0)`. Returns whether there were any.
pub fn join_conditions(flow: &mut Flow, targets: &[NodeId]) -> bool {
    let (order, mut has_changed) = (flow.reverse_postorder(), false);
    let mut reducer = Reducer::new(flow);
    for node in order.into_iter().rev() {
        while reducer.join_condition(node, |shared| targets.contains(&shared)) {
            has_changed = true;
        }
    }
    has_changed
}

/// Moves copies into the condition before them, on the edges to and from `targets`: `a && (x = y, 1)`.
/// Returns whether there were any.
pub fn absorb_copies(flow: &mut Flow, targets: &[NodeId]) -> bool {
    let mut has_changed = false;
    for node in flow.reverse_postorder() {
        for side in 0..2 {
            let End::Branch(condition, mut arms) = flow.nodes[node].end.clone() else { continue };
            let arm = &flow.nodes[arms[side]];
            let (true, &End::Jump(next)) = (arm.is_on_edge && arms[0] != arms[1], &arm.end) else {
                continue;
            };
            if targets.contains(&node) || targets.contains(&next) {
                let parts = Box::new([
                    condition,
                    Tree::After(arm.actions.clone(), Tree::truth(side == 0).into()),
                ]);
                arms[side] = next;
                flow.nodes[node].end =
                    End::Branch(if side == 0 { Tree::And(parts) } else { Tree::Or(parts) }, arms);
                has_changed = true;
            }
        }
    }
    has_changed
}

impl<'a> Reducer<'a> {
    fn new(flow: &'a mut Flow) -> Self {
        let mut entries = SecondaryMap::new();
        entries[flow.entry] = 1;
        for node in flow.reverse_postorder() {
            flow.successors(node).for_each(|next| entries[next] += 1);
        }
        Self { flow, entries }
    }

    fn has_short_successor(&self, node: NodeId) -> bool {
        self.flow.successors(node).all(|next| self.flow.nodes[next].actions.len() < DEEPEST)
    }

    fn append_successor(&mut self, node: NodeId) -> bool {
        let End::Jump(next) = self.flow.nodes[node].end else { return false };
        if self.entries[next] != 1 || next == node {
            return false;
        }
        let lower = std::mem::take(&mut self.flow.nodes[next]);
        let upper = &mut self.flow.nodes[node];
        upper.is_on_edge = lower.is_on_edge && upper.actions.is_empty();
        upper.actions.extend(lower.actions);
        (upper.end, upper.inst) = (lower.end, lower.inst);
        true
    }

    /// `may_use_comma` is asked about the target that the two conditions share.
    fn join_condition(&mut self, node: NodeId, may_use_comma: impl Fn(NodeId) -> bool) -> bool {
        let nodes = &self.flow.nodes;
        let End::Branch(first, outer) = &nodes[node].end else { return false };
        for (side, inner_side) in [(0, 1), (1, 0), (0, 0), (1, 1)] {
            let (next, shared) = (outer[side], outer[1 - side]);
            let End::Branch(second, inner) = &nodes[next].end else { continue };
            let actions = &nodes[next].actions;
            let may_join = self.entries[next] == 1
                && next != node
                && self.lead_alike(shared, inner[inner_side])
                && (actions.is_empty() || may_use_comma(shared))
                && first.depth().max(second.depth()) < DEEPEST;
            if !may_join {
                continue;
            }
            // The second is turned so that it goes to the shared target on the same outcome as the first.
            let mut second =
                if inner_side == side { second.clone().negated() } else { second.clone() };
            if !actions.is_empty() {
                second = Tree::After(actions.clone(), second.into());
            }
            let (parts, mut targets, dropped) =
                (Box::new([first.clone(), second]), *outer, inner[inner_side]);
            targets[side] = inner[1 - inner_side];
            let gone = if dropped == shared { shared } else { nodes[dropped].end.targets()[0] };
            self.entries[gone] -= 1;
            self.flow.nodes[node].end =
                End::Branch(if side == 0 { Tree::And(parts) } else { Tree::Or(parts) }, targets);
            self.flow.nodes[next] = Default::default();
            return true;
        }
        false
    }

    /// Whether they are one node, or the same copies on two edges to one node.
    fn lead_alike(&self, a: NodeId, b: NodeId) -> bool {
        let (first, second) = (&self.flow.nodes[a], &self.flow.nodes[b]);
        a == b
            || first.is_on_edge
                && second.is_on_edge
                && self.entries[b] == 1
                && first.end.targets() == second.end.targets()
                && first.end.targets().len() == 1
                && first.actions == second.actions
    }

    /// A branch whose arms are straight, and meet again at once, becomes one statement.
    fn fold_arms(&mut self, node: NodeId, webs: &Webs, substitution: &mut Substitution) -> bool {
        let End::Branch(_, targets) = self.flow.nodes[node].end else { return false };
        let beyond = targets.map(|arm| match self.flow.nodes[arm].end {
            End::Jump(next) if self.entries[arm] == 1 && arm != node => Some(next),
            _ => None,
        });
        let join = match beyond {
            _ if targets[0] == targets[1] => targets[0],
            [Some(a), Some(b)] if a == b => a,
            [Some(a), _] if a == targets[1] => a,
            [_, Some(b)] if b == targets[0] => b,
            _ => return false,
        };
        let is_deep = |&arm: &NodeId| {
            arm != join
                && self.flow.nodes[arm].actions.iter().any(|action| action.depth() > DEEPEST / 2)
        };
        if targets.iter().any(is_deep) {
            return false;
        }
        let arms = targets.map(|arm| {
            if arm == join { Vec::new() } else { std::mem::take(&mut self.flow.nodes[arm]).actions }
        });
        self.entries[join] -= 1;
        let node = &mut self.flow.nodes[node];
        let End::Branch(condition, _) = std::mem::replace(&mut node.end, End::Jump(join)) else {
            return false;
        };
        node.actions.push(match [&arms[0][..], &arms[1][..]] {
            [[Action::Assign(yes)], [Action::Assign(no)]]
                if yes.target == no.target
                    && (webs.list[yes.target].is_chosen || !webs.list[yes.target].is_named) =>
            {
                substitution.writes[yes.target] -= 1;
                let value = choice(condition, yes.value.clone(), no.value.clone());
                Action::Assign(Assignment { value, inst: node.inst, ..*yes })
            }
            _ => Action::If { condition, arms, inst: node.inst },
        });
        true
    }
}

fn choice(condition: Tree, yes: Tree, no: Tree) -> Tree {
    let is = |tree: &Tree, holds| *tree == Tree::truth(holds);
    if is(&no, false) {
        Tree::And([condition, yes].into())
    } else if is(&yes, true) {
        Tree::Or([condition, no].into())
    } else if is(&yes, false) {
        Tree::And([condition.negated(), no].into())
    } else if is(&no, true) {
        Tree::Or([condition.negated(), yes].into())
    } else {
        Tree::Choice([condition, yes, no].into())
    }
}

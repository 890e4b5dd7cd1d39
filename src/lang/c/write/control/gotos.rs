//! Two ways to be rid of a `goto`.

use std::collections::BTreeSet;

use super::{Loop, Statement, visit};
use crate::ir::{Map, Set};
use crate::lang::c::write::flow::{End, Flow, Node, NodeId};
use crate::lang::c::write::tree::{Action, Tree};

/// A tail with more statements than this is not written twice.
const LONGEST_TAIL: usize = 3;

#[derive(Default, PartialEq, PartialOrd)]
pub struct Cost {
    gotos: usize,
    wrappers: usize,
}

/// Gives each edge into a short tail its own copy of that. It holds no load and no call, since those are
/// written only once. Returns whether there was any.
pub fn duplicate_tails(flow: &mut Flow, targets: &[NodeId]) -> bool {
    let (predecessors, mut has_changed) = (flow.predecessors(), false);
    let numbers: Map<NodeId, usize> = flow.reverse_postorder().into_iter().zip(0..).collect();
    for &target in BTreeSet::from_iter(targets) {
        let tail = flow.nodes[target].clone();
        let is_simple =
            |action: &Action| matches!(action, Action::Assign(_)) && action.depth() <= 3;
        let is_short = tail.actions.len() <= LONGEST_TAIL
            && tail.actions.iter().all(is_simple)
            && tail.usage().effects.is_empty();
        let is_reached_forwards =
            predecessors[target].iter().all(|from| numbers[from] < numbers[&target]);
        let goes_on = match tail.end {
            End::Jump(next) => numbers.get(&next) > numbers.get(&target),
            End::Return(_) => true,
            _ => false,
        };
        if !(is_short && is_reached_forwards && goes_on) {
            continue;
        }
        for &from in BTreeSet::from_iter(&predecessors[target]) {
            let place = flow.nodes[from].place + 1;
            let copy = flow.nodes.push(Node { place, ..tail.clone() });
            flow.nodes[from]
                .end
                .targets_mut()
                .iter_mut()
                .filter(|to| **to == target)
                .for_each(|to| *to = copy);
        }
        has_changed |= predecessors[target].len() > 1;
    }
    has_changed
}

/// A `goto` that only skips the rest of some statements becomes a `break` from a `do … while (0)`
/// around them. Labels that nothing needs then go.
pub fn replace_by_breaks(body: &mut Vec<Statement>) -> Cost {
    let mut cost = Cost::default();
    drop_unused_labels(body);
    wrap(body, None, &mut cost);
    cost.gotos = drop_unused_labels(body);
    cost
}

/// Returns how many `goto`s there are.
fn drop_unused_labels(body: &mut Vec<Statement>) -> usize {
    fn keep_only(list: &mut Vec<Statement>, used: &Set<NodeId>) {
        list.retain(
            |statement| !matches!(statement, Statement::Label(node) if !used.contains(node)),
        );
        list.iter_mut().flat_map(Statement::lists_mut).for_each(|inner| keep_only(inner, used));
    }
    let mut targets = Vec::new();
    visit(body, &mut |statement| {
        if let Statement::Goto(target) = statement {
            targets.push(*target);
        }
    });
    keep_only(body, &targets.iter().copied().collect());
    targets.len()
}

/// `after` is the label that control meets when it runs off the end of `list`, if any.
fn wrap(list: &mut Vec<Statement>, after: Option<NodeId>, cost: &mut Cost) {
    let mut end = list.len();
    while end > 0 {
        let label = match list.get(end) {
            Some(&Statement::Label(label)) => Some(label),
            Some(_) => None,
            None => after,
        };
        let is_if = matches!(list[end - 1], Statement::If { .. });
        for inner in list[end - 1].lists_mut() {
            wrap(inner, label.filter(|_| is_if), cost);
        }
        if let Some(label) = label
            && let Some(start) = list[..end].iter().position(|statement| jumps_to(statement, label))
            && !matches!(list[start..end], [Statement::Goto(_)])
            && !list[start..end].iter().any(|statement| statement.breaks() || statement.continues())
        {
            let mut body = Vec::from_iter(list.drain(start..end));
            turn_into_breaks(&mut body, label);
            list.insert(
                start,
                Statement::Loop(Loop { body, bottom: Some(Tree::truth(false)), ..Loop::default() }),
            );
            cost.wrappers += 1;
            // What is now within the new loop has not been looked at yet.
            end = start + 1;
            continue;
        }
        end -= 1;
    }
}

/// From where a `break` would not be caught by a loop or a switch on the way.
fn jumps_to(statement: &Statement, label: NodeId) -> bool {
    match statement {
        Statement::Goto(target) => *target == label,
        Statement::If { arms, .. } => arms.iter().flatten().any(|inner| jumps_to(inner, label)),
        _ => false,
    }
}

fn turn_into_breaks(list: &mut [Statement], label: NodeId) {
    for statement in list {
        match statement {
            Statement::Goto(target) if *target == label => *statement = Statement::Break,
            Statement::If { arms, .. } => {
                arms.iter_mut().for_each(|arm| turn_into_breaks(arm, label))
            }
            _ => {}
        }
    }
}

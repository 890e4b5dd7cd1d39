//! Forward substitution: a temporary that is used once is replaced by its tree.
//!
//! ```text
//! t = a[i];  u = t * 2;  s = s + u;      →      s = s + a[i] * 2;
//! ```
//!
//! The tree then runs later, and in no set order with the rest of its statement. So it must not pass, or
//! stand beside, anything that changes what it reads or sees what it changes.

use cranelift_entity::SecondaryMap;

use super::{Flow, Node, Webs};
use crate::ir::{BinaryOp, Effects, Opcode};
use crate::lang::c::write::tree::{Action, Assignment, Tree, Usage, Web};

/// A temporary is looked for among so many statements before its use.
const FURTHEST: usize = 48;
const DEEPEST_TREE: usize = 24;

pub struct Substitution<'a> {
    webs: &'a Webs,
    /// How often each web is read and written, in the whole function.
    pub reads: SecondaryMap<Web, u32>,
    pub writes: SecondaryMap<Web, u32>,
}

impl<'a> Substitution<'a> {
    pub fn new(flow: &Flow, webs: &'a Webs) -> Self {
        let mut substitution =
            Self { webs, reads: SecondaryMap::new(), writes: SecondaryMap::new() };
        for node in flow.reverse_postorder() {
            let usage = flow.nodes[node].usage();
            usage.reads.into_iter().for_each(|web| substitution.reads[web] += 1);
            usage.writes.into_iter().for_each(|web| substitution.writes[web] += 1);
        }
        substitution
    }

    pub fn run(&mut self, node: &mut Node) {
        let mut done = Vec::new();
        for mut action in std::mem::take(&mut node.actions) {
            self.fill(action.tree_mut(), &mut done);
            if self.find_update(action.tree_mut()) {
                self.fill(action.tree_mut(), &mut done);
            }
            done.push(action);
        }
        if let Some(tree) = node.end.tree_mut() {
            self.fill(tree, &mut done);
        }
        node.actions = done;
    }

    /// Moves into `tree` what it can of the statements `before` it, the last first.
    fn fill(&mut self, tree: &mut Tree, before: &mut Vec<Action>) {
        let wanted = tree.usage().reads;
        for index in (before.len().saturating_sub(FURTHEST)..before.len()).rev() {
            let Action::Assign(Assignment { target, value, .. }) = &before[index] else { continue };
            let is_single = self.reads[*target] == 1 && self.writes[*target] == 1;
            if !is_single || self.webs.list[*target].is_named || !wanted.contains(target) {
                continue;
            }
            let (moved, mut passed) = (value.usage(), Usage::default());
            before[index + 1..].iter().for_each(|action| passed.add_action(action));
            let is_allocation = value
                .operation()
                .is_some_and(|operation| matches!(operation.opcode, Opcode::Alloca(_)));
            if let Some(path) = path_to(tree, *target, moved.acts(), &mut passed)
                && !is_allocation
                && !self.conflict(&moved, &passed)
                && path.len() + value.depth() <= DEEPEST_TREE
                && let Action::Assign(assignment) = before.remove(index)
            {
                let leaf = path
                    .into_iter()
                    .rev()
                    .fold(&mut *tree, |tree, child| &mut tree.children_mut()[child]);
                *leaf = assignment.value;
            }
        }
    }

    fn conflict(&self, a: &Usage, b: &Usage) -> bool {
        let touches = |usage: &Usage| !usage.effects.is_empty();
        let changes = |usage: &Usage| !Effects::READS.contains(usage.effects);
        changes(a) && touches(b)
            || changes(b) && touches(a)
            || self.webs.meet(&a.reads, &b.writes)
            || self.webs.meet(&a.writes, &b.reads)
            || self.webs.meet(&a.writes, &b.writes)
    }

    /// In `x = x + e` the address of `x` need be written only once. Returns whether it was so.
    fn find_update(&mut self, tree: &mut Tree) -> bool {
        use BinaryOp::*;
        let Tree::Operation(store) = tree else { return false };
        let (Opcode::Store, [Tree::Operation(update), address]) =
            (&store.opcode, &mut store.operands[..])
        else {
            return false;
        };
        // These need no cast on their left, whatever the types.
        let is_plain = match update.opcode {
            Opcode::Binary(Add | Mul | And | Or | Xor | Sub) => update.ty.int_bits() >= Some(32),
            Opcode::FloatBinary(op) => op != crate::ir::FloatOp::Rem,
            _ => false,
        };
        if is_plain
            && let Tree::Operation(load) = &mut update.operands[0]
            && load.opcode == Opcode::Load
            && load.effects == Effects::READS
            && store.effects == Effects::WRITES
            && load.operands[0] == *address
            && address.usage().effects.is_empty()
        {
            address.usage().reads.into_iter().for_each(|web| self.reads[web] -= 1);
            load.operands[0] = Tree::Updated;
            return true;
        }
        false
    }
}

/// The children that lead to the read of `web`, the innermost first. What may run before it there is
/// added to `passed`. None if something that `must_run` would run only sometimes.
fn path_to(tree: &Tree, web: Web, must_run: bool, passed: &mut Usage) -> Option<Vec<usize>> {
    let is_in_order = match tree {
        Tree::Read(read, _) => return (*read == web).then(Vec::new),
        Tree::After(..) => return None,
        Tree::And(_) | Tree::Or(_) | Tree::Choice(_) => true,
        _ => false,
    };
    // C's `&&`, `||` and `?:` are also how a `select`, and an operation on truth values, are written.
    let may_skip = tree.operation().is_some_and(|operation| {
        operation.opcode == Opcode::Select
            || matches!(operation.opcode, Opcode::Binary(_)) && operation.ty.int_bits() == Some(1)
    });
    let children = tree.children();
    let tried = if is_in_order || may_skip && must_run { 1 } else { children.len() };
    let (index, mut path) = (0..tried)
        .find_map(|index| Some((index, path_to(&children[index], web, must_run, passed)?)))?;
    if !is_in_order {
        let siblings = children.iter().enumerate().filter(|&(other, _)| other != index);
        siblings.for_each(|(_, sibling)| passed.add_tree(sibling));
    }
    path.push(index);
    Some(path)
}

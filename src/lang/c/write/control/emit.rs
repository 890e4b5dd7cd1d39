//! Writes the nodes where their [shape](super::shape) puts them, and each edge as the plainest jump.

use super::shape::{Home, LoopShape, Shape};
use super::{Case, Loop, Statement, falls_through};
use crate::error::{Error, Result};
use crate::ir::Function;
use crate::lang::c::write::flow::{End, Flow, NodeId};
use crate::lang::c::write::tree::{Action, Tree};

/// Below this many `if`s, the rest of a path is no longer nested in the next.
const DEEPEST_PLEASANT: usize = 24;
const DEEPEST: usize = 200;
/// Of two arms, the one that the source has first is written first, unless it has more nodes than this.
const LARGEST_FIRST_ARM: usize = 40;

/// Where control goes without a `goto`.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    next: Option<NodeId>,
    on_break: Option<NodeId>,
    on_continue: Option<NodeId>,
    /// How far the text is indented, and how far the calls are nested.
    indentation: usize,
    depth: usize,
}

#[derive(Default)]
pub struct Troubles {
    /// Where `goto`s lead.
    pub targets: Vec<NodeId>,
    /// Those, and the nodes that they jump over.
    pub nearby: Vec<NodeId>,
}

struct Emitter<'a> {
    function: &'a Function,
    flow: &'a Flow,
    shape: Shape<'a>,
    troubles: Troubles,
    is_too_deep: bool,
}

pub fn emit(function: &Function, flow: &Flow) -> Result<(Vec<Statement>, Troubles)> {
    let mut emitter = Emitter {
        function,
        flow,
        shape: Shape::new(flow),
        troubles: Troubles::default(),
        is_too_deep: false,
    };
    let body = emitter.list(flow.entry, false, Surroundings::default());
    if emitter.is_too_deep {
        let message =
            format!("as C, `{}` would be nested past the limit of {DEEPEST} levels", function.name);
        return Err(Error::new("too-large", message));
    }
    Ok((body, emitter.troubles))
}

impl Surroundings {
    fn deeper(self) -> Self {
        Self { indentation: self.indentation + 1, depth: self.depth + 1, ..self }
    }
}

impl Emitter<'_> {
    /// The code of `first`, and of all that is written behind it. If it `is_in_own_loop`, its loop has been opened.
    fn list(
        &mut self,
        first: NodeId,
        mut is_in_own_loop: bool,
        outer: Surroundings,
    ) -> Vec<Statement> {
        let (mut out, mut pending) = (Vec::new(), vec![first]);
        self.is_too_deep |= outer.depth > DEEPEST;
        while let Some(node) = pending.pop().filter(|_| !self.is_too_deep) {
            if !std::mem::take(&mut is_in_own_loop) {
                out.push(Statement::Label(node));
                if let Some(&shape) = self.shape.loops.get(&node) {
                    self.write_loop(node, shape, &mut pending, outer, &mut out);
                    continue;
                }
            }
            let data = &self.flow.nodes[node];
            out.extend(data.actions.iter().map(statement));
            match data.end {
                End::Switch(..) => pending.extend(self.shape.switches.get(&node)),
                _ => pending.extend(self.shape.dependents[node].iter().rev()),
            }
            let around = Surroundings { next: pending.last().copied().or(outer.next), ..outer };
            let onward = match &data.end {
                End::Jump(target) => Some(*target),
                End::Branch(condition, targets) => {
                    self.write_branch(node, condition, *targets, around, &mut out)
                }
                End::Switch(selector, constants, targets) => {
                    let cases = self.cases(node, constants, targets, around);
                    out.push(Statement::Switch {
                        selector: selector.clone(),
                        cases,
                        inst: data.inst,
                    });
                    None
                }
                _ => {
                    out.push(self.exit(node));
                    None
                }
            };
            match onward {
                Some(target) if self.is_inline(node, target) => pending.push(target),
                Some(target) => out.extend(self.jump(target, around)),
                None => {}
            }
        }
        out
    }

    fn is_inline(&self, from: NodeId, to: NodeId) -> bool {
        self.shape.homes[to] == Home::Inline && self.shape.ranks[to] > self.shape.ranks[from]
    }

    fn exit(&self, node: NodeId) -> Statement {
        match &self.flow.nodes[node].end {
            End::Return(result) => Statement::Return(result.clone(), self.flow.nodes[node].inst),
            _ => Statement::Unreachable,
        }
    }

    /// None if control gets there by itself.
    fn jump(&mut self, target: NodeId, around: Surroundings) -> Option<Statement> {
        let goal = self.shape.destination(target);
        let leads_there =
            |way: Option<NodeId>| way.is_some_and(|way| self.shape.destination(way) == goal);
        if self.shape.homes[goal] == Home::Nowhere {
            Some(self.exit(goal))
        } else if leads_there(around.next) {
            None
        } else if leads_there(around.on_break) {
            Some(Statement::Break)
        } else if leads_there(around.on_continue) {
            Some(Statement::Continue)
        } else if self.shape.only_returns(goal) {
            Some(self.exit(goal))
        } else {
            self.troubles.targets.push(goal);
            self.troubles.nearby.extend([goal, target].into_iter().chain(around.next));
            Some(Statement::Goto(goal))
        }
    }

    fn arm(&mut self, from: NodeId, to: NodeId, around: Surroundings) -> Vec<Statement> {
        if self.is_inline(from, to) {
            self.list(to, false, around)
        } else {
            Vec::from_iter(self.jump(to, around))
        }
    }

    /// If the first arm never falls through, the other needs no `else`. Then its target is returned.
    fn write_branch(
        &mut self,
        node: NodeId,
        condition: &Tree,
        targets: [NodeId; 2],
        around: Surroundings,
        out: &mut Vec<Statement>,
    ) -> Option<NodeId> {
        let turn = |target: NodeId| {
            let size = if self.is_inline(node, target) { self.shape.sizes[target] } else { 0 };
            (size > 0, size.max(LARGEST_FIRST_ARM), self.shape.ranks[target])
        };
        let is_swapped = turn(targets[1]) < turn(targets[0]);
        let [first, second] = if is_swapped { [targets[1], targets[0]] } else { targets };
        let (condition, inst) = (
            if is_swapped { condition.clone().negated() } else { condition.clone() },
            self.flow.nodes[node].inst,
        );

        let is_deep = around.indentation > DEEPEST_PLEASANT || around.depth > DEEPEST * 3 / 4;
        let next = around.next.filter(|_| !is_deep || !self.is_inline(node, second));
        let arm = self.arm(node, first, Surroundings { next, ..around.deeper() });
        if !falls_through(&arm) {
            out.push(Statement::If { condition, arms: [arm, Vec::new()], inst });
            return Some(second);
        }
        let is_else_if = !arm.is_empty() && self.flow.nodes[second].actions.is_empty();
        let indentation = around.indentation + usize::from(!is_else_if);
        let other = self.arm(node, second, Surroundings { indentation, ..around.deeper() });
        out.push(Statement::If { condition, arms: [arm, other], inst });
        None
    }

    fn write_loop(
        &mut self,
        header: NodeId,
        shape: LoopShape,
        pending: &mut Vec<NodeId>,
        outer: Surroundings,
        out: &mut Vec<Statement>,
    ) {
        let again = shape.latch.or(Some(header));
        let inner = Surroundings {
            next: again,
            on_break: shape.follow,
            on_continue: again,
            ..outer.deeper()
        };
        let data = &self.flow.nodes[header];
        let name = self.function[self.function.root_block(header)].name.to_string();
        let (body, was_while) = (self.list(header, true, inner), name.starts_with("while"));
        let mut result =
            Loop { body, inst: data.inst, must_end: data.must_end, was_while, ..Loop::default() };
        if let Some(latch) = shape.latch {
            self.close_loop(&mut result, header, latch);
        }
        out.push(Statement::Loop(result));
        match shape.follow {
            Some(follow) if shape.owns_follow => pending.push(follow),
            Some(follow) => out.extend(self.jump(
                follow,
                Surroundings { next: pending.last().copied().or(outer.next), ..outer },
            )),
            None => {}
        }
    }

    /// If `continue` leads to the latch, that must be a `for`'s step or a `do`'s condition.
    fn close_loop(&mut self, result: &mut Loop, header: NodeId, latch: NodeId) {
        let data = &self.flow.nodes[latch];
        let again = match &data.end {
            End::Branch(condition, [to, _]) if *to == header => Some(condition.clone()),
            End::Branch(condition, _) => Some(condition.clone().negated()),
            _ => None,
        };
        let is_continued = result.body.iter().any(Statement::continues);
        result.body.push(Statement::Label(latch));
        match again {
            None if is_continued => result.step = data.actions.clone(),
            Some(again) if is_continued && !data.actions.is_empty() => {
                result.bottom = Some(Tree::After(data.actions.clone(), again.into()))
            }
            _ => {
                result.body.extend(data.actions.iter().map(statement));
                result.bottom = again;
            }
        }
    }

    fn cases(
        &mut self,
        head: NodeId,
        constants: &[Tree],
        targets: &[NodeId],
        around: Surroundings,
    ) -> Vec<Case> {
        let inner = Surroundings { next: None, on_break: around.next, ..around.deeper() };
        let labels_of = |target: NodeId| {
            let own = constants.iter().zip(&targets[1..]).filter(|&(_, &to)| to == target);
            Vec::from_iter(
                own.map(|(constant, _)| Some(constant.clone()))
                    .chain((targets[0] == target).then_some(None)),
            )
        };
        let (sections, mut cases) = (self.shape.dependents[head].clone(), Vec::new());
        for (index, &section) in sections.iter().enumerate() {
            let body = self.list(
                section,
                false,
                Surroundings { next: sections.get(index + 1).copied(), ..inner },
            );
            cases.push(Case { labels: labels_of(section), body });
        }
        let mut others =
            Vec::from_iter(targets.iter().copied().filter(|target| !sections.contains(target)));
        others.sort_unstable();
        others.dedup();
        for target in others {
            let body = Vec::from_iter(self.jump(target, inner));
            // Without a default, all other values leave the switch anyway.
            if target != targets[0] || !matches!(body[..], [Statement::Break]) {
                cases.push(Case { labels: labels_of(target), body });
            }
        }
        cases
    }
}

fn statement(action: &Action) -> Statement {
    match action {
        Action::If { condition, arms, inst } => {
            let arms = arms.each_ref().map(|arm| arm.iter().map(statement).collect());
            Statement::If { condition: condition.clone(), arms, inst: *inst }
        }
        simple => Statement::Do(simple.clone()),
    }
}

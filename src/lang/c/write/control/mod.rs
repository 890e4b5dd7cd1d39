//! From a graph to nested statements, after Ramsey, "Beyond Relooper" (2022).
//!
//! Each node is written once. One that has a single way in stands in the branch that leads to it. One
//! where paths merge follows the code of its immediate dominator. An edge is then a fall-through, `break`,
//! `continue` or, failing those, `goto`.
//!
//! WebAssembly, for which the method was made, can leave any number of constructs at once, and C only
//! one. So [`shape`] also chooses where each loop and switch is left for, and the `goto`s that remain are
//! removed where a small change to the graph, or a `do … while (0)`, will do.

mod emit;
mod gotos;
mod shape;
mod tidy;

use super::flow::{Flow, NodeId, Webs, absorb_copies, join_conditions};
use super::tree::{Action, Tree};
use crate::error::Result;
use crate::ir::{Function, Inst};

/// How often the graph is changed to be rid of a `goto`.
const MOST_ATTEMPTS: usize = 8;

/// Each `inst` is the terminator that it stands for.
#[derive(Clone)]
pub enum Statement {
    /// An assignment, or an expression for its effect.
    Do(Action),
    If {
        condition: Tree,
        arms: [Vec<Statement>; 2],
        inst: Option<Inst>,
    },
    Loop(Loop),
    Switch {
        selector: Tree,
        cases: Vec<Case>,
        inst: Option<Inst>,
    },
    Return(Option<Tree>, Option<Inst>),
    Break,
    Continue,
    Goto(NodeId),
    Label(NodeId),
    Unreachable,
}

#[derive(Clone, Default)]
pub struct Loop {
    /// The conditions before and after the body. It has at most one of them.
    pub top: Option<Tree>,
    pub bottom: Option<Tree>,
    /// The first and the last clause of a `for`.
    pub start: Vec<Action>,
    pub step: Vec<Action>,
    pub body: Vec<Statement>,
    pub inst: Option<Inst>,
    /// It may have a condition. See [`Node::must_end`](super::flow::Node).
    must_end: bool,
    /// The source has it as a `while`.
    was_while: bool,
}

#[derive(Clone)]
pub struct Case {
    /// None is `default`.
    pub labels: Vec<Option<Tree>>,
    pub body: Vec<Statement>,
}

impl Statement {
    pub fn lists(&self) -> Vec<&Vec<Statement>> {
        match self {
            Self::If { arms, .. } => arms.iter().collect(),
            Self::Loop(inner) => vec![&inner.body],
            Self::Switch { cases, .. } => cases.iter().map(|case| &case.body).collect(),
            _ => Vec::new(),
        }
    }

    pub fn lists_mut(&mut self) -> Vec<&mut Vec<Statement>> {
        match self {
            Self::If { arms, .. } => arms.iter_mut().collect(),
            Self::Loop(inner) => vec![&mut inner.body],
            Self::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it holds a `continue` for the loop around it.
    fn continues(&self) -> bool {
        match self {
            Self::Continue => true,
            Self::Loop(_) => false,
            _ => self.lists().into_iter().flatten().any(Self::continues),
        }
    }

    /// Whether it holds a `break` for the loop or the switch around it.
    fn breaks(&self) -> bool {
        match self {
            Self::Break => true,
            Self::If { arms, .. } => arms.iter().flatten().any(Self::breaks),
            _ => false,
        }
    }
}

/// Whether control may run off the end of `list`.
fn falls_through(list: &[Statement]) -> bool {
    use Statement::*;
    match list.last() {
        Some(Return(..) | Break | Continue | Goto(_) | Unreachable) => false,
        Some(If { arms, .. }) => arms.iter().any(|arm| falls_through(arm)),
        _ => true,
    }
}

pub fn visit(list: &[Statement], see: &mut impl FnMut(&Statement)) {
    for statement in list {
        see(statement);
        statement.lists().into_iter().for_each(|inner| visit(inner, see));
    }
}

pub fn structure(function: &Function, mut flow: Flow, webs: &Webs) -> Result<Vec<Statement>> {
    let mut best: Option<(gotos::Cost, Vec<Statement>)> = None;
    for _ in 0..MOST_ATTEMPTS {
        let (mut body, troubles) = emit::emit(function, &flow)?;
        let cost = gotos::replace_by_breaks(&mut body);
        if best.as_ref().is_none_or(|(least, _)| cost < *least) {
            best = Some((cost, body));
        }
        let has_changed = gotos::duplicate_tails(&mut flow, &troubles.targets)
            || join_conditions(&mut flow, &troubles.nearby)
            || absorb_copies(&mut flow, &troubles.nearby);
        if !has_changed {
            break;
        }
    }
    let (_, mut body) = best.expect("there was an attempt");
    tidy::tidy(&mut body, webs);
    Ok(body)
}

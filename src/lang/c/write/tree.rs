//! Expression trees and simple statements, out of SSA form but still in the IR's own operations.

use cranelift_entity::entity_impl;

use crate::ir::{Constant, Effects, Flags, Function, Inst, Opcode, Type, TypeKind, Typed, Value};

/// SSA values that phis tie together, and that one variable can hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Web(u32);
entity_impl!(Web, "web");

#[derive(Clone, PartialEq)]
pub enum Tree {
    /// A variable, and the SSA value that it holds here.
    Read(Web, Value),
    /// The address of a variable that lives in memory.
    Slot(Value),
    Constant(Typed),
    /// Within `x += e`, the address of `x`.
    Updated,
    Operation(Box<Operation>),
    Not(Box<Tree>),
    And(Box<[Tree; 2]>),
    Or(Box<[Tree; 2]>),
    /// A condition, and two arms of which only one is evaluated.
    Choice(Box<[Tree; 3]>),
    /// C's comma.
    After(Vec<Action>, Box<Tree>),
}

#[derive(Clone, PartialEq)]
pub struct Operation {
    pub opcode: Opcode,
    pub flags: Flags,
    pub effects: Effects,
    /// Of its result. For a store, of what it stores.
    pub ty: Type,
    pub operands: Vec<Tree>,
    /// None within a constant.
    pub inst: Option<Inst>,
    /// It is not poison in any run of the input that is defined.
    pub is_defined: bool,
}

#[derive(Clone, PartialEq)]
pub enum Action {
    Assign(Assignment),
    Perform(Tree),
    /// `inst` is the branch.
    If {
        condition: Tree,
        arms: [Vec<Action>; 2],
        inst: Option<Inst>,
    },
}

#[derive(Clone, PartialEq)]
pub struct Assignment {
    pub target: Web,
    /// The SSA value that the variable then holds.
    pub result: Value,
    pub value: Tree,
    pub inst: Option<Inst>,
}

impl Tree {
    /// A constant expression becomes operations.
    pub fn of_constant(typed: Typed) -> Self {
        let Constant::Expression(expression) = typed.constant else { return Self::Constant(typed) };
        Self::Operation(Box::new(Operation {
            opcode: expression.opcode,
            flags: expression.flags | Flags::IN_BOUNDS,
            effects: Effects::empty(),
            ty: typed.ty,
            operands: expression.operands.into_iter().map(Self::of_constant).collect(),
            inst: None,
            is_defined: true,
        }))
    }

    pub fn truth(holds: bool) -> Self {
        let ty = Type::new("i1", TypeKind::Int { bits: 1 });
        Self::Constant(Typed { ty, constant: Constant::Int(holds.into()) })
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Not(inner) => *inner,
            other => Self::Not(other.into()),
        }
    }

    /// None for a truth value that control flow yields.
    pub fn ty<'a>(&'a self, function: &'a Function) -> Option<&'a Type> {
        match self {
            Self::Read(_, value) | Self::Slot(value) => Some(&function[*value].ty),
            Self::Constant(typed) => Some(&typed.ty),
            Self::Operation(operation) => Some(&operation.ty),
            Self::Choice(parts) => parts[1].ty(function),
            Self::After(_, last) => last.ty(function),
            Self::Updated | Self::Not(_) | Self::And(_) | Self::Or(_) => None,
        }
    }

    pub fn operation(&self) -> Option<&Operation> {
        if let Self::Operation(operation) = self { Some(operation) } else { None }
    }

    /// The bits of an integer constant.
    pub fn bits(&self) -> Option<u128> {
        match self {
            Self::Constant(Typed { constant: Constant::Int(bits), .. }) => Some(*bits),
            Self::Constant(Typed { constant: Constant::Zero, ty }) => ty.int_bits().map(|_| 0),
            _ => None,
        }
    }

    /// All but those within the actions of a comma.
    pub fn children(&self) -> &[Self] {
        match self {
            Self::Operation(operation) => &operation.operands,
            Self::Not(only) | Self::After(_, only) => std::slice::from_ref(only),
            Self::And(pair) | Self::Or(pair) => &pair[..],
            Self::Choice(parts) => &parts[..],
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Operation(operation) => &mut operation.operands,
            Self::Not(only) | Self::After(_, only) => std::slice::from_mut(only),
            Self::And(pair) | Self::Or(pair) => &mut pair[..],
            Self::Choice(parts) => &mut parts[..],
            _ => &mut [],
        }
    }

    pub fn depth(&self) -> usize {
        let within = match self {
            Self::After(actions, _) => actions.iter().map(Action::depth).max(),
            _ => None,
        };
        1 + self.children().iter().map(Self::depth).chain(within).max().unwrap_or(0)
    }

    pub fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        usage.add_tree(self);
        usage
    }
}

impl Action {
    pub fn depth(&self) -> usize {
        match self {
            Self::Assign(Assignment { value: tree, .. }) | Self::Perform(tree) => tree.depth(),
            Self::If { condition, arms, .. } => {
                1 + arms.iter().flatten().map(Self::depth).fold(condition.depth(), usize::max)
            }
        }
    }

    /// What is evaluated first, whatever else happens.
    pub fn tree_mut(&mut self) -> &mut Tree {
        match self {
            Self::Assign(Assignment { value: tree, .. })
            | Self::Perform(tree)
            | Self::If { condition: tree, .. } => tree,
        }
    }

    pub fn inst(&self) -> Option<Inst> {
        match self {
            Self::Assign(Assignment { inst, .. }) | Self::If { inst, .. } => *inst,
            Self::Perform(tree) => tree.operation()?.inst,
        }
    }

    pub fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        usage.add_action(self);
        usage
    }
}

/// All that some code may read and write.
#[derive(Clone, Default)]
pub struct Usage {
    /// Once for each time.
    pub reads: Vec<Web>,
    pub writes: Vec<Web>,
    pub effects: Effects,
}

impl Usage {
    pub fn add_tree(&mut self, tree: &Tree) {
        match tree {
            Tree::Read(web, _) => self.reads.push(*web),
            Tree::Operation(operation) => self.effects |= operation.effects,
            Tree::After(actions, _) => actions.iter().for_each(|action| self.add_action(action)),
            _ => {}
        }
        for child in tree.children() {
            self.add_tree(child);
        }
    }

    pub fn add_action(&mut self, action: &Action) {
        match action {
            Action::Assign(assignment) => {
                self.writes.push(assignment.target);
                self.add_tree(&assignment.value);
            }
            Action::Perform(tree) => self.add_tree(tree),
            Action::If { condition, arms, .. } => {
                self.add_tree(condition);
                arms.iter().flatten().for_each(|action| self.add_action(action));
            }
        }
    }

    /// Whether it does more than yield a value.
    pub fn acts(&self) -> bool {
        !self.writes.is_empty() || !Effects::READS.contains(self.effects)
    }
}

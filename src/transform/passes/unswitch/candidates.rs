//! The conditions in a loop that could be tested before it.

use super::derived;
use crate::analysis::Loop;
use crate::ir::{BinaryOp, Block, Edge, Flags, Function, Inst, Opcode, Predicate, Set, Value};
use crate::transform::toolkit::Editor;

#[derive(Clone)]
pub struct Candidate {
    /// The branch, switch, select or guard.
    pub inst: Inst,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    /// Its whole condition is invariant.
    Whole,
    /// Its condition is an and-tree or an or-tree. Any of these leaves, by being `deciding`, decides it.
    Leaves { leaves: Vec<Value>, deciding: bool },
    /// Its condition is computed by `slice` from memory. Once it is `lasting`, the loop leaves that alone.
    Memory { slice: Vec<Inst>, lasting: bool },
    /// It repeats an earlier exit test with another bound, and takes `stay` if the bounds are in this order.
    Implied { order: Predicate, bounds: [Value; 2], stay: Edge },
}

impl Candidate {
    pub fn condition(&self, function: &Function) -> Value {
        condition_of(function, self.inst).expect("a candidate has a condition")
    }

    /// The values that the test before the loop looks at.
    pub fn inputs(&self, function: &Function) -> Vec<Value> {
        match &self.kind {
            Kind::Whole | Kind::Memory { .. } => vec![self.condition(function)],
            Kind::Leaves { leaves, .. } => leaves.clone(),
            Kind::Implied { bounds, .. } => bounds.to_vec(),
        }
    }

    /// The value by which a user asks for it.
    pub fn handle(&self, function: &Function) -> Value {
        match &self.kind {
            Kind::Leaves { leaves, .. } => leaves[0],
            _ => self.condition(function),
        }
    }

    /// The edge that it is sure to take in the copy, unless its whole condition is known there.
    pub fn decided_edge(&self, function: &Function) -> Option<Edge> {
        match self.kind {
            Kind::Whole => None,
            Kind::Leaves { deciding: outcome, .. } | Kind::Memory { lasting: outcome, .. } => {
                (function[self.inst].opcode == Opcode::Branch)
                    .then(|| function[self.inst].edge_if(outcome))
            }
            Kind::Implied { stay, .. } => Some(stay),
        }
    }
}

/// An `and` or an `or` of truth values, however it is spelled.
struct Connective {
    operands: [Value; 2],
    /// An operand that has this value decides it: true for `or`.
    deciding: bool,
}

fn connective(function: &Function, value: Value) -> Option<Connective> {
    let inst =
        function.defining_inst(value).filter(|_| function[value].ty.int_bits() == Some(1))?;
    let operand = |index| function.argument(inst, index);
    let (other, deciding) = match function[inst].opcode {
        Opcode::Binary(BinaryOp::And) => (operand(1), false),
        Opcode::Binary(BinaryOp::Or) => (operand(1), true),
        Opcode::Select if function.int(operand(1)) == Some(1) => (operand(2), true),
        Opcode::Select if function.int(operand(2)) == Some(0) => (operand(1), false),
        _ => return None,
    };
    Some(Connective { operands: [operand(0), other], deciding })
}

pub fn condition_of(function: &Function, inst: Inst) -> Option<Value> {
    let data = &function[inst];
    let chooses = || data.edges.iter().any(|&edge| function[edge].to != function[data.edges[0]].to);
    let condition = match data.opcode {
        Opcode::Branch | Opcode::Switch if chooses() => function.argument(inst, 0),
        Opcode::Select if connective(function, function.result(inst)).is_none() => {
            function.argument(inst, 0)
        }
        Opcode::Call if data.flags.contains(Flags::GUARDS) => data.arguments().nth(1)?,
        _ => return None,
    };
    let is_known = matches!(function.constant(condition), Some(constant) if !constant.is_unknown());
    (function[condition].ty.int_bits().is_some_and(|bits| bits <= 128) && !is_known)
        .then_some(condition)
}

/// An inner loop's conditions are that loop's to hoist, unless one is asked for by name.
fn searched(editor: &Editor, id: Loop, includes_inner: bool) -> Vec<Block> {
    let (function, loops) = (&*editor.function, &editor.analyses.loops);
    let mut blocks = loops.blocks(function, id);
    blocks.retain(|&block| includes_inner || loops.innermost(block) == Some(id));
    blocks
}

pub fn conditions(editor: &Editor, id: Loop, includes_inner: bool) -> Vec<Value> {
    let function = &*editor.function;
    function
        .insts_in(&searched(editor, id, includes_inner))
        .filter_map(|inst| condition_of(function, inst))
        .collect()
}

pub fn find(editor: &Editor, id: Loop, is_named: bool) -> Vec<Candidate> {
    let (function, loops) = (&*editor.function, &editor.analyses.loops);
    let header = editor.header(id);
    // A shader's back edge must stay where its continue construct ends.
    let is_latch = |inst: Inst| {
        editor.rules.is_structured()
            && function[inst].edges.iter().any(|&edge| function[edge].to == header)
    };
    let (blocks, mut found, mut variable) =
        (searched(editor, id, is_named), Vec::new(), Vec::new());
    for inst in function.insts_in(&blocks).filter(|&inst| !is_latch(inst)) {
        let Some(condition) = condition_of(function, inst) else { continue };
        if !loops.defines(function, id, condition) {
            found.push(Candidate { inst, kind: Kind::Whole });
        } else if function[inst].opcode == Opcode::Branch {
            match invariant_leaves(editor, id, condition) {
                Some(kind) => found.push(Candidate { inst, kind }),
                None => variable.push(inst),
            }
        } else if function[inst].opcode == Opcode::Select
            && let Some(Kind::Leaves { leaves, deciding }) = invariant_leaves(editor, id, condition)
        {
            // A select has no edge to decide, so its copy must know which leaf did.
            found
                .push(Candidate { inst, kind: Kind::Leaves { leaves: vec![leaves[0]], deciding } });
        }
    }
    found.extend(derived::from_memory(editor, id, &variable));
    found.extend(derived::implied(editor, id, &variable, is_named));
    found
}

fn invariant_leaves(editor: &Editor, id: Loop, root: Value) -> Option<Kind> {
    let (function, loops) = (&*editor.function, &editor.analyses.loops);
    let deciding = connective(function, root)?.deciding;
    let (mut leaves, mut seen, mut pending) = (Vec::new(), Set::default(), vec![root]);
    while let Some(value) = pending.pop() {
        match connective(function, value) {
            _ if !seen.insert(value)
                || function.constant(value).is_some_and(|constant| !constant.is_unknown()) => {}
            _ if !loops.defines(function, id, value) => leaves.push(value),
            Some(inner) if inner.deciding == deciding => {
                pending.extend(inner.operands.into_iter().rev())
            }
            _ => {}
        }
    }
    (!leaves.is_empty()).then_some(Kind::Leaves { leaves, deciding })
}

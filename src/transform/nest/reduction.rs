//! Reductions: values that a loop only adds to, or multiplies, or takes the greatest of. Their terms can
//! come in any order, if the operation is associative and commutative.
//!
//! ```text
//! s += a[i];                  in a phi
//! count[a[i]] += 1;           in memory
//! ```

use super::read::extremum;
use crate::analysis::Loop;
use crate::analysis::induction::{Atom, View};
use crate::ir::*;
use crate::transform::toolkit::Editor;

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Integer(BinaryOp),
    Float(FloatOp),
    Extremum { is_signed: bool, is_max: bool },
}

pub struct Reduction {
    /// The instructions that bring in a term.
    pub steps: Vec<Inst>,
    /// For one in memory: the load and the store.
    pub accesses: Vec<Inst>,
    operation: Option<Operation>,
}

impl Reduction {
    /// Floating-point numbers are rounded after each step, so only fast-math lets their order change.
    pub fn may_be_reordered(&self, function: &Function) -> bool {
        let is_licensed = |&step: &Inst| function[step].flags.contains(Flags::MAY_REASSOCIATE);
        !matches!(self.operation, Some(Operation::Float(_))) || self.steps.iter().all(is_licensed)
    }

    /// "sum", "product", …
    pub fn name(&self) -> &'static str {
        match self.operation {
            Some(Operation::Integer(BinaryOp::Mul) | Operation::Float(FloatOp::Mul)) => "product",
            Some(Operation::Integer(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)) => {
                "bitwise reduction"
            }
            Some(Operation::Extremum { is_max: true, .. }) => "maximum",
            Some(Operation::Extremum { .. }) => "minimum",
            _ => "sum",
        }
    }

    /// In another order, a partial result may overflow though none did before.
    pub fn drop_promises(&self, function: &mut Function) {
        for &step in &self.steps {
            function.set_flags(step, function[step].flags - (Flags::PROMISES - Flags::APPROXIMATE));
        }
    }
}

/// What `inst` does to the running value `so_far`, which must be just one of its operands.
fn operation(editor: &Editor, inst: Inst, so_far: &dyn Fn(Value) -> bool) -> Option<Operation> {
    use BinaryOp::*;
    let (function, data) = (&*editor.function, &editor.function[inst]);
    if let Some((sides, is_signed, is_max)) = extremum(editor, inst) {
        return (so_far(sides[0]) != so_far(sides[1]))
            .then_some(Operation::Extremum { is_signed, is_max });
    }
    let places = Vec::from_iter(
        data.arguments().enumerate().filter(|&(_, value)| so_far(value)).map(|(place, _)| place),
    );
    let is_fused =
        function.callee(inst).is_some_and(|name| name.to_string().starts_with("llvm.fmuladd."));
    Some(match (&data.opcode, &places[..]) {
        (Opcode::Binary(Sub), [0]) => Operation::Integer(Add),
        (&Opcode::Binary(op @ (Add | Mul | And | Or | Xor)), [_]) => Operation::Integer(op),
        (Opcode::FloatBinary(FloatOp::Sub), [0]) => Operation::Float(FloatOp::Add),
        (&Opcode::FloatBinary(op @ (FloatOp::Add | FloatOp::Mul)), [_]) => Operation::Float(op),
        (Opcode::Call, [3]) if is_fused => Operation::Float(FloatOp::Add),
        _ => return None,
    })
}

/// The reduction that a header's phi runs through, if nothing in the loop looks at its partial results.
pub fn in_phi(editor: &Editor, id: Loop, phi: Inst) -> Option<Reduction> {
    let function = &*editor.function;
    let (mut members, mut pending) = (Vec::new(), vec![phi]);
    while let Some(inst) = pending.pop() {
        if !members.contains(&inst) && function[inst].opcode != Opcode::Debug {
            members.push(inst);
            let users = function[function[inst].result.expand()?].users.iter().copied();
            pending.extend(
                users.filter(|&user| editor.analyses.loops.contains(id, function.block_of(user))),
            );
        }
    }
    let is_member =
        |value| function.defining_inst(value).is_some_and(|inst| members.contains(&inst));
    let mut reduction = Reduction { steps: Vec::new(), accesses: Vec::new(), operation: None };
    for &inst in &members {
        let data = &function[inst];
        let is_join = match data.opcode {
            Opcode::Phi => data
                .inputs()
                .all(|(edge, value)| is_member(value) || inst == phi && !editor.is_back_edge(edge)),
            Opcode::Select => {
                Vec::from_iter(data.arguments().map(is_member)) == [false, true, true]
            }
            // The comparison within a minimum or a maximum.
            Opcode::Compare(_) => function[function.result(inst)]
                .users
                .iter()
                .all(|&user| extremum(editor, user).is_some()),
            _ => false,
        };
        if !is_join {
            let operation = operation(editor, inst, &is_member)?;
            (*reduction.operation.get_or_insert(operation) == operation).then_some(())?;
            reduction.steps.push(inst);
        }
    }
    Some(reduction)
}

/// The statements of the form `cell op= term`.
pub fn in_memory(editor: &Editor, id: Loop) -> Vec<Reduction> {
    let (function, mut aliasing) = (&*editor.function, editor.aliasing(id));
    let only_use =
        |value: Value| function.defining_inst(value).filter(|_| function[value].users.len() == 1);
    let reduction = |store: Inst| {
        let write = aliasing.access(store).filter(|access| access.writes)?;
        let (step, block) = (only_use(function.argument(store, 0))?, function.block_of(store));
        let address = aliasing.induction.at(write.pointer, View::Wrapping, block);
        let mut loads = function[step].arguments().filter_map(only_use);
        let load = loads.find(|&load| {
            let read = aliasing.access(load).filter(|_| function.block_of(load) == block);
            read.is_some_and(|read| {
                read.pointer == write.pointer
                    || aliasing.induction.at(read.pointer, View::Wrapping, block) == address
            })
        })?;
        let between = &function[block].insts[function.index_of(load)..function.index_of(store)];
        let is_undisturbed =
            !between.iter().any(|&inst| function[inst].effects.contains(Effects::WRITES));
        // Two cells that overlap in part would not add up.
        let moves_by_whole_cells = editor.environment.is_shader
            || address.terms().all(|(product, factor)| {
                let moves = |&atom: &Atom| aliasing.induction.varies_in(id, atom);
                !product.iter().any(moves)
                    || write.size.is_some_and(|size| factor % i128::from(size.max(1)) == 0)
            });
        let operation = operation(editor, step, &|value| value == function.result(load))?;
        let found = Reduction {
            steps: vec![step],
            accesses: vec![load, store],
            operation: Some(operation),
        };
        (is_undisturbed && moves_by_whole_cells).then_some(found)
    };
    function.insts_in(&editor.loop_blocks(id)).filter_map(reduction).collect()
}

//! Counts a loop whose counter is a float, by running that counter, as LLVM's IndVarSimplify does.
//!
//! Only a counter that is never rounded is trusted, since a GPU may round in a way of its own.

use super::narrate;
use crate::analysis::Loop;
use crate::analysis::induction::Calculator;
use crate::ir::arithmetic::outcome;
use crate::ir::{
    BinaryOp, CastOp, Constant, Edge, Flags, FloatKind, FloatOp, Function, Inst, Name, Opcode,
    Predicate, Role, TypeKind, Value,
};
use crate::transform::toolkit::simplify::remove_if_unused;
use crate::transform::toolkit::{Builder, Editor, Report};

const MOST_PASSES: u32 = 1 << 20;

pub fn add_counter(editor: &mut Editor, report: &mut Report, id: Loop) {
    let ([entry], [back]) = (&editor.entering_edges(id)[..], &editor.back_edges(id)[..]) else {
        return;
    };
    let mut exits = editor.induction(id).exit_branches(id).into_iter();
    let found = exits
        .find_map(|(stay, _)| Some((stay, count_passes(editor.function, stay, [*entry, *back])?)));
    let Some((stay, (float, passes))) = found else { return };

    let (header, function) = (editor.header(id), &mut *editor.function);
    let (tested_in, latch) = (function[stay].from, function[*back].from);
    let Some(branch) = function.terminator(tested_in) else { return };
    let counter = function.create_value_after(&Name::None, "trips", editor.rules.int_type(32));
    let predicate = Predicate { signed: true, ..Predicate::BELOW };
    let predicate =
        if function[branch].edge_if(true) == stay { predicate } else { predicate.negated() };
    let phi = function.insert_phi(header, counter, &[]);

    let mut builder = Builder::new(function, editor.rules, tested_in, 32);
    let [zero, one, limit] = [0, 1, passes.into()].map(|number| builder.number(number));
    let condition = builder.compare("more", predicate, counter, limit);
    let mut builder = Builder::new(function, editor.rules, latch, 32);
    let next =
        builder.exact_binary("trips.next", BinaryOp::Add, counter, one, Flags::NO_SIGNED_WRAP);
    function.append_operand(phi, Role::Input(*entry), zero);
    function.append_operand(phi, Role::Input(*back), next);
    let old = function.argument(branch, 0);
    function.set_operand(branch, 0, condition);
    remove_if_unused(function, old);
    report.step(editor, &narrate::COUNT_FLOAT, |function| {
        narrate::counted_float(function, float, counter, passes)
    });
}

/// The floating counter that the branch of `stay` tests, and how often it stays.
fn count_passes(function: &Function, stay: Edge, [entry, back]: [Edge; 2]) -> Option<(Value, u32)> {
    let branch = function.terminator(function[stay].from)?;
    let compare = function.defining_inst(function.argument(branch, 0))?;
    let Opcode::FloatCompare(accepts) = function[compare].opcode else { return None };
    let sides = [0, 1].map(|index| without_widening(function, function.argument(compare, index)));
    let side: usize = sides.iter().position(|&side| number(function, side).is_none())?;
    let bound = number(function, sides[1 - side])?;

    let next_of = |phi: Inst| function[phi].operand_with(Role::Input(back));
    let mut phis = function.phis(function[back].to);
    let phi =
        phis.find(|&phi| function.result(phi) == sides[side] || next_of(phi) == Some(sides[side]))?;
    let counter = function.result(phi);
    let step = step_of(function, counter, next_of(phi)?)?;
    let is_single = *function[counter].ty.kind() == TypeKind::Float(FloatKind::Single);
    let advance = |from: f64| {
        let sum = from + step;
        let fits = !is_single || f64::from(sum as f32) == sum;
        (fits && sum - from == step && sum - step == from).then_some(sum)
    };

    let start = number(function, function[phi].operand_with(Role::Input(entry))?)?;
    let mut tested = if sides[side] == counter { start } else { advance(start)? };
    for passes in 0..MOST_PASSES {
        let ordering =
            if side == 0 { tested.partial_cmp(&bound) } else { bound.partial_cmp(&tested) };
        if function[branch].edge_if(accepts.contains(outcome(ordering))) != stay {
            return Some((counter, passes));
        }
        tested = advance(tested)?;
    }
    None
}

fn step_of(function: &Function, counter: Value, next: Value) -> Option<f64> {
    // C adds a `double` to a `float` in the wider type. If the sum is exact in both, that changes nothing.
    let mut sum = function.defining_inst(next)?;
    if function[sum].opcode == Opcode::Cast(CastOp::FloatResize) {
        sum = function.defining_inst(function.argument(sum, 0))?;
    }
    let operand = |index| without_widening(function, function.argument(sum, index));
    match function[sum].opcode {
        Opcode::FloatBinary(FloatOp::Add) if operand(0) == counter => number(function, operand(1)),
        Opcode::FloatBinary(FloatOp::Add) if operand(1) == counter => number(function, operand(0)),
        Opcode::FloatBinary(FloatOp::Sub) if operand(0) == counter => {
            Some(-number(function, operand(1))?)
        }
        _ => None,
    }
}

fn without_widening(function: &Function, value: Value) -> Value {
    let is_of = |value: Value, kind| *function[value].ty.kind() == TypeKind::Float(kind);
    let cast = function
        .defining_inst(value)
        .filter(|&inst| function[inst].opcode == Opcode::Cast(CastOp::FloatResize));
    let narrow = cast.map(|cast| function.argument(cast, 0));
    narrow
        .filter(|&narrow| is_of(narrow, FloatKind::Single) && is_of(value, FloatKind::Double))
        .unwrap_or(value)
}

fn number(function: &Function, value: Value) -> Option<f64> {
    let is_usual =
        matches!(function[value].ty.kind(), TypeKind::Float(FloatKind::Single | FloatKind::Double));
    match function.constant(value).filter(|_| is_usual)? {
        &Constant::Float(bits) => Some(f64::from_bits(bits)),
        Constant::Zero => Some(0.0),
        _ => None,
    }
}

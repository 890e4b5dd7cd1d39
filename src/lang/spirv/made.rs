//! Templates for the instructions that transforms make.

use super::{hole, opcodes};
use crate::ir::{Constant, Function, Inst, Opcode, Value};

pub fn name(function: &Function, inst: Inst) -> String {
    let data = &function[inst];
    if data.opcode == Opcode::Return && !data.operands.is_empty() {
        return "OpReturnValue".into();
    }
    let is_truth = |value: Value| function[value].ty.scalar().int_bits() == Some(1);
    opcodes::name_of(&data.opcode, data.arguments().last().is_some_and(is_truth))
}

pub fn template(function: &Function, inst: Inst) -> String {
    let data = &function[inst];
    let mut text = name(function, inst);
    if let Some(result) = data.result.expand() {
        text = format!("{text} {}", function[result].ty);
    }
    let arguments: Vec<Value> = data.arguments().collect();
    // The arguments after these are written as numbers, or in a list.
    let (ids, labels) = match data.opcode {
        Opcode::Switch => (1, 1),
        Opcode::ExtractValue => (1, 0),
        Opcode::InsertValue | Opcode::Shuffle => (2, 0),
        _ => (arguments.len(), data.edges.len()),
    };
    text += &format!(" {}", hole::OPERAND).repeat(ids);
    text += &format!(" {}", hole::LABEL).repeat(labels);
    match &data.opcode {
        Opcode::Phi | Opcode::Switch | Opcode::LoopMerge => text.push(hole::LIST),
        Opcode::SelectionMerge => text += " None",
        Opcode::Alloca(_) => text += " Function",
        Opcode::ArrayLength(ty) => text += &format!(" {}", ty.member_count().unwrap_or(1) - 1),
        _ => {
            for &index in &arguments[ids..] {
                text += &numbers(function.constant(index).expect("an index is a constant"));
            }
        }
    }
    text
}

/// An index, or the lanes of a shuffle's mask, each after a space.
fn numbers(constant: &Constant) -> String {
    match constant {
        Constant::Int(number) => format!(" {number}"),
        Constant::Aggregate(lanes) => lanes.iter().map(|lane| numbers(&lane.constant)).collect(),
        Constant::Zero => " 0".into(),
        // SPIR-V's number for a lane that may hold anything.
        _ => format!(" {}", u32::MAX),
    }
}

//! What SPIR-V allows a transform to do.

use super::promises::controls_after;
use super::{Spirv, spell};
use crate::ir::*;
use crate::lang::share_of;

impl Language for Spirv {
    fn is_structured(&self) -> bool {
        !self.is_kernel
    }

    fn scope_type(&self) -> Option<Type> {
        None
    }

    fn has_poison(&self) -> bool {
        false
    }

    fn int_type(&self, bits: u32) -> Type {
        self.int_types[&bits].0.clone()
    }

    fn copy_obstacle(&self, _: &Function, _: Inst) -> Option<Obstacle> {
        None
    }

    fn split_obstacle(&self, _: &Function, _: Edge) -> Option<Obstacle> {
        None
    }

    fn phi_obstacle(&self, function: &Function, value: Value, _: Inst) -> Option<Obstacle> {
        self.obstacle_to_phi(function, value)
    }

    fn can_recompute(&self, function: &Function, inst: Inst) -> bool {
        let data = &function[inst];
        // Nothing can store to the variable that holds an image or a sampler.
        let is_resource =
            |it: Value| *function[it].ty.kind() == TypeKind::Pointer { address_space: 0 };
        match data.opcode {
            Opcode::Load => data.arguments().all(is_resource),
            Opcode::Phi | Opcode::Alloca(_) => false,
            _ => data.effects.difference(Effects::PINNED).is_empty(),
        }
    }

    fn receiver(&self, _: &Function, _: Block) -> Option<Inst> {
        None
    }

    fn spell(&self, function: &Function, inst: Inst, emit: &mut dyn FnMut(Piece)) {
        if let Some(result) = function[inst].result.expand() {
            emit(Piece::Result(result));
            emit(Piece::Text(" = "));
        }
        self.operation(function, inst, emit);
    }

    fn spell_briefly(&self, function: &Function, inst: Inst, emit: &mut dyn FnMut(Piece)) {
        let is_variable = matches!(function[inst].opcode, Opcode::Alloca(_));
        // A pointer's type is long, and says little.
        let pointer = function[inst].result.expand().map(|it| &function[it].ty);
        let pointer =
            pointer.filter(|ty| matches!(ty.kind(), TypeKind::Pointer { .. }) && !is_variable);
        let noise = pointer.map_or("\0".into(), |ty| format!(" {ty} "));
        self.spell(function, inst, &mut |piece| match piece {
            Piece::Text(text) => {
                let text = text.strip_suffix("None").unwrap_or(text);
                emit(Piece::Text(&text.replacen(&noise, " ", 1)));
            }
            other => emit(other),
        });
    }

    fn mnemonic(&self, function: &Function, inst: Inst) -> String {
        spell::mnemonic(function, inst)
    }

    fn spell_value(&self, function: &Function, value: Value) -> String {
        self.value(function, value)
    }

    fn spell_number(&self, function: &Function, value: Value) -> String {
        match function.constant(value) {
            Some(&Constant::Int(bits)) => self.literal(&function[value].ty, bits),
            _ => self.value(function, value),
        }
    }

    fn spell_block(&self, function: &Function, block: Block) -> String {
        format!("%{}", function[block].name)
    }

    fn spell_label(&self, function: &Function, block: Block) -> (String, &'static str) {
        (self.spell_block(function, block), " = OpLabel")
    }

    fn likelihood(&self, function: &Function, edge: Edge) -> Option<f64> {
        let branch = &function[function.terminator(function[edge].from)?];
        share_of(branch, edge, function[branch.text].split(' ').skip(4))
    }

    fn hints_after(&self, function: &mut Function, hints: Value, change: Change) -> Option<Value> {
        let controls = self.value(function, hints);
        let revised = controls_after(&controls, change)?;
        if revised.len() == controls.len() {
            return Some(hints);
        }
        let text = function.keep_text(&revised);
        Some(function.create_constant(function[hints].ty.clone(), Constant::Opaque, text))
    }

    fn hints_against_copying(&self, function: &Function, back_edge: Edge) -> Vec<String> {
        let merge = function.merge_inst(function[back_edge].to);
        let controls = merge.iter().flat_map(|&merge| &function[merge].operands);
        let against = controls.filter(|it| self.value(function, it.value).contains("DontUnroll"));
        against.map(|_| "DontUnroll".into()).collect()
    }
}

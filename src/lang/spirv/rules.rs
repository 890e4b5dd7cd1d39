//! What SPIR-V allows a transform to do.

use super::Spirv;
use super::promises::controls_after;
use crate::ir::*;
use crate::lang::share_of;

impl Rules for Spirv {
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
            |value: Value| *function[value].ty.kind() == TypeKind::Pointer { address_space: 0 };
        match data.opcode {
            Opcode::Load => data.arguments().all(is_resource),
            Opcode::Phi | Opcode::Alloca(_) => false,
            _ => data.effects.difference(Effects::PINNED).is_empty(),
        }
    }

    fn receiver(&self, _: &Function, _: Block) -> Option<Inst> {
        None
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
        let against =
            controls.filter(|operand| self.value(function, operand.value).contains("DontUnroll"));
        against.map(|_| "DontUnroll".into()).collect()
    }
}

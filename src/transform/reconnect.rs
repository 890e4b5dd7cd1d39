//! Gives uses their values back after new edges have bypassed the definitions.

use super::context::{Context, PassResult, Stop};
use super::legality::phi_refusal;
use super::ssa::{SsaRepair, Variable};
use crate::analysis::Area;
use crate::ir::{Dominance, Function, Inst, InstData, Map, Role, Value};

/// Repairs each use in or below `area` that its definition no longer dominates. The new paths must be
/// ones that never need the value: on them it is undefined.
pub fn reconnect(context: &mut Context, area: &Area) -> PassResult {
    let paths = area.paths(context.function, &context.analyses.dominators);
    let mut pending: Vec<Inst> = context.function.insts_in(area.blocks()).collect();
    while let Some(inst) = pending.pop() {
        let function = &mut *context.function;
        let Some(value) = function[inst].result.expand() else { continue };
        let home = function.block_of(inst);
        let is_cut_off =
            |&(user, slot): &(_, _)| !paths.dominates(home, function.use_block(user, slot));
        let mut uses = Vec::new();
        for (user, slot) in function.uses(value).filter(is_cut_off).collect::<Vec<_>>() {
            if function[user].operands[slot].role == Role::Debug {
                let poison = function.create_poison(function[value].ty.clone());
                function.set_operand(user, slot, poison);
            } else if let Some(obstacle) = context.language.phi_obstacle(function, value, user) {
                if !context.language.can_recompute(function, inst) {
                    return Err(Stop::Refused(phi_refusal(function, value, user, obstacle)));
                }
                recompute(function, value, user, slot);
                let inputs = function[inst].arguments().filter_map(|it| function.defining_inst(it));
                pending.extend(inputs.filter(|&it| area.contains(function.block_of(it))));
            } else {
                uses.push((user, slot));
            }
        }
        let (name, ty) = (function[value].name.clone(), function[value].ty.clone());
        let at_end = Map::from_iter([(home, value)]);
        let dominators = &context.analyses.dominators;
        SsaRepair { function, dominators, area, phis: Vec::new() }
            .rewrite(&Variable::Defined { at_end: &at_end, name: &name, ty: &ty }, &uses);
    }
    Ok(())
}

/// Gives one use of `value` its own copy of the instruction that computes it.
pub fn recompute(function: &mut Function, value: Value, user: Inst, slot: usize) {
    let Some(inst) = function.defining_inst(value) else { return };
    let block = function.use_block(user, slot);
    let index = if function[user].is_phi() { usize::MAX } else { function.index_of(user) };
    let again = function.create_value_like(value, "again");
    let copy = InstData { result: again.into(), ..function[inst].clone() };
    function.insert_inst(block, index.min(function.end_of(block)), copy);
    function.set_operand(user, slot, again);
}

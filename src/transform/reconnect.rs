//! General SSA repair: gives each use the definition that reaches it.

use super::context::{Context, PassResult, Stop};
use super::legality::phi_refusal;
use super::ssa::{SsaRepair, Variable};
use crate::analysis::Area;
use crate::ir::{Dominance, Function, Inst, InstData, Map, Role, Value};

/// Repairs each use in or below `area` that its definition no longer dominates. The new paths must be
/// ones that never need the value: on them it is undefined.
pub fn reconnect_bypassed(context: &mut Context, area: &Area) -> PassResult {
    let (function, paths) =
        (&*context.function, area.paths(context.function, &context.analyses.dominators));
    let is_bypassed = |&inst: &Inst| {
        let uses =
            function[inst].result.expand().into_iter().flat_map(|value| function.uses(value));
        uses.into_iter().any(|(user, slot)| {
            !paths.dominates(function.block_of(inst), function.use_block(user, slot))
        })
    };
    let bypassed: Vec<Inst> = function.insts_in(area.blocks()).filter(is_bypassed).collect();
    reconnect(context, area, bypassed, |value| vec![value], |_, _, _| {}).map(drop)
}

/// Repairs the uses of each of `originals`, whose result is now defined by any of its `versions`.
/// `tell` hears of each value that needed phis. Returns those values.
pub fn reconnect(
    context: &mut Context,
    area: &Area,
    originals: Vec<Inst>,
    versions: impl Fn(Value) -> Vec<Value>,
    mut tell: impl FnMut(&mut Context, Value, &[Inst]),
) -> PassResult<Vec<Value>> {
    // Users come first, since one that is computed again gives its operands new uses.
    let (mut pending, mut joined) = (originals, Vec::new());
    while let Some(inst) = pending.pop() {
        let Some(value) = context.function[inst].result.expand() else { continue };
        let (family, start) = (versions(value), context.function.mark());
        let (uses, debug_uses) = distant_uses(context, &family);
        let (function, dominators) = (&mut *context.function, &context.analyses.dominators);
        let at_end: Map<_, _> =
            family.iter().filter_map(|&it| Some((function.defining_block(it)?, it))).collect();
        let (name, ty) = (function[value].name.clone(), function[value].ty.clone());
        let mut repair = SsaRepair { function, dominators, area, phis: Vec::new() };
        let at_top =
            repair.rewrite(&Variable::Defined { at_end: &at_end, name: &name, ty: &ty }, &uses);
        let SsaRepair { function, phis, .. } = repair;

        let obstacle = uses.iter().find_map(|&(user, _)| {
            Some((user, context.language.phi_obstacle(function, value, user)?))
        });
        if let Some((user, obstacle)) = obstacle.filter(|_| !phis.is_empty()) {
            function.seek(start);
            if !context.language.can_recompute(function, inst) {
                return Err(Stop::Refused(phi_refusal(function, value, user, obstacle)));
            }
            uses.iter().for_each(|&(user, slot)| {
                recompute(function, function[user].operands[slot].value, user, slot)
            });
            let operands = function[inst].arguments().filter(|_| family.len() == 1);
            pending.extend(
                operands
                    .filter_map(|it| function.defining_inst(it))
                    .filter(|&it| area.contains(function.block_of(it))),
            );
        }
        for (user, slot) in debug_uses {
            let known = at_top
                .get(&function.block_of(user))
                .copied()
                .filter(|&it| function.defining_block(it).is_some());
            let shown = known.unwrap_or_else(|| function.create_poison(ty.clone()));
            function.set_operand(user, slot, shown);
        }
        if phis.first().is_some_and(|&phi| function[phi].block.is_some()) {
            tell(context, value, &phis);
            joined.push(value);
        }
    }
    joined.reverse();
    Ok(joined)
}

/// Each is a user and its operand slot.
type Uses = Vec<(Inst, usize)>;

/// The real uses, and the debug uses, that do not simply follow their definition in its block.
fn distant_uses(context: &Context, family: &[Value]) -> (Uses, Uses) {
    let function = &*context.function;
    let uses = family.iter().flat_map(|&value| {
        function.uses(value).filter(move |&(user, slot)| {
            let place = function.use_block(user, slot);
            Some(place) != function.defining_block(value)
                && context.analyses.dominators.is_reachable(place)
        })
    });
    uses.partition(|&(user, slot)| function[user].operands[slot].role != Role::Debug)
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

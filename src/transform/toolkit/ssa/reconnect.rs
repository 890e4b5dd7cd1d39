//! Gives each use of some values the definition that now reaches it, with the [updater](super::SsaUpdater).
//! A value that may not pass through a phi is computed again where it is used.

use super::{SsaUpdater, Variable};
use crate::analysis::Area;
use crate::ir::{Dominance, Function, Inst, Map, Role, Value};
use crate::transform::toolkit::{Editor, PassResult, Stop, narrate};

/// Repairs each use in or below `area` that its definition no longer dominates. The new paths must be
/// ones that never need the value: on them it is undefined.
pub fn reconnect_bypassed(editor: &mut Editor, area: &Area) -> PassResult {
    let function = &*editor.function;
    let paths = area.paths(function, &editor.analyses.dominators);
    let is_bypassed = |&inst: &Inst| {
        let Some(value) = function[inst].result.expand() else { return false };
        let mut places = function.uses(value).map(|(user, slot)| function.use_block(user, slot));
        places.any(|place| !paths.dominates(function.block_of(inst), place))
    };
    let bypassed = function.insts_in(area.blocks()).filter(is_bypassed).collect();
    reconnect(editor, area, bypassed, |value| vec![value], |_, _, _| {})?;
    Ok(())
}

/// Repairs the uses of each of `originals`, whose result is now defined by any of its `versions`.
/// `on_phis` hears of each value that needed phis, and of those. Returns these values.
pub fn reconnect(
    editor: &mut Editor,
    area: &Area,
    originals: Vec<Inst>,
    versions: impl Fn(Value) -> Vec<Value>,
    mut on_phis: impl FnMut(&Editor, Value, &[Inst]),
) -> PassResult<Vec<Value>> {
    // Users come first, since one that is computed again gives its operands new uses.
    let (mut pending, mut joined) = (originals, Vec::new());
    while let Some(inst) = pending.pop() {
        let Some(value) = editor.function[inst].result.expand() else { continue };
        let (versions, start) = (versions(value), editor.function.mark());
        let (mut uses, function) = (distant_uses(editor, &versions), &mut *editor.function);
        let is_debug = |&mut (user, slot): &mut (Inst, usize)| {
            function[user].operands[slot].role == Role::Debug
        };
        let debug_uses = Vec::from_iter(uses.extract_if(.., is_debug));

        let definition = |&version: &Value| Some((function.defining_block(version)?, version));
        let at_end: Map<_, _> = versions.iter().filter_map(definition).collect();
        let (name, ty) = (function[value].name.clone(), function[value].ty.clone());
        let mut updater = SsaUpdater::new(function, &editor.analyses.dominators, area);
        let at_top = updater.rewrite(
            &Variable::Defined { at_end: &at_end, name: &name, ty: &ty, model: value },
            &uses,
        );
        let mut phis = updater.phis;

        let obstacle = |&(user, _): &(Inst, usize)| {
            Some((user, editor.rules.phi_obstacle(function, value, user)?))
        };
        if !phis.is_empty()
            && let Some((user, obstacle)) = uses.iter().find_map(obstacle)
        {
            function.seek(start);
            phis.clear();
            if !editor.rules.can_recompute(function, inst) {
                return Err(Stop::Refused(narrate::takes_no_phi(function, value, user, obstacle)));
            }
            for &(user, slot) in &uses {
                recompute(function, function[user].operands[slot].value, user, slot);
            }
            if versions.len() == 1 {
                let sources = function[inst]
                    .arguments()
                    .filter_map(|operand| function.defining_inst(operand));
                pending.extend(sources.filter(|&source| area.contains(function.block_of(source))));
            }
        }

        for (user, slot) in debug_uses {
            let shown = match at_top.get(&function.block_of(user)) {
                Some(&reaching) if function.defining_block(reaching).is_some() => reaching,
                _ => function.poison(&ty),
            };
            function.set_operand(user, slot, shown);
        }
        if !phis.is_empty() {
            on_phis(editor, value, &phis);
            joined.push(value);
        }
    }
    joined.reverse();
    Ok(joined)
}

/// The uses that do not simply follow their definition in its block.
fn distant_uses(editor: &Editor, values: &[Value]) -> Vec<(Inst, usize)> {
    let (function, mut uses) = (&*editor.function, Vec::new());
    for &value in values {
        uses.extend(function.uses(value).filter(|&(user, slot)| {
            let place = function.use_block(user, slot);
            Some(place) != function.defining_block(value)
                && editor.analyses.dominators.is_reachable(place)
        }));
    }
    uses
}

/// Gives one use of `value` its own copy of the instruction that computes it.
pub fn recompute(function: &mut Function, value: Value, user: Inst, slot: usize) {
    let Some(inst) = function.defining_inst(value) else { return };
    let block = function.use_block(user, slot);
    let mut index = function.end_of(block);
    if !function[user].is_phi() {
        index = index.min(function.index_of(user));
    }
    let again = function.create_value_like(value, "again");
    function.insert_inst(block, index, function[inst].clone().with_result(again));
    function.set_operand(user, slot, again);
}

//! `mem2reg`: local variables become SSA values.

use super::context::{Context, PassResult};
use super::site::conclude;
use super::ssa::{SsaRepair, Variable};
use crate::analysis::Area;
use crate::ir::*;
use crate::trace::{Mention, Narration, NewLayout, Phase, Tone, counted, listed};

const UPSTREAM: &str = "LLVM: PromoteMemToReg";
const FIND: Phase = Phase::new("find-variables", UPSTREAM);
const PLACE_PHIS: Phase = Phase::new("place-phis", UPSTREAM);
/// It takes out most of the text, and later steps should not keep room for that.
const RENAME: Phase = Phase::new("replace-loads", UPSTREAM).laid_out_anew(NewLayout::After);

struct Slot {
    address: Value,
    ty: Type,
    /// Lifetime markers and debug records, which go with it.
    markers: Vec<Inst>,
    stores: Vec<Inst>,
    /// Each load, with what was last stored in its own block.
    loads: Vec<(Inst, Option<Value>)>,
    at_end: Map<Block, Value>,
}

pub fn run(context: &mut Context) -> PassResult {
    let start = context.function.mark();
    promote(context);
    if context.function.mark() != start {
        conclude(
            context,
            "Each of those variables is now a chain of values, which analyses can follow.",
        );
    }
    Ok(())
}

/// Returns what has taken the place of each load.
pub fn promote(context: &mut Context) -> Map<Value, Value> {
    let mut values = Map::default();
    // Promoting a pointer can leave what it pointed to with plain loads and stores.
    while promote_once(context, &mut values) {}
    values
}

/// What stands for `value` in the end. What was stored may itself have been loaded.
pub fn replacement(values: &Map<Value, Value>, value: Value) -> Value {
    std::iter::successors(Some(value), |it| values.get(it).copied()).last().unwrap_or(value)
}

fn promote_once(context: &mut Context, values: &mut Map<Value, Value>) -> bool {
    let slots = find_variables(context);
    if !slots.is_empty() {
        place_all_phis(context, &slots, values);
        replace_loads(context, &slots, values);
    }
    !slots.is_empty()
}

fn find_variables(context: &mut Context) -> Vec<Slot> {
    let function = &*context.function;
    let entry = function[function.entry()].insts.iter();
    let mut slots: Vec<Slot> =
        entry.filter_map(|&inst| promotable(function, context.language, inst)).collect();
    if !slots.is_empty() {
        find_accesses(function, &mut slots);
        context.step(&FIND, |function| narrate_slots(function, &slots));
    }
    slots
}

fn place_all_phis(context: &mut Context, slots: &[Slot], values: &mut Map<Value, Value>) {
    let area = Area::of_function(context.function, &context.analyses.dominators);
    let mut phis = Vec::new();
    for slot in slots {
        let added = place_phis(context, &area, slot, values);
        if !added.is_empty() {
            context.part(|function| narrate_phis(function, slot.address, &added).into());
        }
        phis.extend(added);
    }
    context.step(&PLACE_PHIS, |function| {
        let text = match phis.len() {
            0 => "Every load sees just one store, so no phi is needed.".into(),
            _ => format!(
                "Where paths with different stores meet, and a load follows, a phi chooses the value: {}.",
                listed(function, phis.iter().copied())
            ),
        };
        (format!("Place {}", counted(phis.len(), "phi")), text.into())
    });
}

fn replace_loads(context: &mut Context, slots: &[Slot], values: &mut Map<Value, Value>) {
    for slot in slots {
        remove_slot(context.function, slot, values);
        context.part(|function| {
            let (loads, stores) =
                (counted(slot.loads.len(), "load"), counted(slot.stores.len(), "store"));
            format!("{} goes, with its {loads} and {stores}.", slot.address.mention(function))
                .into()
        });
    }
    context.step(&RENAME, |_| {
        let text = "Each load is replaced by the value that reaches it. Nothing reads the variables \
                    any more, so they and their stores go too.";
        ("Replace the loads".into(), text.to_string().into())
    });
}

/// A variable can be promoted if it is only ever loaded and stored whole.
fn promotable(function: &Function, language: &dyn Language, inst: Inst) -> Option<Slot> {
    let Opcode::Alloca(ty) = &function[inst].opcode else { return None };
    let (address, mut markers) = (function.result(inst), Vec::new());
    let is_marker = |it: Inst| {
        function[it].opcode == Opcode::Debug || function[it].flags.contains(Flags::MARKS_LIFETIME)
    };
    for (user, slot) in function.uses(address) {
        let data = &function[user];
        let is_whole = |value: Value| {
            function[value].ty == *ty && language.phi_obstacle(function, value, user).is_none()
        };
        let cast_users = || &function[function.result(user)].users;
        match (&data.opcode, data.effects, slot) {
            (Opcode::Load, Effects::READS, 0) if is_whole(function.result(user)) => {}
            (Opcode::Store, Effects::WRITES, 1)
                if function[function.argument(user, 0)].ty == *ty => {}
            _ if is_marker(user) => markers.push(user),
            (Opcode::Cast(CastOp::Bitcast), ..) if cast_users().iter().all(|&it| is_marker(it)) => {
                markers.extend(cast_users().iter().chain([&user]));
            }
            _ => return None,
        }
    }
    let is_single = function[inst].arguments().all(|count| function.int(count) == Some(1));
    is_single.then(|| Slot {
        address,
        ty: ty.clone(),
        markers,
        stores: Vec::new(),
        loads: Vec::new(),
        at_end: Map::default(),
    })
}

fn find_accesses(function: &Function, slots: &mut [Slot]) {
    let places: Map<Value, usize> = slots.iter().map(|slot| slot.address).zip(0..).collect();
    for block in function.blocks() {
        for &inst in &function[block].insts {
            let (address, stored) = match function[inst].opcode {
                Opcode::Load => (function.argument(inst, 0), None),
                Opcode::Store => (function.argument(inst, 1), Some(function.argument(inst, 0))),
                Opcode::Alloca(_) => {
                    (function.result(inst), function[inst].operand_with(Role::Initializer))
                }
                _ => continue,
            };
            let Some(slot) = places.get(&address).map(|&place| &mut slots[place]) else { continue };
            slot.at_end.extend(stored.map(|value| (block, value)));
            match function[inst].opcode {
                Opcode::Load => slot.loads.push((inst, slot.at_end.get(&block).copied())),
                Opcode::Store => slot.stores.push(inst),
                _ => {}
            }
        }
    }
}

/// Notes in `values` what each load yields, and returns the new phis.
fn place_phis(
    context: &mut Context,
    area: &Area,
    slot: &Slot,
    values: &mut Map<Value, Value>,
) -> Vec<Inst> {
    let (function, dominators) = (&mut *context.function, &context.analyses.dominators);
    let is_live = |function: &Function, load| dominators.is_reachable(function.block_of(load));
    let exposed = slot.loads.iter().filter(|it| it.1.is_none() && is_live(function, it.0));
    let tops = exposed.map(|it| function.block_of(it.0)).collect();
    let name = match &function[slot.address].name {
        Name::Text(name) => Name::Text(name.strip_suffix(".addr").unwrap_or(name).into()),
        other => other.clone(),
    };
    let mut repair = SsaRepair { function, dominators, area, phis: Vec::new() };
    let at_top = repair
        .values_at(&Variable::Defined { at_end: &slot.at_end, name: &name, ty: &slot.ty }, tops);
    let SsaRepair { function, phis, .. } = repair;
    if let Some(variable) = function.defining_inst(slot.address) {
        phis.iter().for_each(|&phi| function.take_source_from(phi, variable));
    }
    for &(load, stored) in &slot.loads {
        let value = match is_live(function, load) {
            true => stored.unwrap_or_else(|| at_top[&function.block_of(load)]),
            false => function.create_poison(slot.ty.clone()),
        };
        values.insert(function.result(load), value);
    }
    phis
}

fn remove_slot(function: &mut Function, slot: &Slot, values: &mut Map<Value, Value>) {
    for &(load, _) in &slot.loads {
        let loaded = function.result(load);
        let value = replacement(values, loaded);
        values.insert(loaded, value);
        function.replace_inst(load, value);
    }
    for inst in
        slot.stores.iter().chain(&slot.markers).copied().chain(function.defining_inst(slot.address))
    {
        if function[inst].block.is_some() {
            function.remove_inst(inst);
        }
    }
}

fn narrate_slots(function: &Function, slots: &[Slot]) -> (String, Narration) {
    let text = format!(
        "{} {} in memory, but only ever loaded and stored whole, and no other code has {}. Analyses \
         follow values, not memory, so each such variable becomes a series of SSA values.",
        listed(function, slots.iter().map(|slot| slot.address)),
        if slots.len() == 1 { "is kept" } else { "are kept" },
        if slots.len() == 1 { "its address" } else { "their addresses" },
    );
    let variables = slots.iter().filter_map(|slot| function.defining_inst(slot.address));
    (
        format!("Find {} to promote", counted(slots.len(), "variable")),
        Narration::from(text).showing(variables, Tone::Subject),
    )
}

fn narrate_phis(function: &Function, variable: Value, phis: &[Inst]) -> String {
    let blocks = listed(function, phis.iter().map(|&phi| function.block_of(phi)));
    format!("Different values of {} meet in {blocks}.", variable.mention(function))
}

//! Register promotion, which builds SSA form from local variables.
//!
//! ```text
//! entry: store 0, s                       entry:
//! loop:  t = load s;  store t + 1, s  →   loop:  s = phi(entry: 0, loop: s + 1)
//! ```
//!
//! A load yields what was last stored in its own block, or else what reaches the top of that block. The
//! [SSA updater](SsaUpdater) finds that, and places phis only where a load needs one. The result is
//! pruned SSA form. Transforms prepare in this way, in three steps. The pass `mem2reg` goes by the [textbook].

mod narrate;
pub mod textbook;

use crate::analysis::Area;
use crate::ir::{
    Block, CastOp, Effects, Flags, Function, Inst, Map, Name, Opcode, Role, Type, Value,
};
use crate::transform::toolkit::{Editor, Report, SsaUpdater, Variable};

/// A local variable that can be promoted.
struct Slot {
    address: Value,
    ty: Type,
    /// Lifetime markers and debug records, which go with it.
    markers: Vec<Inst>,
    stores: Vec<Inst>,
    loads: Vec<Load>,
    /// What it holds at the end of each block that stores to it.
    at_end: Map<Block, Value>,
}

struct Load {
    inst: Inst,
    stored_in_own_block: Option<Value>,
}

/// What has taken the place of each load.
pub type Replacements = Map<Value, Value>;

pub fn promote(editor: &mut Editor, report: &mut Report) -> Replacements {
    let mut replacements = Map::default();
    // Promoting a pointer can leave what it pointed to with plain loads and stores.
    loop {
        let slots = find_slots(editor);
        if slots.is_empty() {
            return replacements;
        }
        report.step(editor, &narrate::FIND, |function| narrate::found(function, &slots));

        let (area, mut phis) =
            (Area::of_function(editor.function, &editor.analyses.dominators), Vec::new());
        for slot in &slots {
            let added = place_phis(editor, &area, slot, &mut replacements);
            if !added.is_empty() {
                report.part(editor, |function| narrate::phis_of(function, slot, &added));
            }
            phis.extend(added);
        }
        report.step(editor, &narrate::PLACE_PHIS, |function| narrate::placed(function, &phis));

        for slot in &slots {
            remove_slot(editor.function, slot, &mut replacements);
            report.part(editor, |function| narrate::removed(function, slot));
        }
        report.step(editor, &narrate::REPLACE_LOADS, |_| narrate::replaced());
    }
}

/// What stands for `value` in the end. What was stored may itself have been loaded.
pub fn replacement(replacements: &Replacements, mut value: Value) -> Value {
    while let Some(&next) = replacements.get(&value) {
        value = next;
    }
    value
}

fn find_slots(editor: &Editor) -> Vec<Slot> {
    let entry = &editor.function[editor.function.entry()];
    let mut slots: Vec<Slot> =
        entry.insts.iter().filter_map(|&inst| promotable(editor, inst)).collect();
    if !slots.is_empty() {
        find_accesses(editor.function, &mut slots);
    }
    slots
}

/// A variable can be promoted if it is only ever loaded and stored whole.
fn promotable(editor: &Editor, inst: Inst) -> Option<Slot> {
    let function = &*editor.function;
    let Opcode::Alloca(ty) = &function[inst].opcode else { return None };
    if function[inst].arguments().any(|count| function.int(count) != Some(1)) {
        return None;
    }
    let (address, mut markers) = (function.result(inst), Vec::new());
    let is_marker = |&user: &Inst| {
        function[user].opcode == Opcode::Debug
            || function[user].flags.contains(Flags::MARKS_LIFETIME)
    };
    for (user, slot) in function.uses(address) {
        let data = &function[user];
        let is_whole = |value: Value| {
            function[value].ty == *ty && editor.rules.phi_obstacle(function, value, user).is_none()
        };
        let cast_users = || &function[function.result(user)].users;
        match (&data.opcode, data.effects, slot) {
            (Opcode::Load, Effects::READS, 0) if is_whole(function.result(user)) => {}
            (Opcode::Store, Effects::WRITES, 1)
                if function[function.argument(user, 0)].ty == *ty => {}
            _ if is_marker(&user) => markers.push(user),
            (Opcode::Cast(CastOp::Bitcast), ..) if cast_users().iter().all(is_marker) => {
                markers.extend(cast_users().iter().chain([&user]));
            }
            _ => return None,
        }
    }
    let (stores, loads, at_end) = Default::default();
    Some(Slot { address, ty: ty.clone(), markers, stores, loads, at_end })
}

fn find_accesses(function: &Function, slots: &mut [Slot]) {
    let indices: Map<Value, usize> = slots.iter().map(|slot| slot.address).zip(0..).collect();
    for inst in function.insts() {
        let (block, data) = (function.block_of(inst), &function[inst]);
        let address = match data.opcode {
            Opcode::Load => function.argument(inst, 0),
            Opcode::Store => function.argument(inst, 1),
            Opcode::Alloca(_) => function.result(inst),
            _ => continue,
        };
        let Some(&index) = indices.get(&address) else { continue };
        let slot = &mut slots[index];
        if data.opcode == Opcode::Load {
            slot.loads.push(Load { inst, stored_in_own_block: slot.at_end.get(&block).copied() });
        } else if data.opcode == Opcode::Store {
            slot.stores.push(inst);
            slot.at_end.insert(block, function.argument(inst, 0));
        } else if let Some(initializer) = data.operand_with(Role::Initializer) {
            slot.at_end.insert(block, initializer);
        }
    }
}

/// clang calls a parameter's slot `n.addr`.
fn phi_name(function: &Function, slot: &Slot) -> Name {
    match &function[slot.address].name {
        Name::Text(name) => Name::Text(name.strip_suffix(".addr").unwrap_or(name).into()),
        other => other.clone(),
    }
}

/// Notes what each load yields, and returns the new phis.
fn place_phis(
    editor: &mut Editor,
    area: &Area,
    slot: &Slot,
    replacements: &mut Replacements,
) -> Vec<Inst> {
    let (function, dominators) = (&mut *editor.function, &editor.analyses.dominators);
    let exposed = slot.loads.iter().filter(|load| load.stored_in_own_block.is_none());
    let mut tops = Vec::from_iter(exposed.map(|load| function.block_of(load.inst)));
    tops.retain(|&block| dominators.is_reachable(block));
    let name = phi_name(function, slot);
    let mut updater = SsaUpdater::new(function, dominators, area);
    let variable =
        Variable::Defined { at_end: &slot.at_end, name: &name, ty: &slot.ty, model: slot.address };
    let at_top = updater.values_at(&variable, tops);
    let phis = updater.phis;
    if let Some(variable) = function.defining_inst(slot.address) {
        for &phi in &phis {
            function.take_source_from(phi, variable);
        }
    }
    for load in &slot.loads {
        let block = function.block_of(load.inst);
        let value = match load.stored_in_own_block {
            _ if !dominators.is_reachable(block) => function.poison(&slot.ty),
            Some(stored) => stored,
            None => at_top[&block],
        };
        replacements.insert(function.result(load.inst), value);
    }
    phis
}

fn remove_slot(function: &mut Function, slot: &Slot, replacements: &mut Replacements) {
    for load in &slot.loads {
        let loaded = function.result(load.inst);
        let value = replacement(replacements, loaded);
        replacements.insert(loaded, value);
        function.replace_inst(load.inst, value);
    }
    let variable = function.defining_inst(slot.address);
    for &inst in slot.stores.iter().chain(&slot.markers).chain(&variable) {
        if function[inst].block.is_some() {
            function.remove_inst(inst);
        }
    }
}

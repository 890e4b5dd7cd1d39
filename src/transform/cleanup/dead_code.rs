//! Removes the instructions that nothing with an effect depends on.

use crate::ir::{Effects, Function, Inst, Opcode, Role, Set};
use crate::trace::{Phase, counted, listed};
use crate::transform::context::Context;

const REMOVE: Phase = Phase::new("remove-dead-code", "LLVM: ADCE");

/// Whether all that `inst` does is yield its result.
pub fn is_removable(function: &Function, inst: Inst) -> bool {
    let data = &function[inst];
    let harmless = if data.opcode == Opcode::Load {
        Effects::READS
    } else {
        Effects::PINNED | Effects::ASKS_THREAD
    };
    let stays = data.opcode == Opcode::Debug || data.opcode.is_terminator();
    data.result.is_some() && !stays && data.effects.difference(harmless).is_empty()
}

/// Everything is dead until shown otherwise, so values that only feed each other go too.
pub fn remove(context: &mut Context) {
    let function = &mut *context.function;
    let all = function.blocks().flat_map(|block| &function[block].insts).copied();
    let (mut dead, mut pending): (Vec<Inst>, Vec<Inst>) =
        all.partition(|&it| is_removable(function, it));
    let mut needed = Set::default();
    while let Some(inst) = pending.pop() {
        let operands = function[inst].operands.iter().filter(|it| it.role != Role::Debug);
        pending.extend(
            operands
                .filter_map(|it| function.defining_inst(it.value))
                .filter(|&it| needed.insert(it)),
        );
    }
    dead.retain(|inst| !needed.contains(inst));
    dead.iter().rev().for_each(|&inst| function.remove_inst(inst));
    for &inst in &dead {
        let result = function.result(inst);
        // A record that places a variable at this address has nothing left to say.
        while let (Opcode::Alloca(_), Some(&record)) =
            (&function[inst].opcode, function[result].users.first())
        {
            function.remove_inst(record);
        }
        function.poison_uses(result);
    }
    if !dead.is_empty() {
        context.step(&REMOVE, |function| {
            let text = format!(
                "No store, call, branch or result depends on {}.",
                listed(function, dead.iter().copied())
            );
            (format!("Remove {}", counted(dead.len(), "dead instruction")), text.into())
        });
    }
}

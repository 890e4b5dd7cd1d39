//! Dead code elimination by mark and sweep (Cooper and Torczon, *Engineering a Compiler*). Everything is
//! dead until something with an effect needs it, so values that only feed each other go too.

use super::narrate;
use crate::ir::{Function, Inst, Opcode, Role, Set};
use crate::transform::toolkit::simplify::is_removable;
use crate::transform::toolkit::{Editor, Report};

pub fn remove(editor: &mut Editor, report: &mut Report) {
    let function = &mut *editor.function;
    let dead = find_dead(function);
    for &inst in dead.iter().rev() {
        function.remove_inst(inst);
    }
    for &inst in &dead {
        let result = function.result(inst);
        // A record that places a variable at this address has nothing left to say.
        while matches!(function[inst].opcode, Opcode::Alloca(_))
            && let Some(&record) = function[result].users.first()
        {
            function.remove_inst(record);
        }
        function.poison_uses(result);
    }
    if !dead.is_empty() {
        report
            .step(editor, &narrate::REMOVE_DEAD_CODE, |function| narrate::removed(function, &dead));
    }
}

fn find_dead(function: &Function) -> Vec<Inst> {
    let (mut removable, mut pending): (Vec<Inst>, Vec<Inst>) =
        function.insts().partition(|&inst| is_removable(function, inst));
    let mut needed = Set::default();
    while let Some(inst) = pending.pop() {
        for operand in function[inst].operands.iter().filter(|operand| operand.role != Role::Debug)
        {
            if let Some(source) = function.defining_inst(operand.value)
                && needed.insert(source)
            {
                pending.push(source);
            }
        }
    }
    removable.retain(|inst| !needed.contains(inst));
    removable
}

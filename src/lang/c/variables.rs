//! Tells a function that was just read which of its values are the source's variables.

use std::sync::Arc;

use crate::ir::{Function, Map, Name, Opcode, SourceTypes, SourceVariable, Value, Variables};

/// `locals` are by the names of their slots.
pub fn attach(
    function: &mut Function,
    types: &Arc<SourceTypes>,
    mut locals: Map<Name, SourceVariable>,
) {
    let mut variables = Variables::new(types.clone());
    let (mut stores, mut counts) = (Vec::new(), Map::<Value, usize>::default());
    for inst in function.insts() {
        match function[inst].opcode {
            Opcode::Alloca(_) => {
                let slot = function.result(inst);
                if let Some(variable) = locals.remove(&function[slot].name) {
                    variables.declare(slot, variable);
                }
            }
            Opcode::Store => {
                let (value, slot) = (function.argument(inst, 0), function.argument(inst, 1));
                stores.push((value, slot));
                *counts.entry(slot).or_default() += 1;
            }
            _ => {}
        }
    }
    for (value, slot) in stores {
        let Some(variable) = variables.at_slot(slot) else { continue };
        let is_parameter = function.param_attributes(value).is_some();
        // After `x = y`, the value is still `y`'s.
        let is_copy = function.defining_inst(value).is_some_and(|inst| {
            function[inst].opcode == Opcode::Load
                && variables.at_slot(function.argument(inst, 0)).is_some_and(|from| from.is_private)
        });
        // After `p = &x`, the address is still that of `x`.
        let is_slot = function
            .defining_inst(value)
            .is_some_and(|inst| matches!(function[inst].opcode, Opcode::Alloca(_)));
        if is_parameter
            || variable.is_private && !is_copy && !is_slot && function.constant(value).is_none()
        {
            // Where a variable changes, its plain name is kept for its first phi.
            variables.assign(slot, value, is_parameter || counts[&slot] == 1);
        }
    }
    function.variables = Some(variables.into());
}

//! Takes back the [promises](crate::ir::PromiseTable) that a transform has made false.

use super::Editor;
use crate::ir::{Block, Change, Flags, Function, Inst, Role};

/// For an instruction that now runs where the program might not have run it.
pub fn note_speculated(function: &mut Function, inst: Inst) {
    function.set_flags(inst, (function[inst].flags | Flags::SPECULATED) - Flags::WELL_DEFINED);
    forget_subscripts(function, inst);
}

/// Lets `kept` do the work of `removed`, which computes the same.
pub fn merge_equal(function: &mut Function, kept: Inst, removed: Inst) {
    note_merged(function, kept, function[removed].flags);
    function.replace_inst(removed, function.result(kept));
}

/// For an instruction that now also stands for one that has made only these `promises`.
pub fn note_merged(function: &mut Function, inst: Inst, promises: Flags) {
    let lost = (Flags::PROMISES | Flags::IN_ROW) - promises;
    function.set_flags(inst, (function[inst].flags | Flags::MERGED) - lost);
}

pub fn forget_subscripts(function: &mut Function, inst: Inst) {
    while function.take_operand(inst, Role::Length).is_some() {
        function.take_operand(inst, Role::Subscript);
    }
}

/// Revises the hints of the loops that `blocks` head or close.
pub fn revise_loop_hints(editor: &mut Editor, blocks: &[Block], change: Change) {
    let function = &mut *editor.function;
    for &block in blocks {
        for inst in [function.merge_inst(block), function.terminator(block)].into_iter().flatten() {
            let Some(slot) = function[inst].slot_with(Role::LoopHints) else { continue };
            let hints = function[inst].operands[slot].value;
            match editor.rules.hints_after(function, hints, change) {
                Some(revised) => function.set_operand(inst, slot, revised),
                None => _ = function.take_operand(inst, Role::LoopHints),
            }
        }
    }
}

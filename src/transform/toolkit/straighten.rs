//! Straightening: a block that is reached only by a jump from one other is appended to that one.

use crate::ir::{Block, Effects, Flags, Function, Opcode};

/// Returns the blocks that are gone. The analyses are the caller's to repair.
pub fn absorb_successors(function: &mut Function, upper: Block) -> Vec<Block> {
    let mut merged = Vec::new();
    while let Some(lower) = sole_successor(function, upper) {
        append(function, upper, lower);
        merged.push(lower);
    }
    merged
}

/// The block that `upper` jumps to, if nothing else reaches or names it.
fn sole_successor(function: &Function, upper: Block) -> Option<Block> {
    if !function.ends_in(upper, Opcode::Jump) {
        return None;
    }
    let lower = function.successors(upper).next()?;
    let data = &function[lower];
    let is_private = lower != upper
        && data.incoming.len() == 1
        && data.claims.is_empty()
        && !data.is_address_taken;
    let keeps_structure =
        function.merge_inst(upper).is_none() || suits_a_header(function, upper, lower);
    let must_lead =
        data.insts.iter().any(|&inst| function[inst].flags.contains(Flags::LEADS_CONVERGENT));
    let loses_the_lead = must_lead
        && function[upper]
            .insts
            .iter()
            .any(|&inst| function[inst].effects.contains(Effects::CONVERGENT));
    (is_private && keeps_structure && !loses_the_lead).then_some(lower)
}

/// A shader's loop header may take over an exit test, but no choice within the loop.
fn suits_a_header(function: &Function, header: Block, lower: Block) -> bool {
    let is_claimed =
        |next: Block| function[next].claims.iter().any(|&claim| function[claim].from == header);
    function.merge_inst(lower).is_none()
        && (function.ends_in(lower, Opcode::Jump) || function.successors(lower).any(is_claimed))
}

fn append(function: &mut Function, upper: Block, lower: Block) {
    let merge = function.merge_inst(upper);
    if let Some(jump) = function.terminator(upper) {
        function.remove_inst(jump);
    }
    for inst in function[lower].insts.clone() {
        let phi_input = function[inst].inputs().next();
        match phi_input {
            Some((_, value)) => function.replace_inst(inst, value),
            None => function.move_inst(inst, upper, function[upper].insts.len()),
        }
    }
    if let Some(merge) = merge {
        // It stands just before the terminator. Until it has moved, it is counted too.
        function.move_inst(merge, upper, function[upper].insts.len() - 2);
    }
    function.remove_blocks(&[lower]);
}

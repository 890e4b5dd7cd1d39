//! Which values are never poison.
//!
//! A signed sum that overflows is poison in the IR, which does no harm until it is used. In C it is
//! undefined at once. So such a sum may be written plainly only if no defined run makes it poison:
//! because C computed it at this very place, or because poison would be sure to reach a branch or an
//! address (as in LLVM's `programUndefinedIfPoison`).

use crate::ir::{Block, Effects, Flags, Function, Inst, Opcode, Role, Set, Value, arithmetic};

/// So many jumps are followed from a value to a use that is sure to come.
const MOST_JUMPS: usize = 6;

pub fn defined_values(function: &Function, blocks: &[Block]) -> Set<Value> {
    let may_stop = |&inst: &Inst| function[inst].effects.contains(Effects::MAY_NOT_RETURN);
    let stopping =
        blocks.iter().copied().filter(|&block| function[block].insts.iter().any(may_stop));
    let stopping = Set::from_iter(stopping);
    let (mut defined, mut pending) = (Set::default(), Vec::new());
    for inst in function.insts_in(blocks) {
        if is_from_source(function, inst) {
            defined.extend(function[inst].result.expand());
            pending.extend((0..function[inst].arguments().count()).map(|slot| (inst, slot)));
        }
        if function[inst].flags.contains(Flags::WELL_DEFINED) {
            defined.extend(function[inst].result.expand());
        }
        pending.extend(slot_that_must_be_defined(function, inst).map(|slot| (inst, slot)));
    }
    // Each pending operand is not poison whenever it is used.
    while let Some((user, slot)) = pending.pop() {
        let value = function[user].operands[slot].value;
        if let Some(inst) = function.defining_inst(value)
            && is_sure_to_use(function, &stopping, inst, user, slot)
            && defined.insert(value)
        {
            pending.extend(slots_that_spread_poison(function, inst).map(|slot| (inst, slot)));
        }
    }
    defined
}

/// It runs just when its C source does.
fn is_from_source(function: &Function, inst: Inst) -> bool {
    let data = &function[inst];
    function.variables.is_some()
        && !function[data.text].is_empty()
        && !data.flags.contains(Flags::SPECULATED)
}

fn slot_that_must_be_defined(function: &Function, inst: Inst) -> Option<usize> {
    match function[inst].opcode {
        Opcode::Branch | Opcode::Switch | Opcode::Load => Some(0),
        Opcode::Store => Some(1),
        Opcode::Binary(op) if arithmetic::divides(op) => Some(1),
        _ => None,
    }
}

fn slots_that_spread_poison(function: &Function, inst: Inst) -> std::ops::Range<usize> {
    use Opcode::*;
    match function[inst].opcode {
        Phi => 0..function[inst].operands.len(),
        Select => 0..1,
        Binary(_) | Compare(_) | Cast(_) | ElementAddress(_) | FloatBinary(_) | FloatCompare(_) => {
            0..function[inst].arguments().count()
        }
        _ => 0..0,
    }
}

/// Whether each run of `inst` leads to this use. `stopping` blocks hold a call that may not return.
fn is_sure_to_use(
    function: &Function,
    stopping: &Set<Block>,
    inst: Inst,
    user: Inst,
    slot: usize,
) -> bool {
    let (mut block, place) = (function.block_of(inst), function.use_block(user, slot));
    let is_input = matches!(function[user].operands[slot].role, Role::Input(_));
    for _ in 0..=MOST_JUMPS {
        let only_jumps = function.outgoing(block).len() == 1;
        if stopping.contains(&block) {
            let insts = function[block].insts.iter().copied();
            let is_home = block == function.block_of(inst);
            let after = insts.skip_while(|&other| is_home && other != inst);
            let mut between = after.take_while(|&other| is_input || other != user);
            if between.any(|other| function[other].effects.contains(Effects::MAY_NOT_RETURN)) {
                return false;
            }
        }
        if block == place || !only_jumps {
            return block == place && (only_jumps || !is_input);
        }
        block = function[function.outgoing(block)[0]].to;
    }
    false
}

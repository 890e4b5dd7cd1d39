//! What lies between two loops. It must move above the first, or below the second.

use super::narrate;
use crate::ir::{Block, Effects, Inst, Opcode, Set, Value};
use crate::trace::Refusal;
use crate::transform::nest::{ForLoop, loop_at, only_test, uses_after};
use crate::transform::toolkit::simplify::is_removable;
use crate::transform::toolkit::{Editor, PassResult, Report};

/// The blocks from the first loop's exit to the second's preheader, if that is a straight way.
pub fn path(editor: &Editor, [first, second]: [Block; 2]) -> Option<Vec<Block>> {
    let function = &*editor.function;
    let (mut block, mut path) =
        (function[only_test(editor, loop_at(editor, first)).ok()?.leave].to, Vec::new());
    while block != second {
        (function[block].incoming.len() == 1 && function.ends_in(block, Opcode::Jump))
            .then_some(())?;
        path.push(block);
        block = function.successors(block).next()?;
    }
    Some(path)
}

/// This is a step, if anything moves.
pub fn clear(
    editor: &mut Editor,
    report: &mut Report,
    pair: [&ForLoop; 2],
    path: &[Block],
) -> PassResult {
    let (up, down) = report.require(
        editor,
        "What lies between the loops can move out of the way.",
        sort(editor, pair, path),
    )?;
    let function = &mut *editor.function;
    let (preheader, exit) =
        (pair[0].control.preheader(function), function[pair[1].control.leave].to);
    up.iter().for_each(|&inst| function.move_inst(inst, preheader, function.end_of(preheader)));
    down.iter().rev().for_each(|&inst| function.move_inst(inst, exit, 0));
    if !up.is_empty() || !down.is_empty() {
        report.step(editor, &narrate::CLEAR, |function| narrate::cleared(function, &up, &down));
    }
    Ok(())
}

/// What goes up, and what goes down.
fn sort(
    editor: &Editor,
    [first, second]: [&ForLoop; 2],
    path: &[Block],
) -> Result<(Vec<Inst>, Vec<Inst>), Refusal> {
    let (function, loops) = (&*editor.function, [first, second].map(|own| own.id(editor)));
    let mut aliasing = editor.aliasing_among(&loops);
    let [above, below] = loops.map(|id| Vec::from_iter(function.insts_in(&editor.loop_blocks(id))));
    let mut may_pass = |inst: Inst, others: &[Inst]| match aliasing.access(inst) {
        Some(own) => !others.iter().any(|&other| {
            aliasing.access(other).is_some_and(|other| {
                (own.writes || other.writes) && aliasing.may_share_memory(own, other)
            })
        }),
        None => {
            function[inst].effects.is_empty()
                && (is_removable(function, inst) || function[inst].opcode == Opcode::Debug)
        }
    };
    // The values that are known only once the first loop has ended.
    let mut late =
        Set::from_iter(function.phis(first.control.header).map(|phi| function.result(phi)));
    let (mut up, mut down) = (Vec::new(), Vec::new());
    for inst in function.insts_in(path).filter(|&inst| function[inst].opcode != Opcode::Jump) {
        let is_late = function[inst].operands.iter().any(|operand| late.contains(&operand.value));
        if function[inst].is_phi() || function[inst].effects.contains(Effects::PINNED) {
            return Err(narrate::in_the_way(editor, inst));
        } else if !is_late && may_pass(inst, &above) && may_pass(inst, &down) {
            up.push(inst);
        } else if may_pass(inst, &below) {
            late.extend(function[inst].result.expand());
            down.push(inst);
        } else {
            return Err(narrate::in_the_way(editor, inst));
        }
    }
    let is_needed_early = |&value: &Value| {
        let is_in_second = |&(user, _): &(Inst, usize)| below.contains(&user);
        uses_after(editor, loops[0], value).iter().any(is_in_second)
    };
    match late.into_iter().filter(is_needed_early).min() {
        Some(value) => Err(narrate::needs_result(function, value)),
        None => Ok((up, down)),
    }
}

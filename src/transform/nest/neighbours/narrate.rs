//! What the reader is told while two loops are brought together.

use crate::ir::{Block, Function, Inst, Value};
use crate::trace::RefusalClass::{NoCandidate, Unproven, Unsupported};
use crate::trace::{Caption, Mention, Phase, Refusal, Tone, listed};
use crate::transform::nest::{ForLoop, runs};
use crate::transform::toolkit::Editor;

pub const CLEAR: Phase = Phase::new("clear-the-way", "LLVM: LoopFuser::movePreheaderInsts");

pub fn no_next_loop(header: Block) -> Refusal {
    Refusal::new(NoCandidate, "no-next-loop", "no loop comes after this one at its level")
        .at([header])
}

pub fn not_adjacent(headers: [Block; 2]) -> Refusal {
    Refusal::new(
        Unsupported,
        "not-adjacent",
        "a branch lies between the two loops, or goes around one of them",
    )
    .at(headers)
}

pub fn in_the_way(editor: &Editor, inst: Inst) -> Refusal {
    let message =
        format!("{} lies between the loops, and can pass neither of them", editor.describe(inst));
    Refusal::new(Unproven, "code-between", message).at([inst])
}

pub fn needs_result(function: &Function, value: Value) -> Refusal {
    let message = format!(
        "the second loop uses {}, which is known only when the first has ended",
        value.mention(function)
    );
    Refusal::new(Unproven, "carried-value", message).at(function.defining_inst(value))
}

pub fn read_ranges(editor: &Editor, pair: &[ForLoop; 2], goal: &str) -> Caption {
    let [first, second] = pair.each_ref().map(|own| runs(editor, &own.range, &[]));
    let text = format!("{goal} In the first, {first}. In the second, {second}.");
    Caption::new("Read the ranges", text)
        .showing(pair.each_ref().map(|own| own.control.header), Tone::Subject)
}

pub fn cleared(function: &Function, up: &[Inst], down: &[Inst]) -> Caption {
    let mut text = "Nothing can stay between the loops.".to_string();
    for (insts, place) in [(up, "above the first"), (down, "below the second")] {
        if !insts.is_empty() {
            text += &format!(" Now {place}: {}.", listed(function, insts));
        }
    }
    Caption::new("Clear the way", text)
}

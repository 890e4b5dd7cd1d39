//! What `licm` tells the reader.

use super::{Plan, Verdict};
use crate::analysis::uncounted::disturbance;
use crate::ir::{Effects, Function, Inst, Opcode};
use crate::trace::{Caption, Chapter, Mention, Phase, Tone, counted, listed};
use crate::transform::toolkit::Cause;

pub const HOIST: Phase =
    Phase::new("hoist", "LLVM: hoistRegion").in_chapter(Chapter::Prepare).by("line");

pub const ACHIEVED: &str = "What was hoisted now runs once, however often the loop goes round.";

pub fn hoisted(function: &Function, Plan { moving, staying, .. }: &Plan) -> Caption {
    let (title, mut text) = match moving.len() {
        0 => ("Look for invariants".into(), "Nothing in this loop can move out of it.".into()),
        count => (
            format!("Hoist {}", counted(count, "instruction")),
            format!(
                "{} would come out the same in every iteration, so once, in the preheader, is enough.",
                listed(function, worth_naming(function, moving))
            ),
        ),
    };
    let first_load = moving.iter().find(|&&(inst, _)| function[inst].opcode == Opcode::Load);
    for &(inst, why) in [first_load, staying.first()].into_iter().flatten() {
        text += &format!(" {}", verdict(function, inst, why));
    }
    if first_load
        .is_some_and(|&(load, _)| Cause::of_insts(function, [load]) == Some(Cause::Versioning))
    {
        text += " Versioning has made that sure, in this copy of the loop.";
    }
    Caption::new(title, text).showing(staying.iter().map(|&(inst, _)| inst), Tone::Problem)
}

pub fn verdict(function: &Function, inst: Inst, verdict: Verdict) -> String {
    let (name, is_load) = (inst.mention(function), function[inst].effects == Effects::READS);
    match verdict {
        Verdict::Harmless if is_load => {
            format!(
                "Nothing in the loop writes what {name} reads, and that memory is always there."
            )
        }
        Verdict::SureToRun if is_load => {
            format!(
                "Nothing in the loop writes what {name} reads, and the first iteration would have read it anyway."
            )
        }
        Verdict::Harmless => format!(
            "The operands of {name} come from outside the loop, and computing it can do no harm."
        ),
        Verdict::SureToRun => {
            format!("{name} could go wrong, but the first iteration would have computed it anyway.")
        }
        Verdict::HasEffects => format!("{name} stays: the call may do more than compute a result."),
        Verdict::Clobbered(writer) if function[inst].opcode == Opcode::Call => {
            format!("{name} stays: {}.", disturbance(function, writer, inst))
        }
        Verdict::Clobbered(writer) => {
            format!("{name} stays: {} may write what it reads.", writer.mention(function))
        }
        Verdict::MayTrap => {
            format!("{name} stays: it could go wrong, and the loop might not have run it.")
        }
    }
}

/// In C a conversion reads just like its operand, so it is named only if nothing else moves.
fn worth_naming(function: &Function, moving: &[(Inst, Verdict)]) -> Vec<Inst> {
    let is_conversion =
        |&inst: &Inst| function.is_from_c() && matches!(function[inst].opcode, Opcode::Cast(_));
    let (conversions, others): (Vec<_>, Vec<_>) =
        moving.iter().map(|&(inst, _)| inst).partition(is_conversion);
    if others.is_empty() { conversions } else { others }
}

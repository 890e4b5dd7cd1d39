//! What `licm` tells the reader.

use super::{Plan, Verdict};
use crate::ir::{Function, Inst, Opcode};
use crate::trace::{Caption, Chapter, Mention, Phase, Tone, counted, listed};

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
                listed(function, moving.iter().map(|&(inst, _)| inst))
            ),
        ),
    };
    let first_load = moving.iter().find(|&&(inst, _)| function[inst].opcode == Opcode::Load);
    for &(inst, why) in [first_load, staying.first()].into_iter().flatten() {
        text += &format!(" {}", verdict(function, inst, why));
    }
    Caption::new(title, text).showing(staying.iter().map(|&(inst, _)| inst), Tone::Problem)
}

pub fn verdict(function: &Function, inst: Inst, verdict: Verdict) -> String {
    let (name, is_load) = (inst.mention(function), function[inst].opcode == Opcode::Load);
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
        Verdict::Clobbered(writer) => {
            format!("{name} stays: {} may write what it reads.", writer.mention(function))
        }
        Verdict::MayTrap => {
            format!("{name} stays: it could go wrong, and the loop might not have run it.")
        }
    }
}

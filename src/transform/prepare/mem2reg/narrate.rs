//! What `mem2reg` tells the reader.

use super::Slot;
use crate::ir::{Function, Inst};
use crate::trace::{Caption, Chapter, Mention, NewLayout, Phase, Tone, counted, listed};

pub const FIND: Phase = promoting("find-variables");
pub const PLACE_PHIS: Phase = promoting("place-phis").by("phi");
/// It takes out most of the text, and later steps should not keep space for that.
pub const REPLACE_LOADS: Phase =
    promoting("replace-loads").by("local").laid_out_anew(NewLayout::After);

const fn promoting(id: &'static str) -> Phase {
    Phase::new(id, "LLVM: PromoteMemToReg").in_chapter(Chapter::Prepare)
}

pub const ACHIEVED: &str =
    "Each of those variables is now a chain of values, which analyses can follow.";

pub fn found(function: &Function, slots: &[Slot]) -> Caption {
    let (verb, address) =
        if slots.len() == 1 { ("is", "its address") } else { ("are", "their addresses") };
    let text = format!(
        "{} {verb} kept in memory, but only ever loaded and stored whole, and no other code has {address}. \
         Analyses follow values, not memory, so each such variable becomes a series of SSA values.",
        listed(function, slots.iter().map(|slot| slot.address)),
    );
    let variables = slots.iter().filter_map(|slot| function.defining_inst(slot.address));
    Caption::new(format!("Find {} to promote", counted(slots.len(), "variable")), text)
        .showing(variables, Tone::Subject)
}

pub fn phis_of(function: &Function, slot: &Slot, phis: &[Inst]) -> String {
    let blocks = listed(function, phis.iter().map(|&phi| function.block_of(phi)));
    format!("Different values of {} meet in {blocks}.", slot.address.mention(function))
}

pub fn placed(function: &Function, phis: &[Inst]) -> Caption {
    let text = if phis.is_empty() {
        "Every load sees just one store, so no phi is needed.".into()
    } else {
        format!(
            "Where paths with different stores meet, and a load follows, a phi chooses the value: {}.",
            listed(function, phis)
        )
    };
    Caption::new(format!("Place {}", counted(phis.len(), "phi")), text)
}

pub fn removed(function: &Function, slot: &Slot) -> String {
    let (loads, stores) = (counted(slot.loads.len(), "load"), counted(slot.stores.len(), "store"));
    format!("{} goes, with its {loads} and {stores}.", slot.address.mention(function))
}

pub fn replaced() -> Caption {
    let text = "Each load is replaced by the value that reaches it. Nothing reads the variables any more, \
                so they and their stores go too.";
    Caption::new("Replace the loads", text)
}

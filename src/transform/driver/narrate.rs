//! What the driver tells the reader.

use crate::trace::{Caption, Chapter, Phase, Refusal, RefusalClass};

pub const LOWER: Phase = Phase::new("lower", "clang: CodeGenFunction").in_chapter(Chapter::Lower);
pub const UNDO: Phase = Phase::new("undo", "").undoing();

pub const LOOP_IS_GONE: &str = "The loop is gone: an earlier pass left none.";

pub fn lowered() -> Caption {
    let text = "Each statement has become blocks, and each operator an instruction. For now every variable has a slot in memory: to read it is a `load`, and to assign it a `store`.";
    Caption::new("Lower C to LLVM IR", text)
}

pub fn undone(refusal: &Refusal) -> Caption {
    let text = format!(
        "The transform was refused: {}. So its preparation is taken back, and the function is exactly as it was.",
        refusal.message
    );
    Caption::new("Undo the preparation", text)
}

pub fn not_tried() -> Refusal {
    let message =
        "other nests of this function used up the time for trials; run the pass to find out";
    Refusal::new(RefusalClass::TooCostly, "not-tried", message)
}

//! What is said while a loop is made countable.

use crate::ir::{Function, Value};
use crate::prose::{cell_of, joined};
use crate::trace::{Caption, Chapter, Mention, Phase, counted, listed};
use crate::transform::prepare::cells::Cell;

pub const PROMOTE: Phase = Phase::new("promote-counter", "LLVM: promoteLoopAccessesToScalars")
    .in_chapter(Chapter::Prepare);
pub const SELECT: Phase =
    Phase::new("choose-bound", "LLVM: foldTwoEntryPHINode").in_chapter(Chapter::Prepare);
pub const COUNT_FLOAT: Phase =
    Phase::new("count-in-integers", "LLVM: handleFloatingPointIV").in_chapter(Chapter::Prepare);

pub fn promoted(function: &Function, cells: &[Cell]) -> Caption {
    let names = Vec::from_iter(cells.iter().map(|cell| cell_of(function, cell.accesses[0].inst)));
    let text = format!(
        "The exit test reads {} from memory. Nothing else in the loop can write there, so a phi can carry it from one iteration to the next, and show how it changes.",
        joined(&names)
    );
    Caption::new("Keep the counter in a value", text)
}

pub fn selected(function: &Function, selects: &[Value]) -> Caption {
    let text = format!(
        "The exit test depends on a choice that comes out the same in every iteration. As a select it needs no branch, and can be made before the loop: {}.",
        listed(function, selects)
    );
    Caption::new("Choose the bound beforehand", text)
}

pub fn counted_float(function: &Function, float: Value, counter: Value, passes: u32) -> Caption {
    let text = format!(
        "{} is floating, but none of its values is rounded, so it passes the test just {}. The integer {} takes over that test.",
        float.mention(function),
        counted(passes as usize, "time"),
        counter.mention(function)
    );
    Caption::new("Count with an integer", text)
}

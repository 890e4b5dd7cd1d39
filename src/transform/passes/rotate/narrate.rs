//! What rotation tells the reader.

use crate::ir::{Block, Function};
use crate::trace::{Mention, Refusal, RefusalClass};

pub const GOAL: &str =
    "Rotation copies a loop’s exit test ahead of it, so that the test in the loop comes last.";
pub const ROTATED_ALREADY: &str = "The loop is tested at its bottom already.";

pub fn no_exit_test(header: Block) -> Refusal {
    no_top_test("no branch that leaves the loop lies on every way round it", header)
}

pub fn loop_comes_first(header: Block) -> Refusal {
    no_top_test("another loop comes before the first exit test", header)
}

fn no_top_test(message: &str, header: Block) -> Refusal {
    Refusal::new(RefusalClass::NoCandidate, "no-top-test", message).at([header])
}

pub fn rotated(function: &Function, guard: Block, header: Block, latch: Block) -> String {
    let [guard, header, latch] = [guard, header, latch].map(|block| block.mention(function));
    format!(
        "{guard} decides whether to enter at all. The loop now begins at {header}, and is tested at its bottom, in {latch}."
    )
}

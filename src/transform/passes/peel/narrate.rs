//! What peeling tells the reader.

use crate::analysis::induction::ExitTest;
use crate::ir::{Block, Function};
use crate::trace::{Mention, counted};

pub const GOAL: &str =
    "Peeling runs a loop’s first iterations as straight copies of its body, ahead of the loop.";
pub const GOAL_OF_LAST: &str =
    "Peeling from the end stops a loop early, and runs its last iterations as straight copies.";
pub const ALL_BECOME_COPIES: &str =
    "The loop has no more iterations than that, so all become copies.";
pub const COPIES_KNOW_THEIR_TESTS: &str = "The counter’s start, step and bound are known, so each copy knows which way its exit test goes.";

pub fn peeled_first(function: &Function, header: Block, count: u32) -> String {
    if !function[header].is_attached {
        return "The copies do all the iterations that there are, so the loop is gone.".into();
    }
    let peeled = match count {
        1 => "The first iteration now runs in the copy".into(),
        _ => format!("The first {count} iterations now run in the copies"),
    };
    format!("{peeled}, and the loop at {} does the rest.", header.mention(function))
}

pub fn stops_early(count: u32) -> String {
    format!("The loop is to stop {} early.", counted(count as usize, "iteration"))
}

pub fn tail_tests(test: &ExitTest) -> &'static str {
    if test.is_exact() {
        "The loop now stops before its old test can fail, and in the last copy it must fail."
    } else {
        "The loop now stops before its old test can fail, but the counter may wrap around, so the last copy stays a loop."
    }
}

pub fn peeled_last(function: &Function, header: Block, count: u32) -> String {
    let iterations = if count == 1 { "iteration".into() } else { format!("{count} iterations") };
    format!(
        "The loop at {} leaves its last {iterations} to the copies after it.",
        header.mention(function)
    )
}

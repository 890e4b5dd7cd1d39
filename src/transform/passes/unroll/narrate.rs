//! What unrolling tells the reader.

use crate::analysis::Loop;
use crate::analysis::induction::ExitTest;
use crate::ir::{Block, Edge, Function};
use crate::trace::{Mention, Refusal, RefusalClass};
use crate::transform::toolkit::Editor;

pub const GOAL: &str =
    "Unrolling chains copies of a loop’s body, so that one trip around it does several iterations.";
pub const GOAL_AT_RUN_TIME: &str =
    "Runtime unrolling counts the iterations first, so that a group of copies needs only one test.";
pub const GOAL_OF_FULL: &str =
    "Full unrolling replaces a loop by one straight copy for each iteration.";

pub const ONE_COPY_ALREADY: &str = "A loop holds one copy of its body already.";
pub const NEEDS_NO_REMAINDER: &str = "The trip count is known, and needs no remainder loop.";
pub const ONE_COPY_ENDS_IT: &str = "The trip count is known, and so is the one copy in which the loop ends. In the others, the test always passes.";
pub const EACH_COPY_IS_KNOWN: &str = "Each copy is one known iteration, in which the exit test passes. The original is left with the one in which it fails, so its back edge goes.";
pub const LOOP_IS_GONE: &str =
    "The copies do all the iterations that there are, so the loop is gone.";
pub const UNROLLED_FULLY: &str =
    "No loop is left. `cleanup` can now work out the counter’s value in each copy.";

pub fn unrolled(function: &Function, header: Block, count: u32, decided: &[Edge]) -> String {
    let mut text =
        format!("One trip around {} now does up to {count} iterations.", header.mention(function));
    if decided.is_empty() {
        text += " Every copy kept its exit test, so any trip count works.";
    }
    text
}

pub fn unrolled_with_remainder(
    function: &Function,
    main: Block,
    rest: Block,
    count: u32,
) -> String {
    let (main, rest) = (main.mention(function), rest.mention(function));
    format!(
        "The main loop at {main} does {count} iterations for each test. The remainder loop at {rest} does what is left."
    )
}

pub fn variable_trip_count(editor: &Editor, id: Loop, test: &ExitTest) -> Refusal {
    let message = match editor.induction(id).summarize(id).trip_count {
        Some(count) => format!("the trip count, `{}`, is known only at run time", count.value),
        None => "the trip count is known only at run time".into(),
    };
    Refusal::new(RefusalClass::Unproven, "variable-trip-count", message).at([test.leave])
}

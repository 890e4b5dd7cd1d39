//! What `reverse` tells the reader.

use crate::ir::Block;
use crate::trace::{Caption, NewOrder, Phase, Tone};
use crate::transform::nest::legality::Words;

pub const TURN: Phase = Phase::new("turn-around", "Clang: #pragma omp reverse");

pub const GOAL: &str = "Reversal runs a loop from its last iteration to its first.";
pub const RULE: &str = "Backwards, any two iterations change places.";
pub const ROWS: &str = "the whole body";
pub const ACHIEVED: &str = "The loop runs backwards. That gains little by itself, but it turns around the dependences of a loop further out, which can make an interchange or a fusion legal.";
pub const WORDS: Words =
    Words { doing: "reversing", anyway: "reverse it anyway", done: "the loop was reversed" };

pub fn new_order() -> NewOrder {
    NewOrder { title: "Reversed".into(), description: "The iterations run from right to left." }
}

pub fn turned(range: &str, header: Block) -> Caption {
    let text = format!(
        "The counter starts at the last value that it took, and steps the other way: {range}."
    );
    Caption::new("Turn the counter around", text).showing([header], Tone::Subject)
}

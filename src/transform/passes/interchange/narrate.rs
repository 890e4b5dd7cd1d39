//! What `interchange` tells the reader.

use crate::ir::Block;
use crate::trace::{Caption, NewOrder, Phase, Tone};
use crate::transform::nest::legality::Words;

pub const SWAP: Phase = Phase::new("swap-counters", "LLVM: LoopInterchangeTransform::transform");

pub const GOAL: &str = "Interchange swaps two loops, so that the other counter moves fastest.";
pub const RULE: &str = "After the swap, the iterations run column by column.";
pub const ACHIEVED: &str = "The same iterations run in another order. That saves no instruction, but it changes which cells are touched one after another, and so how well a cache serves them.";
pub const WORDS: Words = Words {
    doing: "the interchange",
    anyway: "swap the loops anyway",
    done: "the loops were swapped",
};

pub fn new_order() -> NewOrder {
    NewOrder { title: "Interchanged".into(), description: "The iterations run column by column." }
}

pub fn swapped(ranges: &[String], headers: &[Block]) -> Caption {
    let text = format!(
        "No block moves. Each counter takes its phi, its step and its test to the other loop. Outside, {}. Inside, {}.",
        ranges[0], ranges[1]
    );
    Caption::new("Swap the counters", text).showing(headers, Tone::Subject)
}

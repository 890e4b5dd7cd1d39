//! What `skew` tells the reader.

use crate::ir::Function;
use crate::trace::{Caption, Mention, Phase, Tone};
use crate::transform::nest::Band;

pub const SHIFT: Phase = Phase::new("shift-rows", "Polly: isl's scheduler");

pub const GOAL: &str =
    "Skewing slides each row of iterations further to the right than the one before.";

pub fn shifted(function: &Function, band: &Band, factor: u32, range: &str) -> Caption {
    let outer = band.loops[0].counter.mention(function);
    let shift = if factor == 1 { outer } else { format!("{factor} times {outer}") };
    let text = format!(
        "Both bounds of the inner loop grow by {shift}: now {range}. The body takes that off again, so it sees the numbers that it saw before."
    );
    Caption::new("Shift the inner counter", text)
        .showing([band.innermost().control.header], Tone::Subject)
}

pub fn achieved(factor: u32) -> String {
    format!(
        "The order is as it was, so nothing had to be checked. But a dependence at the distance (1, −{factor}) is now at (1, 0), which allows an interchange or tiles."
    )
}

//! What `skew` tells the reader.

use crate::ir::Function;
use crate::trace::{Caption, Exhibit, Mention, Phase, Space, Tone};
use crate::transform::nest::Band;

pub const SHIFT: Phase = Phase::new("shift-rows", "Polly: isl's scheduler");
pub const SPACE: Phase = Phase::new("iteration-space", "LLVM: DependenceInfo::depends");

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

pub fn space(space: Option<Space>) -> Caption {
    let text = "The rows run in the order that they had, but each begins further to the right. So an arrow from one row to the next leans further to the right too.";
    let caption = Caption::new("Draw the skewed iterations", text);
    space
        .into_iter()
        .fold(caption, |caption, space| caption.with_exhibit(Exhibit::Iterations(space.into())))
}

pub fn achieved(factor: u32) -> String {
    format!(
        "The order is as it was, so nothing had to be checked. But a dependence at the distance (1, −{factor}) is now at (1, 0), which allows an interchange or tiles."
    )
}

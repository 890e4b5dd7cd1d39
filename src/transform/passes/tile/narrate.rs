//! What `strip-mine` and `tile` tell the reader.

use crate::ir::Block;
use crate::trace::{Caption, NewOrder, Phase, Tone, counted, joined};
use crate::transform::nest::legality::Words;

const UPSTREAM: &str = "LLVM: OpenMPIRBuilder::tileLoops";
pub const ADD_LOOPS: Phase = Phase::new("add-tile-loops", UPSTREAM);
pub const NARROW: Phase = Phase::new("narrow-loops", UPSTREAM);

pub const STRIP_GOAL: &str =
    "Strip-mining cuts a loop into strips, and runs them in a loop of their own.";
pub const TILE_GOAL: &str = "Tiling cuts a nest into blocks that are small enough for a cache, and finishes one before it begins the next.";
pub const RULE: &str = "In tiles, a row stops at the tile's edge, and waits for the rows below it.";
pub const LEFT_TO_THE_PARENT: &str =
    "It is part of a perfect nest, which is tiled from its outermost loop.";
pub const WORDS: Words =
    Words { doing: "tiling", anyway: "tile it anyway", done: "the nest was tiled" };

pub fn new_order(size: u32) -> NewOrder {
    NewOrder {
        title: format!("Tiled by {size}"),
        description: "The iterations run tile by tile, and row by row within each.",
    }
}

fn piece(loops: usize) -> &'static str {
    if loops == 1 { "strip" } else { "tile" }
}

pub fn added(ranges: &[String], headers: &[Block]) -> Caption {
    let piece = piece(ranges.len());
    let text = format!(
        "Around the old loop, {} now {} from the start of one {piece} to the next: {}. So far each {piece} would do all the work.",
        counted(ranges.len(), "new loop"),
        if ranges.len() == 1 { "steps" } else { "step" },
        joined(ranges)
    );
    Caption::new(format!("Step through the {piece}s"), text).showing(headers, Tone::Subject)
}

pub fn narrowed(ranges: &[String], headers: &[Block]) -> Caption {
    let piece = piece(ranges.len());
    let text = format!("The body stays as it is, and only the bounds change: {}.", joined(ranges));
    Caption::new(format!("Keep to one {piece}"), text).showing(headers, Tone::Subject)
}

pub fn achieved(loops: usize, size: u32) -> String {
    match loops {
        1 => format!(
            "The iterations run in strips of {size}, in the order that they had. Interchange could now move the strips apart."
        ),
        _ => format!(
            "The nest runs in tiles of {}, so a cell is used again while it is still in the cache.",
            vec![size.to_string(); loops].join(" × ")
        ),
    }
}

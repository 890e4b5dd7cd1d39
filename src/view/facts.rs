//! What induction analysis knows about each loop, as lines for its header.

use crate::analysis::Analyses;
use crate::analysis::induction::Induction;
use crate::ir::{Block, DataLayout, Function, Map};

const MOST_RECURRENCES: usize = 2;

pub type Facts = Map<Block, Vec<String>>;

/// Only for the headers that are `shown`.
pub fn facts(function: &Function, layout: &DataLayout, shown: impl Fn(Block) -> bool) -> Facts {
    let analyses = Analyses::compute(function);
    let loops = function
        .blocks()
        .filter(|&block| shown(block))
        .filter_map(|block| analyses.loops.headed_by(block));
    let lines = |id| {
        let summary = Induction::new(function, &analyses, layout, id).summarize(id);
        let recurrences =
            summary.recurrences.iter().take(MOST_RECURRENCES).map(ToString::to_string);
        (
            analyses.loops.header(id),
            recurrences
                .chain(summary.trip_count.map(|trip_count| trip_count.to_string()))
                .collect(),
        )
    };
    loops.map(lines).collect()
}

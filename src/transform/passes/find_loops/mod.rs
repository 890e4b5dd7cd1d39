//! `find-loops`: shows how natural loops are found, and changes nothing (LLVM's `print<loops>`).
//!
//! An edge is a back edge if its target dominates its source. The loop is that target, its header, and each
//! block that reaches such an edge without passing the header.

mod narrate;

use super::dominators::narrate::{MOST_PARTS, ONLY_SHOWS, TREE, tree};
use crate::analysis::{Frontiers, irreducible_cycles, reaching};
use crate::ir::Edge;
use crate::transform::toolkit::{Editor, PassResult, Report};

pub fn run(editor: &mut Editor, report: &mut Report) -> PassResult {
    if !report.recorder.is_on() {
        report.note(ONLY_SHOWS);
        return Ok(());
    }
    let (function, loops) = (&*editor.function, &editor.analyses.loops);
    let frontiers = Frontiers::new(function);
    report.step(editor, &TREE, |_| tree(function, &frontiers));

    let all = loops.outer_first(function.blocks());
    let back_edges: Vec<Edge> = all.iter().flat_map(|&id| loops.back_edges(function, id)).collect();
    for &edge in back_edges.iter().take(MOST_PARTS) {
        report.part(editor, |_| narrate::back_edge(function, &frontiers, edge));
    }
    let cycles = irreducible_cycles(function);
    let irreducible = cycles.first().map(|cycle| &cycle.entries[..]);
    report.step(editor, &narrate::BACK_EDGES, |_| {
        narrate::back_edges(function, &frontiers, &back_edges, irreducible)
    });

    // The inner ones first, as a compiler finds them.
    for &id in all.iter().rev().take(MOST_PARTS) {
        let header = loops.header(id);
        let latches = Vec::from_iter(
            loops.back_edges(function, id).into_iter().map(|edge| function[edge].from),
        );
        let others = Vec::from_iter(latches.iter().copied().filter(|&latch| latch != header));
        let body =
            reaching(function, &others, |block| block == header || !loops.contains(id, block));
        let parent = loops.parent(id).map(|parent| loops.header(parent));
        let exits = loops.exit_edges(function, id);
        report.step(editor, &narrate::BODY, |_| {
            narrate::body(function, header, &latches, &body, &exits, parent)
        });
    }
    Ok(())
}

//! What `find-loops` tells the reader.

use crate::analysis::Frontiers;
use crate::ir::{Block, Edge, Function};
use crate::trace::{Caption, DominatorTree, Mention, Narration, Phase, Tone, counted, listed};

pub const BACK_EDGES: Phase = Phase::new("find-back-edges", "LLVM: LoopInfo").by("edge");
pub const BODY: Phase = Phase::new("find-body", "LLVM: discoverAndMapSubloop");

/// `entries` are those of a cycle that has several.
pub fn back_edges(
    function: &Function,
    frontiers: &Frontiers,
    edges: &[Edge],
    entries: Option<&[Block]>,
) -> Caption {
    let rule =
        "An edge that leads up the tree, to a block that dominates its source, is a back edge";
    let mut text = match edges {
        [] => format!("{rule}. There is none here, and so no loop."),
        _ => format!(
            "{rule}: {}. Its target is a loop’s header, and its source a latch.",
            listed(function, edges)
        ),
    };
    if let Some(entries) = entries {
        text += &format!(
            " The cycle that can be entered at {} has no such edge: it is irreducible.",
            listed(function, entries)
        );
    }
    let narration = Narration::from(text)
        .showing(edges, Tone::Subject)
        .showing(edges.iter().map(|&edge| function[edge].to), Tone::Subject)
        .showing(entries.unwrap_or_default(), Tone::Problem)
        .with_tree(frontiers, DominatorTree::new(function, frontiers, false));
    Caption { title: format!("Find {}", counted(edges.len(), "back edge")), narration }
}

pub fn back_edge(function: &Function, frontiers: &Frontiers, edge: Edge) -> Narration {
    let [latch, header] = [function[edge].from, function[edge].to];
    let text = format!(
        "{} dominates {}, so the edge between them goes back.",
        header.mention(function),
        latch.mention(function)
    );
    Narration::from(text)
        .showing([edge], Tone::Subject)
        .showing([latch], Tone::Dominated)
        .showing([header], Tone::Subject)
        .with_tree(frontiers, DominatorTree::new(function, frontiers, false))
}

pub fn body(
    function: &Function,
    header: Block,
    latches: &[Block],
    body: &[Block],
    exits: &[Edge],
    parent: Option<Block>,
) -> Caption {
    let name = header.mention(function);
    let mut text = match body {
        [] => format!("{name} is its own latch, so it is the whole loop."),
        _ => format!(
            "Walk against the edges from {}, and stop at {name}. That finds {}, which with the header are the loop.",
            listed(function, latches),
            listed(function, body),
        ),
    };
    text += &format!(" It has {}.", counted(exits.len(), "exit"));
    text.extend(
        parent.map(|parent| format!(" It lies inside the loop at {}.", parent.mention(function))),
    );
    Caption::new(format!("Find the body of {}", header.bare(function)), text)
        .showing(body, Tone::Dominated)
        .showing([header], Tone::Subject)
        .showing(exits, Tone::Outgoing)
}

//! What `dominators` tells the reader.

use crate::analysis::Frontiers;
use crate::ir::{Block, Function};
use crate::trace::{Caption, DominatorTree, Mention, Narration, Phase, Tone, listed};

pub const TREE: Phase = Phase::new("dominator-tree", "LLVM: DominatorTree").by("block");
pub const FRONTIERS: Phase = Phase::new("find-frontiers", "LLVM: DominanceFrontier").by("block");

pub const ONLY_SHOWS: &str = "It changes no code, but its steps show what it finds.";
/// So many blocks get a part. Each points at all that it dominates.
pub const MOST_PARTS: usize = 200;

pub fn tree(function: &Function, frontiers: &Frontiers) -> Caption {
    let text = "A block dominates another if every path from the entry to that one passes through it. Of a block’s \
                dominators one is the nearest, so they form a tree. What a block defines is at hand in all of its subtree.";
    let tree = DominatorTree::new(function, frontiers, false);
    Caption {
        title: "Build the dominator tree".into(),
        narration: Narration::from(text.to_string()).with_tree(frontiers, tree),
    }
}

pub fn dominance_of(function: &Function, frontiers: &Frontiers, block: Block) -> Narration {
    let name = block.mention(function);
    let above = match frontiers.dominators(block).next() {
        Some(_) => format!(
            "Every path to {name} passes through {}.",
            listed(function, frontiers.dominators(block))
        ),
        None => format!("{name} is the entry."),
    };
    let below = match frontiers.dominated(block).next() {
        Some(_) => listed(function, frontiers.dominated(block)),
        None => "only itself".into(),
    };
    Narration::from(format!("{above} It dominates {below}."))
        .showing(frontiers.dominators(block), Tone::Dominator)
        .showing(frontiers.dominated(block), Tone::Dominated)
        .showing([block], Tone::Subject)
        .with_tree(frontiers, DominatorTree::new(function, frontiers, false))
}

pub fn frontiers(function: &Function, frontiers: &Frontiers) -> Caption {
    let text = "A block’s frontier is where its dominance ends: follow the edges out of its subtree, and you are there. \
                At such a block, a value that it defines meets one that came another way.";
    let tree = DominatorTree::new(function, frontiers, true);
    Caption {
        title: "Find the dominance frontiers".into(),
        narration: Narration::from(text.to_string()).with_tree(frontiers, tree),
    }
}

pub fn frontier_of(function: &Function, frontiers: &Frontiers, block: Block) -> Narration {
    let (name, frontier) = (block.mention(function), frontiers.of(block));
    let subtree = frontiers.dominated(block).chain([block]);
    let edges = Vec::from_iter(
        subtree
            .flat_map(|from| function.outgoing(from))
            .filter(|&&edge| frontier.contains(&function[edge].to)),
    );
    let text = match frontier {
        [] => format!("No edge leaves the subtree of {name}, so its frontier is empty."),
        _ => format!(
            "The frontier of {name} is {}, by way of {}.{}",
            listed(function, frontier),
            listed(function, &edges),
            if frontier.contains(&block) {
                " A loop’s header lies in its own frontier."
            } else {
                ""
            },
        ),
    };
    Narration::from(text)
        .showing(frontiers.dominated(block), Tone::Dominated)
        .showing([block], Tone::Subject)
        .showing(frontier, Tone::Frontier)
        .showing(edges, Tone::Outgoing)
        .with_tree(frontiers, DominatorTree::new(function, frontiers, true))
}

//! What `loop-simplify` tells the reader.

use super::{Changes, Purpose};
use crate::analysis::Loop;
use crate::ir::{Block, Edge, Function};
use crate::trace::{Caption, Chapter, Mention, Phase, Tone, counted, listed};
use crate::transform::toolkit::Editor;

pub const CANONICALIZE: Phase =
    Phase::new("canonicalize", "LLVM: simplifyLoop").in_chapter(Chapter::Prepare).by("block");

const MOST_TOLD: usize = 3;

pub fn canonicalized(editor: &Editor, id: Loop, changes: &Changes) -> Caption {
    let (function, entering, back) =
        (&*editor.function, editor.entering_edges(id), editor.back_edges(id));
    let mut text = format!(
        "A loop is easiest to transform with one way in (a preheader), one way back to {} (a \
         latch), and exit blocks that only the loop reaches.",
        editor.header(id).mention(function)
    );
    if changes.added.is_empty() && changes.refusal.is_none() {
        let sources =
            |edges: &[Edge]| listed(function, edges.iter().map(|&edge| function[edge].from));
        let (preheader, latch) = (sources(&entering), sources(&back));
        text += &format!(
            " This loop has all three: its preheader is {preheader}, and its latch is {latch}."
        );
    }
    for &(purpose, block) in changes.added.iter().take(MOST_TOLD) {
        text += &format!(" {}", added(function, purpose, block));
    }
    if changes.added.len() > MOST_TOLD {
        text += &format!(" In all, this adds {}.", counted(changes.added.len(), "block"));
    }
    if let Some(refusal) = &changes.refusal {
        text += &format!(" One place stays as it is: {}.", refusal.message);
    }
    let title = if changes.added.is_empty() {
        "Check the loop’s shape"
    } else {
        "Put the loop in canonical form"
    };
    Caption::new(title, text).showing(entering, Tone::Subject).showing(back, Tone::Subject)
}

pub fn added(function: &Function, purpose: Purpose, block: Block) -> String {
    let (name, sources) = (block.mention(function), listed(function, function.predecessors(block)));
    let target = listed(function, function.successors(block));
    match purpose {
        Purpose::Preheader => {
            format!("The new preheader {name} takes what entered from {sources}.")
        }
        Purpose::Exit if !function[block].claims.is_empty() => {
            format!(
                "{target} is also reached from outside, so {name} takes its place as the merge block."
            )
        }
        Purpose::Exit => {
            format!("{target} is also reached from outside, so the loop now leaves through {name}.")
        }
        Purpose::Latch => format!("The back edges from {sources} now meet in one latch, {name}."),
    }
}

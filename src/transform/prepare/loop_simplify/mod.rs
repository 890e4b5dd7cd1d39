//! `loop-simplify`: loop simplify form, as LLVM's "Loop Terminology" defines it.
//!
//! ```text
//! a → header,  b → header         →    a → preheader,  b → preheader,  preheader → header
//! c → header,  d → header (back)  →    c → latch,      d → latch,      latch → header
//! c → exit,    elsewhere → exit   →    c → exit.loopexit → exit        (a dedicated exit)
//! ```
//!
//! A transform then has one place for what must run before the loop, one back edge to move, and exit
//! phis that speak of this loop alone.

mod narrate;

use std::collections::BTreeMap;

use crate::analysis::Loop;
use crate::ir::{Block, Edge};
use crate::trace::{Check, Refusal};
use crate::transform::toolkit::{
    Editor, PassResult, Report, edge_refusal, split_edges, split_entry,
};

#[derive(Clone, Copy)]
enum Purpose {
    Preheader,
    Exit,
    Latch,
}

#[derive(Default)]
struct Changes {
    added: Vec<(Purpose, Block)>,
    /// Why the first block that could not be added was not.
    refusal: Option<Refusal>,
}

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    let start = editor.function.mark();
    let refusal = canonicalize(editor, report, id);
    report
        .checklist
        .push(Check::new("A block can be put on every edge that needs one.", refusal.clone()));
    report.allow_partly(editor, start, refusal, "simplified")
}

/// Does what the language allows, as one step, and returns what stood in the way of the rest.
pub fn canonicalize(editor: &mut Editor, report: &mut Report, id: Loop) -> Option<Refusal> {
    let mut changes = Changes::default();
    if editor.preheader(id).is_none() {
        changes.add_block(editor, report, &editor.entering_edges(id), Purpose::Preheader);
    }
    for (exit, edges) in exits(editor, id) {
        let is_dedicated = edges.len() == editor.function[exit].incoming.len();
        if !is_dedicated {
            changes.add_block(editor, report, &edges, Purpose::Exit);
        }
    }
    let back_edges = editor.back_edges(id);
    if back_edges.len() > 1 {
        changes.add_block(editor, report, &back_edges, Purpose::Latch);
    }
    report.step(editor, &narrate::CANONICALIZE, |_| narrate::canonicalized(editor, id, &changes));
    changes.refusal
}

/// Each block that the loop leaves to, with the edges that lead there.
fn exits(editor: &Editor, id: Loop) -> BTreeMap<Block, Vec<Edge>> {
    let (function, blocks) = (&*editor.function, editor.region(id));
    let inside = function.block_set(&blocks);
    let mut exits: BTreeMap<Block, Vec<Edge>> = BTreeMap::new();
    for &edge in blocks.iter().flat_map(|&block| function.outgoing(block)) {
        if !inside.contains(function[edge].to) {
            exits.entry(function[edge].to).or_default().push(edge);
        }
    }
    exits
}

impl Changes {
    fn add_block(
        &mut self,
        editor: &mut Editor,
        report: &mut Report,
        edges: &[Edge],
        purpose: Purpose,
    ) {
        if let Some(refusal) = edge_refusal(editor, edges) {
            self.refusal.get_or_insert(refusal);
            return;
        }
        let block = match purpose {
            Purpose::Preheader => split_entry(editor, edges, "preheader"),
            Purpose::Exit => split_entry(editor, edges, "loopexit"),
            Purpose::Latch => split_edges(editor, edges, "backedge"),
        };
        self.added.push((purpose, block));
        report.part(editor, |function| narrate::added(function, purpose, block));
    }
}

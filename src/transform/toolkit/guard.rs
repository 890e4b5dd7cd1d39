//! A guard: a branch before a loop, with two ways into it. One of them will then enter a copy.
//!
//! ```text
//! preheader            preheader: if (condition)
//!     |          →        /          \
//!   header             first        second
//!                         \          /
//!                            header
//! ```

use super::{Cloner, Editor, PassResult, Pattern, Report, UpdateArea, narrate, split_edges};
use crate::ir::{Block, Edge, Value};

pub struct Guard<'a> {
    /// If it is true, control goes the first way. With none it always does, and nothing takes the second yet.
    pub condition: Option<Value>,
    /// The suffixes that name the blocks on the two ways.
    pub first: &'a str,
    pub second: &'a str,
    /// The block after which the second is printed. By default it stands just before the header.
    pub second_after: Option<Block>,
}

/// The two edges into the header. Each is the only edge out of its source.
#[derive(Clone, Copy)]
pub struct Entries {
    pub first: Edge,
    pub second: Edge,
}

impl<'a> Guard<'a> {
    pub fn new(condition: Option<Value>, first: &'a str, second: &'a str) -> Self {
        Self { condition, first, second, second_after: None }
    }

    /// Puts the guard on `entering`, the jump into a region, as a step.
    pub fn insert(
        &self,
        editor: &mut Editor,
        report: &mut Report,
        update: &mut UpdateArea,
        entering: Edge,
    ) -> Entries {
        let above = editor.function[entering].from;
        let second =
            editor.function.insert_predecessor_like(entering, self.second, self.second_after);
        let mut first = entering;
        if let Some(condition) = self.condition {
            let taken = split_edges(editor, &[entering], self.first);
            first = editor.function.outgoing(taken)[0];
            editor.function.branch_unless(above, condition, editor.function[second].from);
        }
        update.repair(editor);
        let entries = Entries { first, second };
        report.step(editor, &narrate::GUARD, |function| {
            narrate::guarded(function, self.condition, entries)
        });
        entries
    }
}

/// Copies the loop `blocks`, and sends `entry` to the copy.
pub fn copy_behind(
    editor: &mut Editor,
    report: &mut Report,
    update: &mut UpdateArea,
    blocks: &[Block],
    entry: Edge,
    tag: &str,
) -> PassResult<Cloner> {
    let mut cloner = Cloner::with_pattern(blocks, Pattern::Version, vec![entry], vec![]);
    cloner.run(editor, report, update, tag, 1)?;
    Ok(cloner)
}

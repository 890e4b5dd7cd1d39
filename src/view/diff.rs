//! The text of a function at two moments, compared. Ids say which lines correspond, so nothing is
//! guessed.

use std::ops::Range;

use serde::Serialize;

use super::changes::Changes;
use super::line::{Span, Speller};
use crate::ir::{Block, Function, Inst, Mark, Printer, Set};

/// A block's label, or an instruction in it. An instruction that moves is one line gone and one new.
type Place = (Block, Option<Inst>);

/// In a longer text, only the lines near a change are kept.
const LONGEST_WHOLE_TEXT: usize = 150;
const CONTEXT: usize = 4;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DiffLine {
    pub change: LineChange,
    pub spans: Vec<Span>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum LineChange {
    Same,
    Added,
    Removed,
    /// Stands for unchanged lines that are left out.
    Skipped,
}

/// Leaves `function` at the end of `span`.
pub fn diff(function: &mut Function, printer: &dyn Printer, span: Range<Mark>) -> Vec<DiffLine> {
    let [before, after] = [span.start, span.end].map(|mark| {
        function.seek(mark);
        lines(function, printer)
    });
    let surviving: Set<Place> = after.iter().map(|&(place, _)| place).collect();
    let mut before = before.into_iter().peekable();
    let mut merged = Vec::new();
    let mut push = |change, spans| merged.push(DiffLine { change, spans });
    for (place, spans) in after {
        while let Some((_, old)) = before.next_if(|(old, _)| !surviving.contains(old)) {
            push(LineChange::Removed, old);
        }
        match before.next_if(|&(old, _)| old == place) {
            Some((_, old)) if old == spans => push(LineChange::Same, spans),
            old => {
                if let Some((_, old)) = old {
                    push(LineChange::Removed, old);
                }
                push(LineChange::Added, spans);
            }
        }
    }
    for (_, old) in before {
        push(LineChange::Removed, old);
    }
    if merged.len() > LONGEST_WHOLE_TEXT { near_changes(merged) } else { merged }
}

fn lines(function: &Function, printer: &dyn Printer) -> Vec<(Place, Vec<Span>)> {
    let speller = Speller { function, printer, changes: &Changes::default() };
    let mut lines = Vec::new();
    for block in function.blocks() {
        let (text, rest) = printer.spell_label(function, block);
        let label = vec![Span { text, ..speller.block(block) }, Span::plain(rest)];
        lines.push(((block, None), label));
        for &inst in &function[block].insts {
            lines.push((
                (block, Some(inst)),
                [Span::plain("  ")].into_iter().chain(speller.whole(inst)).collect(),
            ));
        }
    }
    lines
}

fn near_changes(lines: Vec<DiffLine>) -> Vec<DiffLine> {
    let is_changed: Vec<bool> = lines.iter().map(|line| line.change != LineChange::Same).collect();
    let mut kept: Vec<DiffLine> = Vec::new();
    for (index, line) in lines.into_iter().enumerate() {
        if is_changed[index.saturating_sub(CONTEXT)..is_changed.len().min(index + CONTEXT + 1)]
            .contains(&true)
        {
            kept.push(line);
        } else if kept.last().is_none_or(|last| last.change != LineChange::Skipped) {
            kept.push(DiffLine { change: LineChange::Skipped, spans: Vec::new() });
        }
    }
    kept
}

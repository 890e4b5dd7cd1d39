//! A function's C, with what links each line to the source and to the picture.

use serde::Serialize;

use super::changes::Changes;
use super::line::{Span, Speller};
use super::svg::copy_colour;
use crate::ir::{Function, Printer, Set};
use crate::lang::CLine;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CodeLine {
    /// How many levels it is indented.
    depth: usize,
    spans: Vec<Span>,
    is_changed: bool,
    /// Which of the pictures' colours for copies it has, from 1.
    copy: Option<usize>,
    /// The block that does what it says, and the line of the source that it comes from.
    block: Option<String>,
    line: Option<u32>,
}

/// `lines` were written from `function` as it is now, and `earlier` from the state to compare with.
pub fn code(
    function: &Function,
    printer: &dyn Printer,
    lines: &[CLine],
    earlier: &[CLine],
) -> Vec<CodeLine> {
    let speller = Speller { function, printer, changes: &Changes::default() };
    // A brace that comes or goes changes no statement.
    let words = |line: &CLine| line.content().trim_matches(['{', '}', ' ']).to_string();
    let known = Set::from_iter(earlier.iter().map(|line| (line.inst, words(line))));
    let known_anywhere = Set::from_iter(earlier.iter().map(words));
    let describe = |line: &CLine| {
        let replica = line.inst.and_then(|inst| function[inst].replica.expand());
        // Promotion and folding make new instructions that say what old ones said.
        let is_known = match replica {
            Some(_) => known.contains(&(line.inst, words(line))),
            None => known_anywhere.contains(&words(line)),
        };
        let span = |(text, value): &(String, Option<_>)| match *value {
            Some(value) => Span { text: text.clone(), ..speller.value(value) },
            None => Span::plain(text),
        };
        let block = line.inst.and_then(|inst| function[inst].block.expand());
        CodeLine {
            depth: line.depth,
            spans: line.pieces.iter().map(span).collect(),
            is_changed: !is_known && !words(line).is_empty(),
            copy: replica.map(copy_colour),
            block: block.map(|block| function[block].name.to_string()),
            line: line.inst.and_then(|inst| function.line_of(inst)),
        }
    };
    lines.iter().map(describe).collect()
}

//! Builds an instruction's template: its text on one line, with holes cut out.

use std::fmt::Write;
use std::ops::Range;

use crate::ir::{Function, Text};

/// While an instruction is read, its template is only spans of the source. It is copied once, at the end.
#[derive(Default)]
pub struct Template {
    start: usize,
    cuts: Vec<Cut>,
}

struct Cut {
    span: Range<usize>,
    hole: Option<u8>,
}

impl Template {
    pub fn start_at(&mut self, offset: usize) {
        self.cuts.clear();
        self.start = offset;
    }

    /// Leaves out `span`, and puts `hole` in its place if there is one.
    pub fn cut(&mut self, span: Range<usize>, hole: Option<u8>) {
        self.cuts.push(Cut { span, hole });
    }

    pub fn keep(&mut self, function: &mut Function, source: &str, end: usize) -> Text {
        self.cut(end..end, None);
        let is_plain = is_plain(&source[self.start..end]);
        function.write_text(|text| {
            let (length_before, mut copied) = (text.len(), self.start);
            for cut in &self.cuts {
                let kept = &source[copied..cut.span.start];
                if is_plain {
                    text.push_str(kept);
                } else {
                    push_on_one_line(text, kept);
                }
                if let Some(hole) = cut.hole {
                    text.push(char::from(hole));
                }
                copied = cut.span.end;
            }
            if !is_plain {
                text.truncate(text.trim_end().len().max(length_before));
            }
        })
    }
}

pub fn keep_on_one_line(function: &mut Function, text: &str) -> Text {
    function.write_text(|out| push_on_one_line(out, text))
}

/// Whether `text` is on one line, and has no comment.
fn is_plain(text: &str) -> bool {
    // Without an early exit, and with a fixed length, the search is vectorized.
    let is_odd = |byte: u8| (byte < b' ') | (byte == b';');
    let has_odd = |bytes: &[u8; 16]| bytes.iter().fold(false, |found, &byte| found | is_odd(byte));
    match text.as_bytes().last_chunk() {
        Some(last) => !has_odd(last) && !text.as_bytes().as_chunks().0.iter().any(has_odd),
        None => !text.bytes().any(is_odd),
    }
}

/// Drops comments and line breaks, and escapes the control characters that could pass for holes.
fn push_on_one_line(out: &mut String, text: &str) {
    if is_plain(text) {
        return out.push_str(text);
    }
    let (mut in_string, mut in_comment) = (false, false);
    for letter in text.chars() {
        in_comment = letter != '\n' && (in_comment || letter == ';' && !in_string);
        in_string ^= letter == '"' && !in_comment;
        if in_string && letter < ' ' {
            _ = write!(out, "\\{:02X}", letter as u8);
        } else if in_string || !in_comment && letter > ' ' {
            out.push(letter);
        } else if !out.ends_with(' ') {
            out.push(' ');
        }
    }
}

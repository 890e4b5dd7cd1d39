//! Builds an instruction's template: its text on one line, with holes cut out.

use std::fmt::Write;
use std::ops::Range;

#[derive(Default)]
pub struct Template {
    text: String,
    /// The source up to here is in `text`, or was cut.
    copied: usize,
}

impl Template {
    pub fn start_at(&mut self, offset: usize) {
        self.text.clear();
        self.copied = offset;
    }

    /// Leaves out `span`, and puts `hole` in its place if there is one.
    pub fn cut(&mut self, source: &str, span: Range<usize>, hole: Option<u8>) {
        push_on_one_line(&mut self.text, &source[self.copied..span.start]);
        self.text.extend(hole.map(char::from));
        self.copied = span.end;
    }

    pub fn finish(&mut self, source: &str, end: usize) -> &str {
        self.cut(source, end..end, None);
        self.text.trim_end()
    }
}

/// Drops comments and line breaks, and escapes the control characters that could pass for holes.
pub fn push_on_one_line(out: &mut String, text: &str) {
    // Without an early exit, the search is vectorized.
    if !text.bytes().fold(false, |found, byte| found | (byte < b' ') | (byte == b';')) {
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

//! The whole program that repairs have made of a source, for the user to take over.
//!
//! Tabs become spaces before anything is read. Those that indent a line are put back here.

use super::rewritten::Rewritten;

#[derive(Clone)]
pub struct Mended {
    text: String,
    /// Each space that indents a line: its offset in `text`, and that of the letter that it came from.
    indentation: Vec<(usize, usize)>,
}

impl Mended {
    pub fn new(text: &str) -> Self {
        let (mut indentation, mut is_indenting) = (Vec::new(), true);
        for (offset, byte) in text.bytes().enumerate() {
            is_indenting = byte == b'\n' || is_indenting && byte == b' ';
            if is_indenting && byte == b' ' {
                indentation.push((offset, offset));
            }
        }
        Self { text: text.into(), indentation }
    }

    /// A space that a repair made comes from no letter.
    pub(super) fn relocate(&mut self, rewritten: &Rewritten) {
        self.indentation.retain_mut(|(_, origin)| {
            let span = rewritten.span_in_source(*origin..*origin + 1);
            *origin = span.start;
            span.len() == 1
        });
    }

    /// `source` is what the user wrote.
    pub fn text(&self, source: &str) -> String {
        let mut bytes = self.text.clone().into_bytes();
        for &(offset, origin) in &self.indentation {
            if source.as_bytes().get(origin) == Some(&b'\t') {
                bytes[offset] = b'\t';
            }
        }
        String::from_utf8_lossy(&bytes).into()
    }
}

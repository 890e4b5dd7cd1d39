//! Text made from other text, which remembers where each piece came from.

use std::ops::Range;

use crate::error::Error;
use crate::sort::Sort;

#[derive(Clone, Default)]
pub struct Rewritten {
    pub text: String,
    pieces: Vec<Piece>,
}

#[derive(Clone)]
struct Piece {
    start: usize,
    end: usize,
    origin: Range<usize>,
}

/// Puts `text` in the place of `span`.
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
    /// Where the text is said to come from: `span`, unless it was moved there.
    pub origin: Range<usize>,
}

impl Rewritten {
    /// Of two edits that overlap, the one that starts first is made. Insertions keep their order.
    pub fn edited(source: &str, mut edits: Vec<Edit>) -> Self {
        edits.order_by_key(|edit| (edit.span.start, !edit.span.is_empty()));
        let (mut result, mut done) = (Self::default(), 0);
        for Edit { span, text, origin } in edits {
            if span.start >= done {
                result.push(&source[done..span.start], done..span.start);
                done = span.end;
                result.push(&text, origin);
            }
        }
        result.push(&source[done..], done..source.len());
        result
    }

    pub fn push(&mut self, text: &str, origin: Range<usize>) {
        if !text.is_empty() {
            let start = self.text.len();
            self.text.push_str(text);
            self.pieces.push(Piece { start, end: self.text.len(), origin });
        }
    }

    pub fn append(&mut self, other: &Self) {
        self.append_from(other, 0);
    }

    /// `other` was made from the part of the source that begins at `offset`.
    pub fn append_from(&mut self, other: &Self, offset: usize) {
        for Piece { start, end, origin } in &other.pieces {
            self.push(&other.text[*start..*end], offset + origin.start..offset + origin.end);
        }
    }

    /// What the byte at `offset` came from. A piece that kept its length is followed byte by byte.
    fn source_of(&self, offset: usize) -> Range<usize> {
        let index = self.pieces.partition_point(|piece| piece.start <= offset);
        let Some(Piece { start, end, origin }) = self.pieces.get(index.saturating_sub(1)) else {
            return 0..0;
        };
        match offset - start {
            _ if offset >= *end => origin.end..origin.end,
            within if end - start == origin.len() => {
                origin.start + within..origin.start + within + 1
            }
            _ => origin.clone(),
        }
    }

    pub fn offset_in_source(&self, offset: usize) -> usize {
        self.source_of(offset).start
    }

    pub fn span_in_source(&self, span: Range<usize>) -> Range<usize> {
        let first = self.source_of(span.start);
        match span.is_empty() {
            true => first.start..first.start,
            false => first.start..self.source_of(span.end - 1).end.max(first.end),
        }
    }

    pub fn locate(&self, error: Error) -> Error {
        Error { span: error.span.clone().map(|span| self.span_in_source(span)), ..error }
    }
}

//! Changes that make a source readable, and what the user is told about them.

use std::ops::Range;

use super::rewritten::{Edit, Rewritten};
use super::{Program, Repair};
use crate::error::Result;

#[derive(Default)]
pub struct Mends {
    edits: Vec<Edit>,
    repairs: Vec<Repair>,
}

impl Mends {
    pub fn replace(&mut self, span: Range<usize>, text: impl Into<String>) {
        self.edits.push(Edit { origin: span.clone(), span, text: text.into() });
    }

    pub fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.replace(offset..offset, text);
    }

    /// Inserts a piece of `source`, which keeps its own place in errors and notes.
    pub fn copy(&mut self, offset: usize, source: &str, piece: Range<usize>) {
        let text = source[piece.clone()].into();
        self.edits.push(Edit { span: offset..offset, text, origin: piece });
    }

    pub fn tell(&mut self, code: &'static str, offset: usize, message: impl Into<String>) {
        self.repairs.push(Repair { code, message: message.into(), offset });
    }

    /// For a repair that may be needed all over the source.
    pub fn tell_once(&mut self, code: &'static str, offset: usize, message: &str) {
        if !self.repairs.iter().any(|repair| repair.message == message) {
            self.tell(code, offset, message);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub fn apply(self, source: &str) -> Rewritten {
        Rewritten::edited(source, self.edits)
    }

    /// Reads the mended source. All places in the result are those in `source`.
    pub fn read(self, source: &str, read: impl FnOnce(&str) -> Result<Program>) -> Result<Program> {
        if self.is_empty() {
            return read(source);
        }
        let mended = Rewritten::edited(source, self.edits);
        let mut program = read(&mended.text).map_err(|error| mended.locate(error))?;
        program.relocate(&mended);
        program.reading.repairs.splice(..0, self.repairs);
        Ok(program)
    }
}

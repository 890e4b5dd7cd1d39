//! The written C, line by line, with what each piece stands for in the IR.

use crate::ir::{Inst, Value};
use crate::notation::{Expr, Word};

#[derive(Clone, Default)]
pub struct Line {
    pub depth: usize,
    /// Each with the value that it names, if any.
    pub pieces: Vec<(String, Option<Value>)>,
    /// The instruction that it mainly stands for.
    pub inst: Option<Inst>,
}

impl Line {
    pub fn of(text: impl Into<String>) -> Self {
        Self { pieces: vec![(text.into(), None)], ..Self::default() }
    }

    pub fn text(mut self, text: &str) -> Self {
        self.push(text, None);
        self
    }

    pub fn expr(mut self, expr: &Expr) -> Self {
        expr.spell(&mut |text, word| self.push(text, word));
        self
    }

    pub fn initializer(mut self, expr: &Expr) -> Self {
        expr.spell_as_initializer(&mut |text, word| self.push(text, word));
        self
    }

    pub fn push(&mut self, text: &str, word: Option<&Word>) {
        match (self.pieces.last_mut(), word.and_then(|word| word.value)) {
            (Some((last, None)), None) => last.push_str(text),
            (_, value) => self.pieces.push((text.into(), value)),
        }
    }

    /// Without its indentation.
    pub fn content(&self) -> String {
        self.pieces.iter().map(|(text, _)| text.as_str()).collect()
    }
}

pub fn text_of(lines: &[Line]) -> String {
    lines.iter().map(|line| "  ".repeat(line.depth) + &line.content() + "\n").collect()
}

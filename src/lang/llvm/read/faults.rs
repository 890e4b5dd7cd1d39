//! The kinds of error that reading can end in.

use std::ops::Range;

use crate::error::Error;
use crate::lang::llvm::lexer::Token;

pub fn syntax_error(span: Range<usize>, message: impl Into<String>) -> Error {
    Error::new("syntax", message).at(span)
}

/// An error in text that is well formed, but breaks a rule of the IR.
pub fn invalid(span: Range<usize>, message: impl Into<String>) -> Error {
    Error::new("invalid-ir", message).at(span)
}

pub fn defined_twice(name: Token) -> Error {
    invalid(name.span(), format!("`{}` is defined twice", name.text.trim_end_matches(':')))
}

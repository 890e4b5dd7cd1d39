//! A subset of C, lowered to LLVM IR. docs/c.md describes it.
//!
//! The source is preprocessed, parsed by `lang-c`, and lowered to text, which the LLVM reader takes.

mod headers;
mod lexer;
mod lower;
mod macros;
mod nesting;
mod parse;
mod preprocess;
mod types;

use std::ops::Range;

use super::{Dialect, Program, llvm};
use crate::error::{Error, Result};
use lower::Lowered;

pub const CLANG: &str = "clang -S -emit-llvm -fno-discard-value-names";

pub fn read(source: &str) -> Result<Program> {
    let tokens = preprocess::preprocess(source)?;
    let (unit, parsed) = parse::parse(&tokens)?;
    let Lowered { ir, types, must_progress } =
        lower::lower(&unit).map_err(|error| parsed.locate(error))?;
    // C has a few rules that only LLVM's verifier enforces here, such as on jumps past an array.
    let mut program = llvm::read_lowered_c(&ir.text).map_err(|error| {
        let fault = outside(&format!("code that lowers to invalid IR ({})", error.message), 0..0);
        parsed.locate(ir.locate(Error { span: error.span, ..fault }))
    })?;
    program.module.source_types = types;
    for function in &mut program.module.functions {
        function.must_progress = must_progress.contains(&function.name);
    }
    program.relocate(&ir);
    program.relocate(&parsed);
    program.reading.language = Dialect::C;
    Ok(program)
}

fn syntax_error(message: impl Into<String>, span: Range<usize>) -> Error {
    Error::new("syntax", message).at(span)
}

/// `what` is C, but not part of the subset.
fn outside(what: &str, span: Range<usize>) -> Error {
    let message = format!(
        "{what} is outside the C that Loopscope reads; run `{CLANG} file.c`, and open `file.ll`"
    );
    Error::new("unsupported-c", message).at(span)
}

fn too_large(what: &str, limit: usize, span: Range<usize>) -> Error {
    Error::new("too-large", format!("{what} is past the limit of {limit}")).at(span)
}

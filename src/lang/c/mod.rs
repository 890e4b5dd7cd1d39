//! A subset of C, lowered to LLVM IR. docs/c.md describes it.
//!
//! The source is preprocessed, parsed by `lang-c`, and lowered to text, which the LLVM reader takes.
//! What cannot be read so is mended first, by `repair`.

mod headers;
mod lexer;
mod lower;
mod macros;
mod nesting;
mod parse;
mod pragmas;
mod preprocess;
mod repair;
mod types;
mod variables;
pub mod write;

use std::ops::Range;
use std::sync::Arc;

use super::{Dialect, Program, llvm};
use crate::error::{Error, Result};
pub use lexer::without_prose;
use lower::Lowered;
pub use pragmas::{Pragma, Wish};
use preprocess::Preprocessed;
pub use repair::mend;

pub const CLANG: &str = "clang -S -emit-llvm -fno-discard-value-names";

pub fn read(source: &str) -> Result<Program> {
    let Preprocessed { tokens, includes, pragmas, .. } = preprocess::preprocess(source)?;
    let (unit, parsed) = parse::parse(&tokens)?;
    let is_in_header = |offset| {
        let offset = parsed.offset_in_source(offset);
        includes.iter().any(|(_, span)| span.contains(&offset))
    };
    let Lowered { ir, mut types, mut locals, must_progress } =
        lower::lower(&unit, &is_in_header).map_err(|error| parsed.locate(error))?;
    // C has a few rules that only LLVM's verifier enforces here, such as on jumps past an array.
    let mut program = llvm::read_lowered_c(&ir.text).map_err(|error| {
        let fault = outside(&format!("code that lowers to invalid IR ({})", error.message), 0..0);
        parsed.locate(ir.locate(Error { span: error.span, ..fault }))
    })?;
    types.headers = includes.iter().map(|&(header, _)| header).collect();
    types.has_long_long = tokens.windows(2).any(|pair| {
        pair[0].text == "long"
            && pair[1].text == "long"
            && !includes.iter().any(|(_, span)| *span == pair[0].span)
    });
    let types = Arc::new(types);
    program.module.source_types = types.clone();
    for function in &mut program.module.functions {
        let locals = locals.remove(&function.name).unwrap_or_default();
        variables::attach(function, &types, locals);
        function.must_progress = must_progress.contains(&function.name);
    }
    program.relocate(&ir);
    program.relocate(&parsed);
    program.reading.language = Dialect::C;
    program.reading.pragmas = pragmas::on_loops(&pragmas, &tokens);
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

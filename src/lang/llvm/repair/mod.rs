//! Mends IR that `opt` would reject, as it comes from Compiler Explorer, logs and textbooks.

mod annotations;
mod demangled;
mod old_syntax;
mod structs;
mod symbols;
mod tokens;

pub use annotations::drop_undefined;

use super::lexer::{Kind, Lexer};
use super::read::{read, read_part};
use crate::error::{Error, Result};
use crate::lang::Program;
use crate::lang::mends::Mends;

/// Each works on what those before it have left.
const STAGES: [fn(&str) -> Mends; 5] = [
    demangled::quote,
    old_syntax::modernize,
    annotations::drop_undefined,
    symbols::declare,
    structs::define,
];

/// Whether `source` is meant as LLVM IR, whole or not.
pub fn is_ir(source: &str) -> bool {
    let is_sign = |line: &str| {
        let mut tokens = Lexer::new(line, 0);
        let (first, second) = (tokens.token(), tokens.token());
        match first.kind {
            Kind::Word if matches!(first.text, "define" | "declare") => line.contains('@'),
            Kind::Word if first.text == "target" => matches!(second.text, "triple" | "datalayout"),
            Kind::Word => {
                matches!((first.text, second.kind), ("attributes", Kind::Hash))
                    || line.starts_with("source_filename = \"")
                    || line.starts_with("module asm")
            }
            Kind::Local | Kind::Global | Kind::Metadata | Kind::Comdat => {
                second.text == "=" && !line.contains("==")
            }
            _ => false,
        }
    };
    source.trim_start().starts_with(';') && Lexer::new(source, 0).next().is_none()
        || source.lines().any(is_sign)
}

pub fn read_forgivingly(source: &str) -> Result<Program> {
    read(source).or_else(|_| fragment(source).map_or_else(|| mend(source, &STAGES, read), Err))
}

/// For functions that lack some of their blocks.
pub fn read_part_forgivingly(source: &str) -> Result<Program> {
    read_part(source).or_else(|_| mend(source, &STAGES, read_part))
}

fn mend(
    source: &str,
    stages: &[fn(&str) -> Mends],
    read: fn(&str) -> Result<Program>,
) -> Result<Program> {
    match stages {
        [first, rest @ ..] => first(source).read(source, |mended| mend(mended, rest, read)),
        [] => read(source),
    }
}

/// Blocks with no function around them.
fn fragment(source: &str) -> Option<Error> {
    let mut before = Lexer::new(source, 0).take_while(|token| token.text != "define");
    let label = before.find(|token| token.kind == Kind::Label && token.starts_line)?;
    let message = "a block must stand inside a function: `define … { … }`; if this was printed after a loop pass, print it again with `-print-module-scope`";
    Some(Error::new("fragment", message).at(label.span())).filter(|_| !source.contains("define "))
}

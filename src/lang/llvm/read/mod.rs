//! Reads a module in two passes: everything outside function bodies, then each body.
//!
//! Each layer uses only those before it: `parser` is a cursor over tokens; `types`, `constants` and
//! `attributes` are the grammar that both passes share; `module` is the first pass; `operands`, then
//! `calls`, `terminators` and `instructions`, then `body` are the second; `outline` runs the two.

mod attributes;
mod body;
mod calls;
mod constants;
mod data_layout;
mod debug_info;
mod faults;
mod instructions;
mod intrinsics;
mod keywords;
mod locals;
mod module;
mod operands;
mod outline;
mod parser;
#[cfg(feature = "cli")]
mod piecewise;
mod surroundings;
mod template;
mod terminators;
mod type_table;
mod types;
mod typing;
mod validate;

pub use outline::Outline;

use crate::error::Result;
use crate::lang::Program;

pub fn read(source: &str) -> Result<Program> {
    Outline::read(source)?.into_program()
}

/// Reads what C was lowered to. There an access may end in `, !subscript INDEX of LENGTH`, and
/// `, !written` and `, !row` set the flags that only C has.
pub fn read_lowered_c(source: &str) -> Result<Program> {
    let mut outline = Outline::read(source)?;
    outline.around.is_from_c = true;
    outline.into_program()
}

/// Reads functions of which only some blocks are given, as in the dump of a loop. A value that is not
/// defined stays so, and a block that is not defined is empty.
pub fn read_part(source: &str) -> Result<Program> {
    let mut outline = Outline::read(source)?;
    outline.around.is_partial = true;
    outline.into_program()
}

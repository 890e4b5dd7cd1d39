//! Reads a module in two passes: everything outside function bodies, then each body.

mod attributes;
mod body;
mod calls;
mod constants;
mod data_layout;
mod instructions;
mod keywords;
mod module;
mod parser;
mod template;
mod terminators;
mod types;
mod typing;
mod validate;

use crate::error::Result;
use crate::lang::Program;

pub fn read(source: &str) -> Result<Program> {
    let mut reader = module::ModuleReader::new(source);
    reader.read_entities()?;
    reader.read_bodies()
}

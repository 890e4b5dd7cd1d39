//! A module whose bodies are still to be read.

use super::body;
use super::module::ModuleReader;
use super::parser::Parser;
use super::surroundings::{Definition, Surroundings};
use super::validate;
use crate::error::Result;
use crate::ir::Function;
use crate::lang::{Dialect, Program};

pub struct Outline<'s> {
    /// As the first pass left it.
    pub(super) parser: Parser<'s>,
    pub(super) around: Surroundings,
    pub(super) definitions: Vec<Definition<'s>>,
}

impl<'s> Outline<'s> {
    pub fn read(source: &'s str) -> Result<Self> {
        let mut reader = ModuleReader::new(source);
        reader.read()?;
        validate::settle_mentions(&mut reader.parser, &reader.around);
        let ModuleReader { parser, around, definitions, .. } = reader;
        Ok(Self { parser, around, definitions })
    }

    pub fn into_program(self) -> Result<Program> {
        let Self { mut parser, mut around, definitions } = self;
        for definition in &definitions {
            let function = read_body(&mut parser, &around, definition)?;
            around.module.add_function(function);
        }
        validate::named_types(&parser)?;
        validate::mentions(&parser, &around)?;
        validate::block_addresses(&mut around.module.functions, &parser.block_addresses)?;
        Ok(Program::new(around.module, around.llvm, Dialect::Llvm))
    }
}

pub fn read_body<'s>(
    parser: &mut Parser<'s>,
    around: &Surroundings,
    definition: &Definition<'s>,
) -> Result<Function> {
    parser.jump_to(definition.body.start);
    let function = body::read(parser, around, definition)?;
    validate::settle_mentions(parser, around);
    if !around.is_partial {
        validate::function(&function, parser.source)?;
    }
    Ok(function)
}

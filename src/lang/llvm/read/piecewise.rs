//! Reads the bodies of an outline one by one, in any order and on several threads.

use super::outline::{Outline, read_body};
use super::parser::Parser;
use super::validate;
use crate::ir::{Environment, Function, Language, Name};
use crate::lang::llvm::write::{Body, write};

/// One thread's way into the bodies.
pub struct Cursor<'o, 's> {
    outline: &'o Outline<'s>,
    parser: Parser<'s>,
}

impl<'s> Outline<'s> {
    /// Whether all that stands outside the bodies is right, as far as that shows without them.
    pub fn is_sound(&self) -> bool {
        let is_defined =
            |name: &Name| self.definitions.iter().any(|definition| definition.name.name() == *name);
        validate::mentions(&self.parser, &self.around).is_ok()
            && self.parser.block_addresses.keys().all(is_defined)
    }

    /// How many bytes each body has.
    pub fn body_sizes(&self) -> impl Iterator<Item = usize> {
        self.definitions.iter().map(|definition| definition.body.len())
    }

    pub fn environment(&self) -> Environment<'_> {
        self.around.module.environment()
    }

    pub fn language(&self) -> &dyn Language {
        &self.around.llvm
    }

    pub fn cursor(&self) -> Cursor<'_, 's> {
        Cursor { outline: self, parser: self.parser.fork() }
    }

    pub fn settle(&self, function: Function) -> Body {
        Body::of(&self.around.llvm, function)
    }

    /// Takes all the bodies, in the order of the source.
    pub fn write(&self, bodies: Vec<Body>) -> Vec<String> {
        write(&self.around.llvm, bodies.into_iter())
    }
}

impl Cursor<'_, '_> {
    /// None if the body has a fault, or says something that bears on other bodies.
    pub fn read(&mut self, index: usize) -> Option<Function> {
        let Outline { parser: first_pass, around, definitions } = self.outline;
        let mut function = read_body(&mut self.parser, around, &definitions[index]).ok()?;
        let taken = first_pass.block_addresses.get(&function.name);
        validate::mark_addresses(&mut function, taken.map_or(&[], Vec::as_slice)).ok()?;
        let stands_alone = self.parser.block_addresses.is_empty()
            && self.parser.types.has_typed_pointers == first_pass.types.has_typed_pointers;
        stands_alone.then_some(function)
    }

    /// Whether all that the bodies read so far have named is defined.
    pub fn is_sound(&self) -> bool {
        validate::named_types(&self.parser).is_ok()
            && validate::mentions(&self.parser, &self.outline.around).is_ok()
    }
}

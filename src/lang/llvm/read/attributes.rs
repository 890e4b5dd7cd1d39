//! Reads attributes. The few that matter are noted; the others, known or not, are passed over.

use super::parser::Parser;
use crate::error::Result;
use crate::ir::{Effects, Map};
use crate::lang::llvm::lexer::Kind;

/// What a function, a call or an attribute group says.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub effects: Effects,
    pub is_optnone: bool,
    groups: Vec<u32>,
}

impl Attributes {
    /// Adds what the groups that it names, such as `#0`, say.
    pub fn resolve(&mut self, groups: &Map<u32, Attributes>) {
        for group in std::mem::take(&mut self.groups).iter().filter_map(|id| groups.get(id)) {
            self.effects |= group.effects;
            self.is_optnone |= group.is_optnone;
        }
    }
}

impl Parser<'_> {
    /// Skips what may stand before a type or a value: linkage, conventions, parameter attributes.
    pub fn skip_attributes(&mut self) -> Result<()> {
        let mut ignored = Attributes::default();
        while self.token.kind == Kind::String
            || self.token.kind == Kind::Word && !self.at_type() && !self.at_constant_word()
        {
            self.attribute(&mut ignored)?;
        }
        Ok(())
    }

    /// Reads the attributes after a parameter or argument list, until `is_end` says so.
    pub fn function_attributes(&mut self, is_end: impl Fn(&Self) -> bool) -> Result<Attributes> {
        let mut attributes = Attributes::default();
        loop {
            match self.token.kind {
                Kind::Hash if self.token.id().is_some() => {
                    attributes.groups.extend(self.advance().id())
                }
                Kind::Word | Kind::String if !is_end(self) => self.attribute(&mut attributes)?,
                _ => return Ok(attributes),
            }
        }
    }

    pub fn attribute(&mut self, attributes: &mut Attributes) -> Result<()> {
        let word = self.advance().text;
        match word {
            "convergent" => attributes.effects |= Effects::CONVERGENT,
            "noduplicate" => attributes.effects |= Effects::NO_DUPLICATE,
            "optnone" => attributes.is_optnone = true,
            "personality" | "prefix" | "prologue" => return self.typed_constant().map(drop),
            _ => {}
        }
        if self.at("(") {
            self.skip_group()?;
        } else if self.eat("=") || matches!(word, "align" | "cc") {
            self.advance();
        }
        Ok(())
    }
}

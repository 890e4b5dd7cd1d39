//! Reads attributes. The few that matter are noted; the others, known or not, are passed over.

use super::parser::Parser;
use crate::error::Result;
use crate::ir::{Constant, Effects, Map, Promises, ValueRange};
use crate::lang::llvm::lexer::{Kind, Lexer};

/// What a function, a call or an attribute group says.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub effects: Effects,
    pub is_optnone: bool,
    pub touches_no_memory: bool,
    groups: Vec<u32>,
}

impl Attributes {
    /// Adds what the groups that it names, such as `#0`, say.
    pub fn resolve(&mut self, groups: &Map<u32, Attributes>) {
        for group in std::mem::take(&mut self.groups).iter().filter_map(|id| groups.get(id)) {
            self.effects |= group.effects;
            self.is_optnone |= group.is_optnone;
            self.touches_no_memory |= group.touches_no_memory;
        }
    }
}

impl Parser<'_> {
    /// Reads what may stand before a type or a value: linkage, conventions, parameter attributes.
    pub fn leading_attributes(&mut self) -> Result<Promises> {
        let mut promises = Promises::default();
        while self.token.kind == Kind::String
            || self.token.kind == Kind::Word && !self.at_type() && !self.at_constant_word()
        {
            match self.token.text {
                "noalias" => promises.is_unaliased = true,
                "noundef" => promises.is_never_poison = true,
                "nonnull" | "sret" => promises.is_never_null = true,
                "dereferenceable" => {
                    let bytes = Lexer::new(self.source, self.token.end())
                        .nth(1)
                        .and_then(|it| it.text.parse().ok());
                    (promises.readable_bytes, promises.is_never_null) = (bytes.unwrap_or(0), true);
                }
                "align" => promises.alignment = self.peek().text.parse().unwrap_or(1),
                "byval" | "range" if self.peek().text == "(" => {
                    self.typed_attribute(&mut promises)?;
                    continue;
                }
                _ => {}
            }
            self.attribute(&mut Attributes::default())?;
        }
        Ok(promises)
    }

    /// `byval(T)` or `range(T low, high)`.
    fn typed_attribute(&mut self, promises: &mut Promises) -> Result<()> {
        let word = self.advance().text;
        self.expect("(")?;
        let ty = self.ty()?;
        if word == "byval" {
            (promises.by_value, promises.is_never_null) = (Some(ty), true);
            return self.expect(")");
        }
        if let [Constant::Int(low), Constant::Int(high)] =
            self.list(")", |parser| parser.constant(&ty))?[..]
        {
            promises.range = Some(ValueRange(low, high));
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
            "readnone" => attributes.touches_no_memory = true,
            "memory" => {
                attributes.touches_no_memory =
                    self.source[self.token.start..].starts_with("(none)");
            }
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

//! Reads attributes. The few that matter are noted; the others, known or not, are passed over.

use super::parser::Parser;
use crate::error::Result;
use crate::ir::{Change, Constant, Effects, Fate, Flags, Map, ParamAttributes, ValueRange};
use crate::lang::llvm::lexer::{Kind, Lexer};
use crate::lang::llvm::promises::TABLE;
use crate::lang::llvm::word::Word;

/// What a function, a call or an attribute group says.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub effects: Effects,
    pub is_optnone: bool,
    pub is_sanitized: bool,
    pub must_progress: bool,
    /// It has not been split at its suspensions yet.
    pub is_coroutine: bool,
    pub limits: Limits,
    /// What an intrinsic gives to each call of it.
    pub flags: Flags,
    groups: Vec<u32>,
}

bitflags::bitflags! {
    /// What a callee is known not to do.
    #[derive(Clone, Copy, Debug, Default)]
    pub struct Limits: u16 {
        const READS_NOTHING = 1;
        const WRITES_NOTHING = 1 << 1;
        const SPARES_ARGUMENTS = 1 << 2;
        const SPARES_OTHER_MEMORY = 1 << 3;
        const NEVER_UNWINDS = 1 << 4;
        const RETURNS = 1 << 5;
        const SPECULATABLE = 1 << 6;
        const FREES_NOTHING = 1 << 7;
        const READS_ONLY_ARGUMENTS = 1 << 8;
    }
}

impl Limits {
    /// Reads the inside of `memory(read, argmem: readwrite)`.
    fn of_memory(list: &str) -> Self {
        // Each is a place and what may be done there. The default has no place.
        let entries = || {
            let split = list.split(',').map(|entry| entry.split_once(':').unwrap_or(("", entry)));
            split.map(|(place, access)| (place.trim(), access))
        };
        let access_to = |wanted: &str| entries().find(|&(place, _)| place == wanted);
        let others =
            || entries().filter(|&(place, _)| !matches!(place, "argmem" | "inaccessiblemem"));
        let reads = |(_, access): (&str, &str)| access.contains("read");
        let writes = |(_, access): (&str, &str)| access.contains("write");
        let mut limits = Self::empty();
        limits.set(Self::READS_NOTHING, !entries().any(reads));
        limits.set(Self::WRITES_NOTHING, !entries().any(writes));
        limits.set(
            Self::SPARES_ARGUMENTS,
            !access_to("argmem").or(access_to("")).is_some_and(writes),
        );
        limits.set(Self::SPARES_OTHER_MEMORY, !others().any(writes));
        limits.set(Self::READS_ONLY_ARGUMENTS, !others().any(reads));
        limits
    }

    /// What a call within these limits may still do, and what is known about it.
    pub fn apply(self, mut effects: Effects) -> (Effects, Flags) {
        let (mut flags, has) = (Flags::empty(), |limits| self.contains(limits));
        for (limit, effect) in [
            (Self::READS_NOTHING, Effects::READS),
            (Self::WRITES_NOTHING, Effects::WRITES),
            (Self::NEVER_UNWINDS | Self::RETURNS, Effects::MAY_NOT_RETURN),
        ] {
            effects.remove(if has(limit) { effect } else { Effects::empty() });
        }
        flags.set(Flags::SPARES_ARGUMENTS, has(Self::SPARES_ARGUMENTS));
        flags.set(Flags::SPARES_OTHER_MEMORY, has(Self::SPARES_OTHER_MEMORY));
        flags.set(Flags::SPECULATABLE, has(Self::SPECULATABLE));
        flags.set(Flags::FREES_NOTHING, has(Self::FREES_NOTHING));
        flags.set(Flags::READS_ONLY_ARGUMENTS, has(Self::READS_ONLY_ARGUMENTS));
        (effects, flags)
    }
}

pub fn power_of_two(alignment: u64) -> Option<u8> {
    alignment.checked_ilog2().map(|power| power as u8)
}

impl Attributes {
    /// Adds what the groups that it names, such as `#0`, say.
    pub fn resolve(&mut self, groups: &Map<u32, Attributes>) {
        for group in std::mem::take(&mut self.groups).iter().filter_map(|id| groups.get(id)) {
            self.effects |= group.effects;
            self.is_optnone |= group.is_optnone;
            self.is_sanitized |= group.is_sanitized;
            self.must_progress |= group.must_progress;
            self.is_coroutine |= group.is_coroutine;
            self.limits |= group.limits;
        }
    }
}

impl Parser<'_> {
    /// Reads what may stand before a type or a value: linkage, conventions, parameter attributes.
    pub fn leading_attributes(&mut self) -> Result<ParamAttributes> {
        let mut param = ParamAttributes::default();
        while self.token.kind == Kind::String
            || self.token.kind == Kind::Word && !self.at_type() && !self.at_constant_word()
        {
            self.attribute_words.push(self.token.text);
            match self.token.word {
                Word::Nocapture => param.is_never_captured = true,
                Word::Captures => {
                    let inside = Lexer::new(self.source, self.token.end()).skip(1);
                    let mut inside = inside.take_while(|token| token.text != ")");
                    param.is_never_captured =
                        !inside.any(|token| token.text.contains("provenance"));
                }
                Word::Noalias => param.is_unaliased = true,
                Word::Noundef => param.is_never_poison = true,
                Word::Nonnull | Word::Sret => param.is_never_null = true,
                Word::Dereferenceable => {
                    let bytes = Lexer::new(self.source, self.token.end())
                        .nth(1)
                        .and_then(|token| token.text.parse().ok());
                    (param.readable_bytes, param.is_never_null) = (bytes.unwrap_or(0), true);
                }
                Word::Align => param.alignment = self.peek().text.parse().unwrap_or(1),
                Word::Byval | Word::Range if self.peek().word == Word::OpenParen => {
                    self.typed_attribute(&mut param)?;
                    continue;
                }
                _ => param.is_zero_extended |= self.token.text == "zeroext",
            }
            let word = self.advance().text;
            self.skip_attribute_value(word)?;
        }
        Ok(param)
    }

    /// `byval(T)` or `range(T low, high)`.
    fn typed_attribute(&mut self, param: &mut ParamAttributes) -> Result<()> {
        let word = self.advance().text;
        self.expect(Word::OpenParen)?;
        let ty = self.ty()?;
        if word == "byval" {
            (param.by_value, param.is_never_null) = (Some(ty), true);
            return self.expect(Word::CloseParen);
        }
        if let [Constant::Int(low), Constant::Int(high)] =
            self.list(Word::CloseParen, |parser| parser.constant(&ty))?[..]
        {
            param.range = Some(ValueRange(low, high));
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
            "readnone" => attributes.limits |= Limits::READS_NOTHING | Limits::WRITES_NOTHING,
            "readonly" => attributes.limits |= Limits::WRITES_NOTHING,
            "writeonly" => attributes.limits |= Limits::READS_NOTHING,
            "argmemonly" | "inaccessiblemem_or_argmemonly" => {
                attributes.limits |= Limits::SPARES_OTHER_MEMORY | Limits::READS_ONLY_ARGUMENTS
            }
            "inaccessiblememonly" => {
                attributes.limits |= Limits::SPARES_OTHER_MEMORY
                    | Limits::SPARES_ARGUMENTS
                    | Limits::READS_ONLY_ARGUMENTS
            }
            "nounwind" => attributes.limits |= Limits::NEVER_UNWINDS,
            "willreturn" => attributes.limits |= Limits::RETURNS,
            "speculatable" => attributes.limits |= Limits::SPECULATABLE,
            "memory" if self.at(Word::OpenParen) => {
                let start = self.token.end();
                self.skip_group()?;
                attributes.limits |=
                    Limits::of_memory(self.source[self.since(start)].trim_end_matches(')'));
                return Ok(());
            }
            "mustprogress" => attributes.must_progress = true,
            "nofree" => attributes.limits |= Limits::FREES_NOTHING,
            "presplitcoroutine" | "\"coroutine.presplit\"" => attributes.is_coroutine = true,
            _ if word.starts_with("sanitize_") => {
                attributes.is_sanitized |= TABLE.fate(word, Change::Speculate) == Fate::Forbid
            }
            "optnone" => attributes.is_optnone = true,
            "personality" | "prefix" | "prologue" => return self.typed_constant().map(drop),
            _ => {}
        }
        self.skip_attribute_value(word)
    }

    fn skip_attribute_value(&mut self, word: &str) -> Result<()> {
        if self.at(Word::OpenParen) {
            self.skip_group()?;
        } else if self.eat(Word::Equals) || matches!(word, "align" | "cc") {
            self.advance();
        }
        Ok(())
    }
}

//! Reads what stands outside function bodies.

use std::ops::Range;

use super::attributes::{Attributes, power_of_two};
use super::faults::{defined_twice, invalid, syntax_error};
use super::intrinsics::implied_by;
use super::parser::Parser;
use super::surroundings::{Definition, Surroundings};
use super::{data_layout, validate};
use crate::error::Result;
use crate::ir::{Global, Name, Prototype, TypeKind};
use crate::lang::llvm::DECLARE_SCOPES;
use crate::lang::llvm::lexer::{Kind, Lexer, Token};
use crate::lang::llvm::word::Word;

pub struct ModuleReader<'s> {
    pub parser: Parser<'s>,
    pub around: Surroundings,
    pub definitions: Vec<Definition<'s>>,
    /// The source up to here has been kept or dropped.
    settled: usize,
    has_layout: bool,
}

/// With such linkage, no other module relies on the definition.
fn is_private(linkage: &str) -> bool {
    matches!(linkage, "private" | "internal" | "linkonce" | "linkonce_odr" | "available_externally")
}

fn starts_entity(parser: &Parser) -> bool {
    matches!(
        parser.token.word,
        Word::Define | Word::Declare | Word::Attributes | Word::Target | Word::Module
    ) || matches!(
        parser.token.word,
        Word::SourceFilename | Word::UseListOrder | Word::UseListOrderBb
    )
}

impl<'s> ModuleReader<'s> {
    pub fn new(source: &'s str) -> Self {
        Self {
            parser: Parser::new(source),
            around: Surroundings::default(),
            definitions: Vec::new(),
            settled: 0,
            has_layout: false,
        }
    }

    pub fn read(&mut self) -> Result<()> {
        while self.parser.token.kind != Kind::End {
            self.entity()?;
        }
        let end = self.parser.source.len();
        self.leave_out(end..end);
        validate::named_types(&self.parser)?;

        let Surroundings { llvm, symbols, groups, .. } = &mut self.around;
        for attributes in symbols.values_mut() {
            attributes.resolve(groups);
        }
        llvm.optnone.extend(
            symbols
                .iter()
                .filter(|(_, attributes)| attributes.is_optnone)
                .map(|(name, _)| name.clone()),
        );
        llvm.declares_scopes = symbols.contains_key(&Name::Text(DECLARE_SCOPES[1..].into()));
        Ok(())
    }

    fn leave_out(&mut self, span: Range<usize>) {
        self.around.llvm.kept.push_str(&self.parser.source[self.settled..span.start]);
        self.settled = span.end;
    }

    /// Where the source from `start` to the last token consumed will be in the kept text.
    fn kept_since(&self, start: usize) -> Range<usize> {
        let shifted = |offset| offset - self.settled + self.around.llvm.kept.len();
        shifted(start)..shifted(self.parser.consumed)
    }

    fn entity(&mut self) -> Result<()> {
        let parser = &mut self.parser;
        let is_named =
            matches!(parser.token.kind, Kind::Local | Kind::Global | Kind::Metadata | Kind::Comdat);
        if !is_named && !starts_entity(parser) && !parser.at(Word::Caret) {
            return Err(parser.expected("a function, a global or another part of an LLVM module"));
        }
        let first = parser.advance();
        if is_named {
            parser.expect(Word::Equals)?;
        }
        match (first.kind, first.word) {
            (Kind::Local, _) => self.type_definition(first),
            (Kind::Global, _) => self.global(first),
            (Kind::Metadata, _) => self.metadata(first),
            (Kind::Comdat, _) => {
                self.around.has_comdats = true;
                parser.expect(Word::Comdat)?;
                parser.take(Kind::Word, "a selection kind").map(drop)
            }
            (_, Word::Define | Word::Declare) => self.function(first),
            (_, Word::Attributes) => self.attribute_group(),
            (_, Word::UseListOrder | Word::UseListOrderBb) => {
                parser.skip_use_list_order()?;
                self.leave_out(self.parser.since(first.start));
                Ok(())
            }
            (_, Word::Caret) => {
                while !parser.token.starts_line && parser.token.kind != Kind::End {
                    parser.advance();
                }
                Ok(())
            }
            _ => self.setting(first),
        }
    }

    /// `source_filename = "…"`, `target triple = "…"`, `module asm "…"` and their like.
    fn setting(&mut self, first: Token) -> Result<()> {
        let parser = &mut self.parser;
        let (is_layout, is_triple) = (parser.at(Word::Datalayout), parser.at(Word::Triple));
        if first.word != Word::SourceFilename {
            parser.take(Kind::Word, "a keyword")?;
        }
        parser.eat(Word::Equals);
        let value = parser.take(Kind::String, "a string")?;
        let text = value.text.trim_matches('"');
        if is_triple && !self.has_layout && !text.is_empty() {
            self.around.module.layout = data_layout::of_triple(text);
        }
        if is_layout && !text.is_empty() {
            self.has_layout = true;
            let malformed =
                |part| invalid(value.span(), format!("`{part}` is not valid in a data layout"));
            self.around.module.layout = data_layout::read(text).map_err(malformed)?;
        }
        Ok(())
    }

    fn type_definition(&mut self, name: Token<'s>) -> Result<()> {
        let parser = &mut self.parser;
        if !parser.eat(Word::Type) {
            let message = "an instruction must stand inside a function: `define … { … }`";
            return Err(syntax_error(name.span(), message));
        }
        let kind =
            if parser.eat(Word::Opaque) { TypeKind::Opaque } else { parser.ty()?.kind().clone() };
        if parser.types.of_token(name).define(kind) { Ok(()) } else { Err(defined_twice(name)) }
    }

    fn global(&mut self, name: Token<'s>) -> Result<()> {
        let parser = &mut self.parser;
        let (mut is_external, mut may_be_missing) = (false, false);
        let (mut has_private_linkage, mut is_thread_local) = (false, false);
        while !matches!(
            parser.token.word,
            Word::Global | Word::Constant | Word::Alias | Word::Ifunc
        ) {
            if parser.token.kind != Kind::Word {
                return Err(parser.expected("`global` or `constant`"));
            }
            is_external |= matches!(parser.token.word, Word::External | Word::ExternWeak);
            may_be_missing |= parser.at(Word::ExternWeak);
            has_private_linkage |= parser.at(Word::Private) || parser.at(Word::Internal);
            is_thread_local |= parser.at(Word::ThreadLocal);
            parser.attribute(&mut Attributes::default())?;
        }
        let keyword = parser.advance().word;
        let ty = parser.ty()?;
        let is_alias = matches!(keyword, Word::Alias | Word::Ifunc);
        let initializer = if is_alias {
            parser.expect(Word::Comma)?;
            let pointer =
                if parser.at_type() { parser.ty()? } else { parser.types.word(Word::Ptr) };
            Some(parser.constant(&pointer)?)
        } else {
            (!is_external).then(|| parser.constant(&ty)).transpose()?
        };
        let mut alignment = None;
        while parser.eat(Word::Comma) {
            if parser.at(Word::Align) {
                alignment = parser.peek().text.parse().ok().and_then(power_of_two);
            }
            if !parser.eat_attachment()? {
                parser.attribute(&mut Attributes::default())?;
            }
            parser.function_attributes(|parser| parser.token.starts_line)?;
        }
        parser.function_attributes(|parser| parser.token.starts_line)?;
        let (is_constant, is_distinct) = (keyword == Word::Constant, !is_alias);
        let global = Global {
            ty,
            initializer,
            is_constant,
            is_alias,
            is_distinct,
            may_be_missing,
            is_private: has_private_linkage,
            is_thread_local,
            is_uniform: false,
            alignment,
        };
        self.around.module.globals.insert(name.name(), global);
        self.declare(name, Attributes::default())
    }

    fn declare(&mut self, name: Token, attributes: Attributes) -> Result<()> {
        self.around.module.symbols.push(name.name());
        self.around
            .symbols
            .insert(name.name(), attributes)
            .map_or(Ok(()), |_| Err(defined_twice(name)))
    }

    fn metadata(&mut self, name: Token) -> Result<()> {
        let start = self.parser.token.start;
        self.parser.skip_metadata()?;
        let span = self.kept_since(start);
        let earlier = name.id().and_then(|id| self.around.llvm.metadata.insert(id, span));
        earlier.map_or(Ok(()), |_| Err(defined_twice(name)))
    }

    fn attribute_group(&mut self) -> Result<()> {
        let parser = &mut self.parser;
        let id = parser.take(Kind::Hash, "a group such as `#0`")?.id();
        parser.expect(Word::Equals)?;
        parser.expect(Word::OpenBrace)?;
        let attributes = parser.function_attributes(|_| false)?;
        self.around.groups.extend(id.map(|id| (id, attributes)));
        parser.expect(Word::CloseBrace)
    }

    fn function(&mut self, keyword: Token) -> Result<()> {
        let parser = &mut self.parser;
        while parser.eat_attachment()? {}
        parser.attribute_words.clear();
        let is_result_zero_extended = parser.leading_attributes()?.is_zero_extended;
        let is_private = parser.attribute_words.iter().any(|word| is_private(word));
        let return_type = parser.ty()?;
        let name = parser.take(Kind::Global, "the function's name")?;
        parser.expect(Word::OpenParen)?;
        let params = parser.list(Word::CloseParen, |parser| {
            if parser.eat(Word::Ellipsis) {
                return Ok(None);
            }
            let ty = parser.value_type()?;
            let promises = parser.leading_attributes()?;
            Ok(Some((ty, promises, (parser.token.kind == Kind::Local).then(|| parser.advance()))))
        })?;
        let mut attributes = parser
            .function_attributes(|parser| starts_entity(parser) || parser.at_instruction())?;
        let implied = implied_by(&name.name().to_string());
        attributes.effects |= implied.effects;
        attributes.limits |= implied.limits;
        attributes.flags = implied.flags;
        self.declare(name, attributes)?;
        let prototype = Prototype {
            result: return_type.clone(),
            is_result_zero_extended,
            params: params.iter().flatten().map(|(ty, ..)| ty.clone()).collect(),
            is_variadic: params.iter().any(Option::is_none),
        };
        self.around.module.signatures.insert(name.name(), prototype);
        if keyword.word == Word::Declare {
            let promises = params.into_iter().flatten().map(|(_, promises, _)| promises).collect();
            self.around.module.declarations.insert(name.name(), promises);
            return Ok(());
        }
        let mut subprogram = None;
        while self.parser.token.kind == Kind::Metadata {
            subprogram =
                subprogram.or((self.parser.token.text == "!dbg").then(|| self.parser.peek().text));
            self.parser.eat_attachment()?;
        }
        self.parser.expect(Word::OpenBrace)?;
        let body_start = self.parser.consumed;
        let params = params.into_iter().flatten().collect();
        let body_end = end_of_body(self.parser.source, body_start);
        self.definitions.push(Definition {
            name,
            is_private,
            subprogram,
            return_type,
            params,
            body: body_start..body_end,
        });
        self.leave_out(body_start..body_end);
        self.around.llvm.body_offsets.push(self.around.llvm.kept.len());
        self.parser.jump_to(body_end);
        Ok(())
    }
}

/// The offset after the brace that closes a body. Without one, reading the body finds the fault.
fn end_of_body(source: &str, start: usize) -> usize {
    let mut depth = 1;
    let mut lexer = Lexer::new(source, start);
    while let Some(token) = lexer.next_near_brace() {
        match token.word {
            Word::OpenBrace => depth += 1,
            Word::CloseBrace if depth == 1 => return token.end(),
            Word::CloseBrace => depth -= 1,
            Word::Define | Word::Declare => return token.start,
            _ => {}
        }
    }
    source.len()
}

impl Parser<'_> {
    /// Reads `!kind !node` if it is there.
    fn eat_attachment(&mut self) -> Result<bool> {
        let found = self.token.kind == Kind::Metadata;
        if found {
            self.advance();
            self.skip_metadata()?;
        }
        Ok(found)
    }
}

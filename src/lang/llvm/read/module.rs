//! Reads what stands outside function bodies.

use std::ops::Range;

use super::attributes::{Attributes, power_of_two};
use super::intrinsics::implied_by;
use super::outline::Outline;
use super::parser::{Parser, invalid, syntax_error};
use super::{data_layout, validate};
use crate::error::Result;
use crate::ir::{Global, Map, Module, Name, ParamAttributes, Type, TypeKind};
use crate::lang::llvm::lexer::{Kind, Lexer, Token};
use crate::lang::llvm::{DECLARE_SCOPES, Llvm};

/// A `define`, before its body is read.
pub struct Definition<'s> {
    pub name: Token<'s>,
    pub is_private: bool,
    pub return_type: Type,
    pub params: Vec<(Type, ParamAttributes, Option<Token<'s>>)>,
    /// From after the opening brace to after the closing one.
    pub body: Range<usize>,
}

/// What a function body can refer to.
#[derive(Default)]
pub struct Surroundings {
    pub llvm: Llvm,
    pub module: Module,
    /// Every global name. Only functions have attributes.
    pub symbols: Map<Name, Attributes>,
    pub groups: Map<u32, Attributes>,
    pub has_comdats: bool,
    /// The text is lowered C, whose accesses name their subscripts.
    pub is_from_c: bool,
}

pub struct ModuleReader<'s> {
    parser: Parser<'s>,
    around: Surroundings,
    definitions: Vec<Definition<'s>>,
    /// The source up to here has been kept or dropped.
    settled: usize,
    has_layout: bool,
}

/// With such linkage, no other module relies on the definition.
fn is_private(linkage: &str) -> bool {
    matches!(linkage, "private" | "internal" | "linkonce" | "linkonce_odr" | "available_externally")
}

fn starts_entity(parser: &Parser) -> bool {
    matches!(parser.token.text, "define" | "declare" | "attributes" | "target" | "module")
        || matches!(parser.token.text, "source_filename" | "uselistorder" | "uselistorder_bb")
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

    pub fn read(mut self) -> Result<Outline<'s>> {
        while self.parser.token.kind != Kind::End {
            self.entity()?;
        }
        let end = self.parser.source.len();
        self.leave_out(end..end);
        validate::named_types(&self.parser)?;

        let Surroundings { llvm, symbols, groups, .. } = &mut self.around;
        symbols.values_mut().for_each(|attributes| attributes.resolve(groups));
        llvm.optnone.extend(symbols.iter().filter(|it| it.1.is_optnone).map(|it| it.0.clone()));
        llvm.declares_scopes = symbols.contains_key(&Name::Text(DECLARE_SCOPES[1..].into()));
        Ok(Outline { parser: self.parser, around: self.around, definitions: self.definitions })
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
        if !is_named && !starts_entity(parser) && !parser.at("^") {
            return Err(parser.expected("a function, a global or another part of an LLVM module"));
        }
        let first = parser.advance();
        if is_named {
            parser.expect("=")?;
        }
        match (first.kind, first.text) {
            (Kind::Local, _) => self.type_definition(first),
            (Kind::Global, _) => self.global(first),
            (Kind::Metadata, _) => self.metadata(first),
            (Kind::Comdat, _) => {
                self.around.has_comdats = true;
                parser.expect("comdat")?;
                parser.take(Kind::Word, "a selection kind").map(drop)
            }
            (_, "define" | "declare") => self.function(first),
            (_, "attributes") => self.attribute_group(),
            (_, "uselistorder" | "uselistorder_bb") => {
                parser.skip_use_list_order()?;
                self.leave_out(self.parser.since(first.start));
                Ok(())
            }
            (_, "^") => {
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
        let (is_layout, is_triple) = (parser.at("datalayout"), parser.at("triple"));
        if first.text != "source_filename" {
            parser.take(Kind::Word, "a keyword")?;
        }
        parser.eat("=");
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
        if !parser.eat("type") {
            let message = "an instruction must stand inside a function: `define … { … }`";
            return Err(syntax_error(name.span(), message));
        }
        let kind =
            if parser.eat("opaque") { TypeKind::Opaque } else { parser.ty()?.kind().clone() };
        if parser.named_type(name).define(kind) { Ok(()) } else { Err(defined_twice(name)) }
    }

    fn global(&mut self, name: Token<'s>) -> Result<()> {
        let parser = &mut self.parser;
        let (mut is_external, mut may_be_missing) = (false, false);
        let (mut has_private_linkage, mut is_thread_local) = (false, false);
        while !matches!(parser.token.text, "global" | "constant" | "alias" | "ifunc") {
            if parser.token.kind != Kind::Word {
                return Err(parser.expected("`global` or `constant`"));
            }
            is_external |= matches!(parser.token.text, "external" | "extern_weak");
            may_be_missing |= parser.at("extern_weak");
            has_private_linkage |= parser.at("private") || parser.at("internal");
            is_thread_local |= parser.at("thread_local");
            parser.attribute(&mut Attributes::default())?;
        }
        let keyword = parser.advance().text;
        let ty = parser.ty()?;
        let is_alias = matches!(keyword, "alias" | "ifunc");
        let initializer = if is_alias {
            parser.expect(",")?;
            let pointer = if parser.at_type() { parser.ty()? } else { parser.types.word("ptr") };
            Some(parser.constant(&pointer)?)
        } else {
            (!is_external).then(|| parser.constant(&ty)).transpose()?
        };
        let mut alignment = None;
        while parser.eat(",") {
            if parser.at("align") {
                alignment = parser.peek().text.parse().ok().and_then(power_of_two);
            }
            if !parser.eat_attachment()? {
                parser.attribute(&mut Attributes::default())?;
            }
            parser.function_attributes(|parser| parser.token.starts_line)?;
        }
        parser.function_attributes(|parser| parser.token.starts_line)?;
        let (is_constant, is_distinct) = (keyword == "constant", !is_alias);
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
        parser.expect("=")?;
        parser.expect("{")?;
        let attributes = parser.function_attributes(|_| false)?;
        self.around.groups.extend(id.map(|id| (id, attributes)));
        parser.expect("}")
    }

    fn function(&mut self, keyword: Token) -> Result<()> {
        let parser = &mut self.parser;
        while parser.eat_attachment()? {}
        parser.attribute_words.clear();
        parser.leading_attributes()?;
        let is_private = parser.attribute_words.iter().any(|word| is_private(word));
        let return_type = parser.ty()?;
        let name = parser.take(Kind::Global, "the function's name")?;
        parser.expect("(")?;
        let params = parser.list(")", |parser| {
            if parser.eat("...") {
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
        if keyword.text == "declare" {
            let promises = params.into_iter().flatten().map(|(_, promises, _)| promises).collect();
            self.around.module.declarations.insert(name.name(), promises);
            return Ok(());
        }
        while self.parser.eat_attachment()? {}
        self.parser.expect("{")?;
        let body_start = self.parser.consumed;
        let params = params.into_iter().flatten().collect();
        let body_end = end_of_body(self.parser.source, body_start);
        self.definitions.push(Definition {
            name,
            is_private,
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

pub fn defined_twice(name: Token) -> crate::error::Error {
    invalid(name.span(), format!("`{}` is defined twice", name.text.trim_end_matches(':')))
}

/// The offset after the brace that closes a body. Without one, reading the body finds the fault.
fn end_of_body(source: &str, start: usize) -> usize {
    let mut depth = 1;
    let mut lexer = Lexer::new(source, start);
    while let Some(token) = lexer.next_near_brace() {
        match token.text {
            "{" => depth += 1,
            "}" if depth == 1 => return token.end(),
            "}" => depth -= 1,
            "define" | "declare" => return token.start,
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

    /// Use-list orders carry no meaning, and any edit would make them invalid.
    pub fn skip_use_list_order(&mut self) -> Result<()> {
        while !(self.advance().text == "," && self.at("{")) {
            if self.token.kind == Kind::End {
                return Err(self.expected("a list of indices"));
            }
        }
        self.skip_group()
    }
}

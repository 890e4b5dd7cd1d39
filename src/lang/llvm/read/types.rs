//! Reads types.

use super::faults::invalid;
use super::parser::Parser;
use super::type_table::{int_width, joined};
use crate::error::Result;
use crate::ir::{Type, TypeKind};
use crate::lang::llvm::lexer::Kind;
use crate::lang::llvm::word::Word;

impl Parser<'_> {
    pub fn at_type(&self) -> bool {
        match (self.token.kind, self.token.word) {
            (Kind::Local, _) | (_, Word::OpenBracket | Word::OpenBrace | Word::OpenAngle) => true,
            (Kind::Word, Word::Other) => int_width(self.token.text).is_some(),
            (_, word) => word.is_type(),
        }
    }

    pub fn ty(&mut self) -> Result<Type> {
        let word = self.token.word;
        // Most types are one keyword.
        let base = if word.is_type() && word != Word::Target {
            self.advance();
            match word {
                Word::Ptr if self.at(Word::Addrspace) => self.pointer_in_space()?,
                _ => self.types.word(word),
            }
        } else if self.at_type() {
            self.nested(Self::compound_type)?
        } else {
            return Err(self.expected("a type"));
        };
        if self.at_type_suffix() { self.type_suffixes(base) } else { Ok(base) }
    }

    /// A type that a value can have.
    pub fn value_type(&mut self) -> Result<Type> {
        let start = self.token.start;
        let ty = self.ty()?;
        if matches!(ty.kind(), TypeKind::Void | TypeKind::Function { .. }) {
            return Err(invalid(self.since(start), format!("no value can have the type `{ty}`")));
        }
        Ok(ty)
    }

    /// Reads `addrspace(N)` if it is there.
    pub fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat(Word::Addrspace) {
            return Ok(None);
        }
        self.expect(Word::OpenParen)?;
        let space = self.number("an address space")?;
        self.expect(Word::CloseParen)?;
        Ok(Some(space))
    }

    fn pointer_in_space(&mut self) -> Result<Type> {
        Ok(match self.address_space()? {
            None | Some(0) => self.types.word(Word::Ptr),
            Some(address_space) => {
                let spelling = format!("ptr addrspace({address_space})");
                self.types.intern(&spelling, TypeKind::Pointer { address_space })
            }
        })
    }

    fn compound_type(&mut self) -> Result<Type> {
        let token = self.advance();
        Ok(match token.word {
            Word::OpenBrace => {
                let fields = self.list(Word::CloseBrace, Self::value_type)?;
                self.types.structure(fields, false)
            }
            Word::OpenAngle if self.eat(Word::OpenBrace) => {
                let fields = self.list(Word::CloseBrace, Self::value_type)?;
                self.expect(Word::CloseAngle)?;
                self.types.structure(fields, true)
            }
            Word::OpenAngle => {
                let scalable = self.eat(Word::Vscale);
                if scalable {
                    self.expect(Word::X)?;
                }
                let len: std::num::NonZeroU32 = self.number("the number of lanes")?;
                let element = self.element_type(Word::CloseAngle)?;
                self.types.vector(element, len.get(), scalable)
            }
            Word::OpenBracket => {
                let len = self.number("the number of elements")?;
                let element = self.element_type(Word::CloseBracket)?;
                self.types.intern(
                    &format!("[{len} x {element}]"),
                    TypeKind::Array { element, len, is_len_fixed: true },
                )
            }
            Word::Target => {
                self.skip_group()?;
                self.types.intern(&self.source[self.since(token.start)], TypeKind::Opaque)
            }
            _ => self.types.of_token(token),
        })
    }

    fn element_type(&mut self, close: Word) -> Result<Type> {
        self.expect(Word::X)?;
        let element = self.value_type()?;
        self.expect(close)?;
        Ok(element)
    }

    fn at_type_suffix(&self) -> bool {
        matches!(self.token.word, Word::Star | Word::Addrspace | Word::OpenParen)
    }

    /// Reads each `*` and parameter list. They wrap `ty`, so each counts as a level of nesting.
    fn type_suffixes(&mut self, ty: Type) -> Result<Type> {
        let wrapped = match self.token.word {
            Word::Star | Word::Addrspace => {
                let address_space = self.address_space()?.unwrap_or(0);
                self.expect(Word::Star)?;
                self.types.has_typed_pointers = true;
                self.types.pointer_to(&ty, address_space)
            }
            Word::OpenParen => self.nested(|parser| parser.function_type(ty))?,
            _ => return Ok(ty),
        };
        self.nested(|parser| parser.type_suffixes(wrapped))
    }

    fn function_type(&mut self, result: Type) -> Result<Type> {
        self.expect(Word::OpenParen)?;
        let param = |parser: &mut Self| {
            if parser.eat(Word::Ellipsis) { Ok(None) } else { parser.value_type().map(Some) }
        };
        let listed = self.list(Word::CloseParen, param)?;
        let variadic = listed.last() == Some(&None);
        let params: Vec<Type> = listed.into_iter().flatten().collect();
        let dots = if !variadic {
            ""
        } else if params.is_empty() {
            "..."
        } else {
            ", ..."
        };
        let spelling = format!("{result} ({}{dots})", joined(&params));
        Ok(self.types.intern(&spelling, TypeKind::Function { result, params, variadic }))
    }
}

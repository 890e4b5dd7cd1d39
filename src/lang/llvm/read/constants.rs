//! Reads constants.

use super::faults::{invalid, syntax_error};
use super::parser::Parser;
use crate::error::Result;
use crate::ir::{Constant, Expression, FloatKind, Opcode, Type, TypeKind, Typed};
use crate::lang::llvm::lexer::{Kind, Token, unescape};
use crate::lang::llvm::operators::operator;
use crate::lang::llvm::word::Word;

impl<'s> Parser<'s> {
    /// Whether the current word begins a constant, and so is not an attribute.
    pub fn at_constant_word(&self) -> bool {
        match self.token.word {
            Word::Other => self.token.text.starts_with("u0x") || self.token.text.starts_with("s0x"),
            Word::GetElementPtr | Word::ICmp | Word::FCmp => true,
            Word::ExtractValue | Word::InsertValue => true,
            word => word.begins_constant() || operator(word).is_some(),
        }
    }

    pub fn typed_constant(&mut self) -> Result<Typed> {
        let ty = self.value_type()?;
        Ok(Typed { constant: self.constant(&ty)?, ty })
    }

    pub fn constant(&mut self, ty: &Type) -> Result<Constant> {
        let is_constant = match self.token.kind {
            Kind::Number | Kind::Global => true,
            Kind::Word => self.at_constant_word(),
            _ => matches!(self.token.word, Word::OpenBracket | Word::OpenBrace | Word::OpenAngle),
        };
        if !is_constant {
            return Err(self.expected(&format!("a value of type `{ty}`")));
        }
        let token = self.advance();
        let constant = self.nested(|parser| parser.constant_from(token, ty))?;
        if !ty.is_defined() || fits(&constant, ty) {
            return Ok(constant);
        }
        Err(invalid(self.since(token.start), format!("this constant cannot have the type `{ty}`")))
    }

    fn constant_from(&mut self, token: Token<'s>, ty: &Type) -> Result<Constant> {
        let mismatch = || invalid(token.span(), format!("`{}` is not a `{ty}`", token.text));
        Ok(match token.word {
            _ if token.kind == Kind::Global => Constant::Global(token.name()),
            _ if token.kind == Kind::Number || token.text.get(1..3) == Some("0x") => {
                number(token.text, ty).ok_or_else(mismatch)?
            }
            Word::True | Word::False if ty.int_bits() == Some(1) => {
                Constant::Int((token.word == Word::True).into())
            }
            Word::Null if matches!(ty.kind(), TypeKind::Pointer { .. }) => Constant::Zero,
            Word::True | Word::False | Word::Null => return Err(mismatch()),
            Word::ZeroInitializer | Word::None => Constant::Zero,
            Word::Undef => Constant::Undef,
            Word::Poison => Constant::Poison,
            Word::C => {
                let string = self.take(Kind::String, "a string")?.text;
                Constant::Bytes(unescape(&string[1..string.len() - 1]))
            }
            Word::OpenBracket => {
                Constant::Aggregate(self.list(Word::CloseBracket, Self::typed_constant)?)
            }
            Word::OpenBrace => {
                Constant::Aggregate(self.list(Word::CloseBrace, Self::typed_constant)?)
            }
            Word::OpenAngle if self.eat(Word::OpenBrace) => {
                let fields = self.list(Word::CloseBrace, Self::typed_constant)?;
                self.expect(Word::CloseAngle)?;
                Constant::Aggregate(fields)
            }
            Word::OpenAngle => {
                Constant::Aggregate(self.list(Word::CloseAngle, Self::typed_constant)?)
            }
            Word::Splat => {
                self.expect(Word::OpenParen)?;
                let lane = self.typed_constant()?;
                self.expect(Word::CloseParen)?;
                Constant::Splat(Box::new(lane))
            }
            Word::BlockAddress => self.block_address()?,
            Word::DsoLocalEquivalent | Word::NoCfi => {
                Constant::Global(self.take(Kind::Global, "a function")?.name())
            }
            Word::Asm => self.inline_assembly()?,
            Word::Ptrauth | Word::ExtractValue | Word::InsertValue => {
                self.skip_group().map(|()| Constant::Opaque)?
            }
            _ => self.expression(token)?,
        })
    }

    fn block_address(&mut self) -> Result<Constant> {
        self.expect(Word::OpenParen)?;
        let function = self.take(Kind::Global, "a function")?.name();
        self.expect(Word::Comma)?;
        let block = self.take(Kind::Local, "a block")?;
        self.expect(Word::CloseParen)?;
        self.block_addresses.entry(function.clone()).or_default().push(block);
        Ok(Constant::BlockAddress { function, block: block.name() })
    }

    fn inline_assembly(&mut self) -> Result<Constant> {
        while self.token.kind == Kind::Word {
            self.advance();
        }
        self.take(Kind::String, "the assembly text")?;
        self.expect(Word::Comma)?;
        self.take(Kind::String, "the constraints")?;
        Ok(Constant::Opaque)
    }

    fn expression(&mut self, keyword: Token<'s>) -> Result<Constant> {
        let flags = self.flags();
        if self.eat(Word::Inrange) {
            self.skip_group()?;
        }
        let opcode = match keyword.word {
            Word::ICmp | Word::FCmp => Some(self.comparison(keyword.word)?),
            word => operator(word),
        };
        if !self.eat(Word::OpenParen) {
            let message = format!("expected a value, but found the instruction `{}`", keyword.text);
            return Err(syntax_error(keyword.span(), message));
        }
        let opcode = match opcode {
            Some(opcode) => opcode,
            None => Opcode::ElementAddress(
                self.ty().and_then(|ty| self.expect(Word::Comma).map(|()| ty))?,
            ),
        };
        let operands = self.list(Word::CloseParen, |parser| {
            parser.eat(Word::Inrange);
            let operand = parser.typed_constant()?;
            if parser.eat(Word::To) {
                parser.ty()?;
            }
            Ok(operand)
        })?;
        Ok(Constant::Expression(Box::new(Expression { opcode, flags, operands })))
    }
}

fn number(text: &str, ty: &Type) -> Option<Constant> {
    match *ty.kind() {
        TypeKind::Int { bits } => integer(text, bits),
        TypeKind::Float(kind) => float(text, kind),
        _ => None,
    }
}

fn integer(text: &str, bits: u32) -> Option<Constant> {
    let (radix, digits) = match text.get(..3) {
        Some("u0x" | "s0x") => (16, &text[3..]),
        _ => (10, text.strip_prefix('-').unwrap_or(text)),
    };
    let push = |sum: u128, digit: char| {
        Some(sum.wrapping_mul(radix.into()).wrapping_add(digit.to_digit(radix)?.into()))
    };
    let magnitude = digits.chars().try_fold(0, push).filter(|_| !digits.is_empty())?;
    if bits > 128 || text.starts_with('s') {
        return Some(Constant::Opaque);
    }
    let value = if text.starts_with('-') { magnitude.wrapping_neg() } else { magnitude };
    Some(Constant::Int(value & u128::MAX >> (128 - bits)))
}

fn float(text: &str, kind: FloatKind) -> Option<Constant> {
    let bits = match text.strip_prefix("0x") {
        Some(other_format) if other_format.starts_with(['K', 'L', 'M', 'H', 'R']) => {
            return Some(Constant::Opaque);
        }
        Some(digits) => u64::from_str_radix(digits, 16).ok()?,
        None => text.parse::<f64>().ok().filter(|_| text.contains('.'))?.to_bits(),
    };
    let value = f64::from_bits(bits);
    match kind {
        // LLVM does not round: a `float` must be written exactly.
        FloatKind::Single if !value.is_nan() && f64::from(value as f32) != value => None,
        FloatKind::Single | FloatKind::Double => Some(Constant::Float(bits)),
        _ => Some(Constant::Opaque),
    }
}

fn fits(constant: &Constant, ty: &Type) -> bool {
    match constant {
        Constant::Global(_) | Constant::BlockAddress { .. } => {
            matches!(ty.kind(), TypeKind::Pointer { .. })
        }
        Constant::Bytes(bytes) => ty.member_count() == Some(bytes.len() as u64),
        Constant::Aggregate(members) => {
            ty.member_count() == Some(members.len() as u64)
                && members
                    .iter()
                    .zip(0..)
                    .all(|(member, index)| ty.member(index) == Some(&member.ty))
        }
        Constant::Splat(lane) => ty.member(0) == Some(&lane.ty),
        _ => true,
    }
}

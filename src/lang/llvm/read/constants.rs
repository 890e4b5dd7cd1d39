//! Reads constants.

use super::keywords::operator;
use super::parser::{Parser, invalid, syntax_error};
use crate::error::Result;
use crate::ir::{Constant, Expression, FloatKind, Opcode, Type, TypeKind, Typed};
use crate::lang::llvm::lexer::{Kind, Token, unescape};

impl<'s> Parser<'s> {
    /// Whether the current word begins a constant, and so is not an attribute.
    pub fn at_constant_word(&self) -> bool {
        let word = self.token.text;
        word.starts_with("u0x")
            || word.starts_with("s0x")
            || operator(word).is_some()
            || matches!(word, "true" | "false" | "null" | "none" | "undef" | "poison" | "c" | "asm")
            || matches!(word, "zeroinitializer" | "splat" | "blockaddress" | "getelementptr")
            || matches!(word, "icmp" | "fcmp" | "extractvalue" | "insertvalue" | "ptrauth")
            || matches!(word, "dso_local_equivalent" | "no_cfi")
    }

    pub fn typed_constant(&mut self) -> Result<Typed> {
        let ty = self.value_type()?;
        Ok(Typed { constant: self.constant(&ty)?, ty })
    }

    pub fn constant(&mut self, ty: &Type) -> Result<Constant> {
        let is_constant = match self.token.kind {
            Kind::Number | Kind::Global => true,
            Kind::Word => self.at_constant_word(),
            _ => matches!(self.token.text, "[" | "{" | "<"),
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
        Ok(match token.text {
            _ if token.kind == Kind::Global => Constant::Global(token.name()),
            text if token.kind == Kind::Number || text.get(1..3) == Some("0x") => {
                number(text, ty).ok_or_else(mismatch)?
            }
            "true" | "false" if ty.int_bits() == Some(1) => {
                Constant::Int((token.text == "true").into())
            }
            "null" if matches!(ty.kind(), TypeKind::Pointer { .. }) => Constant::Zero,
            "true" | "false" | "null" => return Err(mismatch()),
            "zeroinitializer" | "none" => Constant::Zero,
            "undef" => Constant::Undef,
            "poison" => Constant::Poison,
            "c" => {
                let string = self.take(Kind::String, "a string")?.text;
                Constant::Bytes(unescape(&string[1..string.len() - 1]))
            }
            "[" => Constant::Aggregate(self.list("]", Self::typed_constant)?),
            "{" => Constant::Aggregate(self.list("}", Self::typed_constant)?),
            "<" if self.eat("{") => {
                let fields = self.list("}", Self::typed_constant)?;
                self.expect(">")?;
                Constant::Aggregate(fields)
            }
            "<" => Constant::Aggregate(self.list(">", Self::typed_constant)?),
            "splat" => {
                self.expect("(")?;
                let lane = self.typed_constant()?;
                self.expect(")")?;
                Constant::Splat(Box::new(lane))
            }
            "blockaddress" => self.block_address()?,
            "dso_local_equivalent" | "no_cfi" => {
                Constant::Global(self.take(Kind::Global, "a function")?.name())
            }
            "asm" => self.inline_assembly()?,
            "ptrauth" | "extractvalue" | "insertvalue" => {
                self.skip_group().map(|()| Constant::Opaque)?
            }
            _ => self.expression(token)?,
        })
    }

    fn block_address(&mut self) -> Result<Constant> {
        self.expect("(")?;
        let function = self.take(Kind::Global, "a function")?.name();
        self.expect(",")?;
        let block = self.take(Kind::Local, "a block")?;
        self.expect(")")?;
        self.block_addresses.entry(function.clone()).or_default().push(block);
        Ok(Constant::BlockAddress { function, block: block.name() })
    }

    fn inline_assembly(&mut self) -> Result<Constant> {
        while self.token.kind == Kind::Word {
            self.advance();
        }
        self.take(Kind::String, "the assembly text")?;
        self.expect(",")?;
        self.take(Kind::String, "the constraints")?;
        Ok(Constant::Opaque)
    }

    fn expression(&mut self, keyword: Token<'s>) -> Result<Constant> {
        let flags = self.flags();
        if self.eat("inrange") {
            self.skip_group()?;
        }
        let opcode = match keyword.text {
            "icmp" | "fcmp" => Some(self.comparison(keyword.text)?),
            word => operator(word),
        };
        if !self.eat("(") {
            let message = format!("expected a value, but found the instruction `{}`", keyword.text);
            return Err(syntax_error(keyword.span(), message));
        }
        let opcode = match opcode {
            Some(opcode) => opcode,
            None => Opcode::ElementAddress(self.ty().and_then(|ty| self.expect(",").map(|()| ty))?),
        };
        let operands = self.list(")", |parser| {
            parser.eat("inrange");
            let operand = parser.typed_constant()?;
            if parser.eat("to") {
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

//! Numbers, characters and strings.

use lang_c::ast::{Constant, Float, FloatBase, FloatFormat, Integer, IntegerBase, IntegerSize};

use super::Lowering;
use super::value::Value;
use crate::error::Result;
use crate::lang::c::types::Type;

impl Lowering {
    pub(super) fn constant(&self, constant: &Constant) -> Result<Value> {
        match constant {
            Constant::Integer(literal) if !literal.suffix.imaginary => {
                integer(literal).ok_or_else(|| self.invalid("this number does not fit 64 bits"))
            }
            Constant::Character(text) => match self.unquote(text)?[..] {
                [byte] => Ok(Value::int(Type::INT, (byte as i8).into())),
                _ => Err(self.invalid("this is more than one byte; a string needs double quotes")),
            },
            Constant::Float(literal) if let Some(value) = float(literal) => Ok(value),
            _ => Err(self.outside("this kind of number")),
        }
    }

    /// With the final zero.
    pub(super) fn string_bytes(&self, parts: &[String]) -> Result<Vec<u8>> {
        let parts = parts.iter().map(|part| self.unquote(part)).collect::<Result<Vec<_>>>()?;
        Ok(parts.into_iter().flatten().chain([0]).collect())
    }

    fn unquote(&self, text: &str) -> Result<Vec<u8>> {
        let [b'"' | b'\'', contents @ .., _] = text.strip_prefix("u8").unwrap_or(text).as_bytes()
        else {
            return Err(self.outside("a wide character"));
        };
        let (mut rest, mut bytes) = (contents, Vec::new());
        while let [first, others @ ..] = rest {
            let (byte, length) = match first {
                b'\\' => escape(others).ok_or_else(|| self.outside("this escape"))?,
                _ => (*first, 0),
            };
            bytes.push(byte);
            rest = &others[length..];
        }
        Ok(bytes)
    }
}

/// The byte that what follows a backslash stands for, and how long that is.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    let number = |skipped: usize, radix, most| {
        let digits =
            text[skipped..].iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
        let value = digits
            .clone()
            .try_fold(0_u8, |sum, digit| sum.checked_mul(radix as u8)?.checked_add(digit as u8))?;
        Some((value, skipped + digits.count()))
    };
    match text.first()? {
        b'x' => number(1, 16, usize::MAX),
        b'0'..=b'7' => number(0, 8, 3),
        letter => b"abtnvfre\\'\"?"
            .iter()
            .position(|byte| byte == letter)
            .map(|index| (b"\x07\x08\t\n\x0b\x0c\r\x1b\\'\"?"[index], 1)),
    }
}

/// It has the first type that can hold it. Only in decimal must `unsigned` be asked for.
fn integer(Integer { base, number, suffix }: &Integer) -> Option<Value> {
    let radix = match base {
        IntegerBase::Decimal => 10,
        IntegerBase::Octal => 8,
        IntegerBase::Hexadecimal => 16,
        IntegerBase::Binary => 2,
    };
    let number = i128::from(u64::from_str_radix(number, radix).ok()?);
    let is_allowed = |ty: &Type| {
        let has_right_sign = if ty.is_signed() {
            !suffix.unsigned
        } else {
            suffix.unsigned || radix != 10 || ty.bits() == 64
        };
        has_right_sign && (ty.bits() == 64 || suffix.size == IntegerSize::Int)
    };
    let types =
        [Type::INT, Type::int(32, false), Type::LONG, Type::SIZE].into_iter().filter(is_allowed);
    types.map(|ty| Value::int(ty, number)).find(|value| value.as_int() == Some(number))
}

fn float(Float { base, number, suffix }: &Float) -> Option<Value> {
    match suffix.format {
        _ if *base == FloatBase::Hexadecimal || suffix.imaginary => None,
        FloatFormat::Float => Some(Value::float(Type::FLOAT, number.parse::<f32>().ok()?.into())),
        FloatFormat::Double => Some(Value::float(Type::DOUBLE, number.parse().ok()?)),
        _ => None,
    }
}

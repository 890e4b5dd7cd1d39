//! Plain constants in the spelling that LLVM gives them.

use super::lexer::{Kind, Token};
use super::word::Word;
use crate::ir::{FloatKind, Plain, Type, TypeKind, arithmetic};

pub fn spell(plain: Plain, ty: &Type) -> String {
    match (plain, ty.kind()) {
        (Plain::Int(bits), TypeKind::Int { bits: 1 }) => (bits == 1).to_string(),
        (Plain::Int(bits), &TypeKind::Int { bits: width @ ..=128 }) => {
            arithmetic::signed(bits, width).to_string()
        }
        (Plain::Int(bits), _) => bits.to_string(),
        (Plain::Float(bits), _) => float(bits),
        (Plain::Zero, TypeKind::Pointer { .. }) => "null".into(),
        (Plain::Zero, _) => "zeroinitializer".into(),
        (Plain::Undef, _) => "undef".into(),
        (Plain::Poison, _) => "poison".into(),
    }
}

/// `1.500000e+00` if those digits are exact, and otherwise the bits.
fn float(bits: u64) -> String {
    let number = f64::from_bits(bits);
    let short = format!("{number:.6e}");
    match short.split_once('e') {
        Some((digits, exponent)) if short.parse() == Ok(number) => {
            let (sign, size) =
                exponent.strip_prefix('-').map_or(('+', exponent), |size| ('-', size));
            format!("{digits}e{sign}{size:0>2}")
        }
        _ => format!("0x{bits:X}"),
    }
}

/// The constant that `spell` would write as `token`, if there is one.
pub fn read(token: Token, ty: &Type) -> Option<Plain> {
    match (token.kind, token.word, ty.kind()) {
        (Kind::Number, _, &TypeKind::Int { bits: width @ 2..=64 }) => {
            let digits = token.text.strip_prefix('-').unwrap_or(token.text);
            if token.text != "0" && digits.starts_with(['0', '+']) {
                return None;
            }
            let number: i64 = token.text.parse().ok()?;
            let bits = arithmetic::truncated(number as u128, width);
            (arithmetic::signed(bits, width) == number.into()).then_some(Plain::Int(bits))
        }
        (Kind::Number, _, TypeKind::Float(FloatKind::Double)) => {
            let bits = token.text.parse::<f64>().ok()?.to_bits();
            (float(bits) == token.text).then_some(Plain::Float(bits))
        }
        (_, Word::True, TypeKind::Int { bits: 1 }) => Some(Plain::Int(1)),
        (_, Word::False, TypeKind::Int { bits: 1 }) => Some(Plain::Int(0)),
        (_, Word::Null, TypeKind::Pointer { .. }) => Some(Plain::Zero),
        (_, Word::Undef, _) => Some(Plain::Undef),
        (_, Word::Poison, _) => Some(Plain::Poison),
        _ => None,
    }
}

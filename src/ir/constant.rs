//! What a constant means, apart from how it is spelled.

use super::{Flags, Name, Opcode, Type};

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    /// Two's complement, truncated to the type's width.
    Int(u128),
    /// A `float` or `double`, as the bits of an `f64`.
    Float(u64),
    /// Zero, null, or an aggregate of them.
    Zero,
    Undef,
    Poison,
    /// The address of a global variable or function.
    Global(Name),
    BlockAddress {
        function: Name,
        block: Name,
    },
    Bytes(Vec<u8>),
    Aggregate(Vec<Typed>),
    /// A vector with this in every lane.
    Splat(Box<Typed>),
    Expression(Box<Expression>),
    /// The host may replace it before the program runs. This is its default.
    Specializable(Box<Constant>),
    /// Known only by its spelling.
    Opaque,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Typed {
    pub ty: Type,
    pub constant: Constant,
}

/// An instruction whose operands are all constants.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub opcode: Opcode,
    pub flags: Flags,
    pub operands: Vec<Typed>,
}

impl Constant {
    /// Whether its value is settled only when the program is linked or loaded.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Global(_) | Self::Expression(_) | Self::Specializable(_))
    }
}

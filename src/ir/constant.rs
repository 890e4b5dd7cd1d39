//! What a constant means, apart from how it is spelled.

use super::{CastOp, Flags, Name, Opcode, Type};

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
    /// The global that a constant expression points into.
    pub fn global_within(&self) -> Option<&Typed> {
        let mut inner = self.base()?;
        while let Some(base) = inner.constant.base() {
            inner = base;
        }
        matches!(inner.constant, Self::Global(_)).then_some(inner)
    }

    /// The address that a constant expression starts from.
    fn base(&self) -> Option<&Typed> {
        let Self::Expression(expression) = self else { return None };
        match expression.opcode {
            Opcode::ElementAddress(_) | Opcode::Cast(CastOp::Bitcast) => {
                expression.operands.first()
            }
            _ => None,
        }
    }

    /// The name of the global that this address is, or points into.
    pub fn global_name(&self) -> Option<&Name> {
        match self.global_within().map_or(self, |global| &global.constant) {
            Self::Global(name) => Some(name),
            _ => None,
        }
    }

    /// Whether its value is settled only when the program is linked or loaded.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Global(_) | Self::Expression(_) | Self::Specializable(_))
    }
}

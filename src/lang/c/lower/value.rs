//! What an expression comes to.

use crate::ir::arithmetic::{signed, truncated};
use crate::lang::c::types::Type;

#[derive(Clone, PartialEq)]
pub enum Operand {
    /// Within its type's range.
    Int(i128),
    Float(f64),
    Address {
        global: String,
        offset: i64,
    },
    /// With its `%`.
    Register(String),
    /// An `i1` register that stands for a wider 0 or 1. Most are only branched on, and never widened.
    Truth(String),
    Nothing,
}

/// For a struct, the operand is its address.
#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    pub operand: Operand,
    /// What the source calls it, such as `a.i` for `a[i]`, to name what is made from it.
    pub label: Option<String>,
    /// The subscripts that led to it, if it is an array or a struct within an array.
    pub subscripts: Vec<Subscript>,
    /// If it is an array that has decayed to a pointer, that array's length.
    pub length: Option<String>,
}

/// An index that C requires to stay within its array. Both are `i64` operands.
#[derive(Clone)]
pub struct Subscript {
    pub index: String,
    pub length: String,
}

/// An object, or a function.
#[derive(Clone)]
pub struct Place {
    pub ty: Type,
    pub address: Operand,
    pub label: Option<String>,
    /// A local scalar whose address is never taken. It is stored as it is held.
    pub is_private: bool,
    pub subscripts: Vec<Subscript>,
    /// The last member of a struct. As in clang, such an array may be longer than it says.
    pub is_trailing: bool,
}

impl Value {
    pub const NOTHING: Self = Self::new(Type::VOID, Operand::Nothing);

    pub const fn new(ty: Type, operand: Operand) -> Self {
        Self { ty, operand, label: None, subscripts: Vec::new(), length: None }
    }

    /// Wraps `number` into the type.
    pub fn int(ty: Type, number: i128) -> Self {
        let bits = truncated(number as u128, ty.bits());
        let number = if ty.is_signed() { signed(bits, ty.bits()) } else { bits as i128 };
        Self::new(ty, Operand::Int(number))
    }

    /// Rounds `number` to the type. Hosts differ in the NaNs that they make, so there is just one.
    pub fn float(ty: Type, number: f64) -> Self {
        let rounded = if ty.bits() == 32 { (number as f32).into() } else { number };
        Self::new(ty, Operand::Float(if number.is_nan() { f64::NAN } else { rounded }))
    }

    pub fn zero(ty: Type) -> Self {
        if ty.is_float() { Self::float(ty, 0.0) } else { Self::int(ty, 0) }
    }

    pub fn as_int(&self) -> Option<i128> {
        if let Operand::Int(number) = self.operand { Some(number) } else { None }
    }

    pub fn is_constant(&self) -> bool {
        self.ty.is_scalar()
            && matches!(self.operand, Operand::Int(_) | Operand::Float(_) | Operand::Address { .. })
    }
}

impl Place {
    pub fn new(ty: Type, address: Operand, label: Option<String>) -> Self {
        Self { ty, address, label, is_private: false, subscripts: Vec::new(), is_trailing: false }
    }

    pub fn pointer(&self) -> String {
        self.address.spell(&Type::VOID.pointer())
    }
}

impl Operand {
    pub fn global(name: &str) -> Self {
        Self::Address { global: name.into(), offset: 0 }
    }

    pub fn spell(&self, ty: &Type) -> String {
        match self {
            Self::Int(number) if ty.is_bool() => (*number != 0).to_string(),
            Self::Int(number) if ty.is_integer() => signed(*number as u128, ty.bits()).to_string(),
            Self::Int(0) => "null".into(),
            Self::Int(number) => format!("inttoptr (i64 {} to ptr)", *number as i64),
            Self::Float(number) => match format!("{number:?}") {
                _ if !number.is_finite() => format!("0x{:016X}", number.to_bits()),
                text if text.contains('.') => text,
                text => text.replace('e', ".0e"),
            },
            Self::Address { global, offset: 0 } => format!("@{global}"),
            Self::Address { global, offset } => {
                format!("getelementptr (i8, ptr @{global}, i64 {offset})")
            }
            Self::Register(name) | Self::Truth(name) => name.clone(),
            Self::Nothing => "undef".into(),
        }
    }
}

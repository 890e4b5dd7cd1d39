//! Interned constants: a function has one value for each plain constant of each type.

use smallvec::SmallVec;

use super::{Constant, Function, Map, Type, Value};

/// Few types share a constant, so those that do are searched.
pub(super) type ConstantPool = Map<Plain, SmallVec<[Value; 4]>>;

/// A constant that names nothing, and has no parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Plain {
    Int(u128),
    Float(u64),
    Zero,
    Undef,
    Poison,
}

impl Plain {
    pub fn of(constant: &Constant) -> Option<Self> {
        Some(match *constant {
            Constant::Int(bits) => Self::Int(bits),
            Constant::Float(bits) => Self::Float(bits),
            Constant::Zero => Self::Zero,
            Constant::Undef => Self::Undef,
            Constant::Poison => Self::Poison,
            _ => return None,
        })
    }
}

impl Function {
    pub fn plain_constant(&mut self, ty: &Type, plain: Plain) -> Value {
        self.spelled_constant(ty, plain, "")
    }

    /// For a reader, which has the usual spelling at hand and so saves the printer from making it.
    pub fn spelled_constant(&mut self, ty: &Type, plain: Plain, spelling: &str) -> Value {
        // Equal types may be spelled in two ways, as SPIR-V's `%int` and `%uint` are.
        let has_type = |&&value: &&Value| self.values[value].ty.is_spelled_like(ty);
        let alike = self.constants.entry(plain).or_default();
        if let Some(&known) = alike.iter().find(has_type) {
            return known;
        }
        alike.push(self.values.next_key());
        let constant = match plain {
            Plain::Int(bits) => Constant::Int(bits),
            Plain::Float(bits) => Constant::Float(bits),
            Plain::Zero => Constant::Zero,
            Plain::Undef => Constant::Undef,
            Plain::Poison => Constant::Poison,
        };
        let text = self.keep_text(spelling);
        self.create_constant(ty.clone(), constant, text)
    }

    /// `number` is truncated to the type's width.
    pub fn int_constant(&mut self, ty: &Type, number: u128) -> Value {
        let unused_bits = 128_u32.saturating_sub(ty.int_bits().unwrap_or(128));
        self.plain_constant(ty, Plain::Int(number & u128::MAX >> unused_bits))
    }

    pub fn poison(&mut self, ty: &Type) -> Value {
        self.plain_constant(ty, Plain::Poison)
    }

    pub fn undef(&mut self, ty: &Type) -> Value {
        self.plain_constant(ty, Plain::Undef)
    }
}

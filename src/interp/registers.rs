//! Where a running function keeps its values.

use cranelift_entity::EntityRef;

use super::value::{Certainty, ObjectId, Scalar, Scalars};
use crate::ir::{Map, Value};

/// One scalar of up to 64 bits, which is what nearly every value is.
#[derive(Clone, Copy, Default)]
pub struct Register {
    pub bits: u64,
    pub object: Option<ObjectId>,
    /// None if the value has not been computed, or does not fit.
    pub certainty: Option<Certainty>,
}

impl Register {
    #[inline]
    pub fn exact(bits: u64) -> Self {
        Self { bits, object: None, certainty: Some(Certainty::Exact) }
    }

    #[inline]
    pub fn holding(scalar: Scalar) -> Option<Self> {
        let Scalar { bits, object, certainty } = scalar;
        Some(Self { bits: bits.try_into().ok()?, object, certainty: Some(certainty) })
    }

    #[inline]
    pub fn scalar(self) -> Option<Scalar> {
        Some(Scalar { bits: self.bits.into(), certainty: self.certainty?, object: self.object })
    }
}

pub struct Registers {
    /// One for each value of the function.
    pub narrow: Vec<Register>,
    /// Vectors, aggregates and large integers.
    wide: Map<Value, Scalars>,
}

impl Registers {
    pub fn new(narrow: Vec<Register>) -> Self {
        Self { narrow, wide: Map::default() }
    }

    pub fn get(&self, value: Value) -> Option<Scalars> {
        match self.narrow[value.index()].scalar() {
            Some(scalar) => Some(Scalars::from_buf([scalar])),
            None => self.wide.get(&value).map(|scalars| Scalars::from_slice(scalars)),
        }
    }

    /// Returns whether the value takes room that it did not take before.
    pub fn set(&mut self, value: Value, scalars: Scalars) -> bool {
        let register = if let [only] = scalars[..] { Register::holding(only) } else { None };
        self.narrow[value.index()] = register.unwrap_or_default();
        register.is_none() && self.wide.insert(value, scalars).is_none()
    }
}

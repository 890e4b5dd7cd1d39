//! Run-time values, and the reasons for which a run can halt.

use smallvec::SmallVec;

pub use crate::ir::arithmetic::{signed, truncated};
use crate::ir::{FloatKind, Type, TypeKind};

/// The scalars of a value in order: one, or each lane of a vector, or each leaf of an aggregate.
pub type Scalars = SmallVec<[Scalar; 1]>;

/// Names an allocation. Ids are never reused.
pub type ObjectId = std::num::NonZeroU32;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scalar {
    /// An integer, a float's encoding, or an offset into `object`.
    pub bits: u128,
    pub certainty: Certainty,
    pub object: Option<ObjectId>,
}

/// From most to least certain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    #[default]
    Exact,
    /// A NaN, whose sign and payload are left open.
    Nan,
    /// A float that may be rounded another way, as by `fmuladd` or fast-math flags.
    Rounded,
    /// It depends on a choice, such as what `freeze` yields or where an object lies.
    Chosen,
    Undef,
    Poison,
}

impl Scalar {
    pub const POISON: Self = Self { bits: 0, certainty: Certainty::Poison, object: None };

    pub fn exact(bits: u128) -> Self {
        Self { bits, ..Self::default() }
    }

    pub fn is_poison(self) -> bool {
        self.certainty == Certainty::Poison
    }

    pub fn chosen_if(self, is_chosen: bool) -> Self {
        let least = if is_chosen { Certainty::Chosen } else { Certainty::Exact };
        Self { certainty: self.certainty.max(least), ..self }
    }

    /// For bits that are read as another type than they were made in.
    pub fn reinterpreted(self) -> Self {
        self.chosen_if(self.certainty != Certainty::Exact)
    }

    /// A result computed from `inputs`. None is poison.
    pub fn derived(bits: Option<u128>, inputs: &[Scalar]) -> Self {
        let worst = inputs.iter().map(|input| input.certainty).max().unwrap_or_default();
        match bits {
            Some(bits) if worst != Certainty::Poison => {
                Self::exact(bits).chosen_if(worst != Certainty::Exact)
            }
            _ => Self::POISON,
        }
    }
}

/// The type of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    Int(u32),
    Single,
    Double,
    Pointer(u32),
}

impl Leaf {
    /// `pointer_bits` is asked only about a pointer's address space.
    pub fn of(ty: &Type, pointer_bits: impl Fn(u32) -> u32) -> Flow<Self> {
        Ok(match *ty.kind() {
            TypeKind::Int { bits } if bits <= 128 => Self::Int(bits),
            TypeKind::Handle => Self::Int(32),
            TypeKind::Float(FloatKind::Single) => Self::Single,
            TypeKind::Float(FloatKind::Double) => Self::Double,
            TypeKind::Pointer { address_space } if pointer_bits(address_space) <= 64 => {
                Self::Pointer(pointer_bits(address_space))
            }
            _ => return Err(Halt::Unsupported(format!("values of type `{ty}`"))),
        })
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Int(bits) | Self::Pointer(bits) => bits,
            Self::Single => 32,
            Self::Double => 64,
        }
    }

    pub fn bytes(self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    /// As LLVM spells it.
    pub fn name(self) -> String {
        match self {
            Self::Int(bits) => format!("i{bits}"),
            Self::Single => "float".into(),
            Self::Double => "double".into(),
            Self::Pointer(_) => "ptr".into(),
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Single | Self::Double)
    }

    pub fn decode(self, bits: u128) -> f64 {
        if self == Self::Single {
            f32::from_bits(bits as u32).into()
        } else {
            f64::from_bits(bits as u64)
        }
    }

    /// Rounds to this float type.
    pub fn encode(self, number: f64) -> u128 {
        if self == Self::Single {
            (number as f32).to_bits().into()
        } else {
            number.to_bits().into()
        }
    }

    pub fn show(self, bits: u128) -> String {
        match self {
            Self::Int(1) => (bits != 0).to_string(),
            Self::Int(width) => signed(bits, width).to_string(),
            Self::Single => format!("{:?}", f32::from_bits(bits as u32)),
            Self::Double => format!("{:?}", self.decode(bits)),
            Self::Pointer(_) if bits == 0 => "null".into(),
            Self::Pointer(_) => format!("{bits:#x}"),
        }
    }
}

/// A well-mixed number that depends on both arguments (SplitMix64).
pub fn mix(state: u64, input: u64) -> u64 {
    let mut bits = (state ^ input).wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

pub fn mix_text(state: u64, text: &str) -> u64 {
    text.bytes().fold(state, |state, byte| mix(state, byte.into()))
}

pub type Flow<T> = Result<T, Halt>;

/// Why a run ended without returning.
#[derive(Clone, Debug, PartialEq)]
pub enum Halt {
    /// The program ended itself, by this call.
    Stopped(String),
    Undefined(String),
    Unsupported(String),
    Limit(String),
}

impl Halt {
    pub fn is_exit(&self) -> bool {
        matches!(self, Self::Stopped(call) if call.starts_with("@exit("))
    }
}

impl std::fmt::Display for Halt {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Stopped(call) => write!(out, "the program ended in `{call}`"),
            Self::Undefined(cause) => write!(out, "undefined behaviour: {cause}"),
            Self::Unsupported(what) => write!(out, "the interpreter does not support {what}"),
            Self::Limit(limit) => write!(out, "the run passed the limit of {limit}"),
        }
    }
}

pub fn undefined<T>(cause: impl Into<String>) -> Flow<T> {
    Err(Halt::Undefined(cause.into()))
}

pub fn unsupported<T>(what: impl Into<String>) -> Flow<T> {
    Err(Halt::Unsupported(what.into()))
}

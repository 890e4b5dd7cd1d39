//! Types as a programmer declares them. The IR's own leave out signedness, the names of fields, and
//! what a pointer points to.

use std::sync::Arc;

use bitflags::bitflags;

use super::{FloatKind, Map, Name, Type, TypeKind};

/// What a file of C declares. It is empty for a module in another language.
#[derive(Clone, Debug, Default)]
pub struct SourceTypes {
    /// They stand apart, since a struct may point to itself.
    pub structs: Vec<Record>,
    /// Variables and functions.
    pub globals: Map<Name, SourceType>,
    /// For each function that has a body.
    pub parameters: Map<Name, Vec<SourceType>>,
    /// The file's own, in its order.
    pub definitions: Vec<TypeDefinition>,
    /// The standard headers that it includes, and the variables and functions that those declare.
    pub headers: Vec<&'static str>,
    pub from_headers: Vec<Name>,
    /// Of functions, as GNU C names them.
    pub attributes: Map<Name, Vec<&'static str>>,
    pub has_long_long: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// `struct node`, or the `typedef` name of one that has no tag.
    pub name: String,
    /// Its type in the IR, as that is spelled.
    pub lowered: String,
    pub fields: Vec<Field>,
    /// None if it is incomplete.
    pub size: Option<u64>,
    pub is_from_header: bool,
}

#[derive(Clone, Debug)]
pub enum TypeDefinition {
    /// Its place in `structs`.
    Struct(usize),
    Typedef(String, SourceType),
}

#[derive(Clone, Debug)]
pub struct SourceType {
    pub kind: SourceKind,
    /// None if it is incomplete, or known only at run time.
    pub size: Option<u64>,
    pub qualifiers: Qualifiers,
    /// The `typedef` name by which it was written.
    pub alias: Option<Arc<str>>,
    /// It is `long long` or `signed char`, which C tells apart from `long` and `char`.
    pub is_twin: bool,
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Qualifiers: u8 {
        const CONST = 1;
        const VOLATILE = 1 << 1;
        const RESTRICT = 1 << 2;
    }
}

#[derive(Clone, Debug)]
pub enum SourceKind {
    /// `_Bool` has one bit.
    Int {
        bits: u32,
        is_signed: bool,
    },
    Float {
        bits: u32,
    },
    Pointer(Arc<SourceType>),
    Array(Arc<SourceType>, Extent),
    /// Its place in `structs`.
    Struct(usize),
    Function(Arc<Signature>),
    /// `void`, or what nothing is known about.
    Other,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub result: SourceType,
    pub parameters: Vec<SourceType>,
    pub is_variadic: bool,
}

/// The length of an array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Fixed(u64),
    /// The function's parameter at this place, as `m` is in `double a[n][m]`.
    Parameter(usize),
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub offset: u64,
    pub ty: SourceType,
}

impl SourceType {
    pub const OTHER: Self = Self::new(SourceKind::Other, None);

    pub const fn new(kind: SourceKind, size: Option<u64>) -> Self {
        Self { kind, size, qualifiers: Qualifiers::empty(), alias: None, is_twin: false }
    }

    pub const fn int(bits: u32, is_signed: bool) -> Self {
        Self::new(SourceKind::Int { bits, is_signed }, Some(bits.div_ceil(8) as u64))
    }

    pub const fn float(bits: u32) -> Self {
        Self::new(SourceKind::Float { bits }, Some(bits as u64 / 8))
    }

    /// On the 64-bit targets that C is read and written for.
    pub fn pointer(self) -> Self {
        Self::new(SourceKind::Pointer(self.into()), Some(8))
    }

    pub fn array(self, extent: Extent) -> Self {
        let size = match extent {
            Extent::Fixed(length) => self.size.and_then(|size| size.checked_mul(length)),
            _ => None,
        };
        Self::new(SourceKind::Array(self.into(), extent), size)
    }

    /// Any number of these in a row, as a pointer leads to.
    pub fn repeated(self) -> Self {
        self.array(Extent::Unknown)
    }

    /// The innermost element of an array, or else the type itself.
    pub fn element(&self) -> &Self {
        if let SourceKind::Array(element, _) = &self.kind { element.element() } else { self }
    }

    pub fn pointee(&self) -> Option<&Self> {
        if let SourceKind::Pointer(pointee) = &self.kind { Some(pointee) } else { None }
    }

    pub fn is_void(&self) -> bool {
        matches!(self.kind, SourceKind::Other)
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, SourceKind::Array(..))
    }

    /// With just these qualifiers. Those of an array belong to its elements.
    pub fn qualified(&self, qualifiers: Qualifiers) -> Self {
        match &self.kind {
            _ if self.element().qualifiers == qualifiers => self.clone(),
            SourceKind::Array(element, extent) => element.qualified(qualifiers).array(*extent),
            _ => Self { qualifiers, ..self.clone() },
        }
    }

    pub fn unqualified(&self) -> Self {
        self.qualified(Qualifiers::empty())
    }

    /// Whether C takes the two for one type, apart from their outermost qualifiers.
    pub fn is_compatible(&self, other: &Self) -> bool {
        use SourceKind::*;
        match (&self.kind, &other.kind) {
            (Int { bits, is_signed }, Int { bits: other_bits, is_signed: is_other_signed }) => {
                (bits, is_signed, self.is_twin) == (other_bits, is_other_signed, other.is_twin)
            }
            (Float { bits }, Float { bits: other_bits }) => bits == other_bits,
            (Pointer(a), Pointer(b)) => {
                a.element().qualifiers == b.element().qualifiers && a.is_compatible(b)
            }
            (Array(_, Extent::Fixed(a)), Array(_, Extent::Fixed(b))) if a != b => false,
            (Array(a, _), Array(b, _)) => a.is_compatible(b),
            (Struct(a), Struct(b)) => a == b,
            (Function(a), Function(b)) => {
                a.result.is_compatible(&b.result)
                    && (a.is_variadic, a.parameters.len()) == (b.is_variadic, b.parameters.len())
                    && a.parameters.iter().zip(&b.parameters).all(|(a, b)| a.is_compatible(b))
            }
            (Other, Other) => true,
            _ => false,
        }
    }
}

impl SourceTypes {
    /// Whether an object of the type `declared` is kept in memory as a `lowered`.
    pub fn is_stored_as(&self, declared: &SourceType, lowered: &Type) -> bool {
        match (&declared.kind, lowered.kind()) {
            (SourceKind::Int { bits, .. }, TypeKind::Int { bits: width }) => {
                bits.max(&8) == width.max(&8)
            }
            (SourceKind::Float { bits }, TypeKind::Float(kind)) => *bits == kind.bits(),
            (SourceKind::Pointer(_), TypeKind::Pointer { .. }) => true,
            (SourceKind::Array(declared, extent), TypeKind::Array { element, len, .. }) => {
                *extent == Extent::Fixed(*len) && self.is_stored_as(declared, element)
            }
            (SourceKind::Struct(index), _) => self.structs[*index].lowered == lowered.spelling(),
            _ => false,
        }
    }

    /// The plainest type of C that `lowered` could have come from, if there is one.
    pub fn raised(&self, lowered: &Type) -> Option<SourceType> {
        Some(match lowered.kind() {
            TypeKind::Void => SourceType::OTHER,
            &TypeKind::Int { bits: bits @ (1 | 8 | 16 | 32 | 64) } => {
                SourceType::int(bits, bits > 1)
            }
            TypeKind::Float(kind @ (FloatKind::Single | FloatKind::Double)) => {
                SourceType::float(kind.bits())
            }
            TypeKind::Pointer { address_space: 0 } => SourceType::OTHER.pointer(),
            TypeKind::Array { element, len, .. } => {
                self.raised(element)?.array(Extent::Fixed(*len))
            }
            _ => {
                let is_named = |record: &Record| record.lowered == lowered.spelling();
                let index = self.structs.iter().position(is_named)?;
                SourceType::new(SourceKind::Struct(index), self.structs[index].size)
            }
        })
    }
}

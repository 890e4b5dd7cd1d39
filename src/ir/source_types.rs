//! Types as a programmer declares them. The IR's own leave out signedness, the names of fields, and
//! what a pointer points to.

use std::sync::Arc;

use super::{Map, Name};

/// Empty unless the module came from C.
#[derive(Clone, Debug, Default)]
pub struct SourceTypes {
    /// They stand apart, since a struct may point to itself.
    pub structs: Vec<Vec<Field>>,
    pub globals: Map<Name, SourceType>,
    /// For each function that has a body.
    pub parameters: Map<Name, Vec<SourceType>>,
}

#[derive(Clone, Debug)]
pub struct SourceType {
    pub kind: SourceKind,
    /// None if it is incomplete, or known only at run time.
    pub size: Option<u64>,
}

#[derive(Clone, Debug)]
pub enum SourceKind {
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
    /// `void`, or a function.
    Other,
}

/// The length of an array.
#[derive(Clone, Copy, Debug)]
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
    pub const OTHER: Self = Self { kind: SourceKind::Other, size: None };

    /// Any number of these in a row, as a pointer leads to.
    pub fn repeated(self) -> Self {
        Self { kind: SourceKind::Array(self.into(), Extent::Unknown), size: None }
    }

    /// The innermost element of an array, or else the type itself.
    pub fn element(&self) -> &Self {
        if let SourceKind::Array(element, _) = &self.kind { element.element() } else { self }
    }
}

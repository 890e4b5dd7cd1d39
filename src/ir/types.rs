//! Types: a structure that the core understands, and the spelling that its language gave it.

use std::fmt;
use std::sync::{Arc, OnceLock};

/// A cheap handle to a type.
#[derive(Clone)]
pub struct Type(Handle);

#[derive(Clone)]
enum Handle {
    Counted(Arc<TypeData>),
    /// Nearly every instruction names `i32` or `ptr`. Threads that counted those would wait on each other.
    Lasting(&'static TypeData),
}

struct TypeData {
    spelling: Box<str>,
    is_named: bool,
    /// Empty while a named type is mentioned but not yet defined.
    kind: OnceLock<TypeKind>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TypeKind {
    Void,
    Int {
        bits: u32,
    },
    Float(FloatKind),
    Pointer {
        address_space: u32,
    },
    Vector {
        element: Type,
        len: u32,
        scalable: bool,
    },
    Array {
        element: Type,
        len: u64,
        /// If not, the host decides how long it is, and `len` is only a default.
        is_len_fixed: bool,
    },
    Struct {
        fields: Vec<Type>,
        packed: bool,
    },
    Function {
        result: Type,
        params: Vec<Type>,
        variadic: bool,
    },
    /// A value that must stay tied to the one instruction that made it.
    Token,
    /// Names a resource, such as an image or a sampler.
    Handle,
    /// Anything else, known only by its spelling.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatKind {
    Half,
    Brain,
    Single,
    Double,
    Extended,
    Quad,
    DoubleDouble,
}

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::Brain => 16,
            Self::Single => 32,
            Self::Double => 64,
            Self::Extended => 80,
            Self::Quad | Self::DoubleDouble => 128,
        }
    }
}

impl Type {
    pub fn new(spelling: &str, kind: TypeKind) -> Self {
        let data = TypeData { spelling: spelling.into(), is_named: false, kind: kind.into() };
        Self(Handle::Counted(Arc::new(data)))
    }

    /// For a static: it is never freed.
    pub fn lasting(spelling: &str, kind: TypeKind) -> Self {
        let data = TypeData { spelling: spelling.into(), is_named: false, kind: kind.into() };
        Self(Handle::Lasting(Box::leak(Box::new(data))))
    }

    /// A type that can be mentioned before [`Type::define`] gives it a body.
    pub fn named(spelling: &str) -> Self {
        let data = TypeData { spelling: spelling.into(), is_named: true, kind: OnceLock::new() };
        Self(Handle::Counted(Arc::new(data)))
    }

    fn data(&self) -> &TypeData {
        match &self.0 {
            Handle::Counted(data) => data,
            Handle::Lasting(data) => data,
        }
    }

    /// Returns false if the type already has a body.
    pub fn define(&self, kind: TypeKind) -> bool {
        self.data().kind.set(kind).is_ok()
    }

    pub fn is_defined(&self) -> bool {
        self.data().kind.get().is_some()
    }

    pub fn kind(&self) -> &TypeKind {
        self.data().kind.get().unwrap_or(&TypeKind::Opaque)
    }

    pub fn spelling(&self) -> &str {
        &self.data().spelling
    }

    /// The same for all handles to one type, for as long as any of them lives.
    pub fn identity(&self) -> usize {
        std::ptr::from_ref(self.data()).addr()
    }

    pub fn is_spelled_like(&self, other: &Self) -> bool {
        self.identity() == other.identity() || self.spelling() == other.spelling()
    }

    pub fn is_void(&self) -> bool {
        matches!(self.kind(), TypeKind::Void)
    }

    /// The element of a vector, or the type itself.
    pub fn scalar(&self) -> &Type {
        match self.kind() {
            TypeKind::Vector { element, .. } => element,
            _ => self,
        }
    }

    pub fn int_bits(&self) -> Option<u32> {
        match self.kind() {
            TypeKind::Int { bits } => Some(*bits),
            _ => None,
        }
    }

    /// How many members a struct, array or vector has.
    pub fn member_count(&self) -> Option<u64> {
        match self.kind() {
            TypeKind::Vector { len, .. } => Some(u64::from(*len)),
            TypeKind::Array { len, .. } => Some(*len),
            TypeKind::Struct { fields, .. } => Some(fields.len() as u64),
            _ => None,
        }
    }

    /// The type of a struct's field, or of any element of an array or vector.
    pub fn member(&self, index: u64) -> Option<&Type> {
        match self.kind() {
            TypeKind::Vector { element, .. } | TypeKind::Array { element, .. } => Some(element),
            TypeKind::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?),
            _ => None,
        }
    }
}

impl PartialEq for Type {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity() || self.is_built_like(other)
    }
}

impl Type {
    fn is_built_like(&self, other: &Self) -> bool {
        let goes_by_name = |ty: &Type| match ty.kind() {
            TypeKind::Struct { .. } => ty.data().is_named,
            kind => matches!(kind, TypeKind::Opaque),
        };
        if goes_by_name(self) || goes_by_name(other) {
            self.spelling() == other.spelling()
        } else {
            self.kind() == other.kind()
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.spelling())
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.spelling())
    }
}

//! C's types, laid out as on x86-64 Linux.

use std::cell::OnceCell;
use std::fmt;
use std::rc::{Rc, Weak};

#[derive(Clone)]
pub struct Type {
    pub kind: Kind,
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
    /// The file's `typedef` name by which it was written.
    pub alias: Option<Rc<str>>,
    /// `long long` or `signed char`.
    pub is_twin: bool,
}

#[derive(Clone)]
pub enum Kind {
    Void,
    /// `_Bool` has one bit.
    Int {
        bits: u32,
        is_signed: bool,
    },
    Float {
        bits: u32,
    },
    Pointer(Rc<Type>),
    Array(Rc<Type>, Length),
    /// Weak, since a struct may point to itself. The lowering owns the records.
    Struct(Weak<Record>),
    Function(Rc<Signature>),
}

#[derive(Clone)]
pub enum Length {
    Fixed(u64),
    /// The `i64` register that holds it.
    Variable(String),
    Unknown,
}

pub struct Record {
    /// Unique in the module.
    pub name: String,
    pub has_tag: bool,
    pub is_from_header: bool,
    /// Empty until its closing brace.
    pub layout: OnceCell<Layout>,
}

pub struct Layout {
    pub fields: Vec<Field>,
    pub size: u64,
    align: u64,
    depth: usize,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub offset: u64,
}

pub struct Signature {
    pub result: Type,
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
    depth: usize,
}

impl Signature {
    pub fn new(result: Type, parameters: Vec<Type>, is_variadic: bool) -> Self {
        let depth = parameters.iter().map(Type::depth).fold(result.depth(), usize::max);
        Self { result, parameters, is_variadic, depth }
    }
}

impl Layout {
    /// Each type must have a size.
    pub fn new(members: Vec<(String, Type)>) -> Self {
        let mut layout = Self { fields: Vec::new(), size: 0, align: 1, depth: 0 };
        for (name, ty) in members {
            let offset = layout.size.next_multiple_of(ty.align());
            layout.size = offset + ty.size().unwrap_or(0);
            (layout.align, layout.depth) =
                (layout.align.max(ty.align()), layout.depth.max(ty.depth()));
            layout.fields.push(Field { name, ty, offset });
        }
        layout.size = layout.size.next_multiple_of(layout.align);
        layout
    }
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self::plain(kind)
    }
}

impl Type {
    pub const VOID: Self = Self::plain(Kind::Void);
    pub const BOOL: Self = Self::int(1, false);
    pub const CHAR: Self = Self::int(8, true);
    pub const INT: Self = Self::int(32, true);
    pub const LONG: Self = Self::int(64, true);
    pub const SIZE: Self = Self::int(64, false);
    pub const FLOAT: Self = Self::plain(Kind::Float { bits: 32 });
    pub const DOUBLE: Self = Self::plain(Kind::Float { bits: 64 });

    const fn plain(kind: Kind) -> Self {
        Self {
            kind,
            is_const: false,
            is_volatile: false,
            is_restrict: false,
            alias: None,
            is_twin: false,
        }
    }

    pub const fn int(bits: u32, is_signed: bool) -> Self {
        Self::plain(Kind::Int { bits, is_signed })
    }

    pub fn pointer(&self) -> Self {
        Kind::Pointer(Rc::new(self.clone())).into()
    }

    pub fn array(&self, length: Length) -> Self {
        Kind::Array(Rc::new(self.clone()), length).into()
    }

    /// With the qualifiers of `other` too. Those of an array belong to its elements.
    pub fn qualified_like(&self, other: &Self) -> Self {
        match &self.kind {
            _ if !other.is_qualified() => self.clone(),
            Kind::Array(element, length) => element.qualified_like(other).array(length.clone()),
            _ => Self {
                is_const: self.is_const || other.is_const,
                is_volatile: self.is_volatile || other.is_volatile,
                is_restrict: self.is_restrict || other.is_restrict,
                ..self.clone()
            },
        }
    }

    pub fn is_qualified(&self) -> bool {
        self.is_const || self.is_volatile || self.is_restrict
    }

    pub fn is_void(&self) -> bool {
        matches!(self.kind, Kind::Void)
    }

    pub fn is_bool(&self) -> bool {
        matches!(self.kind, Kind::Int { bits: 1, .. })
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.kind, Kind::Int { .. })
    }

    pub fn is_signed(&self) -> bool {
        matches!(self.kind, Kind::Int { is_signed: true, .. })
    }

    pub fn is_float(&self) -> bool {
        matches!(self.kind, Kind::Float { .. })
    }

    pub fn is_arithmetic(&self) -> bool {
        self.is_integer() || self.is_float()
    }

    pub fn is_scalar(&self) -> bool {
        self.is_arithmetic() || self.pointee().is_some()
    }

    pub fn is_struct(&self) -> bool {
        matches!(self.kind, Kind::Struct(_))
    }

    /// The width of a scalar.
    pub fn bits(&self) -> u32 {
        match self.kind {
            Kind::Int { bits, .. } | Kind::Float { bits } => bits,
            _ => 64,
        }
    }

    pub fn pointee(&self) -> Option<&Self> {
        if let Kind::Pointer(pointee) = &self.kind { Some(pointee) } else { None }
    }

    pub fn record(&self) -> Option<Rc<Record>> {
        if let Kind::Struct(record) = &self.kind { record.upgrade() } else { None }
    }

    /// The innermost element of an array, or else the type itself.
    pub fn element(&self) -> &Self {
        if let Kind::Array(element, _) = &self.kind { element.element() } else { self }
    }

    pub fn has_variable_size(&self) -> bool {
        matches!(&self.kind, Kind::Array(element, length)
            if matches!(length, Length::Variable(_)) || element.has_variable_size())
    }

    /// None if it is incomplete, or known only at run time.
    pub fn size(&self) -> Option<u64> {
        match &self.kind {
            Kind::Array(element, Length::Fixed(length)) => {
                Some(element.size()?.saturating_mul(*length))
            }
            Kind::Struct(_) => Some(self.record()?.layout.get()?.size),
            _ => self.is_scalar().then(|| self.bits().div_ceil(8).into()),
        }
    }

    pub fn align(&self) -> u64 {
        match self.element().record() {
            Some(record) => record.layout.get().map_or(1, |layout| layout.align),
            None => self.element().size().unwrap_or(1),
        }
    }

    /// The ABI lets other code load a large array variable 16 bytes at a time.
    pub fn variable_align(&self) -> u64 {
        let is_large = self.size().is_some_and(|size| size >= 16) || self.has_variable_size();
        if is_large && matches!(self.kind, Kind::Array(..)) { 16 } else { self.align() }
    }

    /// How many types lie within one another here.
    pub fn depth(&self) -> usize {
        1 + match &self.kind {
            Kind::Pointer(inner) if inner.is_struct() => 0,
            Kind::Pointer(inner) | Kind::Array(inner, _) => inner.depth(),
            Kind::Function(signature) => signature.depth,
            _ => self.record().and_then(|record| Some(record.layout.get()?.depth)).unwrap_or(0),
        }
    }

    /// A field or an element, with its offset.
    pub fn member(&self, index: u64) -> Option<(Self, u64)> {
        match &self.kind {
            Kind::Array(_, Length::Fixed(length)) if index >= *length => None,
            Kind::Array(element, _) => {
                Some(((**element).clone(), element.size()?.checked_mul(index)?))
            }
            _ => {
                let record = self.record()?;
                let field = record.layout.get()?.fields.get(usize::try_from(index).ok()?)?;
                Some((field.ty.clone(), field.offset))
            }
        }
    }

    /// What a small integer becomes in arithmetic.
    pub fn promoted(&self) -> Self {
        if self.is_integer() && self.bits() < 32 { Self::INT } else { self.kind.clone().into() }
    }

    /// The usual arithmetic conversions.
    pub fn common(&self, other: &Self) -> Self {
        let rank = |ty: &Self| (ty.is_float(), ty.bits(), !ty.is_signed());
        std::cmp::max_by_key(self.promoted(), other.promoted(), rank)
    }

    /// LLVM's type for it in memory.
    pub fn stored(&self) -> String {
        match &self.kind {
            Kind::Void => "void".into(),
            Kind::Int { bits, .. } => format!("i{}", bits.max(&8)),
            Kind::Float { bits } => if *bits == 32 { "float" } else { "double" }.into(),
            Kind::Pointer(_) | Kind::Function(_) => "ptr".into(),
            Kind::Array(element, Length::Fixed(length)) => {
                format!("[{length} x {}]", element.stored())
            }
            Kind::Array(element, _) => format!("[0 x {}]", element.stored()),
            Kind::Struct(_) => {
                format!(
                    "%struct.{}",
                    self.record().map_or(String::new(), |record| record.name.clone())
                )
            }
        }
    }

    /// LLVM's type for it in a register.
    pub fn held(&self) -> String {
        if self.is_bool() { "i1".into() } else { self.stored() }
    }
}

/// For messages.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.kind {
            Kind::Int { bits: 1, .. } => out.write_str("_Bool"),
            Kind::Int { bits, is_signed } => {
                let name = ["char", "short", "int", "long"][bits.ilog2() as usize - 3];
                write!(out, "{}{name}", if *is_signed { "" } else { "unsigned " })
            }
            Kind::Void | Kind::Float { .. } => out.write_str(&self.stored()),
            Kind::Pointer(pointee) => write!(out, "{pointee} *"),
            Kind::Array(element, _) => write!(out, "{element}[]"),
            Kind::Struct(_) => out.write_str(&self.stored().replacen("%struct.", "struct ", 1)),
            Kind::Function(signature) => write!(out, "{} (…)", signature.result),
        }
    }
}

//! Sizes and offsets of types, under a module's data layout.

use std::cell::RefCell;
use std::rc::Rc;

use super::{DataLayout, Map, Type, TypeKind};

pub const DEEPEST_TYPE: u32 = 200;

#[derive(Default)]
pub struct Shape {
    /// The distance between two of them in an array.
    pub size: u64,
    pub align: u64,
    /// A struct's fields: the offset of each, and the number of scalars before it.
    pub fields: Vec<(u64, u64)>,
    pub leaf_count: u64,
}

pub struct Shapes<'m> {
    pub layout: &'m DataLayout,
    /// By the identity of the type, which is kept alive beside its shape.
    known: RefCell<Map<usize, (Type, Rc<Shape>)>>,
}

impl<'m> Shapes<'m> {
    pub fn new(layout: &'m DataLayout) -> Self {
        Self { layout, known: RefCell::default() }
    }

    /// The width of an integer, a float or a pointer.
    pub fn bits(&self, ty: &Type) -> Option<u32> {
        match *ty.kind() {
            TypeKind::Int { bits } => Some(bits),
            TypeKind::Float(kind) => Some(kind.bits()),
            TypeKind::Pointer { address_space } => Some(self.layout.pointer(address_space).bits),
            _ => None,
        }
    }

    /// None if the type has no fixed size, or is too large or too deep.
    pub fn shape(&self, ty: &Type) -> Option<Rc<Shape>> {
        self.shape_at(ty, 0)
    }

    fn shape_at(&self, ty: &Type, depth: u32) -> Option<Rc<Shape>> {
        if let Some((_, known)) = self.known.borrow().get(&ty.identity()) {
            return Some(known.clone());
        }
        let inner = |ty| (depth < DEEPEST_TYPE).then(|| self.shape_at(ty, depth + 1)).flatten();
        let repeated = |element, len: u64| {
            let element: Rc<Shape> = inner(element)?;
            let (size, leaf_count) =
                (element.size.checked_mul(len)?, element.leaf_count.saturating_mul(len));
            Some(Shape { size, align: element.align, fields: Vec::new(), leaf_count })
        };
        let scalar = |bits: u64, align| Shape {
            size: bits.div_ceil(8),
            align,
            fields: Vec::new(),
            leaf_count: 1,
        };
        let mut shape = match *ty.kind() {
            TypeKind::Array { ref element, len, .. } => repeated(element, len)?,
            TypeKind::Struct { ref fields, packed } => {
                let mut shape = Shape { align: 1, ..Shape::default() };
                for field in fields {
                    let field = inner(field)?;
                    let align = if packed { 1 } else { field.align };
                    let offset = shape.size.checked_next_multiple_of(align)?;
                    shape.fields.push((offset, shape.leaf_count));
                    shape.size = offset.checked_add(field.size)?;
                    shape.align = shape.align.max(align);
                    shape.leaf_count = shape.leaf_count.saturating_add(field.leaf_count);
                }
                shape
            }
            TypeKind::Vector { ref element, len, .. } if self.layout.has_plain_vectors => {
                repeated(element, len.into())?
            }
            TypeKind::Vector { ref element, len, scalable: false } => {
                let bits = u64::from(self.bits(element)?) * u64::from(len);
                Shape { leaf_count: len.into(), ..scalar(bits, self.layout.vector_align(bits)) }
            }
            TypeKind::Handle => scalar(32, 4),
            TypeKind::Int { bits } => scalar(bits.into(), self.layout.int_align(bits)),
            TypeKind::Float(kind) => {
                scalar(kind.bits().into(), self.layout.float_align(kind.bits()))
            }
            TypeKind::Pointer { address_space } => {
                let pointer = self.layout.pointer(address_space);
                scalar(pointer.bits.into(), pointer.align)
            }
            _ => return None,
        };
        shape.size = shape.size.checked_next_multiple_of(shape.align)?;
        let shape = Rc::new(shape);
        self.known.borrow_mut().insert(ty.identity(), (ty.clone(), shape.clone()));
        Some(shape)
    }

    /// Where a member lies: its offset in bytes, and the number of scalars before it.
    pub fn member(&self, ty: &Type, index: u64) -> Option<(u64, u64)> {
        match ty.kind() {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => {
                let shape = self.shape(element)?;
                Some((shape.size.wrapping_mul(index), shape.leaf_count.wrapping_mul(index)))
            }
            _ => self.shape(ty)?.fields.get(usize::try_from(index).ok()?).copied(),
        }
    }
}

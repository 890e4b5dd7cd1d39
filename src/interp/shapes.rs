//! Sizes, offsets and scalars of types, under a module's data layout.

use std::rc::Rc;

use super::value::{Flow, Halt, Leaf, unsupported};
use crate::ir::{DataLayout, Map, Type, TypeKind};

pub const DEEPEST_TYPE: u32 = 200;
/// A value in a register may have this many scalars. Memory has no such limit.
const MOST_LEAVES: u64 = 1 << 16;

#[derive(Default)]
pub struct Shape {
    /// The distance between two of them in an array.
    pub size: u64,
    pub align: u64,
    /// A struct's fields: the offset of each, and the number of scalars before it.
    pub fields: Vec<(u64, u64)>,
    pub leaf_count: u64,
}

/// A type's scalars, each with its offset in bytes.
pub type Leaves = Rc<[(u64, Leaf)]>;

pub struct Shapes<'m> {
    pub layout: &'m DataLayout,
    /// By the identity of the type, which the module keeps alive.
    shapes: Map<usize, Rc<Shape>>,
    leaves: Map<usize, Leaves>,
}

impl<'m> Shapes<'m> {
    pub fn new(layout: &'m DataLayout) -> Self {
        Self { layout, shapes: Map::default(), leaves: Map::default() }
    }

    /// The type of a scalar, or of a vector's lanes.
    pub fn leaf(&self, ty: &Type) -> Flow<Leaf> {
        Leaf::of(ty.scalar(), |space| self.layout.pointer(space).bits)
    }

    pub fn shape(&mut self, ty: &Type) -> Flow<Rc<Shape>> {
        self.shape_at(ty, 0)
    }

    fn shape_at(&mut self, ty: &Type, depth: u32) -> Flow<Rc<Shape>> {
        if let Some(known) = self.shapes.get(&ty.identity()) {
            return Ok(known.clone());
        }
        let too_large = || Halt::Unsupported(format!("a type as large or as deep as `{ty}`"));
        if depth > DEEPEST_TYPE {
            return Err(too_large());
        }
        let mut shape = Shape { align: 1, leaf_count: 1, ..Shape::default() };
        match ty.kind() {
            TypeKind::Array { element, len } => {
                let element = self.shape_at(element, depth + 1)?;
                shape.size = element.size.checked_mul(*len).ok_or_else(too_large)?;
                (shape.align, shape.leaf_count) =
                    (element.align, element.leaf_count.saturating_mul(*len));
            }
            TypeKind::Struct { fields, packed } => {
                shape.leaf_count = 0;
                for field in fields {
                    let field = self.shape_at(field, depth + 1)?;
                    let align = if *packed { 1 } else { field.align };
                    let offset =
                        shape.size.checked_next_multiple_of(align).ok_or_else(too_large)?;
                    shape.fields.push((offset, shape.leaf_count));
                    shape.size = offset.checked_add(field.size).ok_or_else(too_large)?;
                    shape.align = shape.align.max(align);
                    shape.leaf_count = shape.leaf_count.saturating_add(field.leaf_count);
                }
            }
            TypeKind::Vector { element, len, .. } if self.layout.has_plain_vectors => {
                let element = self.shape_at(element, depth + 1)?;
                (shape.size, shape.align) = (element.size * u64::from(*len), element.align);
                shape.leaf_count = (*len).into();
            }
            TypeKind::Handle => (shape.size, shape.align) = (4, 4),
            TypeKind::Vector { element, len, scalable: false } => {
                let bits = u64::from(self.leaf(element)?.bits()) * u64::from(*len);
                (shape.size, shape.align) = (bits.div_ceil(8), self.layout.vector_align(bits));
                shape.leaf_count = (*len).into();
            }
            TypeKind::Int { bits } => {
                (shape.size, shape.align) = (bits.div_ceil(8).into(), self.layout.int_align(*bits))
            }
            TypeKind::Float(kind) => {
                (shape.size, shape.align) =
                    ((kind.bits() / 8).into(), self.layout.float_align(kind.bits()))
            }
            TypeKind::Pointer { address_space } => {
                let pointer = self.layout.pointer(*address_space);
                (shape.size, shape.align) = (pointer.bits.div_ceil(8).into(), pointer.align);
            }
            _ => return unsupported(format!("values of type `{ty}`")),
        }
        shape.size = shape.size.checked_next_multiple_of(shape.align).ok_or_else(too_large)?;
        Ok(self.shapes.entry(ty.identity()).or_insert(Rc::new(shape)).clone())
    }

    /// Where a member lies: its offset in bytes, and the number of scalars before it.
    pub fn member(&mut self, ty: &Type, index: u64) -> Flow<(u64, u64)> {
        match ty.kind() {
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => {
                let shape = self.shape(element)?;
                Ok((shape.size.wrapping_mul(index), shape.leaf_count.wrapping_mul(index)))
            }
            _ => {
                let field = usize::try_from(index).ok().and_then(|it| {
                    self.shape(ty).map(|shape| shape.fields.get(it).copied()).transpose()
                });
                field.unwrap_or_else(|| unsupported(format!("member {index} of `{ty}`")))
            }
        }
    }

    pub fn leaves(&mut self, ty: &Type) -> Flow<Leaves> {
        if let Some(known) = self.leaves.get(&ty.identity()) {
            return Ok(known.clone());
        }
        let count = self.shape(ty)?.leaf_count;
        if count > MOST_LEAVES {
            return unsupported(format!("a value as large as `{ty}`"));
        }
        let mut leaves = Vec::new();
        match ty.member_count() {
            None => leaves.push((0, self.leaf(ty)?)),
            Some(_) if count == 0 => {}
            Some(members) => {
                for (index, member) in
                    (0..members).filter_map(|index| Some((index, ty.member(index)?)))
                {
                    let start = self.member(ty, index)?.0;
                    leaves.extend(
                        self.leaves(member)?.iter().map(|&(offset, leaf)| (start + offset, leaf)),
                    );
                }
            }
        }
        Ok(self.leaves.entry(ty.identity()).or_insert(leaves.into()).clone())
    }

    /// Like `leaves`, for a load or store. Vector lanes that are not whole bytes are packed there.
    pub fn stored_leaves(&mut self, ty: &Type) -> Flow<Leaves> {
        let leaves = self.leaves(ty)?;
        let end = leaves.last().map_or(0, |&(offset, leaf)| offset + leaf.bytes() as u64);
        let is_packed = match ty.kind() {
            TypeKind::Vector { element, .. } if !self.layout.has_plain_vectors => {
                self.shape(element)?.size * 8 != u64::from(self.leaf(element)?.bits())
            }
            _ => end > self.shape(ty)?.size,
        };
        if is_packed { unsupported(format!("`{ty}` in memory")) } else { Ok(leaves) }
    }
}

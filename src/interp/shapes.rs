//! The scalars of types, and where they lie under a module's data layout.

use std::rc::Rc;

use super::value::{Flow, Halt, Leaf, unsupported};
use crate::ir::{self, DataLayout, FloatKind, Map, Shape, Type, TypeKind};

/// A value in a register may have this many scalars. Memory has no such limit.
const MOST_LEAVES: u64 = 1 << 16;

/// A type's scalars, each with its offset in bytes.
pub type Leaves = Rc<[(u64, Leaf)]>;

pub struct Shapes<'m> {
    pub layout: &'m DataLayout,
    sizes: ir::Shapes<'m>,
    /// In address space 0.
    pointer_bits: u32,
    /// By the identity of the type, which the module keeps alive.
    leaves: Map<usize, Leaves>,
}

impl<'m> Shapes<'m> {
    pub fn new(layout: &'m DataLayout) -> Self {
        let pointer_bits = layout.pointer(0).bits;
        Self { layout, sizes: ir::Shapes::new(layout), pointer_bits, leaves: Map::default() }
    }

    /// The type of a scalar, or of a vector's lanes.
    pub fn leaf(&self, ty: &Type) -> Flow<Leaf> {
        match self.plain_leaf(ty) {
            Some(leaf) => Ok(leaf),
            None => Leaf::of(ty.scalar(), |space| self.layout.pointer(space).bits),
        }
    }

    /// For the scalar types that most programs are made of.
    pub fn plain_leaf(&self, ty: &Type) -> Option<Leaf> {
        match *ty.kind() {
            TypeKind::Int { bits: bits @ ..=64 } => Some(Leaf::Int(bits)),
            TypeKind::Float(FloatKind::Single) => Some(Leaf::Single),
            TypeKind::Float(FloatKind::Double) => Some(Leaf::Double),
            TypeKind::Pointer { address_space: 0 } if self.pointer_bits <= 64 => {
                Some(Leaf::Pointer(self.pointer_bits))
            }
            _ => None,
        }
    }

    /// The scalar that a type is, or is an array of.
    pub fn element(&self, ty: &Type) -> Option<Leaf> {
        let nest = std::iter::successors(Some(ty), |&ty| {
            ty.member(0).filter(|_| matches!(ty.kind(), TypeKind::Array { .. }))
        });
        // An array may, through a name, hold itself.
        self.leaf(nest.take(ir::DEEPEST_TYPE as usize).last()?).ok()
    }

    pub fn shape(&self, ty: &Type) -> Flow<Rc<Shape>> {
        self.sizes.shape(ty).ok_or_else(|| Halt::Unsupported(format!("values of type `{ty}`")))
    }

    /// Where a member lies: its offset in bytes, and the number of scalars before it.
    pub fn member(&self, ty: &Type, index: u64) -> Flow<(u64, u64)> {
        self.sizes
            .member(ty, index)
            .ok_or_else(|| Halt::Unsupported(format!("member {index} of `{ty}`")))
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

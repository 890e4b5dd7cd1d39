//! Names a place in memory as C would: `A[2][1]`, `p->next`, `points[3].x`.

use super::contents::Contents;
use super::value::Scalars;
use crate::ir::{Extent, SourceKind, SourceType};

/// What an object is to the programmer.
pub struct Declared {
    /// Of a variable, or of the pointer that leads to it.
    pub name: String,
    pub ty: SourceType,
    /// How many of the object's bytes come before the place that the name stands for.
    pub start: u64,
}

/// One scalar of an object.
pub struct NamedCell<'t> {
    pub name: String,
    pub ty: &'t SourceType,
    /// In the object.
    pub offset: i64,
}

impl Declared {
    /// The scalar that has the byte at `offset`. The `arguments` give the lengths of rows.
    pub fn cell_at<'t>(
        &'t self,
        offset: u64,
        contents: &'t Contents,
        arguments: &[Scalars],
    ) -> Option<NamedCell<'t>> {
        let (mut name, mut ty) = (self.name.clone(), &self.ty);
        let mut within = offset as i64 - self.start as i64;
        let mut joint = ".";
        loop {
            match &ty.kind {
                SourceKind::Array(element, extent) => {
                    let stride = size_of(element, arguments).filter(|&size| size > 0)?;
                    let index = within.div_euclid(stride);
                    match (index, extent, &element.kind) {
                        (0, Extent::Unknown, SourceKind::Struct(_)) => joint = "->",
                        _ => name += &format!("[{index}]"),
                    }
                    (ty, within) = (element, within.rem_euclid(stride));
                }
                SourceKind::Struct(index) => {
                    let field = contents.structs[*index]
                        .iter()
                        .rfind(|field| field.offset as i64 <= within)?;
                    name = name + std::mem::replace(&mut joint, ".") + &field.name;
                    (ty, within) = (&field.ty, within - field.offset as i64);
                }
                _ => {
                    let is_padding = !(0..ty.size? as i64).contains(&within);
                    return (!is_padding).then(|| NamedCell {
                        name,
                        ty,
                        offset: offset as i64 - within,
                    });
                }
            }
        }
    }
}

fn size_of(ty: &SourceType, arguments: &[Scalars]) -> Option<i64> {
    let (element, length) = match (&ty.kind, ty.size) {
        (_, Some(size)) => return size.try_into().ok(),
        (SourceKind::Array(element, Extent::Fixed(length)), _) => (element, u128::from(*length)),
        (SourceKind::Array(element, Extent::Parameter(index)), _) => {
            (element, arguments.get(*index)?.first()?.bits)
        }
        _ => return None,
    };
    size_of(element, arguments)?.checked_mul(length.try_into().ok()?)
}

//! Puts an input's data into memory.
//!
//! An argument's buffer has no end that we know of, and a global may be far larger than a run needs.
//! So they are filled only as far as the run reaches, with values that depend on their place alone.

use std::ops::Range;
use std::rc::Rc;

use super::Machine;
use super::contents::{Contents, scalar_type};
use super::input::{Argument, Input, Pattern};
use super::memory::{Memory, Owner};
use super::naming::Declared;
use super::value::{Flow, Leaf, ObjectId, Scalar, Scalars, mix, truncated};
use crate::ir::{Extent, Function, SourceKind, SourceType};

/// The bytes before the place that a pointer argument points to.
pub const BUFFER_BEFORE: u64 = 256;
/// Distinct values are shuffled within runs of this many.
const SHUFFLED: u64 = 64;
/// After so many pointers in a row comes a null one, so that a linked list ends.
const LONGEST_CHAIN: u32 = 4;

/// What an object holds where nothing has been written.
pub struct Filling {
    pub pattern: Pattern,
    /// How many pointers lead from an argument or a global to it.
    pub depth: u32,
}

impl Machine<'_> {
    /// Makes the input's buffers, and returns the arguments.
    pub(super) fn materialize(&mut self, function: &Function, input: &Input) -> Flow<Vec<Scalars>> {
        let mut arguments: Vec<Scalars> = Vec::new();
        for (index, (argument, param)) in input.arguments.iter().zip(&function.params).enumerate() {
            arguments.push(match argument {
                Argument::Numbers(numbers) => {
                    numbers.iter().map(|&(_, bits)| Scalar::exact(bits)).collect()
                }
                Argument::Buffer(pattern) => {
                    let (name, ty) = self.memory.contents.arguments[index].clone();
                    let declared = Declared { name, ty, start: BUFFER_BEFORE };
                    let filling = Filling { pattern: pattern.clone(), depth: 0 };
                    let buffer =
                        self.memory.open_buffer(Owner::Argument(index), declared, filling)?;
                    [buffer.offset_by(BUFFER_BEFORE)].into()
                }
                _ => {
                    let leaves = self.shapes.leaves(&function[param.value].ty)?;
                    leaves.iter().map(|_| Scalar::POISON).collect()
                }
            });
        }
        for (index, argument) in input.arguments.iter().enumerate() {
            if let Argument::Into { argument, offset } = *argument {
                let (base, width) = (arguments[argument][0], self.shapes.layout.pointer(0).bits);
                let bits = truncated(base.bits.wrapping_add(offset as u128), width);
                arguments[index][0] = Scalar { bits, ..base };
            }
        }
        for (name, pattern) in &input.globals {
            match self.module.port(name) {
                Some(port) => self.fill_port(port, pattern)?,
                None => _ = self.given_globals.insert(name.clone(), pattern.clone()),
            }
        }
        Ok(arguments)
    }
}

impl Memory<'_> {
    /// Writes the object's filling to these of its bytes.
    pub(super) fn fill(&mut self, id: ObjectId, bytes: Range<u64>) -> Flow<()> {
        let origin = Scalar { object: Some(id), ..Scalar::default() };
        let Some(object) = self.object(origin) else { return Ok(()) };
        let (Some(filling), declared) = (object.filling.clone(), object.declared.clone()) else {
            return Ok(());
        };
        let (contents, start) = (self.contents, object.start());
        let ty = match (filling.pattern.leaf(), &declared) {
            (Some(leaf), _) => scalar_type(leaf).repeated(),
            (None, Some(declared)) if !matches!(declared.ty.element().kind, SourceKind::Other) => {
                declared.ty.clone()
            }
            _ => contents.usual.clone().repeated(),
        };
        let range = bytes.start as i64 - start as i64..bytes.end as i64 - start as i64;
        each_scalar(contents, &ty, 0, &range, &mut |offset, ty, leaf| {
            let place = origin.offset_by(start.wrapping_add_signed(offset));
            let index = offset.div_euclid(leaf.bytes().next_power_of_two() as i64);
            let scalar = match (&filling.pattern, &ty.kind) {
                (Pattern::Repeated { values, .. }, kind) => {
                    match (values[index.rem_euclid(values.len() as i64) as usize], kind) {
                        (bytes @ 1.., SourceKind::Pointer(_)) => {
                            origin.offset_by(start + bytes as u64)
                        }
                        (bits, _) => Scalar::exact(bits),
                    }
                }
                (&Pattern::Distinct { first, .. }, SourceKind::Pointer(target)) => {
                    let first = first.wrapping_add(3).wrapping_add(index as u32) % 1000;
                    let pattern = Pattern::Distinct { leaf: None, first };
                    let filling = Filling { pattern, depth: filling.depth + 1 };
                    match self.target_for(place, declared.as_deref(), target, filling)? {
                        Some(pointer) => pointer,
                        None => return Ok(()),
                    }
                }
                (&Pattern::Distinct { first, .. }, _) => {
                    Scalar::exact(distinct(leaf, first, index))
                }
            };
            self.initialize(place, leaf, scalar);
            Ok(())
        })
    }

    /// A new buffer for the pointer at `place` to lead to. None if that is to stay as it is.
    fn target_for(
        &mut self,
        place: Scalar,
        holder: Option<&Declared>,
        target: &SourceType,
        filling: Filling,
    ) -> Flow<Option<Scalar>> {
        let first_byte =
            self.object(place).and_then(|object| object.cells.get(place.bits as usize));
        if filling.depth > LONGEST_CHAIN || first_byte.is_none_or(|cell| cell.object.is_some()) {
            return Ok(None);
        }
        let cell = holder.and_then(|holder| holder.cell_at(place.bits as u64, self.contents, &[]));
        let name = cell.map_or_else(|| format!("(*({}))", self.describe(place)), |cell| cell.name);
        let owner = Owner::Reached(Rc::from(name.as_str()));
        let declared = Declared { name, ty: target.clone().repeated(), start: 0 };
        self.open_buffer(owner, declared, filling).map(Some)
    }
}

/// Visits each scalar that overlaps `range`, of a `ty` that lies at `offset`.
fn each_scalar(
    contents: &Contents,
    ty: &SourceType,
    offset: i64,
    range: &Range<i64>,
    visit: &mut impl FnMut(i64, &SourceType, Leaf) -> Flow<()>,
) -> Flow<()> {
    let is_before =
        ty.size.is_some_and(|size| size > 0 && offset.saturating_add_unsigned(size) <= range.start);
    if is_before || offset >= range.end && ty.size.is_some() {
        return Ok(());
    }
    match &ty.kind {
        SourceKind::Array(element, extent) => {
            // Rows of a length that is not known here follow each other like one long row.
            let (element, extent) = match element.size {
                Some(_) => (&**element, *extent),
                None => (element.element(), Extent::Unknown),
            };
            let Some(stride @ 1..) = element.size.map(|size| size as i64) else { return Ok(()) };
            let mut indices = (range.start - offset).div_euclid(stride)
                ..(range.end - offset - 1).div_euclid(stride) + 1;
            match extent {
                Extent::Fixed(length) => {
                    indices = indices.start.max(0)..indices.end.min(length as i64)
                }
                // A flexible member does not run on over the structs that follow.
                _ if offset != 0 => return Ok(()),
                _ => {}
            }
            indices.try_for_each(|index| {
                each_scalar(contents, element, offset + index * stride, range, visit)
            })
        }
        SourceKind::Struct(index) => contents.structs[*index].iter().try_for_each(|field| {
            each_scalar(contents, &field.ty, offset + field.offset as i64, range, visit)
        }),
        _ => contents.leaf(ty).map_or(Ok(()), |leaf| visit(offset, ty, leaf)),
    }
}

/// The numbers from `first` upwards, in no order: a stencil cannot tell a straight ramp from its average.
/// Floats count in quarters, so that sums and products of a few are exact. None is zero.
pub fn distinct(leaf: Leaf, first: u32, index: i64) -> u128 {
    let run = index.div_euclid(SHUFFLED as i64);
    let key = mix(first.into(), run as u64);
    // Each step permutes the numbers below `SHUFFLED`.
    let mut place = (index as u64).wrapping_mul(key | 1).wrapping_add(key >> 8) % SHUFFLED;
    place ^= place >> 3;
    place = place.wrapping_mul(key >> 16 | 1).wrapping_add(key >> 24) % SHUFFLED;
    let rank = run * SHUFFLED as i64 + place as i64;
    let number = if rank < 0 { rank } else { rank + i64::from(first.max(1)) };
    match leaf {
        Leaf::Single | Leaf::Double => leaf.encode(number as f64 / 4.0),
        Leaf::Int(1) => (number & 1) as u128,
        // A narrow type has too few values. It goes round them, and skips zero.
        Leaf::Int(bits @ ..32) => ((number - 1).rem_euclid((1 << bits) - 1) + 1) as u128,
        _ => truncated(number as u128, leaf.bits()),
    }
}

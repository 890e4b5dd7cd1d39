//! Byte-addressed memory, as separate objects that a pointer cannot stray between.

use std::collections::BTreeMap;

use super::value::{Certainty, Flow, Halt, Leaf, ObjectId, Scalar, signed, truncated, undefined};
use crate::ir::{DataLayout, Map, Name};

pub const MEMORY_LIMIT: u64 = 32 << 20;
/// Every object starts on a page, which satisfies any alignment that programs ask for.
const ALIGNMENT: u64 = 4096;

/// One byte. The bytes of a stored pointer hold its offset, and remember its object.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell {
    pub byte: u8,
    /// For a byte of a pointer, the same byte of its address.
    pub address_byte: u8,
    pub certainty: Certainty,
    pub object: Option<ObjectId>,
}

#[derive(Clone, PartialEq)]
pub enum Owner {
    /// What this argument of the outermost call points into, so many bytes in.
    Argument {
        index: usize,
        start: u64,
    },
    Global(Name),
    Stack,
    Heap,
    /// What this external call returned.
    Event(usize),
}

pub struct Object {
    pub owner: Owner,
    pub cells: Vec<Cell>,
    pub is_writable: bool,
    /// False outside its lifetime markers.
    pub is_live: bool,
    base: u64,
    /// Its size before a runtime array at its end was lengthened.
    first_size: u64,
}

impl Object {
    pub fn can_grow_past(&self, end: u128) -> bool {
        end == self.first_size.into() && self.cells.len() as u64 > self.first_size
    }
}

pub struct Memory {
    objects: Map<ObjectId, Object>,
    by_address: BTreeMap<u64, ObjectId>,
    next_id: ObjectId,
    next_base: u64,
    bytes_in_use: u64,
    is_big_endian: bool,
    pointer_bits: u32,
}

impl Memory {
    pub fn new(layout: &DataLayout) -> Self {
        Self {
            objects: Map::default(),
            by_address: BTreeMap::new(),
            next_id: ObjectId::MIN,
            next_base: 0x10000,
            bytes_in_use: 0,
            is_big_endian: layout.is_big_endian,
            pointer_bits: layout.pointer(0).bits,
        }
    }

    /// Counts `bytes` against the limit until they are released.
    pub fn reserve(&mut self, bytes: u64) -> Flow<()> {
        if bytes > MEMORY_LIMIT - self.bytes_in_use {
            return Err(Halt::Limit(format!("{} MiB of memory", MEMORY_LIMIT >> 20)));
        }
        self.bytes_in_use += bytes;
        Ok(())
    }

    pub fn release(&mut self, bytes: u64) {
        self.bytes_in_use -= bytes;
    }

    /// Returns a pointer to `size` copies of `fill`.
    pub fn allocate(&mut self, owner: Owner, size: u64, fill: Cell) -> Flow<Scalar> {
        self.reserve(size.saturating_add(OVERHEAD))?;
        let (id, base) = (self.next_id, self.next_base);
        self.next_id = id.saturating_add(1);
        self.next_base = (base + size + 1).next_multiple_of(ALIGNMENT);
        self.by_address.insert(base, id);
        let cells = vec![fill; size as usize];
        self.objects.insert(
            id,
            Object { owner, cells, is_writable: true, is_live: true, base, first_size: size },
        );
        Ok(Scalar { object: Some(id), ..Scalar::default() })
    }

    pub fn free(&mut self, id: ObjectId) {
        if let Some(object) = self.objects.remove(&id) {
            self.by_address.remove(&object.base);
            self.release(object.cells.len() as u64 + OVERHEAD);
        }
    }

    pub fn object(&self, pointer: Scalar) -> Option<&Object> {
        self.objects.get(&pointer.object?)
    }

    pub fn object_mut(&mut self, pointer: Scalar) -> Option<&mut Object> {
        self.objects.get_mut(&pointer.object?)
    }

    /// A pointer as a number. Only the caller's buffers have addresses that the program can rely on.
    pub fn exposed(&self, scalar: Scalar, width: u32) -> Scalar {
        let Some(id) = scalar.object else { return scalar };
        let (base, is_given) = match self.objects.get(&id) {
            Some(object) => (object.base, matches!(object.owner, Owner::Argument { .. })),
            None => (id.get().into(), false),
        };
        Scalar {
            bits: truncated(scalar.bits.wrapping_add(base.into()), width),
            object: None,
            ..scalar
        }
        .chosen_if(!is_given)
    }

    /// A number as a pointer into whichever object lies there.
    pub fn pointer_at(&self, address: Scalar) -> Scalar {
        let offset_in = |it: &Object| {
            address
                .bits
                .checked_sub(it.base.into())
                .filter(|&offset| offset <= it.cells.len() as u128)
        };
        let below = self.by_address.range(..=address.bits as u64).next_back();
        let found = below.and_then(|(_, &id)| Some((id, offset_in(self.objects.get(&id)?)?)));
        found.map_or(address, |(id, bits)| Scalar { bits, object: Some(id), ..address })
    }

    fn locate(&self, pointer: Scalar, length: u64, access: &str) -> Flow<std::ops::Range<usize>> {
        let object = match (self.object(pointer), pointer.object) {
            (Some(object), _) if object.is_live => object,
            (_, Some(_)) => {
                return undefined(format!(
                    "a {access} of memory that was freed, or whose lifetime has ended"
                ));
            }
            _ if pointer.bits == 0 => {
                return undefined(format!("a {access} through a null pointer"));
            }
            _ => {
                return undefined(format!(
                    "a {access} at address {:#x}, where there is no object",
                    pointer.bits
                ));
            }
        };
        let size = object.cells.len();
        if pointer.bits.saturating_add(length.into()) > size as u128 {
            let place = self.describe(pointer);
            return undefined(format!(
                "an out-of-bounds {access} of {length} bytes at `{place}`, in an object of {size} bytes"
            ));
        }
        Ok(pointer.bits as usize..pointer.bits as usize + length as usize)
    }

    pub fn cells(&self, pointer: Scalar, length: u64) -> Flow<&[Cell]> {
        let range = self.locate(pointer, length, "read")?;
        Ok(self.object(pointer).map_or(&[], |object| &object.cells[range]))
    }

    pub fn cells_mut(&mut self, pointer: Scalar, length: u64) -> Flow<&mut [Cell]> {
        let range = self.locate(pointer, length, "write")?;
        match self.object_mut(pointer) {
            Some(object) if object.is_writable => Ok(&mut object.cells[range]),
            _ => undefined("a write to a constant"),
        }
    }

    pub fn load(&self, pointer: Scalar, leaf: Leaf) -> Flow<Scalar> {
        let cells = self.cells(pointer, leaf.bytes() as u64)?;
        let Cell { certainty, object, .. } = cells[0];
        let is_uniform = cells.iter().all(|it| (it.certainty, it.object) == (certainty, object));
        let is_pointer = matches!(leaf, Leaf::Pointer(_));
        // Only a whole pointer keeps its object. A piece of one is a piece of an address.
        let is_whole =
            is_uniform && (object.is_none() || is_pointer || leaf.bits() == self.pointer_bits);
        let byte = |cell: &Cell| {
            if is_whole || cell.object.is_none() { cell.byte } else { cell.address_byte }
        };
        let push = |bits: u128, cell: &Cell| bits << 8 | u128::from(byte(cell));
        let bits = if self.is_big_endian {
            cells.iter().fold(0, push)
        } else {
            cells.iter().rev().fold(0, push)
        };
        let bits = truncated(bits, leaf.bits());
        let scalar = match is_whole {
            true => Scalar { bits, certainty, object },
            false if cells.iter().any(|cell| cell.certainty == Certainty::Poison) => Scalar::POISON,
            false => Scalar::exact(bits).chosen_if(true),
        };
        let was_pieced_together =
            is_pointer && scalar.object.is_none() && scalar.certainty == Certainty::Chosen;
        Ok(if was_pieced_together { self.pointer_at(scalar) } else { scalar })
    }

    pub fn store(&mut self, pointer: Scalar, leaf: Leaf, scalar: Scalar) -> Flow<()> {
        let (Scalar { bits, certainty, object }, is_big_endian) = (scalar, self.is_big_endian);
        let address = object.map_or(0, |_| self.exposed(scalar, leaf.bits()).bits);
        let cells = self.cells_mut(pointer, leaf.bytes() as u64)?;
        for (cell, (byte, address_byte)) in
            cells.iter_mut().zip(bits.to_le_bytes().into_iter().zip(address.to_le_bytes()))
        {
            *cell = Cell { byte, address_byte, certainty, object };
        }
        if is_big_endian {
            cells.reverse();
        }
        Ok(())
    }

    /// A pointer in words that mean the same in every run: `&0+8`, `@table+4`.
    pub fn describe(&self, pointer: Scalar) -> String {
        let (name, start) = match self.object(pointer).map(|object| &object.owner) {
            Some(Owner::Argument { index, start }) => (format!("&{index}"), *start),
            Some(Owner::Global(name)) => (format!("@{name}"), 0),
            Some(Owner::Stack) => ("&local".into(), 0),
            Some(Owner::Heap) => ("&heap".into(), 0),
            Some(Owner::Event(index)) => (format!("&call{}", index + 1), 0),
            None => ("&freed".into(), 0),
        };
        match signed(pointer.bits, 32) - i128::from(start) {
            0 => name,
            offset => format!("{name}{offset:+}"),
        }
    }
}

/// What each object costs beyond its bytes, so that empty ones are bounded too.
const OVERHEAD: u64 = 16;

impl Scalar {
    pub fn offset_by(self, bytes: u64) -> Self {
        Self { bits: self.bits.wrapping_add(bytes.into()), ..self }
    }
}

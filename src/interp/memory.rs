//! Byte-addressed memory, as separate objects that a pointer cannot stray between.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::cache::Cache;
use super::contents::Contents;
use super::fill::Filling;
use super::naming::Declared;
use super::value::{Certainty, Flow, Halt, Leaf, ObjectId, Scalar, signed, truncated, undefined};
use crate::ir::{DataLayout, Map, Name};

/// Every object starts on a page, which satisfies any alignment that programs ask for.
const ALIGNMENT: u64 = 4096;
/// What each object costs beyond its bytes, so that empty ones are bounded too.
const OVERHEAD: u64 = 16;
/// An object that is filled on demand grows by a multiple of this.
const CHUNK: u64 = 256;

/// One byte. The bytes of a stored pointer hold its offset, and remember its object.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell {
    pub byte: u8,
    /// For a byte of a pointer, the same byte of its address.
    pub address_byte: u8,
    pub certainty: Certainty,
    /// The scalar that was stored from this byte on.
    pub starts: Option<Stored>,
    pub object: Option<ObjectId>,
}

/// A scalar's type, in one byte.
#[derive(Clone, Copy, PartialEq)]
pub enum Stored {
    Byte,
    Short,
    Int,
    Long,
    Single,
    Double,
}

impl Stored {
    fn of(leaf: Leaf) -> Self {
        match (leaf, leaf.bytes()) {
            (Leaf::Single, _) => Self::Single,
            (Leaf::Double, _) => Self::Double,
            (_, 2) => Self::Short,
            (_, 4) => Self::Int,
            (_, 8) => Self::Long,
            _ => Self::Byte,
        }
    }

    pub fn leaf(self) -> Leaf {
        match self {
            Self::Byte => Leaf::Int(8),
            Self::Short => Leaf::Int(16),
            Self::Int => Leaf::Int(32),
            Self::Long => Leaf::Int(64),
            Self::Single => Leaf::Single,
            Self::Double => Leaf::Double,
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Owner {
    /// What this argument of the outermost call points into.
    Argument(usize),
    /// What a pointer in the input's data leads to, by that pointer's name.
    Reached(Rc<str>),
    Global(Name),
    Stack,
    Heap,
    /// What this external call returned.
    Event(usize),
}

pub struct Object {
    pub owner: Owner,
    pub size: u64,
    /// Its first bytes. The rest are made when they are first touched.
    pub cells: Vec<Cell>,
    /// Without one, the rest are zero.
    pub filling: Option<Rc<Filling>>,
    pub declared: Option<Rc<Declared>>,
    pub is_writable: bool,
    /// False outside its lifetime markers.
    pub is_live: bool,
    /// It holds all the bytes that were written since it was last emptied.
    pub written: Range<usize>,
    /// It holds all the bytes that the program has read or written.
    pub touched: Range<usize>,
    base: u64,
    /// Its size before a runtime array at its end was lengthened.
    first_size: u64,
}

impl Object {
    pub fn can_grow_past(&self, end: u128) -> bool {
        end == self.first_size.into() && self.size > self.first_size
    }

    /// The caller decides where it ends, so its size is only a limit of ours.
    pub fn is_open_ended(&self) -> bool {
        matches!(self.owner, Owner::Argument(_) | Owner::Reached(_))
    }

    pub fn start(&self) -> u64 {
        self.declared.as_ref().map_or(0, |declared| declared.start)
    }
}

/// One access to an object that has a name.
pub struct Touch {
    pub object: ObjectId,
    pub bytes: Range<usize>,
    pub is_write: bool,
}

impl Touch {
    pub fn origin(&self) -> Scalar {
        Scalar { object: Some(self.object), ..Scalar::default() }
    }
}

pub struct Log {
    pub touches: Vec<Touch>,
    /// Once it is zero, accesses are missing.
    pub bytes_left: usize,
}

pub struct Memory<'m> {
    /// Only a run whose arrays are to be shown has one.
    pub log: Option<Log>,
    /// Only a run whose misses are wanted has one.
    pub cache: Option<Box<Cache>>,
    pub contents: &'m Contents,
    pub limit: u64,
    /// How many bytes were filled or compared: work that is not the program's own.
    pub bytes_handled: u64,
    /// An address fell outside the capacity that an open-ended object has.
    pub has_outgrown_a_buffer: bool,
    objects: Map<ObjectId, Object>,
    by_address: BTreeMap<u64, ObjectId>,
    next_id: ObjectId,
    next_base: u64,
    bytes_in_use: u64,
    is_big_endian: bool,
    pointer_bits: u32,
}

impl<'m> Memory<'m> {
    pub fn new(layout: &DataLayout, contents: &'m Contents, limit: u64) -> Self {
        Self {
            log: None,
            cache: None,
            contents,
            limit,
            bytes_handled: 0,
            has_outgrown_a_buffer: false,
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
        if bytes > self.limit.saturating_sub(self.bytes_in_use) {
            return Err(Halt::Limit(format!("{} MiB of memory", self.limit >> 20)));
        }
        self.bytes_in_use += bytes;
        Ok(())
    }

    pub fn release(&mut self, bytes: u64) {
        self.bytes_in_use -= bytes;
    }

    /// Returns a pointer to `size` copies of `fill`.
    pub fn allocate(&mut self, owner: Owner, size: u64, fill: Cell) -> Flow<Scalar> {
        self.reserve(size)?;
        let (pointer, object) = self.allocate_lazily(owner, size)?;
        object.cells = vec![fill; size as usize];
        Ok(pointer)
    }

    /// An object that has none of its cells yet.
    pub fn allocate_lazily(&mut self, owner: Owner, size: u64) -> Flow<(Scalar, &mut Object)> {
        self.reserve(OVERHEAD)?;
        let (id, base) = (self.next_id, self.next_base);
        self.next_id = id.saturating_add(1);
        self.next_base = (base + size.min(u32::MAX.into()) + 1).next_multiple_of(ALIGNMENT);
        self.by_address.insert(base, id);
        let object = Object {
            owner,
            size,
            cells: Vec::new(),
            filling: None,
            declared: None,
            is_writable: true,
            is_live: true,
            written: 0..0,
            touched: 0..0,
            base,
            first_size: size,
        };
        let pointer = Scalar { object: Some(id), ..Scalar::default() };
        Ok((pointer, self.objects.entry(id).insert_entry(object).into_mut()))
    }

    /// An object that is as long as the run needs.
    pub fn open_buffer(
        &mut self,
        owner: Owner,
        declared: Declared,
        filling: Filling,
    ) -> Flow<Scalar> {
        let capacity = if self.pointer_bits > 32 { 1 << 27 } else { 1 << 24 };
        let (pointer, object) = self.allocate_lazily(owner, capacity)?;
        (object.declared, object.filling) = (Some(declared.into()), Some(filling.into()));
        Ok(pointer)
    }

    /// Makes an object's cells, up to `end` or a little further.
    pub fn reach(&mut self, pointer: Scalar, end: u64) -> Flow<()> {
        let (Some(id), Some(object)) = (pointer.object, self.object(pointer)) else {
            return Ok(());
        };
        let made = object.cells.len() as u64;
        let end = end.min(object.size).next_multiple_of(CHUNK).min(object.size);
        if end <= made {
            return Ok(());
        }
        self.reserve(end - made)?;
        self.bytes_handled += end - made;
        if let Some(object) = self.object_mut(pointer) {
            object.cells.resize(end as usize, Cell::default());
        }
        self.fill(id, made..end)
    }

    pub fn free(&mut self, id: ObjectId) {
        if let Some(object) = self.objects.remove(&id) {
            self.by_address.remove(&object.base);
            self.cache.iter_mut().for_each(|cache| cache.forget(id));
            self.release(object.cells.len() as u64 + OVERHEAD);
        }
    }

    /// The oldest first.
    pub fn objects(&self) -> impl Iterator<Item = (Scalar, &Object)> {
        let pointer = |id| Scalar { object: Some(id), ..Scalar::default() };
        self.by_address.values().map(move |id| (pointer(*id), &self.objects[id]))
    }

    /// What has been touched so far was set up, and is none of the program's doing.
    pub fn forget_accesses(&mut self) {
        self.objects.values_mut().for_each(|object| object.touched = 0..0);
        self.log.iter_mut().for_each(|log| log.touches.clear());
        self.cache.iter_mut().for_each(|cache| cache.clear());
    }

    #[inline]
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
            Some(object) => (object.base, matches!(object.owner, Owner::Argument(_))),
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
        let offset_in = |object: &Object| {
            address
                .bits
                .checked_sub(object.base.into())
                .filter(|&offset| offset <= object.size.into())
        };
        let below = self.by_address.range(..=address.bits as u64).next_back();
        let found = below.and_then(|(_, &id)| Some((id, offset_in(self.objects.get(&id)?)?)));
        found.map_or(address, |(id, bits)| Scalar { bits, object: Some(id), ..address })
    }

    /// Makes the cells that an access needs, or says why it is undefined.
    fn prepare(&mut self, pointer: Scalar, length: u64, access: &str) -> Flow<()> {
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
        let (size, end) = (object.size, pointer.bits.saturating_add(length.into()));
        if end > size.into() {
            let is_open_ended = object.is_open_ended();
            let extent = if is_open_ended {
                String::new()
            } else {
                format!(", in an object of {size} bytes")
            };
            self.has_outgrown_a_buffer |= is_open_ended;
            let place = self.describe(pointer);
            return undefined(format!(
                "an out-of-bounds {access} of {length} bytes at `{place}`{extent}"
            ));
        }
        if end > object.cells.len() as u128 {
            self.reach(pointer, end as u64)?;
        }
        Ok(())
    }

    /// Takes note of an access, and returns its cells. None if it is not allowed, or they are not made yet.
    #[inline]
    fn touch(&mut self, pointer: Scalar, length: usize, is_write: bool) -> Option<&mut [Cell]> {
        let (id, start) = (pointer.object?, usize::try_from(pointer.bits).ok()?);
        let (object, bytes) = (self.objects.get_mut(&id)?, start..start.checked_add(length)?);
        if !object.is_live || is_write && !object.is_writable || bytes.end > object.cells.len() {
            return None;
        }
        object.touched = hull(&object.touched, &bytes);
        if is_write {
            object.written = hull(&object.written, &bytes);
        }
        if let Some(log) = &mut self.log
            && log.bytes_left > 0
            && object.declared.is_some()
        {
            log.bytes_left = log.bytes_left.saturating_sub(length.max(8));
            log.touches.push(Touch { object: id, bytes: bytes.clone(), is_write });
        }
        if let Some(cache) = &mut self.cache {
            cache.access(id, object, &bytes);
        }
        Some(&mut object.cells[bytes])
    }

    pub fn cells(&mut self, pointer: Scalar, length: u64) -> Flow<&[Cell]> {
        self.prepare(pointer, length, "read")?;
        Ok(self.touch(pointer, length as usize, false).unwrap_or_default())
    }

    pub fn cells_mut(&mut self, pointer: Scalar, length: u64) -> Flow<&mut [Cell]> {
        self.prepare(pointer, length, "write")?;
        let cells = self.touch(pointer, length as usize, true);
        cells.map_or_else(|| undefined("a write to a constant"), Ok)
    }

    pub fn load(&mut self, pointer: Scalar, leaf: Leaf) -> Flow<Scalar> {
        self.prepare(pointer, leaf.bytes() as u64, "read")?;
        Ok(self.load_at_once(pointer, leaf).unwrap_or(Scalar::POISON))
    }

    /// Like `load`, if there is nothing to prepare and nothing to report.
    #[inline]
    pub fn load_at_once(&mut self, pointer: Scalar, leaf: Leaf) -> Option<Scalar> {
        let is_big_endian = self.is_big_endian;
        let cells = self.touch(pointer, leaf.bytes(), false)?;
        // Most loads find a whole number of their own type, as it was stored.
        let (mut bits, mut is_plain) = (0_u64, cells[0].starts == Some(Stored::of(leaf)));
        for cell in cells.iter().rev() {
            is_plain &= cell.certainty == Certainty::Exact && cell.object.is_none();
            bits = bits << 8 | u64::from(cell.byte);
        }
        match is_plain && !is_big_endian && leaf.bits() <= 64 {
            true => Some(Scalar::exact(truncated(bits.into(), leaf.bits()))),
            false => self.peek(pointer, leaf),
        }
    }

    /// What is there, if its cells are made. This is no access.
    #[inline]
    pub fn peek(&self, pointer: Scalar, leaf: Leaf) -> Option<Scalar> {
        let cells = self.object(pointer)?.cells.get(pointer.bits as usize..)?;
        Some(self.decode(cells.get(..leaf.bytes())?, leaf))
    }

    /// The scalar that exactly these cells hold.
    pub fn decode(&self, cells: &[Cell], leaf: Leaf) -> Scalar {
        let Cell { certainty, object, .. } = cells[0];
        let is_uniform =
            cells.iter().all(|cell| (cell.certainty, cell.object) == (certainty, object));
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
            true if cells[0].starts == Some(Stored::of(leaf)) => Scalar { bits, certainty, object },
            true => Scalar { bits, certainty, object }.reinterpreted(),
            false if cells.iter().any(|cell| cell.certainty == Certainty::Poison) => Scalar::POISON,
            false => Scalar::exact(bits).chosen_if(true),
        };
        let was_pieced_together =
            is_pointer && scalar.object.is_none() && scalar.certainty == Certainty::Chosen;
        if was_pieced_together { self.pointer_at(scalar) } else { scalar }
    }

    pub fn store(&mut self, pointer: Scalar, leaf: Leaf, scalar: Scalar) -> Flow<()> {
        self.prepare(pointer, leaf.bytes() as u64, "write")?;
        let stored = self.store_at_once(pointer, leaf, scalar);
        stored.map_or_else(|| undefined("a write to a constant"), Ok)
    }

    /// Like `store`, if there is nothing to prepare and nothing to report.
    #[inline]
    pub fn store_at_once(&mut self, pointer: Scalar, leaf: Leaf, scalar: Scalar) -> Option<()> {
        let cell = self.encoder(leaf, scalar);
        for (index, place) in self.touch(pointer, leaf.bytes(), true)?.iter_mut().enumerate() {
            *place = cell(index);
        }
        Some(())
    }

    /// Like `store`, for data that is there from the start. What has no cell yet is left out.
    pub fn initialize(&mut self, pointer: Scalar, leaf: Leaf, scalar: Scalar) {
        let cell = self.encoder(leaf, scalar);
        let cells = self
            .object_mut(pointer)
            .and_then(|object| object.cells.get_mut(pointer.bits as usize..));
        for (index, place) in cells.unwrap_or_default().iter_mut().take(leaf.bytes()).enumerate() {
            *place = cell(index);
        }
    }

    /// Gives the cell for each byte of a scalar.
    fn encoder(&self, leaf: Leaf, scalar: Scalar) -> impl Fn(usize) -> Cell + use<> {
        let (Scalar { bits, certainty, object }, is_big_endian) = (scalar, self.is_big_endian);
        let address = object.map_or(0, |_| self.exposed(scalar, leaf.bits()).bits);
        let (bytes, address, stored) =
            (bits.to_le_bytes(), address.to_le_bytes(), Stored::of(leaf));
        move |index| {
            let source = if is_big_endian { leaf.bytes() - 1 - index } else { index };
            let starts = (index == 0).then_some(stored);
            Cell { byte: bytes[source], address_byte: address[source], certainty, starts, object }
        }
    }

    /// A pointer in words that mean the same in every run: `&0+8`, `@table+4`.
    pub fn describe(&self, pointer: Scalar) -> String {
        let object = self.object(pointer);
        let name = match object.map(|object| &object.owner) {
            Some(Owner::Argument(index)) => format!("&{index}"),
            Some(Owner::Reached(name)) => name.to_string(),
            Some(Owner::Global(name)) => format!("@{name}"),
            Some(Owner::Stack) => "&local".into(),
            Some(Owner::Heap) => "&heap".into(),
            Some(Owner::Event(index)) => format!("&call{}", index + 1),
            None => "&freed".into(),
        };
        match signed(pointer.bits, 32) - i128::from(object.map_or(0, Object::start)) {
            0 => name,
            offset => format!("{name}{offset:+}"),
        }
    }
}

/// The shortest range that holds both.
#[inline]
pub fn hull(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b.clone(),
        (_, true) => a.clone(),
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}

impl Scalar {
    pub fn offset_by(self, bytes: u64) -> Self {
        Self { bits: self.bits.wrapping_add(bytes.into()), ..self }
    }
}

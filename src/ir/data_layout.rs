//! How a target lays out scalars in memory. Widths are in bits, and alignments in bytes.

use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct DataLayout {
    /// The module names a target, but not its layout. Then no size or offset is known.
    pub is_unknown: bool,
    pub is_big_endian: bool,
    /// By address space. Space 0 is always there, and stands for those that are not.
    pub pointers: BTreeMap<u32, PointerLayout>,
    /// Alignments by width.
    pub ints: BTreeMap<u64, u64>,
    pub floats: BTreeMap<u64, u64>,
    pub vectors: BTreeMap<u64, u64>,
    /// A vector is laid out like an array, and `vectors` is not asked.
    pub has_plain_vectors: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct PointerLayout {
    pub bits: u32,
    pub align: u64,
}

/// x86-64, for a module that names no target.
impl Default for DataLayout {
    fn default() -> Self {
        Self {
            is_unknown: false,
            is_big_endian: false,
            pointers: [(0, PointerLayout { bits: 64, align: 8 })].into(),
            ints: [(8, 1), (16, 2), (32, 4), (64, 8), (128, 16)].into(),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
            has_plain_vectors: false,
        }
    }
}

impl DataLayout {
    pub fn pointer(&self, address_space: u32) -> PointerLayout {
        *self.pointers.get(&address_space).unwrap_or_else(|| &self.pointers[&0])
    }

    /// That of the next wider integer that is listed, or else of the widest.
    pub fn int_align(&self, bits: u32) -> u64 {
        let listed = self.ints.range(u64::from(bits)..).next().or(self.ints.last_key_value());
        listed.map_or(1, |(_, &align)| align)
    }

    pub fn float_align(&self, bits: u32) -> u64 {
        listed_or_natural(&self.floats, bits.into())
    }

    pub fn vector_align(&self, bits: u64) -> u64 {
        listed_or_natural(&self.vectors, bits)
    }
}

fn listed_or_natural(aligns: &BTreeMap<u64, u64>, bits: u64) -> u64 {
    aligns.get(&bits).copied().unwrap_or(bits.div_ceil(8).next_power_of_two())
}

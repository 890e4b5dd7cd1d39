//! The binary form. It is read by way of assembly, so that there is one reader and errors have lines.

mod assemble;
mod disassemble;
mod friendly;

pub use assemble::assemble;
pub use disassemble::disassemble;
pub use friendly::sanitized;

use crate::ir::Map;

const MAGIC: u32 = 0x0723_0203;

/// What assembly does not say about the binary that it came from.
#[derive(Default)]
pub struct Encoding {
    is_big_endian: bool,
    /// The version, generator, bound and schema.
    header: Option<[u32; 4]>,
    /// The numbers of the ids that were given names.
    numbers: Map<String, u32>,
}

#[cfg(feature = "cli")]
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

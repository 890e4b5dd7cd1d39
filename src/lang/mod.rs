//! Source languages: reading, writing, and each language's own rules.

mod foreign;
mod llvm;
mod spirv;

#[cfg(feature = "cli")]
pub use spirv::is_binary;
pub use spirv::{Encoding, assemble, disassemble};

use crate::error::{Error, Result};
use crate::ir::{Language, Module};

/// Offsets into the source are 32 bits wide.
const LARGEST_SOURCE: usize = 1 << 30;

/// A module, with all that is needed to write it back in the language that it came in.
pub struct Program {
    pub module: Module,
    pub syntax: Box<dyn Syntax>,
}

/// What a reader kept of the source beyond the core IR.
pub trait Syntax: Language {
    fn dialect(&self) -> Dialect;

    fn write(&self, module: &Module) -> String;
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    Llvm,
    Spirv,
}

impl Program {
    pub fn read(source: &str) -> Result<Self> {
        if source.len() > LARGEST_SOURCE {
            return Err(Error::new("too-large", "the input is larger than the limit of 1 GiB"));
        }
        if spirv::is_assembly(source) {
            return spirv::read(source);
        }
        llvm::read(source).map_err(|error| foreign::advice(source).unwrap_or(error))
    }

    pub fn write(&self) -> String {
        self.syntax.write(&self.module)
    }
}

//! Source languages: reading, writing, and each language's own rules.

mod llvm;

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
    fn write(&self, module: &Module) -> String;
}

impl Program {
    pub fn read(source: &str) -> Result<Self> {
        if source.len() > LARGEST_SOURCE {
            return Err(Error::new("too-large", "the input is larger than the limit of 1 GiB"));
        }
        llvm::read(source)
    }

    pub fn write(&self) -> String {
        self.syntax.write(&self.module)
    }
}

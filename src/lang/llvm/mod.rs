//! LLVM IR as text, from LLVM 14 to LLVM 22.
//!
//! Function bodies become core IR. Each instruction keeps a *template*: its own text, with a hole
//! for each operand and label, and without its flags. All the rest of the module is checked, and kept as it was written.

mod brief;
mod hints;
pub(super) mod lexer;
mod literals;
mod made;
mod operators;
mod printer;
mod promises;
mod read;
mod repair;
mod rules;
mod spell;
mod word;
mod write;

use std::ops::Range;

#[cfg(feature = "cli")]
pub use read::Outline;
pub use read::read_lowered_c;
pub use repair::{drop_undefined, is_ir, read_forgivingly, read_part_forgivingly};
#[cfg(feature = "cli")]
pub use write::Body;

use crate::ir::{Map, Module, Name, Set};

/// Control characters that mark the holes in a template.
mod hole {
    pub const OPERAND: u8 = 1;
    pub const LABEL: u8 = 2;
    /// A phi's inputs or a switch's cases, whose number can change.
    pub const LIST: u8 = 3;
}

const DECLARE_SCOPES: &str = "@llvm.experimental.noalias.scope.decl";

#[derive(Default)]
pub struct Llvm {
    /// The module has a declaration of `DECLARE_SCOPES`.
    declares_scopes: bool,
    /// The source, without the parts that are regenerated or dropped.
    kept: String,
    /// Where in `kept` each function's body goes, just after its opening brace.
    body_offsets: Vec<usize>,
    optnone: Set<Name>,
    /// Where in `kept` each numbered metadata node's contents are.
    metadata: Map<u32, Range<usize>>,
}

impl Llvm {
    /// The contents of the node that `reference`, such as `!7`, names. An inline node is itself.
    fn node<'a>(&'a self, reference: &'a str) -> &'a str {
        let id = reference.strip_prefix('!').and_then(|digits| digits.parse().ok());
        id.and_then(|id| self.metadata.get(&id)).map_or(reference, |span| &self.kept[span.clone()])
    }
}

impl super::Syntax for Llvm {
    fn write(&self, module: &Module) -> String {
        write::write(self, module.functions.iter().map(write::Body::Unprinted))
            .into_iter()
            .collect()
    }
}

//! SPIR-V, as the assembly that `spirv-dis` prints and as binary.
//!
//! Function bodies become core IR. Each instruction keeps a *template*: its own text, with a hole
//! for each operand and label. All the rest of the module is kept as it was written.

mod binary;
mod grammar;
mod lexer;
mod made;
mod numbers;
mod opcodes;
mod phis;
mod promises;
mod read;
mod rules;
mod spell;
mod write;

use std::ops::Range;

#[cfg(feature = "cli")]
pub use binary::is_binary;
pub use binary::{Encoding, assemble, disassemble};
pub use lexer::is_assembly;
pub use read::read;

use crate::ir::{Map, Module, Plain, Set, Type};
use numbers::Number;

/// Control characters that mark the holes in a template.
mod hole {
    pub const OPERAND: char = '\u{1}';
    pub const LABEL: char = '\u{2}';
    /// A phi's inputs, a switch's cases or a loop's controls, whose number can change.
    pub const LIST: char = '\u{3}';
    /// Ends the `OpLine`s that stand before a phi, where no other instruction may.
    pub const LINES_END: char = '\u{4}';
}

#[derive(Default)]
pub struct Spirv {
    source: String,
    parts: Vec<Part>,
    /// Every id that the source defines, with its `%`.
    ids: Set<Box<str>>,
    /// The numeric types, by their ids.
    formats: Map<Box<str>, Number>,
    /// The ids of plain constants, by their type's id and their value.
    constants: Map<(Box<str>, Plain), Box<str>>,
    /// An unsigned type for each width of integer, with its declaration if the source has none.
    int_types: Map<u32, (Type, Option<String>)>,
    /// It is an OpenCL kernel, whose control flow need not be structured.
    is_kernel: bool,
    /// The storage classes whose pointers may pass through a phi.
    variable_pointers: Vec<u32>,
    /// By the ids of types: what each holds, the pointers that are plain addresses, and those that
    /// may not be variable pointers.
    contents: Map<Box<str>, phis::Contents>,
    physical_pointers: Set<Box<str>>,
    barred_pointers: Set<Box<str>>,
}

/// A stretch of the output.
enum Part {
    Kept(Range<usize>),
    /// A name or decoration of ids within functions. It goes when they go.
    Annotation {
        line: Range<usize>,
        targets: Vec<Target>,
        /// Several if it applies a group, and none if it gives a name.
        decorations: Vec<Box<str>>,
    },
    /// Where new types and constants are declared.
    NewDeclarations,
    /// With how many blocks and values the function had when it was read.
    Body {
        function: usize,
        blocks: usize,
        values: usize,
    },
}

struct Target {
    /// Where the annotation names it.
    mention: Range<usize>,
    /// Where it is defined, unless that is outside functions. Copies keep that offset.
    source_offset: Option<u32>,
    is_variable: bool,
}

impl super::Syntax for Spirv {
    fn write(&self, module: &Module) -> String {
        write::write(self, module)
    }
}

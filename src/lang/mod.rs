//! Source languages: reading, writing, and each language's own rules.

mod c;
mod llvm;
pub mod log;
mod mended;
mod mends;
mod paste;
mod rewritten;
mod spirv;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use c::write::{Line as CLine, text_of};
pub use c::{Pragma, Wish};
#[cfg(feature = "cli")]
pub use llvm::{Body, Outline};
#[cfg(feature = "cli")]
pub use spirv::is_binary;
pub use spirv::{Encoding, assemble, disassemble};

use crate::error::{Error, Result};
use crate::ir::{Edge, InstData, Language, Lines, Module};
use mended::Mended;
use rewritten::Rewritten;

/// Offsets into the source are 32 bits wide.
pub const LARGEST_SOURCE: usize = 1 << 30;
pub const TOO_LARGE: &str = "the input is larger than the limit of 1 GiB";

/// A module, with all that is needed to write it back in the language that it came in.
#[derive(Clone)]
pub struct Program {
    pub module: Module,
    pub syntax: Rc<dyn Syntax>,
    pub reading: Reading,
}

/// What a reader kept of the source beyond the core IR.
pub trait Syntax: Language {
    fn write(&self, module: &Module) -> String;
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    Llvm,
    Spirv,
    /// It is written back as LLVM IR, unless C is asked for.
    C,
}

/// What the source was taken to be.
#[derive(Clone)]
pub struct Reading {
    pub language: Dialect,
    pub repairs: Vec<Repair>,
    /// The titles of the dumps in a compiler's log.
    pub dumps: Vec<String>,
    /// The one that was read, counted from 1.
    pub dump: Option<usize>,
    /// The C that was read, if it had to be mended.
    pub mended: Option<Mended>,
    pub pragmas: Vec<Pragma>,
}

/// Something that was changed or assumed so that the source could be read.
#[derive(Clone)]
pub struct Repair {
    pub code: &'static str,
    pub message: String,
    /// The first place that needed it.
    pub offset: usize,
}

impl Program {
    fn new(module: Module, syntax: impl Syntax + 'static, language: Dialect) -> Self {
        let reading = Reading {
            language,
            repairs: Vec::new(),
            dumps: Vec::new(),
            dump: None,
            mended: None,
            pragmas: Vec::new(),
        };
        Self { module, syntax: Rc::new(syntax), reading }
    }

    /// `dump` chooses among those of a compiler's log. By default it is the last.
    pub fn read(source: &str, dump: Option<usize>) -> Result<Self> {
        if source.len() > LARGEST_SOURCE {
            return Err(Error::new("too-large", TOO_LARGE));
        }
        let mut program = paste::read(source, dump, read_language).map_err(|mut error| {
            let whole = |span: std::ops::Range<usize>| {
                source.floor_char_boundary(span.start)..source.ceil_char_boundary(span.end)
            };
            error.span = error.span.map(whole);
            error
        })?;
        let lines = Lines::of(source);
        for function in program.module.functions.iter_mut() {
            function.lines = lines.clone();
        }
        Ok(program)
    }

    pub fn write(&self) -> String {
        self.syntax.write(&self.module)
    }

    /// The module as C. It fails for a shader, and for an instruction that C cannot say.
    pub fn write_c(&self) -> Result<Vec<CLine>> {
        c::write::write(&self.module, &*self.syntax)
    }

    /// The lines of one function of that.
    pub fn write_function_as_c(&self, index: usize) -> Result<Vec<CLine>> {
        c::write::write_one(&self.module, &*self.syntax, index)
    }

    /// It was read from `text`. From now on its places are those in what that was made from.
    fn relocate(&mut self, text: &Rewritten) {
        for function in &mut self.module.functions {
            function.relocate(|offset| text.offset_in_source(offset as usize) as u32);
        }
        for repair in self.reading.repairs.iter_mut() {
            repair.offset = text.offset_in_source(repair.offset);
        }
        if let Some(mended) = &mut self.reading.mended {
            mended.relocate(text);
        }
        for pragma in &mut self.reading.pragmas {
            pragma.offset = text.offset_in_source(pragma.offset);
            pragma.loop_offset = text.offset_in_source(pragma.loop_offset);
        }
    }
}

/// All but the function bodies, if `source` is LLVM IR that seems to need no repair.
#[cfg(feature = "cli")]
pub fn outline(source: &str) -> Option<Outline<'_>> {
    if source.len() > LARGEST_SOURCE || spirv::is_assembly(source) || !llvm::is_ir(source) {
        return None;
    }
    // Each goes through the whole text.
    std::thread::scope(|scope| {
        let is_clean = std::thread::Builder::new().spawn_scoped(scope, || paste::is_clean(source));
        let outline = Outline::read(source).ok().filter(Outline::is_sound);
        outline.filter(|_| is_clean.is_ok_and(|thread| thread.join().unwrap_or(false)))
    })
}

fn read_language(source: &str) -> Result<Program> {
    if spirv::is_assembly(source) {
        spirv::read(source)
    } else if llvm::is_ir(source) {
        llvm::read_forgivingly(source)
    } else {
        // Mending would make C of some programs in other languages.
        c::read(source).or_else(|error| match paste::advice(&c::without_prose(source)) {
            Some(advice) => Err(advice),
            None => c::mend(source, error),
        })
    }
}

/// The share of `edge` among `weights`, which are numbers, one for each edge of `branch`.
fn share_of<'a>(
    branch: &InstData,
    edge: Edge,
    weights: impl Iterator<Item = &'a str>,
) -> Option<f64> {
    let weights: Vec<f64> =
        weights.map(|weight| weight.parse::<u32>().ok().map(f64::from)).collect::<Option<_>>()?;
    let own = weights.get(branch.edges.iter().position(|&other| other == edge)?)?;
    Some(own / weights.iter().sum::<f64>())
}

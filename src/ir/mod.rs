//! The core IR: SSA functions in arenas with typed ids.
//!
//! It knows no syntax, no loops and no pictures. Every change is an [`Edit`] in the function's
//! journal, so any change can be undone, replayed and shown.

pub mod arithmetic;
mod build;
mod change;
mod constant;
mod data_layout;
mod edit;
mod entities;
mod function;
mod language;
mod lines;
mod module;
mod name;
mod opcode;
mod pool;
mod promise;
mod shapes;
mod source_types;
#[cfg(test)]
mod tests;
mod types;
mod verify;

pub use constant::{Constant, Expression, Typed};
pub use data_layout::{DataLayout, PointerLayout};
pub use edit::{Edit, Mark};
pub use entities::*;
pub use function::{Function, Param, ParamAttributes, ValueRange};
pub use language::{Language, Obstacle, Piece, Printer, Rules};
pub use lines::Lines;
pub use module::{Environment, Global, Module, Port};
pub use name::Name;
pub use opcode::*;
pub use promise::{Change, Fate, PromiseTable, Rule};
pub use shapes::{DEEPEST_TYPE, Shape, Shapes};
pub use source_types::{Extent, Field, SourceKind, SourceType, SourceTypes};
pub use types::{FloatKind, Type, TypeKind};
pub use verify::{Dominance, Invariant, Violation, verify_blocks};

pub type Map<K, V> = rustc_hash::FxHashMap<K, V>;
pub type Set<T> = rustc_hash::FxHashSet<T>;

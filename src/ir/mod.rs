//! The core IR: functions in static single assignment form (SSA), in arenas with typed ids.
//!
//! In SSA form each value has one definition, and a *phi* chooses among values where paths meet (Cytron
//! and others, "Efficiently Computing Static Single Assignment Form and the Control Dependence Graph", 1991).
//!
//! ```text
//! i = 0;                   entry:  jump loop                          edge e0
//! do i++;                  loop:   i = phi [e0: 0], [e1: next]
//! while (i < n);                   next = add i, 1
//!                                  more = compare next < n
//!                                  branch more, loop, exit            edges e1, e2
//! ```
//!
//! Here `loop` is a [`Block`], each line an [`Inst`], and `next` a [`Value`]. A phi's input names an
//! [`Edge`], not a block, so it travels with the edge when that is moved.
//!
//! The IR knows no syntax, no loops and no pictures. Every change is an [`Edit`] in the function's
//! journal, so any change can be undone, replayed and shown.

pub mod arithmetic;
mod build;
mod change;
mod constant;
mod data_layout;
mod debug;
mod edit;
mod entities;
mod function;
mod language;
mod lineage;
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
mod variables;
mod verify;

pub use constant::{Constant, Expression, Typed};
pub use data_layout::{DataLayout, PointerLayout};
pub use debug::{DebugInfo, Location};
pub use edit::{Edit, Mark};
pub use entities::*;
pub use function::{Function, Param, ParamAttributes, ValueRange};
pub use language::{Language, Obstacle, Piece, Printer, Rules};
pub use lineage::Lineage;
pub use lines::Lines;
pub use module::{Environment, Global, Module, Port, Prototype};
pub use name::Name;
pub use opcode::*;
pub use pool::Plain;
pub use promise::{Change, Fate, PromiseTable, Rule};
pub use shapes::{DEEPEST_TYPE, Shape, Shapes};
pub use source_types::*;
pub use types::{FloatKind, Type, TypeKind};
pub use variables::{SourceVariable, Variables};
pub use verify::{Dominance, Invariant, Violation, verify_blocks, verify_ssa};

pub type Map<K, V> = rustc_hash::FxHashMap<K, V>;
pub type Set<T> = rustc_hash::FxHashSet<T>;
/// A bit for each block of a function.
pub type BlockSet = cranelift_entity::EntitySet<Block>;

//! Runs a function of the core IR, and compares two.
//!
//! The machine never guesses: what it cannot run, it names. It tracks poison, reports undefined
//! behaviour where it happens, and knows which values came from a choice that the language leaves
//! open, so that a comparison can make allowance for them.
//!
//! `execute` says what each instruction means. `quick` runs the usual cases of the usual ones, from the
//! form that `code` has translated them to, and leaves the rest to it.

mod arrays;
mod cache;
mod calls;
pub mod check;
mod code;
mod constants;
mod contents;
mod events;
mod execute;
mod fill;
mod floats;
mod glsl;
mod input;
mod intrinsics;
mod library;
mod limits;
mod machine;
mod memory;
mod naming;
mod observe;
mod ports;
mod printf;
mod quick;
mod registers;
mod shader;
mod shapes;
mod strings;
mod value;

pub use arrays::{CellAccess, Footsteps, ShownArray};
pub use cache::{Cache, CacheShape};
pub use code::Executable;
pub use contents::Contents;
pub use input::Input;
pub use limits::Limits;
pub use machine::{End, Machine};
pub use observe::{Counts, Visit};
pub use value::Halt;

//! Runs a function of the core IR, and compares two.
//!
//! The machine never guesses: what it cannot run, it names. It tracks poison, reports undefined
//! behaviour where it happens, and knows which values came from a choice that the language leaves
//! open, so that a comparison can make allowance for them.

mod calls;
pub mod check;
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
mod scalar;
mod shader;
mod shapes;
mod strings;
mod value;

pub use contents::Contents;
pub use input::Input;
pub use limits::Limits;
pub use machine::{End, Machine};
pub use observe::{Counts, Visit};
pub use value::Halt;

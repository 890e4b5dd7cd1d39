//! Runs a function of the core IR, and compares two.
//!
//! The machine never guesses: what it cannot run, it names. It tracks poison, reports undefined
//! behaviour where it happens, and knows which values came from a choice that the language leaves
//! open, so that a comparison can make allowance for them.

mod calls;
pub mod check;
mod constants;
mod execute;
mod floats;
mod glsl;
mod input;
mod intrinsics;
mod library;
mod machine;
mod memory;
mod observe;
mod ports;
mod printf;
mod shader;
mod shapes;
mod strings;
mod value;

pub use input::Input;
pub use machine::{End, Machine, STEP_LIMIT, Settings};
pub use observe::{Counts, Visit};
pub use value::Halt;

//! The cloner, the canonical forms, one module per transform, and the table of passes.

mod cloner;
mod context;
mod copy_loop;
mod driver;
mod lcssa;
mod legality;
mod passes;
mod peel;
mod pipeline;
mod reconnect;
mod restructure;
mod simplify;
mod site;
mod split_edges;
mod ssa;
mod unroll;

pub use driver::{Driver, GROWTH_LIMIT, Options};
pub use passes::{PASSES, Pass};
pub use pipeline::{Invocation, parse_pipeline};

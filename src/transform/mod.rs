//! The cloner, the canonical forms, one module per transform, and the table of passes.

mod builder;
mod cleanup;
mod clone;
mod cloner;
mod condition;
mod context;
mod copy_loop;
mod counting;
mod driver;
mod fold;
mod idle_phis;
mod jam;
mod lcssa;
mod legality;
mod licm;
mod mem2reg;
mod passes;
mod peel;
mod pipeline;
mod promises;
mod reconnect;
mod remainder;
mod restructure;
mod rotate;
mod simplify;
mod site;
mod split;
mod split_edges;
mod ssa;
mod twins;
mod unroll;
mod unswitch;
mod version;

pub use cloner::Pattern;
#[cfg(feature = "cli")]
pub use driver::UNHINDERED_GROWTH;
pub use driver::{Driver, GROWTH_LIMIT, Options, STEP_LIMIT};
pub use passes::{PASSES, Pass};
pub use pipeline::{Invocation, parse_pipeline};

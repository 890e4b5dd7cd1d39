//! What the passes that reorder iterations are built from (Allen and Kennedy, *Optimizing Compilers for
//! Modern Architectures*; Wolf and Lam, "A Loop Transformation Theory and an Algorithm to Maximize
//! Parallelism", 1991).
//!
//! Such a pass leaves the body alone, and changes how the loops around it count:
//!
//! | Step | Files |
//! |---|---|
//! | Give each loop the form of a `for` | `band.rs`, through `unrotate.rs`, `entry.rs` and `derived.rs` |
//! | Bring two loops that follow each other together | `neighbours/` |
//! | Read its range, in whole numbers | `for_loop.rs`, `read.rs`, `expr.rs` |
//! | Ask whether the new order is legal, and draw it | `legality.rs`, `columns.rs`, `reduction.rs`, `sketch.rs`, `space.rs` |
//! | Work out the new ranges | `projection.rs` |
//! | Find types that hold them | `intervals.rs`, `room.rs` |
//! | Write them | `recount.rs`, `write.rs` |

mod band;
mod columns;
mod derived;
mod entry;
mod expr;
mod for_loop;
mod intervals;
pub mod legality;
pub mod narrate;
mod neighbours;
mod projection;
mod read;
mod recount;
pub mod reduction;
mod room;
pub mod sketch;
pub mod space;
pub mod statement_graph;
mod unrotate;
mod write;

pub use band::{
    Band, Form, children, imperfection, normalise, only_child_chain, require_pair, uses_after,
};
pub use columns::{ByColumns, helpful_skew};
pub use expr::Expr;
pub use for_loop::{Control, ForLoop, Range, input, loop_at, only_test};
pub use narrate::{ARE_FOR_LOOPS, IS_PERFECT, READ_RANGES, not_convex, runs};
pub use neighbours::Neighbours;
pub use projection::{Polyhedron, hull};
pub use recount::Recount;
pub use room::{NewLoop, make_room};

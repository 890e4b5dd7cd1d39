//! The transforms. Each folder uses only those below it in this list.
//!
//! | Folder | Holds |
//! |---|---|
//! | `driver/` | the table of passes, the parser for pipelines, and the loop that runs them |
//! | `nest/` | what the passes that reorder iterations share: ranges, legality and its picture |
//! | `passes/` | one folder for each transform: its algorithm, and its words in `narrate.rs` |
//! | `prepare/` | the passes that the others run first, to bring a loop into canonical form |
//! | `toolkit/` | what passes are built from, the cloner above all |

mod driver;
mod nest;
mod passes;
mod prepare;
mod toolkit;

pub use driver::*;
pub use passes::deps::Survey;
pub use toolkit::Pattern;

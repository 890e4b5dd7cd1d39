//! What passes are built from.
//!
//! A pass gets an [`Editor`], through which it reads and changes one function, and a [`Report`], to
//! which it says what it does. A function that takes no report neither refuses nor makes a step.

mod bound;
mod builder;
mod cause;
mod checks;
mod cloner;
mod condition;
pub mod decided;
mod editor;
mod fold;
mod guard;
mod hand_over;
mod live_outs;
mod narrate;
mod promises;
mod remainder;
mod report;
mod restructure;
pub mod simplify;
mod split_edges;
mod ssa;
mod straighten;
mod trip_count;
mod update_area;

pub use bound::{Bound, Counter, tested_counters};
pub use builder::{Builder, Frozen};
pub use cause::Cause;
pub use checks::*;
pub use cloner::{Cloner, Pattern, Remapping, Version};
pub use condition::{available_in, find_value, make_condition, substitute};
pub use editor::{Editor, Request};
pub use fold::{decide, fold_branches, known_outcomes, outcome, take_only};
pub use guard::{Entries, Guard, copy_behind};
pub use hand_over::{HandOver, HandedOver, OldTest, retire_countdowns};
pub use live_outs::{LiveOut, live_outs, live_outs_among};
pub use promises::{
    forget_subscripts, merge_equal, note_merged, note_speculated, revise_loop_hints,
};
pub use remainder::Remainder;
pub use report::{PassResult, Report, Stop};
pub use restructure::restructure;
pub use split_edges::{split_edges, split_entry};
pub use ssa::{SsaUpdater, Variable, create_phi_value, recompute};
pub use straighten::absorb_successors;
pub use trip_count::{
    Limit, Rounds, TripCount, compute_trip_count, constant_trip_count, count_all_but_last,
    exit_conditions, find_exit_test,
};
pub use update_area::{UpdateArea, conclude};

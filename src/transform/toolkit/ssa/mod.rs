//! Repairing SSA form, after a value has gained definitions or lost its dominance.

mod reconnect;
mod updater;

pub use reconnect::{recompute, reconnect, reconnect_bypassed};
pub use updater::{SsaUpdater, Variable, create_phi_value};

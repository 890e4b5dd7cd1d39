//! The transforms. In each folder, `mod.rs` has the algorithm and `narrate.rs` what it says.

pub mod cleanup;
pub mod clone;
pub mod jam;
pub mod peel;
pub mod rotate;
pub mod split;
pub mod unroll;
pub mod unswitch;
pub mod version;

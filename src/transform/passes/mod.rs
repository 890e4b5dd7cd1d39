//! The transforms. In each folder, `mod.rs` has the algorithm and `narrate.rs` what it says.

pub mod cleanup;
pub mod clone;
pub mod gvn;
pub mod indvars;
pub mod jam;
pub mod payoff;
pub mod peel;
pub mod promote;
pub mod rotate;
pub mod split;
pub mod strength;
pub mod unroll;
pub mod unswitch;
pub mod version;
pub mod distribute;
pub mod fuse;
pub mod interchange;
pub mod reverse;
pub mod skew;
pub mod tile;

//! The transforms. In each folder, `mod.rs` has the algorithm and `narrate.rs` what it says.

pub mod cleanup;
pub mod clone;
pub mod deps;
pub mod distribute;
pub mod dominators;
pub mod find_loops;
pub mod fuse;
pub mod gvn;
pub mod indvars;
pub mod interchange;
pub mod jam;
pub mod payoff;
pub mod peel;
pub mod promote;
pub mod reverse;
pub mod rotate;
pub mod skew;
pub mod split;
pub mod strength;
pub mod tile;
pub mod unroll;
pub mod unswitch;
pub mod version;

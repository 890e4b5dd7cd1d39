//! The phases with which every transform that copies a loop begins.

use super::context::{Context, PassResult};
use super::lcssa::{StrayDebugUses, close_ssa};
use super::legality::check_copyable;
use super::site::Site;
use crate::analysis::Loop;

/// Checks that the loop can be copied and that all edges into its header can move. `goal` is one
/// sentence on what the transform is for.
pub fn check(context: &mut Context, id: Loop, goal: &str) -> PassResult {
    let edges = context.function[context.header(id)].incoming.clone();
    check_copyable(context, &context.area_of(id), &edges, goal)
}

/// Closes the SSA of a loop in canonical form, and marks out the place to work in.
pub fn close(context: &mut Context, id: Loop) -> Site {
    let region = context.area_of(id);
    close_ssa(context, id, &region, StrayDebugUses::Poison);
    Site::of_loop(context, id, region)
}

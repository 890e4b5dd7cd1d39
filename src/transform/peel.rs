//! `peel`: the first iterations as straight copies ahead of the loop.

use super::cloner::Remapping;
use super::context::{Context, PassResult};
use super::copy_loop::{LoopCopy, copy_loop};
use crate::analysis::Loop;

pub fn peel(context: &mut Context, id: Loop, count: u32) -> PassResult {
    let plan = LoopCopy {
        tag: "peel",
        copies: count,
        goal: "Peeling runs a loop’s first iterations as straight copies of its body, ahead of the loop.",
        // Control enters the first copy, and each copy goes on to the next instead of repeating.
        remapping: |entering, back| Remapping { incoming: entering, original: vec![], copy: back },
    };
    copy_loop(context, id, &plan)
}

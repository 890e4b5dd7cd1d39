//! `unroll`: several copies of the body in one loop, each with its own exit test.

use super::cloner::Remapping;
use super::context::{Context, PassResult};
use super::copy_loop::{LoopCopy, copy_loop};
use crate::analysis::Loop;

pub fn unroll(context: &mut Context, id: Loop, count: u32) -> PassResult {
    if count == 1 {
        context.notes.push("A loop holds one copy of its body already.".into());
        return Ok(());
    }
    let plan = LoopCopy {
        tag: "unroll",
        copies: count - 1,
        goal: "Unrolling chains copies of a loop’s body, so that one trip around it does several iterations.",
        // The original goes on to the first copy, and the last copy comes back to the original.
        remapping: |_, back| Remapping { incoming: vec![], original: back.clone(), copy: back },
    };
    copy_loop(context, id, &plan)
}

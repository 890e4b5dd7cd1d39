//! What `clone` tells the reader.

use super::{BadEdge, EdgeName};
use crate::error::suggestion;
use crate::ir::{Block, Function};
use crate::trace::RefusalClass::Illegal;
use crate::trace::{Mention, Refusal, listed};

pub const CONDITION_IS_UNUSED: &str = "`on` is not used: edges lead to the copy already.";
pub const ACHIEVED: &str =
    "The copy does what the original does, so it does not matter which of them control is in.";

pub fn no_such_block(function: &Function, name: &str) -> Refusal {
    let hint = suggestion(name, function.blocks().map(|block| function[block].name.to_string()));
    Refusal::new(Illegal, "bad-block", format!("the function has no block `{name}`{hint}"))
}

pub fn unreachable_copy(function: &Function, block: Block) -> Refusal {
    let message = format!("no edge can lead to a copy of {}", block.mention(function));
    Refusal::new(Illegal, "bad-block", message).at([block])
}

pub fn bad_edge(EdgeName { from, to }: &EdgeName, set: &str, fault: BadEdge) -> Refusal {
    let fault = match fault {
        BadEdge::Missing => "does not exist",
        BadEdge::EndsOutside => "ends outside the blocks, where there is no copy to send it to",
        BadEdge::StartsInside => "starts inside the blocks, so it belongs in `original` or `copy`",
        BadEdge::StartsOutside => "starts outside the blocks, so it belongs in `incoming`",
    };
    Refusal::new(Illegal, "bad-edge", format!("the edge `{from}:{to}` in `{set}` {fault}"))
}

pub fn no_one_entry(function: &Function, entries: &[Block]) -> Refusal {
    let message = format!(
        "no edge is sent to the copy, and no one branch can choose it: control enters at {}",
        listed(function, entries)
    );
    Refusal::new(Illegal, "bad-edge", message).at(entries)
}

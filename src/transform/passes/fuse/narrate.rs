//! What `fuse` tells the reader.

use crate::ir::{Block, Function};
use crate::trace::RefusalClass::Unsupported;
use crate::trace::{Caption, Mention, NewLayout, NewOrder, Phase, Refusal, Tone, counted};
use crate::transform::nest::ForLoop;
use crate::transform::nest::legality::{Remedy, Words};

const UPSTREAM: &str = "LLVM: LoopFuser::performFusion";
pub const CHAIN: Phase =
    Phase::new("chain-bodies", UPSTREAM).leaving_analyses_stale().laid_out_anew(NewLayout::Before);
pub const GATHER_PHIS: Phase = Phase::new("gather-phis", UPSTREAM);

pub const GOAL: &str = "Fusion makes one loop of two that make the same trips.";
pub const RULE: &str = "Fused, the second loop no longer waits for the first to end.";
pub const ROWS: &str = "the two loops";
pub const ACHIEVED: &str = "One loop does the work of two, with one test for each iteration. What the first body loads or stores is still at hand when the second wants it.";
pub const WORDS: Words =
    Words { doing: "fusing", anyway: "fuse them anyway", done: "the loops were fused" };

pub fn new_order() -> NewOrder {
    NewOrder { title: "Fused".into(), description: "The iterations run column by column." }
}

// Refusals.

/// The first makes `more` trips more, if that is known.
pub fn uneven_trips(function: &Function, headers: [Block; 2], more: Option<i128>) -> Refusal {
    let refusal = |message: String| Refusal::new(Unsupported, "uneven-trips", message).at(headers);
    let Some(more) = more else {
        return refusal("their trip counts differ, or are not known to be equal".into());
    };
    let (which, pass) = match more > 0 {
        true => ("first", format!("peel<count={more}>")),
        false => {
            ("second", format!("peel<count={};last;loop={}>", -more, function[headers[1]].name))
        }
    };
    let message =
        format!("the {which} makes {} more", counted(more.unsigned_abs() as usize, "trip"));
    Remedy::new(pass, "line them up").added_to(refusal(message))
}

pub fn head_start(lag: i128) -> Remedy {
    Remedy::new(format!("peel<count={lag}>"), "give the first loop a head start")
}

// Steps.

pub fn chained(function: &Function, [first, second]: [&ForLoop; 2]) -> Caption {
    let text = format!(
        "The first body no longer goes back, but on to {}, whose test is not needed any more. The second body goes back to {}, and that now leaves for the second loop's exit.",
        second.control.header.mention(function),
        first.control.header.mention(function)
    );
    Caption::new("Chain the bodies", text)
        .showing([first.control.back, second.control.back, first.control.leave], Tone::Subject)
}

pub fn gathered(function: &Function, [first, _]: [&ForLoop; 2], shares_counter: bool) -> Caption {
    let mut text = format!(
        "{} is the only header now, so the phis of both loops stand there.",
        first.control.header.mention(function)
    );
    if shares_counter {
        text += &format!(
            " The two counters take the same values, so {} serves both bodies.",
            first.counter.mention(function)
        );
    }
    Caption::new("Gather the phis", text)
}

//! What `fuse` tells the reader.

use crate::ir::{Block, Function, Inst, Value};
use crate::trace::RefusalClass::{NoCandidate, Unproven, Unsupported};
use crate::trace::{Caption, Mention, NewLayout, NewOrder, Phase, Refusal, Tone, counted, listed};
use crate::transform::nest::legality::{Remedy, Words};
use crate::transform::nest::{ForLoop, runs};
use crate::transform::toolkit::Editor;

const UPSTREAM: &str = "LLVM: LoopFuser::performFusion";
pub const CLEAR: Phase = Phase::new("clear-the-way", "LLVM: LoopFuser::movePreheaderInsts");
pub const CHAIN: Phase =
    Phase::new("chain-bodies", UPSTREAM).leaving_analyses_stale().laid_out_anew(NewLayout::Before);
pub const GATHER_PHIS: Phase = Phase::new("gather-phis", UPSTREAM);

pub const RULE: &str = "Fused, the second loop no longer waits for the first to end.";
pub const ROWS: &str = "the two loops";
pub const ACHIEVED: &str = "One loop does the work of two, with one test for each iteration. What the first body loads or stores is still at hand when the second wants it.";
pub const WORDS: Words =
    Words { doing: "fusing", anyway: "fuse them anyway", done: "the loops were fused" };

pub fn new_order() -> NewOrder {
    NewOrder { title: "Fused".into(), description: "The iterations run column by column." }
}

// Refusals.

pub fn no_next_loop(header: Block) -> Refusal {
    Refusal::new(NoCandidate, "no-next-loop", "no loop comes after this one at its level")
        .at([header])
}

pub fn not_adjacent(headers: [Block; 2]) -> Refusal {
    Refusal::new(
        Unsupported,
        "not-adjacent",
        "a branch lies between the two loops, or goes around one of them",
    )
    .at(headers)
}

pub fn in_the_way(editor: &Editor, inst: Inst) -> Refusal {
    let message =
        format!("{} lies between the loops, and can pass neither of them", editor.describe(inst));
    Refusal::new(Unproven, "code-between", message).at([inst])
}

pub fn needs_result(function: &Function, value: Value) -> Refusal {
    let message = format!(
        "the second loop uses {}, which is known only when the first has ended",
        value.mention(function)
    );
    Refusal::new(Unproven, "carried-value", message).at(function.defining_inst(value))
}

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

pub fn read_ranges(editor: &Editor, pair: [&ForLoop; 2]) -> Caption {
    let [first, second] = pair.map(|own| runs(editor, &own.range, &[]));
    let text = format!(
        "Fusion makes one loop of two that make the same trips. In the first, {first}. In the second, {second}."
    );
    Caption::new("Read the ranges", text).showing(pair.map(|own| own.control.header), Tone::Subject)
}

pub fn cleared(function: &Function, up: &[Inst], down: &[Inst]) -> Caption {
    let mut text = "Nothing can stay between the loops.".to_string();
    for (insts, place) in [(up, "above the first"), (down, "below the second")] {
        if !insts.is_empty() {
            text += &format!(" Now {place}: {}.", listed(function, insts));
        }
    }
    Caption::new("Clear the way", text)
}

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

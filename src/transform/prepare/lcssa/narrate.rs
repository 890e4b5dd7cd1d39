//! What closing SSA tells the reader.

use super::Closed;
use crate::analysis::Area;
use crate::ir::{Function, Inst, Value};
use crate::trace::{Caption, Chapter, Mention, Narration, Phase, Tone, counted, listed};

pub const CLOSE_SSA: Phase =
    Phase::new("close-ssa", "ART: ConstructSubgraphClosedSSA; LLVM: formLCSSA")
        .in_chapter(Chapter::Prepare)
        .by("value");

pub fn recomputed(function: &Function, values: &[Value]) -> String {
    format!(
        "No phi may carry {}, so each use after the loop computes it again.",
        listed(function, values)
    )
}

pub fn closed_value(function: &Function, value: Value, user: Inst, slot: usize) -> Narration {
    let text = format!(
        "{} is defined in the loop and used in {}, outside it. That use now reads {} instead.",
        value.mention(function),
        function.block_of(user).mention(function),
        function[user].operands[slot].value.mention(function),
    );
    Narration::from(text).showing(function.defining_inst(value), Tone::Subject)
}

pub fn closed(
    function: &Function,
    area: &Area,
    closed: &Closed,
    computed_again: &[Value],
) -> Caption {
    let (title, mut text) = match closed.values.len() {
        0 => ("Look for live-outs".into(), nothing_to_close(function, area)),
        count => (
            format!("Close SSA over {}", counted(count, "live-out")),
            what_was_closed(function, closed),
        ),
    };
    if !computed_again.is_empty() {
        text = format!("{} {text}", recomputed(function, computed_again));
    }
    let definitions = closed.values.iter().filter_map(|&value| function.defining_inst(value));
    Caption::new(title, text).showing(definitions, Tone::Subject)
}

fn nothing_to_close(function: &Function, area: &Area) -> String {
    let is_inside = |value| function.defining_block(value).is_some_and(|home| area.contains(home));
    let closes = |&phi: &Inst| function[phi].inputs().any(|(_, input)| is_inside(input));
    let closing =
        Vec::from_iter(area.fringe().iter().flat_map(|&exit| function.phis(exit)).filter(closes));
    if closing.is_empty() {
        return "No value that the loop defines is used after it, so there is nothing to close."
            .into();
    }
    format!(
        "What the loop computes already leaves it only through phis in its exits ({}), so its SSA is closed.",
        listed(function, closing)
    )
}

fn what_was_closed(function: &Function, Closed { values, phis }: &Closed) -> String {
    let verb = if values.len() == 1 { "is" } else { "are" };
    let phis =
        if phis.is_empty() { String::new() } else { format!(" ({})", listed(function, phis)) };
    format!(
        "{} {verb} live out: defined in the loop and used after it. Such uses now go through phis in \
         the exits{phis}. When the loop gains another way out, only those phis need a new input; the \
         code after them need not change.",
        listed(function, values),
    )
}

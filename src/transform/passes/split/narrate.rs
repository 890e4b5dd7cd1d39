//! What splitting tells the reader.

use super::Point;
use crate::analysis::Loop;
use crate::analysis::induction::{ExitTest, Flip};
use crate::ir::{Block, Function};
use crate::trace::{Caption, Mention, Phase, Refusal, RefusalClass, Tone, counted};
use crate::transform::toolkit::Editor;

pub const FIND: Phase = Phase::new("find-flip", "SPIRV-Tools: LoopPeelingInfo");

pub const GOAL: &str =
    "Splitting shares a loop’s iterations between a copy, which runs first, and the original.";
pub const RUNS_UNTIL_THE_FLIP: &str = "The first loop is to run until the flip.";

pub fn too_few_trips(test: &ExitTest, trips: u128) -> Refusal {
    let message = format!("it makes only {}", counted(trips as usize, "trip"));
    Refusal::new(RefusalClass::NoCandidate, "too-few-trips", message).at([test.leave])
}

pub fn no_flip(header: Block) -> Refusal {
    let message =
        "no branch within the loop compares a counter with a value that it passes on the way";
    Refusal::new(RefusalClass::NoCandidate, "no-flip", message).at([header])
}

pub fn stops_early(count: u32) -> String {
    format!("The first loop is to stop {} early.", counted(count as usize, "iteration"))
}

pub fn found_flip(editor: &Editor, id: Loop, flip: &Flip) -> Caption {
    let until = if flip.is_final {
        "from then on"
    } else {
        "in the next iteration, though it may flip back"
    };
    let text = format!(
        "In iteration k, counted from 0, {} is {} for as long as `{}`. It is {} {until}.",
        flip.compare.mention(editor.function),
        flip.at_first,
        flip.comparison.show(&editor.induction(id)),
        !flip.at_first
    );
    Caption::new("Find where a condition flips", text).showing([flip.compare], Tone::Subject)
}

pub fn what_is_decided(point: &Point) -> &'static str {
    match point {
        Point::AfterFirst(_) => {
            "The trip count is known, so the exit test always passes in the first loop."
        }
        Point::BeforeLast(_) => "The first loop stops before its old test can fail.",
        Point::Flip(flip) if flip.is_final => {
            "The condition comes out one way in all of the first loop, and the other way in all of the second."
        }
        Point::Flip(_) => {
            "The condition comes out one way in all of the first loop. In the second it may change, and stays."
        }
    }
}

pub fn split(
    function: &Function,
    point: &Point,
    copy: Block,
    original: Block,
    has_retired: bool,
) -> String {
    let share = match *point {
        Point::AfterFirst(count) => format!("its first {}", counted(count as usize, "iteration")),
        Point::BeforeLast(count) => {
            format!("all but the last {}", counted(count as usize, "iteration"))
        }
        Point::Flip(_) => "the iterations before the flip".into(),
    };
    let (copy, original) = (copy.mention(function), original.mention(function));
    let mut text =
        format!("The copy at {copy} runs {share}, and the original at {original} runs the rest.");
    if has_retired {
        text += " The copy no longer tests its old countdown, so one subtraction replaces that.";
    }
    text
}

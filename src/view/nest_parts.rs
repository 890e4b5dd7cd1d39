//! Which blocks are a nest's Fore, Sub and Aft.
//!
//! Other tones last for one step. These stay until the pass ends, and copies inherit them, so that
//! the eye can follow each part to its new place.

use super::Frame;
use crate::ir::{Block, Edit, Function, Map};
use crate::trace::{Place, Step, Tone};

pub fn part_name(tone: Tone) -> Option<&'static str> {
    match tone {
        Tone::Fore => Some("Fore"),
        Tone::Sub => Some("Sub"),
        Tone::Aft => Some("Aft"),
        _ => None,
    }
}

pub fn nest_parts(function: &Function, frame: &Frame) -> Map<Block, Tone> {
    let told = frame.step.filter(|_| frame.narration.is_some());
    let steps = told.map_or(&[][..], |(run, index)| &run.steps[..=index]);
    let Some(step) = steps.iter().rfind(|step| painted(step).next().is_some()) else {
        return Map::default();
    };
    let mut parts: Map<Block, Tone> = painted(step).collect();
    for &edit in function.edits(step.edits.end.min(frame.edits.end)..frame.edits.end) {
        if let Edit::InsertBlock { block, .. } = edit
            && let Some(&part) =
                function[block].origin.and_then(|origin| parts.get(&origin.original))
        {
            parts.insert(block, part);
        }
    }
    parts
}

fn painted(step: &Step) -> impl Iterator<Item = (Block, Tone)> {
    step.narration.highlights.iter().filter_map(|&(place, tone)| match place {
        Place::Block(block) if part_name(tone).is_some() => Some((block, tone)),
        _ => None,
    })
}

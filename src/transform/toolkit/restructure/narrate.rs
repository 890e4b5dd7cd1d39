//! What restructuring tells the reader.

use std::cmp::Reverse;

use super::Mended;
use crate::analysis::structure::Flaw;
use crate::ir::{Block, Function, Opcode, Set};
use crate::sort::Sort;
use crate::trace::{Caption, Mention, Narration, Phase, Refusal, RefusalClass, Tone, listed};

pub const RESTRUCTURE: Phase =
    Phase::new("restructure", "SPIRV-Tools: UpdateLoopMergeInst, MergeReturnPass").by("change");

/// The parts tell every change. The step tells as many as fit in this many bytes.
const LONGEST_SUMMARY: usize = 360;

/// How much there is to learn from a change, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Interest {
    Routine,
    OwnBlock,
    Marked,
    Wrapped,
    Looped,
    Forwarded,
}

impl Mended {
    pub(super) fn narrate(&self, function: &Function) -> Narration {
        Narration::from(self.sentence(function)).showing([self.subject()], Tone::Subject)
    }

    fn sentence(&self, function: &Function) -> String {
        let name = |block: &Block| block.mention(function);
        match self {
            Self::DroppedMerge { header, has_lost_loop: true } => {
                format!("{} heads no loop, so it loses its `OpLoopMerge`.", name(header))
            }
            Self::DroppedMerge { header, .. } => {
                format!("The merge instruction of {} no longer fits, and is dropped.", name(header))
            }
            Self::OwnMerge { header, shared, own } => format!(
                "{} no longer dominates {}, and so gets a merge block of its own, {}.",
                name(header),
                name(shared),
                name(own)
            ),
            Self::OwnLatch(latch) => {
                format!("A loop needs one latch of its own, which is now {}.", name(latch))
            }
            Self::MarkedLoop { header, merge, latch } => format!(
                "{} now heads a loop, with the merge block {} and the continue target {}.",
                name(header),
                name(merge),
                name(latch)
            ),
            Self::MovedContinue { header, target } => format!(
                "A continue target must lead straight to the back edge, so that of {} is now {}.",
                name(header),
                name(target)
            ),
            Self::SplitHeader(lower) => {
                format!(
                    "A loop header cannot head a selection too, so its branch moves to {}.",
                    name(lower)
                )
            }
            Self::MarkedSelection { header, merge } => {
                format!(
                    "The branch in {} now heads a selection, which ends at {}.",
                    name(header),
                    name(merge)
                )
            }
            Self::Wrapped { header, merge } => format!(
                "A `continue` or `break` to {} has lost its loop, so {} opens a switch with no cases to break out of.",
                name(merge),
                name(header)
            ),
            Self::Looped { header, merge } => format!(
                "Only a loop’s `break` gets past a switch, so for the one to {}, {} heads a loop that runs once.",
                name(merge),
                name(header)
            ),
            Self::OwnCase { switch, target, case } => format!(
                "{} cannot be a case of {} itself, so {} leads there.",
                name(target),
                name(switch),
                name(case)
            ),
            Self::Forwarded { header, merge, targets } => format!(
                "A branch may not break out of {} and go further in one jump. So every way out now meets in {}, where flags choose among {}.",
                name(header),
                name(merge),
                listed(function, targets)
            ),
        }
    }

    /// The block to point at.
    fn subject(&self) -> Block {
        match *self {
            Self::DroppedMerge { header, .. }
            | Self::MarkedLoop { header, .. }
            | Self::MarkedSelection { header, .. }
            | Self::Wrapped { header, .. }
            | Self::Looped { header, .. } => header,
            Self::OwnMerge { own: block, .. }
            | Self::OwnLatch(block)
            | Self::MovedContinue { target: block, .. }
            | Self::SplitHeader(block)
            | Self::OwnCase { case: block, .. }
            | Self::Forwarded { merge: block, .. } => block,
        }
    }

    fn interest(&self) -> Interest {
        match self {
            Self::Forwarded { .. } => Interest::Forwarded,
            Self::Looped { .. } => Interest::Looped,
            Self::Wrapped { .. } => Interest::Wrapped,
            Self::MarkedSelection { .. } | Self::MarkedLoop { .. } => Interest::Marked,
            Self::OwnMerge { .. } | Self::MovedContinue { .. } => Interest::OwnBlock,
            _ => Interest::Routine,
        }
    }

    /// Whether its construct has since made way for a stronger one.
    fn is_superseded(&self, function: &Function) -> bool {
        let header = self.subject();
        match self.interest() {
            Interest::Marked => {
                let is_wrapper = function.outgoing(header).len() == 1
                    && function.continue_target(header).is_none();
                function.merge_inst(header).is_none() || is_wrapper
            }
            Interest::Wrapped => !function.ends_in(header, Opcode::Switch),
            _ => false,
        }
    }
}

pub fn summary(function: &Function, changes: &[Mended]) -> Caption {
    // Copies repeat each other, so one change of each kind will do.
    let mut seen = Set::default();
    let is_told =
        |change: &&Mended| !change.is_superseded(function) && seen.insert(change.interest());
    let mut told = Vec::from_iter(changes.iter().filter(is_told));
    told.order_by_key(|change| Reverse(change.interest()));
    let mut text = "A shader’s control flow must nest.".to_string();
    for (index, change) in told.iter().enumerate() {
        let sentence = change.sentence(function);
        if index == 0 || text.len() + sentence.len() < LONGEST_SUMMARY {
            text += &format!(" {sentence}");
        }
    }
    Caption::new("Restore structured control flow", text)
        .showing(changes.iter().map(Mended::subject), Tone::Subject)
}

pub fn unstructured(function: &Function, flaw: Flaw) -> Refusal {
    let block = flaw.block(function);
    let message = format!(
        "the result cannot be structured at {}, because {}",
        block.mention(function),
        flaw.rule()
    );
    Refusal::new(RefusalClass::Illegal, "unstructured", message).at([block])
}

pub fn refused(refusal: &Refusal) -> Caption {
    Caption::new(
        "The result cannot be structured",
        format!("This is refused: {}.", refusal.message),
    )
    .showing(&refusal.evidence, Tone::Problem)
}

//! What versioning tells the reader.

use super::bounds::Inequality;
use super::overlap::{MOST_CHECKS, checked};
use crate::analysis::Loop;
use crate::analysis::induction::Polynomial;
use crate::analysis::ranges::Conflicts;
use crate::ir::{Block, Function, Inst, Value};
use crate::trace::RefusalClass::{NoCandidate, TooCostly, Unproven, Unsupported};
use crate::trace::{Caption, Mention, Phase, Refusal, Tone, counted, listed};
use crate::transform::toolkit::Editor;

pub const SUBSTITUTE: Phase = Phase::new("substitute", "LLVM: replaceLoopInvariantUses");
pub const READ_BEFORE: Phase = Phase::new("read-beforehand", "LLVM: LoopVersioningLICM");
pub const FIND_RANGES: Phase = Phase::new("find-ranges", "LLVM: RuntimePointerChecking");
pub const BUILD_CHECK: Phase = Phase::new("build-check", "LLVM: addRuntimeChecks");
pub const MARK_SCOPES: Phase = Phase::new("mark-scopes", "LLVM: annotateLoopWithNoAlias");

pub const GOAL: &str =
    "Versioning keeps two loops and chooses one at run time, so that each may assume something.";
pub const GOAL_OF_PAIR: &str =
    "One check will serve two loops, so that their fast copies still follow each other.";

// On a value.

pub fn substituted(function: &Function, value: Value) -> Caption {
    let is_truth = function[value].ty.int_bits() == Some(1);
    let known = if is_truth {
        "true in the copy, and false in the original"
    } else {
        "zero in the original"
    };
    let text = format!(
        "{} is {known}, so its uses there become constants. `cleanup` can fold what depends on them.",
        value.mention(function)
    );
    Caption::new("Use what each version knows", text)
}

pub fn versioned_on(function: &Function, condition: Value, copy: Block, original: Block) -> String {
    let (copy, original) = (copy.mention(function), original.mention(function));
    format!(
        "{} chooses between the loop at {copy} and the one at {original}.",
        condition.mention(function)
    )
}

// On rows.

pub fn no_size_matters(header: Block) -> Refusal {
    let message = "no run-time size decides whether a subscript stays within its row";
    Refusal::new(NoCandidate, "nothing-to-check", message).at([header])
}

pub fn built_row_check(
    editor: &Editor,
    id: Loop,
    conditions: &[Polynomial],
    fits: Value,
) -> Caption {
    let induction = editor.induction(id);
    let show = |Inequality { lesser, greater }| {
        format!("`{} ≤ {}`", induction.show(&lesser), induction.show(&greater))
    };
    let asked = Vec::from_iter(conditions.iter().map(Inequality::of).map(show));
    let text = format!(
        "An address here is only a number of bytes, so a subscript could run on into the next row. The first and last iterations show that none does if {}. {} is true then.",
        asked.join(" and "),
        fits.mention(editor.function)
    );
    Caption::new("Build the check on the rows", text)
}

pub fn versioned_on_rows(function: &Function, fast: Block, slow: Block) -> String {
    let (fast, slow) = (fast.mention(function), slow.mention(function));
    format!(
        "In the loop at {fast}, no subscript leaves its row. For other sizes, the one at {slow} runs."
    )
}

// On overlap.

pub fn logical_pointers(header: Block) -> Refusal {
    let message = "logical SPIR-V cannot compare pointers, or say that accesses do not overlap";
    Refusal::new(Unsupported, "logical-pointers", message).at([header])
}

pub fn nothing_overlaps(header: Block) -> Refusal {
    let message = "no write can overlap an access through another pointer";
    Refusal::new(NoCandidate, "nothing-to-check", message).at([header])
}

pub fn unknown_range(function: &Function, found: &Conflicts) -> Refusal {
    let access = found.unbounded[0].mention(function);
    let message = format!("the addresses of {access} do not follow a counter whose end is known");
    Refusal::new(Unproven, "unknown-range", message).at(&found.unbounded)
}

pub fn too_many_checks(pairs: usize, header: Block) -> Refusal {
    let message =
        format!("that takes {pairs} comparisons of ranges, and the limit is {MOST_CHECKS}");
    Refusal::new(TooCostly, "too-many-checks", message).at([header])
}

pub fn left_unchecked(function: &Function, found: &Conflicts) -> String {
    format!(
        "The check leaves out {}, whose addresses do not follow a counter.",
        listed(function, &found.unbounded)
    )
}

pub fn found_ranges(function: &Function, found: &Conflicts) -> Caption {
    let [first, second] = found.pairs[0].map(|index| found.ranges[index].base.mention(function));
    let text = format!(
        "Nothing says that {first} and {second} point to different memory, and the loop writes through one of them. \
         But each address moves by a fixed stride, so all that it covers is known before the loop. That leaves {} to check.",
        counted(found.pairs.len(), "pair")
    );
    let accesses = checked(found).flat_map(|(_, range)| &range.accesses).map(|access| access.inst);
    Caption::new("Find the ranges that may overlap", text).showing(accesses, Tone::Subject)
}

pub fn built_overlap_check(function: &Function, is_disjoint: Value, has_limits: bool) -> Caption {
    let mut text = format!(
        "A range is a start and a length in bytes, which comes from the trip count. Two ranges are apart \
         if each starts at least the other’s length ahead of it. {} is true if all are.",
        is_disjoint.mention(function)
    );
    if has_limits {
        text += " A count so large that a length could overflow fails the check.";
    }
    Caption::new("Build the overlap check", text)
}

pub fn marked() -> Caption {
    let text = "In the fast copy each range gets an alias scope, and each access lists the scopes that it \
                cannot touch. They are declared anew on every entry, because the check speaks of one run of the loop.";
    Caption::new("Mark the fast copy’s accesses", text)
}

pub fn versioned_on_overlap(function: &Function, fast: Block, slow: Block) -> String {
    let (fast, slow) = (fast.mention(function), slow.mention(function));
    format!(
        "Later passes may reorder the accesses of the copy at {fast}. When the arrays do overlap, the original at {slow} runs."
    )
}

pub fn read_before(function: &Function, loads: &[Inst]) -> Caption {
    let text = format!(
        "How far the accesses reach depends on {}, which a store in the loop might change. So it is read once before the loop, and the check will also show that no store gets there.",
        listed(function, loads)
    );
    Caption::new("Read the bound beforehand", text).showing(loads, Tone::Subject)
}

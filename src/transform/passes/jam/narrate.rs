//! What the jam tells the reader.

use super::fuse::Gathered;
use super::partition::Part;
use super::stages::Stages;
use crate::analysis::induction::ExitTest;
use crate::ir::{Block, Edge, Function, Inst};
use crate::trace::RefusalClass::{NoCandidate, Unproven, Unsupported};
use crate::trace::{Caption, Mention, NewLayout, Phase, Refusal, Tone, counted, listed};
use crate::transform::toolkit::Version;

const UPSTREAM: &str = "LLVM: UnrollAndJamLoop";
pub const PARTITION: Phase = Phase::new("partition", "LLVM: partitionLoopBlocks");
pub const DEPENDENCES: Phase = Phase::new("check-dependences", "LLVM: isSafeToUnrollAndJam");
pub const MOVE_OPERANDS: Phase =
    Phase::new("move-operands", "LLVM: moveHeaderPhiOperandsToForeBlocks");
/// It puts blocks in another order, and no one layout suits both.
pub const CHAIN_PARTS: Phase =
    Phase::new("chain-parts", UPSTREAM).leaving_analyses_stale().laid_out_anew(NewLayout::Before);
pub const GATHER_PHIS: Phase = Phase::new("gather-phis", UPSTREAM).by("phi");
pub const DROP_OUTER_LOOP: Phase = Phase::new("drop-outer-loop", UPSTREAM);

pub const GOAL: &str = "Unroll-and-jam unrolls an outer loop and fuses the copies of its inner loop, so that one inner iteration serves several outer ones.";
pub const NOTHING_TO_JAM: &str = "One copy leaves nothing to jam.";
pub const ONE_TEST_IS_ENOUGH: &str = "The trip count is a multiple of the factor, so one test for each group is enough, and no remainder loop is needed.";

// Refusals.

pub fn too_few_trips(test: &ExitTest) -> Refusal {
    Refusal::new(NoCandidate, "too-few-trips", "it makes fewer than 2 trips").at([test.leave])
}

pub fn side_exit(function: &Function, edge: Edge) -> Refusal {
    let message = format!(
        "{} leaves the nest, when later copies would have begun already",
        edge.mention(function)
    );
    Refusal::new(Unsupported, "side-exit", message).at([edge])
}

pub fn irreducible(function: &Function, edge: Edge) -> Refusal {
    let message = format!("{} closes a cycle that is no natural loop", edge.mention(function));
    Refusal::new(Unsupported, "irreducible", message).at([edge])
}

pub fn uneven_inner_loop(function: &Function, branch: Inst) -> Refusal {
    let message = format!(
        "the test in {} depends on the outer iteration, so the copies would not go round together",
        function.block_of(branch).mention(function)
    );
    Refusal::new(Unsupported, "uneven-inner-loop", message).at([branch])
}

pub fn carried_value(function: &Function, phi: Inst, late: Inst) -> Refusal {
    let message = format!(
        "the next {} depends on {}, which is known only after the inner loop has begun, and the next copy needs it before",
        phi.mention(function),
        late.mention(function)
    );
    Refusal::new(Unproven, "carried-value", message).at([phi, late])
}

// Steps.

pub fn smaller_factor(factor: u32) -> String {
    format!("The outer loop makes only {factor} trips, so that is the factor.")
}

pub fn partitioned(function: &Function, stages: &Stages) -> Caption {
    let [fore, sub, aft] =
        [Tone::Fore, Tone::Sub, Tone::Aft].map(|stage| listed(function, stages.blocks_of(stage)));
    let text = format!(
        "An outer iteration has three parts. Fore ({fore}) comes before the inner loop, Sub ({sub}) is that loop, and Aft ({aft}) comes after it."
    );
    stages.paint(Caption::new("Partition into Fore, Sub and Aft", text), &[Version::original()])
}

pub fn rule(factor: u32) -> String {
    format!("Jamming runs {factor} outer iterations side by side.")
}

pub fn moved_operands(
    function: &Function,
    computed: &[Inst],
    fore: Block,
    are_all_moved: bool,
) -> Caption {
    let rule = "The second copy’s Fore will run before the first copy’s Aft, so it cannot wait for Aft to compute its counter.";
    if computed.is_empty() {
        return Caption::new(
            "Look for operands in Aft",
            format!("{rule} Here Fore computes all that it needs already."),
        );
    }
    let verb = if are_all_moved { "moves to" } else { "is now computed in" };
    let text =
        format!("{rule} So {} {verb} {}.", listed(function, computed), fore.mention(function));
    Caption::new("Move operands from Aft to Fore", text)
}

pub fn chained_part(function: &Function, versions: &[Version], part: &Part) -> String {
    let entries = versions.iter().map(|version| version.block(part.blocks[0]));
    let mut text = format!("{} now run one after another.", listed(function, entries));
    if part.is_shared {
        text += " Only the last keeps the test, which all would have answered alike.";
    }
    text
}

pub fn chained(stages: &Stages, versions: &[Version]) -> Caption {
    let text = "Now the copies take turns: first every Fore, then every Sub within one loop, then every Aft. \
                Only the last Sub keeps the inner exit test, since all would have answered it alike.";
    stages.paint(Caption::new("Chain the Fores, the Subs and the Afts", text), versions)
}

pub fn gathered_phi(function: &Function, Gathered { phi, entry, inputs }: &Gathered) -> String {
    let sources = listed(function, inputs.iter().map(|&(edge, _)| function[edge].from));
    format!(
        "{} stands in {} now, and gets its values from {sources}.",
        phi.mention(function),
        entry.mention(function)
    )
}

pub fn gathered() -> Caption {
    let text = "Only the first copy of a part is still entered from several places, so the phis of all copies gather \
                there. Each keeps its own values, but they arrive from the last copy of the part before.";
    Caption::new("Repair the phis", text)
}

pub fn dropped_outer_loop() -> Caption {
    let text = "There is only one group of outer iterations, so the jammed loop never goes round. Its back edge goes, and its phis are their first values.";
    Caption::new("Drop the outer loop", text)
}

pub fn jammed(function: &Function, factor: u32, remainder: Option<Block>) -> String {
    let mut text = format!(
        "Each inner iteration now does the work of {}.",
        counted(factor as usize, "outer iteration")
    );
    if let Some(header) = remainder {
        text +=
            &format!(" The remainder loop at {} does what is left over.", header.mention(function));
    }
    text
}

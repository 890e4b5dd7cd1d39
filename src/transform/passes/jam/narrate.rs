//! What the jam tells the reader.

use super::fuse::Gathered;
use super::legality::Remedy;
use super::partition::Part;
use super::stages::Stages;
use crate::analysis::dependence::{Hazard, Witness};
use crate::analysis::induction::ExitTest;
use crate::ir::{Block, Edge, Function, Inst, Value};
use crate::trace::RefusalClass::{Illegal, NoCandidate, Unproven, Unsupported};
use crate::trace::{
    Caption, Exhibit, Mention, NewLayout, Phase, Refusal, Space, Tone, counted, listed,
};
use crate::transform::toolkit::{Editor, Version};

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

pub fn no_inner_loop(header: Block) -> Refusal {
    Refusal::new(NoCandidate, "no-inner-loop", "there is no loop inside this one").at([header])
}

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

pub fn ordered_effect(editor: &Editor, inst: Inst) -> Refusal {
    let message = format!(
        "{} may have an effect that depends on the order of the iterations",
        editor.describe(inst)
    );
    Refusal::new(Unproven, "ordered-effect", message).at([inst])
}

pub fn may_not_end(function: &Function, header: Block) -> Refusal {
    let message =
        format!("the loop at {} has no trip count that shows it to end", header.mention(function));
    Refusal::new(Unproven, "unknown-trip-count", message).at([header])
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

pub fn dependence_refusal(function: &Function, hazard: &Hazard, remedy: Option<Remedy>) -> Refusal {
    let [first, second] = hazard.accesses();
    let both = if first == second {
        format!("two runs of {}", first.mention(function))
    } else {
        format!("{} and {}", first.mention(function), second.mention(function))
    };
    let past_row = |witness| {
        format!(
            "{}. That witness runs past a row’s end, which nothing here forbids",
            clash(function, witness)
        )
    };
    let (class, code, message) = match hazard {
        Hazard::Reversed(witness) => (Illegal, "reversed-dependence", clash(function, witness)),
        Hazard::PastRow { witness, is_defined: true } => {
            (Illegal, "reversed-dependence", past_row(witness))
        }
        Hazard::PastRow { witness, .. } => (Unproven, "undecided-dependence", past_row(witness)),
        Hazard::MayAlias(_) => {
            (Unproven, "may-alias", format!("nothing says that {both} use different arrays"))
        }
        Hazard::NotAffine(_, value) => (
            Unproven,
            "not-affine",
            format!(
                "{both} may touch the same cell: an address depends on {}, which does not follow the counters, or may wrap around",
                value.mention(function)
            ),
        ),
        Hazard::Undecided(_) => (
            Unproven,
            "undecided-dependence",
            format!(
                "{both} may touch the same cell in the wrong order, depending on conditions or bounds that are not understood"
            ),
        ),
    };
    let mut refusal = Refusal::new(class, code, message).at([first, second]);
    if let Some(remedy) = remedy {
        let (pass, effect) = match remedy {
            Remedy::CheckBounds => {
                ("version<bounds>", "at run time that each subscript stays within its row")
            }
            Remedy::CheckOverlap => ("version<alias>", "that at run time"),
        };
        refusal.message += &format!("; `{pass}` first would check {effect}");
        refusal.remedy = Some(pass);
    }
    refusal
}

fn clash(function: &Function, witness: &Witness) -> String {
    let [first, second] = witness.executions.each_ref().map(|execution| {
        let when = match &execution.variables {
            Some(variables) => format!("at {}", equations(function, variables).join(", ")),
            None => {
                let counters = Vec::from_iter(execution.counters.iter().map(i128::to_string));
                format!("in iteration ({}), counted from 0,", counters.join(", "))
            }
        };
        format!("{} {when}", execution.inst.mention(function))
    });
    let values = equations(function, &witness.values).join(" and ");
    let given = if values.is_empty() { values } else { format!("with {values}, ") };
    format!("{given}{first} and then {second} touch the same cell, and jamming would swap them")
}

fn equations(function: &Function, values: &[(Value, i128)]) -> Vec<String> {
    let equation =
        |(value, number): &(Value, i128)| format!("{} = {number}", value.mention(function));
    values.iter().map(equation).collect()
}

pub fn forced(refusal: &Refusal) -> String {
    format!("the nest was jammed although {}", refusal.message)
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

pub fn checked_dependences(factor: u32, refusal: Option<&Refusal>, grid: Space) -> Caption {
    let verdict = refusal.map_or("None do.".into(), |refusal| format!("But {}.", refusal.message));
    let text = format!(
        "Jamming runs {factor} outer iterations side by side. That is right if no two of their accesses to one cell change order. {verdict}"
    );
    Caption::new("Check the dependences", text)
        .showing(refusal.iter().flat_map(|refusal| &refusal.evidence), Tone::Problem)
        .with_exhibit(Exhibit::Iterations(grid))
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

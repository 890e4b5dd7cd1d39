//! What unswitching tells the reader.

mod refusals;
mod table;

pub use refusals::*;
pub use table::ranked;

use std::collections::BTreeSet;

use super::Wanted;
use super::candidates::{Candidate, Kind};
use super::nest::{Nest, Node, forest};
use super::specialize::{Fact, Knowledge};
use crate::ir::{Block, Edge, Edit, Function, Inst, Mark, Value};
use crate::trace::{Caption, Exhibit, Mention, Phase, Tone, TreeNode, counted, listed};
use crate::transform::toolkit::{Editor, Frozen, UpdateArea};

pub const LOOK: Phase = Phase::new("check", "LLVM: unswitchLoop");
pub const RANK: Phase = Phase::new("rank-candidates", "LLVM: unswitchBestCondition");
pub const MAKE_CONDITION: Phase =
    Phase::new("make-condition", "LLVM: buildPartialUnswitchConditionalBranch");
pub const HOIST_EXIT: Phase =
    Phase::new("hoist-exit", "LLVM: unswitchTrivialBranch, unswitchTrivialSwitch");
pub const ADD_TEST: Phase = Phase::new("add-guard", "LLVM: unswitchNontrivialInvariants");
pub const SUBSTITUTE: Phase = Phase::new("substitute", "LLVM: replaceLoopInvariantUses");
pub const DELETE_DEAD: Phase = Phase::new("delete-dead", "LLVM: deleteDeadBlocksFromLoop");
pub const REBUILD_NEST: Phase = Phase::new(
    "rebuild-nest",
    "LLVM: hoistLoopToNewParent, buildClonedLoops, rebuildLoopAfterUnswitch",
);
pub const RESTORE_FORMS: Phase =
    Phase::new("restore-forms", "LLVM: formLCSSA, formDedicatedExitBlocks");
pub const DONE: Phase = Phase::new("verify", "LLVM: postUnswitch").concluding();

pub fn looked_at(blocks: &[Block]) -> Caption {
    let text = "Unswitching looks for a condition that is the same in every iteration. It tests that once, before the loop, so that the loop need not.";
    Caption::new("Look at the loop", text).showing(blocks, Tone::Subject)
}

/// None if the condition is there already.
pub fn how_it_is_computed(kind: &Kind) -> Option<&'static str> {
    match kind {
        Kind::Leaves { leaves, .. } if leaves.len() > 1 => {
            Some("The invariant leaves are joined into one condition.")
        }
        Kind::Memory { .. } => Some("The condition is computed once more, before the loop."),
        Kind::Implied { .. } => Some("The two bounds are compared before the loop."),
        Kind::Whole | Kind::Leaves { .. } => None,
    }
}

pub fn made_condition(
    editor: &Editor,
    candidate: &Candidate,
    condition: Value,
    frozen: &[Frozen],
) -> Caption {
    let function = &*editor.function;
    let mut sentences = Vec::from_iter(how_it_is_computed(&candidate.kind).map(String::from));
    let values = listed(function, frozen.iter().map(|frozen| frozen.operand));
    if !frozen.is_empty() && editor.request.is_forced {
        sentences.push(format!(
            "{values} may be poison, and should be frozen. You asked to skip that, so the new branch may be undefined where the original was not."
        ));
    } else if !frozen.is_empty() {
        sentences.push(format!(
            "{values} may be poison, and branching on poison is undefined. The original might never have made this test, or only of a part. So `freeze` first turns poison into some fixed value."
        ));
    }
    Caption::new("Make the condition", sentences.join(" "))
        .showing(function.defining_inst(condition), Tone::Subject)
}

pub fn not_frozen(function: &Function, frozen: &[Frozen]) -> String {
    format!("{} was not frozen", listed(function, frozen.iter().map(|frozen| frozen.operand)))
}

pub fn skipped_effect(function: &Function, effect: Inst) -> String {
    format!("the exit moved above the side effect of {}", effect.mention(function))
}

pub fn hoisted_exit(
    function: &Function,
    preheader: Block,
    condition: Value,
    exits: &[Edge],
) -> Caption {
    let targets = BTreeSet::from_iter(exits.iter().map(|&edge| function[edge].to));
    let text = format!(
        "{} now tests {} and leaves for {} at once. The phis there get the same values as from the loop, since those are invariant too.",
        preheader.mention(function),
        condition.mention(function),
        listed(function, targets),
    );
    Caption::new("Test before the loop", text).showing(exits, Tone::Outgoing)
}

pub fn added_test(
    function: &Function,
    to_original: Edge,
    condition: Value,
    entries: &[Edge],
) -> Caption {
    let text = format!(
        "{} now tests {}, and has {} into the loop. All still lead to the same loop. The one through {} will keep the original, and each other gets a copy.",
        function[to_original].from.mention(function),
        condition.mention(function),
        counted(entries.len() + 1, "way"),
        function[to_original].to.mention(function),
    );
    Caption::new("Test before the loop", text).showing(entries, Tone::Incoming)
}

pub fn substituted(function: &Function, versions: &[Knowledge]) -> Caption {
    let first_fact = |version: &Knowledge| {
        let Fact { value, number } = *version.facts.first()?;
        let is_truth = function[value].ty.int_bits() == Some(1);
        let number = if is_truth { (number == 1).to_string() } else { number.to_string() };
        Some(format!(
            "{} is {number} from {} on",
            value.mention(function),
            version.blocks[0].mention(function)
        ))
    };
    let facts = Vec::from_iter(versions.iter().filter_map(first_fact).take(3)).join("; ");
    let text = format!(
        "{facts}. So its uses there become constants, and what depends on them alone is folded."
    );
    Caption::new("Use what is known", text)
}

pub fn deleted(function: &Function, taken: &[Edge], dead: &[Block]) -> Caption {
    let jumps = Vec::from_iter(
        taken.iter().copied().filter(|&edge| function[function[edge].from].is_attached),
    );
    let mut text = if jumps.is_empty() {
        "The loop no longer needs what was decided before it.".into()
    } else {
        format!("A test whose answer is known becomes a jump: {}.", listed(function, &jumps))
    };
    if !dead.is_empty() {
        text += &format!(" Then no path reaches {}, which can go.", listed(function, dead));
    }
    Caption::new("Delete what died", text).showing(jumps, Tone::Subject)
}

/// Shows the forest before and after, and says what became of each of `versions`.
pub fn rebuilt_nest(
    editor: &Editor,
    nest: &Nest,
    update: &UpdateArea,
    versions: &[Block],
) -> Caption {
    let (function, loops, old_parent) =
        (&*editor.function, &editor.analyses.loops, nest.around.first().copied());
    let fate = |&header: &Block| {
        let name = header.mention(function);
        let Some(id) = loops.headed_by(header) else {
            return Some(format!("{name} has lost its back edge, and heads no loop."));
        };
        let parent = loops.parent(id).map(|parent| loops.header(parent));
        let place = parent.map_or("the top level".into(), |parent| parent.mention(function));
        let left = listed(function, old_parent);
        (parent != old_parent).then(|| {
            format!("No exit of {name} leads back into {left}, so it moves out, to {place}.")
        })
    };
    let mut fates = Vec::from_iter(versions.iter().filter_map(fate).take(2));
    if fates.is_empty() {
        fates.push("Here each version is still a loop, in the same place.".into());
    }
    let text = format!(
        "A block belongs to the innermost loop whose back edge it can still reach. {}",
        fates.join(" ")
    );

    let named =
        |node: &Node| TreeNode { name: function[node.header].name.to_string(), depth: node.depth };
    let before = nest.forest.iter().map(named).collect();
    let after =
        forest(editor, nest.headers_now(function, update, versions)).iter().map(named).collect();
    Caption::new("Rebuild the loop nest", text)
        .showing(versions, Tone::Subject)
        .with_exhibit(Exhibit::Forests { before, after })
}

pub fn restored_forms(function: &Function, start: Mark) -> Caption {
    let new_block = |edit: &Edit| match *edit {
        Edit::InsertBlock { block, .. } => Some(block),
        _ => None,
    };
    let new_blocks =
        Vec::from_iter(function.edits(start..function.mark()).iter().filter_map(new_block));
    let mut text = "Each loop is left as the next transform expects it: its values leave only through phis, in exits that are its own.".to_string();
    if !new_blocks.is_empty() {
        text += &format!(
            " An exit that is now shared is split: the loop’s edges, and their part of each phi, go to {}.",
            listed(function, new_blocks)
        );
    }
    Caption::new("Restore dedicated exits and closed SSA", text)
}

pub fn done(wanted: Wanted, rounds: usize) -> Caption {
    let rest = match wanted {
        Wanted::All => " No other candidate is left within the budget.",
        Wanted::Trivial => " No other trivial candidate is left.",
        Wanted::Named(_) => "",
    };
    let text = format!(
        "Every phi matches its edges, and every definition dominates its uses. That was {} of unswitching.{rest}",
        counted(rounds, "round")
    );
    Caption::new("Verify the result", text)
}

//! What `mem2reg` tells the reader.

use super::Slot;
use super::textbook::{Plan, Renamer, Visit};
use crate::analysis::Frontiers;
use crate::ir::{Block, Function, Inst, Set, Value};
use crate::trace::{
    Caption, Chapter, DominatorTree, Exhibit, Mention, Narration, NewLayout, Phase, Table, Tone,
    counted, joined, listed,
};

pub const FIND: Phase = promoting("find-variables");
pub const DEFINITIONS: Phase = promoting("find-definitions");
pub const ITERATE: Phase = promoting("iterate-frontiers").by("variable");
pub const RENAME: Phase = promoting("rename").by("block");
pub const PLACE_PHIS: Phase = promoting("place-phis").by("phi");
/// It takes out most of the text, and later steps should not keep space for that.
pub const REPLACE_LOADS: Phase =
    promoting("replace-loads").by("local").laid_out_anew(NewLayout::After);

const MOST_ROWS: usize = 20;
const MOST_STACKS: usize = 8;

const fn promoting(id: &'static str) -> Phase {
    Phase::new(id, "LLVM: PromoteMemToReg").in_chapter(Chapter::Prepare)
}

pub const ACHIEVED: &str =
    "Each of those variables is now a chain of values, which analyses can follow.";

pub fn found(function: &Function, slots: &[Slot]) -> Caption {
    let (verb, address) =
        if slots.len() == 1 { ("is", "its address") } else { ("are", "their addresses") };
    let text = format!(
        "{} {verb} kept in memory, but only ever loaded and stored whole, and no other code has {address}. \
         Analyses follow values, not memory, so each such variable becomes a series of SSA values.",
        listed(function, slots.iter().map(|slot| slot.address)),
    );
    let variables = slots.iter().filter_map(|slot| function.defining_inst(slot.address));
    Caption::new(format!("Find {} to promote", counted(slots.len(), "variable")), text)
        .showing(variables, Tone::Subject)
}

pub fn phis_of(function: &Function, slot: &Slot, phis: &[Inst]) -> String {
    let blocks = listed(function, phis.iter().map(|&phi| function.block_of(phi)));
    format!("Different values of {} meet in {blocks}.", slot.address.mention(function))
}

pub fn placed(function: &Function, phis: &[Inst]) -> Caption {
    let text = if phis.is_empty() {
        "Every load sees just one store, so no phi is needed.".into()
    } else {
        format!(
            "Where paths with different stores meet, and a load follows, a phi chooses the value: {}. The pass `mem2reg` shows how dominance frontiers find those places.",
            listed(function, phis)
        )
    };
    Caption::new(format!("Place {}", counted(phis.len(), "phi")), text)
}

pub fn removed(function: &Function, slot: &Slot) -> String {
    let (loads, stores) = (counted(slot.loads.len(), "load"), counted(slot.stores.len(), "store"));
    format!("{} goes, with its {loads} and {stores}.", slot.address.mention(function))
}

pub fn replaced() -> Caption {
    let text = "Each load is replaced by the value that reaches it. Nothing reads the variables any more, \
                so they and their stores go too.";
    Caption::new("Replace the loads", text)
}

pub(super) fn definitions(function: &Function, slots: &[Slot], plans: &[Plan]) -> Caption {
    let row = |(slot, plan): (&Slot, &Plan)| {
        vec![variable(function, slot), listed(function, &plan.definitions)]
    };
    let table = Table::new(
        "Definitions".into(),
        &["Variable", "Stored in"],
        slots.iter().zip(plans).take(MOST_ROWS).map(row),
    );
    let text = "Each store defines its variable anew, and will give it a new name. A variable that is stored in one block \
                only can seldom need a phi.";
    let stores = slots.iter().flat_map(|slot| &slot.stores);
    Caption::new("Find the definitions", text)
        .showing(stores, Tone::Subject)
        .with_exhibit(Exhibit::Table(table))
}

/// By the name that its author gave it.
fn variable(function: &Function, slot: &Slot) -> String {
    let declared =
        function.variables.as_ref().and_then(|variables| variables.at_slot(slot.address));
    declared
        .map_or_else(|| slot.address.mention(function), |declared| format!("`{}`", declared.name))
}

pub(super) fn iterated(function: &Function, tree: &Frontiers, plans: &[Plan]) -> Caption {
    let text = "Two definitions meet in the frontier of a block that holds one. The phi there is a definition too, so take \
                that block’s frontier as well, until nothing is added. A phi is needed only where a load may follow.";
    let narration = Narration::from(text.to_string())
        .showing(plans.iter().flat_map(|plan| &plan.needed), Tone::Frontier)
        .with_tree(tree, DominatorTree::new(function, tree, true));
    Caption { title: "Iterate the frontiers".into(), narration }
}

pub(super) fn iterated_for(
    function: &Function,
    tree: &Frontiers,
    slot: &Slot,
    plan: &Plan,
) -> Narration {
    let mut text = format!(
        "{} is stored in {}.",
        variable(function, slot),
        listed(function, &plan.definitions)
    );
    match &plan.rounds[..] {
        [] => text += " The frontier of that is empty, so it needs no phi.",
        [first, later @ ..] => {
            text += &format!(" The frontier of that is {}.", listed(function, first));
            text.extend(
                later
                    .iter()
                    .take(3)
                    .map(|round| format!(" That adds {}.", listed(function, round))),
            );
        }
    }
    let dead =
        Vec::from_iter(plan.rounds.iter().flatten().filter(|block| !plan.needed.contains(block)));
    if !dead.is_empty() {
        text += &format!(
            " At {} no load can see its value, so it gets no phi there.",
            listed(function, dead)
        );
    }
    Narration::from(text)
        .showing(&plan.definitions, Tone::Subject)
        .showing(&plan.needed, Tone::Frontier)
        .with_tree(tree, DominatorTree::new(function, tree, true))
}

pub fn placed_empty(count: usize) -> Caption {
    let text = match count {
        0 => "No two definitions meet where a load may follow, so no phi is needed.",
        _ => {
            "Each of those blocks gets a phi for the variable. It has no inputs yet, since the values have no names yet."
        }
    };
    Caption::new(format!("Place {}", counted(count, "empty phi")), text)
}

pub fn renamed(function: &Function, tree: &Frontiers) -> Caption {
    let text = "Walk down the dominator tree, with a stack for each variable. A store or a phi pushes a value. A load takes the \
                top one, and so does a phi in the next block. On the way back up, a block’s pushes are popped.";
    let narration = Narration::from(text.to_string())
        .with_tree(tree, DominatorTree::new(function, tree, false));
    Caption { title: "Rename along the tree".into(), narration }
}

pub(super) fn renamed_in(
    function: &Function,
    tree: &Frontiers,
    block: Block,
    visit: &Visit,
    renamer: &Renamer,
) -> Narration {
    let distinct = |values: &[Value]| {
        let mut seen = Set::default();
        listed(function, values.iter().filter(|&&value| seen.insert(value)))
    };
    let Visit { popped, pushed, loaded, filled } = visit;
    let sentences = [
        (*popped > 0)
            .then(|| format!("Back up the tree, which pops {}.", counted(*popped, "value"))),
        Some(format!("Now in {}.", block.mention(function))),
        (!loaded.is_empty())
            .then(|| format!("Each load becomes the top of its stack: {}.", distinct(loaded))),
        Some(match pushed.len() {
            0 => "Nothing is pushed.".into(),
            1 => format!("{} is pushed.", listed(function, pushed)),
            _ => format!("{} are pushed.", listed(function, pushed)),
        }),
        (!filled.is_empty()).then(|| {
            let gifts = filled.iter().take(MOST_STACKS).map(|(phi, value)| {
                format!("{} receives {}", phi.mention(function), value.mention(function))
            });
            format!("Over the edges that leave it, the phi {}.", joined(&Vec::from_iter(gifts)))
        }),
    ];
    let stack = |(slot, values): (&Slot, &Vec<Value>)| {
        (
            variable(function, slot).replace('`', ""),
            values.iter().map(|value| value.bare(function)).collect(),
        )
    };
    let stacks =
        || renamer.slots.iter().zip(&renamer.stacks).take(MOST_STACKS).map(stack).collect();
    Narration::from(Vec::from_iter(sentences.into_iter().flatten()).join(" "))
        .showing([block], Tone::Subject)
        .with_tree(
            tree,
            DominatorTree::new(function, tree, false)
                .map(|drawn| DominatorTree { stacks: stacks(), ..drawn }),
        )
}

pub fn emptied(folded: usize) -> Caption {
    let mut text = "Nothing loads or stores the variables any more, so their slots go.".to_string();
    if folded > 0 {
        text += &format!(
            " So {} {}, whose inputs were all one value.",
            if folded == 1 { "does" } else { "do" },
            counted(folded, "phi")
        );
    }
    Caption::new("Remove the variables", text)
}

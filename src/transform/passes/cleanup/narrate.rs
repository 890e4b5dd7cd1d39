//! What `cleanup` tells the reader.

use crate::ir::{Block, Edge, Function, Inst, Value};
use crate::trace::{Caption, Mention, Phase, Tone, counted, listed};

pub const FOLD_CONSTANTS: Phase =
    Phase::new("fold-constants", "LLVM: simplifyInstruction").by("value");
pub const FOLD_BRANCHES: Phase = Phase::new("fold-branches", "LLVM: ConstantFoldTerminator");
pub const FOLD_PHIS: Phase = Phase::new("fold-phis", "LLVM: simplifyPHINode").by("phi");
pub const REMOVE_DEAD_CODE: Phase = Phase::new("remove-dead-code", "LLVM: ADCE");
pub const MERGE_BLOCKS: Phase = Phase::new("merge-blocks", "LLVM: MergeBlockIntoPredecessor");

pub fn folded_operation(function: &Function, inst: Inst, value: Value) -> String {
    format!("{} is always {}.", inst.mention(function), value.mention(function))
}

pub fn folded_operations(function: &Function, folded: &[(Inst, Value)]) -> Caption {
    let (inst, value) = folded[0];
    let example = folded_operation(function, inst, value);
    let text = format!("An operation whose result is known is replaced by that result. {example}");
    Caption::new(format!("Fold {}", counted(folded.len(), "operation")), text)
}

pub fn folded_branches(function: &Function, taken: &[Edge], dead: &[Block]) -> Caption {
    let mut sentences = Vec::new();
    if !taken.is_empty() {
        sentences
            .push(format!("A branch on a constant becomes a jump: {}.", listed(function, taken)));
    }
    if !dead.is_empty() {
        sentences.push(format!("No path reaches {}, which can go.", listed(function, dead)));
    }
    let title = match taken.len() {
        0 => "Remove unreachable blocks".into(),
        1 => "Fold 1 branch".into(),
        count => format!("Fold {count} branches"),
    };
    Caption::new(title, sentences.join(" ")).showing(taken, Tone::Subject)
}

pub fn folded_phi(function: &Function, phi: Inst, value: Value) -> String {
    format!("{} can only be {}.", phi.mention(function), value.mention(function))
}

pub fn folded_phis(function: &Function, phis: &[Inst]) -> Caption {
    let text = format!(
        "A phi with one possible value chooses nothing, so that value takes its place: {}.",
        listed(function, phis)
    );
    Caption::new(format!("Fold {}", counted(phis.len(), "trivial phi")), text)
}

pub fn removed(function: &Function, dead: &[Inst]) -> Caption {
    let text = format!("No store, call, branch or result depends on {}.", listed(function, dead));
    Caption::new(format!("Remove {}", counted(dead.len(), "dead instruction")), text)
}

pub fn merged(function: &Function, blocks: &[Block]) -> Caption {
    let text = format!(
        "A block that is reached only by a jump from one other is appended to that one: {}.",
        listed(function, blocks)
    );
    Caption::new(format!("Merge {}", counted(blocks.len(), "block")), text)
}

pub fn what_is_left(function: &Function) -> String {
    let (blocks, insts) = (function.blocks().count(), function.inst_count());
    format!("What is left is {} with {}.", counted(blocks, "block"), counted(insts, "instruction"))
}

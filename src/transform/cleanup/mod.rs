//! `cleanup`: tidies up after the transforms, which leave their copies there to be seen.

mod constants;
mod dead_code;

pub use constants::simplified;
pub use dead_code::is_removable;

use super::context::{Context, PassResult};
use super::restructure::restructure;
use super::site::Site;
use crate::ir::{Block, Effects, Flags, Function, Inst, Opcode};
use crate::trace::{Mention, Phase, counted, listed};

const FOLD_PHIS: Phase = Phase::new("fold-phis", "LLVM: simplifyPHINode");
const MERGE_BLOCKS: Phase = Phase::new("merge-blocks", "LLVM: MergeBlockIntoPredecessor");

pub fn run(context: &mut Context) -> PassResult {
    let (start, mut site) = (context.function.mark(), Site::of_function(context));
    // Each of these can give the others more to do.
    loop {
        let before = context.function.mark();
        constants::fold(context, &mut site);
        fold_phis(context);
        if context.function.mark() == before {
            break;
        }
    }
    dead_code::remove(context);
    if context.function.mark() != start {
        restructure(context, &mut site)?;
    }
    merge_blocks(context, &mut site);
    if context.function.mark() == start {
        return Ok(());
    }
    site.finish(context, |function| {
        let (blocks, insts) = (
            counted(function.blocks().count(), "block"),
            counted(function.inst_count(), "instruction"),
        );
        format!("What is left is {blocks} with {insts}.")
    })
}

fn fold_phis(context: &mut Context) {
    let function = &*context.function;
    let mut pending: Vec<Inst> = function.blocks().flat_map(|block| function.phis(block)).collect();
    pending.reverse();
    let mut folded = Vec::new();
    while let Some(phi) = pending.pop() {
        let function = &mut *context.function;
        let Some(value) = function.sole_input(phi).filter(|_| function[phi].block.is_some()) else {
            continue;
        };
        pending.extend(
            function[function.result(phi)].users.iter().filter(|&&it| function[it].is_phi()),
        );
        function.replace_inst(phi, value);
        context.part(|function| {
            format!("{} can only be {}.", phi.mention(function), value.mention(function)).into()
        });
        folded.push(phi);
    }
    if !folded.is_empty() {
        context.step(&FOLD_PHIS, |function| {
            let phis = listed(function, folded.iter().copied());
            let text = format!("A phi with one possible value chooses nothing, so that value takes its place: {phis}.");
            (format!("Fold {}", counted(folded.len(), "trivial phi")), text.into())
        });
    }
}

/// The block that `upper` jumps to, if nothing else reaches or names it.
fn sole_successor(function: &Function, upper: Block) -> Option<Block> {
    let lower =
        function.successors(upper).next().filter(|_| function.ends_in(upper, Opcode::Jump))?;
    let data = &function[lower];
    let is_private = lower != upper
        && data.incoming.len() == 1
        && data.claims.is_empty()
        && !data.is_address_taken;
    // A loop header may take over an exit test, but no choice within the loop.
    let is_claimed =
        |next: Block| function[next].claims.iter().any(|&it| function[it].from == upper);
    let suits_a_header = function.merge_inst(lower).is_none()
        && (function.ends_in(lower, Opcode::Jump) || function.successors(lower).any(is_claimed));
    let leads = data.insts.iter().any(|&it| function[it].flags.contains(Flags::LEADS_CONVERGENT));
    let is_convergent = |&inst: &Inst| function[inst].effects.contains(Effects::CONVERGENT);
    if leads && function[upper].insts.iter().any(is_convergent) {
        return None;
    }
    (is_private && (function.merge_inst(upper).is_none() || suits_a_header)).then_some(lower)
}

fn merge_blocks(context: &mut Context, site: &mut Site) {
    let mut merged = Vec::new();
    for upper in context.function.blocks().collect::<Vec<_>>() {
        while let Some(lower) = sole_successor(context.function, upper) {
            let function = &mut *context.function;
            let (jump, merge) = (function.terminator(upper), function.merge_inst(upper));
            jump.into_iter().for_each(|jump| function.remove_inst(jump));
            for inst in function[lower].insts.clone() {
                let input = function[inst].inputs().next().map(|it| it.1);
                match input {
                    Some(value) => function.replace_inst(inst, value),
                    None => function.move_inst(inst, upper, function[upper].insts.len()),
                }
            }
            merge.into_iter().for_each(|merge| {
                function.move_inst(merge, upper, function[upper].insts.len() - 2)
            });
            function.remove_blocks(&[lower]);
            merged.push(lower);
        }
    }
    if !merged.is_empty() {
        site.repair(context);
        context.step(&MERGE_BLOCKS, |function| {
            let blocks = listed(function, merged.iter().copied());
            let text = format!("A block that is reached only by a jump from one other is appended to that one: {blocks}.");
            (format!("Merge {}", counted(merged.len(), "block")), text.into())
        });
    }
}

//! Lets each version of a loop use what it knows, and deletes what that kills.

use std::collections::BTreeMap;

use crate::ir::*;
use crate::trace::{Mention, Narration, Phase, Tone, listed};
use crate::transform::cleanup::simplified;
use crate::transform::condition::substitute;
use crate::transform::context::Context;
use crate::transform::site::Site;

const SUBSTITUTE: Phase = Phase::new("substitute", "LLVM: replaceLoopInvariantUses");
const DELETE: Phase = Phase::new("delete-dead", "LLVM: deleteDeadBlocksFromLoop");

/// What holds in one version.
pub struct Knowledge {
    pub blocks: Vec<Block>,
    pub known: Vec<(Value, u128)>,
    pub taken: Vec<Edge>,
}

pub fn specialize(context: &mut Context, site: &mut Site, versions: &[Knowledge]) {
    let (start, mut decided) = (context.function.mark(), Vec::new());
    for version in versions {
        for &(value, number) in &version.known {
            decided.extend(propagate(context.function, &version.blocks, value, number));
        }
    }
    if context.function.mark() != start {
        context.step(&SUBSTITUTE, |function| {
            let facts = versions
                .iter()
                .filter_map(|it| Some((it.blocks[0], *it.known.first()?)))
                .map(|(header, (value, number))| {
                    let number = if function[value].ty.int_bits() == Some(1) {
                        (number == 1).to_string()
                    } else {
                        number.to_string()
                    };
                    format!(
                        "{} is {number} from {} on",
                        value.mention(function),
                        header.mention(function)
                    )
                });
            let text = format!(
                "{}. So its uses there become constants, and what depends on them alone is folded.",
                facts.take(3).collect::<Vec<_>>().join("; ")
            );
            ("Use what is known".into(), text.into())
        });
    }

    let function = &mut *context.function;
    let mut taken: BTreeMap<Block, Edge> =
        versions.iter().flat_map(|it| &it.taken).map(|&edge| (function[edge].from, edge)).collect();
    for inst in decided {
        let condition =
            function[inst].arguments().nth(usize::from(function[inst].opcode == Opcode::Call));
        let (Some(block), Some(number)) =
            (function[inst].block.expand(), condition.and_then(|it| function.int(it)))
        else {
            continue;
        };
        match function.edge_taken(inst, number) {
            Some(edge) => _ = taken.entry(block).or_insert(edge),
            None if number == 1 => function.remove_inst(inst),
            // A guard that fails does not come back.
            None => {
                function.split_block(block, function.index_of(inst) + 1, "dead");
                function.replace_terminator(block, InstData::new(Opcode::Unreachable));
            }
        }
    }
    taken.values().for_each(|&edge| function.always_take(edge));
    let dead = site.prune(context);
    if context.recorder.has_untold_edits(context.function) {
        context.step(&DELETE, |function| {
            let jumps =
                taken.values().copied().filter(|&edge| function[function[edge].from].is_attached);
            let mut text = match jumps.clone().next() {
                Some(_) => format!(
                    "A test whose answer is known becomes a jump: {}.",
                    listed(function, jumps.clone())
                ),
                None => "The loop no longer needs what was decided before it.".into(),
            };
            if !dead.is_empty() {
                text += &format!(
                    " Then no path reaches {}, which can go.",
                    listed(function, dead.iter().copied())
                );
            }
            ("Delete what died".into(), Narration::from(text).showing(jumps, Tone::Subject))
        });
    }
}

/// Puts `number` in the place of `value` within `blocks`, and folds what that makes constant. Returns
/// the branches, switches and guards whose operands changed.
fn propagate(function: &mut Function, blocks: &[Block], value: Value, number: u128) -> Vec<Inst> {
    let (members, mut decided) = (Set::from_iter(blocks.iter().copied()), Vec::new());
    let mut pending = substitute(function, blocks, value, number);
    while let Some(inst) = pending.pop() {
        if !function[inst].block.expand().is_some_and(|block| members.contains(&block)) {
            continue;
        }
        if matches!(function[inst].opcode, Opcode::Branch | Opcode::Switch)
            || function[inst].flags.contains(Flags::GUARDS)
        {
            decided.push(inst);
        } else if let Some(result) = simplified(function, inst) {
            pending.extend(function[function.result(inst)].users.iter().copied());
            function.replace_inst(inst, result);
        }
    }
    decided
}

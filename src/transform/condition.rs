//! A condition that chooses between versions: finding it, making it safe, and using what it decides.

use std::collections::BTreeSet;

use super::builder::Builder;
use super::context::Context;
use crate::analysis::induction::Calculator;
use crate::error::suggestion;
use crate::ir::{Block, Function, Inst, Predicate, Role, Set, Value};
use crate::trace::{Mention, Narration, Phase, Refusal, RefusalClass, Tone};

const CONDITION: Phase = Phase::new("make-condition", "LLVM: unswitchNontrivialInvariants");

/// The integer that the user means by `name`.
pub fn find_value(function: &Function, name: &str) -> Result<Value, Refusal> {
    let results = function
        .blocks()
        .flat_map(|block| &function[block].insts)
        .filter_map(|&it| function[it].result.expand());
    let values: Vec<Value> =
        function.params.iter().map(|param| param.value).chain(results).collect();
    match values.iter().copied().find(|&value| function[value].name.is_spelled(name)) {
        Some(value) if function[value].ty.int_bits().is_some_and(|bits| bits <= 128) => Ok(value),
        Some(value) => {
            let message = format!(
                "{} is a `{}`, and only a truth value or an integer of at most 128 bits can choose",
                value.mention(function),
                function[value].ty
            );
            Err(Refusal::new(RefusalClass::Unsupported, "not-a-condition", message)
                .at(function.defining_inst(value)))
        }
        None => {
            let hint = suggestion(
                name.trim_start_matches('%'),
                values.iter().map(|&it| function[it].name.to_string()),
            );
            Err(Refusal::new(
                RefusalClass::NoCandidate,
                "unknown-value",
                format!("the function has no value `{name}`{hint}"),
            ))
        }
    }
}

/// Fails unless `value` exists by the end of `block`.
pub fn available_in(context: &Context, block: Block, value: Value) -> Result<Value, Refusal> {
    let function = &*context.function;
    let is_above = |home| context.analyses.dominators.ancestors(block).any(|it| it == home);
    let is_terminator =
        function.defining_inst(value).is_some_and(|it| function[it].opcode.is_terminator());
    let home = function.defining_block(value);
    let is_on_edge = is_terminator
        && home.is_some_and(|it| {
            !function
                .successors(it)
                .next()
                .is_some_and(|it| function[it].incoming.len() == 1 && is_above(it))
        });
    if home.is_none_or(is_above) && !is_on_edge {
        return Ok(value);
    }
    let message = format!(
        "{} is not known by the end of {}, and cannot be moved there",
        value.mention(function),
        block.mention(function)
    );
    Err(Refusal::new(RefusalClass::Illegal, "not-invariant", message)
        .at(function.defining_inst(value)))
}

/// A truth value at the end of `block` that is safe to branch on, and true unless `value` is zero.
pub fn make_condition(context: &mut Context, block: Block, value: Value) -> Value {
    let width = context.function[value].ty.int_bits().unwrap_or(1);
    let mut builder = Builder::new(context.function, context.language, block, width);
    let (frozen, zero) = (builder.frozen(value), builder.number(0));
    let condition = if width == 1 {
        frozen
    } else {
        builder.compare("nonzero", Predicate::NOT_EQUAL, frozen, zero)
    };
    if condition != value {
        context.step(&CONDITION, |function| {
            let (name, mut sentences) = (value.mention(function), Vec::new());
            sentences.extend((width > 1).then(|| format!("The branch will ask whether {name} is other than zero.")));
            sentences.extend((frozen != value).then(|| {
                format!("{name} may be poison, and branching on poison is undefined. The original may never have done that, so `freeze` first turns poison into some fixed value.")
            }));
            ("Make the condition".into(), Narration::from(sentences.join(" ")).showing(function.defining_inst(condition), Tone::Subject))
        });
    }
    condition
}

/// Replaces the uses of `value` in `blocks` by a number, and returns the users.
pub fn substitute(
    function: &mut Function,
    blocks: &[Block],
    value: Value,
    number: u128,
) -> Vec<Inst> {
    let blocks: Set<Block> = blocks.iter().copied().collect();
    let is_inside = |&(user, slot): &(_, usize)| {
        blocks.contains(&function.use_block(user, slot))
            && function[user].operands[slot].role != Role::Debug
    };
    // A constant, such as a specialization constant, keeps no list of its users. And a parameter's
    // list may be as long as the function.
    let size: usize = blocks.iter().map(|&it| function[it].insts.len()).sum();
    let uses: Vec<_> = if function.constant(value).is_some() || function[value].users.len() > size {
        let exits = blocks.iter().flat_map(|&it| function.successors(it));
        let exit_phis = Set::from_iter(exits).into_iter().flat_map(|it| function.phis(it));
        let insts = blocks.iter().flat_map(|&it| &function[it].insts).copied().chain(exit_phis);
        let slots = |inst: Inst| (0..function[inst].operands.len()).map(move |slot| (inst, slot));
        let holds_value = |&(inst, slot): &(Inst, usize)| function.argument(inst, slot) == value;
        let uses = insts.flat_map(slots).filter(holds_value).filter(is_inside);
        BTreeSet::from_iter(uses).into_iter().collect()
    } else {
        function.uses(value).filter(is_inside).collect()
    };
    let constant = function.create_int(&function[value].ty.clone(), number);
    uses.iter().for_each(|&(user, slot)| function.set_operand(user, slot, constant));
    uses.into_iter().map(|it| it.0).collect()
}

//! `version`: two loops, and a branch that chooses between them.

mod bounds;
mod overlap;

use super::Invocation;
use super::condition::{available_in, find_value, make_condition, substitute};
use super::context::{Context, PassResult};
use super::copy_loop::{check, close};
use super::counting::preheader_of;
use super::idle_phis::fold_idle_phis;
use super::legality::{check_growth, check_uniform};
use super::licm::hoist_for;
use super::mem2reg;
use super::simplify::canonicalize;
use super::twins::{copy_behind, fork};
use crate::analysis::Loop;
use crate::ir::{Block, Value};
use crate::trace::{Mention, Phase};

const SUBSTITUTE: Phase = Phase::new("substitute", "LLVM: replaceLoopInvariantUses");

pub fn run(context: &mut Context, id: Loop, invocation: &Invocation) -> PassResult {
    check(
        context,
        id,
        "Versioning keeps two loops and chooses one at run time, so that each may assume something.",
    )?;
    check_growth(context, &context.region(id), 1)?;
    match invocation.named("on") {
        Some(name) => version_on(context, id, name),
        None if invocation.has("bounds") => bounds::version(context, id),
        None => overlap::version(context, id),
    }
}

fn version_on(context: &mut Context, id: Loop, name: &str) -> PassResult {
    let value = named_invariant(context, id, name)?;
    let (header, blocks) = (context.header(id), context.region(id));
    check_uniform(context, &blocks, value)?;
    let mut site = close(context, id);
    let condition = make_condition(context, preheader_of(context, id)?, value);
    let entering = context.entering_edges(id);
    let fork = fork(context, &mut site, entering[0], Some(condition), ["true", "false"], None);
    let cloner = copy_behind(context, &mut site, &blocks, fork.first, "true")?;

    let copies: Vec<Block> = blocks.iter().map(|&block| cloner.version(1).block(block)).collect();
    let is_truth = context.function[value].ty.int_bits() == Some(1);
    let start = context.function.mark();
    substitute(context.function, &blocks, value, 0);
    substitute(context.function, if is_truth { &copies } else { &[] }, value, 1);
    if context.function.mark() != start {
        context.step(&SUBSTITUTE, |function| {
            let known = if is_truth { "true in the copy, and false in the original" } else { "zero in the original" };
            let text = format!("{} is {known}, so its uses there become constants. `cleanup` can fold what depends on them.", value.mention(function));
            ("Use what each version knows".into(), text.into())
        });
    }
    context.successor = Some(copies[0]);
    site.finish(context, |function| {
        let [copy, original] = [copies[0], header].map(|it| it.mention(function));
        format!(
            "{} chooses between the loop at {copy} and the one at {original}.",
            condition.mention(function)
        )
    })
}

/// Finds a value by its name, and prepares the loop so that the value is known before it.
fn named_invariant(context: &mut Context, id: Loop, name: &str) -> PassResult<Value> {
    let named = context.require(
        "The condition is an integer or a truth value.",
        find_value(context.function, name),
    )?;
    let is_inside = context.analyses.loops.defines(context.function, id, named);
    let mut value = named;
    if is_inside {
        let mut replaced = mem2reg::promote(context);
        replaced.extend(fold_idle_phis(context, id));
        value = mem2reg::replacement(&replaced, named);
    }
    canonicalize(context, id);
    hoist_for(context, id, &[value]);
    let available = available_in(context, preheader_of(context, id)?, value);
    context.require("The condition is the same in every iteration.", available)
}

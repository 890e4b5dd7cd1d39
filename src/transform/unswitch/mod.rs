//! `unswitch`: a condition that is the same in every iteration is tested once, before the loop.
//!
//! Each round lists the candidates, chooses one, and unswitches it: trivially if it only leaves the
//! loop, and otherwise by giving each of its outcomes a version of the loop.

mod candidates;
mod choice;
mod cost;
mod derived;
mod nest;
mod specialize;
mod table;
mod trivial;
mod uniform;
mod versions;

use super::Invocation;
use super::condition::find_value;
use super::context::{Context, PassResult};
use super::idle_phis::fold_idle_phis;
use super::legality::edge_refusal;
use super::licm::hoist_for;
use super::mem2reg;
use super::simplify::{canonicalize, preheader};
use crate::analysis::Loop;
use crate::ir::{Block, Inst, Set, Value};
use crate::trace::{Narration, Phase, Tone, counted};
use choice::{Choice, Request};
use nest::Nest;

const CHECK: Phase = Phase::new("check", "LLVM: unswitchLoop");
const DONE: Phase = Phase::new("verify", "LLVM: postUnswitch");

pub fn run(context: &mut Context, id: Loop, invocation: &Invocation) -> PassResult {
    let named = prepare(context, id, invocation.named("on"))?;
    let mut request = Request {
        only_trivial: invocation.has("trivial"),
        named,
        is_first: true,
        spent: Set::default(),
    };
    let choice = choice::first(context, id, &request)?;
    let loops = unswitch(context, id, choice, &mut request.spent)?;
    context.successor = loops.first().copied();
    let (rounds, end) = match (named, request.only_trivial) {
        (Some(_), _) => (1, ""),
        (None, true) => {
            (1 + go_on(context, loops, request)?, " No other trivial candidate is left.")
        }
        (None, false) => {
            (1 + go_on(context, loops, request)?, " No other candidate is left within the budget.")
        }
    };
    context.successor = context.successor.or(Some(context.header(id)));
    context.step(&DONE, |_| {
        let text = format!("Every phi matches its edges, and every definition dominates its uses. That was {} of unswitching.{end}", counted(rounds, "round"));
        ("Verify the result".into(), text.into())
    });
    Ok(())
}

/// Unswitches the loops with these headers, and those that they become. Returns the number of rounds.
fn go_on(
    context: &mut Context,
    mut pending: Vec<Block>,
    mut request: Request,
) -> PassResult<usize> {
    request.is_first = false;
    pending.reverse();
    let mut rounds = 0;
    while let Some(header) = pending.pop() {
        let Some(id) = context.analyses.loops.headed_by(header) else { continue };
        let Some(choice) = choice::next(context, id, &request) else { continue };
        let loops = unswitch(context, id, choice, &mut request.spent)?;
        if context.successor == Some(header) {
            context.successor = loops.first().copied();
        }
        pending.extend(loops.into_iter().rev());
        rounds += 1;
    }
    Ok(rounds)
}

/// Returns the value that `name` stands for.
fn prepare(context: &mut Context, id: Loop, name: Option<&str>) -> PassResult<Option<Value>> {
    let entering = context.entering_edges(id);
    let refusal = edge_refusal(context, &entering).filter(|_| preheader(context, id).is_none());
    context.forbid("The loop can be given a preheader.", refusal)?;
    let named = name.map(|name| {
        context.require(
            "The condition is an integer or a truth value.",
            find_value(context.function, name),
        )
    });
    let named = named.transpose()?;
    let blocks = context.region(id);
    context.step(&CHECK, |_| {
        let text = "Unswitching looks for a condition that is the same in every iteration. It tests that once, before the loop, so that the loop need not.";
        ("Look at the loop".into(), Narration::from(text.to_string()).showing(blocks, Tone::Subject))
    });
    let mut promoted = mem2reg::promote(context);
    promoted.extend(fold_idle_phis(context, id));
    canonicalize(context, id);
    let named = named.map(|value| mem2reg::replacement(&promoted, value));
    hoist_for(context, id, &candidates::conditions(context, id, named.is_some()));
    Ok(named)
}

/// One round. Returns the headers of the loops that there are in this one's place.
fn unswitch(
    context: &mut Context,
    id: Loop,
    choice: Choice,
    spent: &mut Set<Inst>,
) -> PassResult<Vec<Block>> {
    let nest = Nest::before(context, id);
    let (mut site, mut headers) = match choice {
        Choice::Trivial(candidate, exits) => {
            (trivial::unswitch(context, id, &candidate, &exits)?, vec![context.header(id)])
        }
        Choice::Versions(candidate) => {
            spent.insert(candidate.inst);
            versions::unswitch(context, id, &candidate, spent)?
        }
    };
    let versions = headers.clone();
    headers.retain(|&header| context.analyses.loops.headed_by(header).is_some());
    nest.tell(context, &site, &versions);
    site.settle(context)?;
    nest.restore(context, &site, &headers);
    Ok(headers)
}

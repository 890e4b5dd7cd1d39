//! `rotate`: `while (test) body` becomes `if (test) do body while (test)`.

use super::cloner::{Cloner, Pattern};
use super::context::{Context, PassResult};
use super::copy_loop::{check, close};
use super::legality::{check_growth, convergence_refusal};
use super::promises::revise_loop_hints;
use super::restructure::restructure;
use super::simplify::canonicalize;
use super::split_edges::split_edges;
use crate::analysis::{Loop, depth_first};
use crate::ir::{Block, Change, Edge, Effects, Set};
use crate::trace::{Mention, Refusal, RefusalClass};

const GOAL: &str =
    "Rotation copies a loop’s exit test ahead of it, so that the test in the loop comes last.";

pub fn run(context: &mut Context, id: Loop) -> PassResult {
    if is_tested_at_bottom(context, id) {
        context.notes.push("The loop is tested at its bottom already.".into());
        return Ok(());
    }
    check(context, id, GOAL)?;
    canonicalize(context, id);
    let header = context.header(id);
    let (blocks, stay) =
        context.require("Every iteration begins with an exit test.", find_top(context, id))?;
    context
        .forbid("Nothing before the test is convergent.", convergence_refusal(context, &blocks))?;
    check_growth(context, &blocks, 1)?;

    let old_merge = context.function.merge_inst(header);
    let mut site = close(context, id);
    // An access before the test will end one iteration, where it began the next.
    let function = &*context.function;
    let memory = Effects::READS | Effects::WRITES;
    if function.insts_in(&blocks).any(|inst| function[inst].effects.intersects(memory)) {
        let latch = function[context.analyses.loops.header_edges(function, id).1[0]].from;
        revise_loop_hints(context, &[header, latch], Change::Reorder);
    }
    give_body_own_entry(context, stay);
    let (entering, back) = context.analyses.loops.header_edges(context.function, id);
    let mut cloner = Cloner::with_pattern(&blocks, Pattern::Rotate, entering, vec![]);
    cloner.run(context, &mut site, "first", 1)?;

    let function = &mut *context.function;
    let (new_header, new_latch) = (function[stay].to, function[stay].from);
    if let Some(merge) = old_merge.filter(|&it| function[it].block.is_some()) {
        function.move_inst(merge, new_header, function.end_of(new_header));
    }
    function.move_loop_hints(function[back[0]].from, new_latch);
    cloner.clean_up(context, &mut site);
    restructure(context, &mut site)?;
    if let Some(rotated) = context.analyses.loops.headed_by(new_header) {
        canonicalize(context, rotated);
        site.repair(context);
    }
    context.successor = Some(new_header);
    let guard = cloner.version(1).block(new_latch);
    site.finish(context, |function| {
        let [guard, header, latch] = [guard, new_header, new_latch].map(|it| it.mention(function));
        format!("{guard} decides whether to enter at all. The loop now begins at {header}, and is tested at its bottom, in {latch}.")
    })
}

fn is_tested_at_bottom(context: &Context, id: Loop) -> bool {
    let (function, loops) = (&*context.function, &context.analyses.loops);
    let exits =
        |&edge: &Edge| function.successors(function[edge].from).any(|it| !loops.contains(id, it));
    loops.header_edges(function, id).1.iter().all(exits)
}

/// The target of `stay` is to be the header, so it may have no other part to play.
fn give_body_own_entry(context: &mut Context, stay: Edge) {
    let (function, body) = (&*context.function, context.function[stay].to);
    let is_taken = function.merge_inst(body).is_some() || !function[body].claims.is_empty();
    if is_taken || function[body].incoming.len() > 1 {
        split_edges(context, &[stay], "loop");
    }
}

/// The blocks up to the first exit test, and the edge by which that stays in the loop.
fn find_top(context: &Context, id: Loop) -> Result<(Vec<Block>, Edge), Refusal> {
    let (function, loops, header) =
        (&*context.function, &context.analyses.loops, context.header(id));
    let refusal = |message: &str| {
        Refusal::new(RefusalClass::NoCandidate, "no-top-test", message).at([header])
    };
    let first = context.induction(id).exit_branches(id).first().copied();
    let (stay, _) = first
        .ok_or_else(|| refusal("no branch that leaves the loop lies on every way round it"))?;
    let region: Set<Block> = context.region(id).into_iter().collect();
    let onward = |block| {
        let edges = function.outgoing(block).iter().filter(|&&edge| edge != stay);
        edges.map(|&edge| function[edge].to).filter(|it| region.contains(it))
    };
    let blocks = depth_first(header, onward).reverse_postorder();
    match blocks[1..].iter().any(|&block| loops.headed_by(block).is_some())
        || blocks.contains(&function[stay].to)
    {
        true => Err(refusal("another loop comes before the first exit test")),
        false => Ok((blocks, stay)),
    }
}

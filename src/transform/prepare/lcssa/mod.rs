//! `lcssa`: loop-closed SSA form, as LLVM's "Loop Terminology" defines it. A value that a loop defines
//! leaves it only through a phi in an exit block.
//!
//! ```text
//! loop:  s = …                 loop:  s = …
//! exit:                  →     exit:  s.lcssa = phi(s)
//! later: use s                 later: use s.lcssa
//! ```
//!
//! When the loop is then copied, each copy has its own `s`. Only the phi needs a new input for it, and
//! no use after the loop has to be found and changed.
//!
//! So: find the live-outs, and let the [SSA updater](SsaUpdater) rewrite their uses, with a phi in each
//! exit on the way. Where several exits lead to one use, it joins their phis with another.

mod narrate;

use std::collections::BTreeMap;

use crate::analysis::{Area, Loop};
use crate::ir::{Block, Inst, Map, Value};
use crate::trace::Check;
use crate::transform::toolkit::{
    Editor, LIVE_OUTS_TAKE_PHIS, LiveOut, PassResult, Report, SsaUpdater, Variable,
    live_out_refusal, live_outs, live_outs_among, recompute,
};

/// What happens to a debug use that no closing phi reaches.
#[derive(Clone, Copy, PartialEq)]
pub enum StrayDebugUses {
    Keep,
    /// Once there are copies, the original may hold a stale value. Showing none is better.
    Poison,
}

#[derive(Default)]
struct Closed {
    /// The live-outs that needed closing.
    values: Vec<Value>,
    phis: Vec<Inst>,
}

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    let (start, area) = (editor.function.mark(), editor.area_of(id));
    let refusal = live_out_refusal(editor, &area);
    report.checklist.push(Check::new(LIVE_OUTS_TAKE_PHIS, refusal.clone()));
    close_ssa(editor, report, id, &area, StrayDebugUses::Keep);
    report.allow_partly(editor, start, refusal, "closed")
}

/// Closes the loop, as one step. Uses that may not take a phi stay as they are.
pub fn close_ssa(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    area: &Area,
    stray: StrayDebugUses,
) {
    let mut recomputed = Vec::new();
    let leaving = recompute_what_takes_no_phi(editor, report, area, &mut recomputed);
    let closed = close_values(editor, report, area, leaving, stray);

    // A new phi that lands in a later loop is a value of that loop, and may be live out of it.
    let mut pending = in_other_loops(editor, id, &closed.phis);
    while let Some((other, phis)) = pending.pop() {
        let area = editor.area_of(other);
        let leaving = live_outs_among(editor, &area, phis.into_iter());
        let also_closed = close_values(editor, report, &area, leaving, StrayDebugUses::Keep);
        pending.extend(in_other_loops(editor, id, &also_closed.phis));
    }
    report.step(editor, &narrate::CLOSE_SSA, |function| {
        narrate::closed(function, area, &closed, &recomputed)
    });
}

fn close_values(
    editor: &mut Editor,
    report: &mut Report,
    area: &Area,
    live_outs: Vec<LiveOut>,
    stray: StrayDebugUses,
) -> Closed {
    let mut closed = Closed::default();
    // A sentence about a use looks at its block, which must then be whole.
    let exits = if report.recorder.is_on() || live_outs.is_empty() { &[] } else { area.fringe() };
    let (dominators, rules) = (&editor.analyses.dominators, editor.rules);
    editor.function.with_bodies_aside(exits, |function| {
        for LiveOut { value, mut uses, debug_uses } in live_outs {
            uses.retain(|&(user, _)| rules.phi_obstacle(function, value, user).is_none());
            let mut updater = SsaUpdater::new(function, dominators, area);
            let at_top = updater.rewrite(&Variable::Closed(value), &uses);
            redirect_debug_uses(&mut updater, area, (value, &debug_uses), &at_top, stray);
            closed.phis.extend(updater.phis);
            if let Some(&(user, slot)) = uses.first() {
                let narrate = |function: &_| narrate::closed_value(function, value, user, slot);
                report.recorder.part(function, narrate);
                closed.values.push(value);
            }
        }
    });
    closed
}

/// A debugger's use may share a phi that is there, but must never cause one.
fn redirect_debug_uses(
    updater: &mut SsaUpdater,
    area: &Area,
    (value, uses): (Value, &[(Inst, usize)]),
    at_top: &Map<Block, Value>,
    stray: StrayDebugUses,
) {
    for &(user, slot) in uses {
        let top = area.representative(updater.function.use_block(user, slot));
        let shown = match at_top.get(&top).copied().or_else(|| updater.existing_phi(value, top)) {
            Some(phi) => phi,
            None if stray == StrayDebugUses::Keep => continue,
            None => updater.function.poison(&updater.function[value].ty.clone()),
        };
        updater.function.set_operand(user, slot, shown);
    }
}

/// In a shader no phi may carry a pointer, so each use computes it again. Its operands are then live
/// out in its place. Returns the live-outs that remain.
fn recompute_what_takes_no_phi(
    editor: &mut Editor,
    report: &mut Report,
    area: &Area,
    recomputed: &mut Vec<Value>,
) -> Vec<LiveOut> {
    loop {
        let (leaving, count_before) = (live_outs(editor, area), recomputed.len());
        for live_out in &leaving {
            if must_be_recomputed(editor, live_out) {
                for &(user, slot) in &live_out.uses {
                    recompute(editor.function, live_out.value, user, slot);
                }
                report.part(editor, |function| narrate::recomputed(function, &[live_out.value]));
                recomputed.push(live_out.value);
            }
        }
        if recomputed.len() == count_before {
            return leaving;
        }
    }
}

fn must_be_recomputed(editor: &Editor, LiveOut { value, uses, .. }: &LiveOut) -> bool {
    let (function, rules) = (&*editor.function, editor.rules);
    function.defining_inst(*value).is_some_and(|inst| rules.can_recompute(function, inst))
        && uses.iter().any(|&(user, _)| rules.phi_obstacle(function, *value, user).is_some())
}

/// Those of `phis` that lie in a loop which does not hold the loop `id`, by their innermost loop.
fn in_other_loops(editor: &Editor, id: Loop, phis: &[Inst]) -> Vec<(Loop, Vec<Inst>)> {
    let loops = &editor.analyses.loops;
    let mut groups: BTreeMap<Loop, Vec<Inst>> = BTreeMap::new();
    for &phi in phis {
        if let Some(home) = loops.innermost(editor.function.block_of(phi))
            && !loops.contains(home, loops.header(id))
        {
            groups.entry(home).or_default().push(phi);
        }
    }
    groups.into_iter().collect()
}

//! `lcssa`: loop-closed SSA, in which a loop's values leave it only through phis in its exits.

use std::collections::BTreeMap;

use super::context::{Context, PassResult};
use super::legality::live_out_refusal;
use super::reconnect::recompute;
use super::ssa::{SsaRepair, Variable};
use crate::analysis::{Area, Loop};
use crate::ir::{Function, Inst, Role, Value};
use crate::trace::{Check, Mention, Narration, Phase, Tone, counted, listed};

const CLOSE_SSA: Phase =
    Phase::new("close-ssa", "ART: ConstructSubgraphClosedSSA; LLVM: formLCSSA");

/// A value that is defined in a region and named outside it, other than by an exit's phi.
pub struct LiveOut {
    pub value: Value,
    pub uses: Vec<(Inst, usize)>,
    pub debug_uses: Vec<(Inst, usize)>,
}

/// What happens to a debug use that no closing phi reaches.
#[derive(Clone, Copy, PartialEq)]
pub enum StrayDebugUses {
    Keep,
    /// Once there are copies, the original may hold a stale value. Showing none is better.
    Poison,
}

pub fn run(context: &mut Context, id: Loop) -> PassResult {
    let start = context.function.mark();
    let area = context.area_of(id);
    let refusal = live_out_refusal(context, &area);
    context.checklist.push(Check::new(super::legality::LIVE_OUTS_TAKE_PHIS, refusal.clone()));
    close_ssa(context, id, &area, StrayDebugUses::Keep);
    context.allow_partly(start, refusal, "closed")
}

pub fn live_outs(context: &Context, area: &Area) -> Vec<LiveOut> {
    live_outs_among(context, area, context.function.insts_in(area.blocks()))
}

fn live_outs_among(
    context: &Context,
    area: &Area,
    insts: impl Iterator<Item = Inst>,
) -> Vec<LiveOut> {
    let function = &*context.function;
    let is_outside = |&(user, slot): &(Inst, usize)| {
        let place = function.use_block(user, slot);
        !area.contains(place) && context.analyses.dominators.is_reachable(place)
    };
    let is_real = |&(user, slot): &(Inst, usize)| function[user].operands[slot].role != Role::Debug;
    let results = insts.filter_map(|inst| function[inst].result.expand());
    let live_out = |value| {
        let (uses, debug_uses): (Vec<_>, Vec<_>) =
            function.uses(value).filter(is_outside).partition(is_real);
        (!uses.is_empty() || !debug_uses.is_empty()).then_some(LiveOut { value, uses, debug_uses })
    };
    results.filter_map(live_out).collect()
}

/// Closes the loop, as one step. Uses that may not take a phi stay as they are.
pub fn close_ssa(context: &mut Context, id: Loop, area: &Area, stray: StrayDebugUses) {
    let (leaving, recomputed) = recompute_what_takes_no_phi(context, area);
    let (closed, phis) = close_values(context, area, leaving, stray);

    // A new phi that lands in a later loop is a value of that loop, and may be live out of it.
    let mut pending = in_other_loops(context, id, &phis);
    while let Some((other, landed)) = pending.pop() {
        let area = context.area_of(other);
        let leaving = live_outs_among(context, &area, landed.into_iter());
        let (_, phis) = close_values(context, &area, leaving, StrayDebugUses::Keep);
        pending.extend(in_other_loops(context, id, &phis));
    }
    context.step(&CLOSE_SSA, |function| {
        let (title, mut narration) = narrate(function, area, &closed, &phis);
        if !recomputed.is_empty() {
            narration.text =
                format!("{} {}", describe_recomputed(function, &recomputed), narration.text);
        }
        (title, narration)
    });
}

/// Returns the live-outs that remain, and the values that are now computed again after the loop.
fn recompute_what_takes_no_phi(context: &mut Context, area: &Area) -> (Vec<LiveOut>, Vec<Value>) {
    let mut recomputed = Vec::new();
    loop {
        let (leaving, count) = (live_outs(context, area), recomputed.len());
        for &LiveOut { value, ref uses, .. } in &leaving {
            let (function, language) = (&mut *context.function, context.language);
            let can = function
                .defining_inst(value)
                .is_some_and(|it| language.can_recompute(function, it));
            if can && uses.iter().any(|it| language.phi_obstacle(function, value, it.0).is_some()) {
                uses.iter().for_each(|&(user, slot)| recompute(function, value, user, slot));
                context.part(|function| describe_recomputed(function, &[value]).into());
                recomputed.push(value);
            }
        }
        if recomputed.len() == count {
            return (leaving, recomputed);
        }
    }
}

fn describe_recomputed(function: &Function, values: &[Value]) -> String {
    let values = listed(function, values.iter().copied());
    format!("No phi may carry {values}, so each use after the loop computes it again.")
}

/// Returns the values that needed closing, and the phis that were added.
fn close_values(
    context: &mut Context,
    area: &Area,
    live_outs: Vec<LiveOut>,
    stray: StrayDebugUses,
) -> (Vec<Value>, Vec<Inst>) {
    let (mut closed, mut phis) = (Vec::new(), Vec::new());
    for LiveOut { value, mut uses, debug_uses } in live_outs {
        uses.retain(|&(user, _)| {
            context.language.phi_obstacle(context.function, value, user).is_none()
        });
        let dominators = &context.analyses.dominators;
        let mut repair =
            SsaRepair { function: context.function, dominators, area, phis: Vec::new() };
        let stand_ins = repair.rewrite(&Variable::Closed(value), &uses);
        for (user, slot) in debug_uses {
            let top = area.representative(repair.function.use_block(user, slot));
            let stand_in = stand_ins.get(&top).copied().or_else(|| repair.existing_phi(value, top));
            let ty = repair.function[value].ty.clone();
            let poison =
                || (stray == StrayDebugUses::Poison).then(|| repair.function.create_poison(ty));
            if let Some(stand_in) = stand_in.or_else(poison) {
                repair.function.set_operand(user, slot, stand_in);
            }
        }
        let new_phis = repair.phis;
        if !uses.is_empty() {
            context.part(|function| narrate_one(function, value, &uses));
            closed.push(value);
        }
        phis.extend(new_phis);
    }
    (closed, phis)
}

/// Those of `phis` that lie in a loop which does not hold the loop `id`, by their innermost loop.
fn in_other_loops(context: &Context, id: Loop, phis: &[Inst]) -> Vec<(Loop, Vec<Inst>)> {
    let loops = &context.analyses.loops;
    let mut groups: BTreeMap<Loop, Vec<Inst>> = BTreeMap::new();
    for &phi in phis {
        let home = loops.innermost(context.function.block_of(phi));
        if let Some(other) = home.filter(|&other| !loops.contains(other, loops.header(id))) {
            groups.entry(other).or_default().push(phi);
        }
    }
    groups.into_iter().collect()
}

fn narrate_one(function: &Function, value: Value, uses: &[(Inst, usize)]) -> Narration {
    let (user, slot) = uses[0];
    let text = format!(
        "{} is defined in the loop and used in {}, outside it. That use now reads {} instead.",
        value.mention(function),
        function.block_of(user).mention(function),
        function[user].operands[slot].value.mention(function),
    );
    Narration::from(text).showing(function.defining_inst(value), Tone::Subject)
}

fn narrate(
    function: &Function,
    area: &Area,
    closed: &[Value],
    phis: &[Inst],
) -> (String, Narration) {
    let text = if closed.is_empty() {
        let exit_phis = area.fringe().iter().flat_map(|&block| function.phis(block));
        let closes = |&phi: &Inst| {
            function[phi]
                .inputs()
                .any(|(_, it)| function.defining_block(it).is_some_and(|home| area.contains(home)))
        };
        match &exit_phis.filter(closes).collect::<Vec<_>>()[..] {
            [] => "No value that the loop defines is used after it, so there is nothing to close."
                .into(),
            closing => format!(
                "What the loop computes already leaves it only through phis in its exits ({}), so its SSA is closed.",
                listed(function, closing.iter().copied())
            ),
        }
    } else {
        format!(
            "{} {} live out: defined in the loop and used after it. Such uses now go through phis in \
             the exits{}. When the loop gains another way out, only those phis need a new input; the \
             code after them need not change.",
            listed(function, closed.iter().copied()),
            if closed.len() == 1 { "is" } else { "are" },
            if phis.is_empty() {
                String::new()
            } else {
                format!(" ({})", listed(function, phis.iter().copied()))
            },
        )
    };
    let title = match closed.len() {
        0 => "Look for live-outs".into(),
        count => format!("Close SSA over {}", counted(count, "live-out")),
    };
    let definitions = closed.iter().filter_map(|&value| function.defining_inst(value));
    (title, Narration::from(text).showing(definitions, Tone::Subject))
}

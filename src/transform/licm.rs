//! `licm`: what is the same in every iteration moves to the preheader.

use std::collections::hash_map::Entry;

use super::context::{Context, PassResult};
use super::idle_phis::fold_idle_phis;
use super::legality::edge_refusal;
use super::promises::{merge, note_speculated};
use super::simplify::{canonicalize, preheader};
use super::site::conclude;
use crate::analysis::Loop;
use crate::analysis::safety::{is_readable_before, is_speculatable, sure_to_run};
use crate::ir::{Effects, Flags, Function, Inst, Map, Opcode, Role, Set, Value};
use crate::trace::{Mention, Narration, Phase, Tone, counted, listed};

const HOIST: Phase = Phase::new("hoist", "LLVM: hoistRegion");

/// Why an instruction can move, or cannot.
#[derive(Clone, Copy)]
enum Verdict {
    Harmless,
    /// It could go wrong, but the loop would have run it anyway.
    SureToRun,
    Clobbered(Inst),
    MayTrap,
}

struct Plan {
    /// Operands come before their users.
    moving: Vec<(Inst, Verdict)>,
    /// These have invariant operands too.
    staying: Vec<(Inst, Verdict)>,
    /// What the first iteration runs whenever the loop is entered.
    sure: Set<Inst>,
}

pub fn run(context: &mut Context, id: Loop) -> PassResult {
    let start = context.function.mark();
    fold_idle_phis(context, id);
    let mut plan = plan(context, id, None);
    if plan.moving.is_empty() {
        context.function.seek(start);
    }
    if !plan.moving.is_empty() && preheader(context, id).is_none() {
        let entering = context.entering_edges(id);
        context.forbid("The loop can be given a preheader.", edge_refusal(context, &entering))?;
        canonicalize(context, id);
        plan = self::plan(context, id, None);
    }
    carry_out(context, id, &plan);
    if !plan.moving.is_empty() {
        conclude(context, "What was hoisted now runs once, however often the loop goes round.");
    }
    Ok(())
}

/// Hoists only what `wanted` are computed from. If nothing can move, there is no step.
pub fn hoist_for(context: &mut Context, id: Loop, wanted: &[Value]) {
    let (function, loops) = (&*context.function, &context.analyses.loops);
    let (mut slice, mut pending) = (Set::default(), wanted.to_vec());
    while let Some(value) = pending.pop() {
        let inside = function.defining_inst(value).filter(|_| loops.defines(function, id, value));
        if let Some(inst) = inside.filter(|&inst| slice.insert(inst)) {
            pending.extend(function[inst].operands.iter().map(|operand| operand.value));
        }
    }
    let is_ready = |&inst: &Inst| {
        function[inst].operands.iter().all(|it| !loops.defines(function, id, it.value))
    };
    if !slice.iter().any(is_ready) {
        return;
    }
    let plan = plan(context, id, Some(&slice));
    if !plan.moving.is_empty() {
        carry_out(context, id, &plan);
    }
}

fn plan(context: &Context, id: Loop, among: Option<&Set<Inst>>) -> Plan {
    let (function, loops) = (&*context.function, &context.analyses.loops);
    let blocks = loops.blocks(function, id);
    let (sure, mut aliasing) = (sure_to_run(function, loops, id, &blocks), context.aliasing(id));
    let writers: Vec<Inst> = function
        .insts_in(&blocks)
        .filter(|&it| function[it].effects.contains(Effects::WRITES))
        .collect();
    let (mut plan, mut moved) =
        (Plan { moving: Vec::new(), staying: Vec::new(), sure }, Set::default());
    for inst in function.insts_in(&blocks).filter(|it| among.is_none_or(|among| among.contains(it)))
    {
        let data = &function[inst];
        let is_invariant = |value| moved.contains(&value) || !loops.defines(function, id, value);
        if !data.operands.iter().all(|it| is_invariant(it.value)) || data.result.is_none() {
            continue;
        }
        let if_sure = if plan.sure.contains(&inst) { Verdict::SureToRun } else { Verdict::MayTrap };
        let verdict = match (aliasing.access(inst), &data.opcode) {
            (Some(read), _) => match writers.iter().find(|&&it| aliasing.may_clobber(it, read)) {
                Some(&writer) => Verdict::Clobbered(writer),
                None if is_readable_before(
                    &mut aliasing.induction,
                    context.environment.globals,
                    id,
                    inst,
                ) =>
                {
                    Verdict::Harmless
                }
                None => if_sure,
            },
            _ if is_speculatable(function, inst) => Verdict::Harmless,
            _ if data.flags.contains(Flags::PARTIAL) => if_sure,
            (_, Opcode::Binary(_) | Opcode::MemberAddress(_) | Opcode::Call | Opcode::Opaque)
                if data.effects.is_empty() =>
            {
                if_sure
            }
            _ => continue,
        };
        if matches!(verdict, Verdict::Harmless | Verdict::SureToRun) {
            moved.insert(function.result(inst));
            plan.moving.push((inst, verdict));
        } else {
            plan.staying.push((inst, verdict));
        }
    }
    plan
}

fn carry_out(context: &mut Context, id: Loop, Plan { moving, staying, sure }: &Plan) {
    let (preheader, mut hoisted) = (preheader(context, id), Map::default());
    for (&(inst, verdict), preheader) in moving.iter().zip(preheader.into_iter().cycle()) {
        let function = &mut *context.function;
        function.move_inst(inst, preheader, function.end_of(preheader));
        // A scope may speak of one iteration, and the load now stands for all.
        function.take_operand(inst, Role::InScopes);
        function.take_operand(inst, Role::OutsideScopes);
        if !sure.contains(&inst) {
            note_speculated(function, inst);
        }
        // Analyses must see that two loads of one size are the same number.
        let may_merge = |inst: Inst| {
            matches!(function[inst].opcode, Opcode::Load | Opcode::MemberAddress(_))
                && !function[inst].flags.contains(Flags::UNMERGEABLE)
        };
        let key =
            (function[function[inst].text].to_string(), Vec::from_iter(function[inst].arguments()));
        match hoisted.entry(key) {
            Entry::Occupied(earlier) if may_merge(inst) && may_merge(*earlier.get()) => {
                merge(function, *earlier.get(), inst)
            }
            slot => _ = slot.or_insert(inst),
        }
        context.part(|function| describe(function, inst, verdict).into());
    }
    context.step(&HOIST, |function| {
        let (title, mut text) = match moving.len() {
            0 => ("Look for invariants".into(), "Nothing in this loop can move out of it.".into()),
            count => (
                format!("Hoist {}", counted(count, "instruction")),
                format!("{} would come out the same in every iteration, so once, in the preheader, is enough.", listed(function, moving.iter().map(|it| it.0))),
            ),
        };
        let telling = moving.iter().find(|it| function[it.0].opcode == Opcode::Load).into_iter().chain(staying.first());
        telling.for_each(|&(inst, verdict)| text += &format!(" {}", describe(function, inst, verdict)));
        (title, Narration::from(text).showing(staying.iter().map(|it| it.0), Tone::Problem))
    });
}

fn describe(function: &Function, inst: Inst, verdict: Verdict) -> String {
    let (name, is_load) = (inst.mention(function), function[inst].opcode == Opcode::Load);
    match verdict {
        Verdict::Harmless if is_load => format!(
            "Nothing in the loop writes what {name} reads, and that memory is always there."
        ),
        Verdict::SureToRun if is_load => format!(
            "Nothing in the loop writes what {name} reads, and the first iteration would have read it anyway."
        ),
        Verdict::Harmless => format!(
            "The operands of {name} come from outside the loop, and computing it can do no harm."
        ),
        Verdict::SureToRun => {
            format!("{name} could go wrong, but the first iteration would have computed it anyway.")
        }
        Verdict::Clobbered(writer) => {
            format!("{name} stays: {} may write what it reads.", writer.mention(function))
        }
        Verdict::MayTrap => {
            format!("{name} stays: it could go wrong, and the loop might not have run it.")
        }
    }
}

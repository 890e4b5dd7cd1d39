//! Lets one counter stand for the header's other phis that follow from it.

use super::narrate;
use crate::analysis::Loop;
use crate::analysis::induction::{Induction, Polynomial, View, widened};
use crate::analysis::safety::is_well_defined;
use crate::ir::*;
use crate::sort::Sort;
use crate::transform::toolkit::simplify::remove_if_unused;
use crate::transform::toolkit::{Editor, Report, exit_conditions, note_merged};

#[derive(Clone)]
struct Counter {
    phi: Inst,
    start: Value,
    next: Value,
    value: Polynomial,
    step: Polynomial,
    /// As a signed number, if it never overflows.
    exact: Option<Polynomial>,
    /// Its next value is computed from another counter, and not from itself.
    lags: bool,
}

#[derive(Clone, Copy)]
pub enum Rewrite {
    /// It is `leader + gap` in every iteration.
    Follow { leader: Value, gap: i128, flags: Flags },
    /// It lags something that has a step of its own, and can take that step itself.
    Advance { step: i128, flags: Flags },
}

pub fn merge(editor: &mut Editor, report: &mut Report, id: Loop) {
    let ([entry], [back]) = (&editor.entering_edges(id)[..], &editor.back_edges(id)[..]) else {
        return;
    };
    let mut counters = counters_of(editor, id, [*entry, *back]);
    // One that is tested can lead any other. Of twins the first leads, since it has the source's name.
    let tested =
        Vec::from_iter(counters.iter().filter(|counter| is_tested(editor, id, counter)).cloned());
    counters.order_by_key(|counter| {
        let can_lead = |other: &Counter| {
            other.phi == counter.phi || are_twins(editor.function, counter, other)
        };
        (counter.lags, !tested.iter().any(can_lead), counter.phi)
    });
    let (mut leaders, mut plan) = (Vec::<&Counter>::new(), Vec::new());
    for counter in &counters {
        let followed =
            leaders.iter().find_map(|&leader| Some((leader, follow(editor, id, counter, leader)?)));
        match followed.or_else(|| Some((counter, advance(editor, counter)?))) {
            Some((leader, rewrite)) => plan.push((counter, leader, rewrite)),
            None if !counter.lags => leaders.push(counter),
            None => {}
        }
    }

    let mut done = Vec::new();
    for (counter, leader, rewrite) in plan {
        let keeps_promises = is_tested(editor, id, leader) && editor.rules.has_poison();
        let function = &mut *editor.function;
        let value = function.result(counter.phi);
        match rewrite {
            Rewrite::Follow { leader: led_by, gap, flags } => {
                if !keeps_promises {
                    share_promises(function, leader, counter);
                }
                function.remove_inst(counter.phi);
                replace_by_sum(function, value, led_by, gap, flags);
            }
            Rewrite::Advance { step, flags } => {
                let (latch, slot) =
                    (function[*back].from, function[counter.phi].slot_with(Role::Input(*back)));
                let next = sum(function, value, value, step, flags);
                let next = function.insert_before_end(latch, next);
                slot.into_iter().for_each(|slot| {
                    function.set_operand(counter.phi, slot, function.result(next))
                });
            }
        }
        done.push((counter.phi, rewrite));
        report.part(editor, |function| narrate::rewritten(function, value, rewrite));
    }
    for counter in &counters {
        remove_if_unused(editor.function, counter.next);
    }
    if !done.is_empty() {
        let header = editor.header(id);
        report.step(editor, &narrate::MERGE_COUNTERS, |function| {
            narrate::merged(function, header, &done)
        });
    }
}

fn counters_of(editor: &Editor, id: Loop, [entry, back]: [Edge; 2]) -> Vec<Counter> {
    let (function, header, mut induction) =
        (&*editor.function, editor.header(id), editor.induction(id));
    let counter = |phi: Inst| {
        let (result, input) =
            (function.result(phi), |edge| function[phi].operand_with(Role::Input(edge)));
        let value = induction.at(result, View::Wrapping, header);
        let (_, step) =
            induction.affine(id, &value).filter(|(_, step)| *step != Polynomial::default())?;
        let exact = induction.at(result, View::Signed, header);
        let next = input(back).filter(|_| !function[phi].flags.contains(Flags::UNMERGEABLE))?;
        Some(Counter {
            phi,
            start: input(entry)?,
            next,
            value,
            step,
            exact: induction.affine(id, &exact).map(|_| exact),
            lags: !depends_on(&induction, id, next, result),
        })
    };
    function.phis(header).filter_map(counter).collect()
}

/// Within one iteration.
fn depends_on(induction: &Induction, id: Loop, value: Value, phi: Value) -> bool {
    let (function, loops) = (induction.function, &induction.analyses.loops);
    let (mut seen, mut pending) = (Set::default(), vec![value]);
    while let Some(value) = pending.pop() {
        let inst = function.defining_inst(value).filter(|_| loops.defines(function, id, value));
        if let Some(inst) = inst.filter(|_| seen.insert(value))
            && !(function[inst].is_phi() && function.block_of(inst) == loops.header(id))
        {
            pending.extend(function[inst].operands.iter().map(|operand| operand.value));
        }
    }
    seen.contains(&phi)
}

/// Whether a branch looks at each of its values before anything else can. Then none is poison.
fn is_tested(editor: &Editor, id: Loop, counter: &Counter) -> bool {
    let (function, header) = (&*editor.function, editor.header(id));
    let compares = |condition: Value, value: Value| {
        let is_value = |side| {
            side == value || widened(function, side).is_some_and(|(narrow, _)| narrow == value)
        };
        function.defining_inst(condition).is_some_and(|inst| {
            matches!(function[inst].opcode, Opcode::Compare(_))
                && function[inst].arguments().any(is_value)
        })
    };
    let may_stop = |&inst: &Inst| function[inst].effects.contains(Effects::MAY_NOT_RETURN);
    let branch =
        function.terminator(header).filter(|&inst| function[inst].opcode == Opcode::Branch);
    let at_top = branch
        .is_some_and(|branch| compares(function.argument(branch, 0), function.result(counter.phi)));
    at_top && !function[header].insts.iter().any(may_stop)
        || is_well_defined(function, counter.start)
            && exit_conditions(editor, id)
                .into_iter()
                .any(|condition| compares(condition, counter.next))
}

fn follow(editor: &Editor, id: Loop, counter: &Counter, leader: &Counter) -> Option<Rewrite> {
    let function = &*editor.function;
    let (value, led_by) = (function.result(counter.phi), function.result(leader.phi));
    let width = function[value].ty.int_bits();
    let gap = counter.value.minus(&leader.value)?.wrapped(width.unwrap_or(64)).as_constant()?;
    // The leader must not be poison where the other was not. Two pointers must also come from one object.
    let is_safe = are_twins(function, counter, leader)
        || width.is_some() && (!editor.rules.has_poison() || is_tested(editor, id, leader));
    let is_alike = function[value].ty.is_spelled_like(&function[led_by].ty);
    let exact_gap = || counter.exact.as_ref()?.minus(leader.exact.as_ref()?)?.as_constant();
    let flags = no_overflow(editor, exact_gap() == Some(gap));
    (is_safe && is_alike && (gap == 0 || counter.lags)).then_some(Rewrite::Follow {
        leader: led_by,
        gap,
        flags,
    })
}

fn advance(editor: &Editor, counter: &Counter) -> Option<Rewrite> {
    let function = &*editor.function;
    let is_safe = !editor.rules.has_poison() || is_well_defined(function, counter.start);
    let step = counter.step.as_constant().filter(|_| counter.lags && is_safe)?;
    function[counter.start].ty.int_bits()?;
    Some(Rewrite::Advance {
        step,
        flags: no_overflow(editor, counter.exact.as_ref() == Some(&counter.value)),
    })
}

fn no_overflow(editor: &Editor, is_sure: bool) -> Flags {
    if is_sure && editor.rules.has_poison() { Flags::NO_SIGNED_WRAP } else { Flags::empty() }
}

/// They start from one value, and take one step in one way.
fn are_twins(function: &Function, a: &Counter, b: &Counter) -> bool {
    let step = |counter: &Counter| {
        let data = &function[function.defining_inst(counter.next)?];
        let [from, amount] = Vec::from_iter(data.arguments())[..] else { return None };
        (from == function.result(counter.phi)).then_some((&data.opcode, amount))
    };
    function.are_same(a.start, b.start) && step(a).is_some() && step(a) == step(b)
}

fn share_promises(function: &mut Function, leader: &Counter, other: &Counter) {
    note_merged(function, leader.phi, Flags::empty());
    if let [Some(step), Some(other)] =
        [leader, other].map(|counter| function.defining_inst(counter.next))
        && !function[step].flags.contains(Flags::UNMERGEABLE)
    {
        note_merged(function, step, function[other].flags);
    }
}

/// The sum is computed in each block that needs it.
fn replace_by_sum(function: &mut Function, old: Value, leader: Value, gap: i128, flags: Flags) {
    if gap == 0 {
        return function.replace_uses(old, leader);
    }
    let mut sums: Map<Block, Value> = Map::default();
    for (user, slot) in Vec::from_iter(function.uses(old)) {
        let block = function.use_block(user, slot);
        let new = *sums.entry(block).or_insert_with(|| {
            let data = sum(function, old, leader, gap, flags);
            let insts = function[block].insts.iter().copied();
            let mut users = insts
                .filter(|&inst| !function[inst].is_phi() && function[old].users.contains(&inst));
            let index = users.next().map(|first| function.index_of(first));
            let inst = function.insert_inst(
                block,
                index.unwrap_or(usize::MAX).min(function.end_of(block)),
                data,
            );
            function.result(inst)
        });
        function.set_operand(user, slot, new);
    }
}

/// `base + amount`, named after `model`.
fn sum(function: &mut Function, model: Value, base: Value, amount: i128, flags: Flags) -> InstData {
    let (name, ty) = (function[model].name.clone(), function[model].ty.clone());
    let result = function.create_value_after(&name, "now", ty.clone());
    let amount = function.int_constant(&ty, amount as u128);
    let data = InstData::new(Opcode::Binary(BinaryOp::Add)).with_arguments(&[base, amount]);
    InstData { flags, ..data.with_result(result) }
}

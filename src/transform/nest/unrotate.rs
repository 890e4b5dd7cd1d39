//! Undoes `rotate`, so that a loop can be given a range that may be empty.
//!
//! ```text
//! do { body(i); i++; } while (i != n);      →      for (; i < n; i++) body(i);
//! ```
//!
//! The new first test must pass. If nothing shows that it does, its bound is raised until it does.

use super::band::{fold_lone_phis, uses_after};
use super::for_loop::{Control, control_of, input, loop_at, only_test, step_of};
use super::intervals::type_of;
use super::read::no_wrap;
use super::write::test_with;
use super::{legality, narrate};
use crate::analysis::Loop;
use crate::analysis::facts::Facts;
use crate::analysis::induction::{Calculator, ExitTest};
use crate::ir::*;
use crate::transform::toolkit::simplify::remove_if_unused;
use crate::transform::toolkit::{Builder, Editor, Report, UpdateArea, instruction_refusal};

pub fn test_at_top(editor: &mut Editor, report: &mut Report, header: Block) {
    let id = loop_at(editor, header);
    let Some(test) = only_test(editor, id).ok().filter(|test| test.is_at_bottom) else { return };
    if !can_move_test(editor, id) {
        return;
    }
    let (old, exit) = (control_of(editor, id, &test), editor.function[test.leave].to);
    let mut phis = Vec::from_iter(editor.function.phis(header)).into_iter();
    let new_test = phis.find_map(|phi| {
        let constant = test.trip_count().and_then(|trips| constant_end(editor, id, phi, trips));
        let (predicate, end) = constant.or_else(|| tested_end(editor, id, phi, &test))?;
        Some((predicate, [editor.function.result(phi), end]))
    });
    let Some((predicate, sides)) = new_test else { return };

    let mut update = UpdateArea::of_loop(editor, id, editor.area_of(id));
    fold_lone_phis(editor.function, exit);
    carry_live_outs(editor, id, &old);
    let function = &mut *editor.function;
    let condition =
        function.terminator(function[old.stay].from).map(|branch| function.argument(branch, 0));
    function.always_take(old.stay);
    function.split_block(header, function.phis(header).count(), "body");
    let (stay, leave) = (function.outgoing(header)[0], function.create_edge(header, exit));
    test_with(editor, &Control { stay, leave, ..old }, predicate, sides);
    condition.into_iter().for_each(|condition| remove_if_unused(editor.function, condition));
    update.repair(editor);
    report.step(editor, &narrate::TEST_AT_TOP, |function| narrate::tested_at_top(function, header));
}

/// What the header holds must be free to leave it, and what is used after the loop to pass through a phi.
fn can_move_test(editor: &Editor, id: Loop) -> bool {
    let (function, blocks) = (&*editor.function, editor.loop_blocks(id));
    let mut values = function.insts_in(&blocks).filter_map(|inst| function[inst].result.expand());
    let takes_no_phi = |value| {
        uses_after(editor, id, value)
            .iter()
            .any(|&(user, _)| editor.rules.phi_obstacle(function, value, user).is_some())
    };
    instruction_refusal(editor, &blocks[..1]).is_none() && !values.any(takes_no_phi)
}

fn nearing(step: i128, signed: bool) -> Predicate {
    Predicate { accepts: if step > 0 { Orderings::LESS } else { Orderings::GREATER }, signed }
}

fn constant_end(
    editor: &mut Editor,
    id: Loop,
    phi: Inst,
    trips: u128,
) -> Option<(Predicate, Value)> {
    let (step, _) = step_of(editor, id, phi)?;
    let (entry, back) = (editor.entering_edge(id), editor.back_edges(id)[0]);
    let function = &mut *editor.function;
    let (counter, first) = (function.result(phi), function.int(input(function, phi, entry))?);
    let (end, ty) = [true, false].into_iter().find_map(|is_signed| {
        let ty = type_of(function, counter, is_signed);
        let end = ty.number(first).checked_add(step.checked_mul(trips.try_into().ok()?)?)?;
        ty.range().contains(&end).then_some((end, ty))
    })?;
    // The last step was never looked at, and so may have broken a promise.
    let next = function.defining_inst(input(function, phi, back))?;
    function.set_flags(next, function[next].flags - no_wrap(!ty.is_signed) - no_wrap(false));
    let spelling = function[counter].ty.clone();
    Some((nearing(step, ty.is_signed), function.int_constant(&spelling, end as u128)))
}

fn tested_end(
    editor: &mut Editor,
    id: Loop,
    phi: Inst,
    test: &ExitTest,
) -> Option<(Predicate, Value)> {
    let (step, promises) = step_of(editor, id, phi)?;
    let (control, [tested, mut bound]) = (control_of(editor, id, test), test.comparison.operands?);
    let (predicate, counter) = (test.comparison.predicate, editor.function.result(phi));
    let [first, next] = [control.entry, control.back].map(|edge| input(editor.function, phi, edge));
    let (preheader, ty) =
        (control.preheader(editor.function), type_of(editor.function, counter, predicate.signed));
    if tested == counter {
        // The test saw the counter before its step.
        let further = ty.number(editor.function.int(bound)?) + step;
        let is_small = (0..1 << (ty.bits - 2)).contains(&further);
        (is_small && step == -1 && !predicate.is_equality()).then_some(())?;
        let spelling = editor.function[bound].ty.clone();
        bound = editor.function.int_constant(&spelling, further as u128);
    } else if tested != next || editor.is_defined_in(id, bound) {
        return None;
    }
    if predicate.is_equality() {
        // A counter that began past its bound would overflow before it met it.
        let must_meet =
            predicate.is_strict() && !promises.is_empty() && legality::always_goes_on(editor, id);
        if must_meet {
            return Some((nearing(step, promises.contains(no_wrap(true))), bound));
        }
    } else if !test.comparison.approaches() {
        return None;
    }
    let mut builder = Builder::new(editor.function, editor.rules, preheader, ty.bits);
    let enters = builder.compare("enters", predicate, first, bound);
    let mut facts = Facts::new(editor.function, editor.analyses, editor.environment.layout);
    if editor.function.int(enters).or_else(|| Some(facts.decide(enters, preheader)?.0)) == Some(1) {
        // Unlike `remove_if_unused`, this spares the bound.
        editor
            .function
            .defining_inst(enters)
            .into_iter()
            .for_each(|inst| editor.function.remove_inst(inst));
        return Some((predicate, bound));
    }
    let first_step_fits = editor
        .function
        .int(first)
        .is_some_and(|bits| ty.range().contains(&(ty.number(bits) + step)));
    if predicate.is_equality()
        || tested != next
        || !(first_step_fits || promises.contains(no_wrap(ty.is_signed)))
    {
        editor
            .function
            .defining_inst(enters)
            .into_iter()
            .for_each(|inst| editor.function.remove_inst(inst));
        return None;
    }
    let mut builder = Builder::new(editor.function, editor.rules, preheader, ty.bits);
    let lead = builder.number(if predicate.is_strict() { step.signum() } else { 0 });
    let once = builder.binary("once", BinaryOp::Add, first, lead);
    Some((predicate, builder.select("end", enters, bound, once)))
}

/// The loop will leave from its header, so what is used after it must have come round in a phi.
fn carry_live_outs(editor: &mut Editor, id: Loop, control: &Control) {
    let blocks = editor.loop_blocks(id);
    let results =
        editor.function.insts_in(&blocks).filter_map(|inst| editor.function[inst].result.expand());
    let live_outs = Vec::from_iter(results.map(|value| (value, uses_after(editor, id, value))));
    let function = &mut *editor.function;
    for (value, uses) in live_outs {
        let (mut carrier, ty) = (None, function[value].ty.clone());
        for (user, slot) in uses {
            let is_debug = function[user].operands[slot].role == Role::Debug;
            let phi = function
                .phis(control.header)
                .find(|&phi| input(function, phi, control.back) == value);
            carrier = carrier.or(phi.map(|phi| function.result(phi)));
            if carrier.is_none() && !is_debug {
                let (last, nothing) =
                    (function.create_value_like(value, "last"), function.poison(&ty));
                function.insert_phi(
                    control.header,
                    last,
                    &[(control.entry, nothing), (control.back, value)],
                );
                carrier = Some(last);
            }
            let replacement = carrier.unwrap_or_else(|| function.poison(&ty));
            function.set_operand(user, slot, replacement);
        }
    }
}

//! Computes a loop's other counters from the one that it tests, so that they follow it into any order.
//!
//! ```text
//! for (i = 0; i < n; i++, k += 2) a[k] = 0;      →      for (i = 0; i < n; i++) a[k0 + 2 * i] = 0;
//! ```

use super::band::Band;
use super::for_loop::{ForLoop, input, step_of};
use super::intervals::type_of;
use super::narrate;
use super::read::no_wrap;
use super::write::lift;
use crate::analysis::induction::{Atom, Calculator, Polynomial, View};
use crate::ir::*;
use crate::transform::toolkit::simplify::remove_if_unused;
use crate::transform::toolkit::{Builder, Editor, Report};

/// How a phi moves in each iteration.
enum Movement {
    Number(Polynomial),
    /// By so many elements, as this instruction says.
    Address(Inst, i128),
}

pub fn compute_from_counter(editor: &mut Editor, report: &mut Report, header: Block) {
    let Ok(band) = Band::read(editor, &[header], 1) else { return };
    // If the counter might wrap around, it would not tell how many iterations have gone by.
    if !band.must_fit.iter().all(|(expr, ty)| band.intervals.of(expr).fits(*ty)) {
        return;
    }
    let (own, mut computed) = (&band.loops[0], Vec::new());
    for phi in own.carried(editor.function) {
        let Some(movement) = movement(editor, own, phi) else { continue };
        let (end, next) =
            (editor.function.end_of(header), input(editor.function, phi, own.control.back));
        let value = compute(editor, own, phi, movement);
        lift(editor.function, header, end);
        let old = editor.function.result(phi);
        editor.function.replace_inst(phi, value);
        remove_if_unused(editor.function, next);
        computed.push(old);
    }
    if !computed.is_empty() {
        report.step(editor, &narrate::DERIVE_COUNTERS, |function| {
            narrate::derived(function, &computed, own.counter)
        });
    }
}

fn movement(editor: &Editor, own: &ForLoop, phi: Inst) -> Option<Movement> {
    let (function, id, value) = (&*editor.function, own.id(editor), editor.function.result(phi));
    if function[value].ty.int_bits().is_some_and(|bits| bits > 1) {
        let mut induction = editor.induction(id);
        let course = induction.at(value, View::Wrapping, own.control.header);
        let (_, step) = induction.affine(id, &course)?;
        let is_known = step.atoms().all(|atom| matches!(atom, Atom::Value { .. }));
        return is_known.then_some(Movement::Number(step));
    }
    let next = function.defining_inst(input(function, phi, own.control.back))?;
    let [base, index] = Vec::from_iter(function[next].arguments()).try_into().ok()?;
    let is_step = matches!(function[next].opcode, Opcode::ElementAddress(_)) && base == value;
    let elements = type_of(function, index, true).number(function.int(index)?);
    is_step.then_some(Movement::Address(next, elements))
}

fn compute(editor: &mut Editor, own: &ForLoop, phi: Inst, movement: Movement) -> Value {
    let (value, header) = (editor.function.result(phi), own.control.header);
    let (start, ty) =
        (input(editor.function, phi, own.control.entry), editor.function[value].ty.clone());
    let (width, counter_width) =
        (ty.int_bits().unwrap_or(64), type_of(editor.function, own.counter, true).bits);
    let first = editor
        .function
        .defining_inst(own.counter)
        .map(|phi| input(editor.function, phi, own.control.entry));
    let counts_up_from_small = own.is_signed
        && own.range.step > 0
        && own.range.first.as_constant().is_some_and(|first| first >= 0);
    let own_step = step_of(editor, own.id(editor), phi);
    let starts_small = editor.function.int(start).is_some_and(|bits| bits >> (width - 1) == 0);
    let keeps_promise = own_step.is_some_and(|(step, promises)| {
        promises.contains(no_wrap(true))
            && width >= counter_width
            && (step.abs() == 1 || step > 0 && starts_small)
    });
    let promise_if =
        |holds: bool| if holds && counts_up_from_small { no_wrap(true) } else { Flags::empty() };

    let mut builder = Builder::new(editor.function, editor.rules, header, counter_width);
    builder.must_freeze = false;
    let first = first.unwrap_or(own.counter);
    let [from, to] = if own.range.step > 0 { [first, own.counter] } else { [own.counter, first] };
    let (gone, size) = (
        builder.exact_binary("gone", BinaryOp::Sub, to, from, promise_if(true)),
        builder.number(own.range.step.abs()),
    );
    let trips = builder.binary("trips", BinaryOp::UnsignedDiv, gone, size);
    builder.width = width;
    let trips = builder.resize(trips, counts_up_from_small);
    match movement {
        Movement::Number(step) => {
            let step = builder.polynomial("step", &step);
            let moved = builder.exact_binary(
                "moved",
                BinaryOp::Mul,
                trips,
                step,
                promise_if(keeps_promise),
            );
            let sum = builder.exact_binary(
                "derived",
                BinaryOp::Add,
                start,
                moved,
                promise_if(keeps_promise),
            );
            builder.spelled_as(sum, &ty)
        }
        Movement::Address(next, elements) => {
            let (opcode, in_bounds) = (
                builder.function[next].opcode.clone(),
                builder.function[next].flags & Flags::IN_BOUNDS,
            );
            let elements = builder.number(elements);
            let moved = builder.exact_binary(
                "moved",
                BinaryOp::Mul,
                trips,
                elements,
                promise_if(!in_bounds.is_empty()),
            );
            builder.promising("derived", opcode, &[start, moved], ty, in_bounds)
        }
    }
}

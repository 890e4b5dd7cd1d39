//! What follows from the rule of C and C++ that a loop with no effect must end.
//!
//! ```c
//! for (short j = 0; j < n; j += 2)
//! ```
//!
//! `j` may wrap around, since that is no overflow. But it would do so only after its largest value had
//! passed the test. With a step that is a power of two it takes the same values again, and all of them
//! pass too. The loop would never end, so in a defined run `j` never wraps.

use super::{Atom, Induction, Polynomial, View};
use crate::analysis::Loop;
use crate::ir::arithmetic::{signed, truncated};
use crate::ir::{CastOp, Edge, Effects, Function, Inst, Opcode, Orderings, Predicate, Role, Value};

/// How many blocks above a rotated loop its guard may be.
const MOST_GUARDS: usize = 16;

/// A condition that holds until a counter, perhaps widened, has passed a bound.
#[derive(Clone, Copy, PartialEq)]
struct Limit {
    counter: Value,
    predicate: Predicate,
    bound: Value,
}

impl Induction<'_> {
    /// Whether it is undefined for the loop to run for ever.
    pub fn must_end(&self, id: Loop) -> bool {
        let (function, loops) = (self.function, &self.analyses.loops);
        let has_hint = |&back_edge: &Edge| {
            let latch = function.terminator(function[back_edge].from);
            let hints = latch.and_then(|branch| function[branch].operand_with(Role::LoopHints));
            hints.is_some_and(|hints| function.progress_hints.contains(&hints))
        };
        let is_unobservable = |inst: Inst| match function[inst].opcode {
            Opcode::Load | Opcode::Store => {
                !function[inst].effects.contains(Effects::MAY_NOT_RETURN)
            }
            _ => function[inst].effects.difference(Effects::PINNED).is_empty(),
        };
        (function.must_progress || loops.back_edges(function, id).iter().all(has_hint))
            && function.insts_in(&loops.blocks(function, id)).all(is_unobservable)
    }

    /// The very number that `value` is, if its loop could not end once it had wrapped around.
    pub(super) fn by_progress(
        &mut self,
        value: Value,
        view: View,
        width: u32,
    ) -> Option<Polynomial> {
        let (function, loops) = (self.function, &self.analyses.loops);
        let is_promised = function.must_progress || !function.progress_hints.is_empty();
        if view == View::Wrapping || self.held.is_some() || !is_promised {
            return None;
        }
        let home = function.defining_block(value)?;
        let id = loops.innermost(home)?;
        let residue = self.at(value, View::Wrapping, home);
        let (start, step) = self.affine(id, &residue)?;
        let step = step.as_constant().filter(|step| step.unsigned_abs().is_power_of_two())?;
        let [(stay, _)] = self.exit_branches(id)[..] else { return None };
        let test = self.limit_on(stay, step, view).find(|test| {
            let tested = self.phi_before(id, test.counter);
            test.counter == value || tested.is_some_and(|phi| function.result(phi) == value)
        })?;
        let bound = self.at(test.bound, View::Wrapping, function[stay].from);
        if !self.is_invariant(id, &bound) || !self.must_leave_by_its_test(id) {
            return None;
        }
        let number = |bits: i128| match view {
            View::Unsigned => truncated(bits as u128, width) as i128,
            _ => signed(bits as u128, width),
        };
        let start = match start.as_constant().map(number) {
            // A value that is tested only after its step could wrap around once, unseen.
            Some(first) if value != test.counter && number(first + step) != first + step => {
                return None;
            }
            Some(first) => first.into(),
            None => self.start_at_run_time(id, value, &test, step, view)?,
        };
        start.plus(&Polynomial::from(Atom::Counter(id)).times(&step.into())?)
    }

    /// Whether a run in which the loop's one exit is never taken is undefined.
    pub fn must_leave_by_its_test(&self, id: Loop) -> bool {
        self.analyses.loops.exit_edges(self.function, id).len() == 1 && self.must_end(id)
    }

    fn start_at_run_time(
        &mut self,
        id: Loop,
        value: Value,
        test: &Limit,
        step: i128,
        view: View,
    ) -> Option<Polynomial> {
        let (function, loops) = (self.function, &self.analyses.loops);
        let (header, entering) = (loops.header(id), loops.entering_edges(function, id));
        let is_header_phi =
            |&inst: &Inst| function[inst].is_phi() && function.block_of(inst) == header;
        if let Some(phi) = function.defining_inst(test.counter).filter(is_header_phi) {
            return self.common_input(phi, &entering, view).filter(|_| value == test.counter);
        }
        // A rotated loop tests the next value. The guard above it must have tested the first.
        let (phi, [edge]) = (self.phi_before(id, test.counter)?, &entering[..]) else {
            return None;
        };
        let first = Limit { counter: function[phi].operand_with(Role::Input(*edge))?, ..*test };
        let above = self.analyses.dominators.ancestors(header).take(MOST_GUARDS);
        let mut ways_in = above
            .filter(|&block| function[block].incoming.len() == 1)
            .map(|block| function[block].incoming[0]);
        let is_guarded =
            ways_in.any(|edge| self.limit_on(edge, step, view).any(|guard| guard == first));
        // A phi that only lags behind another counter starts from a value of its own.
        let mut is_counter = true;
        for counter in [function.result(phi), test.counter] {
            let residue = self.at(counter, View::Wrapping, function.defining_block(counter)?);
            is_counter &= self.affine(id, &residue).is_some_and(|(_, own)| own == step.into());
        }
        let start = self.common_input(phi, &entering, view).filter(|_| is_guarded && is_counter)?;
        start.plus(&if value == test.counter { step } else { 0 }.into())
    }

    /// The header's phi that takes on `next` in the following iteration.
    fn phi_before(&self, id: Loop, next: Value) -> Option<Inst> {
        let (function, loops) = (self.function, &self.analyses.loops);
        let [back] = loops.back_edges(function, id)[..] else { return None };
        let mut phis = function.phis(loops.header(id));
        phis.find(|&phi| function[phi].operand_with(Role::Input(back)) == Some(next))
    }

    /// The ways to read the condition on `edge` as a limit for a counter with this step.
    fn limit_on(&self, edge: Edge, step: i128, view: View) -> impl Iterator<Item = Limit> {
        let towards = if step > 0 { Orderings::LESS } else { Orderings::GREATER };
        let ways = self.condition_on(edge).into_iter().flat_map(|(predicate, [left, right])| {
            [(predicate, left, right), (predicate.swapped(), right, left)]
        });
        let function = self.function;
        ways.filter_map(move |(predicate, operand, bound)| {
            let (counter, reading) = reading_of(function, operand, predicate.signed)?;
            let is_limit = reading == view && predicate.accepts - Orderings::EQUAL == towards;
            is_limit.then_some(Limit { counter, predicate, bound })
        })
    }
}

/// The value that a comparison of `operand` puts in order, and how it reads that value's bits.
fn reading_of(function: &Function, operand: Value, is_signed: bool) -> Option<(Value, View)> {
    let cast = function.defining_inst(operand).map(|inst| (inst, &function[inst].opcode));
    match cast {
        Some((inst, Opcode::Cast(CastOp::ZeroExtend))) => {
            Some((function.argument(inst, 0), View::Unsigned))
        }
        Some((inst, Opcode::Cast(CastOp::SignExtend))) => {
            is_signed.then(|| (function.argument(inst, 0), View::Signed))
        }
        _ => Some((operand, View::exact(is_signed))),
    }
}

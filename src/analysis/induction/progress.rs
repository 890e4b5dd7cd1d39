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
use crate::ir::arithmetic::truncated;
use crate::ir::{CastOp, Edge, Effects, Function, Inst, Opcode, Orderings, Role, Value};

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
            Opcode::Load | Opcode::Store => !function[inst].effects.contains(Effects::MAY_NOT_RETURN),
            _ => function[inst].effects.difference(Effects::PINNED).is_empty(),
        };
        (function.must_progress || loops.header_edges(function, id).1.iter().all(has_hint))
            && function.insts_in(&loops.blocks(function, id)).all(is_unobservable)
    }

    /// The very number that `tested` is, if its loop could not end once it had wrapped around.
    pub(super) fn by_progress(&mut self, tested: Value, view: View, width: u32) -> Option<Polynomial> {
        let (function, loops) = (self.function, &self.analyses.loops);
        let is_promised = function.must_progress || !function.progress_hints.is_empty();
        if view == View::Wrapping || self.held.is_some() || !is_promised {
            return None;
        }
        let home = function.defining_block(tested)?;
        let id = loops.innermost(home)?;
        let residue = self.at(tested, View::Wrapping, home);
        let (start, step) = self.affine(id, &residue)?;
        let step = step.as_constant().filter(|step| step.unsigned_abs().is_power_of_two())?;
        let [(stay, _)] = self.exit_branches(id)[..] else { return None };
        let (predicate, [left, right]) = self.condition_on(stay)?;
        let ways = [(predicate, left, right), (predicate.swapped(), right, left)];
        let (predicate, _, bound) =
            ways.into_iter().find(|way| reading_of(function, way.1, way.0.signed) == Some((tested, view)))?;
        let towards = if step > 0 { Orderings::LESS } else { Orderings::GREATER };
        let bound = self.at(bound, View::Wrapping, function[stay].from);
        if predicate.accepts - Orderings::EQUAL != towards
            || !self.is_invariant(id, &bound)
            || loops.exit_edges(function, id).len() > 1
            || !self.must_end(id)
        {
            return None;
        }
        let start = match start.as_constant() {
            Some(number) if view == View::Unsigned => (truncated(number as u128, width) as i128).into(),
            Some(number) => number.into(),
            None => {
                let is_header_phi = |&inst: &Inst| function[inst].is_phi() && home == loops.header(id);
                let phi = function.defining_inst(tested).filter(is_header_phi)?;
                self.common_input(phi, &loops.header_edges(function, id).0, view)?
            }
        };
        start.plus(&Polynomial::from(Atom::Counter(id)).times(&step.into())?)
    }
}

/// The value that a comparison of `operand` puts in order, and how it reads that value's bits.
fn reading_of(function: &Function, operand: Value, is_signed: bool) -> Option<(Value, View)> {
    let cast = function.defining_inst(operand).map(|inst| (inst, &function[inst].opcode));
    match cast {
        Some((inst, Opcode::Cast(CastOp::ZeroExtend))) => Some((function.argument(inst, 0), View::Unsigned)),
        Some((inst, Opcode::Cast(CastOp::SignExtend))) => {
            is_signed.then(|| (function.argument(inst, 0), View::Signed))
        }
        _ => Some((operand, View::exact(is_signed))),
    }
}

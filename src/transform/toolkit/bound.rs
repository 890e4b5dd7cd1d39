//! Stops a loop early by its own counter: the counter is tested against a bound that is computed once.
//!
//! ```text
//! for (i = 0; i < n; i++)      in groups of 4:          i < end      end = n - n % 4
//!                              all but the last:        i < end      end = n > 1 ? n - 1 : 0
//!                              while i < m holds:       i < m
//! ```
//!
//! A round that begins at `i` needs the comparison to hold some way ahead: `i + 3 < n`. That sum could
//! overflow, and so could `n - 3`. Hence the `%` and the `?:`.

use super::{Builder, Editor, Rounds};
use crate::analysis::Loop;
use crate::analysis::induction::{Calculator, Comparison, ExitCount, ExitTest, Polynomial};
use crate::ir::arithmetic::{signed, truncated};
use crate::ir::{
    BinaryOp, Effects, Flags, Function, Inst, Opcode, Orderings, Predicate, Role, Value,
};

/// The loop goes round while its counter stands to `end` as the predicate asks.
#[derive(Clone, Copy)]
pub struct Bound {
    /// The counter's phi, in the original header.
    pub counter: Inst,
    pub predicate: Predicate,
    pub end: Value,
    /// Otherwise the counter's next value is tested, after each round.
    pub is_tested_at_top: bool,
}

/// A header phi with a constant step, which the loop's own exit test looks at in every iteration. So a
/// new test cannot be the first to branch on it while it is poison.
pub struct Counter {
    phi: Inst,
    pub start: Polynomial,
    pub step: i128,
    pub width: u32,
    pub is_tested_at_top: bool,
}

pub fn tested_counters(editor: &Editor, id: Loop) -> Vec<Counter> {
    let tests = editor.induction(id).exit_tests(id);
    tests.iter().filter_map(|test| counter_of(editor, id, test)).collect()
}

fn counter_of(editor: &Editor, id: Loop, test: &ExitTest) -> Option<Counter> {
    let (function, header, comparison) = (&*editor.function, editor.header(id), &test.comparison);
    let ([tested, _], step) = (comparison.operands?, comparison.step.as_constant()?);
    let (phi, lead) = if test.is_at_bottom {
        let back = Role::Input(editor.back_edges(id)[0]);
        (function.phis(header).find(|&phi| function[phi].operand_with(back) == Some(tested))?, step)
    } else {
        let may_stop = |&inst: &Inst| function[inst].effects.contains(Effects::MAY_NOT_RETURN);
        if function[test.stay].from != header || function[header].insts.iter().any(may_stop) {
            return None;
        }
        let (base, lead) = without_constant(function, tested);
        (function.phis(header).find(|&phi| function.result(phi) == base)?, lead)
    };
    // Pointers are left to a countdown.
    function[function.result(phi)].ty.int_bits()?;
    Some(Counter {
        phi,
        start: comparison.start.minus(&lead.into())?.wrapped(comparison.width),
        step,
        width: comparison.width,
        // A shader's header must keep its merge instruction, so no test can be put before that.
        is_tested_at_top: !test.is_at_bottom && !editor.rules.is_structured(),
    })
}

/// `i` and 1 for `i + 1`.
fn without_constant(function: &Function, value: Value) -> (Value, i128) {
    let sum = function.defining_inst(value);
    let sum = sum.filter(|&inst| function[inst].opcode == Opcode::Binary(BinaryOp::Add));
    let parts = sum.and_then(|sum| {
        let amount = function.int(function.argument(sum, 1))?;
        Some((function.argument(sum, 0), signed(amount, function[value].ty.int_bits()?)))
    });
    parts.unwrap_or((value, 0))
}

impl Counter {
    /// The strict order in which the counter nears an end.
    fn nearing(&self, signed: bool) -> Predicate {
        let accepts = if self.step > 0 { Orderings::LESS } else { Orderings::GREATER };
        Predicate { accepts, signed }
    }

    fn bound(&self, predicate: Predicate, end: Value) -> Bound {
        Bound { counter: self.phi, predicate, end, is_tested_at_top: self.is_tested_at_top }
    }

    /// Where it stands after `steps`, if it starts from a constant and gets there without wrapping.
    fn after(&self, steps: i128, is_signed: bool) -> Option<i128> {
        let bits = truncated(self.start.as_constant()? as u128, self.width);
        let start = if is_signed { signed(bits, self.width) } else { bits as i128 };
        let least = if is_signed { -(1 << (self.width - 1)) } else { 0 };
        let end = start.checked_add(steps)?;
        (least..least + (1 << self.width)).contains(&end).then_some(end)
    }

    /// The bound for just so many iterations, if that is a constant.
    pub fn constant_bound(&self, builder: &mut Builder, iterations: u128) -> Option<Bound> {
        let distance = self.step.checked_mul(iterations.try_into().ok()?)?;
        let (end, is_signed) = [true, false]
            .into_iter()
            .find_map(|is_signed| Some((self.after(distance, is_signed)?, is_signed)))?;
        Some(self.bound(self.nearing(is_signed), builder.number(end)))
    }

    /// How far the counter of `comparison` runs ahead of this one. None if it lags, or is another.
    pub fn lead_of(&self, comparison: &Comparison) -> Option<u128> {
        if comparison.width != self.width || comparison.step.as_constant() != Some(self.step) {
            return None;
        }
        let lead = comparison.start.minus(&self.start)?.wrapped(self.width).as_constant()?;
        (lead * self.step.signum()).try_into().ok()
    }

    /// The bound for as many `rounds` as `comparison` allows. None if the counter might wrap around.
    pub fn bound_for(
        &self,
        builder: &mut Builder,
        comparison: &Comparison,
        rounds: Rounds,
    ) -> Option<Bound> {
        let (size, predicate) = (self.step.unsigned_abs(), comparison.predicate);
        if let Some(ExitCount::Exactly(passes)) = comparison.exit_count() {
            let iterations = rounds.within(passes) * rounds.passes_for_each_other;
            if let Some(bound) = self.constant_bound(builder, iterations) {
                return Some(bound);
            }
        }
        if predicate.is_equality() || !comparison.approaches() {
            return None;
        }
        // A comparison that looks ahead may see a counter that has wrapped before the first round.
        let lead = self.lead_of(comparison)?;
        let first_seen = self.after(lead as i128 * self.step.signum(), predicate.signed);
        if lead > 0 && first_seen.is_none() && !comparison.never_wraps {
            return None;
        }
        // A round may begin if the comparison holds `reach` further on. It then moves the counter by `stride`.
        let reach = lead + (rounds.passes_for_the_first - 1) * size;
        let stride = rounds.passes_for_each_other * size;
        let may_pass_bound = stride > reach + u128::from(predicate.is_strict());
        let is_small = reach.max(stride) >> (self.width.max(2) - 2) == 0;
        if !is_small || may_pass_bound && !comparison.never_wraps {
            return None;
        }
        let bound = builder.polynomial("bound", &comparison.bound);
        if reach == 0 {
            return Some(self.bound(predicate, bound));
        }
        // `i + 3 <= n` is `i + 2 < n`.
        let margin = reach - u128::from(!predicate.is_strict());
        let is_whole_groups = self.step == 1 && self.start == 0.into() && margin + 1 == stride;
        let end = match margin {
            0 => bound,
            _ if is_whole_groups => rounded_down(builder, bound, stride, predicate.signed),
            _ => self.short_of(builder, bound, margin as i128, predicate.signed),
        };
        Some(self.bound(self.nearing(predicate.signed), end))
    }

    /// `bound`, moved towards the counter's start by `margin`, but not past it.
    fn short_of(
        &self,
        builder: &mut Builder,
        bound: Value,
        margin: i128,
        is_signed: bool,
    ) -> Value {
        let (nearing, amount) = (self.nearing(is_signed), builder.number(margin));
        let start = builder.polynomial("start", &self.start);
        let has_room = match self.after(margin * self.step.signum(), is_signed) {
            Some(first) => {
                let first = builder.number(first);
                builder.compare("enough", nearing.swapped(), bound, first)
            }
            None => {
                let enters = builder.compare("enters", nearing, start, bound);
                let [low, high] = if self.step > 0 { [start, bound] } else { [bound, start] };
                let gap = builder.binary("gap", BinaryOp::Sub, high, low);
                let is_wide = builder.compare("wide", Predicate::BELOW.swapped(), gap, amount);
                builder.and("enough", enters, is_wide)
            }
        };
        let back = if self.step > 0 { BinaryOp::Sub } else { BinaryOp::Add };
        let moved = builder.exact_binary("short", back, bound, amount, no_wrap(is_signed));
        builder.select("end", has_room, moved, start)
    }

    /// The bound for a loop that is known to make `backedges_taken + 1` rounds of `each` iterations.
    pub fn meeting_bound(
        &self,
        builder: &mut Builder,
        backedges_taken: Value,
        each: u128,
    ) -> Bound {
        let (one, stride) = (builder.number(1), builder.number(self.step * each as i128));
        let rounds = builder.binary("trips", BinaryOp::Add, backedges_taken, one);
        let name = if self.start == 0.into() { "end" } else { "distance" };
        let distance = builder.binary(name, BinaryOp::Mul, rounds, stride);
        let start = builder.polynomial("start", &self.start);
        let end = builder.binary("end", BinaryOp::Add, start, distance);
        Bound { is_tested_at_top: false, ..self.bound(Predicate::NOT_EQUAL, end) }
    }

    /// For a loop that is tested at its bottom: whether it is to run at all. None if it surely is.
    pub fn guard(&self, builder: &mut Builder, bound: &Bound) -> Option<Value> {
        if bound.is_tested_at_top {
            return None;
        }
        let start = builder.polynomial("start", &self.start);
        let guard = builder.compare("worthwhile", bound.predicate, start, bound.end);
        (builder.function.int(guard) != Some(1)).then_some(guard)
    }
}

fn no_wrap(is_signed: bool) -> Flags {
    if is_signed { Flags::NO_SIGNED_WRAP } else { Flags::NO_UNSIGNED_WRAP }
}

/// Towards zero, so a negative bound gives no round either.
fn rounded_down(builder: &mut Builder, bound: Value, group: u128, is_signed: bool) -> Value {
    let remainder = if is_signed { BinaryOp::SignedRem } else { BinaryOp::UnsignedRem };
    let group = builder.number(group as i128);
    let extra = builder.binary("extra", remainder, bound, group);
    builder.exact_binary("end", BinaryOp::Sub, bound, extra, no_wrap(is_signed))
}

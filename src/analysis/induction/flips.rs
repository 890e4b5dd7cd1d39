//! Conditions that come out one way in a loop's first iterations, and then the other.
//!
//! ```text
//! for (i = 0; i < n; i++) if (i < 3) …      true for 3 iterations, and then false
//! ```

use super::{Comparison, ExitCount, ExitTest, Induction, View};
use crate::analysis::Loop;
use crate::ir::{Inst, Opcode};

pub struct Flip {
    pub compare: Inst,
    /// Its result until the flip.
    pub at_first: bool,
    /// It holds until the flip.
    pub comparison: Comparison,
    /// It never flips back.
    pub is_final: bool,
}

impl Induction<'_> {
    /// The first comparison that flips for good, or else the first that flips. Exit tests aside.
    pub fn best_flip(&mut self, id: Loop) -> Option<Flip> {
        let (function, loops) = (self.function, &self.analyses.loops);
        let (test, blocks) = (self.main_test(id), loops.blocks(function, id));
        let is_exit = |user: Inst| {
            function[user].edges.iter().any(|&edge| !loops.contains(id, function[edge].to))
        };
        let is_inner = |&inst: &Inst| {
            let users = || &function[function.result(inst)].users;
            matches!(function[inst].opcode, Opcode::Compare(_))
                && !users().is_empty()
                && !users().iter().any(|&inst| is_exit(inst))
        };
        let ways = function
            .insts_in(&blocks)
            .filter(is_inner)
            .flat_map(|inst| [(inst, true), (inst, false)]);
        let flips: Vec<Flip> = ways
            .filter_map(|(compare, at_first)| self.flip(id, compare, at_first, test.as_ref()))
            .collect();
        flips.into_iter().min_by_key(|flip| !flip.is_final)
    }

    fn flip(
        &mut self,
        id: Loop,
        compare: Inst,
        at_first: bool,
        test: Option<&ExitTest>,
    ) -> Option<Flip> {
        let place = self.function.block_of(compare);
        let comparison = self.comparison(id, self.condition(compare, at_first)?, place);
        let mut comparison = comparison.filter(|comparison| {
            comparison.approaches() && comparison.step.as_constant().is_some()
        })?;
        if !self.starts_in_range(id, compare, &comparison) {
            (comparison.never_wraps, comparison.distance) = (false, None);
        }
        // The last iteration in which it can be met.
        let is_behind_test = test.is_some_and(|test| self.is_behind(id, test, place));
        let last = test.and_then(|test| match test.comparison.exit_count()? {
            ExitCount::Exactly(passes) => Some(passes.saturating_sub(is_behind_test.into())),
            ExitCount::Infinite => None,
        });
        let stays_flipped = match comparison.exit_count() {
            Some(ExitCount::Exactly(point @ 1..)) if last.is_none_or(|last| point <= last) => {
                match (comparison.negated().after(point)?.exit_count(), last) {
                    (Some(ExitCount::Exactly(more)), Some(last)) => point + more > last,
                    (run, _) => run == Some(ExitCount::Infinite),
                }
            }
            None if !comparison.predicate.is_equality() || comparison.predicate.is_strict() => {
                false
            }
            _ => return None,
        };
        let is_unequal = comparison.predicate.is_equality() && comparison.predicate.is_strict();
        let is_final = stays_flipped
            || match is_unequal {
                true => test.is_some_and(|test| {
                    ends_on_meeting(&comparison, &test.comparison, is_behind_test) == Some(true)
                }),
                false => comparison.never_wraps,
            };
        Some(Flip { compare, at_first, comparison, is_final })
    }

    /// A counter such as `i - 3` may be poison at first, unused, and a plain number later.
    fn starts_in_range(&mut self, id: Loop, compare: Inst, comparison: &Comparison) -> bool {
        let (function, header) = (self.function, self.analyses.loops.header(id));
        let is_tested_at_once = function[function.result(compare)].users.iter().any(|&user| {
            function[user].opcode == Opcode::Branch
                && self.spine(id).any(|block| block == function.block_of(user))
        });
        let (is_signed, width) = (comparison.predicate.signed, comparison.width);
        let least = if is_signed { -(1 << (width - 1)) } else { 0 };
        let is_sound = |value| {
            let is_header_phi = function
                .defining_inst(value)
                .is_some_and(|inst| function[inst].is_phi() && function.block_of(inst) == header);
            let exact = self.at(value, View::exact(is_signed), function.block_of(compare));
            let Some((start, _)) = self.affine(id, &exact) else { return false };
            let is_plain_value = start.atoms().next().is_some_and(|atom| start == atom.into());
            is_header_phi
                || is_plain_value
                || start == exact
                || start
                    .as_constant()
                    .is_some_and(|first| (least..least + (1 << width)).contains(&first))
        };
        is_tested_at_once || function[compare].arguments().all(is_sound)
    }
}

/// Whether the iteration in which `unequal` fails is the last to meet it, as with `i == n - 1`.
fn ends_on_meeting(unequal: &Comparison, test: &Comparison, is_behind_test: bool) -> Option<bool> {
    let lead = if is_behind_test { test.start.plus(&test.step)? } else { test.start.clone() };
    let tested = unequal.bound.plus(&lead.minus(&unequal.start)?)?.wrapped(test.width);
    let is_alike = unequal.width == test.width && unequal.step == test.step;
    Some(is_alike && unequal.is_exact() && test.predicate.is_strict() && tested == test.bound)
}

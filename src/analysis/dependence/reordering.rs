//! Whether a new order of a nest's iterations reverses a dependence.
//!
//! A transform describes its order by a formula: "these two executions change places". If that can hold
//! together with "they touch one cell", the order is illegal, and a solution is the witness.

use std::ops::Range;
use std::rc::Rc;

use super::formula::Formula;
use super::model::{FIRST, Model, SECOND};
use super::reference::Reference;
use super::rows::Row;
use super::search::Answer;
use super::witness::{Requirement, Witness, requirements, simplest, solve_defined};
use super::{Nest, pairs};
use crate::analysis::induction::{Atom, Polynomial};
use crate::ir::{Block, Inst, Value};

/// Once a nest must be refused, so many more steps are spent on finding a witness among the other pairs.
const STEPS_FOR_A_BETTER_REASON: u32 = 12_000;

/// The unknowns below this are the two executions' counters.
const FIRST_OWN_UNKNOWN: usize = 1 << 10;

pub trait Reordering {
    /// That [`FIRST`] runs before [`SECOND`] now, and after it in the new order.
    fn swaps(&self, pair: &Pair) -> Formula;
}

/// The two accesses that a [`Reordering`] is asked about. Level 0 is the nest's outermost loop.
pub struct Pair<'p> {
    model: &'p Model<'p>,
    references: [&'p Reference; 2],
    /// The first stands before the second in the code.
    stands_first: bool,
}

impl Pair<'_> {
    pub fn accesses(&self) -> [Inst; 2] {
        self.references.map(|reference| reference.access.inst)
    }

    /// That the first runs before the second, in one loop as it is now.
    pub fn is_in_order(&self) -> Formula {
        let depth = self.common_depth();
        let at_level = |level| {
            let is_earlier = Formula::less(&FIRST.counter(level), &SECOND.counter(level));
            Formula::all([self.agree_at(0..level), is_earlier])
        };
        Formula::any(
            (0..depth).map(at_level).chain(self.stands_first.then(|| self.agree_at(0..depth))),
        )
    }

    /// How many of the nest's loops are around both.
    pub fn common_depth(&self) -> usize {
        self.references[0].common_depth(self.references[1])
    }

    /// Where each stands within an iteration of its loop at `level`: its block, or an inner loop's header.
    pub fn places_in(&self, level: usize) -> [Block; 2] {
        self.references.map(|reference| reference.place_in(self.model, level))
    }

    /// That both are in one iteration of the loops at these levels.
    pub fn agree_at(&self, levels: Range<usize>) -> Formula {
        super::vectors::agree_at(levels)
    }

    /// That the outermost loop does all of an iteration, which is not its first.
    pub fn completes_iteration(&self, iteration: &Polynomial) -> Formula {
        self.model.completes_iteration(iteration)
    }

    /// A whole number of the order's own, which the solver may choose. There is one for each level.
    pub fn unknown(&self, level: usize) -> Polynomial {
        Atom::Unknown(if level == 0 { 0 } else { FIRST_OWN_UNKNOWN + level }).into()
    }
}

/// Why two accesses may not be reordered, from the gravest to the one that is most easily mended.
pub enum Hazard {
    Reversed(Witness),
    /// They clash only if one runs past the end of a row. With `is_defined`, the witness's whole run is.
    PastRow {
        witness: Witness,
        is_defined: bool,
    },
    /// This part of an address is not understood.
    NotAffine([Inst; 2], Value),
    /// They would clash if both ran, or the question was too hard.
    Undecided([Inst; 2]),
    /// Their base pointers may or may not lead to the same memory.
    MayAlias([Inst; 2]),
}

impl Hazard {
    pub fn witness(&self) -> Option<&Witness> {
        match self {
            Self::Reversed(witness) | Self::PastRow { witness, .. } => Some(witness),
            _ => None,
        }
    }

    /// The first in the original order, and the second.
    pub fn accesses(&self) -> [Inst; 2] {
        match self {
            Self::Reversed(witness) | Self::PastRow { witness, .. } => {
                witness.executions.each_ref().map(|execution| execution.inst)
            }
            Self::NotAffine(pair, _) | Self::Undecided(pair) | Self::MayAlias(pair) => *pair,
        }
    }

    fn mildness(&self) -> u8 {
        match self {
            Self::Reversed(_) => 0,
            Self::PastRow { is_defined: true, .. } => 1,
            Self::PastRow { .. } => 2,
            Self::NotAffine(..) | Self::Undecided(_) => 3,
            Self::MayAlias(_) => 4,
        }
    }
}

impl Nest<'_> {
    /// None if the order is shown to keep every dependence.
    pub fn gravest_hazard(&mut self, order: &dyn Reordering) -> Option<Hazard> {
        let (references, mut gravest) = (self.references.clone(), None::<Hazard>);
        let mut set_aside = 0;
        for pair in pairs(&references) {
            let must_be_refused =
                gravest.as_ref().is_some_and(|hazard| !matches!(hazard, Hazard::MayAlias(_)));
            if must_be_refused && self.model.budget.0 == 0 {
                break;
            }
            if !self.may_conflict(pair) {
                continue;
            }
            let may_skip_aliasing = gravest.is_some();
            let Some(hazard) = self.hazard(order, pair, may_skip_aliasing) else { continue };
            if !must_be_refused && !matches!(hazard, Hazard::MayAlias(_)) {
                set_aside = self.model.budget.0.saturating_sub(STEPS_FOR_A_BETTER_REASON);
                self.model.budget.0 -= set_aside;
            }
            if gravest.as_ref().is_none_or(|gravest| hazard.mildness() < gravest.mildness()) {
                gravest = Some(hazard);
            }
            if matches!(gravest, Some(Hazard::Reversed(_))) {
                break;
            }
        }
        self.model.budget.0 += set_aside;
        gravest
    }

    /// Whether the order may reverse a dependence from the first of these accesses to the second.
    pub fn may_swap(&mut self, order: &dyn Reordering, accesses: [Inst; 2]) -> bool {
        let references = self.references.clone();
        let pair = accesses.map(|inst| &references[self.positions[&inst]]);
        let is_swapped = self.is_swapped(order, pair);
        if is_swapped == false.into() || !self.may_conflict(pair) {
            return false;
        }
        self.model.budget.0 == 0 || {
            let same_cell = self.same_cell(pair).unwrap_or_else(|| self.both_run(pair));
            !self.model.rules_out([same_cell, is_swapped])
        }
    }

    /// Whether a run-time check on the rows would leave nothing but aliasing in the way.
    pub fn is_legal_within_rows(&mut self, order: &dyn Reordering) -> bool {
        let (references, conditions) = (self.references.clone(), self.row_conditions());
        let checked =
            Formula::all(conditions.iter().map(|condition| Formula::at_most(&0.into(), condition)));
        let is_harmless = |pair| {
            !self.may_conflict(pair)
                || self.same_cell(pair).is_none_or(|same_cell| {
                    let question = [self.is_swapped(order, pair), same_cell, checked.clone()];
                    self.model.rules_out(question)
                })
        };
        !conditions.is_empty() && pairs(&references).all(is_harmless)
    }

    fn is_swapped(&self, order: &dyn Reordering, references: [&Reference; 2]) -> Formula {
        let [first, second] = references.map(|reference| self.positions[&reference.access.inst]);
        order.swaps(&Pair { model: &self.model, references, stands_first: first < second })
    }

    /// With `may_skip_aliasing`, no effort is spent on a pair from different pointers.
    pub(super) fn hazard(
        &mut self,
        order: &dyn Reordering,
        pair: [&Reference; 2],
        may_skip_aliasing: bool,
    ) -> Option<Hazard> {
        let (insts, depth) = (pair.map(|reference| reference.access.inst), pair[0].loops.len());
        let is_swapped = self.is_swapped(order, pair);
        if is_swapped == false.into() {
            return None;
        }
        let Some(same_cell) = self.same_cell(pair) else {
            let question = [self.both_run(pair), is_swapped];
            return (may_skip_aliasing || !self.model.rules_out(question))
                .then_some(Hazard::MayAlias(insts));
        };
        let question = Formula::all([same_cell, is_swapped]);
        let question = self.model.with_definitions(question);
        if self.model.budget.refutes(&question.relaxed()) {
            return None;
        }

        let rows = |reference: &Reference| Formula::all(reference.rows.iter().map(Row::holds));
        let rows = Formula::all([
            self.model.formula_in(FIRST, &rows(pair[0])),
            self.model.formula_in(SECOND, &rows(pair[1])),
        ]);
        let has_guessed_rows = rows != true.into();
        let within_rows = self.model.with_definitions(Formula::all([question.clone(), rows]));
        let requirements = self.requirements();
        let model = &mut self.model;
        match solve_defined(model, &within_rows, depth, &requirements) {
            Answer::Yes(point) => return Some(Hazard::Reversed(Witness::new(model, pair, point))),
            Answer::No if !has_guessed_rows => return None,
            Answer::No | Answer::Maybe if has_guessed_rows => {
                let (answer, is_defined) =
                    match solve_defined(model, &question, depth, &requirements) {
                        Answer::No => (simplest(model, &question, depth), false),
                        defined => (defined, true),
                    };
                if let Answer::Yes(point) = answer {
                    let is_past_row = !within_rows.may_hold_at(&point);
                    let witness = Witness::new(model, pair, point);
                    match (is_past_row, is_defined) {
                        (true, _) => return Some(Hazard::PastRow { witness, is_defined }),
                        (false, true) => return Some(Hazard::Reversed(witness)),
                        (false, false) => {}
                    }
                }
            }
            _ => {}
        }
        Some(
            self.obstacle(pair)
                .map_or(Hazard::Undecided(insts), |value| Hazard::NotAffine(insts, value)),
        )
    }

    fn requirements(&mut self) -> Rc<[Requirement]> {
        let found = || requirements(&mut self.model, &self.references).into();
        self.requirements.get_or_insert_with(found).clone()
    }
}

//! Dependence analysis: which iterations of a loop nest touch the same memory.
//!
//! Each question is a formula over the counters of two iterations, in whole numbers. `integers.rs` is
//! where machine integers become such numbers. With constant bounds and affine subscripts the formula
//! is linear, and is decided exactly.

mod conditions;
mod extents;
mod formula;
mod inputs;
mod integers;
mod iterations;
mod model;
mod omega;
mod operations;
mod overlap;
mod reference;
mod rows;
mod search;
mod space;
mod vectors;
mod witness;

pub use search::Budget;
pub use space::{Space, Stage};
pub use witness::Witness;

use std::rc::Rc;

use super::Loop;
use super::alias::{Access, Aliasing};
use super::induction::{Atom, Polynomial};
use crate::ir::{Block, Environment, Inst, Map, Value};
use formula::Formula;
use model::{FIRST, Model, SECOND};
use reference::Reference;
use search::Answer;
use witness::{Requirement, requirements, simplest, solve_defined};

/// Run-time sizes are first tried at this value, which makes a witness easy to picture.
const HANDY_SIZE: i128 = 6;
/// Once a nest must be refused, so many more steps are spent on finding a witness among the other pairs.
const STEPS_FOR_A_BETTER_REASON: u32 = 12_000;

/// A nest whose outer iterations are to run in groups, each group in step.
pub struct Nest<'a> {
    aliasing: Aliasing<'a>,
    model: Model<'a>,
    references: Rc<[Reference]>,
    requirements: Option<Rc<[Requirement]>>,
    factor: i128,
    /// The place of each block's part among the parts. A group runs one part before any runs the next.
    ranks: Map<Block, usize>,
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
                witness.executions.each_ref().map(|it| it.0)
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

/// How many groups come before the one that both executions are in.
const GROUP: Atom = Atom::Unknown(0);

/// Polynomials in values from before the loop. Where none is negative, its accesses stay within their rows.
pub fn row_conditions(
    aliasing: Aliasing,
    environment: Environment,
    id: Loop,
    budget: &mut Budget,
) -> Vec<Polynomial> {
    let nest = Nest::new(aliasing, environment, id, *budget, 1, Map::default());
    *budget = nest.budget();
    rows::row_conditions(&nest.model, &nest.references)
}

impl<'a> Nest<'a> {
    pub fn new(
        aliasing: Aliasing<'a>,
        environment: Environment<'a>,
        id: Loop,
        budget: Budget,
        factor: u32,
        ranks: Map<Block, usize>,
    ) -> Self {
        let (function, analyses) = (aliasing.induction.function, aliasing.induction.analyses);
        let mut model = Model::new(function, analyses, environment, id, budget);
        let blocks = analyses.loops.blocks(function, id);
        let accesses: Vec<Access> =
            function.insts_in(&blocks).filter_map(|inst| aliasing.access(inst)).collect();
        let describe = |model: &mut Model| -> Rc<[Reference]> {
            accesses.iter().map(|&access| Reference::new(model, access)).collect()
        };
        let mut references = describe(&mut model);
        if !references.iter().all(|reference| reference.is_understood(&model)) {
            let limits = extents::limits_from_arrays(&mut model, &references);
            model.assume(limits);
            references = describe(&mut model);
        }
        Self { aliasing, model, references, requirements: None, factor: factor.into(), ranks }
    }

    /// What is left of the budget.
    pub fn budget(&self) -> Budget {
        self.model.budget
    }

    pub fn set_budget(&mut self, budget: Budget) {
        self.model.budget = budget;
    }

    /// Whether one of the two writes, and they may be in one object. A store is paired with itself too.
    fn may_conflict(&mut self, [a, b]: [&Reference; 2]) -> bool {
        (a.access.writes || b.access.writes) && self.aliasing.may_share_memory(a.access, b.access)
    }

    pub fn gravest_hazard(&mut self) -> Option<Hazard> {
        let (references, mut gravest) = (self.references.clone(), None::<Hazard>);
        let mut set_aside = 0;
        for pair in pairs(&references) {
            let must_be_refused =
                gravest.as_ref().is_some_and(|it| !matches!(it, Hazard::MayAlias(_)));
            if must_be_refused && self.model.budget.0 == 0 {
                break;
            }
            if !self.may_conflict(pair) {
                continue;
            }
            let may_skip_aliasing = gravest.is_some();
            let Some(hazard) = self.hazard(pair, may_skip_aliasing) else { continue };
            if !must_be_refused && !matches!(hazard, Hazard::MayAlias(_)) {
                set_aside = self.model.budget.0.saturating_sub(STEPS_FOR_A_BETTER_REASON);
                self.model.budget.0 -= set_aside;
            }
            gravest = gravest.into_iter().chain([hazard]).min_by_key(Hazard::mildness);
            if matches!(gravest, Some(Hazard::Reversed(_))) {
                break;
            }
        }
        self.model.budget.0 += set_aside;
        gravest
    }

    /// Whether a run-time check on the rows would leave nothing but aliasing in the way.
    pub fn is_legal_within_rows(&mut self) -> bool {
        let references = self.references.clone();
        let conditions = rows::row_conditions(&self.model, &references);
        let checked = Formula::all(conditions.iter().map(|it| Formula::at_most(&0.into(), it)));
        let is_harmless = |pair| {
            !self.may_conflict(pair)
                || self.same_cell(pair).is_none_or(|same_cell| {
                    let question = [self.is_swapped(pair), same_cell, checked.clone()];
                    self.model.rules_out(question)
                })
        };
        !conditions.is_empty() && pairs(&references).all(is_harmless)
    }

    /// With `may_skip_aliasing`, no effort is spent on a pair from different pointers.
    fn hazard(&mut self, pair: [&Reference; 2], may_skip_aliasing: bool) -> Option<Hazard> {
        let (insts, depth) = (pair.map(|it| it.access.inst), pair[0].loops.len());
        let Some(same_cell) = self.same_cell(pair) else {
            let question = [self.both_run(pair), self.is_swapped(pair)];
            return (may_skip_aliasing || !self.model.rules_out(question))
                .then_some(Hazard::MayAlias(insts));
        };
        let question = Formula::all([same_cell, self.is_swapped(pair)]);
        let question = self.model.with_definitions(question);
        if self.model.budget.refutes(&question.relaxed()) {
            return None;
        }

        let rows =
            |reference: &Reference| Formula::all(reference.rows.iter().map(rows::Row::holds));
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

    /// A value in one of the addresses that changes within the nest, but not with its counters.
    fn obstacle(&mut self, pair: [&Reference; 2]) -> Option<Value> {
        let subscripts = pair.into_iter().flat_map(|reference| &reference.subscripts);
        subscripts.flat_map(|subscript| subscript.residue.atoms()).find_map(|atom| match atom {
            Atom::Value { value, .. } if self.model.varies(atom) => Some(value),
            _ => None,
        })
    }

    fn both_run(&mut self, pair: [&Reference; 2]) -> Formula {
        let runs = |reference: &Reference| {
            Formula::all([reference.domain.clone(), reference.in_bounds.clone()])
        };
        let first = self.model.formula_in(FIRST, &runs(pair[0]));
        let second = self.model.formula_in(SECOND, &runs(pair[1]));
        Formula::all([self.model.entry.clone(), first, second])
    }

    /// That both run, and overlap. None if they start from pointers that may or may not be the same.
    fn same_cell(&mut self, pair @ [first, second]: [&Reference; 2]) -> Option<Formula> {
        let Model { function, forest, id, .. } = self.model;
        let is_same_root = match (first.root, second.root) {
            (Some(a), Some(b)) => a == b && !forest.defines(function, id, a),
            (a, b) => a == b,
        };
        if !is_same_root {
            return None;
        }
        let positions = 0..first.subscripts.len().min(second.subscripts.len());
        let overlaps = positions.map(|position| overlap::overlap(&mut self.model, pair, position));
        let overlaps = overlaps.collect::<Option<Vec<_>>>()?;
        Some(Formula::all([self.both_run(pair), Formula::all(overlaps)]))
    }

    /// That the two are in one group, and that running it in step puts the second first.
    fn is_swapped(&self, pair: [&Reference; 2]) -> Formula {
        Formula::all([self.in_one_group(), self.is_overtaken(pair)])
    }

    /// That the second is in a later outer iteration of the same group, and that the group is a whole
    /// one: the remainder is not jammed.
    fn in_one_group(&self) -> Formula {
        let start = Polynomial::from(GROUP).times(&self.factor.into()).unwrap_or_default();
        let last = start.plus(&(self.factor - 1).into()).unwrap_or_default();
        let (first, second) = (FIRST.counter(0), SECOND.counter(0));
        Formula::all([
            Formula::at_most(&0.into(), &start),
            Formula::at_most(&start, &first),
            Formula::less(&first, &second),
            Formula::at_most(&second, &last),
            self.is_whole_iteration(&last),
        ])
    }

    /// That the outer loop does all of an iteration, which is not its first.
    fn is_whole_iteration(&self, iteration: &Polynomial) -> Formula {
        let Model { function, forest, id, .. } = self.model;
        let test = self.model.tests.get(&id);
        let is_last_thing = test.is_some_and(|test| function[test.stay].to == forest.header(id));
        let tested =
            if is_last_thing { iteration.minus(&1.into()) } else { Some(iteration.clone()) };
        tested.map_or(Formula::Unknown, |tested| self.model.passes_in(id, &tested))
    }

    /// Where `reference` stands within one iteration of the loop at `level`.
    fn rank(&self, reference: &Reference, level: usize) -> usize {
        let inner = reference.loops.get(level + 1).map(|&id| self.model.forest.header(id));
        self.ranks[&inner.unwrap_or(self.model.function.block_of(reference.access.inst))]
    }

    /// That the second comes before the first when their outer iterations run in step.
    fn is_overtaken(&self, [first, second]: [&Reference; 2]) -> Formula {
        let depth = first.shared_depth(second);
        let level_until = |end: usize| {
            Formula::all(
                (1..end).map(|level| Formula::equal(&FIRST.counter(level), &SECOND.counter(level))),
            )
        };
        let earlier_at = |level| {
            Formula::all([
                level_until(level),
                Formula::less(&SECOND.counter(level), &FIRST.counter(level)),
            ])
        };
        let mut ways: Vec<Formula> = (1..depth).map(earlier_at).collect();
        if self.rank(second, depth - 1) < self.rank(first, depth - 1) {
            ways.push(level_until(depth));
        }
        Formula::any(ways)
    }
}

/// In both orders, and each with itself.
fn pairs(references: &[Reference]) -> impl Iterator<Item = [&Reference; 2]> {
    references.iter().flat_map(move |first| references.iter().map(move |second| [first, second]))
}

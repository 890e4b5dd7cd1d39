//! Dependence analysis: which iterations of a loop nest touch the same memory (Allen and Kennedy,
//! *Optimizing Compilers for Modern Architectures*; Pugh, "The Omega Test", 1991).
//!
//! ```text
//! for (i …) for (j …) A[i][j] = A[i - 1][j + 1];      a flow dependence, at the distance (1, −1)
//! ```
//!
//! Each question is a formula over the counters of two executions, [`FIRST`] and [`SECOND`], in whole
//! numbers. With constant bounds and affine subscripts it is linear, and is decided exactly.
//!
//! | File | Job |
//! |---|---|
//! | `vectors.rs` | lists the dependences |
//! | `reordering.rs` | says whether a new order breaks one, and `witness.rs` finds values that show it |
//! | `sample.rs` | runs the nest at small sizes |
//! | `model.rs` | restates the nest in whole numbers, through `integers.rs` and `conditions.rs` |
//! | `search.rs` | solves a formula, through `omega.rs` |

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
mod reordering;
mod rows;
mod sample;
mod search;
#[cfg(test)]
mod tests;
mod vectors;
mod witness;

pub use formula::Formula;
pub use integers::IntType;
pub use model::{FIRST, SECOND};
pub use omega::gcd;
pub use reordering::{Hazard, Pair, Reordering};
pub use sample::{Footprint, Sample};
pub use search::Budget;
pub use vectors::{Component, DIRECTIONS, Dependence, Kind};
pub use witness::{Witness, WitnessedAccess};

use std::rc::Rc;

use super::Loop;
use super::alias::{Access, Aliasing};
use super::induction::{Atom, Polynomial};
use crate::ir::{Block, Inst, Map, Value};
use model::Model;
use reference::Reference;
use witness::Requirement;

/// Run-time sizes are first tried at this value, which makes a witness easy to picture.
pub const HANDY_SIZE: i128 = 6;

/// The loads and stores of a loop and of the loops in it, ready for questions.
pub struct Nest<'a> {
    aliasing: Aliasing<'a>,
    model: Model<'a>,
    /// In reverse postorder.
    references: Rc<[Reference]>,
    positions: Map<Inst, usize>,
    requirements: Option<Rc<[Requirement]>>,
}

/// Which iterations of the outermost loop the questions are about.
#[derive(Clone, Copy, PartialEq)]
pub enum Iterations {
    All,
    /// Only those before its counter wraps around, if it ever does.
    BeforeWrapping,
}

impl<'a> Nest<'a> {
    /// `aliasing` must answer across the loop's iterations.
    pub fn of_loop(
        aliasing: Aliasing<'a>,
        id: Loop,
        iterations: Iterations,
        budget: Budget,
    ) -> Self {
        let model = Model::new(&aliasing, vec![id], iterations, budget);
        Self::new(aliasing, model)
    }

    /// For two loops with one parent, of which `first` runs first. The questions are about an access in
    /// each, and their counters are compared as if they were those of one loop.
    pub fn of_siblings(aliasing: Aliasing<'a>, [first, second]: [Loop; 2], budget: Budget) -> Self {
        let model = Model::new(&aliasing, vec![first, second], Iterations::All, budget);
        Self::new(aliasing.also_across(second), model)
    }

    fn new(aliasing: Aliasing<'a>, mut model: Model<'a>) -> Self {
        let accesses: Vec<Access> = model
            .function
            .insts_in(&model.blocks())
            .filter_map(|inst| aliasing.access(inst))
            .collect();
        let describe = |model: &mut Model| -> Rc<[Reference]> {
            accesses.iter().map(|&access| Reference::new(model, access)).collect()
        };
        let mut references = describe(&mut model);
        if !references.iter().all(|reference| reference.is_understood(&model)) {
            let limits = extents::limits_from_arrays(&mut model, &references);
            model.assume(limits);
            references = describe(&mut model);
        }
        let positions = accesses.iter().map(|access| access.inst).zip(0..).collect();
        Self { aliasing, model, references, positions, requirements: None }
    }

    /// What is left of the budget.
    pub fn budget(&self) -> Budget {
        self.model.budget
    }

    pub fn set_budget(&mut self, budget: Budget) {
        self.model.budget = budget;
    }

    /// The number that `value` is in [`FIRST`] and in [`SECOND`], when both are within `place`'s loops.
    pub fn number_in_both(
        &mut self,
        value: Value,
        is_signed: bool,
        place: Block,
    ) -> Option<[Polynomial; 2]> {
        let number = self.model.number(value, is_signed, place);
        Some([
            self.model.polynomial_in(FIRST, &number)?,
            self.model.polynomial_in(SECOND, &number)?,
        ])
    }

    /// For two siblings: whether the first always makes just `more` trips more than the second, as far as it can.
    pub fn differ_in_trips_by(&mut self, more: i128) -> bool {
        let (iteration, loops) = (FIRST.counter(0), self.model.outermost.clone());
        let [first, second] = [(0, more), (1, -more)].map(|(side, lead)| {
            let ahead = iteration.plus(&lead.max(0).into()).unwrap_or_default();
            self.model.passes_in(loops[side], &ahead)
        });
        [[first.clone(), second.negated()], [first.negated(), second]].into_iter().all(
            |disagreement| {
                let given = [self.model.entry.clone(), Formula::at_most(&0.into(), &iteration)];
                self.model.rules_out(given.into_iter().chain(disagreement))
            },
        )
    }

    /// Polynomials in values from before the loop. Where none is negative, its accesses stay within their rows.
    pub fn row_conditions(&self) -> Vec<Polynomial> {
        rows::row_conditions(&self.model, &self.references)
    }

    /// The accesses between which there might be a dependence, in both orders. A store is paired with itself too.
    pub fn conflicting_pairs(&mut self) -> Vec<[Inst; 2]> {
        let references = self.references.clone();
        let conflicting = pairs(&references).filter(|&pair| self.may_conflict(pair));
        conflicting.map(|pair| pair.map(|reference| reference.access.inst)).collect()
    }

    /// Whether one of the two writes, and they may be in one object.
    fn may_conflict(&mut self, [first, second]: [&Reference; 2]) -> bool {
        let is_asked_about = match self.model.outermost[..] {
            [earlier, later] => first.loops[0] == earlier && second.loops[0] == later,
            _ => true,
        };
        is_asked_about
            && (first.access.writes || second.access.writes)
            && self.aliasing.may_share_memory(first.access, second.access)
    }

    /// A value in one of the addresses that changes within the nest, but not with its counters.
    fn obstacle(&self, pair: [&Reference; 2]) -> Option<Value> {
        let subscripts = pair.into_iter().flat_map(|reference| &reference.subscripts);
        subscripts.flat_map(|subscript| subscript.residue.atoms()).find_map(|atom| match atom {
            Atom::Value { value, .. } if self.model.varies(atom) => Some(value),
            _ => None,
        })
    }

    fn both_run(&mut self, [first, second]: [&Reference; 2]) -> Formula {
        let runs = |reference: &Reference| {
            Formula::all([reference.domain.clone(), reference.in_bounds.clone()])
        };
        let first = self.model.formula_in(FIRST, &runs(first));
        let second = self.model.formula_in(SECOND, &runs(second));
        Formula::all([self.model.entry.clone(), first, second])
    }

    /// That both run, and overlap. None if they start from pointers that may or may not be the same.
    fn same_cell(&mut self, pair @ [first, second]: [&Reference; 2]) -> Option<Formula> {
        if first.root != second.root || first.root.is_some_and(|root| !self.aliasing.is_fixed(root))
        {
            return None;
        }
        let positions = 0..first.subscripts.len().min(second.subscripts.len());
        let overlaps = positions.map(|position| overlap::overlap(&mut self.model, pair, position));
        let overlaps = overlaps.collect::<Option<Vec<_>>>()?;
        Some(Formula::all([self.both_run(pair), Formula::all(overlaps)]))
    }
}

/// In both orders, and each with itself.
fn pairs(references: &[Reference]) -> impl Iterator<Item = [&Reference; 2]> {
    references.iter().flat_map(move |first| references.iter().map(move |second| [first, second]))
}

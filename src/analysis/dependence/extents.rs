//! What the lengths of arrays say about a nest's run-time bounds.
//!
//! In `for (unsigned i = 0; i < n; i++) A[i + 1] = 0`, nothing forbids `i + 1` to wrap around. But if
//! `A` has 20 elements, a defined run never gets to iteration 20. So `n` is at most 20, and it does not.

use super::formula::Formula;
use super::model::Model;
use super::reference::{Reference, base_of, declared_type};
use crate::analysis::Loop;
use crate::analysis::induction::Atom;
use crate::sort::Sort;

/// More facts would slow each question down for little gain.
const MOST_FACTS: usize = 8;

/// Facts that hold in every defined run of the nest.
pub fn limits_from_arrays(model: &mut Model, references: &[Reference]) -> Formula {
    let mut facts = Vec::new();
    for reference in references {
        let first = Vec::from_iter(reference.loops.iter().map(|&id| (id, 0)));
        let mut iterations = vec![first.clone()];
        for (level, &id) in reference.loops.iter().enumerate() {
            if let Some(too_far) = first_trip_outside(model, reference, id) {
                let mut iteration = first.clone();
                iteration[level].1 = too_far;
                iterations.push(iteration);
            }
        }
        for iteration in iterations {
            let execution = model.new_execution(&iteration);
            let runs = model.formula_in(execution, &reference.domain);
            let in_bounds = model.formula_in(execution, &reference.in_bounds);
            let fact = Formula::any([runs.negated(), in_bounds]);
            if fact.is_understood() && !fact.atoms().is_empty() && !facts.contains(&fact) {
                facts.push(fact);
            }
        }
    }
    facts.order_by_key(|fact| fact.atoms().len());
    Formula::all(facts.into_iter().take(MOST_FACTS))
}

/// An iteration by which the access has left its array, if it moves in this loop. Any number is safe.
fn first_trip_outside(model: &mut Model, reference: &Reference, id: Loop) -> Option<i128> {
    let moves =
        model.with_definitions(reference.in_bounds.clone()).atoms().contains(&Atom::Counter(id));
    let function = model.function;
    let lengths =
        function[reference.access.inst].subscripts().filter_map(|(_, length)| function.int(length));
    let by_object = || {
        let address = &reference.subscripts[0].residue;
        let size = model.induction.size_of(declared_type(model, base_of(model, address)?.0)?)?;
        let stride = address.split(Atom::Counter(id))?.1.as_constant()?.abs();
        Some(i128::from(size) / stride.max(reference.size()?).max(1) + 1)
    };
    lengths.max().map(|length| length as i128).or_else(by_object).filter(|_| moves)
}

//! When two subscripts name the same cell, given that subscripts can wrap around.
//!
//! `a[i * n + j]` over `size_t` or in a shader has no flag that forbids wrapping, so rows that are 2⁶⁴
//! or 2³² apart would coincide. But an access that runs in every iteration cannot get that far: each
//! of its steps is short, so it would leave its array on the way, and that is undefined.

use super::formula::Formula;
use super::model::{FIRST, Model, SECOND};
use super::reference::{Reference, Subscript};
use crate::analysis::induction::{Atom, Polynomial};

/// No 64-bit machine has more bits in an address.
const ADDRESS_BITS: u32 = 57;
/// Vulkan states the size of a buffer in this many bits.
const BUFFER_BITS: u32 = 32;

/// That the subscripts at `position` overlap, in the first and the second execution. None if they
/// start from different pointers.
pub fn overlap(model: &mut Model, pair: [&Reference; 2], position: usize) -> Option<Formula> {
    let [a, b] = pair.map(|reference| &reference.subscripts[position]);
    let Some(residue) = gap(model, &a.residue, &b.residue) else { return Some(Formula::Unknown) };
    let is_pointer =
        |atom| matches!(model.original(atom), Atom::Value { value, .. } if model.is_pointer(value));
    if residue.atoms().any(is_pointer) {
        return None;
    }
    let (Some(first_size), Some(second_size), Some(bits)) =
        (pair[0].size(), pair[1].size(), a.bits)
    else {
        return Some(Formula::Unknown);
    };
    let touching = 1 - second_size..first_size;
    if a.never_wraps() && b.never_wraps() {
        return Some(Formula::within(&residue, &touching));
    }
    if a.bits == b.bits
        && let Some(limits) = limits_that_prevent_wrapping(model, pair, [a, b])
    {
        return Some(Formula::all([limits, Formula::within(&residue, &touching)]));
    }
    let is_linear = residue.terms().all(|(product, _)| product.len() <= 1);
    Some(match (&a.exact, &b.exact) {
        (Some(first), Some(second)) if is_linear || a.bits != b.bits => gap(model, first, second)
            .map_or(Formula::Unknown, |gap| Formula::within(&gap, &touching)),
        _ if a.bits == b.bits => model.modulo(&residue, &touching, bits, true),
        _ => Formula::Unknown,
    })
}

fn gap(model: &mut Model, first: &Polynomial, second: &Polynomial) -> Option<Polynomial> {
    model.polynomial_in(SECOND, second)?.minus(&model.polynomial_in(FIRST, first)?)
}

/// What the size of arrays says about the trip counts, if that shows that no step of either access,
/// nor the one between their first cells, is long enough to wrap around.
fn limits_that_prevent_wrapping(
    model: &mut Model,
    pair: [&Reference; 2],
    subscripts: [&Subscript; 2],
) -> Option<Formula> {
    let (mut limits, mut steps, mut starts) = (Vec::new(), Vec::new(), Vec::new());
    let bits = subscripts[0].bits?;
    let longest = pair.map(|reference| longest_array(reference, bits)).into_iter().max()?;
    for (reference, subscript) in pair.into_iter().zip(subscripts) {
        if !model.follows_counters(&subscript.residue) || !runs_in_every_iteration(model, reference)
        {
            return None;
        }
        let mut start = subscript.residue.clone();
        for &id in &reference.loops {
            let step;
            (start, step) = start.split(Atom::Counter(id))?;
            if step.atoms().any(|atom| model.varies(atom)) {
                return None;
            }
            if let Some(stride) = step.as_constant().filter(|&stride| stride != 0) {
                limits.push(model.passes_in(id, &(longest / stride.abs() + 1).into()).negated());
            }
            steps.push(step);
        }
        starts.push(start);
    }
    steps.push(starts[1].minus(&starts[0])?);

    let (limits, margin) = (Formula::all(limits), (1 << bits) - longest);
    let is_long = Formula::any(
        steps.iter().map(|step| Formula::within(step, &(-margin..margin + 1)).negated()),
    );
    let runs =
        [model.formula_in(FIRST, &pair[0].domain), model.formula_in(SECOND, &pair[1].domain)];
    let question = [model.entry.clone(), Formula::all(runs), limits.clone(), is_long];
    model.rules_out(question).then_some(limits)
}

/// In the units of its subscripts.
fn longest_array(reference: &Reference, bits: u32) -> i128 {
    let by_machine = match reference.root {
        Some(_) => (1 << BUFFER_BITS) / i128::from(reference.access.size.unwrap_or(1).max(1)),
        None => 1 << ADDRESS_BITS,
    };
    by_machine.min(1 << (bits - 1))
}

/// Whether nothing but each loop's own test, on its own counter, decides in which iterations it runs.
fn runs_in_every_iteration(model: &Model, reference: &Reference) -> bool {
    let mut tests = Vec::new();
    for &id in &reference.loops {
        let Some(test) = model.tests.get(&id) else { return false };
        let is_own = |atom: &Atom| *atom == Atom::Counter(id) || !model.varies(*atom);
        if !test.passes.atoms().iter().all(is_own) || !test.passes.is_understood() {
            return false;
        }
        tests.extend(test.passes.parts().iter().chain(model.iterations[&id].parts()));
    }
    reference.domain.parts().iter().all(|part| {
        part.is_understood()
            && (tests.contains(&part) || !part.atoms().into_iter().any(|atom| model.varies(atom)))
    })
}

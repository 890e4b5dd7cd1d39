//! The rows of arrays in LLVM IR, where an address is only a number of bytes.
//!
//! `B[i][j]` in `double B[100][100]` is `@B + 800·i + 8·j`, and nothing keeps `j` below 100. The rows
//! are guessed from types and strides. No proof rests on a guess: it only explains a witness, and says
//! what a run-time check should ask.

use super::HANDY_SIZE;
use super::formula::{Formula, Point, value_at};
use super::model::Model;
use super::omega::gcd;
use super::reference::{Reference, Subscript, base_of, declared_type};
use crate::analysis::Loop;
use crate::analysis::alias::{Access, derived_from};
use crate::analysis::induction::{Atom, Polynomial};
use crate::ir::{DEEPEST_TYPE, Opcode, Type, TypeKind, Value};
use crate::sort::Sort;

/// An access is within its row if neither of these is negative: the bytes before it, and those after it.
#[derive(Clone)]
pub struct Row {
    margins: [Polynomial; 2],
}

impl Row {
    pub fn holds(&self) -> Formula {
        Formula::all(self.margins.iter().map(|margin| Formula::at_most(&0.into(), margin)))
    }
}

pub fn rows_of(model: &Model, access: Access, address: &Subscript) -> Vec<Row> {
    let Some(((base, offset), size)) = base_of(model, &address.residue).zip(access.size) else {
        return Vec::new();
    };
    if !model.follows_counters(&offset) {
        return Vec::new();
    }
    let mut lengths =
        Vec::from_iter(array_sizes(model, access.pointer, base).into_iter().map(Polynomial::from));
    lengths.extend(run_time_stride(&offset));
    let row = |length: Polynomial| {
        let before = column(&offset, &length)
            .filter(|column| column.atoms().any(|atom| model.varies(atom)))?;
        let after = length.minus(&before)?.minus(&i128::from(size).into())?;
        Some(Row { margins: [before, after] })
    };
    lengths.into_iter().filter_map(row).collect()
}

/// The sizes of the arrays within the object at `base`, and of those that `pointer` steps over.
fn array_sizes(model: &Model, pointer: Value, base: Value) -> Vec<i128> {
    let function = model.function;
    let whole = declared_type(model, base);
    let mut types: Vec<&Type> = Vec::from_iter(whole);
    for step in std::iter::successors(Some(pointer), |&value| derived_from(function, value))
        .take(DEEPEST_TYPE as usize)
    {
        if let Some(Opcode::ElementAddress(ty)) =
            function.defining_inst(step).map(|inst| &function[inst].opcode)
        {
            types.push(ty);
        }
    }
    let is_array = |ty: &&Type| matches!(ty.kind(), TypeKind::Array { .. });
    let mut sizes = Vec::new();
    for ty in types {
        let arrays = std::iter::successors(Some(ty), |ty| ty.member(0))
            .take(DEEPEST_TYPE as usize)
            .take_while(is_array);
        let rows = arrays.filter(|&array| Some(array) != whole);
        sizes.extend(rows.filter_map(|row| model.induction.size_of(row)).map(i128::from));
    }
    sizes.sort_unstable();
    sizes.dedup();
    sizes.retain(|&size| size > 0);
    sizes
}

/// The `8·n` in `8·n·i + 8·j`.
fn run_time_stride(offset: &Polynomial) -> Option<Polynomial> {
    offset.terms().find_map(|(product, factor)| match product[..] {
        [size @ Atom::Value { .. }, Atom::Counter(_)] => {
            Polynomial::from(size).times(&factor.abs().into())
        }
        _ => None,
    })
}

/// What is left of `offset` without whole rows, such that the first iteration lies within one.
fn column(offset: &Polynomial, length: &Polynomial) -> Option<Polynomial> {
    let mut column = Polynomial::default();
    for (product, factor) in offset.terms() {
        let factor = match length.as_constant() {
            Some(length) if !product.is_empty() => {
                (factor + length / 2).rem_euclid(length) - length / 2
            }
            None if product.len() > 1 => 0,
            _ => factor,
        };
        let term = product
            .iter()
            .try_fold(Polynomial::from(factor), |term, &atom| term.times(&atom.into()))?;
        column = column.plus(&term)?;
    }
    let sample = |atom| (atom, if matches!(atom, Atom::Counter(_)) { 0 } else { HANDY_SIZE });
    let first: Point = offset.atoms().map(sample).collect();
    let rows = value_at(&column, &first)?.checked_div_euclid(value_at(length, &first)?)?;
    column.minus(&length.times(&rows.into())?)
}

/// Polynomials in the nest's inputs. Where none is negative, these accesses stay within their rows.
pub fn row_conditions(model: &Model, references: &[Reference]) -> Vec<Polynomial> {
    let mut conditions: Vec<Polynomial> = Vec::new();
    for reference in references {
        for margin in reference.rows.iter().flat_map(|row| &row.margins) {
            let mut least = vec![margin.clone()];
            for &id in reference.loops.iter().rev().take(MOST_LEVELS) {
                least = least
                    .iter()
                    .flat_map(|margin| at_worst(model, reference, id, margin))
                    .collect();
            }
            conditions
                .extend(least.into_iter().filter_map(|margin| in_lowest_terms(model, &margin)));
        }
    }
    // Of conditions that differ only in their constants, the one with the least implies the others.
    let variable_part =
        |polynomial: &Polynomial| polynomial.minus(&polynomial.constant_term().into());
    conditions.order_by_key(|polynomial| (variable_part(polynomial), polynomial.constant_term()));
    conditions.dedup_by_key(|polynomial| variable_part(polynomial));
    conditions
}

/// A deeper nest keeps some of its counters, and so gets no conditions.
const MOST_LEVELS: usize = 8;

/// Multiples of `margin` without the loop's counter, of which one is negative if `margin` ever is.
fn at_worst(
    model: &Model,
    reference: &Reference,
    id: Loop,
    margin: &Polynomial,
) -> Vec<Polynomial> {
    let counter = Atom::Counter(id);
    let Some((first, slope)) = margin.split(counter) else { return Vec::new() };
    let Some(slope) = slope.as_constant().filter(|&slope| slope < 0) else { return vec![first] };
    // The access runs only where `offset − step·k ≥ 0`, or else in the first iteration.
    let last = |limit: &Formula| {
        let Formula::NotNegative(limit) = limit else { return None };
        let (offset, step) = limit.split(counter)?;
        let step = -step.as_constant().filter(|&step| step < 0)?;
        first.times(&step.into())?.plus(&offset.times(&slope.into())?)
    };
    let tested = model.tests.get(&id).map(|test| &test.passes);
    let behind_test =
        tested.filter(|passes| reference.domain.parts().contains(passes)).and_then(last);
    let before_test = || last(&model.passes_in(id, &Polynomial::from(counter).minus(&1.into())?));
    behind_test.or_else(before_test).into_iter().collect()
}

/// None if it is a constant, or if code before the nest cannot compute it.
fn in_lowest_terms(model: &Model, margin: &Polynomial) -> Option<Polynomial> {
    let is_known = |atom| matches!(atom, Atom::Value { value, .. } if !model.varies(atom) && !model.is_pointer(value));
    let is_linear = margin.terms().all(|(product, _)| product.len() <= 1);
    if margin.as_constant().is_some() || !is_linear || !margin.atoms().all(is_known) {
        return None;
    }
    let constant = margin.constant_term();
    let variable = margin.minus(&constant.into())?;
    let common = variable.terms().map(|(_, factor)| factor).fold(0, gcd);
    variable.divided_by(common)?.plus(&constant.div_euclid(common).into())
}

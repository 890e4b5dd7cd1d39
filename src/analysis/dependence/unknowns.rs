//! The run-time values in a question, and what is known about them from outside the nest.

use super::formula::Formula;
use super::reference::{domain, over_counters};
use crate::analysis::Loop;
use crate::analysis::alias::derived_from;
use crate::analysis::induction::{Atom, Induction, Polynomial, View};
use crate::ir::{BinaryOp, DataLayout, Effects, Function, Inst, Opcode, Value};

/// A narrower value may well have its top bit set. A wider one is taken to be a size.
pub const WIDE: u32 = 32;

/// What holds whenever the nest begins.
pub struct Facts {
    pub formula: Formula,
    /// Every solution can really occur, so one may serve as a witness.
    pub are_complete: bool,
}

/// Covers the values in `question`, and the values that those depend on.
pub fn facts_about(question: &Formula, nest: &Induction, layout: &DataLayout, id: Loop) -> Facts {
    let (mut pending, mut seen) = (question.atoms(), Vec::new());
    let (mut parts, mut are_complete) = (Vec::new(), true);
    while let Some(atom) = pending.pop() {
        let Atom::Value { value, .. } = atom else { continue };
        if seen.iter().all(|&(known, _)| known != atom) {
            let facts = facts_of(nest, layout, id, atom, value);
            let is_tied = seen.iter().any(|it| look_alike(nest.function, it.1, value, false));
            are_complete &= facts.are_complete && !is_tied;
            pending.extend(facts.formula.atoms());
            parts.extend([facts.formula, narrow_range(nest.function, atom, value)]);
            seen.push((atom, value));
        }
    }
    Facts { formula: Formula::All(parts), are_complete }
}

fn facts_of(nest: &Induction, layout: &DataLayout, id: Loop, atom: Atom, value: Value) -> Facts {
    let (function, loops) = (nest.function, &nest.analyses.loops);
    let nothing = |are_complete| Facts { formula: Formula::All(Vec::new()), are_complete };
    let Some(inst) = function.defining_inst(value) else { return nothing(true) };
    let induction = |scope| Induction::new(function, nest.analyses, layout, scope);
    let facts = match function[inst].opcode {
        Opcode::Load | Opcode::Call => return nothing(true),
        Opcode::Phi => loops
            .headed_by(function.block_of(inst))
            .filter(|&it| loops.contains(it, loops.header(id)))
            .and_then(|around| {
                of_outer_variable(&mut induction(around), [around, id], atom, value)
            }),
        Opcode::Binary(BinaryOp::And) => of_masked(&mut induction(id), id, atom, inst),
        _ => of_sum(&mut induction(id), id, atom, value),
    };
    facts.unwrap_or(nothing(false))
}

/// A variable of a loop around the nest follows that loop's counter, within that loop's bounds.
fn of_outer_variable(
    induction: &mut Induction,
    [around, id]: [Loop; 2],
    atom: Atom,
    value: Value,
) -> Option<Facts> {
    let place = induction.analyses.loops.header(id);
    let course = induction.at(value, view_of(atom), place);
    let course = over_counters(induction, around, &course).ok()?;
    let (runs, are_complete) = domain(induction, &[around], place);
    let formula = Formula::All(vec![Formula::equal(&atom.into(), &course), runs]);
    Some(Facts { formula, are_complete })
}

/// `x & 15` is what is left of `x` after some multiple of 16. Any other mask is only a limit.
fn of_masked(induction: &mut Induction, id: Loop, atom: Atom, and: Inst) -> Option<Facts> {
    let (function, place) = (induction.function, induction.analyses.loops.header(id));
    let [whole, mask] = [0, 1].map(|it| function.argument(and, it));
    let width = induction.width(whole)?.min(WIDE);
    let end = function.int(mask).filter(|&it| it < 1 << (width - 1))? + 1;
    let mut parts = vec![within(atom, 0, end as i128)];
    if end.is_power_of_two() {
        let whole = induction.at(whole, View::Wrapping, place);
        // Counted from the top, where no counter of the question is.
        let multiple = Polynomial::from(Atom::Unknown(usize::MAX - and.as_u32() as usize));
        let sum = multiple.times(&(end as i128).into())?.plus(&atom.into())?;
        parts.push(Formula::equal(&over_counters(induction, id, &whole).ok()?, &sum));
    }
    Some(Facts { formula: Formula::All(parts), are_complete: end.is_power_of_two() })
}

/// A sum such as `m − 1` that has no `nsw` is what it says, unless its terms make it wrap around.
fn of_sum(induction: &mut Induction, id: Loop, atom: Atom, value: Value) -> Option<Facts> {
    let width = induction.width(value).filter(|&it| it == WIDE)?;
    let sum = induction.at(value, View::Wrapping, induction.analyses.loops.header(id));
    let sum =
        over_counters(induction, id, &sum).ok().filter(|it| it.atoms().all(|it| it != atom))?;
    let limit = 1 << (width - 1);
    let fits = |term: Atom| match term {
        Atom::Value { value, .. } if induction.width(value) == Some(width) => {
            within(term, -limit, limit)
        }
        _ => Formula::All(Vec::new()),
    };
    let wraps = Formula::Any(vec![
        Formula::at_most(&sum, 1, &(-limit).into()),
        Formula::at_most(&limit.into(), 0, &sum),
    ]);
    let wraps = Formula::All(sum.atoms().map(fits).chain([wraps]).collect());
    let formula = Formula::Any(vec![Formula::equal(&atom.into(), &sum), wraps]);
    // The second case says nothing of the value itself.
    Some(Facts { formula, are_complete: false })
}

fn view_of(atom: Atom) -> View {
    View::exact(matches!(atom, Atom::Value { is_signed: true, .. }))
}

fn within(atom: Atom, least: i128, end: i128) -> Formula {
    let number = Polynomial::from(atom);
    Formula::All(vec![
        Formula::at_most(&least.into(), 0, &number),
        Formula::at_most(&number, 1, &end.into()),
    ])
}

fn narrow_range(function: &Function, atom: Atom, value: Value) -> Formula {
    match (function[value].ty.int_bits().filter(|&it| it < WIDE), view_of(atom)) {
        (Some(bits), View::Signed) => within(atom, -1 << (bits - 1), 1 << (bits - 1)),
        (Some(bits), _) => within(atom, 0, 1 << bits),
        (None, _) => Formula::All(Vec::new()),
    }
}

/// The first load in its block that is sure to give the same as `value`, or else `value`. A front
/// end loads a uniform, or `matrix->columns`, anew at each mention.
pub fn first_load_of(function: &Function, value: Value) -> Value {
    let is_load =
        |it: Inst| function[it].opcode == Opcode::Load && function[it].effects == Effects::READS;
    let Some(load) = function.defining_inst(value).filter(|&it| is_load(it)) else { return value };
    let above = function[function.block_of(load)].insts.iter().rev().skip_while(|&&it| it != load);
    let unchanged = above.take_while(|&&it| !function[it].effects.contains(Effects::WRITES));
    let loaded = unchanged.filter(|&&it| is_load(it)).map(|&it| function.result(it));
    loaded.filter(|&it| look_alike(function, it, value, true)).last().unwrap_or(value)
}

/// Whether they are one value, or loads from addresses that are spelled alike. With `must_be_sure`,
/// the addresses are equal too.
fn look_alike(function: &Function, a: Value, b: Value, must_be_sure: bool) -> bool {
    let address = |it: Value| {
        let load = function.defining_inst(it).filter(|&it| function[it].opcode == Opcode::Load)?;
        Some(function.argument(load, 0))
    };
    let Some((mut first, mut second)) = address(a).zip(address(b)) else { return a == b };
    while !function.are_same(first, second) {
        let bases = derived_from(function, first).zip(derived_from(function, second));
        let steps = function.defining_inst(first).zip(function.defining_inst(second));
        let Some((bases, (one, other))) = bases.zip(steps) else {
            return !must_be_sure && look_alike(function, first, second, false);
        };
        let indices = |it: Inst| function[it].arguments().skip(1);
        if function[one].opcode != function[other].opcode
            || indices(one).count() != indices(other).count()
            || !indices(one).zip(indices(other)).all(|(a, b)| function.are_same(a, b))
        {
            return false;
        }
        (first, second) = bases;
    }
    function[a].ty == function[b].ty
}

//! `version<bounds>`: a run-time check that a nest's subscripts stay within their rows.
//!
//! ```text
//! for (j = 0; j < n; j++) B[i][j] = …;    →    if (n <= 100) copy; else original;
//! ```
//!
//! The copy gets no annotation. Dependence analysis reads the branch above it, like any other.

use super::{check, check_no_convergence, narrate};
use crate::analysis::Loop;
use crate::analysis::dependence::{Iterations, Nest};
use crate::analysis::induction::{Atom, Calculator, Polynomial};
use crate::analysis::safety::is_well_defined;
use crate::ir::{Block, InstData, Map, Opcode, Orderings, Predicate, Value};
use crate::transform::prepare::{check_depth, close_loop, prepare_nest};
use crate::transform::toolkit::{Builder, Editor, Guard, PassResult, Report, copy_behind};

/// Sums of sizes are compared in 64 bits, where sizes below this cannot make them wrap around.
const LARGEST_SIZE: i128 = 1 << 31;
const AT_MOST: Predicate =
    Predicate { accepts: Orderings::LESS.union(Orderings::EQUAL), signed: true };

pub fn version(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    check(editor, report, id)?;
    check_no_convergence(editor, report, id)?;
    check_depth(editor, report, id)?;
    let header = editor.header(id);
    prepare_nest(editor, report, id);

    let nest =
        Nest::of_loop(editor.aliasing(id), id, Iterations::BeforeWrapping, editor.solver_budget);
    let conditions = nest.row_conditions();
    editor.solver_budget = nest.budget();
    let refusal = conditions.is_empty().then(|| narrate::no_size_matters(header));
    report.forbid(editor, "Some subscript may run past the end of its row.", refusal)?;

    let blocks = editor.region(id);
    let mut update = close_loop(editor, report, id);
    let fits = build_check(editor, id, &conditions)?;
    report.step(editor, &narrate::BUILD_CHECK, |_| {
        narrate::built_row_check(editor, id, &conditions, fits)
    });
    let entries = Guard::new(Some(fits), "fast", "slow").insert(
        editor,
        report,
        &mut update,
        editor.entering_edge(id),
    );
    let fast = copy_behind(editor, report, &mut update, &blocks, entries.first, "fast")?
        .copy()
        .block(header);
    report.successor = Some(fast);
    update.finish(editor, report, |function| narrate::versioned_on_rows(function, fast, header))
}

/// A truth value in the preheader, which says that none of `conditions` is negative.
fn build_check(editor: &mut Editor, id: Loop, conditions: &[Polynomial]) -> PassResult<Value> {
    let preheader = editor.expect_preheader(id)?;
    let frozen = freeze_inputs(editor, conditions);
    let frozen_atom = |atom| match atom {
        Atom::Value { value, is_signed } => {
            Some(Atom::Value { value: *frozen.get(&value)?, is_signed }.into())
        }
        _ => None,
    };
    let mut builder = Builder::new(editor.function, editor.rules, preheader, 64);
    let mut answers = Vec::new();
    for condition in conditions {
        answers.extend(compare(&mut builder, &condition.replaced(frozen_atom).unwrap_or_default()));
    }
    Ok(builder.all("within", &answers))
}

/// `0 ≤ condition` as `lesser ≤ greater`, with no negative term on either side.
pub struct Inequality {
    pub lesser: Polynomial,
    pub greater: Polynomial,
}

impl Inequality {
    pub fn of(condition: &Polynomial) -> Self {
        let (mut lesser, mut greater) = (Polynomial::default(), Polynomial::default());
        for (product, factor) in condition.terms() {
            let term = product
                .iter()
                .try_fold(Polynomial::from(factor.abs()), |term, &atom| term.times(&atom.into()));
            let side = if factor < 0 { &mut lesser } else { &mut greater };
            *side = term.and_then(|term| side.plus(&term)).unwrap_or_default();
        }
        Self { lesser, greater }
    }
}

/// The comparisons that together show `0 ≤ condition`.
fn compare(builder: &mut Builder, condition: &Polynomial) -> Vec<Value> {
    let mut answers = Vec::new();
    for atom in condition.atoms() {
        if let Atom::Value { value, .. } = atom
            && builder.function[value].ty.int_bits() > Some(32)
        {
            let (size, limit) =
                (builder.polynomial("size", &atom.into()), builder.number(LARGEST_SIZE));
            answers.push(builder.compare("small", Predicate::BELOW, size, limit));
        }
    }
    let Inequality { lesser, greater } = Inequality::of(condition);
    let (lesser, greater) =
        (builder.polynomial("extent", &lesser), builder.polynomial("extent", &greater));
    answers.push(builder.compare("fits", AT_MOST, lesser, greater));
    answers
}

/// The check may not branch on poison. And the nest must go by the very values that were checked, so
/// each `freeze` takes the place of its operand everywhere.
fn freeze_inputs(editor: &mut Editor, conditions: &[Polynomial]) -> Map<Value, Value> {
    let mut frozen = Map::default();
    for atom in conditions.iter().flat_map(Polynomial::atoms) {
        if let Atom::Value { value, .. } = atom
            && !is_well_defined(editor.function, value)
            && !frozen.contains_key(&value)
            && let Some((block, index)) = place_after(editor, value)
        {
            let result = editor.function.create_value_like(value, "frozen");
            editor.function.replace_uses(value, result);
            let freeze = InstData::new(Opcode::Freeze).with_arguments(&[value]).with_result(result);
            editor.function.insert_inst(block, index, freeze);
            frozen.insert(value, result);
        }
    }
    frozen
}

/// Where an instruction can stand just after the definition of `value`.
fn place_after(editor: &Editor, value: Value) -> Option<(Block, usize)> {
    let function = &*editor.function;
    let Some(inst) = function.defining_inst(value) else {
        return function.constant(value).is_none().then(|| (function.entry(), 0));
    };
    let block = function.block_of(inst);
    // Nothing may follow a terminator, and a landing pad must follow the phis.
    let is_before_pad = function[inst].is_phi() && editor.rules.receiver(function, block).is_some();
    if function[inst].opcode.is_terminator() || is_before_pad {
        return None;
    }
    Some((block, function.phis(block).count().max(function.index_of(inst) + 1)))
}

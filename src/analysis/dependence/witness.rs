//! Finds run-time values for which two accesses clash, in a run that is defined.
//!
//! A solution of the question is not yet a witness: with its values, some other access of the nest may
//! leave its array, or a sum overflow. Each such fault becomes one more constraint, and the search goes on.

use super::HANDY_SIZE;
use super::formula::{Formula, Point, value_at};
use super::model::{Execution, FIRST, Model, SECOND};
use super::reference::{Reference, base_of};
use super::search::Answer;
use crate::analysis::Loop;
use crate::analysis::induction::{Atom, Polynomial, View};
use crate::ir::arithmetic::{signed, truncated};
use crate::ir::{BinaryOp, Block, Constant, Flags, Function, Inst, Opcode, Set, SourceKind, Value};

const MOST_ROUNDS: usize = 12;
/// A witness is easier to try if no loop makes more trips than this.
const FEW_TRIPS: i128 = 300;
/// A run with longer loops or larger arrays is no witness.
const MOST_TRIPS: i128 = 1 << 36;
const LARGEST_ARRAY: i128 = 1 << 40;

/// Two executions that touch one cell, and that a new order would swap.
#[derive(Clone)]
pub struct Witness {
    /// The first in the original order, then the second.
    pub executions: [WitnessedAccess; 2],
    /// The run-time values for which this happens.
    pub values: Vec<(Value, i128)>,
    pub(super) point: Point,
}

#[derive(Clone)]
pub struct WitnessedAccess {
    pub inst: Inst,
    /// Those of its loops, from the outermost in.
    pub counters: Vec<i128>,
    /// The same in the counters of the C source. None if a loop has none, or its value is not known.
    pub variables: Option<Vec<(Value, i128)>>,
}

/// A run is undefined if `holds` fails in an iteration in which `when` holds.
pub struct Requirement {
    loops: Vec<Loop>,
    when: Formula,
    holds: Formula,
    /// If not, such a run may be defined, and is only too large to be a witness.
    is_necessary: bool,
}

pub fn requirements(model: &mut Model, references: &[Reference]) -> Vec<Requirement> {
    let (function, forest) = (model.function, model.forest);
    let mut found = Vec::new();
    let mut require = |model: &mut Model, place: Block, holds: Formula, is_necessary| {
        let loops = model.loops_around(place);
        if holds != true.into() {
            found.push(Requirement { loops, when: model.runs(place), holds, is_necessary });
        }
    };
    for reference in references {
        let place = function.block_of(reference.access.inst);
        let no_overflow = no_overflow(model, reference.access.pointer, place);
        require(model, place, Formula::all([reference.in_bounds.clone(), no_overflow]), true);
        let is_near = stays_near(model, reference);
        require(model, place, is_near, false);
    }
    for block in model.blocks() {
        if let Some(condition) =
            function.terminator(block).and_then(|inst| function[inst].arguments().next())
        {
            let no_overflow = no_overflow(model, condition, block);
            require(model, block, no_overflow, true);
        }
        if let Some(id) = forest.headed_by(block) {
            require(
                model,
                block,
                Formula::less(&Atom::Counter(id).into(), &MOST_TRIPS.into()),
                false,
            );
            let above = model
                .induction
                .analyses
                .dominators
                .idom(block)
                .filter(|_| !model.outermost.contains(&id));
            if let Some((above, test)) = above.zip(model.tests.get(&id)) {
                require(model, above, test.ends.clone(), false);
            }
        }
    }
    found
}

/// That an access to an array of unknown size stays within one that a machine could hold.
fn stays_near(model: &Model, reference: &Reference) -> Formula {
    let address = &reference.subscripts[0];
    match base_of(model, address.exact.as_ref().unwrap_or(&address.residue)) {
        Some((_, offset)) => Formula::within(&offset, &(-LARGEST_ARRAY..LARGEST_ARRAY)),
        None => true.into(),
    }
}

/// That no flagged arithmetic makes `value` poison.
fn no_overflow(model: &mut Model, value: Value, place: Block) -> Formula {
    const MOST_FOLLOWED: usize = 32;
    let function = model.function;
    let (mut parts, mut seen, mut pending) = (Vec::new(), Set::default(), vec![value]);
    while let Some(value) = pending.pop().filter(|_| seen.len() < MOST_FOLLOWED) {
        let Some(inst) = function.defining_inst(value).filter(|_| seen.insert(value)) else {
            continue;
        };
        let data = &function[inst];
        let is_counter = data.is_phi() && model.forest.headed_by(function.block_of(inst)).is_some();
        if matches!(
            data.opcode,
            Opcode::Binary(_) | Opcode::Cast(_) | Opcode::Compare(_) | Opcode::ElementAddress(_)
        ) {
            pending.extend(data.arguments());
        }
        // A narrow counter's step has no flag, but its loop would never end if it wrapped.
        let is_plain_step = data.opcode == Opcode::Binary(BinaryOp::Add) && data.flags.is_empty();
        for (flag, is_signed) in [(Flags::NO_SIGNED_WRAP, true), (Flags::NO_UNSIGNED_WRAP, false)] {
            let is_promised = data.flags.contains(flag) || is_counter || is_plain_step;
            if let Some(ty) =
                model.int_type(value, is_signed).filter(|_| is_promised && !model.is_pointer(value))
            {
                let number = model.induction.at(value, View::exact(is_signed), place);
                if number != (Atom::Value { value, is_signed }).into() {
                    parts.push(ty.holds(&model.simplified(&number, place)));
                }
            }
        }
    }
    Formula::all(parts)
}

/// Like solving `question`, among the runs that meet the requirements.
pub fn solve_defined(
    model: &mut Model,
    question: &Formula,
    depth: usize,
    requirements: &[Requirement],
) -> Answer {
    // Each input gets a value, even one that only decides whether the rest of the nest is defined.
    let mentioned = requirements
        .iter()
        .flat_map(|requirement| [requirement.when.atoms(), requirement.holds.atoms()])
        .flatten();
    let mut inputs = model.definitions_of(mentioned.collect()).atoms();
    inputs.retain(|&atom| is_input(model, atom));
    let mut question = Formula::all([question.clone(), model.definitions_of(inputs)]);
    let mut is_narrowed = false;
    for _ in 0..MOST_ROUNDS {
        let point = match simplest(model, &question, depth) {
            Answer::Yes(point) => point,
            Answer::No if !is_narrowed => return Answer::No,
            _ => return Answer::Maybe,
        };
        let (mut lesson, mut is_sure) = (None, true);
        for requirement in requirements {
            match test(model, requirement, &point) {
                Finding::Met => {}
                Finding::Unsure => is_sure = false,
                Finding::Broken(demand) => {
                    lesson = Some(demand);
                    is_narrowed |= !requirement.is_necessary;
                    break;
                }
            }
        }
        match lesson {
            Some(lesson) => question = model.with_definitions(Formula::all([question, lesson])),
            None if is_sure => return Answer::Yes(point),
            None => return Answer::Maybe,
        }
    }
    Answer::Maybe
}

fn is_input(model: &Model, atom: Atom) -> bool {
    match atom {
        Atom::Value { value, is_signed } => {
            let has_sign = model.function[value].ty.int_bits() != Some(1);
            is_signed == has_sign && model.is_input(value) && !model.is_pointer(value)
        }
        _ => false,
    }
}

enum Finding {
    Met,
    /// In one iteration. This is what that iteration asks of any values.
    Broken(Formula),
    Unsure,
}

fn test(model: &mut Model, requirement: &Requirement, point: &Point) -> Finding {
    let fault = Formula::all([requirement.when.clone(), requirement.holds.negated()]);
    let mut given = point.clone();
    given.retain(|&atom, _| !model.varies(atom));
    let question = model.with_definitions(fault.clone());
    let found = match model.budget.solve(&question.given(&given)) {
        Answer::No => return Finding::Met,
        Answer::Yes(found) => found,
        // In `x[index[i]]`, the caller can choose indices that are in bounds.
        Answer::Maybe if depends_on_data(model, &requirement.holds) => return Finding::Met,
        Answer::Maybe => return Finding::Unsure,
    };
    let counter = |&id: &Loop| (id, found.get(&Atom::Counter(id)).copied().unwrap_or(0));
    let execution = model.new_execution(&Vec::from_iter(requirement.loops.iter().map(counter)));
    let lesson = model.formula_in(execution, &fault.negated());
    // It teaches nothing if the fault came from a value that the point leaves open.
    let with_lesson = model.with_definitions(lesson.clone());
    match model.budget.solve_given(&with_lesson, &given) {
        None => Finding::Broken(lesson),
        Some(_) => Finding::Met,
    }
}

fn depends_on_data(model: &mut Model, formula: &Formula) -> bool {
    let function = model.function;
    model.with_definitions(formula.clone()).atoms().into_iter().any(|atom| match atom {
        Atom::Value { value, .. } if model.varies(atom) => {
            function.defining_inst(value).is_some_and(|inst| function[inst].opcode == Opcode::Load)
        }
        _ => false,
    })
}

/// A solution with early iterations and small sizes, as far as there is one.
pub fn simplest(model: &mut Model, question: &Formula, depth: usize) -> Answer {
    let any = model.budget.solve(question);
    if matches!(any, Answer::No) {
        return any;
    }
    let inputs = Vec::from_iter(question.atoms().into_iter().filter(|&atom| is_input(model, atom)));
    let handy =
        |atom| if matches!(atom, Atom::Value { is_signed: true, .. }) { HANDY_SIZE } else { 1 };
    let handy: Point = inputs.iter().map(|&atom| (atom, handy(atom))).collect();
    let limited =
        |range| Formula::all(inputs.iter().map(|&atom| Formula::within(&atom.into(), &range)));
    let ends_soon = model.tests.keys().map(|&id| model.passes_in(id, &FEW_TRIPS.into()).negated());
    let is_about_inputs = |formula: &Formula| {
        formula.is_understood()
            && *formula != false.into()
            && !formula.atoms().iter().any(|&atom| model.varies(atom))
    };
    let ends_soon = Formula::all(Vec::from_iter(ends_soon.filter(is_about_inputs)));
    let ends_soon = model.with_definitions(ends_soon);
    let attempts = [
        (handy, ends_soon.clone()),
        (Point::new(), Formula::all([limited(0..17), ends_soon.clone()])),
        (Point::new(), Formula::all([limited(-16..129), ends_soon])),
        (Point::new(), limited(-4096..4097)),
    ];
    for (given, limits) in attempts.into_iter().take(if inputs.is_empty() { 1 } else { usize::MAX })
    {
        let question = Formula::all([question.clone(), limits]);
        if let Some(point) = model.budget.solve_given(&question, &given) {
            let early = |last: i128| {
                let counters =
                    (0..depth).map(|level| Formula::at_most(&FIRST.counter(level), &last.into()));
                Formula::all(counters.chain([question.clone()]))
            };
            let earlier = [1, 3, 7]
                .into_iter()
                .find_map(|last| model.budget.solve_given(&early(last), &given));
            return Answer::Yes(earlier.unwrap_or(point));
        }
    }
    any
}

impl Witness {
    /// Its values by name. One that is loaded from a global has that global's.
    pub fn inputs(&self, function: &Function) -> Vec<(String, i128)> {
        let global = |value| {
            let load = function
                .defining_inst(value)
                .filter(|&inst| function[inst].opcode == Opcode::Load)?;
            match function.constant(function.argument(load, 0))? {
                Constant::Global(name) => Some(format!("@{name}")),
                _ => None,
            }
        };
        let name = |value| global(value).unwrap_or_else(|| format!("%{}", function[value].name));
        self.values.iter().map(|&(value, number)| (name(value), number)).collect()
    }

    pub(super) fn new(model: &mut Model, pair: [&Reference; 2], point: Point) -> Self {
        let mut execution = |reference: &Reference, execution: Execution| {
            let counter = |level| value_at(&execution.counter(level), &point).unwrap_or(0);
            let counters = Vec::from_iter((0..reference.loops.len()).map(counter));
            let mut there = point.clone();
            there.extend(reference.loops.iter().map(|&id| Atom::Counter(id)).zip(counters.clone()));
            let variable = |&id: &Loop| {
                let is_users = model.function.is_from_c();
                let main = model.induction.main_counter(id).filter(|_| is_users)?;
                variables_of(model, id, &there).into_iter().find(|&(value, _)| value == main)
            };
            let variables = reference.loops.iter().map(variable).collect();
            WitnessedAccess { inst: reference.access.inst, counters, variables }
        };
        let executions = [execution(pair[0], FIRST), execution(pair[1], SECOND)];
        let mut values = Vec::new();
        for (&atom, &number) in &point {
            match atom {
                Atom::Value { value, .. } if is_input(model, atom) => {
                    let unsigned = point.get(&Atom::Value { value, is_signed: false });
                    values.push((value, unsigned.copied().unwrap_or(number)));
                }
                Atom::Counter(around) => values.extend(variables_of(model, around, &point)),
                _ => {}
            }
        }
        Self { executions, values, point }
    }
}

/// What the counted variables of a loop are at `point`.
fn variables_of(model: &mut Model, id: Loop, point: &Point) -> Vec<(Value, i128)> {
    let (function, header) = (model.function, model.forest.header(id));
    let variable = |phi: Inst| {
        let value = function.result(phi);
        let residue: Polynomial = model.residue(value, header);
        let bits = model.induction.width(value).filter(|_| !model.is_pointer(value))?;
        let is_counted = residue.atoms().any(|atom| atom == Atom::Counter(id));
        let number = value_at(&residue, point).filter(|_| is_counted)?;
        let declared = function.variables.as_ref().and_then(|variables| variables.holding(value));
        Some(match declared.map(|variable| &variable.ty.kind) {
            Some(SourceKind::Int { is_signed: false, .. }) => {
                (value, truncated(number as u128, bits) as i128)
            }
            _ => (value, signed(number as u128, bits)),
        })
    };
    function.phis(header).filter_map(variable).collect()
}

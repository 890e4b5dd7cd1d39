//! `version<bounds>`: a run-time check that a nest's subscripts stay within their rows.
//!
//! ```text
//! for (j = 0; j < n; j++) B[i][j] = …;    →    if (n <= 100) copy; else original;
//! ```
//!
//! The copy gets no annotation. Dependence analysis reads the branch above it, like any other.

use crate::analysis::Loop;
use crate::analysis::dependence::row_conditions;
use crate::analysis::induction::{Atom, Calculator, Polynomial};
use crate::analysis::safety::is_well_defined;
use crate::ir::{Function, InstData, Language, Map, Opcode, Orderings, Predicate, Value};
use crate::trace::{Mention, Phase, Refusal, RefusalClass};
use crate::transform::builder::Builder;
use crate::transform::context::{Context, PassResult};
use crate::transform::copy_loop::close;
use crate::transform::counting::preheader_of;
use crate::transform::jam::{check_depth, prepare_nest};
use crate::transform::legality::convergence_refusal;
use crate::transform::twins::{copy_behind, fork};

const BUILD: Phase = Phase::new("build-check", "LLVM: addRuntimeChecks");

/// Sums of sizes are compared in 64 bits, where sizes below this cannot make them wrap around.
const LARGEST_SIZE: i128 = 1 << 31;

pub fn version(context: &mut Context, id: Loop) -> PassResult {
    let header = context.header(id);
    let refusal = convergence_refusal(context, &context.region(id));
    context.forbid("The check would part no threads that must run together.", refusal)?;
    let forest = &context.analyses.loops;
    let inner = forest.outer_first(forest.blocks(context.function, id).into_iter()).split_off(1);
    check_depth(context, id, &inner)?;
    prepare_nest(context, id, &inner);

    let mut budget = context.solver_budget;
    let conditions = row_conditions(context.aliasing(id), context.environment, id, &mut budget);
    context.solver_budget = budget;
    let refusal = conditions.is_empty().then(|| {
        let message = "no run-time size decides whether a subscript stays within its row";
        Refusal::new(RefusalClass::NoCandidate, "nothing-to-check", message).at([header])
    });
    context.forbid("Some subscript may run past the end of its row.", refusal)?;

    let blocks = context.region(id);
    let mut site = close(context, id);
    let fits = build_check(context, id, &conditions)?;
    let entering = context.entering_edges(id);
    let fork = fork(context, &mut site, entering[0], Some(fits), ["fast", "slow"], None);
    let cloner = copy_behind(context, &mut site, &blocks, fork.first, "fast")?;
    let fast = cloner.version(1).block(header);
    context.successor = Some(fast);
    site.finish(context, |function| {
        let [fast, slow] = [fast, header].map(|block| block.mention(function));
        format!("In the loop at {fast}, no subscript leaves its row. For other sizes, the one at {slow} runs.")
    })
}

fn build_check(context: &mut Context, id: Loop, conditions: &[Polynomial]) -> PassResult<Value> {
    let preheader = preheader_of(context, id)?;
    let induction = context.induction(id);
    let asked = Vec::from_iter(conditions.iter().map(|condition| {
        let [lesser, greater] = sides(condition).map(|side| induction.show(&side));
        format!("`{lesser} ≤ {greater}`")
    }));
    let frozen = freeze_inputs(context.function, context.language, conditions);
    let mut builder = Builder::new(context.function, context.language, preheader, 64);
    let mut answers = Vec::new();
    for condition in conditions {
        let with_frozen = |atom| match atom {
            Atom::Value { value, is_signed } => {
                Some(Atom::Value { value: *frozen.get(&value)?, is_signed }.into())
            }
            _ => None,
        };
        answers.extend(compare(&mut builder, &condition.replaced(with_frozen).unwrap_or_default()));
    }
    let mut all = builder.truth(true);
    for (index, &answer) in answers.iter().enumerate() {
        all = builder.and(if index + 1 == answers.len() { "within" } else { "both" }, all, answer);
    }
    context.step(&BUILD, |function| {
        let text = format!(
            "An address here is only a number of bytes, so a subscript could run on into the next row. The first and last iterations show that none does if {}. {} is true then.",
            asked.join(" and "),
            all.mention(function)
        );
        ("Build the check on the rows".into(), text.into())
    });
    Ok(all)
}

/// `0 ≤ condition` as `lesser ≤ greater`, with no negative term on either side.
fn sides(condition: &Polynomial) -> [Polynomial; 2] {
    let (mut lesser, mut greater) = (Polynomial::default(), Polynomial::default());
    for (product, factor) in condition.terms() {
        let term = product
            .iter()
            .try_fold(Polynomial::from(factor.abs()), |term, &atom| term.times(&atom.into()));
        let side = if factor < 0 { &mut lesser } else { &mut greater };
        *side = term.and_then(|term| side.plus(&term)).unwrap_or_default();
    }
    [lesser, greater]
}

/// The comparisons that together show `0 ≤ condition`.
fn compare(builder: &mut Builder, condition: &Polynomial) -> Vec<Value> {
    const AT_MOST: Predicate =
        Predicate { accepts: Orderings::LESS.union(Orderings::EQUAL), signed: true };
    let mut answers = Vec::new();
    for atom in condition.atoms() {
        if matches!(atom, Atom::Value { value, .. } if builder.function[value].ty.int_bits() > Some(32))
        {
            let [size, limit] =
                [atom.into(), LARGEST_SIZE.into()].map(|it| builder.polynomial("size", &it));
            answers.push(builder.compare("small", Predicate::BELOW, size, limit));
        }
    }
    let [lesser, greater] = sides(condition).map(|side| builder.polynomial("extent", &side));
    answers.push(builder.compare("fits", AT_MOST, lesser, greater));
    answers
}

/// The check may not branch on poison. And the nest must go by the very values that were checked, so
/// each `freeze` takes the place of its operand everywhere.
fn freeze_inputs(
    function: &mut Function,
    language: &dyn Language,
    conditions: &[Polynomial],
) -> Map<Value, Value> {
    let mut frozen = Map::default();
    for atom in conditions.iter().flat_map(Polynomial::atoms) {
        let Atom::Value { value, .. } = atom else { continue };
        if is_well_defined(function, value) || frozen.contains_key(&value) {
            continue;
        }
        let (block, index) = match function.defining_inst(value) {
            // Nothing may follow a terminator, and a landing pad must follow the phis.
            Some(inst) if function[inst].opcode.is_terminator() => continue,
            Some(inst)
                if function[inst].is_phi()
                    && language.receiver(function, function.block_of(inst)).is_some() =>
            {
                continue;
            }
            Some(inst) => {
                let block = function.block_of(inst);
                (block, function.phis(block).count().max(function.index_of(inst) + 1))
            }
            None if function.constant(value).is_some() => continue,
            None => (function.entry(), 0),
        };
        let result = function.create_value_like(value, "frozen");
        function.replace_uses(value, result);
        let freeze = InstData {
            result: result.into(),
            ..InstData::new(Opcode::Freeze).with_arguments(&[value])
        };
        function.insert_inst(block, index, freeze);
        frozen.insert(value, result);
    }
    frozen
}

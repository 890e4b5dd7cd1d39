//! Whether the copies of an outer iteration may run in step.

use super::partition::Part;
use crate::analysis::Loop;
use crate::analysis::dependence::{Hazard, Witness};
use crate::analysis::induction::{ExitTest, Streak};
use crate::analysis::ranges::conflicts;
use crate::ir::{Block, Effects, Function, Inst, Opcode, Set, Value};
use crate::trace::{Mention, Refusal, RefusalClass};
use crate::transform::context::{Context, PassResult};
use crate::transform::legality::convergence_refusal;

/// Only plain loads and stores can be put in another order.
pub fn effect_refusal(context: &Context, id: Loop, blocks: &[Block]) -> Option<Refusal> {
    let (function, aliasing) = (&*context.function, context.aliasing(id));
    let is_ordered = |&it: &Inst| {
        let has_effect = !function[it].effects.difference(Effects::PINNED).is_empty()
            && aliasing.access(it).is_none();
        has_effect || matches!(function[it].opcode, Opcode::Alloca(_))
    };
    convergence_refusal(context, blocks).or_else(|| {
        let inst = function.insts_in(blocks).find(is_ordered)?;
        let (word, place) =
            (context.language.mnemonic(function, inst), function.block_of(inst).mention(function));
        let message = format!(
            "the `{word}` in {place} may have an effect that depends on the order of the iterations"
        );
        Some(Refusal::new(RefusalClass::Unproven, "ordered-effect", message).at([inst]))
    })
}

/// The values that may differ between two outer iterations at the same point of the inner loops.
fn varying_values(context: &Context, id: Loop, parts: &[Part]) -> Set<Value> {
    let (function, mut aliasing) = (&*context.function, context.aliasing(id));
    let (mut pending, blocks) = (Vec::new(), context.analyses.loops.blocks(function, id));
    for (block, is_joined_by_all) in parts.iter().enumerate().flat_map(|(index, part)| {
        part.blocks.iter().map(move |&it| (it, index > 0 && it == part.blocks[0]))
    }) {
        for &inst in &function[block].insts {
            let varies = match (aliasing.access(inst), &function[inst].opcode) {
                (Some(read), _) => {
                    !read.writes
                        && function.insts_in(&blocks).any(|it| aliasing.may_clobber(it, read))
                }
                (_, Opcode::Phi) => !is_joined_by_all && function[block].incoming.len() > 1,
                (_, opcode) => *opcode == Opcode::Freeze || !function[inst].effects.is_empty(),
            };
            pending.extend(function[inst].result.expand().filter(|_| varies));
        }
    }
    let mut varying = Set::default();
    while let Some(value) = pending.pop() {
        if varying.insert(value) {
            pending.extend(
                function[value]
                    .users
                    .iter()
                    .filter_map(|&user| function[user].result.expand())
                    .filter(|&it| context.analyses.loops.defines(function, id, it)),
            );
        }
    }
    varying
}

/// The copies share one test of each inner loop, and of each guard around one.
pub fn control_refusal(
    context: &Context,
    id: Loop,
    parts: &[Part],
    inner: &[Loop],
) -> Option<Refusal> {
    let (function, mut induction, varying) =
        (&*context.function, context.induction(id), varying_values(context, id, parts));
    let mut constant = Set::default();
    for &inner in inner {
        let test = induction.main_test(inner);
        // A driver resets the device when a shader hangs.
        let must_end = context.environment.is_shader || induction.must_end(inner);
        if !must_end && !test.as_ref().is_some_and(ExitTest::is_exact) {
            let message = format!(
                "the loop at {} has no trip count that shows it to end",
                context.header(inner).mention(function)
            );
            return Some(
                Refusal::new(RefusalClass::Unproven, "unknown-trip-count", message)
                    .at([context.header(inner)]),
            );
        }
        let is_constant =
            |test: &ExitTest| matches!(test.comparison.streak(), Some(Streak::Exactly(_)));
        constant.extend(test.filter(is_constant).map(|test| function[test.stay].from));
    }
    let shared = parts.iter().filter(|part| part.is_shared).map(|part| part.last(function));
    let branch = shared
        .filter(|it| !constant.contains(it))
        .filter_map(|it| function.terminator(it))
        .find(|&it| function[it].arguments().any(|it| varying.contains(&it)))?;
    let message = format!(
        "the test in {} depends on the outer iteration, so the copies would not go round together",
        function.block_of(branch).mention(function)
    );
    Some(Refusal::new(RefusalClass::Unsupported, "uneven-inner-loop", message).at([branch]))
}

pub fn dependence_refusal(
    context: &Context,
    id: Loop,
    hazard: &Hazard,
    is_legal_within_rows: bool,
) -> Refusal {
    use RefusalClass::{Illegal, Unproven};
    let function = &*context.function;
    let [first, second] = hazard.accesses().map(|inst| inst.mention(function));
    let both = match hazard.accesses() {
        [a, b] if a == b => format!("two runs of {first}"),
        _ => format!("{first} and {second}"),
    };
    let (class, code, message) = match hazard {
        Hazard::Reversed(witness) => (Illegal, "reversed-dependence", describe(function, witness)),
        Hazard::PastRow { witness, is_defined } => {
            let message = format!(
                "{}. That witness runs past a row’s end, which nothing here forbids",
                describe(function, witness)
            );
            match is_defined {
                true => (Illegal, "reversed-dependence", message),
                false => (Unproven, "undecided-dependence", message),
            }
        }
        Hazard::MayAlias(_) => {
            (Unproven, "may-alias", format!("nothing says that {both} use different arrays"))
        }
        Hazard::NotAffine(_, value) => {
            let value = value.mention(function);
            let cause = format!(
                "an address depends on {value}, which does not follow the counters, or may wrap around"
            );
            (Unproven, "not-affine", format!("{both} may touch the same cell: {cause}"))
        }
        Hazard::Undecided(_) => {
            let cause = "depending on conditions or bounds that are not understood";
            (
                Unproven,
                "undecided-dependence",
                format!("{both} may touch the same cell in the wrong order, {cause}"),
            )
        }
    };
    let mut refusal = Refusal::new(class, code, message).at(hazard.accesses());
    let can_be_checked = || {
        let found = conflicts(&mut context.aliasing(id), id);
        found.unbounded.is_empty() && !found.pairs.is_empty()
    };
    if is_legal_within_rows {
        refusal.message += "; `version<bounds>` first would check at run time that each subscript stays within its row";
        refusal.remedy = Some("version<bounds>");
    } else if code == "may-alias" && context.language.scope_type().is_some() && can_be_checked() {
        refusal.message += "; `version<alias>` first would check that at run time";
        refusal.remedy = Some("version<alias>");
    }
    refusal
}

fn describe(function: &Function, Witness { executions, values, .. }: &Witness) -> String {
    let [first, second] = executions.each_ref().map(|(inst, counters)| {
        let counters: Vec<String> = counters.iter().map(i128::to_string).collect();
        format!("{} in iteration ({})", inst.mention(function), counters.join(", "))
    });
    let values: Vec<String> = values
        .iter()
        .map(|(value, number)| format!("{} = {number}", value.mention(function)))
        .collect();
    let given =
        if values.is_empty() { String::new() } else { format!("with {}, ", values.join(" and ")) };
    format!(
        "{given}{first} and then {second} touch the same cell, and jamming would swap them (iterations count from 0)"
    )
}

/// The solver's work grows faster than the square of the depth.
pub fn check_depth(context: &mut Context, id: Loop, inner: &[Loop]) -> PassResult {
    const DEEPEST_NEST: u32 = 12;
    let forest = &context.analyses.loops;
    let depth = inner.iter().map(|&it| forest.depth(it) - forest.depth(id) + 1).max().unwrap_or(1);
    if depth <= DEEPEST_NEST {
        return Ok(());
    }
    let message = format!("it is {depth} loops deep, and the limit is {DEEPEST_NEST}");
    let refusal =
        Refusal::new(RefusalClass::TooCostly, "too-deep", message).at([context.header(id)]);
    context.forbid("The nest is shallow enough for its dependences to be analysed.", Some(refusal))
}

//! Whether the copies of an outer iteration may run in step.

use super::partition::Part;
use crate::analysis::Loop;
use crate::analysis::dependence::{Hazard, Witness};
use crate::analysis::induction::{ExitTest, Streak};
use crate::analysis::ranges::conflicts;
use crate::ir::{Block, Effects, Function, Inst, Opcode, Set, Value};
use crate::trace::{Mention, Refusal, RefusalClass};
use crate::transform::context::Context;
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
        let ends = |it: &ExitTest| context.language.is_structured() || it.is_exact();
        let Some(test) = induction.main_test(inner).filter(ends) else {
            let message = format!(
                "the loop at {} has no trip count that shows it to end",
                context.header(inner).mention(function)
            );
            return Some(
                Refusal::new(RefusalClass::Unproven, "unknown-trip-count", message)
                    .at([context.header(inner)]),
            );
        };
        constant.extend(
            matches!(test.comparison.streak(), Some(Streak::Exactly(_)))
                .then_some(function[test.stay].from),
        );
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

pub fn dependence_refusal(context: &Context, id: Loop, hazard: &Hazard) -> Refusal {
    let function = &*context.function;
    let both = |[a, b]: [Inst; 2]| {
        if a == b {
            format!("two runs of {}", a.mention(function))
        } else {
            format!("{} and {}", a.mention(function), b.mention(function))
        }
    };
    let (code, message, pair) = match *hazard {
        Hazard::Reversed(ref witness) => {
            return Refusal::new(
                RefusalClass::Illegal,
                "reversed-dependence",
                describe(function, witness),
            )
            .at(witness.executions.iter().map(|it| it.0));
        }
        Hazard::MayAlias(pair) => {
            ("may-alias", format!("nothing says that {} use different arrays", both(pair)), pair)
        }
        Hazard::NotAffine(pair, value) => (
            "not-affine",
            format!(
                "{} may touch the same cell: an address depends on {}, which does not follow the counters",
                both(pair),
                value.mention(function)
            ),
            pair,
        ),
        Hazard::Undecided(pair) => (
            "undecided-dependence",
            format!(
                "{} may touch the same cell in the wrong order, depending on conditions or bounds that are not understood",
                both(pair)
            ),
            pair,
        ),
    };
    let mut refusal = Refusal::new(RefusalClass::Unproven, code, message).at(pair);
    let can_be_checked = || {
        let found = conflicts(&mut context.aliasing(id), id);
        found.unbounded.is_empty() && !found.pairs.is_empty()
    };
    if code == "may-alias" && context.language.scope_type().is_some() && can_be_checked() {
        refusal.message += "; `version<alias>` first would check that at run time";
        refusal.remedy = Some("version<alias>");
    }
    refusal
}

fn describe(function: &Function, Witness { executions, values }: &Witness) -> String {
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

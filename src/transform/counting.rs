//! Finds a loop's trip count, and writes the code that computes it.

use super::builder::Builder;
use super::context::{Context, PassResult, Stop};
use super::idle_phis::fold_idle_phis;
use super::licm::hoist_for;
use super::mem2reg;
use super::simplify::{canonicalize, preheader};
use crate::analysis::Loop;
use crate::analysis::induction::{Calculator, Comparison, Count, ExitTest, Streak};
use crate::ir::{BinaryOp, Block, Inst, Predicate, Value};
use crate::trace::{Mention, Narration, Phase, Refusal, RefusalClass, Tone, listed};

const COUNT: Phase = Phase::new("count-trips", "ART: InductionVarRange; LLVM: ScalarEvolution");
const COMPUTE: Phase = Phase::new("compute-count", "LLVM: SCEVExpander");

/// How often a loop is to go round before it hands over to another.
pub struct Quota {
    /// Whether it is to run at all. None if it is.
    pub guard: Option<Value>,
    /// How many rounds follow the first.
    pub rounds: Value,
}

/// Readies a loop for induction analysis: values in place of variables, canonical form, and the
/// invariant parts of the `wanted` values moved out of it.
pub fn prepare(context: &mut Context, id: Loop, wanted: impl FnOnce(&Context) -> Vec<Value>) {
    mem2reg::promote(context);
    fold_idle_phis(context, id);
    canonicalize(context, id);
    hoist_for(context, id, &wanted(context));
}

fn exit_branches(context: &Context, id: Loop) -> Vec<Inst> {
    let (function, branches) = (&*context.function, context.induction(id).exit_branches(id));
    branches.into_iter().filter_map(|(stay, _)| function.terminator(function[stay].from)).collect()
}

pub fn exit_conditions(context: &Context, id: Loop) -> Vec<Value> {
    exit_branches(context, id).into_iter().map(|it| context.function.argument(it, 0)).collect()
}

/// Prepares the loop, and finds the test that counts it, as a step.
pub fn count_trips(context: &mut Context, id: Loop) -> PassResult<ExitTest> {
    prepare(context, id, |context| exit_conditions(context, id));
    find_test(context, id)
}

/// Likewise, for a loop that is prepared.
pub fn find_test(context: &mut Context, id: Loop) -> PassResult<ExitTest> {
    let test = context.induction(id).main_test(id).ok_or_else(|| {
        let (function, exits) = (&*context.function, exit_branches(context, id));
        let message = match exits[..] {
            [] => "no branch that leaves the loop lies on every way round it".into(),
            _ => format!(
                "the exit test in {} does not end the loop by comparing a counter with a bound that stays the same",
                listed(function, exits.iter().map(|&it| function.block_of(it)))
            ),
        };
        Refusal::new(RefusalClass::Unproven, "unknown-trip-count", message).at(exits)
    });
    let test = context.require("The trip count can be worked out before the loop.", test)?;
    let told = context.recorder.is_on().then(|| describe(context, id, &test));
    context.step(&COUNT, |function| {
        let branch = function.terminator(function[test.stay].from);
        let condition = branch.and_then(|it| function.defining_inst(function.argument(it, 0)));
        (
            "Count the trips".into(),
            Narration::from(told.unwrap_or_default()).showing(condition, Tone::Subject),
        )
    });
    Ok(test)
}

fn describe(context: &Context, id: Loop, test: &ExitTest) -> String {
    let mut induction = context.induction(id);
    let count = induction
        .summarize(id)
        .trip_count
        .map_or(String::new(), |it| format!(" So the loop makes {}.", it.phrase("`")));
    let place = context.function[test.stay].from.mention(context.function);
    format!(
        "In iteration k, counted from 0, the test in {place} asks whether `{}`.{count}",
        test.comparison.show(&induction)
    )
}

pub fn preheader_of(context: &Context, id: Loop) -> PassResult<Block> {
    preheader(context, id)
        .ok_or_else(|| Stop::Fault("a loop in canonical form has no preheader".into()))
}

/// A round for the first `least` iterations in which `comparison` is sure to hold, and one for each
/// `per` more. Unless `is_sure_to_be_tested`, the original may never have looked at its inputs.
pub fn compute_quota(
    context: &mut Context,
    id: Loop,
    comparison: &Comparison,
    [least, per]: [u128; 2],
    is_sure_to_be_tested: bool,
    purpose: &str,
) -> PassResult<Quota> {
    let (preheader, start) = (preheader_of(context, id)?, context.function.mark());
    let mut builder = Builder::new(context.function, context.language, preheader, comparison.width);
    builder.must_freeze = !is_sure_to_be_tested || comparison.step.as_constant().is_none();
    let Count { holds, further } = match comparison.streak() {
        Some(Streak::Exactly(passes)) => {
            Count { holds: builder.truth(passes > 0), further: builder.number(passes as i128 - 1) }
        }
        _ => comparison
            .count(&mut builder)
            .ok_or_else(|| Stop::Fault("a count has no formula".into()))?,
    };
    let fits = |number: u128| number >> comparison.width == 0;
    let needed = builder.number(least as i128 - 1);
    let is_enough = if fits(least - 1) {
        builder.compare("enough", Predicate::AT_LEAST, further, needed)
    } else {
        builder.truth(false)
    };
    let guard = builder.and("worthwhile", holds, is_enough);
    let rounds = match (fits(per), builder.number(per as i128)) {
        (true, size) => {
            let spare = builder.binary(
                if per == 1 { "rounds" } else { "spare" },
                BinaryOp::Sub,
                further,
                needed,
            );
            builder.binary("rounds", BinaryOp::UnsignedDiv, spare, size)
        }
        (false, _) => builder.number(0),
    };
    let (rounds, frozen) = (builder.unsigned(rounds), builder.frozen);
    let guard = Some(guard).filter(|&it| context.function.int(it) != Some(1));
    if context.function.mark() != start {
        context.step(&COMPUTE, |function| {
            let rounds = rounds.mention(function);
            let mut text = match guard.map(|it| it.mention(function)) {
                Some(guard) => format!("{purpose} {guard} says whether it runs at all, and {rounds} how often it then repeats. (Their sum might not fit the type.)"),
                None => format!("{purpose} After its first time round, it repeats {rounds} times."),
            };
            if !frozen.is_empty() {
                let values = listed(function, frozen.iter().map(|it| it.0));
                text += &format!(" Branching on poison is undefined, and the original may never test {values}, hence the `freeze`.");
            }
            ("Compute the count".into(), text.into())
        });
    }
    Ok(Quota { guard, rounds })
}

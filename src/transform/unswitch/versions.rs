//! Non-trivial unswitching: a version of the loop for each way that the condition can go.

use super::candidates::{Candidate, Kind, condition_of};
use super::specialize::{Knowledge, specialize};
use crate::analysis::induction::Calculator;
use crate::analysis::safety::sure_to_run;
use crate::analysis::{Loop, depth_first};
use crate::ir::*;
use crate::trace::{Mention, Narration, Phase, Tone, counted, listed};
use crate::transform::builder::Builder;
use crate::transform::cloner::{Cloner, Pattern};
use crate::transform::context::{Context, PassResult};
use crate::transform::copy_loop::close;
use crate::transform::counting::preheader_of;
use crate::transform::legality::check_growth;
use crate::transform::promises::note_speculated;
use crate::transform::site::Site;
use crate::transform::split_edges::split_edges;

const CONDITION: Phase =
    Phase::new("make-condition", "LLVM: buildPartialUnswitchConditionalBranch");
const TEST: Phase = Phase::new("add-guard", "LLVM: unswitchNontrivialInvariants");

/// One version to be, in terms of the original loop.
#[derive(Default)]
struct Outcome {
    suffix: String,
    /// The values of the test before the loop that lead here. None lead to the original: it takes the rest.
    cases: Vec<Value>,
    known: Vec<(Value, u128)>,
    taken: Option<Edge>,
}

/// Returns the site, and each version's header: the copies', then the original's.
pub fn unswitch(
    context: &mut Context,
    id: Loop,
    candidate: &Candidate,
    spent: &mut Set<Inst>,
) -> PassResult<(Site, Vec<Block>)> {
    let (region, preheader) = (context.region(id), preheader_of(context, id)?);
    let (copies, original) = outcomes(context.function, candidate);
    let plans: Vec<_> =
        copies.iter().map(|outcome| reachable(context.function, &region, outcome)).collect();
    check_growth(context, &plans.iter().flat_map(|plan| &plan.0).copied().collect::<Vec<_>>(), 1)?;

    let mut site = context.quietly(|context| close(context, id));
    let condition = make_condition(context, id, preheader, candidate);
    let ways = add_test(context, &mut site, preheader, candidate, condition, (&copies, &original));
    let (mut knowledge, mut headers) = (Vec::new(), Vec::new());
    for ((outcome, (blocks, decided)), way) in copies.into_iter().zip(plans).zip(ways) {
        let mut cloner = Cloner::with_pattern(&blocks, Pattern::Version, vec![way], vec![]);
        cloner.decide(decided, region.len());
        cloner.run(context, &mut site, "us", 1)?;
        context.quietly(|context| cloner.clean_up(context, &mut site));
        let copy = cloner.version(1);
        spent.extend(spent.iter().map(|&inst| copy.inst(inst)).collect::<Vec<_>>());
        headers.push(copy.block(blocks[0]));
        knowledge.push(Knowledge {
            blocks: blocks.iter().map(|&it| copy.block(it)).collect(),
            known: outcome.known,
            taken: Vec::new(),
        });
    }
    headers.push(region[0]);
    knowledge.push(Knowledge {
        blocks: region,
        known: original.known,
        taken: Vec::from_iter(original.taken),
    });
    specialize(context, &mut site, &knowledge);
    Ok((site, headers))
}

/// The outcomes that get a copy, and the one that the original keeps: false, or the default.
fn outcomes(function: &Function, candidate: &Candidate) -> (Vec<Outcome>, Outcome) {
    let (data, condition, taken) = (
        &function[candidate.inst],
        candidate.condition(function),
        candidate.decided_edge(function),
    );
    let outcome = |suffix: &str, known, taken| Outcome {
        suffix: suffix.into(),
        cases: Vec::new(),
        known,
        taken,
    };
    match &candidate.kind {
        Kind::Whole if data.opcode == Opcode::Switch => {
            let mut copies: Vec<Outcome> = Vec::new();
            let cases = data
                .arguments()
                .zip(data.edges.iter().copied())
                .filter(|it| function[it.1].to != function[data.edges[0]].to);
            for (case, edge) in cases {
                match copies
                    .iter_mut()
                    .find(|it| it.taken.is_some_and(|it| function[it].to == function[edge].to))
                {
                    Some(shared) => {
                        shared.cases.push(case);
                        shared.known.clear();
                    }
                    None => {
                        let known =
                            Vec::from_iter(function.int(case).map(|number| (condition, number)));
                        copies.push(Outcome {
                            cases: vec![case],
                            ..outcome("case", known, Some(edge))
                        });
                    }
                }
            }
            (copies, outcome("default", Vec::new(), Some(data.edges[0])))
        }
        Kind::Whole => (
            vec![outcome("true", vec![(condition, 1)], None)],
            outcome("false", vec![(condition, 0)], None),
        ),
        // With several leaves, the copy does not know which of them decided.
        Kind::Leaves { leaves, forced } => {
            let all = |value: bool| Vec::from_iter(leaves.iter().map(|&leaf| (leaf, value.into())));
            (
                vec![outcome(
                    "decided",
                    if leaves.len() == 1 { all(*forced) } else { Vec::new() },
                    taken,
                )],
                outcome("open", all(!forced), None),
            )
        }
        Kind::Memory { .. } | Kind::Implied { .. } => {
            (vec![outcome("decided", Vec::new(), taken)], outcome("open", Vec::new(), None))
        }
    }
}

/// The blocks of `region` that a version can reach, and the edges that its decided branches take.
fn reachable(function: &Function, region: &[Block], outcome: &Outcome) -> (Vec<Block>, Vec<Edge>) {
    let members: Set<Block> = region.iter().copied().collect();
    let decided = |block: Block| {
        let terminator = function.terminator(block)?;
        let known =
            outcome.known.iter().find(|it| Some(it.0) == condition_of(function, terminator));
        outcome
            .taken
            .filter(|&edge| function[edge].from == block)
            .or_else(|| function.edge_taken(terminator, known?.1))
    };
    let onward = |block| {
        let taken = decided(block);
        let edges =
            function.outgoing(block).iter().filter(move |&&edge| taken.is_none_or(|it| it == edge));
        edges.map(|&edge| function[edge].to).filter(|it| members.contains(it))
    };
    let blocks = depth_first(region[0], onward).reverse_postorder();
    let edges = blocks.iter().filter_map(|&block| decided(block)).collect();
    (blocks, edges)
}

/// Writes the value to test at the end of `preheader`.
fn make_condition(
    context: &mut Context,
    id: Loop,
    preheader: Block,
    candidate: &Candidate,
) -> Value {
    let (function, loops) = (&*context.function, &context.analyses.loops);
    // If the original was sure to branch on it, poison was undefined there too.
    let is_sure = function[candidate.inst].opcode != Opcode::Select
        && sure_to_run(function, loops, id, &loops.blocks(function, id)).contains(&candidate.inst);
    let condition = candidate.condition(function);
    match &candidate.kind {
        Kind::Whole => build(context, preheader, !is_sure, "", |builder| builder.frozen(condition)),
        Kind::Leaves { leaves, forced } => combine_leaves(context, preheader, leaves, *forced),
        Kind::Memory { slice, .. } => build(
            context,
            preheader,
            !is_sure,
            "The condition is computed once more, before the loop.",
            |builder| {
                let early = compute_early(builder.function, preheader, slice);
                builder.frozen(early)
            },
        ),
        &Kind::Implied { order, bounds, .. } => build(
            context,
            preheader,
            true,
            "The two bounds are compared before the loop.",
            |builder| {
                let [first, second] = bounds.map(|bound| builder.frozen(bound));
                builder.compare("implied", order, first, second)
            },
        ),
    }
}

/// True if any of an or-tree's `leaves` is, or if all of an and-tree's are.
pub fn combine_leaves(
    context: &mut Context,
    preheader: Block,
    leaves: &[Value],
    forced: bool,
) -> Value {
    let intro =
        if leaves.len() > 1 { "The invariant leaves are joined into one condition." } else { "" };
    build(context, preheader, true, intro, |builder| {
        let frozen: Vec<Value> = leaves.iter().map(|&leaf| builder.frozen(leaf)).collect();
        let (name, op) = if forced { ("any", BinaryOp::Or) } else { ("all", BinaryOp::And) };
        frozen[1..].iter().fold(frozen[0], |joined, &leaf| builder.binary(name, op, joined, leaf))
    })
}

/// Runs `write` at the end of `preheader`, as a step if it writes anything.
fn build(
    context: &mut Context,
    preheader: Block,
    needs_freeze: bool,
    intro: &str,
    write: impl FnOnce(&mut Builder) -> Value,
) -> Value {
    let mut builder = Builder::new(context.function, context.language, preheader, 1);
    builder.must_freeze = needs_freeze;
    let mut condition = write(&mut builder);
    let Builder { frozen, function, .. } = builder;
    let values = listed(function, frozen.iter().map(|it| it.0));
    let freezing = match (frozen.is_empty(), context.is_forced) {
        (true, _) => String::new(),
        (_, true) => {
            for &(value, freeze) in &frozen {
                function
                    .defining_inst(freeze)
                    .into_iter()
                    .for_each(|it| function.replace_inst(it, value));
                condition = if condition == freeze { value } else { condition };
            }
            context.note_forced(format!("{values} was not frozen"));
            format!(
                "{values} may be poison, and should be frozen. You asked to skip that, so the new branch may be undefined where the original was not."
            )
        }
        (_, false) => {
            context.offer_force("skip the `freeze`");
            format!(
                "{values} may be poison, and branching on poison is undefined. The original might never have made this test, or only of a part. So `freeze` first turns poison into some fixed value."
            )
        }
    };
    let text = format!("{intro} {freezing}").trim().to_string();
    if !text.is_empty() {
        context.step(&CONDITION, |function| {
            (
                "Make the condition".into(),
                Narration::from(text).showing(function.defining_inst(condition), Tone::Subject),
            )
        });
    }
    condition
}

/// Copies `slice` to the end of `block`, and returns the copy of its last result.
fn compute_early(function: &mut Function, block: Block, slice: &[Inst]) -> Value {
    let mut copies: Map<Value, Value> = Map::default();
    for &inst in slice {
        let (mut data, result) = (function[inst].clone(), function.result(inst));
        data.operands.retain(|operand| matches!(operand.role, Role::Argument | Role::Environment));
        data.operands.iter_mut().for_each(|operand| {
            operand.value = *copies.get(&operand.value).unwrap_or(&operand.value)
        });
        copies.insert(result, function.create_value_like(result, "early"));
        let data = InstData { result: copies[&result].into(), ..data };
        let early = function.insert_inst(block, function.end_of(block), data);
        note_speculated(function, early);
    }
    copies[&function.result(slice[slice.len() - 1])]
}

/// Gives each version its own way into the loop, behind a test of `condition`. Returns the copies' ways.
fn add_test(
    context: &mut Context,
    site: &mut Site,
    preheader: Block,
    candidate: &Candidate,
    condition: Value,
    (copies, original): (&[Outcome], &Outcome),
) -> Vec<Edge> {
    let function = &mut *context.function;
    let entering = function.outgoing(preheader)[0];
    let ways: Vec<Edge> =
        copies.iter().map(|it| function.insert_way_like(entering, &it.suffix, None)).collect();
    split_edges(context, &[entering], &original.suffix);

    let function = &mut *context.function;
    let mut test =
        InstData::new(Opcode::Branch).with_arguments(&[condition]).with_edges(&[entering]);
    for (outcome, &way) in copies.iter().zip(&ways) {
        test.edges.extend(
            (0..outcome.cases.len().max(1))
                .map(|_| function.create_edge(preheader, function[way].from)),
        );
        test = test.with_arguments(&outcome.cases);
    }
    match candidate.kind {
        Kind::Whole if function[candidate.inst].opcode == Opcode::Switch => {
            test.opcode = Opcode::Switch
        }
        Kind::Leaves { forced: false, .. } | Kind::Memory { lasting: false, .. } => {}
        _ => test.edges.reverse(),
    }
    function.replace_terminator(preheader, test);
    site.repair(context);
    context.step(&TEST, |function| {
        let text = format!(
            "{} now tests {}, and has {} into the loop. All still lead to the same loop. The one through {} will keep the original, and each other gets a copy.",
            preheader.mention(function),
            condition.mention(function),
            counted(ways.len() + 1, "way"),
            function[entering].to.mention(function),
        );
        ("Test before the loop".into(), Narration::from(text).showing(ways.iter().copied(), Tone::Incoming))
    });
    ways
}

//! Non-trivial unswitching: a version of the loop for each way that the condition can go. A copy has only
//! the blocks that it can reach.

use super::candidates::{Candidate, Kind, condition_of};
use super::narrate;
use super::specialize::{Fact, Knowledge, specialize};
use super::test_before::make_condition;
use crate::analysis::{Loop, depth_first};
use crate::ir::{Block, Edge, Function, Inst, InstData, Opcode, Set, Value};
use crate::transform::prepare::close_loop;
use crate::transform::toolkit::{
    Cloner, Editor, PassResult, Pattern, Report, UpdateArea, check_growth, split_edges,
};

/// One version to be, in terms of the original loop.
#[derive(Default)]
struct Outcome {
    suffix: &'static str,
    /// For a copy behind a switch, the cases that lead to it.
    cases: Vec<Value>,
    facts: Vec<Fact>,
    taken: Option<Edge>,
}

struct Outcomes {
    copies: Vec<Outcome>,
    /// False, or the default.
    original: Outcome,
}

/// What one copy is made of.
struct Reachable {
    blocks: Vec<Block>,
    /// The edges that its decided branches take.
    decided: Vec<Edge>,
}

/// Returns the area, and each version's header: the copies', then the original's.
pub fn unswitch(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    candidate: &Candidate,
    spent: &mut Set<Inst>,
) -> PassResult<(UpdateArea, Vec<Block>)> {
    let (region, preheader) = (editor.region(id), editor.expect_preheader(id)?);
    let outcomes = outcomes(editor.function, candidate);
    let plans = Vec::from_iter(
        outcomes.copies.iter().map(|outcome| reachable(editor.function, &region, outcome)),
    );
    let all_copied = Vec::from_iter(plans.iter().flat_map(|plan| &plan.blocks).copied());
    check_growth(editor, report, &all_copied, 1)?;

    let mut update = report.quietly(|report| close_loop(editor, report, id));
    let condition = make_condition(editor, report, id, preheader, candidate);
    let entering = editor.entering_edge(id);
    let entries = add_test(editor, entering, candidate, condition, &outcomes);
    update.repair(editor);
    report.step(editor, &narrate::ADD_TEST, |function| {
        narrate::added_test(function, entering, condition, &entries)
    });

    let mut versions = Vec::new();
    for ((outcome, Reachable { blocks, decided }), entry) in
        outcomes.copies.into_iter().zip(plans).zip(entries)
    {
        let mut cloner = Cloner::with_pattern(&blocks, Pattern::Version, vec![entry], vec![]);
        cloner.decide(decided, region.len());
        cloner.run(editor, report, &mut update, "us", 1)?;
        report.quietly(|report| cloner.clean_up(editor, report, &mut update));
        let copy = cloner.copy();
        spent.extend(Vec::from_iter(spent.iter().map(|&inst| copy.inst(inst))));
        let blocks = blocks.iter().map(|&block| copy.block(block)).collect();
        versions.push(Knowledge { blocks, facts: outcome.facts, taken: None });
    }
    versions.push(Knowledge {
        blocks: region,
        facts: outcomes.original.facts,
        taken: outcomes.original.taken,
    });
    specialize(editor, report, &mut update, &versions);
    Ok((update, versions.iter().map(|version| version.blocks[0]).collect()))
}

fn outcomes(function: &Function, candidate: &Candidate) -> Outcomes {
    let (condition, taken) = (candidate.condition(function), candidate.decided_edge(function));
    let knowing = |suffix, values: &[Value], truth: bool| Outcome {
        suffix,
        facts: values.iter().map(|&value| Fact { value, number: truth.into() }).collect(),
        ..Outcome::default()
    };
    let (copy, original) = match &candidate.kind {
        Kind::Whole if function[candidate.inst].opcode == Opcode::Switch => {
            return cases(function, candidate.inst);
        }
        Kind::Whole => (knowing("true", &[condition], true), knowing("false", &[condition], false)),
        Kind::Leaves { leaves, deciding } => {
            // With several leaves, the copy does not know which of them decided.
            let known = if leaves.len() == 1 { &leaves[..] } else { &[] };
            (knowing("decided", known, *deciding), knowing("open", leaves, !deciding))
        }
        Kind::Memory { .. } | Kind::Implied { .. } => (
            Outcome { suffix: "decided", ..Outcome::default() },
            Outcome { suffix: "open", ..Outcome::default() },
        ),
    };
    Outcomes { copies: vec![Outcome { taken, ..copy }], original }
}

/// A copy for each target but the default.
fn cases(function: &Function, switch: Inst) -> Outcomes {
    let (data, selector) = (&function[switch], function.argument(switch, 0));
    let mut copies: Vec<Outcome> = Vec::new();
    for (case, &edge) in data.arguments().zip(&data.edges) {
        let has_same_target = |other: Edge| function[other].to == function[edge].to;
        if has_same_target(data.edges[0]) {
            continue;
        }
        if let Some(shared) = copies.iter_mut().find(|copy| copy.taken.is_some_and(has_same_target))
        {
            shared.cases.push(case);
            shared.facts.clear();
        } else {
            let facts =
                Vec::from_iter(function.int(case).map(|number| Fact { value: selector, number }));
            copies.push(Outcome { suffix: "case", cases: vec![case], facts, taken: Some(edge) });
        }
    }
    Outcomes {
        copies,
        original: Outcome { suffix: "default", taken: Some(data.edges[0]), ..Outcome::default() },
    }
}

fn reachable(function: &Function, region: &[Block], outcome: &Outcome) -> Reachable {
    let members: Set<Block> = region.iter().copied().collect();
    let decided = |block: Block| {
        if outcome.taken.is_some_and(|edge| function[edge].from == block) {
            return outcome.taken;
        }
        let terminator = function.terminator(block)?;
        let condition = condition_of(function, terminator)?;
        function.edge_taken(
            terminator,
            outcome.facts.iter().find(|fact| fact.value == condition)?.number,
        )
    };
    let onward = |block| {
        let taken = decided(block);
        let edges = function
            .outgoing(block)
            .iter()
            .filter(move |&&edge| taken.is_none_or(|taken| taken == edge));
        edges.map(|&edge| function[edge].to).filter(|next| members.contains(next))
    };
    let blocks = depth_first(region[0], onward).reverse_postorder();
    Reachable { decided: blocks.iter().filter_map(|&block| decided(block)).collect(), blocks }
}

/// Gives each version its own way into the loop, behind a test of `condition`. Returns the copies' ways.
fn add_test(
    editor: &mut Editor,
    entering: Edge,
    candidate: &Candidate,
    condition: Value,
    outcomes: &Outcomes,
) -> Vec<Edge> {
    let preheader = editor.function[entering].from;
    let add_entry =
        |copy: &Outcome| editor.function.insert_predecessor_like(entering, copy.suffix, None);
    let entries: Vec<Edge> = outcomes.copies.iter().map(add_entry).collect();
    split_edges(editor, &[entering], outcomes.original.suffix);

    let function = &mut *editor.function;
    let test = if matches!(candidate.kind, Kind::Whole)
        && function[candidate.inst].opcode == Opcode::Switch
    {
        let mut switch =
            InstData::new(Opcode::Switch).with_arguments(&[condition]).with_edges(&[entering]);
        for (copy, &entry) in outcomes.copies.iter().zip(&entries) {
            for &case in &copy.cases {
                switch = switch
                    .with_arguments(&[case])
                    .with_edges(&[function.create_edge(preheader, function[entry].from)]);
            }
        }
        switch
    } else {
        let to_copy = function.create_edge(preheader, function[entries[0]].from);
        let is_copy_for_false = matches!(
            candidate.kind,
            Kind::Leaves { deciding: false, .. } | Kind::Memory { lasting: false, .. }
        );
        let edges = if is_copy_for_false { [entering, to_copy] } else { [to_copy, entering] };
        InstData::new(Opcode::Branch).with_arguments(&[condition]).with_edges(&edges)
    };
    function.replace_terminator(preheader, test);
    entries
}

//! Mending branches that leave too many constructs at once.

use std::collections::BTreeMap;

use super::Mend;
use super::selections::plan_wrapper;
use crate::analysis::structure::{Construct, Flaw, Kind, Structure};
use crate::ir::{Block, Edge, Function, Inst, InstData, Map, Opcode, Role, Set, Value};
use crate::trace::{Mention, listed};
use crate::transform::context::Context;
use crate::transform::split_edges::split_edges;

/// The cheapest remedy first: a construct that allows breaks, a stronger one, and last a flag.
pub fn plan_exits(function: &Function, structure: &Structure, flaws: &[Flaw]) -> Vec<Mend> {
    let exits = flaws.iter().filter_map(|&flaw| match flaw {
        Flaw::BadExit(edge, Some(blocker)) => {
            Some((edge, structure.claimant(function[edge].to)?, structure.construct(blocker)?))
        }
        _ => None,
    });
    let exits: Vec<(Edge, Construct, Construct)> = exits.collect();
    let goals_where = |test: &dyn Fn(Construct, Construct) -> bool| {
        let goals = exits.iter().filter(|it| test(it.1, it.2)).map(|it| it.1.header);
        let goals: Set<Block> = goals.collect();
        let in_order = structure.order.iter().filter(move |it| goals.contains(it));
        in_order.filter_map(|&it| structure.construct(it))
    };

    let selections = goals_where(&|goal, _| goal.kind == Kind::Selection);
    let mends: Vec<_> = selections.map(|it| plan_wrapper(structure, it.header, it.merge)).collect();
    if !mends.is_empty() {
        return mends;
    }

    // A loop stops every break that would pass it.
    let edges = structure.order.iter().flat_map(|&block| function.outgoing(block));
    let passed: Set<Block> =
        edges.flat_map(|&edge| structure.crossed_by(edge)).map(|it| it.header).collect();
    let wrappers = goals_where(&|goal, blocker| {
        let is_wrapper = goal.kind == Kind::Switch && function.outgoing(goal.header).len() == 1;
        is_wrapper && blocker.kind == Kind::Switch && !passed.contains(&goal.header)
    });
    let mends: Vec<_> = wrappers.map(|it| Mend::WrapperToLoop(it.header)).collect();
    if !mends.is_empty() {
        return mends;
    }

    // Constructs of one depth do not overlap, so they can be mended together.
    let depth = |it: Construct| structure.around(it.header).count();
    let deepest = exits.iter().map(|it| depth(it.2)).max();
    let mut by_blocker: BTreeMap<Block, Vec<Edge>> = BTreeMap::new();
    for &(edge, _, blocker) in exits.iter().filter(|it| Some(depth(it.2)) == deepest) {
        by_blocker.entry(blocker.header).or_default().push(edge);
    }
    by_blocker.into_iter().map(|(header, edges)| Mend::Forward(header, edges)).collect()
}

/// Gives `header` a new merge block that all its exits go to. Flags say there where each was bound.
pub fn forward(context: &mut Context, header: Block, mut edges: Vec<Edge>) -> (String, Block) {
    let function = &*context.function;
    let claim = function.claims_of(header)[0];
    let old_merge = function[claim].to;
    let is_own = |edge: &&Edge| !is_back_edge_of(context, old_merge, **edge);
    edges.extend(function[old_merge].incoming.iter().filter(is_own));
    separate_sources(context, &mut edges);

    let function = &mut *context.function;
    let bound_for: Vec<(Edge, Block)> = edges.iter().map(|&it| (it, function[it].to)).collect();
    let mut seen = Set::default();
    let targets: Vec<Block> =
        bound_for.iter().map(|it| it.1).filter(|&it| seen.insert(it)).collect();
    let merge = function.insert_block_like(header, "exits", function.block_before(old_merge));
    function.retarget(claim, merge);
    edges.iter().for_each(|&edge| function.retarget(edge, merge));

    let mut chooser = merge;
    for (index, &target) in targets.iter().enumerate() {
        let onward = function.create_edge(chooser, target);
        let here = chooser;
        let terminator = if index + 1 == targets.len() {
            InstData::new(Opcode::Jump).with_edges(&[onward])
        } else {
            let truth = context.language.int_type(1);
            let inputs = bound_for
                .iter()
                .map(|it| (it.0, function.create_int(&truth, (it.1 == target).into())));
            let inputs: Vec<_> = inputs.collect();
            let flag = function.create_value_after(&function[target].name.clone(), "wanted", truth);
            function.insert_phi(merge, flag, &inputs);
            chooser = function.insert_block_like(header, "exits", Some(chooser));
            let rest = function.create_edge(here, chooser);
            InstData::new(Opcode::Branch).with_arguments(&[flag]).with_edges(&[onward, rest])
        };
        function.append_inst(here, terminator);
        for phi in function.phis(target).collect::<Vec<_>>() {
            let carried = carry(function, phi, &edges, merge);
            function.append_operand(phi, Role::Input(onward), carried);
        }
    }
    let text = format!(
        "A branch may not break out of {} and go further in one jump. So every way out now meets in \
         {}, where flags choose among {}.",
        header.mention(function),
        merge.mention(function),
        listed(function, targets),
    );
    (text, merge)
}

fn is_back_edge_of(context: &Context, header: Block, edge: Edge) -> bool {
    let (function, loops) = (&*context.function, &context.analyses.loops);
    let from = function[edge].from;
    function.continue_target(header) == Some(from) || loops.is_back_edge(from, header)
}

/// A phi tells its inputs apart by block, so edges from one block that were bound for different
/// targets get a block between.
fn separate_sources(context: &mut Context, edges: &mut [Edge]) {
    let mut first_target: Map<Block, Block> = Map::default();
    for edge in edges {
        let (from, to) = (context.function[*edge].from, context.function[*edge].to);
        if *first_target.entry(from).or_insert(to) != to {
            let between = split_edges(context, &[*edge], "way");
            *edge = context.function.outgoing(between)[0];
        }
    }
}

/// Moves the inputs that `phi` had for `edges` to a new phi in `merge`.
fn carry(function: &mut Function, phi: Inst, edges: &[Edge], merge: Block) -> Value {
    let result = function.result(phi);
    let undef = function.create_undef(function[result].ty.clone());
    let take =
        |&edge: &Edge| (edge, function.take_operand(phi, Role::Input(edge)).unwrap_or(undef));
    let inputs: Vec<(Edge, Value)> = edges.iter().map(take).collect();
    let carried = function.create_value_like(result, "carried");
    function.insert_phi(merge, carried, &inputs);
    carried
}

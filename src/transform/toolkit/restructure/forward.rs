//! Mending branches that leave too many constructs at once.

use std::collections::BTreeMap;

use super::selections::plan_wrapper;
use super::{Mend, Mended};
use crate::analysis::structure::{Construct, Flaw, Kind, Structure};
use crate::ir::{Block, Edge, Function, Inst, InstData, Map, Opcode, Role, Set, Value};
use crate::transform::toolkit::{Editor, split_edges};

/// A branch to the end of `goal`, which `blocker` does not let out.
#[derive(Clone, Copy)]
struct BadExit {
    edge: Edge,
    goal: Construct,
    blocker: Construct,
}

/// The cheapest remedy first: a construct that allows breaks, a stronger one, and last a flag.
pub fn plan_exits(function: &Function, structure: &Structure, flaws: &[Flaw]) -> Vec<Mend> {
    let bad_exit = |&flaw: &Flaw| {
        let Flaw::BadExit(edge, Some(blocker)) = flaw else { return None };
        let (goal, blocker) =
            (structure.claimant(function[edge].to)?, structure.construct(blocker)?);
        Some(BadExit { edge, goal, blocker })
    };
    let exits: Vec<BadExit> = flaws.iter().filter_map(bad_exit).collect();
    let goals_where = |test: &dyn Fn(&BadExit) -> bool| {
        let goals =
            Set::from_iter(exits.iter().filter(|exit| test(exit)).map(|exit| exit.goal.header));
        let in_order = structure.order.iter().filter(|block| goals.contains(block));
        Vec::from_iter(in_order.filter_map(|&header| structure.construct(header)))
    };

    let selections = goals_where(&|exit| exit.goal.kind == Kind::Selection);
    if !selections.is_empty() {
        return selections
            .iter()
            .map(|goal| plan_wrapper(structure, goal.header, goal.merge))
            .collect();
    }

    // A loop stops every break that would pass it.
    let edges = structure.order.iter().flat_map(|&block| function.outgoing(block));
    let passed: Set<Block> =
        edges.flat_map(|&edge| structure.crossed_by(edge)).map(|crossed| crossed.header).collect();
    let wrappers = goals_where(&|&BadExit { goal, blocker, .. }| {
        let is_wrapper = goal.kind == Kind::Switch && function.outgoing(goal.header).len() == 1;
        is_wrapper && blocker.kind == Kind::Switch && !passed.contains(&goal.header)
    });
    if !wrappers.is_empty() {
        return wrappers.iter().map(|wrapper| Mend::WrapperToLoop(wrapper.header)).collect();
    }

    // Constructs of one depth do not overlap, so they can be mended together.
    let depth = |exit: &BadExit| structure.around(exit.blocker.header).count();
    let deepest = exits.iter().map(depth).max();
    let mut by_blocker: BTreeMap<Block, Vec<Edge>> = BTreeMap::new();
    for exit in exits.iter().filter(|exit| Some(depth(exit)) == deepest) {
        by_blocker.entry(exit.blocker.header).or_default().push(exit.edge);
    }
    by_blocker.into_iter().map(|(header, edges)| Mend::Forward(header, edges)).collect()
}

/// Gives `header` a new merge block that all its exits go to. Flags say there where each was bound.
pub fn forward(editor: &mut Editor, header: Block, mut edges: Vec<Edge>) -> Mended {
    let function = &*editor.function;
    let claim = function.claims_of(header)[0];
    let old_merge = function[claim].to;
    let is_own = |edge: &&Edge| !is_back_edge_of(editor, old_merge, **edge);
    edges.extend(function[old_merge].incoming.iter().filter(is_own));
    separate_sources(editor, &mut edges);

    let function = &mut *editor.function;
    let bound_for: Vec<(Edge, Block)> =
        edges.iter().map(|&edge| (edge, function[edge].to)).collect();
    let mut seen = Set::default();
    let targets: Vec<Block> =
        bound_for.iter().map(|&(_, target)| target).filter(|&target| seen.insert(target)).collect();
    let merge = function.insert_block_like(header, "exits", function.block_before(old_merge));
    function.retarget(claim, merge);
    for &edge in edges.iter() {
        function.retarget(edge, merge);
    }

    let mut chooser = merge;
    for (index, &target) in targets.iter().enumerate() {
        let onward = function.create_edge(chooser, target);
        let here = chooser;
        let terminator = if index + 1 == targets.len() {
            InstData::new(Opcode::Jump).with_edges(&[onward])
        } else {
            let truth = editor.rules.int_type(1);
            let inputs = bound_for.iter().map(|&(edge, goal)| {
                (edge, function.int_constant(&truth, (goal == target).into()))
            });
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
    Mended::Forwarded { header, merge, targets }
}

fn is_back_edge_of(editor: &Editor, header: Block, edge: Edge) -> bool {
    let (function, loops) = (&*editor.function, &editor.analyses.loops);
    let from = function[edge].from;
    function.continue_target(header) == Some(from) || loops.is_back_edge(from, header)
}

/// A phi tells its inputs apart by block, so edges from one block that were bound for different
/// targets get a block between.
fn separate_sources(editor: &mut Editor, edges: &mut [Edge]) {
    let mut first_target: Map<Block, Block> = Map::default();
    for edge in edges {
        let (from, to) = (editor.function[*edge].from, editor.function[*edge].to);
        if *first_target.entry(from).or_insert(to) != to {
            let between = split_edges(editor, &[*edge], "way");
            *edge = editor.function.outgoing(between)[0];
        }
    }
}

/// Moves the inputs that `phi` had for `edges` to a new phi in `merge`.
fn carry(function: &mut Function, phi: Inst, edges: &[Edge], merge: Block) -> Value {
    let result = function.result(phi);
    let undef = function.undef(&function[result].ty.clone());
    let take =
        |&edge: &Edge| (edge, function.take_operand(phi, Role::Input(edge)).unwrap_or(undef));
    let inputs: Vec<(Edge, Value)> = edges.iter().map(take).collect();
    let carried = function.create_value_like(result, "carried");
    function.insert_phi(merge, carried, &inputs);
    carried
}

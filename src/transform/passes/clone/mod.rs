//! `clone`: the [cloner](Cloner) itself, on any blocks and any edges, as ART's SuperblockCloner allows.
//!
//! ```text
//! clone<blocks=join;incoming=left:join>     left → join,  right → join    →    left → join.copy1,  right → join
//! ```
//!
//! That one is tail duplication. Whatever edges move, the result is right: the copy does what the
//! original does, and SSA is repaired for any way between them.

mod narrate;

use crate::analysis::structure::structured_order;
use crate::ir::{Block, Edge, EdgeData, Function, Set};
use crate::trace::Refusal;
use crate::transform::toolkit::{
    Cloner, Editor, Guard, PassResult, Pattern, Remapping, Report, UpdateArea, available_in,
    check_growth, check_uniform, convergence_refusal, edge_refusal, find_value,
    instruction_refusal, make_condition, split_entry,
};

/// What the user has named.
pub struct Selection<'a> {
    pub blocks: &'a [String],
    /// The three sets of a [`Remapping`].
    pub incoming: &'a [EdgeName],
    pub original: &'a [EdgeName],
    pub copy: &'a [EdgeName],
    /// The value that chooses between the two, if no edge leads to the copy.
    pub condition: Option<&'a str>,
}

#[derive(Clone)]
pub struct EdgeName {
    pub from: String,
    pub to: String,
}

pub fn run(editor: &mut Editor, report: &mut Report, selection: &Selection) -> PassResult {
    let blocks = find_blocks(editor.function, selection.blocks);
    let blocks = report.require(editor, "The blocks exist, and control can reach them.", blocks)?;
    let remapping = find_remapping(editor.function, selection, &blocks);
    let mut remapping = report.require(
        editor,
        "Each edge exists, and is of the kind that its set takes.",
        remapping,
    )?;
    report.forbid(
        editor,
        "Every instruction may be duplicated.",
        instruction_refusal(editor, &blocks),
    )?;
    let refusal = edge_refusal(editor, &Vec::from_iter(remapping.edges()));
    report.forbid(editor, "The edges may be sent elsewhere.", refusal)?;
    let is_versioning = remapping.incoming.is_empty() && remapping.original.is_empty();
    if !is_versioning && !keeps_iterations_apart(editor, &blocks, &remapping) {
        let refusal = convergence_refusal(editor, &blocks);
        report.forbid(editor, "The copy would part no threads that must run together.", refusal)?;
    }
    check_growth(editor, report, &blocks, 1)?;

    let mut update = UpdateArea::of_function(editor);
    if is_versioning {
        remapping.incoming.push(add_guard(
            editor,
            report,
            &mut update,
            &blocks,
            selection.condition,
        )?);
    } else if selection.condition.is_some() {
        report.note(narrate::CONDITION_IS_UNUSED);
    }
    let mut cloner = Cloner::new(&blocks, Pattern::Custom, remapping);
    cloner.classify_edges(editor, report);
    cloner.run(editor, report, &mut update, "copy", 1)?;
    cloner.clean_up(editor, report, &mut update);
    update.finish(editor, report, |_| narrate::ACHIEVED.into())
}

fn block_named(function: &Function, name: &str) -> Option<Block> {
    function.blocks().find(|&block| function[block].name.is_spelled(name.trim()))
}

/// In reverse postorder.
fn find_blocks(function: &Function, names: &[String]) -> Result<Vec<Block>, Refusal> {
    let find = |name: &String| {
        block_named(function, name).ok_or_else(|| narrate::no_such_block(function, name))
    };
    let named: Vec<Block> = names.iter().map(find).collect::<Result<_, _>>()?;
    let members = Set::from_iter(named.iter().copied());
    let mut order = structured_order(function, function.entry(), None);
    order.retain(|&block| block != function.entry() && members.contains(&block));
    let reached = Set::from_iter(&order);
    match named.iter().find(|block| !reached.contains(block)) {
        Some(&stray) => Err(narrate::unreachable_copy(function, stray)),
        None => Ok(order),
    }
}

fn find_remapping(
    function: &Function,
    selection: &Selection,
    blocks: &[Block],
) -> Result<Remapping, Refusal> {
    let members: Set<Block> = blocks.iter().copied().collect();
    Ok(Remapping {
        incoming: find_edges(function, &members, "incoming", selection.incoming)?,
        original: find_edges(function, &members, "original", selection.original)?,
        copy: find_edges(function, &members, "copy", selection.copy)?,
    })
}

enum BadEdge {
    Missing,
    EndsOutside,
    StartsInside,
    StartsOutside,
}

/// A name stands for all the edges between its two blocks.
fn find_edges(
    function: &Function,
    members: &Set<Block>,
    set: &str,
    names: &[EdgeName],
) -> Result<Vec<Edge>, Refusal> {
    let mut found = Vec::new();
    for name in names {
        let (from, to) = (block_named(function, &name.from), block_named(function, &name.to));
        let mut edges = from.map_or(Vec::new(), |from| function.outgoing(from).to_vec());
        edges.retain(|&edge| Some(function[edge].to) == to);
        let fault = match edges.first().map(|&edge| function[edge]) {
            None => BadEdge::Missing,
            Some(EdgeData { to, .. }) if !members.contains(&to) => BadEdge::EndsOutside,
            Some(EdgeData { from, .. }) if set == "incoming" && members.contains(&from) => {
                BadEdge::StartsInside
            }
            Some(EdgeData { from, .. }) if set != "incoming" && !members.contains(&from) => {
                BadEdge::StartsOutside
            }
            Some(_) => {
                found.extend(edges);
                continue;
            }
        };
        return Err(narrate::bad_edge(name, set, fault).at(edges));
    }
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

/// Peeling and unrolling send all threads to the same version in the same iteration.
fn keeps_iterations_apart(editor: &Editor, blocks: &[Block], remapping: &Remapping) -> bool {
    let Some(id) = editor.analyses.loops.headed_by(blocks[0]) else { return false };
    let is_whole_loop = Set::from_iter(editor.region(id)) == Set::from_iter(blocks.iter().copied());
    let is = |pattern: Pattern| {
        pattern.remapping(editor.entering_edges(id), editor.back_edges(id)) == *remapping
    };
    is_whole_loop && (is(Pattern::Peel) || is(Pattern::Unroll))
}

/// With no edge to lead to the copy, a new branch must. Returns the edge that it takes when true.
fn add_guard(
    editor: &mut Editor,
    report: &mut Report,
    update: &mut UpdateArea,
    blocks: &[Block],
    condition: Option<&str>,
) -> PassResult<Edge> {
    let (function, members) = (&*editor.function, Set::from_iter(blocks.iter().copied()));
    let mut entering = function[blocks[0]].incoming.to_vec();
    entering.retain(|&edge| !members.contains(&function[edge].from));
    let is_way_in =
        |from: Block| !members.contains(&from) && editor.analyses.dominators.is_reachable(from);
    let entries = Vec::from_iter(
        blocks.iter().copied().filter(|&block| function.predecessors(block).any(is_way_in)),
    );
    let can_be_guarded =
        entries == blocks[..1] && editor.rules.receiver(function, blocks[0]).is_none();
    let refusal = if can_be_guarded {
        edge_refusal(editor, &entering)
    } else {
        Some(narrate::no_one_entry(function, &entries))
    };
    report.forbid(editor, "Something leads to the copy.", refusal)?;

    let above = split_entry(editor, &entering, "guard");
    let condition = match condition {
        Some(name) => {
            let value = find_value(editor.function, name)
                .and_then(|value| available_in(editor, above, value));
            let value =
                report.require(editor, "The condition is known before the blocks.", value)?;
            check_uniform(editor, report, blocks, value)?;
            make_condition(editor, report, above, value)
        }
        None => editor.function.int_constant(&editor.rules.int_type(1), 1),
    };
    let entering = editor.function.outgoing(above)[0];
    Ok(Guard::new(Some(condition), "true", "false").insert(editor, report, update, entering).first)
}

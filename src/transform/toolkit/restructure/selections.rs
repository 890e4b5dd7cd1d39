//! Mending selections and switches, and opening constructs to break out of.

use super::{Mend, Mended, insert_unreachable};
use crate::analysis::structure::{Construct, Flaw, Kind, Structure};
use crate::ir::{Block, Edge, Function, InstData, Map, Opcode};
use crate::transform::toolkit::{Editor, UpdateArea, split_edges, split_entry};

/// The nearest join below a branch is its merge block. Each later one needs a construct around that.
pub fn plan_joins(
    function: &Function,
    structure: &Structure,
    update: &UpdateArea,
    flaws: &[Flaw],
) -> Vec<Mend> {
    let mut joins: Map<Block, Vec<Block>> = Map::default();
    for join in flaws.iter().map(|flaw| flaw.block(function)) {
        if Some(join) == update.merge && structure.home(join).is_some() {
            let is_outermost = |&block: &Block| structure.home(block).is_none();
            let mut above = std::iter::successors(Some(join), |&block| Some(structure.idom(block)));
            let below = above.find(is_outermost).unwrap_or(update.area.entry());
            return vec![plan_wrapper(structure, below, join)];
        }
        joins.entry(structure.idom(join)).or_default().push(join);
    }
    let mut mends = Vec::new();
    for &branch in &structure.order {
        let Some(joins) = joins.get(&branch) else { continue };
        let takes_nearest = structure
            .construct(branch)
            .is_none_or(|construct| should_end_at(structure, construct, joins[0]));
        mends.push(match joins[..] {
            [nearest, ..] if takes_nearest => Mend::MarkSelection(branch, Some(nearest)),
            _ => plan_wrapper(structure, branch, joins[0]),
        });
    }
    mends
}

/// Whether `join` is a better merge block than the one that `construct` has. Of two joins that lie
/// side by side neither is better, or they would take the place from each other for ever.
fn should_end_at(structure: &Structure, construct: Construct, join: Block) -> bool {
    let Construct { kind, merge, .. } = construct;
    kind != Kind::Loop
        && structure.comes_before(join, merge)
        && (!structure.is_join(merge) || structure.leads_to(join, merge))
}

pub fn plan_wrapper(structure: &Structure, below: Block, merge: Block) -> Mend {
    Mend::Wrap { below, entering: structure.forward_edges_into(below), merge }
}

/// The arms of this branch never meet, so one of them can serve as the merge block.
pub fn plan_marking(
    function: &Function,
    structure: &Structure,
    update: &UpdateArea,
    branch: Block,
) -> Mend {
    let leads_out = |&arm: &Block| update.merge.is_some_and(|last| structure.dominates(arm, last));
    let arms = || function.successors(branch).filter(|&arm| structure.idom(arm) == branch);
    let merge = arms().find(leads_out).or_else(|| arms().next_back());
    Mend::MarkSelection(branch, merge)
}

pub fn mark(function: &mut Function, header: Block, merge: Option<Block>) -> Mended {
    let merge = merge.unwrap_or_else(|| insert_unreachable(function, header));
    match function.claims_of(header) {
        &[claim] => function.retarget(claim, merge),
        _ => function.insert_merge(header, merge, None),
    }
    Mended::MarkedSelection { header, merge }
}

/// Opens a switch with no cases above `below`, so that a branch to `merge` is a break.
pub fn wrap(
    editor: &mut Editor,
    entry: Block,
    below: Block,
    entering: &[Edge],
    merge: Block,
) -> Mended {
    let function = &mut *editor.function;
    if function.merge_block(below) == Some(merge)
        && let Some(selection) = function.merge_inst(below)
    {
        function.remove_inst(selection);
    }
    let is_plain = |function: &Function, block| {
        function.ends_in(block, Opcode::Jump) && function.merge_inst(block).is_none()
    };
    // Starting as high as straight-line code allows puts a whole copy inside.
    let mut header = below;
    while header != entry
        && function[header].claims.is_empty()
        && let &[edge] = if header == below { entering } else { &function[header].incoming[..] }
        && is_plain(function, function[edge].from)
    {
        header = function[edge].from;
    }
    if function.continue_target(header).is_some() {
        header = split_entry(editor, entering, "wrapper");
    } else if !is_plain(function, header) {
        function.split_block(header, function.end_of(header), "inner");
    }
    let function = &mut *editor.function;
    let zero = function.int_constant(&editor.rules.int_type(32), 0);
    let switch = InstData::new(Opcode::Switch).with_arguments(&[zero]);
    function.replace_terminator(header, switch.with_edges(function.outgoing(header)));
    function.insert_merge(header, merge, None);
    Mended::Wrapped { header, merge }
}

pub fn own_case(editor: &mut Editor, edge: Edge) -> Mended {
    let function = &*editor.function;
    let (switch, target) = (function[edge].from, function[edge].to);
    let mut edges = function.outgoing(switch).to_vec();
    edges.retain(|&other| function[other].to == target);
    let case = split_edges(editor, &edges, "case");
    Mended::OwnCase { switch, target, case }
}

//! Mending loop constructs.

use super::{Mend, Mended, insert_unreachable};
use crate::analysis::structure::Structure;
use crate::ir::{Block, Edge, Function, InstData, Opcode, Role};
use crate::transform::toolkit::{Editor, split_edges};

/// The merge block is where the latch leaves to, or else the first exit.
pub fn plan_marking(editor: &Editor, structure: &Structure, header: Block) -> Mend {
    let (function, loops) = (&*editor.function, &editor.analyses.loops);
    let back = structure.back_edges_into(header);
    let latch = function[back[0]].from;
    // To name a block of an inner loop would be a second way into that loop.
    if loops.headed_by(header).is_some_and(|id| loops.innermost(latch) != Some(id)) {
        return Mend::OwnLatch(back);
    }
    let exit = loops.headed_by(header).and_then(|id| {
        let blocks = [latch].into_iter().chain(loops.blocks(function, id));
        let mut exits = blocks.flat_map(|block| function.successors(block));
        exits.find(|&block| !loops.contains(id, block) && !structure.dominates(block, header))
    });
    Mend::MarkLoop { header, latch, exit }
}

pub fn mark(function: &mut Function, header: Block, latch: Block, exit: Option<Block>) -> Mended {
    if function.ends_in(header, Opcode::Switch) {
        function.split_block(header, function.end_of(header), "choice");
    }
    let merge = exit.unwrap_or_else(|| insert_unreachable(function, header));
    function.insert_merge(header, merge, Some(latch));
    Mended::MarkedLoop { header, merge, latch }
}

/// A cycle's second entry may come from a merge block that no path reaches any more. Such a block
/// goes when its header stops naming it. A real second entry cannot be mended.
pub fn plan_false_entries(editor: &Editor, structure: &Structure) -> Vec<Mend> {
    let (function, dominators) = (&*editor.function, &editor.analyses.dominators);
    let leads_on_from_nowhere =
        |merge| !dominators.is_reachable(merge) && !function.outgoing(merge).is_empty();
    let constructs = structure.order.iter().filter_map(|&block| structure.construct(block));
    let misleading = constructs.filter(|construct| leads_on_from_nowhere(construct.merge));
    misleading.map(|construct| Mend::DropMerge(construct.header)).collect()
}

pub fn plan_continue(function: &Function, structure: &Structure, header: Block) -> Option<Mend> {
    let back = structure.back_edges_into(header);
    let latch = function[*back.first()?].from;
    let can_serve = structure.can_continue_alone(header, latch)
        && (latch == header || function[latch].claims.is_empty());
    Some(Mend::MoveContinue { header, back, needs_block: !can_serve })
}

pub fn move_continue(
    editor: &mut Editor,
    header: Block,
    back: &[Edge],
    needs_block: bool,
) -> Mended {
    let latch = editor.function[back[0]].from;
    let target = if needs_block { split_edges(editor, back, "continue") } else { latch };
    let function = &mut *editor.function;
    function.retarget(function.claims_of(header)[1], target);
    Mended::MovedContinue { header, target }
}

/// Turns a switch with no cases into a loop that never repeats, which inner switches can break from.
pub fn from_wrapper(editor: &mut Editor, entry: Block, wrapper: Block) -> Mended {
    let function = &mut *editor.function;
    let (onward, merge) = (function.outgoing(wrapper)[0], function.claims_of(wrapper)[0]);
    function.replace_terminator(wrapper, InstData::new(Opcode::Jump).with_edges(&[onward]));
    let can_head = wrapper != entry && function.phis(wrapper).next().is_none();
    let header = if can_head { wrapper } else { split_edges(editor, &[onward], "once") };
    let function = &mut *editor.function;
    let merge = function[merge].to;
    let never = function.insert_block_like(header, "never", function.block_before(merge));
    let back = function.append_jump(never, header);
    // A header that a loop's exit leads to has the phis that close that loop's SSA.
    for phi in function.phis(header).collect::<Vec<_>>() {
        let unused = function.undef(&function[function.result(phi)].ty.clone());
        function.append_operand(phi, Role::Input(back), unused);
    }
    function.insert_merge(header, merge, Some(never));
    Mended::Looped { header, merge }
}

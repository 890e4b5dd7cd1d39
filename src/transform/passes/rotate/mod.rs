//! `rotate`: loop rotation, also called inversion (Muchnick, *Advanced Compiler Design and
//! Implementation*; LLVM's LoopRotate).
//!
//! ```text
//! while (test) body;    →    if (test) do body; while (test);
//! ```
//!
//! The blocks up to the first exit test are copied, and the loop is entered through the copy. The
//! originals are then reached only by the back edge, so they are the loop's end. Whenever the loop is
//! entered its body runs, and so its loads may be hoisted.

mod narrate;

use crate::analysis::{Loop, depth_first};
use crate::ir::{Block, Change, Edge, Effects, Set};
use crate::trace::Refusal;
use crate::transform::prepare::{canonicalize, close_loop};
use crate::transform::toolkit::{
    Cloner, Editor, PassResult, Pattern, Report, check_copyable, check_growth, convergence_refusal,
    restructure, revise_loop_hints, split_edges,
};

/// The part of the loop that is copied.
struct Top {
    /// From the header to the first exit test.
    blocks: Vec<Block>,
    /// The edge by which that test stays in the loop. It will be the back edge.
    stay: Edge,
}

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    if is_tested_at_bottom(editor, id) {
        report.note(narrate::ROTATED_ALREADY);
        return Ok(());
    }
    check_copyable(editor, report, id, narrate::GOAL)?;
    canonicalize(editor, report, id);
    let top = report.require(
        editor,
        "Every iteration begins with an exit test.",
        find_top(editor, id),
    )?;
    report.forbid(
        editor,
        "Nothing before the test is convergent.",
        convergence_refusal(editor, &top.blocks),
    )?;
    check_growth(editor, report, &top.blocks, 1)?;

    let header = editor.header(id);
    let old_merge = editor.function.merge_inst(header);
    let mut update = close_loop(editor, report, id);
    // An access before the test will end one iteration, where it began the next.
    if touches_memory(editor, &top.blocks) {
        revise_loop_hints(editor, &[header, editor.latch(id)], Change::Reorder);
    }
    give_body_own_entry(editor, top.stay);
    let old_back_edge = editor.back_edges(id)[0];
    let mut cloner =
        Cloner::with_pattern(&top.blocks, Pattern::Rotate, editor.entering_edges(id), vec![]);
    cloner.run(editor, report, &mut update, "first", 1)?;

    // What marks a loop moves to its new header and its new latch.
    let function = &mut *editor.function;
    let (new_header, new_latch) = (function[top.stay].to, function[top.stay].from);
    if let Some(merge) = old_merge
        && function[merge].block.is_some()
    {
        function.move_inst(merge, new_header, function.end_of(new_header));
    }
    function.move_loop_hints(function[old_back_edge].from, new_latch);
    cloner.clean_up(editor, report, &mut update);
    restructure(editor, report, &mut update)?;
    if let Some(rotated) = editor.analyses.loops.headed_by(new_header) {
        canonicalize(editor, report, rotated);
        update.repair(editor);
    }
    report.successor = Some(new_header);
    let guard = cloner.copy().block(new_latch);
    update
        .finish(editor, report, |function| narrate::rotated(function, guard, new_header, new_latch))
}

/// How many instructions rotation would copy. None if it does not apply.
pub fn growth(editor: &Editor, id: Loop) -> Option<usize> {
    let top = find_top(editor, id).ok().filter(|_| !is_tested_at_bottom(editor, id))?;
    let is_convergent = convergence_refusal(editor, &top.blocks).is_some();
    (!is_convergent).then(|| editor.function.insts_in(&top.blocks).count())
}

fn is_tested_at_bottom(editor: &Editor, id: Loop) -> bool {
    let (function, loops) = (&*editor.function, &editor.analyses.loops);
    let can_leave = |latch: Block| function.successors(latch).any(|next| !loops.contains(id, next));
    editor.back_edges(id).into_iter().all(|edge| can_leave(function[edge].from))
}

fn touches_memory(editor: &Editor, blocks: &[Block]) -> bool {
    let function = &*editor.function;
    function
        .insts_in(blocks)
        .any(|inst| function[inst].effects.intersects(Effects::READS | Effects::WRITES))
}

/// The target of `stay` is to be the header, so it may have no other part to play.
fn give_body_own_entry(editor: &mut Editor, stay: Edge) {
    let (function, body) = (&*editor.function, editor.function[stay].to);
    let is_in_use = function.merge_inst(body).is_some() || !function[body].claims.is_empty();
    if is_in_use || function[body].incoming.len() > 1 {
        split_edges(editor, &[stay], "loop");
    }
}

fn find_top(editor: &Editor, id: Loop) -> Result<Top, Refusal> {
    let (function, loops, header) = (&*editor.function, &editor.analyses.loops, editor.header(id));
    let Some(&(stay, _)) = editor.induction(id).exit_branches(id).first() else {
        return Err(narrate::no_exit_test(header));
    };
    let region: Set<Block> = editor.region(id).into_iter().collect();
    let onward = |block| {
        let edges = function.outgoing(block).iter().filter(|&&edge| edge != stay);
        edges.map(|&edge| function[edge].to).filter(|next| region.contains(next))
    };
    let blocks = depth_first(header, onward).reverse_postorder();
    let holds_a_loop = blocks[1..].iter().any(|&block| loops.headed_by(block).is_some());
    if holds_a_loop || blocks.contains(&function[stay].to) {
        return Err(narrate::loop_comes_first(header));
    }
    Ok(Top { blocks, stay })
}

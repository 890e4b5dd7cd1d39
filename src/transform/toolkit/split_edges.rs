//! Edge splitting: puts a new block on edges that share a target, as LLVM's SplitBlockPredecessors does.
//! Preheaders, latches and dedicated exits are all made so.
//!
//! ```text
//! target: x = phi(a: 1, b: 2, c: 3)    →    new:    y = phi(a: 1, b: 2)
//!                                           target: x = phi(c: 3, new: y)
//! ```

use std::collections::BTreeMap;

use super::Editor;
use crate::ir::{Block, Edge, Inst, Role, Set, Value};

/// Sends `edges` through a new block named after their target, and returns that block.
pub fn split_edges(editor: &mut Editor, edges: &[Edge], suffix: &str) -> Block {
    let target = editor.function[edges[0]].to;
    let Some(receiver) = editor.rules.receiver(editor.function, target) else {
        return insert_block(editor, edges, suffix);
    };

    // A landing pad cannot be jumped to. So every edge gets a new block with a pad of its own.
    let others = group_other_edges(editor, edges);
    let own = insert_block(editor, edges, suffix);
    let mut blocks = vec![(own, suffix)];
    for (edges, suffix) in others {
        blocks.push((insert_block(editor, &edges, suffix), suffix));
    }
    distribute(editor, receiver, &blocks);
    own
}

/// Like `split_edges` for all the edges that arrive at a block, back edges aside. Constructs that
/// ended at the block now end at the new one.
pub fn split_entry(editor: &mut Editor, edges: &[Edge], suffix: &str) -> Block {
    let target = editor.function[edges[0]].to;
    let block = split_edges(editor, edges, suffix);
    for claim in editor.function[target].claims.clone() {
        if editor.function[claim].from != target {
            editor.function.retarget(claim, block);
        }
    }
    block
}

/// The other edges into the target of `edges`, each group with the suffix for its block.
///
/// Back edges stay apart from entering ones, which keeps a loop's header its only way in. Each other
/// loop gets its own exit now, or thousands that share a pad would each move all the edges again.
fn group_other_edges(editor: &Editor, edges: &[Edge]) -> Vec<(Vec<Edge>, &'static str)> {
    let (function, loops) = (&*editor.function, &editor.analyses.loops);
    let (target, chosen) = (function[edges[0]].to, Set::from_iter(edges));
    let mut groups: BTreeMap<_, Vec<Edge>> = BTreeMap::new();
    for &edge in function[target].incoming.iter().filter(|edge| !chosen.contains(edge)) {
        let left = loops.innermost(function[edge].from).filter(|&id| !loops.contains(id, target));
        let key = match left {
            _ if editor.is_back_edge(edge) => ("backedge", None),
            Some(id) => ("loopexit", Some(id)),
            None => ("rest", None),
        };
        groups.entry(key).or_default().push(edge);
    }
    groups.into_iter().map(|((suffix, _), edges)| (edges, suffix)).collect()
}

fn insert_block(editor: &mut Editor, edges: &[Edge], suffix: &str) -> Block {
    let closes_loop = editor.is_back_edge(edges[0]);
    let function = &mut *editor.function;
    let target = function[edges[0]].to;
    let last_source = function[edges[edges.len() - 1]].from;
    let after = if closes_loop { Some(last_source) } else { function.block_before(target) };
    let block = function.insert_block_like(target, suffix, after);
    let onward = function.append_jump(block, target);
    for &edge in edges.iter() {
        function.retarget(edge, block);
    }
    editor.analyses.note_split(function, block, target);

    for phi in editor.function.phis(target).collect::<Vec<_>>() {
        let value = gather_inputs(editor, phi, edges, block, suffix);
        editor.function.append_operand(phi, Role::Input(onward), value);
    }
    if closes_loop {
        move_loop_hints(editor, edges, block);
    }
    block
}

/// Takes the inputs for `edges` out of `phi`, and returns the one value that now stands for them.
fn gather_inputs(
    editor: &mut Editor,
    phi: Inst,
    edges: &[Edge],
    block: Block,
    suffix: &str,
) -> Value {
    let (function, loops) = (&mut *editor.function, &editor.analyses.loops);
    let take = |&edge: &Edge| Some((edge, function.take_operand(phi, Role::Input(edge))?));
    let inputs: Vec<(Edge, Value)> = edges.iter().filter_map(take).collect();
    let (_, first) = inputs[0];

    // A value that leaves its loop here keeps its phi, so that closed SSA stays closed.
    let home = function.defining_block(first).and_then(|home| loops.innermost(home));
    let leaves_its_loop = home.is_some_and(|id| !loops.contains(id, block));
    if !leaves_its_loop && inputs.iter().all(|&(_, value)| value == first) {
        return first;
    }
    let gathered = function.create_value_like(function.result(phi), suffix);
    function.insert_phi(block, gathered, &inputs);
    gathered
}

/// Hints belong on the back edge, and count only if all of a loop's back edges agree on them.
fn move_loop_hints(editor: &mut Editor, edges: &[Edge], latch: Block) {
    let function = &*editor.function;
    let sources = || edges.iter().map(|&edge| function[edge].from);
    let terminators: Vec<Inst> = sources().filter_map(|block| function.terminator(block)).collect();
    let hints_of = |&inst: &Inst| function[inst].operand_with(Role::LoopHints);
    let (Some(hints), Some(jump)) = (hints_of(&terminators[0]), function.terminator(latch)) else {
        return;
    };
    let agree = terminators.iter().all(|inst| hints_of(inst) == Some(hints));
    if agree && !sources().any(|source| editor.is_latch(source)) {
        for terminator in terminators {
            editor.function.take_operand(terminator, Role::LoopHints);
        }
        editor.function.append_operand(jump, Role::LoopHints, hints);
    }
}

/// Gives each block a copy of `receiver`, and puts a phi of the copies in its place.
fn distribute(editor: &mut Editor, receiver: Inst, blocks: &[(Block, &str)]) {
    let function = &mut *editor.function;
    let (target, result) = (function.block_of(receiver), function.result(receiver));
    let mut inputs = Vec::new();
    for &(block, suffix) in blocks {
        let value = function.create_value_like(result, suffix);
        let copy = function[receiver].clone().with_result(value);
        function.insert_inst(block, function.phis(block).count(), copy);
        inputs.push((function.outgoing(block)[0], value));
    }
    let joined = function.create_value_like(result, "joined");
    function.insert_phi(target, joined, &inputs);
    function.replace_uses(result, joined);
    function.remove_inst(receiver);
}

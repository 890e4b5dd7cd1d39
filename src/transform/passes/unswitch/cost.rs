//! What unswitching a candidate costs: the code that every version needs, and a guard against
//! doubling the loop again and again.

use super::candidates::{Candidate, Kind};
use crate::analysis::Loop;
use crate::ir::{Block, Flags, Function, Inst, Map, Opcode, Set};
use crate::transform::toolkit::Editor;

/// A candidate must cost less than this.
pub const BUDGET: u64 = 50;
/// Up to this many doublings in prospect are not penalized.
const FREE_DOUBLINGS: u32 = 8;

#[derive(Clone, Copy)]
pub struct Cost {
    pub growth: u64,
    pub multiplier: u64,
}

impl Cost {
    pub fn total(self) -> u64 {
        self.growth * self.multiplier
    }
}

/// What a machine would fold into a neighbour, or not emit at all, is free.
fn size_of(function: &Function, inst: Inst) -> u64 {
    use Opcode::*;
    let data = &function[inst];
    let is_free = matches!(
        data.opcode,
        Phi | Jump
            | Debug
            | DeclareScopes
            | SelectionMerge
            | LoopMerge
            | Freeze
            | Cast(_)
            | ElementAddress(_)
            | MemberAddress(_)
    );
    if is_free || data.flags.contains(Flags::MARKS_LIFETIME) { 0 } else { 1 }
}

pub fn costs(editor: &Editor, id: Loop, candidates: &[Candidate]) -> Vec<Cost> {
    let (function, dominators, loops) =
        (&*editor.function, &editor.analyses.dominators, &editor.analyses.loops);
    let blocks = editor.region(id);
    // The size of all that each block dominates.
    let mut below: Map<Block, u64> = Map::default();
    for &block in blocks.iter().rev() {
        let own: u64 = function[block].insts.iter().map(|&inst| size_of(function, inst)).sum();
        let size =
            own + dominators.children(block).filter_map(|block| below.get(&block)).sum::<u64>();
        below.insert(block, size);
    }
    let spine: Set<Block> = editor.induction(id).spine(id).collect();

    // How many of its versions are still loops, if it cannot be bypassed.
    let surviving = |candidate: &Candidate| {
        let (data, is_unavoidable) =
            (&function[candidate.inst], spine.contains(&function.block_of(candidate.inst)));
        match data.opcode {
            Opcode::Select => 2,
            Opcode::Call if is_unavoidable => 1,
            Opcode::Call => 2,
            _ if matches!(candidate.kind, Kind::Memory { .. } | Kind::Implied { .. }) => 2,
            _ => data
                .edges
                .iter()
                .filter(|&&edge| !is_unavoidable || loops.contains(id, function[edge].to))
                .count(),
        }
    };
    let doublings: u32 =
        candidates.iter().map(|candidate| surviving(candidate).max(1).ilog2()).sum();
    let siblings = match loops.parent(id) {
        None => loops.child_count(None) / 2,
        parent => loops.child_count(parent),
    };
    let multiplier =
        (u64::from(siblings.max(1)) << doublings.saturating_sub(FREE_DOUBLINGS).min(8)).min(BUDGET);

    let is_back_edge = |from, to| {
        loops.headed_by(to).is_some_and(|inner| inner != id && loops.contains(inner, from))
    };
    let cost = |candidate: &Candidate| {
        let (block, edges) = (function.block_of(candidate.inst), &function[candidate.inst].edges);
        let targets: Set<Block> = edges.iter().map(|&edge| function[edge].to).collect();
        // The original keeps the side that the copy is sure to take, so that side is needed twice.
        let shared = candidate.decided_edge(function).map(|edge| function[edge].to);
        let is_private = |&&target: &&Block| {
            Some(target) != shared
                && function
                    .predecessors(target)
                    .all(|from| from == block || is_back_edge(from, target))
        };
        let private: u64 =
            targets.iter().filter(is_private).filter_map(|target| below.get(target)).sum();
        let growth =
            below[&blocks[0]].saturating_sub(private).max(1) * (targets.len().max(2) as u64 - 1);
        Cost { growth, multiplier: if surviving(candidate) <= 1 { 1 } else { multiplier } }
    };
    candidates.iter().map(cost).collect()
}

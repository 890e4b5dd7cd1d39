//! The phases that peeling and unrolling share. They differ only in the edges that they remap.

use super::cloner::{Cloner, Remapping};
use super::context::{Context, PassResult};
use super::lcssa::{StrayDebugUses, close_ssa};
use super::legality::check_copyable;
use super::simplify::canonicalize;
use super::site::Site;
use crate::analysis::Loop;
use crate::ir::Edge;

pub struct LoopCopy {
    /// Copies are named `body.peel1`, `body.peel2` and so on.
    pub tag: &'static str,
    pub copies: u32,
    /// One sentence on what the transform is for.
    pub goal: &'static str,
    /// Chooses the edge sets, given the edges that enter the loop and its back edges.
    pub remapping: fn(Vec<Edge>, Vec<Edge>) -> Remapping,
}

pub fn copy_loop(context: &mut Context, id: Loop, plan: &LoopCopy) -> PassResult {
    let remapping = |context: &Context| {
        let (entering, back) = context.analyses.loops.header_edges(context.function, id);
        (plan.remapping)(entering, back)
    };
    let to_move: Vec<Edge> = remapping(context).edges().collect();
    check_copyable(context, &context.area_of(id), &to_move, plan.copies, plan.goal)?;
    canonicalize(context, id);

    let region = context.area_of(id);
    let mut cloner = Cloner::new(region.blocks(), remapping(context));
    cloner.classify_edges(context);
    close_ssa(context, id, &region, StrayDebugUses::Poison);
    let mut site = Site::of_loop(context, id, region);
    cloner.clone_blocks(context, plan.tag, plan.copies);
    cloner.remap_operands(context);
    cloner.remap_edges(context);
    cloner.repair_analyses(context, &mut site);
    cloner.resolve_phis(context);
    cloner.clean_up(context);
    cloner.finish(context, &mut site)
}

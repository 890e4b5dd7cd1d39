//! The place where a transform works, and the checks that end its work there.

use super::context::{Context, PassResult, Stop};
use super::restructure::restructure;
use super::simplify::preheader;
use super::split_edges::is_latch;
use crate::analysis::{Area, Loop};
use crate::ir::{Block, Function, Inst, Role, Set, verify_blocks};
use crate::trace::Phase;

const VERIFY: Phase = Phase::new("verify", "ART: VerifyGraph");
const RESULT: Phase = Phase::new("verify", "");

pub struct Site {
    pub area: Area,
    /// The block below the area at which all its constructs must be closed again.
    pub merge: Option<Block>,
}

impl Site {
    /// `region` is the loop's own area. The site adds the preheader.
    pub fn of_loop(context: &Context, id: Loop, region: Area) -> Self {
        let (function, dominators) = (&*context.function, &context.analyses.dominators);
        let merge = function.merge_block(region.entry());
        let is_endless = merge.is_some_and(|merge| !dominators.is_reachable(merge));
        match preheader(context, id).filter(|_| !is_endless) {
            Some(entry) => Self { area: region.anchored_at(function, dominators, entry), merge },
            None => Self::of_function(context),
        }
    }

    pub fn of_function(context: &Context) -> Self {
        let area = Area::of_function(context.function, &context.analyses.dominators);
        Self { area, merge: None }
    }

    /// Brings dominators and loops up to date.
    pub fn repair(&mut self, context: &mut Context) {
        context.analyses.repair(context.function, &mut self.area);
        if self.area.entry() == context.function.entry() {
            self.merge = self
                .merge
                .filter(|&it| context.function[it].is_attached && !self.area.contains(it));
        }
    }

    /// After edges were removed: deletes the blocks that they cut off, and returns those. A header
    /// whose loop is gone loses its phis.
    pub fn prune(&mut self, context: &mut Context) -> Vec<Block> {
        let is_header = |context: &Context, it| context.analyses.loops.headed_by(it).is_some();
        let mut headers = self.area.blocks().to_vec();
        headers.retain(|&block| is_header(context, block));
        self.repair(context);
        let dead = self.dead_blocks(context);
        if !dead.is_empty() {
            context.function.remove_blocks(&dead);
            self.repair(context);
        }
        headers.retain(|&block| !is_header(context, block));
        for phi in headers.iter().flat_map(|&it| context.function.phis(it)).collect::<Vec<_>>() {
            context
                .function
                .sole_input(phi)
                .into_iter()
                .for_each(|it| context.function.replace_inst(phi, it));
        }
        for &block in self.area.blocks() {
            let has_hints =
                |&it: &Inst| context.function[it].operand_with(Role::LoopHints).is_some();
            if let Some(terminator) = context.function.terminator(block).filter(has_hints)
                && !is_latch(context, block)
            {
                context.function.take_operand(terminator, Role::LoopHints);
            }
        }
        dead
    }

    fn dead_blocks(&self, context: &Context) -> Vec<Block> {
        let (function, dominators) = (&*context.function, &context.analyses.dominators);
        // These only stand in for a merge block, a continue target or an address.
        let is_placeholder = |block: Block| {
            let data = &function[block];
            let is_needed =
                data.claims.iter().any(|&it| dominators.is_reachable(function[it].from));
            data.incoming.is_empty()
                && data.insts.len() == 1
                && (is_needed || data.is_address_taken && function.outgoing(block).is_empty())
        };
        let mut pending = self.area.blocks().to_vec();
        pending.retain(|&block| !dominators.is_reachable(block) && !is_placeholder(block));
        let (mut dead, mut seen) = (Vec::new(), Set::default());
        while let Some(block) = pending.pop() {
            if seen.insert(block) {
                dead.push(block);
                pending.extend(function.predecessors(block));
            }
        }
        dead.sort_unstable();
        dead
    }

    /// Restores structured control flow where the language needs it, and verifies what was touched.
    pub fn settle(&mut self, context: &mut Context) -> PassResult {
        restructure(context, self)?;
        let (function, area) = (&*context.function, &self.area);
        let exits = area.exits().iter().filter(|&&exit| exit != area.entry());
        let paths = area.paths(function, &context.analyses.dominators);
        let violations =
            verify_blocks(function, area.blocks().iter().chain(exits).copied(), &paths);
        violations
            .into_iter()
            .next()
            .map_or(Ok(()), |violation| Err(Stop::Fault(violation.message)))
    }

    /// Settles the site, and ends with a step. `result` says what the transform has achieved.
    pub fn finish(
        &mut self,
        context: &mut Context,
        result: impl FnOnce(&Function) -> String,
    ) -> PassResult {
        self.settle(context)?;
        let caveat = match (&context.witness, context.has_broken_a_rule) {
            (Some(_), _) => {
                " But valid is not right: the pass was forced, and it has reversed a dependence."
            }
            (None, true) => {
                " But valid is not right: the pass was forced, and the result may be wrong."
            }
            (None, false) => "",
        };
        let title =
            if caveat.is_empty() { "Verify the result" } else { "Verify the forced result" };
        context.step(&VERIFY, |function| {
            let checked = "In all the blocks that changed, every phi matches its edges and every definition dominates its uses.";
            (title.into(), format!("{checked} {}{caveat}", result(function)).into())
        });
        Ok(())
    }
}

/// Ends a pass that leaves the graph alone, so that its result is seen without any marks.
pub fn conclude(context: &mut Context, result: &str) {
    context.step(&RESULT, |_| ("The result".into(), result.to_string().into()));
}

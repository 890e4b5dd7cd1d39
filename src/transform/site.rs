//! The place where a transform works, and the checks that end its work there.

use super::context::{Context, PassResult, Stop};
use super::restructure::restructure;
use super::simplify::preheader;
use crate::analysis::{Area, Loop};
use crate::ir::{Block, verify_blocks};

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
            self.merge = self.merge.filter(|&merge| !self.area.contains(merge));
        }
    }

    /// Restores structured control flow where the language needs it, and verifies what was touched.
    pub fn finish(&mut self, context: &mut Context) -> PassResult {
        if context.language.is_structured() {
            restructure(context, self)?;
        }
        let (function, area) = (&*context.function, &self.area);
        let exits = area.exits().iter().filter(|&&exit| exit != area.entry());
        let paths = area.paths(function, &context.analyses.dominators);
        let violations =
            verify_blocks(function, area.blocks().iter().chain(exits).copied(), &paths);
        violations.into_iter().next().map_or(Ok(()), |it| Err(Stop::Fault(it.message)))
    }
}

//! What a round of unswitching does to the loop forest, and the canonical forms that it must restore.

use crate::analysis::Loop;
use crate::ir::{Block, Edit, Function, Map};
use crate::trace::{Exhibit, Mention, Narration, Phase, Tone, TreeNode, listed};
use crate::transform::context::Context;
use crate::transform::lcssa::{StrayDebugUses, close_ssa};
use crate::transform::simplify::canonicalize;
use crate::transform::site::Site;

const REBUILD: Phase = Phase::new(
    "rebuild-nest",
    "LLVM: hoistLoopToNewParent, buildClonedLoops, rebuildLoopAfterUnswitch",
);
const RESTORE: Phase = Phase::new("restore-forms", "LLVM: formLCSSA, formDedicatedExitBlocks");

/// The nest around a loop, as it was before the round.
pub struct Nest {
    /// The headers of the loops around it, from the inside out.
    around: Vec<Block>,
    /// Every loop of the nest, as its header and its depth. Empty unless steps are recorded.
    forest: Vec<(Block, u32)>,
}

fn forest(context: &Context, blocks: impl Iterator<Item = Block>) -> Vec<(Block, u32)> {
    let loops = &context.analyses.loops;
    loops.outer_first(blocks).into_iter().map(|id| (loops.header(id), loops.depth(id))).collect()
}

impl Nest {
    pub fn before(context: &Context, id: Loop) -> Self {
        let loops = &context.analyses.loops;
        let outermost = loops.ancestors(Some(id)).last().filter(|_| context.recorder.is_on());
        let blocks = outermost.map_or(Vec::new(), |it| loops.blocks(context.function, it));
        Self {
            around: loops.ancestors(loops.parent(id)).map(|it| loops.header(it)).collect(),
            forest: forest(context, blocks.into_iter()),
        }
    }

    /// Shows the forest before and after, and says what became of each of `versions`.
    pub fn tell(&self, context: &mut Context, site: &Site, versions: &[Block]) {
        if !context.recorder.is_on() {
            return;
        }
        let (function, loops) = (&*context.function, &context.analyses.loops);
        let after = forest(context, self.headers_now(function, site, versions).into_iter());
        let parent_now = |id| loops.parent(id).map(|it| loops.header(it));
        let fate = |&header: &Block| {
            let name = header.mention(function);
            match loops.headed_by(header).map(parent_now) {
                None => Some(format!("{name} has lost its back edge, and heads no loop.")),
                Some(parent) if parent == self.around.first().copied() => None,
                Some(parent) => Some(format!(
                    "No exit of {name} leads back into {}, so it moves out, to {}.",
                    listed(function, self.around.first().copied()),
                    parent.map_or("the top level".into(), |it| it.mention(function)),
                )),
            }
        };
        let fates: Vec<String> = versions.iter().filter_map(fate).take(2).collect();
        let summary = if fates.is_empty() {
            "Here each version is still a loop, in the same place.".into()
        } else {
            fates.join(" ")
        };
        let text = format!(
            "A block belongs to the innermost loop whose back edge it can still reach. {summary}"
        );
        let mut narration = Narration::from(text).showing(versions.iter().copied(), Tone::Subject);
        narration.exhibit = Some(Exhibit::Forests {
            before: nodes(function, &self.forest),
            after: nodes(function, &after),
        });
        context.step(&REBUILD, |_| ("Rebuild the loop nest".into(), narration));
    }

    /// The blocks that may head a loop of the nest now. A copy follows its original.
    fn headers_now(&self, function: &Function, site: &Site, versions: &[Block]) -> Vec<Block> {
        let places = Map::from_iter(self.forest.iter().map(|it| it.0).zip(0..));
        let place = |block: Block| {
            let original = || places.get(&function[block].origin?.original);
            places.get(&block).or_else(original).copied().unwrap_or(usize::MAX)
        };
        let copies = site.area.blocks().iter().filter(|&&it| place(it) != usize::MAX);
        let mut headers = Vec::from_iter(places.keys().chain(versions).chain(copies).copied());
        headers.sort_unstable_by_key(|&it| (place(it), it));
        headers.dedup();
        headers
    }

    /// Restores dedicated exits and closed SSA in the loops at `headers`, and in those that lost blocks.
    pub fn restore(&self, context: &mut Context, site: &Site, headers: &[Block]) {
        let (loops, start) = (&context.analyses.loops, context.function.mark());
        let has_shrunk = |header: &&Block| {
            loops
                .headed_by(**header)
                .is_some_and(|id| site.area.blocks().iter().any(|&it| !loops.contains(id, it)))
        };
        let changed: Vec<Block> =
            headers.iter().chain(self.around.iter().take_while(has_shrunk)).copied().collect();
        context.quietly(|context| {
            for id in changed
                .iter()
                .filter_map(|&it| context.analyses.loops.headed_by(it))
                .collect::<Vec<_>>()
            {
                canonicalize(context, id);
                close_ssa(context, id, &context.area_of(id), StrayDebugUses::Keep);
            }
        });
        if context.function.mark() != start {
            context.step(&RESTORE, |function| {
                let new_blocks = function.edits(start..function.mark()).iter().filter_map(|edit| match *edit {
                    Edit::InsertBlock { block, .. } => Some(block),
                    _ => None,
                });
                let mut text = "Each loop is left as the next transform expects it: its values leave only through phis, in exits that are its own.".to_string();
                if new_blocks.clone().next().is_some() {
                    text += &format!(" An exit that is now shared is split: the loop’s edges, and their part of each phi, go to {}.", listed(function, new_blocks));
                }
                ("Restore dedicated exits and closed SSA".into(), text.into())
            });
        }
    }
}

fn nodes(function: &Function, forest: &[(Block, u32)]) -> Vec<TreeNode> {
    forest
        .iter()
        .map(|&(header, depth)| TreeNode { name: function[header].name.to_string(), depth })
        .collect()
}

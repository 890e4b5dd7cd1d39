//! Which blocks are Fore, Sub and Aft, for the picture and the explanation.

use crate::analysis::{Loop, depth_first};
use crate::ir::{Block, Set};
use crate::trace::{Narration, Tone};
use crate::transform::cloner::Version;
use crate::transform::context::Context;

pub struct Tones(Vec<(Block, Tone)>);

impl Tones {
    /// Sub is the loops within, Aft is what can follow one of them, and Fore is the rest.
    pub fn new(context: &Context, id: Loop, first_inner: Loop) -> Self {
        let (function, loops, header) =
            (&*context.function, &context.analyses.loops, context.header(id));
        let onward = |block| {
            function.successors(block).filter(move |&it| it != header && loops.contains(id, it))
        };
        let later = Set::from_iter(depth_first(context.header(first_inner), onward).postorder);
        let tone = |block| match loops.innermost(block) == Some(id) {
            false => Tone::Sub,
            true if later.contains(&block) => Tone::Aft,
            true => Tone::Fore,
        };
        Self(loops.blocks(function, id).into_iter().map(|block| (block, tone(block))).collect())
    }

    pub fn with(&self, tone: Tone) -> impl Iterator<Item = Block> {
        self.0.iter().filter(move |it| it.1 == tone).map(|it| it.0)
    }

    pub fn paint(&self, narration: Narration, versions: &[&Version]) -> Narration {
        let blocks = versions
            .iter()
            .flat_map(|version| self.0.iter().map(|&(block, tone)| (version.block(block), tone)));
        blocks.fold(narration, |narration, (block, tone)| narration.showing([block], tone))
    }
}

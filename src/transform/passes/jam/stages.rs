//! Which blocks are Fore, Sub and Aft, for the picture and the explanation. The transform itself goes by
//! [parts](super::partition), of which a stage may have several.

use crate::analysis::{Loop, depth_first};
use crate::ir::{Block, Set};
use crate::trace::{Caption, Tone};
use crate::transform::toolkit::{Editor, Version};

pub struct Stages(Vec<(Block, Tone)>);

impl Stages {
    /// Sub is the loops within, Aft is what can follow one of them, and Fore is the rest.
    pub fn new(editor: &Editor, id: Loop, first_inner: Loop) -> Self {
        let (function, loops, header) =
            (&*editor.function, &editor.analyses.loops, editor.header(id));
        let onward = |block| {
            function
                .successors(block)
                .filter(move |&next| next != header && loops.contains(id, next))
        };
        let later = Set::from_iter(depth_first(editor.header(first_inner), onward).postorder);
        let stage = |block| {
            if loops.innermost(block) != Some(id) {
                Tone::Sub
            } else if later.contains(&block) {
                Tone::Aft
            } else {
                Tone::Fore
            }
        };
        Self(editor.loop_blocks(id).into_iter().map(|block| (block, stage(block))).collect())
    }

    pub fn blocks_of(&self, stage: Tone) -> impl Iterator<Item = Block> {
        self.0.iter().filter(move |&&(_, own)| own == stage).map(|&(block, _)| block)
    }

    pub fn paint(&self, mut caption: Caption, versions: &[Version]) -> Caption {
        for version in versions {
            for &(block, stage) in &self.0 {
                caption = caption.showing([version.block(block)], stage);
            }
        }
        caption
    }
}

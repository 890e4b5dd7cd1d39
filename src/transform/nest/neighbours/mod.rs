//! A loop and the one that follows it, brought so close that nothing stands between them.

mod between;
mod narrate;

use super::{ARE_FOR_LOOPS, Band, ForLoop, Form, READ_RANGES, legality, loop_at, normalise};
use crate::analysis::{Loop, depth_first};
use crate::ir::Block;
use crate::transform::prepare::check_depth;
use crate::transform::toolkit::{Editor, PassResult, Report};

pub struct Neighbours {
    pub pair: [ForLoop; 2],
    pub loops: [Loop; 2],
    /// The first loop's, the empty ones that lead to the second, and the second's.
    pub blocks: Vec<Block>,
}

impl Neighbours {
    /// `goal` is one sentence on what the pass is for.
    pub fn bring_together(
        editor: &mut Editor,
        report: &mut Report,
        first: Loop,
        goal: &str,
    ) -> PassResult<Self> {
        let header = editor.header(first);
        let next = following(editor, first).ok_or_else(|| narrate::no_next_loop(header));
        let headers = [header, report.require(editor, "Another loop follows this one.", next)?];
        for header in headers {
            check_depth(editor, report, loop_at(editor, header))?;
            normalise(editor, report, &[header], Form::For);
        }
        for header in headers.into_iter().rev() {
            if between::path(editor, headers).is_none() {
                normalise(editor, report, &[header], Form::Unguarded);
            }
        }
        let read = |header| Band::read(editor, &[header], 1).map(|mut band| band.loops.remove(0));
        let pair = read(headers[0]).and_then(|first| Ok([first, read(headers[1])?]));
        let pair = report.require(editor, ARE_FOR_LOOPS, pair)?;
        report.step(editor, &READ_RANGES, |_| narrate::read_ranges(editor, &pair, goal));

        let path = between::path(editor, headers).ok_or_else(|| narrate::not_adjacent(headers));
        let path = report.require(editor, "Whenever one loop runs, so does the other.", path)?;
        let loops = headers.map(|header| loop_at(editor, header));
        legality::check_effects(editor, report, &loops)?;
        between::clear(editor, report, pair.each_ref(), &path)?;
        let blocks = [editor.region(loops[0]), path, editor.region(loops[1])].concat();
        Ok(Self { pair, loops, blocks })
    }
}

/// The header of the first loop that control comes to after this one, within the loop around it.
fn following(editor: &Editor, id: Loop) -> Option<Block> {
    let (function, forest) = (&*editor.function, &editor.analyses.loops);
    let is_sibling = |block| {
        forest
            .headed_by(block)
            .is_some_and(|other| other != id && forest.parent(other) == forest.parent(id))
    };
    let goes_on = |from: Block, to: Block| {
        !is_sibling(from)
            && !forest.is_back_edge(from, to)
            && forest.parent(id).is_none_or(|around| forest.contains(around, to))
    };
    let onward = |block| function.successors(block).filter(move |&next| goes_on(block, next));
    depth_first(editor.header(id), onward)
        .reverse_postorder()
        .into_iter()
        .find(|&block| is_sibling(block))
}

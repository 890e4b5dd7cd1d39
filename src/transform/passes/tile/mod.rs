//! `strip-mine` and `tile` (Irigoin and Triolet, "Supernode Partitioning", 1988; Wolf and Lam, "A Data
//! Locality Optimizing Algorithm", 1991).
//!
//! ```text
//! for (i = 0; i < n; i++)            for (ii = 0; ii < n; ii += 8)
//!   for (j = 0; j < n; j++)     →      for (jj = 0; jj < n; jj += 8)
//!     body(i, j);                        for (i = ii; i < min(ii + 8, n); i++)
//!                                          for (j = jj; j < min(jj + 8, n); j++)
//!                                            body(i, j);
//! ```
//!
//! Strip-mining does that to one loop, which keeps the order and is always legal. With more loops, a
//! dependence must not go to an earlier tile.

mod narrate;
mod order;
mod ranges;
mod wrap;

use crate::analysis::Loop;
use crate::trace::Recorder;
use crate::transform::nest::legality::{self, Proposal};
use crate::transform::nest::*;
use crate::transform::prepare::check_depth;
use crate::transform::toolkit::{Editor, PassResult, Report};
use order::Tiling;

pub fn strip_mine(editor: &mut Editor, report: &mut Report, id: Loop, size: u32) -> PassResult {
    let headers = [editor.header(id)];
    normalise(editor, report, &headers, Form::For);
    let band = Band::require(editor, report, &headers, narrate::STRIP_GOAL)?;
    cut(editor, report, band, size)
}

/// With no `depth`, it takes as many loops as form a perfect nest.
pub fn tile(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    size: u32,
    depth: Option<u32>,
) -> PassResult {
    if !editor.request.is_named && is_tiled_with_its_parent(editor, id) {
        report.note(narrate::LEFT_TO_THE_PARENT);
        return Ok(());
    }
    if depth == Some(1) || children(editor, id).is_empty() {
        return strip_mine(editor, report, id, size);
    }
    require_pair(editor, report, id)?;
    check_depth(editor, report, id)?;
    let mut headers =
        only_child_chain(editor, id, depth.map_or(usize::MAX, |depth| depth as usize));
    normalise(editor, report, &headers, Form::Reorderable);
    let id = loop_at(editor, headers[0]);
    if let Ok(Band { loops, .. }) = Band::read(editor, &headers, 2) {
        let is_perfect =
            |pair: &&[ForLoop]| imperfection(editor, id, [&pair[0], &pair[1]]).is_none();
        headers.truncate(2.max(1 + loops.windows(2).take_while(is_perfect).count()));
    }
    let band = Band::require(editor, report, &headers, narrate::TILE_GOAL)?;
    report.forbid(
        editor,
        IS_PERFECT,
        imperfection(editor, id, [&band.loops[0], &band.loops[1]]),
    )?;
    legality::check_effects(editor, report, &[id])?;
    legality::check_carried(editor, report, &band.loops[0], &Tiling::WORDS)?;
    let tiles = report.require(
        editor,
        "The tiles can be laid over the nest.",
        ranges::tiles(&band, size),
    )?;
    legality::check_dependences(editor, report, &[id], &Tiling { band: &band, tiles, size })?;
    cut(editor, report, band, size)
}

/// When all loops are visited, a perfect nest is tiled once, from its outermost loop.
fn is_tiled_with_its_parent(editor: &mut Editor, id: Loop) -> bool {
    let parent = editor.analyses.loops.parent(id);
    let Some(parent) = parent.filter(|&parent| children(editor, parent).len() == 1) else {
        return false;
    };
    // Only the prepared loops show that, so this is a trial.
    let (start, headers) = (editor.function.mark(), [parent, id].map(|id| editor.header(id)));
    let mut unheard = Report::new(Recorder::new(editor.function, false));
    if check_depth(editor, &mut unheard, parent).is_err() {
        return false;
    }
    normalise(editor, &mut unheard, &headers, Form::Reorderable);
    let is_perfect = Band::read(editor, &headers, 2).is_ok_and(|Band { loops, .. }| {
        imperfection(editor, loops[0].id(editor), [&loops[0], &loops[1]]).is_none()
    });
    editor.function.seek(start);
    editor.analyses.rollback();
    is_perfect
}

fn cut(editor: &mut Editor, report: &mut Report, band: Band, size: u32) -> PassResult {
    let (mut band, new) = make_room(editor, report, band, |editor, band| {
        let tiles = ranges::tiles(band, size)?;
        let elements = Vec::from_iter(
            band.loops.iter().zip(&tiles).map(|(old, tile)| ranges::within(band, old, tile)),
        );
        let ranges = tiles.into_iter().chain(elements).zip(band.loops.iter().cycle());
        Ok(ranges.map(|(range, old)| NewLoop::like(editor.function, old, range)).collect())
    })?;
    let (tiles, elements) = new.split_at(band.loops.len());
    let (mut update, mut added) = (band.update_area(editor), Vec::new());
    let mut recount = Recount::begin(editor, report, &band, 0);
    for (level, tile) in tiles.iter().enumerate() {
        let named_after = band.loops[level].control.header;
        let control = wrap::wrap(editor, &mut band.loops[0], named_after);
        recount.add(editor, &control, band.loops[level].counter, 2, tile);
        update.repair(editor);
        added.push(control.header);
    }
    let ranges = recount.ranges(editor, tiles);
    report.step(editor, &narrate::ADD_LOOPS, |_| narrate::added(&ranges, &added));

    recount.release(editor, &band.loops);
    for (old, element) in band.loops.iter().zip(elements) {
        recount.count(editor, &old.control, old, element);
    }
    let ranges = recount.finish(editor, elements);
    report.step(editor, &narrate::NARROW, |_| narrate::narrowed(&ranges, &band.headers()));
    report.successor = Some(added[0]);
    update.finish(editor, report, |_| narrate::achieved(tiles.len(), size))
}

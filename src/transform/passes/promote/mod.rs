//! `licm<promote>`: `licm`, and then each [cell](crate::transform::prepare::cells) that can lives in a value.
//!
//! ```text
//! for (i = 0; i < n; i++) *total += a[i];      →      if (0 < n) {
//!                                                        t = *total;
//!                                                        do t += a[i]; while (++i < n);
//!                                                        *total = t;
//!                                                      }
//! ```
//!
//! A loop that is tested at its top may make no trip, and then must not touch the cell. So it is rotated
//! first, unless it is known to make one, or nothing would be gained.

mod narrate;

use super::rotate;
use crate::analysis::Loop;
use crate::analysis::safety::Outset;
use crate::trace::Recorder;
use crate::transform::prepare::cells::{self, Cell, outset, outset_if_entered};
use crate::transform::prepare::{canonicalize, licm, mem2reg};
use crate::transform::toolkit::{Editor, PassResult, Report, Stop, conclude};

/// Rotation copies all that comes before the first exit test. It is not worth more instructions than this.
const LARGEST_ROTATION: usize = 32;

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    let start = editor.function.mark();
    mem2reg::promote(editor, report);
    promote(editor, report, id)?;
    if editor.function.mark() != start {
        conclude(editor, report, narrate::ACHIEVED);
    }
    Ok(())
}

pub fn promote(editor: &mut Editor, report: &mut Report, mut id: Loop) -> PassResult {
    let notes = report.notes.len();
    licm::hoist_all(editor, report, id, |editor| outset(editor, id))?;
    if let Some(rotated) = rotate_if_that_helps(editor, report, id)? {
        id = rotated;
        report.notes.truncate(notes);
        licm::hoist_all(editor, report, id, |editor| outset(editor, id))?;
    }

    let mut found = cells::find(editor, id, &outset(editor, id));
    if found.iter().any(|cell| cell.gain() > 0) {
        report.quietly(|report| canonicalize(editor, report, id));
        found = cells::find(editor, id, &outset(editor, id));
        // `licm` has said that their loads stay.
        report.notes.truncate(notes);
    }
    let (promoted, staying): (Vec<Cell>, Vec<Cell>) =
        found.into_iter().partition(|cell| cell.gain() > 0);
    for (index, cell) in promoted.iter().enumerate() {
        cells::keep_in_value(editor, id, cell, &promoted[..index])?;
        report.part(editor, |function| narrate::cell(function, cell));
    }
    if !promoted.is_empty() {
        let header = editor.header(id);
        report.step(editor, &narrate::PROMOTE, |function| {
            narrate::promoted(function, header, &promoted)
        });
    }
    for cell in staying.iter().chain(&promoted).filter(|cell| !cell.moves_stores()).take(3) {
        report.note(narrate::cell(editor.function, cell));
    }
    Ok(())
}

/// Returns the rotated loop.
fn rotate_if_that_helps(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
) -> PassResult<Option<Loop>> {
    let gain = |outset: &Outset| {
        let cells = cells::find(editor, id, outset);
        licm::count_movable(editor, id, outset)
            + cells.iter().filter(|cell| cell.moves_stores()).count()
    };
    let is_cheap = rotate::growth(editor, id).is_some_and(|growth| growth <= LARGEST_ROTATION);
    if !is_cheap || gain(&outset_if_entered(editor, id)) <= gain(&outset(editor, id)) {
        return Ok(None);
    }
    // Rotation has a story of its own, which is told in one step here.
    let (header, mut aside) =
        (editor.header(id), Report::new(Recorder::new(editor.function, false)));
    match rotate::run(editor, &mut aside, id) {
        Ok(()) => report.growth += aside.growth,
        Err(Stop::Refused(_)) => return Ok(None),
        Err(stop) => return Err(stop),
    }
    if report.successor == Some(header) {
        report.successor = aside.successor;
    }
    report.step(editor, &narrate::ROTATE, |_| narrate::rotated());
    let rotated = aside.successor.and_then(|header| editor.analyses.loops.headed_by(header));
    rotated.map(Some).ok_or_else(|| Stop::Fault("a loop was lost while it was rotated".into()))
}

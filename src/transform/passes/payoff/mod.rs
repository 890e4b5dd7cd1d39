//! `payoff`: what a transform has made possible. Copying a loop makes nothing faster by itself. It puts
//! code where the scalar passes can see that some of it is not needed.
//!
//! ```text
//! jamming      →   two rows read x[j] in one iteration      →   `gvn` removes a load
//! peeling      →   the loop starts at 1                     →   `indvars` folds `i == 0`
//! versioning   →   `*total` is apart from `a[i]`            →   `licm<promote>` keeps it in a value
//! ```
//!
//! Each of those can give the others more to do, so they take turns until nothing changes.

mod narrate;

use super::{cleanup, gvn, indvars, promote};
use crate::analysis::{Loop, depth_first};
use crate::transform::prepare::mem2reg;
use crate::transform::toolkit::{Editor, PassResult, Report, Stop};

/// Far more than any program has needed. It only keeps two passes that undid each other from doing so for ever.
const MOST_ROUNDS: usize = 64;

pub fn run(editor: &mut Editor, report: &mut Report) -> PassResult {
    let start = editor.function.mark();
    report.recorder.is_terse = true;
    report.quietly(|report| mem2reg::promote(editor, report));
    report.step(editor, &narrate::PROMOTE_VARIABLES, |_| narrate::promoted_variables());
    for _ in 0..MOST_ROUNDS {
        let before = editor.function.mark();
        take_turns(editor, report)?;
        if editor.function.mark() == before {
            break;
        }
    }
    report.recorder.is_terse = false;
    // What each pass has noted about one loop may have been overtaken since.
    report.notes.clear();
    report.checklist.clear();
    let has_changed = editor.function.mark() != start;
    report.step(editor, &narrate::RESULT, |function| narrate::result(function, has_changed));
    Ok(())
}

fn take_turns(editor: &mut Editor, report: &mut Report) -> PassResult {
    tidy_up(editor, report)?;
    each_loop(editor, report, indvars::simplify)?;
    // A peeled iteration leaves its sums outside any loop.
    let function = &*editor.function;
    let blocks =
        depth_first(function.entry(), |block| function.successors(block)).reverse_postorder();
    indvars::sums::shorten(editor, report, &blocks);
    gvn::remove_repeats(editor, report)?;
    each_loop(editor, report, promote::promote)
}

fn tidy_up(editor: &mut Editor, report: &mut Report) -> PassResult {
    let size = |editor: &Editor| [editor.function.blocks().count(), editor.function.inst_count()];
    let (before, is_first) = (size(editor), !report.recorder.has_steps());
    report.quietly(|report| cleanup::run(editor, report))?;
    let after = size(editor);
    report.step(editor, &narrate::TIDY_UP, |_| narrate::tidied(before, after, is_first));
    Ok(())
}

/// Inner loops first. One that cannot be worked on is passed over.
fn each_loop(
    editor: &mut Editor,
    report: &mut Report,
    pass: fn(&mut Editor, &mut Report, Loop) -> PassResult,
) -> PassResult {
    let loops = editor.analyses.loops.inner_first(editor.function.blocks());
    for header in Vec::from_iter(loops.into_iter().map(|id| editor.header(id))) {
        let id =
            editor.analyses.loops.headed_by(header).filter(|_| editor.function[header].is_attached);
        match id.map_or(Ok(()), |id| pass(editor, report, id)) {
            Ok(()) | Err(Stop::Refused(_)) => {}
            Err(stop) => return Err(stop),
        }
    }
    Ok(())
}

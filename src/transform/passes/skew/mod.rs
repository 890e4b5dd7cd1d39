//! `skew` (Wolfe, "Loop Skewing: The Wavefront Method Revisited", 1986).
//!
//! ```text
//! for (i = 0; i < n; i++)                for (i = 0; i < n; i++)
//!   for (j = 0; j < m; j++)       →        for (j = i; j < i + m; j++)
//!     body(i, j);                            body(i, j - i);
//! ```
//!
//! The order stays, so it is always legal. But a dependence at the distance (1, −1) is then at (1, 0),
//! and no longer forbids `interchange` or `tile`.

mod narrate;

use crate::analysis::Loop;
use crate::analysis::induction::Atom;
use crate::ir::Block;
use crate::trace::Space;
use crate::transform::nest::sketch::{Counted, Sketch};
use crate::transform::nest::*;
use crate::transform::prepare::check_depth;
use crate::transform::toolkit::{Editor, PassResult, Report};

const SKEWED: Atom = Atom::Unknown(0);

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop, factor: u32) -> PassResult {
    let headers = require_pair(editor, report, id)?;
    check_depth(editor, report, id)?;
    normalise(editor, report, &headers, Form::For);
    let band = Band::require(editor, report, &headers, narrate::GOAL)?;
    let shift = |band: &Band| Expr::from(band.loops[0].range.counter).times(factor.into());

    let (band, new) = make_room(editor, report, band, |editor, band| {
        let inner @ ForLoop { range, .. } = band.innermost();
        let [first, last] = [&range.first, &range.last].map(|bound| bound.plus(&shift(band)));
        Ok(vec![NewLoop::like(
            editor.function,
            inner,
            Range { counter: SKEWED, first, last, step: range.step },
        )])
    })?;
    let (mut update, inner) = (band.update_area(editor), band.innermost());
    let mut recount = Recount::begin(editor, report, &band, 1);
    recount.release(editor, &band.loops[1..]);
    recount.replace(
        editor,
        &inner.control,
        inner,
        &new[0],
        &Expr::from(SKEWED).minus(&shift(&band)),
    );
    let ranges = recount.finish(editor, &new);
    report.step(editor, &narrate::SHIFT, |function| {
        narrate::shifted(function, &band, factor, &ranges[0])
    });
    report.step(editor, &narrate::SPACE, |_| narrate::space(draw(editor, headers)));
    update.finish(editor, report, |_| narrate::achieved(factor))
}

fn draw(editor: &Editor, headers: [Block; 2]) -> Option<Space> {
    let [outer, inner] = headers.map(|header| loop_at(editor, header));
    let pair = [Counted::find(editor, outer)?, Counted::find(editor, inner)?];
    let mut nest = legality::nest_of(editor, &[outer]);
    nest.set_budget(space::BUDGET);
    let sketch =
        Sketch::plane(editor, &mut nest, pair, (None, 0), None, |_, counters| counters.into());
    Some(sketch.finish_unchanged(editor, &mut nest)).filter(|space| !space.cells.is_empty())
}

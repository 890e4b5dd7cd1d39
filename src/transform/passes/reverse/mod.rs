//! `reverse`: runs a loop backwards (Wolf and Lam, 1991).
//!
//! ```text
//! for (i = 0; i < 10; i += 4) body(i);      →      for (i = 8; i >= 0; i -= 4) body(i);
//! ```
//!
//! Any two iterations change places, so the loop must carry no dependence at all.

mod narrate;

use crate::analysis::Loop;
use crate::analysis::dependence::{FIRST, Formula, Hazard, Nest, Pair, Reordering, SECOND};
use crate::transform::nest::legality::{self, Proposal, Words};
use crate::transform::nest::sketch::{Line, Sketch};
use crate::transform::nest::*;
use crate::transform::prepare::check_depth;
use crate::transform::toolkit::{Editor, PassResult, Report};

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    let headers = [editor.header(id)];
    check_depth(editor, report, id)?;
    normalise(editor, report, &headers, Form::Reorderable);
    let band = Band::require(editor, report, &headers, narrate::GOAL)?;
    let id = band.loops[0].id(editor);
    legality::check_effects(editor, report, &[id])?;
    legality::check_carried(editor, report, &band.loops[0], &Backwards::WORDS)?;
    legality::check_dependences(editor, report, &[id], &Backwards(id))?;

    let (band, new) = make_room(editor, report, band, |editor, band| {
        let old = &band.loops[0];
        Ok(vec![NewLoop::like(editor.function, old, reversed(editor, band))])
    })?;
    let (mut update, old) = (band.update_area(editor), &band.loops[0]);
    let mut recount = Recount::begin(editor, report, &band, 0);
    recount.release(editor, &band.loops);
    recount.count(editor, &old.control, old, &new[0]);
    let ranges = recount.finish(editor, &new);
    report.step(editor, &narrate::TURN, |_| narrate::turned(&ranges[0], headers[0]));
    update.finish(editor, report, |_| narrate::ACHIEVED.into())
}

fn reversed(editor: &Editor, band: &Band) -> Range {
    let old @ ForLoop { range, .. } = &band.loops[0];
    let mut first = range.final_value();
    // `n - 1` overflows for the least `n`, but `max(n, 0) - 1` does not.
    if range.step.abs() == 1 && !band.fits_counter(editor, &first, old) {
        first = Expr::Sum([range.exit_value(), (-range.step).into()].into());
    }
    Range { counter: range.counter, first, last: range.first.clone(), step: -range.step }
}

#[derive(Clone, Copy)]
struct Backwards(Loop);

impl Reordering for Backwards {
    fn swaps(&self, _: &Pair) -> Formula {
        Formula::less(&FIRST.counter(0), &SECOND.counter(0))
    }
}

impl Proposal for Backwards {
    const WORDS: Words = narrate::WORDS;

    fn rule(&self) -> String {
        narrate::RULE.into()
    }

    fn order(&self, _: &mut Nest) -> Box<dyn Reordering> {
        Box::new(*self)
    }

    fn sketch(&self, editor: &Editor, nest: &mut Nest, hazard: Option<&Hazard>) -> Sketch {
        let lines = (narrate::ROWS.into(), vec![Line::whole(editor, "", self.0)]);
        let witness = hazard.and_then(Hazard::witness);
        Sketch::lines(editor, nest, lines, witness, Some(narrate::new_order()), |_, column| {
            vec![-column]
        })
    }
}

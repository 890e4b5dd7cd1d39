//! `interchange` (Allen and Kennedy, "Automatic Loop Interchange", 1984; LLVM's LoopInterchange).
//!
//! ```text
//! for (i = 0; i < n; i++)                for (j = 0; j < n; j++)
//!   for (j = 0; j <= i; j++)      →        for (i = j; i < n; i++)
//!     body(i, j);                            body(i, j);
//! ```
//!
//! The blocks stay where they are, and the two counters change places. It is illegal if a dependence
//! goes to a later `i` and an earlier `j`.

mod narrate;
mod ranges;

use crate::analysis::Loop;
use crate::analysis::dependence::{Hazard, Nest, Reordering};
use crate::transform::nest::legality::{self, Proposal, Remedy, Words};
use crate::transform::nest::sketch::{Counted, Sketch};
use crate::transform::nest::*;
use crate::transform::prepare::check_depth;
use crate::transform::toolkit::{Editor, PassResult, Report};

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    let headers = require_pair(editor, report, id)?;
    check_depth(editor, report, id)?;
    normalise(editor, report, &headers, Form::Reorderable);
    let band = Band::require(editor, report, &headers, narrate::GOAL)?;
    let (id, pair) = (band.loops[0].id(editor), [&band.loops[0], &band.loops[1]]);
    report.forbid(editor, IS_PERFECT, imperfection(editor, id, pair))?;
    legality::check_effects(editor, report, &[id])?;
    legality::check_carried(editor, report, pair[0], &Interchange::WORDS)?;
    legality::check_dependences(editor, report, &[id], &Interchange(pair))?;

    let (band, new) = make_room(editor, report, band, |editor, band| {
        let [outer, inner] = [&band.loops[0], &band.loops[1]];
        let swapped = ranges::swapped(&outer.range, &inner.range);
        let [first, second] = swapped.ok_or_else(|| not_convex(inner.control.header))?;
        Ok(vec![
            NewLoop::like(editor.function, inner, first),
            NewLoop::like(editor.function, outer, second),
        ])
    })?;
    let (mut update, [outer, inner]) = (band.update_area(editor), [&band.loops[0], &band.loops[1]]);
    let mut recount = Recount::begin(editor, report, &band, 0);
    recount.release(editor, &band.loops);
    recount.count(editor, &outer.control, inner, &new[0]);
    recount.count(editor, &inner.control, outer, &new[1]);
    let ranges = recount.finish(editor, &new);
    report.step(editor, &narrate::SWAP, |_| narrate::swapped(&ranges, &headers));
    update.finish(editor, report, |_| narrate::ACHIEVED.into())
}

struct Interchange<'a>([&'a ForLoop; 2]);

impl Proposal for Interchange<'_> {
    const WORDS: Words = narrate::WORDS;

    fn rule(&self) -> String {
        narrate::RULE.into()
    }

    fn order(&self, nest: &mut Nest) -> Box<dyn Reordering> {
        Box::new(ByColumns::skewed(nest, self.0, 0))
    }

    fn sketch(&self, editor: &Editor, nest: &mut Nest, hazard: Option<&Hazard>) -> Sketch {
        let direction = self.0[1].range.step.signum();
        let time = |[_, j]: [i128; 2], counters: &[i128]| vec![j * direction, counters[0]];
        Sketch::plane(
            editor,
            nest,
            self.0.map(|own| Counted::of(editor, own)),
            (hazard.and_then(Hazard::witness), 0),
            Some(narrate::new_order()),
            time,
        )
    }

    fn remedy(&self, _: &Editor, nest: &mut Nest) -> Option<Remedy> {
        helpful_skew(nest, self.0)
    }
}

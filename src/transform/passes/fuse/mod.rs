//! `fuse` (Allen and Cocke, "A Catalogue of Optimizing Transformations", 1971; LLVM's LoopFuse;
//! SPIRV-Tools' LoopFusion).
//!
//! ```text
//! for (i = 0; i < n; i++) a[i] = …;          for (i = 0; i < n; i++) {
//! for (j = 0; j < n; j++) … = a[j];     →      a[i] = …;  … = a[i];
//!                                            }
//! ```
//!
//! The second body is put behind the first, and only edges and phis move. It is illegal if an iteration
//! of the second loop needs a later one of the first.

mod narrate;

use crate::analysis::dependence::{FIRST, Formula, Hazard, Nest, Pair, Reordering, SECOND};
use crate::analysis::{Area, Loop};
use crate::ir::{Block, Change, Function, Role};
use crate::trace::Refusal;
use crate::transform::nest::legality::{self, Proposal, Remedy, Words};
use crate::transform::nest::sketch::{Line, Sketch};
use crate::transform::nest::*;
use crate::transform::toolkit::simplify::remove_if_unused;
use crate::transform::toolkit::{Editor, PassResult, Report, UpdateArea, revise_loop_hints};

/// It is not worth peeling more iterations than this, to line two loops up.
const MOST_PEELED: i128 = 8;

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    let Neighbours { pair, loops, blocks } =
        Neighbours::bring_together(editor, report, id, narrate::GOAL)?;
    let (pair, headers) = (pair.each_ref(), loops.map(|id| editor.header(id)));

    let mut nest = legality::nest_of(editor, &loops);
    let refusal = uneven_trips(editor, &mut nest, headers);
    editor.solver_budget = nest.budget();
    report.forbid(editor, "Both loops make the same number of trips.", refusal)?;
    legality::check_dependences(editor, report, &loops, &InStep { loops, lag: 0 })?;

    let mut update = UpdateArea::of_loop(
        editor,
        loops[0],
        Area::new(editor.function, &editor.analyses.dominators, blocks.clone()),
    );
    update.merge = update.merge.and(editor.function.merge_block(headers[1]));
    revise_loop_hints(editor, &blocks, Change::Reorder);
    chain_bodies(editor.function, pair.map(|own| own.control));
    report.step(editor, &narrate::CHAIN, |function| narrate::chained(function, pair));
    gather_phis(editor.function, pair.map(|own| own.control));
    let shares_counter = share_counter(editor.function, pair);
    update.prune(editor);
    report.step(editor, &narrate::GATHER_PHIS, |function| {
        narrate::gathered(function, pair, shares_counter)
    });
    update.finish(editor, report, |_| narrate::ACHIEVED.into())
}

fn uneven_trips(editor: &Editor, nest: &mut Nest, headers: [Block; 2]) -> Option<Refusal> {
    let differences = (0..=MOST_PEELED).flat_map(|more| [more, -more]).skip(1);
    match differences.into_iter().find(|&more| nest.differ_in_trips_by(more)) {
        Some(0) => None,
        more => Some(narrate::uneven_trips(editor.function, headers, more)),
    }
}

/// The first body goes on to the second, and the second back to the first header.
fn chain_bodies(function: &mut Function, [first, second]: [Control; 2]) {
    let exit = function[second.leave].to;
    if let (&[merge, onward], &[last_merge, last_onward]) =
        (function.claims_of(first.header), function.claims_of(second.header))
    {
        function.retarget(merge, function[last_merge].to);
        function.retarget(onward, function[last_onward].to);
        function.merge_inst(second.header).into_iter().for_each(|inst| function.remove_inst(inst));
    }
    let condition =
        function.terminator(function[second.stay].from).map(|branch| function.argument(branch, 0));
    function.always_take(second.stay);
    condition.into_iter().for_each(|condition| remove_if_unused(function, condition));
    function.retarget(first.leave, exit);
    function.retarget(first.back, second.header);
    function.retarget(second.back, first.header);
}

fn gather_phis(function: &mut Function, [first, second]: [Control; 2]) {
    let rename = |function: &mut Function, phi, old, new| {
        let value = function.take_operand(phi, Role::Input(old));
        value.into_iter().for_each(|value| function.append_operand(phi, Role::Input(new), value));
    };
    for phi in Vec::from_iter(function.phis(first.header)) {
        rename(function, phi, first.back, second.back);
    }
    for phi in Vec::from_iter(function.phis(second.header)) {
        rename(function, phi, second.entry, first.entry);
        function.move_inst(phi, first.header, function.phis(first.header).count());
    }
}

/// If both counters take the same values, one will do.
fn share_counter(function: &mut Function, [first, second]: [&ForLoop; 2]) -> bool {
    let (Some(kept), Some(spare)) =
        (function.defining_inst(first.counter), function.defining_inst(second.counter))
    else {
        return false;
    };
    let [next, spare_next] = [kept, spare].map(|phi| input(function, phi, second.control.back));
    // The step goes to the end, so that the old value is not needed beside the new.
    if let Some(step) = function.defining_inst(next)
        && !function[step].is_phi()
        && function[next].users.len() == 1
    {
        let latch = function[second.control.back].from;
        function.move_inst(step, latch, function.end_of(latch));
    }
    let [start, spare_start] = [kept, spare].map(|phi| input(function, phi, first.control.entry));
    let is_equal = first.range.step == second.range.step
        && function.are_same(start, spare_start)
        && function[first.counter].ty.is_spelled_like(&function[second.counter].ty);
    if is_equal {
        function.replace_inst(spare, first.counter);
        remove_if_unused(function, spare_next);
    }
    is_equal
}

/// The second loop's iterations follow those of the first, `lag` behind.
#[derive(Clone, Copy)]
struct InStep {
    loops: [Loop; 2],
    lag: i128,
}

impl Reordering for InStep {
    fn swaps(&self, _: &Pair) -> Formula {
        Formula::less(
            &SECOND.counter(0).plus(&self.lag.into()).unwrap_or_default(),
            &FIRST.counter(0),
        )
    }
}

impl Proposal for InStep {
    const WORDS: Words = narrate::WORDS;

    fn rule(&self) -> String {
        narrate::RULE.into()
    }

    fn order(&self, _: &mut Nest) -> Box<dyn Reordering> {
        Box::new(*self)
    }

    fn sketch(&self, editor: &Editor, nest: &mut Nest, hazard: Option<&Hazard>) -> Sketch {
        let lines =
            vec![Line::whole(editor, "1", self.loops[0]), Line::whole(editor, "2", self.loops[1])];
        let witness = hazard.and_then(Hazard::witness);
        Sketch::lines(
            editor,
            nest,
            (narrate::ROWS.into(), lines),
            witness,
            Some(narrate::new_order()),
            |row, column| vec![column, row],
        )
    }

    fn remedy(&self, _: &Editor, nest: &mut Nest) -> Option<Remedy> {
        let conflicting = nest.conflicting_pairs();
        let is_enough = |&lag: &i128| {
            !conflicting.iter().any(|&accesses| nest.may_swap(&Self { lag, ..*self }, accesses))
        };
        (1..=MOST_PEELED).find(is_enough).map(narrate::head_start)
    }
}

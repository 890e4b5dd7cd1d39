//! `unroll-and-jam` (Callahan, Cocke and Kennedy, "Estimating Interlock and Improving Balance for
//! Pipelined Architectures", 1988; LLVM's LoopUnrollAndJam). It unrolls an outer loop, and fuses the
//! copies of the loop in it.
//!
//! ```text
//! for (i = 0; i < n; i++) {            for (i = 0; i + 1 < n; i += 2) {
//!   Fore(i);                             Fore(i);  Fore(i + 1);
//!   for (j …) Sub(i, j);          →      for (j …) { Sub(i, j);  Sub(i + 1, j); }
//!   Aft(i);                              Aft(i);  Aft(i + 1);
//! }                                    }  …and a remainder loop
//! ```
//!
//! Two rows then meet in one inner iteration, and can share a load such as `x[j]`.
//!
//! 1. [`partition`] cuts the outer body into parts, of which Fore, Sub and Aft are the simplest case.
//! 2. [`legality`] asks whether the copies may run in step. [`order`] says which accesses that swaps.
//! 3. [`operands`] moves what the next copy starts from, such as `i + 1`, from Aft to Fore.
//! 4. The cloner unrolls the outer loop, as for `unroll<runtime>`.
//! 5. [`fuse`] chains the copies of each part.

mod fuse;
mod grid;
mod legality;
mod narrate;
mod operands;
mod order;
mod partition;
mod stages;

use crate::analysis::Loop;
use crate::analysis::induction::{ExitCount, ExitTest};
use crate::ir::{Change, Edge};
use crate::transform::nest::legality::effect_refusal;
use crate::transform::nest::narrate::no_inner_loop;
use crate::transform::prepare::{check_depth, close_loop, prepare_nest};
use crate::transform::toolkit::{
    Cloner, Editor, PassResult, Pattern, Remainder, Report, UpdateArea, check_copyable,
    check_growth, find_exit_test, fold_branches, revise_loop_hints,
};
use operands::Operands;
use partition::{Part, partition};
use stages::Stages;

/// What the checks have found out.
struct Plan {
    /// The outer loop's.
    test: ExitTest,
    /// How many outer iterations make a group.
    factor: u32,
    parts: Vec<Part>,
    stages: Stages,
    operands: Operands,
}

/// The exits that are sure to be taken the first time, so that their loops never go round.
#[derive(Default)]
struct FirstExits {
    main: Option<Edge>,
    remainder: Option<Edge>,
}

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop, count: u32) -> PassResult {
    if count == 1 {
        report.note(narrate::NOTHING_TO_JAM);
        return Ok(());
    }
    let inner_loops = editor.inner_loops(id);
    let refusal = inner_loops.is_empty().then(|| no_inner_loop(editor.header(id)));
    report.forbid(editor, "The loop holds another loop.", refusal)?;
    check_depth(editor, report, id)?;
    check_copyable(editor, report, id, narrate::GOAL)?;
    prepare_nest(editor, report, id);

    let plan = plan(editor, report, id, &inner_loops, count)?;
    legality::check_dependences(editor, report, id, inner_loops[0], &plan)?;
    jam(editor, report, id, &plan)
}

fn plan(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    inner_loops: &[Loop],
    count: u32,
) -> PassResult<Plan> {
    let test = find_exit_test(editor, report, id)?;
    let factor = test.trip_count().map_or(count, |trips| trips.min(count.into()) as u32);
    let refusal = (factor < 2).then(|| narrate::too_few_trips(&test));
    report.forbid(editor, "The outer loop has iterations to jam.", refusal)?;
    if factor < count {
        report.note(narrate::smaller_factor(factor));
    }

    let parts = partition(editor, id, test.leave);
    let parts =
        report.require(editor, "The outer loop's test is the nest's only way out.", parts)?;
    let stages = Stages::new(editor, id, inner_loops[0]);
    report.step(editor, &narrate::PARTITION, |function| narrate::partitioned(function, &stages));

    report.forbid(
        editor,
        "Nothing but loads and stores has an effect.",
        effect_refusal(editor, id),
    )?;
    let refusal = legality::control_refusal(editor, id, &parts, inner_loops);
    report.forbid(
        editor,
        "Each inner loop makes the same trips in every outer iteration.",
        refusal,
    )?;
    let operands = Operands::find(editor, id, &parts);
    let operands = report.require(
        editor,
        "What the next outer iteration starts from can be computed in Fore.",
        operands,
    )?;
    Ok(Plan { test, factor, parts, stages, operands })
}

fn jam(editor: &mut Editor, report: &mut Report, id: Loop, plan: &Plan) -> PassResult {
    let (header, tested_version) = (editor.header(id), version_to_test(editor, plan));
    let needs_remainder = tested_version.is_none();
    let copies = if needs_remainder { plan.factor } else { plan.factor - 1 };
    check_growth(editor, report, &editor.region(id), copies.into())?;

    // The remainder is copied first, while the nest is still as it was.
    let mut update = close_loop(editor, report, id);
    let mut cloner = Cloner::of_loop(editor, id, Pattern::Unroll);
    let mut remainder = None;
    if needs_remainder {
        remainder =
            Some(Remainder::build(editor, report, &mut update, id, &plan.test, plan.factor)?);
    }

    revise_loop_hints(editor, &editor.loop_blocks(id), Change::Reorder);
    plan.operands.move_to_fore(editor, report, &plan.parts);
    cloner.run(editor, report, &mut update, "jam", plan.factor - 1)?;
    cloner.clean_up(editor, report, &mut update);

    // The copies can be fused only when no outer exit test lies between them.
    let mut first_exits = FirstExits::default();
    if let Some(remainder) = &remainder {
        first_exits = attach_remainder(editor, report, &mut update, &cloner, remainder, plan);
    } else if let Some(tested_version) = tested_version {
        first_exits.main =
            keep_one_test(editor, report, &mut update, &cloner, tested_version, plan);
    }
    fuse::fuse(editor, report, &mut update, cloner.versions(), plan);
    drop_outer_loop(editor, report, &mut update, &first_exits);

    let remainder = remainder.filter(|_| first_exits.remainder.is_none());
    let rest = remainder.map(|remainder| remainder.cloner.copy().block(header));
    update.finish(editor, report, |function| narrate::jammed(function, plan.factor, rest))
}

/// If the trip count is a multiple of the factor, no remainder loop is needed, and one version keeps
/// the outer test. It must be one whose test comes first of all, or last.
fn version_to_test(editor: &Editor, Plan { test, parts, factor, .. }: &Plan) -> Option<usize> {
    // `passes` counts the tests that hold. At the bottom, one more iteration comes before the first test.
    let ExitCount::Exactly(passes) = test.comparison.exit_count()? else { return None };
    let (group, last_version) = (u128::from(*factor), *factor as usize - 1);
    if test.stay == partition::back_edge(parts) {
        let trips = passes + 1;
        return (trips % group == 0).then_some(last_version);
    }
    // With just one group, the loop is to go. Then a remainder must make its last, failing test.
    let is_tested_in_fore = parts[0].blocks.contains(&editor.function[test.stay].from);
    (passes % group == 0 && passes > group && is_tested_in_fore).then_some(0)
}

fn attach_remainder(
    editor: &mut Editor,
    report: &mut Report,
    update: &mut UpdateArea,
    cloner: &Cloner,
    remainder: &Remainder,
    Plan { test, factor, .. }: &Plan,
) -> FirstExits {
    let leave = remainder.attach(editor, report, update, cloner, test);
    let leaves_nothing = test.comparison.exit_count() == Some(ExitCount::Exactly((*factor).into()));
    FirstExits {
        main: remainder.has_one_group.then_some(leave),
        remainder: leaves_nothing.then(|| remainder.cloner.copy().edge(test.leave)),
    }
}

/// Returns the exit that is left, if the loop takes it the first time.
fn keep_one_test(
    editor: &mut Editor,
    report: &mut Report,
    update: &mut UpdateArea,
    cloner: &Cloner,
    tested_version: usize,
    Plan { test, factor, .. }: &Plan,
) -> Option<Edge> {
    let mut passing =
        Vec::from_iter(cloner.versions().iter().map(|version| version.edge(test.stay)));
    passing.remove(tested_version);
    fold_branches(editor, report, update, &passing, narrate::ONE_TEST_IS_ENOUGH);
    let has_one_group = test.trip_count() == Some((*factor).into());
    has_one_group.then(|| cloner.versions()[tested_version].edge(test.leave))
}

fn drop_outer_loop(
    editor: &mut Editor,
    report: &mut Report,
    update: &mut UpdateArea,
    exits: &FirstExits,
) {
    let taken = Vec::from_iter([exits.main, exits.remainder].into_iter().flatten());
    if !taken.is_empty() {
        report.quietly(|report| fold_branches(editor, report, update, &taken, ""));
        report.step(editor, &narrate::DROP_OUTER_LOOP, |_| narrate::dropped_outer_loop());
    }
}

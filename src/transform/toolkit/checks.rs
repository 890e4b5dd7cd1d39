//! The conditions that most transforms must check before they copy a loop.
//!
//! A `check_…` function puts its condition on the checklist, and ends the pass if it fails. A
//! `…_refusal` function only says what is in the way.

use super::{Editor, PassResult, Report, Stop, live_outs, narrate};
use crate::analysis::induction::Comparison;
use crate::analysis::uniformity::uniform_sources;
use crate::analysis::{Area, Loop};
use crate::ir::{Block, Edge, Effects, Inst, Value};
use crate::trace::{Check, Refusal};

pub const LIVE_OUTS_TAKE_PHIS: &str = "Every value that leaves the loop may pass through a phi.";

/// How many instructions the copies of one loop may have.
pub const LARGEST_COPY: u64 = 250_000;
/// To say what a pass would do, copies larger than this are not made.
const LARGEST_TRIAL: u64 = 2000;

/// Checks that the loop can be copied and that all edges into its header can move, as one step. `goal`
/// is one sentence on what the transform is for.
pub fn check_copyable(editor: &Editor, report: &mut Report, id: Loop, goal: &str) -> PassResult {
    let into_header = &editor.function[editor.header(id)].incoming;
    check_copyable_moving(editor, report, id, into_header, goal)
}

/// Like `check_copyable`, when only these edges are to move.
pub fn check_copyable_moving(
    editor: &Editor,
    report: &mut Report,
    id: Loop,
    moving: &[Edge],
    goal: &str,
) -> PassResult {
    let area = editor.area_of(id);
    let checks = copy_checks(editor, &area, moving);
    let refusal = checks.iter().find_map(|check| check.refusal.clone());
    report.checklist.extend(checks);
    if let Some(refusal) = refusal {
        report.step(editor, &narrate::CHECK, |_| narrate::not_copyable(goal, &refusal));
        return Err(Stop::Refused(refusal));
    }
    note_hints(editor, report, &area);
    report.step(editor, &narrate::CHECK, |function| narrate::copyable(function, &area, goal));
    Ok(())
}

fn copy_checks(editor: &Editor, area: &Area, moving: &[Edge]) -> [Check; 3] {
    [
        Check::new(
            "Every instruction may be duplicated.",
            instruction_refusal(editor, area.blocks()),
        ),
        Check::new(LIVE_OUTS_TAKE_PHIS, live_out_refusal(editor, area)),
        Check::new(
            "The edges into the header may be sent elsewhere.",
            edge_refusal(editor, moving),
        ),
    ]
}

fn note_hints(editor: &Editor, report: &mut Report, area: &Area) {
    let function = &*editor.function;
    let mut into_header = function[area.entry()].incoming.iter();
    if let Some(&back_edge) = into_header.find(|&&edge| area.contains(function[edge].from)) {
        for hint in editor.rules.hints_against_copying(function, back_edge) {
            report.note(narrate::overruled_hint(&hint));
        }
    }
}

/// Why a loop that has a preheader cannot be given a second version, if so.
pub fn copy_refusal(editor: &Editor, id: Loop) -> Option<Refusal> {
    copy_checks(editor, &editor.area_of(id), &[]).into_iter().find_map(|check| check.refusal)
}

/// Must come before the copying.
pub fn check_growth(
    editor: &mut Editor,
    report: &mut Report,
    blocks: &[Block],
    copies: u64,
) -> PassResult {
    let growth = (editor.function.insts_in(blocks).count() as u64).saturating_mul(copies);
    let left = editor.growth_left;
    editor.growth_left = left.saturating_sub(growth as usize);
    let is_first_copying = report.growth == 0;
    report.growth = report.growth.saturating_add(growth);

    let is_too_large = growth > LARGEST_COPY.min(left as u64);
    // A pass that copies in several rounds lists this condition once.
    if is_too_large || is_first_copying {
        let refusal = is_too_large.then(|| narrate::too_much_growth(growth, left, blocks[0]));
        report.forbid(editor, "The copies fit within the limit on code growth.", refusal)?;
    }
    if editor.request.is_trial && growth > LARGEST_TRIAL {
        return Err(Stop::Estimated);
    }
    Ok(())
}

/// For a transform after which threads could be in different versions of `blocks` at once.
pub fn convergence_refusal(editor: &Editor, blocks: &[Block]) -> Option<Refusal> {
    let function = &*editor.function;
    let is_convergent = |&inst: &Inst| function[inst].effects.contains(Effects::CONVERGENT);
    function.insts_in(blocks).find(is_convergent).map(|inst| narrate::convergent(editor, inst))
}

/// For a loop that hands over to another when `comparison` fails.
pub fn check_hand_over(
    editor: &Editor,
    report: &mut Report,
    id: Loop,
    comparison: &Comparison,
) -> PassResult {
    let is_same_for_all_threads = comparison.exit_count().is_some();
    let refusal =
        convergence_refusal(editor, &editor.region(id)).filter(|_| !is_same_for_all_threads);
    report.forbid(editor, "The hand-over would part no threads that must run together.", refusal)
}

/// For versions of `blocks` that `condition` chooses between.
pub fn check_uniform(
    editor: &Editor,
    report: &mut Report,
    blocks: &[Block],
    condition: Value,
) -> PassResult {
    let is_uniform =
        uniform_sources(editor.function, editor.environment.globals, condition).is_ok();
    let refusal = if is_uniform { None } else { convergence_refusal(editor, blocks) };
    report.forbid(editor, "The choice would part no threads that must run together.", refusal)
}

pub fn instruction_refusal(editor: &Editor, blocks: &[Block]) -> Option<Refusal> {
    editor.function.insts_in(blocks).find_map(|inst| {
        let obstacle = editor.rules.copy_obstacle(editor.function, inst)?;
        Some(narrate::uncopyable(editor, inst, obstacle))
    })
}

pub fn live_out_refusal(editor: &Editor, area: &Area) -> Option<Refusal> {
    let function = &*editor.function;
    let mut pending: Vec<(Value, Inst)> = Vec::new();
    for live_out in live_outs(editor, area) {
        pending.extend(live_out.uses.iter().map(|&(user, _)| (live_out.value, user)));
    }
    pending.reverse();
    let is_inside =
        |&value: &Value| function.defining_block(value).is_some_and(|home| area.contains(home));
    while let Some((value, user)) = pending.pop() {
        let Some(obstacle) = editor.rules.phi_obstacle(function, value, user) else { continue };
        match function.defining_inst(value) {
            // Its operands will leave the loop in its place.
            Some(inst) if editor.rules.can_recompute(function, inst) => {
                let operands = function[inst].arguments().filter(is_inside);
                pending.extend(operands.map(|operand| (operand, user)));
            }
            _ => return Some(narrate::takes_no_phi(function, value, user, obstacle)),
        }
    }
    None
}

pub fn edge_refusal(editor: &Editor, edges: &[Edge]) -> Option<Refusal> {
    edges.iter().find_map(|&edge| {
        let obstacle = editor.rules.split_obstacle(editor.function, edge)?;
        Some(narrate::unmovable(editor.function, edge, obstacle))
    })
}

//! Whether the copies of an outer iteration may run in step.

use super::order::JammedOrder;
use super::partition::Part;
use super::{Plan, grid, narrate};
use crate::analysis::Loop;
use crate::analysis::dependence::{Iterations, Nest};
use crate::analysis::induction::{ExitCount, ExitTest};
use crate::ir::{Opcode, Set, Value};
use crate::trace::Refusal;
use crate::transform::nest::legality::{Words, decide_on_dependences, versioning};
use crate::transform::nest::narrate::{checked_dependences, dependence_refusal, may_not_end};
use crate::transform::toolkit::{Editor, PassResult, Report};

const WORDS: Words =
    Words { doing: "jamming", anyway: "jam it anyway", done: "the nest was jammed" };

/// The copies will share one test of each inner loop, and of each guard around one. So all must get the
/// same answer from it, and no copy may wait for ever on another's inner loop.
pub fn control_refusal(
    editor: &Editor,
    id: Loop,
    parts: &[Part],
    inner_loops: &[Loop],
) -> Option<Refusal> {
    let (function, mut induction) = (&*editor.function, editor.induction(id));
    let mut counts_to_a_constant = Set::default();
    for &inner in inner_loops {
        let test = induction.main_test(inner);
        // The GPU driver resets the device when a shader hangs.
        let must_end = editor.environment.is_shader || induction.must_end(inner);
        if !must_end && !test.as_ref().is_some_and(ExitTest::is_exact) {
            return Some(may_not_end(function, editor.header(inner)));
        }
        if let Some(test) = test
            && let Some(ExitCount::Exactly(_)) = test.comparison.exit_count()
        {
            counts_to_a_constant.insert(function[test.stay].from);
        }
    }
    let varying = varying_values(editor, id, parts);
    for block in parts.iter().filter(|part| part.is_shared).map(|part| part.last(function)) {
        if let Some(branch) = function.terminator(block)
            && !counts_to_a_constant.contains(&block)
            && function[branch].arguments().any(|condition| varying.contains(&condition))
        {
            return Some(narrate::uneven_inner_loop(function, branch));
        }
    }
    None
}

/// The values that may differ between two outer iterations at the same point of the inner loops.
fn varying_values(editor: &Editor, id: Loop, parts: &[Part]) -> Set<Value> {
    let (function, mut aliasing, blocks) =
        (&*editor.function, editor.aliasing(id), editor.loop_blocks(id));
    // All copies come to these by the same edge, so a phi there varies only if an input does.
    let entered_together = Set::from_iter(parts[1..].iter().map(|part| part.blocks[0]));
    let mut pending = Vec::new();
    for inst in function.insts_in(&blocks) {
        let (data, block) = (&function[inst], function.block_of(inst));
        let Some(result) = data.result.expand() else { continue };
        let varies = match aliasing.access(inst) {
            Some(read) => function.insts_in(&blocks).any(|other| aliasing.may_clobber(other, read)),
            None if data.is_phi() => {
                !entered_together.contains(&block) && function[block].incoming.len() > 1
            }
            None => data.opcode == Opcode::Freeze || !data.effects.is_empty(),
        };
        if varies {
            pending.push(result);
        }
    }
    let mut varying = Set::default();
    while let Some(value) = pending.pop() {
        if varying.insert(value) {
            let computed =
                function[value].users.iter().filter_map(|&user| function[user].result.expand());
            pending.extend(computed.filter(|&result| editor.is_defined_in(id, result)));
        }
    }
    varying
}

/// This is a step. It is the one check of the jam that can be forced.
pub fn check_dependences(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    inner: Loop,
    plan: &Plan,
) -> PassResult {
    let order = JammedOrder::new(plan);
    // Groups end where the outer counter would wrap around. What follows keeps its order.
    let mut nest =
        Nest::of_loop(editor.aliasing(id), id, Iterations::BeforeWrapping, editor.solver_budget);
    let hazard = nest.gravest_hazard(&order);
    let refusal = hazard.as_ref().map(|hazard| {
        let refusal = dependence_refusal(editor.function, hazard, WORDS.doing);
        match versioning(editor, &[id], &mut nest, &order, hazard) {
            Some(remedy) => remedy.added_to(refusal),
            None => refusal,
        }
    });
    let budget_left = nest.budget();
    report.step(editor, &narrate::DEPENDENCES, |_| {
        let grid = grid::draw(editor, &mut nest, [id, inner], &order, hazard.as_ref());
        checked_dependences(&narrate::rule(plan.factor), refusal.as_ref(), grid)
    });
    editor.solver_budget = budget_left;

    decide_on_dependences(editor, report, hazard.as_ref(), refusal, &WORDS)
}

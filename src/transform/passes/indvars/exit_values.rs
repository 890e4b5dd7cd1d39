//! What a counter is when its loop ends: its start, plus its step for each time that the test has passed.

use super::narrate;
use crate::analysis::Loop;
use crate::analysis::induction::{Atom, Calculator, Count, ExitCount, ExitTest, Polynomial, View};
use crate::ir::{BinaryOp, Block, Function, Inst, Opcode, Role, Set, Value};
use crate::transform::toolkit::simplify::is_removable;
use crate::transform::toolkit::{Builder, Editor, PassResult, Report, UpdateArea};

/// A counter, with the uses that see it after the loop has left by `test`.
struct Leaving {
    value: Value,
    start: Polynomial,
    step: Polynomial,
    test: ExitTest,
    uses: Vec<(Inst, usize)>,
}

pub fn compute(editor: &mut Editor, report: &mut Report, id: Loop) {
    let (preheader, mut computed) = (editor.preheader(id), Vec::new());
    for leaving in find(editor, id) {
        let Some(last) = last_value(editor, preheader, &leaving) else { continue };
        for &(user, slot) in &leaving.uses {
            editor.function.set_operand(user, slot, last);
        }
        computed.push((leaving.value, last));
        report.part(editor, |function| narrate::exit_value(function, leaving.value, last));
    }
    if !computed.is_empty() {
        report.step(editor, &narrate::EXIT_VALUES, |function| {
            narrate::exit_values(function, &computed)
        });
    }
}

fn find(editor: &Editor, id: Loop) -> Vec<Leaving> {
    let (function, loops, mut induction) =
        (&*editor.function, &editor.analyses.loops, editor.induction(id));
    let mut tests = induction.exit_tests(id);
    tests.retain(ExitTest::is_exact);
    let (blocks, has_one_exit) =
        (editor.loop_blocks(id), loops.exit_edges(function, id).len() == 1);
    let mut found = Vec::new();
    for inst in function.insts_in(&blocks) {
        let Some(value) = function[inst].result.expand() else { continue };
        let (home, is_integer) = (function.block_of(inst), function[value].ty.int_bits().is_some());
        for test in tests.iter().filter(|_| is_integer && loops.innermost(home) == Some(id)) {
            let comes_after =
                |&(user, slot): &(Inst, usize)| match function[user].operands[slot].role {
                    Role::Debug => false,
                    Role::Input(edge) if edge == test.leave => true,
                    _ => has_one_exit && !loops.contains(id, function.use_block(user, slot)),
                };
            let uses = Vec::from_iter(function.uses(value).filter(comes_after));
            if uses.is_empty() {
                continue;
            }
            let polynomial = induction.at(value, View::Wrapping, home);
            let Some((start, step)) = induction.affine(id, &polynomial) else { continue };
            let leaving = Leaving { value, start, step, test: test.clone(), uses };
            if is_worth_it(editor, id, &leaving, has_one_exit) {
                found.push(leaving);
            }
        }
    }
    found
}

/// A constant always is. A formula costs code, and must not make the next loop harder to read.
fn is_worth_it(editor: &Editor, id: Loop, leaving: &Leaving, has_one_exit: bool) -> bool {
    let Leaving { start, step, test, uses, .. } = leaving;
    let comparison = &test.comparison;
    let parts = [start, step, &comparison.start, &comparison.step, &comparison.bound];
    let is_known =
        parts.iter().flat_map(|part| part.atoms()).all(|atom| matches!(atom, Atom::Value { .. }));
    let needs_no_division = comparison.step.as_constant().is_some_and(|step| step.abs() == 1);
    constant(leaving).is_some()
        || is_known
            && has_one_exit
            && *step != Polynomial::default()
            && (needs_no_division || has_no_effect(editor.function, &editor.loop_blocks(id)))
            && !uses.iter().any(|&(user, _)| starts_a_loop(editor, user))
}

fn starts_a_loop(editor: &Editor, user: Inst) -> bool {
    let function = &*editor.function;
    let (mut seen, mut pending) = (Set::default(), vec![user]);
    while let Some(user) = pending.pop() {
        if function[user].is_phi() && seen.insert(user) {
            pending.extend(&function[function.result(user)].users);
        }
    }
    let enters = |&phi: &Inst| {
        let is_from_outside = |(edge, input): (_, Value)| {
            !editor.is_back_edge(edge)
                && (phi == user
                    || function.defining_inst(input).is_some_and(|inst| seen.contains(&inst)))
        };
        editor.analyses.loops.headed_by(function.block_of(phi)).is_some()
            && function[phi].inputs().any(is_from_outside)
    };
    seen.iter().any(enters)
}

fn constant(Leaving { start, step, test, .. }: &Leaving) -> Option<i128> {
    let ExitCount::Exactly(passes) = test.comparison.exit_count()? else { return None };
    Some(start.as_constant()?.wrapping_add(step.as_constant()?.wrapping_mul(passes as i128)))
}

fn last_value(editor: &mut Editor, preheader: Option<Block>, leaving: &Leaving) -> Option<Value> {
    let (function, comparison) = (&mut *editor.function, &leaving.test.comparison);
    let ty = function[leaving.value].ty.clone();
    if let Some(number) = constant(leaving) {
        return Some(function.int_constant(&ty, number as u128));
    }
    let width = ty.int_bits()?;
    let mut builder = Builder::new(function, editor.rules, preheader?, comparison.width);
    let passes = match comparison.exit_count() {
        Some(ExitCount::Exactly(passes)) => {
            builder.width = width;
            builder.number(passes as i128)
        }
        _ => {
            let Count { holds, further } = comparison.count(&mut builder)?;
            builder.width = width;
            let (further, zero, one) =
                (builder.resize(further, false), builder.number(0), builder.number(1));
            let passes = builder.binary("passes", BinaryOp::Add, further, one);
            builder.select("trips", holds, passes, zero)
        }
    };
    let (start, step) =
        (builder.polynomial("start", &leaving.start), builder.polynomial("step", &leaving.step));
    let distance = builder.binary("distance", BinaryOp::Mul, passes, step);
    let last = builder.binary("last", BinaryOp::Add, start, distance);
    Some(builder.spelled_as(last, &ty))
}

fn has_no_effect(function: &Function, blocks: &[Block]) -> bool {
    function.insts_in(blocks).all(|inst| {
        use Opcode::*;
        let only_steers = matches!(
            function[inst].opcode,
            Jump | Branch | Switch | Debug | LoopMerge | SelectionMerge
        );
        only_steers || is_removable(function, inst)
    })
}

/// A loop that is sure to end, does nothing, and leaves nothing behind need not go round at all.
pub fn remove_if_idle(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    let (function, blocks) = (&*editor.function, editor.loop_blocks(id));
    let is_used_later = |value: Value| {
        let is_later = |&user: &Inst| {
            function[user].opcode != Opcode::Debug
                && !editor.analyses.loops.contains(id, function.block_of(user))
        };
        function[value].users.iter().any(is_later)
    };
    let is_needed = |inst: Inst| function[inst].result.expand().is_some_and(is_used_later);
    if !has_no_effect(function, &blocks) || function.insts_in(&blocks).any(is_needed) {
        return Ok(());
    }
    let test = editor.induction(id).main_test(id);
    let Some(test) = test.filter(|test| test.is_only_way_out && test.is_exact()) else {
        return Ok(());
    };
    let mut update = UpdateArea::of_function(editor);
    editor.function.always_take(test.leave);
    update.prune(editor);
    report
        .step(editor, &narrate::REMOVE_LOOP, |function| narrate::removed_loop(function, blocks[0]));
    update.settle(editor, report)
}

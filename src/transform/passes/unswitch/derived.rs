//! Conditions that vary, but that something known before the loop can decide. LLVM calls the first kind
//! partially invariant, and for the second it injects an invariant condition.
//!
//! ```text
//! while (…) if (*flag) *flag = f(); else g();      once `*flag` is false, it stays so
//! while (i < a) { if (i >= b) break; … }           if `a <= b`, the second test never fails
//! ```

use super::candidates::{Candidate, Kind};
use crate::analysis::alias::Aliasing;
use crate::analysis::safety::{Outset, is_readable_before, is_speculatable};
use crate::analysis::{Loop, depth_first};
use crate::ir::{Edge, Effects, Inst, Opcode, Orderings, Predicate, Role, Set, Value};
use crate::transform::toolkit::Editor;

/// How many instructions may be computed again before the loop.
const LONGEST_SLICE: usize = 16;
/// How often a profile must say that a test passes.
const NEARLY_ALWAYS: f64 = 15.0 / 16.0;

/// Branches on memory that nothing writes for as long as they go one way.
pub fn from_memory(editor: &Editor, id: Loop, branches: &[Inst]) -> Vec<Candidate> {
    let function = &*editor.function;
    let with_slice =
        |&branch: &Inst| Some((branch, slice_of(editor, id, function.argument(branch, 0))?));
    let sliced: Vec<_> = branches.iter().filter_map(with_slice).collect();
    if sliced.is_empty() {
        return Vec::new();
    }
    let sure = editor.sure_to_run(id, &Outset::default());
    let (mut aliasing, mut found) = (editor.aliasing(id), Vec::new());
    for (branch, slice) in sliced {
        let can_run_early = |&inst: &Inst| {
            if aliasing.access(inst).is_some() {
                sure.contains(&inst)
                    || is_readable_before(
                        &mut aliasing.induction,
                        editor.environment.globals,
                        id,
                        inst,
                    )
            } else {
                let is_address = matches!(function[inst].opcode, Opcode::MemberAddress(_));
                is_speculatable(function, inst) || is_address && sure.contains(&inst)
            }
        };
        if !slice.iter().all(can_run_early) {
            continue;
        }
        let lasts = |&outcome: &bool| {
            leaves_alone(editor, id, &mut aliasing, &slice, function[branch].edge_if(!outcome))
        };
        if let Some(lasting) = [true, false].into_iter().find(lasts) {
            found.push(Candidate { inst: branch, kind: Kind::Memory { slice, lasting } });
        }
    }
    found
}

/// The loop's instructions that compute `value` from loads and invariants, operands first.
fn slice_of(editor: &Editor, id: Loop, value: Value) -> Option<Vec<Inst>> {
    let (mut slice, mut budget) = (Vec::new(), LONGEST_SLICE);
    gather(editor, id, value, &mut slice, &mut budget)?;
    slice.iter().any(|&inst| editor.function[inst].opcode == Opcode::Load).then_some(slice)
}

/// None if `value` needs what cannot be computed twice, or more operands than `budget` allows.
fn gather(
    editor: &Editor,
    id: Loop,
    value: Value,
    slice: &mut Vec<Inst>,
    budget: &mut usize,
) -> Option<()> {
    let inst = editor.function.defining_inst(value)?;
    if slice.contains(&inst) {
        return Some(());
    }
    let data = &editor.function[inst];
    let is_repeatable = match data.opcode {
        // Two copies of a `freeze` may choose different values.
        Opcode::Phi | Opcode::Freeze => false,
        Opcode::Load => data.effects == Effects::READS,
        _ => data.effects.is_empty(),
    };
    if !is_repeatable {
        return None;
    }
    for operand in data.operands.iter().rev() {
        if operand.role == Role::Argument && editor.is_defined_in(id, operand.value) {
            *budget = budget.checked_sub(1).filter(|&left| left > 0)?;
            gather(editor, id, operand.value, slice, budget)?;
        }
    }
    slice.push(inst);
    Some(())
}

/// Whether the loop can go round without `avoided`, and then writes nothing that `slice` reads.
fn leaves_alone(
    editor: &Editor,
    id: Loop,
    aliasing: &mut Aliasing,
    slice: &[Inst],
    avoided: Edge,
) -> bool {
    let (function, loops, header) = (&*editor.function, &editor.analyses.loops, editor.header(id));
    let onward = |block| {
        let edges = function.outgoing(block).iter().filter(|&&edge| edge != avoided);
        edges.map(|&edge| function[edge].to).filter(|&next| loops.contains(id, next))
    };
    let reads: Vec<_> = slice.iter().filter_map(|&inst| aliasing.access(inst)).collect();
    let (mut seen, mut pending) = (Set::from_iter([header]), vec![header]);
    while let Some(block) = pending.pop() {
        let mut insts = function[block].insts.iter();
        if insts.any(|&inst| reads.iter().any(|&read| aliasing.may_clobber(inst, read))) {
            return false;
        }
        pending.extend(onward(block).filter(|&next| seen.insert(next)));
    }
    let after_branch = depth_first(function[avoided].from, onward).postorder;
    after_branch.into_iter().flat_map(onward).any(|next| next == header)
}

/// An exit test that stays in the loop while `value` stands to an invariant `bound` as the predicate asks.
#[derive(Clone, Copy)]
struct BoundTest {
    branch: Inst,
    stay: Edge,
    predicate: Predicate,
    value: Value,
    bound: Value,
}

/// Exit tests `x < B` that follow a test `x < A`, and so must pass if `A <= B`. Unless one is asked for
/// by name, a profile must say that both nearly always pass.
pub fn implied(editor: &Editor, id: Loop, branches: &[Inst], is_named: bool) -> Vec<Candidate> {
    let function = &*editor.function;
    let has_profile =
        |&branch: &Inst| editor.rules.likelihood(function, function[branch].edges[0]).is_some();
    if branches.len() < 2 || !is_named && !branches.iter().any(has_profile) {
        return Vec::new();
    }
    let branches = Set::from_iter(branches);
    let is_likely = |stay| {
        is_named
            || editor.rules.likelihood(function, stay).is_some_and(|share| share >= NEARLY_ALWAYS)
    };
    let mut tests = bound_tests(editor, id);
    tests.retain(|test| branches.contains(&test.branch) && is_likely(test.stay));

    let mut found = Vec::new();
    for (index, &BoundTest { branch, stay, predicate, value, bound }) in tests.iter().enumerate() {
        let earlier = tests[..index]
            .iter()
            .rfind(|earlier| earlier.predicate == predicate && earlier.value == value);
        if let Some(earlier) = earlier
            && (function.int(earlier.bound).is_none() || function.int(bound).is_none())
        {
            let order = Predicate { accepts: predicate.accepts | Orderings::EQUAL, ..predicate };
            found.push(Candidate {
                inst: branch,
                kind: Kind::Implied { order, bounds: [earlier.bound, bound], stay },
            });
        }
    }
    found
}

/// In the order in which an iteration makes them, without the one on the back edge.
fn bound_tests(editor: &Editor, id: Loop) -> Vec<BoundTest> {
    let (function, induction, mut tests) = (&*editor.function, editor.induction(id), Vec::new());
    for (stay, _) in induction.exit_branches(id) {
        let Some(branch) = function.terminator(function[stay].from) else { continue };
        let Some((predicate, [left, right])) = induction.condition_on(stay) else { continue };
        if function[stay].to == editor.header(id)
            || predicate.is_equality()
            || function[left].ty.int_bits().is_none()
        {
            continue;
        }
        if !editor.is_defined_in(id, right) {
            tests.push(BoundTest { branch, stay, predicate, value: left, bound: right });
        } else if !editor.is_defined_in(id, left) {
            tests.push(BoundTest {
                branch,
                stay,
                predicate: predicate.swapped(),
                value: right,
                bound: left,
            });
        }
    }
    tests
}

//! Conditions that vary, but that something known before the loop can decide.

use super::candidates::{Candidate, Kind};
use crate::analysis::alias::Aliasing;
use crate::analysis::safety::{is_readable_before, is_speculatable, sure_to_run};
use crate::analysis::{Loop, depth_first};
use crate::ir::{Edge, Effects, Inst, Opcode, Orderings, Predicate, Role, Set, Value};
use crate::transform::context::Context;

/// How many instructions may be computed again before the loop.
const LONGEST_SLICE: usize = 16;

/// Branches on memory that nothing writes for as long as they go one way.
pub fn from_memory(context: &Context, id: Loop, branches: &[Inst]) -> Vec<Candidate> {
    let (function, loops) = (&*context.function, &context.analyses.loops);
    let slices: Vec<_> = branches
        .iter()
        .filter_map(|&it| Some((it, slice_of(context, id, function.argument(it, 0))?)))
        .collect();
    if slices.is_empty() {
        return Vec::new();
    }
    let blocks = loops.blocks(function, id);
    let (sure, mut aliasing) = (sure_to_run(function, loops, id, &blocks), context.aliasing(id));
    let candidate = |(inst, slice): (Inst, Vec<Inst>)| {
        let mut is_safe = |&it: &Inst| match aliasing.access(it) {
            Some(_) => {
                sure.contains(&it)
                    || is_readable_before(
                        &mut aliasing.induction,
                        context.environment.globals,
                        id,
                        it,
                    )
            }
            None => {
                is_speculatable(function, it)
                    || sure.contains(&it) && matches!(function[it].opcode, Opcode::MemberAddress(_))
            }
        };
        slice.iter().all(&mut is_safe).then_some(())?;
        let lasts = |&outcome: &bool| {
            leaves_alone(
                context,
                id,
                &mut aliasing,
                &slice,
                function[inst].edges[usize::from(outcome)],
            )
        };
        let lasting = [true, false].into_iter().find(lasts)?;
        Some(Candidate { inst, kind: Kind::Memory { slice, lasting } })
    };
    slices.into_iter().filter_map(candidate).collect()
}

/// The loop's instructions that compute `value` from loads and invariants, operands first.
fn slice_of(context: &Context, id: Loop, value: Value) -> Option<Vec<Inst>> {
    let (mut slice, mut budget) = (Vec::new(), LONGEST_SLICE);
    gather(context, id, value, &mut slice, &mut budget)?;
    slice.iter().any(|&it| context.function[it].opcode == Opcode::Load).then_some(slice)
}

/// None if `value` needs what cannot be computed twice, or more operands than `budget` allows.
fn gather(
    context: &Context,
    id: Loop,
    value: Value,
    slice: &mut Vec<Inst>,
    budget: &mut usize,
) -> Option<()> {
    let (function, loops) = (&*context.function, &context.analyses.loops);
    let inst = function.defining_inst(value)?;
    if slice.contains(&inst) {
        return Some(());
    }
    let allowed = match function[inst].opcode {
        // Two copies of a `freeze` may choose different values.
        Opcode::Phi | Opcode::Freeze => return None,
        Opcode::Load => Effects::READS,
        _ => Effects::empty(),
    };
    (function[inst].effects == allowed).then_some(())?;
    let arguments = function[inst].operands.iter().rev().filter(|it| it.role == Role::Argument);
    for operand in arguments.filter(|it| loops.defines(function, id, it.value)) {
        *budget = budget.checked_sub(1).filter(|&left| left > 0)?;
        gather(context, id, operand.value, slice, budget)?;
    }
    slice.push(inst);
    Some(())
}

/// Whether the loop can go round without `avoided`, and then writes nothing that `slice` reads.
fn leaves_alone(
    context: &Context,
    id: Loop,
    aliasing: &mut Aliasing,
    slice: &[Inst],
    avoided: Edge,
) -> bool {
    let (function, loops, header) =
        (&*context.function, &context.analyses.loops, context.header(id));
    let onward = |block| {
        let edges = function.outgoing(block).iter().filter(|&&edge| edge != avoided);
        edges.map(|&edge| function[edge].to).filter(|&it| loops.contains(id, it))
    };
    let reads: Vec<_> = slice.iter().filter_map(|&it| aliasing.access(it)).collect();
    let (mut seen, mut pending) = (Set::from_iter([header]), vec![header]);
    while let Some(block) = pending.pop() {
        let mut insts = function[block].insts.iter();
        if insts.any(|&inst| reads.iter().any(|&read| aliasing.may_clobber(inst, read))) {
            return false;
        }
        pending.extend(onward(block).filter(|&it| seen.insert(it)));
    }
    let after_branch = depth_first(function[avoided].from, onward).postorder;
    after_branch.into_iter().any(|it| onward(it).any(|it| it == header))
}

/// Exit tests `x < B` that follow a test `x < A`, and so must pass if `A <= B`. Unless one is asked for
/// by name, a profile must say that both nearly always pass.
pub fn implied(context: &Context, id: Loop, branches: &[Inst], is_named: bool) -> Vec<Candidate> {
    let (function, loops) = (&*context.function, &context.analyses.loops);
    let has_profile =
        |&it: &Inst| context.language.likelihood(function, function[it].edges[0]).is_some();
    if branches.len() < 2 || !is_named && !branches.iter().any(has_profile) {
        return Vec::new();
    }
    let (induction, branches, header) =
        (context.induction(id), Set::from_iter(branches), context.header(id));
    let test = |(stay, _): (Edge, Edge)| {
        let inst = function
            .terminator(function[stay].from)
            .filter(|it| branches.contains(it) && function[stay].to != header)?;
        let (predicate, [a, b]) = induction
            .condition_on(stay)
            .filter(|it| !it.0.is_equality() && function[it.1[0]].ty.int_bits().is_some())?;
        let is_likely = is_named
            || context.language.likelihood(function, stay).is_some_and(|it| it >= 15.0 / 16.0);
        let ways = [(predicate, a, b), (predicate.swapped(), b, a)].into_iter();
        ways.filter(|it| is_likely && !loops.defines(function, id, it.2))
            .map(|it| (inst, stay, it))
            .next()
    };
    let tests: Vec<_> = induction.exit_branches(id).into_iter().filter_map(test).collect();
    let candidate = |index: usize| {
        let (inst, stay, (predicate, value, bound)) = tests[index];
        let earlier = tests[..index].iter().rfind(|it| (it.2.0, it.2.1) == (predicate, value))?.2.2;
        let order = Predicate { accepts: predicate.accepts | Orderings::EQUAL, ..predicate };
        let is_open = function.int(earlier).and(function.int(bound)).is_none();
        is_open.then_some(Candidate {
            inst,
            kind: Kind::Implied { order, bounds: [earlier, bound], stay },
        })
    };
    (0..tests.len()).filter_map(candidate).collect()
}

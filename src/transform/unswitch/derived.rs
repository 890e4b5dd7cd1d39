//! Conditions that vary, but that something known before the loop can decide.

use super::candidates::{Candidate, Kind};
use crate::analysis::alias::Aliasing;
use crate::analysis::safety::{is_always_readable, is_speculatable, sure_to_run};
use crate::analysis::{Loop, depth_first};
use crate::ir::{Block, Edge, Effects, Inst, Opcode, Orderings, Predicate, Set, Value};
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
                    || is_always_readable(&mut aliasing.induction, context.environment.globals, it)
            }
            None => is_speculatable(function, it),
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
    let (function, loops) = (&*context.function, &context.analyses.loops);
    let inside =
        |value| function.defining_inst(value).filter(|_| loops.defines(function, id, value));
    let is_plain = |it: Inst| {
        // Two copies of a `freeze` may choose different values.
        !matches!(function[it].opcode, Opcode::Phi | Opcode::Freeze)
            && function[it].effects
                == if function[it].opcode == Opcode::Load {
                    Effects::READS
                } else {
                    Effects::empty()
                }
    };
    let mut budget = 0..LONGEST_SLICE;
    let operands = |it: Inst| {
        Vec::from_iter(
            function[it]
                .arguments()
                .filter_map(inside)
                .filter(|_| is_plain(it) && budget.next().is_some()),
        )
        .into_iter()
    };
    let slice = depth_first(inside(value)?, operands).postorder;
    let reads = slice.iter().any(|&it| function[it].opcode == Opcode::Load);
    (reads && !budget.is_empty() && slice.iter().all(|&it| is_plain(it))).then_some(slice)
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
    let blocks: Vec<Block> = depth_first(header, onward).postorder;
    let reads: Vec<_> = slice.iter().filter_map(|&it| aliasing.access(it)).collect();
    let branch = function[avoided].from;
    let returns = depth_first(branch, onward)
        .postorder
        .into_iter()
        .any(|it| onward(it).any(|it| it == header));
    returns
        && !function
            .insts_in(&blocks)
            .any(|inst| reads.iter().any(|&read| aliasing.may_clobber(inst, read)))
}

/// Exit tests `x < B` that follow a test `x < A`, and so must pass if `A <= B`. Unless one is asked for
/// by name, a profile must say that both nearly always pass.
pub fn implied(context: &Context, id: Loop, branches: &[Inst], is_named: bool) -> Vec<Candidate> {
    let (function, loops) = (&*context.function, &context.analyses.loops);
    if branches.len() < 2 {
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

//! `strength-reduce`: operator strength reduction (Cocke and Kennedy, "An Algorithm for Reduction of
//! Operator Strength", 1977; LLVM's LoopStrengthReduce does much more).
//!
//! ```text
//! for (i = 0; i < n; i++)             for (i = 0, p = a, t = 0; i < n; i++, p++, t += k)
//!   a[i] = i * k;                →      *p = t;
//! ```
//!
//! A value that changes by the same amount in every iteration can be a counter of its own: a phi that
//! starts at its first value, and takes one addition per iteration. An address hides a product too, of
//! its index and the size of an element. Addresses go first, since a product may only be there for one.

mod narrate;

use crate::analysis::Loop;
use crate::analysis::induction::{Atom, Calculator, Induction, Polynomial, View};
use crate::analysis::safety::sure_to_run;
use crate::ir::*;
use crate::notation::Notation;
use crate::transform::prepare::cells::outset;
use crate::transform::prepare::{canonicalize, licm, mem2reg};
use crate::transform::toolkit::simplify::remove_if_unused;
use crate::transform::toolkit::{Builder, Editor, PassResult, Report, conclude, forget_subscripts};

/// An instruction, and how its result or its one index that moves does so.
pub struct Moving {
    inst: Inst,
    start: Polynomial,
    step: Polynomial,
    /// For an address: the index's slot, and the type that it counts.
    index: Option<(usize, Type)>,
}

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop) -> PassResult {
    let start = editor.function.mark();
    mem2reg::promote(editor, report);
    let (candidates, mut induction) = (candidates(editor, id), editor.induction(id));
    let function = &*editor.function;
    let moves = |&inst: &Inst| {
        let polynomial =
            induction.at(function.result(inst), View::Wrapping, function.block_of(inst));
        polynomial.atoms().any(|atom| atom == Atom::Counter(id))
    };
    if candidates.iter().any(moves) {
        // What stands still here may move with a loop around this one.
        let wanted = Vec::from_iter(candidates.iter().map(|&inst| function.result(inst)));
        canonicalize(editor, report, id);
        licm::hoist_with(editor, report, id, &wanted, &outset(editor, id));
    }
    if let (Some(preheader), &[back]) = (editor.preheader(id), &editor.back_edges(id)[..]) {
        for are_addresses in [true, false] {
            reduce(editor, report, id, (preheader, back), are_addresses);
        }
    }
    if editor.function.mark() != start {
        conclude(editor, report, narrate::ACHIEVED);
    }
    Ok(())
}

/// The products and addresses of the loop itself. A shader's pointers cannot be moved along.
fn candidates(editor: &Editor, id: Loop) -> Vec<Inst> {
    let (function, mut blocks) = (&*editor.function, editor.loop_blocks(id));
    blocks.retain(|&block| editor.analyses.loops.innermost(block) == Some(id));
    let is_candidate = |&inst: &Inst| match function[inst].opcode {
        _ if function[inst].flags.contains(Flags::UNMERGEABLE) => false,
        Opcode::Binary(op) => matches!(op, BinaryOp::Mul | BinaryOp::ShiftLeft),
        Opcode::ElementAddress(_) => !editor.environment.is_shader,
        _ => false,
    };
    function.insts_in(&blocks).filter(is_candidate).collect()
}

fn reduce(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    (preheader, back): (Block, Edge),
    are_addresses: bool,
) {
    let mut induction = editor.induction(id);
    let mut found = Vec::from_iter(
        candidates(editor, id).into_iter().filter_map(|inst| movement(&mut induction, id, inst)),
    );
    found.retain(|moving| moving.index.is_some() == are_addresses);
    // The last first: in `i * 3 * k`, the inner product then has no use left.
    if !are_addresses {
        found.reverse();
    }
    let (mut counters, mut reduced) = (Vec::<(&Moving, Value)>::new(), Vec::new());
    for moving in &found {
        let (old, function) = (editor.function.result(moving.inst), &*editor.function);
        if function[moving.inst].block.is_none() || function[old].users.is_empty() {
            continue;
        }
        let what = report
            .recorder
            .is_on()
            .then(|| narrate::what_moves(editor, id, moving.inst, &moving.step));
        let shared = counters
            .iter()
            .find_map(|&(other, counter)| Some((counter, distance(function, other, moving)?)));
        let (counter, distance) =
            shared.unwrap_or_else(|| (add_counter(editor, id, (preheader, back), moving), 0));
        counters.extend(shared.is_none().then_some((moving, counter)));
        replace(editor, moving, counter, distance);
        reduced.push(what.unwrap_or_default());
        report.part(editor, |function| {
            narrate::reduced_one(function, &reduced[reduced.len() - 1], counter)
        });
    }
    if let Some(&(_, counter)) = counters.first() {
        report.step(editor, &narrate::REDUCE, |function| {
            narrate::reduced(function, &reduced, counter, are_addresses)
        });
    }
}

fn movement(induction: &mut Induction, id: Loop, inst: Inst) -> Option<Moving> {
    let (function, loops) = (induction.function, &induction.analyses.loops);
    let width = induction.width(function.result(inst))?;
    let (value, index) = match &function[inst].opcode {
        Opcode::ElementAddress(ty) => {
            let mut varying = function[inst]
                .arguments()
                .enumerate()
                .filter(|&(_, value)| loops.defines(function, id, value));
            let (slot @ 1.., value) = varying.next().filter(|_| varying.next().is_none())? else {
                return None;
            };
            let mut outer = function[inst].arguments().take(slot + 1).skip(2);
            let unit = outer
                .try_fold(ty, |ty, index| ty.member(function.int(index).unwrap_or(0) as u64))?;
            (value, Some((slot, unit.clone())))
        }
        _ => (function.result(inst), None),
    };
    // An index that is narrower than its address is extended by its sign, and so must not wrap.
    let view = if induction.width(value)? < width { View::Signed } else { View::Wrapping };
    let polynomial = induction.at(value, view, function.block_of(inst));
    let (start, step) = induction.affine(id, &polynomial)?;
    let is_known = start.atoms().chain(step.atoms()).all(|atom| matches!(atom, Atom::Value { .. }));
    (is_known && step != Polynomial::default()).then_some(Moving { inst, start, step, index })
}

/// How far `second` always is from the counter that was made for `first`, if that can serve it.
fn distance(function: &Function, first: &Moving, second: &Moving) -> Option<i128> {
    let fixed = |moving: &Moving| {
        let (slot, _) = moving.index.as_ref()?;
        let others =
            function[moving.inst].arguments().enumerate().filter(|(other, _)| other != slot);
        Some((&function[moving.inst].opcode, Vec::from_iter(others)))
    };
    let [a, b] = [first, second].map(|moving| &function[function.result(moving.inst)].ty);
    let distance = second.start.minus(&first.start)?.as_constant()?;
    let is_alike =
        first.step == second.step && fixed(first) == fixed(second) && a.is_spelled_like(b);
    (is_alike && (distance == 0 || first.index.is_some())).then_some(distance)
}

fn add_counter(
    editor: &mut Editor,
    id: Loop,
    (preheader, back): (Block, Edge),
    moving: &Moving,
) -> Value {
    let (function, old) = (&*editor.function, editor.function.result(moving.inst));
    let (ty, header, entry) =
        (function[old].ty.clone(), editor.header(id), editor.entering_edge(id));
    let width = editor.induction(id).width(old).unwrap_or(64);
    let [first_flags, step_flags] = promises(editor, id, moving);
    let source_type =
        moving.index.as_ref().and_then(|_| Notation::new(function, None).address_type(moving.inst));
    let name = narrate::name_for(function, moving.inst);

    let mut builder = Builder::new(editor.function, editor.rules, preheader, width);
    let (start, step) =
        (builder.polynomial("start", &moving.start), builder.polynomial("step", &moving.step));
    let (first, advance) = match &moving.index {
        Some((slot, unit)) => {
            let address = &builder.function[moving.inst];
            let (opcode, mut arguments) =
                (address.opcode.clone(), Vec::from_iter(address.arguments()));
            arguments[*slot] = start;
            let first = match arguments[1..]
                .iter()
                .all(|&index| builder.function.int(index) == Some(0))
            {
                true => arguments[0],
                false => builder.promising("first", opcode, &arguments, ty.clone(), first_flags),
            };
            (first, Opcode::ElementAddress(unit.clone()))
        }
        None => (builder.spelled_as(start, &ty), Opcode::Binary(BinaryOp::Add)),
    };

    let function = &mut *editor.function;
    let counter = function.create_value_after(&Name::None, &name, ty);
    function.invent_variable(&name, source_type, counter);
    let phi = function.insert_phi(header, counter, &[(entry, first)]);
    let next = function.create_value_like(counter, "next");
    let data = InstData::new(advance).with_arguments(&[counter, step]).with_result(next);
    function.insert_before_end(function[back].from, InstData { flags: step_flags, ..data });
    function.append_operand(phi, Role::Input(back), next);
    counter
}

/// For the first address, and for the step. Poison would stay in a counter, so they promise to be in bounds
/// only if each iteration goes through that very address.
fn promises(editor: &Editor, id: Loop, moving: &Moving) -> [Flags; 2] {
    let (function, induction) = (&*editor.function, editor.induction(id));
    let Some((_, unit)) =
        moving.index.as_ref().filter(|_| function[moving.inst].flags.contains(Flags::IN_BOUNDS))
    else {
        return [Flags::empty(); 2];
    };
    let (spine, aliasing) = (Set::from_iter(induction.spine(id)), editor.aliasing(id));
    let mut pending = vec![function.result(moving.inst)];
    while let Some(address) = pending.pop() {
        for (user, slot) in function.uses(address) {
            let access = aliasing.access(user).filter(|access| access.pointer == address);
            if let Some(access) = access.filter(|_| spine.contains(&function.block_of(user))) {
                // Just past an element that is there is always a valid address.
                let is_whole = address == function.result(moving.inst)
                    && access.size == induction.size_of(unit)
                    || function.is_from_c()
                        && function[user].subscripts().next().is_some()
                        && unit.member_count().is_some();
                let is_sure = is_whole && moving.step == 1.into();
                let is_entered = sure_to_run(
                    function,
                    &editor.analyses.loops,
                    id,
                    &editor.loop_blocks(id),
                    &outset(editor, id),
                )
                .contains(&user);
                let valid_if =
                    |is_valid| if is_valid { Flags::WELL_DEFINED } else { Flags::empty() };
                return [is_entered, is_sure].map(|is_valid| Flags::IN_BOUNDS | valid_if(is_valid));
            }
            let stays_in_bounds = slot == 0 && function[user].flags.contains(Flags::IN_BOUNDS);
            pending.extend(function[user].result.expand().filter(|_| stays_in_bounds));
        }
    }
    [Flags::empty(); 2]
}

fn replace(editor: &mut Editor, moving: &Moving, counter: Value, distance: i128) {
    let function = &mut *editor.function;
    let old = function.result(moving.inst);
    let operands = Vec::from_iter(function[moving.inst].arguments());
    // C's subscripts would keep the old index alive.
    for user in function[old].users.clone() {
        forget_subscripts(function, user);
    }
    let new = match &moving.index {
        Some((_, unit)) if distance != 0 => {
            let index = function.int_constant(&editor.rules.int_type(64), distance as u128);
            let result = function.create_value_after(&Name::None, "near", function[old].ty.clone());
            let data = InstData::new(Opcode::ElementAddress(unit.clone()))
                .with_arguments(&[counter, index]);
            function.insert_before(moving.inst, data.with_result(result));
            result
        }
        _ => counter,
    };
    function.replace_inst(moving.inst, new);
    operands.into_iter().for_each(|operand| remove_if_unused(function, operand));
}

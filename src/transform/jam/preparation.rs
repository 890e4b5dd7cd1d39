//! Brings a nest into the form in which its bounds and addresses can be understood.

use crate::analysis::Loop;
use crate::ir::{Inst, Opcode, Set, Value};
use crate::transform::context::Context;
use crate::transform::counting::{exit_conditions, prepare};
use crate::transform::licm::hoist_for;
use crate::transform::mem2reg;
use crate::transform::simplify::{canonicalize, preheader};

/// `inner` has the outer ones first.
pub fn prepare_nest(context: &mut Context, id: Loop, inner: &[Loop]) {
    mem2reg::promote(context);
    inner.iter().rev().chain([&id]).for_each(|&it| fold_idle_phis(context, it));
    for &inner in inner.iter().rev() {
        context.quietly(|context| canonicalize(context, inner));
        if preheader(context, inner).is_some() {
            context.quietly(|context| hoist_for(context, inner, &exit_conditions(context, inner)));
        }
    }
    prepare(context, id, |context| {
        let (function, blocks, aliasing) =
            (&*context.function, context.region(id), context.aliasing(id));
        let wanted = |inst: Inst| match function[inst].opcode {
            Opcode::Branch => Some(function.argument(inst, 0)),
            _ => aliasing.access(inst).map(|it| it.pointer),
        };
        function.insts_in(&blocks).filter_map(wanted).collect()
    });
}

/// `spirv-opt` leaves phis that only hand a variable on, which would seem to make it change.
fn fold_idle_phis(context: &mut Context, id: Loop) {
    let blocks = context.analyses.loops.blocks(context.function, id);
    for phi in Vec::from_iter(blocks.iter().flat_map(|&it| context.function.phis(it))) {
        let is_join = context.function[phi].inputs().count() > 1;
        let sole_input = context.function.sole_input(phi).filter(|_| is_join);
        if let Some(value) = sole_input.or_else(|| only_source(context, id, phi)) {
            context.function.replace_inst(phi, value);
        }
    }
}

/// The one value from before the loop that `phi` gets, directly or by way of other phis.
fn only_source(context: &Context, id: Loop, phi: Inst) -> Option<Value> {
    let (function, loops) = (&*context.function, &context.analyses.loops);
    let (mut source, mut seen, mut pending) = (None, Set::default(), vec![function.result(phi)]);
    while let Some(value) = pending.pop() {
        if !loops.defines(function, id, value) {
            function.are_same(*source.get_or_insert(value), value).then_some(())?;
        } else if seen.insert(value) {
            let phi = function.defining_inst(value).filter(|&it| function[it].is_phi())?;
            pending.extend(function[phi].inputs().map(|it| it.1));
        }
    }
    source
}

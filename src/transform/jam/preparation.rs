//! Brings a nest into the form in which its bounds and addresses can be understood.

use crate::analysis::Loop;
use crate::ir::{Inst, Opcode};
use crate::transform::context::Context;
use crate::transform::counting::{exit_conditions, prepare};
use crate::transform::idle_phis::fold_idle_phis;
use crate::transform::licm::hoist_for;
use crate::transform::mem2reg;
use crate::transform::simplify::{canonicalize, preheader};

/// `inner` has the outer ones first.
pub fn prepare_nest(context: &mut Context, id: Loop, inner: &[Loop]) {
    mem2reg::promote(context);
    for &inner in inner.iter().rev().chain([&id]) {
        fold_idle_phis(context, inner);
    }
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

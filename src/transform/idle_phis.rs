//! A phi of one value and itself is that value. `spirv-opt` leaves many, for each variable that a loop
//! only hands on, and they make it seem to change.

use super::context::Context;
use crate::analysis::Loop;
use crate::ir::{Inst, Map, Set, Value};

/// Returns what has taken the place of each.
pub fn fold_idle_phis(context: &mut Context, id: Loop) -> Map<Value, Value> {
    let blocks = context.analyses.loops.blocks(context.function, id);
    let mut folded = Map::default();
    for phi in Vec::from_iter(blocks.iter().flat_map(|&block| context.function.phis(block))) {
        let is_join = context.function[phi].inputs().count() > 1;
        let sole_input = context.function.sole_input(phi).filter(|_| is_join);
        if let Some(value) = sole_input.or_else(|| only_source(context, id, phi)) {
            context.function.replace_inst(phi, value);
            folded.insert(context.function.result(phi), value);
        }
    }
    folded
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

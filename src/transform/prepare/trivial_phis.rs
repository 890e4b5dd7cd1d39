//! Removes trivial phis: those that yield one value, directly or by way of each other (Braun and others,
//! "Simple and Efficient Construction of Static Single Assignment Form", 2013).
//!
//! ```text
//! header: n1 = phi(n, n1);  use n1    →    header: use n
//! ```
//!
//! `spirv-opt` leaves one for each variable that a loop only hands on, and they make it seem to change.

use crate::analysis::Loop;
use crate::ir::{Inst, Map, Set, Value};
use crate::transform::toolkit::Editor;

/// Returns what has taken the place of each.
pub fn fold_trivial_phis(editor: &mut Editor, id: Loop) -> Map<Value, Value> {
    let (blocks, mut folded) = (editor.loop_blocks(id), Map::default());
    for phi in Vec::from_iter(blocks.iter().flat_map(|&block| editor.function.phis(block))) {
        // A phi with one input closes an inner loop's SSA, and stays if that loop computes the input.
        let is_join = editor.function[phi].inputs().count() > 1;
        let sole_input = if is_join { editor.function.sole_input(phi) } else { None };
        if let Some(value) = sole_input.or_else(|| only_source(editor, id, phi)) {
            editor.function.replace_inst(phi, value);
            folded.insert(editor.function.result(phi), value);
        }
    }
    folded
}

/// The one value from before the loop that `phi` gets, directly or by way of other phis.
fn only_source(editor: &Editor, id: Loop, phi: Inst) -> Option<Value> {
    let function = &*editor.function;
    // Most phis are counters or sums, and take what the loop computes.
    let is_computed_here = |(_, input)| {
        function.defining_inst(input).is_some_and(|inst| {
            let around = editor.analyses.loops.innermost(function.block_of(inst));
            !function[inst].is_phi()
                && around == editor.analyses.loops.innermost(function.block_of(phi))
        })
    };
    if function[phi].inputs().any(is_computed_here) {
        return None;
    }
    let (mut source, mut seen, mut pending) = (None, Set::default(), vec![function.result(phi)]);
    while let Some(value) = pending.pop() {
        if !editor.is_defined_in(id, value) {
            if !function.are_same(*source.get_or_insert(value), value) {
                return None;
            }
        } else if seen.insert(value) {
            let phi = function.defining_inst(value).filter(|&inst| function[inst].is_phi())?;
            pending.extend(function[phi].inputs().map(|(_, input)| input));
        }
    }
    source
}

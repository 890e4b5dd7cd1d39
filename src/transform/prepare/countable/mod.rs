//! Rewrites an exit test that hides its counter or its bound, so that induction analysis can see both.
//!
//! ```text
//! for (pos = 0; pos < 16; pos++)            a global counter is kept in a value
//! for (…; t < (m < n ? m : n); t++)         an invariant `?:` becomes a select, and moves out
//! for (x = -2; x <= 2; x += 0.5)            a floating counter gets an integer one beside it
//! ```

mod choices;
mod floats;
mod narrate;

use super::{cells, licm};
use crate::analysis::Loop;
use crate::ir::{Inst, Set};
use crate::transform::toolkit::{Editor, Report, exit_conditions};

/// For a loop in canonical form. It leaves alone one that can be counted, and returns whether it did anything.
pub fn expose_counter(editor: &mut Editor, report: &mut Report, id: Loop) -> bool {
    let start = editor.function.mark();
    let remedies = [choices::hoist, promote_counters, floats::add_counter];
    for remedy in remedies {
        if editor.preheader(id).is_some() && editor.induction(id).main_test(id).is_none() {
            remedy(editor, report, id);
        }
    }
    editor.function.mark() != start
}

/// The instructions of the loop that its exit tests are computed from, within one iteration.
fn tested(editor: &Editor, id: Loop) -> Vec<Inst> {
    let (function, header) = (&*editor.function, editor.header(id));
    let (mut found, mut seen, mut pending) =
        (Vec::new(), Set::default(), exit_conditions(editor, id));
    while let Some(value) = pending.pop() {
        if editor.is_defined_in(id, value)
            && let Some(inst) = function.defining_inst(value)
            && seen.insert(inst)
        {
            found.push(inst);
            let inputs = function[inst].inputs().filter(|_| function.block_of(inst) != header);
            pending.extend(function[inst].arguments().chain(inputs.map(|(_, input)| input)));
        }
    }
    found
}

fn promote_counters(editor: &mut Editor, report: &mut Report, id: Loop) {
    let (tested, mut promoted) = (tested(editor, id), Vec::new());
    if !tested.iter().any(|&inst| editor.aliasing(id).access(inst).is_some()) {
        return;
    }
    for cell in cells::find(editor, id, &Default::default()) {
        let is_wanted = cell.gain() > 0 && cell.loads().any(|load| tested.contains(&load));
        if is_wanted && cells::keep_in_value(editor, id, &cell, &promoted).is_ok() {
            promoted.push(cell);
        }
    }
    if !promoted.is_empty() {
        report.quietly(|report| licm::hoist_for(editor, report, id, &exit_conditions(editor, id)));
        report.step(editor, &narrate::PROMOTE, |function| narrate::promoted(function, &promoted));
    }
}

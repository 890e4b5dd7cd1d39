//! Ranges that depend on a bound, or a base, which the loop reads from memory that it might write.
//!
//! ```text
//! for (t = 0; t < *len; t++) v[t] += 1;      the range of `v` is known only if `*len` stays the same
//! ```
//!
//! The cell is read once before the loop, and the ranges are worked out as if it never changed. The check
//! then shows that none of them holds that cell. The first store to change it would have to lie in one,
//! so there is none.

use super::narrate;
use super::overlap::addresses_and_bounds;
use crate::analysis::Loop;
use crate::analysis::alias::Aliasing;
use crate::analysis::ranges::{Conflicts, conflicts};
use crate::analysis::safety::{Outset, is_readable_before};
use crate::ir::{Effects, Flags, Inst, Map, Name, Set};
use crate::notation::name_for_cell;
use crate::transform::toolkit::{Editor, Report, note_speculated};

/// Returns `plain` if that does not help.
pub fn with_loads_held_still(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    plain: Conflicts,
) -> Conflicts {
    let (start, loads) = (editor.function.mark(), deciding_loads(editor, id));
    let Some(preheader) = editor.preheader(id).filter(|_| !loads.is_empty()) else { return plain };
    let (function, mut assumed) = (&mut *editor.function, Map::default());
    // Loads of one address must be one unknown.
    let mut copies = Map::default();
    for &load in &loads {
        let (loaded, address) = (function.result(load), function.argument(load, 0));
        let copy = *copies.entry((address, function[loaded].ty.identity())).or_insert_with(|| {
            let copy = function.create_value_after(
                &Name::None,
                &name_for_cell(function, load),
                function[loaded].ty.clone(),
            );
            let mut data = function[load].clone();
            data.operands.truncate(1);
            data.flags |= Flags::MERGED;
            let inst = function.insert_before_end(preheader, data.with_result(copy));
            note_speculated(function, inst);
            copy
        });
        assumed.insert(loaded, copy);
    }

    let mut aliasing = editor.aliasing(id);
    aliasing.induction.assumed = assumed;
    let found = conflicts(&mut aliasing, &[id]);
    let blocks = editor.loop_blocks(id);
    let is_checked = |&load: &Inst| {
        editor
            .function
            .insts_in(&blocks)
            .all(|writer| is_kept_apart(&mut aliasing, &found, writer, load))
    };
    if found.unbounded.len() < plain.unbounded.len() && loads.iter().all(is_checked) {
        report
            .step(editor, &narrate::READ_BEFORE, |function| narrate::read_before(function, &loads));
        return found;
    }
    editor.function.seek(start);
    plain
}

/// Those that bounds and addresses depend on, and that could be read before the loop.
fn deciding_loads(editor: &Editor, id: Loop) -> Vec<Inst> {
    let (function, mut induction) = (&*editor.function, editor.induction(id));
    let sure = editor.sure_to_run(id, &Outset::default());
    let (mut pending, mut seen, mut loads) =
        (addresses_and_bounds(editor, id), Set::default(), Vec::new());
    while let Some(value) = pending.pop() {
        let inst = function.defining_inst(value).filter(|_| editor.is_defined_in(id, value));
        let Some(inst) = inst.filter(|&inst| seen.insert(inst)) else { continue };
        match editor.aliasing(id).access(inst) {
            Some(load) if !editor.is_defined_in(id, load.pointer) => {
                let globals = editor.environment.globals;
                loads.extend(
                    (sure.contains(&inst) || is_readable_before(&mut induction, globals, id, inst))
                        .then_some(inst),
                );
            }
            _ => pending.extend(function[inst].arguments()),
        }
    }
    loads
}

fn is_kept_apart(aliasing: &mut Aliasing, found: &Conflicts, writer: Inst, load: Inst) -> bool {
    let range_of = |inst| {
        found
            .ranges
            .iter()
            .position(|range| range.accesses.iter().any(|access| access.inst == inst))
    };
    !aliasing.induction.function[writer].effects.contains(Effects::WRITES)
        || !aliasing.may_disturb(writer, load)
        || range_of(writer)
            .zip(range_of(load))
            .is_some_and(|(a, b)| found.pairs.contains(&[a.min(b), a.max(b)]))
}

//! `cleanup`: tidies up after the transforms, which leave their copies there to be seen. It is a little
//! of LLVM's InstSimplify, ADCE and SimplifyCFG.
//!
//! ```text
//! a:  c = 0 < 3;  if (c) goto b; else goto d;
//! b:  x = phi(a: 0);  f(x);                        →    a:  f(0);
//! ```

mod constants;
mod dead_code;
mod narrate;

use crate::ir::Inst;
use crate::transform::toolkit::{
    Editor, PassResult, Report, UpdateArea, absorb_successors, restructure,
};

pub fn run(editor: &mut Editor, report: &mut Report) -> PassResult {
    let (start, mut update) = (editor.function.mark(), UpdateArea::of_function(editor));
    // Each of these can give the other more to do.
    loop {
        let before = editor.function.mark();
        constants::propagate(editor, report, &mut update);
        fold_phis(editor, report);
        if editor.function.mark() == before {
            break;
        }
    }
    dead_code::remove(editor, report);
    if editor.function.mark() != start {
        restructure(editor, report, &mut update)?;
    }
    merge_blocks(editor, report, &mut update);
    if editor.function.mark() == start {
        return Ok(());
    }
    update.finish(editor, report, narrate::what_is_left)
}

fn fold_phis(editor: &mut Editor, report: &mut Report) {
    let function = &*editor.function;
    let mut pending: Vec<Inst> = function.blocks().flat_map(|block| function.phis(block)).collect();
    pending.reverse();
    let mut folded = Vec::new();
    while let Some(phi) = pending.pop() {
        let function = &mut *editor.function;
        if function[phi].block.is_some()
            && let Some(value) = function.sole_input(phi)
        {
            let users = &function[function.result(phi)].users;
            pending.extend(users.iter().filter(|&&user| function[user].is_phi()));
            function.replace_inst(phi, value);
            report.part(editor, |function| narrate::folded_phi(function, phi, value));
            folded.push(phi);
        }
    }
    if !folded.is_empty() {
        report
            .step(editor, &narrate::FOLD_PHIS, |function| narrate::folded_phis(function, &folded));
    }
}

fn merge_blocks(editor: &mut Editor, report: &mut Report, update: &mut UpdateArea) {
    let blocks = Vec::from_iter(editor.function.blocks()).into_iter();
    let merged = Vec::from_iter(blocks.flat_map(|upper| absorb_successors(editor.function, upper)));
    if !merged.is_empty() {
        update.repair(editor);
        report.step(editor, &narrate::MERGE_BLOCKS, |function| narrate::merged(function, &merged));
    }
}

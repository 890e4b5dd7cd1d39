//! `dominators`: shows the dominator tree and each block's frontier, and changes nothing (LLVM's `print<domfrontier>`).

pub mod narrate;

use crate::analysis::Frontiers;
use crate::transform::toolkit::{Editor, PassResult, Report};

pub fn run(editor: &mut Editor, report: &mut Report) -> PassResult {
    if !report.recorder.is_on() {
        report.note(narrate::ONLY_SHOWS);
        return Ok(());
    }
    let frontiers = Frontiers::new(editor.function);
    for block in frontiers.blocks().take(narrate::MOST_PARTS) {
        report.part(editor, |function| narrate::dominance_of(function, &frontiers, block));
    }
    report.step(editor, &narrate::TREE, |function| narrate::tree(function, &frontiers));
    for block in frontiers.blocks().take(narrate::MOST_PARTS) {
        report.part(editor, |function| narrate::frontier_of(function, &frontiers, block));
    }
    report.step(editor, &narrate::FRONTIERS, |function| narrate::frontiers(function, &frontiers));
    Ok(())
}

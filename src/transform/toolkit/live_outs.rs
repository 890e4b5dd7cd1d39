//! Live-outs: the values that an area defines, and that code after it uses.

use super::Editor;
use crate::analysis::Area;
use crate::ir::{Inst, Role, Value};

/// A use by a phi in an exit block does not count: a phi reads its input on the edge, inside the area.
pub struct LiveOut {
    pub value: Value,
    /// Each is a user and its operand slot.
    pub uses: Vec<(Inst, usize)>,
    pub debug_uses: Vec<(Inst, usize)>,
}

pub fn live_outs(editor: &Editor, area: &Area) -> Vec<LiveOut> {
    live_outs_among(editor, area, editor.function.insts_in(area.blocks()))
}

pub fn live_outs_among(
    editor: &Editor,
    area: &Area,
    insts: impl Iterator<Item = Inst>,
) -> Vec<LiveOut> {
    let function = &*editor.function;
    let mut found = Vec::new();
    // A phi's use may lie outside though the phi does not, if it is the entry's.
    let is_inside = |&user: &Inst| {
        let block = function.block_of(user);
        area.contains(block) && (block != area.entry() || !function[user].is_phi())
    };
    for value in insts.filter_map(|inst| function[inst].result.expand()) {
        if function[value].users.iter().all(is_inside) {
            continue;
        }
        let (mut uses, mut debug_uses) = (Vec::new(), Vec::new());
        for (user, slot) in function.uses(value) {
            let place = function.use_block(user, slot);
            if area.contains(place) || !editor.analyses.dominators.is_reachable(place) {
                continue;
            }
            match function[user].operands[slot].role {
                Role::Debug => debug_uses.push((user, slot)),
                _ => uses.push((user, slot)),
            }
        }
        if !uses.is_empty() || !debug_uses.is_empty() {
            found.push(LiveOut { value, uses, debug_uses });
        }
    }
    found
}

//! Puts a new loop around a `for` loop.
//!
//! ```text
//! preheader → header ⟲ → exit       →       preheader → tile ⇄ (body → header ⟲ → latch),  tile → exit
//! ```

use crate::ir::{Block, Role};
use crate::transform::nest::{Control, ForLoop, uses_after};
use crate::transform::toolkit::Editor;

/// The new loop has no counter yet. What the old one carries goes round the new one too.
pub fn wrap(editor: &mut Editor, inner: &mut ForLoop, named_after: Block) -> Control {
    let (id, old) = (inner.id(editor), inner.control);
    let with_uses = |phi| (phi, uses_after(editor, id, editor.function.result(phi)));
    let carried = Vec::from_iter(inner.carried(editor.function).into_iter().map(with_uses));
    let function = &mut *editor.function;
    let exit = function[old.leave].to;
    let header = function.insert_block_like(named_after, "tile", function.block_before(old.header));
    let body = function.insert_block_like(header, "body", Some(header));
    let latch = function.insert_block_like(header, "next", function.block_before(exit));
    let (stay, entry) =
        (function.append_jump(header, body), function.append_jump(body, old.header));
    let (back, truth) =
        (function.append_jump(latch, header), function.int_constant(&editor.rules.int_type(1), 1));
    function.branch_unless(header, truth, exit);
    let leave = function.outgoing(header)[1];
    function.retarget(old.entry, header);
    function.retarget(old.leave, latch);
    if let &[merge, _] = function.claims_of(old.header) {
        // SPIR-V: the old loop needs a merge block that is not the new one's continue target.
        let own = function.split_block(latch, 0, "continue");
        function.insert_merge(header, function[merge].to, Some(own));
        function.retarget(merge, latch);
    }

    for phi in Vec::from_iter(function.phis(old.header)) {
        let Some(mut start) = function.take_operand(phi, Role::Input(old.entry)) else { continue };
        if let Some((_, uses)) = carried.iter().find(|(own, _)| *own == phi) {
            let (inside, around) =
                (function.result(phi), function.create_value_like(function.result(phi), "tile"));
            function.insert_phi(header, around, &[(old.entry, start), (back, inside)]);
            uses.iter().for_each(|&(user, slot)| function.set_operand(user, slot, around));
            start = around;
        }
        function.append_operand(phi, Role::Input(entry), start);
    }
    inner.control.entry = entry;
    Control { header, entry: old.entry, back, stay, leave }
}

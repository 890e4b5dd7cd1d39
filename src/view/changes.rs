//! What a span of the journal changed, sorted by what it happened to.

use std::ops::Range;

use crate::ir::*;

#[derive(Default)]
pub struct Changes {
    pub new_blocks: Set<Block>,
    pub removed_blocks: Set<Block>,
    /// The block that took over another's terminator, as it does when the two are merged.
    pub heirs: Map<Block, Block>,
    /// Those that were moved count as new where they are, and as removed where they were.
    pub new_insts: Set<Inst>,
    pub moved_insts: Set<Inst>,
    /// Per block: each instruction that is gone, and its place when it went.
    pub removed_insts: Map<Block, Vec<(usize, Inst)>>,
    /// The value that an operand replaced, if any.
    pub new_operands: Map<(Inst, Role, Value), Option<Value>>,
    pub removed_inputs: Map<Inst, Vec<(Edge, Value)>>,
    /// Where each moved edge went before.
    pub old_targets: Map<Edge, Block>,
    /// Each with the block that it left from.
    pub removed_edges: Vec<(Edge, Block)>,
    /// Those that a block which was there already has gained.
    pub new_edges: Set<(Edge, Block)>,
    /// The blocks whose text differs.
    pub touched: Set<Block>,
    last_removal: Option<(Inst, Block)>,
}

impl Changes {
    /// `function` must show the end of `span`.
    pub fn new(function: &Function, span: Range<Mark>) -> Self {
        let mut changes = Self::default();
        for &edit in function.edits(span) {
            changes.note(function, edit);
        }
        // An edge may outlive its terminator, and an instruction may return to its block.
        for cut in &changes.removed_edges {
            changes.new_edges.remove(cut);
        }
        changes.removed_edges.retain(|(edge, from)| !function.outgoing(*from).contains(edge));
        for (&block, removed) in &mut changes.removed_insts {
            removed.retain(|&(_, inst)| function[inst].block.expand() != Some(block));
            let gone = removed.iter().map(|&(_, inst)| inst);
            changes.moved_insts.extend(gone.filter(|&inst| function[inst].block.is_some()));
        }
        changes.removed_edges.sort_unstable();
        changes.removed_edges.dedup();
        changes
    }

    /// A claimed block says so in its title.
    fn note_claims(&mut self, function: &Function, inst: Inst) {
        let claims = function[inst].edges.iter().filter(|&&edge| function[edge].is_claim);
        self.touched.extend(claims.map(|&claim| function[claim].to));
    }

    fn note(&mut self, function: &Function, edit: Edit) {
        let block = match edit {
            Edit::InsertBlock { block, .. } => {
                self.new_blocks.insert(block);
                Some(block)
            }
            Edit::RemoveBlock { block, .. } => {
                self.removed_blocks.insert(block);
                Some(block)
            }
            Edit::InsertInst { inst, block, .. } => {
                self.note_claims(function, inst);
                self.new_insts.insert(inst);
                if let Some((_, from)) = self.last_removal.filter(|&(removed, _)| removed == inst)
                    && function[inst].opcode.is_terminator()
                {
                    self.heirs.insert(from, block);
                }
                if !self.new_blocks.contains(&block) {
                    self.new_edges.extend(function[inst].edges.iter().map(|&edge| (edge, block)));
                }
                Some(block)
            }
            Edit::RemoveInst { inst, block, index } => {
                self.last_removal = Some((inst, block));
                self.removed_edges.extend(function[inst].edges.iter().map(|&edge| (edge, block)));
                self.note_claims(function, inst);
                if !self.new_insts.remove(&inst) {
                    self.removed_insts.entry(block).or_default().push((index as usize, inst));
                }
                Some(block)
            }
            Edit::InsertOperand { inst, operand, .. } => {
                self.new_operands.insert((inst, operand.role, operand.value), None);
                function[inst].block.expand()
            }
            Edit::RemoveOperand { inst, operand, .. } => {
                let was_new =
                    self.new_operands.remove(&(inst, operand.role, operand.value)).is_some();
                if let (Role::Input(edge), false) = (operand.role, was_new) {
                    self.removed_inputs.entry(inst).or_default().push((edge, operand.value));
                }
                function[inst].block.expand()
            }
            Edit::SetOperand { inst, old, new, .. } => {
                for operand in function[inst].operands.iter().filter(|operand| operand.value == new)
                {
                    self.new_operands.insert((inst, operand.role, new), Some(old));
                }
                function[inst].block.expand()
            }
            Edit::SetFlags { inst, .. } => function[inst].block.expand(),
            Edit::Retarget { edge, old, new } => {
                self.touched.extend([old, new].into_iter().filter(|_| function[edge].is_claim));
                self.old_targets.entry(edge).or_insert(old);
                Some(function[edge].from)
            }
        };
        self.touched.extend(block);
    }
}

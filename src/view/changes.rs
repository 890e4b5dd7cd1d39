//! What a span of the journal changed, sorted by what it happened to.

use std::ops::Range;

use crate::ir::*;

#[derive(Default)]
pub struct Changes {
    pub new_blocks: Set<Block>,
    pub new_insts: Set<Inst>,
    /// Per block: each instruction that is gone, and its place when it went.
    pub removed_insts: Map<Block, Vec<(usize, Inst)>>,
    /// The value that an operand replaced, if any.
    pub new_operands: Map<(Inst, Role, Value), Option<Value>>,
    pub removed_inputs: Map<Inst, Vec<(Edge, Value)>>,
    /// Where each moved edge went before.
    pub old_targets: Map<Edge, Block>,
    pub removed_edges: Vec<Edge>,
    /// The blocks whose text differs.
    pub touched: Set<Block>,
}

impl Changes {
    /// `function` must show the end of `span`.
    pub fn new(function: &Function, span: Range<Mark>) -> Self {
        let mut changes = Self::default();
        for &edit in function.edits(span) {
            changes.note(function, edit);
        }
        changes
            .removed_edges
            .retain(|edge| !function.outgoing(function[*edge].from).contains(edge));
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
            Edit::RemoveBlock { .. } => None,
            Edit::InsertInst { inst, block, .. } => {
                self.note_claims(function, inst);
                self.new_insts.insert(inst);
                Some(block)
            }
            Edit::RemoveInst { inst, block, index } => {
                self.removed_edges.extend(&function[inst].edges);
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
            Edit::Retarget { edge, old, new } => {
                self.touched.extend([old, new].into_iter().filter(|_| function[edge].is_claim));
                self.old_targets.entry(edge).or_insert(old);
                Some(function[edge].from)
            }
        };
        self.touched.extend(block);
    }
}

//! The edit operations that readers and transforms use. Each is recorded in the journal.

use super::*;

impl Function {
    pub fn insert_block(&mut self, block: Block, after: Option<Block>) {
        self.edit(Edit::InsertBlock { block, after });
    }

    /// A new, empty block that is named `model.suffix`.
    pub fn insert_block_like(&mut self, model: Block, suffix: &str, after: Option<Block>) -> Block {
        let name = self.block_name_after(model, suffix);
        let block = self.create_block(name);
        self.insert_block(block, after);
        block
    }

    /// Removes blocks that only each other reach, with every mention of them and their values. One
    /// whose address is taken stays, empty.
    pub fn remove_blocks(&mut self, blocks: &[Block]) {
        let mut results = Vec::new();
        for &block in blocks {
            for edge in self.outgoing(block).to_vec() {
                self.forget_inputs(edge);
            }
            while let Some(&inst) = self[block].insts.last() {
                results.extend(self[inst].result.expand());
                self.remove_inst(inst);
            }
        }
        for &block in blocks {
            while let Some(merge) =
                self[block].claims.first().and_then(|&claim| self.merge_inst(self[claim].from))
            {
                self.remove_inst(merge);
            }
            if self[block].is_address_taken {
                self.append_inst(block, InstData::new(Opcode::Unreachable));
            } else {
                self.edit(Edit::RemoveBlock { block, after: self.block_before(block) });
            }
        }
        for value in results {
            self.poison_uses(value);
        }
    }

    /// Moves the instructions from `index` on to a new block, which `block` then jumps to. A loop's
    /// merge instruction stays with its header.
    pub fn split_block(&mut self, block: Block, index: usize, suffix: &str) -> Block {
        let lower = self.insert_block_like(block, suffix, Some(block));
        let mut moving = self[block].insts[index..].to_vec();
        moving.retain(|&inst| self[inst].opcode != Opcode::LoopMerge);
        for inst in moving.into_iter().rev() {
            self.move_inst(inst, lower, 0);
        }
        self.append_jump(block, lower);
        lower
    }

    pub fn insert_inst(&mut self, block: Block, index: usize, data: InstData) -> Inst {
        let inst = self.create_inst(data);
        self.attach_inst(inst, block, index);
        inst
    }

    /// For an instruction that is in no block.
    pub fn attach_inst(&mut self, inst: Inst, block: Block, index: usize) {
        self.edit(Edit::InsertInst { inst, block, index: index as u32 });
    }

    pub fn append_inst(&mut self, block: Block, data: InstData) -> Inst {
        self.insert_inst(block, self[block].insts.len(), data)
    }

    /// Before the terminator, and before a merge instruction.
    pub fn insert_before_end(&mut self, block: Block, data: InstData) -> Inst {
        self.insert_inst(block, self.end_of(block), data)
    }

    pub fn insert_before(&mut self, inst: Inst, data: InstData) -> Inst {
        self.insert_inst(self.block_of(inst), self.index_of(inst), data)
    }

    pub fn append_jump(&mut self, from: Block, to: Block) -> Edge {
        let edge = self.create_edge(from, to);
        self.append_inst(from, InstData::new(Opcode::Jump).with_edges(&[edge]));
        edge
    }

    /// The new terminator may take over edges of the old one. The others are gone, inputs and all.
    pub fn replace_terminator(&mut self, block: Block, data: InstData) {
        let Some(old) = self.terminator(block) else { return };
        for edge in self[old].edges.clone().into_iter().filter(|edge| !data.edges.contains(edge)) {
            self.forget_inputs(edge);
        }
        let selection =
            self.merge_inst(block).filter(|&inst| self[inst].opcode != Opcode::LoopMerge);
        if let Some(merge) = selection.filter(|_| data.opcode == Opcode::Jump) {
            self.remove_inst(merge);
        }
        let hints = self[old].operand_with(Role::LoopHints);
        self.remove_inst(old);
        let new = self.append_inst(block, data);
        if let Some(hints) = hints {
            self.append_operand(new, Role::LoopHints, hints);
        }
    }

    /// An edge from `from` to where `model` goes, over which phis receive what they do over `model`.
    pub fn create_edge_like(&mut self, model: Edge, from: Block) -> Edge {
        let edge = self.create_edge(from, self[model].to);
        for phi in self.phis(self[model].to).collect::<Vec<_>>() {
            if let Some(input) = self[phi].operand_with(Role::Input(model)) {
                self.append_operand(phi, Role::Input(edge), input);
            }
        }
        edge
    }

    /// A new block that nothing reaches yet, with a jump like `model`. Returns that jump's edge.
    pub fn insert_predecessor_like(
        &mut self,
        model: Edge,
        suffix: &str,
        after: Option<Block>,
    ) -> Edge {
        let target = self[model].to;
        let block = self.insert_block_like(target, suffix, after.or(self.block_before(target)));
        let edge = self.create_edge_like(model, block);
        self.append_inst(block, InstData::new(Opcode::Jump).with_edges(&[edge]));
        edge
    }

    /// Makes the source of `edge` jump that way, whatever its terminator asked.
    pub fn always_take(&mut self, edge: Edge) {
        self.replace_terminator(self[edge].from, InstData::new(Opcode::Jump).with_edges(&[edge]));
    }

    /// Ends `block`, which jumps, in a branch that takes the old edge if `condition` is true.
    pub fn branch_unless(&mut self, block: Block, condition: Value, otherwise: Block) {
        let edges = [self.outgoing(block)[0], self.create_edge(block, otherwise)];
        self.replace_terminator(
            block,
            InstData::new(Opcode::Branch).with_arguments(&[condition]).with_edges(&edges),
        );
    }

    /// For when another block becomes a loop's latch.
    pub fn move_loop_hints(&mut self, old_latch: Block, new_latch: Block) {
        if let [Some(old), Some(new)] = [old_latch, new_latch].map(|block| self.terminator(block))
            && let Some(hints) = self.take_operand(old, Role::LoopHints)
        {
            self.append_operand(new, Role::LoopHints, hints);
        }
    }

    /// Makes `header` claim a merge block and, if it heads a loop, a continue target.
    pub fn insert_merge(&mut self, header: Block, merge: Block, continue_target: Option<Block>) {
        let claimed = [merge].into_iter().chain(continue_target);
        let claims: Vec<Edge> = claimed.map(|to| self.create_claim(header, to)).collect();
        let opcode = continue_target.map_or(Opcode::SelectionMerge, |_| Opcode::LoopMerge);
        self.insert_inst(header, self.end_of(header), InstData::new(opcode).with_edges(&claims));
    }

    /// Removes what the phis at its end receive over `edge`.
    fn forget_inputs(&mut self, edge: Edge) {
        for phi in self.phis(self[edge].to).collect::<Vec<_>>() {
            self.take_operand(phi, Role::Input(edge));
        }
    }

    /// Defines `result` by a phi that follows the other phis of `block`.
    pub fn insert_phi(&mut self, block: Block, result: Value, inputs: &[(Edge, Value)]) -> Inst {
        let mut phi = InstData::new(Opcode::Phi);
        phi.result = result.into();
        let operand = |&(edge, value)| Operand { value, role: Role::Input(edge) };
        phi.operands.extend(inputs.iter().map(operand));
        let index = self[block].insts.partition_point(|&inst| self[inst].is_phi());
        self.insert_inst(block, index, phi)
    }

    pub fn remove_inst(&mut self, inst: Inst) {
        let (block, index) = (self.block_of(inst), self.index_of(inst) as u32);
        self.edit(Edit::RemoveInst { inst, block, index });
    }

    pub fn move_inst(&mut self, inst: Inst, block: Block, index: usize) {
        self.remove_inst(inst);
        self.attach_inst(inst, block, index);
    }

    pub fn set_operand(&mut self, inst: Inst, slot: usize, new: Value) {
        let old = self[inst].operands[slot].value;
        if old != new {
            self.edit(Edit::SetOperand { inst, slot: slot as u32, old, new });
        }
    }

    pub fn append_operand(&mut self, inst: Inst, role: Role, value: Value) {
        let slot = self[inst].operands.len() as u32;
        self.edit(Edit::InsertOperand { inst, slot, operand: Operand { value, role } });
    }

    /// Removes the operand that has `role`, if there is one, and returns its value.
    pub fn take_operand(&mut self, inst: Inst, role: Role) -> Option<Value> {
        let slot = self[inst].operands.iter().rposition(|operand| operand.role == role)?;
        let operand = self[inst].operands[slot];
        self.edit(Edit::RemoveOperand { inst, slot: slot as u32, operand });
        Some(operand.value)
    }

    pub fn set_flags(&mut self, inst: Inst, new: Flags) {
        let old = self[inst].flags;
        if old != new {
            self.edit(Edit::SetFlags { inst, old, new });
        }
    }

    pub fn replace_uses(&mut self, old: Value, new: Value) {
        self.set_operands(&Vec::from_iter(self.uses(old).map(|(inst, slot)| (inst, slot, new))));
    }

    /// Removes an instruction, and puts `value` in the place of its result.
    pub fn replace_inst(&mut self, inst: Inst, value: Value) {
        self.remove_inst(inst);
        self.replace_uses(self.result(inst), value);
    }

    /// For a value that is going away, and that only debug records and dead code still name.
    pub fn poison_uses(&mut self, value: Value) {
        if !self[value].users.is_empty() {
            let poison = self.poison(&self[value].ty.clone());
            self.replace_uses(value, poison);
        }
    }

    /// Sends an edge to another block. The phis at both ends are the caller's to repair.
    pub fn retarget(&mut self, edge: Edge, new: Block) {
        self.edit(Edit::Retarget { edge, old: self[edge].to, new });
    }
}

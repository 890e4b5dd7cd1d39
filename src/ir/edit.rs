//! The primitive edits, and the journal that can undo and replay them.

use std::ops::Range;

use smallvec::{Array, SmallVec};

use super::*;

/// A reversible change. Each holds all that its inverse needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    InsertBlock { block: Block, after: Option<Block> },
    RemoveBlock { block: Block, after: Option<Block> },
    InsertInst { inst: Inst, block: Block, index: u32 },
    RemoveInst { inst: Inst, block: Block, index: u32 },
    InsertOperand { inst: Inst, slot: u32, operand: Operand },
    RemoveOperand { inst: Inst, slot: u32, operand: Operand },
    SetOperand { inst: Inst, slot: u32, old: Value, new: Value },
    Retarget { edge: Edge, old: Block, new: Block },
    SetFlags { inst: Inst, old: Flags, new: Flags },
}

impl Edit {
    fn inverse(self) -> Self {
        use Edit::*;
        match self {
            InsertBlock { block, after } => RemoveBlock { block, after },
            RemoveBlock { block, after } => InsertBlock { block, after },
            InsertInst { inst, block, index } => RemoveInst { inst, block, index },
            RemoveInst { inst, block, index } => InsertInst { inst, block, index },
            InsertOperand { inst, slot, operand } => RemoveOperand { inst, slot, operand },
            RemoveOperand { inst, slot, operand } => InsertOperand { inst, slot, operand },
            SetOperand { inst, slot, old, new } => SetOperand { inst, slot, old: new, new: old },
            Retarget { edge, old, new } => Retarget { edge, old: new, new: old },
            SetFlags { inst, old, new } => SetFlags { inst, old: new, new: old },
        }
    }
}

/// A moment in a function's history: the number of edits made by then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(usize);

impl Mark {
    /// One edit later.
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }

    /// So many edits earlier.
    pub fn back(self, count: usize) -> Self {
        Self(self.0 - count)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Journal {
    pub edits: Vec<Edit>,
    /// Less than `edits.len()` while the function shows an earlier moment.
    applied: usize,
}

impl Function {
    pub fn mark(&self) -> Mark {
        Mark(self.journal.applied)
    }

    pub fn edits(&self, span: Range<Mark>) -> &[Edit] {
        &self.journal.edits[span.start.0..span.end.0]
    }

    /// Undoes or replays edits until the function is as it was at `mark`.
    pub fn seek(&mut self, mark: Mark) {
        while self.journal.applied > mark.0 {
            self.journal.applied -= 1;
            self.apply(self.journal.edits[self.journal.applied].inverse());
        }
        while self.journal.applied < mark.0 {
            self.apply(self.journal.edits[self.journal.applied]);
            self.journal.applied += 1;
        }
    }

    /// Goes back to `mark` by making new edits, so that the way back can be shown as a step.
    pub fn revert_to(&mut self, mark: Mark) {
        for index in (mark.0..self.journal.applied).rev() {
            self.edit(self.journal.edits[index].inverse());
        }
    }

    /// Makes the present state the start of history. Earlier marks become meaningless.
    pub fn forget_history(&mut self) {
        self.journal = Journal::default();
    }

    pub(super) fn edit(&mut self, edit: Edit) {
        self.apply(edit);
        self.record(edit);
    }

    /// Like `set_operand` for each of these slots, which all differ. Lists of users are sorted, so it
    /// takes users away from the last to the first, and adds them from the first to the last.
    pub fn set_operands(&mut self, changes: &[(Inst, usize, Value)]) {
        for &(inst, slot, _) in changes.iter().rev() {
            self.set_used(self[inst].operands[slot].value, inst, false);
        }
        for &(inst, slot, new) in changes {
            let old = std::mem::replace(&mut self.insts[inst].operands[slot].value, new);
            self.set_used(new, inst, true);
            if old != new {
                self.record(Edit::SetOperand { inst, slot: slot as u32, old, new });
            }
        }
    }

    /// Runs `add_phis` while the long ones among `blocks` hold only their phis and their end. Each new phi
    /// would otherwise move all that follows it.
    pub fn with_bodies_aside<T>(
        &mut self,
        blocks: &[Block],
        add_phis: impl FnOnce(&mut Self) -> T,
    ) -> T {
        const LONG_BLOCK: usize = 64;
        let mut bodies = Vec::new();
        for &block in blocks {
            if self[block].insts.len() > LONG_BLOCK {
                let body = self.phis(block).count()..self.end_of(block);
                bodies.push((block, Vec::from_iter(self.blocks[block].insts.drain(body))));
            }
        }
        let result = add_phis(self);
        for (block, body) in bodies {
            let end = self.end_of(block);
            self.blocks[block].insts.insert_from_slice(end, &body);
        }
        result
    }

    fn record(&mut self, edit: Edit) {
        self.journal.edits.truncate(self.journal.applied);
        self.journal.edits.push(edit);
        self.journal.applied += 1;
    }

    fn apply(&mut self, edit: Edit) {
        match edit {
            Edit::InsertBlock { block, after } => {
                let next = after.map_or(self.first_block, |after| self[after].next);
                self.link(Some(block), next.expand());
                self.link(after, Some(block));
                self.set_block_attached(block, true);
            }
            Edit::RemoveBlock { block, after } => {
                self.link(after, self[block].next.expand());
                self.set_block_attached(block, false);
            }
            Edit::InsertInst { inst, block, index } => {
                match &mut self.blocks[block].insts {
                    insts if insts.len() == index as usize => insts.push(inst),
                    insts => insts.insert(index as usize, inst),
                }
                self.inst_count += 1;
                self.set_inst_attached(inst, block, true);
            }
            Edit::RemoveInst { inst, block, index } => {
                self.blocks[block].insts.remove(index as usize);
                self.inst_count -= 1;
                self.set_inst_attached(inst, block, false);
            }
            Edit::InsertOperand { inst, slot, operand } => {
                self.insts[inst].operands.insert(slot as usize, operand);
                self.set_used(operand.value, inst, true);
            }
            Edit::RemoveOperand { inst, slot, operand } => {
                self.insts[inst].operands.remove(slot as usize);
                self.set_used(operand.value, inst, false);
            }
            Edit::SetOperand { inst, slot, old, new } => {
                self.insts[inst].operands[slot as usize].value = new;
                self.set_used(old, inst, false);
                self.set_used(new, inst, true);
            }
            Edit::Retarget { edge, old, new } => {
                self.edges[edge].to = new;
                self.set_arriving(old, edge, false);
                self.set_arriving(new, edge, true);
            }
            Edit::SetFlags { inst, new, .. } => self.insts[inst].flags = new,
        }
    }

    fn link(&mut self, first: Option<Block>, second: Option<Block>) {
        match first {
            Some(first) => self.blocks[first].next = second.into(),
            None => self.first_block = second.into(),
        }
        if let Some(second) = second {
            self.blocks[second].previous = first.into();
        }
    }

    fn set_block_attached(&mut self, block: Block, attached: bool) {
        self.blocks[block].is_attached = attached;
        if let Some(names) = &mut self.names {
            names.set_taken(&self.blocks[block].name, attached);
        }
    }

    fn set_inst_attached(&mut self, inst: Inst, block: Block, attached: bool) {
        self.insts[inst].block = attached.then_some(block).into();
        for slot in 0..self[inst].operands.len() {
            self.set_used(self[inst].operands[slot].value, inst, attached);
        }
        for index in 0..self[inst].edges.len() {
            let edge = self[inst].edges[index];
            self.edges[edge].from = block;
            self.set_arriving(self[edge].to, edge, attached);
        }
        if let (Some(names), Some(result)) = (&mut self.names, self.insts[inst].result.expand()) {
            names.set_taken(&self.values[result].name, attached);
        }
    }

    fn set_arriving(&mut self, block: Block, edge: Edge, arrives: bool) {
        let data = &mut self.blocks[block];
        let list = if self.edges[edge].is_claim { &mut data.claims } else { &mut data.incoming };
        set_listed(list, edge, arrives);
    }

    fn set_used(&mut self, value: Value, user: Inst, used: bool) {
        let data = &mut self.values[value];
        if !matches!(data.def, Def::Constant(_)) {
            set_listed(&mut data.users, user, used);
        }
    }
}

/// Adds one `item` to a sorted list, or takes one away.
fn set_listed<A: Array<Item: Ord>>(list: &mut SmallVec<A>, item: A::Item, listed: bool) {
    // Ids rise as things are made, so most additions go at the end.
    if listed && list.last().is_none_or(|last| *last <= item) {
        return list.push(item);
    }
    let end = list.partition_point(|other| *other <= item);
    if listed {
        list.insert(end, item);
    } else {
        list.remove(end - 1);
    }
}

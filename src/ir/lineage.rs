//! How a function that another compiler made relates to its version before.
//!
//! Our own passes keep names. Others number their values anew, so `%9` may be what `%7` was.

use super::*;

#[derive(Clone, Debug, Default)]
pub struct Lineage {
    /// The name that each had before. For a new one, a name that nothing had.
    pub blocks: Map<Block, String>,
    pub values: Map<Value, String>,
    /// A log showed only a loop. These blocks are as an earlier dump had them, and may be out of date.
    pub unseen: Set<Block>,
}

impl Function {
    /// The name that a block shares with its original and with all copies of that.
    pub fn family_of_block(&self, block: Block) -> String {
        let root = self.root_block(block);
        let earlier = self.lineage.as_ref().and_then(|lineage| lineage.blocks.get(&root));
        earlier.cloned().unwrap_or_else(|| self[root].name.to_string())
    }

    /// Likewise. None for a constant.
    pub fn family_of_value(&self, value: Value) -> Option<String> {
        let root = self.root_value(value);
        let earlier = self.lineage.as_ref().and_then(|lineage| lineage.values.get(&root));
        earlier
            .cloned()
            .or_else(|| (self[root].name != Name::None).then(|| self[root].name.to_string()))
    }

    pub fn is_unseen(&self, block: Block) -> bool {
        self.lineage.as_ref().is_some_and(|lineage| lineage.unseen.contains(&block))
    }

    pub fn mark_block_as_copy(&mut self, block: Block, origin: Origin<Block>) {
        self.blocks[block].origin = Some(origin);
        self.replicas[origin.replica].blocks.push(block);
    }

    pub fn mark_inst_as_copy(&mut self, inst: Inst, origin: Origin<Inst>) {
        self.insts[inst].replica = origin.replica.into();
        if let [Some(copy), Some(original)] =
            [inst, origin.original].map(|inst| self[inst].result.expand())
        {
            self.values[copy].origin = Some(Origin { original, replica: origin.replica });
        }
    }

    /// It is no edit, so the journal cannot undo it.
    pub fn rename_block(&mut self, block: Block, name: Name) {
        (self.blocks[block].name, self.names) = (name, None);
    }

    /// It is no edit, so the journal cannot undo it.
    pub fn rename_value(&mut self, value: Value, name: Name) {
        (self.values[value].name, self.names) = (name, None);
    }
}

//! One version of a region: the maps from the original's parts to this version's.

use compact_str::format_compact;
use smallvec::SmallVec;

use crate::ir::*;

/// What is not in a map stands for itself, so the original is the version with empty maps.
#[derive(Default)]
pub struct Version {
    pub replica: Option<Replica>,
    pub values: Map<Value, Value>,
    blocks: Map<Block, Block>,
    insts: Map<Inst, Inst>,
    edges: Map<Edge, Edge>,
}

/// Starts a copy, tagged with the first number after `number` that gives every block a fresh name.
pub fn create_replica(
    function: &mut Function,
    blocks: &[Block],
    tag: &str,
    number: &mut u32,
) -> Replica {
    loop {
        *number += 1;
        let tag = format_compact!("{tag}{number}");
        if !blocks.iter().any(|&block| function.is_suffix_taken(block, &tag)) {
            return function.create_replica(tag);
        }
    }
}

impl Version {
    pub fn original() -> Self {
        Self::default()
    }

    /// Copies `blocks` to just behind `after`. Edges among them are copied too; operands are not.
    pub fn copy(
        function: &mut Function,
        blocks: &[Block],
        replica: Replica,
        mut after: Option<Block>,
    ) -> Self {
        let mut version = Self { replica: Some(replica), ..Self::default() };
        let size = blocks.iter().map(|&block| function[block].insts.len()).sum();
        version.insts.reserve(size);
        version.values.reserve(size);
        version.blocks.reserve(blocks.len());
        version.edges.reserve(2 * blocks.len());
        for &block in blocks {
            let copy = function.create_block_copy(block, replica);
            function.insert_block(copy, after.replace(copy));
            version.blocks.insert(block, copy);
        }
        for &block in blocks {
            for edge in SmallVec::<[Edge; 2]>::from(function.outgoing(block)) {
                let copy =
                    function.create_edge(version.block(block), version.block(function[edge].to));
                version.edges.insert(edge, copy);
            }
            for claim in function.claims_of(block).to_vec() {
                let (from, to) = (version.block(block), version.block(function[claim].to));
                version.edges.insert(claim, function.create_claim(from, to));
            }
        }
        for &block in blocks {
            for inst in function[block].insts.clone() {
                let data = version.copy_inst(function, inst, replica);
                version.insts.insert(inst, function.append_inst(version.block(block), data));
            }
        }
        version
    }

    fn copy_inst(&mut self, function: &mut Function, inst: Inst, replica: Replica) -> InstData {
        let mut data = InstData { replica: replica.into(), ..function[inst].clone() };
        for edge in &mut data.edges {
            *edge = self.edge(*edge);
        }
        // No edge enters the copy from outside yet, so a phi keeps only its internal inputs.
        data.operands.retain(|operand| {
            let Role::Input(edge) = operand.role else { return true };
            operand.role = Role::Input(self.edge(edge));
            self.edges.contains_key(&edge)
        });
        if let Some(result) = data.result.expand() {
            let copy = function.create_value_copy(result, replica);
            self.values.insert(result, copy);
            data.result = copy.into();
        }
        data
    }

    pub fn remap_operands(&self, function: &mut Function, blocks: &[Block]) {
        let mut changes = Vec::new();
        let copies = function.insts_in(blocks).map(|inst| self.inst(inst));
        for inst in copies.filter(|&inst| function[inst].block.is_some()) {
            for (slot, operand) in function[inst].operands.iter().enumerate() {
                changes.extend(self.values.get(&operand.value).map(|&copy| (inst, slot, copy)));
            }
        }
        function.set_operands(&changes);
    }

    pub fn block(&self, block: Block) -> Block {
        self.blocks.get(&block).copied().unwrap_or(block)
    }

    pub fn inst(&self, inst: Inst) -> Inst {
        self.insts.get(&inst).copied().unwrap_or(inst)
    }

    pub fn edge(&self, edge: Edge) -> Edge {
        self.edges.get(&edge).copied().unwrap_or(edge)
    }

    pub fn value(&self, value: Value) -> Value {
        self.values.get(&value).copied().unwrap_or(value)
    }
}

//! Creating things, and the edit operations that readers and transforms use.

use compact_str::CompactString;
use smallvec::SmallVec;

use super::name::NameTable;
use super::*;

/// Creation. Nothing made here is part of the program until an edit attaches it.
impl Function {
    pub fn keep_text(&mut self, text: &str) -> Text {
        let start = self.texts.len() as u32;
        self.texts.push_str(text);
        Text { start, end: self.texts.len() as u32 }
    }

    pub fn create_block(&mut self, name: Name) -> Block {
        self.blocks.push(BlockData {
            name,
            insts: Vec::new(),
            incoming: SmallVec::new(),
            origin: None,
            is_address_taken: false,
            is_attached: false,
            previous: None.into(),
            next: None.into(),
        })
    }

    pub fn set_address_taken(&mut self, block: Block) {
        self.blocks[block].is_address_taken = true;
    }

    pub fn create_value(&mut self, name: Name, ty: Type, def: Def) -> Value {
        self.values.push(ValueData { name, ty, def, users: SmallVec::new(), origin: None })
    }

    /// Gives a value an equal type with another spelling.
    pub fn respell_type(&mut self, value: Value, ty: Type) {
        self.values[value].ty = ty;
    }

    pub fn create_constant(&mut self, ty: Type, constant: Constant, text: Text) -> Value {
        self.create_value(Name::None, ty, Def::Constant(Box::new(Literal { constant, text })))
    }

    pub fn create_poison(&mut self, ty: Type) -> Value {
        self.create_constant(ty, Constant::Poison, Text::default())
    }

    pub fn create_scope(&mut self, text: Text, origin: Option<Origin<Scope>>) -> Scope {
        self.scopes.push(ScopeData { text, origin, lists: Vec::new() })
    }

    pub fn create_scope_list(&mut self, ty: Type, list: ScopeList) -> Value {
        let value = self.values.next_key();
        for &scope in &list.scopes {
            self.scopes[scope].lists.push(value);
        }
        self.create_value(Name::None, ty, Def::Scopes(Box::new(list)))
    }

    pub fn create_edge(&mut self, from: Block, to: Block) -> Edge {
        self.edges.push(EdgeData { from, to })
    }

    pub fn create_inst(&mut self, data: InstData) -> Inst {
        if let Some(result) = data.result.expand() {
            self.values[result].def = Def::Inst(self.insts.next_key());
        }
        self.insts.push(InstData { block: None.into(), ..data })
    }

    pub fn create_replica(&mut self, tag: CompactString) -> Replica {
        self.replicas.push(ReplicaData { tag, blocks: Vec::new() })
    }

    /// An empty block that is named after `original` and remembers it.
    pub fn create_block_copy(&mut self, original: Block, replica: Replica) -> Block {
        let tag = self[replica].tag.clone();
        let name = self.block_name_after(original, &tag);
        let copy = self.create_block(name);
        self.blocks[copy].origin = Some(Origin { original, replica });
        self.replicas[replica].blocks.push(copy);
        copy
    }

    /// A value that is named after `original` and remembers it.
    pub fn create_value_copy(&mut self, original: Value, replica: Replica) -> Value {
        let tag = self[replica].tag.clone();
        let copy = self.create_value_like(original, &tag);
        self.values[copy].origin = Some(Origin { original, replica });
        copy
    }

    /// A value of `model`'s type, named `model.suffix`.
    pub fn create_value_like(&mut self, model: Value, suffix: &str) -> Value {
        let wanted = self[model].name.with_suffix("v", suffix);
        let name = self.name_table().unique(wanted);
        self.create_value(name, self[model].ty.clone(), Def::Pending)
    }

    /// A copy of a list of alias scopes that holds `scopes` instead.
    pub fn create_scope_list_copy(&mut self, origin: Origin<Value>, scopes: Vec<Scope>) -> Value {
        let ty = self[origin.original].ty.clone();
        let copy = self.create_scope_list(ty, ScopeList { scopes, text: Text::default() });
        self.values[copy].origin = Some(origin);
        copy
    }

    /// An unused name: `block.suffix` if that is free.
    pub fn block_name_after(&mut self, block: Block, suffix: &str) -> Name {
        let wanted = self[block].name.with_suffix("bb", suffix);
        self.name_table().unique(wanted)
    }

    /// Whether the name `block.suffix` is in use.
    pub fn is_suffix_taken(&mut self, block: Block, suffix: &str) -> bool {
        let wanted = self[block].name.with_suffix("bb", suffix);
        self.name_table().is_taken(&wanted)
    }

    fn name_table(&mut self) -> &mut NameTable {
        let table = self.names.take().unwrap_or_else(|| {
            let mut table = NameTable::default();
            self.blocks().for_each(|block| table.set_taken(&self[block].name, true));
            for (value, data) in self.values.iter() {
                if data.def == Def::Param || self.defining_block(value).is_some() {
                    table.set_taken(&data.name, true);
                }
            }
            table
        });
        self.names.insert(table)
    }
}

/// Edit operations. Each is recorded in the journal.
impl Function {
    pub fn insert_block(&mut self, block: Block, after: Option<Block>) {
        self.edit(Edit::InsertBlock { block, after });
    }

    pub fn insert_inst(&mut self, block: Block, index: usize, data: InstData) -> Inst {
        let inst = self.create_inst(data);
        self.edit(Edit::InsertInst { inst, block, index: index as u32 });
        inst
    }

    pub fn append_inst(&mut self, block: Block, data: InstData) -> Inst {
        self.insert_inst(block, self[block].insts.len(), data)
    }

    pub fn append_jump(&mut self, from: Block, to: Block) -> Edge {
        let edge = self.create_edge(from, to);
        let mut jump = InstData::new(Opcode::Jump);
        jump.edges.push(edge);
        self.append_inst(from, jump);
        edge
    }

    /// Defines `result` by a phi that follows the other phis of `block`.
    pub fn insert_phi(&mut self, block: Block, result: Value, inputs: &[(Edge, Value)]) -> Inst {
        let mut phi = InstData::new(Opcode::Phi);
        phi.result = result.into();
        let operand = |&(edge, value)| Operand { value, role: Role::Input(edge) };
        phi.operands.extend(inputs.iter().map(operand));
        self.insert_inst(block, self.phis(block).count(), phi)
    }

    pub fn remove_inst(&mut self, inst: Inst) {
        let block = self.block_of(inst);
        let index = self[block].insts.iter().position(|&other| other == inst);
        let index = index.expect("an instruction is listed in its block") as u32;
        self.edit(Edit::RemoveInst { inst, block, index });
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
        let slot = self[inst].slot_with(role)?;
        let operand = self[inst].operands[slot];
        self.edit(Edit::RemoveOperand { inst, slot: slot as u32, operand });
        Some(operand.value)
    }

    pub fn replace_uses(&mut self, old: Value, new: Value) {
        for (inst, slot) in self.uses(old).collect::<Vec<_>>() {
            self.set_operand(inst, slot, new);
        }
    }

    /// Sends an edge to another block. The phis at both ends are the caller's to repair.
    pub fn retarget(&mut self, edge: Edge, new: Block) {
        self.edit(Edit::Retarget { edge, old: self[edge].to, new });
    }
}

//! Creating things. Nothing made here is part of the program until an edit attaches it.

use compact_str::CompactString;
use smallvec::SmallVec;

use super::name::NameTable;
use super::*;

impl Function {
    /// Allocates for about this many instructions.
    pub fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts);
        self.values.reserve(insts);
        self.blocks.reserve(insts / 4);
        self.edges.reserve(insts / 4);
        self.constants.reserve(insts / 16);
        self.texts.reserve(insts * 32);
        self.journal.edits.reserve(insts * 3 / 2);
    }

    pub fn keep_text(&mut self, text: &str) -> Text {
        self.write_text(|out| out.push_str(text))
    }

    /// Keeps what `write` appends.
    pub fn write_text(&mut self, write: impl FnOnce(&mut String)) -> Text {
        let start = self.texts.len() as u32;
        write(&mut self.texts);
        Text { start, end: self.texts.len() as u32 }
    }

    pub fn create_block(&mut self, name: Name) -> Block {
        self.blocks.push(BlockData {
            name,
            insts: SmallVec::new(),
            incoming: SmallVec::new(),
            claims: SmallVec::new(),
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
    pub fn respell_type(&mut self, value: Value, ty: &Type) {
        if !self[value].ty.is_spelled_like(ty) {
            self.values[value].ty = ty.clone();
        }
    }

    /// For a constant with a spelling of its own. Plain ones come from the [pool](super::pool).
    pub fn create_constant(&mut self, ty: Type, constant: Constant, text: Text) -> Value {
        self.create_value(Name::None, ty, Def::Constant(Box::new(Literal { constant, text })))
    }

    pub fn create_scope(
        &mut self,
        text: Text,
        domain: Domain,
        origin: Option<Origin<Scope>>,
    ) -> Scope {
        self.scopes.push(ScopeData { text, domain, origin, lists: Vec::new() })
    }

    pub fn create_scope_list(&mut self, ty: Type, list: ScopeList) -> Value {
        let value = self.values.next_key();
        for &scope in &list.scopes {
            self.scopes[scope].lists.push(value);
        }
        self.create_value(Name::None, ty, Def::Scopes(Box::new(list)))
    }

    pub fn create_edge(&mut self, from: Block, to: Block) -> Edge {
        self.edges.push(EdgeData { from, to, is_claim: false })
    }

    pub fn create_claim(&mut self, from: Block, to: Block) -> Edge {
        self.edges.push(EdgeData { from, to, is_claim: true })
    }

    pub fn create_inst(&mut self, data: InstData) -> Inst {
        let result = data.result;
        let inst = self.insts.push(data);
        self.insts[inst].block = None.into();
        if let Some(result) = result.expand() {
            self.values[result].def = Def::Inst(inst);
        }
        inst
    }

    /// For a reader that learns late what an instruction may do.
    pub fn add_effects(&mut self, inst: Inst, effects: Effects) {
        self.insts[inst].effects |= effects;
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

    /// A value of `model`'s type and variable, named `model.suffix`.
    pub fn create_value_like(&mut self, model: Value, suffix: &str) -> Value {
        let (name, ty) = (self[model].name.clone(), self[model].ty.clone());
        let value = self.create_value_after(&name, suffix, ty);
        self.share_variable(value, model);
        value
    }

    /// A value named `stem.suffix`, or `suffix` alone if there is no stem.
    pub fn create_value_after(&mut self, stem: &Name, suffix: &str, ty: Type) -> Value {
        let dot = self.separator;
        let name = self.name_table().unique(stem.with_suffix("v", dot, suffix), dot);
        self.create_value(name, ty, Def::Pending)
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
        let dot = self.separator;
        let wanted = self[block].name.with_suffix("bb", dot, suffix);
        self.name_table().unique(wanted, dot)
    }

    pub fn is_name_free(&mut self, name: &str) -> bool {
        !self.name_table().is_taken(name)
    }

    /// A new instruction counts as coming from the same place in the source as `model`.
    pub fn take_source_from(&mut self, inst: Inst, model: Inst) {
        self.insts[inst].source_offset = self[model].source_offset;
        self.insts[inst].location = self[model].location;
    }

    /// Whether the name `block.suffix` is in use.
    pub fn is_suffix_taken(&mut self, block: Block, suffix: &str) -> bool {
        let wanted = self[block].name.with_suffix("bb", self.separator, suffix);
        self.name_table().is_taken(&wanted)
    }

    fn name_table(&mut self) -> &mut NameTable {
        let table = self.names.take().unwrap_or_else(|| {
            let mut table = NameTable::default();
            for block in self.blocks() {
                table.set_taken(&self[block].name, true);
            }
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

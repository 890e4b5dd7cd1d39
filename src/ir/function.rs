//! A function, and the questions that it can answer.

use std::ops::Index;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap};

use super::edit::Journal;
use super::name::NameTable;
use super::pool::ConstantPool;
use super::*;

/// Arenas only grow. What is removed stays in its arena, detached, so that ids stay valid in every
/// step of a trace. Only shared references to the data are handed out: changes go through edits.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    /// The id by which the source refers to it, if that is not its name.
    pub id: Name,
    /// What stands between a name and its suffix.
    pub separator: char,
    pub params: Vec<Param>,
    pub return_type: Type,
    /// The values that loads and calls promise to yield. A copy has its original's.
    pub ranges: Map<Value, ValueRange>,
    pub lines: Lines,
    /// No other module can call it, so an optimizer may drop it.
    pub is_private: bool,
    /// A sanitizer will watch its loads, and would report one that the program did not ask for.
    pub is_sanitized: bool,
    /// It is undefined for any of its loops to run for ever with no effect.
    pub must_progress: bool,
    /// The loop hints that say so of one loop.
    pub progress_hints: Vec<Value>,
    /// A value for each global that the function names, if only within a constant expression.
    pub globals: Map<Name, Value>,
    /// None unless it was written in C.
    pub variables: Option<Box<Variables>>,
    /// None unless a compiler has given it debug information.
    pub debug: Option<Box<DebugInfo>>,
    /// None unless it is shown beside an earlier version that another compiler made it from.
    pub lineage: Option<Box<Lineage>>,
    pub(super) blocks: PrimaryMap<Block, BlockData>,
    pub(super) insts: PrimaryMap<Inst, InstData>,
    pub(super) values: PrimaryMap<Value, ValueData>,
    pub(super) edges: PrimaryMap<Edge, EdgeData>,
    pub(super) scopes: PrimaryMap<Scope, ScopeData>,
    pub(super) replicas: PrimaryMap<Replica, ReplicaData>,
    pub(super) first_block: PackedOption<Block>,
    pub(super) inst_count: usize,
    pub(super) texts: String,
    pub(super) constants: ConstantPool,
    /// Built when a transform first needs a fresh name; most functions never do.
    pub(super) names: Option<NameTable>,
    pub(super) journal: Journal,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub value: Value,
    pub attributes: ParamAttributes,
}

/// What callers promise about an argument.
#[derive(Clone, Debug, Default)]
pub struct ParamAttributes {
    /// No other pointer leads to the memory that the function touches through this one.
    pub is_unaliased: bool,
    pub is_never_poison: bool,
    pub is_never_null: bool,
    /// It is a small integer that fills its register with zeros.
    pub is_zero_extended: bool,
    /// The function keeps no copy of it.
    pub is_never_captured: bool,
    pub alignment: u64,
    /// How many bytes can be read from it.
    pub readable_bytes: u64,
    pub range: Option<ValueRange>,
    /// The function gets its own copy of the object, of this type, that the argument points to.
    pub by_value: Option<Type>,
}

/// The first allowed value, and the one after the last. It may wrap around.
#[derive(Clone, Copy, Debug)]
pub struct ValueRange(pub u128, pub u128);

impl ValueRange {
    pub fn contains(self, bits: u128) -> bool {
        bits.wrapping_sub(self.0) < self.1.wrapping_sub(self.0)
    }
}

macro_rules! index_by {
    ($($id:ty => $arena:ident: $data:ty),*) => {$(
        impl Index<$id> for Function {
            type Output = $data;
            fn index(&self, id: $id) -> &$data {
                &self.$arena[id]
            }
        }
    )*};
}

index_by!(
    Block => blocks: BlockData,
    Inst => insts: InstData,
    Value => values: ValueData,
    Edge => edges: EdgeData,
    Scope => scopes: ScopeData,
    Replica => replicas: ReplicaData
);

impl Index<Text> for Function {
    type Output = str;
    fn index(&self, text: Text) -> &str {
        &self.texts[text.start as usize..text.end as usize]
    }
}

impl Function {
    pub fn new(name: Name, return_type: Type) -> Self {
        Self {
            name,
            id: Name::None,
            separator: '.',
            params: Vec::new(),
            return_type,
            ranges: Map::default(),
            lines: Lines::default(),
            is_private: false,
            is_sanitized: false,
            must_progress: false,
            progress_hints: Vec::new(),
            globals: Map::default(),
            variables: None,
            debug: None,
            lineage: None,
            blocks: PrimaryMap::new(),
            insts: PrimaryMap::new(),
            values: PrimaryMap::new(),
            edges: PrimaryMap::new(),
            scopes: PrimaryMap::new(),
            replicas: PrimaryMap::new(),
            first_block: None.into(),
            inst_count: 0,
            texts: String::new(),
            constants: ConstantPool::default(),
            names: None,
            journal: Journal::default(),
        }
    }

    pub fn entry(&self) -> Block {
        self.first_block.expect("readers reject functions without blocks")
    }

    pub fn is_spelled(&self, typed: &str) -> bool {
        self.name.is_spelled(typed) || self.id.is_spelled(typed)
    }

    /// The line of the source that `inst`, or its original, came from. None if a transform made it.
    /// With debug information, the source is the file that the compiler read.
    pub fn line_of(&self, inst: Inst) -> Option<u32> {
        if self.debug.is_some() {
            return self[inst].location.map(Location::line);
        }
        Some(self[inst].source_offset)
            .filter(|&offset| offset != 0)
            .map(|offset| self.lines.line_at(offset))
    }

    /// For a reader whose text was made from the real source.
    pub fn relocate(&mut self, offset_in_source: impl Fn(u32) -> u32) {
        for data in self.insts.values_mut() {
            data.source_offset = offset_in_source(data.source_offset);
        }
    }

    /// One more than the highest block id.
    pub fn block_ids_used(&self) -> usize {
        self.blocks.len()
    }

    /// The blocks made since there were `count`, attached or not.
    pub fn blocks_since(&self, count: usize) -> impl Iterator<Item = Block> + use<> {
        (count..self.blocks.len()).map(Block::new)
    }

    /// The attached blocks, in the order in which they are printed.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        std::iter::successors(self.first_block.expand(), |&block| self[block].next.expand())
    }

    /// Those of `blocks` that are printed before `home`. It looks no further than the furthest of them.
    pub fn blocks_above(&self, home: Block, mut blocks: Set<Block>) -> Set<Block> {
        let (mut up, mut down) = (self[home].previous.expand(), Some(home));
        let mut above = Set::default();
        while let Some(higher) = up.filter(|_| !blocks.is_empty()) {
            above.extend(blocks.take(&higher));
            up = self[higher].previous.expand();
            if let Some(lower) = down {
                blocks.remove(&lower);
                down = self[lower].next.expand();
            }
        }
        above
    }

    pub fn block_set(&self, blocks: &[Block]) -> BlockSet {
        let mut set = BlockSet::with_capacity(self.block_ids_used());
        set.extend(blocks.iter().copied());
        set
    }

    pub fn block_before(&self, block: Block) -> Option<Block> {
        self[block].previous.expand()
    }

    pub fn replicas(&self) -> impl Iterator<Item = Replica> + use<> {
        self.replicas.keys()
    }

    /// One more than the highest value id.
    pub fn value_ids_used(&self) -> usize {
        self.values.len()
    }

    /// How many instructions are attached.
    pub fn inst_count(&self) -> usize {
        self.inst_count
    }

    /// The attached instructions, in the order in which they are printed.
    pub fn insts(&self) -> impl Iterator<Item = Inst> {
        self.blocks().flat_map(|block| self[block].insts.iter().copied())
    }

    pub fn insts_in<'a>(&'a self, blocks: &'a [Block]) -> impl Iterator<Item = Inst> + 'a {
        blocks.iter().flat_map(|&block| self[block].insts.iter().copied())
    }

    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self[block].insts.last().copied().filter(|&inst| self[inst].opcode.is_terminator())
    }

    pub fn outgoing(&self, block: Block) -> &[Edge] {
        self.terminator(block).map_or(&[], |inst| &self[inst].edges)
    }

    pub fn ends_in(&self, block: Block, opcode: Opcode) -> bool {
        self.terminator(block).is_some_and(|inst| self[inst].opcode == opcode)
    }

    /// The instruction that makes `block` the header of a structured construct.
    pub fn merge_inst(&self, block: Block) -> Option<Inst> {
        self[block].insts.iter().copied().nth_back(1).filter(|&inst| self[inst].opcode.is_merge())
    }

    /// A header's edge to its merge block, and for a loop the one to its continue target.
    pub fn claims_of(&self, header: Block) -> &[Edge] {
        self.merge_inst(header).map_or(&[], |inst| &self[inst].edges)
    }

    pub fn merge_block(&self, header: Block) -> Option<Block> {
        self.claims_of(header).first().map(|&edge| self[edge].to)
    }

    pub fn continue_target(&self, header: Block) -> Option<Block> {
        self.claims_of(header).get(1).map(|&edge| self[edge].to)
    }

    /// The place for new instructions at the end of `block`.
    pub fn end_of(&self, block: Block) -> usize {
        let closing = [self.merge_inst(block), self.terminator(block)];
        self[block].insts.len() - closing.iter().flatten().count()
    }

    pub fn index_of(&self, inst: Inst) -> usize {
        let index = self[self.block_of(inst)].insts.iter().position(|&other| other == inst);
        index.expect("an instruction is listed in its block")
    }

    /// One item per edge, so a block may come twice.
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> {
        self.outgoing(block).iter().map(|&edge| self[edge].to)
    }

    /// One item per edge, so a block may come twice.
    pub fn predecessors(&self, block: Block) -> impl Iterator<Item = Block> {
        self[block].incoming.iter().map(|&edge| self[edge].from)
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self[block].insts.iter().copied().take_while(|&inst| self[inst].is_phi())
    }

    /// The value of an instruction that is known to have one, such as a phi.
    pub fn result(&self, inst: Inst) -> Value {
        self[inst].result.expect("the instruction has a result")
    }

    /// The block of an instruction that is known to be attached, such as a value's user.
    pub fn block_of(&self, inst: Inst) -> Block {
        self[inst].block.expect("the instruction is attached")
    }

    pub fn defining_inst(&self, value: Value) -> Option<Inst> {
        match self[value].def {
            Def::Inst(inst) => Some(inst),
            _ => None,
        }
    }

    pub fn defining_block(&self, value: Value) -> Option<Block> {
        self[self.defining_inst(value)?].block.expand()
    }

    pub fn constant(&self, value: Value) -> Option<&Constant> {
        match &self[value].def {
            Def::Constant(literal) => Some(&literal.constant),
            _ => None,
        }
    }

    /// The bits of an integer constant.
    pub fn int(&self, value: Value) -> Option<u128> {
        match (self.constant(value)?, self[value].ty.int_bits()?) {
            (&Constant::Int(bits), ..=128) => Some(bits),
            (Constant::Zero, ..=128) => Some(0),
            _ => None,
        }
    }

    /// Whether they are one value, or two spellings of one number of one width.
    pub fn are_same(&self, a: Value, b: Value) -> bool {
        let number = |value: Value| self.int(value).zip(self[value].ty.int_bits());
        a == b || number(a).is_some() && number(a) == number(b)
    }

    /// The argument operand at `index`, of an instruction that is known to have it.
    pub fn argument(&self, inst: Inst, index: usize) -> Value {
        self[inst].operands[index].value
    }

    /// The address of a load or a store, and the type that it moves.
    pub fn access(&self, inst: Inst) -> Option<(Value, &Type)> {
        match self[inst].opcode {
            Opcode::Load => Some((self.argument(inst, 0), &self[self.result(inst)].ty)),
            Opcode::Store => Some((self.argument(inst, 1), &self[self.argument(inst, 0)].ty)),
            _ => None,
        }
    }

    /// Whether it is the address of a local variable.
    pub fn is_slot(&self, address: Value) -> bool {
        self.defining_inst(address)
            .is_some_and(|inst| matches!(self[inst].opcode, Opcode::Alloca(_)))
    }

    /// The edge that a branch or a switch takes if its condition is `number`.
    pub fn edge_taken(&self, inst: Inst, number: u128) -> Option<Edge> {
        let data = &self[inst];
        let case = || data.arguments().skip(1).position(|case| self.int(case) == Some(number));
        match data.opcode {
            Opcode::Branch => Some(data.edge_if(number != 0)),
            Opcode::Switch => Some(data.edges[case().map_or(0, |index| index + 1)]),
            _ => None,
        }
    }

    /// What a load or a call promises to yield. One that also stands for another promises nothing.
    pub fn range_of(&self, value: Value) -> Option<ValueRange> {
        let inst = self.defining_inst(value).filter(|_| !self.ranges.is_empty())?;
        let range = self.ranges.get(&self.root_value(value)).copied();
        range.filter(|_| !self[inst].flags.contains(Flags::MERGED))
    }

    pub fn param_attributes(&self, value: Value) -> Option<&ParamAttributes> {
        self.params.iter().find(|param| param.value == value).map(|param| &param.attributes)
    }

    /// The function that a call names.
    pub fn callee(&self, inst: Inst) -> Option<&Name> {
        let is_call = matches!(self[inst].opcode, Opcode::Call | Opcode::Invoke);
        match self.constant(self[inst].arguments().next().filter(|_| is_call)?)? {
            Constant::Global(name) => Some(name),
            _ => None,
        }
    }

    pub fn scopes_in(&self, list: Value) -> &[Scope] {
        match &self[list].def {
            Def::Scopes(list) => &list.scopes,
            _ => &[],
        }
    }

    /// Every operand slot that holds `value`.
    pub fn uses(&self, value: Value) -> impl Iterator<Item = (Inst, usize)> {
        self[value].users.chunk_by(|a, b| a == b).flat_map(move |run| {
            let slots = self[run[0]].operands.iter().enumerate();
            slots.filter(move |(_, operand)| operand.value == value).map(|(slot, _)| (run[0], slot))
        })
    }

    /// Where an operand is read. A phi reads each input at the end of that input's predecessor.
    pub fn use_block(&self, inst: Inst, slot: usize) -> Block {
        match self[inst].operands[slot].role {
            Role::Input(edge) => self[edge].from,
            _ => self.block_of(inst),
        }
    }

    /// The one value that a phi can yield, if all its inputs are that value or the phi itself.
    pub fn sole_input(&self, phi: Inst) -> Option<Value> {
        let itself = self.result(phi);
        let mut inputs =
            self[phi].inputs().map(|(_, value)| value).filter(|&value| value != itself);
        let first = inputs.next()?;
        inputs.all(|value| self.are_same(value, first)).then_some(first)
    }

    /// Follows copies of copies back to the block that the first was made from.
    pub fn root_block(&self, mut block: Block) -> Block {
        while let Some(origin) = self[block].origin {
            block = origin.original;
        }
        block
    }

    /// Follows copies of copies back to the value that the first was made from.
    pub fn root_value(&self, mut value: Value) -> Value {
        while let Some(origin) = self[value].origin {
            value = origin.original;
        }
        value
    }
}

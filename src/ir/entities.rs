//! The ids that name the parts of a function, and the data behind each.

use compact_str::CompactString;
use cranelift_entity::entity_impl;
use cranelift_entity::packed_option::PackedOption;
use smallvec::SmallVec;

use super::{Constant, Effects, Flags, Location, Name, Opcode, Type};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name, $prefix);
    };
}

id!(Block, "b");
id!(Inst, "i");
id!(Value, "v");
id!(
    /// One successor slot of a terminator. Two switch cases with one target are two edges, and an
    /// edge keeps its id when it is sent somewhere else.
    Edge,
    "e"
);
id!(
    /// One copy of a set of blocks.
    Replica,
    "copy"
);
id!(
    /// An alias scope: a set of memory accesses that others promise not to overlap.
    Scope,
    "scope"
);

/// What something was copied from, and as part of which copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin<T> {
    pub original: T,
    pub replica: Replica,
}

/// A piece of source text that a function keeps for its language to print.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Text {
    pub(super) start: u32,
    pub(super) end: u32,
}

#[derive(Clone, Debug)]
pub struct BlockData {
    pub name: Name,
    pub insts: SmallVec<[Inst; 6]>,
    /// Sorted by id, so that undoing an edit restores the order too.
    pub incoming: SmallVec<[Edge; 4]>,
    /// The edges that name it as a merge block or a continue target. Sorted too.
    pub claims: SmallVec<[Edge; 4]>,
    pub origin: Option<Origin<Block>>,
    /// The program holds this block's address as a value.
    pub is_address_taken: bool,
    pub is_attached: bool,
    pub(super) previous: PackedOption<Block>,
    pub(super) next: PackedOption<Block>,
}

#[derive(Clone, Copy, Debug)]
pub struct EdgeData {
    pub from: Block,
    pub to: Block,
    /// It belongs to a merge instruction. Control never takes it.
    pub is_claim: bool,
}

#[derive(Clone, Debug)]
pub struct InstData {
    pub opcode: Opcode,
    pub flags: Flags,
    pub effects: Effects,
    /// Of an access or a variable, as a power of two, if the source states it.
    pub alignment: Option<u8>,
    pub operands: SmallVec<[Operand; 2]>,
    pub edges: SmallVec<[Edge; 2]>,
    pub result: PackedOption<Value>,
    /// The source text around the operands. Empty when a transform made the instruction.
    pub text: Text,
    /// Where the instruction, or its original, starts in the source.
    pub source_offset: u32,
    /// Where debug information says that it comes from.
    pub location: Option<Location>,
    /// The copy that it was made for, which its block need not be part of any more.
    pub replica: PackedOption<Replica>,
    /// None while the instruction is not part of the function.
    pub block: PackedOption<Block>,
}

impl InstData {
    pub fn new(opcode: Opcode) -> Self {
        let effects = match opcode {
            Opcode::Load => Effects::READS,
            Opcode::Store => Effects::WRITES,
            Opcode::Call | Opcode::Invoke => Effects::UNKNOWN,
            _ => Effects::empty(),
        };
        Self {
            opcode,
            flags: Flags::empty(),
            effects,
            alignment: None,
            operands: SmallVec::new(),
            edges: SmallVec::new(),
            result: None.into(),
            text: Text::default(),
            source_offset: 0,
            location: None,
            replica: None.into(),
            block: None.into(),
        }
    }

    pub fn with_arguments(mut self, values: &[Value]) -> Self {
        self.operands.extend(values.iter().map(|&value| Operand { value, role: Role::Argument }));
        self
    }

    pub fn with_edges(mut self, edges: &[Edge]) -> Self {
        self.edges.extend_from_slice(edges);
        self
    }

    pub fn with_result(mut self, result: Value) -> Self {
        self.result = result.into();
        self
    }

    /// The edge that a branch takes if its condition is this.
    pub fn edge_if(&self, condition: bool) -> Edge {
        if condition { self.edges[0] } else { self.edges[1] }
    }

    pub fn is_phi(&self) -> bool {
        matches!(self.opcode, Opcode::Phi)
    }

    /// The operands that the opcode computes with.
    pub fn arguments(&self) -> impl Iterator<Item = Value> {
        self.operands
            .iter()
            .filter(|operand| operand.role == Role::Argument)
            .map(|operand| operand.value)
    }

    /// A phi's inputs.
    pub fn inputs(&self) -> impl DoubleEndedIterator<Item = (Edge, Value)> {
        self.operands.iter().filter_map(|operand| match operand.role {
            Role::Input(edge) => Some((edge, operand.value)),
            _ => None,
        })
    }

    /// Each index of a C access that must stay within its array, with that array's length.
    pub fn subscripts(&self) -> impl Iterator<Item = (Value, Value)> {
        let pairs = self.operands.windows(2).filter(|pair| pair[0].role == Role::Subscript);
        pairs.map(|pair| (pair[0].value, pair[1].value))
    }

    pub fn slot_with(&self, role: Role) -> Option<usize> {
        self.operands.iter().position(|operand| operand.role == role)
    }

    pub fn operand_with(&self, role: Role) -> Option<Value> {
        self.slot_with(role).map(|slot| self.operands[slot].value)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    pub value: Value,
    pub role: Role,
}

/// Why an instruction holds an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Argument,
    /// What a phi yields when control arrives over this edge.
    Input(Edge),
    /// State that a call keeps for the runtime, such as a `"deopt"` frame. It is a real use.
    Environment,
    /// Named for a debugger. It is remapped, but never causes a phi.
    Debug,
    /// The alias scopes that a memory access belongs to.
    InScopes,
    /// The alias scopes whose accesses this one does not overlap.
    OutsideScopes,
    /// Optimization hints, kept on a loop's back edge or its merge instruction.
    LoopHints,
    /// In C, an index on the way to an access. It is at least 0, and less than the next operand.
    Subscript,
    /// The length of the array that the operand before this one indexes.
    Length,
    /// What a new variable holds.
    Initializer,
}

#[derive(Clone, Debug)]
pub struct ValueData {
    pub name: Name,
    pub ty: Type,
    pub def: Def,
    /// One entry per operand slot, sorted by id. Not kept for constants.
    pub users: SmallVec<[Inst; 4]>,
    pub origin: Option<Origin<Value>>,
}

/// Where a value comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Def {
    Inst(Inst),
    Param,
    Constant(Box<Literal>),
    Scopes(Box<ScopeList>),
    /// Mentioned, but its instruction does not exist yet.
    Pending,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Literal {
    pub constant: Constant,
    /// Empty when it is to be written in the usual way.
    pub text: Text,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ScopeList {
    pub scopes: Vec<Scope>,
    /// Empty when a transform made the list.
    pub text: Text,
}

#[derive(Clone, Debug)]
pub struct ScopeData {
    /// How the source names this scope, or the one that it is a copy of.
    pub text: Text,
    pub domain: Domain,
    pub origin: Option<Origin<Scope>>,
    /// The scope lists that hold it.
    pub lists: Vec<Value>,
}

/// Only the scopes of one domain say anything about each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Domain {
    /// How the source names it.
    Read(Text),
    /// A run-time check for overlap guards this copy.
    Checked(Replica),
}

#[derive(Clone, Debug)]
pub struct ReplicaData {
    /// The suffix of its names, such as `peel1`.
    pub tag: CompactString,
    pub blocks: Vec<Block>,
}

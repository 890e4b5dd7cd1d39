//! What an instruction does.

use bitflags::bitflags;

use super::{Change, Type};

/// The comments give the order of the argument operands and of the outgoing edges.
#[derive(Clone, Debug, PartialEq)]
pub enum Opcode {
    /// One input per incoming edge.
    Phi,
    Jump,
    /// Condition. Edges: true, false.
    Branch,
    /// Selector, case constants. Edges: default, cases.
    Switch,
    /// Address. Edges: every block that it may name.
    IndirectBranch,
    /// Callee, arguments. Edges: normal, unwind. The result exists only on the normal edge.
    Invoke,
    Return,
    Unreachable,
    /// A terminator that the core does not model.
    OpaqueTerminator,
    /// Stands before a header's terminator. Claims: the block where its arms meet again.
    SelectionMerge,
    /// Stands before a loop header's terminator. Claims: the merge block, the continue target.
    LoopMerge,
    Binary(BinaryOp),
    FloatBinary(FloatOp),
    FloatNegate,
    Compare(Predicate),
    FloatCompare(Orderings),
    Cast(CastOp),
    /// Condition, value if true, value if false.
    Select,
    Freeze,
    /// Optionally, how many of the type to allocate.
    Alloca(Type),
    /// Address.
    Load,
    /// Value, address.
    Store,
    /// Base address, then indices into an array of the type.
    ElementAddress(Type),
    /// The address of an object of the type, then indices into that object.
    MemberAddress(Type),
    /// The address of a struct of the type, whose last member is an array of unstated length.
    ArrayLength(Type),
    /// Callee, arguments.
    Call,
    /// Aggregate, constant indices.
    ExtractValue,
    /// Aggregate, new member, constant indices.
    InsertValue,
    /// Vector, index.
    ExtractElement,
    /// Vector, new element, index.
    InsertElement,
    /// Two vectors, mask.
    Shuffle,
    /// Tells a debugger where a variable lives; it has no effect on the program.
    Debug,
    /// Begins a new instance of the alias scopes in its operand.
    DeclareScopes,
    /// An instruction that the core does not model.
    Opaque,
}

impl Opcode {
    pub fn is_merge(&self) -> bool {
        matches!(self, Opcode::SelectionMerge | Opcode::LoopMerge)
    }

    pub fn is_terminator(&self) -> bool {
        use Opcode::*;
        matches!(
            self,
            Jump | Branch
                | Switch
                | IndirectBranch
                | Invoke
                | Return
                | Unreachable
                | OpaqueTerminator
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UnsignedDiv,
    SignedDiv,
    UnsignedRem,
    SignedRem,
    ShiftLeft,
    LogicalShiftRight,
    ArithmeticShiftRight,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatOp {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
}

/// An integer comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Predicate {
    pub accepts: Orderings,
    pub signed: bool,
}

impl Predicate {
    pub const EQUAL: Self = Self::unsigned(Orderings::EQUAL);
    pub const NOT_EQUAL: Self = Self::unsigned(Orderings::LESS.union(Orderings::GREATER));
    pub const BELOW: Self = Self::unsigned(Orderings::LESS);
    pub const AT_LEAST: Self = Self::unsigned(Orderings::GREATER.union(Orderings::EQUAL));

    const fn unsigned(accepts: Orderings) -> Self {
        Self { accepts, signed: false }
    }

    pub fn negated(self) -> Self {
        Self { accepts: !(self.accepts | Orderings::UNORDERED), ..self }
    }

    /// The same comparison with its operands exchanged.
    pub fn swapped(self) -> Self {
        let flip = if self.is_equality() { Orderings::empty() } else { Self::NOT_EQUAL.accepts };
        Self { accepts: self.accepts ^ flip, ..self }
    }

    pub fn is_strict(self) -> bool {
        !self.accepts.contains(Orderings::EQUAL)
    }

    /// Whether it is `==` or `!=`.
    pub fn is_equality(self) -> bool {
        self.accepts.contains(Orderings::LESS) == self.accepts.contains(Orderings::GREATER)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastOp {
    Truncate,
    ZeroExtend,
    SignExtend,
    FloatResize,
    FloatToUnsigned,
    FloatToSigned,
    UnsignedToFloat,
    SignedToFloat,
    PointerToInt,
    IntToPointer,
    Bitcast,
    AddressSpace,
}

bitflags! {
    /// The outcomes for which a comparison is true: `<=` is `LESS | EQUAL`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Orderings: u8 {
        const EQUAL = 1;
        const GREATER = 1 << 1;
        const LESS = 1 << 2;
        /// An operand is NaN.
        const UNORDERED = 1 << 3;
    }

    /// Promises about an instruction's operands, and other facts. A broken promise gives poison.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u32 {
        const NO_SIGNED_WRAP = 1;
        const NO_UNSIGNED_WRAP = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NON_NEGATIVE = 1 << 4;
        const SAME_SIGN = 1 << 5;
        const IN_BOUNDS = 1 << 6;
        const NO_NAN = 1 << 7;
        const NO_INFINITY = 1 << 8;
        // These are licences, not promises: the result need not be the exactly rounded one.
        const MAY_REASSOCIATE = 1 << 9;
        const NO_SIGNED_ZEROS = 1 << 10;
        const MAY_USE_RECIPROCAL = 1 << 11;
        const MAY_CONTRACT = 1 << 12;
        const MAY_APPROXIMATE_FUNCTIONS = 1 << 13;
        const APPROXIMATE = 0b11111 << 9;
        const FAST_MATH = Self::NO_NAN.bits() | Self::NO_INFINITY.bits() | Self::APPROXIMATE.bits();
        /// All of the above.
        const PROMISES = (1 << 14) - 1;
        /// A call that begins or ends a variable's lifetime.
        const MARKS_LIFETIME = 1 << 14;
        /// A call that writes nothing through its arguments.
        const SPARES_ARGUMENTS = 1 << 15;
        /// A call that writes nothing that the program can see, other than through its arguments.
        const SPARES_OTHER_MEMORY = 1 << 16;
        /// A call, or an instruction that the core does not model, that is harmless on any operands.
        const SPECULATABLE = 1 << 17;
        /// Its result is never poison or `undef`: that would be undefined behaviour.
        const WELL_DEFINED = 1 << 18;
        /// A call that frees no memory.
        const FREES_NOTHING = 1 << 19;
        /// A call that does nothing if its first argument is true, and otherwise never returns.
        const GUARDS = 1 << 20;
        /// Some operands make it undefined behaviour, though its opcode alone does not say so.
        const PARTIAL = 1 << 21;
        /// It was moved to where the program would not have run it, and has lost some promises.
        const SPECULATED = 1 << 22;
        /// It also stands for another instruction, and has lost some promises.
        const MERGED = 1 << 23;
        /// It has a promise that no other instruction can make in its place.
        const UNMERGEABLE = 1 << 24;
        /// No convergent operation may come before it in its block.
        const LEADS_CONVERGENT = 1 << 25;
        /// An access that the world outside can see.
        const VOLATILE = 1 << 26;
        /// A call that reads nothing that the program can see, other than through its arguments.
        const READS_ONLY_ARGUMENTS = 1 << 27;
        /// C wrote it in a way that the opcode does not tell: a shift of a signed number, a difference of
        /// pointers, an unsigned index, a test for zero with no operator, or the condition of a loop.
        const AS_WRITTEN = 1 << 28;
        /// It is part of a C subscript, and so stays within its row.
        const IN_ROW = 1 << 29;
    }

    /// What an instruction may do besides computing its result.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Effects: u8 {
        const READS = 1;
        const WRITES = 1 << 1;
        /// It may throw, exit or never finish.
        const MAY_NOT_RETURN = 1 << 2;
        /// Threads that run together must reach it together.
        const CONVERGENT = 1 << 3;
        /// The program may hold only one copy of it.
        const NO_DUPLICATE = 1 << 4;
        /// Its result may be used only in its own block.
        const PINNED = 1 << 5;
        /// Its result depends on the thread, which may change wherever a coroutine suspends.
        const ASKS_THREAD = 1 << 6;
        const UNKNOWN = Self::READS.bits() | Self::WRITES.bits() | Self::MAY_NOT_RETURN.bits();
    }
}

impl Flags {
    /// What transforms have done to the instruction.
    pub fn changes(self) -> impl Iterator<Item = Change> + Clone {
        let marks = [(Self::SPECULATED, Change::Speculate), (Self::MERGED, Change::Merge)];
        marks.into_iter().filter(move |&(mark, _)| self.contains(mark)).map(|(_, change)| change)
    }
}

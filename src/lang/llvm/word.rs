//! The keywords and punctuation marks that the grammar turns on. The lexer looks each up once.

macro_rules! words {
    ($($word:ident = $text:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Word {
            $($word,)*
            /// Any other token.
            Other,
        }

        impl Word {
            pub const ALL: &[Self] = &[$(Self::$word),*];

            pub const fn text(self) -> &'static str {
                match self {
                    $(Self::$word => $text,)*
                    Self::Other => "",
                }
            }
        }
    };
}

words! {
    // Punctuation.
    Comma = ",", Equals = "=", OpenParen = "(", CloseParen = ")", OpenBracket = "[",
    CloseBracket = "]", OpenBrace = "{", CloseBrace = "}", OpenAngle = "<", CloseAngle = ">",
    Star = "*", Bang = "!", Caret = "^",
    // Instructions.
    Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem",
    SRem = "srem", Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
    FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem", FNeg = "fneg",
    ICmp = "icmp", FCmp = "fcmp", Trunc = "trunc", ZExt = "zext", SExt = "sext",
    FpTrunc = "fptrunc", FpExt = "fpext", FpToUi = "fptoui", FpToSi = "fptosi", UiToFp = "uitofp",
    SiToFp = "sitofp", PtrToInt = "ptrtoint", PtrToAddr = "ptrtoaddr", IntToPtr = "inttoptr",
    Bitcast = "bitcast", AddrSpaceCast = "addrspacecast", Select = "select", Freeze = "freeze",
    Phi = "phi", Alloca = "alloca", Load = "load", Store = "store", GetElementPtr = "getelementptr",
    Fence = "fence", CmpXchg = "cmpxchg", AtomicRmw = "atomicrmw", VaArg = "va_arg",
    ExtractValue = "extractvalue", InsertValue = "insertvalue", ExtractElement = "extractelement",
    InsertElement = "insertelement", ShuffleVector = "shufflevector", Call = "call", Tail = "tail",
    MustTail = "musttail", NoTail = "notail", Invoke = "invoke", CallBr = "callbr",
    LandingPad = "landingpad", CatchPad = "catchpad", CleanupPad = "cleanuppad", Ret = "ret",
    Br = "br", Switch = "switch", IndirectBr = "indirectbr", Resume = "resume",
    Unreachable = "unreachable", CatchSwitch = "catchswitch", CatchRet = "catchret",
    CleanupRet = "cleanupret",
    // Flags.
    Nsw = "nsw", Nusw = "nusw", Nuw = "nuw", Exact = "exact", Disjoint = "disjoint", Nneg = "nneg",
    Samesign = "samesign", Inbounds = "inbounds", Nnan = "nnan", Ninf = "ninf", Fast = "fast",
    Nsz = "nsz", Arcp = "arcp", Contract = "contract", Afn = "afn", Reassoc = "reassoc",
    // Types.
    Void = "void", Ptr = "ptr", I1 = "i1", I8 = "i8", I16 = "i16", I32 = "i32", I64 = "i64",
    Half = "half", Bfloat = "bfloat", Float = "float", Double = "double", X86Fp80 = "x86_fp80",
    Fp128 = "fp128", PpcFp128 = "ppc_fp128", Token = "token", Label = "label",
    Metadata = "metadata", X86Mmx = "x86_mmx", X86Amx = "x86_amx", Target = "target",
    Addrspace = "addrspace", Vscale = "vscale", X = "x", Ellipsis = "...",
    // Constants.
    True = "true", False = "false", Null = "null", None = "none", Undef = "undef",
    Poison = "poison", C = "c", Asm = "asm", ZeroInitializer = "zeroinitializer", Splat = "splat",
    BlockAddress = "blockaddress", Ptrauth = "ptrauth", DsoLocalEquivalent = "dso_local_equivalent",
    NoCfi = "no_cfi", Inrange = "inrange",
    // Within instructions.
    To = "to", Of = "of", From = "from", Within = "within", Unwind = "unwind", Caller = "caller",
    Cleanup = "cleanup", Catch = "catch", Filter = "filter", Align = "align", Atomic = "atomic",
    Weak = "weak", Volatile = "volatile", Syncscope = "syncscope", Unordered = "unordered",
    Monotonic = "monotonic", Acquire = "acquire", Release = "release", AcqRel = "acq_rel",
    SeqCst = "seq_cst", Inalloca = "inalloca", Swifterror = "swifterror", Distinct = "distinct",
    // Attributes of parameters.
    Nocapture = "nocapture", Captures = "captures", Noalias = "noalias", Noundef = "noundef",
    Nonnull = "nonnull", Sret = "sret", Dereferenceable = "dereferenceable", Byval = "byval",
    Range = "range",
    // Outside functions.
    Define = "define", Declare = "declare", Attributes = "attributes", Module = "module",
    SourceFilename = "source_filename", UseListOrder = "uselistorder",
    UseListOrderBb = "uselistorder_bb", Comdat = "comdat", Type = "type", Opaque = "opaque",
    Datalayout = "datalayout", Triple = "triple", Global = "global", Constant = "constant",
    Alias = "alias", Ifunc = "ifunc", External = "external", ExternWeak = "extern_weak",
    Private = "private", Internal = "internal", ThreadLocal = "thread_local",
}

// These rely on the order above.
impl Word {
    pub fn is_instruction(self) -> bool {
        (Self::Add..=Self::CleanupRet).contains(&self)
    }

    pub fn is_flag(self) -> bool {
        (Self::Nsw..=Self::Reassoc).contains(&self)
    }

    /// Not counting those that begin an instruction too.
    pub fn begins_constant(self) -> bool {
        (Self::True..=Self::NoCfi).contains(&self)
    }

    pub fn is_type(self) -> bool {
        (Self::Void..=Self::Target).contains(&self)
    }
}

/// A hash table, built at compile time. A `match` on the text would be the lexer's largest cost.
static BY_KEY: [(u64, Word); SLOTS] = {
    let (mut table, mut index) = ([(0, Word::Other); SLOTS], 0);
    while index < Word::ALL.len() {
        let key = key_of(Word::ALL[index].text().as_bytes());
        let mut slot = slot_of(key);
        while table[slot].0 != 0 {
            slot = (slot + 1) % SLOTS;
        }
        table[slot] = (key, Word::ALL[index]);
        index += 1;
    }
    table
};
const SLOTS: usize = 1024;

/// The first eight bytes, which are all that most words have.
const fn key_of(text: &[u8]) -> u64 {
    let (mut key, mut index) = (0, 0);
    while index < text.len() && index < 8 {
        key |= (text[index] as u64) << (8 * index);
        index += 1;
    }
    key
}

const fn slot_of(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - SLOTS.ilog2())) as usize
}

impl Word {
    pub fn of(text: &str) -> Self {
        Self::starting(text.as_bytes(), text.len())
    }

    pub fn of_mark(mark: u8) -> Self {
        static BY_MARK: [Word; 256] = {
            let (mut table, mut index) = ([Word::Other; 256], 0);
            while index <= Word::Caret as usize {
                table[Word::ALL[index].text().as_bytes()[0] as usize] = Word::ALL[index];
                index += 1;
            }
            table
        };
        BY_MARK[usize::from(mark)]
    }

    /// The word that the first `length` bytes of `rest` spell.
    #[inline(always)]
    pub fn starting(rest: &[u8], length: usize) -> Self {
        let key = match rest.first_chunk() {
            Some(&eight) if length > 0 => {
                u64::from_le_bytes(eight) & u64::MAX >> (64 - 8 * length.min(8))
            }
            _ => key_of(&rest[..length]),
        };
        let mut slot = slot_of(key);
        loop {
            let (known, word) = BY_KEY[slot];
            let is_whole = || length < 8 || word.text().as_bytes() == &rest[..length];
            if known == key && is_whole() || known == 0 {
                return word;
            }
            slot = (slot + 1) % SLOTS;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Word;

    #[test]
    fn each_word_is_found_by_its_whole_text_alone() {
        for &word in Word::ALL {
            let longer = format!("{}_and_more", word.text());
            assert_eq!(Word::of(word.text()), word);
            assert_eq!(Word::starting(longer.as_bytes(), word.text().len()), word);
            assert_eq!(Word::of(&longer), Word::Other);
        }
        assert_eq!(Word::of("geteleme"), Word::Other);
    }
}

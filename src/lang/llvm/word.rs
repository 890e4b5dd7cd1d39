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

            pub fn of(text: &str) -> Self {
                match text {
                    $($text => Self::$word,)*
                    _ => Self::Other,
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

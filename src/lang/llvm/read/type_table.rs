//! Interns types: a module has one handle for each, so that most comparisons are of two pointers.

use std::sync::LazyLock;

use crate::ir::{FloatKind, Map, Type, TypeKind};
use crate::lang::llvm::lexer::{Kind, NameSpan, Token};
use crate::lang::llvm::spell::spelled;
use crate::lang::llvm::word::Word;

const WIDEST_INT: u32 = 1 << 23;

/// The types that one keyword names, by that keyword.
static BY_WORD: LazyLock<Vec<Option<Type>>> = LazyLock::new(|| {
    let make = |word: Word| Type::lasting(word.text(), kind_of(word, word.text()));
    Word::ALL.iter().map(|&word| word.is_type().then(|| make(word))).collect()
});

#[derive(Clone, Default)]
pub struct TypeTable<'s> {
    by_spelling: Map<String, Type>,
    /// Each named type, with its first mention.
    pub named: Map<NameSpan<'s>, (Type, Token<'s>)>,
    /// The module spells its pointers `i8*`, as LLVM did before version 15.
    pub has_typed_pointers: bool,
}

impl<'s> TypeTable<'s> {
    pub fn intern(&mut self, spelling: &str, kind: TypeKind) -> Type {
        if let Some(known) = self.by_spelling.get(spelling) {
            return known.clone();
        }
        let ty = match Word::of(spelling) {
            word if word.is_type() => self.word(word),
            _ => Type::new(spelling, kind),
        };
        self.by_spelling.insert(spelling.into(), ty.clone());
        ty
    }

    /// The type that a keyword names.
    #[inline]
    pub fn word(&self, word: Word) -> Type {
        BY_WORD[word as usize].clone().expect("the keyword names a type")
    }

    /// The type that one token names: `ptr`, `i7` or `%struct.point`.
    pub fn of_token(&mut self, token: Token<'s>) -> Type {
        match (token.kind, token.word) {
            (Kind::Local, _) => {
                let fresh = |name: &NameSpan| (Type::named(&spelled('%', &name.to_name())), token);
                self.named.entry(token.name_span()).or_insert_with_key(fresh).0.clone()
            }
            (_, Word::Other) => self.intern(token.text, kind_of(Word::Other, token.text)),
            (_, word) => self.word(word),
        }
    }

    pub fn pointer_to(&mut self, pointee: &Type, address_space: u32) -> Type {
        if address_space == 0 && !self.has_typed_pointers {
            return self.word(Word::Ptr);
        }
        let space =
            if address_space == 0 { String::new() } else { format!(" addrspace({address_space})") };
        let spelling = if self.has_typed_pointers && !pointee.spelling().ends_with("ptr") {
            format!("{pointee}{space}*")
        } else {
            format!("ptr{space}")
        };
        self.intern(&spelling, TypeKind::Pointer { address_space })
    }

    pub fn vector(&mut self, element: Type, len: u32, scalable: bool) -> Type {
        let spelling = format!("<{}{len} x {element}>", if scalable { "vscale x " } else { "" });
        self.intern(&spelling, TypeKind::Vector { element, len, scalable })
    }

    /// `element`, with as many lanes as `shape` has if that is a vector.
    pub fn shaped_like(&mut self, shape: &Type, element: Type) -> Type {
        match *shape.kind() {
            TypeKind::Vector { len, scalable, .. } => self.vector(element, len, scalable),
            _ => element,
        }
    }

    pub fn structure(&mut self, fields: Vec<Type>, packed: bool) -> Type {
        let braces =
            if fields.is_empty() { "{}".into() } else { format!("{{ {} }}", joined(&fields)) };
        let spelling = if packed { format!("<{braces}>") } else { braces };
        self.intern(&spelling, TypeKind::Struct { fields, packed })
    }
}

pub fn joined(types: &[Type]) -> String {
    types.iter().map(Type::spelling).collect::<Vec<_>>().join(", ")
}

/// The width of the integer type that `text` names, if it names one.
pub fn int_width(text: &str) -> Option<u32> {
    let bits = text.strip_prefix('i')?.parse().ok()?;
    (1..=WIDEST_INT).contains(&bits).then_some(bits)
}

fn kind_of(word: Word, text: &str) -> TypeKind {
    match word {
        Word::Ptr => TypeKind::Pointer { address_space: 0 },
        Word::Void => TypeKind::Void,
        Word::Half => TypeKind::Float(FloatKind::Half),
        Word::Bfloat => TypeKind::Float(FloatKind::Brain),
        Word::Float => TypeKind::Float(FloatKind::Single),
        Word::Double => TypeKind::Float(FloatKind::Double),
        Word::X86Fp80 => TypeKind::Float(FloatKind::Extended),
        Word::Fp128 => TypeKind::Float(FloatKind::Quad),
        Word::PpcFp128 => TypeKind::Float(FloatKind::DoubleDouble),
        Word::Token => TypeKind::Token,
        _ => int_width(text).map_or(TypeKind::Opaque, |bits| TypeKind::Int { bits }),
    }
}

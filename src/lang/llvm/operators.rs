//! How LLVM spells operators, predicates and flags. The reader and the printer share these tables.

use super::word::Word;
use crate::ir::{BinaryOp, CastOp, Flags, FloatOp, Opcode, Orderings, Predicate};

/// The opcode of an arithmetic or conversion word.
pub fn operator(word: Word) -> Option<Opcode> {
    use Opcode::{Binary, Cast, FloatBinary};
    Some(match word {
        Word::Add => Binary(BinaryOp::Add),
        Word::Sub => Binary(BinaryOp::Sub),
        Word::Mul => Binary(BinaryOp::Mul),
        Word::UDiv => Binary(BinaryOp::UnsignedDiv),
        Word::SDiv => Binary(BinaryOp::SignedDiv),
        Word::URem => Binary(BinaryOp::UnsignedRem),
        Word::SRem => Binary(BinaryOp::SignedRem),
        Word::Shl => Binary(BinaryOp::ShiftLeft),
        Word::LShr => Binary(BinaryOp::LogicalShiftRight),
        Word::AShr => Binary(BinaryOp::ArithmeticShiftRight),
        Word::And => Binary(BinaryOp::And),
        Word::Or => Binary(BinaryOp::Or),
        Word::Xor => Binary(BinaryOp::Xor),
        Word::FAdd => FloatBinary(FloatOp::Add),
        Word::FSub => FloatBinary(FloatOp::Sub),
        Word::FMul => FloatBinary(FloatOp::Mul),
        Word::FDiv => FloatBinary(FloatOp::Div),
        Word::FRem => FloatBinary(FloatOp::Rem),
        Word::Trunc => Cast(CastOp::Truncate),
        Word::ZExt => Cast(CastOp::ZeroExtend),
        Word::SExt => Cast(CastOp::SignExtend),
        Word::FpTrunc | Word::FpExt => Cast(CastOp::FloatResize),
        Word::FpToUi => Cast(CastOp::FloatToUnsigned),
        Word::FpToSi => Cast(CastOp::FloatToSigned),
        Word::UiToFp => Cast(CastOp::UnsignedToFloat),
        Word::SiToFp => Cast(CastOp::SignedToFloat),
        Word::PtrToInt | Word::PtrToAddr => Cast(CastOp::PointerToInt),
        Word::IntToPtr => Cast(CastOp::IntToPointer),
        Word::Bitcast => Cast(CastOp::Bitcast),
        Word::AddrSpaceCast => Cast(CastOp::AddressSpace),
        Word::FNeg => Opcode::FloatNegate,
        Word::Freeze => Opcode::Freeze,
        Word::Select => Opcode::Select,
        Word::ExtractElement => Opcode::ExtractElement,
        Word::InsertElement => Opcode::InsertElement,
        Word::ShuffleVector => Opcode::Shuffle,
        _ => return None,
    })
}

/// The first word that stands for `opcode`.
pub fn operator_word(opcode: &Opcode) -> Option<Word> {
    Word::ALL.iter().copied().find(|&word| operator(word).as_ref() == Some(opcode))
}

const RELATIONS: [(&str, Orderings); 6] = [
    ("eq", Orderings::EQUAL),
    ("ne", Orderings::LESS.union(Orderings::GREATER)),
    ("lt", Orderings::LESS),
    ("le", Orderings::LESS.union(Orderings::EQUAL)),
    ("gt", Orderings::GREATER),
    ("ge", Orderings::GREATER.union(Orderings::EQUAL)),
];

fn relation(text: &str) -> Option<Orderings> {
    RELATIONS.iter().find(|(name, _)| *name == text).map(|&(_, accepts)| accepts)
}

fn relation_name(accepts: Orderings) -> &'static str {
    let found = RELATIONS.iter().find(|&&(_, orderings)| orderings == accepts);
    found.expect("a relation is one of six").0
}

pub fn int_predicate(text: &str) -> Option<Opcode> {
    let (accepts, signed) = match text.split_at_checked(1)? {
        _ if matches!(text, "eq" | "ne") => (relation(text)?, false),
        (sign @ ("s" | "u"), order @ ("lt" | "le" | "gt" | "ge")) => {
            (relation(order)?, sign == "s")
        }
        _ => return None,
    };
    Some(Opcode::Compare(Predicate { accepts, signed }))
}

pub fn float_predicate(text: &str) -> Option<Opcode> {
    Some(Opcode::FloatCompare(match text {
        "false" => Orderings::empty(),
        "true" => Orderings::all(),
        "ord" => !Orderings::UNORDERED,
        "uno" => Orderings::UNORDERED,
        _ if text.starts_with('u') => relation(&text[1..])? | Orderings::UNORDERED,
        _ => relation(text.strip_prefix('o')?)?,
    }))
}

pub fn int_predicate_name(predicate: Predicate) -> String {
    let sign = match predicate.signed {
        _ if predicate.is_equality() => "",
        true => "s",
        false => "u",
    };
    format!("{sign}{}", relation_name(predicate.accepts))
}

pub fn float_predicate_name(accepts: Orderings) -> String {
    let ordered = accepts - Orderings::UNORDERED;
    let accepts_nan = accepts.contains(Orderings::UNORDERED);
    if ordered.is_empty() {
        if accepts_nan { "uno" } else { "false" }.into()
    } else if ordered == !Orderings::UNORDERED {
        if accepts_nan { "true" } else { "ord" }.into()
    } else {
        format!("{}{}", if accepts_nan { 'u' } else { 'o' }, relation_name(ordered))
    }
}

/// In the order in which LLVM prints them.
const FLAGS: [(Word, Flags); 16] = [
    (Word::Inbounds, Flags::IN_BOUNDS),
    (Word::Nusw, Flags::NO_SIGNED_WRAP),
    (Word::Nuw, Flags::NO_UNSIGNED_WRAP),
    (Word::Nsw, Flags::NO_SIGNED_WRAP),
    (Word::Exact, Flags::EXACT),
    (Word::Disjoint, Flags::DISJOINT),
    (Word::Nneg, Flags::NON_NEGATIVE),
    (Word::Samesign, Flags::SAME_SIGN),
    (Word::Fast, Flags::FAST_MATH),
    (Word::Reassoc, Flags::MAY_REASSOCIATE),
    (Word::Nnan, Flags::NO_NAN),
    (Word::Ninf, Flags::NO_INFINITY),
    (Word::Nsz, Flags::NO_SIGNED_ZEROS),
    (Word::Arcp, Flags::MAY_USE_RECIPROCAL),
    (Word::Contract, Flags::MAY_CONTRACT),
    (Word::Afn, Flags::MAY_APPROXIMATE_FUNCTIONS),
];

/// What a word says, if it is a flag.
pub fn flag(word: Word) -> Option<Flags> {
    if !word.is_flag() {
        return None;
    }
    FLAGS.iter().find(|&&(listed, _)| listed == word).map(|&(_, flags)| flags)
}

/// The words that say `flags` of an instruction.
pub fn flag_words(opcode: &Opcode, mut flags: Flags) -> impl Iterator<Item = Word> {
    // An address has a word of its own for signed wrapping.
    let unused = if matches!(opcode, Opcode::ElementAddress(_)) { Word::Nsw } else { Word::Nusw };
    FLAGS.into_iter().filter_map(move |(word, said)| {
        if word == unused || !flags.contains(said) {
            return None;
        }
        flags -= said;
        Some(word)
    })
}

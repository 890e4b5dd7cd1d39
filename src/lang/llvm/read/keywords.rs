//! The words that instructions and constant expressions share.

use super::parser::Parser;
use crate::error::Result;
use crate::ir::{BinaryOp, CastOp, Flags, FloatOp, Opcode, Orderings, Predicate};

/// For suggestions, and to tell where one instruction's attributes end.
pub const INSTRUCTIONS: &str = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub \
    fmul fdiv frem fneg icmp fcmp trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint \
    ptrtoaddr inttoptr bitcast addrspacecast select freeze phi alloca load store getelementptr fence \
    cmpxchg atomicrmw va_arg extractvalue insertvalue extractelement insertelement shufflevector \
    call tail musttail notail invoke callbr landingpad catchpad cleanuppad ret br switch indirectbr \
    resume unreachable catchswitch catchret cleanupret";

/// The opcode of an arithmetic or conversion word.
pub fn operator(word: &str) -> Option<Opcode> {
    use Opcode::{Binary, Cast, FloatBinary};
    Some(match word {
        "add" => Binary(BinaryOp::Add),
        "sub" => Binary(BinaryOp::Sub),
        "mul" => Binary(BinaryOp::Mul),
        "udiv" => Binary(BinaryOp::UnsignedDiv),
        "sdiv" => Binary(BinaryOp::SignedDiv),
        "urem" => Binary(BinaryOp::UnsignedRem),
        "srem" => Binary(BinaryOp::SignedRem),
        "shl" => Binary(BinaryOp::ShiftLeft),
        "lshr" => Binary(BinaryOp::LogicalShiftRight),
        "ashr" => Binary(BinaryOp::ArithmeticShiftRight),
        "and" => Binary(BinaryOp::And),
        "or" => Binary(BinaryOp::Or),
        "xor" => Binary(BinaryOp::Xor),
        "fadd" => FloatBinary(FloatOp::Add),
        "fsub" => FloatBinary(FloatOp::Sub),
        "fmul" => FloatBinary(FloatOp::Mul),
        "fdiv" => FloatBinary(FloatOp::Div),
        "frem" => FloatBinary(FloatOp::Rem),
        "trunc" => Cast(CastOp::Truncate),
        "zext" => Cast(CastOp::ZeroExtend),
        "sext" => Cast(CastOp::SignExtend),
        "fptrunc" | "fpext" => Cast(CastOp::FloatResize),
        "fptoui" => Cast(CastOp::FloatToUnsigned),
        "fptosi" => Cast(CastOp::FloatToSigned),
        "uitofp" => Cast(CastOp::UnsignedToFloat),
        "sitofp" => Cast(CastOp::SignedToFloat),
        "ptrtoint" | "ptrtoaddr" => Cast(CastOp::PointerToInt),
        "inttoptr" => Cast(CastOp::IntToPointer),
        "bitcast" => Cast(CastOp::Bitcast),
        "addrspacecast" => Cast(CastOp::AddressSpace),
        "fneg" => Opcode::FloatNegate,
        "freeze" => Opcode::Freeze,
        "select" => Opcode::Select,
        "extractelement" => Opcode::ExtractElement,
        "insertelement" => Opcode::InsertElement,
        "shufflevector" => Opcode::Shuffle,
        _ => return None,
    })
}

fn relation(word: &str) -> Option<Orderings> {
    Some(match word {
        "eq" => Orderings::EQUAL,
        "ne" => Orderings::LESS | Orderings::GREATER,
        "lt" => Orderings::LESS,
        "le" => Orderings::LESS | Orderings::EQUAL,
        "gt" => Orderings::GREATER,
        "ge" => Orderings::GREATER | Orderings::EQUAL,
        _ => return None,
    })
}

fn int_predicate(word: &str) -> Option<Opcode> {
    let (accepts, signed) = match word.split_at_checked(1)? {
        _ if matches!(word, "eq" | "ne") => (relation(word)?, false),
        (sign @ ("s" | "u"), order @ ("lt" | "le" | "gt" | "ge")) => {
            (relation(order)?, sign == "s")
        }
        _ => return None,
    };
    Some(Opcode::Compare(Predicate { accepts, signed }))
}

fn float_predicate(word: &str) -> Option<Opcode> {
    Some(Opcode::FloatCompare(match word {
        "false" => Orderings::empty(),
        "true" => Orderings::all(),
        "ord" => !Orderings::UNORDERED,
        "uno" => Orderings::UNORDERED,
        _ if word.starts_with('u') => relation(&word[1..])? | Orderings::UNORDERED,
        _ => relation(word.strip_prefix('o')?)?,
    }))
}

impl Parser<'_> {
    pub fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        loop {
            flags |= match self.token.text {
                "nsw" | "nusw" => Flags::NO_SIGNED_WRAP,
                "nuw" => Flags::NO_UNSIGNED_WRAP,
                "exact" => Flags::EXACT,
                "disjoint" => Flags::DISJOINT,
                "nneg" => Flags::NON_NEGATIVE,
                "samesign" => Flags::SAME_SIGN,
                "inbounds" => Flags::IN_BOUNDS,
                "nnan" => Flags::NO_NAN,
                "ninf" => Flags::NO_INFINITY,
                "fast" => Flags::NO_NAN | Flags::NO_INFINITY | Flags::APPROXIMATE,
                "nsz" | "arcp" | "contract" | "afn" | "reassoc" => Flags::APPROXIMATE,
                _ => return flags,
            };
            self.advance();
        }
    }

    /// Reads the predicate that follows `icmp` or `fcmp`.
    pub fn comparison(&mut self, keyword: &str) -> Result<Opcode> {
        let (opcode, examples) = match keyword {
            "icmp" => (int_predicate(self.token.text), "a predicate such as `eq`, `slt` or `uge`"),
            _ => (float_predicate(self.token.text), "a predicate such as `oeq`, `olt` or `une`"),
        };
        let opcode = opcode.ok_or_else(|| self.expected(examples))?;
        self.advance();
        Ok(opcode)
    }
}

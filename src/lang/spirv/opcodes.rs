//! What SPIR-V's instructions mean to the core.

use super::grammar::Entry;
use crate::ir::{BinaryOp, CastOp, Effects, FloatOp, Opcode, Orderings, Predicate, Type, TypeKind};

const fn binary(op: BinaryOp) -> Opcode {
    Opcode::Binary(op)
}

/// Those that map one to one. Where two share an opcode, the first is the one that transforms write.
const PLAIN: &[(&str, Opcode)] = &[
    ("OpIAdd", binary(BinaryOp::Add)),
    ("OpISub", binary(BinaryOp::Sub)),
    ("OpIMul", binary(BinaryOp::Mul)),
    ("OpUDiv", binary(BinaryOp::UnsignedDiv)),
    ("OpSDiv", binary(BinaryOp::SignedDiv)),
    ("OpUMod", binary(BinaryOp::UnsignedRem)),
    ("OpSRem", binary(BinaryOp::SignedRem)),
    ("OpShiftLeftLogical", binary(BinaryOp::ShiftLeft)),
    ("OpShiftRightLogical", binary(BinaryOp::LogicalShiftRight)),
    ("OpShiftRightArithmetic", binary(BinaryOp::ArithmeticShiftRight)),
    ("OpBitwiseAnd", binary(BinaryOp::And)),
    ("OpBitwiseOr", binary(BinaryOp::Or)),
    ("OpBitwiseXor", binary(BinaryOp::Xor)),
    ("OpLogicalAnd", binary(BinaryOp::And)),
    ("OpLogicalOr", binary(BinaryOp::Or)),
    ("OpFAdd", Opcode::FloatBinary(FloatOp::Add)),
    ("OpFSub", Opcode::FloatBinary(FloatOp::Sub)),
    ("OpFMul", Opcode::FloatBinary(FloatOp::Mul)),
    ("OpFDiv", Opcode::FloatBinary(FloatOp::Div)),
    ("OpFRem", Opcode::FloatBinary(FloatOp::Rem)),
    ("OpFNegate", Opcode::FloatNegate),
    ("OpConvertFToU", Opcode::Cast(CastOp::FloatToUnsigned)),
    ("OpConvertFToS", Opcode::Cast(CastOp::FloatToSigned)),
    ("OpConvertUToF", Opcode::Cast(CastOp::UnsignedToFloat)),
    ("OpConvertSToF", Opcode::Cast(CastOp::SignedToFloat)),
    ("OpFConvert", Opcode::Cast(CastOp::FloatResize)),
    ("OpUConvert", Opcode::Cast(CastOp::ZeroExtend)),
    ("OpSConvert", Opcode::Cast(CastOp::SignExtend)),
    ("OpBitcast", Opcode::Cast(CastOp::Bitcast)),
    ("OpSelect", Opcode::Select),
    ("OpCompositeExtract", Opcode::ExtractValue),
    ("OpCompositeInsert", Opcode::InsertValue),
    ("OpVectorExtractDynamic", Opcode::ExtractElement),
    ("OpVectorInsertDynamic", Opcode::InsertElement),
    ("OpLoad", Opcode::Load),
    ("OpStore", Opcode::Store),
    ("OpFunctionCall", Opcode::Call),
    ("OpPhi", Opcode::Phi),
    ("OpSelectionMerge", Opcode::SelectionMerge),
    ("OpLoopMerge", Opcode::LoopMerge),
    ("OpBranch", Opcode::Jump),
    ("OpBranchConditional", Opcode::Branch),
    ("OpSwitch", Opcode::Switch),
    ("OpReturn", Opcode::Return),
    ("OpReturnValue", Opcode::Return),
    ("OpUnreachable", Opcode::Unreachable),
];

/// These have -1 as a second operand that is not written.
pub const WITH_MINUS_ONE: &[(&str, Opcode)] = &[
    ("OpSNegate", binary(BinaryOp::Mul)),
    ("OpNot", binary(BinaryOp::Xor)),
    ("OpLogicalNot", binary(BinaryOp::Xor)),
];

const ENDINGS: &[&str] = &[
    "OpKill",
    "OpTerminateInvocation",
    "OpIgnoreIntersectionKHR",
    "OpTerminateRayKHR",
    "OpEmitMeshTasksEXT",
    "OpAbortKHR",
];

const RELATIONS: [(&str, Orderings); 6] = [
    ("Equal", Orderings::EQUAL),
    ("NotEqual", Orderings::LESS.union(Orderings::GREATER)),
    ("LessThan", Orderings::LESS),
    ("LessThanEqual", Orderings::LESS.union(Orderings::EQUAL)),
    ("GreaterThan", Orderings::GREATER),
    ("GreaterThanEqual", Orderings::GREATER.union(Orderings::EQUAL)),
];

pub fn opcode_named(name: &str) -> Opcode {
    let listed = PLAIN
        .iter()
        .chain(WITH_MINUS_ONE)
        .find(|&&(listed, _)| listed == name)
        .map(|(_, opcode)| opcode.clone());
    let comparison = || {
        let split = |&(word, accepts): &(&str, _)| Some((name.strip_suffix(word)?, accepts));
        RELATIONS.iter().filter_map(split).find_map(|(family, accepts)| match family {
            "OpI" | "OpU" | "OpS" | "OpLogical" => {
                Some(Opcode::Compare(Predicate { accepts, signed: family == "OpS" }))
            }
            "OpFOrd" => Some(Opcode::FloatCompare(accepts)),
            "OpFUnord" => Some(Opcode::FloatCompare(accepts | Orderings::UNORDERED)),
            _ => None,
        })
    };
    let unmodelled =
        if ENDINGS.contains(&name) { Opcode::OpaqueTerminator } else { Opcode::Opaque };
    listed.or_else(comparison).unwrap_or(unmodelled)
}

/// The name of an instruction that a transform made. `is_logical` says that its operands are truth values.
pub fn name_of(opcode: &Opcode, is_logical: bool) -> String {
    match *opcode {
        Opcode::Binary(BinaryOp::And) if is_logical => "OpLogicalAnd".into(),
        Opcode::Binary(BinaryOp::Or) if is_logical => "OpLogicalOr".into(),
        Opcode::Binary(BinaryOp::Xor) if is_logical => "OpLogicalNotEqual".into(),
        Opcode::Cast(CastOp::Truncate) => "OpSConvert".into(),
        Opcode::Cast(CastOp::PointerToInt) => "OpConvertPtrToU".into(),
        Opcode::Cast(CastOp::IntToPointer) => "OpConvertUToPtr".into(),
        Opcode::Alloca(_) => "OpVariable".into(),
        Opcode::MemberAddress(_) => "OpAccessChain".into(),
        Opcode::ElementAddress(_) => "OpPtrAccessChain".into(),
        Opcode::ArrayLength(_) => "OpArrayLength".into(),
        Opcode::Shuffle => "OpVectorShuffle".into(),
        // With no poison, there is nothing to stop.
        Opcode::Freeze => "OpCopyObject".into(),
        Opcode::FloatCompare(accepts) => {
            let family = if accepts.contains(Orderings::UNORDERED) { "Unord" } else { "Ord" };
            format!("OpF{family}{}", relation_name(accepts - Orderings::UNORDERED))
        }
        Opcode::Compare(predicate) => {
            let family = match (predicate.is_equality(), predicate.signed) {
                _ if is_logical => "Logical",
                (true, _) => "I",
                (_, true) => "S",
                (_, false) => "U",
            };
            format!("Op{family}{}", relation_name(predicate.accepts))
        }
        _ => {
            let listed = PLAIN.iter().find(|(_, listed)| listed == opcode);
            listed.unwrap_or_else(|| panic!("SPIR-V has no {opcode:?}")).0.into()
        }
    }
}

fn relation_name(accepts: Orderings) -> &'static str {
    let found = RELATIONS.iter().find(|&&(_, orderings)| orderings == accepts);
    found.expect("SPIR-V has six relations").0
}

/// The core takes the first two operands of these in the other order.
pub fn swaps_operands(opcode: &Opcode) -> bool {
    matches!(opcode, Opcode::Store | Opcode::InsertValue)
}

/// What an instruction may do, going by its class in the grammar.
pub fn effects_of(entry: Option<&Entry>) -> Effects {
    let anything = Effects::UNKNOWN | Effects::CONVERGENT;
    let (name, class) = entry.map_or(("", ""), |entry| (entry.name, entry.class));
    let touches_memory = Effects::READS | Effects::WRITES;
    match (name, class) {
        _ if name.contains("Cooperative") || name.contains("CoopMat") => anything,
        ("OpLoad", _) => Effects::READS,
        ("OpStore" | "OpImageWrite", _) => Effects::WRITES,
        ("OpSampledImage", _) => Effects::PINNED,
        (
            "OpNop"
            | "OpUndef"
            | "OpVariable"
            | "OpArrayLength"
            | "OpImage"
            | "OpImageTexelPointer",
            _,
        ) => Effects::empty(),
        _ if name.ends_with("AccessChain") => Effects::empty(),
        (_, "Arithmetic" | "Bit" | "Relational_and_Logical" | "Conversion" | "Composite") => {
            Effects::empty()
        }
        (_, "Derivative") => Effects::CONVERGENT,
        // These take derivatives of their coordinates.
        _ if name.contains("ImplicitLod") || name == "OpImageQueryLod" => {
            Effects::READS | Effects::CONVERGENT
        }
        (_, "Image") if !name.ends_with("NV") && !name.ends_with("QCOM") => Effects::READS,
        ("OpCopyMemory" | "OpMemoryBarrier", _) | (_, "Atomic" | "Primitive") => touches_memory,
        (_, "Barrier" | "Group" | "Non-Uniform") => touches_memory | Effects::CONVERGENT,
        _ => anything,
    }
}

/// Whether the operands and result have the types that the core expects of `opcode`.
pub fn fits(opcode: &Opcode, operands: &[&Type], indices: &[u64], result: Option<&Type>) -> bool {
    let is_int = |ty: &Type| ty.scalar().int_bits().is_some();
    let is_float = |ty: &Type| matches!(ty.scalar().kind(), TypeKind::Float(_));
    let is_truth = |ty: &Type| ty.scalar().int_bits() == Some(1);
    let is_pointer = |ty: &Type| matches!(ty.kind(), TypeKind::Pointer { .. });
    let is_vector = |ty: &Type| matches!(ty.kind(), TypeKind::Vector { .. });
    let is_like = |a: &Type, b: &Type| a.member_count() == b.member_count();
    let member = |aggregate| {
        indices.iter().try_fold(aggregate, |ty: &Type, &index| {
            ty.member(index).filter(|_| Some(index) < ty.member_count())
        })
    };
    let size = |ty: &Type| match ty.scalar().kind() {
        TypeKind::Int { bits } => Some(u64::from(*bits) * ty.member_count().unwrap_or(1)),
        TypeKind::Float(kind) => Some(u64::from(kind.bits()) * ty.member_count().unwrap_or(1)),
        _ => None,
    };
    use {BinaryOp::*, CastOp::*};
    match (opcode, operands, result) {
        (
            Opcode::Binary(ShiftLeft | LogicalShiftRight | ArithmeticShiftRight),
            &[a, b],
            Some(r),
        ) => is_int(a) && is_int(b) && is_like(a, b) && a == r,
        (Opcode::Binary(_), &[a, b], Some(r)) => is_int(a) && a == b && a == r,
        (Opcode::FloatBinary(_), &[a, b], Some(r)) => is_float(a) && a == b && a == r,
        (Opcode::FloatNegate, &[a], Some(r)) => is_float(a) && a == r,
        (Opcode::Compare(_), &[a, b], Some(r)) => {
            is_int(a) && a == b && is_truth(r) && is_like(a, r)
        }
        (Opcode::FloatCompare(_), &[a, b], Some(r)) => {
            is_float(a) && a == b && is_truth(r) && is_like(a, r)
        }
        (Opcode::Cast(Bitcast), &[a], Some(r)) => size(a).is_some() && size(a) == size(r),
        (Opcode::Cast(op), &[a], Some(r)) => {
            let from = matches!(op, FloatToSigned | FloatToUnsigned | FloatResize);
            let to = matches!(op, SignedToFloat | UnsignedToFloat | FloatResize);
            size(a).and(size(r)).is_some()
                && is_like(a, r)
                && (is_float(a), is_float(r)) == (from, to)
        }
        (Opcode::Select, &[c, a, b], Some(r)) => {
            is_truth(c) && (!is_vector(c) || is_like(c, a)) && a == b && a == r
        }
        (Opcode::ExtractValue, &[a, ..], Some(r)) => member(a) == Some(r),
        (Opcode::InsertValue, &[a, part, ..], Some(r)) => member(a) == Some(part) && a == r,
        (Opcode::ExtractElement, &[v, i], Some(r)) => {
            is_vector(v) && v.scalar() == r && i.int_bits().is_some()
        }
        (Opcode::InsertElement, &[v, e, i], Some(r)) => {
            is_vector(v) && v.scalar() == e && v == r && i.int_bits().is_some()
        }
        (Opcode::Load | Opcode::ArrayLength(_), &[p, ..], Some(_))
        | (Opcode::Store, &[_, p], None) => is_pointer(p),
        (Opcode::MemberAddress(_), [p, path @ ..], Some(r)) => {
            is_pointer(p) && is_pointer(r) && path.iter().all(|ty| ty.int_bits().is_some())
        }
        (Opcode::Call, &[callee, ..], _) => is_pointer(callee),
        (Opcode::Branch, &[c], _) => c.int_bits() == Some(1),
        (Opcode::Switch, &[selector, ..], _) => selector.int_bits().is_some(),
        (Opcode::Alloca(_), [], Some(r)) => is_pointer(r),
        (
            Opcode::Jump | Opcode::Unreachable | Opcode::SelectionMerge | Opcode::LoopMerge,
            [],
            _,
        ) => true,
        _ => matches!(
            opcode,
            Opcode::Phi
                | Opcode::Return
                | Opcode::Debug
                | Opcode::Opaque
                | Opcode::OpaqueTerminator
        ),
    }
}

//! Which types each operation accepts.

use crate::ir::{CastOp, Constant, Function, InstData, Opcode, Set, Type, TypeKind};

fn is_int(ty: &Type) -> bool {
    ty.scalar().int_bits().is_some()
}

fn is_float(ty: &Type) -> bool {
    matches!(ty.scalar().kind(), TypeKind::Float(_))
}

fn is_pointer(ty: &Type) -> bool {
    matches!(ty.scalar().kind(), TypeKind::Pointer { .. })
}

fn lanes(ty: &Type) -> Option<u32> {
    match ty.kind() {
        TypeKind::Vector { len, .. } => Some(*len),
        _ => None,
    }
}

fn bit_size(ty: &Type) -> Option<u64> {
    let bits = match ty.scalar().kind() {
        TypeKind::Float(kind) => kind.bits(),
        _ => ty.scalar().int_bits()?,
    };
    Some(u64::from(bits) * u64::from(lanes(ty).unwrap_or(1)))
}

fn constant_index(index: &Constant) -> Option<u64> {
    match index {
        Constant::Int(index) => u64::try_from(*index).ok(),
        Constant::Zero => Some(0),
        Constant::Splat(lane) => constant_index(&lane.constant),
        Constant::Aggregate(lanes) => constant_index(&lanes.first()?.constant),
        _ => None,
    }
}

/// What an address index selects: a struct needs a constant, an array takes anything.
pub fn member(ty: &Type, index: Option<&Constant>) -> Option<Type> {
    let is_struct = matches!(ty.kind(), TypeKind::Struct { .. });
    ty.member(if is_struct { constant_index(index?)? } else { 0 }).cloned()
}

pub fn member_in_range(ty: &Type, index: Option<&Constant>) -> Option<Type> {
    let index = constant_index(index?).filter(|&index| Some(index) < ty.member_count())?;
    ty.member(index).cloned()
}

/// On failure, says what the operation needs.
pub fn check(
    function: &Function,
    inst: &InstData,
    result: Option<&Type>,
) -> Result<(), &'static str> {
    // Their grammar has checked all that there is to check.
    if matches!(inst.opcode, Opcode::Jump | Opcode::Phi | Opcode::Call | Opcode::Return) {
        return Ok(());
    }
    let mut types = smallvec::SmallVec::<[&Type; 4]>::new();
    for value in inst.arguments() {
        types.push(&function[value].ty);
    }
    let is_address = |ty: &Type| is_pointer(ty) && lanes(ty).is_none();
    let (holds, need) = match (&inst.opcode, &types[..]) {
        (Opcode::Binary(_), [ty, _]) => (is_int(ty), "integers"),
        (Opcode::Compare(_), [ty, _]) => (is_int(ty) || is_pointer(ty), "integers or pointers"),
        (Opcode::FloatBinary(_) | Opcode::FloatCompare(_) | Opcode::FloatNegate, [ty, ..]) => {
            (is_float(ty), "floating-point operands")
        }
        (Opcode::Cast(op), [from]) => return result.map_or(Ok(()), |to| check_cast(*op, from, to)),
        (Opcode::Select, [condition, yes, no]) => {
            let fits = lanes(condition).is_none() || lanes(condition) == lanes(yes);
            let holds = condition.scalar().int_bits() == Some(1) && fits && yes == no;
            (holds, "an `i1` condition and two values of one type")
        }
        (Opcode::Branch, [condition]) => (condition.int_bits() == Some(1), "an `i1` condition"),
        (Opcode::Switch, [selector, cases @ ..]) => {
            let mut seen = Set::default();
            let is_new = |case| match function.constant(case) {
                Some(Constant::Int(number)) => seen.insert(*number),
                other => other.is_some(),
            };
            let holds = selector.int_bits().is_some()
                && cases.iter().all(|case| case == selector)
                && inst.arguments().skip(1).all(is_new);
            (holds, "an integer, and distinct constants of its type")
        }
        (Opcode::Load | Opcode::Store | Opcode::IndirectBranch, [.., address]) => {
            (is_address(address), "a pointer for its address")
        }
        (Opcode::ElementAddress(_), [_, indices @ ..]) | (Opcode::Alloca(_), indices) => {
            (indices.iter().all(|index| is_int(index)), "integers after its type")
        }
        (Opcode::ExtractElement, [vector, index]) => {
            (lanes(vector).is_some() && is_int(index), "a vector and an integer index")
        }
        (Opcode::InsertElement, [vector, element, index]) => {
            let holds = lanes(vector).is_some() && vector.scalar() == *element && is_int(index);
            (holds, "a vector, an element for it and an integer index")
        }
        (Opcode::Shuffle, [first, second, mask]) => {
            let holds = lanes(first).and(lanes(mask)).is_some() && first == second && is_int(mask);
            (holds, "two vectors of one type and a mask")
        }
        _ => (true, ""),
    };
    if holds { Ok(()) } else { Err(need) }
}

fn check_cast(op: CastOp, from: &Type, to: &Type) -> Result<(), &'static str> {
    let are_ints = is_int(from) && is_int(to);
    let (holds, need) = match op {
        CastOp::Truncate => {
            (are_ints && bit_size(from) > bit_size(to), "an integer, and a narrower one")
        }
        CastOp::ZeroExtend | CastOp::SignExtend => {
            (are_ints && bit_size(from) < bit_size(to), "an integer, and a wider one")
        }
        CastOp::FloatResize => (is_float(from) && is_float(to), "two floating-point types"),
        CastOp::FloatToSigned | CastOp::FloatToUnsigned => {
            (is_float(from) && is_int(to), "a floating-point value and an integer type")
        }
        CastOp::SignedToFloat | CastOp::UnsignedToFloat => {
            (is_int(from) && is_float(to), "an integer and a floating-point type")
        }
        CastOp::PointerToInt => (is_pointer(from) && is_int(to), "a pointer and an integer type"),
        CastOp::IntToPointer => (is_int(from) && is_pointer(to), "an integer and a pointer type"),
        CastOp::AddressSpace => (is_pointer(from) && is_pointer(to), "two pointer types"),
        CastOp::Bitcast => {
            let is_opaque = |ty: &Type| *ty.kind() == TypeKind::Opaque;
            let holds = bit_size(from) == bit_size(to) || is_opaque(from) || is_opaque(to);
            (holds, "two types of one size")
        }
    };
    match (holds, op == CastOp::Bitcast || lanes(from) == lanes(to)) {
        (false, _) => Err(need),
        (_, false) => Err("as many lanes after as before"),
        _ => Ok(()),
    }
}

//! Calls, and the intrinsics that C has words for.

use super::Translator;
use super::arithmetic::kind_of;
use super::numbers::{Kind, Number};
use crate::ir::*;
use crate::lang::c::write::file::INTEGER_INTRINSICS;
use crate::lang::c::write::tree::{Operation, Tree};
use crate::notation::{Expr, flattened};

/// Each with the function of `math.h` that does the same.
const MATH: [(&str, &str); 19] = [
    ("sqrt", "sqrt"),
    ("fabs", "fabs"),
    ("floor", "floor"),
    ("ceil", "ceil"),
    ("trunc", "trunc"),
    ("round", "round"),
    ("sin", "sin"),
    ("cos", "cos"),
    ("tan", "tan"),
    ("exp", "exp"),
    ("exp2", "exp2"),
    ("log", "log"),
    ("log2", "log2"),
    ("log10", "log10"),
    ("pow", "pow"),
    ("minnum", "fmin"),
    ("maxnum", "fmax"),
    ("copysign", "copysign"),
    ("fma", "fma"),
];
const OTHERS: [&str; 6] = ["memcpy", "memmove", "memset", "fmuladd", "expect", "trap"];

/// `smax` for `llvm.smax.i32`. None if it is no intrinsic.
fn family(name: &Name) -> Option<&str> {
    let Name::Text(name) = name else { return None };
    let rest = name.strip_prefix("llvm.")?;
    let is_type = |part: &str| {
        part.starts_with(['i', 'f', 'p', 'v'])
            && part[1..].starts_with(|letter: char| letter.is_ascii_digit())
    };
    let end = rest
        .match_indices('.')
        .find(|&(dot, _)| is_type(&rest[dot + 1..]))
        .map_or(rest.len(), |(dot, _)| dot);
    Some(&rest[..end])
}

pub fn has_spelling(callee: &Name) -> bool {
    family(callee).is_none_or(|family| {
        OTHERS.contains(&family)
            || MATH.iter().chain(&INTEGER_INTRINSICS).any(|&(name, _)| name == family)
    })
}

impl Translator<'_> {
    pub(super) fn call(&self, call: &Operation) -> (Expr, SourceType) {
        let (callee, arguments, is_needed) =
            (&call.operands[0], &call.operands[1..], self.is_from_source(call));
        if let Tree::Constant(Typed { constant: Constant::Global(name), .. }) = callee
            && let Some(family) = family(name)
        {
            return self.intrinsic(family, call, arguments);
        }
        let mut object = self.object(callee, true);
        let is_named = matches!(callee, Tree::Constant(_));
        let signature = match &object.ty.kind {
            SourceKind::Function(signature) if self.fits(signature, call) => signature.clone(),
            _ => {
                let signature = std::sync::Arc::new(self.signature_by_use(call));
                object = object.cast(
                    self.declarators(),
                    &SourceType::new(SourceKind::Function(signature.clone()), None),
                );
                signature
            }
        };
        let argument = |(index, tree): (usize, &Tree)| match signature.parameters.get(index) {
            Some(ty) if is_named => self.converted(tree, ty, is_needed),
            Some(ty) => self.converted(tree, &flattened(ty, 0), is_needed),
            None => self.variadic(tree, is_needed),
        };
        let arguments = arguments.iter().enumerate().map(argument).collect();
        (Expr::Call(object.address().into(), arguments), signature.result.clone())
    }

    fn type_of_tree(&self, tree: &Tree) -> SourceType {
        tree.ty(self.function).map_or(SourceType::int(1, false), |ty| self.raised(ty))
    }

    fn fits(&self, signature: &Signature, call: &Operation) -> bool {
        let (types, arguments) = (&self.scope.types, &call.operands[1..]);
        let fits = |(ty, tree): (&SourceType, &Tree)| {
            tree.ty(self.function).is_none_or(|lowered| types.is_stored_as(ty, lowered))
        };
        let has_enough = arguments.len() == signature.parameters.len()
            || signature.is_variadic && arguments.len() > signature.parameters.len();
        has_enough
            && signature.parameters.iter().zip(arguments).all(fits)
            && (call.ty.is_void() || types.is_stored_as(&signature.result, &call.ty))
    }

    fn signature_by_use(&self, call: &Operation) -> Signature {
        let mut parameters =
            Vec::from_iter(call.operands[1..].iter().map(|tree| self.type_of_tree(tree)));
        // A variadic call spells its callee's type, with a comma after each fixed parameter.
        let text = call.inst.map_or("", |inst| &self.function[self.function[inst].text]);
        let fixed = text
            .split_once("...)")
            .map(|(before, _)| before.rsplit('(').next().unwrap_or_default().matches(',').count());
        parameters.truncate(fixed.unwrap_or(usize::MAX));
        Signature { result: self.raised(&call.ty), parameters, is_variadic: fixed.is_some() }
    }

    /// Nothing converts it, so it must have the right width itself.
    fn variadic(&self, tree: &Tree, is_needed: bool) -> Expr {
        let Some(ty) = tree
            .ty(self.function)
            .filter(|ty| matches!(ty.kind(), TypeKind::Int { .. } | TypeKind::Float(_)))
        else {
            return match tree.ty(self.function).map(Type::kind) {
                Some(TypeKind::Pointer { .. })
                    if !matches!(tree, Tree::Constant(Typed { constant: Constant::Zero, .. })) =>
                {
                    let object = self.object(tree, is_needed).settled(self.declarators());
                    object.part(self.declarators(), |ty| !ty.is_array()).unwrap_or(object).address()
                }
                _ => self.any(tree, is_needed),
            };
        };
        let number = self.number(tree, is_needed);
        let kind = kind_of(ty, number.kind.promoted().is_signed).promoted();
        match &number.uncast {
            Some(inner) if kind.is_float && inner.kind.is_float && kind.bits == 64 => {
                inner.expr.clone()
            }
            _ => number.in_kind(kind).expr,
        }
    }

    fn intrinsic(&self, family: &str, call: &Operation, arguments: &[Tree]) -> (Expr, SourceType) {
        let kind = kind_of(
            &call.ty,
            !family.starts_with('u') && !family.starts_with("fsh") && family != "ctpop",
        );
        let number = |index: usize| self.number(&arguments[index], false);
        let all = |count: usize| {
            Vec::from_iter((0..count).map(|index| number(index).assigned_to(&kind.ty())))
        };
        let expr = match family {
            "memcpy" | "memmove" | "memset" => {
                return (self.memory_intrinsic(family, arguments), SourceType::OTHER);
            }
            "trap" => return (Expr::call("__builtin_trap", Vec::new()), SourceType::OTHER),
            "expect" => return (number(0).expr, number(0).kind.ty()),
            "fmuladd" => {
                let [left, right] =
                    Number::in_common(number(0), number(1), kind).map(|factor| factor.expr);
                Expr::sum(Expr::binary(left, "*", right), number(2).expr)
            }
            _ => match MATH.iter().find(|&&(name, _)| name == family) {
                Some((_, name)) => Expr::call(
                    format!("__builtin_{name}{}", if kind.bits == 32 { "f" } else { "" }),
                    all(arguments.len()),
                ),
                None => {
                    let (name, count) = self.scope.integer_intrinsic(family, &kind.ty());
                    Expr::call(name, all(count))
                }
            },
        };
        (expr, kind.ty())
    }

    fn memory_intrinsic(&self, family: &str, arguments: &[Tree]) -> Expr {
        let (declarators, length) = (self.declarators(), &arguments[2]);
        let is_copy = family != "memset";
        // In C, only the assignment of a struct lowers to `memcpy`.
        let struct_at = |tree: &Tree| {
            let is_whole = |ty: &SourceType| {
                matches!(ty.kind, SourceKind::Struct(_)) && ty.size.map(u128::from) == length.bits()
            };
            self.object(tree, true)
                .part(declarators, is_whole)
                .filter(|_| is_copy && self.scope.is_from_c)
        };
        if let (Some(to), Some(from)) =
            (struct_at(&arguments[0]), arguments.get(1).filter(|_| is_copy).and_then(struct_at))
            && to.ty.is_compatible(&from.ty)
            && !to.ty.qualifiers.contains(Qualifiers::CONST)
        {
            return Expr::binary(to.expr, "=", from.expr);
        }
        let second = match is_copy {
            true => {
                self.pointer(&arguments[1], &SourceType::OTHER.qualified(Qualifiers::CONST), false)
            }
            false => self.number(&arguments[1], false).exact(8, false).expr,
        };
        let bits = length.ty(self.function).and_then(Type::int_bits).unwrap_or(64);
        let size = self.number(length, false);
        let size = if bits < 64 { size.exact(bits, false) } else { size }
            .assigned_to(&Kind::int(64, false).ty());
        // LLVM's `memcpy` may copy an object onto itself, and C's may not.
        let name = if is_copy && length.bits().is_some() { "memmove" } else { family };
        Expr::call(
            self.scope.library_name(name),
            vec![self.pointer(&arguments[0], &SourceType::OTHER, false), second, size],
        )
    }
}

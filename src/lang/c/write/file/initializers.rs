//! The first values of variables.

use super::FileScope;
use crate::ir::{Constant, SourceKind, SourceType, Typed};
use crate::lang::c::write::expressions::Translator;
use crate::lang::c::write::tree::Tree;
use crate::notation::literals;

pub fn is_zero(constant: &Constant) -> bool {
    match constant {
        Constant::Zero
        | Constant::Undef
        | Constant::Poison
        | Constant::Int(0)
        | Constant::Float(0) => true,
        Constant::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
        Constant::Aggregate(members) => members.iter().all(|member| is_zero(&member.constant)),
        _ => false,
    }
}

impl FileScope<'_> {
    /// Zeros at the end of a list are left out.
    pub fn initializer(&self, translator: &Translator, typed: &Typed, ty: &SourceType) -> String {
        let member_type = |index: usize| match &ty.kind {
            SourceKind::Array(element, _) => &**element,
            SourceKind::Struct(record) => &self.types.structs[*record].fields[index].ty,
            _ => ty,
        };
        let members = match &typed.constant {
            constant if is_zero(constant) && typed.ty.member_count().is_some() => vec!["0".into()],
            Constant::Bytes(bytes) => {
                let bytes =
                    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
                if bytes.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t')) {
                    return literals::string(bytes);
                }
                let is_signed =
                    matches!(member_type(0).kind, SourceKind::Int { is_signed: true, .. });
                bytes
                    .iter()
                    .map(
                        |&byte| if is_signed { (byte as i8).to_string() } else { byte.to_string() },
                    )
                    .collect()
            }
            Constant::Aggregate(members) => {
                let count = members
                    .iter()
                    .rposition(|member| !is_zero(&member.constant))
                    .map_or(0, |last| last + 1);
                let member =
                    |(index, member)| self.initializer(translator, member, member_type(index));
                members[..count].iter().enumerate().map(member).collect()
            }
            _ => {
                return translator
                    .converted(&Tree::of_constant(typed.clone()), ty, true)
                    .to_string();
            }
        };
        format!("{{{}}}", members.join(", "))
    }
}

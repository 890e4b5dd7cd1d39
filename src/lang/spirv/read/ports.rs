//! A shader's inputs and outputs, under the names that its author gave them.

use super::declarations::Declarations;
use super::index::Index;
use crate::ir::{Name, Port, Set, Type, TypeKind};

pub fn ports(index: &Index, declarations: &Declarations) -> Vec<Port> {
    let bodies = index.functions.iter().flat_map(|range| &index.statements[range.clone()]);
    let used: Set<&str> =
        bodies.flat_map(|statement| &statement.operands).map(|token| token.text).collect();
    let (mut ports, mut taken) = (Vec::new(), Set::default());
    for statement in index.statements.iter().filter(|statement| statement.op.text == "OpVariable") {
        let pointee = declarations
            .values
            .get(statement.id())
            .and_then(|typed| declarations.pointee(&typed.ty));
        let is_shared = !matches!(statement.word(1), "Function" | "Private" | "UniformConstant");
        let is_idle = !used.contains(statement.id()) && statement.word(1) == "Input";
        let Some(ty) = pointee.filter(|_| is_shared && !is_idle) else { continue };
        let global = index.name_of(statement.id());
        let mut add = |wanted: String, member: Option<usize>, ty: &Type| {
            let mut name = wanted;
            while !taken.insert(name.clone()) {
                name = format!("{global}.{name}");
            }
            let scalar = std::iter::successors(Some(ty), |ty| ty.member(0)).last().unwrap_or(ty);
            let is_declared = |ty: &Type, op, variant| {
                index.definition(ty.spelling()).is_some_and(|statement| {
                    statement.op.text == op && statement.word(1) == variant
                })
            };
            ports.push(Port {
                name: Name::Text(name.into()),
                global: global.clone(),
                member: member.map(|member| member as u64),
                ty: ty.clone(),
                is_input: !matches!(statement.word(1), "Output" | "Workgroup"),
                is_output: statement.word(1) != "Workgroup"
                    && !declarations.is_read_only(index, statement),
                is_unsigned: is_declared(scalar, "OpTypeInt", "0"),
                is_unsized: member.is_some() && is_declared(ty, "OpTypeRuntimeArray", ""),
            });
        };
        let TypeKind::Struct { fields, .. } = ty.kind() else {
            add(global.to_string(), None, ty);
            continue;
        };
        let is_anonymous = index.given_name(statement.id()).is_some_and(|name| name.is_empty());
        for (member, field) in fields.iter().enumerate() {
            let own = index.member_name(ty.spelling(), member).filter(|name| !name.is_empty());
            let own =
                own.map_or(member.to_string(), |name| crate::lang::spirv::binary::sanitized(&name));
            add(if is_anonymous { own } else { format!("{global}.{own}") }, Some(member), field);
        }
    }
    ports
}

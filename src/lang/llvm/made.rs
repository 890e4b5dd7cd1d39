//! Templates for the instructions that transforms make. Their flags are added when they are printed.

use super::DECLARE_SCOPES;
use super::operators::{float_predicate_name, int_predicate_name, operator_word};
use crate::ir::{CastOp, Function, Inst, Opcode, Type, TypeKind};

pub fn template(function: &Function, inst: Inst) -> String {
    let data = &function[inst];
    let types: Vec<&Type> = data.arguments().map(|value| &function[value].ty).collect();
    let result = data.result.expand().map_or("void", |value| function[value].ty.spelling());
    let operator = || operator_word(&data.opcode).expect("it is an operator").text();
    let align = data.alignment.map_or(String::new(), |power| format!(", align {}", 1_u64 << power));
    match &data.opcode {
        Opcode::Phi => format!("phi {result}\u{3}"),
        Opcode::Jump => "br label \u{2}".into(),
        Opcode::Branch => "br i1 \u{1}, label \u{2}, label \u{2}".into(),
        Opcode::Switch => format!("switch {}, label \u{2}\u{3}", typed(&types[..1])),
        Opcode::IndirectBranch => {
            let targets = vec!["label \u{2}"; data.edges.len()].join(", ");
            format!("indirectbr {}, [{targets}]", typed(&types))
        }
        Opcode::Return if types.is_empty() => "ret void".into(),
        Opcode::Return => format!("ret {}", typed(&types)),
        Opcode::Unreachable => "unreachable".into(),

        Opcode::Binary(_) | Opcode::FloatBinary(_) => {
            format!("{} {}, \u{1}", operator(), typed(&types[..1]))
        }
        Opcode::Compare(predicate) => {
            format!("icmp {} {}, \u{1}", int_predicate_name(*predicate), typed(&types[..1]))
        }
        Opcode::FloatCompare(accepts) => {
            format!("fcmp {} {}, \u{1}", float_predicate_name(*accepts), typed(&types[..1]))
        }
        Opcode::Cast(CastOp::FloatResize) => {
            let widens = float_bits(types[0]) < float_bits(&function[function.result(inst)].ty);
            format!("{} {} to {result}", if widens { "fpext" } else { "fptrunc" }, typed(&types))
        }
        Opcode::Cast(_) => format!("{} {} to {result}", operator(), typed(&types)),
        Opcode::FloatNegate
        | Opcode::Select
        | Opcode::Freeze
        | Opcode::ExtractElement
        | Opcode::InsertElement
        | Opcode::Shuffle => format!("{} {}", operator(), typed(&types)),
        // Their indices have no type in the text.
        Opcode::ExtractValue => {
            format!("extractvalue {}{}", typed(&types[..1]), ", \u{1}".repeat(types.len() - 1))
        }
        Opcode::InsertValue => {
            format!("insertvalue {}{}", typed(&types[..2]), ", \u{1}".repeat(types.len() - 2))
        }

        Opcode::Alloca(ty) if types.is_empty() => format!("alloca {ty}{align}"),
        Opcode::Alloca(ty) => format!("alloca {ty}, {}{align}", typed(&types)),
        Opcode::Load => format!("load {result}, {}{align}", typed(&types)),
        Opcode::Store => format!("store {}{align}", typed(&types)),
        Opcode::ElementAddress(ty) => format!("getelementptr {ty}, {}", typed(&types)),
        Opcode::MemberAddress(ty) => {
            let path: String = types[1..].iter().map(|ty| format!(", {ty} \u{1}")).collect();
            format!("getelementptr {ty}, {}, i32 0{path}", typed(&types[..1]))
        }

        Opcode::Call => format!("call {result} \u{1}({})", typed(&types[1..])),
        Opcode::Invoke => {
            let arguments = typed(&types[1..]);
            format!("invoke {result} \u{1}({arguments}) to label \u{2} unwind label \u{2}")
        }
        Opcode::DeclareScopes => format!("call void {DECLARE_SCOPES}(metadata \u{1})"),

        Opcode::SelectionMerge | Opcode::LoopMerge | Opcode::ArrayLength(_) => {
            unreachable!("only SPIR-V has {:?}", data.opcode)
        }
        Opcode::Debug | Opcode::Opaque | Opcode::OpaqueTerminator => {
            unreachable!("what the core does not model can only be copied, with its text")
        }
    }
}

/// A list of holes, each after its type.
fn typed(types: &[&Type]) -> String {
    types.iter().map(|ty| format!("{ty} \u{1}")).collect::<Vec<_>>().join(", ")
}

fn float_bits(ty: &Type) -> u32 {
    match ty.scalar().kind() {
        TypeKind::Float(kind) => kind.bits(),
        _ => 0,
    }
}

//! The text of names, values and instructions.

use std::borrow::Cow;
use std::fmt::Write;

use compact_str::ToCompactString;

use super::lexer::is_name_byte;
use super::promises::without_lost_attachments;
use super::{Llvm, brief, hole, made};
use crate::ir::*;

/// Appends a name as it must be written after its sigil.
pub fn push_name(out: &mut String, name: &Name) {
    let needs_quotes = |text: &str| {
        text.is_empty()
            || text.starts_with(|it: char| it.is_ascii_digit())
            || !text.bytes().all(is_name_byte)
    };
    match name {
        Name::Text(text) if needs_quotes(text) => _ = write!(out, "\"{text}\""),
        Name::Text(text) => out.push_str(text),
        Name::Number(number) => out.push_str(&number.to_compact_string()),
        Name::None => {}
    }
}

pub fn spelled(sigil: char, name: &Name) -> String {
    let mut text = String::from(sigil);
    push_name(&mut text, name);
    text
}

pub fn literal<'f>(function: &'f Function, literal: &Literal, ty: &Type) -> Cow<'f, str> {
    match (&function[literal.text], &literal.constant, ty.int_bits()) {
        ("", &Constant::Int(bits), Some(1)) => (bits == 1).to_string().into(),
        ("", &Constant::Int(bits), Some(width)) => {
            arithmetic::signed(bits, width).to_string().into()
        }
        ("", Constant::Poison, _) => "poison".into(),
        ("", Constant::Undef, _) => "undef".into(),
        ("", ..) => unreachable!("transforms make no other constant"),
        (text, ..) => text.into(),
    }
}

/// A value as steps show it: with the input's numbers, and copied scopes named like other copies.
pub fn value(function: &Function, id: Value) -> String {
    match (&function[id].def, function[id].origin) {
        (Def::Constant(constant), _) => literal(function, constant, &function[id].ty).into(),
        (Def::Scopes(_), Some(Origin { original, replica })) => {
            format!("{}.{}", value(function, original), function[replica].tag)
        }
        (Def::Scopes(list), None) if function[list.text].is_empty() => {
            let names: Vec<&str> =
                list.scopes.iter().map(|&it| &function[function[it].text]).collect();
            format!("!{{{}}}", names.join(", "))
        }
        (Def::Scopes(list), None) => function[list.text].into(),
        _ => spelled('%', &function[id].name),
    }
}

/// The first word of an instruction that was read from the source.
pub fn keyword(function: &Function, inst: Inst) -> &str {
    let template = &function[function[inst].text];
    let end = template.bytes().position(|byte| byte <= b' ' || byte == b'(');
    &template[..end.unwrap_or(template.len())]
}

pub fn template(function: &Function, inst: Inst) -> Cow<'_, str> {
    match &function[function[inst].text] {
        "" => made::template(function, inst).into(),
        kept if function[inst].flags.changes().next().is_some() => {
            without_lost_attachments(kept, function[inst].flags).into()
        }
        kept => kept.into(),
    }
}

/// Fills the holes of an instruction's template.
pub fn instruction(function: &Function, inst: Inst, emit: &mut impl FnMut(Piece)) {
    let data = &function[inst];
    if let Some(result) = data.result.expand() {
        emit(Piece::Result(result));
        emit(Piece::Text(" = "));
    }
    let template = template(function, inst);
    let mut rest = &*template;
    let (mut slot, mut edge) = (0, 0);
    while let Some(at) = rest.bytes().position(|byte| byte <= hole::LIST) {
        emit(Piece::Text(&rest[..at]));
        match rest.as_bytes()[at] {
            hole::OPERAND => (_, slot) = (emit(Piece::Operand { slot }), slot + 1),
            hole::LABEL => (_, edge) = (emit(Piece::Target(data.edges[edge])), edge + 1),
            _ if data.is_phi() => phi_inputs(data, emit),
            _ => switch_cases(function, data, emit),
        }
        rest = &rest[at + 1..];
    }
    emit(Piece::Text(rest));
    for (slot, operand) in data.operands.iter().enumerate() {
        emit(Piece::Text(match operand.role {
            Role::InScopes => ", !alias.scope ",
            Role::OutsideScopes => ", !noalias ",
            Role::LoopHints => ", !llvm.loop ",
            _ => continue,
        }));
        emit(Piece::Operand { slot });
    }
}

fn phi_inputs(phi: &InstData, emit: &mut impl FnMut(Piece)) {
    let mut opening = " [ ";
    for (slot, operand) in phi.operands.iter().enumerate() {
        let Role::Input(edge) = operand.role else { continue };
        emit(Piece::Text(std::mem::replace(&mut opening, ", [ ")));
        emit(Piece::Operand { slot });
        emit(Piece::Text(", "));
        emit(Piece::Source(edge));
        emit(Piece::Text(" ]"));
    }
}

fn switch_cases(function: &Function, switch: &InstData, emit: &mut impl FnMut(Piece)) {
    emit(Piece::Text(" ["));
    for (slot, &edge) in switch.edges.iter().enumerate().skip(1) {
        emit(Piece::Text("\n    "));
        emit(Piece::Text(function[switch.operands[slot].value].ty.spelling()));
        emit(Piece::Text(" "));
        emit(Piece::Operand { slot });
        emit(Piece::Text(", label "));
        emit(Piece::Target(edge));
    }
    emit(Piece::Text("\n  ]"));
}

impl Printer for Llvm {
    fn spell(&self, function: &Function, inst: Inst, mut emit: &mut dyn FnMut(Piece)) {
        instruction(function, inst, &mut emit);
    }

    fn spell_briefly(&self, function: &Function, inst: Inst, emit: &mut dyn FnMut(Piece)) {
        brief::instruction(function, inst, emit);
    }

    fn mnemonic(&self, function: &Function, inst: Inst) -> String {
        brief::mnemonic(function, inst)
    }

    fn spell_value(&self, function: &Function, id: Value) -> String {
        value(function, id)
    }

    fn spell_block(&self, function: &Function, block: Block) -> String {
        spelled('%', &function[block].name)
    }

    fn spell_label(&self, function: &Function, block: Block) -> (String, &'static str) {
        (self.spell_block(function, block)[1..].into(), ":")
    }
}

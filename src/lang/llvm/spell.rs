//! The text of names, values and instructions.

use std::borrow::Cow;
use std::fmt::Write;

use compact_str::ToCompactString;

use super::lexer::{end_of_name, is_name_byte};
use super::operators::flag_words;
use super::promises::without_lost_attachments;
use super::{hole, literals, made};
use crate::ir::*;

/// Appends a name as it must be written after its sigil.
pub fn push_name(out: &mut String, name: &Name) {
    let is_bare = |text: &[u8]| {
        text.first().is_some_and(|first| !first.is_ascii_digit())
            && text.iter().fold(true, |all, &byte| all & is_name_byte(byte))
    };
    match name {
        Name::Text(text) if !is_bare(text.as_bytes()) => _ = write!(out, "\"{text}\""),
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
    match (&function[literal.text], Plain::of(&literal.constant), &literal.constant) {
        ("", Some(plain), _) => literals::spell(plain, ty).into(),
        ("", _, Constant::Global(name)) => spelled('@', name).into(),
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
                list.scopes.iter().map(|&scope| &function[function[scope].text]).collect();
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
    instruction_with(function, inst, function[inst].flags, emit);
}

pub fn instruction_with(
    function: &Function,
    inst: Inst,
    flags: Flags,
    emit: &mut impl FnMut(Piece),
) {
    let data = &function[inst];
    if let Some(result) = data.result.expand() {
        emit(Piece::Result(result));
        emit(Piece::Text(" = "));
    }
    let template = template(function, inst);
    let mut rest = &*template;
    if flags.intersects(Flags::PROMISES) {
        let keywords;
        (keywords, rest) = rest.split_at(end_of_keywords(rest));
        emit(Piece::Text(keywords));
        for word in flag_words(&data.opcode, flags) {
            emit(Piece::Text(" "));
            emit(Piece::Text(word.text()));
        }
    }
    let (mut slot, mut edge) = (0, 0);
    while let Some(at) = memchr::memchr3(hole::OPERAND, hole::LABEL, hole::LIST, rest.as_bytes()) {
        emit(Piece::Text(&rest[..at]));
        match rest.as_bytes()[at] {
            hole::OPERAND => {
                emit(Piece::Operand { slot });
                slot += 1;
            }
            hole::LABEL => {
                emit(Piece::Target(data.edges[edge]));
                edge += 1;
            }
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

/// Where flags go: after `add`, or after `tail call`.
fn end_of_keywords(template: &str) -> usize {
    let end_of_word = |start: usize| end_of_name(template.as_bytes(), start);
    let first = end_of_word(0);
    match &template[..first] {
        "tail" | "musttail" | "notail" => {
            end_of_word(template.len() - template[first..].trim_start().len())
        }
        _ => first,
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

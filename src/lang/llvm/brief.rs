//! Instructions as pictures show them: without attachments, alignment and attributes.

use super::lexer::{Kind, Lexer};
use super::operators::int_predicate_name;
use super::spell;
use crate::ir::{Flags, Function, Inst, Opcode, Piece, Role};

const NOISE: &[&str] = &[
    "align",
    "noundef",
    "nonnull",
    "dereferenceable",
    "dereferenceable_or_null",
    "captures",
    "nocapture",
    "readonly",
    "writeonly",
    "readnone",
    "writable",
    "noalias",
    "signext",
    "zeroext",
    "immarg",
    "range",
    "initializes",
    "nofpclass",
    "dead_on_unwind",
    "dead_on_return",
    "tail",
    "notail",
    "fastcc",
    "label",
];

pub fn instruction(function: &Function, inst: Inst, emit: &mut dyn FnMut(Piece)) {
    let data = &function[inst];
    // Its edges say where it goes, which leaves room for its arguments.
    let is_invoke = data.opcode == Opcode::Invoke;
    let is_shown = |slot: usize| data.operands[slot].role != Role::LoopHints;
    let flags = data.flags - Flags::IN_BOUNDS;
    spell::instruction_with(function, inst, flags, &mut |piece| match piece {
        Piece::Text(text @ (", !alias.scope " | ", !noalias ")) => emit(Piece::Text(text)),
        Piece::Text(text) if is_invoke => {
            let text = without_noise(text);
            emit(Piece::Text(text.trim_end_matches(" to ").trim_end_matches(" unwind ")));
        }
        Piece::Text(text) => emit(Piece::Text(&without_noise(text))),
        Piece::Target(_) if is_invoke => {}
        Piece::Operand { slot } if !is_shown(slot) => {}
        other => emit(other),
    });
}

fn without_noise(text: &str) -> String {
    let mut tokens = Lexer::new(text, 0).peekable();
    let (mut kept, mut copied) = (String::new(), 0);
    while let Some(token) = tokens.next() {
        let next = tokens.peek().copied();
        let is_attachment =
            next.is_some_and(|token| token.kind == Kind::Metadata && token.id().is_none());
        if token.text == ","
            && is_attachment
            && !next.is_some_and(|token| token.text.starts_with("!DI"))
        {
            return kept + &text[copied..token.start];
        }
        let starts_noise = match token.kind {
            Kind::Word => NOISE.contains(&token.text),
            Kind::Hash => token.id().is_some(),
            _ => token.text == "," && next.is_some_and(|token| token.text == "align"),
        };
        if !starts_noise {
            continue;
        }
        let mut end = token.end();
        if token.text == "align" {
            end = tokens.next().map_or(end, |number| number.end());
        } else if next.is_some_and(|token| token.text == "(") {
            let mut depth = 0;
            let closing = tokens.find(|token| {
                match token.text {
                    "(" => depth += 1,
                    ")" => depth -= 1,
                    _ => {}
                }
                depth == 0
            });
            end = closing.map_or(text.len(), |token| token.end());
        }
        kept += &text[copied.min(token.start)..token.start];
        copied = end + usize::from(text[end..].starts_with(' '));
    }
    if kept.is_empty() && copied == 0 && text.contains('\n') {
        return format!(" {}", text.trim_start());
    }
    kept + &text[copied..]
}

pub fn mnemonic(function: &Function, inst: Inst) -> String {
    let template = spell::template(function, inst);
    match function[inst].opcode {
        Opcode::Phi => "phi".into(),
        Opcode::Jump => "br".into(),
        Opcode::Call => "call".into(),
        Opcode::ElementAddress(_) => "gep".into(),
        Opcode::Compare(predicate) => format!("icmp {}", int_predicate_name(predicate)),
        _ => template.split([' ', '(', '\u{1}']).next().unwrap_or_default().into(),
    }
}

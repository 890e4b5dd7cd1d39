//! Refuses a function that C cannot say, by the first instruction that has no spelling there.

use super::expressions::has_spelling;
use super::file::FileScope;
use super::flow::is_only_a_hint;
use crate::error::{Error, Result};
use crate::ir::*;

pub const CODE: &str = "no-c-spelling";
const LONGEST_QUOTE: usize = 100;

pub fn check(scope: &FileScope, function: &Function, printer: &dyn Printer) -> Result<()> {
    for inst in function.insts().filter(|&inst| !is_only_a_hint(function, inst)) {
        if let Some(obstacle) = obstacle(scope, function, inst) {
            let message = format!(
                "`{}` in `@{}` has no spelling in C: {obstacle}",
                quote(function, printer, inst),
                function.name
            );
            let offset = function[inst].source_offset as usize;
            return Err(Error {
                span: (offset != 0).then_some(offset..offset),
                ..Error::new(CODE, message)
            });
        }
    }
    let is_copied = function.params.iter().any(|param| param.attributes.by_value.is_some());
    if is_copied || !scope.types.globals.contains_key(&function.name) {
        return Err(Error::new(
            CODE,
            format!("the parameters or the result of `@{}` have no spelling in C", function.name),
        ));
    }
    Ok(())
}

fn quote(function: &Function, printer: &dyn Printer, inst: Inst) -> String {
    let mut text = String::new();
    printer.spell_briefly(function, inst, &mut |piece| match piece {
        Piece::Text(piece) => text += piece,
        Piece::Result(value) => text += &printer.spell_value(function, value),
        Piece::Operand { slot } => {
            text += &printer.spell_value(function, function.argument(inst, slot))
        }
        Piece::Target(edge) => text += &printer.spell_block(function, function[edge].to),
        Piece::Source(edge) => text += &printer.spell_block(function, function[edge].from),
    });
    if text.len() > LONGEST_QUOTE {
        format!("{}…", &text[..text.floor_char_boundary(LONGEST_QUOTE)])
    } else {
        text
    }
}

fn obstacle(scope: &FileScope, function: &Function, inst: Inst) -> Option<String> {
    let (data, text) = (&function[inst], &function[function[inst].text]);
    let values = || {
        data.arguments().chain(data.inputs().map(|(_, value)| value)).chain(data.result.expand())
    };
    let has_word = |word: &str| text.split([' ', '(']).any(|own| own == word);
    let is_bit =
        data.result.expand().is_some_and(|result| function[result].ty.int_bits() == Some(1));
    let reason = match &data.opcode {
        Opcode::Load | Opcode::Store if has_word("atomic") => "it is atomic",
        Opcode::Call if function.callee(inst).is_some_and(|name| !has_spelling(name)) => {
            "C has no such function"
        }
        Opcode::Call if has_word("byval") || has_word("inalloca") => {
            "it copies an argument in memory"
        }
        Opcode::Call if data.operand_with(Role::Environment).is_some() => {
            "it has an operand bundle"
        }
        Opcode::Binary(op)
            if is_bit
                && !matches!(
                    op,
                    BinaryOp::And | BinaryOp::Or | BinaryOp::Xor | BinaryOp::Add | BinaryOp::Sub
                ) =>
        {
            "it computes with one bit"
        }
        Opcode::Cast(CastOp::FloatToSigned | CastOp::FloatToUnsigned) if is_bit => {
            "it computes with one bit"
        }
        Opcode::ExtractValue if data.arguments().count() > 2 => "it has several indices",
        Opcode::InsertValue if data.arguments().count() > 3 => "it has several indices",
        Opcode::Alloca(ty) | Opcode::ElementAddress(ty) if scope.types.raised(ty).is_none() => {
            return Some(format!("C has no type `{ty}`"));
        }
        opcode if is_spelled(opcode) => "",
        _ => "C has no such operation",
    };
    if !reason.is_empty() {
        return Some(reason.into());
    }
    let callee = data.arguments().next().filter(|_| {
        function.callee(inst).is_some_and(|name| name.to_string().starts_with("llvm."))
    });
    values().filter(|&value| Some(value) != callee).find_map(|value| {
        let ty = &function[value].ty;
        match scope.types.raised(ty).filter(|raised| !raised.is_array()) {
            None => Some(format!("C has no values of the type `{ty}`")),
            Some(_) => constant_obstacle(scope, function.constant(value)?),
        }
    })
}

fn is_spelled(opcode: &Opcode) -> bool {
    use Opcode::*;
    !matches!(
        opcode,
        IndirectBranch
            | Invoke
            | OpaqueTerminator
            | SelectionMerge
            | LoopMerge
            | MemberAddress(_)
            | ArrayLength(_)
            | ExtractElement
            | InsertElement
            | Shuffle
            | Opaque
    )
}

pub fn constant_obstacle(scope: &FileScope, constant: &Constant) -> Option<String> {
    let within = |parts: &[Typed]| {
        parts.iter().find_map(|part| match scope.types.raised(&part.ty) {
            None => Some(format!("C has no type `{}`", part.ty)),
            Some(_) => constant_obstacle(scope, &part.constant),
        })
    };
    match constant {
        Constant::Int(_)
        | Constant::Float(_)
        | Constant::Zero
        | Constant::Undef
        | Constant::Poison
        | Constant::Bytes(_) => None,
        Constant::Global(name) if scope.types.globals.contains_key(name) => None,
        Constant::Global(name) => Some(format!("C cannot declare `@{name}`")),
        Constant::Aggregate(members) => within(members),
        Constant::Expression(expression) => match &expression.opcode {
            Opcode::ElementAddress(ty) if scope.types.raised(ty).is_none() => {
                Some(format!("C has no type `{ty}`"))
            }
            Opcode::ElementAddress(_)
            | Opcode::Cast(CastOp::Bitcast | CastOp::IntToPointer | CastOp::PointerToInt) => {
                within(&expression.operands)
            }
            _ => Some("C has no such constant".into()),
        },
        _ => Some("C has no such constant".into()),
    }
}

//! The text of values and instructions.

use super::numbers::Number;
use super::{Spirv, hole, made, opcodes};
use crate::ir::*;

/// What a constant is, if a transform made it. SPIR-V has no poison, so that is undefined too.
pub fn made_constant(function: &Function, value: Value) -> Option<Plain> {
    let Def::Constant(literal) = &function[value].def else { return None };
    if !function[literal.text].is_empty() {
        return None;
    }
    match Plain::of(&literal.constant)? {
        Plain::Poison => Some(Plain::Undef),
        plain => Some(plain),
    }
}

impl Spirv {
    pub(super) fn value(&self, function: &Function, value: Value) -> String {
        let ValueData { name, ty, def, .. } = &function[value];
        match (def, made_constant(function, value)) {
            (_, Some(plain)) => match self.constants.get(&(ty.spelling().into(), plain)) {
                Some(id) => id.to_string(),
                None => self.name_for_constant(ty, plain),
            },
            (Def::Constant(literal), _) => function[literal.text].into(),
            _ => format!("%{name}"),
        }
    }

    /// As `spirv-dis` would name it.
    pub(super) fn name_for_constant(&self, ty: &Type, plain: Plain) -> String {
        let number = match plain {
            Plain::Undef | Plain::Poison => return format!("%undef_{}", &ty.spelling()[1..]),
            Plain::Zero => return format!("%null_{}", &ty.spelling()[1..]),
            Plain::Int(bits) if ty.int_bits() == Some(1) => return format!("%{}", bits == 1),
            Plain::Int(bits) => self.literal(ty, bits),
            Plain::Float(bits) => self.float_literal(ty, bits),
        };
        format!("{ty}_{}", number.replace('-', "n").replace(['.', '+'], "_"))
    }

    /// The instruction that defines it, without its result.
    pub(super) fn declaration(&self, ty: &Type, plain: Plain) -> String {
        match plain {
            Plain::Undef | Plain::Poison => format!("OpUndef {ty}"),
            Plain::Zero => format!("OpConstantNull {ty}"),
            Plain::Int(0) if ty.int_bits() == Some(1) => format!("OpConstantFalse {ty}"),
            Plain::Int(_) if ty.int_bits() == Some(1) => format!("OpConstantTrue {ty}"),
            Plain::Int(bits) => format!("OpConstant {ty} {}", self.literal(ty, bits)),
            Plain::Float(bits) => format!("OpConstant {ty} {}", self.float_literal(ty, bits)),
        }
    }

    /// The core keeps every float as the bits of an `f64`.
    fn float_literal(&self, ty: &Type, bits: u64) -> String {
        match ty.kind() {
            TypeKind::Float(FloatKind::Double) => Number::DOUBLE.show(bits),
            _ => Number::SINGLE.show((f64::from_bits(bits) as f32).to_bits().into()),
        }
    }

    pub(super) fn literal(&self, ty: &Type, bits: u128) -> String {
        self.formats.get(ty.spelling()).unwrap_or(&Number::WORD).show(bits as u64)
    }

    /// All that follows `%result = `.
    pub(super) fn operation(&self, function: &Function, inst: Inst, emit: &mut dyn FnMut(Piece)) {
        let data = &function[inst];
        let made;
        let mut rest = match template(function, inst).1 {
            "" => {
                made = made::template(function, inst);
                &made
            }
            kept => kept,
        };
        let (mut slot, mut edges) = (0, data.edges.iter());
        while let Some(at) = rest.find([hole::OPERAND, hole::LABEL, hole::LIST]) {
            emit(Piece::Text(&rest[..at]));
            match char::from(rest.as_bytes()[at]) {
                hole::OPERAND => {
                    let is_swapped = slot < 2 && opcodes::swaps_operands(&data.opcode);
                    emit(Piece::Operand { slot: if is_swapped { 1 - slot } else { slot } });
                    slot += 1;
                }
                hole::LABEL => {
                    if let Some(&edge) = edges.next() {
                        emit(Piece::Target(edge));
                    }
                }
                _ => self.list(function, data, emit),
            }
            rest = &rest[at + 1..];
        }
        emit(Piece::Text(rest));
    }

    fn list(&self, function: &Function, data: &InstData, emit: &mut dyn FnMut(Piece)) {
        if data.opcode == Opcode::LoopMerge {
            emit(Piece::Text(" "));
            return emit(if data.operands.is_empty() {
                Piece::Text("None")
            } else {
                Piece::Operand { slot: 0 }
            });
        }
        // A phi has one entry per block, however many edges come from there.
        let mut sources = Set::default();
        for (slot, &Operand { value, role }) in data.operands.iter().enumerate() {
            match (role, function.constant(value)) {
                (Role::Input(edge), _) if sources.insert(function[edge].from) => {
                    let space = Piece::Text(" ");
                    [space, Piece::Operand { slot }, space, Piece::Source(edge)]
                        .into_iter()
                        .for_each(&mut *emit);
                }
                (Role::Argument, Some(&Constant::Int(case))) if slot > 0 => {
                    emit(Piece::Text(&format!(" {} ", self.literal(&function[value].ty, case))));
                    emit(Piece::Target(data.edges[slot]));
                }
                _ => {}
            }
        }
    }
}

/// The debug lines that go before an instruction, and its own template.
pub fn template(function: &Function, inst: Inst) -> (&str, &str) {
    let text = &function[function[inst].text];
    if function[inst].is_phi() {
        text.split_once(hole::LINES_END).unwrap_or(("", text))
    } else {
        ("", text)
    }
}

/// An extended instruction goes by its name in its set.
pub fn mnemonic(function: &Function, inst: Inst) -> String {
    let mut words = template(function, inst).1.split([' ', hole::LIST]);
    match words.next() {
        Some("OpExtInst") => words.nth(2).unwrap_or_default().into(),
        Some("") | None => made::name(function, inst),
        Some(name) => name.into(),
    }
}

impl Printer for Spirv {
    fn spell(&self, function: &Function, inst: Inst, emit: &mut dyn FnMut(Piece)) {
        if let Some(result) = function[inst].result.expand() {
            emit(Piece::Result(result));
            emit(Piece::Text(" = "));
        }
        self.operation(function, inst, emit);
    }

    fn spell_briefly(&self, function: &Function, inst: Inst, emit: &mut dyn FnMut(Piece)) {
        let is_variable = matches!(function[inst].opcode, Opcode::Alloca(_));
        // A pointer's type is long, and says little.
        let pointer = function[inst].result.expand().map(|value| &function[value].ty);
        let pointer =
            pointer.filter(|ty| matches!(ty.kind(), TypeKind::Pointer { .. }) && !is_variable);
        let noise = pointer.map_or("\0".into(), |ty| format!(" {ty} "));
        self.spell(function, inst, &mut |piece| match piece {
            Piece::Text(text) => {
                let text = text.strip_suffix("None").unwrap_or(text);
                emit(Piece::Text(&text.replacen(&noise, " ", 1)));
            }
            other => emit(other),
        });
    }

    fn mnemonic(&self, function: &Function, inst: Inst) -> String {
        mnemonic(function, inst)
    }

    fn spell_value(&self, function: &Function, value: Value) -> String {
        self.value(function, value)
    }

    fn spell_number(&self, function: &Function, value: Value) -> String {
        match function.constant(value) {
            Some(&Constant::Int(bits)) => self.literal(&function[value].ty, bits),
            _ => self.value(function, value),
        }
    }

    fn spell_block(&self, function: &Function, block: Block) -> String {
        format!("%{}", function[block].name)
    }

    fn spell_label(&self, function: &Function, block: Block) -> (String, &'static str) {
        (self.spell_block(function, block), " = OpLabel")
    }
}

//! What pictures and sentences ask of LLVM's syntax.

use super::spell::{instruction, spelled, value};
use super::{Llvm, brief};
use crate::ir::{Block, Function, Inst, Piece, Printer, Value};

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

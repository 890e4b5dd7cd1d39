//! The common case: an instruction whose operands and result are single scalars.
//!
//! It does what `execute.rs` does for any shape, without building a list for each operand.

use super::Machine;
use super::execute::may_become_poison;
use super::value::{Flow, Leaf, Scalar};
use crate::ir::{CastOp, Flags, Function, InstData, Opcode, Value};

impl<'m> Machine<'m> {
    /// Returns false, with nothing done, for any other instruction.
    pub(super) fn execute_on_scalars(
        &mut self,
        function: &'m Function,
        data: &InstData,
    ) -> Flow<bool> {
        let leaf_of = |value: Value| self.shapes.plain_leaf(&function[value].ty);
        let Some(first) = data.operands.first().map(|operand| operand.value) else {
            return Ok(false);
        };
        let result = data.result.expand();
        let (Some(from), to) = (leaf_of(first), result.and_then(leaf_of)) else { return Ok(false) };
        let is_volatile = data.flags.contains(Flags::VOLATILE);
        let scalar = match (&data.opcode, to) {
            (Opcode::Store, _) if !is_volatile => {
                let (stored, address) = (self.scalar(first)?, self.scalar(data.operands[1].value)?);
                self.check_subscripts(function, data)?;
                self.decide(address, "a store to")?;
                self.memory.store(address, from, stored)?;
                self.frame().index += 1;
                return Ok(true);
            }
            (Opcode::Load, Some(leaf)) if !is_volatile => {
                let address = self.scalar(first)?;
                self.check_subscripts(function, data)?;
                self.load_scalar(address, leaf)?
            }
            (Opcode::Cast(op), Some(to)) if *op != CastOp::Bitcast => {
                self.operate(data, [first, first], from, to)?
            }
            (Opcode::Binary(_) | Opcode::Compare(_) | Opcode::FloatBinary(_), Some(to)) => {
                self.operate(data, [first, data.operands[1].value], from, to)?
            }
            _ => return Ok(false),
        };
        self.finish_with_scalar(function, result, scalar)?;
        Ok(true)
    }

    fn operate(
        &mut self,
        data: &InstData,
        values: [Value; 2],
        from: Leaf,
        to: Leaf,
    ) -> Flow<Scalar> {
        let operands = [self.scalar(values[0])?, self.scalar(values[1])?];
        self.risked_poison |= may_become_poison(&data.opcode, data.flags, &operands);
        self.scalar_operation(&data.opcode, data.flags, operands, from, to)
    }
}

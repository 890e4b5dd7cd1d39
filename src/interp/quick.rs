//! Runs [translated](super::code) operations for as long as nothing unusual happens.
//!
//! Poison, `undef`, an address that strays and a broken promise are all unusual. An operation that meets
//! one changes nothing, and is left to [`execute`](super::execute). So that alone says what they mean.

use cranelift_entity::EntityRef;

use super::code::{Access, Code, Index, Operation, Route};
use super::machine::Frame;
use super::memory::Memory;
use super::observe::Counts;
use super::registers::Register;
use super::value::{Certainty, Scalar};
use super::{Machine, floats};
use crate::ir::{Value, arithmetic};

/// A browser optimizes hot wasm while it runs, but only a new call gets the better code.
const LONGEST_STRETCH: u64 = 4096;

struct Runner<'a, 'm> {
    code: &'a Code,
    registers: &'a mut [Register],
    memory: &'a mut Memory<'m>,
    counts: Counts,
    /// Empty, unless this is the call that is observed.
    block_counts: &'a mut [u32],
    /// The inputs of phis, while an edge is followed.
    arriving: &'a mut Vec<Register>,
}

impl Machine<'_> {
    /// It stops before the limit on steps, and before any call or return.
    #[inline(never)]
    pub(super) fn run_quickly(&mut self) {
        let is_observed = self.is_observed();
        if is_observed && self.visits_kept > 0 {
            return;
        }
        let Some(Frame { code, registers, next, .. }) = self.frames.last_mut() else { return };
        let mut runner = Runner {
            code,
            registers: &mut registers.narrow,
            memory: &mut self.memory,
            counts: self.counts,
            block_counts: if is_observed { &mut self.block_counts } else { &mut [] },
            arriving: &mut self.arriving,
        };
        let (mut place, mut steps) = (*next, self.steps);
        let limit = self.step_limit.min(steps + LONGEST_STRETCH);
        while steps < limit
            && let Some(following) = runner.perform(place)
        {
            (place, steps) = (following, steps + 1);
        }
        (*next, self.steps, self.counts) = (place, steps, runner.counts);
    }
}

impl Runner<'_, '_> {
    /// Returns the place of the next operation.
    #[inline]
    fn perform(&mut self, place: usize) -> Option<usize> {
        let mut following = place + 1;
        match &self.code.operations[place] {
            &Operation::Binary { op, flags, width, operands: [left, right], result } => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                if arithmetic::divides(op) {
                    arithmetic::check_division(op, Some(left), right, width).ok()?;
                }
                self.set_number(result, arithmetic::binary(op, flags, left, right, width)?);
            }
            &Operation::Compare { predicate, flags, width, operands: [left, right], result } => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                self.set_number(result, arithmetic::compare(predicate, flags, left, right, width)?);
            }
            &Operation::Resize { op, flags, widths: [from, to], operand, result } => {
                let resized = arithmetic::resize(op, flags, self.number(operand)?, from, to)?;
                self.set_number(result, resized);
            }
            &Operation::Float { ref opcode, flags, leaves: [from, to], operands, result } => {
                let inputs = [self.number(operands[0])?, self.number(operands[1])?];
                let scalar =
                    floats::operation(opcode, flags, inputs.map(Scalar::exact), from, to).ok()?;
                (scalar.certainty == Certainty::Exact).then_some(())?;
                self.set_number(result, scalar.bits);
            }
            &Operation::Select { operands: [condition, yes, no], result } => {
                let chosen = if self.number(condition)? != 0 { yes } else { no };
                self.registers[result.index()] = Register::holding(self.exact(chosen)?)?;
            }
            &Operation::Address { base, offset, ref indices, result } => {
                self.registers[result.index()] = self.address(base, offset, indices)?;
            }
            Operation::Load(access) => {
                let loaded = self.memory.load_at_once(self.target(access)?, access.leaf)?;
                self.registers[access.value.index()] = Register::holding(loaded)?;
                self.counts.loads += 1;
            }
            Operation::Store(access) => {
                let stored = self.registers[access.value.index()].scalar()?;
                self.memory.store_at_once(self.target(access)?, access.leaf, stored)?;
                self.counts.stores += 1;
            }
            Operation::Jump(route) => following = self.follow(route)?,
            Operation::Branch { condition, routes } => {
                following = self.follow(&routes[usize::from(self.number(*condition)? == 0)])?;
                self.counts.branches += 1;
            }
            Operation::Skip => return Some(following),
            Operation::General => return None,
        }
        self.counts.instructions += 1;
        Some(following)
    }

    #[inline]
    fn exact(&self, value: Value) -> Option<Scalar> {
        self.registers[value.index()].scalar().filter(|scalar| scalar.certainty == Certainty::Exact)
    }

    /// The bits of an exact value that is no address.
    #[inline]
    fn number(&self, value: Value) -> Option<u128> {
        let Register { bits, object, certainty } = self.registers[value.index()];
        (object.is_none() && certainty == Some(Certainty::Exact)).then_some(bits.into())
    }

    #[inline]
    fn signed_number(&self, (value, width): (Value, u32)) -> Option<i64> {
        Some((self.number(value)? as i64) << (64 - width) >> (64 - width))
    }

    #[inline]
    fn set_number(&mut self, value: Value, bits: u128) {
        self.registers[value.index()] = Register::exact(bits as u64);
    }

    /// None if it leaves its object.
    #[inline]
    fn address(&self, base: Value, mut offset: i64, indices: &[Index]) -> Option<Register> {
        for &Index { value, width, stride, count } in indices {
            let index = self.signed_number((value, width))?;
            count.is_none_or(|count| (index as u64) < count).then_some(())?;
            offset = offset.checked_add(index.checked_mul(stride)?)?;
        }
        let (size, start) =
            (self.memory.object(self.exact(base)?)?.size, self.registers[base.index()]);
        let bits = start.bits.checked_add_signed(offset)?;
        (start.bits.max(bits) <= size).then_some(Register { bits, ..start })
    }

    #[inline]
    fn target(&self, access: &Access) -> Option<Scalar> {
        for &[index, length] in &access.subscripts {
            (0..self.signed_number(length)?).contains(&self.signed_number(index)?).then_some(())?;
        }
        self.exact(access.address)
    }

    #[inline]
    fn follow(&mut self, route: &Route) -> Option<usize> {
        self.arriving.clear();
        for &(_, input) in &route.copies {
            let register = self.registers[input.index()];
            register.certainty?;
            self.arriving.push(register);
        }
        for (&(phi, _), &register) in route.copies.iter().zip(self.arriving.iter()) {
            self.registers[phi.index()] = register;
        }
        if let Some(count) = self.block_counts.get_mut(route.to.index()) {
            *count += 1;
        }
        Some(self.code.starts[route.to])
    }
}

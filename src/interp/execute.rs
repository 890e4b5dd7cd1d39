//! Instructions that compute a value or touch memory.

use smallvec::SmallVec;

use super::memory::Owner;
use super::value::{
    Certainty, Flow, Leaf, Scalar, Scalars, signed, truncated, undefined, unsupported,
};
use super::{Machine, floats};
use crate::ir::*;

pub(super) struct Operand<'m> {
    pub scalars: Scalars,
    pub ty: &'m Type,
}

impl Operand<'_> {
    /// A scalar operand stands for every lane.
    pub fn lane(&self, index: usize) -> Scalar {
        self.scalars[index.min(self.scalars.len() - 1)]
    }
}

pub(super) fn lanewise(count: usize, mut lane: impl FnMut(usize) -> Flow<Scalar>) -> Flow<Scalars> {
    let mut lanes = Scalars::new();
    for index in 0..count {
        lanes.push(lane(index)?);
    }
    Ok(lanes)
}

impl<'m> Machine<'m> {
    pub(super) fn operands(
        &mut self,
        function: &'m Function,
        values: impl Iterator<Item = Value>,
    ) -> Flow<SmallVec<[Operand<'m>; 3]>> {
        let mut operands = SmallVec::new();
        for value in values {
            operands.push(Operand { scalars: self.value(value)?, ty: &function[value].ty });
        }
        Ok(operands)
    }

    pub(super) fn execute(&mut self, function: &'m Function, inst: Inst) -> Flow<Scalars> {
        let data = &function[inst];
        match data.opcode {
            Opcode::Debug | Opcode::DeclareScopes | Opcode::SelectionMerge | Opcode::LoopMerge => {
                return Ok(Scalars::new());
            }
            Opcode::Opaque | Opcode::OpaqueTerminator if self.module.is_shader => {
                return self.shader_operation(function, inst);
            }
            Opcode::Opaque | Opcode::OpaqueTerminator => {
                return unsupported(format!("`{}`", self.printer.mnemonic(function, inst)));
            }
            _ => {}
        }
        let operands = self.operands(function, data.arguments())?;
        match (&data.opcode, &operands[..]) {
            (Opcode::Store, [value, address]) => {
                self.check_subscripts(function, data)?;
                if data.flags.contains(Flags::VOLATILE) {
                    self.volatile_access(address.scalars[0], Some(value))?;
                }
                self.store(address.scalars[0], value.ty, &value.scalars).map(|()| Scalars::new())
            }
            (Opcode::Load, [address]) => {
                self.check_subscripts(function, data)?;
                if data.flags.contains(Flags::VOLATILE) {
                    self.volatile_access(address.scalars[0], None)?;
                }
                self.load(address.scalars[0], &function[function.result(inst)].ty)
            }
            (Opcode::Alloca(ty), count) => {
                let count = count.first().map_or(Ok(1), |operand| {
                    self.decide(operand.scalars[0], "an `alloca` sized by")
                })?;
                let size = self
                    .shapes
                    .shape(ty)?
                    .size
                    .saturating_mul(count.try_into().unwrap_or(u64::MAX));
                let pointer = self.allocate(Owner::Stack, size)?;
                self.frame().allocas.extend(pointer.object);
                self.observe_variable(function.result(inst), pointer);
                if let Some(initializer) = data.operand_with(Role::Initializer) {
                    let scalars = self.value(initializer)?;
                    self.store(pointer, ty, &scalars)?;
                }
                Ok([pointer].into())
            }
            (Opcode::MemberAddress(ty), [base, indices @ ..]) => {
                Ok([self.member_address(ty, base.scalars[0], indices)?].into())
            }
            (Opcode::ArrayLength(ty), [base]) => {
                Ok([self.array_length(ty, base.scalars[0])?].into())
            }
            (opcode, _) => {
                self.compute(opcode, data.flags, &operands, &function[function.result(inst)].ty)
            }
        }
    }

    pub(super) fn allocate(&mut self, owner: Owner, size: u64) -> Flow<Scalar> {
        let pointer = self.memory.allocate(owner, size, self.undef_cell())?;
        self.spend(size / 64).map(|()| pointer)
    }

    /// In C, `a[1][4]` is undefined for an `int a[4][4]`, although there is memory at that address.
    fn check_subscripts(&mut self, function: &Function, access: &InstData) -> Flow<()> {
        for (index, length) in access.subscripts() {
            let mut number = |value: Value| {
                let scalar = self.scalar(value)?;
                let width = function[value].ty.int_bits().unwrap_or(64);
                self.decide(scalar, "a subscript that is").map(|bits| signed(bits, width))
            };
            let (index, length) = (number(index)?, number(length)?);
            if !(0..length).contains(&index) {
                return undefined(format!(
                    "the subscript {index} is outside its array of {length}"
                ));
            }
        }
        Ok(())
    }

    fn load(&mut self, address: Scalar, ty: &Type) -> Flow<Scalars> {
        let leaves = self.shapes.stored_leaves(ty)?;
        lanewise(leaves.len(), |index| {
            let (offset, leaf) = leaves[index];
            self.load_scalar(address.offset_by(offset), leaf)
        })
    }

    fn load_scalar(&mut self, address: Scalar, leaf: Leaf) -> Flow<Scalar> {
        self.decide(address, "a load from")?;
        // Outside its lifetime a variable can be read, so that a load may be hoisted there.
        if self.memory.object(address).is_some_and(|object| !object.is_live) {
            return Ok(Scalar::POISON);
        }
        self.memory.load(address, leaf)
    }

    pub(super) fn store(&mut self, address: Scalar, ty: &Type, scalars: &[Scalar]) -> Flow<()> {
        self.decide(address, "a store to")?;
        let leaves = self.shapes.stored_leaves(ty)?;
        leaves.iter().zip(scalars).try_for_each(|(&(offset, leaf), &scalar)| {
            self.memory.store(address.offset_by(offset), leaf, scalar)
        })
    }

    /// An operation with no effect on memory, for an instruction or a constant expression.
    pub(super) fn compute(
        &mut self,
        opcode: &Opcode,
        flags: Flags,
        operands: &[Operand],
        result: &Type,
    ) -> Flow<Scalars> {
        let lanes = operands[0].scalars.len();
        self.risked_poison |=
            operands.iter().any(|operand| may_become_poison(opcode, flags, &operand.scalars));
        match (opcode, operands) {
            (Opcode::Freeze, [value]) => {
                let leaves = self.shapes.leaves(result)?;
                lanewise(lanes, |lane| {
                    Ok(match value.scalars[lane].certainty {
                        Certainty::Undef | Certainty::Poison => {
                            Scalar::exact(self.choice(leaves[lane].1)).chosen_if(true)
                        }
                        _ => value.scalars[lane],
                    })
                })
            }
            (Opcode::Select, [condition, yes, no]) => lanewise(yes.scalars.len(), |lane| {
                Ok(self.select(condition.lane(lane), yes.scalars[lane], no.scalars[lane]))
            }),
            (Opcode::ElementAddress(ty), [base, indices @ ..]) => {
                let lanes =
                    operands.iter().map(|operand| operand.scalars.len()).fold(1, usize::max);
                lanewise(lanes, |lane| self.element_address(ty, flags, base, indices, lane))
            }
            (Opcode::ExtractValue, [aggregate, indices @ ..]) => {
                Ok(aggregate.scalars[self.member_range(aggregate.ty, indices)?].into())
            }
            (Opcode::InsertValue, [aggregate, member, indices @ ..]) => {
                let mut scalars = aggregate.scalars.clone();
                scalars[self.member_range(aggregate.ty, indices)?].copy_from_slice(&member.scalars);
                Ok(scalars)
            }
            (Opcode::ExtractElement, [vector, index]) => {
                Ok([pick(&vector.scalars, index.scalars[0])].into())
            }
            (Opcode::InsertElement, [vector, element, index]) => {
                let index = index.scalars[0];
                let is_valid = !index.is_poison() && index.bits < lanes as u128;
                let lane = |lane: usize| {
                    if lane as u128 == index.bits {
                        element.scalars[0]
                    } else {
                        vector.scalars[lane]
                    }
                };
                lanewise(lanes, |position| {
                    Ok(if is_valid {
                        lane(position).chosen_if(index.certainty != Certainty::Exact)
                    } else {
                        Scalar::POISON
                    })
                })
            }
            (Opcode::Shuffle, [first, second, mask]) => {
                let both = [&first.scalars[..], &second.scalars].concat();
                Ok(mask
                    .scalars
                    .iter()
                    .map(|&scalar| {
                        if scalar.certainty == Certainty::Undef {
                            Scalar::POISON
                        } else {
                            pick(&both, scalar)
                        }
                    })
                    .collect())
            }
            (Opcode::Cast(CastOp::Bitcast), [value]) => self.bitcast(value, result),
            _ => {
                let (from, to) = (self.shapes.leaf(operands[0].ty)?, self.shapes.leaf(result)?);
                let last = &operands[operands.len() - 1];
                lanewise(lanes, |lane| {
                    self.scalar_operation(
                        opcode,
                        flags,
                        [operands[0].lane(lane), last.lane(lane)],
                        from,
                        to,
                    )
                })
            }
        }
    }

    pub(super) fn scalar_operation(
        &mut self,
        opcode: &Opcode,
        flags: Flags,
        [a, b]: [Scalar; 2],
        from: Leaf,
        to: Leaf,
    ) -> Flow<Scalar> {
        let width = from.bits();
        let inputs = match *opcode {
            Opcode::Cast(CastOp::PointerToInt | CastOp::IntToPointer | CastOp::AddressSpace)
                if a.object.is_some() && width == to.bits() =>
            {
                return Ok(a);
            }
            // Within one object, or between an object and null, where the object lies does not matter.
            Opcode::Binary(BinaryOp::Sub) | Opcode::Compare(_)
                if a.object.is_some() && a.object == b.object =>
            {
                [a, b].map(|scalar| Scalar {
                    bits: truncated(scalar.bits.wrapping_add(1 << (width.max(2) - 2)), width),
                    ..scalar
                })
            }
            Opcode::Compare(predicate) if predicate.is_equality() && self.are_apart(a, b) => {
                return Ok(Scalar::derived(
                    Some((!predicate.accepts.contains(Orderings::EQUAL)).into()),
                    &[a, b],
                ));
            }
            _ => [a, b].map(|scalar| self.memory.exposed(scalar, width)),
        };
        let [a, b] = inputs;
        Ok(match *opcode {
            Opcode::Binary(op) => {
                if arithmetic::divides(op) {
                    self.decide(b, "a division by")?;
                    arithmetic::check_division(
                        op,
                        (!a.is_poison()).then_some(a.bits),
                        b.bits,
                        width,
                    )
                    .or_else(undefined)?;
                }
                Scalar::derived(arithmetic::binary(op, flags, a.bits, b.bits, width), &inputs)
            }
            Opcode::Compare(predicate) => Scalar::derived(
                arithmetic::compare(predicate, flags, a.bits, b.bits, width),
                &inputs,
            ),
            Opcode::Cast(CastOp::IntToPointer) => {
                self.memory.pointer_at(Scalar::derived(Some(truncated(a.bits, to.bits())), &inputs))
            }
            Opcode::Cast(op) if !from.is_float() && !to.is_float() => {
                Scalar::derived(arithmetic::resize(op, flags, a.bits, width, to.bits()), &inputs)
            }
            _ => {
                let result = floats::operation(opcode, flags, inputs, from, to)?;
                self.rounding.note(result, &inputs, from);
                result
            }
        })
    }

    /// Whether two pointers are sure to differ: each is null or inside an object, and not the same.
    fn are_apart(&self, a: Scalar, b: Scalar) -> bool {
        let is_placed = |pointer: Scalar, other: Scalar| match self.memory.object(pointer) {
            Some(object) => {
                let end = u128::from(object.size.max(1));
                pointer.bits < end || pointer.bits == end && other.object.is_none()
            }
            None => pointer.object.is_none() && pointer.bits == 0,
        };
        a.object != b.object && is_placed(a, b) && is_placed(b, a)
    }

    fn select(&mut self, condition: Scalar, yes: Scalar, no: Scalar) -> Scalar {
        let is_chosen = condition.certainty != Certainty::Exact;
        // Another choice would have given poison, from which anything may follow.
        self.was_steered |=
            is_chosen && !condition.is_poison() && (yes.is_poison() || no.is_poison());
        match condition.bits {
            _ if condition.is_poison() => Scalar::POISON,
            0 => no.chosen_if(is_chosen),
            _ => yes.chosen_if(is_chosen),
        }
    }

    fn element_address(
        &mut self,
        mut ty: &Type,
        flags: Flags,
        base: &Operand,
        indices: &[Operand],
        lane: usize,
    ) -> Flow<Scalar> {
        let (start, width) = (base.lane(lane), self.shapes.leaf(base.ty)?.bits());
        let (mut offset, mut certainty) = (0_i128, Scalar::derived(Some(0), &[start]).certainty);
        for (position, operand) in indices.iter().enumerate() {
            let index_width = self.shapes.leaf(operand.ty)?.bits();
            let scalar = self.memory.exposed(operand.lane(lane), index_width);
            let index = signed(scalar.bits, index_width.min(width));
            certainty = certainty.max(Scalar::derived(Some(0), &[scalar]).certainty);
            let container = ty;
            if position > 0 {
                ty = container
                    .member(index as u64)
                    .map_or_else(|| unsupported(format!("this index into `{container}`")), Ok)?;
            }
            offset = offset.wrapping_add(match container.kind() {
                TypeKind::Struct { .. } if position > 0 => {
                    self.shapes.member(container, index as u64)?.0.into()
                }
                _ => index.wrapping_mul(self.shapes.shape(ty)?.size.into()),
            });
        }
        let end = (start.bits as i128).wrapping_add(offset);
        let (strays, is_open_ended) = match self.memory.object(start) {
            Some(object) => {
                (start.bits.max(end as u128) > object.size.into(), object.is_open_ended())
            }
            None => (start.object.is_none() && start.bits == 0, false),
        };
        let breaks_promise = flags.contains(Flags::IN_BOUNDS) && offset != 0 && strays;
        self.memory.has_outgrown_a_buffer |= breaks_promise && is_open_ended;
        let is_poison = certainty == Certainty::Poison || breaks_promise;
        Ok(if is_poison {
            Scalar::POISON
        } else {
            Scalar { bits: truncated(end as u128, width), certainty, ..start }
        })
    }

    /// An index past the end of an array gives poison, unless the array ends its object.
    fn member_address(
        &mut self,
        mut ty: &Type,
        mut pointer: Scalar,
        path: &[Operand],
    ) -> Flow<Scalar> {
        for operand in path {
            let (scalar, width) = (operand.scalars[0], self.shapes.leaf(operand.ty)?.bits());
            let index = signed(scalar.bits, width) as u64;
            let end = pointer.bits.saturating_add(self.shapes.shape(ty)?.size.into());
            let can_have_grown =
                self.memory.object(pointer).is_some_and(|object| object.can_grow_past(end));
            let is_within = Some(index) < ty.member_count() || can_have_grown && index < 1 << 31;
            let Some(member) = ty.member(index).filter(|_| is_within && !scalar.is_poison()) else {
                return Ok(Scalar::POISON);
            };
            pointer = pointer
                .offset_by(self.shapes.member(ty, index)?.0)
                .chosen_if(scalar.certainty != Certainty::Exact);
            ty = member;
        }
        Ok(pointer)
    }

    fn array_length(&mut self, block: &Type, pointer: Scalar) -> Flow<Scalar> {
        let last = block.member_count().unwrap_or(0).saturating_sub(1);
        let element = block.member(last).and_then(|array| array.member(0));
        let (Some(element), Some(object)) = (element, self.memory.object(pointer)) else {
            return undefined("the length of what is no array");
        };
        let start = pointer.bits + u128::from(self.shapes.member(block, last)?.0);
        let bytes = u128::from(object.size).saturating_sub(start);
        Ok(Scalar::exact(bytes / u128::from(self.shapes.shape(element)?.size.max(1))))
    }

    fn member_range(&mut self, mut ty: &Type, indices: &[Operand]) -> Flow<std::ops::Range<usize>> {
        let mut start = 0;
        for index in indices.iter().map(|operand| operand.scalars[0].bits as u64) {
            start += self.shapes.member(ty, index)?.1 as usize;
            ty = ty.member(index).unwrap_or(ty);
        }
        Ok(start..start + self.shapes.shape(ty)?.leaf_count as usize)
    }

    /// As if stored and loaded again, with lanes packed bit against bit.
    fn bitcast(&mut self, value: &Operand, result: &Type) -> Flow<Scalars> {
        let (from, to) = (
            self.shapes.leaf(value.ty)?.bits() as usize,
            self.shapes.leaf(result)?.bits() as usize,
        );
        let mut lanes: Vec<Scalar> = value.scalars.to_vec();
        if from == to {
            return Ok(lanes.into_iter().map(Scalar::reinterpreted).collect());
        }
        let is_big_endian = self.module.layout.is_big_endian;
        for lane in lanes.iter_mut() {
            *lane = self.memory.exposed(*lane, from as u32);
        }
        if is_big_endian {
            lanes.reverse();
        }
        let bit = |index: usize| lanes[index / from].bits >> (index % from) & 1;
        let regrouped = |lane: usize| {
            let bits = (0..to).fold(0, |bits, index| bits | bit(lane * to + index) << index);
            Scalar::derived(Some(bits), &lanes[lane * to / from..=((lane + 1) * to - 1) / from])
        };
        let scalars = (0..lanes.len() * from / to).map(regrouped);
        Ok(if is_big_endian { scalars.rev().collect() } else { scalars.collect() })
    }
}

/// Whether another choice for one of these operands might have made the result poison.
fn may_become_poison(opcode: &Opcode, flags: Flags, operands: &[Scalar]) -> bool {
    let is_open = |operand: &Scalar| {
        matches!(operand.certainty, Certainty::Rounded | Certainty::Chosen | Certainty::Undef)
    };
    operands.iter().any(is_open) && can_make_poison(opcode, flags)
}

fn can_make_poison(opcode: &Opcode, flags: Flags) -> bool {
    use {BinaryOp::*, CastOp::*};
    flags.intersects(Flags::PROMISES)
        || matches!(opcode, Opcode::Binary(ShiftLeft | LogicalShiftRight | ArithmeticShiftRight))
        || matches!(opcode, Opcode::Cast(FloatToSigned | FloatToUnsigned))
        || matches!(opcode, Opcode::ExtractElement | Opcode::InsertElement)
}

fn pick(lanes: &[Scalar], index: Scalar) -> Scalar {
    let lane = usize::try_from(index.bits)
        .ok()
        .and_then(|index| lanes.get(index))
        .filter(|_| !index.is_poison());
    lane.map_or(Scalar::POISON, |lane| lane.chosen_if(index.certainty != Certainty::Exact))
}

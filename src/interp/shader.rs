//! The instructions of SPIR-V that the core has no opcode for, as one invocation sees them.

use super::events::Sight;
use super::execute::Operand;
use super::value::{Certainty, Flow, Halt, Leaf, Scalar, Scalars, signed, truncated, unsupported};
use super::{Machine, floats, glsl};
use crate::ir::{
    BinaryOp, Effects, Flags, Function, Inst, Name, Opcode, Type, TypeKind, arithmetic,
};

impl<'m> Machine<'m> {
    /// An instruction that needs other invocations or an image is treated like an unknown function.
    pub(super) fn shader_operation(&mut self, function: &'m Function, inst: Inst) -> Flow<Scalars> {
        let (data, name) = (&function[inst], self.printer.mnemonic(function, inst));
        if data.opcode == Opcode::OpaqueTerminator {
            return Err(Halt::Stopped(name));
        }
        let operands = self.operands(function, data.arguments())?;
        let result =
            data.result.expand().map(|value| &function[value].ty).filter(|ty| !ty.is_void());
        let leaves = result.map(|ty| self.shapes.leaves(ty)).transpose()?.unwrap_or_default();
        let has_pointer =
            operands.iter().any(|operand| matches!(operand.ty.kind(), TypeKind::Pointer { .. }));
        let known = match (name.as_str(), leaves.first()) {
            ("OpNop" | "OpControlBarrier" | "OpMemoryBarrier", _) => Some(Scalars::new()),
            ("OpUndef", _) => {
                let undef = |&(_, leaf): &(u64, Leaf)| Scalar {
                    certainty: Certainty::Undef,
                    ..Scalar::exact(self.choice(leaf))
                };
                Some(leaves.iter().map(undef).collect())
            }
            _ if operands.iter().any(|operand| operand.scalars.is_empty()) => None,
            _ if name.starts_with("OpAtomic") => {
                self.atomic(&name["OpAtomic".len()..], &operands, result)?
            }
            (_, Some(&(_, leaf))) if !operands.is_empty() => {
                let from = self.shapes.leaves(operands[0].ty)?[0].1;
                rearranged(&name, &operands)
                    .or_else(|| computed(&name, &operands, from, leaf, leaves.len()))
            }
            _ => None,
        };
        match known {
            Some(mut scalars) if scalars.len() == leaves.len() => {
                for (scalar, leaf) in scalars.iter_mut().zip(leaves.iter()) {
                    scalar.bits = truncated(scalar.bits, leaf.1.bits());
                }
                Ok(scalars)
            }
            None if !has_pointer => {
                // Threads meet at a convergent operation, so its place in the run matters.
                let meets = data.effects.contains(Effects::CONVERGENT);
                let effects = if meets { Effects::READS } else { data.effects };
                self.unknown_call(
                    Name::Text(name.into()),
                    effects,
                    Sight::Nothing,
                    &operands,
                    result,
                )
            }
            _ => unsupported(format!("`{name}`")),
        }
    }

    fn atomic(
        &mut self,
        name: &str,
        operands: &[Operand],
        result: Option<&Type>,
    ) -> Flow<Option<Scalars>> {
        let (address, last) = (operands[0].scalars[0], &operands[operands.len() - 1]);
        let ty = result.unwrap_or(last.ty);
        let (leaf, given) = (self.shapes.leaf(ty)?, last.scalars[0]);
        self.decide(address, "an atomic access to")?;
        let old = self.memory.load(address, leaf)?;
        let with = |op, b: Scalar| {
            Scalar::derived(
                arithmetic::binary(op, Flags::empty(), old.bits, b.bits, leaf.bits()),
                &[old, b],
            )
        };
        let new = match name {
            "Load" => return Ok(Some([old].into())),
            "Store" | "Exchange" => given,
            "CompareExchange"
                if self.decide(with(BinaryOp::Xor, given), "a comparison with")? == 0 =>
            {
                operands[operands.len().saturating_sub(2)].scalars[0]
            }
            "CompareExchange" => old,
            "IIncrement" => with(BinaryOp::Add, Scalar::exact(1)),
            "IDecrement" => with(BinaryOp::Sub, Scalar::exact(1)),
            "IAdd" => with(BinaryOp::Add, given),
            "ISub" => with(BinaryOp::Sub, given),
            "And" => with(BinaryOp::And, given),
            "Or" => with(BinaryOp::Or, given),
            "Xor" => with(BinaryOp::Xor, given),
            _ => match integer(name, &[old, given], leaf.bits()) {
                Some(extreme) => extreme,
                None => return Ok(None),
            },
        };
        self.memory.store(address, leaf, new)?;
        Ok(Some(result.map(|_| old).into_iter().collect()))
    }
}

/// Operations that only move scalars around.
fn rearranged(name: &str, operands: &[Operand]) -> Option<Scalars> {
    let all = || operands.iter().flat_map(|operand| operand.scalars.iter().copied());
    Some(match (name, operands) {
        ("OpCompositeConstruct" | "OpCopyObject" | "OpCopyLogical", _) => all().collect(),
        ("OpVectorShuffle", [first, second, lanes @ ..]) => {
            let both = first.scalars.len() + second.scalars.len();
            let undef = Scalar { certainty: Certainty::Undef, ..Scalar::default() };
            lanes
                .iter()
                .map(|lane| all().take(both).nth(lane.scalars[0].bits as usize).unwrap_or(undef))
                .collect()
        }
        ("OpTranspose", [matrix]) => {
            let rows = matrix.ty.member(0)?.member_count()? as usize;
            (0..rows).flat_map(|row| all().skip(row).step_by(rows)).collect()
        }
        _ => return None,
    })
}

fn computed(
    name: &str,
    operands: &[Operand],
    from: Leaf,
    to: Leaf,
    count: usize,
) -> Option<Scalars> {
    let inputs: Vec<Scalar> =
        operands.iter().flat_map(|operand| operand.scalars.iter().copied()).collect();
    let lane = |lane: usize| Vec::from_iter(operands.iter().map(|operand| operand.lane(lane)));
    let truth = |holds: bool, inputs: &[Scalar]| Some(Scalar::derived(Some(holds.into()), inputs));
    let lanewise = |index: usize| match (name, &lane(index)[..]) {
        ("OpAny", _) => truth(inputs.iter().any(|scalar| scalar.bits != 0), &inputs),
        ("OpAll", _) => truth(inputs.iter().all(|scalar| scalar.bits != 0), &inputs),
        ("OpIsNan", &[a]) => truth(from.decode(a.bits).is_nan(), &[a]),
        ("OpIsInf", &[a]) => truth(from.decode(a.bits).is_infinite(), &[a]),
        (_, inputs) if from.is_float() && to.is_float() => {
            let numbers: Vec<f64> = inputs.iter().map(|scalar| from.decode(scalar.bits)).collect();
            Some(floats::result(
                glsl::of_numbers(name, &numbers, from)?,
                to,
                Flags::empty(),
                inputs,
                from,
            ))
        }
        (_, inputs) if !from.is_float() => integer(name, inputs, from.bits()),
        _ => None,
    };
    if let ("OpIAddCarry" | "OpISubBorrow" | "OpUMulExtended" | "OpSMulExtended", [a, b]) =
        (name, operands)
    {
        let half = |shift| {
            (0..a.scalars.len()).map(move |index| {
                double_width(name, [a.lane(index), b.lane(index)], from.bits(), shift)
            })
        };
        return Some(half(0).chain(half(from.bits())).collect());
    }
    let whole = || {
        let decoded = |operand: &Operand| {
            operand.scalars.iter().map(|scalar| from.decode(scalar.bits)).collect()
        };
        let numbers =
            glsl::of_vectors(name, &operands.iter().map(decoded).collect::<Vec<_>>(), from, count)?;
        Some(
            numbers
                .into_iter()
                .map(|number| floats::result(number, to, Flags::empty(), &inputs, from))
                .collect(),
        )
    };
    (0..count)
        .map(lanewise)
        .collect::<Option<_>>()
        .or_else(|| (from.is_float() && to.is_float()).then(whole)?)
}

/// The part of a result twice as wide as its operands that begins at the bit `shift`.
fn double_width(name: &str, inputs @ [a, b]: [Scalar; 2], width: u32, shift: u32) -> Scalar {
    let bits = match name {
        "OpIAddCarry" => a.bits.wrapping_add(b.bits),
        "OpISubBorrow" => truncated(a.bits.wrapping_sub(b.bits), width + 1),
        "OpUMulExtended" => a.bits.wrapping_mul(b.bits),
        _ => signed(a.bits, width).wrapping_mul(signed(b.bits, width)) as u128,
    };
    Scalar::derived(Some(bits >> shift), &inputs)
}

fn integer(name: &str, inputs: &[Scalar], width: u32) -> Option<Scalar> {
    let bits: Vec<u128> = inputs.iter().map(|scalar| scalar.bits).collect();
    let number =
        |bits: u128| if name.starts_with('U') { bits as i128 } else { signed(bits, width) };
    let field = |offset: u128, count: u128| {
        (offset.saturating_add(count) <= width.into()).then(|| (1_i128 << count) - 1)
    };
    let highest = |number: i128| number.checked_ilog2().map_or(-1, i128::from);
    let result = match (name, &bits[..]) {
        ("SAbs", &[a]) => Some(number(a).abs()),
        ("SSign", &[a]) => Some(number(a).signum()),
        ("SMin" | "UMin", &[a, b]) => Some(number(a).min(number(b))),
        ("SMax" | "UMax", &[a, b]) => Some(number(a).max(number(b))),
        ("SClamp" | "UClamp", &[a, low, high]) => {
            Some(number(a).max(number(low)).min(number(high)))
        }
        // The result takes the sign of the divisor.
        ("OpSMod", &[a, b]) => {
            number(a).checked_rem(number(b)).map(|remainder| (remainder + number(b)) % number(b))
        }
        ("FindILsb", &[a]) => Some(highest((a & a.wrapping_neg()) as i128)),
        ("FindUMsb", &[a]) => Some(highest(a as i128)),
        ("FindSMsb", &[a]) => Some(highest(number(a).max(!number(a)))),
        ("OpBitCount", &[a]) => Some(a.count_ones().into()),
        ("OpBitReverse", &[a]) => Some((a.reverse_bits() >> (128 - width)) as i128),
        ("OpBitFieldUExtract", &[a, offset, count]) => {
            field(offset, count).map(|mask| (a >> offset) as i128 & mask)
        }
        ("OpBitFieldSExtract", &[a, offset, count]) => field(offset, count)
            .map(|_| if count == 0 { 0 } else { signed(a >> offset, count as u32) }),
        ("OpBitFieldInsert", &[a, new, offset, count]) => field(offset, count)
            .map(|mask| a as i128 & !(mask << offset) | (new as i128 & mask) << offset),
        _ => return None,
    };
    Some(Scalar::derived(result.map(|number| truncated(number as u128, width)), inputs))
}

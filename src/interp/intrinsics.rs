//! LLVM's intrinsics.

use super::execute::{Operand, lanewise};
use super::memory::Cell;
use super::value::{Flow, Halt, Scalar, Scalars, signed, truncated, undefined};
use super::{Machine, floats};
use crate::ir::arithmetic::{binary, overflowing};
use crate::ir::{BinaryOp, Flags, Type};

impl Machine<'_> {
    /// `name` comes without `llvm.`, and with its type suffixes.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        flags: Flags,
        operands: &[Operand],
        result: Option<&Type>,
    ) -> Flow<Scalars> {
        let words: Vec<&str> = name.split('.').collect();
        let unknown = || Halt::Unsupported(format!("`@llvm.{name}`"));
        if operands.iter().any(|operand| operand.scalars.is_empty()) {
            return Err(unknown());
        }
        match (&words[..], operands) {
            ([kind @ ("memcpy" | "memmove"), ..], [to, from, length, _])
                if !name.contains("element") =>
            {
                self.copy_memory(
                    to.scalars[0],
                    from.scalars[0],
                    length.scalars[0],
                    *kind == "memmove",
                )?;
            }
            (["memset", ..], [to, byte, length, _]) if !name.contains("element") => {
                self.set_memory(to.scalars[0], byte.scalars[0], length.scalars[0])?;
            }
            (["lifetime", edge, ..], [.., pointer]) => {
                let undef = self.undef_cell();
                let Some(object) = self.memory.object_mut(pointer.scalars[0]) else {
                    return Ok(Scalars::new());
                };
                object.is_live = *edge == "start";
                object.cells.fill(undef);
                let size = object.cells.len() as u64;
                self.spend(size / 64)?;
            }
            (["assume"], [condition])
                if self.decide(condition.scalars[0], "an assumption of")? == 0 =>
            {
                return undefined("an `llvm.assume` whose condition is false");
            }
            (["experimental", "guard"], [condition, ..]) => {
                if self.decide(condition.scalars[0], "a guard on")? == 0 {
                    return Err(Halt::Stopped("@llvm.experimental.guard(false)".into()));
                }
            }
            (["assume" | "donothing" | "sideeffect" | "prefetch", ..], _) => {}
            (["stacksave", ..], []) => {
                return Ok(
                    [Scalar::exact(self.frame().allocas.len() as u128).chosen_if(true)].into()
                );
            }
            (["stackrestore", ..], [saved]) => {
                let allocas = &mut self.frame().allocas;
                let later = allocas.split_off(allocas.len().min(saved.scalars[0].bits as usize));
                for id in later {
                    self.memory.free(id);
                }
            }
            (["trap" | "ubsantrap" | "debugtrap"], _) => {
                return Err(Halt::Stopped("@llvm.trap()".into()));
            }
            (["expect", ..] | ["threadlocal", "address", ..], [value, ..]) => {
                return Ok(value.scalars.clone());
            }
            (_, [first, ..]) => {
                let (leaf, result) = (self.shapes.leaf(first.ty)?, result.ok_or_else(unknown)?);
                let lane = |lane: usize| {
                    Vec::from_iter(
                        operands
                            .iter()
                            .map(|operand| self.memory.exposed(operand.lane(lane), leaf.bits())),
                    )
                };
                let lanes: Vec<Vec<Scalar>> = (0..first.scalars.len()).map(lane).collect();
                return match words[..] {
                    ["vector", "reduce", op, ..] if operands.len() == 1 && !leaf.is_float() => {
                        let mut rest = lanes[1..].iter().map(|lane| lane[0]);
                        let reduced = rest.try_fold(lanes[0][0], |sum, next| {
                            integer(&[op], &[sum, next], leaf.bits(), 0)
                        });
                        Ok([reduced.ok_or_else(unknown)?].into())
                    }
                    [op, "with", "overflow", ..] if operands.len() == 2 => {
                        with_overflow(op, &lanes, leaf.bits()).ok_or_else(unknown)
                    }
                    _ if leaf.is_float() => lanewise(lanes.len(), |lane_index| {
                        let result = floats::intrinsic(words[0], flags, &lanes[lane_index], leaf)
                            .ok_or_else(unknown)?;
                        self.rounding.note(result, &lanes[lane_index], leaf);
                        Ok(result)
                    }),
                    _ => {
                        let result_width = self.shapes.leaf(result).map_err(|_| unknown())?.bits();
                        lanewise(lanes.len(), |lane_index| {
                            integer(&words, &lanes[lane_index], leaf.bits(), result_width)
                                .ok_or_else(unknown)
                        })
                    }
                };
            }
            _ => return Err(unknown()),
        }
        Ok(Scalars::new())
    }

    /// The length of a bulk operation, unless it is zero and nothing is touched.
    fn bulk_length(&mut self, length: Scalar, pointers: &[Scalar]) -> Flow<Option<u64>> {
        let length = u64::try_from(self.decide(length, "a length of")?).unwrap_or(u64::MAX);
        for &pointer in pointers.iter().filter(|_| length > 0) {
            self.decide(pointer, "an access to")?;
        }
        self.spend(length.min(self.memory.limit) / 4096)
            .map(|()| Some(length).filter(|&bytes| bytes > 0))
    }

    pub(super) fn copy_memory(
        &mut self,
        to: Scalar,
        from: Scalar,
        length: Scalar,
        may_overlap: bool,
    ) -> Flow<()> {
        let Some(length) = self.bulk_length(length, &[to, from])? else { return Ok(()) };
        let cells = self.memory.cells(from, length)?.to_vec();
        if !may_overlap
            && to.object == from.object
            && (1..length.into()).contains(&to.bits.abs_diff(from.bits))
        {
            return undefined("a `memcpy` between ranges that overlap");
        }
        self.memory.cells_mut(to, length)?.copy_from_slice(&cells);
        self.spend(length / 64)
    }

    pub(super) fn set_memory(&mut self, to: Scalar, byte: Scalar, length: Scalar) -> Flow<()> {
        let Some(length) = self.bulk_length(length, &[to])? else { return Ok(()) };
        self.memory.cells_mut(to, length)?.fill(Cell {
            byte: byte.bits as u8,
            certainty: byte.certainty,
            ..Cell::default()
        });
        self.spend(length / 64)
    }
}

/// `sadd` is a signed `Add`.
fn signed_operation(word: &str) -> Option<(bool, BinaryOp)> {
    let (sign, op) = word.split_at_checked(1).filter(|(sign, _)| matches!(*sign, "s" | "u"))?;
    Some((sign == "s", plain_operation(op).filter(|_| matches!(op, "add" | "sub" | "mul"))?))
}

fn plain_operation(word: &str) -> Option<BinaryOp> {
    use BinaryOp::*;
    [("add", Add), ("sub", Sub), ("mul", Mul), ("and", And), ("or", Or), ("xor", Xor)]
        .iter()
        .find(|&&(name, _)| name == word)
        .map(|&(_, op)| op)
}

/// All the results, then all the overflow bits.
fn with_overflow(word: &str, lanes: &[Vec<Scalar>], width: u32) -> Option<Scalars> {
    let (is_signed, op) = signed_operation(word)?;
    let both = |inputs: &Vec<Scalar>| {
        let (result, unsigned, signed) = overflowing(op, inputs[0].bits, inputs[1].bits, width);
        let overflows = if is_signed { signed } else { unsigned };
        (Scalar::derived(Some(result), inputs), Scalar::derived(Some(overflows.into()), inputs))
    };
    let (mut results, overflows): (Scalars, Scalars) = lanes.iter().map(both).unzip();
    results.extend(overflows);
    Some(results)
}

/// The integer intrinsic named by `words` on one lane, if it is one.
fn integer(words: &[&str], inputs: &[Scalar], width: u32, result_width: u32) -> Option<Scalar> {
    let bits: Vec<u128> = inputs.iter().map(|input| input.bits).collect();
    let (sign_bit, spare) = (1_u128 << (width - 1), 128 - width);
    let as_signed = |bits: u128| signed(bits, width);
    let result = match (words, &bits[..]) {
        (["smin", ..], &[a, b]) => Some(as_signed(a).min(as_signed(b)) as u128),
        (["smax", ..], &[a, b]) => Some(as_signed(a).max(as_signed(b)) as u128),
        (["umin", ..], &[a, b]) => Some(a.min(b)),
        (["umax", ..], &[a, b]) => Some(a.max(b)),
        (["scmp" | "ucmp", ..], &[a, b]) => {
            let ordering =
                if words[0] == "scmp" { as_signed(a).cmp(&as_signed(b)) } else { a.cmp(&b) };
            return Some(Scalar::derived(
                Some(truncated(ordering as i128 as u128, result_width)),
                inputs,
            ));
        }
        (["abs", ..], &[a, poisons]) => {
            (a != sign_bit || poisons == 0).then_some(as_signed(a).unsigned_abs())
        }
        (["ctpop", ..], &[a]) => Some(a.count_ones().into()),
        (["ctlz", ..], &[a, poisons]) => {
            (a != 0 || poisons == 0).then_some((a.leading_zeros() - spare).into())
        }
        (["cttz", ..], &[a, poisons]) => {
            (a != 0 || poisons == 0).then_some(a.trailing_zeros().min(width).into())
        }
        (["bswap", ..], &[a]) => Some(a.swap_bytes() >> spare),
        (["bitreverse", ..], &[a]) => Some(a.reverse_bits() >> spare),
        (["fshl" | "fshr", ..], &[high, low, amount]) => {
            let amount = (amount % u128::from(width)) as u32;
            let left = if words[0] == "fshl" { amount } else { width - amount };
            Some(high.unbounded_shl(left) | low.unbounded_shr(width - left))
        }
        (["sshl" | "ushl", "sat", ..], &[a, b]) => {
            let (promise, limit) = match words[0] {
                "ushl" => (Flags::NO_UNSIGNED_WRAP, u128::MAX),
                _ => (Flags::NO_SIGNED_WRAP, sign_bit - u128::from(as_signed(a) >= 0)),
            };
            (b < width.into())
                .then(|| binary(BinaryOp::ShiftLeft, promise, a, b, width).unwrap_or(limit))
        }
        ([word, "sat", ..], &[a, b]) => {
            let (is_signed, op) = signed_operation(word)?;
            Some(match (overflowing(op, a, b, width), is_signed) {
                ((_, _, true), true) => {
                    if as_signed(a) < 0 {
                        sign_bit
                    } else {
                        sign_bit - 1
                    }
                }
                ((_, true, _), false) => {
                    if op == BinaryOp::Sub {
                        0
                    } else {
                        u128::MAX
                    }
                }
                ((result, ..), _) => result,
            })
        }
        ([word], &[a, b]) => binary(plain_operation(word)?, Flags::empty(), a, b, width),
        _ => return None,
    };
    Some(Scalar::derived(result.map(|bits| truncated(bits, width)), inputs))
}

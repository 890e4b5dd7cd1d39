//! `float` and `double` arithmetic.
//!
//! A `float` operation is done in `double` and rounded. That is exact for the basic operations,
//! because a `double` has more than twice the precision.

use super::value::{Certainty, Flow, Leaf, Scalar, signed, truncated, unsupported};
use crate::ir::arithmetic::outcome;
use crate::ir::{CastOp, Flags, FloatOp, Opcode};

/// What a run has done with operations whose rounding is left open.
#[derive(Clone, Copy, Default)]
pub struct Rounding {
    pub largest_input: f64,
    /// The share of that by which they may move a result.
    pub share: f64,
}

impl Rounding {
    /// About half of the type's digits.
    pub fn share_of(leaf: Leaf) -> f64 {
        1.0 / power_of_two(if leaf == Leaf::Single { 12 } else { 30 })
    }

    pub fn note(&mut self, result: Scalar, inputs: &[Scalar], leaf: Leaf) {
        if result.certainty == Certainty::Rounded {
            let sizes = inputs.iter().map(|input| leaf.decode(input.bits).abs());
            self.largest_input = sizes.fold(self.largest_input, f64::max);
            self.share = self.share.max(Self::share_of(leaf));
        }
    }
}

/// A float computed from `inputs`, which are of type `from`.
pub fn result(number: f64, to: Leaf, flags: Flags, inputs: &[Scalar], from: Leaf) -> Scalar {
    // Which NaN comes out is a choice. All platforms get x86's sign: an input's, or else minus.
    let bits = if number.is_nan() {
        let given = inputs.iter().find(|scalar| from.decode(scalar.bits).is_nan());
        let quiet: u128 = if to == Leaf::Single { 0x7fc << 20 } else { 0x7ff8 << 48 };
        quiet | given.map_or(1, |scalar| scalar.bits >> (from.bits() - 1)) << (to.bits() - 1)
    } else {
        to.encode(number)
    };
    let is_kept = keeps_promises(flags, to.decode(bits))
        && inputs.iter().all(|scalar| keeps_promises(flags, from.decode(scalar.bits)));
    let own = match number.is_nan() {
        _ if flags.intersects(Flags::APPROXIMATE) => Certainty::Rounded,
        true => Certainty::Nan,
        false => Certainty::Exact,
    };
    match (is_kept, least_certain(inputs)) {
        (true, worst @ (Certainty::Exact | Certainty::Rounded)) => {
            Scalar { certainty: own.max(worst), ..Scalar::exact(bits) }
        }
        _ => Scalar::derived(is_kept.then_some(bits), inputs),
    }
}

/// Arithmetic and comparisons treat all NaNs alike.
fn least_certain(inputs: &[Scalar]) -> Certainty {
    let certainties = inputs.iter().map(|input| input.certainty);
    certainties.filter(|&certainty| certainty != Certainty::Nan).max().unwrap_or_default()
}

/// The same float with another sign.
fn with_bits(input: Scalar, bits: u128) -> Scalar {
    match input.certainty {
        Certainty::Nan | Certainty::Rounded => Scalar { bits, ..input },
        _ => Scalar::derived(Some(bits), &[input]),
    }
}

fn keeps_promises(flags: Flags, number: f64) -> bool {
    !(flags.contains(Flags::NO_NAN) && number.is_nan()
        || flags.contains(Flags::NO_INFINITY) && number.is_infinite())
}

pub fn operation(
    opcode: &Opcode,
    flags: Flags,
    inputs: [Scalar; 2],
    from: Leaf,
    to: Leaf,
) -> Flow<Scalar> {
    let [a, b] = inputs.map(|input| from.decode(input.bits));
    let bits = inputs[0].bits;
    let rounded = |number| result(number, to, flags, &inputs, from);
    let promised = |scalar| {
        if keeps_promises(flags, a) && keeps_promises(flags, b) { scalar } else { Scalar::POISON }
    };
    Ok(match *opcode {
        Opcode::FloatBinary(FloatOp::Add) => rounded(a + b),
        Opcode::FloatBinary(FloatOp::Sub) => rounded(a - b),
        Opcode::FloatBinary(FloatOp::Mul) => rounded(a * b),
        Opcode::FloatBinary(FloatOp::Div) => rounded(a / b),
        Opcode::FloatBinary(FloatOp::Rem) => {
            rounded(a % b).chosen_if(least_certain(&inputs) == Certainty::Rounded)
        }
        Opcode::FloatNegate => promised(with_bits(inputs[0], bits ^ 1 << (from.bits() - 1))),
        Opcode::FloatCompare(accepts) => {
            let holds = accepts.contains(outcome(a.partial_cmp(&b)));
            let worst = Scalar { certainty: least_certain(&inputs), ..Scalar::default() };
            promised(Scalar::derived(Some(holds.into()), &[worst]))
        }
        Opcode::Cast(CastOp::FloatResize) => rounded(a),
        Opcode::Cast(CastOp::FloatToUnsigned) => {
            let fits = a > -1.0 && a < power_of_two(to.bits());
            Scalar::derived(fits.then_some(a as u128), &inputs)
        }
        Opcode::Cast(CastOp::FloatToSigned) => {
            let limit = power_of_two(to.bits() - 1);
            Scalar::derived(
                (a.trunc() >= -limit && a < limit)
                    .then_some(truncated(a as i128 as u128, to.bits())),
                &inputs,
            )
        }
        // An integer is rounded once, straight to its type.
        Opcode::Cast(CastOp::SignedToFloat) => {
            let number = signed(bits, from.bits());
            Scalar::derived(
                Some(to.encode(if to == Leaf::Single {
                    (number as f32).into()
                } else {
                    number as f64
                })),
                &inputs,
            )
        }
        Opcode::Cast(CastOp::UnsignedToFloat) => {
            let number = if to == Leaf::Single { (bits as f32).into() } else { bits as f64 };
            let is_kept = !(flags.contains(Flags::NON_NEGATIVE) && signed(bits, from.bits()) < 0);
            Scalar::derived(is_kept.then_some(to.encode(number)), &inputs)
        }
        _ => return unsupported("this operation on floats"),
    })
}

fn power_of_two(exponent: u32) -> f64 {
    f64::from_bits(u64::from(1023 + exponent) << 52)
}

/// The function `name` of `<math.h>`, if it is known.
pub fn library_call(name: &str, inputs: &[Scalar], leaf: Leaf) -> Option<Scalar> {
    let name = match if leaf == Leaf::Single { name.strip_suffix('f')? } else { name } {
        "fmin" => "minnum",
        "fmax" => "maxnum",
        "minnum" | "maxnum" | "minimum" | "maximum" | "fmuladd" => return None,
        other => other,
    };
    intrinsic(name, Flags::empty(), inputs, leaf)
}

/// The float intrinsic `name` on one lane, if it is one.
pub fn intrinsic(name: &str, flags: Flags, inputs: &[Scalar], leaf: Leaf) -> Option<Scalar> {
    let numbers: smallvec::SmallVec<[f64; 3]> =
        inputs.iter().map(|input| leaf.decode(input.bits)).collect();
    let rounded = |number| result(number, leaf, flags, inputs, leaf);
    // At a jump of the function, the smallest difference in rounding makes a large one.
    let stepped = |number| rounded(number).chosen_if(least_certain(inputs) == Certainty::Rounded);
    let fused = |a: f64, b: f64, c: f64| match leaf {
        Leaf::Single => (a as f32).mul_add(b as f32, c as f32).into(),
        _ => a.mul_add(b, c),
    };
    let extreme =
        |a: f64, b: f64| if a.total_cmp(&b).is_lt() == name.starts_with("min") { a } else { b };
    Some(match (name, &numbers[..]) {
        ("fabs", &[a]) if a.is_nan() => {
            with_bits(inputs[0], truncated(inputs[0].bits, leaf.bits() - 1))
        }
        ("fabs", &[a]) => rounded(a.abs()),
        ("sqrt", &[a]) => rounded(a.sqrt()),
        ("floor", &[a]) => stepped(a.floor()),
        ("ceil", &[a]) => stepped(a.ceil()),
        ("trunc", &[a]) => stepped(a.trunc()),
        ("round", &[a]) => stepped(a.round()),
        ("rint" | "nearbyint" | "roundeven", &[a]) => stepped(a.round_ties_even()),
        ("copysign", &[a, b]) => {
            stepped(a.copysign(b)).chosen_if(inputs[1].certainty == Certainty::Nan)
        }
        ("minnum" | "maxnum", &[a, b]) if a.is_nan() || b.is_nan() => {
            rounded(if a.is_nan() { b } else { a })
        }
        ("minnum" | "maxnum", &[a, b]) => {
            rounded(extreme(a, b)).chosen_if(a == b && inputs[0].bits != inputs[1].bits)
        }
        ("minimum" | "maximum", &[a, b]) => {
            rounded(if a.is_nan() || b.is_nan() { f64::NAN } else { extreme(a, b) })
        }
        ("sin", &[a]) => rounded(libm::sin(a)),
        ("cos", &[a]) => rounded(libm::cos(a)),
        ("tan", &[a]) => rounded(libm::tan(a)),
        ("exp", &[a]) => rounded(libm::exp(a)),
        ("exp2", &[a]) => rounded(libm::pow(2.0, a)),
        ("log", &[a]) => rounded(libm::log(a)),
        ("log2", &[a]) => rounded(libm::log2(a)),
        ("log10", &[a]) => rounded(libm::log10(a)),
        ("pow", &[a, b]) => rounded(libm::pow(a, b)),
        ("fmod", &[a, b]) => stepped(a % b),
        ("fma", &[a, b, c]) => rounded(fused(a, b, c)),
        // Whether to round in between is the compiler's choice. On plain x86-64 it does.
        ("fmuladd", &[a, b, c]) => {
            let separate = leaf.encode(leaf.decode(leaf.encode(a * b)) + c);
            let matters = separate != leaf.encode(fused(a, b, c)) && !fused(a, b, c).is_nan();
            let flags = if matters { flags | Flags::MAY_CONTRACT } else { flags };
            result(leaf.decode(separate), leaf, flags, inputs, leaf)
        }
        _ => return None,
    })
}

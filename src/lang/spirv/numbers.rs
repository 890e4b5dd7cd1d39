//! Literal numbers, between their text and their bits.

use super::lexer::Statement;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int { bits: u32, is_signed: bool },
    Float { exponent: u32, fraction: u32 },
}

impl Number {
    pub const WORD: Self = Self::Int { bits: 32, is_signed: false };
    pub const SINGLE: Self = Self::Float { exponent: 8, fraction: 23 };
    pub const DOUBLE: Self = Self::Float { exponent: 11, fraction: 52 };

    /// The format that an `OpTypeInt` or `OpTypeFloat` declares.
    pub fn declared_by(statement: &Statement) -> Option<Self> {
        Self::new(statement.op.text, statement.word(0), statement.word(1))
    }

    pub fn new(op: &str, width: &str, variant: &str) -> Option<Self> {
        let float = |exponent, fraction| Some(Self::Float { exponent, fraction });
        match (op, width.parse().ok().filter(|bits| (1..=64).contains(bits))?, variant) {
            ("OpTypeInt", bits, _) => Some(Self::Int { bits, is_signed: variant == "1" }),
            ("OpTypeFloat", 8, "Float8E4M3EXT") => float(4, 3),
            ("OpTypeFloat", 8, _) => float(5, 2),
            ("OpTypeFloat", 16, "") => float(5, 10),
            ("OpTypeFloat", 16, _) => float(8, 7),
            ("OpTypeFloat", 32, _) => Some(Self::SINGLE),
            ("OpTypeFloat", 64, _) => Some(Self::DOUBLE),
            _ => None,
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Int { bits, .. } => bits,
            Self::Float { exponent, fraction } => 1 + exponent + fraction,
        }
    }

    /// A signed integer comes sign-extended, as the binary form stores it.
    pub fn parse(self, text: &str) -> Option<u64> {
        let magnitude = text.strip_prefix('-').unwrap_or(text);
        let (is_negative, hex) =
            (text.starts_with('-'), magnitude.strip_prefix("0x").or(magnitude.strip_prefix("0X")));
        let Self::Int { bits, is_signed } = self else {
            let unsigned = self.parse_float(magnitude, hex)?;
            return Some(unsigned | u64::from(is_negative) << (self.bits() - 1));
        };
        let number: u64 = hex.map_or(magnitude.parse(), |hex| u64::from_str_radix(hex, 16)).ok()?;
        let has_sign_bit = is_signed && (is_negative || hex.is_none());
        let limit = 1_u128 << if has_sign_bit { bits - 1 } else { bits };
        let fits = if is_negative {
            is_signed && u128::from(number) <= limit
        } else {
            u128::from(number) < limit
        };
        let number = if is_negative { number.wrapping_neg() } else { number };
        fits.then_some(if is_signed { sign_extended(number, bits) as u64 } else { number })
    }

    fn parse_float(self, magnitude: &str, hex: Option<&str>) -> Option<u64> {
        if let Some(hex) = hex {
            let (digits, power) = hex.split_once(['p', 'P'])?;
            let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
            let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
            let power = i64::from(power.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
            return self.encode(digits, power);
        }
        let wide: f64 = magnitude
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite() && number.is_sign_positive())?;
        match self {
            Self::SINGLE => magnitude.parse::<f32>().ok().map(|number| number.to_bits().into()),
            Self::DOUBLE => Some(wide.to_bits()),
            _ if !wide.is_normal() => Some(0),
            _ => {
                let digits = wide.to_bits() & ((1 << 52) - 1) | 1 << 52;
                self.encode(digits.into(), (wide.to_bits() >> 52) as i64 - 1075)
            }
        }
    }

    /// `digits × 2^power`, rounded towards zero. One exponent past the largest spells infinity and NaN.
    fn encode(self, digits: u128, power: i64) -> Option<u64> {
        let Self::Float { exponent, fraction } = self else { return None };
        let Some(top) = digits.checked_ilog2() else { return Some(0) };
        let bias = (1 << (exponent - 1)) - 1;
        let biased = (power + i64::from(top) + bias).max(1);
        let shift = power + bias - biased + i64::from(fraction);
        let scaled = match shift {
            0.. => digits << shift,
            _ => digits.unbounded_shr(shift.unsigned_abs().min(128) as u32),
        };
        (biased < 1 << exponent).then(|| ((biased as u64 - 1) << fraction) + scaled as u64)
    }

    pub fn show(self, bits: u64) -> String {
        let is_plain = |size: f64| size == 0.0 || (1e-5..1e15).contains(&size);
        let (single, double) = (f32::from_bits(bits as u32), f64::from_bits(bits));
        match self {
            Self::Int { bits: width, is_signed: true } => sign_extended(bits, width).to_string(),
            Self::Int { .. } => bits.to_string(),
            Self::SINGLE if is_plain(single.abs().into()) => single.to_string(),
            Self::SINGLE if single.is_normal() => format!("{single:e}"),
            Self::DOUBLE if is_plain(double.abs()) => double.to_string(),
            Self::DOUBLE if double.is_normal() => format!("{double:e}"),
            Self::Float { exponent, fraction } => hex_float(bits, exponent, fraction),
        }
    }
}

fn sign_extended(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

fn hex_float(bits: u64, exponent: u32, fraction: u32) -> String {
    let sign = if bits >> (exponent + fraction) & 1 == 1 { "-" } else { "" };
    let biased = (bits >> fraction & ((1 << exponent) - 1)) as i64;
    let digits = bits & ((1 << fraction) - 1) | u64::from(biased > 0) << fraction;
    let Some(top) = digits.checked_ilog2() else { return format!("{sign}0x0p+0") };
    let power = biased.max(1) - ((1 << (exponent - 1)) - 1) - i64::from(fraction - top);
    let after_point = format!(".{:016x}", digits.unbounded_shl(64 - top));
    format!("{sign}0x1{}p{power:+}", after_point.trim_end_matches('0').trim_end_matches('.'))
}

#[cfg(test)]
mod tests {
    use super::Number;

    #[test]
    fn every_half_and_the_edges_of_wider_floats_survive_their_text() {
        let half = Number::Float { exponent: 5, fraction: 10 };
        let halves = (0..=0xffff).map(|bits| (half, bits));
        let singles = [1, 0x7f_ffff, 0x80_0000, 0x3dcc_cccd, 0x7f7f_ffff, 0x7f80_0000, 0xffc0_0001];
        let doubles = [1, 1 << 63, 0x7ff << 52, u64::MAX, 0.1_f64.to_bits(), 1e300_f64.to_bits()];
        let wider = singles.map(|bits| (Number::SINGLE, bits)).into_iter();
        for (format, bits) in halves.chain(wider).chain(doubles.map(|bits| (Number::DOUBLE, bits)))
        {
            assert_eq!(format.parse(&format.show(bits)), Some(bits), "{}", format.show(bits));
        }
        assert_eq!(Number::SINGLE.show(0x7fc0_0000), "0x1.8p+128");
        assert_eq!(half.parse("1.5"), Some(0x3e00));
    }

    #[test]
    fn integers_must_fit_their_type() {
        let (signed, unsigned) =
            [true, false].map(|is_signed| Number::Int { bits: 8, is_signed }).into();
        assert_eq!(signed.parse("-128"), Some(-128_i64 as u64));
        assert_eq!(signed.parse("0xff"), Some(u64::MAX));
        assert_eq!(unsigned.parse("255"), Some(255));
        for (format, text) in
            [(signed, "128"), (signed, "-129"), (unsigned, "256"), (unsigned, "-1")]
        {
            assert_eq!(format.parse(text), None, "{text}");
        }
    }
}

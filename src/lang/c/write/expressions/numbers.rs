//! An arithmetic expression, with its type in C and the values that it can have.

use crate::ir::arithmetic::{signed, truncated};
use crate::ir::{SourceKind, SourceType, SourceTypes};
use crate::notation::{Declarators, Expr, literals};

/// An arithmetic type.
#[derive(Clone, Copy, PartialEq)]
pub struct Kind {
    pub bits: u32,
    pub is_signed: bool,
    pub is_float: bool,
}

/// The least value and the greatest.
#[derive(Clone, Copy)]
pub struct Range(pub i128, pub i128);

#[derive(Clone)]
pub struct Number {
    pub expr: Expr,
    pub kind: Kind,
    pub range: Range,
    pub literal: Option<i128>,
    /// The same without its cast or its suffix, for where C would convert it by itself.
    pub uncast: Option<Box<Number>>,
    /// The type as the source wrote it.
    pub declared: Option<SourceType>,
}

impl Range {
    pub fn is_within(self, outer: Self) -> bool {
        outer.0 <= self.0 && self.1 <= outer.1
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}

impl Kind {
    pub const INT: Self = Self::int(32, true);

    pub const fn int(bits: u32, is_signed: bool) -> Self {
        Self { bits, is_signed, is_float: false }
    }

    pub fn float(bits: u32) -> Self {
        Self { bits, is_signed: true, is_float: true }
    }

    fn of(ty: &SourceType) -> Self {
        match ty.kind {
            SourceKind::Int { bits, is_signed } => Self::int(bits, is_signed),
            SourceKind::Float { bits } => Self::float(bits),
            _ => Self::int(64, false),
        }
    }

    pub fn ty(self) -> SourceType {
        match self.is_float {
            true => SourceType::float(self.bits),
            // A plain `char` is unsigned on some machines.
            false => SourceType {
                is_twin: self.bits == 8 && self.is_signed,
                ..SourceType::int(self.bits, self.is_signed)
            },
        }
    }

    pub fn name(self) -> String {
        Declarators { types: &SourceTypes::default(), parameters: &[] }.name_of(&self.ty())
    }

    pub fn range(self) -> Range {
        let half = 1 << (self.bits - 1);
        if self.is_signed { Range(-half, half - 1) } else { Range(0, 2 * half - 1) }
    }

    pub fn promoted(self) -> Self {
        if self.bits < 32 { Self::INT } else { self }
    }

    /// The usual arithmetic conversions.
    pub fn common(self, other: Self) -> Self {
        std::cmp::max_by_key(self.promoted(), other.promoted(), |kind| {
            (kind.is_float, kind.bits, !kind.is_signed)
        })
    }

    fn wrap(self, number: i128) -> i128 {
        let bits = truncated(number as u128, self.bits);
        if self.is_signed { signed(bits, self.bits) } else { bits as i128 }
    }
}

impl Number {
    pub fn new(expr: Expr, kind: Kind) -> Self {
        Self { expr, kind, range: kind.range(), literal: None, uncast: None, declared: None }
    }

    pub fn declared(expr: Expr, ty: &SourceType) -> Self {
        Self { declared: Some(ty.unqualified()), ..Self::new(expr, Kind::of(ty)) }
    }

    /// `range` is kept only if the type holds it.
    pub fn within(expr: Expr, kind: Kind, range: Option<Range>) -> Self {
        Self {
            range: range.filter(|range| range.is_within(kind.range())).unwrap_or(kind.range()),
            ..Self::new(expr, kind)
        }
    }

    pub fn truth(expr: Expr) -> Self {
        Self::within(expr, Kind::INT, Some(Range(0, 1)))
    }

    /// In the type that C gives to its digits.
    pub fn literal(number: i128) -> Self {
        let holds = |kind: &Kind| Range(number, number).is_within(kind.range());
        let kind = [Kind::INT, Kind::int(64, true)]
            .into_iter()
            .find(holds)
            .unwrap_or(Kind::int(64, false));
        Self::spelled(number, kind, if kind.is_signed { "" } else { "u" })
    }

    fn spelled(number: i128, kind: Kind, suffix: &str) -> Self {
        // The least number has no literal: its digits alone would need a wider type.
        let expr = match kind.is_signed && number == kind.range().0 {
            true => {
                Expr::binary(Expr::word(format!("{}{suffix}", number + 1)), "-", Expr::word("1"))
            }
            false => Expr::word(format!("{number}{suffix}")),
        };
        Self { literal: Some(number), ..Self::within(expr, kind, Some(Range(number, number))) }
    }

    pub fn float(number: f64, bits: u32) -> Self {
        let suffix = if bits == 32 { "f" } else { "" };
        let size = match number.abs() {
            size if size.is_finite() => {
                return Self::new(
                    Expr::word(literals::float(number, bits) + suffix),
                    Kind::float(bits),
                );
            }
            size if size.is_nan() => {
                Expr::call(format!("__builtin_nan{suffix}"), vec![Expr::word("\"\"")])
            }
            _ => Expr::call(format!("__builtin_inf{suffix}"), Vec::new()),
        };
        Self::new(
            if number.is_sign_negative() { Expr::prefix("-", size) } else { size },
            Kind::float(bits),
        )
    }

    /// A mask reads better in hexadecimal. Only one that keeps its type that way is changed.
    pub fn into_mask(mut self) -> Self {
        if let (Some(number @ 256..), Expr::Word(word)) = (self.literal, &mut self.expr) {
            let suffix = word.text.trim_start_matches(|letter: char| letter.is_ascii_digit());
            if !suffix.is_empty() || !(1 << 31..1 << 32).contains(&number) {
                word.text = format!("{number:#x}{suffix}");
            }
        }
        self
    }

    pub fn cast(self, kind: Kind) -> Self {
        if let (Some(number), false) = (self.literal, kind.is_float) {
            let plain = Self::literal(kind.wrap(number));
            let suffix = match (kind.bits, kind.is_signed) {
                _ if plain.kind == kind.promoted() => return plain,
                (32, _) => "u",
                (_, true) => "L",
                (_, false) => "uL",
            };
            return Self {
                uncast: Some(plain.into()),
                ..Self::spelled(kind.wrap(number), kind, suffix)
            };
        }
        // To cut an integer twice is to cut it once.
        let is_needless = |inner: &Self| {
            !kind.is_float
                && !self.kind.is_float
                && !inner.kind.is_float
                && self.kind.bits >= kind.bits
        };
        let operand = match &self.uncast {
            Some(inner) if is_needless(inner) => (**inner).clone(),
            _ => self,
        };
        if operand.kind == kind {
            return operand;
        }
        let range = (!operand.kind.is_float).then_some(operand.range);
        let cast = Self::within(Expr::cast(kind.name(), operand.expr.clone()), kind, range);
        Self { uncast: Some(operand.into()), ..cast }
    }

    /// The very number that the low `bits` stand for.
    pub fn exact(self, bits: u32, is_signed: bool) -> Self {
        let kind = Kind::int(bits, is_signed);
        match self.literal {
            Some(number) => Self::literal(kind.wrap(number)),
            None if self.range.is_within(kind.range()) => self,
            None => self.cast(kind),
        }
    }

    /// Whether it reads better as a signed number of `bits` than as an unsigned one.
    pub fn leans_signed(&self, bits: u32) -> bool {
        let fits = |is_signed| self.range.is_within(Kind::int(bits, is_signed).range());
        if fits(true) == fits(false) { self.kind.is_signed } else { fits(true) }
    }

    /// In a type that is just `kind` once it is promoted.
    pub fn in_kind(self, kind: Kind) -> Self {
        if self.kind.promoted() == kind.promoted() { self } else { self.cast(kind) }
    }

    pub fn assigned_to(self, ty: &SourceType) -> Expr {
        let kind = Kind::of(ty);
        match self.uncast {
            _ if let (Some(number), false) = (self.literal, kind.is_float) => {
                let plain = Self::literal(kind.wrap(number));
                if kind.bits == 32 && plain.kind.bits > 32 {
                    plain.cast(kind).expr
                } else {
                    plain.expr
                }
            }
            Some(inner) if self.kind == kind => inner.expr,
            Some(inner)
                if !kind.is_float
                    && !inner.kind.is_float
                    && self.kind.bits >= kind.bits
                    && kind.bits > 1 =>
            {
                inner.expr
            }
            _ => self.expr,
        }
    }

    /// For a variable of `bits` that is to hold it. None for a literal, which suits any.
    pub fn natural_type(self, bits: u32) -> Option<SourceType> {
        let is_signed = self.leans_signed(bits) && bits > 1;
        let declared = self.declared.filter(|ty| {
            ty.size == Some(bits.div_ceil(8).into()) && (bits == 1) == (self.kind.bits == 1)
        });
        self.literal.is_none().then(|| declared.unwrap_or(SourceType::int(bits, is_signed)))
    }

    /// The plainest pair of which C's conversions make `kind`.
    pub fn in_common(left: Self, right: Self, kind: Kind) -> [Self; 2] {
        // `s += (unsigned)x` keeps its form, but `(long)i * n` is the custom.
        let [left, right] =
            [(left, !kind.is_signed), (right, kind.is_signed)].map(|(operand, is_reluctant)| {
                let cast =
                    if operand.kind == kind { operand.clone() } else { operand.clone().cast(kind) };
                let cost = |form: &Self| match (&form.uncast, form.literal) {
                    (_, Some(number)) if number < 0 && !kind.is_signed => 3,
                    (None, _) => 0,
                    (Some(_), Some(_)) => 1,
                    (Some(_), None) => 10 + usize::from(is_reluctant),
                };
                let forms =
                    cast.uncast.clone().map(|inner| *inner).into_iter().chain([operand, cast]);
                Vec::from_iter(forms.map(|form| (cost(&form), form)))
            });
        let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
        let fitting = pairs.filter(|((_, a), (_, b))| a.kind.common(b.kind) == kind.promoted());
        let ((_, a), (_, b)) =
            fitting.min_by_key(|((a, _), (b, _))| a + b).expect("two casts give any type");
        [a.clone(), b.clone()]
    }
}

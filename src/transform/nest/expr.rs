//! A loop bound, in whole numbers: `max(jj, i + 1)`, or `⌊(j − 1) / 2⌋`.
//!
//! Bounds are worked out here, where nothing overflows. `write.rs` then finds a machine type for them.

use crate::analysis::dependence::Formula;
use crate::analysis::induction::{Atom, Polynomial};

#[derive(Clone, PartialEq)]
pub enum Expr {
    Affine(Polynomial),
    Min(Vec<Expr>),
    Max(Vec<Expr>),
    /// Divided by a positive number, and rounded down.
    Floor(Box<Expr>, i128),
    Times(Box<Expr>, i128),
    Sum(Box<[Expr; 2]>),
}

impl From<Polynomial> for Expr {
    fn from(polynomial: Polynomial) -> Self {
        Self::Affine(polynomial)
    }
}

impl From<Atom> for Expr {
    fn from(atom: Atom) -> Self {
        Self::Affine(atom.into())
    }
}

impl From<i128> for Expr {
    fn from(number: i128) -> Self {
        Self::Affine(number.into())
    }
}

impl Expr {
    pub fn min(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::extreme(parts, false)
    }

    pub fn max(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::extreme(parts, true)
    }

    /// Of two parts that differ by a constant, only one is kept.
    pub fn extreme(parts: impl IntoIterator<Item = Self>, is_max: bool) -> Self {
        let flattened = parts.into_iter().flat_map(|part| match part {
            Self::Max(inner) if is_max => inner,
            Self::Min(inner) if !is_max => inner,
            other => vec![other],
        });
        let mut kept: Vec<Self> = Vec::new();
        for part in flattened {
            let lead = |(at, other): (usize, &Self)| Some((at, part.minus(other).as_constant()?));
            match kept.iter().enumerate().find_map(lead) {
                Some((at, lead)) if (lead > 0) == is_max => kept[at] = part,
                None if !kept.contains(&part) => kept.push(part),
                _ => {}
            }
        }
        match (kept.len(), is_max) {
            (1, _) => kept.remove(0),
            (_, true) => Self::Max(kept),
            (_, false) => Self::Min(kept),
        }
    }

    pub fn as_affine(&self) -> Option<&Polynomial> {
        if let Self::Affine(polynomial) = self { Some(polynomial) } else { None }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.as_affine()?.as_constant()
    }

    pub fn plus(&self, other: &Self) -> Self {
        use Expr::*;
        match (self, other) {
            (Affine(a), Affine(b)) if let Some(sum) = a.plus(b) => sum.into(),
            (_, zero) if zero.as_constant() == Some(0) => self.clone(),
            (Min(parts), Affine(_)) => Self::min(parts.iter().map(|part| part.plus(other))),
            (Max(parts), Affine(_)) => Self::max(parts.iter().map(|part| part.plus(other))),
            (Floor(dividend, divisor), Affine(_)) if other.as_constant().is_some() => {
                dividend.plus(&other.times(*divisor)).floor(*divisor)
            }
            (Sum(terms), Affine(_)) if terms[0].as_affine().is_some() => {
                terms[0].plus(other).plus(&terms[1])
            }
            (zero, _) if zero.as_constant() == Some(0) => other.clone(),
            (Affine(_), Min(_) | Max(_)) => other.plus(self),
            (_, Affine(_)) => Sum([other.clone(), self.clone()].into()),
            _ => Sum([self.clone(), other.clone()].into()),
        }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(-1))
    }

    pub fn shifted(&self, amount: i128) -> Self {
        self.plus(&amount.into())
    }

    pub fn times(&self, factor: i128) -> Self {
        use Expr::*;
        let scaled = |parts: &[Self]| Vec::from_iter(parts.iter().map(|part| part.times(factor)));
        match self {
            _ if factor == 1 => self.clone(),
            Affine(own) if let Some(product) = own.times(&factor.into()) => product.into(),
            Min(parts) => Self::extreme(scaled(parts), factor < 0),
            Max(parts) => Self::extreme(scaled(parts), factor > 0),
            Sum(terms) => terms[0].times(factor).plus(&terms[1].times(factor)),
            _ => Times(self.clone().into(), factor),
        }
    }

    pub fn floor(&self, divisor: i128) -> Self {
        if let Some((quotient, rest)) = self.as_affine().map(|own| own.divided_with_rest(divisor))
            && rest.as_constant().is_some()
        {
            return quotient.into();
        }
        if divisor == 1 { self.clone() } else { Self::Floor(self.clone().into(), divisor) }
    }

    pub fn ceiling(&self, divisor: i128) -> Self {
        self.shifted(divisor - 1).floor(divisor)
    }

    /// The first of `anchor + k·step`, for any whole k, that is at or past this in the step's direction.
    pub fn aligned(&self, anchor: &Self, step: i128) -> Self {
        if step.abs() == 1 {
            return self.clone();
        }
        let steps = self.minus(anchor).times(step.signum()).ceiling(step.abs());
        anchor.plus(&steps.times(step))
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Affine(_) => &[],
            Self::Min(parts) | Self::Max(parts) => parts,
            Self::Floor(operand, _) | Self::Times(operand, _) => std::slice::from_ref(operand),
            Self::Sum(terms) => &terms[..],
        }
    }

    pub fn atoms(&self) -> Vec<Atom> {
        match self {
            Self::Affine(polynomial) => polynomial.atoms().collect(),
            _ => self.operands().iter().flat_map(Self::atoms).collect(),
        }
    }

    /// Polynomials that are all at least zero just if `number` is at or past this, going in `direction`.
    /// None if no list says so, as for `x ≥ min(a, b)`.
    pub fn is_reached_by(&self, number: &Polynomial, direction: i128) -> Option<Vec<Polynomial>> {
        match self {
            Self::Affine(own) => Some(vec![number.minus(own)?.times(&direction.into())?]),
            Self::Min(parts) | Self::Max(parts) => {
                (matches!(self, Self::Max(_)) == (direction > 0)).then_some(())?;
                let each = parts.iter().map(|part| part.is_reached_by(number, direction));
                Some(each.collect::<Option<Vec<_>>>()?.concat())
            }
            Self::Floor(dividend, divisor) => {
                let slack = if direction > 0 { divisor - 1 } else { 0 };
                let scaled = number.times(&(*divisor).into())?.plus(&slack.into())?;
                dividend.is_reached_by(&scaled, direction)
            }
            Self::Sum(terms) => {
                terms[1].is_reached_by(&number.minus(terms[0].as_affine()?)?, direction)
            }
            Self::Times(..) => None,
        }
    }

    /// `name` gives each polynomial's text.
    pub fn show(&self, name: &dyn Fn(&Polynomial) -> String) -> String {
        let parts = Vec::from_iter(self.operands().iter().map(|operand| operand.show(name)));
        let grouped =
            |text: &str| if text.contains(' ') { format!("({text})") } else { text.into() };
        match self {
            Self::Affine(polynomial) => name(polynomial),
            Self::Min(_) => format!("min({})", parts.join(", ")),
            Self::Max(_) => format!("max({})", parts.join(", ")),
            Self::Floor(_, divisor) => format!("⌊{}/{divisor}⌋", grouped(&parts[0])),
            Self::Times(_, factor) => format!("{factor}·{}", parts[0]),
            Self::Sum(_) => parts.join(" + "),
        }
    }
}

pub fn all_hold<'a>(constraints: impl IntoIterator<Item = &'a Polynomial>) -> Formula {
    Formula::all(constraints.into_iter().map(|own| Formula::not_negative(Some(own.clone()))))
}

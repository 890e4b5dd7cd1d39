//! Sums of products of values and loop counters: `4·%n·k + %base + 8`.

use std::cmp::Ordering;

use smallvec::SmallVec;

use crate::analysis::Loop;
use crate::ir::Value;
use crate::ir::arithmetic::signed;
use crate::sort::Sort;

/// What is larger than this is of no use to any transform.
const MOST_TERMS: usize = 16;
const HIGHEST_DEGREE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    /// The number that a value's bits stand for.
    Value { value: Value, is_signed: bool },
    /// How many times this loop has gone round since it was entered.
    Counter(Loop),
    /// An unknown of some equation.
    Unknown(usize),
}

pub type Product = SmallVec<[Atom; 2]>;

/// Its terms are in the order of their products, so the constant is first, and no factor is zero.
/// Operations give None if the result would be too large.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Polynomial(Vec<(Product, i128)>);

impl From<i128> for Polynomial {
    fn from(number: i128) -> Self {
        if number == 0 { Self::default() } else { Self(vec![(Product::new(), number)]) }
    }
}

impl From<Atom> for Polynomial {
    fn from(atom: Atom) -> Self {
        Self(vec![(Product::from_slice(&[atom]), 1)])
    }
}

impl Polynomial {
    fn add_term(&mut self, product: Product, factor: i128) -> Option<()> {
        match self.0.binary_search_by(|(other, _)| other.cmp(&product)) {
            Ok(place) => match self.0[place].1.checked_add(factor)? {
                0 => _ = self.0.remove(place),
                sum => self.0[place].1 = sum,
            },
            Err(place) => self.0.insert(place, (product, factor)),
        }
        Some(())
    }

    fn if_small(self) -> Option<Self> {
        (self.0.len() <= MOST_TERMS).then_some(self)
    }

    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (&Product, i128)> {
        self.0.iter().map(|(product, factor)| (product, *factor))
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.0.iter().flat_map(|(product, _)| product).copied()
    }

    pub fn constant_term(&self) -> i128 {
        self.terms().next().filter(|(product, _)| product.is_empty()).map_or(0, |term| term.1)
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.atoms().next().is_none().then(|| self.constant_term())
    }

    pub fn plus(&self, other: &Self) -> Option<Self> {
        self.merged(other, i128::checked_add)
    }

    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.merged(other, i128::checked_sub)
    }

    /// Combines the factors that each product has in the two.
    fn merged(&self, other: &Self, combine: impl Fn(i128, i128) -> Option<i128>) -> Option<Self> {
        let (mut ours, mut theirs) = (self.terms().peekable(), other.terms().peekable());
        let mut terms = Vec::with_capacity(self.0.len() + other.0.len());
        loop {
            let (order, product) = match (ours.peek(), theirs.peek()) {
                (Some(&(a, _)), Some(&(b, _))) => match a.cmp(b) {
                    Ordering::Greater => (Ordering::Greater, b),
                    order => (order, a),
                },
                (Some(&(a, _)), None) => (Ordering::Less, a),
                (None, Some(&(b, _))) => (Ordering::Greater, b),
                (None, None) => return Self(terms).if_small(),
            };
            let left = ours.next_if(|_| order.is_le()).map_or(0, |term| term.1);
            let right = theirs.next_if(|_| order.is_ge()).map_or(0, |term| term.1);
            match combine(left, right)? {
                0 => {}
                factor => terms.push((Product::from_slice(product), factor)),
            }
        }
    }

    pub fn times(&self, other: &Self) -> Option<Self> {
        let mut sum = Self(Vec::with_capacity(self.0.len().max(other.0.len())));
        for (a, a_factor) in self.terms() {
            for (b, b_factor) in other.terms() {
                if a.len() + b.len() > HIGHEST_DEGREE {
                    return None;
                }
                let mut product = Product::from_slice(a);
                product.extend_from_slice(b);
                product.sort_unstable();
                sum.add_term(product, a_factor.checked_mul(b_factor)?)?;
            }
        }
        sum.if_small()
    }

    pub fn divided_by(&self, divisor: i128) -> Option<Self> {
        let divided = self.terms().map(|(product, factor)| {
            (factor % divisor == 0).then(|| (product.clone(), factor / divisor))
        });
        divided.collect::<Option<_>>().map(Self)
    }

    /// A quotient and a rest. The rest has the terms that are no multiples, and a constant below `divisor`.
    pub fn divided_with_rest(&self, divisor: i128) -> (Self, Self) {
        let (mut quotient, mut rest) = (Self::default(), Self::default());
        for (product, factor) in self.terms() {
            let is_divided = product.is_empty() || factor % divisor == 0;
            let whole = if is_divided { factor.div_euclid(divisor) } else { 0 };
            quotient.0.extend((whole != 0).then(|| (product.clone(), whole)));
            rest.0.extend(
                (factor != whole * divisor).then(|| (product.clone(), factor - whole * divisor)),
            );
        }
        (quotient, rest)
    }

    /// Divided by the common factor of its unknowns, and rounded down. It is at least zero just if this is.
    pub fn in_lowest_terms(&self) -> Self {
        let factors = self.terms().filter(|(product, _)| !product.is_empty());
        let common = factors.fold(0, |mut common: i128, (_, mut factor)| {
            while factor != 0 {
                (common, factor) = (factor, common % factor);
            }
            common
        });
        self.divided_with_rest(common.saturating_abs().max(1)).0
    }

    /// The same modulo 2^`width`, with factors as small as they can be.
    pub fn wrapped(mut self, width: u32) -> Self {
        self.0.retain_mut(|(_, factor)| {
            *factor = signed(*factor as u128, width);
            *factor != 0
        });
        self
    }

    /// `(start, step)` such that this is `start + step·atom`, if it is linear in `atom`.
    pub fn split(&self, atom: Atom) -> Option<(Self, Self)> {
        let (mut start, mut step) = (Self::default(), Self::default());
        for (product, factor) in self.terms() {
            let others: Product = product.iter().copied().filter(|&other| other != atom).collect();
            match product.len() - others.len() {
                0 => start.add_term(others, factor)?,
                1 => step.add_term(others, factor)?,
                _ => return None,
            }
        }
        Some((start, step))
    }

    pub fn with(&self, atom: Atom, replacement: &Self) -> Option<Self> {
        let (start, step) = self.split(atom)?;
        start.plus(&step.times(replacement)?)
    }

    /// With each atom that `replacement` has a polynomial for replaced by that.
    pub fn replaced(&self, replacement: impl Fn(Atom) -> Option<Self>) -> Option<Self> {
        self.terms().try_fold(Self::default(), |sum, (product, factor)| {
            let mut factors =
                product.iter().map(|&atom| replacement(atom).unwrap_or_else(|| atom.into()));
            sum.plus(&factors.try_fold(Self::from(factor), |term, factor| term.times(&factor))?)
        })
    }

    /// `name` gives each atom's text.
    pub fn show(&self, name: impl Fn(Atom) -> String) -> String {
        let mut terms: Vec<_> = self.terms().collect();
        terms.order_by_key(|&(product, factor)| (factor < 0, product.is_empty()));
        let mut text = String::new();
        for (product, factor) in terms {
            text += match (text.is_empty(), factor < 0) {
                (true, true) => "−",
                (true, false) => "",
                (false, true) => " − ",
                (false, false) => " + ",
            };
            let size = (factor.unsigned_abs() != 1 || product.is_empty())
                .then(|| factor.unsigned_abs().to_string());
            text += &size
                .into_iter()
                .chain(product.iter().map(|&atom| name(atom)))
                .collect::<Vec<_>>()
                .join("·");
        }
        if text.is_empty() { "0".into() } else { text }
    }
}

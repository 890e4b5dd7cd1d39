//! Conditions on polynomials in whole numbers.
//!
//! A formula has three truth values. What is not understood stands in it as `Unknown`, so that one
//! formula serves both answers: "no" must hold with every `Unknown` true, and "yes" with every one false.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::analysis::induction::{Atom, Polynomial};
use Formula::{All, Any, NotNegative, Unknown};

#[derive(Clone, PartialEq)]
pub enum Formula {
    NotNegative(Polynomial),
    All(Rc<[Formula]>),
    Any(Rc<[Formula]>),
    Unknown,
}

pub type Point = BTreeMap<Atom, i128>;

impl From<bool> for Formula {
    fn from(holds: bool) -> Self {
        if holds { All([].into()) } else { Any([].into()) }
    }
}

impl Formula {
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                All(inner) => kept.extend_from_slice(&inner),
                Any(options) if options.is_empty() => return false.into(),
                other => kept.push(other),
            }
        }
        if kept.len() == 1 { kept.remove(0) } else { All(kept.into()) }
    }

    pub fn any(options: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for option in options {
            match option {
                Any(inner) => kept.extend_from_slice(&inner),
                All(parts) if parts.is_empty() => return true.into(),
                other => kept.push(other),
            }
        }
        if kept.len() == 1 { kept.remove(0) } else { Any(kept.into()) }
    }

    /// None stands for a polynomial that is too large to write down.
    pub fn not_negative(polynomial: Option<Polynomial>) -> Self {
        match polynomial {
            Some(polynomial) => match polynomial.as_constant() {
                Some(number) => (number >= 0).into(),
                None => NotNegative(polynomial),
            },
            None => Unknown,
        }
    }

    pub fn at_most(a: &Polynomial, b: &Polynomial) -> Self {
        Self::not_negative(b.minus(a))
    }

    pub fn less(a: &Polynomial, b: &Polynomial) -> Self {
        Self::not_negative(b.minus(a).and_then(|gap| gap.minus(&1.into())))
    }

    pub fn equal(a: &Polynomial, b: &Polynomial) -> Self {
        Self::all([Self::at_most(a, b), Self::at_most(b, a)])
    }

    pub fn unequal(a: &Polynomial, b: &Polynomial) -> Self {
        Self::any([Self::less(a, b), Self::less(b, a)])
    }

    pub fn within(number: &Polynomial, range: &std::ops::Range<i128>) -> Self {
        Self::all([
            Self::at_most(&range.start.into(), number),
            Self::less(number, &range.end.into()),
        ])
    }

    pub fn negated(&self) -> Self {
        match self {
            NotNegative(polynomial) => Self::less(polynomial, &0.into()),
            All(parts) => Self::any(parts.iter().map(Self::negated)),
            Any(options) => Self::all(options.iter().map(Self::negated)),
            Unknown => Unknown,
        }
    }

    /// With each atom that `replacement` has a polynomial for replaced by that.
    pub fn replaced(&self, replacement: &impl Fn(Atom) -> Option<Polynomial>) -> Self {
        match self {
            NotNegative(polynomial) => Self::not_negative(polynomial.replaced(replacement)),
            All(parts) => Self::all(parts.iter().map(|part| part.replaced(replacement))),
            Any(options) => Self::any(options.iter().map(|option| option.replaced(replacement))),
            Unknown => Unknown,
        }
    }

    pub fn with(&self, atom: Atom, replacement: &Polynomial) -> Self {
        self.replaced(&|other| (other == atom).then(|| replacement.clone()))
    }

    /// With the atoms of `point` as numbers.
    pub fn given(&self, point: &Point) -> Self {
        self.replaced(&|atom| point.get(&atom).map(|&number| number.into()))
    }

    /// With all that is not understood left out.
    pub fn relaxed(&self) -> Self {
        match self {
            All(parts) => Self::all(parts.iter().map(Self::relaxed)),
            Any(options) => Self::any(options.iter().map(Self::relaxed)),
            Unknown => true.into(),
            linear => linear.clone(),
        }
    }

    pub fn is_understood(&self) -> bool {
        match self {
            All(parts) | Any(parts) => parts.iter().all(Self::is_understood),
            other => *other != Unknown,
        }
    }

    /// What must all hold for this to.
    pub fn parts(&self) -> &[Self] {
        if let All(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub fn holds_at(&self, point: &Point) -> bool {
        self.evaluate(point, false)
    }

    pub fn may_hold_at(&self, point: &Point) -> bool {
        self.evaluate(point, true)
    }

    fn evaluate(&self, point: &Point, unknown: bool) -> bool {
        match self {
            NotNegative(polynomial) => value_at(polynomial, point).map_or(unknown, |sum| sum >= 0),
            All(parts) => parts.iter().all(|part| part.evaluate(point, unknown)),
            Any(options) => options.iter().any(|option| option.evaluate(point, unknown)),
            Unknown => unknown,
        }
    }

    /// Each once, in order.
    pub fn atoms(&self) -> Vec<Atom> {
        let (mut atoms, mut pending) = (Vec::new(), vec![self]);
        while let Some(formula) = pending.pop() {
            match formula {
                NotNegative(polynomial) => atoms.extend(polynomial.atoms()),
                All(parts) | Any(parts) => pending.extend(parts.iter()),
                Unknown => {}
            }
        }
        atoms.sort_unstable();
        atoms.dedup();
        atoms
    }
}

/// None if the point lacks one of its atoms, or the number is too large.
pub fn value_at(polynomial: &Polynomial, point: &Point) -> Option<i128> {
    let mut sum = 0_i128;
    for (product, factor) in polynomial.terms() {
        let term =
            product.iter().try_fold(factor, |term, atom| term.checked_mul(*point.get(atom)?))?;
        sum = sum.checked_add(term)?;
    }
    Some(sum)
}

//! Conditions on polynomials, and the search for whole numbers that meet them.

use std::collections::BTreeMap;

use super::omega::{self, GaveUp, Row};
use crate::analysis::induction::{Atom, Polynomial};

/// How many steps of the solver one question may take.
const FUEL: u32 = 30_000;

#[derive(Clone)]
pub enum Formula {
    NotNegative(Polynomial),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    /// Too large to write down.
    Unknown,
}

pub type Point = BTreeMap<Atom, i128>;

pub enum Answer {
    No,
    Yes(Point),
    Maybe,
}

use Formula::{All, Any, NotNegative, Unknown};

impl Formula {
    /// `a + margin <= b`
    pub fn at_most(a: &Polynomial, margin: i128, b: &Polynomial) -> Self {
        b.minus(a).and_then(|it| it.minus(&margin.into())).map_or(Unknown, NotNegative)
    }

    pub fn equal(a: &Polynomial, b: &Polynomial) -> Self {
        All(vec![Self::at_most(a, 0, b), Self::at_most(b, 0, a)])
    }

    pub fn unequal(a: &Polynomial, b: &Polynomial) -> Self {
        Any(vec![Self::at_most(a, 1, b), Self::at_most(b, 1, a)])
    }

    pub fn map(&self, change: &impl Fn(&Polynomial) -> Option<Polynomial>) -> Self {
        let each = |parts: &[Self]| parts.iter().map(|it| it.map(change)).collect();
        match self {
            NotNegative(polynomial) => change(polynomial).map_or(Unknown, NotNegative),
            All(parts) => All(each(parts)),
            Any(parts) => Any(each(parts)),
            Unknown => Unknown,
        }
    }

    pub fn holds_at(&self, point: &Point) -> bool {
        match self {
            NotNegative(polynomial) => value_at(polynomial, point).is_some_and(|it| it >= 0),
            All(parts) => parts.iter().all(|it| it.holds_at(point)),
            Any(parts) => parts.iter().any(|it| it.holds_at(point)),
            Unknown => false,
        }
    }

    pub fn atoms(&self) -> Vec<Atom> {
        let mut atoms: Vec<Atom> = match self {
            NotNegative(polynomial) => polynomial.atoms().collect(),
            All(parts) | Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
            Unknown => Vec::new(),
        };
        atoms.sort_unstable();
        atoms.dedup();
        atoms
    }

    pub fn solve(&self) -> Answer {
        let mut search =
            Search { whole: self, atoms: self.atoms(), fuel: FUEL, is_in_doubt: false };
        match search.explore(Vec::new(), vec![self.clone()]) {
            Ok(Some(point)) => Answer::Yes(point),
            Ok(None) if !search.is_in_doubt => Answer::No,
            _ => Answer::Maybe,
        }
    }

    /// A solution in which the program's values are as `given`. Products then become plain factors.
    pub fn solve_given(&self, given: impl Fn(Atom) -> i128) -> Option<Point> {
        let values = self.atoms().into_iter().filter(|it| matches!(it, Atom::Value { .. }));
        let mut point: Point = values.map(|atom| (atom, given(atom))).collect();
        let pinned = self.map(&|it| it.replaced(|atom| point.get(&atom).map(|&it| it.into())));
        let Answer::Yes(rest) = pinned.solve() else { return None };
        point.extend(rest);
        Some(point)
    }
}

/// What a point does not name is zero.
pub fn value_at(polynomial: &Polynomial, point: &Point) -> Option<i128> {
    polynomial.terms().try_fold(0_i128, |sum, (product, factor)| {
        sum.checked_add(
            product
                .iter()
                .try_fold(factor, |it, atom| it.checked_mul(*point.get(atom).unwrap_or(&0)))?,
        )
    })
}

struct Search<'f> {
    whole: &'f Formula,
    atoms: Vec<Atom>,
    fuel: u32,
    /// A weaker form of the formula had a solution that the formula itself has not.
    is_in_doubt: bool,
}

impl Search<'_> {
    /// Takes in all that is linear and certain first, so that dead ends are seen before any choice.
    fn explore(
        &mut self,
        mut rows: Vec<Row>,
        mut pending: Vec<Formula>,
    ) -> Result<Option<Point>, GaveUp> {
        let mut choices = Vec::new();
        while let Some(formula) = pending.pop() {
            match formula {
                NotNegative(it) if it.terms().all(|it| it.0.len() <= 1) => rows.push(self.row(&it)),
                NotNegative(it) => pending.push(by_cases(&it).unwrap_or(Unknown)),
                All(parts) => pending.extend(parts),
                Any(parts) => choices.push(parts),
                Unknown => {}
            }
        }
        let Some(solution) = omega::solve(&rows, self.atoms.len() + 1, &mut self.fuel)? else {
            return Ok(None);
        };
        let point: Point = self.atoms.iter().copied().zip(solution[1..].iter().copied()).collect();
        if self.whole.holds_at(&point) {
            return Ok(Some(point));
        }
        let Some(options) = choices.pop() else {
            let can_pin =
                !self.is_in_doubt && self.atoms.iter().any(|it| matches!(it, Atom::Value { .. }));
            self.is_in_doubt = true;
            return Ok(can_pin.then(|| self.whole.solve_given(|atom| point[&atom])).flatten());
        };
        for option in options {
            let rest = choices.iter().cloned().map(Any).chain([option]).collect();
            if let Some(point) = self.explore(rows.clone(), rest)? {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }

    fn row(&self, linear: &Polynomial) -> Row {
        let factor_of =
            |atom: &Atom| linear.terms().find(|it| it.0[..] == [*atom]).map_or(0, |it| it.1);
        [linear.constant_term()].into_iter().chain(self.atoms.iter().map(factor_of)).collect()
    }
}

/// Cases that together cover `size·count + rest >= 0`, and have that product no more.
///
/// This is how `a[i*n + j]` is taken apart: either two accesses are in one row, or they are at least
/// `n` elements apart, which the bounds on `j` may rule out.
fn by_cases(polynomial: &Polynomial) -> Option<Formula> {
    let products =
        || polynomial.terms().filter(|it| it.0.len() > 1).flat_map(|it| it.0.iter().copied());
    let atom = products().max_by_key(|&atom| {
        (matches!(atom, Atom::Value { .. }), products().filter(|&it| it == atom).count())
    })?;
    let (rest, count) = polynomial.split(atom)?;
    let unit = count.terms().map(|it| it.1).fold(0, omega::gcd);
    let (size, count, zero) =
        (Polynomial::from(atom), count.divided_by(unit)?, Polynomial::default());
    let with_count =
        |number: i128| Some(NotNegative(rest.plus(&size.times(&(number * unit).into())?)?));
    let is =
        |number: i128| Some(All(vec![Formula::equal(&count, &number.into()), with_count(number)?]));
    let (many, few) = (Formula::at_most(&zero, 2, &count), Formula::at_most(&count, 2, &zero));
    let (positive, negative) =
        (Formula::at_most(&zero, 1, &size), Formula::at_most(&size, 1, &zero));
    Some(Any(vec![
        is(0)?,
        is(1)?,
        is(-1)?,
        All(vec![Formula::equal(&size, &zero), with_count(0)?]),
        // A negative product is at its largest when the count is at its smallest. A positive one has no limit.
        All(vec![few.clone(), positive.clone(), with_count(-2)?]),
        All(vec![many.clone(), negative.clone(), with_count(2)?]),
        All(vec![many, positive]),
        All(vec![few, negative]),
    ]))
}

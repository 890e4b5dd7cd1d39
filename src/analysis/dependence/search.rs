//! Looks for whole numbers that meet a formula.
//!
//! The Omega test solves what is linear and certain. If its solution breaks a choice or a product,
//! that one is split into its cases, and each case is searched in turn.

use super::formula::Formula::{self, All, Any, NotNegative, Unknown};
use super::formula::Point;
use super::omega::{self, Fuel, GaveUp, Row};
use crate::analysis::induction::{Atom, Polynomial};

/// How many steps of the solver one question may take.
const STEPS_PER_QUESTION: u32 = 20_000;

pub enum Answer {
    No,
    Yes(Point),
    Maybe,
}

/// How many more steps of the solver may be spent, over all questions.
#[derive(Clone, Copy)]
pub struct Budget(pub u32);

impl Budget {
    pub fn solve(&mut self, formula: &Formula) -> Answer {
        self.solve_within(formula, STEPS_PER_QUESTION)
    }

    pub fn solve_within(&mut self, formula: &Formula, steps: u32) -> Answer {
        if self.0 == 0 && *formula != false.into() {
            return Answer::Maybe;
        }
        let allowed = self.0.min(steps);
        let mut search = Search::new(formula, allowed);
        let answer = search.run();
        self.0 -= allowed - search.fuel.steps;
        answer
    }

    pub fn refutes(&mut self, formula: &Formula) -> bool {
        matches!(self.solve(formula), Answer::No)
    }

    /// A solution that agrees with `given`. Products of those atoms then become plain factors.
    pub fn solve_given(&mut self, formula: &Formula, given: &Point) -> Option<Point> {
        if self.0 == 0 {
            return None;
        }
        let Answer::Yes(mut point) = self.solve(&formula.given(given)) else { return None };
        point.extend(given);
        Some(point)
    }
}

struct Search<'f> {
    whole: &'f Formula,
    atoms: Vec<Atom>,
    fuel: Fuel,
    /// A weaker form of the formula had a solution, so the answer can no longer be "no".
    is_in_doubt: bool,
    has_tried_pinning: bool,
}

/// One path through the choices.
#[derive(Clone, Default)]
struct Case {
    rows: Vec<Row>,
    /// The choices and the products that have not been split.
    open: Vec<Formula>,
    has_unknown: bool,
}

impl<'f> Search<'f> {
    fn new(whole: &'f Formula, steps: u32) -> Self {
        Self {
            whole,
            atoms: whole.atoms(),
            fuel: Fuel::new(steps),
            is_in_doubt: false,
            has_tried_pinning: false,
        }
    }

    fn run(&mut self) -> Answer {
        if *self.whole == false.into() {
            return Answer::No;
        }
        // The cases wait on a stack of their own, since a nest decides how many there are.
        let mut pending = vec![self.extended(Case::default(), self.whole)];
        while let Some(case) = pending.pop() {
            match self.explore(case, &mut pending) {
                Ok(Some(point)) => return Answer::Yes(point),
                Ok(None) => {}
                Err(GaveUp) if self.fuel.steps == 0 => return Answer::Maybe,
                Err(GaveUp) => self.is_in_doubt = true,
            }
        }
        if self.is_in_doubt { Answer::Maybe } else { Answer::No }
    }

    fn extended(&self, mut case: Case, formula: &Formula) -> Case {
        for part in formula.parts() {
            match part {
                NotNegative(sum) if sum.terms().all(|(product, _)| product.len() <= 1) => {
                    case.rows.push(self.row(sum))
                }
                Unknown => case.has_unknown = true,
                All(_) => case = self.extended(case, part),
                NotNegative(_) | Any(_) => case.open.push(part.clone()),
            }
        }
        case
    }

    /// Solves the case, or adds its subcases to `pending`.
    fn explore(
        &mut self,
        mut case: Case,
        pending: &mut Vec<Case>,
    ) -> Result<Option<Point>, GaveUp> {
        if case.has_unknown && self.is_in_doubt {
            return Ok(None);
        }
        let width = self.atoms.len() + 1;
        let Some(solution) = omega::solve(&case.rows, width, &mut self.fuel)? else {
            return Ok(None);
        };
        let point: Point = self.atoms.iter().copied().zip(solution[1..].iter().copied()).collect();
        if self.whole.holds_at(&point) {
            return Ok(Some(point));
        }
        let is_broken = |formula: &Formula| match case.has_unknown {
            true => !formula.may_hold_at(&point),
            false => !formula.holds_at(&point),
        };
        let breadth =
            |formula: &Formula| if let Any(options) = formula { options.len() } else { usize::MAX };
        let broken = (0..case.open.len()).filter(|&index| is_broken(&case.open[index]));
        let Some(narrowest) = broken.min_by_key(|&index| breadth(&case.open[index])) else {
            self.is_in_doubt = true;
            return Ok(if case.has_unknown { None } else { self.with_sizes_pinned(point) });
        };
        let split = match case.open.remove(narrowest) {
            NotNegative(sum) => by_cases(&sum).unwrap_or(Unknown),
            choice => choice,
        };
        let options =
            if let Any(options) = &split { options } else { std::slice::from_ref(&split) };
        pending.extend(options.iter().rev().map(|option| self.extended(case.clone(), option)));
        Ok(None)
    }

    /// The cases of a product are weaker than the product. With the program's values fixed, it is linear.
    fn with_sizes_pinned(&mut self, mut point: Point) -> Option<Point> {
        point.retain(|atom, _| matches!(atom, Atom::Value { .. }));
        if point.is_empty() || std::mem::replace(&mut self.has_tried_pinning, true) {
            return None;
        }
        let mut budget = Budget(self.fuel.steps);
        let found = budget.solve_given(self.whole, &point);
        self.fuel.steps = budget.0;
        found
    }

    fn row(&self, linear: &Polynomial) -> Row {
        let mut row = vec![0; self.atoms.len() + 1];
        for (product, factor) in linear.terms() {
            let column =
                product.first().map_or(0, |atom| self.atoms.partition_point(|other| other <= atom));
            row[column] = factor;
        }
        row
    }
}

/// Cases that together cover `size·count + rest >= 0`, and have that product no more.
///
/// This is how `a[i*n + j]` is taken apart: either two accesses are in one row, or they are at least
/// `n` elements apart, which the bounds on `j` may rule out.
fn by_cases(polynomial: &Polynomial) -> Option<Formula> {
    let products = || {
        polynomial
            .terms()
            .filter(|&(product, _)| product.len() > 1)
            .flat_map(|(product, _)| product.iter().copied())
    };
    let atom = products().max_by_key(|&atom| {
        (matches!(atom, Atom::Value { .. }), products().filter(|&other| other == atom).count())
    })?;
    let (rest, count) = polynomial.split(atom)?;
    let unit = count.terms().map(|(_, factor)| factor).fold(0, omega::gcd);
    let (size, count, zero) =
        (Polynomial::from(atom), count.divided_by(unit)?, Polynomial::default());
    let with_count = |number: i128| {
        Formula::not_negative(
            size.times(&(number * unit).into()).and_then(|polynomial| rest.plus(&polynomial)),
        )
    };
    let is =
        |number: i128| Formula::all([Formula::equal(&count, &number.into()), with_count(number)]);
    let (many, few) = (Formula::less(&1.into(), &count), Formula::less(&count, &(-1).into()));
    let (positive, negative) = (Formula::less(&zero, &size), Formula::less(&size, &zero));
    Some(Formula::any([
        is(0),
        is(1),
        is(-1),
        Formula::all([Formula::equal(&size, &zero), with_count(0)]),
        // A negative product is at its largest when the count is at its smallest. A positive one has no limit.
        Formula::all([few.clone(), positive.clone(), with_count(-2)]),
        Formula::all([many.clone(), negative.clone(), with_count(2)]),
        Formula::all([many, positive]),
        Formula::all([few, negative]),
    ]))
}

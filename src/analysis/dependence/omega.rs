//! The Omega test: solves linear inequalities in whole numbers, exactly (Pugh, "The Omega Test", 1991).
//!
//! ```text
//! 2x − 1 ≥ 0   and   −2x + 1 ≥ 0      x = ½ fits, but no whole number does
//! ```
//!
//! Each round does away with one unknown or one equation, solves the smaller problem, and extends its
//! solution. The stages of a round are those of [`reduce`].

use std::collections::BTreeMap;

/// `row[0] + row[1]·x₁ + row[2]·x₂ + … ≥ 0`. A solution is such a row too, with 1 in front.
pub type Row = Vec<i128>;

/// The constant of each row, by its factors.
type Normalized = BTreeMap<Vec<i128>, i128>;

/// The problem took too long, or its numbers grew too large.
#[derive(Debug, PartialEq)]
pub struct GaveUp;

/// A few such numbers can be added without overflow. Products are checked.
const LARGEST: u128 = 1 << 120;
const MOST_ROWS: usize = 400;
/// A large problem uses up more fuel, so that fuel stands for time.
const NUMBERS_PER_STEP: usize = 256;
/// A sum with fewer possible values than this is tried at each, which beats an inexact elimination.
const FEW_VALUES: i128 = 8;
/// Each simpler problem takes a frame of the stack.
const DEEPEST: u32 = 300;

pub struct Fuel {
    pub steps: u32,
    depth: u32,
}

impl Fuel {
    pub fn new(steps: u32) -> Self {
        Self { steps, depth: 0 }
    }
}

pub fn solve(rows: &[Row], width: usize, fuel: &mut Fuel) -> Result<Option<Row>, GaveUp> {
    let cost = 1 + (rows.len() * width / NUMBERS_PER_STEP) as u32;
    let is_paid = cost <= fuel.steps;
    fuel.steps = fuel.steps.saturating_sub(cost);
    if !is_paid || fuel.depth == DEEPEST {
        return Err(GaveUp);
    }
    fuel.depth += 1;
    let solution = reduce(rows, width, fuel);
    fuel.depth -= 1;
    solution
}

/// One round.
fn reduce(rows: &[Row], width: usize, fuel: &mut Fuel) -> Result<Option<Row>, GaveUp> {
    if rows.len() > MOST_ROWS || rows.iter().flatten().any(|number| number.unsigned_abs() > LARGEST)
    {
        return Err(GaveUp);
    }
    // 1. Normalize. That alone may show a contradiction.
    let Some(normalized) = normalize(rows) else { return Ok(None) };
    let rows: Vec<Row> = normalized
        .iter()
        .map(|(factors, &constant)| [&[constant], &factors[..]].concat())
        .collect();
    let pairs = opposite_pairs(&rows, &normalized);
    if pairs.iter().any(|pair| pair.gap < 0) {
        return Ok(None);
    }

    // 2. Use up the equations. Always take the one with the smallest factor, which then keeps shrinking.
    let equations = pairs.iter().filter(|pair| pair.gap == 0).map(|pair| pair.row);
    if let Some(equation) = equations.min_by_key(|row| smallest_factor(row)) {
        return use_equation(&rows, equation, fuel);
    }

    // 3. Eliminate an unknown. With none left, any point will do.
    let Some(x) = cheapest_unknown(&rows, width) else { return Ok(Some(origin(width))) };
    let (lower, upper) = bounds(&rows, x);
    if !is_exact(&lower, &upper, x)
        && let Some(narrowest) = pairs.iter().min().filter(|pair| pair.gap < FEW_VALUES)
    {
        return try_each_slack(&rows, narrowest.row, narrowest.gap, fuel);
    }
    eliminate(&rows, x, fuel)
}

/// A row that another bounds from the other side: `0 ≤ row ≤ gap`. With no gap, it is an equation.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct OppositePair<'r> {
    gap: i128,
    row: &'r Row,
}

fn opposite_pairs<'r>(rows: &'r [Row], normalized: &Normalized) -> Vec<OppositePair<'r>> {
    let mut pairs = Vec::new();
    for row in rows {
        if let Some(constant) = normalized.get(&negated(&row[1..])) {
            pairs.push(OppositePair { gap: constant + row[0], row });
        }
    }
    pairs
}

fn negated(numbers: &[i128]) -> Row {
    numbers.iter().map(|number| -number).collect()
}

fn smallest_factor(row: &Row) -> Option<i128> {
    row[1..].iter().map(|factor| factor.abs()).filter(|&size| size > 0).min()
}

/// An exact elimination is best, and then one that makes few new rows.
fn cheapest_unknown(rows: &[Row], width: usize) -> Option<usize> {
    let occurring = (1..width).filter(|&x| rows.iter().any(|row| row[x] != 0));
    occurring.min_by_key(|&x| {
        let (lower, upper) = bounds(rows, x);
        let (is_inexact, new_rows) = (!is_exact(&lower, &upper, x), lower.len() * upper.len());
        (is_inexact, new_rows)
    })
}

/// The point at which every unknown is 0.
fn origin(width: usize) -> Row {
    let mut point = vec![0; width];
    point[0] = 1;
    point
}

pub fn gcd(a: i128, b: i128) -> i128 {
    match b {
        0 => a.wrapping_abs(),
        1 | -1 => 1,
        _ if a == 1 => 1,
        _ => gcd(b, a % b),
    }
}

/// Divides each row by its common factor, and keeps the strictest of parallel rows. None if one is false.
fn normalize(rows: &[Row]) -> Option<Normalized> {
    let mut tightest = BTreeMap::new();
    for row in rows {
        match row[1..].iter().copied().fold(0, gcd) {
            0 if row[0] < 0 => return None,
            0 => {}
            common => {
                // Dividing 128-bit numbers is slow, and seldom needed.
                let divided =
                    |&number: &i128| if common == 1 { number } else { number.div_euclid(common) };
                let constant = divided(&row[0]);
                let kept =
                    tightest.entry(row[1..].iter().map(divided).collect()).or_insert(constant);
                *kept = constant.min(*kept);
            }
        }
    }
    Some(tightest)
}

fn times(a: i128, b: i128) -> Result<i128, GaveUp> {
    a.checked_mul(b).filter(|product| product.unsigned_abs() <= LARGEST).ok_or(GaveUp)
}

fn value_at(row: &Row, point: &Row) -> Result<i128, GaveUp> {
    let mut products = row.iter().zip(point).map(|(a, b)| a.checked_mul(*b));
    products.try_fold(0_i128, |sum, product| sum.checked_add(product?)).ok_or(GaveUp)
}

/// Substitutes for the unknown with the smallest factor. If that is not ±1, the substitution only
/// shrinks the other factors, as a step of Euclid's algorithm does.
fn use_equation(rows: &[Row], equation: &Row, fuel: &mut Fuel) -> Result<Option<Row>, GaveUp> {
    let x = (1..equation.len())
        .filter(|&x| equation[x] != 0)
        .min_by_key(|&x| equation[x].abs())
        .ok_or(GaveUp)?;
    // Rounding to the nearest at least halves each factor. Rounding down may take off only 1.
    let half = equation[x].abs() / 2;
    let mut replacement: Row =
        equation.iter().map(|factor| -(factor + half).div_euclid(equation[x])).collect();
    // Unless `x` is gone for good, its column now stands for a new unknown.
    replacement[x] = if equation[x].abs() > 1 { 1 } else { 0 };
    let substituted = |row: &Row| {
        let kept = |column: usize| if column == x { 0 } else { row[column] };
        (0..row.len())
            .map(|column| Ok(times(row[x], replacement[column])? + kept(column)))
            .collect()
    };
    let rows: Vec<Row> = rows.iter().map(substituted).collect::<Result<_, _>>()?;
    let Some(mut point) = solve(&rows, equation.len(), fuel)? else {
        return Ok(None);
    };
    point[x] = value_at(&replacement, &point)?;
    Ok(Some(point))
}

/// The rows that bound `x` from below, and those that bound it from above.
fn bounds(rows: &[Row], x: usize) -> (Vec<&Row>, Vec<&Row>) {
    rows.iter().filter(|row| row[x] != 0).partition(|row| row[x] > 0)
}

/// Whether the two shadows are the same.
fn is_exact(lower: &[&Row], upper: &[&Row], x: usize) -> bool {
    lower.iter().all(|row| row[x] == 1) || upper.iter().all(|row| row[x] == -1)
}

/// Fourier–Motzkin elimination, made exact for whole numbers.
fn eliminate(rows: &[Row], x: usize, fuel: &mut Fuel) -> Result<Option<Row>, GaveUp> {
    let ((lower, upper), width) = (bounds(rows, x), rows[0].len());
    if lower.len() * upper.len() > MOST_ROWS {
        return Err(GaveUp);
    }
    if let Some(mut point) = solve(&shadow(rows, x, Shadow::Dark)?, width, fuel)? {
        choose_nearest_zero(rows, x, &mut point)?;
        return Ok(Some(point));
    }
    if is_exact(&lower, &upper, x) || solve(&shadow(rows, x, Shadow::Real)?, width, fuel)?.is_none()
    {
        return Ok(None);
    }
    // A solution between the two shadows lies close to one of the lower bounds.
    let steepest = upper.iter().map(|row| -row[x]).max().unwrap_or(1);
    for low in &lower {
        let most = (times(steepest, low[x])? - steepest - low[x]).div_euclid(steepest);
        if let Some(point) = try_each_slack(rows, low, most, fuel)? {
            return Ok(Some(point));
        }
    }
    Ok(None)
}

#[derive(PartialEq)]
enum Shadow {
    /// Each lower bound is below each upper one, so some real number lies between.
    Real,
    /// They are so far apart that a whole number must lie between.
    Dark,
}

/// What the other unknowns must satisfy, for there to be an `x`.
fn shadow(rows: &[Row], x: usize, kind: Shadow) -> Result<Vec<Row>, GaveUp> {
    let (lower, upper) = bounds(rows, x);
    let mut shadow: Vec<Row> = rows.iter().filter(|row| row[x] == 0).cloned().collect();
    for low in &lower {
        for high in &upper {
            let combined = |(&a, &b)| Ok(times(a, -high[x])? + times(b, low[x])?);
            let mut row: Row = low.iter().zip(*high).map(combined).collect::<Result<_, _>>()?;
            if kind == Shadow::Dark {
                row[0] -= times(low[x] - 1, -high[x] - 1)?;
            }
            shadow.push(row);
        }
    }
    Ok(shadow)
}

/// Gives `x` a value at a point of the dark shadow. Small values make witnesses that are easy to read.
fn choose_nearest_zero(rows: &[Row], x: usize, point: &mut Row) -> Result<(), GaveUp> {
    let (lower, upper) = bounds(rows, x);
    point[x] = 0;
    let mut value = 0;
    for row in lower {
        value = value.max(-value_at(row, point)?.div_euclid(row[x]));
    }
    for row in upper {
        value = value.min(value_at(row, point)?.div_euclid(-row[x]));
    }
    point[x] = value;
    Ok(())
}

/// A solution at which `row` is at most `most`. Each value makes an equation of it.
fn try_each_slack(
    rows: &[Row],
    row: &Row,
    most: i128,
    fuel: &mut Fuel,
) -> Result<Option<Row>, GaveUp> {
    for slack in 0..=most {
        let mut at_least = row.clone();
        at_least[0] -= slack;
        let at_most = negated(&at_least);
        if let Some(point) = solve(&[rows, &[at_least, at_most]].concat(), row.len(), fuel)? {
            return Ok(Some(point));
        }
    }
    Ok(None)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
#[test]
fn agrees_with_trying_every_point() {
    let (mut rng, mut solvable) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let mut rows: Vec<Row> =
            (0..rng.usize(1..5)).map(|_| (0..4).map(|_| rng.i128(-12..=12)).collect()).collect();
        // Two opposite rows close together, which is where real and whole solutions differ.
        let mut opposite = negated(&rows[0]);
        opposite[0] += rng.i128(0..3);
        rows.push(opposite);
        // Each unknown lies between −4 and 4.
        for (x, sign) in (1..4).flat_map(|x| [(x, 1), (x, -1)]) {
            let mut bound = vec![4, 0, 0, 0];
            bound[x] = sign;
            rows.push(bound);
        }
        let holds = |point: &Row| rows.iter().all(|row| value_at(row, point).unwrap() >= 0);
        let exists = (0..729).any(|n| holds(&vec![1, n % 9 - 4, n / 9 % 9 - 4, n / 81 - 4]));
        let found = solve(&rows, 4, &mut Fuel::new(100_000)).unwrap();
        assert_eq!(found.as_ref().map(holds), exists.then_some(true), "{rows:?}");
        if exists {
            solvable += 1;
        }
    }
    assert!((500..2500).contains(&solvable), "{solvable}");
}

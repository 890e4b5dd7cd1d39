//! Solves linear inequalities in whole numbers, exactly: Pugh's Omega test.

use std::collections::BTreeMap;

/// `row[0] + row[1]·x₁ + row[2]·x₂ + … ≥ 0`. A solution is such a row too, with 1 in front.
pub type Row = Vec<i128>;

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

/// Does away with one unknown, or one equation, and solves what is left.
fn reduce(rows: &[Row], width: usize, fuel: &mut Fuel) -> Result<Option<Row>, GaveUp> {
    if rows.len() > MOST_ROWS || rows.iter().flatten().any(|it| it.unsigned_abs() > LARGEST) {
        return Err(GaveUp);
    }
    let Some(tightest) = tighten(rows) else { return Ok(None) };
    let rows: Vec<Row> =
        tightest.iter().map(|(factors, &constant)| [&[constant], &factors[..]].concat()).collect();
    let opposite = |row: &Row| {
        tightest
            .get(&Vec::from_iter(row[1..].iter().map(|it| -it)))
            .map(|constant| constant + row[0])
    };
    if rows.iter().any(|row| opposite(row).is_some_and(|room| room < 0)) {
        return Ok(None);
    }
    // Always the one with the smallest factor, which then keeps shrinking.
    let smallest = |row: &&Row| row[1..].iter().map(|it| it.abs()).filter(|&it| it > 0).min();
    if let Some(equation) = rows.iter().filter(|row| opposite(row) == Some(0)).min_by_key(smallest)
    {
        return use_equation(&rows, equation, fuel);
    }
    let cost = |&x: &usize| {
        let (lower, upper) = bounds(&rows, x);
        (!is_exact(&lower, &upper, x), lower.len() * upper.len())
    };
    match (1..width).filter(|&x| rows.iter().any(|row| row[x] != 0)).min_by_key(cost) {
        Some(x) => {
            let slabs = rows.iter().filter_map(|row| Some((opposite(row)?, row)));
            match slabs.min().filter(|it| it.0 < FEW_VALUES && cost(&x).0) {
                Some((room, row)) => try_each_slack(&rows, row, room, fuel),
                None => eliminate(&rows, x, fuel),
            }
        }
        None => Ok(Some((0..width).map(|x| i128::from(x == 0)).collect())),
    }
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
fn tighten(rows: &[Row]) -> Option<BTreeMap<Vec<i128>, i128>> {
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
        equation.iter().map(|it| -(it + half).div_euclid(equation[x])).collect();
    replacement[x] = i128::from(equation[x].abs() > 1);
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

fn bounds(rows: &[Row], x: usize) -> (Vec<&Row>, Vec<&Row>) {
    rows.iter().filter(|row| row[x] != 0).partition(|row| row[x] > 0)
}

fn is_exact(lower: &[&Row], upper: &[&Row], x: usize) -> bool {
    lower.iter().all(|row| row[x] == 1) || upper.iter().all(|row| row[x] == -1)
}

/// Fourier–Motzkin: `x` exists if each lower bound is below each upper one. That is the real shadow.
/// In the dark shadow they are so far apart that a whole number must lie between.
fn eliminate(rows: &[Row], x: usize, fuel: &mut Fuel) -> Result<Option<Row>, GaveUp> {
    let ((lower, upper), width) = (bounds(rows, x), rows[0].len());
    if lower.len() * upper.len() > MOST_ROWS {
        return Err(GaveUp);
    }
    let shadow = |is_dark: bool| {
        let mut shadow = Vec::from_iter(rows.iter().filter(|row| row[x] == 0).cloned());
        for (low, high) in lower.iter().flat_map(|low| upper.iter().map(move |high| (low, high))) {
            let combined = |(&a, &b)| Ok(times(a, -high[x])? + times(b, low[x])?);
            let mut row: Row =
                low.iter().zip(high.iter()).map(combined).collect::<Result<_, _>>()?;
            row[0] -= if is_dark { times(low[x] - 1, -high[x] - 1)? } else { 0 };
            shadow.push(row);
        }
        Ok(shadow)
    };
    if let Some(mut point) = solve(&shadow(true)?, width, fuel)? {
        point[x] = 0;
        let mut nearest_zero = 0;
        for row in lower.iter().chain(&upper) {
            let slack = value_at(row, &point)?.div_euclid(row[x].abs());
            nearest_zero =
                if row[x] > 0 { nearest_zero.max(-slack) } else { nearest_zero.min(slack) };
        }
        point[x] = nearest_zero;
        return Ok(Some(point));
    }
    if is_exact(&lower, &upper, x) || solve(&shadow(false)?, width, fuel)?.is_none() {
        return Ok(None);
    }
    // A solution between the shadows lies close to one of the lower bounds.
    let steepest = upper.iter().map(|row| -row[x]).max().unwrap_or(1);
    for low in &lower {
        let most = (times(steepest, low[x])? - steepest - low[x]).div_euclid(steepest);
        if let Some(point) = try_each_slack(rows, low, most, fuel)? {
            return Ok(Some(point));
        }
    }
    Ok(None)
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
        let at_most = at_least.iter().map(|it| -it).collect();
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
        // A thin slab, which is where real and whole solutions differ.
        rows.push(
            rows[0]
                .iter()
                .zip(0..)
                .map(|(it, x)| if x == 0 { rng.i128(0..3) - it } else { -it })
                .collect(),
        );
        for (x, sign) in (1..4).flat_map(|x| [(x, 1), (x, -1)]) {
            rows.push(
                (0..4).map(|it| if it == 0 { 4 } else { sign * i128::from(it == x) }).collect(),
            );
        }
        let holds = |point: &Row| rows.iter().all(|row| value_at(row, point).unwrap() >= 0);
        let exists = (0..729).any(|it| holds(&vec![1, it % 9 - 4, it / 9 % 9 - 4, it / 81 - 4]));
        let found = solve(&rows, 4, &mut Fuel::new(100_000)).unwrap();
        assert_eq!(found.as_ref().map(holds), exists.then_some(true), "{rows:?}");
        solvable += u32::from(exists);
    }
    assert!((500..2500).contains(&solvable), "{solvable}");
}

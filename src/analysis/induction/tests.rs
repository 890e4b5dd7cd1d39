use cranelift_entity::EntityRef;

use super::{Atom, Calculator, Comparison, ExitCount, Polynomial};
use crate::ir::arithmetic::{binary, compare, truncated};
use crate::ir::{BinaryOp, Flags, Orderings, Predicate, Value};

const STEPS: [i128; 16] = [1, 2, 3, 4, 6, 7, 12, 64, 127, -1, -2, -3, -5, -8, -100, -128];

/// Works formulas out in 8 bits. Values 0, 1 and 2 are the start, the bound and the step.
struct Bytes([u128; 3]);

impl Calculator for Bytes {
    type Number = u128;

    fn polynomial(&mut self, _: &str, polynomial: &Polynomial) -> u128 {
        let number = |atom: &Atom| match *atom {
            Atom::Value { value, .. } => self.0[value.index()] as i128,
            _ => panic!("a count is invariant"),
        };
        let terms = polynomial
            .terms()
            .map(|(product, factor)| factor * product.iter().map(number).product::<i128>());
        truncated(terms.sum::<i128>() as u128, 8)
    }

    fn binary(&mut self, _: &str, op: BinaryOp, a: u128, b: u128) -> u128 {
        binary(op, Flags::empty(), a, b, 8).unwrap()
    }

    fn compare(&mut self, _: &str, predicate: Predicate, a: u128, b: u128) -> u128 {
        compare(predicate, Flags::empty(), a, b, 8).unwrap()
    }

    fn select(&mut self, _: &str, condition: u128, yes: u128, no: u128) -> u128 {
        if condition == 1 { yes } else { no }
    }
}

fn unknown(index: usize) -> Polynomial {
    Atom::Value { value: Value::new(index), is_signed: true }.into()
}

fn predicates() -> impl Iterator<Item = Predicate> {
    let all = (1..7).flat_map(|bits| {
        [false, true].map(|signed| Predicate { accepts: Orderings::from_bits_retain(bits), signed })
    });
    all.filter(|predicate| !predicate.is_equality() || !predicate.signed)
}

/// By start: for how long the comparison holds, found by stepping.
fn brute_force(predicate: Predicate, step: i128, bound: u128) -> Vec<ExitCount> {
    let holds: Vec<bool> = (0..256)
        .map(|bits| compare(predicate, Flags::empty(), bits, bound, 8) == Some(1))
        .collect();
    let run = |start: i128| (0..256).find(|k| !holds[(start + k * step) as usize & 255]);
    (0..256)
        .map(|start| {
            run(start).map_or(ExitCount::Infinite, |count| ExitCount::Exactly(count as u128))
        })
        .collect()
}

fn comparison(predicate: Predicate, [start, bound, step]: [Polynomial; 3]) -> Comparison {
    Comparison {
        operands: None,
        predicate,
        start,
        step,
        bound,
        width: 8,
        never_wraps: false,
        must_fail: false,
        distance: None,
    }
}

#[test]
fn constant_counts_agree_with_brute_force() {
    for (predicate, step) in predicates().flat_map(|predicate| STEPS.map(|step| (predicate, step)))
    {
        for bound in 0..256 {
            let mut tested = comparison(predicate, [0.into(), (bound as i128).into(), step.into()]);
            for (start, &expected) in (0..).zip(&brute_force(predicate, step, bound)) {
                tested.start = Polynomial::from(start);
                assert_eq!(tested.exit_count(), Some(expected), "{tested:?}");
            }
        }
    }
}

type Operation = Box<dyn Fn(&mut Bytes, &[u128]) -> u128>;

/// Records the formula once, so that it can be replayed on every start.
#[derive(Default)]
struct Recorded(Vec<Operation>);

impl Recorded {
    fn push(&mut self, step: impl Fn(&mut Bytes, &[u128]) -> u128 + 'static) -> usize {
        self.0.push(Box::new(step));
        self.0.len() - 1
    }
}

impl Calculator for Recorded {
    type Number = usize;

    fn polynomial(&mut self, _: &str, polynomial: &Polynomial) -> usize {
        let polynomial = polynomial.clone();
        self.push(move |bytes, _| bytes.polynomial("", &polynomial))
    }

    fn binary(&mut self, _: &str, op: BinaryOp, a: usize, b: usize) -> usize {
        self.push(move |bytes, known| bytes.binary("", op, known[a], known[b]))
    }

    fn compare(&mut self, _: &str, predicate: Predicate, a: usize, b: usize) -> usize {
        self.push(move |bytes, known| bytes.compare("", predicate, known[a], known[b]))
    }

    fn select(&mut self, _: &str, condition: usize, yes: usize, no: usize) -> usize {
        self.push(move |bytes, known| bytes.select("", known[condition], known[yes], known[no]))
    }
}

#[test]
fn formulas_are_exact_where_they_say_so_and_never_too_large() {
    let (mut exact, mut all, mut known) = (0, 0, Vec::new());
    for (predicate, step) in predicates()
        .flat_map(|predicate| STEPS.into_iter().chain([0]).map(move |step| (predicate, step)))
    {
        for bound in 0..256 {
            let expected = brute_force(predicate, step, bound);
            // The bound is unknown; or a constant near an extreme; or unknown, and so is the step.
            let mut forms = vec![[unknown(0), unknown(1), step.into()]; usize::from(step != 0)];
            forms.extend(
                (step != 0 && (bound + 3) % 128 < 6)
                    .then(|| [unknown(0), (bound as i128).into(), step.into()]),
            );
            forms.extend((bound % 15 == 0).then(|| [unknown(0), unknown(1), unknown(2)]));
            for tested in forms
                .into_iter()
                .map(|form| comparison(predicate, form))
                .filter(Comparison::has_formula)
            {
                let mut formula = Recorded::default();
                let (count, is_exact) = (tested.count(&mut formula).unwrap(), tested.is_exact());
                for (start, &expected) in (0..).zip(&expected) {
                    let mut bytes = Bytes([start, bound, truncated(step as u128, 8)]);
                    known.clear();
                    for step in formula.0.iter() {
                        known.push(step(&mut bytes, &known));
                    }
                    let passes = known[count.holds] * (known[count.further] + 1);
                    let is_right = match expected {
                        ExitCount::Exactly(expected) => {
                            passes == expected || !is_exact && passes < expected
                        }
                        ExitCount::Infinite => !is_exact,
                    };
                    assert!(
                        is_right,
                        "{passes}, not {expected:?}, from {start} to {bound} by {step}: {tested:?}"
                    );
                    (exact, all) =
                        (exact + u64::from(expected == ExitCount::Exactly(passes)), all + 1);
                }
            }
        }
    }
    assert!(exact * 10 > all * 8, "only {exact} of {all} counts are exact");
}

//! Loops as rustc emits them: iterator chains, bounds checks, and drops on unwinding.

use std::collections::BTreeMap;

pub fn dot(a: &[u32], b: &[u32]) -> u32 {
    a.iter().zip(b).fold(0, |sum, (a, b)| sum.wrapping_add(a.wrapping_mul(*b)))
}

pub fn sieve(limit: usize) -> Vec<usize> {
    let mut is_prime = vec![true; limit];
    for n in 2..limit {
        for multiple in (n * n..limit).step_by(n) {
            is_prime[multiple] = false;
        }
    }
    (2..limit).filter(|&n| is_prime[n]).collect()
}

pub fn first_repeat(rows: &[Vec<i64>]) -> Option<(usize, i64)> {
    'rows: for (index, row) in rows.iter().enumerate() {
        for pair in row.windows(2) {
            match pair {
                [a, _] if *a < 0 => continue 'rows,
                [a, b] if a == b => return Some((index, *a)),
                _ => {}
            }
        }
    }
    None
}

pub fn histogram(text: &str) -> String {
    let mut counts = BTreeMap::new();
    for word in text.split_whitespace() {
        *counts.entry(word.to_owned()).or_insert(0u128) += 1;
    }
    counts.into_iter().map(|(word, count)| format!("{word}: {count}\n")).collect()
}

//! Makes a counterexample small, by trying simpler inputs for as long as one still differs.

use crate::interp::Input;
use crate::interp::input::{Argument, Pattern};
use crate::interp::value::{Leaf, signed, truncated};

const MOST_ATTEMPTS: usize = 2000;

/// `differs` says how the two versions differ on an input, if they do.
pub fn shrink(
    mut input: Input,
    mut difference: String,
    mut differs: impl FnMut(&Input) -> Option<String>,
) -> (Input, String) {
    let mut attempts = 0..MOST_ATTEMPTS;
    while let Some(smaller) = simpler_inputs(&input)
        .into_iter()
        .zip(&mut attempts)
        .find_map(|(simpler, _)| Some((differs(&simpler)?, simpler)))
    {
        (difference, input) = smaller;
    }
    (input, difference)
}

fn simpler_inputs(input: &Input) -> Vec<Input> {
    let mut all = Vec::new();
    let mut offer = |change: &dyn Fn(&mut Input)| {
        all.push(input.clone());
        if let Some(last) = all.last_mut() {
            change(last);
        }
    };
    if input.seed != 0 {
        offer(&|input| input.seed = 0);
    }
    for index in 0..input.globals.len() {
        offer(&|input| _ = input.globals.remove(index));
    }
    for (index, argument) in input.arguments.iter().enumerate() {
        for simpler in simpler_arguments(argument) {
            offer(&|input| input.arguments[index] = simpler.clone());
        }
    }
    for (index, (_, pattern)) in input.globals.iter().enumerate() {
        for simpler in simpler_patterns(pattern) {
            offer(&|input| input.globals[index].1 = simpler.clone());
        }
    }
    all
}

fn simpler_arguments(argument: &Argument) -> Vec<Argument> {
    match argument {
        Argument::Poison | Argument::Into { offset: 0, .. } => Vec::new(),
        &Argument::Into { argument, .. } => vec![Argument::Into { argument, offset: 0 }],
        Argument::Buffer(pattern) => {
            simpler_patterns(pattern).into_iter().map(Argument::Buffer).collect()
        }
        Argument::Numbers(numbers) => {
            let with = |index: usize, bits| {
                let mut numbers = numbers.clone();
                numbers[index].1 = bits;
                Argument::Numbers(numbers)
            };
            let each = numbers.iter().enumerate();
            each.flat_map(|(index, &(leaf, bits))| {
                simpler_numbers(leaf, bits).into_iter().map(move |simpler| with(index, simpler))
            })
            .collect()
        }
    }
}

fn simpler_patterns(pattern: &Pattern) -> Vec<Pattern> {
    let (leaf, values) = match pattern {
        Pattern::Repeated { leaf, values } => (leaf, values),
        Pattern::Distinct { first: ..=1, .. } => return Vec::new(),
        &Pattern::Distinct { leaf, .. } => return vec![Pattern::Distinct { leaf, first: 1 }],
    };
    let lengths = [1, 2, values.len() / 2, values.len() - 1]
        .into_iter()
        .filter(|length| (1..values.len()).contains(length));
    let mut all: Vec<Vec<u128>> = lengths.map(|length| values[..length].to_vec()).collect();
    for (index, &bits) in values.iter().enumerate() {
        all.extend(
            simpler_numbers(*leaf, bits)
                .into_iter()
                .map(|simpler| [&values[..index], &[simpler], &values[index + 1..]].concat()),
        );
    }
    all.into_iter().map(|values| Pattern::Repeated { leaf: *leaf, values }).collect()
}

/// Each is strictly nearer to zero, or the same size and positive, so shrinking ends.
fn simpler_numbers(leaf: Leaf, bits: u128) -> Vec<u128> {
    match leaf {
        _ if bits == 0 => Vec::new(),
        Leaf::Int(1) | Leaf::Pointer(_) => vec![0],
        Leaf::Int(width) => {
            let number = signed(bits, width);
            let size = |candidate: i128| (candidate.unsigned_abs(), candidate < 0);
            let candidates = [0, 1, 2, 3, number / 2, number - number.signum()]
                .map(|candidate| truncated(candidate as u128, width));
            candidates
                .into_iter()
                .filter(|&candidate| size(signed(candidate, width)) < size(number))
                .collect()
        }
        _ if bits == leaf.encode(1.0) => vec![0],
        _ => vec![0, leaf.encode(1.0)],
    }
}

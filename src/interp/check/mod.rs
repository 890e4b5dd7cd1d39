//! Runs two versions of a function on generated inputs, and looks for a difference.
//!
//! The test is refinement: the new version may do anything that the original leaves undefined or
//! open. Finding no difference is evidence, and no proof.

mod compare;
mod generate;
mod shrink;

pub use generate::Generator;

use super::value::Halt;
use super::{End, Input, Machine, Settings};
use crate::ir::{Block, Function, Language, Module, Name, Set};

/// How long the original may run on one input, and on all together.
const STEPS_PER_INPUT: u64 = 100_000;
const STEPS_PER_FUNCTION: u64 = 3_000_000;
/// The new version may take this many times as long as the original.
const PATIENCE: u64 = 30;

#[derive(Clone, Copy)]
pub struct Side<'m> {
    pub module: &'m Module,
    pub language: &'m dyn Language,
    pub function: &'m Function,
}

#[derive(Default)]
pub struct Findings {
    pub tried: usize,
    /// Inputs on which both ran, and the original's behaviour was defined.
    pub compared: usize,
    /// Why the others did not count, with how many for each reason, in order of first occurrence.
    pub set_aside: Vec<(Excuse, usize)>,
    /// The first message for an input that could not be run.
    pub obstacle: Option<String>,
    /// The blocks that compared inputs reached, in the original and in the new version.
    pub reached: [Set<Block>; 2],
    pub counterexample: Option<(Input, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Excuse {
    OriginalUndefined,
    OriginalTooLong,
    Unsupported,
    /// They differ, but a choice decided what the original did.
    Choice,
    /// The original finished, and the new version hit a limit.
    NewTooLong,
}

enum Trial {
    Same([Set<Block>; 2]),
    Different(String),
    SetAside(Excuse, Option<String>),
}

pub fn check<'m>(before: Side<'m>, after: Side<'m>, seed: u64, inputs: usize) -> Findings {
    let mut findings = Findings::default();
    if let Some(mismatch) = signature_mismatch(before.function, after.function) {
        return Findings { obstacle: Some(mismatch), ..findings };
    }
    let mut generator = match Generator::new(&[before, after], seed) {
        Ok(generator) => generator,
        Err(halt) => return Findings { obstacle: Some(halt.to_string()), ..findings },
    };
    let (mut steps, mut seen) = (0, Set::default());
    // A function with few parameters may not have as many distinct inputs as are wanted.
    for index in 0..inputs * 3 {
        if findings.tried == inputs || steps > STEPS_PER_FUNCTION {
            break;
        }
        let input = generator.input(index);
        if !seen.insert(input.clone()) {
            continue;
        }
        findings.tried += 1;
        match trial(before, after, &input, &mut steps) {
            Trial::Same(reached) => {
                findings.compared += 1;
                if reached.iter().zip(&findings.reached).any(|(now, all)| !now.is_subset(all)) {
                    generator.keep(input);
                }
                findings.reached.iter_mut().zip(reached).for_each(|(all, now)| all.extend(now));
            }
            Trial::SetAside(excuse, message) => findings.note(excuse, message),
            Trial::Different(difference) => {
                findings.compared += 1;
                let mut steps = 0;
                let differs = |smaller: &Input| match (steps < STEPS_PER_FUNCTION)
                    .then(|| trial(before, after, smaller, &mut steps))
                {
                    Some(Trial::Different(difference)) => Some(difference),
                    _ => None,
                };
                findings.counterexample = Some(shrink::shrink(input, difference, differs));
                break;
            }
        }
    }
    findings
}

impl Findings {
    fn note(&mut self, excuse: Excuse, message: Option<String>) {
        self.obstacle = self.obstacle.take().or(message);
        match self.set_aside.iter_mut().find(|(other, _)| *other == excuse) {
            Some((_, count)) => *count += 1,
            None => self.set_aside.push((excuse, 1)),
        }
    }
}

/// Whether both modules have this global as a variable. An optimizer may drop a private one, or retype it.
fn is_shared_variable(name: &Name, before: &Module, after: &Module) -> bool {
    let both = before.globals.get(name).zip(after.globals.get(name));
    both.is_some_and(|(a, b)| !a.is_constant && !b.is_constant && a.ty == b.ty)
}

fn signature_mismatch(before: &Function, after: &Function) -> Option<String> {
    let types = |it: &Function| {
        Vec::from_iter(
            it.params
                .iter()
                .map(|param| it[param.value].ty.clone())
                .chain([it.return_type.clone()]),
        )
    };
    (types(before) != types(after))
        .then(|| "the two versions have different parameter or result types".into())
}

fn trial<'m>(before: Side<'m>, after: Side<'m>, input: &Input, steps: &mut u64) -> Trial {
    let run = |side: Side<'m>, step_limit| {
        let mut machine =
            Machine::new(side.module, side.language, Settings { step_limit, visits_kept: 0 });
        let end = machine.run(side.function, input);
        (machine, end)
    };
    // With no arguments there is little to vary, so each input may run for longer.
    let (mut original, expected) = run(
        before,
        if input.arguments.is_empty() && input.globals.is_empty() {
            STEPS_PER_FUNCTION
        } else {
            STEPS_PER_INPUT
        },
    );
    *steps += original.steps();
    let set_aside = |excuse, halt: &Halt| Trial::SetAside(excuse, Some(halt.to_string()));
    match &expected {
        End::Halted(halt @ Halt::Undefined(_), _) => {
            return set_aside(Excuse::OriginalUndefined, halt);
        }
        End::Halted(halt @ Halt::Limit(_), _) => return set_aside(Excuse::OriginalTooLong, halt),
        End::Halted(halt @ Halt::Unsupported(_), _) => return set_aside(Excuse::Unsupported, halt),
        _ => {}
    }
    let (mut new, actual) = run(after, original.steps() * PATIENCE + STEPS_PER_INPUT);
    *steps += new.steps() / 4;
    let comparison = match &actual {
        End::Halted(halt @ Halt::Unsupported(_), _) => return set_aside(Excuse::Unsupported, halt),
        End::Halted(halt @ Halt::Limit(_), _) if !original.was_steered => {
            return set_aside(Excuse::NewTooLong, halt);
        }
        _ => compare::compare([&mut original, &mut new], [&expected, &actual], before.function),
    };
    match comparison {
        Ok(()) => Trial::Same([original.reached, new.reached]),
        Err(difference) if !original.was_steered => Trial::Different(difference),
        _ => Trial::SetAside(Excuse::Choice, None),
    }
}

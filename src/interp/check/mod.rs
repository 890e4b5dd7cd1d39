//! Runs two versions of a function on generated inputs, and looks for a difference.
//!
//! The test is refinement: the new version may do anything that the original leaves undefined or
//! open. Finding no difference is evidence, and no proof.

mod compare;
mod generate;
mod shrink;
mod trial;
mod visible;

pub use generate::Generator;

use super::{Contents, Executable, Input, Limits};
use crate::ir::{Block, Function, Module, Name, Set, Shapes};
use trial::{Outcome, Subject, Trial};

/// Most inputs are short: each gets these limits, and all together so many steps.
const SHORT: Limits = Limits { steps: 100_000, bytes: 4 << 20 };
const STEPS_FOR_SHORT_INPUTS: u64 = 3_000_000;
/// If this many inputs pass those limits before any is compared, the function has no short ones.
const HOPELESS: usize = 12;
/// What an input of a textbook's size may take, if short ones have been compared too.
const STEPS_FOR_A_LARGE_SIZE: u64 = 2_000_000;
const MOST_LONG_INPUTS: usize = 3;
/// The other integers of a long input, or of a witness.
const MODEST_SIZES: [i128; 3] = [7, 4, 17];

pub struct Settings<'a> {
    pub seed: u64,
    pub inputs: usize,
    /// For each long input.
    pub limits: Limits,
    pub witnesses: &'a [Witness],
    /// The one input to try, in place of generated ones.
    pub given: Option<Input>,
}

/// Run-time values, such as `%n` or `@size`, for which a forced pass knows that it is wrong.
pub type Witness = Vec<(String, i128)>;

#[derive(Clone, Copy)]
pub struct Side<'m> {
    pub executable: &'m Executable<'m>,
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
    /// A witness was given, and no input with its values could be compared.
    pub has_untried_witness: bool,
    pub counterexample: Option<(Input, String)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Excuse {
    OriginalUndefined,
    OriginalPastLimit,
    Unsupported,
    /// They differ, but by no more than a choice or rounding in the original can explain.
    Choice,
    /// The original finished, and the new version hit a limit.
    NewPastLimit,
}

pub fn check<'m>(before: Side<'m>, after: Side<'m>, settings: &Settings) -> Findings {
    let obstructed = |obstacle| Findings { obstacle: Some(obstacle), ..Findings::default() };
    if let Some(mismatch) = signature_mismatch(before.function, after.function) {
        return obstructed(mismatch);
    }
    let contents = &Contents::new(before.executable.module, before.function);
    let generator = match Generator::new(&[before, after], contents, settings.seed) {
        Ok(generator) => generator,
        Err(halt) => return obstructed(halt.to_string()),
    };
    let mut search = Search {
        subject: Subject { before, after, contents },
        settings,
        generator,
        findings: Findings::default(),
        seen: Set::default(),
        cut_short: Vec::new(),
        work: 0,
    };
    let counterexample = match settings.given.clone() {
        Some(input) => {
            let found = search.attempt(input, settings.limits).err();
            found.map(|found| (found.input, found.difference))
        }
        None => search.run().err().map(|found| search.shrunk(found)),
    };
    Findings { counterexample, ..search.findings }
}

struct Search<'m> {
    subject: Subject<'m>,
    settings: &'m Settings<'m>,
    generator: Generator<'m>,
    findings: Findings,
    seen: Set<Input>,
    /// The inputs that a short limit stopped, with the blocks that the original had reached by then.
    cut_short: Vec<(Input, Set<Block>)>,
    work: u64,
}

/// An input on which the two differ. It ends the search.
struct Found {
    input: Input,
    difference: String,
    steps: u64,
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Found> {
        self.try_witnesses()?;
        self.try_short_inputs()?;
        self.try_a_large_size()?;
        self.try_long_inputs()
    }

    fn try_witnesses(&mut self) -> Result<(), Found> {
        for witness in self.settings.witnesses {
            let mut was_compared = false;
            for size in witness.iter().map(|&(_, number)| number).take(1).chain(MODEST_SIZES) {
                let input = self.generator.sized(size, witness);
                was_compared |= self.attempt(input, self.settings.limits)?;
                if self.work > self.settings.limits.steps {
                    break;
                }
            }
            self.findings.has_untried_witness |= !was_compared;
        }
        Ok(())
    }

    fn try_short_inputs(&mut self) -> Result<(), Found> {
        let (limits, inputs) = (self.at_most(SHORT), self.settings.inputs);
        self.work = 0;
        // A function with few parameters may not have as many distinct inputs as are wanted.
        for index in 0..inputs * 3 {
            let is_hopeless = self.findings.compared == 0 && self.cut_short.len() == HOPELESS;
            // The last input is kept for a large size.
            let is_enough = self.findings.tried
                + usize::from(index > 0 && self.generator.has_sizes())
                >= inputs;
            if is_enough || is_hopeless || self.work > STEPS_FOR_SHORT_INPUTS {
                break;
            }
            let input = self.generator.input(index);
            if !self.seen.contains(&input) {
                self.attempt(input, limits)?;
            }
        }
        Ok(())
    }

    /// The largest on which the original is defined and does not take long.
    fn try_a_large_size(&mut self) -> Result<(), Found> {
        if self.findings.compared == 0
            || !self.generator.has_sizes()
            || self.findings.tried >= self.settings.inputs
        {
            return Ok(());
        }
        let limits = self.at_most(Limits { steps: STEPS_FOR_A_LARGE_SIZE, ..self.settings.limits });
        let mut last = None;
        for size in self.generator.large_sizes() {
            let input = self.generator.sized(size, &[]);
            let trial = self.subject.try_input(&input, limits);
            let is_compared = !matches!(trial.outcome, Outcome::SetAside(..));
            last = Some((input, trial));
            if is_compared {
                break;
            }
        }
        last.map_or(Ok(()), |(input, trial)| self.record(input, trial).map(drop))
    }

    /// Those that short limits stopped, if they lead where no other input has.
    fn try_long_inputs(&mut self) -> Result<(), Found> {
        let limits = self.settings.limits;
        let mut candidates = std::mem::take(&mut self.cut_short);
        // The first inputs make the fewest trips.
        candidates.reverse();
        let is_only_hope = self.findings.compared == 0;
        self.work = 0;
        for turn in 0..MOST_LONG_INPUTS {
            let leads_further = |(_, reached): &(_, Set<Block>)| {
                is_only_hope || !reached.is_subset(&self.findings.reached[0])
            };
            let Some(index) = candidates.iter().position(leads_further) else { break };
            let mut input = candidates.remove(index).0;
            self.findings.retract(Excuse::OriginalPastLimit);
            if is_only_hope && turn == 0 {
                input = self.generator.sized(MODEST_SIZES[0], &[]);
            }
            self.findings.obstacle = None;
            self.attempt(input, limits)?;
            if self.work > limits.steps / 5 {
                break;
            }
        }
        Ok(())
    }

    fn at_most(&self, limits: Limits) -> Limits {
        let Limits { steps, bytes } = self.settings.limits;
        Limits { steps: steps.min(limits.steps), bytes: bytes.min(limits.bytes) }
    }

    /// Returns whether the input could be compared.
    fn attempt(&mut self, input: Input, limits: Limits) -> Result<bool, Found> {
        let trial = self.subject.try_input(&input, limits);
        self.record(input, trial)
    }

    fn record(&mut self, input: Input, trial: Trial) -> Result<bool, Found> {
        let (Trial { outcome, reached, steps, work }, findings) = (trial, &mut self.findings);
        self.seen.insert(input.clone());
        self.work += work;
        findings.tried += 1;
        match outcome {
            Outcome::Same => {
                findings.compared += 1;
                if reached.iter().zip(&findings.reached).any(|(now, all)| !now.is_subset(all)) {
                    self.generator.keep(input);
                }
                for (all, now) in findings.reached.iter_mut().zip(reached) {
                    all.extend(now);
                }
                Ok(true)
            }
            Outcome::SetAside(excuse, message) => {
                findings.note(excuse, message);
                let [original, _] = reached;
                self.cut_short
                    .extend((excuse == Excuse::OriginalPastLimit).then_some((input, original)));
                Ok(false)
            }
            Outcome::Different(difference) => {
                findings.compared += 1;
                Err(Found { input, difference, steps })
            }
        }
    }

    fn shrunk(&self, Found { input, difference, steps }: Found) -> (Input, String) {
        let (limits, mut work) =
            (Limits { steps: SHORT.steps.max(steps), ..self.settings.limits }, steps);
        shrink::shrink(input, difference, |smaller| {
            if work > STEPS_FOR_SHORT_INPUTS {
                return None;
            }
            let trial = self.subject.try_input(smaller, limits);
            work += trial.work;
            if let Outcome::Different(difference) = trial.outcome { Some(difference) } else { None }
        })
    }
}

impl Findings {
    fn note(&mut self, excuse: Excuse, message: Option<String>) {
        self.obstacle = self.obstacle.take().or(message);
        match self.set_aside.iter_mut().find(|(other, _)| *other == excuse) {
            Some((_, count)) => *count += 1,
            None => self.set_aside.push((excuse, 1)),
        }
    }

    /// Takes back one input that was set aside, so that it can be tried again.
    fn retract(&mut self, excuse: Excuse) {
        self.tried -= 1;
        self.set_aside.retain_mut(|(other, count)| {
            if *other == excuse {
                *count -= 1;
            }
            *count > 0
        });
    }
}

/// Whether both modules have this global as a variable. An optimizer may drop a private one, or
/// change what its bytes mean. Any other may be spelled with another type, but not laid out anew.
fn is_shared_variable(name: &Name, before: &Module, after: &Module) -> bool {
    let (Some(old), Some(new)) = (before.globals.get(name), after.globals.get(name)) else {
        return false;
    };
    let size = |module: &Module, ty| Shapes::new(&module.layout).shape(ty).map(|shape| shape.size);
    let is_aggregate = old.ty.member_count().is_some() && new.ty.member_count().is_some();
    let is_respelled = is_aggregate && size(before, &old.ty) == size(after, &new.ty);
    !old.is_constant && !new.is_constant && (!old.is_private || old.ty == new.ty || is_respelled)
}

fn signature_mismatch(before: &Function, after: &Function) -> Option<String> {
    let types = |function: &Function| {
        Vec::from_iter(
            function
                .params
                .iter()
                .map(|param| function[param.value].ty.clone())
                .chain([function.return_type.clone()]),
        )
    };
    (types(before) != types(after))
        .then(|| "the two versions have different parameter or result types".into())
}

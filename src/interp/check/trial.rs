//! Runs two versions on one input, side by side.

use super::compare::Judge;
use super::{Excuse, Side};
use crate::interp::machine::Pause;
use crate::interp::value::Halt;
use crate::interp::{Contents, End, Input, Limits, Machine};
use crate::ir::{Block, Constant, Function, Set};

/// The new version may take this many times as long as the original has so far, and so much longer.
const PATIENCE: u64 = 30;
const SLACK: u64 = 100_000;
/// On a long input it may take only a few times as long.
const PATIENCE_WHEN_LONG: u64 = 4;
const SLACK_WHEN_LONG: u64 = 3_000_000;
const BYTES_PER_STEP: u64 = 16;

#[derive(Clone, Copy)]
pub struct Subject<'m> {
    pub before: Side<'m>,
    pub after: Side<'m>,
    pub contents: &'m Contents,
}

pub struct Trial {
    pub outcome: Outcome,
    /// The blocks that the original and the new version went through.
    pub reached: [Set<Block>; 2],
    /// The original's own.
    pub steps: u64,
    /// All that the trial cost, in steps.
    pub work: u64,
}

pub enum Outcome {
    Same,
    Different(String),
    SetAside(Excuse, Option<String>),
}

impl<'m> Subject<'m> {
    pub fn try_input(&self, input: &Input, limits: Limits) -> Trial {
        let start = |side: Side<'m>, limits| {
            let mut machine = Machine::new(side.executable, self.contents, limits);
            machine.start(side.function, input);
            machine
        };
        let roomier = Limits { bytes: limits.bytes + limits.bytes / 4, ..limits };
        let mut judge = Judge::new(start(self.before, limits), start(self.after, roomier));
        let outcome = self.run_both(&mut judge);
        let Judge { original, new, .. } = judge;
        let steps = original.steps;
        let work = steps + new.steps / 4 + original.memory.bytes_handled / BYTES_PER_STEP;
        Trial { outcome, steps, work, reached: [original.reached(), new.reached()] }
    }

    fn run_both(&self, judge: &mut Judge) -> Outcome {
        let mut outcome = Outcome::Same;
        // The original goes on after a difference, which does not count if it turns out to be undefined.
        let end = loop {
            let expected = match judge.original.advance() {
                Pause::End(end) => Pause::End(judge.original.blamed(end)),
                event => event,
            };
            if let Pause::End(End::Halted(halt, _)) = &expected {
                let excuse = match halt {
                    Halt::Undefined(_) => Some(Excuse::OriginalUndefined),
                    Halt::Limit(_) => Some(Excuse::OriginalPastLimit),
                    Halt::Unsupported(_) => Some(Excuse::Unsupported),
                    Halt::Stopped(_) => None,
                };
                if let Some(excuse) = excuse {
                    return Outcome::SetAside(excuse, Some(halt.to_string()));
                }
            }
            if matches!(outcome, Outcome::Same) {
                outcome = self.catch_up(judge, &expected);
            }
            if let Pause::End(end) = expected {
                break end;
            }
        };
        match outcome {
            Outcome::Same if judge.has_doubts => Outcome::SetAside(Excuse::Choice, None),
            // An overflow in C ends this way. Any result would have passed.
            Outcome::Same if end.is_poison() && !spells_poison(self.before.function) => {
                let cause = "the original returns poison, as after a signed overflow";
                Outcome::SetAside(Excuse::OriginalUndefined, Some(cause.into()))
            }
            Outcome::Different(_) | Outcome::SetAside(Excuse::NewPastLimit, _)
                if judge.original.was_steered =>
            {
                Outcome::SetAside(Excuse::Choice, None)
            }
            outcome => outcome,
        }
    }

    /// Runs the new version as far as the original has got, and compares them.
    fn catch_up(&self, judge: &mut Judge, expected: &Pause) -> Outcome {
        let steps = judge.original.steps;
        judge.new.step_limit =
            (steps * PATIENCE).min(steps * PATIENCE_WHEN_LONG + SLACK_WHEN_LONG) + SLACK;
        let comparison = match (expected, &judge.new.advance()) {
            (_, Pause::End(End::Halted(halt @ Halt::Unsupported(_), _))) => {
                return Outcome::SetAside(Excuse::Unsupported, Some(halt.to_string()));
            }
            (_, Pause::End(End::Halted(halt @ Halt::Limit(_), _))) => {
                return Outcome::SetAside(Excuse::NewPastLimit, Some(halt.to_string()));
            }
            (_, Pause::End(End::Halted(halt @ Halt::Undefined(_), _))) => {
                Err(format!("the original is well defined, but the new version has {halt}"))
            }
            (Pause::End(original), Pause::End(new)) => {
                judge.ends(original, new, &self.before.function.return_type)
            }
            (original, new) => judge.events(original.event(), new.event()),
        };
        comparison.map_or_else(Outcome::Different, |()| Outcome::Same)
    }
}

/// Such a function may well mean to return it.
fn spells_poison(function: &Function) -> bool {
    let insts = function.blocks().flat_map(|block| &function[block].insts);
    let mut operands = insts.flat_map(|&inst| &function[inst].operands);
    operands.any(|operand| function.constant(operand.value) == Some(&Constant::Poison))
}

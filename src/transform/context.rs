//! What a pass works with while it visits one loop, or one function.

use crate::analysis::alias::Aliasing;
use crate::analysis::dependence::Budget;
use crate::analysis::induction::Induction;
use crate::analysis::structure::loop_region;
use crate::analysis::{Analyses, Area, Loop};
use crate::ir::{Block, Edge, Environment, Function, Language, Mark};
use crate::trace::{Check, Narration, Phase, Recorder, Refusal, Tone};

const REFUSE: Phase = Phase::new("check", "");

pub struct Context<'a> {
    pub function: &'a mut Function,
    pub analyses: &'a mut Analyses,
    pub language: &'a dyn Language,
    pub environment: Environment<'a>,
    /// How many instructions may still be added.
    pub growth_left: usize,
    /// How many the pass expects to add.
    pub growth: u64,
    /// How many more steps dependence analysis may take.
    pub solver_budget: Budget,
    /// Only the outcome and the growth are wanted, so large copies need not be made.
    pub is_estimating: bool,
    /// The user asked for this very loop.
    pub is_named: bool,
    pub is_forced: bool,
    pub has_broken_a_rule: bool,
    /// What forcing the pass would make it do.
    pub if_forced: Option<&'static str>,
    /// The run-time values for which what it was forced to do is wrong.
    pub witness: Option<Vec<(String, i128)>>,
    /// The header of the loop that later passes take this one to have become.
    pub successor: Option<Block>,
    pub checklist: Vec<Check>,
    pub notes: Vec<String>,
    pub recorder: Recorder,
}

/// Why a pass ended early.
pub enum Stop {
    Refused(Refusal),
    /// It would apply, and that is all that was asked.
    Estimated,
    /// Loopscope itself went wrong. No result is given, rather than a wrong one.
    Fault(String),
}

pub type PassResult<T = ()> = Result<T, Stop>;

impl Context<'_> {
    /// The blocks that go with a loop, header first.
    pub fn region(&self, id: Loop) -> Vec<Block> {
        loop_region(self.function, &self.analyses.loops, id, self.language.is_structured())
    }

    pub fn area_of(&self, id: Loop) -> Area {
        Area::new(self.function, &self.analyses.dominators, self.region(id))
    }

    pub fn header(&self, id: Loop) -> Block {
        self.analyses.loops.header(id)
    }

    pub fn entering_edges(&self, id: Loop) -> Vec<Edge> {
        self.analyses.loops.header_edges(self.function, id).0
    }

    pub fn induction(&self, id: Loop) -> Induction<'_> {
        Induction::new(self.function, self.analyses, self.environment.layout, id)
    }

    pub fn aliasing(&self, id: Loop) -> Aliasing<'_> {
        Aliasing::new(self.function, self.analyses, self.environment, id)
    }

    /// Puts `condition` on the checklist. If it fails, the pass ends with a step that says why.
    pub fn require<T>(
        &mut self,
        condition: &'static str,
        outcome: Result<T, Refusal>,
    ) -> PassResult<T> {
        self.checklist.push(Check::new(condition, outcome.as_ref().err().cloned()));
        outcome.map_err(|refusal| {
            self.step(&REFUSE, |_| {
                let text = format!("This must hold: {condition} But {}.", refusal.message);
                let evidence = refusal.evidence.iter().copied();
                (
                    "The transform is refused".into(),
                    Narration::from(text).showing(evidence, Tone::Problem),
                )
            });
            Stop::Refused(refusal)
        })
    }

    /// Like `require`, for a condition that holds unless there is a refusal.
    pub fn forbid(&mut self, condition: &'static str, refusal: Option<Refusal>) -> PassResult {
        self.require(condition, refusal.map_or(Ok(()), Err))
    }

    /// Ends a pass that does as much as it can. It is refused only if it has done nothing since `start`.
    pub fn allow_partly(
        &mut self,
        start: Mark,
        refusal: Option<Refusal>,
        done: &str,
    ) -> PassResult {
        match refusal {
            Some(refusal) if self.function.mark() == start => return Err(Stop::Refused(refusal)),
            Some(refusal) => self.notes.push(format!("Only partly {done}: {}", refusal.message)),
            None => {}
        }
        Ok(())
    }

    /// Says why the condition that was just put on the checklist holds.
    pub fn explain_last_check(&mut self, detail: String) {
        self.checklist.last_mut().into_iter().for_each(|check| check.detail = Some(detail.clone()));
    }

    pub fn offer_force(&mut self, to: &'static str) {
        self.if_forced.get_or_insert(to);
    }

    pub fn note_forced(&mut self, what: String) {
        self.has_broken_a_rule = true;
        self.notes.push(format!(
            "Forced: {what}. The result may be wrong; checking it against the original can find an input that shows it."
        ));
    }

    /// Does `work` without steps of its own. Its edits become part of the next step.
    pub fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_on = self.recorder.switch(false);
        let result = work(self);
        self.recorder.switch(was_on);
        result
    }

    /// Ends a step. The closure gives its title and explanation, and runs only when recording.
    pub fn step(
        &mut self,
        phase: &'static Phase,
        narrate: impl FnOnce(&Function) -> (String, Narration),
    ) {
        self.recorder.step(self.function, phase, narrate);
    }

    /// Ends a part of the current step.
    pub fn part(&mut self, narrate: impl FnOnce(&Function) -> Narration) {
        self.recorder.part(self.function, narrate);
    }
}

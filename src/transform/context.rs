//! What a pass works with while it visits one loop.

use crate::analysis::structure::loop_region;
use crate::analysis::{Analyses, Area, Loop};
use crate::ir::{Block, Function, Language};
use crate::trace::{Check, Narration, Phase, Recorder, Refusal};

pub struct Context<'a> {
    pub function: &'a mut Function,
    pub analyses: &'a mut Analyses,
    pub language: &'a dyn Language,
    /// How many instructions may still be added.
    pub growth_left: usize,
    pub checklist: Vec<Check>,
    pub notes: Vec<String>,
    pub recorder: Recorder,
}

/// Why a pass ended early.
pub enum Stop {
    Refused(Refusal),
    /// Loopscope itself went wrong. No result is given, rather than a wrong one.
    Fault(String),
}

pub type PassResult = Result<(), Stop>;

impl Context<'_> {
    /// The blocks that go with a loop, header first.
    pub fn region(&self, id: Loop) -> Vec<Block> {
        loop_region(self.function, &self.analyses.loops, id, self.language.is_structured())
    }

    pub fn area_of(&self, id: Loop) -> Area {
        Area::new(self.function, &self.analyses.dominators, self.region(id))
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

//! What a pass says about its visit to one loop: its steps, its checklist and its notes.

use super::{Editor, narrate};
use crate::ir::{Block, Function, Mark};
use crate::trace::{Caption, Check, Narration, Phase, Recorder, Refusal};

pub struct Report {
    pub recorder: Recorder,
    pub checklist: Vec<Check>,
    pub notes: Vec<String>,
    /// How many instructions the pass expects to add.
    pub growth: u64,
    /// The header of the loop that later passes take this one to have become.
    pub successor: Option<Block>,
    /// What forcing the pass would make it do.
    pub if_forced: Option<&'static str>,
    pub has_broken_a_rule: bool,
    /// The run-time values for which what it was forced to do is wrong.
    pub witness: Option<Vec<(String, i128)>>,
}

/// Why a pass ended early.
pub enum Stop {
    Refused(Refusal),
    /// It would apply, and that is all that a trial asks.
    Estimated,
    /// Loopscope itself went wrong. No result is given, rather than a wrong one.
    Fault(String),
}

pub type PassResult<T = ()> = Result<T, Stop>;

impl Report {
    pub fn new(recorder: Recorder) -> Self {
        Self {
            recorder,
            checklist: Vec::new(),
            notes: Vec::new(),
            growth: 0,
            successor: None,
            if_forced: None,
            has_broken_a_rule: false,
            witness: None,
        }
    }

    /// Makes a step of all edits since the last one. `narrate` runs only when steps are recorded.
    pub fn step(
        &mut self,
        editor: &Editor,
        phase: &'static Phase,
        narrate: impl FnOnce(&Function) -> Caption,
    ) {
        self.recorder.step(editor.function, phase, narrate);
    }

    /// Ends a part of the current step: one edge, say, or one phi.
    pub fn part<N: Into<Narration>>(
        &mut self,
        editor: &Editor,
        narrate: impl FnOnce(&Function) -> N,
    ) {
        self.recorder.part(editor.function, |function| narrate(function).into());
    }

    /// Does `work` without steps of its own. Its edits become part of the next step.
    pub fn quietly<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_on = self.recorder.switch(false);
        let result = work(self);
        self.recorder.switch(was_on);
        result
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    /// Puts `condition` on the checklist. If it fails, the pass ends with a step that says why.
    pub fn require<T>(
        &mut self,
        editor: &Editor,
        condition: &'static str,
        outcome: Result<T, Refusal>,
    ) -> PassResult<T> {
        self.checklist.push(Check::new(condition, outcome.as_ref().err().cloned()));
        outcome.map_err(|refusal| {
            self.step(editor, &narrate::REFUSE, |_| narrate::refused(condition, &refusal));
            Stop::Refused(refusal)
        })
    }

    /// Like `require`, for a condition that holds unless there is a refusal.
    pub fn forbid(
        &mut self,
        editor: &Editor,
        condition: &'static str,
        refusal: Option<Refusal>,
    ) -> PassResult {
        self.require(editor, condition, refusal.map_or(Ok(()), Err))
    }

    /// Ends a pass that does as much as it can. It is refused only if it has done nothing since `start`.
    pub fn allow_partly(
        &mut self,
        editor: &Editor,
        start: Mark,
        refusal: Option<Refusal>,
        done: &str,
    ) -> PassResult {
        let Some(refusal) = refusal else { return Ok(()) };
        if editor.function.mark() == start {
            return Err(Stop::Refused(refusal));
        }
        self.note(format!("Only partly {done}: {}", refusal.message));
        Ok(())
    }

    /// Says why the condition that was just put on the checklist holds.
    pub fn explain_last_check(&mut self, detail: String) {
        if let Some(check) = self.checklist.last_mut() {
            check.detail = Some(detail);
        }
    }

    pub fn offer_force(&mut self, to: &'static str) {
        self.if_forced.get_or_insert(to);
    }

    pub fn note_forced(&mut self, what: &str) {
        self.has_broken_a_rule = true;
        self.note(format!(
            "Forced: {what}. The result may be wrong; checking it against the original can find an input that shows it."
        ));
    }
}

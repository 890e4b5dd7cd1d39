//! Steps: the edits of one phase, why they were made, and what holds after them.
//!
//! A step holds no copy of the function, only a span of its journal.

mod exhibit;
mod invariants;
mod outline;
mod phase;
mod tree;

use std::ops::Range;

pub use exhibit::*;
pub use invariants::invariants;
pub use outline::{Label, labels, opening};
pub use phase::{Chapter, NewLayout, Phase, Purpose};
pub use tree::{DominatorNode, DominatorTree};

use crate::ir::{Block, Function, Mark};
pub use crate::prose::{Mention, Place, counted, joined, listed};

#[derive(Clone, Debug)]
pub struct Step {
    pub phase: &'static Phase,
    /// Its phase's, unless it is part of lowering C.
    pub chapter: Chapter,
    pub edits: Range<Mark>,
    pub title: String,
    pub narration: Narration,
    /// The same edits, one edge or one phi at a time.
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub edits: Range<Mark>,
    pub narration: Narration,
}

/// All that a step says.
pub struct Caption {
    pub title: String,
    pub narration: Narration,
}

impl Caption {
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self { title: title.into(), narration: Narration::from(text.into()) }
    }

    pub fn showing<T: Mention>(self, places: impl IntoIterator<Item = T>, tone: Tone) -> Self {
        Self { narration: self.narration.showing(places, tone), ..self }
    }

    pub fn with_exhibit(mut self, exhibit: Exhibit) -> Self {
        self.narration.exhibit = Some(exhibit);
        self
    }
}

/// What to say, and what to point at. Names stand between backticks.
#[derive(Clone, Debug, Default)]
pub struct Narration {
    pub text: String,
    pub highlights: Vec<(Place, Tone)>,
    pub exhibit: Option<Exhibit>,
}

/// Why a place is pointed at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Subject,
    /// Where analyses are recomputed.
    Area,
    Incoming,
    Internal,
    Outgoing,
    Problem,
    /// Above and below the subject in the dominator tree, and where its dominance ends.
    Dominator,
    Dominated,
    Frontier,
    /// Before, in and after the inner loop of a nest.
    Fore,
    Sub,
    Aft,
}

impl From<String> for Narration {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl Narration {
    pub fn showing<T: Mention>(mut self, places: impl IntoIterator<Item = T>, tone: Tone) -> Self {
        self.highlights.extend(places.into_iter().filter_map(T::place).map(|place| (place, tone)));
        self
    }
}

/// One condition of a transform's legality.
#[derive(Clone, Debug)]
pub struct Check {
    pub condition: &'static str,
    /// None when the condition holds.
    pub refusal: Option<Refusal>,
    /// Why it holds, where that is worth saying.
    pub detail: Option<String>,
}

impl Check {
    pub fn new(condition: &'static str, refusal: Option<Refusal>) -> Self {
        Self { condition, refusal, detail: None }
    }
}

#[derive(Clone, Debug)]
pub struct Refusal {
    pub code: &'static str,
    pub class: RefusalClass,
    pub message: String,
    /// What decides it.
    pub evidence: Vec<Place>,
    /// A pass that would remove the obstacle, if it ran first.
    pub remedy: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefusalClass {
    /// Shown to be wrong.
    Illegal,
    /// Not shown to be right.
    Unproven,
    Unsupported,
    TooCostly,
    /// There is nothing for it to work on.
    NoCandidate,
}

impl Refusal {
    pub fn new(class: RefusalClass, code: &'static str, message: impl Into<String>) -> Self {
        Self { code, class, message: message.into(), evidence: Vec::new(), remedy: None }
    }

    pub fn at<T: Mention>(self, places: impl IntoIterator<Item = T>) -> Self {
        Self { evidence: places.into_iter().filter_map(T::place).collect(), ..self }
    }
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Applied,
    Unchanged,
    Refused(Refusal),
}

/// One pass's visit to one loop, or to one function.
#[derive(Clone, Debug)]
pub struct Run {
    /// The pass as a pipeline spells it.
    pub transform: String,
    /// Its place in the pipeline.
    pub pass: usize,
    /// None for a pass that acts on the whole function.
    pub header: Option<Block>,
    /// The header of the loop that later passes take this one to have become.
    pub successor: Option<Block>,
    /// The user asked for this very loop, so a refusal is a failure.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub was_named: bool,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub was_forced: bool,
    pub outcome: Outcome,
    /// How many instructions its copies were expected to add.
    pub growth: u64,
    /// What forcing the pass would make it do.
    pub if_forced: Option<&'static str>,
    /// It was forced to do what is wrong for these run-time values, such as `%n`.
    pub witness: Option<Vec<(String, i128)>>,
    pub checklist: Vec<Check>,
    pub notes: Vec<String>,
    /// Empty unless recorded.
    pub steps: Vec<Step>,
}

impl Run {
    /// One that another compiler made, of which no more is known than its one step.
    pub fn replayed(step: Step) -> Self {
        Self {
            transform: step.title.clone(),
            pass: 0,
            header: None,
            successor: None,
            was_named: false,
            was_forced: false,
            outcome: Outcome::Applied,
            growth: 0,
            if_forced: None,
            witness: None,
            checklist: Vec::new(),
            notes: Vec::new(),
            steps: vec![step],
        }
    }
}

/// Cuts a function's journal into steps. When it is off, no narration is ever built.
pub struct Recorder {
    is_on: bool,
    /// Only a step that edits is kept, and it counts as the pass's own work.
    pub is_terse: bool,
    step_start: Mark,
    parts: Vec<Part>,
    steps: Vec<Step>,
}

impl Recorder {
    pub fn new(function: &Function, is_on: bool) -> Self {
        Self {
            is_on,
            is_terse: false,
            step_start: function.mark(),
            parts: Vec::new(),
            steps: Vec::new(),
        }
    }

    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// Returns whether it was on.
    pub fn switch(&mut self, is_on: bool) -> bool {
        std::mem::replace(&mut self.is_on, is_on)
    }

    pub fn has_steps(&self) -> bool {
        !self.steps.is_empty()
    }

    pub fn has_untold_edits(&self, function: &Function) -> bool {
        self.is_on && self.step_start != function.mark()
    }

    /// Ends a part of the current step.
    pub fn part(&mut self, function: &Function, narrate: impl FnOnce(&Function) -> Narration) {
        if self.is_on {
            let start = self.parts.last().map_or(self.step_start, |part| part.edits.end);
            self.parts.push(Part { edits: start..function.mark(), narration: narrate(function) });
        }
    }

    /// Ends the current step.
    pub fn step(
        &mut self,
        function: &Function,
        phase: &'static Phase,
        narrate: impl FnOnce(&Function) -> Caption,
    ) {
        if self.is_terse && self.step_start == function.mark() {
            self.parts.clear();
        } else if self.is_on {
            let edits = std::mem::replace(&mut self.step_start, function.mark())..function.mark();
            let Caption { title, narration } = narrate(function);
            let parts = std::mem::take(&mut self.parts);
            let chapter = if self.is_terse { Chapter::Own } else { phase.chapter };
            self.steps.push(Step { phase, chapter, edits, title, narration, parts });
        }
    }

    pub fn into_steps(self) -> Vec<Step> {
        self.steps
    }
}

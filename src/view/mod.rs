//! Pictures of a function at each step of a trace. The page and exported files share all of this.

mod arrow;
mod block;
mod card;
mod changes;
mod code;
mod concern;
mod diff;
mod dot;
mod economy;
mod facts;
mod fitting;
mod framing;
mod key;
mod layout;
mod line;
mod nest_parts;
mod order;
mod picture;
mod plain;
mod plan;
mod regions;
pub mod slide;
mod stage;
mod statement;
mod statements;
mod svg;
mod table;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod tiles;
pub mod tree;
mod typeset;

use std::ops::Range;

use serde::Deserialize;

pub use code::{CodeLine, code};
pub use diff::{DiffLine, diff};
pub use dot::dot;
pub use line::plain_text;
pub use order::Order;
pub use picture::{Escaped, Picture, Theme};

use crate::ir::{DataLayout, Edit, Function, Mark, Printer, Set};
use crate::trace::{Exhibit, Narration, NewLayout, Purpose, Run, Step};
use changes::Changes;
use fitting::Fitter;
use line::Speller;
use stage::Stage;

/// How much of each block is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    /// Statements for C and for IR with debug information, and otherwise full text. Where room is short, less of what the step does not concern
    #[default]
    Auto,
    /// Statements, such as `s1 = s + a[i]`
    Statements,
    /// Instructions, without attributes and metadata
    Full,
    /// Operations and operands, without types
    Compact,
    /// Names alone
    Names,
}

impl Detail {
    /// What `Auto` stands for where there is room.
    fn in_function(self, function: &Function) -> Self {
        match self {
            Self::Auto if function.is_from_c() || function.debug.is_some() => Self::Statements,
            Self::Auto => Self::Full,
            chosen => chosen,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style {
    pub detail: Detail,
    /// The headers of the loops that are drawn as one box.
    pub collapsed: Vec<String>,
    /// The width and the height that the picture should fit, with its text at 12 units.
    pub room: Option<[i32; 2]>,
    /// The blocks that are shown whole, however short of room the picture is.
    pub opened: Vec<String>,
    /// Leave out how each loop counts, since that is being asked.
    pub hides_facts: bool,
}

/// A moment to draw.
pub struct Frame<'a> {
    /// The edits that led to it, which are shown as changes.
    pub edits: Range<Mark>,
    pub narration: Option<&'a Narration>,
    /// The run and the step that it belongs to. None when no pass ran.
    pub step: Option<(&'a Run, usize)>,
}

impl<'a> Frame<'a> {
    /// What its step shows beside the picture. A part has its own, or else the step's.
    pub fn exhibit(&self) -> Option<&'a Exhibit> {
        let (run, index) = self.step.filter(|_| self.narration.is_some())?;
        self.narration?.exhibit.as_ref().or(run.steps[index].narration.exhibit.as_ref())
    }

    /// Whether its step only shows a result.
    pub fn concludes(&self) -> bool {
        self.step.is_some_and(|(run, index)| {
            let step = &run.steps[index];
            step.phase.purpose == Purpose::Concludes
                && self.edits == (step.edits.end..step.edits.end)
        })
    }

    /// Whether it is about the function as a whole, and no change to it.
    fn shows_a_whole(&self) -> bool {
        self.narration.is_none() || self.concludes()
    }
}

/// Draws the frames of one function, and keeps the layouts that it used last.
#[derive(Default)]
pub struct Viewer {
    stages: Vec<(StageKey, Fitter)>,
}

#[derive(PartialEq)]
struct StageKey {
    span: Range<Mark>,
    header: Option<crate::ir::Block>,
    style: Style,
}

/// Enough for both sides of the page to step back and forth without a new layout.
const STAGES_KEPT: usize = 6;

impl Viewer {
    pub fn draw(
        &mut self,
        function: &mut Function,
        (printer, layout): (&dyn Printer, &DataLayout),
        frame: &Frame,
        style: &Style,
    ) -> Picture {
        let steps = frame.step.map_or(&[][..], |(run, index)| steps_of_stage(function, run, index));
        // The input gets a layout of its own, unless these steps begin with its very blocks.
        let follows = |first: &Step| {
            first.edits.start < frame.edits.end
                || first.edits.start == frame.edits.end && !needs_room(function, first)
        };
        let steps = if steps.first().is_some_and(follows) { steps } else { &[] };
        let span = steps
            .first()
            .zip(steps.last())
            .map_or(frame.edits.clone(), |(a, b)| a.edits.start..b.edits.end);
        let run = frame.step.map(|(run, _)| run);
        let key = StageKey {
            span: span.clone(),
            header: run.and_then(|run| run.header),
            style: style.clone(),
        };
        let fitter = match self.stages.iter().position(|(other, _)| *other == key) {
            Some(index) => self.stages.remove(index).1,
            None => {
                let mut stage = Stage::new(function, printer, span, steps, run);
                if style.detail != Detail::Names && !style.hides_facts {
                    stage.find_facts(function, layout, steps);
                }
                Fitter::new(function, printer, stage, style)
            }
        };
        function.seek(frame.edits.end);
        let changes = &Changes::new(function, frame.edits.clone());
        let picture = svg::draw(&Speller { function, printer, changes }, &fitter, frame);
        self.stages.truncate(STAGES_KEPT - 1);
        self.stages.insert(0, (key, fitter));
        picture
    }
}

/// Steps share a stage until one needs more room, or another order. A block that is removed keeps its place, as a
/// ghost, to the end of its step.
fn steps_of_stage<'a>(function: &Function, run: &'a Run, index: usize) -> &'a [Step] {
    let is_first = |&step: &usize| {
        needs_room(function, &run.steps[step])
            || run.steps[step].phase.new_layout == Some(NewLayout::Before)
            || removes_blocks(function, &run.steps[step - 1])
            || run.steps[step - 1].phase.new_layout == Some(NewLayout::After)
    };
    let first = (1..=index).rfind(is_first).unwrap_or(0);
    let end = (index + 1..run.steps.len()).find(is_first).unwrap_or(run.steps.len());
    &run.steps[first..end]
}

/// Whether it adds a block or an edge, or merges blocks into one that grows by all their text.
fn needs_room(function: &Function, step: &Step) -> bool {
    let (mut freed, mut has_new_edge, mut has_moved) = (Set::default(), false, false);
    let mut last_removed = None;
    for &edit in function.edits(step.edits.clone()) {
        match edit {
            Edit::InsertBlock { .. } => return true,
            Edit::RemoveInst { inst, .. } => {
                freed.extend(function[inst].edges.iter().copied());
                last_removed = Some(inst);
            }
            Edit::InsertInst { inst, .. } => {
                let mut edges = function[inst].edges.iter();
                has_new_edge |=
                    edges.any(|edge| !function[*edge].is_claim && !freed.contains(edge));
                has_moved |= last_removed == Some(inst);
            }
            _ => {}
        }
    }
    has_new_edge || has_moved && removes_blocks(function, step)
}

fn adds_blocks(function: &Function, step: &Step) -> bool {
    function.edits(step.edits.clone()).iter().any(|edit| matches!(edit, Edit::InsertBlock { .. }))
}

fn removes_blocks(function: &Function, step: &Step) -> bool {
    function.edits(step.edits.clone()).iter().any(|edit| matches!(edit, Edit::RemoveBlock { .. }))
}

//! What one step is about. When room is short, that keeps its detail the longest.

use super::Frame;
use super::card::Line;
use super::changes::Changes;
use super::line::State;
use super::stage::Stage;
use crate::ir::{Block, Function, Inst, Set};
use crate::notation::word_for;
use crate::trace::{Place, Tone};

#[derive(Default)]
pub struct Concern {
    /// Those whose text the step changes or speaks of.
    pub blocks: Set<Block>,
    /// Those and the ones that need only be seen, such as the ends of an edge that moves.
    pub in_view: Set<Block>,
    insts: Set<Inst>,
    /// Those whose values its sentence names.
    named: Set<Inst>,
}

impl Concern {
    pub fn new(function: &Function, stage: &Stage, frame: &Frame, changes: &Changes) -> Self {
        let mut concern = Self { blocks: changes.touched.clone(), ..Self::default() };
        concern.add_edges(function, changes);
        for &(place, tone) in frame.narration.iter().flat_map(|narration| &narration.highlights) {
            concern.add_place(function, place, tone);
        }
        if let Some(narration) = frame.narration {
            concern.add_names(function, &narration.text);
        }
        // A copy says what its original does, but all in a block of the pass's own making is news.
        let made = changes.new_blocks.iter().filter(|&&block| function[block].origin.is_none());
        concern.insts.extend(made.flat_map(|&block| function[block].insts.iter().copied()));
        concern.in_view.extend(&concern.blocks);
        if frame.shows_a_whole() {
            concern.blocks.extend(innermost_loops(stage));
        }
        concern
    }

    pub fn is_about(&self, line: &Line) -> bool {
        !matches!(line.state, State::Same | State::Fact)
            || line.spans.iter().any(|span| span.state != State::Same)
            || line.insts().any(|inst| self.insts.contains(&inst))
    }

    pub fn names(&self, line: &Line) -> bool {
        line.insts().any(|inst| self.named.contains(&inst))
    }

    fn add_edges(&mut self, function: &Function, changes: &Changes) {
        for (&edge, &old) in &changes.old_targets {
            self.in_view.extend([old, function[edge].to]);
        }
        let made_or_cut = changes.new_edges.iter().chain(&changes.removed_edges);
        self.in_view.extend(made_or_cut.map(|&(edge, _)| function[edge].to));
    }

    fn add_place(&mut self, function: &Function, place: Place, tone: Tone) {
        match place {
            Place::Block(block) if matches!(tone, Tone::Subject | Tone::Problem) => {
                self.blocks.insert(block);
            }
            Place::Block(block) => _ = self.in_view.insert(block),
            Place::Edge(edge) => self.in_view.extend([function[edge].from, function[edge].to]),
            Place::Inst(inst) => {
                self.insts.insert(inst);
                self.blocks.extend(function[inst].block.expand());
            }
        }
    }

    /// Names stand between backticks.
    fn add_names(&mut self, function: &Function, text: &str) {
        let words = Set::from_iter(text.split('`').skip(1).step_by(2));
        if words.is_empty() {
            return;
        }
        let sign = if function.is_from_c() { "" } else { "%" };
        for block in function.blocks() {
            if words.contains(format!("{sign}{}", function[block].name).as_str()) {
                self.in_view.insert(block);
            }
            for &inst in &function[block].insts {
                let word = function[inst].result.expand().map(|value| word_for(function, value));
                if word.is_some_and(|word| words.contains(word.as_str())) {
                    self.add_place(function, Place::Inst(inst), Tone::Subject);
                    self.named.insert(inst);
                }
            }
        }
    }
}

/// In a whole program, the innermost loops do the work.
fn innermost_loops(stage: &Stage) -> Vec<Block> {
    let regions = &stage.regions;
    let loops_around = |block: Block| {
        regions.around(regions.home(block)).filter(|&region| regions.list[region].is_loop)
    };
    let blocks = || stage.blocks.iter().copied().filter(|&block| !stage.is_in_surroundings(block));
    let outer = Set::from_iter(blocks().flat_map(|block| loops_around(block).skip(1)));
    let has_loops = blocks().any(|block| loops_around(block).next().is_some());
    let does_the_work =
        |&block: &Block| loops_around(block).next().map_or(!has_loops, |own| !outer.contains(&own));
    blocks().filter(does_the_work).collect()
}

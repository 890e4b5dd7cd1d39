//! What the pictures of a series of steps have in common.
//!
//! They have the same blocks and regions, and a route for every edge to every target that it has on the way. So
//! the order of things stays from step to step, a fresh copy appears where it will end up, and an edge's old
//! course is there to be drawn as a ghost.

use std::ops::Range;

use super::card::ports_of;
use super::changes::Changes;
use super::facts::{Facts, facts};
use super::regions::Regions;
use super::{adds_blocks, removes_blocks};
use crate::ir::{Block, DataLayout, Edge, Edit, Function, Mark, Printer, Set};
use crate::trace::{NewLayout, Place, Run, Step};

/// With more blocks than this away from the transformed loop, those are mere surroundings.
const FEW_BLOCKS: usize = 20;

pub struct Stage {
    pub regions: Regions,
    pub blocks: Vec<Block>,
    pub courses: Vec<Course>,
    /// The transformed loop, its copies and their neighbours.
    pub subject: Set<Block>,
    start: Mark,
    /// The edits of each step, and of each of their parts.
    moments: Vec<Range<Mark>>,
    /// At the start, and after each step.
    facts: Vec<(Mark, Facts)>,
}

/// An edge, while it has one source and one target.
pub struct Course {
    pub edge: Edge,
    pub from: Block,
    pub to: Block,
    /// Where it leaves its source, measured from the middle.
    pub port: i32,
    /// It gets a route, but has no say in what stands above what.
    pub is_outdated: bool,
}

impl Course {
    pub fn is_current(&self, function: &Function) -> bool {
        function[self.edge].to == self.to
            && function[self.from].is_attached
            && function.outgoing(self.from).contains(&self.edge)
    }
}

impl Stage {
    pub fn new(
        function: &mut Function,
        printer: &dyn Printer,
        span: Range<Mark>,
        steps: &[Step],
        run: Option<&Run>,
    ) -> Self {
        let fullest = steps.last().map_or(span.end, |last| fullest_moment(function, last));
        function.seek(fullest);
        let regions = Regions::new(function);
        let moments = steps
            .iter()
            .flat_map(|step| step.parts.iter().map(|part| &part.edits).chain([&step.edits]));
        let mut stage = Self {
            subject: run.map(|run| subject(function, &regions, run, span.end)).unwrap_or_default(),
            regions,
            blocks: function.blocks().collect(),
            courses: Vec::new(),
            start: span.start,
            moments: moments.cloned().collect(),
            facts: Vec::new(),
        };
        stage.courses = stage.find_courses(function, printer);
        function.seek(fullest);
        if steps.first().is_some_and(|step| step.phase.new_layout == Some(NewLayout::Before)) {
            for course in &mut stage.courses {
                course.is_outdated = !course.is_current(function);
            }
        }
        stage
    }

    /// Whether there is much else beside the transformed loop.
    pub fn has_surroundings(&self) -> bool {
        !self.subject.is_empty() && self.blocks.len() > self.subject.len() + FEW_BLOCKS
    }

    pub fn is_in_surroundings(&self, block: Block) -> bool {
        self.has_surroundings() && !self.subject.contains(&block)
    }

    /// Takes `function` through the stage. `visit` gets all blocks at first, and then those that have changed.
    pub fn replay(
        &self,
        function: &mut Function,
        mut visit: impl FnMut(&Function, &Changes, &[Block]),
    ) {
        function.seek(self.start);
        visit(function, &Changes::default(), &Vec::from_iter(function.blocks()));
        for edits in &self.moments {
            function.seek(edits.end);
            let changes = Changes::new(function, edits.clone());
            let mut blocks = Vec::from_iter(changes.touched.iter().copied());
            blocks.sort_unstable();
            visit(function, &changes, &blocks);
        }
    }

    fn find_courses(&self, function: &mut Function, printer: &dyn Printer) -> Vec<Course> {
        let on_stage = Set::from_iter(self.blocks.iter().copied());
        let (mut courses, mut seen) = (Vec::new(), Set::default());
        self.replay(function, |function, _, blocks| {
            for &from in blocks.iter().filter(|block| on_stage.contains(block)) {
                for port in ports_of(function, printer, from) {
                    let (edge, to) = (port.edge, function[port.edge].to);
                    if on_stage.contains(&to) && seen.insert((edge, from, to)) {
                        courses.push(Course {
                            edge,
                            from,
                            to,
                            port: port.offset,
                            is_outdated: false,
                        });
                    }
                }
            }
        });
        courses
    }

    pub fn find_facts(&mut self, function: &mut Function, layout: &DataLayout, steps: &[Step]) {
        let mut marks = vec![self.start];
        marks.extend(steps.iter().map(|step| step.edits.end));
        marks.dedup();
        for mark in marks {
            function.seek(mark);
            let facts = facts(function, layout, |header| !self.is_in_surroundings(header));
            self.facts.push((mark, facts));
        }
    }

    /// The lines about the loop that `header` heads, as of the last step that `function` is past.
    pub fn facts_about(&self, function: &Function, header: Block) -> &[String] {
        let current = self.facts.iter().rfind(|(mark, _)| *mark <= function.mark());
        current.and_then(|(_, facts)| facts.get(&header)).map_or(&[], |lines| lines)
    }

    /// Those of which something is known at some step.
    pub fn headers_with_facts(&self) -> Set<Block> {
        self.facts.iter().flat_map(|(_, facts)| facts.keys().copied()).collect()
    }
}

/// When all the blocks of a stage are there, given its last step.
fn fullest_moment(function: &Function, last: &Step) -> Mark {
    if removes_blocks(function, last) && !adds_blocks(function, last) {
        return last.edits.start;
    }
    let edits = function.edits(last.edits.clone()).iter();
    let removals = edits.rev().take_while(|edit| matches!(edit, Edit::RemoveBlock { .. }));
    last.edits.end.back(removals.count())
}

fn subject(function: &Function, regions: &Regions, run: &Run, now: Mark) -> Set<Block> {
    let start = run.steps.first().map_or(now, |step| step.edits.start).min(now);
    let edits = function.edits(start..now);
    let copies = edits.iter().filter_map(|edit| match *edit {
        Edit::InsertBlock { block, .. } => Some([block, function[block].origin?.original]),
        _ => None,
    });
    let mut blocks: Set<Block> = copies.flatten().collect();
    match run
        .header
        .map(|block| if function[block].is_attached { block } else { function.root_block(block) })
    {
        Some(header) => {
            let is_its_loop =
                |&index: &usize| regions.list[index].is_loop && regions.list[index].entry == header;
            let region = regions.around(regions.home(header)).find(is_its_loop);
            let is_inside = |&block: &Block| {
                regions.around(regions.home(block)).any(|around| Some(around) == region)
            };
            blocks.extend(function.blocks().filter(is_inside).chain([header]));
        }
        None => {
            let pointed_at = run.steps.iter().flat_map(|step| &step.narration.highlights);
            blocks.extend(pointed_at.filter_map(|&(place, _)| {
                if let Place::Block(block) = place { Some(block) } else { None }
            }));
            blocks.extend(Changes::new(function, start..now).touched);
        }
    }
    blocks.retain(|&block| function[block].is_attached);
    let neighbours =
        |&block: &Block| function.predecessors(block).chain(function.successors(block));
    let around: Vec<Block> = blocks.iter().flat_map(neighbours).collect();
    blocks.extend(around);
    blocks
}

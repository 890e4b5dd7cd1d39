//! One layout for a series of steps.
//!
//! It has room for every block at its largest, and a route for every edge to every target that it
//! has on the way. So nothing moves from step to step, a fresh copy appears where it will end up,
//! and an edge's old course is there to be drawn as a ghost.

use std::cell::OnceCell;
use std::ops::Range;

use super::card::{Card, LINE_HEIGHT, Line, text_width};
use super::changes::Changes;
use super::facts::{Facts, facts};
use super::layout::{self, Graph, Layout, Link, Node, Route};
use super::line::Speller;
use super::picture::Shape;
use super::regions::{Regions, Version};
use super::{Detail, Style, adds_blocks, removes_blocks};
use crate::ir::{Block, DataLayout, Edge, Edit, Function, Map, Mark, Printer, Set};
use crate::trace::{NewLayout, Place, Run, Step};

/// With more blocks than this away from the transformed loop, automatic detail shows only their names.
const FEW_BLOCKS: usize = 20;

pub struct Stage {
    pub regions: Regions,
    pub layout: Layout,
    /// One per node of the layout.
    pub boxes: Vec<StageBox>,
    /// Each region's place in the layout. Those in a collapsed loop have none.
    pub drawn_regions: Vec<Option<usize>>,
    /// The transformed loop, its copies and their neighbours.
    pub subject: Set<Block>,
    /// At the start, and after each step.
    facts: Vec<(Mark, Facts)>,
    box_of: Map<Block, usize>,
    /// By edge, source and target.
    links: Map<(Edge, Block, Block), usize>,
}

/// A block, or a collapsed loop under its header's name.
pub struct StageBox {
    pub block: Block,
    pub detail: Detail,
    pub collapsed: Option<Card>,
    /// Its drawing, kept for the next step. None if a step of this stage changes it.
    pub still: Option<OnceCell<Option<Shape>>>,
    size: [i32; 2],
    room_for_facts: [i32; 2],
}

impl Stage {
    pub fn new(
        function: &mut Function,
        (printer, data_layout): (&dyn Printer, &DataLayout),
        span: Range<Mark>,
        steps: &[Step],
        run: Option<&Run>,
        style: &Style,
    ) -> Self {
        // The moment at which all its blocks are there.
        let fullest = steps
            .last()
            .filter(|last| removes_blocks(function, last) && !adds_blocks(function, last))
            .map_or(span.end, |last| last.edits.start);
        function.seek(fullest);
        let regions = Regions::new(function);
        let subject = run.map(|run| subject(function, &regions, run, span.end)).unwrap_or_default();
        let layout = Layout { nodes: Vec::new(), regions: Vec::new(), routes: Vec::new() };
        let (boxes, drawn_regions, facts, box_of, links) = Default::default();
        let mut stage =
            Self { regions, layout, boxes, drawn_regions, subject, facts, box_of, links };
        stage.make_boxes(function, style);
        stage.find_facts(function, data_layout, span.start, steps);
        let mut links = stage.measure(function, printer, span, steps);
        function.seek(fullest);
        if steps.first().is_some_and(|step| step.phase.new_layout == Some(NewLayout::Before)) {
            for (&(edge, _, target), &link) in &stage.links {
                links[link].is_outdated = !is_current(function, edge, target);
            }
        }
        stage.equalize_copies(function);
        stage.layout = layout::layout(&stage.graph(function, links));
        stage
    }

    pub fn is_large(&self) -> bool {
        self.regions.list[0].size > self.subject.len() + FEW_BLOCKS
    }

    pub fn box_of(&self, block: Block) -> Option<usize> {
        self.box_of.get(&block).copied()
    }

    pub fn route(&self, edge: Edge, source: Block, target: Block) -> Option<&Route> {
        self.links.get(&(edge, source, target)).map(|&link| &self.layout.routes[link])
    }

    /// The lines about the loop that `header` heads, as of the last step that `function` is past.
    pub fn facts_about(&self, function: &Function, header: Block) -> &[String] {
        let current = self.facts.iter().rfind(|(mark, _)| *mark <= function.mark());
        current.and_then(|(_, facts)| facts.get(&header)).map_or(&[], |lines| lines)
    }

    fn find_facts(
        &mut self,
        function: &mut Function,
        layout: &DataLayout,
        start: Mark,
        steps: &[Step],
    ) {
        let mut marks: Vec<Mark> =
            [start].into_iter().chain(steps.iter().map(|step| step.edits.end)).collect();
        marks.dedup();
        for mark in marks {
            function.seek(mark);
            let is_shown = |block| {
                self.box_of(block).is_some_and(|index| {
                    self.boxes[index].detail != Detail::Names
                        && self.boxes[index].collapsed.is_none()
                })
            };
            let facts = facts(function, layout, is_shown);
            for (header, lines) in &facts {
                let placed = &mut self.boxes[self.box_of[header]];
                placed.still = None;
                let widths = lines.iter().map(|line| Line::fact(line).width());
                placed.room_for_facts = [
                    widths.fold(placed.room_for_facts[0], i32::max),
                    placed.room_for_facts[1].max(lines.len() as i32 * LINE_HEIGHT),
                ];
            }
            self.facts.push((mark, facts));
        }
    }

    fn make_boxes(&mut self, function: &Function, style: &Style) {
        // The outermost collapsed loop around each region.
        let mut folded_into: Vec<Option<usize>> = Vec::new();
        let mut drawn = 0..;
        for (index, region) in self.regions.list.iter().enumerate() {
            let is_named = |name: &String| function[region.entry].name.is_spelled(name);
            let own = (region.is_loop && style.collapsed.iter().any(is_named)).then_some(index);
            folded_into.push(region.parent.and_then(|parent| folded_into[parent]).or(own));
            self.drawn_regions.push(if folded_into[index].is_none() { drawn.next() } else { None });
        }
        let is_large = self.is_large() && !self.subject.is_empty();
        let mut exits: Map<usize, Vec<Edge>> = Map::default();
        for block in function.blocks() {
            let fold = folded_into[self.regions.home(block)];
            let shown = fold.map_or(block, |region| self.regions.list[region].entry);
            let index = *self.box_of.entry(shown).or_insert_with(|| {
                let detail = match style.detail {
                    Detail::Auto if is_large && !self.subject.contains(&shown) => Detail::Names,
                    detail => detail.in_function(function),
                };
                self.boxes.push(StageBox {
                    block: shown,
                    detail,
                    collapsed: None,
                    still: Some(OnceCell::new()),
                    size: [0, 0],
                    room_for_facts: [0, 0],
                });
                self.boxes.len() - 1
            });
            self.box_of.insert(block, index);
            if let Some(region) = fold {
                let leaves =
                    |edge: &&Edge| folded_into[self.regions.home(function[**edge].to)] != fold;
                exits
                    .entry(region)
                    .or_default()
                    .extend(function.outgoing(block).iter().filter(leaves));
            }
        }
        for (region, exits) in exits {
            let super::regions::Region { entry, size, .. } = self.regions.list[region];
            self.boxes[self.box_of[&entry]].collapsed =
                Some(Card::of_collapsed_loop(function, entry, size, &exits));
        }
    }

    /// Grows each box to hold its text at every step, and returns every link that is ever drawn.
    fn measure(
        &mut self,
        function: &mut Function,
        printer: &dyn Printer,
        span: Range<Mark>,
        steps: &[Step],
    ) -> Vec<Link> {
        let mut links = Vec::new();
        let frames = steps
            .iter()
            .flat_map(|step| step.parts.iter().map(|part| &part.edits).chain([&step.edits]));
        function.seek(span.start);
        for block in function.blocks() {
            self.fit(
                &Speller { function, printer, changes: &Changes::default() },
                block,
                &mut links,
            );
        }
        for edits in frames {
            function.seek(edits.end);
            let changes = Changes::new(function, edits.clone());
            let mut blocks: Vec<Block> = changes.touched.iter().copied().collect();
            blocks.sort_unstable();
            for block in blocks {
                if let Some(index) = self.box_of(block) {
                    self.boxes[index].still = None;
                }
                self.fit(&Speller { function, printer, changes: &changes }, block, &mut links);
            }
        }
        links
    }

    fn fit(&mut self, speller: &Speller, block: Block, links: &mut Vec<Link>) {
        let Some(from) = self.box_of(block) else { return };
        let StageBox { detail, collapsed, size, room_for_facts, .. } = &mut self.boxes[from];
        let own = collapsed.is_none().then(|| Card::of_block(speller, block, *detail));
        let Some(card) = own.as_ref().or(collapsed.as_ref()) else { return };
        let [width, height] = card.size();
        *size =
            [size[0].max(width).max(room_for_facts[0]), size[1].max(height + room_for_facts[1])];
        for port in card.ports.iter().filter(|port| speller.function[port.edge].from == block) {
            let target = speller.function[port.edge].to;
            let Some(&to) = self.box_of.get(&target) else { continue };
            self.links.entry((port.edge, block, target)).or_insert_with(|| {
                links.push(Link { from, to, port: port.offset, is_outdated: false });
                links.len() - 1
            });
        }
    }

    /// A block and its copies get one size, so that their regions get one shape.
    fn equalize_copies(&mut self, function: &Function) {
        let family = |placed: &StageBox| {
            (
                function.root_block(placed.block),
                placed.detail == Detail::Names,
                placed.collapsed.is_some(),
            )
        };
        let mut largest: Map<_, [i32; 2]> = Map::default();
        for placed in &self.boxes {
            let size = largest.entry(family(placed)).or_default();
            *size = [size[0].max(placed.size[0]), size[1].max(placed.size[1])];
        }
        for placed in self.boxes.iter_mut() {
            placed.size = largest[&family(placed)];
        }
    }

    fn graph(&self, function: &Function, links: Vec<Link>) -> Graph {
        let drawn_around = |region: usize| {
            self.regions.around(region).find_map(|around| self.drawn_regions[around]).unwrap_or(0)
        };
        let linked: Set<usize> = links.iter().flat_map(|link| [link.from, link.to]).collect();
        // No edge places an unreachable merge block, so its header does.
        let node = |placed: &StageBox| Node {
            width: placed.size[0],
            height: placed.size[1],
            region: drawn_around(self.regions.home(placed.block)),
            follows: function[placed.block]
                .claims
                .first()
                .and_then(|&claim| self.box_of(function[claim].from))
                .filter(|_| !linked.contains(&self.box_of[&placed.block])),
        };
        let drawn =
            self.regions.list.iter().zip(&self.drawn_regions).filter(|(_, place)| place.is_some());
        let regions = drawn.map(|(region, _)| layout::Region {
            parent: region.parent.map(drawn_around),
            entry: self.box_of[&region.entry],
            label_width: match (region.parent, region.version) {
                (None, _) => 0,
                (_, None) => text_width(6),
                (_, Some(Version::Original)) => text_width(14),
                (_, Some(Version::Copy(replica))) => {
                    text_width(function[replica].tag.len().max(8) + 6)
                }
            },
        });
        Graph { nodes: self.boxes.iter().map(node).collect(), regions: regions.collect(), links }
    }
}

fn is_current(function: &Function, edge: Edge, target: Block) -> bool {
    function[edge].to == target && function.outgoing(function[edge].from).contains(&edge)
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

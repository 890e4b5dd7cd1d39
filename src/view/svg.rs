//! Draws a frame as SVG shapes: outlines, then edges, then blocks.

use cranelift_entity::EntityRef;

use super::Frame;
use super::arrow::edge_shape;
use super::card::Card;
use super::concern::Concern;
use super::fitting::{Fitter, Fixed};
use super::framing::Framing;
use super::layout::{Point, Rect, Route};
use super::line::Speller;
use super::nest_parts::{nest_parts, part_name};
use super::order::orders;
use super::picture::{Escaped, Picture, Shape};
use super::plan::Plan;
use super::regions::{Region, Version};
use super::stage::Stage;
use crate::ir::{Block, Edge, Function, Map, Replica, Set};
use crate::prose::words;
use crate::sort::Sort;
use crate::trace::{Exhibit, Place, Tone};

const COPY_COLOURS: usize = 4;

pub struct Painter<'a> {
    pub function: &'a Function,
    pub stage: &'a Stage,
    pub plan: &'a Plan,
    pub speller: &'a Speller<'a>,
    pub tones: Map<Place, Tone>,
    pub parts: Map<Block, Tone>,
}

pub fn draw(speller: &Speller, fitter: &Fitter, frame: &Frame) -> Picture {
    let (function, stage) = (speller.function, &fitter.stage);
    let concern = Concern::new(function, stage, frame, speller.changes);
    let (fitted, cards);
    let plan = match &fitter.fixed {
        Some(fixed) => {
            cards = Vec::new();
            &fixed.plan
        }
        None => {
            (fitted, cards) = fitter.fit(speller, frame, &concern);
            &fitted
        }
    };
    let highlights = frame.narration.iter().flat_map(|narration| &narration.highlights).copied();
    let painter = Painter {
        function,
        stage,
        plan,
        speller,
        tones: highlights.filter(|&(_, tone)| part_name(tone).is_none()).collect(),
        parts: nest_parts(function, frame),
    };
    let edges = function.blocks().flat_map(|block| function.outgoing(block));
    let routed: Vec<(Edge, &Route)> = edges
        .filter_map(|&edge| Some((edge, plan.route(edge, function[edge].from, function[edge].to)?)))
        .collect();

    let mut shapes = painter.regions(&routed);
    shapes.extend(painter.ghosts(&routed));
    // What stands out goes on top of the edges that it merges with, and a seam on top of its blocks.
    let (seams, mut wires): (Vec<_>, Vec<_>) =
        routed.iter().partition(|(edge, _)| plan.seams.contains(edge));
    wires.order_by_key(|&(edge, _)| !painter.edge_accent(edge).is_empty());
    shapes.extend(wires.into_iter().map(|(edge, route)| painter.edge(edge, route)));
    for (index, tile) in plan.tiles.list.iter().enumerate() {
        shapes.extend(match &fitter.fixed {
            Some(fixed) => painter.block_or_kept(fixed, index, || fitter.card(speller, tile)),
            None => painter.block(index, &cards[index]),
        });
    }
    shapes.extend(seams.into_iter().map(|(edge, route)| painter.edge(edge, route)));

    let orders = match frame.exhibit() {
        Some(Exhibit::Iterations(space)) => orders(space),
        Some(Exhibit::Statements(graph)) => vec![super::statements::drawing(graph)],
        Some(Exhibit::Tree(tree)) => vec![super::tree::drawing(tree)],
        _ => Vec::new(),
    };
    Picture::new(shapes, Framing::new(stage, plan, frame, &concern), words(function), orders)
}

pub fn tone_class(tone: Option<&Tone>) -> &'static str {
    match tone {
        None => "",
        Some(Tone::Subject) => " subject",
        Some(Tone::Area) => " area",
        Some(Tone::Incoming) => " incoming",
        Some(Tone::Internal) => " internal",
        Some(Tone::Outgoing) => " outgoing",
        Some(Tone::Problem) => " problem",
        Some(Tone::Dominator) => " dominator",
        Some(Tone::Dominated) => " dominated",
        Some(Tone::Frontier) => " frontier",
        Some(Tone::Fore) => " fore",
        Some(Tone::Sub) => " sub",
        Some(Tone::Aft) => " aft",
    }
}

/// Counted from 1.
pub fn copy_colour(replica: Replica) -> usize {
    replica.index() % COPY_COLOURS + 1
}

pub fn copy_class(replica: Option<Replica>) -> String {
    replica.map_or(String::new(), |replica| format!(" copy copy-{}", copy_colour(replica)))
}

pub fn corners(Rect { x, y, width, height }: Rect) -> Vec<Point> {
    vec![[x, y], [x + width, y + height]]
}

impl Painter<'_> {
    /// A region is drawn as a loop for as long as an edge leads back to its entry.
    fn regions(&self, routed: &[(Edge, &Route)]) -> Vec<Shape> {
        let closed: Set<usize> = routed.iter().filter_map(|(_, route)| route.closes).collect();
        let shape = |(index, region): (usize, &Region)| {
            let rect @ Rect { x, y, width, height } = self.plan.outlines[index]?;
            let is_loop = closed.contains(&index);
            if !is_loop && (region.version.is_none() || !self.is_drawn(region.entry)) {
                return None;
            }
            let replica = match region.version {
                Some(Version::Copy(replica)) => Some(replica),
                _ => None,
            };
            let header = self.function[region.entry].name.to_string();
            let data = if is_loop && region.is_loop {
                format!(" data-loop=\"{}\"", Escaped(&header))
            } else {
                String::new()
            };
            let svg = format!(
                "<g class=\"region{}{}\"{data} transform=\"translate({x} {y})\"><rect width=\"{width}\" \
                 height=\"{height}\" rx=\"8\"/><text x=\"7\" y=\"13\">{}</text></g>",
                if is_loop { " loop" } else { "" },
                copy_class(replica),
                region.label(self.function, is_loop && region.is_loop),
            );
            let key = |entry: Block| format!("region-{entry}-{}", region.size);
            let original = self.function[region.entry].origin.map(|origin| key(origin.original));
            Some(Shape { key: key(region.entry), svg, points: corners(rect), original })
        };
        self.stage.regions.list.iter().enumerate().skip(1).filter_map(shape).collect()
    }

    /// The old courses of the edges that this step moved or cut.
    fn ghosts(&self, routed: &[(Edge, &Route)]) -> Vec<Shape> {
        let (function, changes) = (self.function, self.speller.changes);
        let old_target = |edge| changes.old_targets.get(&edge).copied();
        let moved = routed.iter().filter(|&&(edge, _)| old_target(edge).is_some());
        let gone = moved
            .map(|&(edge, _)| (edge, function[edge].from))
            .chain(changes.removed_edges.clone());
        let ghost = |(edge, from)| {
            let route =
                self.plan.route(edge, from, old_target(edge).unwrap_or(function[edge].to))?;
            Some(edge_shape(format!("ghost-{edge}-{from}"), "edge ghost", "", route))
        };
        let mut drawn = Set::default();
        gone.filter(|&ends| drawn.insert(ends)).filter_map(ghost).collect()
    }

    /// A block that this step removed is drawn as a ghost.
    pub fn is_drawn(&self, block: Block) -> bool {
        self.function[block].is_attached || self.speller.changes.removed_blocks.contains(&block)
    }

    fn edge_accent(&self, edge: Edge) -> &'static str {
        let changes = self.speller.changes;
        let from = self.function[edge].from;
        let is_new = changes.new_blocks.contains(&from) && self.function[from].origin.is_none();
        if is_new
            || changes.old_targets.contains_key(&edge)
            || changes.new_edges.contains(&(edge, from))
        {
            " changed"
        } else {
            tone_class(self.tones.get(&Place::Edge(edge)))
        }
    }

    fn edge(&self, edge: Edge, route: &Route) -> Shape {
        let function = self.function;
        let (from, to) = (function[edge].from, function[edge].to);
        let kind = match route {
            Route { closes: Some(_), .. } => " back",
            Route { retreats: true, .. } => " retreating",
            _ if self.plan.seams.contains(&edge) => " seam",
            _ => "",
        };
        let (source, target) = (function[from].name.to_string(), function[to].name.to_string());
        let data = format!(" data-from=\"{}\" data-to=\"{}\"", Escaped(&source), Escaped(&target));
        let index = function.outgoing(from).iter().position(|&other| other == edge);
        let original = function[from]
            .origin
            .zip(index)
            .and_then(|(origin, index)| function.outgoing(origin.original).get(index));
        let shape = edge_shape(
            edge.to_string(),
            &format!("edge{kind}{}", self.edge_accent(edge)),
            &data,
            route,
        );
        Shape { original: original.map(Edge::to_string), ..shape }
    }

    /// Most blocks of a large function look the same in every step.
    fn block_or_kept(&self, fixed: &Fixed, index: usize, card: impl Fn() -> Card) -> Option<Shape> {
        let block = self.plan.tiles.list[index].block;
        let insts = self.function[block].insts.iter().map(|&inst| Place::Inst(inst));
        let is_marked = self.parts.contains_key(&block)
            || insts.chain([Place::Block(block)]).any(|place| self.tones.contains_key(&place));
        match fixed.kept[index].as_ref().filter(|_| !is_marked) {
            Some(kept) => kept.get_or_init(|| self.block(index, &card())).clone(),
            None => self.block(index, &card()),
        }
    }
}

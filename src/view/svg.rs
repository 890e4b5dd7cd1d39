//! Draws a frame as SVG shapes.

use std::fmt::Write;

use cranelift_entity::EntityRef;

use super::Frame;
use super::arrow::edge_shape;
use super::card::{
    BADGE_GAP, Card, LINE_HEIGHT, Line, MARGIN, PORTS_HEIGHT, TITLE_HEIGHT, text_width,
};
use super::changes::Changes;
use super::framing::Framing;
use super::layout::{Point, Rect, Route};
use super::line::{Span, Speller, State, width};
use super::nest_parts::{nest_parts, part_name};
use super::picture::{Escaped, Picture, Shape};
use super::regions::Version;
use super::stage::Stage;
use crate::ir::{Block, Edge, Function, Map, Printer, Replica, Set};
use crate::prose::words;
use crate::trace::{Place, Tone};

const COPY_COLOURS: usize = 4;
const TAB_WIDTH: i32 = 38;

struct Painter<'a> {
    function: &'a Function,
    stage: &'a Stage,
    speller: Speller<'a>,
    tones: Map<Place, Tone>,
    parts: Map<Block, Tone>,
}

pub fn draw(function: &Function, printer: &dyn Printer, stage: &Stage, frame: &Frame) -> Picture {
    let changes = &Changes::new(function, frame.edits.clone());
    let highlights = frame.narration.iter().flat_map(|narration| &narration.highlights).copied();
    let painter = Painter {
        function,
        stage,
        speller: Speller { function, printer, changes },
        tones: highlights.filter(|&(_, tone)| part_name(tone).is_none()).collect(),
        parts: nest_parts(function, frame),
    };
    let edges = function.blocks().flat_map(|block| function.outgoing(block));
    let routed: Vec<(Edge, &Route)> = edges
        .filter_map(|&edge| {
            Some((edge, stage.route(edge, function[edge].from, function[edge].to)?))
        })
        .collect();

    let mut shapes = painter.regions(&routed);
    let old_target = |edge| changes.old_targets.get(&edge).copied();
    let moved = routed.iter().filter(|&&(edge, _)| old_target(edge).is_some());
    let gone =
        moved.map(|&(edge, _)| (edge, function[edge].from)).chain(changes.removed_edges.clone());
    let mut drawn = Set::default();
    shapes.extend(gone.filter(|&ends| drawn.insert(ends)).filter_map(|(edge, from)| {
        let route = stage.route(edge, from, old_target(edge).unwrap_or(function[edge].to))?;
        Some(edge_shape(format!("ghost-{edge}-{from}"), "edge ghost", "", route))
    }));
    // What stands out goes on top of the edges that it merges with.
    let (plain, marked): (Vec<_>, Vec<_>) =
        routed.iter().partition(|(edge, _)| painter.edge_accent(*edge).is_empty());
    shapes.extend(plain.into_iter().chain(marked).map(|(edge, route)| painter.edge(edge, route)));
    shapes.extend((0..stage.boxes.len()).filter_map(|index| painter.block_or_kept(index)));

    Picture::new(shapes, Framing::new(function, stage, frame, changes), words(function))
}

fn tone_class(tone: Option<&Tone>) -> &'static str {
    match tone {
        None => "",
        Some(Tone::Subject) => " subject",
        Some(Tone::Area) => " area",
        Some(Tone::Incoming) => " incoming",
        Some(Tone::Internal) => " internal",
        Some(Tone::Outgoing) => " outgoing",
        Some(Tone::Problem) => " problem",
        Some(Tone::Fore) => " fore",
        Some(Tone::Sub) => " sub",
        Some(Tone::Aft) => " aft",
    }
}

/// Counted from 1.
pub fn copy_colour(replica: Replica) -> usize {
    replica.index() % COPY_COLOURS + 1
}

fn copy_class(replica: Option<Replica>) -> String {
    replica.map_or(String::new(), |replica| format!(" copy copy-{}", copy_colour(replica)))
}

fn corners(Rect { x, y, width, height }: Rect) -> Vec<Point> {
    vec![[x, y], [x + width, y + height]]
}

impl Painter<'_> {
    /// A region is drawn as a loop for as long as an edge leads back to its entry.
    fn regions(&self, routed: &[(Edge, &Route)]) -> Vec<Shape> {
        let closed: Set<usize> = routed.iter().filter_map(|(_, route)| route.closes).collect();
        let drawn = self.stage.regions.list.iter().zip(&self.stage.drawn_regions).skip(1);
        let shape = |(region, place): (&super::regions::Region, &Option<usize>)| {
            let is_loop = closed.contains(&(*place)?);
            if !is_loop && !self.is_drawn(region.entry) {
                return None;
            }
            let (replica, version) = match region.version {
                Some(Version::Copy(replica)) => {
                    (Some(replica), self.function[replica].tag.as_str())
                }
                Some(Version::Original) => (None, "original"),
                None if is_loop => (None, ""),
                None => return None,
            };
            let rect @ Rect { x, y, width, height } = self.stage.layout.regions[(*place)?];
            let header = self.function[region.entry].name.to_string();
            let (class, label) = match (is_loop, version) {
                (true, "") => (" loop", "loop".into()),
                (true, _) => (" loop", format!("{version} loop")),
                (false, _) => ("", version.to_string()),
            };
            let data = if is_loop && region.is_loop {
                format!(" data-loop=\"{}\"", Escaped(&header))
            } else {
                String::new()
            };
            let svg = format!(
                "<g class=\"region{class}{}\"{data} transform=\"translate({x} {y})\"><rect width=\"{width}\" \
                 height=\"{height}\" rx=\"10\"/><text x=\"10\" y=\"15\">{label}</text></g>",
                copy_class(replica),
            );
            let key = |entry: Block| format!("region-{entry}-{}", region.size);
            let original = self.function[region.entry].origin.map(|origin| key(origin.original));
            Some(Shape { key: key(region.entry), svg, points: corners(rect), original })
        };
        drawn.filter_map(shape).collect()
    }

    /// A block that this step removed is drawn as a ghost.
    fn is_drawn(&self, block: Block) -> bool {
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
    fn block_or_kept(&self, index: usize) -> Option<Shape> {
        let placed = &self.stage.boxes[index];
        let insts = self.function[placed.block].insts.iter().map(|&inst| Place::Inst(inst));
        let is_pointed_at =
            insts.chain([Place::Block(placed.block)]).any(|place| self.tones.contains_key(&place));
        match placed
            .still
            .as_ref()
            .filter(|_| !is_pointed_at && !self.parts.contains_key(&placed.block))
        {
            Some(kept) => kept.get_or_init(|| self.block(index)).clone(),
            None => self.block(index),
        }
    }

    fn block(&self, index: usize) -> Option<Shape> {
        let (function, placed) = (self.function, &self.stage.boxes[index]);
        let data = Some(&function[placed.block]).filter(|_| self.is_drawn(placed.block))?;
        let own = placed
            .collapsed
            .is_none()
            .then(|| Card::of_block(&self.speller, placed.block, placed.detail));
        let card = own.as_ref().or(placed.collapsed.as_ref())?;
        let rect @ Rect { x, y, width, height } = self.stage.layout.nodes[index];
        let (name, family) =
            (data.name.to_string(), function[function.root_block(placed.block)].name.to_string());
        let name = Escaped(&name);

        let (replica, part) =
            (data.origin.map(|origin| origin.replica), self.parts.get(&placed.block));
        let mut svg = format!("<g class=\"block{}{}", copy_class(replica), tone_class(part));
        svg += tone_class(self.tones.get(&Place::Block(placed.block)));
        svg += if self.speller.changes.new_blocks.contains(&placed.block) { " new" } else { "" };
        _ = match own {
            _ if !data.is_attached => write!(svg, " gone\""),
            Some(_) => write!(svg, "\" data-block=\"{name}\""),
            None => write!(svg, " collapsed\" data-loop=\"{name}\""),
        };
        _ = write!(
            svg,
            " transform=\"translate({x} {y})\"><rect class=\"box\" width=\"{width}\" height=\"{height}\" rx=\"5\"/>"
        );
        let bar = TITLE_HEIGHT - 2;
        _ = write!(
            svg,
            "<g class=\"title def\" data-name=\"{name}\" data-family=\"{}\"><rect x=\"1\" y=\"1\" width=\"{}\" \
             height=\"{bar}\" rx=\"4\"/><text x=\"{MARGIN}\" y=\"15\">{}</text></g>",
            Escaped(&family),
            width - 2,
            Escaped(&card.title),
        );
        // A tab stands outside the box, so that it needs no room in the layout.
        if let Some(name) = part.copied().and_then(part_name).filter(|_| data.is_attached) {
            // On a narrow block it gives way to the arrow that comes in at the middle.
            let x = (width - TAB_WIDTH - 5).max(width / 2 + MARGIN);
            _ = write!(
                svg,
                "<g class=\"tab\"><rect x=\"{x}\" y=\"-11\" width=\"{TAB_WIDTH}\" height=\"14\" rx=\"3\"/>\
                 <text x=\"{}\" y=\"0\">{name}</text></g>",
                x + TAB_WIDTH / 2,
            );
        }
        let mut right = width - 4;
        for badge in card.badges.iter().rev() {
            let (role, width) = (badge.role, badge.width());
            right -= width;
            _ = write!(
                svg,
                "<g class=\"badge {role}\"><rect x=\"{right}\" y=\"4\" width=\"{width}\" height=\"14\" rx=\"7\"/>\
                 <text x=\"{}\" y=\"14.5\">{}</text></g>",
                right + width / 2,
                Escaped(&badge.text),
            );
            right -= BADGE_GAP;
        }
        let facts: Vec<Line> = self
            .stage
            .facts_about(function, placed.block)
            .iter()
            .map(|fact| Line::fact(fact))
            .collect();
        for (line, top) in
            card.lines.iter().chain(&facts).zip((TITLE_HEIGHT + 2..).step_by(LINE_HEIGHT as usize))
        {
            self.line(&mut svg, line, [top, width], replica);
        }
        for port in card.ports.iter().filter(|port| !port.label.is_empty()) {
            let (x, y) = (width / 2 + port.offset, height - PORTS_HEIGHT / 3);
            _ = write!(
                svg,
                "<text class=\"port\" x=\"{x}\" y=\"{y}\">{}</text>",
                Escaped(&port.label)
            );
        }
        let original = data.origin.map(|origin| origin.original.to_string());
        Some(Shape {
            key: placed.block.to_string(),
            svg: svg + "</g>",
            points: corners(rect),
            original,
        })
    }

    /// A line that belongs to another copy than its block's, `home`, keeps its own colour.
    fn line(
        &self,
        svg: &mut String,
        line: &Line,
        [top, block_width]: [i32; 2],
        home: Option<Replica>,
    ) {
        let replica = line.inst.and_then(|inst| self.function[inst].replica.expand());
        let copy = copy_class(replica.filter(|_| replica != home));
        let mut insts = line.inst.iter().chain(&line.folded);
        let tone = tone_class(insts.find_map(|&inst| self.tones.get(&Place::Inst(inst))));
        let mut band = |class: &str, x: i32, width: i32| {
            _ = write!(
                svg,
                "<rect class=\"band{class}\" x=\"{x}\" y=\"{top}\" width=\"{width}\" height=\"{LINE_HEIGHT}\" rx=\"3\"/>"
            );
        };
        let is_new = matches!(line.state, State::New | State::Arrived);
        if is_new || !tone.is_empty() {
            band(if is_new { " new" } else { tone }, 3, block_width - 6);
        } else if !copy.is_empty() && line.state == State::Same {
            band(&copy, 3, block_width - 6);
        }
        let mut column = 0;
        for run in line.spans.chunk_by(|a, b| a.state == b.state) {
            if run[0].state == State::New && line.state == State::Same {
                band(" new", MARGIN + column as i32 * 72 / 10 - 1, text_width(width(run)) + 2);
            }
            column += width(run);
        }
        let class = match line.state {
            State::Removed => " class=\"ghost\"".into(),
            State::Left => " class=\"left\"".into(),
            State::Arrived => format!(" class=\"arrived{copy}\""),
            State::Fact => " class=\"fact\"".into(),
            _ if copy.is_empty() => String::new(),
            _ => format!(" class=\"{}\"", copy.trim_start()),
        };
        let mut data = line.inst.map_or(String::new(), |inst| format!(" data-inst=\"{inst}\""));
        if !line.folded.is_empty() {
            let folded = Vec::from_iter(line.folded.iter().map(ToString::to_string));
            _ = write!(data, " data-folded=\"{}\"", folded.join(" "));
        }
        data.extend(
            line.inst
                .and_then(|inst| self.function.line_of(inst))
                .map(|line| format!(" data-line=\"{line}\"")),
        );
        _ = write!(svg, "<text{class}{data} x=\"{MARGIN}\" y=\"{}\">", top + 12);
        if let Some(tooltip) = &line.tooltip {
            _ = write!(svg, "<title>{}</title>", Escaped(tooltip));
        }
        for span in line.spans.iter() {
            write_span(svg, span);
        }
        svg.push_str("</text>");
    }
}

fn write_span(svg: &mut String, span: &Span) {
    let class = match span.state {
        State::Removed => "ghost",
        State::New => "changed",
        State::Same if span.is_definition => "def",
        State::Same if span.name.is_some() => "use",
        _ => {
            return write!(svg, "{}", Escaped(&span.text)).unwrap_or_default();
        }
    };
    _ = write!(svg, "<tspan class=\"{class}\"");
    if let Some((name, family)) = span.name.as_ref().zip(span.family.as_ref()) {
        _ = write!(svg, " data-name=\"{}\" data-family=\"{}\"", Escaped(name), Escaped(family));
    }
    _ = write!(svg, ">{}</tspan>", Escaped(&span.text));
}

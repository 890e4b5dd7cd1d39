//! Draws a frame as SVG. The page patches the shapes into its DOM; an export joins them in a file.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};

use super::Frame;
use super::card::{Card, LINE_HEIGHT, Line, MARGIN, PORTS_HEIGHT, TITLE_HEIGHT, text_width};
use super::changes::Changes;
use super::layout::{Point, Rect, Route};
use super::line::{Span, Speller, State, width};
use super::regions::Version;
use super::stage::Stage;
use crate::ir::{Block, Edge, Function, Language, Map, Replica, Set};
use crate::trace::{Place, Tone};
use cranelift_entity::EntityRef;

const COPY_COLOURS: usize = 4;
const CORNER_RADIUS: i32 = 7;
const ARROW_LENGTH: i32 = 7;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picture {
    /// Boxes are `[x, y, width, height]`.
    pub bounds: [i32; 4],
    /// The transformed loop with its copies and neighbours, or everything.
    pub focus: [i32; 4],
    /// What this step changes or points at, if anything.
    pub action: Option<[i32; 4]>,
    /// In painting order.
    pub shapes: Vec<Shape>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Shape {
    /// The same in every picture of a trace.
    pub key: String,
    /// One SVG element.
    pub svg: String,
    /// A block's or region's top left and bottom right, or the corners of an edge.
    pub points: Vec<Point>,
    /// The key of the shape that this one is a copy of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub original: Option<String>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    Light,
    Dark,
}

impl Picture {
    /// A complete SVG file.
    pub fn to_document(&self, title: &str, theme: Theme) -> String {
        let [x, y, width, height] = self.bounds;
        let theme = match theme {
            Theme::Light => "light",
            Theme::Dark => "dark",
        };
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"cfg\" data-theme=\"{theme}\" role=\"img\" \
             width=\"{width}\" height=\"{height}\" viewBox=\"{x} {y} {width} {height}\">\n<title>{}</title>\n\
             <style>\n{}</style>\n<rect class=\"paper\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"/>\n",
            Escaped(title),
            include_str!("graph.css"),
        );
        self.shapes.iter().for_each(|shape| _ = writeln!(svg, "{}", shape.svg));
        svg + "</svg>\n"
    }
}

/// Text that stays text in an element or a quoted attribute.
struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => out.write_char('\u{fffd}'),
            _ => out.write_char(letter),
        })
    }
}

struct Painter<'a> {
    function: &'a Function,
    stage: &'a Stage,
    speller: Speller<'a>,
    tones: Map<Place, Tone>,
}

pub fn draw(function: &Function, language: &dyn Language, stage: &Stage, frame: &Frame) -> Picture {
    let changes = &Changes::new(function, frame.edits.clone());
    let tones = frame.narration.iter().flat_map(|it| &it.highlights).copied().collect();
    let painter =
        Painter { function, stage, speller: Speller { function, language, changes }, tones };
    let edges = function.blocks().flat_map(|block| function.outgoing(block));
    let routed: Vec<(Edge, &Route)> =
        edges.filter_map(|&it| Some((it, stage.route(it, function[it].to)?))).collect();

    let mut shapes = painter.regions(&routed);
    let ghosts = routed.iter().filter_map(|&(edge, _)| {
        Some((edge, stage.route(edge, *changes.old_targets.get(&edge)?)?))
    });
    shapes.extend(
        ghosts.map(|(edge, route)| edge_shape(format!("ghost-{edge}"), "edge ghost", "", route)),
    );
    // What stands out goes on top of the edges that it merges with.
    let (plain, marked): (Vec<_>, Vec<_>) =
        routed.iter().partition(|(edge, _)| painter.edge_accent(*edge).is_empty());
    shapes.extend(plain.into_iter().chain(marked).map(|(edge, route)| painter.edge(edge, route)));
    shapes.extend((0..stage.boxes.len()).filter_map(|index| painter.block(index)));

    let bounds = stage.layout.regions[0];
    let around = |blocks: &mut dyn Iterator<Item = Block>| {
        blocks
            .filter_map(|it| stage.box_of(it))
            .map(|it| stage.layout.nodes[it])
            .reduce(Rect::union)
    };
    let outlines = stage.regions.list.iter().zip(&stage.drawn_regions).skip(1);
    let outlines = outlines.filter(|(it, _)| {
        frame.step.is_some_and(|(run, _)| {
            function.root_block(it.entry) == function.root_block(run.header)
        }) && stage.subject.contains(&it.entry)
    });
    let focus = around(&mut stage.subject.iter().copied()).unwrap_or(bounds);
    let focus = outlines
        .filter_map(|(_, place)| Some(stage.layout.regions[(*place)?]))
        .fold(focus, Rect::union);
    let pointed = painter.tones.keys().filter_map(|place| match *place {
        Place::Block(block) => Some(block),
        Place::Edge(edge) => Some(function[edge].to),
        Place::Inst(inst) => function[inst].block.expand(),
    });
    let action =
        around(&mut changes.touched.iter().copied()).or_else(|| around(&mut pointed.into_iter()));
    let as_array = |Rect { x, y, width, height }| [x, y, width, height];
    Picture {
        bounds: as_array(bounds),
        focus: as_array(focus),
        action: action.map(as_array),
        shapes,
    }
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
    }
}

fn copy_class(replica: Option<Replica>) -> String {
    replica.map_or(String::new(), |replica| {
        format!(" copy copy-{}", replica.index() % COPY_COLOURS + 1)
    })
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

    fn edge_accent(&self, edge: Edge) -> &'static str {
        let changes = self.speller.changes;
        let from = self.function[edge].from;
        let is_new = changes.new_blocks.contains(&from) && self.function[from].origin.is_none();
        if is_new || changes.old_targets.contains_key(&edge) {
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
        let index = function.outgoing(from).iter().position(|&it| it == edge);
        let original = function[from]
            .origin
            .zip(index)
            .and_then(|(it, index)| function.outgoing(it.original).get(index));
        let shape = edge_shape(
            edge.to_string(),
            &format!("edge{kind}{}", self.edge_accent(edge)),
            &data,
            route,
        );
        Shape { original: original.map(Edge::to_string), ..shape }
    }

    fn block(&self, index: usize) -> Option<Shape> {
        let (function, it) = (self.function, &self.stage.boxes[index]);
        let data = Some(&function[it.block]).filter(|data| data.is_attached)?;
        let own =
            it.collapsed.is_none().then(|| Card::of_block(&self.speller, it.block, it.detail));
        let card = own.as_ref().or(it.collapsed.as_ref())?;
        let rect @ Rect { x, y, width, height } = self.stage.layout.nodes[index];
        let (name, family) =
            (data.name.to_string(), function[function.root_block(it.block)].name.to_string());
        let name = Escaped(&name);

        let mut svg =
            format!("<g class=\"block{}", copy_class(data.origin.map(|origin| origin.replica)));
        svg += tone_class(self.tones.get(&Place::Block(it.block)));
        svg += if self.speller.changes.new_blocks.contains(&it.block) { " new" } else { "" };
        _ = match own {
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
        for (line, top) in card.lines.iter().zip((TITLE_HEIGHT + 2..).step_by(LINE_HEIGHT as usize))
        {
            self.line(&mut svg, line, top, width);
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
            key: it.block.to_string(),
            svg: svg + "</g>",
            points: corners(rect),
            original,
        })
    }

    fn line(&self, svg: &mut String, line: &Line, top: i32, block_width: i32) {
        let tone = tone_class(line.inst.and_then(|inst| self.tones.get(&Place::Inst(inst))));
        let mut band = |class: &str, x: i32, width: i32| {
            _ = write!(
                svg,
                "<rect class=\"band{class}\" x=\"{x}\" y=\"{top}\" width=\"{width}\" height=\"{LINE_HEIGHT}\" rx=\"3\"/>"
            );
        };
        if line.state == State::New || !tone.is_empty() {
            band(if line.state == State::New { " new" } else { tone }, 3, block_width - 6);
        }
        let mut column = 0;
        for run in line.spans.chunk_by(|a, b| a.state == b.state) {
            if run[0].state == State::New && line.state == State::Same {
                band(" new", MARGIN + column as i32 * 72 / 10 - 1, text_width(width(run)) + 2);
            }
            column += width(run);
        }
        let class = if line.state == State::Removed { " class=\"ghost\"" } else { "" };
        let data = line.inst.map_or(String::new(), |inst| format!(" data-inst=\"{inst}\""));
        _ = write!(svg, "<text{class}{data} x=\"{MARGIN}\" y=\"{}\">", top + 12);
        if let Some(tooltip) = &line.tooltip {
            _ = write!(svg, "<title>{}</title>", Escaped(tooltip));
        }
        line.spans.iter().for_each(|span| write_span(svg, span));
        svg.push_str("</text>");
    }
}

fn write_span(svg: &mut String, span: &Span) {
    let class = match span.state {
        State::Removed => "ghost",
        State::New => "changed",
        State::Same if span.is_definition => "def",
        State::Same if span.name.is_some() => "use",
        State::Same => return write!(svg, "{}", Escaped(&span.text)).unwrap_or_default(),
    };
    _ = write!(svg, "<tspan class=\"{class}\"");
    if let Some((name, family)) = span.name.as_ref().zip(span.family.as_ref()) {
        _ = write!(svg, " data-name=\"{}\" data-family=\"{}\"", Escaped(name), Escaped(family));
    }
    _ = write!(svg, ">{}</tspan>", Escaped(&span.text));
}

fn edge_shape(key: String, class: &str, data: &str, route: &Route) -> Shape {
    let mut points = route.points.clone();
    let [tip_x, tip_y] = points[points.len() - 1];
    let [dx, dy] = direction(points[points.len() - 2], [tip_x, tip_y]);
    let [base_x, base_y] = [tip_x - dx * ARROW_LENGTH, tip_y - dy * ARROW_LENGTH];
    points.pop();
    points.push([base_x, base_y]);
    let svg = format!(
        "<g class=\"{class}\"{data}><path d=\"{}\"/><path class=\"head\" d=\"M{tip_x} {tip_y}L{} {}L{} {}z\"/></g>",
        rounded_path(&points),
        base_x + 4 * dy,
        base_y + 4 * dx,
        base_x - 4 * dy,
        base_y - 4 * dx,
    );
    Shape { key, svg, points, original: None }
}

fn direction([from_x, from_y]: Point, [to_x, to_y]: Point) -> Point {
    [(to_x - from_x).signum(), (to_y - from_y).signum()]
}

fn rounded_path(points: &[Point]) -> String {
    let distance = |a: Point, b: Point| (a[0] - b[0]).abs() + (a[1] - b[1]).abs();
    let mut path = format!("M{} {}", points[0][0], points[0][1]);
    for window in points.windows(3) {
        let (before, corner @ [x, y], after) = (window[0], window[1], window[2]);
        let radius =
            CORNER_RADIUS.min(distance(before, corner) / 2).min(distance(corner, after) / 2);
        let [[in_x, in_y], [out_x, out_y]] =
            [before, after].map(|it| direction(corner, it).map(|d| d * radius));
        _ = write!(path, "L{} {}Q{x} {y} {} {}", x + in_x, y + in_y, x + out_x, y + out_y);
    }
    let [x, y] = points[points.len() - 1];
    format!("{path}L{x} {y}")
}

//! Draws a card as SVG.

use std::fmt::Write;

use super::card::{BADGE_GAP, Card, LINE_HEIGHT, Line, MARGIN, MORE, TITLE_HEIGHT, text_width};
use super::layout::Rect;
use super::line::{Span, State, width};
use super::nest_parts::part_name;
use super::picture::{Escaped, Shape};
use super::svg::{Painter, copy_class, corners, tone_class};
use super::tiles::{Fold, Tile};
use crate::ir::{Block, Replica};
use crate::trace::Place;

const TAB_WIDTH: i32 = 38;

impl Painter<'_> {
    pub fn block(&self, index: usize, card: &Card) -> Option<Shape> {
        let (function, tile) = (self.function, &self.plan.tiles.list[index]);
        let data = Some(&function[tile.block]).filter(|_| self.is_drawn(tile.block))?;
        let rect @ Rect { x, y, width, height } = self.plan.rects[index];
        let mut svg = self.opening(tile, card);
        _ = write!(
            svg,
            " transform=\"translate({x} {y})\"><rect class=\"box\" width=\"{width}\" height=\"{height}\" rx=\"4\"/>"
        );
        self.title(&mut svg, tile.block, card, width);
        let replica = data.origin.map(|origin| origin.replica);
        for (line, top) in card.lines.iter().zip((TITLE_HEIGHT + 1..).step_by(LINE_HEIGHT as usize))
        {
            self.line(&mut svg, line, [top, width], replica);
        }
        for port in card.ports.iter().filter(|port| !port.label.is_empty()) {
            let (x, y) = (width / 2 + port.offset, height - 4);
            _ = write!(
                svg,
                "<text class=\"port\" x=\"{x}\" y=\"{y}\">{}</text>",
                Escaped(&port.label)
            );
        }
        let original = data.origin.map(|origin| origin.original.to_string());
        Some(Shape {
            key: tile.block.to_string(),
            svg: svg + "</g>",
            points: corners(rect),
            original,
        })
    }

    /// The start of its tag, with what it is and what a click on it does.
    fn opening(&self, &Tile { block, ref fold }: &Tile, card: &Card) -> String {
        let data = &self.function[block];
        let name = data.name.to_string();
        let name = Escaped(&name);
        let mut svg = format!(
            "<g class=\"block{}{}{}{}{}",
            copy_class(data.origin.map(|origin| origin.replica)),
            tone_class(self.parts.get(&block)),
            tone_class(self.tones.get(&Place::Block(block))),
            if self.speller.changes.new_blocks.contains(&block) { " new" } else { "" },
            if self.function.is_unseen(block) { " unseen" } else { "" },
        );
        _ = match fold {
            _ if !data.is_attached => write!(svg, " gone\""),
            None => write!(svg, "\" data-block=\"{name}\""),
            Some(Fold { is_collapsed: true, .. }) => {
                write!(svg, " collapsed\" data-loop=\"{name}\"")
            }
            Some(_) => write!(svg, " folded\""),
        };
        if card.has_more {
            _ = write!(svg, " data-open=\"{name}\"");
        }
        svg
    }

    fn title(&self, svg: &mut String, block: Block, card: &Card, width: i32) {
        let function = self.function;
        let (name, family) = (function[block].name.to_string(), function.family_of_block(block));
        _ = write!(
            svg,
            "<g class=\"title def\" data-name=\"{}\" data-family=\"{}\"><rect x=\"1\" y=\"1\" width=\"{}\" \
             height=\"{}\" rx=\"3\"/><text x=\"{MARGIN}\" y=\"13.5\">{}{}</text></g>",
            Escaped(&name),
            Escaped(&family),
            width - 2,
            TITLE_HEIGHT - 2,
            Escaped(&card.title),
            if card.has_more { MORE } else { "" },
        );
        // A tab stands outside the box, so that it needs no room in the layout.
        if let Some(name) = self.part_begun_by(block) {
            // On a narrow block it gives way to the arrow that comes in at the middle.
            let x = (width - TAB_WIDTH - 2).max(width / 2 + MARGIN);
            _ = write!(
                svg,
                "<g class=\"tab\"><rect x=\"{x}\" y=\"-12\" width=\"{TAB_WIDTH}\" height=\"14\" rx=\"3\"/>\
                 <text x=\"{}\" y=\"-1\">{name}</text></g>",
                x + TAB_WIDTH / 2,
            );
        }
        let mut right = width - 3;
        for badge in card.badges.iter().rev() {
            let (role, width) = (badge.role, badge.width());
            right -= width;
            _ = write!(
                svg,
                "<g class=\"badge {role}\"><rect x=\"{right}\" y=\"2\" width=\"{width}\" height=\"14\" rx=\"7\"/>\
                 <text x=\"{}\" y=\"13\">{}</text></g>",
                right + width / 2,
                Escaped(&badge.text),
            );
            right -= BADGE_GAP;
        }
    }

    /// Fore, Sub or Aft, if control comes to that part of a nest here.
    fn part_begun_by(&self, block: Block) -> Option<&'static str> {
        let (function, part) = (self.function, self.parts.get(&block)?);
        let is_from_outside = |from: Block| self.parts.get(&from) != Some(part);
        let is_joined = function[block].incoming.iter().any(|edge| self.plan.seams.contains(edge));
        let begins =
            function[block].is_attached && function.predecessors(block).any(is_from_outside);
        part_name(*part).filter(|_| begins && !is_joined)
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
        let tone = tone_class(line.insts().find_map(|inst| self.tones.get(&Place::Inst(inst))));
        let mut band = |class: &str, x: i32, width: i32| {
            _ = write!(
                svg,
                "<rect class=\"band{class}\" x=\"{x}\" y=\"{top}\" width=\"{width}\" height=\"{LINE_HEIGHT}\" rx=\"3\"/>"
            );
        };
        let is_new = matches!(line.state, State::New | State::Arrived);
        if is_new || !tone.is_empty() {
            band(if is_new { " new" } else { tone }, 2, block_width - 4);
        } else if !copy.is_empty() && line.state == State::Same {
            band(&copy, 2, block_width - 4);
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
        _ = write!(svg, "<text{class}{data} x=\"{MARGIN}\" y=\"{}\">", top + LINE_HEIGHT - 3);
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

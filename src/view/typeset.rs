//! Sets sentences, tables and exhibits as SVG, which breaks no lines by itself.

use std::fmt::Write;

use super::order::orders;
use super::picture::Escaped;
use super::table::assumptions;
use crate::trace::{Exhibit, Table};

/// The reader's fonts are not known, so these are the mean widths of wide ones, in hundredths of the type size.
const PROSE_WIDTH: i32 = 52;
const CODE_WIDTH: i32 = 61;
const TABLE_TYPE: i32 = 14;
const GAP: i32 = 14;

/// Elements that lie between the origin and `size`.
#[derive(Default)]
pub struct Panel {
    pub size: [i32; 2],
    pub svg: String,
}

impl Panel {
    pub fn put(&mut self, other: &Panel, [x, y]: [i32; 2]) {
        _ = writeln!(self.svg, "<g transform=\"translate({x} {y})\">{}</g>", other.svg);
        self.size = [self.size[0].max(x + other.size[0]), self.size[1].max(y + other.size[1])];
    }

    fn put_below(&mut self, other: &Panel, gap: i32) {
        self.put(other, [0, self.size[1] + gap]);
    }

    pub fn scale_into(&self, room: [i32; 2]) -> f64 {
        let ratio = |axis: usize| f64::from(room[axis]) / f64::from(self.size[axis].max(1));
        ratio(0).min(ratio(1))
    }

    /// As large as fits in `room`, but no more than `largest` times its size.
    pub fn scaled_into(&self, room: [i32; 2], largest: f64) -> Panel {
        let scale = self.scale_into(room).min(largest);
        Panel {
            size: self.size.map(|length| (f64::from(length) * scale) as i32),
            svg: format!("<g transform=\"scale({scale:.4})\">{}</g>", self.svg),
        }
    }
}

/// A letter, and whether it is code.
type Letter = (char, bool);

fn width_of(letters: &[Letter], size: i32) -> i32 {
    let widths = letters.iter().map(|&(_, is_code)| if is_code { CODE_WIDTH } else { PROSE_WIDTH });
    widths.sum::<i32>() * size / 100
}

/// Code stands between backticks.
pub fn paragraph(text: &str, class: &str, size: i32, width: i32) -> Panel {
    let pieces = text.split('`').enumerate();
    let letters = Vec::from_iter(
        pieces.flat_map(|(index, piece)| piece.chars().map(move |letter| (letter, index % 2 == 1))),
    );
    let mut lines: Vec<Vec<Letter>> = Vec::new();
    for word in letters.split_inclusive(|&letter| letter == (' ', false)) {
        match lines.last_mut() {
            Some(line) if width_of(line, size) + width_of(word, size) <= width => line.extend(word),
            _ => lines.push(word.to_vec()),
        }
    }
    let mut panel = Panel::default();
    for line in lines {
        let y = panel.size[1] + size;
        _ = write!(panel.svg, "<text class=\"prose {class}\" font-size=\"{size}\" y=\"{y}\">");
        for run in line.chunk_by(|a, b| a.1 == b.1) {
            let text = String::from_iter(run.iter().map(|letter| letter.0));
            _ = match run[0].1 {
                true => write!(panel.svg, "<tspan class=\"code\">{}</tspan>", Escaped(&text)),
                false => write!(panel.svg, "{}", Escaped(&text)),
            };
        }
        panel.svg.push_str("</text>");
        panel.size = [panel.size[0].max(width_of(&line, size)), y + size / 3];
    }
    panel
}

/// The last column gives way, and breaks its lines, if the table is wider than `width`.
fn table(Table { title, rows, note }: &Table, width: i32) -> Panel {
    let cell = |text: &str, class, width| paragraph(text, class, TABLE_TYPE, width);
    let mut lefts = vec![0];
    for column in 0..rows[0].len() - 1 {
        let widths = rows.iter().map(|row| cell(&row[column], "", width / 2).size[0]);
        lefts.push(lefts[column] + widths.max().unwrap_or(0) + 2 * GAP);
    }
    let mut panel = cell(title, "heading", width);
    for (index, row) in rows.iter().enumerate() {
        let top = panel.size[1] + 4;
        for (column, (text, &left)) in row.iter().zip(&lefts).enumerate() {
            let right = lefts.get(column + 1).copied().unwrap_or(width.max(left + width / 4));
            panel
                .put(&cell(text, if index == 0 { "aside" } else { "" }, right - left), [left, top]);
        }
        panel.size = [panel.size[0].max(width), panel.size[1] + 4];
        _ = write!(panel.svg, "<path class=\"rule\" d=\"M0 {}h{width}\"/>", panel.size[1]);
    }
    if !note.is_empty() {
        panel.put_below(&cell(note, "", width), GAP);
    }
    panel
}

pub fn exhibit(exhibit: &Exhibit, width: i32) -> Panel {
    let mut panel = Panel::default();
    if let Exhibit::Iterations(space) = exhibit {
        let mut pair = Panel::default();
        for order in orders(space) {
            let mut titled = paragraph(&order.title, "heading", TABLE_TYPE, width);
            titled.put_below(&Panel { size: order.size, svg: order.svg }, 4);
            pair.put(&titled, [pair.size[0] + GAP.min(pair.size[0]), 0]);
        }
        let [rows, columns] = [0, 1].map(|axis| &space.axes[axis].meaning);
        let axes = format!(
            "Rows are {rows}, and columns {columns}{}. The numbers give the order.",
            assumptions(space)
        );
        panel.put_below(&pair.scaled_into([width, i32::MAX], 1.2), 0);
        panel.put_below(&paragraph(&axes, "aside", TABLE_TYPE, width), 4);
    }
    if let Exhibit::Tree(tree) = exhibit {
        let drawn = super::tree::drawing(tree);
        return Panel { size: drawn.size, svg: drawn.svg }.scaled_into([width, i32::MAX], 1.2);
    }
    if let Exhibit::Statements(graph) = exhibit {
        let drawn = super::statements::drawing(graph);
        panel.put_below(
            &Panel { size: drawn.size, svg: drawn.svg }.scaled_into([width, i32::MAX], 1.2),
            0,
        );
    }
    if let Some(rows) = Table::of(exhibit) {
        panel.put_below(&table(&rows, width), GAP.min(panel.size[1]));
    }
    panel
}

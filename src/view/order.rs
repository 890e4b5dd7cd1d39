//! Draws an iteration space, with its cells numbered in an order of execution.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;

use crate::trace::{Cell, Space, Stage};

const CELL_RADIUS: f64 = 11.0;
const PITCH: i32 = 36;
/// Room for the labels of the rows, and of the columns.
const LEFT: i32 = 20;
const TOP: i32 = 16;
/// How far an arrow bends aside, to pass the cells between its ends.
const BOW: f64 = 0.75 * PITCH as f64;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Order {
    pub title: String,
    /// In words, for those who cannot see it.
    pub description: &'static str,
    pub size: [i32; 2],
    /// One SVG element. Each cell has its number in `data-turn`.
    pub svg: String,
}

/// The old order, and the new if there is one.
pub fn orders(space: &Space) -> Vec<Order> {
    let grid = Grid::new(space);
    let size = [grid.width(), TOP + grid.rows.len() as i32 * PITCH];
    let group =
        |class: &str, contents: String| format!("<g class=\"order {class}\">{contents}</g>");
    let old = Order {
        title: if space.new_order.is_some() { "Before" } else { "As written" }.into(),
        description: match space.cells.is_sorted_by_key(|cell| cell.row) {
            true => "The iterations run row by row.",
            false => "The iterations run column by column.",
        },
        size,
        svg: group("original", grid.labels() + &grid.cells(false) + &grid.arrows(false)),
    };
    let new = space.new_order.as_ref().map(|order| Order {
        title: order.title.clone(),
        description: order.description,
        size,
        svg: group(
            "reordered",
            grid.groups() + &grid.tiles() + &grid.labels() + &grid.cells(true) + &grid.arrows(true),
        ),
    });
    [old].into_iter().chain(new).collect()
}

struct Grid<'a> {
    space: &'a Space,
    rows: Vec<i32>,
    columns: Vec<(Stage, i32)>,
}

impl<'a> Grid<'a> {
    fn new(space: &'a Space) -> Self {
        let mut rows = Vec::from_iter(space.cells.iter().map(|cell| cell.row));
        rows.sort_unstable();
        rows.dedup();
        Self { space, rows, columns: space.columns() }
    }

    fn width(&self) -> i32 {
        LEFT + self.columns.len() as i32 * PITCH + 2
    }

    fn centre(&self, cell: &Cell) -> [i32; 2] {
        let column = self.columns.partition_point(|&other| other < (cell.stage, cell.column));
        [middle(LEFT, column), middle(TOP, self.rows.partition_point(|&row| row < cell.row))]
    }

    fn labels(&self) -> String {
        let text =
            |x: i32, y: i32, label: String| format!("<text x=\"{x}\" y=\"{y}\">{label}</text>");
        let columns = self.columns.iter().enumerate();
        let above =
            columns.map(|(at, &column)| text(middle(LEFT, at), 12, self.space.heading(column)));
        let rows = self.rows.iter().enumerate();
        let beside =
            rows.map(|(at, &row)| text(13, middle(TOP, at) + 4, self.space.axes[0].label(row)));
        above.chain(beside).collect()
    }

    /// The rows that run together once they are jammed, and those that are left over.
    fn groups(&self) -> String {
        let firsts =
            Vec::from_iter(self.space.cells.iter().filter(|cell| cell.stage == Stage::Fore));
        let group_of = |cell: &Cell| cell.row.div_euclid(self.space.factor as i32);
        let outline = |rows: &[&Cell]| {
            format!(
                "<rect class=\"group{}\" x=\"1\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"8\"/>",
                if rows[0].is_remainder { " remainder" } else { "" },
                self.centre(rows[0])[1] - PITCH / 2 + 3,
                self.width() - 2,
                rows.len() as i32 * PITCH - 6,
            )
        };
        firsts.chunk_by(|a, b| group_of(a) == group_of(b)).map(outline).collect()
    }

    fn tiles(&self) -> String {
        const MARGIN: i32 = PITCH / 2 - 3;
        let mut corners = BTreeMap::new();
        for cell in &self.space.cells {
            let (Some(tile), [x, y]) = (cell.tile, self.centre(cell)) else { continue };
            let [left, top, right, bottom] = *corners.entry(tile).or_insert([x, y, x, y]);
            corners.insert(tile, [left.min(x), top.min(y), right.max(x), bottom.max(y)]);
        }
        let outline = |[left, top, right, bottom]: [i32; 4]| {
            format!(
                "<rect class=\"group\" x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\" rx=\"8\"/>",
                left - MARGIN,
                top - MARGIN,
                right - left + 2 * MARGIN,
                bottom - top + 2 * MARGIN,
            )
        };
        corners.into_values().map(outline).collect()
    }

    fn cells(&self, is_new: bool) -> String {
        let mut svg = String::new();
        for (index, cell) in self.space.cells.iter().enumerate() {
            let turn = 1 + if is_new { cell.turn } else { index };
            let [x, y] = self.centre(cell);
            let stage = match cell.stage {
                Stage::Fore => "fore",
                Stage::Sub => "sub",
                Stage::Aft => "aft",
            };
            _ = write!(
                svg,
                "<g class=\"cell {stage}\" data-turn=\"{turn}\" transform=\"translate({x} {y})\">\
                 <circle r=\"{CELL_RADIUS}\"/><text y=\"4\">{turn}</text></g>"
            );
        }
        svg
    }

    /// One for each pair of cells, however many dependences join them. The reversed ones lie on top.
    fn arrows(&self, is_new: bool) -> String {
        let mut pairs = BTreeMap::new();
        for arrow in &self.space.arrows {
            *pairs.entry([arrow.from, arrow.to]).or_insert(false) |= is_new && arrow.is_reversed;
        }
        let (reversed, kept): (Vec<_>, Vec<_>) =
            pairs.into_iter().partition(|&(_, is_reversed)| is_reversed);
        let draw = |(ends, is_reversed): ([usize; 2], bool)| {
            let [from, to] = ends.map(|end| self.centre(&self.space.cells[end]).map(f64::from));
            arrow(from, to, if is_reversed { "arrow reversed" } else { "arrow" })
        };
        kept.into_iter().chain(reversed).map(draw).collect()
    }
}

fn middle(start: i32, place: usize) -> i32 {
    start + place as i32 * PITCH + PITCH / 2
}

fn arrow(from: [f64; 2], to: [f64; 2], class: &str) -> String {
    let [across, down] = [0, 1].map(|axis| (to[axis] - from[axis]).abs());
    let length = libm::hypot(across, down);
    let crosses_a_cell =
        length > 1.5 * f64::from(PITCH) && (across == 0.0 || down == 0.0 || across == down);
    let bend = along(from, to, length / 2.0, if crosses_a_cell { BOW } else { 0.0 });
    let neck = |aside| along(to, bend, CELL_RADIUS + 8.0, aside);
    let tip = along(to, bend, CELL_RADIUS + 1.0, 0.0);
    let [tail, bend, neck, tip, left, right] =
        [along(from, bend, CELL_RADIUS, 0.0), bend, neck(0.0), tip, neck(3.5), neck(-3.5)]
            .map(|[x, y]| format!("{x:.1} {y:.1}"));
    format!(
        "<g class=\"{class}\"><path d=\"M{tail}Q{bend} {neck}\"/>\
         <path class=\"head\" d=\"M{tip}L{left} {right}z\"/></g>"
    )
}

/// The point `ahead` of `[x, y]` on the way to `to`, and `aside` from that line.
fn along([x, y]: [f64; 2], to: [f64; 2], ahead: f64, aside: f64) -> [f64; 2] {
    let length = libm::hypot(to[0] - x, to[1] - y);
    let [dx, dy] = [(to[0] - x) / length, (to[1] - y) / length];
    [x + dx * ahead + dy * aside, y + dy * ahead - dx * aside]
}

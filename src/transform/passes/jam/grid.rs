//! The picture of the jam's dependences: a corner of the iteration space, run at small sizes.

use std::cmp::Ordering;

use super::order::JammedOrder;
use crate::analysis::Loop;
use crate::analysis::dependence::{HANDY_SIZE, Hazard, Nest, Sample, Witness};
use crate::sort::Sort;
use crate::trace::{Cell, NewOrder, Space, Stage};
use crate::transform::nest::space::*;
use crate::transform::toolkit::Editor;

const MOST_ROWS: i128 = 12;
const USUAL_COLUMNS: i128 = 6;
const MOST_COLUMNS: i128 = 16;

/// An execution's place within its outer iteration: the rank of each part on the way in, and each counter.
type Time = Vec<i128>;

/// The corner holds the hazard's witness, if there is one.
pub fn draw(
    editor: &Editor,
    nest: &mut Nest,
    [outer, inner]: [Loop; 2],
    order: &JammedOrder,
    hazard: Option<&Hazard>,
) -> Space {
    nest.set_budget(BUDGET);
    let witness = hazard.and_then(Hazard::witness);
    let sample = nest.sample(inner, HANDY_SIZE.max((order.factor + 1).min(MOST_ROWS)), witness);
    let dependences = dependence_rows(editor, nest, order, hazard);
    let mut cells = cells(&sample, order.factor, witness);
    number_in_jammed_order(&mut cells, order.factor);
    let (times, executions): (Vec<_>, Vec<_>) =
        executions(editor, &sample, order, inner, &cells).into_iter().unzip();
    let is_reversed = |earlier: usize, later: usize| {
        let [from, to] = [earlier, later].map(|at| &cells[executions[at].cell]);
        let is_one_group = i128::from(from.row) / order.factor == i128::from(to.row) / order.factor;
        let run_in_step = is_one_group && !to.is_remainder && from.row != to.row;
        run_in_step && times[later] < times[earlier]
    };
    let name_of = |id| editor.function[editor.header(id)].name.to_string();
    Space {
        outer: name_of(outer),
        inner: name_of(inner),
        axes: [outer, inner].map(|id| axis(editor, id)),
        factor: order.factor as u32,
        new_order: Some(NewOrder {
            title: format!("Jammed by {}", order.factor),
            description: "Each group of rows runs column by column.",
        }),
        assumed: assumed(&sample, &dependences),
        arrows: arrows(editor, nest, &executions, is_reversed),
        cells,
        dependences,
    }
}

/// In the original order.
fn cells(sample: &Sample, factor: i128, witness: Option<&Witness>) -> Vec<Cell> {
    let witnessed = |level: usize| {
        let executions = witness.into_iter().flat_map(|witness| &witness.executions);
        let counters =
            executions.filter_map(move |execution| execution.counters.get(level).copied());
        counters.filter(|&counter| counter < 1 << 30)
    };
    let top = witnessed(0).min().map_or(0, |row| row - row % factor);
    let is_far_right = witnessed(1).any(|column| column >= USUAL_COLUMNS);
    let left = if is_far_right { witnessed(1).min().unwrap_or(0) } else { 0 };
    let right = witnessed(1)
        .fold(left + USUAL_COLUMNS, |end, column| end.max(column + 1))
        .min(left + MOST_COLUMNS);

    let mut cells = Vec::new();
    let rows = top..top + (2 * factor + 1).clamp(HANDY_SIZE, MOST_ROWS);
    for row in rows.take_while(|&row| sample.completes_iteration(row)) {
        let last_of_group = row - row % factor + factor - 1;
        let is_remainder = !sample.completes_iteration(last_of_group);
        let cell = |stage, column: i128| Cell {
            tile: None,
            row: row as i32,
            stage,
            column: column as i32,
            is_remainder,
            turn: 0,
        };
        let columns = (left..right).filter(|&column| sample.goes_round(row, column));
        cells.push(cell(Stage::Fore, 0));
        cells.extend(columns.map(|column| cell(Stage::Sub, column)));
        cells.push(cell(Stage::Aft, 0));
    }
    cells
}

fn number_in_jammed_order(cells: &mut [Cell], factor: i128) {
    let mut order = Vec::from_iter(cells);
    order.order_by_key(|cell| {
        let row = i128::from(cell.row);
        let group = if cell.is_remainder { row } else { row - row % factor };
        (group, cell.stage, cell.column, cell.row)
    });
    for (turn, cell) in order.into_iter().enumerate() {
        cell.turn = turn;
    }
}

/// In the original order.
fn executions(
    editor: &Editor,
    sample: &Sample,
    order: &JammedOrder,
    inner: Loop,
    cells: &[Cell],
) -> Vec<(Time, Execution)> {
    let mut found = Vec::new();
    for (index, cell) in cells.iter().enumerate() {
        for access in sample.accesses() {
            let stage =
                match order.ranks[&access.place_in(0)].cmp(&order.ranks[&editor.header(inner)]) {
                    Ordering::Less => Stage::Fore,
                    Ordering::Equal => Stage::Sub,
                    Ordering::Greater => Stage::Aft,
                };
            if stage != cell.stage {
                continue;
            }
            let place = [cell.row, cell.column].map(i128::from);
            let fixed = &place[..if cell.stage == Stage::Sub { 2 } else { 1 }];
            for counters in iterations_in(fixed, access.depth()) {
                let Some(footprint) = sample.footprint(access, &counters) else { continue };
                let mut time = Vec::new();
                for level in 0..counters.len() {
                    time.push(order.ranks[&access.place_in(level)] as i128);
                    time.push(counters.get(level + 1).copied().unwrap_or(0));
                }
                if found.len() < MOST_EXECUTIONS {
                    found.push((time, Execution { inst: access.inst(), cell: index, footprint }));
                }
            }
        }
    }
    found.order_by(|a, b| (cells[a.1.cell].row, &a.0).cmp(&(cells[b.1.cell].row, &b.0)));
    found
}

//! The picture of the jam's dependences: a corner of the iteration space, run at small sizes.

use std::cmp::Ordering;

use super::order::JammedOrder;
use crate::analysis::Loop;
use crate::analysis::dependence::{
    Budget, Component, Footprint, HANDY_SIZE, Hazard, Kind, Nest, Sample, Witness,
};
use crate::analysis::induction::View;
use crate::ir::{Inst, Orderings, Set};
use crate::trace::{Arrow, Axis, Cell, DependenceRow, Mention, Space, Stage};
use crate::transform::toolkit::Editor;

/// The picture has a budget of its own, so that recording cannot change a verdict.
const BUDGET: Budget = Budget(40_000);

const MOST_ROWS: i128 = 12;
const USUAL_COLUMNS: i128 = 6;
const MOST_COLUMNS: i128 = 16;
/// A cell holds so many iterations of each deeper loop, for so many such loops.
const DEEPER_TRIPS: i128 = 4;
const DEEPER_LOOPS: usize = 3;
const MOST_EXECUTIONS: usize = 2000;
/// More dependences than this are no help to a reader.
const MOST_LISTED: usize = 12;

/// One access in one iteration.
struct Execution {
    inst: Inst,
    cell: usize,
    /// Its place within the outer iteration: the rank of each part on the way in, and each counter.
    time: Vec<i128>,
    footprint: Footprint,
}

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
    let conflicting = Set::from_iter(nest.conflicting_pairs());
    let mut cells = cells(&sample, order.factor, witness);
    number_in_jammed_order(&mut cells, order.factor);
    let executions = executions(editor, &sample, order, inner, &cells);

    // With no dependence for any values, only those that bound the grid are worth naming.
    let inputs = sample.inputs.iter().filter(|input| input.is_bound || !dependences.is_empty());
    let name_of = |id| editor.function[editor.header(id)].name.to_string();
    Space {
        outer: name_of(outer),
        inner: name_of(inner),
        axes: [outer, inner].map(|id| axis(editor, id)),
        factor: order.factor as u32,
        assumed: inputs.map(|input| format!("{} = {}", input.name, input.number)).collect(),
        arrows: arrows(editor, &cells, &executions, &conflicting, order.factor),
        cells,
        dependences,
    }
}

fn axis(editor: &Editor, id: Loop) -> Axis {
    let (function, header, mut induction) =
        (&*editor.function, editor.header(id), editor.induction(id));
    let by_counter =
        induction.main_counter(id).filter(|_| function.is_from_c()).and_then(|counter| {
            let value = induction.at(counter, View::Wrapping, header);
            let (first, step) = induction.affine(id, &value)?;
            Some(Axis {
                meaning: format!("values of {}", counter.mention(function)),
                first: first.as_constant()?.try_into().ok()?,
                step: step.as_constant()?.try_into().ok()?,
            })
        });
    let meaning = format!("iterations of {}", header.mention(function));
    by_counter.unwrap_or(Axis { meaning, first: 0, step: 1 })
}

/// The dependences that some loop of the nest carries, the harmful ones first.
fn dependence_rows(
    editor: &Editor,
    nest: &mut Nest,
    order: &JammedOrder,
    gravest: Option<&Hazard>,
) -> Vec<DependenceRow> {
    let mut rows = Vec::new();
    for pair in nest.conflicting_pairs().into_iter().take(4 * MOST_LISTED) {
        // What is assumed at one level is assumed at all, so the outermost will do.
        let levels = if nest.is_understood(pair) { nest.common_depth(pair) } else { 1 };
        for carrier in 0..levels {
            let Some(dependence) = nest.carried_by(pair, carrier) else { continue };
            let is_harmful = carrier == 0
                && gravest.is_some_and(|gravest| {
                    gravest.accesses() == pair || nest.may_break(order, pair)
                });
            rows.push(DependenceRow {
                source: dependence.source.mention(editor.function),
                sink: dependence.sink.mention(editor.function),
                kind: dependence.kind.name(),
                vector: dependence.vector.iter().map(spell).collect(),
                is_assumed: dependence.is_assumed,
                is_harmful,
            });
        }
    }
    rows.sort_by_key(|row| !row.is_harmful);
    rows.truncate(MOST_LISTED);
    rows
}

fn spell(&Component { directions, distance }: &Component) -> String {
    if let Some(distance) = distance {
        return distance.to_string().replace('-', "−");
    }
    let signs = [
        (Orderings::LESS, "<"),
        (Orderings::LESS | Orderings::EQUAL, "≤"),
        (Orderings::EQUAL, "0"),
        (Orderings::GREATER, ">"),
        (Orderings::GREATER | Orderings::EQUAL, "≥"),
    ];
    signs
        .into_iter()
        .find(|&(meaning, _)| meaning == directions)
        .map_or("*", |(_, sign)| sign)
        .into()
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
    order.sort_by_key(|cell| {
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
) -> Vec<Execution> {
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
            for counters in iterations_in(cell, access.depth()) {
                let Some(footprint) = sample.footprint(access, &counters) else { continue };
                let mut time = Vec::new();
                for level in 0..counters.len() {
                    time.push(order.ranks[&access.place_in(level)] as i128);
                    time.push(counters.get(level + 1).copied().unwrap_or(0));
                }
                if found.len() < MOST_EXECUTIONS {
                    found.push(Execution { inst: access.inst(), cell: index, time, footprint });
                }
            }
        }
    }
    found.sort_by(|a, b| (cells[a.cell].row, &a.time).cmp(&(cells[b.cell].row, &b.time)));
    found
}

/// The counters of each iteration that `cell` stands for, of an access within `depth` loops.
fn iterations_in(cell: &Cell, depth: usize) -> impl Iterator<Item = Vec<i128>> {
    let mut fixed = vec![i128::from(cell.row)];
    if cell.stage == Stage::Sub {
        fixed.push(cell.column.into());
    }
    let free = depth.saturating_sub(fixed.len()).min(DEEPER_LOOPS);
    (0..DEEPER_TRIPS.pow(free as u32)).map(move |choice| {
        let digits = (0..).map(|place| choice / DEEPER_TRIPS.pow(place) % DEEPER_TRIPS);
        fixed.iter().copied().chain(digits).take(depth).collect()
    })
}

fn arrows(
    editor: &Editor,
    cells: &[Cell],
    executions: &[Execution],
    conflicting: &Set<[Inst; 2]>,
    factor: i128,
) -> Vec<Arrow> {
    let mut arrows = Vec::new();
    for (position, later) in executions.iter().enumerate() {
        let before = executions[..position].iter().rev();
        for earlier in before.filter(|earlier| earlier.footprint.overlaps(&later.footprint)) {
            let (from, to) = (&cells[earlier.cell], &cells[later.cell]);
            let is_one_group = i128::from(from.row) / factor == i128::from(to.row) / factor;
            let run_in_step = is_one_group && !to.is_remainder && from.row != to.row;
            let kind = Kind::between(editor.function, earlier.inst, later.inst);
            let is_reversed = run_in_step && later.time < earlier.time;
            let arrow =
                Arrow { from: earlier.cell, to: later.cell, kind: kind.name(), is_reversed };
            if arrow.from != arrow.to
                && conflicting.contains(&[earlier.inst, later.inst])
                && !arrows.contains(&arrow)
            {
                arrows.push(arrow);
            }
            // What came before the last write is ordered by way of that write.
            if kind != Kind::Anti {
                break;
            }
        }
    }
    arrows
}

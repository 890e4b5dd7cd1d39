//! The picture of a new order: a corner of the iteration space, run at small sizes.

use super::for_loop::{ForLoop, step_of};
use super::space::*;
use crate::analysis::Loop;
use crate::analysis::dependence::*;
use crate::ir::{Inst, Set, Value};
use crate::sort::Sort;
use crate::trace::{Axis, Cell, Mention, NewOrder, Space, Stage};
use crate::transform::toolkit::Editor;

/// How many rows and columns are drawn.
const SIDE: i128 = HANDY_SIZE;

/// A cell to be.
pub struct Spot {
    pub row: i128,
    pub column: i128,
    /// The iterations of the loops that it lies in.
    pub counters: Vec<i128>,
    /// The new order sorts by this.
    pub time: Vec<i128>,
}

/// The accesses of one loop that make a row of the picture.
pub struct Line {
    pub name: String,
    pub id: Loop,
    pub accesses: Set<Inst>,
}

impl Line {
    pub fn whole(editor: &Editor, name: &str, id: Loop) -> Self {
        Self {
            name: name.into(),
            id,
            accesses: editor.function.insts_in(&editor.loop_blocks(id)).collect(),
        }
    }
}

/// A loop, as an axis.
#[derive(Clone, Copy)]
pub struct Counted {
    id: Loop,
    counter: Value,
    is_signed: bool,
    step: i128,
}

impl Counted {
    pub fn of(editor: &Editor, own: &ForLoop) -> Self {
        Self {
            id: own.id(editor),
            counter: own.counter,
            is_signed: own.is_signed,
            step: own.range.step,
        }
    }

    pub fn find(editor: &Editor, id: Loop) -> Option<Self> {
        let counter = editor.induction(id).main_counter(id)?;
        let (step, _) = step_of(editor, id, editor.function.defining_inst(counter)?)?;
        Some(Self { id, counter, is_signed: true, step })
    }
}

pub struct Sketch {
    sample: Sample,
    loops: [Loop; 2],
    axes: [Axis; 2],
    /// In the original order.
    spots: Vec<Spot>,
    /// Empty if each row is an iteration of an outer loop.
    lines: Vec<Line>,
    new_order: Option<NewOrder>,
    is_tiled: bool,
}

/// The first iteration to draw at `level`: just before the witness, or else `usual`.
fn corner(witness: Option<&Witness>, level: usize, usual: i128) -> i128 {
    let counters = witness
        .iter()
        .flat_map(|witness| &witness.executions)
        .filter_map(|execution| execution.counters.get(level));
    match Vec::from_iter(counters.copied())[..] {
        [a, b] if a.max(b) < SIDE => 0,
        [a, b] if a.max(b) < 1 << 30 => (a.min(b) - 1).max(0),
        _ => usual,
    }
}

impl Sketch {
    /// Rows are iterations of `outer`, and columns values of `inner`'s counter. The picture lies across
    /// iteration `edge` of both. `time` is told the counters, and each spot's iterations.
    pub fn plane(
        editor: &Editor,
        nest: &mut Nest,
        [outer, inner]: [Counted; 2],
        (witness, edge): (Option<&Witness>, i128),
        new_order: Option<NewOrder>,
        time: impl Fn([i128; 2], &[i128]) -> Vec<i128>,
    ) -> Self {
        let loops = [outer, inner].map(|own| own.id);
        let forest = &editor.analyses.loops;
        let mut path = Vec::from_iter(
            forest
                .ancestors(Some(inner.id))
                .filter(|&id| forest.depth(id) >= forest.depth(outer.id)),
        );
        path.reverse();
        let usual = (edge - SIDE / 2).max(0);
        let sample = nest.sample(loops[1], usual + SIDE, witness);
        let mut spots = Vec::new();
        for usual in [usual, 0] {
            let [top, left] = [0, 1].map(|level| corner(witness, level, usual));
            for (row, column) in (top..top + SIDE)
                .flat_map(|row| (left..left + SIDE).map(move |column| (row, column)))
            {
                // Loops that lie between the two are at their first iteration.
                let counters = [vec![row], vec![0; path.len() - 2], vec![column]].concat();
                let values = [outer, inner].map(|own| (own.counter, own.is_signed));
                if let Some(values) = nest.values_in(&sample, &path, &counters, values) {
                    spots.push(Spot {
                        row: counters[0],
                        column: values[1],
                        time: time(values, &counters),
                        counters,
                    });
                }
            }
            if !spots.is_empty() {
                break;
            }
        }
        let direction = inner.step.signum();
        let first = spots.iter().map(|spot| spot.column * direction).min().unwrap_or(0) * direction;
        let step =
            spots.iter().fold(inner.step, |step, spot| gcd(step, spot.column - first)) * direction;
        let step = if spots.is_empty() { inner.step } else { step };
        spots.iter_mut().for_each(|spot| spot.column = (spot.column - first) / step);
        spots.retain(|spot| spot.column < 2 * SIDE);
        let meaning = format!("values of {}", inner.counter.mention(editor.function));
        let columns = Axis { meaning, first: first as i32, step: step as i32, names: Vec::new() };
        Self {
            sample,
            loops,
            axes: [axis(editor, loops[0]), columns],
            spots,
            lines: Vec::new(),
            new_order,
            is_tiled: false,
        }
    }

    /// Columns are iterations. Lines of one loop take turns, and those of two follow each other.
    /// `time` is told a spot's row and column.
    pub fn lines(
        editor: &Editor,
        nest: &mut Nest,
        (meaning, lines): (String, Vec<Line>),
        witness: Option<&Witness>,
        new_order: Option<NewOrder>,
        time: impl Fn(i128, i128) -> Vec<i128>,
    ) -> Self {
        let loops = [lines[0].id, lines[lines.len() - 1].id];
        let (sample, left) = (nest.sample(loops[0], SIDE, witness), corner(witness, 0, 0));
        let mut spots = Vec::new();
        for (line, row) in lines.iter().zip(0..) {
            for column in left..left + SIDE {
                if nest.values_in(&sample, &[line.id], &[column], []).is_some() {
                    spots.push(Spot {
                        row,
                        column,
                        counters: vec![column],
                        time: time(row, column),
                    });
                }
            }
        }
        if loops[0] == loops[1] {
            spots.order_by_key(|spot| spot.column);
        }
        let rows = Axis {
            meaning,
            first: 0,
            step: 1,
            names: lines.iter().map(|line| line.name.clone()).collect(),
        };
        Self {
            sample,
            loops,
            axes: [rows, axis(editor, loops[0])],
            spots,
            lines,
            new_order,
            is_tiled: false,
        }
    }

    /// Each spot's time begins with the row and the column of its tile.
    pub fn tiled(self) -> Self {
        Self { is_tiled: true, ..self }
    }

    pub fn finish(
        self,
        editor: &Editor,
        nest: &mut Nest,
        order: &dyn Reordering,
        hazard: Option<&Hazard>,
    ) -> Space {
        let cell = |spot: &Spot| Cell {
            row: spot.row as i32,
            stage: Stage::Sub,
            column: spot.column as i32,
            is_remainder: false,
            tile: self.is_tiled.then(|| [0, 1].map(|level| spot.time[level] as i32)),
            turn: self.spots.iter().filter(|other| other.time < spot.time).count(),
        };
        let cells = Vec::from_iter(self.spots.iter().map(cell));
        let executions = self.executions(nest);
        let is_reversed = |earlier: usize, later: usize| {
            let [earlier, later] = [earlier, later].map(|at| &executions[at]);
            cells[later.cell].turn < cells[earlier.cell].turn && hazard.is_some()
        };
        let arrows = arrows(editor, nest, &executions, is_reversed);
        nest.set_budget(BUDGET);
        let dependences = dependence_rows(editor, nest, order, hazard);
        let name_of = |id| editor.function[editor.header(id)].name.to_string();
        Space {
            outer: name_of(self.loops[0]),
            inner: name_of(self.loops[1]),
            assumed: assumed(&self.sample, &dependences),
            axes: self.axes,
            factor: 1,
            new_order: self.new_order,
            cells,
            arrows,
            dependences,
        }
    }

    /// With no new order in view.
    pub fn finish_unchanged(self, editor: &Editor, nest: &mut Nest) -> Space {
        self.finish(editor, nest, &SameOrder, None)
    }

    /// In the original order.
    fn executions(&self, nest: &mut Nest) -> Vec<Execution> {
        let mut found = Vec::new();
        for (cell, spot) in self.spots.iter().enumerate() {
            let line = self.lines.get(spot.row as usize);
            let is_second = line.is_some_and(|line| line.id != self.loops[0]);
            for (position, access) in self.sample.accesses().iter().enumerate() {
                if !line.map_or(access.is_in(self.loops[1]), |line| {
                    line.accesses.contains(&access.inst())
                }) {
                    continue;
                }
                for counters in iterations_in(&spot.counters, access.depth()) {
                    if found.len() < MOST_EXECUTIONS
                        && let Some(footprint) = nest.footprint_in(&self.sample, access, &counters)
                    {
                        let time = (is_second, nest.time_of(access.inst(), &counters), position);
                        found.push((time, Execution { inst: access.inst(), cell, footprint }));
                    }
                }
            }
        }
        found.order_by(|a, b| a.0.cmp(&b.0));
        found.into_iter().map(|(_, execution)| execution).collect()
    }
}

struct SameOrder;

impl Reordering for SameOrder {
    fn swaps(&self, _: &Pair) -> Formula {
        false.into()
    }
}

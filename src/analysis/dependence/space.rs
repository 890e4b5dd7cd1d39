//! A corner of the iteration space, with its dependences, as something to draw.

use serde::Serialize;

use super::formula::{Formula, Point, value_at};
use super::reference::Reference;
use super::vectors::{Dependence, kind};
use super::{HANDY_SIZE, Hazard, Nest, Witness, pairs};
use crate::analysis::Loop;
use crate::analysis::induction::Atom;
use crate::ir::Set;

const MOST_ROWS: i128 = 12;
const USUAL_COLUMNS: i128 = 6;
const MOST_COLUMNS: i128 = 16;
/// How many iterations of a deeper loop go into one cell.
const DEEPER: i128 = 4;
const MOST_EXECUTIONS: usize = 2000;

/// Rows are iterations of the outer loop, and columns those of the first loop in it. Both count from 0.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Space {
    /// The two headers.
    pub outer: String,
    pub inner: String,
    pub factor: u32,
    /// The run-time values that were assumed, such as `%n = 6`.
    pub assumed: Vec<String>,
    /// In the original order of execution.
    pub cells: Vec<Cell>,
    arrows: Vec<Arrow>,
    pub dependences: Vec<Dependence>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    pub row: i32,
    pub stage: Stage,
    /// 0 outside `sub`.
    pub column: i32,
    is_remainder: bool,
    /// Its place in the order of execution after jamming.
    pub turn: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Fore,
    Sub,
    Aft,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Arrow {
    /// Places in `cells`.
    from: usize,
    to: usize,
    kind: &'static str,
    is_reversed: bool,
}

/// One access in one iteration.
struct Execution<'r> {
    reference: &'r Reference,
    cell: usize,
    /// Its place within the outer iteration: the rank of each part on the way in, and each counter.
    time: Vec<i128>,
    subscripts: Vec<i128>,
}

impl Nest<'_> {
    /// The corner holds the hazard's witness, if there is one.
    pub fn space(&mut self, inner: Loop, hazard: Option<&Hazard>) -> Space {
        let (function, forest, references) =
            (self.model.function, self.model.forest, self.references.clone());
        let witness = hazard.and_then(Hazard::witness);
        let (point, assumed) = self.assumptions(inner, witness);
        let dependences = self.dependences(hazard);
        let conflicting = pairs(&references).filter(|&pair| self.may_conflict(pair));
        let conflicting: Set<_> = conflicting.map(|pair| pair.map(|it| it.access.inst)).collect();
        let cells = self.cells(inner, witness, &point);
        let executions = self.executions(inner, &cells, &point);
        let is_paired = |a: &Execution, b: &Execution| {
            conflicting.contains(&[a, b].map(|it| it.reference.access.inst))
        };
        let mut arrows = Vec::new();
        for (place, later) in executions.iter().enumerate() {
            for earlier in executions[..place].iter().rev().filter(|it| it.overlaps(later)) {
                let [from, to] = [earlier, later].map(|it| &cells[it.cell]);
                let is_in_step = !to.is_remainder
                    && from.row / self.factor as i32 == to.row / self.factor as i32
                    && from.row != to.row;
                let is_reversed = is_in_step && later.time < earlier.time;
                let arrow = Arrow {
                    from: earlier.cell,
                    to: later.cell,
                    kind: kind(earlier.reference, later.reference),
                    is_reversed,
                };
                if arrow.from != arrow.to && is_paired(earlier, later) && !arrows.contains(&arrow) {
                    arrows.push(arrow);
                }
                // What came before the last write is ordered by way of that write.
                if earlier.reference.access.writes {
                    break;
                }
            }
        }
        // With no dependence for any values, only those that bound the grid are worth naming.
        let bounds = self.inner_domain(inner);
        let bounds = self.model.with_definitions(bounds).atoms();
        let matters = |atom: &&Atom| !dependences.is_empty() || bounds.contains(atom);
        let named = |&atom: &Atom| {
            format!("{} = {}", self.model.induction.show(&atom.into()), point[&atom])
        };
        let [outer, inner] =
            [self.model.id, inner].map(|it| function[forest.header(it)].name.to_string());
        Space {
            outer,
            inner,
            factor: self.factor as u32,
            assumed: assumed.iter().filter(matters).map(named).collect(),
            cells,
            arrows,
            dependences,
        }
    }

    /// A number for each atom that is the same throughout the nest, and the atoms that were free to choose.
    fn assumptions(&mut self, inner: Loop, witness: Option<&Witness>) -> (Point, Vec<Atom>) {
        let mut atoms = self.inner_domain(inner).atoms();
        for reference in self.references.iter() {
            atoms.extend(reference.domain.atoms());
            atoms.extend(reference.subscripts.iter().flat_map(|it| it.residue.atoms()));
        }
        let model = &mut self.model;
        atoms.retain(|&atom| !model.varies(atom));
        let definitions = model.definitions_of(atoms.clone());
        atoms.extend(definitions.atoms());
        atoms.sort_unstable();
        atoms.dedup();

        let size = HANDY_SIZE.max((self.factor + 1).min(MOST_ROWS));
        let (mut point, mut chosen) = (Point::new(), Vec::new());
        for (&atom, index) in atoms.iter().zip(1..) {
            let usual = match atom {
                Atom::Counter(_) => 0,
                // Different pointers lie far apart.
                Atom::Value { value, .. } if model.is_pointer(value) => {
                    point.insert(atom, index << 40);
                    continue;
                }
                Atom::Value { value, is_signed } => {
                    let is_truth = model.function[value].ty.int_bits() == Some(1);
                    let is_open = model.is_input(value)
                        || model.definition(atom).parts().contains(&Formula::Unknown);
                    if !is_open || is_signed == is_truth {
                        continue;
                    }
                    chosen.push(atom);
                    if is_truth { 1 } else { size }
                }
                Atom::Unknown(_) => continue,
            };
            point
                .insert(atom, witness.and_then(|it| it.point.get(&atom).copied()).unwrap_or(usual));
        }
        let whole = model.budget.solve_given(&definitions.relaxed(), &point);
        (whole.unwrap_or(point), chosen)
    }

    fn inner_domain(&self, inner: Loop) -> Formula {
        let (function, forest) = (self.model.function, self.model.forest);
        self.model.runs(function[forest.header_edges(function, inner).1[0]].from)
    }

    fn cells(&self, inner: Loop, witness: Option<&Witness>, point: &Point) -> Vec<Cell> {
        let counters = |level| {
            witness
                .into_iter()
                .flat_map(|it| &it.executions)
                .filter_map(move |it| it.1.get(level).copied().filter(|it| *it < 1 << 30))
        };
        let top = counters(0).min().map_or(0, |row| row - row % self.factor);
        let left =
            counters(1).min().filter(|_| counters(1).any(|it| it >= USUAL_COLUMNS)).unwrap_or(0);
        let right = counters(1)
            .fold(left + USUAL_COLUMNS, |end, it| end.max(it + 1))
            .min(left + MOST_COLUMNS);
        let (runs, mut point, mut cells) = (self.inner_domain(inner), point.clone(), Vec::new());
        let is_whole = |row: i128, point: &Point| {
            row == 0 || self.is_whole_iteration(&row.into()).may_hold_at(point)
        };
        for row in top..top + (2 * self.factor + 1).clamp(HANDY_SIZE, MOST_ROWS) {
            if !is_whole(row, &point) {
                break;
            }
            let is_remainder = !is_whole(row - row % self.factor + self.factor - 1, &point);
            let cell = |stage, column: i128| Cell {
                row: row as i32,
                stage,
                column: column as i32,
                is_remainder,
                turn: 0,
            };
            cells.push(cell(Stage::Fore, 0));
            for column in left..right {
                point.extend([(Atom::Counter(self.model.id), row), (Atom::Counter(inner), column)]);
                cells.extend(runs.may_hold_at(&point).then(|| cell(Stage::Sub, column)));
            }
            cells.push(cell(Stage::Aft, 0));
        }
        let mut order: Vec<usize> = (0..cells.len()).collect();
        order.sort_by_key(|&index| {
            let Cell { row, stage, column, is_remainder, .. } = cells[index];
            (
                i128::from(row) - if is_remainder { 0 } else { i128::from(row) % self.factor },
                stage,
                column,
                row,
            )
        });
        order.into_iter().enumerate().for_each(|(turn, index)| cells[index].turn = turn);
        cells
    }

    /// In the original order.
    fn executions(&self, inner: Loop, cells: &[Cell], point: &Point) -> Vec<Execution<'_>> {
        let (inner_rank, mut point, mut found) =
            (self.ranks[&self.model.forest.header(inner)], point.clone(), Vec::new());
        for (index, cell) in cells.iter().enumerate() {
            for reference in self.references.iter() {
                let stage = [Stage::Fore, Stage::Sub, Stage::Aft]
                    [(self.rank(reference, 0).cmp(&inner_rank) as i8 + 1) as usize];
                let fixed = [cell.row, cell.column]
                    .map(i128::from)
                    .into_iter()
                    .take(if stage == Stage::Sub { 2 } else { 1 });
                let free =
                    (reference.loops.len() - fixed.len().min(reference.loops.len())).min(3) as u32;
                for choice in (0..DEEPER.pow(free)).filter(|_| stage == cell.stage) {
                    let counters: Vec<i128> = fixed
                        .clone()
                        .chain((0..).map(|digit| choice / DEEPER.pow(digit) % DEEPER))
                        .take(reference.loops.len())
                        .collect();
                    point.extend(
                        reference
                            .loops
                            .iter()
                            .map(|&it| Atom::Counter(it))
                            .zip(counters.iter().copied()),
                    );
                    let subscripts = reference
                        .subscripts
                        .iter()
                        .map(|it| value_at(&it.residue, &point))
                        .collect::<Option<_>>();
                    let time = (0..counters.len())
                        .flat_map(|level| {
                            [
                                self.rank(reference, level) as i128,
                                *counters.get(level + 1).unwrap_or(&0),
                            ]
                        })
                        .collect();
                    let runs =
                        reference.domain.may_hold_at(&point) && found.len() < MOST_EXECUTIONS;
                    found.extend(subscripts.filter(|_| runs).map(|subscripts| Execution {
                        reference,
                        cell: index,
                        time,
                        subscripts,
                    }));
                }
            }
        }
        found.sort_by(|a, b| (cells[a.cell].row, &a.time).cmp(&(cells[b.cell].row, &b.time)));
        found
    }
}

impl Execution<'_> {
    fn overlaps(&self, other: &Self) -> bool {
        let size = |execution: &Self| execution.reference.size().unwrap_or(1);
        let mut pairs = self.subscripts.iter().zip(&other.subscripts);
        self.reference.root == other.reference.root
            && pairs.all(|(&a, &b)| a < b + size(other) && b < a + size(self))
    }
}

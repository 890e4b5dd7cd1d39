//! Dependences, with their distance and direction vectors.
//!
//! A dependence is *carried* by the outermost loop in which its two executions are in different
//! iterations. Its directions are refined one level at a time, and only where the solver finds a
//! solution (Burke and Cytron, "Interprocedural Dependence Analysis and Parallelization", 1986).
//!
//! Iterations are told apart by the program's own counter, in its own steps. So in `for (j = i; …)` the
//! direction `=` means the same `j`, and not the same number of trips since the start.

use std::ops::Range;

use super::formula::{Formula, value_at};
use super::model::{FIRST, SECOND};
use super::reference::Reference;
use super::search::{Answer, Budget};
use super::{Hazard, Nest, Pair, Reordering};
use crate::analysis::Loop;
use crate::analysis::induction::{Atom, Polynomial};
use crate::ir::{Function, Inst, Opcode, Orderings};

#[derive(Clone, Debug)]
pub struct Dependence {
    /// The access that comes first, and the one that comes second.
    pub source: Inst,
    pub sink: Inst,
    pub kind: Kind,
    /// For each loop around both, from the outermost in.
    pub vector: Vec<Component>,
    /// It is only not ruled out.
    pub is_assumed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A read of what was written.
    Flow,
    /// A write over what was read.
    Anti,
    Output,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Component {
    /// How the source's iteration may stand to the sink's. `LESS` is the direction `<`.
    pub directions: Orderings,
    /// How many of the counter's steps the sink lies past the source, if that is constant.
    pub distance: Option<i128>,
}

pub const DIRECTIONS: [Orderings; 3] = [Orderings::LESS, Orderings::EQUAL, Orderings::GREATER];

impl Dependence {
    fn vector_count(&self) -> usize {
        self.vector.iter().map(|component| component.directions.iter().count()).product()
    }
}

impl Kind {
    /// One of the two must be a store.
    pub fn between(function: &Function, source: Inst, sink: Inst) -> Self {
        match (&function[source].opcode, &function[sink].opcode) {
            (Opcode::Store, Opcode::Store) => Self::Output,
            (Opcode::Store, _) => Self::Flow,
            _ => Self::Anti,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Flow => "flow",
            Self::Anti => "anti",
            Self::Output => "output",
        }
    }
}

/// What is asked about one pair of accesses, whatever their iterations.
struct Question {
    accesses: [Inst; 2],
    same_cell: Formula,
    /// For each loop around both.
    scales: Vec<Scale>,
    is_understood: bool,
}

/// Where the two executions stand in one loop.
#[derive(Clone)]
struct Scale {
    /// They grow as the loop goes on, by `step` in each iteration.
    places: [Polynomial; 2],
    step: i128,
}

impl Scale {
    fn of_iterations(level: usize) -> Self {
        Self { places: [FIRST, SECOND].map(|side| side.counter(level)), step: 1 }
    }

    fn has_direction(&self, direction: Orderings) -> Formula {
        let [source, sink] = &self.places;
        match direction {
            Orderings::LESS => Formula::less(source, sink),
            Orderings::GREATER => Formula::less(sink, source),
            _ => Formula::equal(source, sink),
        }
    }
}

/// As a `Reordering`, it asks for two executions with these directions.
struct Having(Formula);

impl Reordering for Having {
    fn swaps(&self, _: &Pair) -> Formula {
        self.0.clone()
    }
}

impl Nest<'_> {
    /// All of them: one for each pair of accesses and each direction vector that can occur. A component
    /// has several directions only where the budget did not last to tell them apart. None if there are
    /// more vectors than `most`.
    pub fn dependences(&mut self, most: usize) -> Option<Vec<Dependence>> {
        let (mut found, mut room) = (Vec::new(), most);
        for accesses @ [source, sink] in self.conflicting_pairs() {
            let question = self.question(accesses);
            let is_between_siblings = self.model.outermost.len() > 1;
            // In one iteration of all loops, the order of the code says which is the source.
            let source_stands_first = self.positions[&source] < self.positions[&sink];
            let mut pending: Vec<Vec<Orderings>> = vec![Vec::new()];
            while let Some(chosen) = pending.pop() {
                let is_ordered = is_between_siblings || chosen.contains(&Orderings::LESS);
                let constraints = Formula::all(
                    chosen
                        .iter()
                        .zip(&question.scales)
                        .map(|(&sign, scale)| scale.has_direction(sign)),
                );
                if chosen.len() == question.scales.len() || self.model.budget.0 == 0 && is_ordered {
                    if (is_ordered || source_stands_first)
                        && let Some(one) = self.dependence_where(&question, constraints, &chosen)
                    {
                        room = room.checked_sub(one.vector_count())?;
                        found.push(one);
                    }
                } else if !self
                    .model
                    .budget
                    .refutes(&Formula::all([constraints, question.same_cell.clone()]))
                {
                    for direction in DIRECTIONS.into_iter().rev() {
                        if is_ordered || direction != Orderings::GREATER {
                            pending.push([&chosen[..], &[direction]].concat());
                        }
                    }
                }
            }
        }
        Some(found)
    }

    /// The dependence from the first access to the second that the loop at `level` carries, if there is
    /// one. It sums up all directions in the loops further in.
    pub fn carried_by(&mut self, accesses: [Inst; 2], level: usize) -> Option<Dependence> {
        let question = self.question(accesses);
        let constraints = Formula::all([
            agree_at(0..level),
            Scale::of_iterations(level).has_direction(Orderings::LESS),
        ]);
        self.dependence_where(&question, constraints, &[])
    }

    /// Whether their addresses follow the counters from one base, so that a dependence is no mere doubt.
    pub fn is_understood(&mut self, accesses: [Inst; 2]) -> bool {
        self.question(accesses).is_understood
    }

    pub fn kind_of(&self, [source, sink]: [Inst; 2]) -> Kind {
        Kind::between(self.model.function, source, sink)
    }

    pub fn common_depth(&self, accesses: [Inst; 2]) -> usize {
        let [first, second] = accesses.map(|inst| &self.references[self.positions[&inst]]);
        first.common_depth(second)
    }

    fn question(&mut self, accesses: [Inst; 2]) -> Question {
        let references = self.references.clone();
        let pair: [&Reference; 2] = accesses.map(|inst| &references[self.positions[&inst]]);
        let same_cell = self.same_cell(pair);
        let is_understood = same_cell.is_some() && self.obstacle(pair).is_none();
        let same_cell = same_cell.unwrap_or_else(|| self.both_run(pair));
        let scales = Vec::from_iter(
            (0..self.common_depth(accesses)).map(|level| self.scale(pair[0].loops[level], level)),
        );
        let atoms = scales
            .iter()
            .flat_map(|scale| &scale.places)
            .flat_map(Polynomial::atoms)
            .chain(same_cell.atoms());
        let same_cell =
            Formula::all([self.model.definitions_of(atoms.collect()), same_cell]).relaxed();
        Question { accesses, same_cell, scales, is_understood }
    }

    /// By the loop's counter if its start moves with another counter, and otherwise by iterations.
    fn scale(&mut self, id: Loop, level: usize) -> Scale {
        let mut by_counter = || {
            let (counter, header) = (
                self.model.induction.main_counter(id).filter(|_| level > 0)?,
                self.model.forest.header(id),
            );
            let (is_signed, start, step) = [true, false].into_iter().find_map(|is_signed| {
                let (start, step) =
                    self.model.number(counter, is_signed, header).split(Atom::Counter(id))?;
                Some((is_signed, start, step.as_constant().filter(|&step| step != 0)?))
            })?;
            let moves = start.atoms().any(|atom| self.model.varies(atom));
            let [first, second] = self
                .number_in_both(counter, is_signed, header)
                .filter(|_| moves)?
                .map(|number| number.times(&step.signum().into()));
            Some(Scale { places: [first?, second?], step: step.abs() })
        };
        by_counter().unwrap_or_else(|| Scale::of_iterations(level))
    }

    /// Two executions that show the dependence, or why none can be given.
    pub fn example(&mut self, dependence: &Dependence) -> Option<Hazard> {
        let (accesses, references) =
            ([dependence.source, dependence.sink], self.references.clone());
        let scales = self.question(accesses).scales;
        let having = |(scale, component): (&Scale, &Component)| {
            let possible = DIRECTIONS
                .into_iter()
                .filter(|&direction| component.directions.contains(direction));
            Formula::any(possible.map(|direction| scale.has_direction(direction)))
        };
        let having = Having(Formula::all(scales.iter().zip(&dependence.vector).map(having)));
        self.hazard(&having, accesses.map(|inst| &references[self.positions[&inst]]), false)
    }

    /// `constraints` give the first levels the `known` directions.
    fn dependence_where(
        &mut self,
        question: &Question,
        constraints: Formula,
        known: &[Orderings],
    ) -> Option<Dependence> {
        let formula = Formula::all([constraints, question.same_cell.clone()]);
        let answer = self.model.budget.solve(&formula);
        if matches!(answer, Answer::No) {
            return None;
        }
        let component = |(level, scale)| {
            component(
                &mut self.model.budget,
                &formula,
                &answer,
                scale,
                known.get::<usize>(level).copied(),
            )
        };
        let [source, sink] = question.accesses;
        Some(Dependence {
            vector: question.scales.iter().enumerate().map(component).collect(),
            source,
            sink,
            kind: Kind::between(self.model.function, source, sink),
            is_assumed: !question.is_understood || matches!(answer, Answer::Maybe),
        })
    }
}

pub(super) fn agree_at(levels: Range<usize>) -> Formula {
    Formula::all(levels.map(|level| Scale::of_iterations(level).has_direction(Orderings::EQUAL)))
}

/// `answer` is the formula's own.
fn component(
    budget: &mut Budget,
    formula: &Formula,
    answer: &Answer,
    scale: &Scale,
    known: Option<Orderings>,
) -> Component {
    let distance = scale.places[1].minus(&scale.places[0]).unwrap_or_default();
    let mut is_possible = |more: Formula| !budget.refutes(&Formula::all([formula.clone(), more]));
    if let Answer::Yes(point) = answer
        && let Some(number) = value_at(&distance, point)
        && !is_possible(Formula::unequal(&distance, &number.into()))
    {
        let direction = match number {
            1.. => Orderings::LESS,
            0 => Orderings::EQUAL,
            _ => Orderings::GREATER,
        };
        return Component {
            directions: direction,
            distance: (number % scale.step == 0).then(|| number / scale.step),
        };
    }
    let possible = || {
        DIRECTIONS
            .into_iter()
            .filter(|&direction| is_possible(scale.has_direction(direction)))
            .collect()
    };
    Component { directions: known.unwrap_or_else(possible), distance: None }
}

//! Dependences, with their distance and direction vectors.
//!
//! A dependence is *carried* by the outermost loop in which its two executions are in different
//! iterations. Its directions are refined one level at a time, and only where the solver finds a
//! solution (Burke and Cytron, "Interprocedural Dependence Analysis and Parallelization", 1986).

use std::ops::Range;

use super::Nest;
use super::formula::{Formula, value_at};
use super::model::{FIRST, SECOND};
use super::reference::Reference;
use super::search::{Answer, Budget};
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
    /// The sink's iteration less the source's, if that is constant.
    pub distance: Option<i128>,
}

const DIRECTIONS: [Orderings; 3] = [Orderings::LESS, Orderings::EQUAL, Orderings::GREATER];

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
    depth: usize,
    is_understood: bool,
}

impl Nest<'_> {
    /// All of them: one for each pair of accesses and each direction vector that can occur. A component
    /// has several directions only where the budget did not last to tell them apart.
    #[cfg_attr(not(test), expect(dead_code, reason = "the jam asks only about carrying loops"))]
    pub fn dependences(&mut self) -> Vec<Dependence> {
        let mut found = Vec::new();
        for accesses @ [source, sink] in self.conflicting_pairs() {
            let question = self.question(accesses);
            let is_between_siblings = self.model.outermost.len() > 1;
            // In one iteration of all loops, the order of the code says which is the source.
            let source_stands_first = self.positions[&source] < self.positions[&sink];
            let mut pending: Vec<Vec<Orderings>> = vec![Vec::new()];
            while let Some(chosen) = pending.pop() {
                let is_ordered = is_between_siblings || chosen.contains(&Orderings::LESS);
                let constraints = Formula::all(
                    chosen.iter().enumerate().map(|(level, &sign)| has_direction(level, sign)),
                );
                if chosen.len() == question.depth || self.model.budget.0 == 0 && is_ordered {
                    if is_ordered || source_stands_first {
                        found.extend(self.dependence_where(&question, constraints, &chosen));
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
        found
    }

    /// The dependence from the first access to the second that the loop at `level` carries, if there is
    /// one. It sums up all directions in the loops further in.
    pub fn carried_by(&mut self, accesses: [Inst; 2], level: usize) -> Option<Dependence> {
        let question = self.question(accesses);
        let constraints = Formula::all([agree_at(0..level), has_direction(level, Orderings::LESS)]);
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
        let same_cell = self.model.with_definitions(same_cell).relaxed();
        Question { accesses, same_cell, depth: self.common_depth(accesses), is_understood }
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
        let component = |level| {
            component(&mut self.model.budget, &formula, &answer, level, known.get(level).copied())
        };
        let [source, sink] = question.accesses;
        Some(Dependence {
            vector: (0..question.depth).map(component).collect(),
            source,
            sink,
            kind: Kind::between(self.model.function, source, sink),
            is_assumed: !question.is_understood || matches!(answer, Answer::Maybe),
        })
    }
}

pub(super) fn agree_at(levels: Range<usize>) -> Formula {
    Formula::all(levels.map(|level| has_direction(level, Orderings::EQUAL)))
}

fn has_direction(level: usize, direction: Orderings) -> Formula {
    let (source, sink) = (FIRST.counter(level), SECOND.counter(level));
    match direction {
        Orderings::LESS => Formula::less(&source, &sink),
        Orderings::GREATER => Formula::less(&sink, &source),
        _ => Formula::equal(&source, &sink),
    }
}

/// `answer` is the formula's own.
fn component(
    budget: &mut Budget,
    formula: &Formula,
    answer: &Answer,
    level: usize,
    known: Option<Orderings>,
) -> Component {
    let distance = SECOND.counter(level).minus(&FIRST.counter(level)).unwrap_or_default();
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
        return Component { directions: direction, distance: Some(number) };
    }
    let possible = || {
        DIRECTIONS
            .into_iter()
            .filter(|&direction| is_possible(has_direction(level, direction)))
            .collect()
    };
    Component { directions: known.unwrap_or_else(possible), distance: None }
}

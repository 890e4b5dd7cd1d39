//! What is sure to hold in a block, from the branches on the way to it and from the ranges of counters.
//! It is a little of ART's InductionVarRange and of LLVM's ConstraintElimination.
//!
//! ```text
//! for (i = 1; i < 40; i++)        in iteration k:   i = k + 1,   k ≥ 0,   39 − i ≥ 0
//!   if (i == 0) …                 never:   i − 1 = k ≥ 0
//!   if (i < 50) …                 always:  49 − i = (39 − i) + 10 ≥ 0
//! ```
//!
//! A comparison becomes a polynomial that must be at least zero. It is, if what is left after taking
//! away up to two known ones is at least zero for all values of its counters and variables.

use super::alias::Access;
use super::induction::{Atom, ExitCount, Induction, Polynomial, View};
use super::{Analyses, Loop};
use crate::ir::*;

/// How far up the dominator tree branches are looked for, and how many are used.
const FURTHEST: usize = 200;
const MOST_CONDITIONS: usize = 24;
const MOST_PREMISES: usize = 2;

/// A value that a branch or a switch has tested, and what it turned out to be.
#[derive(Clone, Copy)]
pub struct Condition {
    pub value: Value,
    pub number: u128,
    pub edge: Edge,
}

/// Why something holds.
#[derive(Clone, Default)]
pub struct Proof {
    pub premises: Vec<Condition>,
    /// The range of a loop's counter plays a part.
    pub uses_a_counter: bool,
}

/// `left − right` stands to zero as the orderings allow.
struct Relation {
    difference: Polynomial,
    accepts: Orderings,
    source: Condition,
}

pub struct Facts<'a> {
    induction: Induction<'a>,
    /// The last iteration of each loop that has been asked about, if it is known.
    last_iterations: Map<Loop, Option<i128>>,
}

impl<'a> Facts<'a> {
    pub fn new(function: &'a Function, analyses: &'a Analyses, layout: &'a DataLayout) -> Self {
        let induction = Induction::of_function(function, analyses, layout);
        Self { induction, last_iterations: Map::default() }
    }

    /// The number that `value` is whenever control is in `block`.
    pub fn decide(&mut self, value: Value, block: Block) -> Option<(u128, Proof)> {
        self.decide_under(value, block, &self.conditions_in(block))
    }

    /// Likewise, by these conditions and by the ranges of counters.
    pub fn decide_under(
        &mut self,
        value: Value,
        block: Block,
        conditions: &[Condition],
    ) -> Option<(u128, Proof)> {
        let function = self.induction.function;
        if let Some(&known) = conditions.iter().find(|known| known.value == value) {
            return Some((known.number, Proof { premises: vec![known], uses_a_counter: false }));
        }
        let (predicate, [left, right]) =
            self.induction.condition(function.defining_inst(value)?, true)?;
        let is_fitting =
            |&is_signed: &bool| predicate.is_equality() || is_signed == predicate.signed;
        for view in [true, false].into_iter().filter(is_fitting).map(View::exact) {
            let Some(difference) = self.difference([left, right], view, block) else { continue };
            let relations = self.relations(conditions, view, block);
            for (outcome, wanted) in [(1, predicate), (0, predicate.negated())] {
                if let Some(proof) = self.prove(&difference, wanted.accepts, &relations) {
                    return Some((outcome, proof));
                }
            }
        }
        None
    }

    /// Whether the branch of `stay` takes that edge in the loop's first iteration.
    pub fn stays_at_first(mut self, id: Loop, stay: Edge) -> bool {
        let (function, block) = (self.induction.function, self.induction.function[stay].from);
        let tests = self.induction.exit_tests(id);
        let count = tests
            .iter()
            .find(|test| test.stay == stay)
            .and_then(|test| test.comparison.exit_count());
        self.last_iterations.insert(id, Some(0));
        let taken = function.terminator(block).and_then(|branch| {
            function.edge_taken(branch, self.decide(function.argument(branch, 0), block)?.0)
        });
        taken == Some(stay) || count.is_some_and(|count| count != ExitCount::Exactly(0))
    }

    /// Whether two accesses have no byte in common, when control is in `block`.
    pub fn are_apart(&mut self, first: Access, second: Access, block: Block) -> bool {
        let relations = self.relations(&self.conditions_in(block), View::Signed, block);
        [[first, second], [second, first]].into_iter().any(|[low, high]| {
            let [low_address, high_address] =
                [low, high].map(|access| self.induction.at(access.pointer, View::Unsigned, block));
            let room = low
                .size
                .and_then(|size| high_address.minus(&low_address)?.minus(&i128::from(size).into()));
            room.is_some_and(|room| {
                self.prove(&room, Predicate::AT_LEAST.accepts, &relations).is_some()
            })
        })
    }

    /// What holds whenever control takes `edge`.
    pub fn conditions_on(&self, edge: Edge) -> Vec<Condition> {
        let mut conditions = Vec::new();
        add_conditions(self.induction.function, edge, &mut conditions);
        conditions.extend(self.conditions_in(self.induction.function[edge].from));
        conditions
    }

    /// The nearest first.
    pub fn conditions_in(&self, block: Block) -> Vec<Condition> {
        let Induction { function, analyses, .. } = self.induction;
        let mut conditions = Vec::new();
        for above in analyses.dominators.ancestors(block).take(FURTHEST) {
            let mut ways_in = function[above].incoming.iter().copied();
            let is_forward =
                |&edge: &Edge| !analyses.loops.is_back_edge(function[edge].from, above);
            if let (Some(edge), None) = (ways_in.find(is_forward), ways_in.find(is_forward)) {
                add_conditions(function, edge, &mut conditions);
            }
            if conditions.len() >= MOST_CONDITIONS {
                break;
            }
        }
        conditions
    }

    fn difference(&mut self, sides: [Value; 2], view: View, block: Block) -> Option<Polynomial> {
        self.induction.function[sides[0]].ty.int_bits().and(self.induction.width(sides[0]))?;
        let [left, right] = sides.map(|side| self.induction.at(side, view, block));
        left.minus(&right)
    }

    fn relations(&mut self, conditions: &[Condition], view: View, block: Block) -> Vec<Relation> {
        let function = self.induction.function;
        let relation = |&source: &Condition| {
            let (difference, accepts) = match function[source.value].ty.int_bits()? {
                1 => {
                    let compare = function.defining_inst(source.value)?;
                    let (predicate, sides) =
                        self.induction.condition(compare, source.number == 1)?;
                    let view =
                        if predicate.is_equality() { view } else { View::exact(predicate.signed) };
                    (self.difference(sides, view, block)?, predicate.accepts)
                }
                width => {
                    self.induction.width(source.value)?;
                    let case = match view {
                        View::Signed => arithmetic::signed(source.number, width),
                        _ => source.number as i128,
                    };
                    (
                        self.induction.at(source.value, view, block).minus(&case.into())?,
                        Orderings::EQUAL,
                    )
                }
            };
            Some(Relation { difference, accepts, source })
        };
        conditions.iter().filter_map(relation).collect()
    }

    fn prove(
        &mut self,
        difference: &Polynomial,
        wanted: Orderings,
        known: &[Relation],
    ) -> Option<Proof> {
        let negated = Polynomial::default().minus(difference)?;
        let uses_a_counter = difference.atoms().any(|atom| matches!(atom, Atom::Counter(_)));
        let bounds = Vec::from_iter(known.iter().flat_map(|relation| {
            let bounds = at_least_zero(&relation.difference, relation.accepts);
            bounds.into_iter().map(|bound| (bound, relation.source))
        }));
        let mut prove_all = |wanted: Orderings| {
            let goals = at_least_zero(difference, wanted);
            let proofs = goals.iter().map(|goal| {
                (0..=MOST_PREMISES).find_map(|premises| self.prove_bound(goal, &bounds, premises))
            });
            proofs
                .collect::<Option<Vec<_>>>()
                .filter(|proofs| !proofs.is_empty())
                .map(|proofs| proofs.concat())
        };
        let mut premises = match wanted == Predicate::NOT_EQUAL.accepts {
            true => {
                let says_so = |relation: &&Relation| {
                    relation.accepts == wanted
                        && [difference, &negated].contains(&&relation.difference)
                };
                let said = known.iter().find(says_so).map(|relation| vec![relation.source]);
                said.or_else(|| prove_all(Orderings::LESS))
                    .or_else(|| prove_all(Orderings::GREATER))?
            }
            false => prove_all(wanted)?,
        };
        premises.dedup_by_key(|premise| premise.value);
        Some(Proof { premises, uses_a_counter })
    }

    /// Shows that `goal` is at least zero, from so many of the `bounds`.
    fn prove_bound(
        &mut self,
        goal: &Polynomial,
        bounds: &[(Polynomial, Condition)],
        premises: usize,
    ) -> Option<Vec<Condition>> {
        if premises == 0 {
            return (self.least(goal)? >= 0).then(Vec::new);
        }
        let goal = goal.in_lowest_terms();
        let is_relevant = |(bound, _): &&(Polynomial, _)| {
            bound.atoms().any(|atom| goal.atoms().any(|other| other == atom))
        };
        bounds.iter().filter(is_relevant).find_map(|(bound, source)| {
            let mut used =
                self.prove_bound(&goal.minus(&bound.in_lowest_terms())?, bounds, premises - 1)?;
            used.insert(0, *source);
            Some(used)
        })
    }

    /// The least that a linear polynomial can be.
    fn least(&mut self, polynomial: &Polynomial) -> Option<i128> {
        polynomial.terms().try_fold(0_i128, |sum, (product, factor)| {
            let extreme = match product[..] {
                [] => 1,
                [Atom::Counter(_)] if factor > 0 => 0,
                [Atom::Counter(id)] => self.last_iteration(id)?,
                [Atom::Value { value, is_signed }] => {
                    let width = self.induction.width(value)?;
                    let least = if is_signed { -(1 << (width - 1)) } else { 0 };
                    if factor > 0 { least } else { least + (1 << width) - 1 }
                }
                _ => return None,
            };
            sum.checked_add(factor.checked_mul(extreme)?)
        })
    }

    fn last_iteration(&mut self, id: Loop) -> Option<i128> {
        *self.last_iterations.entry(id).or_insert_with(|| {
            match self.induction.main_test(id)?.comparison.exit_count()? {
                ExitCount::Exactly(passes) => passes.try_into().ok(),
                ExitCount::Infinite => None,
            }
        })
    }
}

/// What is at least zero just if `difference` stands to zero as `accepts` allows. Nothing, for `≠`.
fn at_least_zero(difference: &Polynomial, accepts: Orderings) -> Vec<Polynomial> {
    let margin = Polynomial::from(i128::from(!accepts.contains(Orderings::EQUAL)));
    let bound = |(opposite, sign): (Orderings, i128)| {
        (!accepts.contains(opposite)).then(|| difference.times(&sign.into())?.minus(&margin))
    };
    let bounds = [(Orderings::LESS, 1), (Orderings::GREATER, -1)].into_iter().filter_map(bound);
    bounds.collect::<Option<_>>().unwrap_or_default()
}

/// Adds what is known once control has taken `edge`.
fn add_conditions(function: &Function, edge: Edge, conditions: &mut Vec<Condition>) {
    let Some(inst) = function.terminator(function[edge].from) else { return };
    let place = function[inst].edges.iter().position(|&other| other == edge);
    let number = match (&function[inst].opcode, place) {
        (Opcode::Branch, Some(place)) => Some(u128::from(place == 0)),
        (Opcode::Switch, Some(case @ 1..)) => function.int(function.argument(inst, case)),
        _ => None,
    };
    let mut pending = Vec::from_iter(number.map(|number| (function.argument(inst, 0), number)));
    while let Some((value, number)) = pending.pop().filter(|_| conditions.len() < MOST_CONDITIONS) {
        conditions.push(Condition { value, number, edge });
        let is_truth = |_: &Inst| function[value].ty.int_bits() == Some(1);
        let Some(inst) = function.defining_inst(value).filter(is_truth) else { continue };
        let argument = |index| function.argument(inst, index);
        let is = |index, number| function.int(argument(index)) == Some(number);
        // A true `a && b` says that both are true, and a false `a || b` that both are false.
        match (&function[inst].opcode, number) {
            (Opcode::Binary(BinaryOp::And), 1) | (Opcode::Binary(BinaryOp::Or), 0) => {
                pending.extend([(argument(0), number), (argument(1), number)])
            }
            (Opcode::Select, 1) if is(2, 0) => pending.extend([(argument(0), 1), (argument(1), 1)]),
            (Opcode::Select, 0) if is(1, 1) => pending.extend([(argument(0), 0), (argument(2), 0)]),
            (Opcode::Binary(BinaryOp::Xor), _) if is(1, 1) => {
                pending.push((argument(0), 1 - number))
            }
            _ => {}
        }
    }
}

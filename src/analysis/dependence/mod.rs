//! Dependence analysis: which iterations of a loop nest touch the same memory.
//!
//! Each question is a formula over the counters of two iterations. With constant bounds and affine
//! subscripts it is linear, and is decided exactly.

mod formula;
mod omega;
mod reference;
mod space;
mod unknowns;
mod vectors;

pub use space::Space;

use super::alias::{Access, Aliasing};
use super::induction::{Atom, ExitTest, Polynomial};
use super::{Loop, LoopForest};
use crate::ir::{Block, DataLayout, Function, Inst, Map, TypeKind, Value};
use formula::{Answer, Formula, Point};
use reference::{Reference, passes};
use unknowns::facts_about;

/// Run-time sizes are first tried at this value, which makes a witness easy to picture.
const HANDY_SIZE: i128 = 6;

/// A nest whose outer iterations are to run in groups, each group in step.
pub struct Nest<'a> {
    aliasing: Aliasing<'a>,
    layout: &'a DataLayout,
    id: Loop,
    test: ExitTest,
    factor: i128,
    references: Vec<Reference>,
    /// The place of each block's part among the parts. A group runs one part before any runs the next.
    ranks: Map<Block, usize>,
}

/// Two executions that touch one cell, and that jamming would swap.
pub struct Witness {
    /// The first in the original order, then the second, each with the counters of its loops.
    pub executions: [(Inst, Vec<i128>); 2],
    /// The run-time values for which this happens.
    pub values: Vec<(Value, i128)>,
}

/// Why two accesses may not be reordered.
pub enum Hazard {
    Reversed(Witness),
    /// Their base pointers may or may not lead to the same memory.
    MayAlias([Inst; 2]),
    /// This part of an address is not affine.
    NotAffine([Inst; 2], Value),
    /// They would clash if both ran, or the question was too hard.
    Undecided([Inst; 2]),
}

/// The counter at `level` of the first (0) or the second (1) execution.
fn counter(side: usize, level: usize) -> Polynomial {
    Atom::Unknown(2 * level + side + 1).into()
}

/// How many groups come before the one that both executions are in.
const GROUP: Atom = Atom::Unknown(0);

impl Reference {
    /// `polynomial` in the counters of one of the two executions.
    fn on_side(&self, side: usize, polynomial: &Polynomial) -> Option<Polynomial> {
        polynomial.replaced(|atom| {
            Some(counter(side, self.loops.iter().position(|&it| Atom::Counter(it) == atom)?))
        })
    }

    fn shared_depth(&self, other: &Self) -> usize {
        self.loops.iter().zip(&other.loops).take_while(|(a, b)| a == b).count()
    }
}

impl<'a> Nest<'a> {
    pub fn new(
        mut aliasing: Aliasing<'a>,
        layout: &'a DataLayout,
        id: Loop,
        test: &ExitTest,
        factor: u32,
        ranks: Map<Block, usize>,
    ) -> Self {
        let (function, loops) = (aliasing.induction.function, &aliasing.induction.analyses.loops);
        let accesses: Vec<Access> = function
            .insts_in(&loops.blocks(function, id))
            .filter_map(|it| aliasing.access(it))
            .collect();
        let references = accesses
            .into_iter()
            .map(|it| Reference::new(&mut aliasing.induction, id, it))
            .collect();
        Self { aliasing, layout, id, test: test.clone(), factor: factor.into(), references, ranks }
    }

    fn function(&self) -> &'a Function {
        self.aliasing.induction.function
    }

    fn forest(&self) -> &'a LoopForest {
        &self.aliasing.induction.analyses.loops
    }

    /// The pairs, in both orders, of which one writes and which may be in one object. A store is paired with itself.
    fn pairs(&mut self) -> Vec<[usize; 2]> {
        let all = (0..self.references.len())
            .flat_map(|a| (0..self.references.len()).map(move |b| [a, b]));
        let is_open = |pair: &[usize; 2]| {
            let [a, b] = pair.map(|it| self.references[it].access);
            (a.writes || b.writes) && self.aliasing.may_share_memory(a, b)
        };
        all.filter(is_open).collect()
    }

    /// One that is shown, or else one that no overlap check could settle, or else any.
    pub fn gravest_hazard(&mut self) -> Option<Hazard> {
        let mut hazards = Vec::new();
        for pair in self.pairs() {
            match self.hazard(pair.map(|it| &self.references[it])) {
                Some(shown @ Hazard::Reversed(_)) => return Some(shown),
                other => hazards.extend(other),
            }
        }
        hazards.into_iter().min_by_key(|it| matches!(it, Hazard::MayAlias(_)))
    }

    fn hazard(&self, pair @ [first, second]: [&Reference; 2]) -> Option<Hazard> {
        let (same_cell, doubt) = self.same_cell(pair);
        let (in_one_group, is_bounded) = self.in_one_group();
        let question = Formula::All(vec![same_cell, in_one_group, self.is_overtaken(pair)]);
        let facts = facts_about(&question, &self.aliasing.induction, self.layout, self.id);
        let is_certain = first.is_certain && second.is_certain && facts.are_complete;
        let question = Formula::All(vec![question, facts.formula]);
        let point = match question.solve() {
            Answer::No => return None,
            Answer::Yes(point) if doubt.is_none() && is_bounded && is_certain => point,
            _ => return doubt.or(Some(Hazard::Undecided(pair.map(|it| it.access.inst)))),
        };
        let point = simplest(&question, first.loops.len()).unwrap_or(point);
        let execution = |side: usize| {
            let counters = (0..pair[side].loops.len())
                .filter_map(|level| formula::value_at(&counter(side, level), &point));
            (pair[side].access.inst, counters.collect())
        };
        let values = point.iter().filter_map(|(atom, &number)| {
            if let Atom::Value { value, .. } = *atom { Some((value, number)) } else { None }
        });
        Some(Hazard::Reversed(Witness {
            executions: [execution(0), execution(1)],
            values: values.collect(),
        }))
    }

    /// That both run, and overlap. What is not understood is left out, and named.
    fn same_cell(&self, pair @ [first, second]: [&Reference; 2]) -> (Formula, Option<Hazard>) {
        let (function, insts) = (self.function(), pair.map(|it| it.access.inst));
        let mut parts =
            Vec::from([0, 1].map(|side| pair[side].domain.map(&|it| pair[side].on_side(side, it))));
        let root_varies = first.root.is_some_and(|it| self.forest().defines(function, self.id, it));
        if first.root != second.root || root_varies {
            return (Formula::All(parts), Some(Hazard::MayAlias(insts)));
        }
        let sizes = pair.map(|it| if it.root.is_some() { Some(1) } else { it.access.size });
        let mut doubt = None;
        for subscripts in first.subscripts.iter().zip(&second.subscripts) {
            let (a, b) = match subscripts {
                (Ok(a), Ok(b)) => (first.on_side(0, a), second.on_side(1, b)),
                (&Err(value), _) | (_, &Err(value)) => {
                    doubt = Some(Hazard::NotAffine(insts, value));
                    continue;
                }
            };
            let is_pointer = |atom| matches!(atom, Atom::Value { value, .. } if matches!(function[value].ty.kind(), TypeKind::Pointer { .. }));
            match (b.zip(a).and_then(|(b, a)| b.minus(&a)), sizes) {
                (Some(gap), _) if gap.atoms().any(is_pointer) => {
                    doubt = Some(Hazard::MayAlias(insts))
                }
                (Some(gap), [Some(a), Some(b)]) => {
                    parts.extend([
                        Formula::at_most(&gap, 1, &i128::from(a).into()),
                        Formula::at_most(&(-i128::from(b)).into(), 1, &gap),
                    ]);
                }
                _ => doubt = Some(Hazard::Undecided(insts)),
            }
        }
        (Formula::All(parts), doubt)
    }

    /// That the second is in a later outer iteration of the same group, and that the group is a whole
    /// one: the remainder is not jammed. Also says whether the last could be expressed.
    fn in_one_group(&self) -> (Formula, bool) {
        let start = Polynomial::from(GROUP).times(&self.factor.into()).unwrap_or_default();
        let last = start.plus(&(self.factor - 1).into()).unwrap_or_default();
        let (first, second) = (counter(0, 0), counter(1, 0));
        let mut parts = vec![
            Formula::at_most(&0.into(), 0, &start),
            Formula::at_most(&start, 0, &first),
            Formula::at_most(&first, 1, &second),
            Formula::at_most(&second, 0, &last),
        ];
        let is_whole = self.is_whole_iteration(&last);
        let is_bounded = is_whole.is_some();
        parts.extend(is_whole);
        (Formula::All(parts), is_bounded)
    }

    /// That the outer loop does all of an iteration, which is not its first.
    fn is_whole_iteration(&self, iteration: &Polynomial) -> Option<Formula> {
        let is_last_thing = self.function()[self.test.stay].to == self.forest().header(self.id);
        passes(
            &self.aliasing.induction,
            self.id,
            &self.test,
            &iteration.minus(&i128::from(is_last_thing).into())?,
        )
    }

    /// Where `reference` stands within one iteration of the loop at `level`.
    fn rank(&self, reference: &Reference, level: usize) -> usize {
        let inner = reference.loops.get(level + 1).map(|&it| self.forest().header(it));
        self.ranks[&inner.unwrap_or(self.function().block_of(reference.access.inst))]
    }

    /// That the second comes before the first when their outer iterations run in step.
    fn is_overtaken(&self, [first, second]: [&Reference; 2]) -> Formula {
        let depth = first.shared_depth(second);
        let level_until = |end: usize| {
            (1..end).map(|level| Formula::equal(&counter(0, level), &counter(1, level)))
        };
        let earlier_at = |level| {
            Formula::All(
                level_until(level)
                    .chain([Formula::at_most(&counter(1, level), 1, &counter(0, level))])
                    .collect(),
            )
        };
        let mut ways: Vec<Formula> = (1..depth).map(earlier_at).collect();
        ways.extend(
            (self.rank(second, depth - 1) < self.rank(first, depth - 1))
                .then(|| Formula::All(level_until(depth).collect())),
        );
        Formula::Any(ways)
    }
}

/// A solution with early iterations, and with handy sizes if possible.
fn simplest(question: &Formula, depth: usize) -> Option<Point> {
    let within = |limit: i128| {
        let early = (0..depth).map(|level| Formula::at_most(&counter(0, level), 0, &limit.into()));
        Formula::All(early.chain([question.clone()]).collect())
    };
    let limits = [1, 3, 7, i128::from(u32::MAX)].into_iter();
    let with_any_sizes = |limit| match within(limit).solve() {
        Answer::Yes(point) => Some(point),
        _ => None,
    };
    let with_handy_sizes = limits.clone().find_map(|it| within(it).solve_given(|_| HANDY_SIZE));
    with_handy_sizes.or_else(|| limits.take(3).find_map(with_any_sizes))
}

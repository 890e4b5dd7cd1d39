//! The tests by which a loop ends.

use super::{Comparison, ExitCount, Induction, Polynomial, View};
use crate::analysis::Loop;
use crate::ir::{Block, Edge, Effects, Map, Opcode, Predicate, Value};

/// A branch that every iteration meets, and that stays in the loop while a comparison holds.
#[derive(Clone)]
pub struct ExitTest {
    pub stay: Edge,
    pub leave: Edge,
    pub comparison: Comparison,
    /// It ends the iteration, so the iteration in which it fails is a whole one.
    pub is_at_bottom: bool,
    /// Every iteration that begins gets to it, and the loop ends in no other way.
    pub is_only_way_out: bool,
}

impl ExitTest {
    /// Whether it fails when its count says, and not perhaps after a wrap-around.
    pub fn is_exact(&self) -> bool {
        self.trip_count().is_some() || self.comparison.is_exact()
    }

    /// How many whole iterations there are, if this is the test that ends the loop.
    pub fn trip_count(&self) -> Option<u128> {
        match self.comparison.exit_count()? {
            ExitCount::Exactly(passes) if self.is_at_bottom => Some(passes + 1),
            ExitCount::Exactly(passes) => Some(passes),
            ExitCount::Infinite => None,
        }
    }
}

impl Induction<'_> {
    /// The blocks that no iteration can bypass, from the latch up to the header.
    pub fn spine(&self, id: Loop) -> impl Iterator<Item = Block> {
        let (function, dominators, loops) =
            (self.function, &self.analyses.dominators, &self.analyses.loops);
        let latches = loops.back_edges(function, id).into_iter().map(|edge| function[edge].from);
        let last = latches.reduce(|a, b| dominators.common_dominator(a, b));
        last.into_iter()
            .flat_map(|block| dominators.ancestors(block))
            .take_while(move |&block| loops.contains(id, block))
    }

    /// The branches that no iteration can bypass, each as its edge that stays and its edge that
    /// leaves. The first that control meets comes first.
    pub fn exit_branches(&self, id: Loop) -> Vec<(Edge, Edge)> {
        let (function, loops, spine) = (self.function, &self.analyses.loops, self.spine(id));
        let own = spine.filter(|&block| {
            loops.innermost(block) == Some(id) && function.ends_in(block, Opcode::Branch)
        });
        let sort = |block| {
            let (a, b) = (function.outgoing(block)[0], function.outgoing(block)[1]);
            [(a, b), (b, a)].into_iter().find(|&(_, leave)| !loops.contains(id, function[leave].to))
        };
        let mut branches: Vec<_> = own.filter_map(sort).collect();
        branches.reverse();
        branches
    }

    pub fn exit_tests(&mut self, id: Loop) -> Vec<ExitTest> {
        let branches = self.exit_branches(id);
        let test = |&(stay, leave): &(Edge, Edge)| {
            // Only a loop's one exit is sure to be taken, and asking that walks the whole loop.
            let comparison = match self.comparison_on(id, stay) {
                None if branches.len() == 1 => self.meeting_on(id, stay),
                found => found,
            };
            Some(self.exit_test(id, stay, leave, comparison?))
        };
        let mut tests = Vec::from_iter(branches.iter().filter_map(test));
        if let [test] = &mut tests[..]
            && self.is_only_way_out(id, test.leave)
        {
            (test.is_only_way_out, test.comparison.must_fail) = (true, test.comparison.never_wraps);
        }
        tests
    }

    /// A cycle within the loop might never end, and a call might not return.
    fn is_only_way_out(&self, id: Loop, exit: Edge) -> bool {
        let function = self.function;
        let blocks = self.analyses.loops.blocks(function, id);
        let places: Map<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let goes_on = |edge: Edge| {
            places
                .get(&function[edge].to)
                .is_some_and(|&to| to == 0 || to > places[&function[edge].from])
        };
        let mut edges = blocks.iter().flat_map(|&block| function.outgoing(block));
        edges.all(|&edge| edge == exit || goes_on(edge))
            && !function
                .insts_in(&blocks)
                .any(|inst| function[inst].effects.contains(Effects::MAY_NOT_RETURN))
    }

    /// Whether `block` runs only after `test` has passed in the same iteration.
    pub fn is_behind(&self, id: Loop, test: &ExitTest, block: Block) -> bool {
        let above = self.analyses.dominators.ancestors(block).skip(1);
        above
            .take_while(|&block| self.analyses.loops.contains(id, block))
            .any(|block| block == self.function[test.stay].from)
    }

    fn exit_test(&self, id: Loop, stay: Edge, leave: Edge, comparison: Comparison) -> ExitTest {
        let (function, header) = (self.function, self.analyses.loops.header(id));
        // A block on the back edge that only jumps does not make the test any less the last thing.
        let next = function[stay].to;
        let is_empty = function[next].insts.len() == 1 && function.successors(next).eq([header]);
        let is_at_bottom = next == header || is_empty;
        ExitTest { stay, leave, comparison, is_at_bottom, is_only_way_out: false }
    }

    /// The test to count the loop by: the one known to end it first, or else the first with a formula.
    pub fn main_test(&mut self, id: Loop) -> Option<ExitTest> {
        let mut tests = self.exit_tests(id);
        tests.retain(|test| {
            test.comparison.has_formula()
                && test.comparison.exit_count() != Some(ExitCount::Infinite)
        });
        let rank = |test: &ExitTest| match test.comparison.exit_count() {
            Some(ExitCount::Exactly(passes)) => passes,
            _ if test.comparison.is_exact() => u128::MAX - 1,
            _ => u128::MAX,
        };
        tests.into_iter().min_by_key(rank)
    }

    /// The loop's counter when `value` leaves it: over `edge`, if that is an exit, or else by the
    /// loop's only exit.
    pub(super) fn counter_on_leaving(
        &mut self,
        id: Loop,
        edge: Option<Edge>,
        view: View,
        value: Value,
    ) -> Option<Polynomial> {
        let (function, loops) = (self.function, &self.analyses.loops);
        let only_exit = || match loops.exit_edges(function, id)[..] {
            [edge] => Some(edge),
            _ => None,
        };
        let edge =
            edge.filter(|&edge| loops.contains(id, function[edge].from)).or_else(only_exit)?;
        let (stay, _) = self.exit_branches(id).into_iter().find(|&(_, leave)| leave == edge)?;
        let comparison = self.comparison_on(id, stay)?;
        match (comparison.exit_count(), comparison.step.as_constant()) {
            (Some(ExitCount::Exactly(passes)), _) => Some((passes as i128).into()),
            (None, Some(step @ (1 | -1)))
                if comparison.predicate.accepts == Predicate::NOT_EQUAL.accepts
                    && view == View::Wrapping
                    && self.width(value)? <= comparison.width =>
            {
                comparison.bound.minus(&comparison.start)?.times(&step.into())
            }
            _ => None,
        }
    }
}

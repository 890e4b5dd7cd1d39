//! The order in which a jammed nest runs its accesses, as dependence analysis wants to be told it.
//!
//! ```text
//! before:  (0,0) (0,1) (0,2) (1,0) (1,1) (1,2)
//! after:   (0,0) (1,0) (0,1) (1,1) (0,2) (1,2)        so (0,1) and (1,0) have changed places
//! ```
//!
//! Two accesses change places if they are in one group of outer iterations, and the one in the later
//! iteration is further back in the body: in an earlier inner iteration, or in an earlier part.

use super::Plan;
use crate::analysis::dependence::{FIRST, Formula, Pair, Reordering, SECOND};
use crate::ir::{Block, Map};

pub struct JammedOrder {
    pub factor: i128,
    /// The place of each block's part among the parts. A group runs one part before any runs the next.
    pub ranks: Map<Block, usize>,
}

impl Reordering for JammedOrder {
    fn swaps(&self, pair: &Pair) -> Formula {
        Formula::all([self.are_in_one_group(pair), self.is_overtaken(pair)])
    }
}

impl JammedOrder {
    pub fn new(plan: &Plan) -> Self {
        let mut ranks = Map::default();
        for (rank, part) in plan.parts.iter().enumerate() {
            ranks.extend(part.blocks.iter().map(|&block| (block, rank)));
        }
        Self { factor: plan.factor.into(), ranks }
    }

    /// That the second is in a later outer iteration of the same group, and that the group is a whole
    /// one: the remainder is not jammed.
    fn are_in_one_group(&self, pair: &Pair) -> Formula {
        // Group g holds the outer iterations from g × factor on. The solver is to find any such g.
        let groups_before = pair.unknown(0);
        let start = groups_before.times(&self.factor.into()).unwrap_or_default();
        let last = start.plus(&(self.factor - 1).into()).unwrap_or_default();
        let (first, second) = (FIRST.counter(0), SECOND.counter(0));
        Formula::all([
            Formula::at_most(&0.into(), &start),
            Formula::at_most(&start, &first),
            Formula::less(&first, &second),
            Formula::at_most(&second, &last),
            pair.completes_iteration(&last),
        ])
    }

    /// That the second comes before the first when their outer iterations run in step.
    fn is_overtaken(&self, pair: &Pair) -> Formula {
        let depth = pair.common_depth();
        let mut ways = Vec::new();
        for level in 1..depth {
            let is_behind = Formula::less(&SECOND.counter(level), &FIRST.counter(level));
            ways.push(Formula::all([pair.agree_at(1..level), is_behind]));
        }
        // In the same iteration of all the loops that they share, the earlier part goes first.
        let [first, second] = pair.places_in(depth - 1).map(|block| self.ranks[&block]);
        if second < first {
            ways.push(pair.agree_at(1..depth));
        }
        Formula::any(ways)
    }
}

//! The loop that does the iterations which are left over when others are done in groups.

use super::cloner::Cloner;
use super::context::{Context, PassResult};
use super::counting::compute_quota;
use super::fold::fold_branches;
use super::site::Site;
use super::twins::{Fork, HandOver, copy_behind, fork};
use crate::analysis::Loop;
use crate::analysis::induction::ExitTest;
use crate::ir::{Edge, Inst, Value};
use crate::trace::counted;

pub struct Remainder {
    /// Its one copy is the remainder loop.
    pub cloner: Cloner,
    /// How many groups follow the first.
    pub rounds: Value,
    fork: Fork,
    phis: Vec<Inst>,
    /// An iteration that is tested at its very end runs even if that test fails.
    defers_test: bool,
}

impl Remainder {
    /// Counts the groups, and copies the loop while it still does one iteration at a time.
    pub fn build(
        context: &mut Context,
        site: &mut Site,
        id: Loop,
        test: &ExitTest,
        factor: u32,
    ) -> PassResult<Self> {
        let (blocks, (entering, back)) =
            (context.region(id), context.analyses.loops.header_edges(context.function, id));
        let (defers_test, per) = (test.stay == back[0], u128::from(factor));
        let purpose = format!(
            "Each time round, the main loop will do {}.",
            counted(factor as usize, "iteration")
        );
        let quota = compute_quota(
            context,
            id,
            &test.comparison,
            [per - u128::from(defers_test), per],
            test.is_only_way_out,
            &purpose,
        )?;
        let (phis, latch) =
            (context.function.phis(blocks[0]).collect(), context.function[back[0]].from);
        let fork =
            fork(context, site, entering[0], quota.guard, ["main", "remainder"], Some(latch));
        let cloner = copy_behind(context, site, &blocks, fork.second, "rest")?;
        Ok(Self { cloner, rounds: quota.rounds, fork, phis, defers_test })
    }

    /// Makes the loop that `main` has unrolled count its groups, in place of testing each iteration.
    /// Returns the edge by which it hands over.
    pub fn attach(
        &self,
        context: &mut Context,
        site: &mut Site,
        main: &Cloner,
        test: &ExitTest,
    ) -> Edge {
        let Self { fork, rounds, defers_test, ref phis, ref cloner } = *self;
        let leave = HandOver {
            fork,
            phis,
            versions: [cloner.version(0), cloner.version(1)],
            rounds,
            defers_test,
        }
        .attach(context, site);
        let folded = 0..main.copies().len() + usize::from(!defers_test);
        fold_branches(
            context,
            site,
            &folded.map(|it| main.version(it).edge(test.stay)).collect::<Vec<_>>(),
            |_| {
                "A group begins only if all its iterations are sure to, so the old exit test always passes in the main loop.".into()
            },
        );
        leave
    }
}

//! The remainder loop, or epilogue: it does the iterations that are left over when a main loop does
//! them in groups. Runtime unrolling and unroll-and-jam both need one.

use super::{
    Cloner, Editor, Entries, Guard, HandOver, Limit, OldTest, PassResult, Report, Rounds,
    UpdateArea, compute_trip_count, copy_behind, narrate,
};
use crate::analysis::Loop;
use crate::analysis::induction::{ExitCount, ExitTest};
use crate::ir::{Edge, Inst};

pub struct Remainder {
    /// Its one copy is the remainder loop.
    pub cloner: Cloner,
    /// The main loop surely does just one group. It is then tested at its bottom, so its back edge can go.
    pub has_one_group: bool,
    limit: Limit,
    old_test: OldTest,
    entries: Entries,
    phis: Vec<Inst>,
    /// An iteration that is tested at its very end runs even if that test fails.
    defers_test: bool,
}

impl Remainder {
    /// Counts the groups, and copies the loop while it still does one iteration at a time.
    pub fn build(
        editor: &mut Editor,
        report: &mut Report,
        update: &mut UpdateArea,
        id: Loop,
        test: &ExitTest,
        factor: u32,
    ) -> PassResult<Self> {
        let (blocks, entering, latch) =
            (editor.region(id), editor.entering_edge(id), editor.latch(id));
        let defers_test = test.stay == editor.back_edges(id)[0];
        let rounds = Rounds {
            passes_for_the_first: if defers_test { factor - 1 } else { factor }.into(),
            passes_for_each_other: factor.into(),
        };
        let (comparison, purpose) = (&test.comparison, narrate::group_size(factor));
        let groups = compute_trip_count(
            editor,
            report,
            id,
            comparison,
            rounds,
            test.is_only_way_out,
            &purpose,
        )?;

        let has_one_group = matches!(
            comparison.exit_count(),
            Some(ExitCount::Exactly(passes)) if rounds.within(passes) == 1
        );
        let mut limit = groups.limit;
        if let (Limit::Bound(bound), true) = (&mut limit, has_one_group) {
            bound.is_tested_at_top = false;
        }

        let old_test = OldTest::under(limit, editor, id, &[test.stay]);
        let phis = editor.function.phis(blocks[0]).collect();
        let guard =
            Guard { second_after: Some(latch), ..Guard::new(groups.guard, "main", "remainder") };
        let entries = guard.insert(editor, report, update, entering);
        let cloner = copy_behind(editor, report, update, &blocks, entries.second, "rest")?;
        Ok(Self { cloner, has_one_group, limit, old_test, entries, phis, defers_test })
    }

    /// Makes the loop that `main` has unrolled test once for each group, in place of testing each iteration.
    /// Returns the edge by which it hands over.
    pub fn attach(
        &self,
        editor: &mut Editor,
        report: &mut Report,
        update: &mut UpdateArea,
        main: &Cloner,
        test: &ExitTest,
    ) -> Edge {
        let hand_over = HandOver {
            entries: self.entries,
            first: self.cloner.original(),
            second: self.cloner.copy(),
            phis: &self.phis,
            limit: self.limit,
            old_test: self.old_test,
            defers_test: self.defers_test,
        };
        let handed_over = hand_over.attach(editor, report, update);

        let mut passing =
            Vec::from_iter(main.versions().iter().map(|version| version.edge(test.stay)));
        if self.defers_test {
            passing.pop();
        }
        handed_over.fold_tests(editor, report, update, passing, narrate::GROUP_ALWAYS_PASSES);
        handed_over.leave
    }
}

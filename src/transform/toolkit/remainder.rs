//! The remainder loop, or epilogue: it does the iterations that are left over when a main loop does
//! them in groups. Runtime unrolling and unroll-and-jam both need one.

use super::{
    Cloner, Editor, Entries, Guard, HandOver, PassResult, Report, Rounds, UpdateArea,
    compute_trip_count, copy_behind, fold_branches, narrate,
};
use crate::analysis::Loop;
use crate::analysis::induction::ExitTest;
use crate::ir::{Edge, Inst, Value};

pub struct Remainder {
    /// Its one copy is the remainder loop.
    pub cloner: Cloner,
    /// How many groups follow the first.
    pub further_groups: Value,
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

        let phis = editor.function.phis(blocks[0]).collect();
        let guard =
            Guard { second_after: Some(latch), ..Guard::new(groups.guard, "main", "remainder") };
        let entries = guard.insert(editor, report, update, entering);
        let cloner = copy_behind(editor, report, update, &blocks, entries.second, "rest")?;
        Ok(Self { cloner, further_groups: groups.backedges_taken, entries, phis, defers_test })
    }

    /// Makes the loop that `main` has unrolled count its groups, in place of testing each iteration.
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
            backedges_taken: self.further_groups,
            defers_test: self.defers_test,
        };
        let leave = hand_over.attach(editor, report, update);

        let mut passing =
            Vec::from_iter(main.versions().iter().map(|version| version.edge(test.stay)));
        if self.defers_test {
            passing.pop();
        }
        fold_branches(editor, report, update, &passing, narrate::GROUP_ALWAYS_PASSES);
        leave
    }
}

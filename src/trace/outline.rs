//! What each step of a trace is called, and which chapter it is in.
//!
//! A step's number changes whenever a release adds a step before it. Its name does not:
//! `2:clone-blocks` is that phase of the second pass, `2:clone-blocks.2` is its second time there,
//! and `2:clone-blocks@for.cond` says which loop, if the pass visits several.

use serde::Serialize;

use super::{Chapter, Outcome, Purpose, Run, Step};
use crate::ir::{Function, Map};

/// Stored links and embeds may name a step by a number, which counts only these phases. Never add to them.
const PHASES_OF_VERSION_1: &str = "add-guard build-check canonicalize chain-parts check \
    check-dependences classify-edges clean-up clone-blocks close-ssa compute-count count-trips \
    delete-dead drop-outer-loop find-flip find-ranges find-variables fold-branches fold-constants \
    fold-phis fold-tests gather-phis hand-over hoist hoist-exit lower make-condition mark-scopes \
    merge-blocks move-operands partition place-phis rank-candidates rebuild-nest remap-edges \
    remap-operands remove-dead-code repair-analyses repair-ssa replace-loads resolve-phis \
    restore-forms restructure substitute undo verify";

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Label {
    /// Such as `1:remap-edges`. It stays when later releases add steps.
    pub name: String,
    /// The number by which a stored link or embed names it, if one can.
    pub stored_number: Option<usize>,
    pub chapter: Chapter,
    /// The pass is refused in this step.
    pub is_refusal: bool,
    /// It changes the function.
    pub has_edits: bool,
}

/// One for each step, in order.
pub fn labels<'a>(runs: impl Iterator<Item = (&'a Function, &'a Run)>) -> Vec<Label> {
    let runs = Vec::from_iter(runs);
    let mut visits: Map<usize, usize> = Map::default();
    for (_, run) in runs.iter() {
        *visits.entry(run.pass).or_default() += 1;
    }
    let is_numbered = crate::ir::Set::from_iter(PHASES_OF_VERSION_1.split(' '));
    let (mut labels, mut numbers) = (Vec::new(), 1..);
    for (function, run) in runs {
        let header = run.header.filter(|_| visits[&run.pass] > 1);
        let place = header.map_or(String::new(), |block| format!("@{}", function[block].name));
        let (mut seen, refusal) = (Map::<_, usize>::default(), run.refusing_step());
        for (index, (step, chapter)) in run.steps.iter().zip(chapters(run)).enumerate() {
            let phase = step.phase.id;
            let time = *seen.entry(phase).and_modify(|time| *time += 1).or_insert(1);
            let again = if time > 1 { format!(".{time}") } else { String::new() };
            labels.push(Label {
                name: format!("{}:{phase}{again}{place}", run.pass + 1),
                stored_number: is_numbered.contains(phase).then(|| numbers.next()).flatten(),
                chapter,
                is_refusal: refusal == Some(index),
                has_edits: !run.steps[index].edits.is_empty(),
            });
        }
    }
    labels
}

fn chapters(run: &Run) -> Vec<Chapter> {
    // Preparation is such only if other work follows. In `lcssa` it is the pass itself.
    let is_work =
        |step: &Step| step.chapter != Chapter::Prepare && step.phase.purpose != Purpose::Concludes;
    let last_work = run.steps.iter().rposition(is_work).unwrap_or(0);
    let mut chapters = Vec::new();
    for (index, step) in run.steps.iter().enumerate() {
        // The cloner's clean-up may come after steps of the pass's own.
        let is_within_cloning =
            step.phase.purpose == Purpose::Opens || chapters.last() == Some(&Chapter::Clone);
        chapters.push(match step.chapter {
            Chapter::Prepare if index >= last_work => Chapter::Own,
            Chapter::Clone if !is_within_cloning => Chapter::Own,
            chapter => chapter,
        });
    }
    chapters
}

impl Run {
    /// Only the taking back of its preparation can follow.
    fn refusing_step(&self) -> Option<usize> {
        let is_refused = matches!(self.outcome, Outcome::Refused(_));
        self.steps.iter().rposition(|step| is_refused && step.phase.purpose != Purpose::Undoes)
    }

    /// The first step that is its own work, or its last step if none is.
    pub fn first_own_step(&self) -> Option<usize> {
        let is_own = |chapter: &Chapter| matches!(chapter, Chapter::Clone | Chapter::Own);
        chapters(self).iter().position(is_own).or(self.steps.len().checked_sub(1))
    }
}

/// Where a reader of one pass begins, as a run's place in `runs` and a step's place in that run: at
/// its own work, or at the refusal if that is all there is to see. An exercise must ask before that.
pub fn opening(runs: &[&Run], is_exercise: bool) -> Option<(usize, usize)> {
    let told = || runs.iter().enumerate().filter(|(_, run)| !run.steps.is_empty());
    let has_applied = runs.iter().any(|run| matches!(run.outcome, Outcome::Applied));
    let refused = told().filter(|_| !has_applied && !is_exercise).filter_map(|(index, run)| {
        let Outcome::Refused(refusal) = &run.outcome else { return None };
        Some((refusal.class == super::RefusalClass::NoCandidate, index, run.refusing_step()?))
    });
    match refused.min() {
        Some((_, index, step)) => Some((index, step)),
        None => told().next().and_then(|(index, run)| Some((index, run.first_own_step()?))),
    }
}

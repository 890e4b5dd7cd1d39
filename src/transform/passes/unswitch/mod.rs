//! `unswitch`: loop unswitching (Allen and Cocke, "A Catalogue of Optimizing Transformations", 1972;
//! LLVM's SimpleLoopUnswitch). A condition that is the same in every iteration is tested once, before
//! the loop.
//!
//! ```text
//! trivial:      while (…) { if (c) break; a; }       →    if (!c) while (…) a;
//! non-trivial:  while (…) { if (c) a; else b; }      →    if (c) while (…) a; else while (…) b;
//! ```
//!
//! Each round lists the [`candidates`], makes a [`choice`] by their [`cost`], and unswitches that one:
//! [trivially](trivial) if it only leaves the loop, and otherwise by giving each of its outcomes one of
//! the loop's [`versions`]. The loops that result have rounds of their own.

mod candidates;
mod choice;
mod cost;
mod derived;
mod narrate;
mod nest;
mod specialize;
mod test_before;
mod trivial;
mod versions;

use crate::analysis::Loop;
use crate::ir::{Block, Inst, Set, Value};
use crate::transform::prepare::{canonicalize, fold_trivial_phis, licm, mem2reg};
use crate::transform::toolkit::{Editor, PassResult, Report, edge_refusal, find_value};
use choice::Choice;
use nest::Nest;

/// Which conditions are to be unswitched.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted<'a> {
    All,
    Trivial,
    Named(&'a str),
}

/// What one round goes by.
struct Round {
    only_trivial: bool,
    named: Option<Value>,
    is_first: bool,
    /// The branches that have had their turn, but are still there in one version.
    spent: Set<Inst>,
}

pub fn run(editor: &mut Editor, report: &mut Report, id: Loop, wanted: Wanted) -> PassResult {
    let named = prepare(editor, report, id, wanted)?;
    let mut round = Round {
        only_trivial: wanted == Wanted::Trivial,
        named,
        is_first: true,
        spent: Set::default(),
    };
    let choice = choice::first(editor, report, id, &round)?;
    let headers = unswitch(editor, report, id, choice, &mut round.spent)?;
    report.successor = headers.first().copied();
    let mut rounds = 1;
    if named.is_none() {
        rounds += go_on(editor, report, headers, Round { is_first: false, ..round })?;
    }
    report.successor.get_or_insert(editor.header(id));
    report.step(editor, &narrate::DONE, |_| narrate::done(wanted, rounds));
    Ok(())
}

/// Unswitches the loops with these headers, and those that they become. Returns the number of rounds.
fn go_on(
    editor: &mut Editor,
    report: &mut Report,
    mut pending: Vec<Block>,
    mut round: Round,
) -> PassResult<usize> {
    pending.reverse();
    let mut rounds = 0;
    while let Some(header) = pending.pop() {
        let Some(id) = editor.analyses.loops.headed_by(header) else { continue };
        let Some(choice) = choice::next(editor, report, id, &round) else { continue };
        let headers = unswitch(editor, report, id, choice, &mut round.spent)?;
        if report.successor == Some(header) {
            report.successor = headers.first().copied();
        }
        pending.extend(headers.into_iter().rev());
        rounds += 1;
    }
    Ok(rounds)
}

/// Returns the value that the user has named, if any.
fn prepare(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    wanted: Wanted,
) -> PassResult<Option<Value>> {
    let refusal = match editor.preheader(id) {
        Some(_) => None,
        None => edge_refusal(editor, &editor.entering_edges(id)),
    };
    report.forbid(editor, "The loop can be given a preheader.", refusal)?;
    let mut named = None;
    if let Wanted::Named(name) = wanted {
        let value = find_value(editor.function, name);
        named =
            Some(report.require(editor, "The condition is an integer or a truth value.", value)?);
    }
    report.step(editor, &narrate::LOOK, |_| narrate::looked_at(&editor.region(id)));
    let mut replacements = mem2reg::promote(editor, report);
    replacements.extend(fold_trivial_phis(editor, id));
    canonicalize(editor, report, id);
    licm::hoist_for(editor, report, id, &candidates::conditions(editor, id, named.is_some()));
    Ok(named.map(|value| mem2reg::replacement(&replacements, value)))
}

/// One round. Returns the headers of the loops that there are in this one's place.
fn unswitch(
    editor: &mut Editor,
    report: &mut Report,
    id: Loop,
    choice: Choice,
    spent: &mut Set<Inst>,
) -> PassResult<Vec<Block>> {
    let nest = Nest::before(editor, report, id);
    let (mut update, mut headers) = match choice {
        Choice::Trivial(candidate, exits) => {
            (trivial::unswitch(editor, report, id, &candidate, &exits)?, vec![editor.header(id)])
        }
        Choice::Versions(candidate) => {
            spent.insert(candidate.inst);
            versions::unswitch(editor, report, id, &candidate, spent)?
        }
    };
    report.step(editor, &narrate::REBUILD_NEST, |_| {
        narrate::rebuilt_nest(editor, &nest, &update, &headers)
    });
    headers.retain(|&header| editor.analyses.loops.headed_by(header).is_some());
    update.settle(editor, report)?;
    nest.restore_forms(editor, report, &update, &headers);
    Ok(headers)
}

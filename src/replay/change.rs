//! The difference between two versions of a function, as one step of a trace.
//!
//! The new version is edited back into the old, and those edits are then reverted. That leaves the new version
//! exactly as it was read, with a journal that leads up to it.

use super::copies::Kinship;
use super::events::events;
use super::matching::{Matching, match_functions};
use super::narrate::{self, Counterpart};
use super::rewrite::Rewriter;
use crate::error::{Error, Result};
use crate::ir::{Function, Lineage, Name, Printer, Set};
use crate::job::Job;
use crate::lang::{Dialect, Program};
use crate::trace::{Chapter, Narration, Phase, Step, Tone};

pub static REPLAY: Phase = Phase::new("replay", "");

/// A function, in its program.
#[derive(Clone)]
pub struct Version {
    pub program: Program,
    pub index: usize,
}

impl Version {
    pub fn of(program: Program, name: &Name) -> Result<Self> {
        // C is compared in SSA form.
        let program = match program.reading.language {
            Dialect::C => Job::default().run_on(program, Default::default(), &mut |_| {})?.program,
            _ => program,
        };
        let index = program.module.functions.iter().position(|function| function.name == *name);
        let missing =
            || Error::new("unknown-function", format!("`@{name}` is not defined in both versions"));
        Ok(Self { index: index.ok_or_else(missing)?, program })
    }

    pub fn function(&self) -> &Function {
        &self.program.module.functions[self.index]
    }

    pub fn function_mut(&mut self) -> &mut Function {
        &mut self.program.module.functions[self.index]
    }

    pub fn printer(&self) -> &dyn Printer {
        &*self.program.syntax
    }

    pub fn matched_with(&self, earlier: &Self) -> Matching {
        let numbers_last = self.program.module.is_shader;
        match_functions(
            (earlier.function(), earlier.printer()),
            (self.function(), self.printer()),
            numbers_last,
        )
    }

    /// A function that was printed without its metadata keeps the lines and names that it had.
    pub fn inherit_debug_info(&mut self, earlier: &Self, matching: &Matching) {
        let (before, after) = (earlier.function(), self.function_mut());
        let Some(known) = before.debug.as_ref() else { return };
        let mut debug = after.debug.take().unwrap_or_default();
        debug.file = known.file.clone();
        let params = after
            .params
            .iter()
            .zip(&before.params)
            .filter(|_| after.params.len() == before.params.len());
        let mut values = Vec::from_iter(params.map(|(new, old)| (new.value, old.value)));
        for (new, &old) in Vec::from_iter(
            after.insts().filter_map(|inst| Some((inst, matching.insts.get(&inst)?))),
        ) {
            after.set_location(new, before[old].location);
            values.extend(after[new].result.expand().zip(before[old].result.expand()));
        }
        for (new, old) in values {
            known.variable(old).into_iter().for_each(|variable| debug.assign(new, variable));
        }
        after.debug = Some(debug);
        after.name_phis();
    }
}

pub struct Change {
    /// Its journal holds the step.
    pub after: Version,
    pub step: Step,
    pub is_to_a_loop: bool,
    pub counterpart: Option<Counterpart>,
}

impl Change {
    pub fn new(earlier: &Version, mut later: Version, matching: &Matching, pass: &str) -> Self {
        let (before, after) = (earlier.function(), later.function_mut());
        let (kinship, events) =
            (Kinship::new(before, after, matching), events(before, after, matching));
        let text = narrate::explanation([before, after], earlier.printer(), &events, &kinship);
        after.lineage = Some(lineage(before, after, matching).into());
        kinship.mark_copies(after);

        let kept = Set::from_iter(kinship.kept.blocks.values().copied());
        let added = Vec::from_iter(after.blocks().filter(|block| !kept.contains(block)));
        let present = after.mark();
        Rewriter::new(after, (before, earlier.printer()), &kinship.kept).rewrite(&added);
        let past = after.mark();
        after.revert_to(present);

        let headers =
            events.of_loops.iter().flat_map(|event| &event.heirs).chain(&events.new_loops);
        let step = Step {
            phase: &REPLAY,
            chapter: Chapter::Own,
            edits: past..after.mark(),
            title: pass.into(),
            narration: Narration::from(text).showing(headers, Tone::Subject),
            parts: Vec::new(),
        };
        let is_to_a_loop = events.of_loops.iter().any(|own| !own.event.is_a_formality())
            || !events.new_loops.is_empty();
        Self { after: later, step, is_to_a_loop, counterpart: narrate::counterpart(pass, &events) }
    }
}

fn lineage(before: &Function, after: &Function, matching: &Matching) -> Lineage {
    let mut lineage = after.lineage.as_deref().cloned().unwrap_or_default();
    for block in after.blocks() {
        let origin = matching.blocks.get(&block).map(|&old| before[old].name.to_string());
        lineage
            .blocks
            .insert(block, origin.unwrap_or_else(|| format!("new {}", after[block].name)));
    }
    for (inst, value) in after.insts().filter_map(|inst| Some((inst, after[inst].result.expand()?)))
    {
        let origin = matching.insts.get(&inst).and_then(|&old| before[old].result.expand());
        let origin = origin.map(|old| before[old].name.to_string());
        lineage
            .values
            .insert(value, origin.unwrap_or_else(|| format!("new {}", after[value].name)));
    }
    lineage
}

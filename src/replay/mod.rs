//! Replays what another compiler did to a function, from its log or from two files.
//!
//! Each dump is matched with the one before (`matching`), and their difference becomes a step like those of our
//! own passes (`change`). What is said of it comes from the match, not from the name of the pass (`events`).

mod change;
mod copies;
mod events;
mod matching;
mod narrate;
mod rewrite;
mod splice;
pub mod timeline;

use std::rc::Rc;

pub use change::{Change, REPLAY, Version};
pub use matching::match_functions;
use timeline::{Entry, Subject};

use crate::analysis::Analyses;
use crate::error::{Error, Result};
use crate::ir::{Function, Opcode, Piece, Printer};
use crate::lang::log::{Log, Reach, Scope};
use crate::prose::joined;

/// Dumps are compared at once until so many bytes have been read, and the rest when they are looked at.
const MOST_READ_AT_ONCE: usize = 1_500_000;

pub struct Replay {
    pub log: Log,
    pub subject: Subject,
    /// The dumps whose text differs from that of the one before. The first is the input.
    pub entries: Vec<Entry>,
    /// The function at each entry that has been read.
    versions: Vec<Option<Rc<Version>>>,
    /// How many entries were read at once.
    read_at_once: usize,
    pub stops: Vec<Stop>,
    /// The dumps that could not be read, each with its number.
    pub faults: Vec<(usize, Error)>,
}

/// An entry that is a step.
pub struct Stop {
    pub entry: usize,
    /// None until it has been compared.
    pub summary: Option<Summary>,
}

#[derive(Clone)]
pub struct Summary {
    pub explanation: String,
    pub is_to_a_loop: bool,
    /// A pipeline of ours that does the like to the step's [input](Replay::input_of).
    pub ours: Option<String>,
}

impl Replay {
    pub fn open(log: Log, function: Option<&str>, progress: &mut dyn FnMut(f64)) -> Result<Self> {
        let subject = Subject::choose(&log, function)?;
        let all = timeline::entries(&log, &subject.name);
        let (entries, versions, stops, faults) = Default::default();
        let mut replay = Self { log, subject, entries, versions, read_at_once: 0, stops, faults };
        let mut bytes_read = 0;
        for entry in all {
            let (index, number) = (replay.entries.len(), entry.sighting.dump + 1);
            let is_due = bytes_read <= MOST_READ_AT_ONCE || index < 2;
            bytes_read += replay.log.text(&entry.sighting).len();
            replay.entries.push(entry);
            replay.versions.push(None);
            if !is_due {
                replay.stops.push(Stop { entry: index, summary: None });
            } else if let Err(error) = replay.read_last_entry() {
                replay.entries.pop();
                replay.versions.pop();
                // One of two files leaves nothing to compare.
                if replay.log.dumps.len() <= 2 {
                    return Err(error);
                }
                replay.faults.extend((error.code != "unknown-function").then_some((number, error)));
            }
            progress((bytes_read as f64 / MOST_READ_AT_ONCE as f64).min(1.0));
        }
        match replay.faults.first().filter(|_| replay.entries.is_empty()) {
            Some((_, fault)) => Err(fault.clone()),
            None if replay.entries.is_empty() => Err(timeline::no_function()),
            None => Ok(replay),
        }
    }

    /// Makes it a step, unless only its numbers or its attributes have changed.
    fn read_last_entry(&mut self) -> Result<()> {
        let entry = self.entries.len() - 1;
        self.read_at_once = entry + 1;
        if entry == 0 {
            return self.version(0).map(drop);
        }
        let (change, summary) = self.compare(entry)?;
        if !change.step.edits.is_empty() || self.log.dumps.len() == 2 {
            self.stops.push(Stop { entry, summary: Some(summary) });
        }
        Ok(())
    }

    /// The latest entry up to `entry` that shows the whole function.
    fn whole_at(&self, entry: usize) -> usize {
        self.entries[..=entry]
            .iter()
            .rposition(|entry| entry.sighting.scope != Scope::Loop)
            .unwrap_or(0)
    }

    pub fn version(&mut self, entry: usize) -> Result<Rc<Version>> {
        // A loop is put into the version before it, so those are read in turn.
        let first = self.whole_at(entry);
        let known = self.versions[first..=entry].iter().rposition(Option::is_some);
        for index in known.map_or(first, |known| first + known + 1)..=entry {
            self.versions[index] = Some(self.read(index)?.into());
        }
        Ok(self.versions[entry].clone().expect("it has been read"))
    }

    fn read(&self, entry: usize) -> Result<Version> {
        let (sighting, name) = (&self.entries[entry].sighting, &self.subject.name);
        let banner = &self.log.dumps[sighting.dump].banner;
        let mut version = Version::of(self.log.read(name, sighting, Reach::Outline)?, name)?;
        let earlier = entry.checked_sub(1).and_then(|earlier| self.versions[earlier].as_deref());
        if let Some(earlier) = earlier.filter(|_| sighting.scope == Scope::Loop) {
            let spliced = splice::splice(earlier.function(), version.function(), earlier.printer());
            let lost = || {
                Error::new("fragment", "it shows a loop that the dumps before it do not have")
                    .at(banner.clone())
            };
            version = earlier.clone();
            *version.function_mut() = spliced.ok_or_else(lost)?;
        }
        let is_bare =
            matches!(sighting.scope, Scope::Loop | Scope::Functions) && entry < self.read_at_once;
        if let Some(earlier) =
            earlier.filter(|earlier| is_bare && earlier.function().debug.is_some())
        {
            version.inherit_debug_info(earlier, &version.matched_with(earlier));
        }
        Ok(version)
    }

    /// What happened between `entry` and the one before it.
    pub fn compare(&mut self, entry: usize) -> Result<(Change, Summary)> {
        let (earlier, later) = (self.version(entry - 1)?, self.version(entry)?);
        let title = self.title(entry);
        let mut change =
            Change::new(&earlier, Version::clone(&later), &later.matched_with(&earlier), &title);
        let text = &mut change.step.narration.text;
        match self.entries[entry].sighting.scope {
            _ if change.step.edits.is_empty() => *text = "The function is the same in both.".into(),
            Scope::Loop => *text = format!("{text} {}", narrate::ONLY_A_LOOP),
            _ => text.extend(narrate::catching_up(&self.unseen_before(entry))),
        }
        let input = self.version(self.whole_at(entry - 1))?;
        let summary = Summary {
            explanation: change.step.narration.text.clone(),
            is_to_a_loop: change.is_to_a_loop,
            ours: change.counterpart.as_ref().and_then(|ours| spelled_for(ours, &input)),
        };
        Ok((change, summary))
    }

    /// A pass that printed nothing has its work shown by the next that does.
    pub fn title(&self, entry: usize) -> String {
        let Entry { silent, pass, .. } = &self.entries[entry];
        joined(&[&silent[..], std::slice::from_ref(pass)].concat())
    }

    /// The passes since the last whole dump that changed a loop, and may have changed more.
    fn unseen_before(&self, entry: usize) -> Vec<String> {
        let stops = self.stops_between(self.whole_at(entry - 1), entry).iter();
        let mut passes = Vec::new();
        for pass in stops.map(|stop| &self.entries[stop.entry].pass) {
            passes.extend((!passes.contains(pass)).then(|| pass.clone()));
        }
        passes
    }

    /// The latest whole program before `entry`, and whether that is the very one that its pass was given.
    pub fn input_of(&self, entry: usize) -> (&Entry, bool) {
        let whole = self.whole_at(entry - 1);
        (&self.entries[whole], self.stops_between(whole, entry).is_empty())
    }

    fn stops_between(&self, earlier: usize, later: usize) -> &[Stop] {
        let after = &self.stops[self.stops.partition_point(|stop| stop.entry <= earlier)..];
        &after[..after.partition_point(|stop| stop.entry < later)]
    }
}

/// A splice keeps the ids of blocks, so a loop's header can be looked up in the last whole version.
fn spelled_for(ours: &narrate::Counterpart, input: &Version) -> Option<String> {
    let (function, mut parameters) = (input.function(), ours.parameters.clone());
    if let Some(header) = ours.header {
        let loops = Analyses::compute(function).loops;
        let id = function
            .blocks()
            .find(|&block| block == header)
            .and_then(|block| loops.innermost(block))?;
        let spelled = input.printer().spell_block(function, loops.header(id));
        parameters.push(format!("loop={}", spelled.trim_start_matches('%')));
    }
    Some(match parameters.is_empty() {
        true => ours.pass.into(),
        false => format!("{}<{}>", ours.pass, parameters.join(";")),
    })
}

/// What happened between two versions, in a few sentences.
pub fn explain(
    [before, after]: [&Function; 2],
    printer: &dyn Printer,
    matching: &matching::Matching,
) -> String {
    let kinship = copies::Kinship::new(before, after, matching);
    narrate::explanation(
        [before, after],
        printer,
        &events::events(before, after, matching),
        &kinship,
    )
}

/// Whether two functions are written the same, but for metadata and attributes.
pub fn read_alike(functions: [(&Function, &dyn Printer); 2]) -> bool {
    let [first, second] = functions.map(|(function, printer)| {
        let mut text = String::new();
        for inst in function.insts().filter(|&inst| function[inst].opcode != Opcode::Debug) {
            printer.spell_briefly(function, inst, &mut |piece| {
                text += &match piece {
                    Piece::Text(words) => words.into(),
                    Piece::Result(value) => printer.spell_value(function, value),
                    Piece::Operand { slot } => {
                        printer.spell_value(function, function.argument(inst, slot))
                    }
                    Piece::Target(edge) => printer.spell_block(function, function[edge].to),
                    Piece::Source(edge) => printer.spell_block(function, function[edge].from),
                }
            });
            text += &format!(" {:?}\n", function[inst].flags);
        }
        text
    });
    first == second
}

//! Chooses a function in a log, and finds the dumps in which its text has changed.

use crate::analysis::Analyses;
use crate::error::{Error, Result, suggestion};
use crate::ir::{Function, Map, Name};
use crate::lang::log::{Log, Reach, Scope, Sighting};

/// The function that is replayed.
pub struct Subject {
    pub name: Name,
    /// All that the log shows, each with whether it seems to have a loop.
    pub choices: Vec<(Name, bool)>,
}

pub struct Entry {
    pub sighting: Sighting,
    /// The pass whose work it shows.
    pub pass: String,
    /// The passes just before that one which printed nothing.
    pub silent: Vec<String>,
    /// The pass, and which of its turns on this function it was: `InstCombinePass.2`. Links store it.
    pub label: String,
}

pub fn no_function() -> Error {
    Error::new(
        "unknown-function",
        "the log shows no whole function; make it again with `-print-module-scope`",
    )
}

impl Subject {
    pub fn choose(log: &Log, wanted: Option<&str>) -> Result<Self> {
        let ranked =
            if log.holds_programs() { ranked_in_programs(log)? } else { ranked_in_dumps(log) };
        let names = || ranked.iter().map(|(name, _)| name);
        let chosen = match wanted {
            None => ranked
                .iter()
                .rev()
                .max_by_key(|(_, rank)| rank)
                .map(|(name, _)| name)
                .ok_or_else(no_function)?,
            Some(wanted) => {
                let found = names().find(|name| name.is_spelled(wanted));
                found.or_else(|| names().find(|name| name.is_mangled_from(wanted))).ok_or_else(
                    || {
                        let hint =
                            suggestion(wanted.trim_start_matches('@'), names().map(Name::title));
                        Error::new(
                            "unknown-function",
                            format!("no function `{wanted}` is defined{hint}"),
                        )
                    },
                )?
            }
        };
        let choices = ranked.iter().map(|(name, rank)| (name.clone(), rank.has_loop)).collect();
        Ok(Self { name: chosen.clone(), choices })
    }
}

/// How likely a function is to be the one that is wanted.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// It is the user's own, or it is what differs.
    matters: bool,
    has_loop: bool,
}

fn ranked_in_dumps(log: &Log) -> Vec<(Name, Rank)> {
    let rank = |name: &Name| {
        let has_loop = log.seems_to_loop(name);
        Rank { matters: has_loop && log.is_exported(name), has_loop }
    };
    log.names.iter().map(|name| (name.clone(), rank(name))).collect()
}

fn ranked_in_programs(log: &Log) -> Result<Vec<(Name, Rank)>> {
    let all = log.sightings(&Name::None);
    let read = |sighting| log.read(&Name::None, sighting, Reach::Outline);
    let first = read(&all[0])?;
    // The last may have been cut short.
    let last = all[1..].iter().rev().take(2).find_map(|sighting| read(sighting).ok());
    let rank = |function: &Function| {
        let later =
            last.as_ref().and_then(|last| Some((last.module.function(&function.name)?, last)));
        let differs = later.is_some_and(|(later, last)| {
            !super::read_alike([(function, &*first.syntax), (later, &*last.syntax)])
        });
        let loops = Analyses::compute(function).loops;
        Rank { matters: differs, has_loop: loops.child_count(None) > 0 }
    };
    Ok(first
        .module
        .functions
        .iter()
        .map(|function| (function.name.clone(), rank(function)))
        .collect())
}

pub fn entries(log: &Log, name: &Name) -> Vec<Entry> {
    let (mut entries, mut turns) = (Vec::<Entry>::new(), Map::<String, usize>::default());
    let (mut silent, mut previous) = (Vec::new(), None::<&Sighting>);
    let sightings = log.sightings(name);
    for sighting in &sightings {
        let pass = cause(log, previous.replace(sighting), sighting);
        let turn = *turns.entry(pass.clone()).and_modify(|turn| *turn += 1).or_insert(1);
        for pass in &log.dumps[sighting.dump].silent {
            silent.extend((!silent.contains(pass)).then(|| pass.clone()));
        }
        // Unswitching makes loops that no dump has placed yet, so theirs wait for the whole function.
        let is_adrift =
            || entries.is_empty() || silent.iter().any(|pass: &String| pass.contains("Unswitch"));
        if sighting.scope == Scope::Loop && is_adrift() {
            continue;
        }
        let silent = std::mem::take(&mut silent);
        if !repeats(log, &entries, sighting) || log.dumps.len() == 2 {
            let label = if turn > 1 { format!("{pass}.{turn}") } else { pass.clone() };
            entries.push(Entry { sighting: sighting.clone(), pass, silent, label });
        }
    }
    entries
}

/// A dump from before a pass shows the work of the one before that.
fn cause(log: &Log, previous: Option<&Sighting>, sighting: &Sighting) -> String {
    let (dump, previous) =
        (&log.dumps[sighting.dump], previous.map(|previous| &log.dumps[previous.dump]));
    match previous {
        _ if !dump.is_before => dump.pass.clone(),
        Some(previous) if previous.is_before => previous.pass.clone(),
        _ => "Passes that the log leaves out".into(),
    }
}

/// A loop is compared with all that has been printed since the whole function was, and with that.
fn repeats(log: &Log, entries: &[Entry], sighting: &Sighting) -> bool {
    let whole = entries.iter().rposition(|entry| entry.sighting.scope != Scope::Loop);
    match &entries[whole.unwrap_or(0)..] {
        [only] => log.repeats(&only.sighting, sighting),
        since => {
            sighting.scope == Scope::Loop
                && since.iter().rev().take(8).any(|entry| log.repeats(&entry.sighting, sighting))
        }
    }
}

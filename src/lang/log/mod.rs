//! The logs that `-print-changed`, `-print-after-all` and `spirv-opt --print-all` write.
//!
//! A log may be a thousand times the size of the function that is wanted. So opening one only finds where
//! each dump and each function in it lies. A function is read when it is asked for, with just what it names.

mod banners;
mod excerpt;
mod text;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

pub use banners::{Dump, dumps_in};
#[cfg(feature = "cli")]
pub use banners::{is_log, log_of_files};
pub use excerpt::Reach;

use super::llvm::{read_forgivingly, read_part_forgivingly};
use super::{LARGEST_SOURCE, Program, TOO_LARGE};
use crate::error::{Error, Result};
use crate::ir::{Map, Name};

pub struct Log {
    source: String,
    pub dumps: Vec<Dump>,
    scopes: Vec<Scope>,
    /// Each function that LLVM has printed, in the order in which they first appear.
    pub names: Vec<Name>,
    sightings: Map<Name, Vec<Sighting>>,
    /// The parts of the module that was last needed, since many dumps in a row need the same.
    parts: RefCell<Option<(usize, Rc<excerpt::Parts>)>>,
}

/// How much a dump shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// A file, or a shader.
    Program,
    Module,
    /// Without the globals, attributes and metadata that they name.
    Functions,
    /// With its preheader and its exit blocks.
    Loop,
    /// Machine code, or nothing that is known.
    Other,
}

/// Where one dump shows a function, or a loop of it.
#[derive(Clone)]
pub struct Sighting {
    pub dump: usize,
    pub scope: Scope,
    span: Range<usize>,
}

impl Log {
    pub fn open(source: String) -> Result<Self> {
        if source.len() > LARGEST_SOURCE {
            return Err(Error::new("too-large", TOO_LARGE));
        }
        let dumps = dumps_in(&source);
        if dumps.is_empty() {
            let message = "the input is not a compiler’s log; make one with `clang -O2 -g -c file.c -mllvm -print-after-all -mllvm -print-module-scope 2> file.log`";
            return Err(Error::new("not-a-log", message));
        }
        let (mut scopes, mut names) = (Vec::new(), Vec::new());
        let mut sightings: Map<Name, Vec<Sighting>> = Map::default();
        let mut latest = None;
        for (index, dump) in dumps.iter().enumerate() {
            let (scope, mut shown) = text::survey(&source, dump)?;
            if scope == Scope::Loop {
                // Older banners do not name the function, but it has just been printed.
                let owner = dump
                    .title
                    .rsplit_once(" in function ")
                    .map(|(_, name)| text::name_in_banner(name));
                let owner = owner.or(latest.clone()).filter(|owner| sightings.contains_key(owner));
                shown.extend(owner.map(|owner| (owner, dump.body.clone())));
            }
            for (name, span) in shown {
                latest = Some(name.clone());
                let seen = sightings.entry(name).or_insert_with_key(|name| {
                    names.push(name.clone());
                    Vec::new()
                });
                seen.push(Sighting { dump: index, scope, span });
            }
            scopes.push(scope);
        }
        Ok(Self { source, dumps, scopes, names, sightings, parts: RefCell::default() })
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether its dumps are files or shaders, whose functions are known only once they are read.
    pub fn holds_programs(&self) -> bool {
        self.scopes[0] == Scope::Program
    }

    /// The dumps that show the function, or may.
    pub fn sightings(&self, name: &Name) -> Vec<Sighting> {
        let whole = |(dump, Dump { body, .. }): (usize, &Dump)| Sighting {
            dump,
            scope: Scope::Program,
            span: body.clone(),
        };
        match self.holds_programs() {
            true => self.dumps.iter().enumerate().map(whole).collect(),
            false => self.sightings.get(name).cloned().unwrap_or_default(),
        }
    }

    pub fn text(&self, sighting: &Sighting) -> &str {
        &self.source[sighting.span.clone()]
    }

    /// By its text alone: whether `later` shows nothing that `earlier` did not.
    pub fn repeats(&self, earlier: &Sighting, later: &Sighting) -> bool {
        let (old, new) = (self.text(earlier), self.text(later));
        match (earlier.scope, later.scope) {
            (Scope::Program, _) => old.trim() == new.trim(),
            (_, Scope::Loop) => text::holds_blocks(old, new),
            _ => old == new || text::code_of(old).eq(text::code_of(new)),
        }
    }

    /// By its text alone: whether a branch goes back to an earlier block.
    pub fn seems_to_loop(&self, name: &Name) -> bool {
        let seen = self.sightings.get(name).map_or(&[][..], Vec::as_slice);
        seen.iter().any(|sighting| sighting.scope == Scope::Loop)
            || [seen.first(), seen.last()]
                .into_iter()
                .flatten()
                .any(|end| text::branches_back(self.text(end)))
    }

    /// Whether other modules can call it. The rest are mostly a library's, and about to be inlined.
    pub fn is_exported(&self, name: &Name) -> bool {
        let first = self.sightings.get(name).and_then(|seen| seen.first());
        let mut words = first.map_or("", |first| self.text(first)).split(' ');
        !words.nth(1).is_some_and(|linkage| {
            ["internal", "private", "linkonce_odr", "available_externally"].contains(&linkage)
        })
    }

    /// The text of a program that holds the function as it is there. `sighting` must not be of a loop.
    pub fn program_text(&self, sighting: &Sighting) -> String {
        match sighting.scope {
            Scope::Program => format!("{}\n", self.text(sighting).trim()),
            _ => self.excerpt(sighting, None, Reach::Everything).text,
        }
    }

    /// An error's place is that in the log. For a loop, the function has only the blocks that are shown.
    pub fn read(&self, name: &Name, sighting: &Sighting, reach: Reach) -> Result<Program> {
        if sighting.scope == Scope::Program {
            // The text begins with the end of its banner's line, and lines count from the next.
            let text = self.text(sighting).split_once('\n').unwrap_or_default().1;
            let start = sighting.span.end - text.len();
            let shifted = |span: Range<usize>| start + span.start..start + span.end;
            return Program::read(text, None)
                .map_err(|error| Error { span: error.span.clone().map(shifted), ..error });
        }
        let is_whole = |seen: &&Sighting| seen.scope != Scope::Loop && seen.dump < sighting.dump;
        let is_a_part = sighting.scope == Scope::Loop;
        let around = is_a_part.then(|| self.sightings[name].iter().rfind(is_whole)).flatten();
        let excerpt = self.excerpt(sighting, around, reach);
        let read = if around.is_some() { read_part_forgivingly } else { read_forgivingly };
        let mut program = read(&excerpt.text).map_err(|error| excerpt.locate(error))?;
        // Lines of a log mean nothing to its reader.
        program.module.functions.iter_mut().for_each(|function| function.relocate(|_| 0));
        Ok(program)
    }
}

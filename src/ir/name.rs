//! Names of blocks and values.

use std::fmt;

use compact_str::{CompactString, format_compact};

use super::Set;

/// Copies of copies grow their names, and LLVM truncates names past 1,024 bytes.
const LONGEST_STEM: usize = 200;

/// A name without its sigil or quotes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Name {
    /// Constants have no name.
    #[default]
    None,
    /// The number that the input gave. The writer may give another.
    Number(u32),
    Text(CompactString),
}

impl Name {
    /// `body` becomes `body.peel1`. A number cannot start a name, so it gets `prefix` in front.
    pub(super) fn with_suffix(&self, prefix: &str, suffix: &str) -> CompactString {
        match self {
            Name::None => suffix.into(),
            Name::Number(number) => format_compact!("{prefix}{number}.{suffix}"),
            Name::Text(text) => {
                format_compact!("{}.{suffix}", &text[..text.floor_char_boundary(LONGEST_STEM)])
            }
        }
    }

    /// Whether a user who typed `typed`, with or without sigil and quotes, means this name.
    pub fn is_spelled(&self, typed: &str) -> bool {
        let bare = typed.strip_prefix(['%', '@']).unwrap_or(typed);
        let unquoted = bare.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        match self {
            Name::None => false,
            Name::Number(number) => bare.parse() == Ok(*number),
            Name::Text(text) => text == typed || text == unquoted.unwrap_or(bare),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Name::None => Ok(()),
            Name::Number(number) => number.fmt(out),
            Name::Text(text) => text.fmt(out),
        }
    }
}

/// The textual names in use in one function.
#[derive(Clone, Debug, Default)]
pub(super) struct NameTable(Set<CompactString>);

impl NameTable {
    pub fn set_taken(&mut self, name: &Name, taken: bool) {
        match name {
            Name::Text(text) if taken => self.0.insert(text.clone()),
            Name::Text(text) => self.0.remove(text),
            _ => false,
        };
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn unique(&self, wanted: CompactString) -> Name {
        let mut name = wanted.clone();
        let mut attempt = 1;
        while self.is_taken(&name) {
            attempt += 1;
            name = format_compact!("{wanted}.{attempt}");
        }
        Name::Text(name)
    }
}

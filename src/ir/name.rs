//! Names of blocks and values.

use std::fmt;

use compact_str::{CompactString, format_compact};

use super::{Map, Set};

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
    pub(super) fn with_suffix(&self, prefix: &str, dot: char, suffix: &str) -> CompactString {
        match self {
            Name::None => suffix.into(),
            Name::Number(number) => format_compact!("{prefix}{number}{dot}{suffix}"),
            Name::Text(text) => {
                // Not `sum.lcssa.lcssa`: a second one becomes `sum.lcssa.2`.
                let unnumbered =
                    text.trim_end_matches(|letter: char| letter.is_ascii_digit()).strip_suffix(dot);
                let stem = unnumbered
                    .unwrap_or(text)
                    .strip_suffix(suffix)
                    .and_then(|rest| rest.strip_suffix(dot));
                let text = stem
                    .filter(|_| !suffix.ends_with(|letter: char| letter.is_ascii_digit()))
                    .unwrap_or(text);
                let mut name = CompactString::new(&text[..text.floor_char_boundary(LONGEST_STEM)]);
                name.push(dot);
                name + suffix
            }
        }
    }

    /// What a symbol of C++ or Rust stands for, without parameters or hash: `std::max<int>`.
    pub fn demangled(&self) -> Option<String> {
        let Name::Text(symbol) = self else { return None };
        let of_rust = rustc_demangle::try_demangle(symbol).ok();
        of_rust.map(|name| format!("{name:#}")).or_else(|| {
            let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
            // A short name such as `f` would pass for a type.
            let symbol = Some(symbol.as_str()).filter(|symbol| symbol.starts_with("_Z"))?;
            cpp_demangle::Symbol::new(symbol).ok()?.demangle_with_options(&options).ok()
        })
    }

    /// A function's name as its author wrote it.
    pub fn title(&self) -> String {
        self.demangled().unwrap_or_else(|| self.to_string())
    }

    /// Whether `typed` is this symbol as its author wrote it, with or without its namespaces.
    pub fn is_mangled_from(&self, typed: &str) -> bool {
        let typed = typed.trim_start_matches('@');
        let rest = self.demangled().and_then(|name| name.strip_suffix(typed).map(String::from));
        rest.is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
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
pub(super) struct NameTable {
    taken: Set<CompactString>,
    /// The last number tried for each name that was wanted twice. Thousands of loops may share an exit.
    attempts: Map<CompactString, u32>,
}

impl NameTable {
    pub fn set_taken(&mut self, name: &Name, taken: bool) {
        match name {
            Name::Text(text) if taken => self.taken.insert(text.clone()),
            Name::Text(text) => self.taken.remove(text),
            _ => false,
        };
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    pub fn unique(&mut self, wanted: CompactString, dot: char) -> Name {
        if !self.is_taken(&wanted) {
            return Name::Text(wanted);
        }
        let mut name = wanted.clone();
        while self.is_taken(&name) {
            let attempt = self.attempts.entry(wanted.clone()).or_insert(1);
            *attempt += 1;
            name = format_compact!("{wanted}{dot}{attempt}");
        }
        Name::Text(name)
    }
}

//! The standard headers, with their common names.

use std::ops::Range;
use std::sync::LazyLock;

use super::CLANG;
use super::lexer::{Kind, tokens};
use crate::error::Error;
use crate::ir::Map;

/// Each header follows a line such as `//: stdio.h`.
const LIBRARY: &str = include_str!("library.h");

pub const PREDEFINED: &str = include_str!("predefined.h");

fn headers() -> impl Iterator<Item = (&'static str, &'static str)> {
    LIBRARY.split("//: ").skip(1).filter_map(|section| section.split_once('\n'))
}

/// The header's name and text.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    headers().find(|header| header.0 == name)
}

/// Whether C keeps this name for the compiler and its library.
pub fn is_reserved(name: &str) -> bool {
    let second = name.strip_prefix('_').and_then(|rest| rest.chars().next());
    second.is_some_and(|letter| letter == '_' || letter.is_ascii_uppercase())
}

/// Whether `name` is one of the macros that the real `header` has, and ours may lack.
pub fn may_lack(header: &str, name: &str) -> bool {
    let lines = find(header).into_iter().flat_map(|(_, text)| text.lines());
    let mut patterns = lines
        .filter_map(|line| line.strip_prefix("#pragma lacks "))
        .flat_map(str::split_whitespace);
    patterns.any(|pattern| match pattern.strip_suffix('*') {
        Some(start) => name.starts_with(start),
        None => name == pattern,
    })
}

/// The first header that has a macro of this name.
pub fn defining(name: &str) -> Option<&'static str> {
    let definition = format!("#define {name} ");
    headers()
        .find(|(header, text)| text.contains(&definition) || may_lack(header, name))
        .map(|(name, _)| name)
}

/// What to say about `name`, if a header would have declared it.
pub fn missing_include(name: &str) -> Option<String> {
    let declares = |text| {
        let tokens = tokens(text).unwrap_or_default();
        let mut triples =
            tokens.windows(3).map(|tokens| [tokens[0].text, tokens[1].text, tokens[2].text]);
        triples.any(|[before, word, after]| {
            word == name && (before == "define" || matches!(after, "(" | ";"))
        })
    };
    let (header, _) = headers().find(|header| !name.starts_with('_') && declares(header.1))?;
    Some(format!("`{name}` is not declared; add `#include <{header}>`"))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Macro,
    MacroWithArguments,
    Type,
    Function,
    Variable,
}

/// Each name of the library, with the first header that has it.
pub static NAMES: LazyLock<Map<&str, (&str, Sort)>> = LazyLock::new(|| {
    let mut names = Map::default();
    for (header, text) in headers() {
        for (name, sort) in text.lines().flat_map(declared_in) {
            names.entry(name).or_insert((header, sort));
        }
    }
    names
});

fn declared_in(line: &'static str) -> Vec<(&'static str, Sort)> {
    let tokens = tokens(line).unwrap_or_default();
    match Vec::from_iter(tokens.iter().map(|token| token.text))[..] {
        ["#", "define", name, ..] if line.contains(&format!("{name}(")) => {
            vec![(name, Sort::MacroWithArguments)]
        }
        ["#", "define", name, ..] => vec![(name, Sort::Macro)],
        ["#", ..] => Vec::new(),
        ["typedef", .., name, ";"] => vec![(name, Sort::Type)],
        ["extern", .., name, ";"] => vec![(name, Sort::Variable)],
        _ => {
            let called = tokens.windows(2).filter(|pair| {
                pair[0].kind == Kind::Word
                    && pair[1].text == "("
                    && !matches!(pair[0].text, "__attribute__" | "int")
            });
            called.map(|pair| (pair[0].text, Sort::Function)).collect()
        }
    }
}

/// `name` is missing, and so are the `unknown` headers.
pub fn may_come_from<'h>(
    name: &str,
    unknown: impl Iterator<Item = &'h str>,
    span: Range<usize>,
) -> Error {
    let headers = Vec::from_iter(unknown.take(4)).join("` or `");
    let message = format!(
        "`{name}` is not declared, and may come from `{headers}`, which Loopscope does not have; declare it above this place, or run `{CLANG} file.c` and open `file.ll`"
    );
    Error::new("unsupported-c", message).at(span)
}

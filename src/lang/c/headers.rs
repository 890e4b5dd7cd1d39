//! The standard headers, with their common names.

use super::lexer::tokens;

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

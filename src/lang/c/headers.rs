//! The standard headers, with their common names.

use super::lexer::tokens;

/// Each header follows a line such as `//: stdio.h`.
const LIBRARY: &str = include_str!("library.h");

pub const PREDEFINED: &str = "#define __STDC__ 1\n#define __STDC_VERSION__ 201112L\n";

fn headers() -> impl Iterator<Item = (&'static str, &'static str)> {
    LIBRARY.split("//: ").skip(1).filter_map(|section| section.split_once('\n'))
}

/// The header's name and text.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    headers().find(|header| header.0 == name)
}

/// What to say about `name`, if a header would have declared it.
pub fn missing_include(name: &str) -> Option<String> {
    let declares = |text| {
        let tokens = tokens(text).unwrap_or_default();
        let mut triples = tokens.windows(3).map(|it| [it[0].text, it[1].text, it[2].text]);
        triples.any(|[before, it, after]| {
            it == name && (before == "define" || matches!(after, "(" | ";"))
        })
    };
    let (header, _) = headers().find(|header| !name.starts_with('_') && declares(header.1))?;
    Some(format!("`{name}` is not declared; add `#include <{header}>`"))
}

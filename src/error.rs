//! The one kind of error that bad input or a bad request produces.

use std::ops::Range;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    /// Stable, for programs.
    pub code: &'static str,
    pub message: String,
    /// The bytes of the source that are at fault.
    pub span: Option<Range<usize>>,
    /// Which text that is, if not the one source.
    pub side: Option<Side>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Before,
    After,
    Pipeline,
}

impl Error {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), span: None, side: None }
    }

    pub fn at(self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self }
    }
}

/// The line and column, both counted from 1, of a byte of `source`. Columns count characters.
pub fn line_and_column(source: &str, offset: usize) -> (usize, usize) {
    let before = &source[..source.floor_char_boundary(offset)];
    let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
    (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
}

/// "; did you mean `x`?" if one of `known` is close to `typed`, and otherwise nothing.
pub fn suggestion(typed: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let is_worth_comparing = |name: &str| name.len().max(typed.len()) < 100;
    let known = known.into_iter().filter(|name| is_worth_comparing(name.as_ref()));
    let scored = known.map(|name| (strsim::damerau_levenshtein(typed, name.as_ref()), name));
    match scored.min_by_key(|(distance, _)| *distance) {
        Some((distance, name)) if distance <= typed.len().div_ceil(3) && distance < typed.len() => {
            format!("; did you mean `{}`?", name.as_ref())
        }
        _ => String::new(),
    }
}

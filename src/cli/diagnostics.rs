//! Messages on standard error.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::Failure;
use super::files::Input;
use crate::error::{Error, line_and_column};

/// Colours are dropped when standard error is not a terminal.
pub fn say(message: &str) {
    _ = writeln!(anstream::stderr(), "{message}");
}

/// The error, with the place in `input` underlined if it has one.
pub fn describe(error: &Error, input: &Input) -> Failure {
    let Some(span) = error.span.clone() else {
        return Failure::Bad(format!("error: {}", error.message));
    };
    let (line, column) = line_and_column(&input.text, span.start);
    let title = format!("{}:{line}:{column}: {}", input.name, error.message);
    let snippet = Snippet::source(&input.text).annotation(AnnotationKind::Primary.span(span));
    Failure::Bad(Renderer::styled().render(&[Level::ERROR.primary_title(title).element(snippet)]))
}

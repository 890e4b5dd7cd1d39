//! Messages on standard error.

use std::io::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::Failure;
use super::files::Input;
use crate::api::pragmas::{PragmaInfo, pragmas};
use crate::api::reading::RepairInfo;
use crate::error::{Error, Side, line_and_column};
use crate::ir::Set;
use crate::job::Finished;
use crate::lang::Program;

/// Colours are dropped when standard error is not a terminal.
pub fn say(message: &str) {
    _ = writeln!(anstream::stderr(), "{message}");
}

/// Says what was changed or assumed so that `input` could be read.
pub fn list_repairs(repairs: &[RepairInfo], input: &Input) {
    for repair in repairs.iter() {
        say(&format!("note: {}:{}: {}", input.name, repair.line, repair.message));
    }
}

/// Gives the pipeline that each of a C program's pragmas asks for.
pub fn list_pragmas(program: &Program, input: &Input) {
    for PragmaInfo { line, pipeline, .. } in pragmas(program, &input.text) {
        say(&format!("note: {}:{line}: this pragma asks for `-p '{pipeline}'`", input.name));
    }
}

/// The error, with the place in `input` underlined if it has one.
pub fn describe(error: &Error, input: &Input) -> Failure {
    let Some(span) = error.span.clone() else {
        return Failure::Bad(format!("error: {}", error.message));
    };
    let (line, column) = line_and_column(&input.text, span.start);
    underline(format!("{}:{line}:{column}: {}", input.name, error.message), &input.text, span)
}

/// Likewise, where the fault may be in the pipeline.
pub fn describe_in_job(error: &Error, input: &Input, pipeline: &str) -> Failure {
    match (error.side, error.span.clone()) {
        (Some(Side::Pipeline), Some(span)) => underline(error.message.clone(), pipeline, span),
        _ => describe(error, input),
    }
}

fn underline(title: String, text: &str, span: Range<usize>) -> Failure {
    let snippet = Snippet::source(text).annotation(AnnotationKind::Primary.span(span));
    Failure::Bad(Renderer::styled().render(&[Level::ERROR.primary_title(title).element(snippet)]))
}

/// Tells the user about the loop that they named, and about what was forced.
pub fn verdict(finished: &Finished) -> Result<(), Failure> {
    let (named, mut said) =
        (finished.runs().filter(|(_, run)| run.was_named || run.was_forced), Set::default());
    for note in named.flat_map(|(_, run)| &run.notes).filter(|&note| said.insert(note)) {
        say(&format!("note: {note}"));
    }
    let Some((run, refusal)) = finished.refusal() else { return Ok(()) };
    let despite = if run.was_forced { ", even with --force" } else { "" };
    if let Some(to) = run.if_forced {
        say(&format!("note: --force would {to}, to show what goes wrong"));
    }
    Err(Failure::Negative(format!(
        "refused: {}{despite}: {} [{}]",
        run.transform, refusal.message, refusal.code
    )))
}

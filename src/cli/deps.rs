//! `deps`: dependences, independent loops and strides.

use std::fmt::Write;

use super::Failure;
use super::arguments::Deps;
use super::diagnostics::describe;
use super::progress::watch;
use super::{files, output};
use crate::api::deps::{self, FunctionDependences};
use crate::job::Job;

pub fn deps(arguments: &Deps) -> Result<(), Failure> {
    let input = files::read(&arguments.source.file)?;
    let job = Job {
        source: &input.text,
        function: arguments.function.as_deref(),
        header: arguments.header.as_deref(),
        dump: arguments.source.dump,
        ..Job::default()
    };
    let reply = watch("analysing", |progress| deps::deps(job, progress))
        .map_err(|error| describe(&error, &input))?;
    if arguments.json {
        return output::print(format!("{:#}\n", serde_json::json!(reply)));
    }
    let has_loops =
        |own: &&FunctionDependences| !own.survey.loops.is_empty() || !own.skipped.is_empty();
    let text: String = reply.functions.iter().filter(has_loops).map(listing).collect();
    output::print(if text.is_empty() { "no loops\n" } else { &text })
}

fn listing(FunctionDependences { name, survey, skipped }: &FunctionDependences) -> String {
    let mut text = super::loops::heading(name);
    for nest in skipped {
        _ = writeln!(text, "  loop %{}: not analysed: {}", nest.header, nest.why);
    }
    for own in &survey.loops {
        let verdict =
            own.why.as_ref().map_or("independent".into(), |why| format!("not independent: {why}"));
        _ = writeln!(text, "  loop %{} ({}): {verdict}", own.header, own.name);
    }
    for own in &survey.dependences {
        let carrier = own
            .carried_by
            .as_ref()
            .map_or(String::new(), |header| format!(", carried by %{header}"));
        _ = writeln!(text, "  {} {} → {} {}{carrier}", own.kind, own.from, own.to, own.vector());
        _ = writeln!(text, "    {}", own.evidence());
    }
    for access in &survey.accesses {
        let strides = access
            .strides
            .iter()
            .map(|own| format!("{} in %{}", own.stride.as_deref().unwrap_or("varies"), own.header));
        let verb = if access.writes { "write" } else { "read" };
        _ = writeln!(
            text,
            "  {verb} {}: stride {}",
            access.access,
            Vec::from_iter(strides).join(", ")
        );
    }
    text
}

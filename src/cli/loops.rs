//! `loops`: the loop forest as a table.

use std::fmt::Write;

use super::Failure;
use super::arguments::Loops;
use super::diagnostics::{describe, list_pragmas, list_repairs};
use super::progress::watch;
use super::{files, output};
use crate::api::reading::repairs;
use crate::api::reply::LoopsReply;
use crate::api::results::Status;
use crate::api::survey::{FunctionSurvey, survey};
use crate::job::Job;
use crate::trace::counted;
use crate::transform::Options;

pub fn loops(arguments: &Loops) -> Result<(), Failure> {
    let input = files::read(&arguments.source.file)?;
    let job = Job {
        source: &input.text,
        function: arguments.function.as_deref(),
        dump: arguments.source.dump,
        ..Job::default()
    };
    let explain = |error| describe(&error, &input);
    let finished = job.run(Options::default(), &mut |_| {}).map_err(explain)?;
    list_repairs(&repairs(&finished.program, &input.text), &input);
    list_pragmas(&finished.program, &input);
    let dumps = finished.program.reading.dumps.iter().zip(1..);
    let dumps =
        String::from_iter(dumps.map(|(title, number)| format!("--dump {number}: {title}\n")));
    let functions =
        watch("trying each pass", |progress| survey(finished, progress)).map_err(explain)?;
    if arguments.json {
        return output::print(format!("{:#}\n", serde_json::json!(LoopsReply { functions })));
    }
    let with_cycles = functions.iter().filter(|function_survey| {
        !function_survey.loops.is_empty() || !function_survey.irreducible.is_empty()
    });
    let text: String = with_cycles.map(table).collect();
    output::print(dumps + if text.is_empty() { "no loops\n" } else { &text })
}

fn table(function: &FunctionSurvey) -> String {
    let names = |names: &[String]| {
        if names.is_empty() { "none".into() } else { format!("%{}", names.join(", %")) }
    };
    let mut text = heading(&function.name);
    for surveyed in &function.loops {
        let indent = "  ".repeat(surveyed.depth as usize);
        let (size, latches, exits) = (
            counted(surveyed.blocks.len(), "block"),
            names(&surveyed.latches),
            names(&surveyed.exits),
        );
        let line = surveyed.line.map_or(String::new(), |line| format!("; line {line}"));
        _ = writeln!(
            text,
            "{indent}loop %{}: {size}; latches {latches}; exits {exits}{line}",
            surveyed.header
        );
        let facts = surveyed
            .induction
            .trip_count
            .iter()
            .map(ToString::to_string)
            .chain(
                surveyed.induction.why_uncounted.iter().map(|why| format!("no trip count: {why}")),
            )
            .chain(surveyed.induction.recurrences.iter().map(ToString::to_string));
        for fact in facts {
            _ = writeln!(text, "{indent}  {fact}");
        }
        for pass in &surveyed.passes {
            let verdict = match (&pass.reason, pass.status) {
                (Some(reason), _) => format!("refused: {}", reason.message),
                (None, Status::Applied) if pass.growth > 0 => format!(
                    "applies, and adds about {}",
                    counted(pass.growth as usize, "instruction")
                ),
                (None, Status::Applied) => "applies".into(),
                (None, _) => "nothing to do".into(),
            };
            _ = writeln!(text, "{indent}  - {:<23} {verdict}", pass.transform);
        }
    }
    for cycle in &function.irreducible {
        _ = writeln!(
            text,
            "  irreducible cycle {}: entered at {}",
            names(&cycle.blocks),
            names(&cycle.entries)
        );
    }
    text
}

/// The line above what is said of a function.
pub fn heading(name: &str) -> String {
    match crate::ir::Name::Text(name.into()).demangled() {
        Some(demangled) => format!("@{name} ({demangled})\n"),
        None => format!("@{name}\n"),
    }
}

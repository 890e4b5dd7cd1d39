//! `opt`: transforms a file.

use std::io::IsTerminal;
use std::path::Path;

use super::Failure;
use super::arguments::Opt;
use super::diagnostics::{describe, describe_in_job, list_repairs, say};
use super::files::{self, Input, Pieces, Staged};
use super::progress::watch;
use crate::api::reading::repairs;
use crate::api::results::RunResult;
use crate::ir::{Function, Set};
use crate::job::Finished;
use crate::lang::{Dialect, Encoding, Program, assemble};
use crate::trace::Run;
use crate::transform::Options;

const DOING: &str = "transforming";

pub fn opt(arguments: &Opt) -> Result<(), Failure> {
    let input = files::read(&arguments.target.source.file)?;
    let path = arguments.output.as_deref().unwrap_or(Path::new("-"));
    let (output, results) = transform(arguments, &input, path)?;

    // Both files are ready before either is replaced.
    let output = match output {
        Ok(pieces) => Ok(Staged::of_pieces(path, pieces)?),
        Err(refusal) => Err(refusal),
    };
    if let Some(path) = &arguments.report {
        let report = serde_json::json!({ "results": results });
        Staged::new(path, format!("{report:#}\n"))?.commit()?;
    }
    output?.commit()
}

/// The output or the refusal, and the results if a report is wanted.
type Transformed = (Result<Pieces, Failure>, Vec<RunResult>);

fn transform(arguments: &Opt, input: &Input, path: &Path) -> Result<Transformed, Failure> {
    let job = arguments.target.job(&input.text);
    let options =
        Options { record: false, verify_each: arguments.verify_each, force: arguments.force };
    let results = |function: &Function, runs: &[Run]| {
        let wanted = runs.iter().filter(|_| arguments.report.is_some());
        Vec::from_iter(wanted.map(|run| RunResult::new(function, run)))
    };
    if let Some((text, results)) = watch(DOING, |it| job.stream(options, results, it)) {
        return Ok((
            Ok(text.into_iter().map(Vec::from).collect()),
            results.into_iter().flatten().collect(),
        ));
    }
    let finished = watch(DOING, |it| job.run(options, it))
        .map_err(|it| describe_in_job(&it, input, job.pipeline))?;
    list_repairs(&repairs(&finished.program, &input.text), input);
    let output = match verdict(&finished) {
        Ok(()) => Ok(vec![encoded(&finished.program, input, path)?]),
        Err(refusal) => Err(refusal),
    };
    Ok((output, finished.runs_by_function().flat_map(|(it, runs)| results(it, runs)).collect()))
}

/// SPIR-V leaves in the form that it came in, unless the file's name, or a terminal, asks for the other.
fn encoded(program: &Program, input: &Input, path: &Path) -> Result<Vec<u8>, Failure> {
    let is_binary = match path.extension().and_then(|it| it.to_str()) {
        _ if program.reading.language != Dialect::Spirv => false,
        Some("spv") => true,
        Some("spvasm") => false,
        _ => input.encoding.is_some() && !(path == "-" && std::io::stdout().is_terminal()),
    };
    let text = program.write();
    if !is_binary {
        return Ok(text.into());
    }
    assemble(&text, input.encoding.as_ref().unwrap_or(&Encoding::default())).map_err(|error| {
        describe(&error, &Input { name: "the output".into(), text, encoding: None })
    })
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
    run.if_forced
        .into_iter()
        .for_each(|to| say(&format!("note: --force would {to}, to show what goes wrong")));
    Err(Failure::Negative(format!(
        "refused: {}{despite}: {} [{}]",
        run.transform, refusal.message, refusal.code
    )))
}

//! `opt`: transforms a file.

use std::io::IsTerminal;
use std::path::Path;

use super::Failure;
use super::arguments::Opt;
use super::diagnostics::{describe, describe_in_job, list_pragmas, list_repairs, verdict};
use super::files::{self, Input};
use super::output::{Destination, Pieces, commit_all, would_replace_input};
use super::progress::watch;
use crate::api::reading::repairs;
use crate::api::results::RunResult;
use crate::ir::Function;
use crate::job::{Emit, Finished};
use crate::lang::{Dialect, Encoding, Program, assemble};
use crate::trace::Run;
use crate::transform::Options;

const DOING: &str = "transforming";

pub fn opt(arguments: &Opt) -> Result<(), Failure> {
    let source = &arguments.target.source.file;
    let input = files::read(source)?;
    let path = arguments.output.as_deref().unwrap_or(Path::new("-"));
    let destination = Destination::of(path)?;
    let report = arguments.report.as_deref().map(Destination::of).transpose()?;
    if let Some(report) = &report {
        if report.is_input(source) {
            return Err(would_replace_input("--report", &input.name));
        }
        if report.collides_with(&destination) {
            let message = "error: the output and --report go to one place; give each its own";
            return Err(Failure::Bad(message.into()));
        }
    }
    let is_in_place = arguments.output.is_some() && destination.is_input(source);
    let (output, results) = transform(arguments, &input, path, is_in_place)?;

    let mut staged = Vec::new();
    if let Some(report) = report {
        let json = serde_json::json!({ "results": results });
        staged.push(report.stage(vec![format!("{json:#}\n").into()])?);
    }
    match output {
        Ok(pieces) => {
            staged.insert(0, destination.stage(pieces)?);
            commit_all(staged)
        }
        Err(refusal) => commit_all(staged).and(Err(refusal)),
    }
}

/// Whether the output is a new version of all the input, as that of C or of a log is not.
fn can_stand_for_its_source(program: &Program) -> bool {
    let is_excerpt =
        program.reading.repairs.iter().any(|repair| matches!(repair.code, "dump" | "fence"));
    program.reading.language != Dialect::C && !is_excerpt
}

/// The output or the refusal, and the results if a report is wanted.
type Transformed = (Result<Pieces, Failure>, Vec<RunResult>);

fn transform(
    arguments: &Opt,
    input: &Input,
    path: &Path,
    is_in_place: bool,
) -> Result<Transformed, Failure> {
    let job = arguments.target.job(&input.text);
    let options =
        Options { record: false, verify_each: arguments.verify_each, force: arguments.force };
    let results = |function: &Function, runs: &[Run]| {
        let wanted = runs.iter().filter(|_| arguments.report.is_some());
        Vec::from_iter(wanted.map(|run| RunResult::new(function, run)))
    };
    let is_c_file = path.extension().is_some_and(|extension| extension == "c");
    let emit = arguments.emit.or(is_c_file.then_some(Emit::C));
    if emit != Some(Emit::C)
        && let Some((text, results)) =
            watch(DOING, |progress| job.stream(options, results, progress))
    {
        return Ok((
            Ok(text.into_iter().map(Vec::from).collect()),
            results.into_iter().flatten().collect(),
        ));
    }
    let finished = watch(DOING, |progress| job.run(options, progress))
        .map_err(|error| describe_in_job(&error, input, job.pipeline))?;
    if is_in_place && (emit == Some(Emit::C) || !can_stand_for_its_source(&finished.program)) {
        return Err(would_replace_input("-o", &input.name));
    }
    list_repairs(&repairs(&finished.program, &input.text), input);
    if job.pipeline.is_empty() {
        list_pragmas(&finished.program, input);
    }
    let output = match verdict(&finished) {
        Ok(()) => Ok(vec![encoded(&finished, emit, input, path)?]),
        Err(refusal) => Err(refusal),
    };
    Ok((
        output,
        finished.runs_by_function().flat_map(|(function, runs)| results(function, runs)).collect(),
    ))
}

/// SPIR-V leaves in the form that it came in, unless the file's name, or a terminal, asks for the other.
fn encoded(
    finished: &Finished,
    emit: Option<Emit>,
    input: &Input,
    path: &Path,
) -> Result<Vec<u8>, Failure> {
    let is_binary = match path.extension().and_then(|extension| extension.to_str()) {
        _ if finished.program.reading.language != Dialect::Spirv => false,
        Some("spv") => true,
        Some("spvasm") => false,
        _ => input.encoding.is_some() && !(path == "-" && std::io::stdout().is_terminal()),
    };
    let text = finished.emit(emit).map_err(|error| describe(&error, input))?;
    if !is_binary {
        return Ok(text.into());
    }
    assemble(&text, input.encoding.as_ref().unwrap_or(&Encoding::default())).map_err(|error| {
        describe(&error, &Input { name: "the output".into(), text, encoding: None })
    })
}

//! `mark`: marks a folder of answers to a task, as CSV.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io};

use serde_json::{Value, json};

use super::Failure;
use super::arguments::Mark;
use super::files;
use super::output::{Destination, would_replace_input};
use crate::api::task::{MarkReply, MarkRequest, Task, mark as mark_one};

/// The engine's own limits end nearly every run long before this.
const PATIENCE: Duration = Duration::from_secs(60);
const LARGEST_ANSWER: u64 = 1 << 20;

pub fn mark(arguments: &Mark) -> Result<(), Failure> {
    let bad =
        |name: &str, cause: &dyn std::fmt::Display| Failure::Bad(format!("error: {name}: {cause}"));
    let input = files::read(&arguments.task)?;
    let task: Task = serde_json::from_str(&input.text)
        .map_err(|error| bad(&input.name, &format!("it is no task: {error}")))?;
    let unchanged = MarkRequest { task: task.clone(), answer: None, pipeline: None };
    let goal =
        mark_one(&unchanged, &mut |_| {}).map_err(|error| bad(&input.name, &error.message))?;

    let listing = fs::read_dir(&arguments.folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> =
        listing.map_err(|error: io::Error| bad(&arguments.folder.display().to_string(), &error))?;
    let is_hidden = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    paths.retain(|path: &std::path::PathBuf| {
        !is_hidden(path) && !same_file::is_same_file(path, &arguments.task).unwrap_or(false)
    });
    paths.sort_unstable();
    let destination = Destination::of(&arguments.output)?;
    // Marks from an earlier run may lie among the answers, but no answer may be lost.
    paths.retain(|path| {
        !destination.is_input(path) || path.extension().is_none_or(|extension| extension != "csv")
    });
    if let Some(path) =
        paths.iter().chain([&arguments.task]).find(|path| destination.is_input(path))
    {
        return Err(would_replace_input("-o", &path.display().to_string()));
    }

    let measures = goal.limits.iter().map(|limit| limit.measure.clone());
    let mut rows = vec![Vec::from_iter(
        ["file", "mark"].map(String::from).into_iter().chain(measures).chain(["reason".into()]),
    )];
    rows.extend(paths.iter().map(|path| row(path, marked(&task, path), goal.limits.len())));
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer
            .write_record(row.into_iter().map(as_text))
            .expect("all rows are as long, and go to memory");
    }
    destination.write(writer.into_inner().expect("it goes to memory"))
}

fn row(path: &Path, marked: Result<MarkReply, String>, limits: usize) -> Vec<String> {
    let (mark, counts, reason) = match marked {
        Ok(MarkReply { is_passed, limits, summary, .. }) => (
            if is_passed { "pass" } else { "fail" },
            limits.iter().map(|limit| limit.count.to_string()).collect(),
            summary,
        ),
        Err(reason) => ("unreadable", vec![String::new(); limits], reason),
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy().into();
    [name, mark.into()].into_iter().chain(counts).chain([reason]).collect()
}

/// A spreadsheet would run a cell that begins like a formula.
fn as_text(cell: String) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

fn marked(task: &Task, path: &Path) -> Result<MarkReply, String> {
    let size = fs::metadata(path).ok().filter(fs::Metadata::is_file).ok_or("it is no file")?.len();
    if size > LARGEST_ANSWER {
        return Err("it is larger than 1 MiB".into());
    }
    let answer = files::read(path).map_err(|_| "it cannot be read")?.text;
    // The page saves the passes that the student chose in a first line.
    let first = answer
        .lines()
        .next()
        .and_then(|line| line.trim_start_matches(['/', ';', ' ']).strip_prefix("pipeline:"));
    let request = json!({"api": 1, "op": "mark", "task": task, "pipeline": first.map(str::trim), "answer": answer});
    let reply = in_own_process(&request).map_err(|error| error.to_string())?;
    match &reply["error"] {
        Value::Null => serde_json::from_value(reply).map_err(|error| error.to_string()),
        error => {
            let place = error["line"].as_u64().filter(|_| error["side"] == "after");
            Err(place.map_or(String::new(), |line| format!("line {line}: "))
                + error["message"].as_str().unwrap_or_default())
        }
    }
}

/// So no answer can hold up the others, or take them down with it.
fn in_own_process(request: &Value) -> io::Result<Value> {
    let [mut input, mut output] = [tempfile::tempfile()?, tempfile::tempfile()?];
    writeln!(input, "{request}")?;
    input.rewind()?;
    let mut command = Command::new(std::env::current_exe()?);
    let mut child = command
        .arg("api")
        .stdin(input)
        .stdout(output.try_clone()?)
        .stderr(Stdio::null())
        .spawn()?;
    let start = Instant::now();
    while child.try_wait()?.is_none() {
        if start.elapsed() > PATIENCE {
            child.kill().and(child.wait())?;
            return Err(io::Error::other(format!("it was stopped after {} s", PATIENCE.as_secs())));
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    let mut reply = String::new();
    output.rewind().and(output.read_to_string(&mut reply))?;
    serde_json::from_str(&reply).map_err(|_| io::Error::other("the engine failed on it"))
}

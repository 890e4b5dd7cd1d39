//! The `blame` operation: runs the check along a log, and stops at the first pass that makes a difference.

use serde::Serialize;

use super::check::{self, CheckReply, Verdict};
use super::request::LogRequest;
use crate::error::Result;
use crate::ir::Name;
use crate::lang::log::{Log, Reach, Scope};
use crate::prose::{counted, joined};
use crate::replay::timeline::{Entry, Subject, entries};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BlameReply {
    verdict: Verdict,
    summary: String,
    /// For a difference: the number of the first dump that shows it, its pass, and arguments for `run`.
    dump: Option<usize>,
    pass: Option<String>,
    arguments: Option<Vec<String>>,
}

pub fn blame(request: &LogRequest, progress: &mut dyn FnMut(f64)) -> Result<BlameReply> {
    let log = Log::open(request.source.clone())?;
    let name = Subject::choose(&log, request.function.as_deref())?.name;
    let entries = entries(&log, &name);
    let (mut agreeing, mut doubts, mut earlier) = (Vec::new(), Vec::new(), 0);
    for (index, entry) in entries.iter().enumerate().skip(1) {
        progress(index as f64 / entries.len() as f64);
        if entry.sighting.scope == Scope::Loop {
            continue;
        }
        match compare(&log, &name, [&entries[earlier], entry]) {
            Ok(reply) if reply.verdict == Verdict::Different => {
                return Ok(found(&entries[earlier + 1..=index], reply, log.dumps.len() == 2));
            }
            Ok(reply) if reply.verdict == Verdict::NoDifference => agreeing.push(reply.summary),
            Ok(reply) => doubts.push((&entry.pass, reply.summary)),
            // It has been inlined, and dropped.
            Err(error) if error.code == "unknown-function" && index > 1 => break,
            Err(error) => doubts.push((&entry.pass, format!("inconclusive: {}", error.message))),
        }
        // The next is compared with the last that could be read.
        earlier =
            if log.read(&name, &entry.sighting, Reach::Outline).is_ok() { index } else { earlier };
    }
    let checked =
        format!("no difference from dump to dump, in {}", counted(agreeing.len(), "comparison"));
    let (verdict, summary) = match (&agreeing[..], &doubts[..]) {
        ([], []) => {
            (Verdict::Inconclusive, "inconclusive: there are no two whole dumps to compare".into())
        }
        ([only], []) => (Verdict::NoDifference, only.clone()),
        (_, []) => (Verdict::NoDifference, checked),
        ([], [(_, only)]) => (Verdict::Inconclusive, only.clone()),
        (_, [(pass, first), ..]) => (
            Verdict::Inconclusive,
            format!("{checked}, but {} could not be made. `{pass}` is {first}", doubts.len()),
        ),
    };
    Ok(BlameReply { verdict, summary, dump: None, pass: None, arguments: None })
}

/// `since` are the entries after the last that agreed. All but the last show only a loop.
fn found(since: &[Entry], mut reply: CheckReply, is_of_files: bool) -> BlameReply {
    let mut suspects = Vec::new();
    for pass in since.iter().flat_map(|entry| entry.silent.iter().chain([&entry.pass])) {
        let pass = format!("`{pass}`");
        suspects.extend((!suspects.contains(&pass)).then_some(pass));
    }
    let summary = match &suspects[..] {
        _ if is_of_files => reply.summary.clone(),
        [only] => format!("after {only} it is {}", reply.summary),
        all => format!(
            "after {} it is {}. With `-print-module-scope` the log would tell which of them it was",
            joined(all),
            reply.summary
        ),
    };
    BlameReply {
        verdict: Verdict::Different,
        summary,
        dump: since.last().map(|entry| entry.sighting.dump + 1),
        pass: since.last().map(|entry| entry.pass.clone()),
        arguments: reply.functions.swap_remove(0).counterexample.map(|example| example.arguments),
    }
}

fn compare(log: &Log, name: &Name, entries: [&Entry; 2]) -> Result<CheckReply> {
    let [before, after] = entries.map(|entry| log.read(name, &entry.sighting, Reach::Everything));
    let (programs, function) = ([before?, after?], name.to_string());
    let is_private = programs[0].module.function(name).is_some_and(|function| function.is_private);
    let mut reply =
        check::check(programs, "", &check::Options::usual(Some(&function)), &mut |_| {})?;
    let ([earlier, later], text) =
        (entries.map(|entry| &entry.sighting), log.text(&entries[0].sighting));
    let title = &log.dumps[later.dump].title;
    // A compiler may rely on more than the function's own instructions say.
    if is_private && (title.ends_with("[module]") || title.ends_with(')')) {
        reply.excuse(
            "a pass that sees all callers of a private function may rely on their arguments",
        );
    } else if earlier.scope == Scope::Functions && text.contains("!range") {
        reply.excuse("the dump leaves out the ranges that its loads promise; `-print-module-scope` prints them");
    }
    reply.excuse_overlap(text);
    Ok(reply)
}

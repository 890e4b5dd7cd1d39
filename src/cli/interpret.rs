//! `run` and `check`.

use std::fmt::Write;

use super::Failure;
use super::arguments::{Check, Run};
use super::diagnostics::{describe, list_repairs, say};
use super::progress::watch;
use super::{files, output};
use crate::api::check::{self, Coverage, Verdict};
use crate::api::reading::repairs;
use crate::api::request::{JobRequest, RunRequest};
use crate::api::run::{self, RunStatus};
use crate::error::Error;
use crate::interp::Counts;
use crate::lang::Program;
use crate::trace::counted;

/// How many events or missed blocks are named.
const MOST_NAMED: usize = 8;
const RAISING: &str = "; --steps and --memory raise the limits";

fn is_about_a_limit(message: &str) -> bool {
    message.ends_with(" steps") || message.ends_with(" MiB of memory")
}

pub fn run(arguments: &Run) -> Result<(), Failure> {
    let input = files::read(&arguments.source.file)?;
    let is_main =
        arguments.function.as_deref().is_none_or(|name| name.trim_start_matches('@') == "main");
    let job = JobRequest {
        source: input.text.clone(),
        function: arguments.function.clone(),
        pipeline: None,
        header: None,
        dump: arguments.source.dump,
    };
    let ask = |words| {
        run::run(&RunRequest {
            arrays: None,
            cache: arguments.cache,
            job: job.clone(),
            arguments: Some(words),
            path: None,
            limits: arguments.limits.request(),
        })
    };
    let reply = match ask(arguments.arguments.clone()) {
        // `main` may want `argc` and `argv`. It gets an empty name, and nothing else.
        Err(error)
            if is_main && error.code == "bad-arguments" && arguments.arguments.is_empty() =>
        {
            ask(vec!["1".into(), "ptr[16,null,null]".into()])
        }
        reply => reply,
    };
    let reply = reply.map_err(|error| describe(&error, &input))?;

    list_repairs(&reply.exact.repairs, &input);
    // A closed pipe must not turn undefined behaviour into success.
    let printed = output::print(&reply.exact.output);
    for event in reply.formulas.iter().chain(&reply.events).take(MOST_NAMED) {
        say(&format!("note: `{event}` is unknown, so it was not run and its result was made up"));
    }
    if reply.formulas.len() + reply.events.len() > MOST_NAMED {
        say("note: so were later calls");
    }
    let message = reply.message.unwrap_or_default();
    match (reply.status, reply.result) {
        (RunStatus::Returned, Some(result)) if !is_main => {
            output::print(format!("returned {result}\n"))?
        }
        (RunStatus::Returned, Some(result)) if result != "0" => {
            say(&format!("note: `@main` returned {result}"))
        }
        (RunStatus::Returned, _) => {}
        (RunStatus::Stopped, _) => say(&format!("note: {message}")),
        _ => {
            let message = if is_about_a_limit(&message) { message + RAISING } else { message };
            let line_from = |start: usize| {
                start..start + input.text[start..].lines().next().map_or(0, str::len)
            };
            return Err(describe(
                &Error {
                    span: reply.exact.source_offset.map(line_from),
                    ..Error::new("run", message)
                },
                &input,
            ));
        }
    }
    printed?;
    if let Counts { misses: Some(misses), loads, stores, .. } = reply.counts {
        let [misses, loads, stores] = [(misses, "cache miss"), (loads, "load"), (stores, "store")]
            .map(|(count, noun)| counted(count as usize, noun));
        output::print(format!("{misses} in {loads} and {stores}\n"))?;
    }
    Ok(())
}

pub fn check(arguments: &Check) -> Result<(), Failure> {
    let inputs = [files::read(&arguments.before)?, files::read(&arguments.after)?];
    let [before, after] = inputs.each_ref().map(|input| {
        let program = Program::read(&input.text, None).map_err(|error| describe(&error, input))?;
        list_repairs(&repairs(&program, &input.text), input);
        Ok(program)
    });
    let programs = [before?, after?];
    let options = check::Options {
        arguments: None,
        among: None,
        function: arguments.function.as_deref(),
        seed: arguments.seed,
        inputs: arguments.inputs,
        limits: arguments.limits.request(),
    };
    let reply =
        watch("comparing", |progress| check::check(programs, &inputs[1].text, &options, progress));
    let reply = reply.map_err(|error| describe(&error, &inputs[0]))?;

    let mut text = String::new();
    for function in &reply.functions {
        _ = writeln!(text, "@{}: {}", function.name, function.summary);
        _ = match &function.counterexample {
            Some(example) => writeln!(
                text,
                "  arguments:{}",
                example.arguments.iter().map(|word| format!(" '{word}'")).collect::<String>()
            ),
            None if function.coverage.after.is_empty() => Ok(()),
            None => writeln!(
                text,
                "  blocks covered: before {}, after {}",
                coverage(&function.coverage.before),
                coverage(&function.coverage.after)
            ),
        };
    }
    if reply.functions.len() > 1 {
        _ = writeln!(text, "{}", reply.summary);
    }
    // The verdict is in the exit status, which a closed pipe must not turn into success.
    let printed = output::print(text);
    match reply.verdict {
        Verdict::NoDifference => printed,
        Verdict::Different => Err(Failure::Negative("the two versions differ".into())),
        Verdict::Inconclusive => {
            let is_limited = reply.functions.iter().any(|check| is_about_a_limit(&check.summary));
            Err(Failure::Bad(format!(
                "the check is inconclusive{}",
                if is_limited { RAISING } else { "" }
            )))
        }
    }
}

fn coverage(Coverage { covered, missed }: &Coverage) -> String {
    let named: Vec<String> =
        missed.iter().take(MOST_NAMED).map(|name| format!("%{name}")).collect();
    let rest = if missed.len() > MOST_NAMED { ", …" } else { "" };
    let missing = if missed.is_empty() {
        String::new()
    } else {
        format!(" (not {}{rest})", named.join(", "))
    };
    format!("{covered} of {}{missing}", covered + missed.len())
}

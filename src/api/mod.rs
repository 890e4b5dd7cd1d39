//! The JSON API: one request in, one reply out. docs/api.md describes each operation.

mod binary;
pub(crate) mod blame;
pub(crate) mod check;
mod code;
mod costs;
pub(crate) mod deps;
pub(crate) mod diff;
mod figure;
mod locality;
pub(crate) mod passes;
pub(crate) mod pragmas;
pub(crate) mod reading;
pub(crate) mod recording;
pub(crate) mod replay;
pub(crate) mod reply;
pub(crate) mod request;
pub(crate) mod results;
pub(crate) mod run;
mod slide;
mod step;
pub(crate) mod survey;
pub(crate) mod task;
mod traces;
#[cfg(test)]
mod typescript;
#[cfg(target_arch = "wasm32")]
mod wasm;

use serde::Serialize;

use crate::error::{Error, Result, Side};
use crate::job::Job;
use crate::job::follow::follow;
use crate::lang::Program;
use crate::transform::Options;
use passes::{PassesReply, PipelineReply};
use reading::repairs;
use recording::Moment;
use reply::{ErrorReply, FunctionsReply, LoopsReply, OptReply};
use request::{Envelope, Request};
use traces::Traces;

const VERSION: u32 = 1;
/// In bytes. A request is held several times over while it is read.
pub(crate) const LONGEST_REQUEST: usize = 1 << 28;

/// Answers JSON requests, and keeps the latest traces so that their steps can be fetched one by one.
///
/// ```
/// let reply = loopscope::Engine::new().call(r#"{"api": 1, "op": "passes"}"#);
/// assert!(reply.starts_with(r#"{"ok":true"#) && reply.contains("peel"));
/// ```
#[derive(Default)]
pub struct Engine {
    traces: Traces,
}

#[derive(Serialize)]
struct Reply<T> {
    ok: bool,
    #[serde(flatten)]
    body: T,
}

fn to_json(ok: bool, body: impl Serialize) -> String {
    serde_json::to_string(&Reply { ok, body })
        .expect("replies hold only strings, numbers and lists")
}

impl Engine {
    /// An engine that holds no traces yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Answers one request. A bad request gets a reply with `"ok": false`.
    pub fn call(&mut self, request: &str) -> String {
        self.call_with_progress(request, &mut |_| {})
    }

    pub(crate) fn call_with_progress(
        &mut self,
        request: &str,
        progress: &mut dyn FnMut(f64),
    ) -> String {
        match parse(request) {
            Ok(request) => self
                .answer(&request, progress)
                .unwrap_or_else(|error| failure(&error, request.source(error.side))),
            Err(error) => failure(&error, ""),
        }
    }

    fn answer(&mut self, request: &Request, progress: &mut dyn FnMut(f64)) -> Result<String> {
        Ok(match request {
            Request::Passes => to_json(true, PassesReply::new()),
            Request::Pipeline { pipeline } => to_json(true, PipelineReply::new(pipeline)),
            Request::Functions(job) => to_json(
                true,
                FunctionsReply::new(&job.as_job().run(Options::default(), progress)?, job.as_job()),
            ),
            Request::Loops(job) => {
                let finished = job.as_job().run(Options::default(), &mut |_| {})?;
                to_json(true, LoopsReply { functions: survey::survey(finished, progress)? })
            }
            Request::Run(asked) => to_json(true, run::run(asked)?),
            Request::Costs(asked) => to_json(
                true,
                costs::costs(asked.job.as_job(), asked.arguments.as_deref(), asked.cache)?,
            ),
            Request::Deps(job) => to_json(true, deps::deps(job.as_job(), progress)?),
            Request::Check(asked) => {
                let read = |side, source, dump| {
                    Program::read(source, dump).map_err(|error| Error { side: Some(side), ..error })
                };
                let programs = [
                    read(Side::Before, &asked.before, asked.dump)?,
                    read(Side::After, &asked.after, None)?,
                ];
                let options = check::Options {
                    function: asked.function.as_deref(),
                    among: None,
                    seed: asked.seed.unwrap_or(0).into(),
                    inputs: asked.inputs.unwrap_or(check::USUAL_INPUTS),
                    limits: asked.limits,
                    arguments: asked.arguments.as_deref(),
                };
                to_json(true, check::check(programs, &asked.after, &options, progress)?)
            }
            Request::Follow(asked) => {
                let lowered = |side, source| {
                    let job = Job { source, dump: asked.dump, ..Job::default() };
                    let program = job.read().or_else(|_| Job { dump: None, ..job }.read());
                    let finished = program
                        .and_then(|program| job.run_on(program, Options::default(), &mut |_| {}));
                    finished
                        .map(|finished| finished.program)
                        .map_err(|error| Error { side: Some(side), ..error })
                };
                let programs =
                    [&lowered(Side::Before, &asked.before)?, &lowered(Side::After, &asked.after)?];
                to_json(true, follow(programs, asked.function.as_deref(), &asked.names))
            }
            Request::Opt(asked) => {
                let options =
                    Options { verify_each: asked.verify_each == Some(true), ..Options::default() };
                let finished = asked.job.as_job().run(options, progress)?;
                to_json(
                    true,
                    OptReply {
                        results: results::results(&finished),
                        output: finished.emit(asked.emit)?,
                        repairs: repairs(&finished.program, &asked.job.source),
                    },
                )
            }
            Request::Assemble { source } => to_json(true, binary::assemble(source)?),
            Request::Disassemble { binary } => to_json(true, binary::disassemble(binary)?),
            Request::Trace(job) => to_json(true, self.traces.record(job, progress)?),
            Request::Replay(log) => to_json(true, self.traces.replay(log, progress)?),
            Request::Mark(asked) => to_json(true, task::mark(asked, progress)?),
            Request::Blame(log) => to_json(true, blame::blame(log, progress)?),
            Request::Diff(asked) => {
                let texts = [asked.before.as_str(), &asked.after];
                to_json(true, diff::diff(texts, asked.function.as_deref(), progress)?)
            }
            Request::Step(asked) => to_json(true, self.traces.get(&asked.trace)?.describe(asked)?),
            Request::Questions { trace, step } => {
                let (recording, step) = self.traces.get(trace)?.at(Some(*step))?;
                to_json(true, step::ask(recording, step.unwrap_or(0))?)
            }
            Request::Code { trace, step } => {
                let (recording, step) = self.traces.get(trace)?.at(*step)?;
                to_json(true, recording.code(step)?)
            }
            Request::Picture(asked) => {
                let (recording, step) = self.traces.get(&asked.trace)?.at(asked.moment().step)?;
                to_json(true, recording.picture(Moment { step, ..asked.moment() }, &asked.style())?)
            }
            Request::Export(asked) => {
                let text = self.traces.get(&asked.picture.trace)?.export(asked)?;
                to_json(true, reply::ExportReply { text })
            }
        })
    }
}

fn parse(request: &str) -> Result<Request> {
    if request.len() > LONGEST_REQUEST {
        return Err(Error::new("too-large", "the request is longer than the limit of 256 MiB"));
    }
    let bad = |error: serde_json::Error| {
        Error::new("bad-request", format!("the request is not understood: {error}"))
    };
    match serde_json::from_str::<Envelope>(request).map_err(bad)?.api {
        VERSION => serde_json::from_str(request).map_err(bad),
        other => Err(Error::new(
            "bad-version",
            format!("this engine speaks `\"api\": {VERSION}`, not {other}"),
        )),
    }
}

fn failure(error: &Error, source: &str) -> String {
    to_json(false, ErrorReply::new(error, source))
}

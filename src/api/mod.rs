//! The JSON API: one request in, one reply out. docs/api.md describes each operation.

mod binary;
pub(crate) mod check;
mod code;
mod costs;
pub(crate) mod deps;
mod figure;
mod locality;
pub(crate) mod passes;
pub(crate) mod pragmas;
pub(crate) mod reading;
pub(crate) mod recording;
pub(crate) mod reply;
pub(crate) mod request;
pub(crate) mod results;
pub(crate) mod run;
mod slide;
mod step;
pub(crate) mod survey;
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
use recording::{Moment, Recording};
use reply::{ErrorReply, FunctionsReply, LoopsReply, OptReply};
use request::{Envelope, JobRequest, Request};
use results::TraceReply;

const VERSION: u32 = 1;
const TRACES_KEPT: usize = 8;

/// Answers JSON requests, and keeps the latest traces so that their steps can be fetched one by one.
///
/// ```
/// let reply = loopscope::Engine::new().call(r#"{"api": 1, "op": "passes"}"#);
/// assert!(reply.starts_with(r#"{"ok":true"#) && reply.contains("peel"));
/// ```
#[derive(Default)]
pub struct Engine {
    /// Most recently used first.
    traces: Vec<(String, Recording)>,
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
            Request::Deps(job) => to_json(true, deps::deps(job.as_job())?),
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
            Request::Trace(job) => to_json(true, self.trace(job, progress)?),
            Request::Step(asked) => {
                to_json(true, step::describe(self.recording(&asked.trace)?, asked)?)
            }
            Request::Questions { trace, step } => {
                to_json(true, step::ask(self.recording(trace)?, *step)?)
            }
            Request::Code { trace, step } => to_json(true, self.recording(trace)?.code(*step)?),
            Request::Picture(asked) => to_json(
                true,
                self.recording(&asked.trace)?.picture(asked.moment(), &asked.style())?,
            ),
            Request::Export(asked) => {
                let recording = self.recording(&asked.picture.trace)?;
                let (moment, style) = (asked.picture.moment(), asked.picture.style());
                let moment = Moment { is_exercise: asked.exercise == Some(true), ..moment };
                let text = recording.export(
                    moment,
                    &style,
                    asked.format,
                    asked.theme.unwrap_or_default(),
                )?;
                to_json(true, reply::ExportReply { text })
            }
        })
    }

    fn trace(&mut self, job: &JobRequest, progress: &mut dyn FnMut(f64)) -> Result<TraceReply> {
        let recording = Recording::new(&job.as_job(), progress)?;
        let id = trace_id(job);
        let reply = TraceReply::new(id.clone(), &recording.finished);
        self.traces.retain(|(other, _)| *other != id);
        self.traces.truncate(TRACES_KEPT - 1);
        self.traces.insert(0, (id, recording));
        Ok(reply)
    }

    fn recording(&mut self, id: &str) -> Result<&mut Recording> {
        let missing =
            || Error::new("unknown-trace", "the engine does not hold this trace; ask for it again");
        let index = self.traces.iter().position(|(other, _)| other == id).ok_or_else(missing)?;
        self.traces[..=index].rotate_right(1);
        Ok(&mut self.traces[0].1)
    }
}

/// Depends on the job alone, so that a restarted engine gives a trace the id that it had.
fn trace_id(job: &JobRequest) -> String {
    let bytes = serde_json::to_vec(job).expect("a job holds only strings");
    let fnv1a = bytes.into_iter().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{fnv1a:016x}")
}

fn parse(request: &str) -> Result<Request> {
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

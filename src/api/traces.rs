//! The traces that an engine keeps, so that their steps can be fetched one by one.

use super::recording::{Moment, Recording};
use super::replay::{ReplayReply, Replaying};
use super::request::{ExportRequest, Format, JobRequest, LogRequest, StepRequest};
use super::results::TraceReply;
use super::step::{self, StepReply};
use crate::error::{Error, Result};

const TRACES_KEPT: usize = 8;

pub enum Trace {
    Own(Box<Recording>),
    /// Of another compiler.
    Replayed(Box<Replaying>),
}

/// Most recently used first.
#[derive(Default)]
pub struct Traces(Vec<(String, Trace)>);

impl Traces {
    pub fn record(
        &mut self,
        job: &JobRequest,
        progress: &mut dyn FnMut(f64),
    ) -> Result<TraceReply> {
        let recording = Recording::new(&job.as_job(), progress)?;
        let id = id_of(&[&serde_json::to_string(job).expect("a job holds only strings")]);
        let reply = TraceReply::new(id.clone(), &recording.finished);
        self.keep(id, Trace::Own(recording.into()));
        Ok(reply)
    }

    pub fn replay(
        &mut self,
        log: &LogRequest,
        progress: &mut dyn FnMut(f64),
    ) -> Result<ReplayReply> {
        let mut replaying = Replaying::open(log.source.clone(), log.function.as_deref(), progress)?;
        let id = id_of(&[&replaying.replay.subject.name.to_string(), &log.source]);
        let reply = replaying.reply(id.clone())?;
        // A log can be very large, so two traces never hold the same.
        self.0.retain(|(_, trace)| !matches!(trace, Trace::Replayed(other) if other.replay.log.source().len() > 1 << 20 && other.replay.log.source() == log.source));
        self.keep(id, Trace::Replayed(replaying.into()));
        Ok(reply)
    }

    fn keep(&mut self, id: String, trace: Trace) {
        self.0.retain(|(other, _)| *other != id);
        self.0.truncate(TRACES_KEPT - 1);
        self.0.insert(0, (id, trace));
    }

    pub fn get(&mut self, id: &str) -> Result<&mut Trace> {
        let missing =
            || Error::new("unknown-trace", "the engine does not hold this trace; ask for it again");
        let index = self.0.iter().position(|(other, _)| other == id).ok_or_else(missing)?;
        self.0[..=index].rotate_right(1);
        Ok(&mut self.0[0].1)
    }
}

/// Depends on the request alone, so that a restarted engine gives a trace the id that it had.
fn id_of(texts: &[&str]) -> String {
    let bytes = texts.iter().flat_map(|text| text.bytes());
    let fnv1a = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{fnv1a:016x}")
}

impl Trace {
    /// The recording that holds a step, and the step's place there. None is the input.
    pub fn at(&mut self, step: Option<usize>) -> Result<(&mut Recording, Option<usize>)> {
        match self {
            Self::Own(recording) => Ok((recording, step)),
            Self::Replayed(replaying) => Ok((replaying.recording(step)?, step.map(|_| 0))),
        }
    }

    pub fn describe(&mut self, asked: &StepRequest) -> Result<StepReply> {
        let (recording, step) = self.at(Some(asked.step))?;
        let mut reply = step::describe(recording, step.unwrap_or(0), asked)?;
        if let Self::Replayed(replaying) = self {
            reply.replayed = Some(replaying.replayed(asked.step));
        }
        Ok(reply)
    }

    pub fn export(&mut self, asked: &ExportRequest) -> Result<String> {
        let moment = Moment { is_exercise: asked.exercise == Some(true), ..asked.picture.moment() };
        match (&mut *self, asked.format) {
            (Self::Replayed(replaying), Format::Input) => replaying.input(moment.step),
            (Self::Replayed(replaying), Format::C) => replaying.file_as_c(moment.step),
            _ => {
                let (recording, step) = self.at(moment.step)?;
                let theme = asked.theme.unwrap_or_default();
                recording.export(
                    Moment { step, ..moment },
                    &asked.picture.style(),
                    asked.format,
                    theme,
                )
            }
        }
    }
}

//! The `replay` operation: a compiler's log as a trace.

use serde::Serialize;

use super::recording::{Recording, Setting};
use super::reply::FunctionInfo;
use super::results::{StepInfo, TraceReply, TracedRun};
use crate::error::{Error, Result, line_and_column};
use crate::ir::{Mark, Name};
use crate::job::{Emit, Finished, FunctionRuns, Job};
use crate::lang::Dialect;
use crate::lang::log::{Log, Scope};
use crate::replay::{REPLAY, Replay, Version};
use crate::trace::{Chapter, Label, Run, Step, counted};

/// Enough to step back and forth, with the steps on either side fetched ahead.
const STEPS_KEPT: usize = 5;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ReplayReply {
    #[serde(flatten)]
    trace: TraceReply,
    language: Dialect,
    /// The one that is replayed, as it came.
    function: FunctionInfo,
    /// All that the log shows.
    functions: Vec<LoggedFunction>,
    dump_count: usize,
    /// What could not be read, in sentences.
    faults: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct LoggedFunction {
    name: String,
    demangled: Option<String>,
    seems_to_loop: bool,
}

/// What is known of one pass of another compiler.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Replayed {
    /// The number of its dump, from 1.
    dump: usize,
    /// In a long log, a step is compared only when it is asked for. Until then this is null.
    explanation: Option<String>,
    changes_loop: bool,
    /// A pipeline that does the like to what `export` gives as the step's `input`.
    ours: Option<String>,
    /// That input is the very one that the pass was given, and not an earlier one.
    is_own_input: bool,
}

pub struct Replaying {
    pub replay: Replay,
    /// Most recently used first.
    recordings: Vec<(Option<usize>, Recording)>,
}

fn recording_of(Version { program, index }: Version, runs: Vec<Run>) -> Recording {
    let start =
        runs.first().map_or(program.module.functions[index].mark(), |run| run.steps[0].edits.start);
    let finished = Finished { program, functions: vec![FunctionRuns { index, runs, start }] };
    Recording::of(finished, &Job::default())
}

impl Replaying {
    pub fn open(
        source: String,
        function: Option<&str>,
        progress: &mut dyn FnMut(f64),
    ) -> Result<Self> {
        Ok(Self {
            replay: Replay::open(Log::open(source)?, function, progress)?,
            recordings: Vec::new(),
        })
    }

    /// None is the input, which is entry 0.
    fn entry_of(&self, step: Option<usize>) -> Result<usize> {
        let stops = &self.replay.stops;
        let missing = || {
            Error::new(
                "unknown-step",
                format!("there is no such step: the trace has {}", stops.len()),
            )
        };
        step.map_or(Ok(0), |step| stops.get(step).map(|stop| stop.entry).ok_or_else(missing))
    }

    /// It holds that one step.
    pub fn recording(&mut self, step: Option<usize>) -> Result<&mut Recording> {
        let recording = match self.recordings.iter().position(|(other, _)| *other == step) {
            Some(index) => self.recordings.remove(index).1,
            // A later request does not hold the log, so a place in that would mean nothing.
            None => self.record(step).map_err(|error| Error {
                message: self.told(&error),
                span: None,
                ..error
            })?,
        };
        self.recordings.truncate(STEPS_KEPT - 1);
        self.recordings.insert(0, (step, recording));
        Ok(&mut self.recordings[0].1)
    }

    fn record(&mut self, step: Option<usize>) -> Result<Recording> {
        let entry = self.entry_of(step)?;
        let earlier = recording_of(
            Version::clone(&*self.replay.version(entry.saturating_sub(1))?),
            Vec::new(),
        );
        let Some(step) = step else { return Ok(earlier) };
        let (change, summary) = self.replay.compare(entry)?;
        self.replay.stops[step].summary = Some(summary);
        let mut recording = recording_of(change.after, vec![Run::replayed(change.step)]);
        recording.setting =
            Some(Setting { earlier: earlier.into(), place: [step + 1, self.replay.stops.len()] });
        Ok(recording)
    }

    fn told(&self, error: &Error) -> String {
        match &error.span {
            Some(span) => format!(
                "at line {}, {}",
                line_and_column(self.replay.log.source(), span.start).0,
                error.message
            ),
            None => error.message.clone(),
        }
    }

    pub fn replayed(&self, step: usize) -> Replayed {
        let (replay, stop) = (&self.replay, &self.replay.stops[step]);
        let (entry, summary) = (&replay.entries[stop.entry], stop.summary.as_ref());
        Replayed {
            dump: entry.sighting.dump + 1,
            explanation: summary.map(|summary| summary.explanation.clone()),
            changes_loop: summary
                .map_or(entry.pass.to_lowercase().contains("loop"), |summary| summary.is_to_a_loop),
            ours: summary.and_then(|summary| summary.ours.clone()),
            is_own_input: replay.input_of(stop.entry).1,
        }
    }

    pub fn input(&self, step: Option<usize>) -> Result<String> {
        let entry = self.replay.input_of(self.entry_of(step)?.max(1)).0;
        Ok(self.replay.log.program_text(&entry.sighting))
    }

    pub fn file_as_c(&self, step: Option<usize>) -> Result<String> {
        let sighting = &self.replay.entries[self.entry_of(step)?].sighting;
        if sighting.scope == Scope::Loop {
            return Err(Error::new("fragment", "the log shows only a part of the function here"));
        }
        let job = Job { source: &self.replay.log.program_text(sighting), ..Job::default() };
        job.run(Default::default(), &mut |_| {})?.emit(Some(Emit::C))
    }

    pub fn reply(&mut self, id: String) -> Result<ReplayReply> {
        let input = self.replay.version(0)?;
        let replay = &self.replay;
        let (mut steps, mut results) = (Vec::new(), Vec::new());
        for (index, stop) in replay.stops.iter().enumerate() {
            let text = stop.summary.as_ref().map_or(
                "The log is long, so this step is compared when it is opened.",
                |summary| &summary.explanation,
            );
            let step = Step {
                phase: &REPLAY,
                chapter: Chapter::Own,
                edits: Mark::default()..Mark::default(),
                title: replay.title(stop.entry),
                narration: text.to_string().into(),
                parts: Vec::new(),
            };
            let name = replay.entries[stop.entry].label.clone();
            let label = Label {
                name,
                stored_number: Some(index + 1),
                chapter: Chapter::Own,
                is_refusal: false,
                has_edits: true,
            };
            let mut info = StepInfo::new(&step, label, index);
            info.replayed = Some(self.replayed(index));
            steps.push(info);
            results.push(TracedRun::new(input.function(), &Run::replayed(step), Some(index)));
        }
        let first_to_loop = (0..steps.len()).find(|&step| self.replayed(step).changes_loop);
        let last = replay.input_of(replay.entries.len()).0;
        let choice = |(name, seems_to_loop): &(Name, bool)| LoggedFunction {
            name: name.to_string(),
            demangled: name.demangled(),
            seems_to_loop: *seems_to_loop,
        };
        Ok(ReplayReply {
            trace: TraceReply {
                trace: id,
                openings: vec![first_to_loop.or(steps.first().map(|_| 0))],
                steps,
                results,
                output: replay.log.program_text(&last.sighting),
            },
            language: input.program.reading.language,
            function: FunctionInfo::new(input.function()),
            functions: replay.subject.choices.iter().map(choice).collect(),
            dump_count: replay.log.dumps.len(),
            faults: self.faults(),
        })
    }

    fn faults(&self) -> Vec<String> {
        const MOST_TOLD: usize = 3;
        let faults = &self.replay.faults;
        let told = faults
            .iter()
            .take(MOST_TOLD)
            .map(|(number, error)| format!("Dump {number} is left out: {}.", self.told(error)));
        let rest = faults.len().checked_sub(MOST_TOLD).filter(|&rest| rest > 0);
        told.chain(rest.map(|rest| {
            format!("So {} {}.", if rest == 1 { "is" } else { "are" }, counted(rest, "other"))
        }))
        .collect()
    }
}

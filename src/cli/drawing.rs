//! Records a job and draws one of its steps, for `render` and `mdbook`.

use super::Failure;
use super::diagnostics::{describe_in_job, list_repairs};
use super::files::Input;
use super::progress::watch;
use crate::api::reading::repairs;
use crate::api::recording::{Moment, Recording};
use crate::api::request::Format;
use crate::job::Job;
use crate::view::{Detail, Style, Theme};

pub struct Drawing {
    pub moment: Moment,
    pub detail: Detail,
    pub theme: Theme,
    pub format: Format,
}

impl Drawing {
    pub fn draw(&self, recording: &mut Recording, input: &Input) -> Result<String, Failure> {
        let style = Style { detail: self.detail, ..Style::default() };
        let text = recording.export(self.moment, &style, self.format, self.theme);
        text.map_err(|error| describe_in_job(&error, input, ""))
    }
}

/// Where an embed begins if it names no step.
pub fn opening(recording: &Recording, is_exercise: bool) -> Option<usize> {
    recording.finished.openings(is_exercise).into_iter().flatten().next()
}

pub fn named(recording: &Recording, name: &str, input: &Input) -> Result<Option<usize>, Failure> {
    recording.step_named(name).map_err(|error| describe_in_job(&error, input, ""))
}

/// As an embed's `step` attribute.
pub fn name_of(recording: &Recording, step: Option<usize>) -> String {
    step.map_or("0".into(), |step| recording.labels().swap_remove(step).name)
}

pub fn record(job: &Job, input: &Input) -> Result<Recording, Failure> {
    let recording = watch("transforming", |progress| Recording::new(job, progress))
        .map_err(|error| describe_in_job(&error, input, job.pipeline))?;
    list_repairs(&repairs(&recording.finished.program, &input.text), input);
    Ok(recording)
}

/// An embed shows one function, so its picture and its steps must be that function's.
pub fn embedded_function(job: &Job, input: &Input) -> Result<String, Failure> {
    if let Some(name) = job.function {
        return Ok(name.into());
    }
    Recording::new(&Job { pipeline: "", ..*job }, &mut |_| {})
        .and_then(|recording| recording.shown_function())
        .map_err(|error| describe_in_job(&error, input, ""))
}

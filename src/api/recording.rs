//! A finished job whose steps can be visited in any order.

use super::costs::costs;
use super::request::{Format, JobRequest};
use crate::error::{Error, Result};
use crate::ir::{DataLayout, Environment, Function, Language, Map, Mark};
use crate::job::{Finished, Job};
use crate::trace::{Exhibit, Step};
use crate::transform::{Options, split_pipeline};
use crate::view::{self, Frame, Picture, Style, Theme, Viewer};

pub struct Recording {
    pub finished: Finished,
    job: JobRequest,
    /// For each step of the trace: its function's place in the job, its run, and its place there.
    steps: Vec<[usize; 3]>,
    viewers: Map<usize, Viewer>,
    /// For one step of a replay.
    pub(super) setting: Option<Setting>,
}

/// Where a step of another compiler stands.
pub(super) struct Setting {
    /// The version before it, which has other names.
    pub earlier: Box<Recording>,
    /// Its number, and how many there are.
    pub place: [usize; 2],
}

#[derive(Clone, Copy, Default)]
pub struct Moment {
    /// None is the input.
    pub step: Option<usize>,
    pub part: Option<usize>,
    /// Mark no changes.
    pub is_plain: bool,
    /// Go back to the input, and take from `step` only which loop matters.
    pub is_input: bool,
    /// A figure asks the step's questions, if it has any, and does not show it.
    pub is_exercise: bool,
}

/// A function as it was at one moment.
pub struct Visit<'a> {
    /// The function's place in the module.
    pub index: usize,
    pub function: &'a mut Function,
    pub language: &'a dyn Language,
    pub frame: Frame<'a>,
    /// The state that counts as the input. For C that is after lowering, once lowering is done.
    pub input: Mark,
    pub layout: &'a DataLayout,
    viewer: &'a mut Viewer,
}

impl Recording {
    pub fn new(job: &Job, progress: &mut dyn FnMut(f64)) -> Result<Self> {
        let finished = job.run(Options { record: true, ..Options::default() }, progress)?;
        Ok(Self::of(finished, job))
    }

    pub(super) fn of(finished: Finished, job: &Job) -> Self {
        let mut steps = Vec::new();
        for (function, visited) in finished.functions.iter().enumerate() {
            for (index, run) in visited.runs.iter().enumerate() {
                steps.extend((0..run.steps.len()).map(|step| [function, index, step]));
            }
        }
        Self { finished, job: job.into(), steps, viewers: Map::default(), setting: None }
    }

    /// `name` is a number from 1, `last`, a phase or a step's own name. 0 is the input, which is no step.
    #[cfg(feature = "cli")]
    pub fn step_named(&self, name: &str) -> Result<Option<usize>> {
        let number = if name == "last" { Ok(self.steps.len()) } else { name.parse() };
        if let Ok(number) = number {
            return Ok(number.checked_sub(1));
        }
        if let Some(step) = self.labels().iter().position(|label| label.name == name) {
            return Ok(Some(step));
        }
        let phases =
            || self.finished.runs().flat_map(|(_, run)| &run.steps).map(|step| step.phase.id);
        let unknown = || {
            let mut known = Vec::new();
            for phase in phases() {
                known.extend(Some(phase).filter(|new| !known.contains(new)));
            }
            let known = String::from_iter(known.iter().map(|phase| format!(", `{phase}`")));
            Error::new(
                "unknown-step",
                format!("no step is `{name}`; give a number or one of `last`{known}"),
            )
        };
        phases().position(|phase| phase == name).map(Some).ok_or_else(unknown)
    }

    #[cfg(feature = "cli")]
    pub fn labels(&self) -> Vec<crate::trace::Label> {
        crate::trace::labels(self.finished.runs())
    }

    pub fn step_count(&self) -> usize {
        self.steps.len()
    }

    pub fn visit(&mut self, moment: Moment) -> Result<Visit<'_>> {
        if moment.is_input
            && let Some(ref mut setting) = self.setting
        {
            return setting.earlier.visit(Moment::default());
        }
        let place = self.steps.get(moment.step.unwrap_or(0)).copied();
        if moment.step.is_some() && place.is_none() {
            return Err(Error::new(
                "unknown-step",
                format!("there is no such step: the trace has {}", self.steps.len()),
            ));
        }
        let chosen =
            place.map_or_else(|| self.most_telling_function(), |[function, ..]| Ok(function))?;
        let Finished { program, functions } = &mut self.finished;
        let step = place.map(|[_, run, step]| (&functions[chosen].runs[run], step));
        let start = functions[chosen].start;
        let input = step
            .filter(|_| moment.step.is_some())
            .map_or(start, |(run, index)| start.min(run.steps[index].edits.start));
        let (edits, narration) = match (
            step.map(|(run, index)| &run.steps[index]),
            moment.step.filter(|_| !moment.is_input),
            moment.part,
        ) {
            (Some(step), Some(_), None) => (step.edits.clone(), Some(&step.narration)),
            (Some(step), Some(_), Some(part)) => {
                let missing = || {
                    Error::new(
                        "unknown-step",
                        format!("there is no such part: the step has {}", step.parts.len()),
                    )
                };
                step.parts
                    .get(part)
                    .map(|part| (part.edits.clone(), Some(&part.narration)))
                    .ok_or_else(missing)?
            }
            _ => (input..input, None),
        };
        let frame = match moment.is_plain {
            true => Frame { edits: edits.end..edits.end, narration: None, step },
            false => Frame { edits, narration, step },
        };
        let (function, Environment { layout, .. }) = program.module.open(functions[chosen].index);
        function.seek(frame.edits.end);
        Ok(Visit {
            index: functions[chosen].index,
            function,
            language: &*program.syntax,
            frame,
            input,
            layout,
            viewer: self.viewers.entry(chosen).or_default(),
        })
    }

    /// The steps up to and including `last` that are about its function.
    pub fn steps_of_function_until(&self, last: Option<usize>) -> Vec<&Step> {
        let places = &self.steps[..last.map_or(0, |last| last + 1)];
        let own = places.iter().filter(|place| place[0] == places[places.len() - 1][0]);
        own.map(|&[function, run, step]| &self.finished.functions[function].runs[run].steps[step])
            .collect()
    }

    /// With no steps to go by: the first function that has a loop, or else the first.
    #[cfg(feature = "cli")]
    pub fn shown_function(&self) -> Result<String> {
        let index = self.finished.functions[self.most_telling_function()?].index;
        Ok(self.finished.program.module.functions[index].name.to_string())
    }

    fn most_telling_function(&self) -> Result<usize> {
        let has_loop = |function: &Function| {
            let loops = crate::analysis::Analyses::compute(function).loops;
            function.blocks().any(|block| loops.headed_by(block).is_some())
        };
        match self.finished.functions.len() {
            0 => Err(Error::new("unknown-function", "the input defines no function")),
            1 => Ok(0),
            _ => Ok(self
                .finished
                .runs_by_function()
                .position(|(function, _)| has_loop(function))
                .unwrap_or(0)),
        }
    }

    /// The step's exhibit, with its costs as a table.
    pub(super) fn measured_exhibit(&mut self, moment: Moment) -> Result<Option<Exhibit>> {
        let Visit { function, frame, .. } = self.visit(moment)?;
        let (Some(Exhibit::Costs), Some((run, _))) = (frame.exhibit(), frame.step) else {
            return Ok(frame.exhibit().cloned());
        };
        let (name, count) = (function.name.to_string(), run.pass + 1);
        let job = self.job.as_job();
        let passes = Vec::from_iter(split_pipeline(job.pipeline).take(count).map(|(_, text)| text));
        let job = Job { pipeline: &passes.join(","), function: Some(&name), ..job };
        Ok(Some(Exhibit::Table(costs(job, None, None)?.table)))
    }

    pub fn picture(&mut self, moment: Moment, style: &Style) -> Result<Picture> {
        let Visit { function, language, frame, layout, viewer, .. } = self.visit(moment)?;
        Ok(viewer.draw(function, (language, layout), &frame, style))
    }

    pub fn export(
        &mut self,
        moment: Moment,
        style: &Style,
        format: Format,
        theme: Theme,
    ) -> Result<String> {
        let Visit { function, language, frame, layout, viewer, .. } = self.visit(moment)?;
        let title = match frame.step.filter(|_| moment.step.is_some()) {
            Some((run, index)) => {
                format!("@{}, {}: {}", function.name, run.transform, run.steps[index].title)
            }
            None => format!("@{}", function.name),
        };
        Ok(match format {
            Format::Svg => {
                viewer.draw(function, (language, layout), &frame, style).to_document(&title, theme)
            }
            Format::Dot => view::dot(function, language, style.detail),
            Format::C => self.file_as_c(moment.step)?,
            Format::Figure => self.figure(moment, style, theme)?,
            Format::Slide => self.slide(moment, style, theme)?,
            Format::Exhibit => self.exhibit(moment, &title, theme)?,
            Format::Input => self.job.source.clone(),
        })
    }
}

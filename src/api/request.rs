//! What can be asked.

use serde::{Deserialize, Serialize};

use super::recording::Moment;
use crate::error::Side;
use crate::interp::CacheShape;
use crate::job::{Emit, Job};
use crate::view::{Detail, Style, Theme};

#[derive(Deserialize)]
pub struct Envelope {
    pub api: u32,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum Request {
    Passes,
    /// A pipeline's text, as data.
    Pipeline {
        pipeline: String,
    },
    Functions(JobRequest),
    Loops(JobRequest),
    Opt(OptRequest),
    Run(RunRequest),
    Costs(CostsRequest),
    Deps(JobRequest),
    Check(CheckRequest),
    Follow(FollowRequest),
    Trace(JobRequest),
    /// The passes of a compiler's log, as a trace.
    Replay(LogRequest),
    /// The first pass in a log after which a function does something else.
    Blame(LogRequest),
    Diff(DiffRequest),
    /// Whether an answer meets the goal of a task.
    Mark(super::task::MarkRequest),
    Step(StepRequest),
    /// What a student might predict about a step, with the answers.
    Questions {
        trace: String,
        step: usize,
    },
    /// The function as C. Without a step, as it came.
    Code {
        trace: String,
        #[cfg_attr(test, ts(optional))]
        step: Option<usize>,
    },
    Picture(PictureRequest),
    Export(ExportRequest),
    /// SPIR-V assembly to binary.
    Assemble {
        source: String,
    },
    /// A SPIR-V binary, in base64, to assembly.
    Disassemble {
        binary: String,
    },
}

impl Request {
    /// The text that an error's position refers to.
    pub fn source(&self, side: Option<Side>) -> &str {
        match self {
            Self::Functions(job)
            | Self::Loops(job)
            | Self::Deps(job)
            | Self::Trace(job)
            | Self::Opt(OptRequest { job, .. })
            | Self::Costs(CostsRequest { job, .. })
            | Self::Run(RunRequest { job, .. }) => match side {
                Some(Side::Pipeline) => job.as_job().pipeline,
                _ => &job.source,
            },
            Self::Check(request) if side == Some(Side::After) => &request.after,
            Self::Check(request) => &request.before,
            Self::Follow(request) if side == Some(Side::After) => &request.after,
            Self::Follow(request) => &request.before,
            Self::Mark(request) => match side {
                Some(Side::Pipeline) => request.pipeline.as_deref().unwrap_or_default(),
                _ => request.answer.as_deref().unwrap_or(&request.task.source),
            },
            Self::Diff(request) if side == Some(Side::After) => &request.after,
            Self::Diff(request) => &request.before,
            Self::Assemble { source }
            | Self::Replay(LogRequest { source, .. })
            | Self::Blame(LogRequest { source, .. }) => source,
            _ => "",
        }
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct OptRequest {
    #[serde(flatten)]
    pub job: JobRequest,
    /// After each loop, verify the whole function and audit the cached analyses.
    #[serde(rename = "verifyEach")]
    pub verify_each: Option<bool>,
    pub emit: Option<Emit>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RunRequest {
    /// The function runs as the pipeline leaves it.
    #[serde(flatten)]
    pub job: JobRequest,
    /// Left out, small example arguments are used.
    pub arguments: Option<Vec<String>>,
    /// Record each block that the function passes through, with its values.
    pub path: Option<bool>,
    /// List the cells of each array and global that the run touches.
    pub arrays: Option<bool>,
    /// Count this cache's misses.
    pub cache: Option<CacheShape>,
    #[serde(flatten)]
    pub limits: LimitsRequest,
}

/// What the job's pipeline earns, once `payoff` has run with it and without it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct CostsRequest {
    #[serde(flatten)]
    pub job: JobRequest,
    /// Left out, some are chosen on which the loops go round.
    pub arguments: Option<Vec<String>>,
    /// Left out, one is chosen that shows the effect.
    pub cache: Option<CacheShape>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct LimitsRequest {
    /// How many instructions one run may execute.
    pub steps: Option<u32>,
    /// How many MiB it may use.
    pub memory: Option<u32>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct CheckRequest {
    pub before: String,
    pub after: String,
    /// Which dump to read, if `before` is a compiler's log.
    pub dump: Option<usize>,
    pub function: Option<String>,
    pub seed: Option<u32>,
    /// How many to try, per function.
    pub inputs: Option<usize>,
    /// Try only these, as `run` takes them.
    pub arguments: Option<Vec<String>>,
    #[serde(flatten)]
    pub limits: LimitsRequest,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct LogRequest {
    pub source: String,
    /// By default, the first that has a loop.
    pub function: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct DiffRequest {
    pub before: String,
    pub after: String,
    pub function: Option<String>,
}

/// What became of a function and of some of its names, when its source was edited.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct FollowRequest {
    pub before: String,
    pub after: String,
    /// Which dump to read, in a text that is a compiler's log and has that many.
    pub dump: Option<usize>,
    pub function: Option<String>,
    /// Of blocks and values, or of the copies that passes make of them.
    pub names: Vec<String>,
}

#[derive(Clone, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct JobRequest {
    pub source: String,
    pub pipeline: Option<String>,
    pub function: Option<String>,
    #[serde(rename = "loop")]
    pub header: Option<String>,
    /// Which dump of a compiler's log to read, counted from 1. By default the last.
    pub dump: Option<usize>,
}

impl From<&Job<'_>> for JobRequest {
    fn from(job: &Job) -> Self {
        Self {
            source: job.source.into(),
            pipeline: Some(job.pipeline.into()),
            function: job.function.map(String::from),
            header: job.header.map(String::from),
            dump: job.dump,
        }
    }
}

impl JobRequest {
    pub fn as_job(&self) -> Job<'_> {
        Job {
            source: &self.source,
            pipeline: self.pipeline.as_deref().unwrap_or_default(),
            function: self.function.as_deref(),
            header: self.header.as_deref(),
            dump: self.dump,
        }
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct StepRequest {
    pub trace: String,
    pub step: usize,
    pub part: Option<usize>,
    /// What to work out. Everything by default.
    pub include: Option<Vec<Section>>,
    /// Compare the text with the input, and not with the step before.
    #[serde(rename = "diffFromInput")]
    pub diff_from_input: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Section {
    Edits,
    Maps,
    Invariants,
    Diff,
    Trees,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct PictureRequest {
    pub trace: String,
    /// Left out, the input is drawn.
    step: Option<usize>,
    part: Option<usize>,
    /// Show the state alone, without marking what the step changed.
    plain: Option<bool>,
    /// Draw the input, with the focus on the loop that `step` transforms.
    input: Option<bool>,
    detail: Option<Detail>,
    /// The headers of loops to draw as one box.
    collapsed: Option<Vec<String>>,
    /// The width and the height to fit the picture to. Its text is 12 high.
    room: Option<[u16; 2]>,
    /// Blocks to show whole, however little room there is.
    opened: Option<Vec<String>>,
    /// If false, loops go without their counters and trip counts.
    facts: Option<bool>,
}

impl PictureRequest {
    pub fn moment(&self) -> Moment {
        Moment {
            step: self.step,
            part: self.part,
            is_plain: self.plain == Some(true),
            is_input: self.input == Some(true),
            is_exercise: false,
        }
    }

    pub fn style(&self) -> Style {
        Style {
            detail: self.detail.unwrap_or_default(),
            collapsed: self.collapsed.clone().unwrap_or_default(),
            room: self.room.map(|room| room.map(|length| length.max(1).into())),
            opened: self.opened.clone().unwrap_or_default(),
            hides_facts: self.facts == Some(false),
        }
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ExportRequest {
    #[serde(flatten)]
    pub picture: PictureRequest,
    pub format: Format,
    pub theme: Option<Theme>,
    /// For a `figure`: if the step has questions, show those and not their answers.
    pub exercise: Option<bool>,
}

#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Svg,
    Dot,
    /// HTML: the picture, with all that is said and shown beside it.
    Figure,
    /// The whole file as C.
    C,
    /// SVG on 16:9: before, after and what is said.
    Slide,
    /// SVG: the step's table or iteration space.
    Exhibit,
    /// The source. In a replay, the latest whole program before the step.
    Input,
}

//! The `run` operation.

use serde::Serialize;

use super::reading::{RepairInfo, repairs};
use super::request::RunRequest;
use crate::error::{Error, Result, line_and_column};
use crate::interp::check::{Generator, Side};
use crate::interp::{Contents, Counts, End, Halt, Input, Limits, Machine, Visit};
use crate::ir::{Function, Opcode};
use crate::job::Job;
use crate::transform::Options;

const MOST_VISITS: usize = 2000;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct RunReply {
    pub status: RunStatus,
    /// Null unless the function returned a value.
    pub result: Option<String>,
    /// Why it did not return, and where in the source.
    pub message: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    output: String,
    /// The first calls to unknown functions.
    pub events: Vec<String>,
    /// Unknown functions that touch no memory. Their results were made up too, but they are no events.
    pub formulas: Vec<String>,
    /// Each parameter's type and name, and the arguments as they were read.
    parameters: Vec<String>,
    arguments: Vec<String>,
    counts: Counts,
    /// The function's instructions, phis, merges and debug records aside.
    size: usize,
    /// Empty unless asked for.
    path: Vec<PathStep>,
    is_path_cut_short: bool,
    #[serde(skip)]
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub exact: ExactOutcome,
}

/// What a terminal can show better than JSON.
#[derive(Default)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub struct ExactOutcome {
    pub output: Vec<u8>,
    pub source_offset: Option<usize>,
    pub repairs: Vec<RepairInfo>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum RunStatus {
    Returned,
    /// By `exit`, or another call that does not return.
    Stopped,
    Undefined,
    Unsupported,
    Limit,
}

/// One pass through one block.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PathStep {
    block: String,
    /// The name of the block's original.
    family: String,
    /// The keys, in a picture of the same job, of the block and of the edge that led to it.
    key: String,
    edge: Option<String>,
    values: Vec<LiveValue>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LiveValue {
    name: String,
    value: String,
    /// For a phi, the block whose input it took.
    from: Option<String>,
}

pub fn run(request: &RunRequest) -> Result<RunReply> {
    let (job, limits) =
        (request.job.as_job(), Limits::new(request.limits.steps, request.limits.memory)?);
    let program = job.read()?;
    let entry = program.module.entry.as_ref().map_or("main".into(), ToString::to_string);
    let job = Job { function: job.function.or(Some(&entry)), ..job };
    let finished = job.run_on(program, Options::default(), &mut |_| {})?;
    let (module, language) = (&finished.program.module, &*finished.program.syntax);
    let function = &module.functions[finished.functions[0].index];
    let bad_arguments = |message: String| Error::new("bad-arguments", message);
    let contents = &Contents::new(module, function);
    let input = match &request.arguments {
        Some(words) => Input::parse(module, function, contents, words).map_err(bad_arguments)?,
        None => Generator::new(&[Side { module, printer: language, function }], contents, 0)
            .map_err(|halt| bad_arguments(halt.to_string()))?
            .example(),
    };

    let visits_kept = if request.path == Some(true) { MOST_VISITS } else { 0 };
    let mut machine = Machine::new(module, language, contents, limits);
    machine.visits_kept = visits_kept;
    let (status, result, message, offset) = match machine.run(function, &input) {
        End::Returned(_) if function.return_type.is_void() => {
            (RunStatus::Returned, None, None, None)
        }
        End::Returned(scalars) => {
            (RunStatus::Returned, Some(machine.show(&scalars, &function.return_type)), None, None)
        }
        End::Halted(halt, offset) => {
            (status_of(&halt), None, Some(halt.to_string()), offset.map(|offset| offset as usize))
        }
    };
    if module.is_shader && matches!(status, RunStatus::Returned | RunStatus::Stopped) {
        let mut start = Machine::new(module, language, contents, limits);
        start.start(function, &input);
        machine.output = machine.describe_outputs(&mut start).into_bytes();
    }
    let (line, column) = offset.map(|offset| line_and_column(job.source, offset)).unzip();
    let params = function.params.iter().map(|param| &function[param.value]);
    let insts = function.blocks().flat_map(|block| &function[block].insts);
    Ok(RunReply {
        status,
        result,
        message,
        line,
        column,
        output: String::from_utf8_lossy(&machine.output).into(),
        events: std::mem::take(&mut machine.calls),
        formulas: machine.formulas().collect(),
        parameters: params.map(|data| format!("{} %{}", data.ty, data.name)).collect(),
        arguments: input.words(module),
        counts: machine.counts,
        size: insts
            .map(|&inst| &function[inst].opcode)
            .filter(|opcode| !matches!(opcode, Opcode::Phi | Opcode::Debug) && !opcode.is_merge())
            .count(),
        is_path_cut_short: visits_kept > 0 && machine.is_path_cut_short(),
        path: machine.visits.into_iter().map(|visit| path_step(function, visit)).collect(),
        exact: ExactOutcome {
            output: machine.output,
            source_offset: offset,
            repairs: repairs(&finished.program, job.source),
        },
    })
}

fn status_of(halt: &Halt) -> RunStatus {
    match halt {
        Halt::Stopped(_) => RunStatus::Stopped,
        Halt::Undefined(_) => RunStatus::Undefined,
        Halt::Unsupported(_) => RunStatus::Unsupported,
        Halt::Limit(_) => RunStatus::Limit,
    }
}

fn path_step(function: &Function, Visit { block, over, values }: Visit) -> PathStep {
    let name_of = |block: crate::ir::Block| function[block].name.to_string();
    let values = values.into_iter().map(|(id, value, edge)| LiveValue {
        name: function[id].name.to_string(),
        value,
        from: edge.map(|edge| name_of(function[edge].from)),
    });
    PathStep {
        block: name_of(block),
        family: name_of(function.root_block(block)),
        key: block.to_string(),
        edge: over.map(|edge| edge.to_string()),
        values: values.collect(),
    }
}

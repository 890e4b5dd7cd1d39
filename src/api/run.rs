//! The `run` operation.

use serde::Serialize;

use super::reading::{RepairInfo, repairs};
use super::request::RunRequest;
use crate::error::{Error, Result, line_and_column};
use crate::interp::check::{Generator, Side};
use crate::interp::{
    Cache, CellAccess, Contents, Counts, End, Executable, Halt, Input, Limits, Machine, ShownArray,
    Visit,
};
use crate::ir::{Constant, Function, Module, Opcode, SourceKind};
use crate::job::Job;
use crate::notation::Notation;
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
    /// Each variable that the function names, with a value to try. That is empty if it has one of its own.
    globals: Vec<[String; 2]>,
    pub counts: Counts,
    /// The function's instructions, phis, merges and debug records aside.
    size: usize,
    /// These two are empty unless asked for.
    arrays: Vec<ShownArray>,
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
    /// Empty unless the arrays were asked for.
    accesses: Vec<CellAccess>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LiveValue {
    name: String,
    value: String,
    /// For a phi, the block whose input it took.
    from: Option<String>,
    /// It is a conversion or an address, which C does not name.
    #[serde(rename = "isImplicit")]
    is_implicit: bool,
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
    let (executable, contents) =
        (&Executable::new(module, language), &Contents::new(module, function));
    let input = match &request.arguments {
        Some(words) => Input::parse(module, function, contents, words).map_err(bad_arguments)?,
        None => Generator::new(&[Side { executable, function }], contents, 0)
            .map_err(|halt| bad_arguments(halt.to_string()))?
            .example(),
    };

    let visits_kept = if request.path == Some(true) { MOST_VISITS } else { 0 };
    let mut machine = Machine::new(executable, contents, limits);
    machine.visits_kept = visits_kept;
    let shows_arrays = request.arrays == Some(true);
    if shows_arrays {
        machine.watch_arrays();
    }
    if let Some(shape) = request.cache {
        machine.set_cache(Cache::new(shape)?);
    }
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
    machine.counts.misses =
        machine.take_cache().zip(request.cache).map(|(cache, shape)| cache.misses(shape.ways));
    let mut start = Machine::new(executable, contents, limits);
    start.start(function, &input);
    let (arrays, mut accesses) =
        if shows_arrays { machine.arrays(&mut start) } else { Default::default() };
    accesses.resize_with(machine.visits.len(), Vec::new);
    if module.is_shader && matches!(status, RunStatus::Returned | RunStatus::Stopped) {
        machine.output = machine.describe_outputs(&mut start).into_bytes();
    }
    let (line, column) = offset.map(|offset| line_and_column(job.source, offset)).unzip();
    let params = function.params.iter().map(|param| &function[param.value]);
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
        globals: globals(module, function, contents),
        size: code_size(function),
        arrays,
        is_path_cut_short: visits_kept > 0 && machine.is_path_cut_short(),
        path: Vec::from_iter(
            machine
                .visits
                .into_iter()
                .zip(accesses)
                .map(|(visit, accesses)| path_step(function, visit, accesses)),
        ),
        exact: ExactOutcome {
            output: machine.output,
            source_offset: offset,
            repairs: repairs(&finished.program, job.source),
        },
    })
}

pub fn code_size(function: &Function) -> usize {
    let opcodes = function.insts().map(|inst| &function[inst].opcode);
    opcodes
        .filter(|opcode| !matches!(opcode, Opcode::Phi | Opcode::Debug) && !opcode.is_merge())
        .count()
}

/// A kernel on arrays of zeros would show nothing. `main` sets up its own.
fn globals(module: &Module, function: &Function, contents: &Contents) -> Vec<[String; 2]> {
    let mut globals = Vec::new();
    for (name, ty) in contents.globals.iter().filter(|_| !module.is_shader) {
        let global = &module.globals[name];
        let is_blank = matches!(
            global.initializer,
            Some(Constant::Zero | Constant::Int(0) | Constant::Float(0))
        );
        let example = match ty.kind {
            _ if !is_blank || function.name.is_spelled("main") => "",
            SourceKind::Int { bits: 2.., .. } | SourceKind::Float { .. } => "5",
            _ => "[~1]",
        };
        globals.extend((!global.is_constant).then(|| [format!("@{name}"), example.into()]));
    }
    globals
}

fn status_of(halt: &Halt) -> RunStatus {
    match halt {
        Halt::Stopped(_) => RunStatus::Stopped,
        Halt::Undefined(_) => RunStatus::Undefined,
        Halt::Unsupported(_) => RunStatus::Unsupported,
        Halt::Limit(_) => RunStatus::Limit,
    }
}

fn path_step(function: &Function, visit: Visit, accesses: Vec<CellAccess>) -> PathStep {
    let Visit { block, over, values, .. } = visit;
    let notation = Notation::new(function, None);
    let name_of = |block: crate::ir::Block| function[block].name.to_string();
    let values = values.into_iter().map(|(id, value, edge)| LiveValue {
        name: function[id].name.to_string(),
        value,
        is_implicit: function.is_from_c()
            && function
                .defining_inst(id)
                .is_some_and(|inst| notation.is_transparent(inst) && notation.is_folded(inst)),
        from: edge.map(|edge| name_of(function[edge].from)),
    });
    PathStep {
        block: name_of(block),
        family: name_of(function.root_block(block)),
        key: block.to_string(),
        edge: over.map(|edge| edge.to_string()),
        values: values.collect(),
        accesses,
    }
}

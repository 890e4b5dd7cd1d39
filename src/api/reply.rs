//! What is answered, for the operations that work on a whole job.

use serde::Serialize;

use super::pragmas::{PragmaInfo, pragmas};
use super::reading::{RepairInfo, repairs};
use super::results::RunResult;
use crate::analysis::Analyses;
use crate::error::{Error, Side, line_and_column};
use crate::ir::Function;
use crate::job::{Finished, Job};
use crate::lang::Dialect;
use crate::trace::TreeNode;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ErrorReply {
    error: ErrorDetails,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct ErrorDetails {
    code: &'static str,
    message: String,
    /// Lines and columns count from 1, in characters. Only errors in a text have them.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    /// How many characters are at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<usize>,
    /// Which text is at fault, if not the one source.
    #[serde(skip_serializing_if = "Option::is_none")]
    side: Option<Side>,
}

impl ErrorReply {
    pub fn new(error: &Error, source: &str) -> Self {
        let (line, column) =
            error.span.as_ref().map(|span| line_and_column(source, span.start)).unzip();
        let length =
            error.span.clone().and_then(|span| source.get(span)).map(|text| text.chars().count());
        Self {
            error: ErrorDetails {
                code: error.code,
                message: error.message.clone(),
                line,
                column,
                length,
                side: error.side,
            },
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FunctionsReply {
    language: Dialect,
    functions: Vec<FunctionInfo>,
    repairs: Vec<RepairInfo>,
    /// For C that needed repairs: the program with them made, which needs none.
    mended: Option<String>,
    /// Only if no pipeline was given.
    pragmas: Vec<PragmaInfo>,
    /// The titles of the dumps, if the source is a compiler's log, and the one read, counted from 1.
    dumps: Vec<String>,
    dump: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FunctionInfo {
    name: String,
    /// Its name as its author wrote it, if that was mangled.
    demangled: Option<String>,
    /// The file that its debug information names. `lines` are then lines of that.
    file: Option<String>,
    /// Outer loops come before the loops in them.
    loops: Vec<TreeNode>,
    /// The line of the source on which each of them starts.
    lines: Vec<Option<u32>>,
}

pub fn loop_forest(function: &Function, analyses: &Analyses) -> Vec<TreeNode> {
    let loops = &analyses.loops;
    let node =
        |id| TreeNode { name: function[loops.header(id)].name.to_string(), depth: loops.depth(id) };
    loops.outer_first(function.blocks()).into_iter().map(node).collect()
}

impl FunctionInfo {
    pub fn new(function: &Function) -> Self {
        let analyses = Analyses::compute(function);
        let ids = analyses.loops.outer_first(function.blocks()).into_iter();
        Self {
            name: function.name.to_string(),
            demangled: function.name.demangled(),
            file: function.debug.as_ref().map(|debug| debug.file.clone().unwrap_or_default()),
            loops: loop_forest(function, &analyses),
            lines: ids.map(|id| analyses.loops.line(function, id)).collect(),
        }
    }
}

impl FunctionsReply {
    pub fn new(finished: &Finished, Job { source, pipeline, .. }: Job) -> Self {
        let reading = &finished.program.reading;
        Self {
            language: reading.language,
            repairs: repairs(&finished.program, source),
            mended: reading.mended.as_ref().map(|mended| mended.text(source)),
            pragmas: if pipeline.is_empty() {
                pragmas(&finished.program, source)
            } else {
                Vec::new()
            },
            dumps: reading.dumps.clone(),
            dump: reading.dump,
            functions: finished
                .runs_by_function()
                .map(|(function, _)| FunctionInfo::new(function))
                .collect(),
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LoopsReply {
    pub functions: Vec<super::survey::FunctionSurvey>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OptReply {
    pub results: Vec<RunResult>,
    pub output: String,
    pub repairs: Vec<RepairInfo>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExportReply {
    pub text: String,
}

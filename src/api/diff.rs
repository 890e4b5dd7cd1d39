//! The `diff` operation: where each block of one version of a program comes from in another.

use serde::Serialize;

use super::check::{self, USUAL_INPUTS, Verdict};
use crate::error::{Error, Result, Side};
use crate::ir::{Block, Function, Printer};
use crate::job::{Finished, Job};
use crate::lang::{Dialect, Program};
use crate::replay::{explain, match_functions, read_alike};

/// The check shares so many inputs among the functions that differ, but gives each a tenth of the usual.
const ALL_INPUTS: usize = 10 * USUAL_INPUTS;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DiffReply {
    pub functions: Vec<FunctionDiff>,
    /// The check's.
    verdict: Verdict,
    pub summary: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FunctionDiff {
    pub name: String,
    /// Those of the later version.
    pub blocks: Vec<BlockOrigin>,
    /// Null if the function is the same in both.
    pub explanation: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BlockOrigin {
    pub name: String,
    /// The block that it is or was copied from. Null if it is new, or if that is in doubt.
    pub origin: Option<String>,
}

pub fn diff(
    texts: [&str; 2],
    function: Option<&str>,
    progress: &mut dyn FnMut(f64),
) -> Result<DiffReply> {
    let read = |source, function, side| {
        let finished =
            Job { source, function, ..Job::default() }.run(Default::default(), &mut |_| {});
        finished.map_err(|error| Error { side: Some(side), ..error })
    };
    let (before, after) =
        (read(texts[0], None, Side::Before)?, read(texts[1], function, Side::After)?);
    ensure_comparable(&before.program, &after.program)?;
    let functions =
        Vec::from_iter(after.runs_by_function().map(|(later, _)| compare(&before, &after, later)));
    let is_unchanged = |(diff, (function, _)): (&FunctionDiff, (&Function, _))| {
        diff.explanation.is_none().then(|| function.name.clone())
    };
    let mut unchanged =
        Vec::from_iter(functions.iter().zip(after.runs_by_function()).filter_map(is_unchanged));
    // If no function differs, their data may.
    if unchanged.len() == functions.len() {
        unchanged.clear();
    }
    let inputs = (ALL_INPUTS / (functions.len() - unchanged.len()).max(1))
        .clamp(USUAL_INPUTS / 10, USUAL_INPUTS);
    let options =
        check::Options { unchanged: &unchanged, inputs, ..check::Options::usual(function) };
    let (verdict, summary) =
        match check::check([before.program, after.program], texts[1], &options, progress) {
            Ok(mut reply) => {
                reply.excuse_overlap(texts[0]);
                (reply.verdict, reply.summary)
            }
            Err(error) => (Verdict::Inconclusive, format!("inconclusive: {}", error.message)),
        };
    Ok(DiffReply { functions, verdict, summary })
}

fn ensure_comparable(before: &Program, after: &Program) -> Result<()> {
    match [before, after].map(|program| program.reading.language == Dialect::Spirv) {
        [true, false] | [false, true] => {
            Err(Error::new("other-language", "a shader can be compared only with a shader"))
        }
        _ => Ok(()),
    }
}

fn compare(before: &Finished, after: &Finished, later: &Function) -> FunctionDiff {
    let new = (later, &*after.program.syntax as &dyn Printer);
    let old = before
        .program
        .module
        .function(&later.name)
        .map(|earlier| (earlier, &*before.program.syntax as &dyn Printer));
    let matching = old
        .map(|old| match_functions(old, new, after.program.module.is_shader))
        .unwrap_or_default();
    let block = |block: Block| BlockOrigin {
        name: later[block].name.to_string(),
        origin: old
            .zip(matching.blocks.get(&block))
            .map(|((earlier, _), &origin)| earlier[origin].name.to_string()),
    };
    FunctionDiff {
        name: later.name.to_string(),
        blocks: later.blocks().map(block).collect(),
        explanation: match old {
            Some(old) if read_alike([old, new]) => None,
            Some((earlier, _)) => Some(explain(earlier, later, &matching)),
            None => Some("It is new.".into()),
        },
    }
}

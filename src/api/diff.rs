//! The `diff` operation: where each block of one version of a program comes from in another.

use serde::Serialize;

use super::check::{self, USUAL_INPUTS, Verdict};
use crate::error::{Error, Result, Side};
use crate::ir::{Block, Function, Name, Printer};
use crate::job::{Finished, Job};
use crate::lang::{Dialect, Program};
use crate::replay::{explain, match_functions, read_alike};

/// The check shares its usual inputs among the functions that differ, and takes on so many of them.
const MOST_CHECKED: usize = 8;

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
    let names = || after.runs_by_function().map(|(function, _)| function.name.clone());
    let changed = names().zip(&functions).filter(|(_, diff)| diff.explanation.is_some());
    let mut changed = Vec::from_iter(changed.map(|(name, _)| name));
    // If no function differs, their data may.
    if changed.is_empty() {
        changed.extend(names());
    }
    let (verdict, summary) = judge([before.program, after.program], texts, &changed, progress);
    Ok(DiffReply { functions, verdict, summary })
}

fn judge(
    programs: [Program; 2],
    texts: [&str; 2],
    names: &[Name],
    progress: &mut dyn FnMut(f64),
) -> (Verdict, String) {
    let chosen = &names[..names.len().min(MOST_CHECKED)];
    let inputs = USUAL_INPUTS / chosen.len().max(1);
    let options = check::Options { among: Some(chosen), inputs, ..check::Options::usual(None) };
    let mut reply = match check::check(programs, texts[1], &options, progress) {
        Ok(reply) => reply,
        Err(error) => return (Verdict::Inconclusive, format!("inconclusive: {}", error.message)),
    };
    reply.excuse_overlap(texts[0]);
    match names.len() - chosen.len() {
        rest @ 1.. if reply.verdict != Verdict::Different => {
            (Verdict::Inconclusive, format!("{}; `check` runs the other {rest} too", reply.summary))
        }
        _ => (reply.verdict, reply.summary),
    }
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
            Some((earlier, _)) => Some(explain([earlier, later], new.1, &matching)),
            None => Some("It is new.".into()),
        },
    }
}

//! The passes that a C program's pragmas ask for.
//!
//! ```text
//! #pragma unroll 4, above a loop on line 3    →    unroll<count=4;runtime;loop=line:3>
//! ```

use serde::Serialize;

use super::results::{Status, results};
use crate::ir::Lines;
use crate::job::Job;
use crate::lang::{Pragma, Program, Wish};
use crate::transform::Options;

/// Each is tried on the program, which reads that again.
const MOST_PRAGMAS: usize = 8;
/// For a pragma that leaves the count to the compiler.
const USUAL_COUNT: u32 = 4;

/// A pragma that asks for a loop to be transformed.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PragmaInfo {
    pub line: u32,
    pub function: String,
    /// The one pass that does it, with its loop.
    pub pipeline: String,
}

pub fn pragmas(program: &Program, source: &str) -> Vec<PragmaInfo> {
    let pragmas = &program.reading.pragmas;
    let lines = Lines::of(if pragmas.is_empty() { "" } else { source });
    let info = |pragma: &Pragma| {
        let line = lines.line_at(pragma.loop_offset as u32);
        let tried = forms(pragma.wish).into_iter().filter_map(|(pass, parameters)| {
            let pipeline = format!("{pass}<{parameters}loop=line:{line}>");
            let job = Job { source, pipeline: &pipeline, ..Job::default() };
            let result = results(&job.run(Options::default(), &mut |_| {}).ok()?).pop()?;
            let line = lines.line_at(pragma.offset as u32);
            Some((
                result.status == Status::Applied,
                PragmaInfo { line, function: result.function, pipeline },
            ))
        });
        // If none applies, the refusal of the first says why.
        tried.min_by_key(|(applies, _)| !applies).map(|(_, info)| info)
    };
    pragmas.iter().take(MOST_PRAGMAS).filter_map(info).collect()
}

/// The forms that would grant it, the closest first.
fn forms(wish: Wish) -> Vec<(&'static str, String)> {
    let partial = |count| {
        vec![("unroll", format!("count={count};runtime;")), ("unroll", format!("count={count};"))]
    };
    let full = vec![("unroll", "full;".into())];
    match wish {
        Wish::Unroll(Some(count)) => partial(count),
        Wish::Unroll(None) => [full, partial(USUAL_COUNT)].concat(),
        Wish::UnrollFully => full,
        Wish::UnrollAndJam(Some(count)) => vec![("unroll-and-jam", format!("count={count};"))],
        Wish::UnrollAndJam(None) => vec![("unroll-and-jam", String::new())],
    }
}

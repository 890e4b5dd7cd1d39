//! Reads one dump of a compiler's log as a program.

use crate::error::{Error, Result};
use crate::lang::Program;
use crate::lang::log::{Dump, dumps_in};
use crate::lang::mends::Mends;

/// Reads the `chosen` dump, counted from 1, or else the last that holds a function.
pub fn read(
    source: &str,
    chosen: Option<usize>,
    read: fn(&str) -> Result<Program>,
) -> Result<Program> {
    let dumps = dumps_in(source);
    let has_function = |dump: &Dump| {
        let mut lines = source[dump.body.clone()].lines();
        dump.is_program || lines.any(|line| line.trim_start().starts_with("define "))
    };
    let number = match chosen {
        Some(number) if (1..=dumps.len()).contains(&number) => number,
        Some(_) if dumps.is_empty() => {
            return Err(Error::new(
                "unknown-dump",
                "the input is not a compiler’s log, so it has no dumps",
            ));
        }
        Some(number) => {
            let message =
                format!("there is no dump {number}: the input has {}, counted from 1", dumps.len());
            return Err(Error::new("unknown-dump", message));
        }
        None if dumps.is_empty() => return read(source),
        None => dumps.iter().rposition(has_function).map_or(dumps.len(), |index| index + 1),
    };
    let dump = &dumps[number - 1];
    if !has_function(dump) {
        let message = "this dump holds no `define`, only part of a function; print it again with `-print-module-scope` (for clang, `-mllvm -print-module-scope`)";
        return Err(Error::new("fragment", message).at(dump.banner.clone()));
    }
    let mut mends = Mends::default();
    mends.replace(0..dump.banner.end, "");
    mends.replace(dump.body.end..source.len(), "");
    mends.tell(
        "dump",
        dump.banner.start,
        format!("read dump {number} of {}: {}", dumps.len(), dump.title),
    );
    let mut program = mends.read(source, read)?;
    program.reading.dumps = dumps.iter().map(|dump| dump.title.clone()).collect();
    program.reading.dump = Some(number);
    Ok(program)
}

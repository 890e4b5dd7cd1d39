//! The logs that `-print-after-all` and its like write.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::lang::Program;
use crate::lang::mends::Mends;

const BANNER: &str = "*** IR Dump ";

struct Dump<'s> {
    title: &'s str,
    banner: Range<usize>,
    end: usize,
}

/// Reads the `chosen` dump, counted from 1, or else the last that holds a function.
pub fn read(
    source: &str,
    chosen: Option<usize>,
    read: fn(&str) -> Result<Program>,
) -> Result<Program> {
    let dumps = find(source);
    let has_function = |dump: &Dump| {
        source[dump.banner.end..dump.end]
            .lines()
            .any(|line| line.trim_start().starts_with("define "))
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
    mends.replace(dump.end..source.len(), "");
    mends.tell(
        "dump",
        dump.banner.start,
        format!("read dump {number} of {}: {}", dumps.len(), dump.title),
    );
    let mut program = mends.read(source, read)?;
    program.reading.dumps = dumps.iter().map(|dump| dump.title.into()).collect();
    program.reading.dump = Some(number);
    Ok(program)
}

pub fn is_log(source: &str) -> bool {
    memchr::memmem::find(source.as_bytes(), BANNER.as_bytes()).is_some()
}

/// Not those that were left out because nothing had changed.
fn find(source: &str) -> Vec<Dump<'_>> {
    let mut dumps: Vec<Dump> = Vec::new();
    for (offset, line) in super::lines(if is_log(source) { source } else { "" }) {
        let Some(rest) = line.trim_start_matches([';', '#', ' ']).strip_prefix("*** IR ") else {
            continue;
        };
        if let Some(previous) = dumps.last_mut() {
            previous.end = offset;
        }
        let title = rest.trim_start_matches("Dump ").split("***").next().unwrap_or(rest).trim();
        dumps.push(Dump {
            title,
            banner: offset..offset + line.trim_end().len(),
            end: source.len(),
        });
    }
    dumps.retain(|dump| !source[dump.banner.end..dump.end].trim().is_empty());
    dumps
}

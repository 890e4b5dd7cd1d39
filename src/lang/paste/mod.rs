//! Finds the program in text as people save and paste it, whatever its language.

mod blanks;
mod dumps;
mod fences;
mod foreign;
mod shaders;

use super::Program;
use crate::error::{Error, Result};

pub fn read(
    source: &str,
    dump: Option<usize>,
    read: fn(&str) -> Result<Program>,
) -> Result<Program> {
    foreign::binary(source).map_or(Ok(()), Err)?;
    let read_bare = |text: &str| match text.trim().is_empty() {
        true => Err(Error::new(
            "empty",
            format!(
                "the input is empty; give C, SPIR-V, or LLVM IR from `{} file.c`",
                super::c::CLANG
            ),
        )
        .at(0..0)),
        false => dumps::read(text, dump, read),
    };
    blanks::tidy(source).read(source, |text| {
        // A fence may also stand in a comment of a program that is whole.
        read_bare(text)
            .or_else(|error| fences::first_block(text).ok_or(error)?.read(text, read_bare))
    })
}

/// Whether `read` would take `source` just as it is.
#[cfg(feature = "cli")]
pub fn is_clean(source: &str) -> bool {
    foreign::binary(source).is_none()
        && blanks::tidy(source).is_empty()
        && !super::log::is_log(source)
}

/// What to run on `source`, which did not read as C, if it is in another language.
pub fn advice(source: &str) -> Option<Error> {
    shaders::advice(source).or_else(|| foreign::advice(source))
}

/// Each line, with its end, after its offset.
fn lines(source: &str) -> impl Iterator<Item = (usize, &str)> {
    source
        .split_inclusive('\n')
        .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}

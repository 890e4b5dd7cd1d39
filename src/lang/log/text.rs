//! What can be told of LLVM's dumps without reading them. LLVM prints one thing on each line.

use std::ops::Range;

use memchr::memmem;

use super::{Dump, Scope};
use crate::error::{Error, Result};
use crate::ir::{Name, Set};
use crate::lang::llvm::lexer::{Kind, Lexer};

pub type Definitions = Vec<(Name, Range<usize>)>;

/// How much a dump shows, and where each of its functions lies.
pub fn survey(source: &str, dump: &Dump) -> Result<(Scope, Definitions)> {
    let body = &source[dump.body.clone()];
    let opening = || body.lines().map(str::trim).filter(|line| !line.is_empty()).take(4);
    let opens_with =
        |signs: &[&str]| opening().any(|line| signs.iter().any(|sign| line.starts_with(sign)));
    if dump.is_program {
        return Ok((Scope::Program, Vec::new()));
    } else if opens_with(&["# Machine code"]) {
        return Ok((Scope::Other, Vec::new()));
    } else if opens_with(&["; Preheader:", "; Loop:"]) {
        return Ok((Scope::Loop, Vec::new()));
    }
    let is_module = opens_with(&["; ModuleID", "source_filename", "target "]);
    if !is_module
        && body
            .lines()
            .take(1000)
            .any(|line| line.starts_with(['+', '-']) && line[1..].starts_with("  "))
    {
        let message =
            "this log holds differences, not dumps; make it again with a plain `-print-changed`";
        return Err(Error::new("fragment", message).at(dump.banner.clone()));
    }
    Ok((
        if is_module { Scope::Module } else { Scope::Functions },
        definitions(source, dump.body.clone()),
    ))
}

fn starts_line(source: &str, at: usize) -> bool {
    source[..at].trim_end_matches([' ', '\t']).ends_with('\n')
}

/// One that is cut short reaches to the end of its dump, and its fault is found when it is read.
fn definitions(source: &str, within: Range<usize>) -> Definitions {
    let (source, opening) = (&source[..within.end], memmem::Finder::new("define "));
    let (mut found, mut next) = (Vec::new(), within.start);
    while let Some(start) = opening.find(&source.as_bytes()[next..]).map(|at| next + at) {
        next = start + 1;
        let line = starts_line(source, start).then(|| source[start..].lines().next()).flatten();
        if let Some(name) =
            line.and_then(|line| Lexer::new(line, 0).find(|token| token.kind == Kind::Global))
        {
            let mut braces =
                memchr::memchr_iter(b'}', &source.as_bytes()[start..]).map(|at| start + at);
            next = braces.find(|&at| starts_line(source, at)).map_or(source.len(), |at| at + 1);
            found.push((name.name(), start..next));
        }
    }
    found
}

/// A banner spells a name without quotes.
pub fn name_in_banner(name: &str) -> Name {
    Name::Text(name.trim_end_matches(" (invalidated)").into())
}

/// Each line that says what the program does, without its comment, metadata and attribute groups. Those
/// are numbered anew whenever another function changes.
pub fn code_of(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let end = line.find([';', '!', '#']).unwrap_or(line.len());
        // A call's arguments, unlike its attachments, may follow a quoted name that holds such a sign.
        let code = if line[..end].contains('"') { line } else { &line[..end] };
        Some(code.trim_start().trim_end_matches([' ', ',', '{', '\r']))
            .filter(|code| !code.is_empty())
    })
}

/// Each block's lines, its label first. The entry block may have none.
fn blocks_of(text: &str) -> Vec<Vec<&str>> {
    let lines =
        Vec::from_iter(code_of(text).filter(|line| !line.starts_with("define ") && *line != "}"));
    lines.chunk_by(|_, next| !next.ends_with(':')).map(<[&str]>::to_vec).collect()
}

/// Whether each block of `part` stands in `whole`, word for word.
pub fn holds_blocks(whole: &str, part: &str) -> bool {
    let known = Set::from_iter(blocks_of(whole));
    blocks_of(part).iter().all(|block| known.contains(block))
}

pub fn branches_back(function: &str) -> bool {
    let mut labels = Set::default();
    code_of(function).any(|line| {
        labels.extend(line.strip_suffix(':'));
        line.split("label %")
            .skip(1)
            .any(|target| labels.contains(target.trim_end_matches([',', ' '])))
    })
}

/// The lines of a loop's dump. An exit block is printed once for each edge to it, and kept once.
pub fn distinct_blocks(source: &str, dump: Range<usize>) -> Vec<Range<usize>> {
    let (mut labels, mut is_repeated) = (Set::default(), false);
    let (mut spans, mut start): (Vec<Range<usize>>, _) = (Vec::new(), dump.start);
    for line in source[dump].split_inclusive('\n') {
        if let Some(label) = code_of(line).next().and_then(|code| code.strip_suffix(':')) {
            is_repeated = !labels.insert(label);
        }
        match spans.last_mut() {
            _ if is_repeated => {}
            Some(last) if last.end == start => last.end += line.len(),
            _ => spans.push(start..start + line.len()),
        }
        start += line.len();
    }
    spans
}

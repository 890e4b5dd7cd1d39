//! Leaves out the line numbers of a listing, whether they were copied with each line or all before the code.
//!
//! ```text
//! 11:  while (n > 0)         while (n > 0)
//! 12:    n /= 2;        →      n /= 2;
//! ```

use std::ops::Range;

use super::words::with_its_lines;
use crate::error::Result;
use crate::lang::c::lexer::{Token, tokens};
use crate::lang::mends::Mends;

struct Numbered {
    number: usize,
    /// The line that it really is on.
    line: usize,
    /// With the spaces before it, and any mark after it.
    span: Range<usize>,
    /// How many spaces stand between it and the code. None if the line has no code.
    gap: Option<usize>,
}

pub fn strip(source: &str) -> Result<Mends> {
    let (mut mends, numbers) = (Mends::default(), numbers(source, &tokens(source)?));
    let Some(gap) =
        numbers.iter().filter_map(|numbered| numbered.gap).min().or(numbers.first().map(|_| 0))
    else {
        return Ok(mends);
    };
    mends.tell("line-numbers", numbers[0].span.start, "left out the line numbers");
    let is_gutter = numbers.iter().all(|numbered| numbered.gap.is_none());
    for Numbered { span, gap: own_gap, .. } in numbers {
        match own_gap {
            None if is_gutter => mends.replace(with_its_lines(source, span), ""),
            None => mends.replace(span, ""),
            // What all lines have in common is no indentation.
            Some(_) => mends.replace(span.start..span.end + gap, ""),
        }
    }
    Ok(mends)
}

/// No C starts with a number. After that, one counts only if it goes on from the last.
fn numbers(source: &str, tokens: &[Token]) -> Vec<Numbered> {
    let mut found: Vec<Numbered> = Vec::new();
    let (mut line, mut previous_end, mut has_code) = (0, 0, false);
    for token in tokens {
        let gap = &source[previous_end..token.span.start];
        line += gap.matches('\n').count();
        let indentation = gap.rsplit('\n').next().unwrap_or_default();
        let is_first =
            (previous_end == 0 || gap.contains('\n')) && indentation.trim_matches(' ').is_empty();
        previous_end = token.span.end;
        if !is_first && !found.is_empty() {
            continue;
        }
        let candidate =
            numbered(source, token.span.start - indentation.len(), line).filter(|_| is_first);
        match candidate.filter(|next| found.last().is_none_or(|last| follows(last, next))) {
            Some(next) => {
                has_code |= next.gap.is_some();
                found.push(next);
            }
            // The numbers stood alone, and this is the code.
            None if !has_code => break,
            None => {}
        }
    }
    found
}

/// Lines in a comment are passed over, and some listings count in tens.
fn follows(last: &Numbered, next: &Numbered) -> bool {
    let step =
        if last.number.is_multiple_of(10) && next.number.is_multiple_of(10) { 10 } else { 1 };
    next.number > last.number && next.number - last.number <= step * (next.line - last.line)
}

fn numbered(source: &str, line_start: usize, line: usize) -> Option<Numbered> {
    let text = source[line_start..].trim_start_matches(' ');
    let rest = text.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let number = text[..text.len() - rest.len()].parse().ok()?;
    let rest = match rest.strip_prefix(['.', ':', ')']) {
        _ if rest.starts_with(',') => return None,
        Some(after) if after.starts_with(|letter: char| letter.is_ascii_digit()) => return None,
        Some(after) if !after.starts_with("..") => after,
        _ => rest.trim_start_matches(' ').strip_prefix(['|', '│']).unwrap_or(rest),
    };
    let code = rest.trim_start_matches(' ');
    let gap = (!code.is_empty() && !code.starts_with('\n')).then_some(rest.len() - code.len());
    Some(Numbered { number, line, span: line_start..source.len() - rest.len(), gap })
}

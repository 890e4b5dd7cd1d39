//! Puts a function around statements that stand outside any.
//!
//! ```text
//! int i;                          struct cell { int v; };
//! struct cell { int v; };    →    void fragment(void) {
//! for (i = 0; …) …                  int i;
//!                                   for (i = 0; …) …
//!                                 }
//! ```
//!
//! The variables that are declared just before them become its own, unless another function uses them.
//! Its parameters and its result are left to `assume`.

use std::ops::Range;

use super::Findings;
use super::items::{self, Item, Sort};
use super::words::{
    Code, FreshNames, before_indentation, is_name, outermost, text_at, text_before, with_its_lines,
};
use crate::error::Result;
use crate::ir::{Map, Set};
use crate::lang::c::lexer::Token;
use crate::lang::mends::Mends;

pub fn wrap(source: &str, findings: &mut Findings) -> Result<Mends> {
    let (code, mut mends, mut names) =
        (Code::of(source)?, Mends::default(), FreshNames::new(source));
    let items = items::split(&code)?;
    let is_function = |item: &Item| item.sort == Sort::Function;
    let last_mentions = last_mentions(&code);
    for run in items.split(is_function) {
        let Some(first) = run.iter().position(|item| item.sort == Sort::Statement) else {
            continue;
        };
        let statement = code.tokens[run[first].tokens.start].span.start;
        let (opening, closing) = (before_pragmas(source, statement), end_of(&code, run));
        // Macros can put a function and statements in one place.
        if closing <= statement {
            continue;
        }
        let name = names.like("fragment");
        mends.insert(opening, format!("void {name}(void) {{\n"));
        let end = run[run.len() - 1].tokens.end;
        let is_used_later = |name: &str| last_mentions[name] >= end && is_free_in(&code, end, name);
        for declaration in own_declarations(&code, &run[..first], opening, &is_used_later) {
            mends.insert(opening, "  ");
            mends.copy(opening, source, declaration.clone());
            mends.insert(opening, "\n");
            mends.replace(with_its_lines(source, declaration), "");
        }
        indent(source, opening..closing, &mut mends);
        // The empty line ends a comment that has a backslash for its last letter.
        let before = &source[..closing];
        let gap = if before.trim_end().ends_with('\\') {
            "\n\n"
        } else if before.ends_with('\n') {
            ""
        } else {
            "\n"
        };
        mends.insert(closing, format!("{gap}}}\n"));
        mends.tell("fragment", statement, format!("put the statements into a function, `{name}`"));
        findings.fragments.push(name);
    }
    Ok(mends)
}

fn last_mentions<'s>(code: &Code<'s>) -> Map<&'s str, usize> {
    code.tokens.iter().enumerate().map(|(index, token)| (token.text, index)).collect()
}

/// Whether the code from the token `start` on uses `name` before it declares one of its own.
fn is_free_in(code: &Code, start: usize, name: &str) -> bool {
    let rest = &code.tokens[start..];
    rest.iter().position(|token| token.text == name).is_some_and(|index| {
        let before = rest[..index].iter().rev().find(|token| token.text != "*");
        !before.is_some_and(|token| code.names_type(token.text))
    })
}

/// A pragma belongs to the loop after it.
fn before_pragmas(source: &str, statement: usize) -> usize {
    let mut start = before_indentation(source, statement);
    while let Some(before) = source[..start].strip_suffix('\n') {
        let line = before.rsplit('\n').next().unwrap_or_default();
        if !line.trim_start().starts_with("#pragma") || line.contains("*/") {
            break;
        }
        start = before.len() - line.len();
    }
    start
}

/// The start of the line after the run, or failing that the start of what follows it.
fn end_of(code: &Code, run: &[Item]) -> usize {
    let (source, end) = (code.source, run[run.len() - 1].tokens.end);
    let next = code.tokens.get(end).map_or(source.len(), |token| token.span.start);
    let last = &code.tokens[end - 1];
    let after = source
        .get(last.span.end..next)
        .filter(|_| code.is_written(last) && matches!(last.text, ";" | "}"));
    match after.and_then(|after| after.split_once('\n')) {
        Some((line, _)) if !line.contains("/*") && !line.ends_with('\\') => {
            last.span.end + line.len() + 1
        }
        _ => next,
    }
}

/// Those of the `leading` items that move into the function, as pieces of the source.
fn own_declarations(
    code: &Code,
    leading: &[Item],
    opening: usize,
    is_used_later: &dyn Fn(&str) -> bool,
) -> Vec<Range<usize>> {
    let (mut own, mut next) = (Vec::new(), opening);
    // A declaration that stays keeps those that it mentions.
    let mut kept = Set::default();
    for item in leading.iter().rev() {
        let tokens = &code.tokens[item.tokens.clone()];
        let span = tokens[0].span.start..tokens[tokens.len() - 1].span.end;
        // Past these, a macro could mean something else.
        let Some(between) = code.source.get(span.start..next) else { break };
        if between.contains("#undef") {
            break;
        }
        next = span.start;
        let is_shared =
            declared_names(code, tokens).any(|name| kept.contains(name) || is_used_later(name));
        match declares_variables(code, tokens) && !is_shared && span.end <= opening {
            true => own.push(span),
            false => kept.extend(
                tokens.iter().filter(|_| !is_prototype_or_type(tokens)).map(|token| token.text),
            ),
        }
    }
    own.reverse();
    own
}

fn declared_names<'s>(code: &Code, tokens: &[Token<'s>]) -> impl Iterator<Item = &'s str> {
    let mut is_in_initializer = false;
    let declared = outermost(tokens).filter(move |&(index, token)| {
        is_in_initializer = token.text == "=" || is_in_initializer && token.text != ",";
        !is_in_initializer
            && is_name(token)
            && !code.names_type(token.text)
            && text_before(tokens, index) != "struct"
    });
    declared.map(|(_, token)| token.text)
}

fn is_prototype_or_type(tokens: &[Token]) -> bool {
    let mut heading = outermost(tokens).take_while(|(_, token)| token.text != "=");
    heading.any(|(index, token)| {
        matches!(token.text, "typedef" | "{") || is_name(token) && text_at(tokens, index + 1) == "("
    })
}

fn declares_variables(code: &Code, tokens: &[Token]) -> bool {
    let last = &tokens[tokens.len() - 1];
    let has_name = tokens.len() > 3 || tokens.len() == 3 && tokens[0].text != "struct";
    has_name
        && last.text == ";"
        && code.is_written(last)
        && !is_prototype_or_type(tokens)
        && !tokens.iter().any(|token| matches!(token.text, "static" | "extern"))
}

/// Unless the lines are indented already. A line that continues another may be within a string.
fn indent(source: &str, span: Range<usize>, mends: &mut Mends) {
    let mut offset = span.start;
    if source[span.clone()].starts_with(' ') {
        return;
    }
    for line in source[span].split_inclusive('\n') {
        if !line.trim().is_empty() && !source[..offset].ends_with("\\\n") {
            mends.insert(offset, "  ");
        }
        offset += line.len();
    }
}

//! Splits a file into what stands at its top level, which the parser cannot do while statements are among it.
//!
//! ```text
//! int i;   for (…) { … }   int f(a) int a; { … }    →    Declaration, Statement, Function
//! ```

use std::ops::Range;

use super::words::{Code, is_name, nesting, outermost, starts_statement, text_at, text_before};
use crate::error::Result;
use crate::lang::c::lexer::{Kind, Token};
use crate::lang::c::{headers, syntax_error};

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Declaration,
    Function,
    /// Or a part of one: an `else` and its branch are an item of their own.
    Statement,
}

pub struct Item {
    pub sort: Sort,
    /// Indices of tokens.
    pub tokens: Range<usize>,
}

pub fn split(code: &Code) -> Result<Vec<Item>> {
    let (mut items, mut start) = (Vec::new(), 0);
    while start < code.tokens.len() {
        let rest = &code.tokens[start..];
        let (sort, length) = match body_of_function(code, rest) {
            Some(body) => (Sort::Function, body + length(&rest[body..], true)?),
            None if is_declaration(code, rest) => (Sort::Declaration, length(rest, false)?),
            None => (Sort::Statement, length(rest, true)?),
        };
        items.push(Item { sort, tokens: start..start + length });
        start += length;
    }
    Ok(items)
}

/// Two names in a row are a declaration too, of a type that is not known.
fn is_declaration(code: &Code, tokens: &[Token]) -> bool {
    let first = &tokens[0];
    code.starts_declaration(first.text)
        || first.text == ";"
        || headers::is_reserved(first.text) && !first.text.starts_with("__builtin_")
        || is_name(first) && tokens.get(1).is_some_and(is_name)
}

/// Up to the first `;` outside brackets, or the end of the first block.
fn length(tokens: &[Token], ends_with_block: bool) -> Result<usize> {
    let mut open: Vec<&Token> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match nesting(token) {
            1 => open.push(token),
            -1 => match open.pop() {
                None => {
                    let message = format!("this `{}` closes nothing", token.text);
                    return Err(syntax_error(message, token.span.clone()));
                }
                // The parser has better words for brackets that do not match.
                Some(opening) if (opening.text == "{") != (token.text == "}") => {
                    return Ok(tokens.len());
                }
                Some(_) => {}
            },
            _ => {}
        }
        if open.is_empty() && (token.text == ";" || token.text == "}" && ends_with_block) {
            return Ok(index + 1);
        }
    }
    match open.last() {
        Some(opening) => Err(syntax_error(
            format!("this `{}` is not closed", opening.text),
            opening.span.clone(),
        )),
        None => Ok(tokens.len()),
    }
}

/// The index of its `{`, if a function's definition starts here.
fn body_of_function(code: &Code, tokens: &[Token]) -> Option<usize> {
    let is_in_heading = |token: &Token| match token.kind {
        Kind::Word => !starts_statement(token.text),
        _ => matches!(token.text, "*" | "(" | ")" | "[" | "]"),
    };
    let (end, after) = outermost(tokens).find(|(_, token)| !is_in_heading(token))?;
    if tokens[0].kind != Kind::Word {
        return None;
    }
    if after.text == "{" {
        return (text_before(tokens, end) == ")").then_some(end);
    }
    // In the old style, declarations stand between the parameters and the body.
    let parameters = parameter_names(&tokens[..end])?;
    let mut start = parameters.end + 1;
    for _ in parameters.step_by(2) {
        if code.starts_declaration(text_at(tokens, start)) {
            start += length(&tokens[start..], false).ok()?;
        }
    }
    (text_at(tokens, start) == "{").then_some(start)
}

/// The tokens in the first parentheses, if those are only names and commas.
pub fn parameter_names(heading: &[Token]) -> Option<Range<usize>> {
    let start = heading.iter().position(|token| token.text == "(")? + 1;
    let length = heading[start..].iter().position(|token| token.text == ")")?;
    let is_in_place = |(index, token): (usize, &Token)| match index % 2 {
        0 => is_name(token),
        _ => token.text == ",",
    };
    heading[start..start + length]
        .iter()
        .enumerate()
        .all(is_in_place)
        .then_some(start..start + length)
}

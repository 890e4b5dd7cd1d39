//! Reads the `...` that an author wrote for code that does not matter.
//!
//! ```text
//! a[i] = ...;         a[i] = omitted;
//! ...            →    /* ... */
//! ```
//!
//! The dots of a variadic function or macro, and those of GNU C's ranges, are C.

use std::ops::Range;

use super::words::{
    FreshNames, is_modifier, is_name, is_type, starts_statement, text_at, text_before,
};
use crate::error::Result;
use crate::lang::c::lexer::{Kind, Token, tokens};
use crate::lang::mends::Mends;

const CODE: &str = "omitted";
const COMMENT: &str = "/* ... */";

enum Omitted {
    Statements,
    /// The one statement that a loop, an `if` or a label needs.
    Body,
    Value,
    /// Of an initializer or a call.
    Elements,
    Parameters,
}

pub fn fill(source: &str) -> Result<Mends> {
    let all = tokens(source)?;
    let lines = all.chunk_by(|_, next| !next.starts_line);
    let code = joined_dots(lines.filter(|line| line[0].text != "#").flatten());
    let (mut mends, mut names) = (Mends::default(), FreshNames::new(source));
    // The brackets that are open, and the one that was closed last.
    let (mut open, mut closed) = (Vec::new(), None);
    for (index, token) in code.iter().enumerate() {
        match token.text {
            "(" | "[" | "{" => open.push(index),
            ")" | "]" | "}" => closed = open.pop(),
            "..." if let Some(omitted) = classify(&code, index, open.last().copied(), closed) => {
                mend(&code, index, omitted, &mut names, &mut mends)
            }
            _ => {}
        }
    }
    Ok(mends)
}

/// `. . .`, `..` and `......` each become one `...`.
fn joined_dots<'t, 's: 't>(tokens: impl Iterator<Item = &'t Token<'s>>) -> Vec<Token<'s>> {
    let is_dots = |token: &Token| matches!(token.text, "." | "...");
    let mut joined: Vec<Token> = Vec::new();
    for token in tokens {
        match joined.last_mut() {
            Some(last) if is_dots(last) && is_dots(token) => {
                (last.text, last.span.end) = ("...", token.span.end)
            }
            _ => joined.push(token.clone()),
        }
    }
    joined
}

fn classify(
    code: &[Token],
    index: usize,
    open: Option<usize>,
    closed: Option<usize>,
) -> Option<Omitted> {
    let (previous, next) = (text_before(code, index), text_at(code, index + 1));
    let (bracket, owner) = open.map_or(("", ""), |open| (code[open].text, text_before(code, open)));
    let is_operand = next.ends_with('=')
        || matches!(next, "+" | "-" | "/")
        || next == "*" && !code[index + 1].starts_line;
    let follows_head = previous == ")"
        && closed.is_some_and(|head| matches!(text_before(code, head), "for" | "while" | "if"));
    match (bracket, previous, next) {
        ("(", "(" | ",", ")" | ",") if !starts_statement(owner) => in_list(code, index, open?),
        ("(", "(", ")") if owner == "for" => None,
        ("(", ";", _) | ("(", "(", ";") => Some(Omitted::Value),
        ("{", ",", "," | "}") | ("{", "{", ",") => Some(Omitted::Elements),
        ("{", "{", "}") if owner == "=" => Some(Omitted::Value),
        (_, "" | ";" | "{" | "}", _) if !is_operand => Some(Omitted::Statements),
        (_, "else" | "do", _) if !is_operand => Some(Omitted::Body),
        ("{", ":", _) if !is_operand && is_label(code, index - 1) => Some(Omitted::Body),
        _ if follows_head => Some(if is_operand { Omitted::Value } else { Omitted::Body }),
        _ if follows_operand(code, index) => None,
        _ => Some(Omitted::Value),
    }
}

/// Whether this colon ends a label, and is not that of `?:`.
fn is_label(code: &[Token], colon: usize) -> bool {
    let mut statement =
        code[..colon].iter().rev().take_while(|token| !matches!(token.text, ";" | "{" | "}" | ":"));
    !statement.any(|token| token.text == "?")
}

/// As in `case 1 ... 5`.
fn follows_operand(code: &[Token], index: usize) -> bool {
    code[..index].last().is_some_and(|previous| {
        previous.kind != Kind::Punctuation && previous.text != "return"
            || matches!(previous.text, ")" | "]")
    })
}

/// In the parentheses after a name, which are those of a call or of a declaration.
fn in_list(code: &[Token], index: usize, open: usize) -> Option<Omitted> {
    let is_alone = open + 1 == index && text_at(code, index + 1) == ")";
    if !code[..open].last().is_some_and(is_name) {
        // After `(*f)` they are variadic. After an operator they only group.
        return (is_alone && text_before(code, open) != ")").then_some(Omitted::Value);
    }
    if is_alone && text_at(code, index + 2) == "{" {
        return Some(Omitted::Parameters);
    }
    let first = text_at(code, open + 1);
    let follows_type =
        code[..open - 1].iter().rev().find(|token| token.text != "*").is_some_and(|token| {
            is_type(token.text)
                || is_name(token)
                    && (code[open - 2].text != "*"
                        || !is_alone && code.get(open + 2).is_some_and(is_name))
        });
    let is_declaration = follows_type || is_type(first) || is_modifier(first);
    (!is_declaration).then_some(Omitted::Elements)
}

fn mend(code: &[Token], index: usize, omitted: Omitted, names: &mut FreshNames, mends: &mut Mends) {
    let dots = code[index].span.clone();
    let with_next = |text| -> Option<Range<usize>> {
        (text_at(code, index + 1) == text).then(|| dots.start..code[index + 1].span.end)
    };
    let nothing = "took `...` to stand for code that does nothing";
    let message = match omitted {
        Omitted::Statements => {
            mends.replace(with_next(";").unwrap_or(dots.clone()), COMMENT);
            nothing.into()
        }
        Omitted::Body => {
            mends.replace(with_next(";").unwrap_or(dots.clone()), format!("{{ {COMMENT} }}"));
            nothing.into()
        }
        Omitted::Value if (text_before(code, index), text_at(code, index + 1)) == ("{", "}") => {
            mends.replace(dots.clone(), "0");
            "took `...` to stand for zeros".into()
        }
        Omitted::Value => {
            let name = names.like("omitted");
            mends.replace(dots.clone(), &name);
            format!("took `...` to stand for a variable, `{name}`")
        }
        Omitted::Elements => {
            let after_comma =
                (text_before(code, index) == ",").then(|| code[index - 1].span.start..dots.end);
            mends.replace(with_next(",").or(after_comma).unwrap_or(dots.clone()), COMMENT);
            "left `...` out of a list".into()
        }
        Omitted::Parameters => {
            mends.replace(dots.clone(), "void");
            "left `...` out of a list of parameters".into()
        }
    };
    mends.tell(CODE, dots.start, message);
}

//! Just enough syntax to find one's way in IR that does not parse.

use std::ops::Range;

use crate::lang::llvm::lexer::{Kind, Lexer, Token};

pub fn lines(source: &str) -> impl Iterator<Item = Vec<Token<'_>>> {
    let mut tokens = Lexer::new(source, 0).peekable();
    std::iter::from_fn(move || {
        let first = tokens.next()?;
        Some(
            [first]
                .into_iter()
                .chain(std::iter::from_fn(|| tokens.next_if(|token| !token.starts_line)))
                .collect(),
        )
    })
}

pub fn span(tokens: &[Token]) -> Range<usize> {
    tokens.first().map_or(0, |token| token.start)..tokens.last().map_or(0, Token::end)
}

pub fn text_at<'s>(tokens: &[Token<'s>], index: usize) -> &'s str {
    tokens.get(index).map_or("", |token| token.text)
}

fn nesting(token: &Token) -> i32 {
    match token.text {
        "(" | "[" | "{" | "<" => 1,
        ")" | "]" | "}" | ">" => -1,
        _ => 0,
    }
}

/// How many tokens the first one takes with it, if it opens a bracket.
pub fn group_length(tokens: &[Token]) -> usize {
    let mut depth = 0;
    let is_last = |token| {
        depth += nesting(token);
        depth <= 0
    };
    tokens.iter().position(is_last).map_or(tokens.len(), |index| index + 1)
}

/// The items of a list, up to the bracket that closes it.
pub fn items<'t, 's>(mut tokens: &'t [Token<'s>]) -> Vec<&'t [Token<'s>]> {
    let (mut items, mut length) = (Vec::new(), 0);
    while tokens.get(length).is_some_and(|token| nesting(token) >= 0) {
        if tokens[length].text == "," {
            items.push(&tokens[..length]);
            (tokens, length) = (&tokens[length + 1..], 0);
        } else {
            length += group_length(&tokens[length..]);
        }
    }
    items.extend((length > 0).then(|| &tokens[..length]));
    items
}

fn starts_type(token: &Token) -> bool {
    let is_integer = token.text.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok());
    is_integer
        || token.kind == Kind::Local
        || matches!(
            token.text,
            "void" | "ptr" | "half" | "bfloat" | "float" | "double" | "x86_fp80" | "fp128"
        )
        || matches!(token.text, "metadata" | "token" | "[" | "{" | "<")
}

/// The first type, after any flags and attributes, and what follows it.
pub fn first_type<'t, 's>(mut tokens: &'t [Token<'s>]) -> (&'t [Token<'s>], &'t [Token<'s>]) {
    while tokens.first().is_some_and(|token| !starts_type(token)) {
        tokens = &tokens[group_length(tokens)..];
    }
    let mut length = group_length(tokens);
    loop {
        length += match text_at(tokens, length) {
            "*" => 1,
            "addrspace" => 1 + group_length(&tokens[length + 1..]),
            "(" if text_at(tokens, length + group_length(&tokens[length..])) == "*" => {
                group_length(&tokens[length..])
            }
            _ => return tokens.split_at(length),
        }
    }
}

/// What a typed pointer such as `i32*` points to.
pub fn pointee<'t, 's>(ty: &'t [Token<'s>]) -> Option<&'t [Token<'s>]> {
    match ty {
        [pointee @ .., Token { text: "addrspace", .. }, _, _, _, Token { text: "*", .. }]
        | [pointee @ .., Token { text: "*", .. }] => Some(pointee),
        _ => None,
    }
}

/// The operands of the instruction, or the constant, whose keyword comes just before `tokens`.
pub fn operands<'t, 's>(tokens: &'t [Token<'s>]) -> Vec<&'t [Token<'s>]> {
    let flags =
        tokens.iter().take_while(|token| token.kind == Kind::Word && !starts_type(token)).count();
    items(&tokens[flags + usize::from(text_at(tokens, flags) == "(")..])
}

/// Each of `keywords` on the line, with its operands. A line of constants may hold very many.
pub fn uses<'t, 's>(
    line: &'t [Token<'s>],
    keywords: &[&str],
) -> Vec<(&'s str, Vec<&'t [Token<'s>]>)> {
    let found = line.iter().enumerate().filter(|&(_, token)| keywords.contains(&token.text));
    found
        .map(|(index, keyword)| {
            (keyword.text, operands(&line[index + 1..line.len().min(index + 500)]))
        })
        .collect()
}

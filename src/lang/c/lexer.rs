//! Splits C into the preprocessor's tokens.

use std::ops::Range;

use super::syntax_error;
use crate::error::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Number,
    /// A string or a character.
    Quoted,
    Punctuation,
    /// A quote that is not closed, or a character that C does not use.
    Invalid,
}

#[derive(Clone)]
pub struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    /// For a token from a macro or a header, the place that brought it in.
    pub span: Range<usize>,
    pub starts_line: bool,
    /// It names a macro, but stood in that macro's own expansion.
    pub is_spent: bool,
    pub is_from_header: bool,
}

/// The longest first.
const OPERATORS: [&str; 23] = [
    "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##",
];

pub fn tokens(source: &str) -> Result<Vec<Token<'_>>> {
    let (mut tokens, mut start, mut starts_line) = (Vec::new(), 0, true);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        start += if let Some(comment) = rest.strip_prefix("/*") {
            let unclosed =
                || syntax_error("this comment is not closed; add `*/`", start..start + 2);
            comment.find("*/").ok_or_else(unclosed)? + 4
        } else if rest.starts_with("//") {
            let mut ends = rest.match_indices('\n').map(|(offset, _)| offset);
            ends.find(|&end| !rest[..end].ends_with('\\')).unwrap_or(rest.len())
        } else if rest.starts_with("\\\n") {
            2
        } else if first.is_whitespace() {
            starts_line |= first == '\n';
            first.len_utf8()
        } else {
            let (kind, length) = scan(rest, first);
            let (text, span) = (&rest[..length], start..start + length);
            let starts_line = std::mem::take(&mut starts_line);
            tokens.push(Token {
                kind,
                text,
                span,
                starts_line,
                is_spent: false,
                is_from_header: false,
            });
            length
        };
    }
    Ok(tokens)
}

/// With spaces for its comments and strings, whose words say nothing of its language.
pub fn without_prose(source: &str) -> String {
    let Ok(tokens) = tokens(source) else { return source.into() };
    let mut bytes =
        Vec::from_iter(source.bytes().map(|byte| if byte == b'\n' { byte } else { b' ' }));
    // That of `extern "C"` does say something.
    for token in tokens.iter().filter(|token| !token.text.starts_with('"') || token.text == "\"C\"")
    {
        bytes[token.span.clone()].copy_from_slice(token.text.as_bytes());
    }
    String::from_utf8_lossy(&bytes).into()
}

pub fn is_word_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn scan(text: &str, first: char) -> (Kind, usize) {
    let is_number =
        text.strip_prefix('.').unwrap_or(text).starts_with(|letter: char| letter.is_ascii_digit());
    if is_number {
        let mut previous = first;
        let ends = |letter: char| {
            let is_sign = matches!(letter, '+' | '-') && "eEpP".contains(previous);
            previous = letter;
            !(is_word_letter(letter) || letter == '.' || is_sign)
        };
        return (Kind::Number, text.find(ends).unwrap_or(text.len()));
    }
    let word = text.find(|letter| !is_word_letter(letter)).unwrap_or(text.len());
    if matches!(&text[..word], "" | "L" | "u" | "U" | "u8") && text[word..].starts_with(['"', '\''])
    {
        return quoted_length(&text[word..])
            .map_or((Kind::Invalid, word + 1), |length| (Kind::Quoted, word + length));
    }
    match OPERATORS.iter().find(|&operator| text.starts_with(operator)) {
        _ if word > 0 => (Kind::Word, word),
        Some(operator) => (Kind::Punctuation, operator.len()),
        None if "[](){}.&*+-~!/%<>^|?:;=,#".contains(first) => (Kind::Punctuation, 1),
        None => (Kind::Invalid, first.len_utf8()),
    }
}

fn quoted_length(text: &str) -> Option<usize> {
    let (bytes, mut end) = (text.as_bytes(), 1);
    while *bytes.get(end).filter(|&&byte| byte != b'\n')? != bytes[0] {
        end += if bytes[end] == b'\\' { 2 } else { 1 };
    }
    Some(end + 1)
}

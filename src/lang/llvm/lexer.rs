//! Splits LLVM IR into tokens.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use super::word::Word;
use crate::ir::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword, a type such as `i32`, or `...`.
    Word,
    Number,
    String,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `name:`
    Label,
    /// `!name` or `!7`
    Metadata,
    /// `#7` or `#dbg_value`
    Hash,
    /// `$name`
    Comdat,
    Punctuation,
    /// An unclosed string, or a character that LLVM IR does not use.
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'s> {
    pub kind: Kind,
    pub word: Word,
    pub text: &'s str,
    pub start: usize,
    /// No other token comes before it on its line.
    pub starts_line: bool,
}

impl<'s> Token<'s> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// The number in `!7` or `#7`.
    pub fn id(&self) -> Option<u32> {
        self.text.get(1..)?.parse().ok()
    }

    /// The name in a local, a global or a label.
    pub fn name(&self) -> Name {
        self.name_span().to_name()
    }

    #[inline(always)]
    pub fn name_span(&self) -> NameSpan<'s> {
        let bare = match self.kind {
            Kind::Label => &self.text[..self.text.len() - 1],
            _ => &self.text[1..],
        };
        match bare.as_bytes() {
            [b'"', ..] => NameSpan::Text(unquoted(bare).into()),
            [b'0'..=b'9', ..] => bare.parse().map_or(NameSpan::Text(bare.into()), NameSpan::Number),
            _ => NameSpan::Text(bare.into()),
        }
    }
}

/// A [`Name`] that points into the source, so that looking one up copies nothing.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum NameSpan<'s> {
    Number(u32),
    Text(Cow<'s, str>),
}

impl NameSpan<'_> {
    pub fn to_name(&self) -> Name {
        match self {
            Self::Number(number) => Name::Number(*number),
            Self::Text(text) => Name::Text(text.as_ref().into()),
        }
    }
}

pub fn is_name_byte(byte: u8) -> bool {
    // The lexer asks this of nearly every byte.
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// The bytes that a string's contents stand for.
pub fn unescape(contents: &str) -> Vec<u8> {
    let mut rest = contents.as_bytes();
    let mut bytes = Vec::with_capacity(rest.len());
    let digit = |byte: &u8| char::from(*byte).to_digit(16).unwrap_or(0) as u8;
    loop {
        let (byte, length) = match rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (digit(high) << 4 | digit(low), 3)
            }
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// One spelling per name: escapes only for what cannot stand between quotes as it is.
#[cold]
fn unquoted(quoted: &str) -> String {
    let bytes = unescape(&quoted[1..quoted.len() - 1]);
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            if letter.is_ascii_control() || matches!(letter, '"' | '\\') {
                _ = write!(text, "\\{:02X}", letter as u8);
            } else {
                text.push(letter);
            }
        }
        for byte in chunk.invalid().iter() {
            _ = write!(text, "\\{byte:02X}");
        }
    }
    text
}

#[derive(Clone)]
pub struct Lexer<'s> {
    source: &'s str,
    position: usize,
    /// The next brace, quote or slash, if that has been looked for.
    landmark: usize,
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s str, position: usize) -> Self {
        Self { source, position, landmark: 0 }
    }

    pub fn token(&mut self) -> Token<'s> {
        let mut token =
            Token { kind: Kind::End, word: Word::Other, text: "", start: 0, starts_line: false };
        self.read_into(&mut token);
        token
    }

    /// Builds the next token where the parser keeps it, which is faster than moving it there.
    pub fn read_into(&mut self, token: &mut Token<'s>) {
        let bytes = self.source.as_bytes();
        let mut start = self.position;
        token.starts_line = start == 0;
        // Most tokens follow one space or none.
        if bytes.get(start) == Some(&b' ') {
            start += 1;
        }
        if matches!(bytes.get(start), Some(..=b' ' | b';' | b'/')) {
            start = end_of_blanks(bytes, start, &mut token.starts_line);
        }
        let (kind, end) = scan(self.source, start);
        self.position = end;
        token.kind = kind;
        token.start = start;
        token.text = &self.source[start..end];
        token.word = match kind {
            Kind::Word | Kind::Punctuation => Word::of(token.text),
            _ => Word::Other,
        };
    }

    /// Like `next`, but it may pass over lines that have no brace and begin no string or comment.
    pub fn next_near_brace(&mut self) -> Option<Token<'s>> {
        if self.position > self.landmark {
            let rest = &self.source.as_bytes()[self.position..];
            let brace = memchr::memchr3(b'{', b'}', b'"', rest).unwrap_or(rest.len());
            let distance = memchr::memchr(b'/', &rest[..brace]).unwrap_or(brace);
            self.landmark = self.position + distance;
            self.position += memchr::memrchr(b'\n', &rest[..distance]).unwrap_or(0);
        }
        self.next()
    }
}

fn end_of_name(bytes: &[u8], mut offset: usize) -> usize {
    while offset < bytes.len() && is_name_byte(bytes[offset]) {
        offset += 1;
    }
    offset
}

/// Like `end_of_name`, for a token that may also hold `extra`.
fn end_of_name_with(extra: u8, bytes: &[u8], mut offset: usize) -> usize {
    loop {
        offset = end_of_name(bytes, offset);
        if bytes.get(offset) != Some(&extra) {
            return offset;
        }
        offset += 1;
    }
}

/// `offset` is just after the opening quote.
fn end_of_string(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(offset + memchr::memchr(b'"', &bytes[offset..])? + 1)
}

/// Comments count as blanks.
fn end_of_blanks(bytes: &[u8], mut offset: usize, passed_line: &mut bool) -> usize {
    loop {
        let rest = &bytes[offset..];
        offset += match rest {
            [b' ', b' ', b' ', b' ', b' ', b' ', b' ', b' ', ..] => 8,
            [b' ' | b'\t' | b'\r', ..] => 1,
            [b'\n', ..] => {
                *passed_line = true;
                1
            }
            [b';', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', ..] => match memchr::memmem::find(rest, b"*/") {
                Some(distance) => distance + 2,
                None => return offset,
            },
            _ => return offset,
        };
    }
}

/// The kind of the token at `start`, and its end.
#[inline(always)]
fn scan(source: &str, start: usize) -> (Kind, usize) {
    let bytes = source.as_bytes();
    let Some(&first) = bytes.get(start) else { return (Kind::End, start) };
    let second = start + 1;
    let (kind, end) = match first {
        b'%' => return scan_name(Kind::Local, bytes, second),
        b'@' => return scan_name(Kind::Global, bytes, second),
        b'#' => return scan_name(Kind::Hash, bytes, second),
        b'!' => {
            let end = end_of_name_with(b'\\', bytes, second);
            return (if end > second { Kind::Metadata } else { Kind::Punctuation }, end);
        }
        b'=' | b',' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' | b'*' | b'|'
        | b':' | b'^' => return (Kind::Punctuation, second),
        b'"' => match end_of_string(bytes, second) {
            Some(end) => (Kind::String, end),
            None => return (Kind::Invalid, second),
        },
        b'$' if bytes.get(second) == Some(&b'"') => return scan_name(Kind::Comdat, bytes, second),
        b'$' => scan_name(Kind::Comdat, bytes, second),
        b'0'..=b'9' | b'-' | b'+' => (Kind::Number, end_of_name_with(b'+', bytes, second)),
        b'a'..=b'z' | b'A'..=b'Z' | b'.' | b'_' => (Kind::Word, end_of_name(bytes, second)),
        _ => return (Kind::Invalid, source.ceil_char_boundary(second)),
    };
    if bytes.get(end) == Some(&b':') { (Kind::Label, end + 1) } else { (kind, end) }
}

/// `start` is just after the sigil.
#[inline(always)]
fn scan_name(kind: Kind, bytes: &[u8], start: usize) -> (Kind, usize) {
    if bytes.get(start) == Some(&b'"') {
        return end_of_string(bytes, start + 1)
            .map_or((Kind::Invalid, start + 1), |end| (kind, end));
    }
    let end = end_of_name(bytes, start);
    (if end > start { kind } else { Kind::Invalid }, end)
}

impl<'s> Iterator for Lexer<'s> {
    type Item = Token<'s>;

    fn next(&mut self) -> Option<Token<'s>> {
        Some(self.token()).filter(|token| token.kind != Kind::End)
    }
}

/// The operands of a metadata tuple such as `distinct !{!1, !{!2}, !"name"}`.
pub fn tuple_operands(node: &str) -> Vec<&str> {
    let (mut operands, mut depth, mut start) = (Vec::new(), 0, 0);
    for token in Lexer::new(node, 0) {
        if depth == 1 && matches!(token.text, "," | "}") {
            operands.push(node[start..token.start].trim());
            start = token.end();
        }
        match token.text {
            "{" if depth == 0 => (depth, start) = (1, token.end()),
            "{" | "(" => depth += 1,
            "}" | ")" => depth -= 1,
            _ => {}
        }
    }
    operands.retain(|operand| !operand.is_empty());
    operands
}

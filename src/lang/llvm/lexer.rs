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
    // The writer asks this of every byte of every name.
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

    #[inline(never)]
    pub fn token(&mut self) -> Token<'s> {
        let mut token =
            Token { kind: Kind::End, word: Word::Other, text: "", start: 0, starts_line: false };
        self.read_into(&mut token);
        token
    }

    /// Builds the next token where the parser keeps it, which is faster than moving it there.
    #[inline(always)]
    pub fn read_into(&mut self, token: &mut Token<'s>) {
        let (bytes, after) = (self.source.as_bytes(), self.position);
        // Nearly every token follows one space, or none, or begins an instruction's line.
        let start;
        (start, token.starts_line) = match bytes[after..] {
            [b' ', next, ..] if !begins_blank(next) => (after + 1, after == 0),
            [next, ..] if !begins_blank(next) => (after, after == 0),
            [b'\n', b' ', b' ', next, ..] if !begins_blank(next) => (after + 3, true),
            _ => end_of_blanks(bytes, after),
        };
        (token.kind, token.word, self.position) = scan(self.source, start);
        token.start = start;
        token.text = &self.source[start..self.position];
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

/// Takes eight bytes at a time.
#[inline(always)]
pub fn end_of_name(bytes: &[u8], mut offset: usize) -> usize {
    while let Some(&eight) = bytes[offset..].first_chunk() {
        let length = leading_name_bytes(eight);
        offset += length;
        if length < 8 {
            return offset;
        }
    }
    offset + bytes[offset..].iter().take_while(|&&byte| is_name_byte(byte)).count()
}

/// Compares all eight at once. Adding `0x80 - n` to an ASCII byte sets its top bit if it is at least `n`.
#[inline(always)]
fn leading_name_bytes(eight: [u8; 8]) -> usize {
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    let within = |bytes: u64, first: u8, last: u8| {
        (bytes + each(0x80 - first)) & !(bytes + each(0x7f - last))
    };
    let all = u64::from_le_bytes(eight);
    let ascii = all & each(0x7f);
    let in_names = within(ascii | each(0x20), b'a', b'z')
        | within(ascii, b'0', b'9')
        | within(ascii, b'-', b'.')
        | within(ascii, b'$', b'$')
        | within(ascii, b'_', b'_');
    ((!in_names | all) & each(0x80)).trailing_zeros() as usize / 8
}

/// Like `end_of_name`, for a token that may also hold `extra`.
#[inline(always)]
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

fn begins_blank(byte: u8) -> bool {
    matches!(byte, 0..=b' ' | b';' | b'/')
}

/// Comments count as blanks. Also tells whether the next token is the first on its line.
#[inline(never)]
fn end_of_blanks(bytes: &[u8], mut offset: usize) -> (usize, bool) {
    let mut starts_line = offset == 0;
    loop {
        let rest = &bytes[offset..];
        offset += match rest {
            _ if rest.starts_with(b"        ") => 8,
            [b' ' | b'\t' | b'\r', ..] => 1,
            [b'\n', ..] => {
                starts_line = true;
                1
            }
            [b';', ..] => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
            [b'/', b'*', ..] => match memchr::memmem::find(rest, b"*/") {
                Some(distance) => distance + 2,
                None => return (offset, starts_line),
            },
            _ => return (offset, starts_line),
        };
    }
}

/// The kind of the token at `start`, its word, and its end.
#[inline(always)]
fn scan(source: &str, start: usize) -> (Kind, Word, usize) {
    let (bytes, second) = (source.as_bytes(), start + 1);
    let Some(&first) = bytes.get(start) else { return (Kind::End, Word::Other, start) };
    let (kind, end) = match first {
        b'a'..=b'z' | b'A'..=b'Z' | b'.' | b'_' => (Kind::Word, end_of_name(bytes, second)),
        b'0'..=b'9' | b'-' | b'+' => (Kind::Number, end_of_name_with(b'+', bytes, second)),
        b'%' => return scan_name(Kind::Local, bytes, second),
        b'@' => return scan_name(Kind::Global, bytes, second),
        b'#' => return scan_name(Kind::Hash, bytes, second),
        b'!' => match end_of_name_with(b'\\', bytes, second) {
            end if end > second => return (Kind::Metadata, Word::Other, end),
            _ => return (Kind::Punctuation, Word::Bang, second),
        },
        b'=' | b',' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' | b'*' | b'|'
        | b':' | b'^' => return (Kind::Punctuation, Word::of_mark(first), second),
        b'"' => match end_of_string(bytes, second) {
            Some(end) => (Kind::String, end),
            None => return (Kind::Invalid, Word::Other, second),
        },
        b'$' if bytes.get(second) == Some(&b'"') => return scan_name(Kind::Comdat, bytes, second),
        b'$' => {
            let (kind, _, end) = scan_name(Kind::Comdat, bytes, second);
            (kind, end)
        }
        _ => return (Kind::Invalid, Word::Other, source.ceil_char_boundary(second)),
    };
    match kind {
        _ if bytes.get(end) == Some(&b':') => (Kind::Label, Word::Other, end + 1),
        Kind::Word => (kind, Word::starting(&bytes[start..], end - start), end),
        _ => (kind, Word::Other, end),
    }
}

/// `start` is just after the sigil.
#[inline(always)]
fn scan_name(kind: Kind, bytes: &[u8], start: usize) -> (Kind, Word, usize) {
    let end = match end_of_name(bytes, start) {
        end if end > start => Ok(end),
        _ if bytes.get(start) == Some(&b'"') => end_of_string(bytes, start + 1).ok_or(start + 1),
        _ => Err(start),
    };
    end.map_or_else(|end| (Kind::Invalid, Word::Other, end), |end| (kind, Word::Other, end))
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

#[cfg(test)]
mod tests {
    use super::{is_name_byte, leading_name_bytes};

    #[test]
    fn eight_bytes_at_once_are_judged_as_each_alone() {
        for (byte, place) in (0..=u8::MAX).flat_map(|byte| (0..8).map(move |place| (byte, place))) {
            let mut eight = *b"a.Z_9-$z";
            eight[place] = byte;
            assert_eq!(leading_name_bytes(eight), if is_name_byte(byte) { 8 } else { place });
        }
    }
}

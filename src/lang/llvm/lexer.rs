//! Splits LLVM IR into tokens.

use std::fmt::Write;
use std::ops::Range;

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
    pub text: &'s str,
    pub start: usize,
    /// No other token comes before it on its line.
    pub starts_line: bool,
}

impl Token<'_> {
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
        let bare = match self.kind {
            Kind::Label => &self.text[..self.text.len() - 1],
            _ => &self.text[1..],
        };
        match bare.strip_prefix('"') {
            Some(quoted) => Name::Text(canonical(&unescape(&quoted[..quoted.len() - 1])).into()),
            None if !bare.starts_with(|it: char| it.is_ascii_digit()) => Name::Text(bare.into()),
            None => bare.parse().map_or_else(|_| Name::Text(bare.into()), Name::Number),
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
fn canonical(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            if letter.is_ascii_control() || matches!(letter, '"' | '\\') {
                _ = write!(text, "\\{:02X}", letter as u8);
            } else {
                text.push(letter);
            }
        }
        chunk.invalid().iter().for_each(|byte| _ = write!(text, "\\{byte:02X}"));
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

    // Inlined, it builds the token where the parser keeps it.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn token(&mut self) -> Token<'s> {
        // Most tokens follow one space or none.
        let is_at_start = self.position == 0;
        self.position += usize::from(self.byte() == Some(b' '));
        let may_be_blank = matches!(self.byte(), Some(..=b' ' | b';' | b'/'));
        let starts_line = may_be_blank && self.skip_blanks() || is_at_start;
        let start = self.position;
        let kind = self.scan();
        Token { kind, text: &self.source[start..self.position], start, starts_line }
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

    fn byte(&self) -> Option<u8> {
        self.source.as_bytes().get(self.position).copied()
    }

    #[inline]
    fn skip_while(&mut self, accept: impl Fn(u8) -> bool) {
        let rest = &self.source.as_bytes()[self.position..];
        self.position += rest.iter().position(|&byte| !accept(byte)).unwrap_or(rest.len());
    }

    fn skip_past(&mut self, end: &str) -> bool {
        let found = self.source[self.position..].find(end);
        found.inspect(|distance| self.position += distance + end.len()).is_some()
    }

    /// Returns whether it passed the end of a line.
    fn skip_blanks(&mut self) -> bool {
        let mut passed_line = false;
        loop {
            match self.byte() {
                Some(b' ' | b'\t' | b'\r') => self.position += 1,
                Some(b'\n') => (self.position, passed_line) = (self.position + 1, true),
                Some(b';') => {
                    let rest = &self.source.as_bytes()[self.position..];
                    self.position += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
                }
                Some(b'/')
                    if self.source[self.position..].starts_with("/*") && self.skip_past("*/") => {}
                _ => return passed_line,
            }
        }
    }

    fn scan(&mut self) -> Kind {
        let Some(first) = self.byte() else { return Kind::End };
        let start = self.position;
        self.position += 1;
        let kind = match first {
            b'%' => return self.scan_name(Kind::Local),
            b'@' => return self.scan_name(Kind::Global),
            b'#' => return self.scan_name(Kind::Hash),
            b'!' if self.byte().is_some_and(|byte| is_name_byte(byte) || byte == b'\\') => {
                self.skip_while(|byte| is_name_byte(byte) || byte == b'\\');
                return Kind::Metadata;
            }
            b'=' | b',' | b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>' | b'*' | b'!'
            | b'|' | b':' | b'^' => return Kind::Punctuation,
            b'"' if self.skip_past("\"") => Kind::String,
            b'$' => self.scan_name(Kind::Comdat),
            b'0'..=b'9' | b'-' | b'+' => {
                self.skip_while(|byte| is_name_byte(byte) || byte == b'+');
                Kind::Number
            }
            _ if is_name_byte(first) => {
                self.skip_while(is_name_byte);
                Kind::Word
            }
            _ => {
                self.position = self.source.ceil_char_boundary(start + 1);
                return Kind::Invalid;
            }
        };
        if self.byte() == Some(b':') && !self.source[start..].starts_with("$\"") {
            self.position += 1;
            return Kind::Label;
        }
        kind
    }

    #[inline]
    fn scan_name(&mut self, kind: Kind) -> Kind {
        let start = self.position;
        let is_whole = if self.byte() == Some(b'"') {
            self.position += 1;
            self.skip_past("\"")
        } else {
            self.skip_while(is_name_byte);
            self.position > start
        };
        if is_whole { kind } else { Kind::Invalid }
    }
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

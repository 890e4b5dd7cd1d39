//! Cuts assembly into statements: `%result = OpName operands…`.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::ir::Name;

#[derive(Clone, Copy, Debug)]
pub struct Token<'s> {
    pub text: &'s str,
    pub start: usize,
}

pub struct Statement<'s> {
    pub result: Option<Token<'s>>,
    pub op: Token<'s>,
    pub operands: Vec<Token<'s>>,
}

impl<'s> Token<'s> {
    pub fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        Error::new("syntax", message).at(self.span())
    }

    pub fn is_id(self) -> bool {
        self.text.starts_with('%')
    }

    fn is_opcode(self) -> bool {
        let rest = self.text.strip_prefix("Op");
        rest.is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_uppercase()))
    }

    pub fn name(self) -> Name {
        let bare = self.text.trim_start_matches('%');
        self.number().map_or_else(|| Name::Text(bare.into()), Name::Number)
    }

    /// That of an id such as `%7`.
    pub fn number(self) -> Option<u32> {
        let bare = self.text.strip_prefix('%').unwrap_or(self.text);
        matches!(bare.as_bytes(), [b'1'..=b'9', ..]).then(|| bare.parse().ok())?
    }

    /// What a string stands for.
    pub fn string(self) -> Option<String> {
        let mut letters = self.text.strip_prefix('"')?.strip_suffix('"')?.chars();
        let unescaped = || {
            letters
                .next()
                .and_then(|letter| if letter == '\\' { letters.next() } else { Some(letter) })
        };
        Some(std::iter::from_fn(unescaped).collect())
    }
}

impl<'s> Statement<'s> {
    pub fn span(&self) -> Range<usize> {
        self.result.unwrap_or(self.op).start..self.operands.last().unwrap_or(&self.op).span().end
    }

    /// The text of an operand, or nothing.
    pub fn word(&self, index: usize) -> &'s str {
        self.operands.get(index).map_or("", |token| token.text)
    }

    /// The id that it defines, or nothing.
    pub fn id(&self) -> &'s str {
        self.result.map_or("", |token| token.text)
    }
}

struct Lexer<'s> {
    source: &'s str,
    at: usize,
}

impl<'s> Lexer<'s> {
    /// A token that is no plain word or id must pass `check`.
    fn token(&mut self, check: fn(Token) -> Result<()>) -> Result<Option<Token<'s>>> {
        let (source, mut start) = (self.source, self.at);
        loop {
            match source.as_bytes().get(start) {
                None => return Ok(None),
                Some(b';') => start += source[start..].find('\n').unwrap_or(source.len() - start),
                Some(byte) if byte.is_ascii_whitespace() => start += 1,
                _ => break,
            }
        }
        let rest = &source.as_bytes()[start..];
        let sigil = usize::from(rest[0] == b'%');
        let letters = rest[sigil..].iter().take_while(|&&byte| is_name_byte(byte)).count();
        let is_plain = letters > 0 && matches!(rest.get(sigil + letters), Some(b' ' | b'\n'));
        self.at = if is_plain { start + sigil + letters } else { end_of_token(source, start)? };
        let token = Token { text: &source[start..self.at], start };
        if !is_plain {
            check(token)?;
        }
        Ok(Some(token))
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn end_of_token(source: &str, start: usize) -> Result<usize> {
    let (mut at, mut is_quoted) = (start, false);
    while let Some(&byte) = source.as_bytes().get(at) {
        match byte {
            b'\\' if is_quoted => at += 1,
            b'"' => is_quoted = !is_quoted,
            _ if !is_quoted && (byte == b';' || byte.is_ascii_whitespace()) => break,
            _ => {}
        }
        at += 1;
    }
    match is_quoted {
        true => Err(Error::new("syntax", "this string never ends")
            .at(start..source.ceil_char_boundary(start + 1))),
        false => Ok(at),
    }
}

pub fn is_assembly(source: &str) -> bool {
    let mut lexer = Lexer { source, at: 0 };
    match Vec::from_iter(std::iter::from_fn(|| lexer.token(|_| Ok(())).ok()?).take(3))[..] {
        [first, ..] if first.is_opcode() => true,
        [id, equals, op] => id.is_id() && equals.text == "=" && op.is_opcode(),
        // A slip in the first line should not make it another language.
        _ => source.lines().take(200).any(|line| {
            matches!(line.split_whitespace().next(), Some("OpMemoryModel" | "OpEntryPoint"))
        }),
    }
}

fn check_letters(token: Token) -> Result<()> {
    if token.is_id() && (token.text == "%" || !token.text[1..].bytes().all(is_name_byte)) {
        return Err(token.error("an id is `%` followed by letters, digits and `_`"));
    }
    if !token.text.starts_with('"') && token.text.contains(|letter: char| letter.is_control()) {
        return Err(token.error("this holds a control character"));
    }
    Ok(())
}

pub fn statements(source: &str) -> Result<Vec<Statement<'_>>> {
    let (mut lexer, mut statements) = (Lexer { source, at: 0 }, Vec::<Statement>::new());
    let mut next = lexer.token(check_letters)?;
    while let Some(token) = next {
        next = lexer.token(check_letters)?;
        if let Some(equals) = next.filter(|next| next.text == "=") {
            let op = lexer.token(check_letters)?.filter(|op| op.is_opcode() && token.is_id());
            let op = op.ok_or_else(|| equals.error("expected `%id = OpName`"))?;
            statements.push(Statement { result: Some(token), op, operands: Vec::new() });
            next = lexer.token(check_letters)?;
        } else if token.is_opcode() {
            statements.push(Statement { result: None, op: token, operands: Vec::new() });
        } else {
            let last = statements
                .last_mut()
                .ok_or_else(|| token.error("expected an instruction, such as `OpCapability`"))?;
            last.operands.push(token);
        }
    }
    Ok(statements)
}

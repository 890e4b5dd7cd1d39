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
        let number = bare.parse().ok().filter(|_| !bare.starts_with(['0', '+']));
        number.map_or_else(|| Name::Text(bare.into()), Name::Number)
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

fn tokens(source: &str) -> impl Iterator<Item = Result<Token<'_>>> {
    let bytes = source.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            match *bytes.get(at)? {
                b';' => at += source[at..].find('\n')?,
                byte if byte.is_ascii_whitespace() => at += 1,
                _ => break,
            }
        }
        let (start, mut is_quoted) = (at, false);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'\\' if is_quoted => at += 1,
                b'"' => is_quoted = !is_quoted,
                _ if !is_quoted && (byte == b';' || byte.is_ascii_whitespace()) => break,
                _ => {}
            }
            at += 1;
        }
        Some(match is_quoted {
            true => Err(Error::new("syntax", "this string never ends")
                .at(start..source.ceil_char_boundary(start + 1))),
            false => Ok(Token { text: &source[start..at], start }),
        })
    })
}

pub fn is_assembly(source: &str) -> bool {
    match tokens(source).take(3).map_while(Result::ok).collect::<Vec<_>>()[..] {
        [first, ..] if first.is_opcode() => true,
        [id, equals, op] => id.is_id() && equals.text == "=" && op.is_opcode(),
        // A slip in the first line should not make it another language.
        _ => source.lines().take(200).any(|line| {
            matches!(line.split_whitespace().next(), Some("OpMemoryModel" | "OpEntryPoint"))
        }),
    }
}

fn well_formed(token: Token<'_>) -> Result<Token<'_>> {
    let is_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    if token.is_id() && (token.text == "%" || !token.text[1..].chars().all(is_name)) {
        return Err(token.error("an id is `%` followed by letters, digits and `_`"));
    }
    if !token.text.starts_with('"') && token.text.contains(|letter: char| letter.is_control()) {
        return Err(token.error("this holds a control character"));
    }
    Ok(token)
}

pub fn statements(source: &str) -> Result<Vec<Statement<'_>>> {
    let mut tokens = tokens(source).map(|token| well_formed(token?)).peekable();
    let mut statements = Vec::<Statement>::new();
    while let Some(token) = tokens.next().transpose()? {
        if let Some(Ok(equals)) =
            tokens.next_if(|next| next.as_ref().is_ok_and(|token| token.text == "="))
        {
            let op = tokens.next().transpose()?.filter(|op| op.is_opcode() && token.is_id());
            let op = op.ok_or_else(|| equals.error("expected `%id = OpName`"))?;
            statements.push(Statement { result: Some(token), op, operands: Vec::new() });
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

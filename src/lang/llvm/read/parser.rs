//! A cursor over tokens, and what has been mentioned on the way.

use std::ops::Range;
use std::str::FromStr;

use super::types::TypeTable;
use crate::error::{Error, Result};
use crate::ir::{Map, Name};
use crate::lang::llvm::lexer::{Kind, Lexer, Token};

/// Types and constants are read by recursion, which must fit wasm's stack.
const DEEPEST_NESTING: u32 = 200;

pub struct Parser<'s> {
    pub source: &'s str,
    lexer: Lexer<'s>,
    pub token: Token<'s>,
    /// Where the token before this one ended.
    pub consumed: usize,
    depth: u32,
    pub types: TypeTable<'s>,
    /// The first mention of each global and numbered metadata node, to check that they exist.
    pub mentions: Map<&'s str, Token<'s>>,
    /// The block of each `blockaddress`, by its function.
    pub block_addresses: Map<Name, Vec<Token<'s>>>,
    /// The leading attributes that were read since a call or a function's heading began.
    pub attribute_words: Vec<&'s str>,
}

pub fn syntax_error(span: Range<usize>, message: impl Into<String>) -> Error {
    Error::new("syntax", message).at(span)
}

/// An error in text that is well formed, but breaks a rule of the IR.
pub fn invalid(span: Range<usize>, message: impl Into<String>) -> Error {
    Error::new("invalid-ir", message).at(span)
}

impl<'s> Parser<'s> {
    pub fn new(source: &'s str) -> Self {
        let mut lexer = Lexer::new(source, 0);
        Self {
            source,
            token: lexer.token(),
            lexer,
            consumed: 0,
            depth: 0,
            types: TypeTable::default(),
            mentions: Map::default(),
            block_addresses: Map::default(),
            attribute_words: Vec::new(),
        }
    }

    /// For another thread. It knows the named types, and has mentioned nothing yet.
    #[cfg(feature = "cli")]
    pub fn fork(&self) -> Self {
        let mut fork = Self::new(self.source);
        fork.types.named = self.types.named.clone();
        fork.types.has_typed_pointers = self.types.has_typed_pointers;
        fork
    }

    pub fn jump_to(&mut self, offset: usize) {
        self.lexer = Lexer::new(self.source, offset);
        self.token = self.lexer.token();
        self.consumed = offset;
    }

    pub fn advance(&mut self) -> Token<'s> {
        let token = std::mem::replace(&mut self.token, self.lexer.token());
        let is_mention = match token.kind {
            Kind::Global => true,
            Kind::Metadata | Kind::Hash => {
                token.text.as_bytes().get(1).is_some_and(u8::is_ascii_digit)
            }
            _ => token.text == "comdat",
        };
        if is_mention {
            self.mention(token);
        }
        self.consumed = token.end();
        token
    }

    #[inline(never)]
    fn mention(&mut self, token: Token<'s>) {
        self.mentions.entry(token.text).or_insert(token);
    }

    /// The token after the current one.
    pub fn peek(&self) -> Token<'s> {
        self.lexer.clone().token()
    }

    pub fn at(&self, text: &str) -> bool {
        self.token.text == text
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.at(text);
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn take(&mut self, kind: Kind, what: &str) -> Result<Token<'s>> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    pub fn number<T: FromStr>(&mut self, what: &str) -> Result<T> {
        let number = self.token.text.parse().map_err(|_| self.expected(what))?;
        self.advance();
        Ok(number)
    }

    pub fn expected(&self, what: &str) -> Error {
        let text = self.token.text;
        let found = match self.token.kind {
            Kind::End => "the end of the input".into(),
            Kind::Invalid if text.ends_with('"') => "a string that is never closed".into(),
            Kind::Invalid => format!("the character `{}`", text.escape_default()),
            _ => format!("`{}`", &text[..text.floor_char_boundary(60)]),
        };
        syntax_error(self.token.span(), format!("expected {what}, but found {found}"))
    }

    /// The source from `start` to the last token consumed.
    pub fn since(&self, start: usize) -> Range<usize> {
        start..self.consumed.max(start)
    }

    /// Reads items separated by commas, and the `close` after them.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while self.list_goes_on(close, items.is_empty())? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Consumes the comma before a list's next item, or the list's `close`.
    pub fn list_goes_on(&mut self, close: &str, is_first: bool) -> Result<bool> {
        if self.eat(close) {
            Ok(false)
        } else if is_first || self.eat(",") {
            Ok(true)
        } else {
            Err(self.expected(&format!("`,` or `{close}`")))
        }
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEEPEST_NESTING {
            let message = format!("types and constants may nest at most {DEEPEST_NESTING} deep");
            return Err(Error::new("too-large", message).at(self.token.span()));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Skips from an opening bracket to just past its partner.
    pub fn skip_group(&mut self) -> Result<()> {
        let opening = self.token;
        let mut depth = 0;
        loop {
            match (self.token.kind, self.token.text) {
                (_, "(" | "[" | "{") => depth += 1,
                (_, ")" | "]" | "}") => depth -= 1,
                (Kind::End, _) => {
                    let message = format!("this `{}` is never closed", opening.text);
                    return Err(syntax_error(opening.span(), message));
                }
                (Kind::Invalid, _) => return Err(self.expected("a closing bracket")),
                _ => {}
            }
            self.advance();
            if depth <= 0 {
                return Ok(());
            }
        }
    }

    /// Skips `!7`, `!"text"`, `!{…}` or `!DILocation(…)`.
    pub fn skip_metadata(&mut self) -> Result<()> {
        self.eat("distinct");
        if self.token.kind == Kind::Metadata {
            let is_numbered = self.advance().id().is_some();
            if is_numbered {
                return Ok(());
            }
            return if self.at("(") { self.skip_group() } else { Err(self.expected("`(`")) };
        }
        if !self.eat("!") {
            return Err(self.expected("metadata"));
        }
        if self.at("{") { self.skip_group() } else { self.take(Kind::String, "metadata").map(drop) }
    }
}

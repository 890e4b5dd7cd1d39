//! A cursor over tokens, and what has been mentioned on the way.

use std::ops::Range;
use std::str::FromStr;

use super::faults::syntax_error;
use super::type_table::TypeTable;
use crate::error::{Error, Result};
use crate::ir::{Map, Name};
use crate::lang::llvm::lexer::{Kind, Lexer, Token};
use crate::lang::llvm::word::Word;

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
    /// Where globals, numbered nodes and groups are named, until it has been checked that they exist.
    pub mentions: Vec<Mention>,
    /// The offset of the first mention that turned out not to be defined.
    pub first_undefined: Option<usize>,
    /// The block of each `blockaddress`, by its function.
    pub block_addresses: Map<Name, Vec<Token<'s>>>,
    /// The leading attributes that were read since a call or a function's heading began.
    pub attribute_words: Vec<&'s str>,
}

/// The span of a token that names something which the module must define.
#[derive(Clone, Copy)]
pub struct Mention {
    start: u32,
    end: u32,
}

impl Mention {
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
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
            mentions: Vec::new(),
            first_undefined: None,
            block_addresses: Map::default(),
            attribute_words: Vec::new(),
        }
    }

    /// For another thread. It knows the named types, and has mentioned nothing yet.
    #[cfg(feature = "cli")]
    pub fn fork(&self) -> Self {
        let mut fork = Self::new(self.source);
        fork.types = self.types.clone();
        fork
    }

    pub fn jump_to(&mut self, offset: usize) {
        self.lexer = Lexer::new(self.source, offset);
        self.token = self.lexer.token();
        self.consumed = offset;
    }

    /// Returns the token that it has passed.
    #[inline(always)]
    pub fn advance(&mut self) -> Token<'s> {
        let passed = self.token;
        self.skip();
        passed
    }

    #[inline(never)]
    fn skip(&mut self) {
        let token = &self.token;
        let is_mention = match token.kind {
            Kind::Global => true,
            Kind::Metadata | Kind::Hash => {
                token.text.as_bytes().get(1).is_some_and(u8::is_ascii_digit)
            }
            _ => token.word == Word::Comdat,
        };
        self.consumed = token.end();
        if is_mention {
            self.mentions.push(Mention { start: token.start as u32, end: token.end() as u32 });
        }
        self.lexer.read_into(&mut self.token);
    }

    /// The token after the current one.
    pub fn peek(&self) -> Token<'s> {
        self.lexer.clone().token()
    }

    pub fn at(&self, word: Word) -> bool {
        self.token.word == word
    }

    #[inline]
    pub fn eat(&mut self, word: Word) -> bool {
        let found = self.at(word);
        if found {
            self.skip();
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, word: Word) -> Result<()> {
        if self.eat(word) { Ok(()) } else { Err(self.expected_word(word)) }
    }

    #[cold]
    fn expected_word(&self, word: Word) -> Error {
        self.expected(&format!("`{}`", word.text()))
    }

    #[inline]
    pub fn take(&mut self, kind: Kind, what: &str) -> Result<Token<'s>> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    pub fn number<T: FromStr>(&mut self, what: &str) -> Result<T> {
        let number = self.token.text.parse().map_err(|_| self.expected(what))?;
        self.advance();
        Ok(number)
    }

    #[cold]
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
        close: Word,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while self.list_goes_on(close, items.is_empty())? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Consumes the comma before a list's next item, or the list's `close`.
    pub fn list_goes_on(&mut self, close: Word, is_first: bool) -> Result<bool> {
        if self.eat(close) {
            Ok(false)
        } else if is_first || self.eat(Word::Comma) {
            Ok(true)
        } else {
            Err(self.expected(&format!("`,` or `{}`", close.text())))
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
            match (self.token.kind, self.token.word) {
                (_, Word::OpenParen | Word::OpenBracket | Word::OpenBrace) => depth += 1,
                (_, Word::CloseParen | Word::CloseBracket | Word::CloseBrace) => depth -= 1,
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
        self.eat(Word::Distinct);
        if self.token.kind == Kind::Metadata {
            let is_numbered = self.advance().id().is_some();
            if is_numbered {
                return Ok(());
            }
            return if self.at(Word::OpenParen) {
                self.skip_group()
            } else {
                Err(self.expected("`(`"))
            };
        }
        if !self.eat(Word::Bang) {
            return Err(self.expected("metadata"));
        }
        if self.at(Word::OpenBrace) {
            self.skip_group()
        } else {
            self.take(Kind::String, "metadata").map(drop)
        }
    }

    /// Use-list orders carry no meaning, and any edit would make them invalid.
    pub fn skip_use_list_order(&mut self) -> Result<()> {
        while !(self.advance().word == Word::Comma && self.at(Word::OpenBrace)) {
            if self.token.kind == Kind::End {
                return Err(self.expected("a list of indices"));
            }
        }
        self.skip_group()
    }
}

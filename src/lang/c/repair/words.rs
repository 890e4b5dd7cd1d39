//! What can be told about C from its tokens alone.

use std::ops::Range;

use crate::error::Result;
use crate::ir::Set;
use crate::lang::c::lexer::{Kind, Token, is_word_letter};
use crate::lang::c::preprocess::preprocess;

const TYPES: [&str; 14] = [
    "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "_Bool",
    "_Complex", "struct", "union", "enum",
];
/// They stand before a type, and in old C may stand for `int`.
const MODIFIERS: [&str; 8] =
    ["static", "extern", "register", "auto", "const", "volatile", "inline", "typedef"];
const STATEMENTS: [&str; 12] = [
    "for", "while", "do", "if", "else", "switch", "case", "default", "return", "break", "continue",
    "goto",
];
const OTHER_KEYWORDS: [&str; 4] = ["sizeof", "restrict", "typeof", "asm"];

pub fn is_type(word: &str) -> bool {
    TYPES.contains(&word)
}

pub fn is_modifier(word: &str) -> bool {
    MODIFIERS.contains(&word)
}

pub fn starts_statement(word: &str) -> bool {
    STATEMENTS.contains(&word)
}

/// A word that the program may give a meaning to.
pub fn is_name(token: &Token) -> bool {
    let word = token.text;
    let is_keyword = is_type(word)
        || is_modifier(word)
        || starts_statement(word)
        || OTHER_KEYWORDS.contains(&word);
    token.kind == Kind::Word && !is_keyword && !crate::lang::c::headers::is_reserved(word)
}

/// Empty past the end.
pub fn text_at<'s>(tokens: &[Token<'s>], index: usize) -> &'s str {
    tokens.get(index).map_or("", |token| token.text)
}

/// Empty before the start.
pub fn text_before<'s>(tokens: &[Token<'s>], index: usize) -> &'s str {
    index.checked_sub(1).map_or("", |previous| text_at(tokens, previous))
}

/// What a token does to the depth of brackets.
pub fn nesting(token: &Token) -> isize {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

/// Each token that is in no bracket, with its index. The outermost brackets themselves count.
pub fn outermost<'t, 's>(tokens: &'t [Token<'s>]) -> impl Iterator<Item = (usize, &'t Token<'s>)> {
    let mut depth = 0;
    tokens.iter().enumerate().filter(move |(_, token)| {
        let before = depth;
        depth += nesting(token);
        before.min(depth) <= 0
    })
}

/// The program's own tokens after preprocessing, and the names of the types that it can use.
pub struct Code<'s> {
    pub source: &'s str,
    pub tokens: Vec<Token<'s>>,
    pub typedefs: Set<&'s str>,
}

impl<'s> Code<'s> {
    pub fn of(source: &'s str) -> Result<Self> {
        Ok(Self::new(source, preprocess(source)?.tokens))
    }

    pub fn new(source: &'s str, mut tokens: Vec<Token<'s>>) -> Self {
        let typedefs = typedef_names(&tokens);
        tokens.retain(|token| !token.is_from_header);
        Self { source, tokens, typedefs }
    }

    /// Whether it stands in the source, and is not from a macro.
    pub fn is_written(&self, token: &Token) -> bool {
        self.source.get(token.span.clone()) == Some(token.text)
    }

    pub fn names_type(&self, word: &str) -> bool {
        is_type(word) || self.typedefs.contains(word)
    }

    pub fn starts_declaration(&self, word: &str) -> bool {
        self.names_type(word) || is_modifier(word)
    }
}

/// In a `typedef`, a name that ends a declarator, or stands before its brackets.
fn typedef_names<'s>(tokens: &[Token<'s>]) -> Set<&'s str> {
    let (mut names, mut is_typedef, mut outer) = (Set::default(), false, Vec::new());
    let mut parentheses = 0;
    for (index, token) in tokens.iter().enumerate() {
        let (previous, next) = (text_before(tokens, index), text_at(tokens, index + 1));
        match token.text {
            "typedef" => (is_typedef, parentheses) = (true, 0),
            ";" => is_typedef = false,
            "{" => outer.push(std::mem::take(&mut is_typedef)),
            "}" => is_typedef = outer.pop().unwrap_or_default(),
            "(" | "[" | ")" | "]" => parentheses += nesting(token),
            name if is_typedef && is_name(token) => {
                let is_plain =
                    parentheses == 0 && matches!(next, ";" | "," | "[" | "(" | "__attribute__");
                let is_pointer_to_function =
                    previous == "*" && text_before(tokens, index - 1) == "(";
                if is_plain || is_pointer_to_function {
                    names.insert(name);
                }
            }
            _ => {}
        }
    }
    names
}

/// Hands out names that the source does not have.
pub struct FreshNames(Set<String>);

impl FreshNames {
    pub fn new(source: &str) -> Self {
        let tokens = crate::lang::c::lexer::tokens(source).unwrap_or_default();
        let words = tokens.iter().filter(|token| token.text.starts_with(is_word_letter));
        Self(words.map(|token| token.text.into()).collect())
    }

    pub fn like(&mut self, wanted: &str) -> String {
        // Starting at the size of the set keeps a long series from trying every earlier number again.
        let numbers = (2..10).chain(self.0.len()..);
        let mut names = [wanted.to_string()]
            .into_iter()
            .chain(numbers.map(|number| format!("{wanted}{number}")));
        let name = names.find(|name| !self.0.contains(name)).expect("the numbers never end");
        self.0.insert(name.clone());
        name
    }
}

/// The start of the line, if only spaces stand between that and `offset`. Otherwise `offset`.
pub fn before_indentation(source: &str, offset: usize) -> usize {
    let before = source[..offset].trim_end_matches(' ');
    if before.is_empty() || before.ends_with('\n') { before.len() } else { offset }
}

/// `span` and the spaces after it; and its indentation and line end, if nothing else is on its lines.
pub fn with_its_lines(source: &str, span: Range<usize>) -> Range<usize> {
    let start = before_indentation(source, span.start);
    let after = source[span.end..].trim_start_matches(' ');
    match (start == 0 || source[..start].ends_with('\n')) && after.starts_with('\n') {
        true => start..source.len() - after.len() + 1,
        false => span.start..source.len() - after.len(),
    }
}

/// Such as "`a`, `b` and `c`".
pub fn listed(pieces: &[impl AsRef<str>]) -> String {
    let quoted = Vec::from_iter(pieces.iter().map(|piece| format!("`{}`", piece.as_ref())));
    match &quoted[..] {
        [others @ .., last] if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => quoted.concat(),
    }
}

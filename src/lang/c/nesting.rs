//! Bounds the depth of the syntax tree before it is built, since the parser and the lowering recurse.

use super::lexer::{Kind, Token};
use super::too_large;
use crate::error::Result;

/// In operators and statements within one another.
const DEEPEST: usize = 250;
/// The parser goes through all its levels of precedence again for each bracket.
const PER_BRACKET: usize = 3;
/// The parser reads what follows `sizeof` or `struct` twice, so that each level doubles the time.
const PER_TYPE: usize = 24;

/// What is open within one pair of brackets.
#[derive(Default)]
struct Level {
    around: usize,
    statements: usize,
    operators: usize,
}

pub fn check(tokens: &[Token]) -> Result<()> {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        let depth = level.around + level.statements + level.operators;
        if depth > DEEPEST {
            return Err(too_large("the depth of this code", DEEPEST, token.span.clone()));
        }
        match token.text {
            "(" | "[" | "{" => {
                let before = tokens[..index].last().map_or("", |it| it.text);
                let is_struct = tokens[..index]
                    .iter()
                    .rev()
                    .take(2)
                    .any(|it| matches!(it.text, "struct" | "union"));
                let holds_type =
                    is_struct || before.starts_with('_') || matches!(before, "sizeof" | "typeof");
                let around = depth + if holds_type { PER_TYPE } else { PER_BRACKET };
                level.operators += 1;
                outer.push(std::mem::replace(&mut level, Level { around, ..Level::default() }));
            }
            ")" | "]" | "}" => level = outer.pop().unwrap_or_default(),
            "if" | "for" | "while" | "do" | "switch" | "?" | ":" => level.statements += 1,
            "," | "else" => level.operators = 0,
            _ if token.kind == Kind::Punctuation || token.text == "sizeof" => level.operators += 1,
            _ => {}
        }
        let is_continued = tokens.get(index + 1).is_some_and(|next| next.text == "else");
        if matches!(token.text, ";" | "}") && !is_continued {
            level = Level { around: level.around, ..Level::default() };
        }
    }
    Ok(())
}

//! Bounds the depth of the syntax tree before it is built, since the parser and the lowering recurse.

use rustc_hash::FxHashSet;

use super::lexer::{Kind, Token};
use super::too_large;
use crate::error::Result;

/// In operators and statements within one another.
const DEEPEST: usize = 250;
/// The parser goes through all its levels of precedence again for each bracket.
const PER_BRACKET: usize = 3;
/// The parser may read what follows in two ways, so that each level doubles the time.
const PER_AMBIGUITY: usize = 24;

/// What is open within one pair of brackets.
#[derive(Default)]
struct Level {
    around: usize,
    statements: usize,
    operators: usize,
}

pub fn check(tokens: &[Token]) -> Result<()> {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let type_names = type_names(tokens);
    for (index, token) in tokens.iter().enumerate() {
        let depth = level.around + level.statements + level.operators;
        if depth > DEEPEST {
            return Err(too_large("the depth of this code", DEEPEST, token.span.clone()));
        }
        let (before, after) = (&tokens[..index], &tokens[index + 1..]);
        match token.text {
            "(" | "[" | "{" => {
                let holds_type = announces_type(before)
                    || token.text == "("
                        && after.first().is_some_and(|token| type_names.contains(token.text));
                let around = depth + if holds_type { PER_AMBIGUITY } else { PER_BRACKET };
                level.operators += 1;
                outer.push(std::mem::replace(&mut level, Level { around, ..Level::default() }));
            }
            ")" | "]" | "}" => level = outer.pop().unwrap_or_default(),
            "if" | "for" | "while" | "do" | "switch" | "?" | ":" => level.statements += 1,
            "++" | "--" if !ends_in_variable(before) => level.operators += PER_AMBIGUITY,
            "," | "else" => level.operators = 0,
            _ if token.kind == Kind::Punctuation || token.text == "sizeof" => level.operators += 1,
            _ => {}
        }
        let is_continued = after.first().is_some_and(|next| next.text == "else");
        if matches!(token.text, ";" | "}") && !is_continued {
            level = Level { around: level.around, ..Level::default() };
        }
    }
    Ok(())
}

fn announces_type(before: &[Token]) -> bool {
    let last = before.last().map_or("", |token| token.text);
    let is_function = last.starts_with("__builtin_")
        && !matches!(last, "__builtin_offsetof" | "__builtin_va_arg");
    last.starts_with('_') && !is_function
        || matches!(last, "sizeof" | "typeof")
        || before.iter().rev().take(2).any(|token| matches!(token.text, "struct" | "union"))
}

fn ends_in_variable(before: &[Token]) -> bool {
    before.last().is_some_and(|token| token.text == "]" || token.kind == Kind::Word)
        && !announces_type(before)
}

/// Every name that a `typedef` may declare: its words, but for those of members.
fn type_names<'s>(tokens: &[Token<'s>]) -> FxHashSet<&'s str> {
    let (mut names, mut is_typedef, mut outer) = (FxHashSet::default(), false, Vec::new());
    for token in tokens {
        match token.text {
            "typedef" => is_typedef = true,
            ";" => is_typedef = false,
            "{" => outer.push(std::mem::take(&mut is_typedef)),
            "}" => is_typedef = outer.pop().unwrap_or_default(),
            name if is_typedef && token.kind == Kind::Word => _ = names.insert(name),
            _ => {}
        }
    }
    names
}

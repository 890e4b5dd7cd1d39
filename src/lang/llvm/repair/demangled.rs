//! C++ names that were demangled, but not quoted: `@foo(int*, int)(ptr %a, i32 %n)`.

use super::tokens::lines;
use crate::ir::{Map, Set};
use crate::lang::llvm::lexer::{Token, is_name_byte};
use crate::lang::mends::Mends;

const LONGEST_NAME: usize = 16_384;
/// What may stand between a function's own parameter types and its arguments.
const BEFORE_ARGUMENTS: [&str; 4] = [")", " const", " volatile", "&"];

const AFTER_NAMES: [&str; 8] = [",", " = ", " to ", " #", " !", " ]", " {", " align "];

pub fn quote(source: &str) -> Mends {
    let mentions = mentions(source);
    let functions = Set::from_iter(mentions.iter().filter_map(|mention| mention.function));
    let mut definitions: Map<_, usize> = Map::default();
    let named = Vec::from_iter(
        mentions.iter().filter_map(|mention| Some((mention, mention.demangled_name(&functions)?))),
    );
    for (mention, name) in named.iter().filter(|&&(mention, _)| mention.is_definition) {
        *definitions.entry((mention.is_comdat(), *name)).or_default() += 1;
    }
    let (mut mends, mut renamed) = (Mends::default(), 0);
    for (mention, name) in named {
        let start = mention.token.start + 1;
        // A class's several constructors, or destructors, all demangle to one name.
        let is_shared = mention.is_definition && definitions[&(mention.is_comdat(), name)] > 1;
        if is_shared && mention.token.starts_line {
            mends.replace(start - 1..start + mention.rest.len(), "");
        } else if is_shared {
            renamed += 1;
            mends.replace(start..start + name.len(), format!("\"{name} #{renamed}\""));
            let message = format!(
                "several functions are named `{name}`, so each is renamed, and no call is assumed to go to any of them"
            );
            mends.tell_once("demangled", start, &message);
        } else {
            mends.replace(start..start + name.len(), format!("\"{name}\""));
        }
        mends.tell_once("demangled", start, "put demangled C++ names in quotes");
    }
    mends
}

/// A global name, or a comdat's, that has no quotes.
struct Mention<'s> {
    token: Token<'s>,
    /// Its line, from after the sigil.
    rest: &'s str,
    /// The name, if arguments follow a list of types; and if they do not.
    function: Option<&'s str>,
    whole: &'s str,
    is_definition: bool,
}

fn mentions(source: &str) -> Vec<Mention<'_>> {
    let mut mentions = Vec::new();
    for line in lines(source) {
        let names = line.iter().filter(|token| token.text.starts_with(['@', '$']));
        for (index, &token) in names.enumerate().filter(|&(_, token)| !token.text.ends_with('"')) {
            let rest =
                &source[token.start + 1..source.floor_char_boundary(token.start + LONGEST_NAME)];
            let rest = rest.lines().next().unwrap_or_default();
            let (function, whole) = extent(rest);
            let function = function.filter(|_| token.text.starts_with('@') && !token.starts_line);
            let is_definition =
                index == 0 && (token.starts_line || matches!(line[0].text, "define" | "declare"));
            mentions.push(Mention { token, rest, function, whole, is_definition });
        }
    }
    mentions
}

impl<'s> Mention<'s> {
    fn is_comdat(&self) -> bool {
        self.token.text.starts_with('$')
    }

    fn demangled_name(&self, functions: &Set<&str>) -> Option<&'s str> {
        let stem = self.whole.split('(').next().unwrap_or(self.whole);
        let is_odd = self.token.starts_line && !self.whole.bytes().all(is_name_byte);
        let is_demangled = is_odd
            || stem.contains("::")
            || stem.contains(" for ")
            || functions.contains(self.whole);
        self.function.or(is_demangled.then_some(self.whole))
    }
}

/// The name that `text` starts with, if arguments follow it; and if they do not.
fn extent(text: &str) -> (Option<&str>, &str) {
    let (mut function, mut whole, mut brackets, mut angles) = (None, None, 0, 0);
    for (at, letter) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        let is_operator = before.strip_suffix('<').unwrap_or(before).ends_with("operator");
        if brackets == 0 && angles == 0 && AFTER_NAMES.iter().any(|suffix| rest.starts_with(suffix))
        {
            whole = whole.or(Some(before));
        }
        let is_last = match letter {
            '%' | '@' | '"' | ';' => !is_operator,
            _ => brackets == 0 && matches!(letter, ')' | ']' | '}'),
        };
        match letter {
            _ if is_last => return (function, whole.unwrap_or(before.trim_end())),
            '(' | '[' | '{' => {
                let follows_list = before.contains('(')
                    && BEFORE_ARGUMENTS.iter().any(|prefix| before.ends_with(prefix));
                function = if letter == '(' && brackets == 0 && follows_list {
                    Some(before)
                } else {
                    function
                };
                brackets += 1;
            }
            ')' | ']' | '}' => brackets -= 1,
            '<' if brackets == 0 && !is_operator => angles += 1,
            '>' if brackets == 0 && angles > 0 => angles -= 1,
            _ => {}
        }
    }
    (function, whole.unwrap_or(text.trim_end()))
}

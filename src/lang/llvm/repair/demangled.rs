//! C++ names that were demangled, but not quoted: `@foo(int*, int)(ptr %a, i32 %n)`.

use super::tokens::lines;
use crate::ir::Set;
use crate::lang::llvm::lexer::{Kind, Token};
use crate::lang::mends::Mends;

const LONGEST_NAME: usize = 4096;
/// What may stand between a function's own parameter types and its arguments.
const BEFORE_ARGUMENTS: [&str; 4] = [")", " const", " volatile", "&"];

pub fn quote(source: &str) -> Mends {
    let is_named = |it: &Token| matches!(it.kind, Kind::Global | Kind::Comdat) || it.text == "@";
    let names = lines(source).flatten().filter(|it| is_named(it) && !it.text.ends_with('"'));
    let rests = Vec::from_iter(names.map(|it| {
        let rest = &source[it.start + 1..source.floor_char_boundary(it.start + LONGEST_NAME)];
        (it, rest.lines().next().unwrap_or_default())
    }));
    let functions = Set::from_iter(rests.iter().filter_map(|(_, rest)| extent(rest).0));
    let mut mends = Mends::default();
    for (token, rest) in rests {
        let (function, whole) = extent(rest);
        let is_demangled = |it: &&str| {
            let stem = it.split('(').next().unwrap_or(it);
            let is_defined = token.starts_line && rest[it.len()..].starts_with(" = ");
            stem.contains("::")
                || stem.contains(" for ")
                || functions.contains(it)
                || is_defined && it.len() >= token.text.len()
        };
        if let Some(name) = function.or(Some(whole).filter(is_demangled)) {
            mends.replace(token.start + 1..token.start + 1 + name.len(), format!("\"{name}\""));
            mends.tell_once("demangled", token.start, "put demangled C++ names in quotes");
        }
    }
    mends
}

/// The name that `text` starts with, if arguments follow it; and if they do not.
fn extent(text: &str) -> (Option<&str>, &str) {
    let (mut function, mut brackets, mut angles) = (None, 0, 0);
    for (at, letter) in text.char_indices() {
        let (before, rest) = text.split_at(at);
        let is_operator = || before.trim_end_matches(['<', '>', '-', '=']).ends_with("operator");
        let is_outside = brackets == 0 && angles == 0;
        let ends_name = || {
            [",", " = ", " to ", " #", " !", " ]", " }", " {", " align "]
                .iter()
                .any(|it| rest.starts_with(it))
        };
        match letter {
            '%' | '@' | '"' | ';' if !is_operator() => return (function, before.trim_end()),
            _ if is_outside && ends_name() => return (function, before),
            '(' | '[' | '{' => {
                let takes_arguments = letter == '('
                    && is_outside
                    && BEFORE_ARGUMENTS.iter().any(|it| before.ends_with(it));
                function =
                    if takes_arguments && before.contains('(') { Some(before) } else { function };
                brackets += 1;
            }
            ')' | ']' | '}' if brackets == 0 => return (function, before),
            ')' | ']' | '}' => brackets -= 1,
            '<' if brackets == 0 && !is_operator() => angles += 1,
            '>' if brackets == 0 && angles > 0 => angles -= 1,
            _ => {}
        }
    }
    (function, text.trim_end())
}

//! Runs the parser, and turns its complaints into advice.

use lang_c::ast::TranslationUnit;
use lang_c::driver::{Config, Flavor, SyntaxError, parse_preprocessed};

use super::lexer::{Kind, Token};
use super::{headers, nesting, outside, syntax_error};
use crate::error::{Error, Result, suggestion};
use crate::lang::rewritten::Rewritten;

const TYPES: [&str; 12] = [
    "void", "char", "short", "int", "long", "float", "double", "signed", "unsigned", "const",
    "static", "struct",
];
const STATEMENTS: [&str; 9] =
    ["for", "while", "do", "if", "else", "switch", "return", "break", "continue"];

/// The tree's spans point into the text that is returned with it.
pub fn parse(tokens: &[Token]) -> Result<(TranslationUnit, Rewritten)> {
    tokens.iter().try_for_each(check_token)?;
    if let Some(pair) = tokens.windows(2).find(|pair| pair[0].text == "(" && pair[1].text == "{") {
        return Err(outside("a statement within an expression", pair[1].span.clone()));
    }
    nesting::check(tokens)?;
    let (mut text, mut starts) = (Rewritten::default(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        // The parser takes no keyword as an attribute's name.
        let is_attribute = token.text == "const"
            && tokens.get(index + 1).is_some_and(|token| token.text == ")")
            && tokens[..index].last().is_some_and(|token| matches!(token.text, "(" | ","));
        starts.push(text.text.len());
        text.push(if is_attribute { "_const" } else { token.text }, token.span.clone());
        // Nor does it take a space within an attribute's double parentheses.
        let is_doubled = matches!(token.text, "(" | ")")
            && tokens.get(index + 1).is_some_and(|next| next.text == token.text);
        text.push(if is_doubled { "" } else { " " }, token.span.end..token.span.end);
    }
    let config =
        Config { cpp_command: String::new(), cpp_options: Vec::new(), flavor: Flavor::GnuC11 };
    match parse_preprocessed(&config, text.text.clone()) {
        Ok(parsed) => Ok((parsed.unit, text)),
        Err(error) => {
            let reached = starts
                .iter()
                .zip(tokens)
                .take_while(|(start, token)| *start + token.text.len() <= error.offset);
            Err(explain(&error, tokens.split_at(reached.count())))
        }
    }
}

fn check_token(token: &Token) -> Result<()> {
    let message = match token.text {
        text if text.contains(char::REPLACEMENT_CHARACTER) => {
            "this is not UTF-8; save the file as UTF-8".into()
        }
        "#" | "##" => "a directive must start its line".into(),
        _ if token.kind != Kind::Invalid => return Ok(()),
        "“" | "”" | "‘" | "’" => "this is a typographic quote; type a straight one".into(),
        "–" | "—" | "−" => "this is a typographic dash; type `-` or `--`".into(),
        text if text.ends_with(['"', '\'']) => "this quote is not closed on its line".into(),
        text => format!("C does not use `{text}`"),
    };
    Err(syntax_error(message, token.span.clone()))
}

/// The parser took the tokens `before`, and could not go on with those `after`.
fn explain(error: &SyntaxError, (before, after): (&[Token], &[Token])) -> Error {
    let expects = |text| error.expected.contains(text);
    let unclosed = unclosed(before);
    let (Some(found), previous) = (after.first(), before.last()) else {
        return match (unclosed.last(), before.last()) {
            (Some(open), _) => {
                syntax_error(format!("this `{}` is not closed", open.text), open.span.clone())
            }
            (_, last) => syntax_error(
                "expected `;` after this",
                last.map_or(0..0, |token| token.span.clone()),
            ),
        };
    };
    let is_name = |token: &&Token| {
        token.kind == Kind::Word
            && !TYPES.contains(&token.text)
            && !STATEMENTS.contains(&token.text)
    };
    let nearby = before.iter().rev().take(2).chain([found]).filter(is_name);
    let is_declared = |name| before.iter().rev().skip(2).any(|token| token.text == name);
    for name in nearby.filter(|token| !is_declared(token.text)) {
        if let Some(message) = headers::missing_include(name.text) {
            return syntax_error(message, name.span.clone());
        }
    }
    // A keyword where a name could stand is read to its end before it is rejected.
    let statement =
        previous.into_iter().chain([found]).find(|token| STATEMENTS.contains(&token.text));
    if let Some(keyword) = statement.filter(|_| unclosed.is_empty()) {
        let message = "a statement must stand inside a function: `void f(int n) { … }`";
        return syntax_error(message, keyword.span.clone());
    }
    let closer = unclosed.last().map(|token| match token.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    });
    match previous {
        Some(last) if expects(";") && (found.starts_line || found.text == "}") => {
            syntax_error("expected `;` after this", last.span.clone())
        }
        _ if found.text == "=" && !unclosed.is_empty() => syntax_error(
            "only a variable, an element or a member can be assigned to; to compare, write `==`",
            found.span.clone(),
        ),
        Some(name) if is_name(&name) && found.kind == Kind::Word => {
            let hint = suggestion(name.text, TYPES.iter().chain(&STATEMENTS));
            syntax_error(format!("`{}` is not a type{hint}", name.text), name.span.clone())
        }
        _ => {
            let wanted = match [Some(";"), closer, Some(":"), Some("(")]
                .into_iter()
                .flatten()
                .find(|expected| expects(expected))
            {
                _ if expects("~") => "an expression".into(),
                _ if unclosed.is_empty() && expects("typedef") => "a declaration".into(),
                Some(text) => format!("`{text}`"),
                None => "a name or a type".into(),
            };
            syntax_error(format!("expected {wanted}, not `{}`", found.text), found.span.clone())
        }
    }
}

/// The brackets that are open after `tokens`.
fn unclosed<'t, 's>(tokens: &'t [Token<'s>]) -> Vec<&'t Token<'s>> {
    let mut open = Vec::new();
    for token in tokens {
        match token.text {
            "(" | "[" | "{" => open.push(token),
            ")" | "]" | "}" => _ = open.pop(),
            _ => {}
        }
    }
    open
}

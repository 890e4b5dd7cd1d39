//! Declares the functions and globals that are used, but were not pasted.

use super::tokens::{first_type, group_length, items, lines, pointee, span, text_at, uses};
use crate::error::suggestion;
use crate::ir::{Map, Name, Set};
use crate::lang::llvm::lexer::{Kind, Token};
use crate::lang::mends::Mends;
use crate::sort::Sort;

/// Comparing each missing name with each known one is worth it only in a short paste.
const MOST_COMPARED: usize = 200;

/// What a use says about a symbol. Later kinds say more.
#[derive(PartialEq, PartialOrd)]
enum Evidence {
    Mention,
    Accessed(String),
    Indexed(String),
    Typed(String),
    /// Its result, and its parameters in parentheses.
    Called(String, String),
}

pub fn declare(source: &str) -> Mends {
    let (mut known, mut found) = (Set::default(), Map::<Name, (Token, Evidence)>::default());
    for line in lines(source) {
        let mut globals = line.iter().filter(|token| token.kind == Kind::Global);
        if line[0].kind == Kind::Global && text_at(&line, 1) == "="
            || matches!(line[0].text, "define" | "declare")
        {
            known.extend(globals.next().map(Token::name));
        }
        let mentions = globals.map(|&token| (token, Evidence::Mention));
        for (token, evidence) in mentions.chain(accesses(source, &line)).chain(call(source, &line))
        {
            let best = found.entry(token.name()).or_insert((token, Evidence::Mention));
            if std::mem::discriminant(&evidence) != std::mem::discriminant(&best.1)
                && evidence > best.1
            {
                best.1 = evidence;
            }
        }
    }
    let mut missing = Vec::from_iter(
        found.into_iter().filter(|(name, _)| !known.contains(name)).map(|(_, finding)| finding),
    );
    missing.retain(|&(token, _)| !token.text.starts_with("@llvm."));
    missing.order_by_key(|&(token, _)| token.start);
    let mut known = Vec::from_iter(
        known.iter().filter(|_| known.len() <= MOST_COMPARED).map(|name| format!("@{name}")),
    );
    known.sort();

    let mut mends = Mends::default();
    for (Token { text: name, start, .. }, evidence) in missing {
        let variable = |ty: &str| {
            (format!("{name} = external global {ty}"), format!("a variable of type `{ty}`"))
        };
        let (declaration, assumption) = match evidence {
            Evidence::Called(result, parameters) => (
                format!("declare {result} {name}{parameters}"),
                "a function that may read and write any memory that it can reach, and may not return, but is not convergent".into(),
            ),
            Evidence::Mention => variable("[0 x i8]"),
            Evidence::Indexed(element) => variable(&format!("[0 x {element}]")),
            Evidence::Accessed(ty) | Evidence::Typed(ty) => variable(&ty),
        };
        mends.replace(source.len()..source.len(), format!("\n{declaration}\n"));
        let hint = suggestion(name, &known);
        mends.tell(
            "missing-declaration",
            start,
            format!("`{name}` is not declared, so it is assumed to be {assumption}{hint}"),
        );
    }
    mends
}

fn call<'s>(source: &str, line: &[Token<'s>]) -> Option<(Token<'s>, Evidence)> {
    let keyword = line.iter().position(|token| matches!(token.text, "call" | "invoke"))?;
    let (result, rest) = first_type(&line[keyword + 1..]);
    let (signature, rest) =
        rest.split_at(if text_at(rest, 0) == "(" { group_length(rest) } else { 0 });
    let [callee @ Token { kind: Kind::Global, .. }, Token { text: "(", .. }, arguments @ ..] = rest
    else {
        return None;
    };
    let types = Vec::from_iter(
        items(arguments).into_iter().map(|tokens| &source[span(first_type(tokens).0)]),
    );
    let parameters = if signature.is_empty() {
        format!("({})", types.join(", "))
    } else {
        source[span(signature)].into()
    };
    Some((*callee, Evidence::Called(source[span(result)].into(), parameters)))
}

fn accesses<'s>(source: &str, line: &[Token<'s>]) -> Vec<(Token<'s>, Evidence)> {
    let text = |tokens| source[span(tokens)].to_string();
    let mut found = Vec::new();
    for (keyword, operands) in uses(line, &["load", "store", "getelementptr", "bitcast"]) {
        for (position, operand) in operands.iter().enumerate() {
            let (pointer, [global @ Token { kind: Kind::Global, .. }, ..]) = first_type(operand)
            else {
                continue;
            };
            let ty = text(first_type(operands[0]).0);
            found.push((
                *global,
                match (pointee(pointer), keyword) {
                    (Some(pointee), _) => Evidence::Typed(text(pointee)),
                    _ if position != 1 => Evidence::Mention,
                    (_, "getelementptr")
                        if ty.starts_with(['[', '{', '%']) && operands.len() > 3 =>
                    {
                        Evidence::Typed(ty)
                    }
                    (_, "getelementptr") => Evidence::Indexed(ty),
                    _ => Evidence::Accessed(ty),
                },
            ));
        }
    }
    found
}

//! C from before 1989, as in the first edition of Kernighan and Ritchie: implicit `int`, and parameters
//! that are declared after their list.
//!
//! ```text
//! total(v, n) long *v; { register i; … }    →    int total(long *v, int n) { register int i; … }
//! ```

use std::ops::Range;

use super::items::{self, Sort, parameter_names};
use super::words::{Code, is_modifier, is_name, outermost, text_at, text_before};
use crate::error::{Error, Result};
use crate::lang::c::lexer::Token;
use crate::lang::mends::Mends;

/// Two pieces of the source. One list of specifiers may serve several parameters.
struct Parameter<'t> {
    name: &'t Token<'t>,
    specifiers: Range<usize>,
    declarator: Range<usize>,
    has_type: bool,
}

pub fn modernize(source: &str) -> Result<Mends> {
    let (code, mut mends) = (Code::of(source)?, Mends::default());
    for item in items::split(&code)? {
        let mut tokens = &code.tokens[item.tokens];
        if item.sort == Sort::Function {
            let body = outermost(tokens).filter(|(_, token)| token.text == "{").last();
            let (heading, body) = tokens.split_at(body.map_or(0, |(index, _)| index));
            supply_result(&code, heading, body, &mut mends);
            if move_parameters(&code, heading, body, &mut mends)? {
                tokens = body;
            }
        }
        supply_types(&code, tokens, item.sort, &mut mends);
    }
    Ok(mends)
}

fn supply_int(name: &Token, offset: usize, mends: &mut Mends) {
    mends.insert(offset, "int ");
    mends.tell(
        "implicit-int",
        name.span.start,
        format!("gave `{}` the type `int`, as old C does", name.text),
    );
}

fn supply_result(code: &Code, heading: &[Token], body: &[Token], mends: &mut Mends) {
    let Some(index) = heading.iter().position(|token| !is_modifier(token.text)) else { return };
    let name = &heading[index];
    if !is_name(name) || code.names_type(name.text) || text_at(heading, index + 1) != "(" {
        return;
    }
    supply_int(name, name.span.start, mends);
    // There was no `void` then, so such a function may well have no result.
    for pair in body.windows(2) {
        if pair[0].text == "return" && pair[1].text == ";" && code.is_written(&pair[1]) {
            mends.insert(pair[1].span.start, " 0");
        }
    }
}

/// As in `register i;` and `static count = 0;`.
fn supply_types(code: &Code, tokens: &[Token], sort: Sort, mends: &mut Mends) {
    for (index, name) in tokens.iter().enumerate() {
        let is_in_place = is_name(name) && !code.names_type(name.text) && code.is_written(name);
        if !is_in_place {
            continue;
        }
        let modifiers =
            tokens[..index].iter().rev().take_while(|token| is_modifier(token.text)).count();
        let starts_declaration =
            matches!(text_before(tokens, index - modifiers), "" | ";" | "{" | "}");
        let next = text_at(tokens, index + 1);
        let ends_name =
            matches!(next, ";" | "," | "=" | "[") || next == "(" && sort == Sort::Declaration;
        // In `typedef struct { … } const name;` the type has been given.
        let follows_struct = sort == Sort::Declaration && index > modifiers;
        if modifiers > 0 && starts_declaration && ends_name && !follows_struct {
            supply_int(name, name.span.start, mends);
        }
    }
}

/// Returns whether the definition is in the old style.
fn move_parameters(
    code: &Code,
    heading: &[Token],
    body: &[Token],
    mends: &mut Mends,
) -> Result<bool> {
    let Some(list) = parameter_names(heading).filter(|list| !list.is_empty()) else {
        return Ok(false);
    };
    let names = Vec::from_iter(heading[list.clone()].iter().step_by(2));
    let closing = &heading[list.end];
    if names.iter().any(|name| code.names_type(name.text) || !code.is_written(name))
        || !code.is_written(closing)
    {
        return Ok(false);
    }
    let declarations = heading[list.end + 1..].split_inclusive(|token| token.text == ";");
    let declared = Vec::from_iter(declarations.flat_map(|tokens| parameters_in(code, tokens)));
    if let Some(stray) =
        declared.iter().find(|one| names.iter().all(|name| name.text != one.name.text))
    {
        let message =
            format!("`{}` is not among the parameters; add it to their list", stray.name.text);
        return Err(Error::new("invalid-c", message).at(stray.name.span.clone()));
    }
    for name in names {
        let offset = name.span.start;
        let Some(parameter) = declared.iter().find(|one| one.name.text == name.text) else {
            supply_int(name, offset, mends);
            continue;
        };
        mends.copy(offset, code.source, parameter.specifiers.clone());
        mends.insert(offset, if parameter.has_type { " " } else { " int " });
        mends.copy(offset, code.source, parameter.declarator.clone());
        mends.replace(name.span.clone(), "");
    }
    if let (Some(first), Some(brace)) = (declared.first(), body.first()) {
        mends.replace(closing.span.end..brace.span.start, " ");
        let message = "moved the parameters' declarations into their list";
        mends.tell("old-style", first.specifiers.start, message);
    }
    Ok(true)
}

/// `declaration` is such as `register char *s, *t;`.
fn parameters_in<'t>(code: &Code, declaration: &'t [Token<'t>]) -> Vec<Parameter<'t>> {
    let is_specifier = |index: &usize| {
        code.starts_declaration(declaration[*index].text)
            || matches!(text_before(declaration, *index), "struct" | "enum" | "union")
    };
    let count = (0..declaration.len()).take_while(is_specifier).count();
    let (specifiers, rest) = declaration.split_at(count);
    let piece = |tokens: &[Token]| {
        Some(tokens.first()?.span.start..tokens.last()?.span.end).filter(|span| !span.is_empty())
    };
    let has_type = specifiers.iter().any(|token| code.names_type(token.text));
    let mut start = 0;
    let ends = outermost(rest).filter(|(_, token)| matches!(token.text, "," | ";"));
    let parameter = |(end, _)| {
        let declarator = &rest[std::mem::replace(&mut start, end + 1)..end];
        let name = declarator.iter().find(|token| is_name(token))?;
        Some(Parameter {
            name,
            specifiers: piece(specifiers)?,
            declarator: piece(declarator)?,
            has_type,
        })
    };
    ends.filter_map(parameter).collect()
}

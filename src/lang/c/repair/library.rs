//! Includes the standard headers that a program needs, and leaves out the unknown ones that it does not.
//!
//! ```text
//! #include <unistd.h>              #include <stddef.h>
//! void f(size_t n) { … }      →    void f(size_t n) { … }
//! ```
//!
//! Types and macros are found among the tokens, since nothing parses without them. Functions are found by the
//! survey, since `time` or `exp` may be the program's own.

use std::collections::BTreeMap;

use super::Findings;
use super::slips::is_slip;
use super::survey::Survey;
use super::words::{Code, is_name, is_type, listed, nesting, text_at, text_before, with_its_lines};
use crate::error::{Result, suggestion};
use crate::ir::Set;
use crate::lang::c::headers::{self, NAMES, Sort};
use crate::lang::c::preprocess::{preprocess, preprocess_without_unknown_headers};
use crate::lang::c::syntax_error;
use crate::lang::mends::Mends;

const FURTHER: &str = include_str!("further.h");

/// For each header, the first place that needs it and the names that it is needed for.
#[derive(Default)]
struct Needs<'s>(BTreeMap<&'static str, (usize, Vec<&'s str>)>);

impl<'s> Needs<'s> {
    fn add(&mut self, header: &'static str, name: &'s str, offset: usize) {
        let (_, names) = self.0.entry(header).or_insert((offset, Vec::new()));
        if !names.contains(&name) {
            names.push(name);
        }
    }

    fn include(self, source: &str, mends: &mut Mends) {
        for (header, (offset, names)) in self.0 {
            // The program's other macros must not reach into a header.
            let switch = source.find("#define NDEBUG").filter(|_| header == "assert.h");
            mends.insert(
                switch.map_or(0, |switch| next_line(source, switch)),
                format!("#include <{header}>\n"),
            );
            mends.tell(
                "missing-include",
                offset,
                format!("included `<{header}>` for {}", listed(&names)),
            );
        }
    }
}

fn next_line(source: &str, offset: usize) -> usize {
    source[offset..].find('\n').map_or(source.len(), |end| offset + end + 1)
}

pub fn leave_out_unknown_headers(source: &str, findings: &mut Findings) -> Result<Mends> {
    let mut mends = Mends::default();
    for (header, span) in preprocess_without_unknown_headers(source)?.unknown_headers {
        let start = source[..span.start].rfind('#').unwrap_or(span.start);
        mends.replace(with_its_lines(source, start..span.end), "");
        let message =
            format!("left out `{header}`, an unknown header from which nothing is missing");
        mends.tell("unknown-header", span.start, message);
        findings.unknown_headers.push(header);
    }
    Ok(mends)
}

pub fn supply_types_and_macros(source: &str, findings: &mut Findings) -> Result<Mends> {
    let (code, mut needs, mut mends) = (Code::of(source)?, Needs::default(), Mends::default());
    let own = own_names(&code);
    for (index, token) in code.tokens.iter().enumerate() {
        if !is_name(token)
            || own.contains(token.text)
            || matches!(text_before(&code.tokens, index), "." | "->")
        {
            continue;
        }
        match NAMES.get(token.text) {
            Some(&(header, Sort::Macro | Sort::Type)) => {
                needs.add(header, token.text, token.span.start)
            }
            Some(&(header, Sort::MacroWithArguments))
                if text_at(&code.tokens, index + 1) == "(" =>
            {
                needs.add(header, token.text, token.span.start)
            }
            _ => {
                check_is_no_keyword(&code, index)?;
                check_is_no_type(&code, index, findings)?;
            }
        }
    }
    needs.include(source, &mut mends);
    Ok(mends)
}

/// The types that are known, the enumerators, and whatever follows a type.
fn own_names<'s>(code: &Code<'s>) -> Set<&'s str> {
    let (tokens, mut names) = (&code.tokens, code.typedefs.clone());
    let mut is_in_enum = false;
    for (index, token) in tokens.iter().enumerate() {
        let previous = text_before(tokens, index);
        if token.text == "{" {
            is_in_enum =
                previous == "enum" || index > 0 && text_before(tokens, index - 1) == "enum";
        }
        is_in_enum &= nesting(token) >= 0;
        if is_type(previous) || is_in_enum && matches!(previous, "{" | ",") {
            names.insert(token.text);
        }
    }
    names
}

/// Without this, `whlie (n) { … }` would define a function.
fn check_is_no_keyword(code: &Code, index: usize) -> Result<()> {
    let name = &code.tokens[index];
    let is_shuffled = |keyword: &&str| {
        is_slip(name.text, keyword) && keyword.chars().all(|letter| name.text.contains(letter))
    };
    match ["for", "while", "switch"].into_iter().find(is_shuffled) {
        Some(keyword) if text_at(&code.tokens, index + 1) == "(" => {
            let message = format!("`{}` is not declared; did you mean `{keyword}`?", name.text);
            Err(syntax_error(message, name.span.clone()))
        }
        _ => Ok(()),
    }
}

/// A type is never guessed. Without this, `Node *p;` would be a product of two undeclared variables.
fn check_is_no_type(code: &Code, index: usize, findings: &Findings) -> Result<()> {
    let (tokens, name) = (&code.tokens, &code.tokens[index]);
    let stars = tokens[index + 1..].iter().take_while(|token| token.text == "*").count();
    if !tokens.get(index + 1 + stars).is_some_and(is_name) {
        return Ok(());
    }
    let declares_pointer = stars > 0
        && (matches!(text_before(tokens, index), "" | ";" | "}" | "const" | "static")
            && matches!(text_at(tokens, index + stars + 2), ";" | "=" | "," | "(")
            || matches!(text_before(tokens, index), "{" | "(")
                && matches!(text_at(tokens, index + stars + 2), ";" | "="));
    match findings.unknown_headers.is_empty() {
        false if stars == 0 || declares_pointer || name.text.ends_with("_t") => {
            let unknown = findings.unknown_headers.iter().map(String::as_str);
            Err(headers::may_come_from(name.text, unknown, name.span.clone()))
        }
        true if declares_pointer
            && stars + 2 < tokens.len() - index
            && !is_in_for_head(code, index) =>
        {
            let hint = suggestion(name.text, ["char", "double", "float", "int", "long", "void"]);
            let hint = if hint.is_empty() { "; add a `typedef` for it".into() } else { hint };
            Err(syntax_error(format!("`{}` is not a type{hint}", name.text), name.span.clone()))
        }
        _ => Ok(()),
    }
}

/// As is `i` in `for (…; i * i; …)`.
fn is_in_for_head(code: &Code, index: usize) -> bool {
    let before = code.tokens[..index].iter().rev().skip(1);
    let mut statement = before.take_while(|token| !matches!(token.text, ";" | "{" | "}"));
    text_before(&code.tokens, index) == ";" && statement.any(|token| token.text == "for")
}

pub fn supply_functions(source: &str, findings: &mut Findings) -> Result<Mends> {
    let (survey, includes) = (Survey::of(source, findings)?, preprocess(source)?.includes);
    let (mut needs, mut prototypes) = (Needs::default(), Vec::new());
    for name in survey.undeclared().filter(|name| !survey.definitions.contains_key(&name.text)) {
        let offset = name.first_use.start;
        match NAMES.get(name.text.as_str()) {
            Some(&(header, Sort::Variable)) => needs.add(header, &name.text, offset),
            Some(&(header, Sort::Function)) if name.is_called => {
                needs.add(header, &name.text, offset)
            }
            _ if name.is_called
                && let Some((header, prototype)) = further(&name.text) =>
            {
                let include = includes
                    .iter()
                    .find(|(included, span)| *included == header && span.end < offset);
                if include.is_none() {
                    needs.add(header, &name.text, offset);
                }
                prototypes.push((
                    include.map_or(0, |(_, span)| next_line(source, span.end)),
                    prototype,
                    name,
                ));
            }
            _ => {}
        }
    }
    let mut mends = Mends::default();
    needs.include(source, &mut mends);
    for (place, prototype, name) in prototypes {
        mends.insert(place, format!("{prototype}\n"));
        let message = format!("declared `{}` as the standard library does", name.text);
        mends.tell("missing-declaration", name.first_use.start, message);
    }
    Ok(mends)
}

/// The header and the prototype of a function of further.h.
fn further(name: &str) -> Option<(&'static str, &'static str)> {
    let declares =
        |line: &&str| [' ', '*'].iter().any(|before| line.contains(&format!("{before}{name}(")));
    let mut sections = FURTHER.split("//: ").skip(1).filter_map(|section| section.split_once('\n'));
    sections.find_map(|(header, text)| Some((header, text.lines().find(declares)?)))
}

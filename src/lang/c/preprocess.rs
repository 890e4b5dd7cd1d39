//! Carries out the directives, and gives the tokens that the parser is to see.

use std::ops::Range;

use super::lexer::{Kind, Token, tokens};
use super::macros::Macros;
use super::pragmas::{self, Noted};
use super::{headers, lower, outside, parse, syntax_error};
use crate::error::{Error, Result, suggestion};
use crate::ir::Set;

const DIRECTIVES: [&str; 11] = [
    "define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "pragma",
    "error",
];

/// Other pragmas only ask for an optimization or a warning.
const CHANGE_MEANING: [&str; 6] =
    ["pack", "push_macro", "pop_macro", "weak", "redefine_extname", "ms_struct"];

/// An `#if` that has not met its `#endif`.
struct Conditional {
    span: Range<usize>,
    is_active: bool,
    /// No later branch can be taken.
    is_settled: bool,
}

#[derive(Default)]
struct Preprocessor<'s> {
    macros: Macros<'s>,
    open: Vec<Conditional>,
    included: Set<&'static str>,
    /// The names that are known to be no macro, though the compiler or a header could own them.
    absent: Set<&'s str>,
    /// An unknown header is noted, and is no error.
    skips_unknown_headers: bool,
    output: Preprocessed<'s>,
}

#[derive(Default)]
pub struct Preprocessed<'s> {
    pub tokens: Vec<Token<'s>>,
    /// Each standard header that the source itself includes, with the place where it does.
    pub includes: Vec<(&'static str, Range<usize>)>,
    /// Each header that was skipped, as it is spelled, with the place of its `include`.
    pub unknown_headers: Vec<(String, Range<usize>)>,
    pub pragmas: Vec<Noted>,
}

pub fn preprocess(source: &str) -> Result<Preprocessed<'_>> {
    run(Preprocessor::default(), source)
}

pub fn preprocess_without_unknown_headers(source: &str) -> Result<Preprocessed<'_>> {
    run(Preprocessor { skips_unknown_headers: true, ..Preprocessor::default() }, source)
}

fn run<'s>(mut preprocessor: Preprocessor<'s>, source: &'s str) -> Result<Preprocessed<'s>> {
    preprocessor.process(&tokens(headers::PREDEFINED)?)?;
    let source = tokens(source)?;
    preprocessor.absent.extend(include_guards(&source));
    preprocessor.process(&source)?;
    match preprocessor.open.pop() {
        Some(unclosed) => Err(syntax_error("this is not closed; add `#endif`", unclosed.span)),
        None => Ok(preprocessor.output),
    }
}

/// The names in `#ifndef NAME`, `#define NAME`. They are the program's own, whatever they look like.
fn include_guards<'s>(tokens: &[Token<'s>]) -> Vec<&'s str> {
    let lines = tokens.chunk_by(|_, next| !next.starts_line);
    let lines = Vec::from_iter(
        lines.map(|line| Vec::from_iter(line.iter().take(5).map(|token| token.text))),
    );
    let guard = |pair: &[Vec<&'s str>]| match (&pair[0][..], &pair[1][..]) {
        (["#", "ifndef", tested], ["#", "define", defined] | ["#", "define", defined, "1"]) => {
            (tested == defined).then_some(*tested)
        }
        _ => None,
    };
    lines.windows(2).filter_map(guard).collect()
}

impl<'s> Preprocessor<'s> {
    fn is_active(&self) -> bool {
        self.open.last().is_none_or(|conditional| conditional.is_active)
    }

    fn process(&mut self, tokens: &[Token<'s>]) -> Result<()> {
        let mut text = Vec::new();
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            if line[0].text == "#" {
                self.output.tokens.extend(self.macros.expand(std::mem::take(&mut text))?);
                line.get(1).map_or(Ok(()), |name| self.directive(name, &line[2..]))?;
            } else if self.is_active() {
                text.extend_from_slice(line);
            }
        }
        self.output.tokens.extend(self.macros.expand(text)?);
        Ok(())
    }

    fn directive(&mut self, name: &Token<'s>, rest: &[Token<'s>]) -> Result<()> {
        let span = name.span.start..rest.last().unwrap_or(name).span.end;
        let stray = || syntax_error(format!("this `#{}` has no `#if`", name.text), span.clone());
        match name.text {
            "if" | "ifdef" | "ifndef" => {
                let is_active = self.is_active() && self.holds(name, rest)?;
                let is_settled = is_active || !self.is_active();
                self.open.push(Conditional { span, is_active, is_settled });
            }
            "elif" | "elifdef" | "elifndef" | "else" => {
                let earlier = self.open.pop().ok_or_else(stray)?;
                let is_active = !earlier.is_settled && self.holds(name, rest)?;
                let is_settled = earlier.is_settled || is_active;
                self.open.push(Conditional { is_active, is_settled, ..earlier });
            }
            "endif" => _ = self.open.pop().ok_or_else(stray)?,
            _ if !self.is_active() => {}
            "define" => self.macros.define(macro_name(name, rest)?, &rest[1..])?,
            "undef" => {
                let name = macro_name(name, rest)?.text;
                self.macros.undefine(name);
                self.absent.insert(name);
            }
            "include" => {
                self.include(&String::from_iter(rest.iter().map(|token| token.text)), span)?
            }
            "pragma"
                if let Some(word) =
                    rest.first().filter(|token| CHANGE_MEANING.contains(&token.text)) =>
            {
                return Err(outside(&format!("`#pragma {}`", word.text), span));
            }
            "pragma" => self.pragma(rest, span),
            "warning" => {}
            "error" => {
                return Err(Error::new("invalid-c", "the source stops with `#error`").at(span));
            }
            other => {
                return Err(match suggestion(other, DIRECTIVES) {
                    hint if hint.is_empty() => outside(&format!("`#{other}`"), span),
                    hint => {
                        syntax_error(format!("`#{other}` is no directive{hint}"), name.span.clone())
                    }
                });
            }
        }
        Ok(())
    }

    fn pragma(&mut self, words: &[Token<'s>], span: Range<usize>) {
        let words = words.iter().map(|word| self.macros.number(word.text).unwrap_or(word.text));
        if let Some(wish) = pragmas::wish(words) {
            let next_token = self.output.tokens.len();
            self.output.pragmas.push(Noted { wish, offset: span.start, next_token });
        }
    }

    fn include(&mut self, spelled: &str, span: Range<usize>) -> Result<()> {
        let Some((name, text)) = headers::find(spelled.trim_matches(['<', '>', '"'])) else {
            // One that a macro names could be any header.
            if !self.skips_unknown_headers || !spelled.starts_with(['<', '"']) {
                return Err(outside(&format!("the header `{spelled}`"), span));
            }
            self.output.unknown_headers.push((spelled.into(), span));
            return Ok(());
        };
        let earlier = self.output.includes.len();
        // `assert` is defined anew each time, by what `NDEBUG` is then.
        if self.included.insert(name) || name == "assert.h" {
            let start = self.output.tokens.len();
            self.process(&tokens(text)?).map_err(|error| error.at(span.clone()))?;
            for token in self.output.tokens[start..].iter_mut() {
                (token.span, token.is_from_header) = (span.clone(), true);
            }
        }
        // Those that the header included in its turn do not count. The real `assert.h` has no `abort`.
        self.output.includes.truncate(earlier);
        if name != "assert.h" {
            self.output.includes.push((name, span));
        }
        Ok(())
    }

    fn holds(&mut self, directive: &Token<'s>, rest: &[Token<'s>]) -> Result<bool> {
        match directive.text {
            "else" => Ok(true),
            "ifdef" | "elifdef" => self.is_defined(macro_name(directive, rest)?),
            "ifndef" | "elifndef" => Ok(!self.is_defined(macro_name(directive, rest)?)?),
            _ => self.evaluate(directive, rest),
        }
    }

    /// Fails where clang might know a macro that is not known here.
    fn is_defined(&self, name: &Token) -> Result<bool> {
        if self.macros.is_defined(name.text) {
            return Ok(true);
        }
        let may_be_missing = headers::is_reserved(name.text)
            || self.included.iter().any(|header| headers::may_lack(header, name.text));
        if may_be_missing && !self.absent.contains(name.text) {
            return Err(outside(&format!("a condition on `{}`", name.text), name.span.clone()));
        }
        // These two are set on the command line, not in a header.
        let is_settled = self.absent.contains(name.text) || matches!(name.text, "DEBUG" | "NDEBUG");
        if !self.output.unknown_headers.is_empty() && !is_settled {
            let unknown = self.output.unknown_headers.iter().map(|(header, _)| header.as_str());
            return Err(headers::may_come_from(name.text, unknown, name.span.clone()));
        }
        Ok(false)
    }

    /// In a condition, a name that is left after expansion stands for 0.
    fn check_counts_as_zero(&self, name: &Token) -> Result<()> {
        self.is_defined(name)?;
        let header = headers::defining(name.text).filter(|_| !self.absent.contains(name.text));
        match header.filter(|header| !self.included.contains(header)) {
            Some(header) if name.text != "false" => {
                let message = format!("`{}` is not defined; add `#include <{header}>`", name.text);
                Err(Error::new("invalid-c", message).at(name.span.clone()))
            }
            _ => Ok(()),
        }
    }

    fn evaluate(&mut self, directive: &Token<'s>, mut rest: &[Token<'s>]) -> Result<bool> {
        let made = |text| Token { kind: Kind::Punctuation, text, ..directive.clone() };
        let mut condition = Vec::new();
        while let [first, others @ ..] = rest {
            let (name, others) = match (first.text, others) {
                (
                    "defined",
                    [Token { text: "(", .. }, name, _, others @ ..] | [name, others @ ..],
                ) => (Some(name), others),
                _ => (None, others),
            };
            condition.push(match name {
                Some(name) if self.is_defined(name)? => made("1"),
                Some(_) => made("0"),
                None => first.clone(),
            });
            rest = others;
        }
        // The parser and the lowering work out constants anyway. Here all numbers have 64 bits.
        let mut program = vec![made("_Bool holds ="), made("(")];
        for token in self.macros.expand(condition)? {
            match token.kind {
                Kind::Word => {
                    self.check_counts_as_zero(&token)?;
                    program.push(made("0L"));
                }
                Kind::Number if token.text.contains(['u', 'U']) => {
                    program.extend([made("( 0UL +"), token, made(")")])
                }
                Kind::Number => program.extend([made("( 0L +"), token, made(")")]),
                _ => program.push(token),
            }
        }
        program.extend([made(")"), made(";")]);
        let (unit, parsed) = parse::parse(&program)?;
        lower::holds(&unit).map_err(|error| parsed.locate(error))
    }
}

fn macro_name<'t, 's>(directive: &Token, rest: &'t [Token<'s>]) -> Result<&'t Token<'s>> {
    let missing =
        || syntax_error("expected the name of a macro after this", directive.span.clone());
    rest.first().filter(|token| token.kind == Kind::Word).ok_or_else(missing)
}

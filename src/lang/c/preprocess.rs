//! Carries out the directives, and gives the tokens that the parser is to see.

use std::ops::Range;

use super::lexer::{Kind, Token, tokens};
use super::macros::Macros;
use super::{headers, lower, outside, parse, syntax_error};
use crate::error::{Error, Result, suggestion};
use crate::ir::Set;

const DIRECTIVES: [&str; 11] = [
    "define", "undef", "include", "if", "ifdef", "ifndef", "elif", "else", "endif", "pragma",
    "error",
];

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
    output: Vec<Token<'s>>,
}

pub fn preprocess(source: &str) -> Result<Vec<Token<'_>>> {
    let mut preprocessor = Preprocessor::default();
    preprocessor.process(&tokens(headers::PREDEFINED)?)?;
    preprocessor.process(&tokens(source)?)?;
    match preprocessor.open.pop() {
        Some(unclosed) => Err(syntax_error("this is not closed; add `#endif`", unclosed.span)),
        None => Ok(preprocessor.output),
    }
}

impl<'s> Preprocessor<'s> {
    fn is_active(&self) -> bool {
        self.open.last().is_none_or(|it| it.is_active)
    }

    fn process(&mut self, tokens: &[Token<'s>]) -> Result<()> {
        let mut text = Vec::new();
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            if line[0].text == "#" {
                self.output.extend(self.macros.expand(std::mem::take(&mut text))?);
                line.get(1).map_or(Ok(()), |name| self.directive(name, &line[2..]))?;
            } else if self.is_active() {
                text.extend_from_slice(line);
            }
        }
        self.output.extend(self.macros.expand(text)?);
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
            "elif" | "else" => {
                let earlier = self.open.pop().ok_or_else(stray)?;
                let is_active = !earlier.is_settled && self.holds(name, rest)?;
                let is_settled = earlier.is_settled || is_active;
                self.open.push(Conditional { is_active, is_settled, ..earlier });
            }
            "endif" => _ = self.open.pop().ok_or_else(stray)?,
            _ if !self.is_active() => {}
            "define" => self.macros.define(macro_name(name, rest)?, &rest[1..])?,
            "undef" => self.macros.undefine(macro_name(name, rest)?.text),
            "include" => self.include(&String::from_iter(rest.iter().map(|it| it.text)), span)?,
            "pragma" if rest.first().is_some_and(|it| it.text == "pack") => {
                return Err(outside("`#pragma pack`", span));
            }
            "pragma" | "warning" => {}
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

    fn include(&mut self, spelled: &str, span: Range<usize>) -> Result<()> {
        let unknown = || outside(&format!("the header `{spelled}`"), span.clone());
        let (name, text) =
            headers::find(spelled.trim_matches(['<', '>', '"'])).ok_or_else(unknown)?;
        if self.included.insert(name) {
            let start = self.output.len();
            self.process(&tokens(text)?).map_err(|error| error.at(span.clone()))?;
            self.output[start..].iter_mut().for_each(|token| token.span = span.clone());
        }
        Ok(())
    }

    fn holds(&mut self, directive: &Token<'s>, rest: &[Token<'s>]) -> Result<bool> {
        match directive.text {
            "else" => Ok(true),
            "ifdef" => Ok(self.macros.is_defined(macro_name(directive, rest)?.text)),
            "ifndef" => Ok(!self.macros.is_defined(macro_name(directive, rest)?.text)),
            _ => self.evaluate(directive, rest),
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
                ) => (Some(name.text), others),
                _ => (None, others),
            };
            let answer = name.map(|it| made(if self.macros.is_defined(it) { "1" } else { "0" }));
            condition.push(answer.unwrap_or_else(|| first.clone()));
            rest = others;
        }
        // The parser and the lowering work out constants anyway. Here all numbers are long.
        let mut program = vec![made("_Bool holds ="), made("(")];
        for token in self.macros.expand(condition)? {
            match token.kind {
                Kind::Word => program.push(made("0")),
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
    rest.first().filter(|it| it.kind == Kind::Word).ok_or_else(missing)
}

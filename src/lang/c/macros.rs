//! Defines and expands macros.

use std::rc::Rc;

use super::lexer::{Kind, Token};
use super::{outside, syntax_error, too_large};
use crate::error::Result;
use crate::ir::{Map, Set};

/// A few macros that each use the last one twice would otherwise fill the memory.
const MOST_TOKENS: usize = 2_000_000;
const DEEPEST: usize = 64;

struct Macro<'s> {
    /// None unless it is used like a function.
    parameters: Option<Vec<&'s str>>,
    body: Vec<Token<'s>>,
}

/// What is still to be scanned.
enum Pending<'s> {
    Token(Token<'s>),
    /// From here on, this macro may be expanded again.
    EndOf(&'s str),
}

#[derive(Default)]
pub struct Macros<'s> {
    defined: Map<&'s str, Rc<Macro<'s>>>,
    expanding: Set<&'s str>,
    tokens_made: usize,
}

impl<'s> Macros<'s> {
    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    /// The number that `name` stands for, if it is a macro as plain as that.
    pub fn number(&self, name: &str) -> Option<&'s str> {
        match &self.defined.get(name)?.body[..] {
            [number] | [Token { text: "(", .. }, number, Token { text: ")", .. }] => {
                (number.kind == Kind::Number).then_some(number.text)
            }
            _ => None,
        }
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub fn define(&mut self, name: &Token<'s>, rest: &[Token<'s>]) -> Result<()> {
        let list =
            rest.first().filter(|token| token.text == "(" && token.span.start == name.span.end);
        let (parameters, body) = match (list, rest.iter().position(|token| token.text == ")")) {
            (None, _) => (None, rest),
            (Some(_), Some(end)) => (Some(parameters(&rest[1..end])?), &rest[end + 1..]),
            (Some(open), None) => {
                return Err(syntax_error("this `(` is not closed", open.span.clone()));
            }
        };
        if let Some(operator) = body.iter().find(|token| matches!(token.text, "#" | "##")) {
            return Err(outside(&format!("`{}` in a macro", operator.text), operator.span.clone()));
        }
        self.defined.insert(name.text, Rc::new(Macro { parameters, body: body.to_vec() }));
        Ok(())
    }

    pub fn expand(&mut self, tokens: Vec<Token<'s>>) -> Result<Vec<Token<'s>>> {
        self.expand_at(tokens, 0)
    }

    fn expand_at(&mut self, tokens: Vec<Token<'s>>, depth: usize) -> Result<Vec<Token<'s>>> {
        let mut pending = Vec::from_iter(tokens.into_iter().rev().map(Pending::Token));
        let mut output = Vec::new();
        while let Some(mut name) = self.next(&mut pending) {
            name.is_spent |= self.expanding.contains(name.text);
            let is_called = || {
                let mut ahead =
                    pending.iter().rev().filter(|pending| matches!(pending, Pending::Token(_)));
                matches!(ahead.next(), Some(Pending::Token(Token { text: "(", .. })))
            };
            let found = self.defined.get(name.text).filter(|_| !name.is_spent);
            let Some(definition) =
                found.filter(|definition| definition.parameters.is_none() || is_called()).cloned()
            else {
                output.push(name);
                continue;
            };
            let arguments = match &definition.parameters {
                Some(parameters) => self.arguments(&name, parameters.len(), &mut pending, depth)?,
                None => Vec::new(),
            };
            self.expanding.insert(name.text);
            pending.push(Pending::EndOf(name.text));
            for token in definition.body.iter().rev() {
                let own = [Token { span: name.span.clone(), ..token.clone() }];
                let index = definition
                    .parameters
                    .iter()
                    .flatten()
                    .position(|&parameter| parameter == token.text);
                let tokens = index.map_or(&own[..], |index| &arguments[index]);
                self.count(tokens.len(), &name)?;
                pending.extend(tokens.iter().rev().cloned().map(Pending::Token));
            }
        }
        Ok(output)
    }

    fn count(&mut self, tokens: usize, name: &Token) -> Result<()> {
        self.tokens_made += tokens;
        match self.tokens_made > MOST_TOKENS {
            true => {
                Err(too_large("the number of tokens from macros", MOST_TOKENS, name.span.clone()))
            }
            false => Ok(()),
        }
    }

    fn next(&mut self, pending: &mut Vec<Pending<'s>>) -> Option<Token<'s>> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::EndOf(name) => _ = self.expanding.remove(name),
            }
        }
    }

    /// Each is expanded by itself.
    fn arguments(
        &mut self,
        name: &Token,
        wanted: usize,
        pending: &mut Vec<Pending<'s>>,
        depth: usize,
    ) -> Result<Vec<Vec<Token<'s>>>> {
        if depth == DEEPEST {
            return Err(too_large("the nesting of macros", DEEPEST, name.span.clone()));
        }
        let fault = |what: String| {
            syntax_error(format!("the macro `{}` {what}", name.text), name.span.clone())
        };
        let (mut arguments, mut current, mut open) = (Vec::new(), Vec::new(), 1);
        self.next(pending);
        while open > 0 {
            let token = self.next(pending).ok_or_else(|| fault("lacks its `)`".into()))?;
            match token.text {
                "(" => open += 1,
                ")" => open -= 1,
                _ => {}
            }
            match open == 0 || open == 1 && token.text == "," {
                true => arguments.push(std::mem::take(&mut current)),
                false => current.push(token),
            }
        }
        if arguments.len() != wanted && (wanted, arguments.len(), arguments[0].len()) != (0, 1, 0) {
            return Err(fault(format!("takes {wanted} arguments, not {}", arguments.len())));
        }
        arguments.into_iter().map(|tokens| self.expand_at(tokens, depth + 1)).collect()
    }
}

fn parameters<'s>(list: &[Token<'s>]) -> Result<Vec<&'s str>> {
    let name = |token: &Token<'s>| match token.kind {
        Kind::Word => Ok(token.text),
        _ if token.text == "..." => Err(outside("a variadic macro", token.span.clone())),
        _ => Err(syntax_error("expected the name of a parameter", token.span.clone())),
    };
    list.iter().filter(|token| token.text != ",").map(name).collect()
}

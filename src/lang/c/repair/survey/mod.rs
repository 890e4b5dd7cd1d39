//! One walk over the syntax tree, which finds the names that are not declared and notes how each name is used.
//!
//! ```text
//! for (i = 0; i < n; i++) s += a[i];    →    i: set before it is read    n: only read
//!                                            s: read, then updated       a: indexed below n
//! ```
//!
//! It judges nothing. What is wrong with the program is left to the lowering, which reads the mended text.

mod calls;
mod declarations;
mod expressions;
mod flow;
mod statements;

use std::ops::Range;

use lang_c::ast::{Expression, ExternalDeclaration};
use lang_c::span::{Node, Span};

use super::Findings;
use super::shapes::{Shape, Shapes, Sum, Ty};
use super::slips::is_slip;
use crate::error::Result;
use crate::ir::{Map, Set};
use crate::lang::c::headers::NAMES;
use crate::lang::c::lexer::tokens;
use crate::lang::c::lower::name_in;
use crate::lang::c::preprocess::preprocess;
use crate::lang::c::{parse, too_large};
use crate::lang::rewritten::Rewritten;
pub use calls::is_extreme;
use flow::Flow;
pub use flow::Usage;

/// Each is compared with all that is declared, in case it is a slip.
const MOST_UNDECLARED: usize = 1000;

#[derive(Clone, PartialEq)]
pub enum Origin {
    /// At file scope, or as a type, an enumerator or a `static` variable.
    Fixed,
    Parameter,
    Local,
    /// At the top level of a fragment, from where it may have to move.
    Fragment(Declared),
    Undeclared,
}

#[derive(Clone, PartialEq)]
pub struct Declared {
    /// An index into the survey's `declarations`, and one into the declarators of that.
    pub declaration: usize,
    pub declarator: usize,
    pub has_initializer: bool,
    /// Its lengths and its initializer mention no variable.
    pub is_constant: bool,
}

/// The pieces of the source that make up a declaration.
pub struct Declaration {
    pub whole: Range<usize>,
    pub specifiers: Range<usize>,
    pub declarators: Vec<Range<usize>>,
}

/// An undeclared variable is one of these for each function that uses it. A callee is one for the whole file.
pub struct Name {
    pub text: String,
    pub ty: Ty,
    pub origin: Origin,
    pub function: Option<usize>,
    pub first_use: Range<usize>,
    /// The offset of the top-level item that it first stands in.
    pub item: usize,
    pub usage: Usage,
    /// Its initial value.
    pub constant: Option<i64>,
    pub is_called: bool,
    /// It stands where C wants a constant.
    pub must_be_constant: bool,
    pub is_case: bool,
    /// The declared name that it is a slip for.
    pub meant: Option<String>,
    /// It is declared with `()`, which says nothing of its parameters.
    pub lacks_prototype: bool,
    /// It is called with arguments after such a declaration, which gave it this result.
    pub declared_result: Option<Ty>,
}

pub struct Function {
    pub name: String,
    pub is_fragment: bool,
    pub start: usize,
    /// Its parentheses, unless nothing can be added to them.
    pub list: Option<Range<usize>>,
    pub has_parameters: bool,
    pub body: Range<usize>,
    pub result: Ty,
    pub returns_value: bool,
    pub returns_nothing: bool,
    pub ends_with_return: bool,
    /// It stores to memory, or calls something.
    pub has_effects: bool,
}

#[derive(Default)]
pub struct Survey {
    pub shapes: Shapes,
    pub names: Vec<Name>,
    pub functions: Vec<Function>,
    pub declarations: Vec<Declaration>,
    /// The heading of each function that the file defines.
    pub definitions: Map<String, Range<usize>>,
    /// The first use of each struct that is not defined.
    pub undefined_structs: Vec<(Ty, Range<usize>)>,

    /// The parser's text, into which the tree's spans point.
    parsed: Rewritten,
    fragments: Vec<String>,
    macros: Vec<String>,
    /// Indices of names. The innermost scope is last.
    scopes: Vec<Map<String, usize>>,
    tags: Map<String, Ty>,
    /// The last struct that was defined with each member.
    owners: Map<String, Ty>,
    /// The types of the functions that are declared, and not assumed.
    declared_functions: Set<Ty>,
    /// By their text and function.
    missing: Map<(String, Option<usize>), usize>,
    function: Option<usize>,
    item: usize,
    flow: Flow,
    /// The greatest value of each counter whose loop is being walked.
    counters: Vec<(usize, Sum)>,
    wants_constant: bool,
    /// How many variables have been mentioned, and how many side effects met.
    mentions: usize,
    effects: usize,
}

impl Survey {
    pub fn of(source: &str, findings: &Findings) -> Result<Self> {
        let (unit, parsed) = parse::parse(&preprocess(source)?.tokens)?;
        let words = tokens(source)?;
        let macros =
            words.windows(3).filter(|words| words[0].text == "#" && words[1].text == "define");
        let mut survey = Self {
            parsed,
            fragments: findings.fragments.clone(),
            macros: macros.map(|words| words[2].text.into()).collect(),
            scopes: vec![Map::default()],
            ..Self::default()
        };
        for item in &unit.0 {
            if let ExternalDeclaration::FunctionDefinition(function) = &item.node
                && let Some(name) = name_in(Some(&function.node.declarator))
            {
                let heading =
                    survey.place(Span::span(item.span.start, function.node.declarator.span.end));
                survey.definitions.entry(name.node.name.clone()).or_insert(heading);
            }
        }
        for item in &unit.0 {
            survey.item = survey.place(item.span).start;
            match &item.node {
                ExternalDeclaration::Declaration(declaration) => survey.declaration(declaration),
                ExternalDeclaration::FunctionDefinition(function) => {
                    survey.function(&function.node)
                }
                ExternalDeclaration::StaticAssert(_) => {}
            }
        }
        let excess = survey.undeclared().nth(MOST_UNDECLARED).map(|name| name.first_use.clone());
        match excess {
            Some(span) => Err(too_large("the number of undeclared names", MOST_UNDECLARED, span)),
            None => Ok(survey),
        }
    }

    pub fn undeclared(&self) -> impl Iterator<Item = &Name> {
        self.names.iter().filter(|name| name.origin == Origin::Undeclared)
    }

    /// Where a piece of the tree stands in the source.
    fn place(&self, span: Span) -> Range<usize> {
        let text = self.parsed.text.get(span.start..span.end).unwrap_or_default();
        self.parsed.span_in_source(span.start..span.start + text.trim_end().len())
    }

    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Map::default());
        let result = work(self);
        self.scopes.pop();
        result
    }

    /// Undeclared names in `work` must be constants, if `is_wanted`.
    fn with_constants<T>(&mut self, is_wanted: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.wants_constant;
        self.wants_constant |= is_wanted;
        let result = work(self);
        self.wants_constant = outer;
        result
    }

    fn add_name(&mut self, text: &str, ty: Ty, origin: Origin, span: Span) -> usize {
        self.names.push(Name {
            text: text.into(),
            ty,
            origin,
            function: self.function,
            first_use: self.place(span),
            item: self.item,
            usage: Usage::default(),
            constant: None,
            is_called: false,
            must_be_constant: false,
            is_case: false,
            meant: None,
            lacks_prototype: false,
            declared_result: None,
        });
        self.names.len() - 1
    }

    fn bind(&mut self, text: &str, ty: Ty, origin: Origin, span: Span) -> usize {
        let index = self.add_name(text, ty, origin, span);
        self.scopes.last_mut().expect("the file's scope is never left").insert(text.into(), index);
        index
    }

    fn declared(&self, text: &str) -> Option<usize> {
        self.scopes.iter().rev().find_map(|scope| scope.get(text)).copied()
    }

    /// What `text` means here, if it has been met before.
    fn known(&self, text: &str) -> Option<usize> {
        let missing = |function| self.missing.get(&(text.into(), function)).copied();
        let declared = self.declared(text);
        let firm = declared.filter(|&name| !self.is_library_function(name));
        firm.or_else(|| missing(self.function)).or(declared).or_else(|| missing(None))
    }

    fn is_library_function(&self, name: usize) -> bool {
        let Name { text, origin, ty, .. } = &self.names[name];
        *origin == Origin::Fixed
            && matches!(self.shapes.shape(*ty), Shape::Function(_))
            && NAMES.contains_key(text.as_str())
            && !self.definitions.contains_key(text)
    }

    /// No function can stand where `operand` does. So in `log[i]` and `round++` the name is the program's own.
    fn expect_variable(&mut self, operand: &Node<Expression>) {
        if let (Expression::Identifier(name), Some(_)) = (&operand.node, self.function)
            && self.known(&name.node.name).is_some_and(|known| self.is_library_function(known))
        {
            self.add_undeclared(&name.node.name, self.function, name.span);
        }
    }

    fn look_up(&mut self, text: &str, span: Span) -> usize {
        let function = self.function.filter(|_| !self.definitions.contains_key(text));
        let index = self.known(text).unwrap_or_else(|| self.add_undeclared(text, function, span));
        let name = &mut self.names[index];
        name.must_be_constant |= self.wants_constant || self.function.is_none();
        name.usage.is_mentioned = true;
        self.mentions += usize::from(name.origin != Origin::Fixed || name.constant.is_none());
        index
    }

    fn add_undeclared(&mut self, text: &str, function: Option<usize>, span: Span) -> usize {
        let ty = self.shapes.open();
        let index = self.add_name(text, ty, Origin::Undeclared, span);
        self.names[index].function = function;
        if self.missing.len() <= MOST_UNDECLARED && !self.definitions.contains_key(text) {
            self.names[index].meant = self.meant_by(text, function.is_none());
        }
        self.missing.insert((text.into(), function), index);
        index
    }

    fn meant_by(&self, typed: &str, may_be_function: bool) -> Option<String> {
        let declared = self
            .scopes
            .iter()
            .flat_map(Map::keys)
            .chain(&self.macros)
            .chain(self.definitions.keys());
        let standard = NAMES.keys().copied().chain(["while", "switch", "return", "sizeof"]);
        // A variable `flood` is no slip for `floor`, but `NLUL` is one for `NULL`.
        let standard =
            standard.filter(|name| may_be_function || name.starts_with(char::is_uppercase));
        let candidates = declared.map(String::as_str).chain(standard);
        candidates.filter(|known| is_slip(typed, known)).min().map(String::from)
    }

    fn note_effect(&mut self) {
        self.effects += 1;
        if let Some(function) = self.function {
            self.functions[function].has_effects = true;
        }
    }
}

//! From the syntax tree to LLVM IR, in one walk that also checks types and works out constants.
//!
//! As in clang without optimization, each variable gets a slot in memory. `mem2reg` does the rest.

mod attributes;
mod body;
mod builtins;
mod calls;
mod conditions;
mod conversions;
mod declarations;
mod declarators;
mod expressions;
mod functions;
mod globals;
mod initializers;
mod literals;
mod operators;
mod places;
mod source_types;
mod specifiers;
mod statements;
mod usage;
mod value;

use std::ops::Range;

use lang_c::ast::{ExternalDeclaration, TranslationUnit};
use lang_c::span::Span;

use super::types::Type;
use super::{headers, outside};
use crate::error::{Error, Result, suggestion};
use crate::ir::{Map, Name, Set, SourceTypes};
use crate::lang::rewritten::Rewritten;
use body::Body;
pub use declarators::{derivations, name_in};
use functions::Frame;
use globals::Globals;
pub use source_types::Locals;
use value::Place;

/// What a name stands for.
#[derive(Clone)]
enum Binding {
    Local(Place),
    /// A variable or a function, by its name in the module.
    Global(String),
    Enumerator(i128),
    Typedef(Type),
}

#[derive(Default)]
struct Scope {
    names: Map<String, Binding>,
    tags: Map<String, Type>,
}

struct Lowering {
    /// The innermost last.
    scopes: Vec<Scope>,
    globals: Globals,
    body: Body,
    frame: Frame,
    /// Those of the functions that have been lowered.
    finished: Vec<Frame>,
}

/// A file as LLVM IR, and what C knows that the IR does not say.
pub struct Lowered {
    pub ir: Rewritten,
    pub types: SourceTypes,
    pub locals: Locals,
    /// The functions whose loops must all end (C17 6.8.5).
    pub must_progress: Set<Name>,
}

/// `is_in_header` is asked about the offset of each declaration.
pub fn lower(unit: &TranslationUnit, is_in_header: &dyn Fn(usize) -> bool) -> Result<Lowered> {
    let Lowering { globals, finished, .. } = Lowering::of(unit, is_in_header)?;
    let (types, locals) = source_types::of(&globals, &finished);
    let ending = finished.iter().filter(|frame| !frame.may_spin && frame.labels.is_empty());
    Ok(Lowered {
        ir: globals.write()?,
        types,
        locals,
        must_progress: ending.map(|frame| Name::Text(frame.name.as_str().into())).collect(),
    })
}

/// The value of the global `holds`, which is how an `#if` is worked out.
pub fn holds(unit: &TranslationUnit) -> Result<bool> {
    Ok(Lowering::of(unit, &|_| false)?.globals.is_set("holds"))
}

fn range(span: Span) -> Range<usize> {
    span.start..span.end
}

impl Lowering {
    fn of(unit: &TranslationUnit, is_in_header: &dyn Fn(usize) -> bool) -> Result<Self> {
        let (scopes, body) = (vec![Scope::default()], Body::new(0..0, true));
        let mut lowering = Self {
            scopes,
            globals: Globals::default(),
            body,
            frame: Frame::default(),
            finished: Vec::new(),
        };
        for item in &unit.0 {
            lowering.globals.is_in_header = is_in_header(item.span.start);
            lowering.at(item.span, |this| match &item.node {
                ExternalDeclaration::Declaration(declaration) => {
                    this.declaration(&declaration.node)
                }
                ExternalDeclaration::StaticAssert(assertion) => this.static_assertion(assertion),
                ExternalDeclaration::FunctionDefinition(function) => this.function(&function.node),
            })?;
        }
        Ok(lowering)
    }

    /// The instructions and errors of `work` belong to `span`.
    fn at<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.body.span, range(span));
        let result = work(self);
        self.body.span = outer;
        result
    }

    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Scope::default());
        let result = work(self);
        self.scopes.pop();
        result
    }

    /// Throws away the code that `work` makes, and says whether there was any.
    fn unevaluated<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, bool)> {
        let scratch = Body::new(self.body.span.clone(), true);
        let real = std::mem::replace(&mut self.body, scratch);
        let result = work(self);
        let scratch = std::mem::replace(&mut self.body, real);
        Ok((result?, scratch.size > 0))
    }

    fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the file's scope is never left")
    }

    fn bind(&mut self, name: &str, binding: Binding) -> Result<()> {
        let is_repeatable =
            |binding: &Binding| matches!(binding, Binding::Global(_) | Binding::Typedef(_));
        let may_repeat = is_repeatable(&binding).then(|| std::mem::discriminant(&binding));
        match self.scope().names.insert(name.into(), binding) {
            Some(earlier) if may_repeat != Some(std::mem::discriminant(&earlier)) => {
                Err(self
                    .invalid(format!("`{name}` is already declared here; rename one of the two")))
            }
            _ => Ok(()),
        }
    }

    fn look_up(&self, name: &str) -> Result<Binding> {
        let found = self.scopes.iter().rev().find_map(|scope| scope.names.get(name));
        found.cloned().ok_or_else(|| {
            let mut known = Vec::from_iter(self.scopes.iter().flat_map(|scope| scope.names.keys()));
            known.sort();
            match (headers::missing_include(name), suggestion(name, known)) {
                _ if name.starts_with("__") => self.outside(&format!("`{name}`")),
                _ if name == "asm" => self.outside("inline assembly"),
                (Some(message), _) => self.invalid(message),
                (_, hint) if hint.is_empty() => {
                    self.invalid(format!("`{name}` is not declared; declare it above this place"))
                }
                (_, hint) => self.invalid(format!("`{name}` is not declared{hint}")),
            }
        })
    }

    fn invalid(&self, message: impl Into<String>) -> Error {
        Error::new("invalid-c", message).at(self.body.span.clone())
    }

    fn outside(&self, what: &str) -> Error {
        outside(what, self.body.span.clone())
    }

    fn size_of(&self, ty: &Type) -> Result<u64> {
        ty.size().ok_or_else(|| self.invalid(format!("the size of `{ty}` is not known here")))
    }
}

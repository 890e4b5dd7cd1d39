//! A declared callee tells the types of its arguments, and the arguments tell those of an undeclared one.
//!
//! ```text
//! printf("%s %f", name, x);    →    char *name;  double x;
//! visit(name, 3);              →    void visit(char *, int);
//! ```

use lang_c::ast::{CallExpression, Expression};
use lang_c::span::Node;

use super::{Origin, Survey};
use crate::lang::c::repair::shapes::{Link, Shape, Signature, Ty};

impl Survey {
    pub(super) fn call(&mut self, call: &CallExpression, is_used: bool) -> Ty {
        let effects = self.effects;
        let arguments = Vec::from_iter(call.arguments.iter().map(|argument| self.value(argument)));
        let Expression::Identifier(callee) = &call.callee.node else {
            let pointer = self.value(&call.callee);
            self.note_effect();
            return self.apply(pointer, &arguments, is_used);
        };
        let text = callee.node.name.as_str();
        if let Some(builtin) = text.strip_prefix("__builtin_") {
            return self.builtin(builtin, &arguments);
        }
        let name = self.callee(callee, !arguments.is_empty());
        let is_undeclared = self.names[name].origin == Origin::Undeclared;
        let ty = self.names[name].ty;
        if is_undeclared && self.shapes.is_open(ty) {
            self.names[name].is_called = true;
            let mut signature = self.signature_for(&arguments);
            signature.result = self.names[name].declared_result.unwrap_or(signature.result);
            *self.shapes.shape_mut(ty) = Shape::Function(signature);
        }
        if is_undeclared && is_extreme(text) && arguments.len() == 2 {
            self.names[name].usage.has_impure_argument |= self.effects > effects;
            if !self.names[name].usage.has_impure_argument && !self.definitions.contains_key(text) {
                return self.choice(&arguments);
            }
        }
        self.note_effect();
        if text.ends_with("printf") || text.ends_with("scanf") {
            self.formatted(&call.arguments, &arguments, text.ends_with("scanf"));
        }
        self.apply(ty, &arguments, is_used)
    }

    /// After `long total();` a call with arguments still needs a prototype, though the result is known.
    fn callee(&mut self, callee: &Node<lang_c::ast::Identifier>, has_arguments: bool) -> usize {
        let text = &callee.node.name;
        let known = self.known(text);
        if known.is_some_and(|name| !(self.names[name].lacks_prototype && has_arguments)) {
            let name = self.look_up(text, callee.span);
            self.read(name);
            return name;
        }
        if let Some(&name) = self.missing.get(&(text.clone(), None)) {
            return name;
        }
        let name = self.add_undeclared(text, None, callee.span);
        if let Some(Shape::Function(declared)) =
            known.map(|known| self.shapes.shape(self.names[known].ty))
        {
            (self.names[name].meant, self.names[name].declared_result) =
                (None, Some(declared.result));
        }
        name
    }

    fn signature_for(&mut self, arguments: &[Ty]) -> Signature {
        let parameters = arguments.iter().map(|_| self.shapes.open()).collect();
        // The result is `void` until a call uses it.
        Signature { result: self.shapes.add(Shape::Void), parameters, is_variadic: false }
    }

    /// `callee` is a function or a pointer to one. Returns the type of the result.
    fn apply(&mut self, mut callee: Ty, arguments: &[Ty], is_used: bool) -> Ty {
        if !matches!(self.shapes.shape(callee), Shape::Function(_)) {
            callee = self.shapes.target(callee);
        }
        if self.shapes.is_open(callee) {
            *self.shapes.shape_mut(callee) = Shape::Function(self.signature_for(arguments));
        }
        let Shape::Function(Signature { result, parameters, .. }) =
            self.shapes.shape(callee).clone()
        else {
            return self.shapes.open();
        };
        let is_assumed = !self.declared_functions.contains(&self.shapes.root(callee));
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            self.shapes.link(
                parameter,
                argument,
                if is_assumed { Link::Alike } else { Link::Argument },
            );
        }
        if is_assumed && is_used && matches!(self.shapes.shape(result), Shape::Void) {
            *self.shapes.shape_mut(result) = Shape::Open;
        }
        if let Shape::Function(signature) = self.shapes.shape_mut(callee)
            && is_assumed
            && arguments.len() != parameters.len()
            && arguments.len().min(parameters.len()) > 0
        {
            signature.parameters.truncate(arguments.len());
            signature.is_variadic = true;
        }
        result
    }

    /// A function that was called above has now been defined.
    pub(super) fn match_signatures(&mut self, assumed: Ty, real: &Signature) {
        let Shape::Function(assumed) = self.shapes.shape(assumed).clone() else { return };
        self.shapes.link(real.result, assumed.result, Link::Alike);
        for (&real, assumed) in real.parameters.iter().zip(assumed.parameters) {
            self.shapes.link(real, assumed, Link::Argument);
        }
    }

    /// One of the arguments, as from `min`.
    fn choice(&mut self, arguments: &[Ty]) -> Ty {
        let result = self.shapes.open();
        arguments.iter().for_each(|&argument| self.shapes.link(result, argument, Link::Operand));
        result
    }

    fn builtin(&mut self, name: &str, arguments: &[Ty]) -> Ty {
        let void = self.shapes.add(Shape::Void);
        let (result, typed) = match name {
            "expect" | "trap" | "unreachable" => return self.integer(),
            "alloca" => (self.shapes.add(Shape::Pointer(void)), 0),
            "memset" | "memcpy" | "memmove" => {
                self.note_effect();
                (self.shapes.add(Shape::Pointer(void)), if name == "memset" { 1 } else { 2 })
            }
            _ if name.starts_with("nan") => return self.shapes.number("double", true),
            _ if name.ends_with('f') && name != "inf" => {
                (self.shapes.number("float", false), arguments.len())
            }
            _ => (self.shapes.number("double", false), arguments.len()),
        };
        arguments
            .iter()
            .take(typed)
            .for_each(|&argument| self.shapes.link(result, argument, Link::Argument));
        result
    }

    /// Each conversion of a format tells the type of one of the arguments after it.
    fn formatted(&mut self, written: &[Node<Expression>], arguments: &[Ty], is_scan: bool) {
        let format =
            written.iter().enumerate().find_map(|(index, argument)| match &argument.node {
                Expression::StringLiteral(parts) if index < 3 => Some((index, parts.node.concat())),
                _ => None,
            });
        let Some((index, format)) = format.filter(|(_, format)| !format.contains('*')) else {
            return;
        };
        let format = format.replace("%%", "");
        for (conversion, &argument) in format.split('%').skip(1).zip(&arguments[index + 1..]) {
            let sized = conversion.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
            let letters = sized.trim_start_matches(['l', 'z', 'h']);
            let is_long = sized.starts_with(['l', 'z']);
            let (spelling, is_pointer) = match letters.chars().next() {
                Some('f' | 'e' | 'g') if is_scan && !is_long => ("float", true),
                Some('f' | 'e' | 'g') => ("double", is_scan),
                Some('d' | 'i' | 'u' | 'x') => (if is_long { "long" } else { "int" }, is_scan),
                Some('c') => ("char", is_scan),
                Some('s') => ("char", true),
                _ => continue,
            };
            let mut ty = self.shapes.number(spelling, spelling == "double" && !is_scan);
            if is_pointer {
                ty = self.shapes.add(Shape::Pointer(ty));
            } else if spelling != "double" {
                self.shapes.require_integer(argument);
            }
            self.shapes.link(ty, argument, Link::Alike);
        }
    }
}

/// Textbooks use these without a word, most often in the bounds of tiled loops.
pub fn is_extreme(name: &str) -> bool {
    matches!(name, "min" | "max" | "MIN" | "MAX")
}

//! Function definitions.

use lang_c::ast::*;
use lang_c::span::Node;

use super::body::{BlockId, Body};
use super::declarators::{derivations, name_in};
use super::globals::Definition;
use super::statements::{Switch, Target};
use super::usage::Usage;
use super::value::{Operand, Place, Value};
use super::{Lowering, range};
use crate::error::{Error, Result, suggestion};
use crate::ir::Map;
use crate::lang::c::types::{Kind, Type};
use crate::lang::rewritten::Rewritten;

/// What is known within the function that is being lowered.
#[derive(Default)]
pub struct Frame {
    pub name: String,
    /// None outside a function.
    pub result: Option<Type>,
    pub usage: Usage,
    pub break_target: Option<BlockId>,
    pub continue_target: Option<BlockId>,
    pub switch: Option<Switch>,
    pub labels: std::collections::BTreeMap<String, Target>,
    /// A loop has a constant condition. C lets only such a loop, or one of `goto`s, run for ever with no effect.
    pub may_spin: bool,
    /// Each parameter's name and type.
    pub parameters: Vec<(String, Type)>,
    /// The variable that each register with an array's length was read from.
    pub lengths: Map<String, String>,
    /// By the register that holds the address of each.
    pub locals: Map<String, Local>,
}

pub struct Local {
    pub name: String,
    pub place: Place,
    /// It is a parameter that was written as an array, with this between its first brackets.
    pub written_length: Option<String>,
}

impl Lowering {
    pub(super) fn function(&mut self, function: &FunctionDefinition) -> Result<()> {
        let FunctionDefinition { specifiers, declarator, declarations, statement } = function;
        let Node { node: Identifier { name }, span } = self.declared_name(declarator)?;
        self.body.span = range(*span);
        if !declarations.is_empty() {
            return Err(self.outside("a definition in the style of K&R"));
        }
        let specified = self.specifiers(specifiers)?;
        let ty = self.derive(specified.ty.clone(), Some(declarator))?;
        let (Kind::Function(signature), Some(last)) =
            (&ty.kind, derivations(Some(declarator)).pop())
        else {
            return Err(self.invalid(format!(
                "`{name}` has a body, but no parameter list; write `{name}(void)`"
            )));
        };
        let symbol = self.declare_global(name, ty.clone(), &specified, declarator)?;
        if matches!(symbol.definition, Definition::Function(_)) {
            return Err(self.invalid(format!("`{name}` is defined twice")));
        }
        symbol.ty = ty.clone();
        let parameters = match &last.node {
            DerivedDeclarator::Function(list) => {
                &list.node.parameters[..signature.parameters.len()]
            }
            _ => &[],
        };
        if !signature.result.is_void() {
            self.size_of(&signature.result)?;
        }

        let (result, usage) = (Some(signature.result.clone()), Usage::of(statement));
        self.frame = Frame { name: name.clone(), result, usage, ..Frame::default() };
        let outside = std::mem::replace(&mut self.body, Body::new(range(*span), false));
        let registers = self.scoped(|this| {
            let registers = parameters
                .iter()
                .map(|parameter| this.parameter(parameter))
                .collect::<Result<Vec<_>>>()?;
            this.statement(statement).map(|()| registers)
        })?;
        self.fall_off_end(statement, &signature.result);
        self.check_labels()?;

        let (symbol, mut text) = (self.globals.get(name), Rewritten::default());
        text.push(&format!("{} {{\n", symbol.heading(signature, &registers)), range(*span));
        std::mem::replace(&mut self.body, outside).write(&mut text);
        text.push("}\n", range(*span));
        (symbol.definition, symbol.span) = (Definition::Function(text), range(*span));
        self.finished.push(std::mem::take(&mut self.frame));
        Ok(())
    }

    /// Returns its register.
    fn parameter(&mut self, parameter: &Node<ParameterDeclaration>) -> Result<String> {
        let ty = self.parameter_type(parameter)?;
        let name = name_in(parameter.node.declarator.as_ref());
        let spelling = name.map(|name| name.node.name.clone()).unwrap_or_default();
        self.frame.parameters.push((spelling, ty.clone()));
        let Some(name) = name else {
            return Ok(format!("%{}", self.body.names.unique("unnamed")));
        };
        self.at(name.span, |this| {
            let place = this.declare_local(&name.node.name, ty.clone())?;
            this.make_room(&place)?;
            if let Some(local) = this.frame.locals.get_mut(&place.pointer()) {
                local.written_length = written_length(parameter);
            }
            let label = place.label.clone().unwrap_or_default();
            if ty.is_struct() {
                let register = format!("%{}", this.body.names.unique(&format!("{label}.value")));
                this.store_whole(&place, &register);
                return Ok(register);
            }
            let register = format!("%{label}");
            this.store(&place, &Value::new(ty, Operand::Register(register.clone())))
                .map(|()| register)
        })
    }

    fn fall_off_end(&mut self, body: &Node<Statement>, result: &Type) {
        self.body.span = body.span.end.saturating_sub(1)..body.span.end;
        let value = match result.is_void() {
            true => "",
            false if self.frame.name == "main" && result.is_integer() => " 0",
            // That is allowed, as long as the caller does not use the result.
            false => " undef",
        };
        self.body.terminate(format!("ret {}{value}", result.held()), Vec::new());
    }

    fn check_labels(&self) -> Result<()> {
        let labels = &self.frame.labels;
        let Some((name, target)) = labels.iter().find(|&(_, target)| !target.is_defined) else {
            return Ok(());
        };
        let hint = suggestion(
            name,
            labels.iter().filter(|&(_, target)| target.is_defined).map(|(name, _)| name),
        );
        Err(Error::new("invalid-c", format!("this function has no label `{name}`{hint}"))
            .at(target.span.clone()))
    }
}

/// The name or the number in the first brackets of an array parameter. Empty if it is anything else.
fn written_length(parameter: &Node<ParameterDeclaration>) -> Option<String> {
    let outermost = derivations(parameter.node.declarator.as_ref()).pop()?;
    let DerivedDeclarator::Array(array) = &outermost.node else { return None };
    let ArraySize::VariableExpression(size) = &array.node.size else { return Some(String::new()) };
    Some(match &size.node {
        Expression::Identifier(name) => name.node.name.clone(),
        Expression::Constant(constant) => match &constant.node {
            Constant::Integer(Integer { base: IntegerBase::Decimal, number, .. }) => {
                number.to_string()
            }
            _ => String::new(),
        },
        _ => String::new(),
    })
}

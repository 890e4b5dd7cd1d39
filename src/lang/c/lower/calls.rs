//! Calls.

use lang_c::ast::CallExpression;

use super::Lowering;
use super::globals::extension;
use super::value::{Operand, Value};
use crate::error::Result;
use crate::lang::c::types::{Kind, Type};

impl Lowering {
    pub(super) fn call(&mut self, call: &CallExpression) -> Result<Value> {
        if let Some(value) = self.builtin(call)? {
            return Ok(value);
        }
        let callee = self.value(&call.callee)?;
        let Some(Kind::Function(signature)) = callee.ty.pointee().map(|ty| &ty.kind) else {
            return Err(self.invalid(format!("this calls `{}`, which is no function", callee.ty)));
        };
        let wanted = signature.parameters.len();
        self.check_argument_count(wanted, call.arguments.len(), signature.is_variadic)?;
        let mut arguments = Vec::new();
        for (index, argument) in call.arguments.iter().enumerate() {
            let value = match signature.parameters.get(index) {
                Some(ty) => self.converted(argument, ty)?,
                None => self.value(argument).and_then(|value| {
                    self.at(argument.span, |this| this.promote_variadic(value))
                })?,
            };
            arguments.push(format!(
                "{}{} {}",
                value.ty.held(),
                extension(&value.ty),
                self.spell_whole(&value)
            ));
        }
        let (result, mut ty) = (Type::from(signature.result.kind.clone()), signature.result.held());
        if signature.is_variadic {
            ty += &format!(
                " ({}...)",
                String::from_iter(signature.parameters.iter().map(|ty| ty.held() + ", "))
            );
        }
        let text = format!(
            "call{} {ty} {}({})",
            extension(&result),
            self.spell(&callee),
            arguments.join(", ")
        );
        if result.is_void() {
            self.body.perform(text);
            if matches!(&callee.operand, Operand::Address { global, .. } if self.globals.get(global).attributes.contains(&"noreturn"))
            {
                self.body.terminate("unreachable".into(), Vec::new());
            }
            return Ok(Value::NOTHING);
        }
        let register = self.body.compute("call", text);
        if result.is_struct() {
            let place = self.temporary("result", result)?;
            self.store_whole(&place, &register);
            return self.load(&place);
        }
        Ok(Value::new(result, Operand::Register(register)))
    }

    pub(super) fn check_argument_count(
        &self,
        wanted: usize,
        given: usize,
        is_variadic: bool,
    ) -> Result<()> {
        if given == wanted || given > wanted && is_variadic {
            return Ok(());
        }
        let least = if is_variadic { "at least " } else { "" };
        let plural = if wanted == 1 { "" } else { "s" };
        Err(self
            .invalid(format!("the function takes {least}{wanted} argument{plural}, not {given}")))
    }

    fn promote_variadic(&mut self, value: Value) -> Result<Value> {
        match value.ty.promoted() {
            ty if ty.is_float() => self.convert(value, &Type::DOUBLE),
            ty if ty.is_scalar() => self.convert(value, &ty),
            ty if ty.is_void() => Err(self.invalid("this has no value to pass")),
            _ => Err(self.outside("a struct as a variadic argument")),
        }
    }
}

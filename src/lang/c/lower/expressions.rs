//! Evaluates expressions.

use lang_c::ast::*;
use lang_c::span::Node;

use super::body::Names;
use super::operators::{Operator, assignment_operator, plain_operator};
use super::value::{Operand, Place, Value};
use super::{Binding, Lowering};
use crate::error::Result;
use crate::lang::c::types::Type;

impl Lowering {
    pub(super) fn value(&mut self, expression: &Node<Expression>) -> Result<Value> {
        let place = self.place_if_any(expression)?;
        self.at(expression.span, |this| match &expression.node {
            _ if let Some(place) = &place => this.load(place),
            Expression::Identifier(name) => match this.look_up(&name.node.name)? {
                Binding::Enumerator(number) => Ok(Value::int(Type::INT, number)),
                _ => Err(this.invalid(format!("`{}` is a type, not a value", name.node.name))),
            },
            Expression::Constant(constant) => this.constant(&constant.node),
            Expression::UnaryOperator(unary) => this.unary(&unary.node),
            Expression::BinaryOperator(binary) => this.binary(&binary.node),
            Expression::Conditional(conditional) => this.conditional(&conditional.node),
            Expression::Call(call) => this.call(&call.node),
            Expression::Comma(list) => {
                list.iter().try_fold(Value::NOTHING, |_, next| this.value(next))
            }
            Expression::Cast(cast) => this.cast(&cast.node),
            other => this.measure(other),
        })
    }

    pub(super) fn integer(&mut self, expression: &Node<Expression>) -> Result<Value> {
        let value = self.value(expression)?;
        self.at(expression.span, |this| match value.ty.is_integer() {
            true => Ok(value),
            false => Err(this.invalid(format!("this is `{}`, but an integer is wanted", value.ty))),
        })
    }

    pub(super) fn integer_constant(&mut self, expression: &Node<Expression>) -> Result<i128> {
        let (value, has_code) = self.unevaluated(|this| this.integer(expression))?;
        let fault =
            |this: &mut Self| this.invalid("this must be a constant; use `#define` or an enum");
        value.as_int().filter(|_| !has_code).ok_or_else(|| self.at(expression.span, fault))
    }

    /// Renames a value, if it was computed since the body had `start` instructions.
    pub(super) fn name_after(
        &mut self,
        value: &mut Value,
        start: usize,
        name: impl FnOnce(&mut Names) -> String,
    ) {
        if let Operand::Register(register) | Operand::Truth(register) = &mut value.operand
            && self.body.size > start
        {
            self.body.rename(register, name);
        }
    }

    fn cast(&mut self, cast: &CastExpression) -> Result<Value> {
        let (ty, value) = (self.type_name(&cast.type_name)?, self.value(&cast.expression)?);
        self.convert(value, &ty)
    }

    /// `sizeof` and its like.
    fn measure(&mut self, expression: &Expression) -> Result<Value> {
        let ty = match expression {
            Expression::SizeOfTy(syntax) => self.measured(|this| this.type_name(&syntax.node.0))?,
            Expression::SizeOfVal(syntax) => self.measured(|this| this.type_of(&syntax.node.0))?,
            Expression::AlignOf(syntax) => {
                let (ty, _) = self.unevaluated(|this| this.type_name(&syntax.node.0))?;
                return Ok(Value::int(Type::SIZE, ty.align().into()));
            }
            Expression::OffsetOf(syntax) if syntax.node.designator.node.members.is_empty() => {
                let ty = self.type_name(&syntax.node.type_name)?;
                let field = ty.member(self.field_index(&ty, &syntax.node.designator.node.base)?);
                return Ok(Value::int(Type::SIZE, field.map_or(0, |(_, offset)| offset).into()));
            }
            _ => return Err(self.outside("this kind of expression")),
        };
        self.size_in_bytes(&ty)
    }

    /// The operand of `sizeof` is evaluated only if it is an array of variable length.
    fn measured(&mut self, operand: impl Fn(&mut Self) -> Result<Type>) -> Result<Type> {
        let is_only_typed = self.body.is_scratch;
        let (ty, _) = self.unevaluated(&operand)?;
        if ty.has_variable_size() && !is_only_typed { operand(self) } else { Ok(ty) }
    }

    fn type_of(&mut self, expression: &Node<Expression>) -> Result<Type> {
        match self.place_if_any(expression)? {
            Some(place) => Ok(place.ty),
            None => Ok(self.value(expression)?.ty),
        }
    }

    fn unary(&mut self, syntax: &UnaryOperatorExpression) -> Result<Value> {
        use UnaryOperator::*;
        let one = Value::int(Type::INT, 1);
        match syntax.operator.node {
            PreIncrement => Ok(self.update(&syntax.operand, Operator::Add, one)?.1),
            PreDecrement => Ok(self.update(&syntax.operand, Operator::Subtract, one)?.1),
            PostIncrement => Ok(self.update(&syntax.operand, Operator::Add, one)?.0),
            PostDecrement => Ok(self.update(&syntax.operand, Operator::Subtract, one)?.0),
            Address => self
                .place(&syntax.operand)
                .map(|place| Value::new(place.ty.pointer(), place.address)),
            Complement => {
                let value = self.integer(&syntax.operand)?;
                self.operate(Operator::Xor, value, Value::int(Type::INT, -1))
            }
            Negate => {
                let truth = self.condition(&syntax.operand)?;
                let operand = match truth.operand {
                    Operand::Register(bit) => {
                        Operand::Truth(self.body.compute("not", format!("xor i1 {bit}, true")))
                    }
                    known => Operand::Int((known == Operand::Int(0)).into()),
                };
                Ok(Value::new(Type::INT, operand))
            }
            // Before a cast, the parser takes `++` for two signs. Real signs reach it spaced apart.
            _ if syntax.operator.span.end == syntax.operand.span.start => {
                Err(self.invalid("`++` and `--` need a variable, and a cast gives only a value"))
            }
            _ => self.sign(&syntax.operand, syntax.operator.node == Minus),
        }
    }

    fn sign(&mut self, operand: &Node<Expression>, is_minus: bool) -> Result<Value> {
        let value = self.value(operand)?;
        let ty = value.ty.promoted();
        match value.operand {
            _ if !ty.is_arithmetic() => Err(self.invalid(format!("`{ty}` has no sign"))),
            _ if !is_minus => self.convert(value, &ty),
            Operand::Float(number) => Ok(Value::new(ty, Operand::Float(-number))),
            Operand::Register(register) if ty.is_float() => {
                let text = format!("fneg {} {register}", ty.held());
                Ok(Value::new(ty, Operand::Register(self.body.compute("neg", text))))
            }
            _ => self.operate(Operator::Subtract, Value::zero(ty), value),
        }
    }

    fn binary(&mut self, syntax: &BinaryOperatorExpression) -> Result<Value> {
        match (plain_operator(&syntax.operator.node), assignment_operator(&syntax.operator.node)) {
            (Some(operator), _) => {
                let (a, b) = (self.value(&syntax.lhs)?, self.value(&syntax.rhs)?);
                self.at(syntax.operator.span, |this| this.operate(operator, a, b))
            }
            (_, Some(Some(operator))) => {
                let operand = self.value(&syntax.rhs)?;
                Ok(self.update(&syntax.lhs, operator, operand)?.1)
            }
            (_, Some(None)) => {
                let start = self.body.size;
                let (value, place) = (self.value(&syntax.rhs)?, self.place(&syntax.lhs)?);
                self.assign(&place, value, start)
            }
            _ => self.logical(syntax, syntax.operator.node == BinaryOperator::LogicalOr),
        }
    }

    /// `target op= operand`. Returns the old value and the new.
    fn update(
        &mut self,
        target: &Node<Expression>,
        operator: Operator,
        operand: Value,
    ) -> Result<(Value, Value)> {
        let place = self.place(target)?;
        let old = self.load(&place)?;
        let start = self.body.size;
        let new = self.operate(operator, old.clone(), operand)?;
        Ok((old, self.assign(&place, new, start)?))
    }

    fn assign(&mut self, place: &Place, value: Value, start: usize) -> Result<Value> {
        if place.ty.is_const {
            return Err(self.invalid(
                "what is assigned to here is `const`; drop the `const`, or change a copy",
            ));
        }
        if !place.ty.is_scalar() && !place.ty.is_struct() {
            return Err(self.invalid(format!("`{}` cannot be assigned to as a whole", place.ty)));
        }
        let mut value = self.convert_implicitly(value, &place.ty)?;
        // A value that already has a name from the source keeps it.
        if let Some(label) =
            place.label.as_ref().filter(|_| value.label.is_none() && place.ty.is_scalar())
        {
            self.name_after(&mut value, start, |names| names.unique(&format!("{label}.next")));
        }
        self.store(place, &value)?;
        Ok(value)
    }
}

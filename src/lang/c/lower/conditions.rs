//! Truth values, and the operators that evaluate only some of their operands.

use lang_c::ast::*;
use lang_c::span::Node;

use super::Lowering;
use super::body::BlockId;
use super::value::{Operand, Value};
use crate::error::Result;
use crate::lang::c::types::Type;

impl Lowering {
    pub(super) fn condition(&mut self, expression: &Node<Expression>) -> Result<Value> {
        self.converted(expression, &Type::BOOL)
    }

    /// `&&`, `||` and `!` become branches, with no value in between.
    pub(super) fn branch_on(
        &mut self,
        expression: &Node<Expression>,
        [yes, no]: [BlockId; 2],
    ) -> Result<()> {
        use BinaryOperator::{LogicalAnd, LogicalOr};
        match &expression.node {
            Expression::UnaryOperator(operation)
                if operation.node.operator.node == UnaryOperator::Negate =>
            {
                self.branch_on(&operation.node.operand, [no, yes])
            }
            Expression::BinaryOperator(operation)
                if matches!(operation.node.operator.node, LogicalAnd | LogicalOr) =>
            {
                let is_and = operation.node.operator.node == LogicalAnd;
                let [right] = self.body.blocks(if is_and { "and" } else { "or" }, ["rhs"]);
                self.branch_on(
                    &operation.node.lhs,
                    if is_and { [right, no] } else { [yes, right] },
                )?;
                self.body.begin(right);
                self.branch_on(&operation.node.rhs, [yes, no])
            }
            _ => {
                let condition = self.condition(expression)?;
                self.at(expression.span, |this| match condition.as_int() {
                    Some(known) => this.body.jump(if known != 0 { yes } else { no }),
                    None => this.body.branch(&condition.operand.spell(&Type::BOOL), [yes, no]),
                });
                Ok(())
            }
        }
    }

    /// The value of `&&` or `||`. If the left side is `decisive`, so is the result.
    pub(super) fn logical(
        &mut self,
        operation: &BinaryOperatorExpression,
        decisive: bool,
    ) -> Result<Value> {
        let left = self.condition(&operation.lhs)?;
        let result = match left.as_int() {
            Some(known) if (known != 0) == decisive => {
                self.unevaluated(|this| this.condition(&operation.rhs)).map(|_| left)?
            }
            Some(_) => self.condition(&operation.rhs)?,
            None => {
                let name = if decisive { "or" } else { "and" };
                let (first, [rhs, end]) =
                    (self.body.current, self.body.blocks(name, ["rhs", "end"]));
                self.body.branch(
                    &left.operand.spell(&Type::BOOL),
                    if decisive { [end, rhs] } else { [rhs, end] },
                );
                self.body.begin(rhs);
                let right = self.condition(&operation.rhs)?.operand.spell(&Type::BOOL);
                let inputs = vec![(decisive.to_string(), first), (right, self.body.current)];
                self.body.go_on_in(end);
                let phi = self.body.phi(if decisive { "either" } else { "both" }, "i1", inputs);
                Value::new(Type::BOOL, Operand::Register(phi))
            }
        };
        self.convert(result, &Type::INT)
    }

    pub(super) fn conditional(&mut self, operation: &ConditionalExpression) -> Result<Value> {
        let (condition, arms) = (
            self.condition(&operation.condition)?,
            [&operation.then_expression, &operation.else_expression],
        );
        if let Some(known) = condition.as_int() {
            let (taken, skipped) = if known != 0 { (arms[0], arms[1]) } else { (arms[1], arms[0]) };
            let taken = self.value(taken)?;
            let (other, _) = self.unevaluated(|this| this.value(skipped))?;
            let ty = self.type_of_choice(&taken, &other)?;
            return self.convert(taken, &ty);
        }
        let [yes, no, end] = self.body.blocks("cond", ["true", "false", "end"]);
        self.body.branch(&condition.operand.spell(&Type::BOOL), [yes, no]);
        let mut results = Vec::new();
        for (block, arm) in [yes, no].into_iter().zip(arms) {
            self.body.begin(block);
            results.push((self.value(arm)?, self.body.current));
        }
        // Only now is the type known to which each arm must convert.
        let (ty, mut inputs) = (self.type_of_choice(&results[0].0, &results[1].0)?, Vec::new());
        for (value, block) in results {
            self.body.current = block;
            inputs.push((self.spell_as(value, &ty)?, block));
            self.body.jump(end);
        }
        self.body.begin(end);
        if ty.is_void() {
            return Ok(Value::NOTHING);
        }
        let phi =
            self.body.phi("cond", &if ty.is_struct() { "ptr".into() } else { ty.held() }, inputs);
        Ok(Value::new(ty, Operand::Register(phi)))
    }

    fn type_of_choice(&self, a: &Value, b: &Value) -> Result<Type> {
        let is_null = |value: &Value| {
            value.as_int() == Some(0) && value.ty.pointee().is_none_or(Type::is_void)
        };
        Ok(match (a.ty.pointee(), b.ty.pointee()) {
            _ if a.ty.is_arithmetic() && b.ty.is_arithmetic() => a.ty.common(&b.ty),
            _ if a.ty.is_void() || b.ty.is_void() => Type::VOID,
            (Some(_), _) if is_null(b) => a.ty.clone(),
            (_, Some(_)) if is_null(a) => b.ty.clone(),
            (Some(_), Some(other)) if other.is_void() => b.ty.clone(),
            _ if a.ty.held() == b.ty.held() => a.ty.clone(),
            _ => {
                return Err(self.invalid(format!(
                    "one arm is `{}` and the other `{}`; cast one of them",
                    a.ty, b.ty
                )));
            }
        })
    }
}

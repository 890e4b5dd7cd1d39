//! What a function does with its variables, found ahead of lowering it.

use lang_c::ast::*;
use lang_c::span::{Node, Span};
use lang_c::visit::{self, Visit};

use super::operators::assignment_operator;
use crate::ir::Set;

/// Variables that share a name are taken together.
#[derive(Default)]
pub struct Usage {
    pub assigned: Set<String>,
    pub addressed: Set<String>,
}

impl Usage {
    pub fn of(body: &Node<Statement>) -> Self {
        let mut usage = Self::default();
        usage.visit_statement(&body.node, &body.span);
        usage
    }
}

fn variable(expression: &Node<Expression>) -> Option<String> {
    if let Expression::Identifier(syntax) = &expression.node {
        Some(syntax.node.name.clone())
    } else {
        None
    }
}

impl<'a> Visit<'a> for Usage {
    fn visit_expression(&mut self, expression: &'a Expression, span: &'a Span) {
        use UnaryOperator::*;
        match expression {
            Expression::UnaryOperator(syntax) => match syntax.node.operator.node {
                Address => self.addressed.extend(variable(&syntax.node.operand)),
                PreIncrement | PostIncrement | PreDecrement | PostDecrement => {
                    self.assigned.extend(variable(&syntax.node.operand))
                }
                _ => {}
            },
            Expression::BinaryOperator(syntax)
                if assignment_operator(&syntax.node.operator.node).is_some() =>
            {
                self.assigned.extend(variable(&syntax.node.lhs))
            }
            _ => {}
        }
        visit::visit_expression(self, expression, span);
    }
}

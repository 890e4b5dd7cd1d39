//! Walks statements in the order in which they run, and notes how far each loop's counter goes.
//!
//! ```text
//! for (j = 0; j < m - 1; j++) … a[i][j + 1] …    →    j ≤ m - 2, so a row of `a` has at least m elements
//! ```

use lang_c::ast::*;
use lang_c::span::Node;

use super::Survey;
use crate::lang::c::repair::shapes::{Link, Reach, Sum};

type Expr = Node<Expression>;

impl Sum {
    fn plus(self, constant: i64) -> Self {
        Self { constant: self.constant.saturating_add(constant), ..self }
    }
}

impl Survey {
    pub(super) fn body(&mut self, body: &Node<Statement>) {
        let (Statement::Compound(items), Some(function)) = (&body.node, self.function) else {
            return;
        };
        items.iter().for_each(|item| self.block_item(item));
        self.functions[function].ends_with_return = items.last().is_some_and(|last| {
            matches!(last.node, BlockItem::Statement(Node { node: Statement::Return(_), .. }))
        });
    }

    fn block_item(&mut self, item: &Node<BlockItem>) {
        match &item.node {
            BlockItem::Declaration(declaration) => self.declaration(declaration),
            BlockItem::Statement(statement) => self.statement(statement),
            BlockItem::StaticAssert(_) => {}
        }
    }

    fn statement(&mut self, statement: &Node<Statement>) {
        match &statement.node {
            Statement::Compound(items) => {
                self.scoped(|this| items.iter().for_each(|item| this.block_item(item)))
            }
            Statement::Expression(expression) => {
                expression.iter().for_each(|expression| self.perform(expression))
            }
            Statement::If(inner) => self.if_statement(&inner.node),
            Statement::While(inner) => {
                self.repeat(Some(&inner.node.expression), &inner.node.statement, None, None)
            }
            Statement::DoWhile(inner) => {
                self.flow.loops += 1;
                self.perhaps(|this| {
                    this.statement(&inner.node.statement);
                    this.condition(&inner.node.expression);
                });
                self.flow.loops -= 1;
            }
            Statement::For(inner) => self.scoped(|this| this.for_loop(&inner.node)),
            Statement::Switch(inner) => self.switch(&inner.node),
            Statement::Labeled(inner) => self.labeled(&inner.node),
            Statement::Return(result) => self.return_statement(result.as_deref()),
            Statement::Goto(_) | Statement::Break | Statement::Continue | Statement::Asm(_) => {}
        }
    }

    fn if_statement(&mut self, syntax: &IfStatement) {
        self.value(&syntax.condition);
        let then = self.perhaps(|this| this.statement(&syntax.then_statement));
        let otherwise = self
            .perhaps(|this| syntax.else_statement.iter().for_each(|branch| this.statement(branch)));
        then.intersection(&otherwise).for_each(|&name| self.set(name));
    }

    /// Each case starts from what was set before the `switch`.
    fn switch(&mut self, syntax: &SwitchStatement) {
        let ty = self.value(&syntax.expression);
        self.shapes.require_integer(ty);
        let Statement::Compound(items) = &syntax.statement.node else {
            self.perhaps(|this| this.statement(&syntax.statement));
            return;
        };
        let is_case = |item: &Node<BlockItem>| {
            matches!(item.node, BlockItem::Statement(Node { node: Statement::Labeled(_), .. }))
        };
        self.scoped(|this| {
            for case in items.chunk_by(|_, next| !is_case(next)) {
                this.perhaps(|this| case.iter().for_each(|item| this.block_item(item)));
            }
        });
    }

    fn labeled(&mut self, syntax: &LabeledStatement) {
        match &syntax.label.node {
            Label::Identifier(_) => self.flow.labels += 1,
            Label::Case(expression) => {
                self.with_constants(true, |this| this.value(expression));
                if let Some(name) = self.variable(expression) {
                    self.names[name].is_case = true;
                }
            }
            Label::CaseRange(_) | Label::Default => {}
        }
        self.statement(&syntax.statement);
    }

    fn return_statement(&mut self, result: Option<&Expr>) {
        let (value, Some(function)) =
            (result.map(|expression| self.value(expression)), self.function)
        else {
            return;
        };
        let function = &mut self.functions[function];
        function.returns_nothing |= value.is_none();
        if let Some(value) = value {
            function.returns_value = true;
            self.shapes.link(function.result, value, Link::Alike);
        }
    }

    fn for_loop(&mut self, syntax: &ForStatement) {
        let was_in_step = std::mem::replace(&mut self.flow.is_in_step, true);
        let start = match &syntax.initializer.node {
            ForInitializer::Expression(expression) => {
                self.perform(expression);
                match &expression.node {
                    Expression::BinaryOperator(assignment) => Some(&*assignment.node.rhs),
                    _ => None,
                }
            }
            ForInitializer::Declaration(declaration) => {
                self.declaration(declaration);
                match declaration
                    .node
                    .declarators
                    .first()
                    .and_then(|first| first.node.initializer.as_ref())
                {
                    Some(Node { node: Initializer::Expression(start), .. }) => Some(&**start),
                    _ => None,
                }
            }
            _ => None,
        };
        self.flow.is_in_step = was_in_step;
        self.repeat(syntax.condition.as_deref(), &syntax.statement, start, syntax.step.as_deref());
    }

    fn repeat(
        &mut self,
        condition: Option<&Expr>,
        body: &Node<Statement>,
        start: Option<&Expr>,
        step: Option<&Expr>,
    ) {
        self.flow.loops += 1;
        let outer = self.counters.len();
        if let Some(condition) = condition {
            self.condition(condition);
            self.counters.extend(self.counter(condition, start));
        }
        self.perhaps(|this| this.statement(body));
        self.counters.truncate(outer);
        self.flow.is_in_step = true;
        self.perhaps(|this| step.iter().for_each(|step| this.perform(step)));
        self.flow.is_in_step = false;
        self.flow.loops -= 1;
    }

    /// The counter that a loop tests, with its greatest value. One that counts down has that at its `start`.
    fn counter(&self, condition: &Expr, start: Option<&Expr>) -> Option<(usize, Sum)> {
        let Expression::BinaryOperator(test) = &condition.node else { return None };
        let BinaryOperatorExpression { operator, lhs, rhs } = &test.node;
        let limit = match operator.node {
            BinaryOperator::LogicalAnd => return self.counter(lhs, start),
            BinaryOperator::Less => self.sum(rhs)?.plus(-1),
            BinaryOperator::LessOrEqual => self.sum(rhs)?,
            BinaryOperator::Greater | BinaryOperator::GreaterOrEqual => self.sum(start?)?,
            _ => return None,
        };
        Some((self.variable(lhs)?, self.greatest(limit).unwrap_or(limit)))
    }

    /// None unless its variable is a counter.
    fn greatest(&self, sum: Sum) -> Option<Sum> {
        let (_, greatest) =
            self.counters.iter().rev().find(|(counter, _)| Some(*counter) == sum.variable)?;
        Some(greatest.plus(sum.constant))
    }

    pub(super) fn reach(&self, subscript: &Expr) -> Reach {
        let index = self.sum(subscript);
        let greatest = index.and_then(|index| self.greatest(index));
        Reach {
            length: greatest.or(index).map(|greatest| greatest.plus(1)),
            is_firm: greatest.is_some(),
        }
    }

    pub(super) fn variable(&self, expression: &Expr) -> Option<usize> {
        let Expression::Identifier(name) = &expression.node else { return None };
        self.known(&name.node.name)
    }

    pub(super) fn constant(&self, expression: &Expr) -> Option<i64> {
        self.sum(expression).filter(|sum| sum.variable.is_none()).map(|sum| sum.constant)
    }

    pub(super) fn sum(&self, expression: &Expr) -> Option<Sum> {
        let constant = |constant: i32| Sum { variable: None, constant: constant.into() };
        match &expression.node {
            Expression::Identifier(_) => {
                Some(Sum { variable: Some(self.variable(expression)?), constant: 0 })
            }
            Expression::Constant(literal) => match &literal.node {
                Constant::Integer(Integer { base: IntegerBase::Decimal, number, .. }) => {
                    number.parse().ok().map(constant)
                }
                Constant::Integer(Integer { base: IntegerBase::Octal, number, .. }) => {
                    i32::from_str_radix(number, 8).ok().map(constant)
                }
                _ => None,
            },
            Expression::BinaryOperator(binary) => {
                let (left, right) = (self.sum(&binary.node.lhs)?, self.sum(&binary.node.rhs)?);
                match (&binary.node.operator.node, left.variable, right.variable) {
                    (BinaryOperator::Plus, _, None) => Some(left.plus(right.constant)),
                    (BinaryOperator::Plus, None, _) => Some(right.plus(left.constant)),
                    (BinaryOperator::Minus, _, None) => {
                        Some(left.plus(right.constant.saturating_neg()))
                    }
                    (BinaryOperator::Multiply, None, None) => {
                        left.constant.checked_mul(right.constant)?.try_into().ok().map(constant)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

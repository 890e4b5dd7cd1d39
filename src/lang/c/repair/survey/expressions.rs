//! What each operator says about the types of its operands.
//!
//! ```text
//! a[i % n]    →    `a` is an array; `i` and `n` are integers
//! p->next     →    `p` points to a struct that has a member `next`
//! ```

use lang_c::ast::*;
use lang_c::span::Node;

use super::flow::Change;
use super::{Origin, Survey};
use crate::lang::c::repair::shapes::{Addition, Link, Shape, Struct, Ty};

type Expr = Node<Expression>;

impl Survey {
    pub(super) fn value(&mut self, expression: &Expr) -> Ty {
        match &expression.node {
            Expression::Identifier(name) => {
                let name = self.look_up(&name.node.name, name.span);
                self.read(name);
                self.names[name].ty
            }
            Expression::Constant(constant) => self.literal(&constant.node),
            Expression::StringLiteral(_) => {
                let letter = self.shapes.number("char", false);
                self.shapes.add(Shape::Pointer(letter))
            }
            Expression::Member(member) => self.member(&member.node),
            Expression::Call(call) => self.call(&call.node, true),
            Expression::UnaryOperator(unary) => self.unary(&unary.node, true),
            Expression::BinaryOperator(binary) => self.binary(&binary.node),
            Expression::Cast(cast) => {
                self.value(&cast.node.expression);
                self.type_name(&cast.node.type_name)
            }
            Expression::Conditional(conditional) => self.conditional(&conditional.node),
            Expression::Comma(list) => {
                let last = list.iter().map(|next| self.value(next)).fold(None, |_, ty| Some(ty));
                last.unwrap_or_else(|| self.shapes.open())
            }
            Expression::CompoundLiteral(literal) => {
                for item in &literal.node.initializer_list {
                    let part = self.shapes.open();
                    self.initializer(part, &item.node.initializer);
                }
                self.type_name(&literal.node.type_name)
            }
            Expression::SizeOfVal(operand) => self.size_of(&operand.node.0),
            Expression::SizeOfTy(operand) => {
                self.type_name(&operand.node.0);
                self.integer()
            }
            _ => self.integer(),
        }
    }

    /// An expression whose value is not used.
    pub(super) fn perform(&mut self, expression: &Expr) {
        match &expression.node {
            Expression::Call(call) => _ = self.call(&call.node, false),
            Expression::UnaryOperator(unary) => _ = self.unary(&unary.node, false),
            Expression::Comma(list) => list.iter().for_each(|next| self.perform(next)),
            _ => _ = self.value(expression),
        }
    }

    /// That of a loop, where a comparison sets a counter against its bound.
    pub(super) fn condition(&mut self, expression: &Expr) {
        match &expression.node {
            Expression::BinaryOperator(binary) if is_comparison(&binary.node.operator.node) => {
                let (left, right) = (self.value(&binary.node.lhs), self.value(&binary.node.rhs));
                self.shapes.link(left, right, Link::Bound);
            }
            Expression::BinaryOperator(binary)
                if binary.node.operator.node == BinaryOperator::LogicalAnd =>
            {
                self.condition(&binary.node.lhs);
                self.perhaps(|this| this.condition(&binary.node.rhs));
            }
            _ => _ = self.value(expression),
        }
    }

    /// One that says nothing about what it meets.
    pub(super) fn integer(&mut self) -> Ty {
        self.shapes.number("int", true)
    }

    fn literal(&mut self, constant: &Constant) -> Ty {
        match constant {
            Constant::Float(float) if float.suffix.format == FloatFormat::Float => {
                self.shapes.number("float", true)
            }
            Constant::Float(_) => self.shapes.number("double", true),
            Constant::Character(_) => self.shapes.number("char", false),
            Constant::Integer(_) => self.integer(),
        }
    }

    fn size_of(&mut self, operand: &Expr) -> Ty {
        match &operand.node {
            Expression::Identifier(name) => {
                let name = self.look_up(&name.node.name, name.span);
                self.names[name].usage.is_measured = true;
            }
            _ => _ = self.value(operand),
        }
        self.integer()
    }

    fn conditional(&mut self, syntax: &ConditionalExpression) -> Ty {
        self.value(&syntax.condition);
        let result = self.shapes.open();
        for branch in [&syntax.then_expression, &syntax.else_expression] {
            self.perhaps(|this| {
                let ty = this.value(branch);
                this.shapes.link(result, ty, Link::Alike);
            });
        }
        result
    }

    fn dereference(&mut self, pointer: Ty) -> Ty {
        self.shapes.indexing_mut(pointer).is_pointer = true;
        self.shapes.target(pointer)
    }

    /// An undeclared variable is taken to be of a struct that has the member, if the program defines one.
    fn member(&mut self, syntax: &MemberExpression) -> Ty {
        let (mut whole, name) = (self.value(&syntax.expression), &syntax.identifier.node.name);
        if syntax.operator.node == MemberOperator::Indirect {
            whole = self.dereference(whole);
        }
        if self.shapes.is_open(whole) {
            let made_up = || Shape::Struct(Struct { item: self.item, ..Struct::default() });
            let owner =
                self.owners.get(name).copied().unwrap_or_else(|| self.shapes.add(made_up()));
            self.shapes.unify(whole, owner);
        }
        let new = self.shapes.open();
        let Shape::Struct(record) = self.shapes.shape_mut(whole) else { return new };
        if let Some(&(_, ty)) = record.members.iter().find(|(member, _)| member == name) {
            return ty;
        }
        if !record.is_defined {
            record.members.push((name.clone(), new));
        }
        new
    }

    fn unary(&mut self, syntax: &UnaryOperatorExpression, is_used: bool) -> Ty {
        use UnaryOperator::*;
        let operand = &syntax.operand;
        match syntax.operator.node {
            PreIncrement | PostIncrement | PreDecrement | PostDecrement => {
                let ty = self.change(operand, Some(Change::Step));
                self.shapes.note_counter(ty);
                if let Some(name) = self.variable(operand).filter(|_| is_used) {
                    self.note_value_used(name);
                }
                ty
            }
            Address => {
                // Whoever gets a variable's address may read it and write it.
                let is_variable = matches!(operand.node, Expression::Identifier(_));
                let ty = self.value(operand);
                if let Some(name) = self.variable(operand).filter(|_| is_variable) {
                    self.update(name, Change::Other);
                }
                self.shapes.add(Shape::Pointer(ty))
            }
            Indirection => {
                let pointer = self.value(operand);
                self.dereference(pointer)
            }
            Negate => {
                self.value(operand);
                self.integer()
            }
            Complement => {
                let ty = self.value(operand);
                self.shapes.require_integer(ty);
                ty
            }
            Plus | Minus => self.value(operand),
        }
    }

    /// The target of an assignment. An `update` reads it first.
    fn change(&mut self, target: &Expr, update: Option<Change>) -> Ty {
        self.expect_variable(target);
        let ty = if let Expression::Identifier(name) = &target.node {
            let name = self.look_up(&name.node.name, name.span);
            match update {
                Some(_) => self.read_for_update(name),
                None => self.set(name),
            }
            self.update(name, update.unwrap_or(Change::Other));
            if self.names[name].origin == Origin::Fixed {
                self.note_effect();
            }
            self.names[name].ty
        } else {
            self.note_effect();
            self.value(target)
        };
        self.shapes.indexing_mut(ty).is_pointer = true;
        ty
    }

    fn binary(&mut self, syntax: &BinaryOperatorExpression) -> Ty {
        use BinaryOperator::*;
        let BinaryOperatorExpression { operator: Node { node: operator, .. }, lhs, rhs } = syntax;
        if !matches!(operator, Assign | Equals | NotEquals) {
            self.expect_variable(lhs);
            self.expect_variable(rhs);
        }
        match operator {
            Index => self.element(lhs, rhs),
            LogicalAnd | LogicalOr => {
                self.value(lhs);
                self.perhaps(|this| _ = this.value(rhs));
                self.integer()
            }
            _ if is_comparison(operator) => {
                let (left, right) = (self.value(lhs), self.value(rhs));
                self.shapes.link(left, right, Link::Alike);
                self.integer()
            }
            Assign => {
                let (value, target) = (self.value(rhs), self.change(lhs, None));
                self.shapes.link(target, value, Link::Alike);
                target
            }
            Plus | Minus | Multiply | Divide | Modulo | ShiftLeft | ShiftRight | BitwiseAnd
            | BitwiseOr | BitwiseXor => {
                let (left, right) = (self.value(lhs), self.value(rhs));
                self.arithmetic(operator, left, right)
            }
            _ => self.compound_assignment(operator, lhs, rhs),
        }
    }

    fn element(&mut self, array: &Expr, subscript: &Expr) -> Ty {
        let (array, index) = (self.value(array), self.value(subscript));
        self.shapes.require_integer(index);
        let (reach, indexing) = (self.reach(subscript), self.shapes.indexing_mut(array));
        if !indexing.is_declared {
            indexing.reaches.push(reach);
        }
        self.shapes.target(array)
    }

    fn arithmetic(&mut self, operator: &BinaryOperator, left: Ty, right: Ty) -> Ty {
        use BinaryOperator::*;
        let result = self.shapes.open();
        self.shapes.link(result, left, Link::Operand);
        self.shapes.link(result, right, Link::Operand);
        match operator {
            Plus | Minus | AssignPlus | AssignMinus => {
                let is_difference = matches!(operator, Minus | AssignMinus);
                self.shapes.note_addition(Addition { result, left, right, is_difference });
            }
            Multiply | Divide | AssignMultiply | AssignDivide => {}
            _ => self.shapes.require_integer(result),
        }
        result
    }

    fn compound_assignment(
        &mut self,
        operator: &BinaryOperator,
        target: &Expr,
        operand: &Expr,
    ) -> Ty {
        let is_step = matches!(operator, BinaryOperator::AssignPlus | BinaryOperator::AssignMinus)
            && self.constant(operand).is_some();
        let value = self.value(operand);
        let target = self.change(target, Some(if is_step { Change::Step } else { Change::Other }));
        self.arithmetic(operator, target, value);
        // A sum is as wide as its terms. A pointer's step says nothing of the kind.
        if !self.shapes.is_pointer(target)
            && matches!(self.shapes.shape(value), Shape::Number(number) if number.spelling.contains("long"))
        {
            self.shapes.link(target, value, Link::Alike);
        }
        target
    }
}

fn is_comparison(operator: &BinaryOperator) -> bool {
    use BinaryOperator::*;
    matches!(operator, Less | LessOrEqual | Greater | GreaterOrEqual | Equals | NotEquals)
}

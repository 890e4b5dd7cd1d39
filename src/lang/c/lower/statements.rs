//! Statements, and the blocks that they make.

use std::collections::BTreeMap;
use std::ops::Range;

use lang_c::ast::*;
use lang_c::span::Node;

use super::body::BlockId;
use super::value::Value;
use super::{Lowering, range};
use crate::error::Result;
use crate::lang::c::types::Type;

/// The `switch` whose body is being lowered.
pub struct Switch {
    ty: Type,
    cases: BTreeMap<i128, BlockId>,
    default: Option<BlockId>,
}

/// Where a `goto` leads.
pub struct Target {
    block: BlockId,
    pub is_defined: bool,
    /// Its first mention.
    pub span: Range<usize>,
}

impl Lowering {
    pub(super) fn statement(&mut self, statement: &Node<Statement>) -> Result<()> {
        self.at(statement.span, |this| match &statement.node {
            Statement::Compound(items) => {
                this.scoped(|this| items.iter().try_for_each(|item| this.item(item)))
            }
            Statement::Expression(expression) => {
                expression.iter().try_for_each(|e| this.value(e).map(drop))
            }
            Statement::If(inner) => this.if_statement(&inner.node),
            Statement::While(inner) => this.while_loop(&inner.node),
            Statement::DoWhile(inner) => this.do_loop(&inner.node),
            Statement::For(inner) => this.scoped(|this| this.for_loop(&inner.node)),
            Statement::Switch(inner) => this.switch(&inner.node),
            Statement::Labeled(inner) => this.labeled(&inner.node),
            Statement::Goto(name) => {
                let block = this.target(name).block;
                this.jump(Some(block), "")
            }
            Statement::Break => {
                this.jump(this.frame.break_target, "`break` must stand in a loop or a `switch`")
            }
            Statement::Continue => {
                this.jump(this.frame.continue_target, "`continue` must stand in a loop")
            }
            Statement::Return(result) => this.return_statement(result.as_deref()),
            Statement::Asm(_) => Err(this.outside("inline assembly")),
        })
    }

    fn item(&mut self, item: &Node<BlockItem>) -> Result<()> {
        self.at(item.span, |this| match &item.node {
            BlockItem::Declaration(declaration) => this.declaration(&declaration.node),
            BlockItem::StaticAssert(assertion) => this.static_assertion(assertion),
            BlockItem::Statement(statement) => this.statement(statement),
        })
    }

    fn jump(&mut self, target: Option<BlockId>, otherwise: &str) -> Result<()> {
        self.body.jump(target.ok_or_else(|| self.invalid(otherwise))?);
        Ok(())
    }

    fn if_statement(&mut self, syntax: &IfStatement) -> Result<()> {
        let [then, otherwise, end] = self.body.blocks("if", ["then", "else", "end"]);
        self.branch_on(
            &syntax.condition,
            [then, if syntax.else_statement.is_some() { otherwise } else { end }],
        )?;
        for (block, statement) in
            [(then, Some(&syntax.then_statement)), (otherwise, syntax.else_statement.as_ref())]
        {
            if let Some(statement) = statement {
                self.body.begin(block);
                self.statement(statement)?;
                self.body.jump(end);
            }
        }
        self.body.begin(end);
        Ok(())
    }

    /// Lowers the body in `block`, and then goes to `next`, as `continue` does.
    fn loop_body(
        &mut self,
        statement: &Node<Statement>,
        [block, next, end]: [BlockId; 3],
    ) -> Result<()> {
        let outer =
            (self.frame.break_target.replace(end), self.frame.continue_target.replace(next));
        self.body.begin(block);
        self.statement(statement)?;
        self.body.jump(next);
        (self.frame.break_target, self.frame.continue_target) = outer;
        Ok(())
    }

    fn loop_test(&mut self, condition: &Node<Expression>, targets: [BlockId; 2]) -> Result<()> {
        let (computed, first, blocks) =
            (self.body.computed, self.body.current, self.body.block_count());
        self.branch_on(condition, targets)?;
        self.body.flag_loop_test(first, blocks, targets[1]);
        self.frame.may_spin |= self.body.computed == computed;
        Ok(())
    }

    fn while_loop(&mut self, syntax: &WhileStatement) -> Result<()> {
        let [test, body, end] = self.body.blocks("while", ["cond", "body", "end"]);
        self.body.go_on_in(test);
        self.loop_test(&syntax.expression, [body, end])?;
        self.loop_body(&syntax.statement, [body, test, end])?;
        self.body.begin(end);
        Ok(())
    }

    fn do_loop(&mut self, syntax: &DoWhileStatement) -> Result<()> {
        let [body, test, end] = self.body.blocks("do", ["body", "cond", "end"]);
        self.body.jump(body);
        self.loop_body(&syntax.statement, [body, test, end])?;
        self.body.begin(test);
        self.loop_test(&syntax.expression, [body, end])?;
        self.body.begin(end);
        Ok(())
    }

    fn for_loop(&mut self, syntax: &ForStatement) -> Result<()> {
        match &syntax.initializer.node {
            ForInitializer::Empty => {}
            ForInitializer::Expression(expression) => _ = self.value(expression)?,
            ForInitializer::Declaration(declaration) => self.declaration(&declaration.node)?,
            ForInitializer::StaticAssert(assertion) => self.static_assertion(assertion)?,
        }
        let [test, body, step, end] = self.body.blocks("for", ["cond", "body", "inc", "end"]);
        self.body.go_on_in(test);
        match &syntax.condition {
            Some(condition) => self.loop_test(condition, [body, end])?,
            None => {
                self.frame.may_spin = true;
                self.body.jump(body);
            }
        }
        self.loop_body(&syntax.statement, [body, step, end])?;
        self.body.begin(step);
        syntax.step.iter().try_for_each(|step| self.value(step).map(drop))?;
        self.body.jump(test);
        self.body.begin(end);
        Ok(())
    }

    fn switch(&mut self, syntax: &SwitchStatement) -> Result<()> {
        let value = self.integer(&syntax.expression)?;
        let ty = value.ty.promoted();
        let chosen = self.spell_as(value, &ty)?;
        // Its instruction is written when all the cases are known.
        let (dispatch, [end]) = (self.body.current, self.body.blocks("switch", ["end"]));
        let own = Switch { ty: ty.clone(), cases: BTreeMap::new(), default: None };
        let outer = (self.frame.switch.replace(own), self.frame.break_target.replace(end));
        self.body.begin_unreachable();
        self.statement(&syntax.statement)?;
        self.body.jump(end);
        let own =
            std::mem::replace(&mut self.frame.switch, outer.0).expect("it was put there above");
        self.frame.break_target = outer.1;

        let default = own.default.unwrap_or(end);
        let cases = own.cases.iter().map(|(&number, &block)| {
            let case = Value::int(ty.clone(), number).operand.spell(&ty);
            format!("\n    {} {case}, {}", ty.held(), self.body.label(block))
        });
        let text = format!(
            "switch {} {chosen}, {} [{}\n  ]",
            ty.held(),
            self.body.label(default),
            String::from_iter(cases)
        );
        self.body.current = dispatch;
        self.body.terminate(text, own.cases.into_values().chain([default]).collect());
        self.body.begin(end);
        Ok(())
    }

    /// Cases in a row share a block.
    fn labeled(&mut self, mut syntax: &LabeledStatement) -> Result<()> {
        if let Label::Identifier(name) = &syntax.label.node {
            let target = self.target(name);
            let (block, was_defined) =
                (target.block, std::mem::replace(&mut target.is_defined, true));
            if was_defined {
                return self.at(name.span, |this| Err(this.invalid("this label is defined twice")));
            }
            self.body.go_on_in(block);
            return self.statement(&syntax.statement);
        }
        let mut shared = None;
        loop {
            self.at(syntax.label.span, |this| this.case(&syntax.label.node, &mut shared))?;
            match &syntax.statement.node {
                Statement::Labeled(next)
                    if !matches!(next.node.label.node, Label::Identifier(_)) =>
                {
                    syntax = &next.node
                }
                _ => return self.statement(&syntax.statement),
            }
        }
    }

    fn case(&mut self, label: &Label, shared: &mut Option<BlockId>) -> Result<()> {
        let number = match label {
            Label::Case(expression) => Some(self.integer_constant(expression)?),
            Label::Default => None,
            _ => return Err(self.outside("a range of cases")),
        };
        let block = *shared.get_or_insert_with(|| {
            let name = number.map_or("switch.default".into(), |number| format!("case.{number}"));
            let block = self.body.block(&name);
            self.body.go_on_in(block);
            block
        });
        let Some(switch) = &mut self.frame.switch else {
            return Err(self.invalid("a case must stand in a `switch`"));
        };
        let earlier = match number.and_then(|number| Value::int(switch.ty.clone(), number).as_int())
        {
            Some(number) => switch.cases.insert(number, block),
            None => switch.default.replace(block),
        };
        earlier.map_or(Ok(()), |_| Err(self.invalid("the `switch` has this case already")))
    }

    fn target(&mut self, name: &Node<Identifier>) -> &mut Target {
        let new = || Target {
            block: self.body.block(&name.node.name),
            is_defined: false,
            span: range(name.span),
        };
        self.frame.labels.entry(name.node.name.clone()).or_insert_with(new)
    }

    fn return_statement(&mut self, result: Option<&Node<Expression>>) -> Result<()> {
        let ty = self.frame.result.clone().unwrap_or(Type::VOID);
        let text = match (
            result.map(|expression| self.converted(expression, &ty)).transpose()?,
            ty.is_void(),
        ) {
            (_, true) => "ret void".into(),
            (Some(value), _) => format!("ret {} {}", ty.held(), self.spell_whole(&value)),
            (None, _) => {
                return Err(
                    self.invalid(format!("this function must return a value of type `{ty}`"))
                );
            }
        };
        self.body.terminate(text, Vec::new());
        Ok(())
    }
}

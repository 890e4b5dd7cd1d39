//! Trees as C expressions, with no more casts than C's own conversions need.
//!
//! The IR's integers have a width and no sign, and C's have both. The rule between them: an expression's
//! value in C equals the IR's bits modulo 2 to the width. So `trunc` needs no cast, and `sext` needs one
//! only if its operand is not yet a signed number of that width.
//!
//! A tree is `needed` if poison from it would make the program undefined. Then its operations may be C's
//! own. Otherwise those that could overflow are written so that they wrap around.

mod arithmetic;
mod calls;
mod conditions;
mod memory;
mod numbers;
mod variables;

use std::cell::RefCell;

pub use calls::has_spelling;

use super::control::Statement;
use super::file::FileScope;
use super::flow::{Class, Webs};
use super::locals::Scopes;
use super::tree::{Action, Assignment, Operation, Tree, Web};
use crate::ir::*;
use crate::notation::{Declarators, Expr, Object, Word};

pub struct Translator<'a> {
    scope: &'a FileScope<'a>,
    function: &'a Function,
    webs: &'a Webs,
    pub scopes: Scopes<'a>,
    parameters: Vec<String>,
    types: Map<Class, SourceType>,
    /// The variables that live in memory.
    slots: Map<Value, (String, SourceType)>,
    /// What [`Tree::Updated`] stands for.
    updated: RefCell<Option<Object>>,
}

impl<'a> Translator<'a> {
    pub fn new(
        scope: &'a FileScope<'a>,
        function: &'a Function,
        webs: &'a Webs,
        scopes: Scopes<'a>,
    ) -> Self {
        let (parameters, types, slots, updated) = Default::default();
        Self { scope, function, webs, scopes, parameters, types, slots, updated }
    }

    fn declarators(&self) -> Declarators<'_> {
        Declarators { types: &self.scope.types, parameters: &self.parameters }
    }

    /// Each type that gets here has been [checked](super::support).
    fn raised(&self, ty: &Type) -> SourceType {
        self.scope.types.raised(ty).unwrap_or(SourceType::OTHER)
    }

    fn variable(&self, web: Web, value: Value) -> Expr {
        let text = self.scopes.name(web).unwrap_or_default().into();
        Expr::Word(Word { text, value: Some(value), operand: None })
    }

    /// `tree` where C converts it to `ty` by itself: in an assignment, a call or a `return`.
    pub fn converted(&self, tree: &Tree, ty: &SourceType, is_needed: bool) -> Expr {
        match (&ty.kind, tree) {
            (SourceKind::Pointer(target), _) => self.pointer(tree, target, is_needed),
            (
                SourceKind::Float { .. },
                Tree::Constant(Typed { constant: Constant::Float(0), .. }),
            ) => Expr::word("0"),
            (SourceKind::Int { .. } | SourceKind::Float { .. }, _) => {
                self.number(tree, is_needed).assigned_to(ty)
            }
            _ => self.whole(tree, is_needed),
        }
    }

    /// `tree` in whatever type it has.
    fn any(&self, tree: &Tree, is_needed: bool) -> Expr {
        match tree.ty(self.function).map(Type::kind) {
            Some(TypeKind::Pointer { .. }) => {
                self.object(tree, is_needed).settled(self.declarators()).address()
            }
            Some(TypeKind::Struct { .. } | TypeKind::Void) => self.whole(tree, is_needed),
            _ => self.number(tree, is_needed).expr,
        }
    }

    /// A struct as a value, or a call that has none.
    fn whole(&self, tree: &Tree, is_needed: bool) -> Expr {
        let choice = |parts: &[Tree]| {
            let [yes, no] = [1, 2].map(|arm| self.whole(&parts[arm], is_needed));
            Expr::choice(self.truth(&parts[0], is_needed, true), yes, no)
        };
        match tree {
            Tree::Read(web, value) => self.variable(*web, *value),
            Tree::Constant(typed) => {
                let ty = self.raised(&typed.ty);
                let initializer = self.scope.initializer(self, typed, &ty);
                Expr::word(format!("({}){initializer}", self.declarators().name_of(&ty)))
            }
            Tree::Operation(operation) if operation.opcode == Opcode::Freeze => {
                self.whole(&operation.operands[0], false)
            }
            Tree::Operation(operation) if operation.opcode != Opcode::Select => {
                self.declared_value(operation).0
            }
            _ => choice(tree.children()),
        }
    }

    /// What a load, a call or a member yields, with the type that C gives it.
    fn declared_value(&self, operation: &Operation) -> (Expr, SourceType) {
        let field = |whole: &Tree, index: &Tree| {
            let ty = self.raised(whole.ty(self.function).expect("a struct has a type"));
            let object = Object::variable(self.whole(whole, false), ty);
            object
                .field(self.declarators(), index.bits().unwrap_or(0) as usize)
                .expect("the reader checked the index")
        };
        match (&operation.opcode, &operation.operands[..]) {
            (Opcode::Load, _) => self.load(operation),
            (Opcode::ExtractValue, [whole, index]) => {
                let Object { expr, ty, .. } = field(whole, index);
                (expr, ty)
            }
            (Opcode::InsertValue, [whole, part, index]) => {
                let (ty, place) = (self.raised(&operation.ty), field(whole, index));
                let helper = self.scope.inserter(&ty, index.bits().unwrap_or(0) as usize);
                (
                    Expr::call(
                        helper,
                        vec![self.whole(whole, false), self.converted(part, &place.ty, false)],
                    ),
                    ty,
                )
            }
            _ => self.call(operation),
        }
    }

    pub fn assigned(&self, assignment: &Assignment) -> Expr {
        self.converted(&assignment.value, &self.type_of(assignment.target), false)
    }

    pub fn action(&self, action: &Action) -> Expr {
        match action {
            Action::Assign(assignment) => Expr::assignment(
                self.variable(assignment.target, assignment.result),
                self.assigned(assignment),
            ),
            Action::Perform(Tree::Operation(operation)) if operation.opcode == Opcode::Store => {
                self.store(operation)
            }
            Action::Perform(Tree::Operation(operation)) if operation.opcode == Opcode::Call => {
                self.call(operation).0
            }
            Action::Perform(tree) => Expr::cast("void".into(), self.any(tree, false)),
            Action::If { condition, arms, .. } => {
                let arm = |arm: &Vec<Action>| {
                    Expr::cast("void".into(), self.actions(arm).unwrap_or(Expr::word("0")))
                };
                Expr::choice(self.condition(condition), arm(&arms[0]), arm(&arms[1]))
            }
        }
    }

    /// With commas between them. None if there are none.
    pub fn actions(&self, actions: &[Action]) -> Option<Expr> {
        actions
            .iter()
            .map(|action| self.action(action))
            .reduce(|first, next| Expr::binary(first, ",", next))
    }

    pub fn condition(&self, tree: &Tree) -> Expr {
        self.test(tree, true, true)
    }

    pub fn result(&self, tree: &Tree) -> Expr {
        self.converted(
            tree,
            &self.scope.signature(&self.function.name).result,
            self.scope.is_from_c,
        )
    }

    /// Whether `statement` calls a function that is declared not to return.
    pub fn never_returns(&self, statement: &Statement) -> bool {
        let Statement::Do(Action::Perform(Tree::Operation(call))) = statement else { return false };
        let callee = call.inst.and_then(|inst| self.function.callee(inst));
        callee.is_some_and(|name| {
            name.is_spelled("llvm.trap")
                || self
                    .scope
                    .types
                    .attributes
                    .get(name)
                    .is_some_and(|list| list.contains(&"noreturn"))
        })
    }
}

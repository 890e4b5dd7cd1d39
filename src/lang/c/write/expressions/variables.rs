//! The types and declarations of a function's parameters and variables.

use super::Translator;
use crate::ir::*;
use crate::lang::c::write::control::{Statement, visit};
use crate::lang::c::write::file::pointee_by_use;
use crate::lang::c::write::lines::Line;
use crate::lang::c::write::tree::{Action, Assignment, Tree, Web};
use crate::notation::literals::identifier;
use crate::notation::{Index, flattened};

/// No name has it, so a declaration can be cut where its name stands.
const NAME: &str = "\0";

impl Translator<'_> {
    /// Such as `int *p`. The name stands for `value`.
    pub fn declaration(&self, ty: &SourceType, name: &str, value: Value) -> Line {
        let text = self.declarators().declare(ty, NAME);
        let (before, after) = text.split_once(NAME).unwrap_or((&text, ""));
        Line {
            pieces: vec![(before.into(), None), (name.into(), Some(value)), (after.into(), None)],
            ..Line::default()
        }
    }

    fn source_variable(&self, value: Value) -> Option<&SourceVariable> {
        let variables = self.function.variables.as_ref()?;
        variables.at_slot(value).or(variables.holding(value))
    }

    fn name_of_slot(&self, slot: Value) -> String {
        let own = || identifier(self.function[slot].name.to_string().trim_end_matches(".addr"));
        self.source_variable(slot).map_or_else(own, |variable| variable.name.clone())
    }

    /// Returns the function's heading. `homes` are the slots of the parameters that are their own slots.
    pub fn declare_parameters(&mut self, homes: &Map<Value, Value>) -> Line {
        let (function, signature) = (self.function, self.scope.signature(&self.function.name));
        let mut list = Vec::new();
        for (param, ty) in
            function.params.iter().map(|param| param.value).zip(&signature.parameters)
        {
            let web = self.webs.of(param);
            let is_assigned = function[param].users.iter().any(|&user| function[user].is_phi())
                || self
                    .webs
                    .list
                    .iter()
                    .any(|(other, data)| other != web && data.class == self.webs.class(web));
            let ty = if is_assigned {
                ty.qualified(ty.qualifiers - Qualifiers::CONST)
            } else {
                ty.clone()
            };
            let wanted = match homes.get(&param) {
                Some(&slot) if self.scope.is_from_c => self.name_of_slot(slot),
                _ => self.webs.list[web].name.clone(),
            };
            let name = self.scopes.declare(Some(self.webs.class(web)), &wanted);
            self.slots.extend(homes.get(&param).map(|&slot| (slot, (name.clone(), ty.clone()))));
            self.types.insert(self.webs.class(web), ty.clone());

            let length = self.source_variable(param).and_then(|variable| variable.written_length);
            let as_written = match (length, ty.pointee()) {
                (Some(length), Some(element))
                    if ty.qualifiers.is_empty() && element.size.is_some() | element.is_array() =>
                {
                    let is_known =
                        !matches!(length, Extent::Parameter(index) if index >= list.len());
                    element.clone().array(if is_known { length } else { Extent::Unknown })
                }
                _ => ty,
            };
            list.push(self.declarators().declare(&as_written, &name));
            self.parameters.push(name);
        }
        Line::of(self.scope.heading(&function.name, self.declarators(), list))
    }

    /// They stand at the top, so that no address outlives its variable.
    pub fn declare_slots(&mut self) -> Vec<Line> {
        let (function, mut lines) = (self.function, Vec::new());
        for &inst in &function[function.entry()].insts {
            let Opcode::Alloca(lowered) = &function[inst].opcode else { continue };
            let slot = function.result(inst);
            let is_single = function[inst].arguments().all(|count| function.int(count) == Some(1));
            if !is_single || self.slots.contains_key(&slot) || function[slot].users.is_empty() {
                continue;
            }
            let ty = match self.source_variable(slot) {
                Some(variable) => flattened(&variable.ty, 0),
                None => self.scope.type_of_slot(function, slot, lowered),
            };
            // Its first value is assigned to it.
            let ty = ty.qualified(ty.element().qualifiers & Qualifiers::VOLATILE);
            let name = self.scopes.declare(None, &self.name_of_slot(slot));
            lines.push(self.declaration(&ty, &name, slot).text(";"));
            self.slots.insert(slot, (name, ty));
        }
        lines
    }

    pub fn type_of(&self, web: Web) -> SourceType {
        let model = self.webs.list[web].model;
        let variable =
            self.function.variables.as_ref().and_then(|variables| variables.holding(model));
        match (self.types.get(&self.webs.class(web)), variable) {
            (Some(known), _) => known.clone(),
            (_, Some(variable)) => flattened(&variable.ty, 0).unqualified(),
            _ => self.scope.type_by_use(self.function, model),
        }
    }

    /// A temporary gets the type of the first thing that is assigned to it, and has one.
    pub fn infer_types(&mut self, body: &[Statement]) {
        visit(body, &mut |statement| match statement {
            Statement::Do(action) => self.infer_from(std::slice::from_ref(action)),
            Statement::Loop(inner) => {
                self.infer_from(&inner.start);
                self.infer_from(&inner.step);
                inner.top.iter().chain(&inner.bottom).for_each(|test| self.infer_within(test));
            }
            Statement::If { condition, .. } => self.infer_within(condition),
            _ => {}
        });
    }

    fn infer_within(&mut self, tree: &Tree) {
        if let Tree::After(actions, _) = tree {
            self.infer_from(actions);
        }
        tree.children().iter().for_each(|child| self.infer_within(child));
    }

    fn infer_from(&mut self, actions: &[Action]) {
        for action in actions {
            match action {
                Action::Assign(assignment) => {
                    let web = &self.webs.list[assignment.target];
                    let is_declared = self
                        .function
                        .variables
                        .as_ref()
                        .is_some_and(|variables| variables.holding(web.model).is_some());
                    if !is_declared && !self.types.contains_key(&web.class) {
                        self.types.extend(self.natural_type(assignment).map(|ty| (web.class, ty)));
                    }
                }
                Action::If { arms, .. } => arms.iter().for_each(|arm| self.infer_from(arm)),
                Action::Perform(_) => {}
            }
        }
    }

    fn natural_type(&self, assignment: &Assignment) -> Option<SourceType> {
        match *self.function[assignment.result].ty.kind() {
            TypeKind::Int { bits } => self.number(&assignment.value, false).natural_type(bits),
            TypeKind::Pointer { .. } => {
                let (object, declarators) =
                    (self.object(&assignment.value, false), self.declarators());
                let used_as =
                    pointee_by_use(self.function, self.webs.list[assignment.target].model);
                let part = used_as.and_then(|ty| object.part_stored_as(declarators, ty));
                let object = part.unwrap_or_else(|| {
                    let whole = object.settled(declarators);
                    whole.element(Index::constant(0)).unwrap_or(whole)
                });
                (!object.ty.is_void()).then(|| flattened(&object.ty.pointer(), 0))
            }
            _ => None,
        }
    }
}

//! What stands around a declared name: pointers, arrays and parameter lists.

use std::rc::Rc;

use lang_c::ast::*;
use lang_c::span::Node;

use super::value::{Operand, Place};
use super::{Binding, Lowering};
use crate::error::Result;
use crate::lang::c::too_large;
use crate::lang::c::types::{Kind, Length, Signature, Type};

const DEEPEST_TYPE: usize = 32;
const LARGEST_OBJECT: u64 = (1 << 31) - 1;

/// The declarator, and those in its parentheses.
fn layers(declarator: Option<&Node<Declarator>>) -> impl Iterator<Item = &Declarator> {
    std::iter::successors(declarator.map(|declarator| &declarator.node), |declarator| {
        match &declarator.kind.node {
            DeclaratorKind::Declarator(inner) => Some(&inner.node),
            _ => None,
        }
    })
}

/// In the order in which they apply to the base type: for `*a[2][3]`, `*`, `[3]`, `[2]`.
pub fn derivations(declarator: Option<&Node<Declarator>>) -> Vec<&Node<DerivedDeclarator>> {
    let is_pointer = |derived: &&Node<_>| matches!(derived.node, DerivedDeclarator::Pointer(_));
    let mut all = Vec::new();
    for layer in layers(declarator) {
        all.extend(layer.derived.iter().filter(is_pointer));
        all.extend(layer.derived.iter().rev().filter(|derived| !is_pointer(derived)));
    }
    all
}

pub fn name_in(declarator: Option<&Node<Declarator>>) -> Option<&Node<Identifier>> {
    match &layers(declarator).last()?.kind.node {
        DeclaratorKind::Identifier(name) => Some(name),
        _ => None,
    }
}

impl Lowering {
    pub(super) fn declared_name<'a>(
        &self,
        declarator: &'a Node<Declarator>,
    ) -> Result<&'a Node<Identifier>> {
        name_in(Some(declarator)).ok_or_else(|| self.invalid("this declaration lacks a name"))
    }

    pub(super) fn type_name(&mut self, name: &Node<TypeName>) -> Result<Type> {
        let base = self.type_specifiers(&name.node.specifiers)?;
        self.derive(base, name.node.declarator.as_ref())
    }

    pub(super) fn derive(
        &mut self,
        base: Type,
        declarator: Option<&Node<Declarator>>,
    ) -> Result<Type> {
        layers(declarator)
            .try_for_each(|declarator| self.attributes(&declarator.extensions).map(drop))?;
        self.apply_all(base, &derivations(declarator))
    }

    fn apply_all(&mut self, base: Type, derivations: &[&Node<DerivedDeclarator>]) -> Result<Type> {
        derivations.iter().try_fold(base, |ty, derived| {
            self.at(derived.span, |this| {
                this.apply(ty, &derived.node).and_then(|ty| this.within_limits(ty))
            })
        })
    }

    pub(super) fn within_limits(&self, ty: Type) -> Result<Type> {
        let span = self.body.span.clone();
        match ty.size() {
            _ if ty.depth() > DEEPEST_TYPE => {
                Err(too_large("the depth of this type", DEEPEST_TYPE, span))
            }
            Some(size) if size > LARGEST_OBJECT => {
                Err(too_large("its size in bytes", LARGEST_OBJECT as usize, span))
            }
            _ => Ok(ty),
        }
    }

    fn apply(&mut self, ty: Type, derived: &DerivedDeclarator) -> Result<Type> {
        match derived {
            DerivedDeclarator::Pointer(qualifiers) => {
                qualifiers.iter().try_fold(ty.pointer(), |ty, qualifier| match &qualifier.node {
                    PointerQualifier::TypeQualifier(written) => self.qualify(ty, [written]),
                    PointerQualifier::Extension(written) => self.attributes(written).map(|_| ty),
                })
            }
            DerivedDeclarator::Array(array) => {
                if !ty.has_variable_size() {
                    self.size_of(&ty)?;
                }
                Ok(ty.array(self.length(&array.node.size)?))
            }
            _ if !(ty.is_scalar() || ty.is_struct() || ty.is_void()) => {
                Err(self.invalid(format!("a function cannot return `{ty}`; return a pointer")))
            }
            DerivedDeclarator::Function(function) => self.signature(ty, &function.node),
            DerivedDeclarator::KRFunction(names) if names.is_empty() => {
                Ok(Kind::Function(Rc::new(Signature::new(ty, Vec::new(), false))).into())
            }
            DerivedDeclarator::KRFunction(names) => {
                let name = &names[0].node.name;
                Err(self.invalid(format!("the parameter `{name}` has no type; write `int {name}`")))
            }
            DerivedDeclarator::Block(_) => Err(self.outside("a block")),
        }
    }

    fn length(&mut self, size: &ArraySize) -> Result<Length> {
        let (ArraySize::VariableExpression(size) | ArraySize::StaticExpression(size)) = size else {
            return Ok(if *size == ArraySize::Unknown {
                Length::Unknown
            } else {
                Length::Variable("poison".into())
            });
        };
        let value = self.integer(size)?;
        match value.as_int().map(u64::try_from) {
            Some(length) => length
                .map(Length::Fixed)
                .map_err(|_| self.invalid("an array's length cannot be negative")),
            None => {
                let register = self.spell_as(value, &Type::LONG)?;
                if let Expression::Identifier(name) = &size.node {
                    self.frame.lengths.insert(register.clone(), name.node.name.clone());
                }
                Ok(Length::Variable(register))
            }
        }
    }

    fn signature(&mut self, result: Type, function: &FunctionDeclarator) -> Result<Type> {
        // A length may name an earlier parameter.
        let declare = |this: &mut Self, parameter: &Node<ParameterDeclaration>| {
            let ty = this.parameter_type(parameter)?;
            if let Some(name) = name_in(parameter.node.declarator.as_ref()) {
                let place = Place::new(ty.clone(), Operand::Nothing, None);
                this.at(name.span, |this| this.bind(&name.node.name, Binding::Local(place)))?;
            }
            Ok(ty)
        };
        let (mut parameters, _): (Vec<Type>, _) = self.scoped(|this| {
            this.unevaluated(|this| {
                function.parameters.iter().map(|parameter| declare(this, parameter)).collect()
            })
        })?;
        if parameters.iter().any(Type::is_void) {
            parameters.pop();
            if !parameters.is_empty() {
                return Err(self.invalid("`void` must be the only parameter"));
            }
        }
        let signature = Signature::new(result, parameters, function.ellipsis == Ellipsis::Some);
        Ok(Kind::Function(Rc::new(signature)).into())
    }

    /// An array or a function is passed as a pointer.
    pub(super) fn parameter_type(
        &mut self,
        parameter: &Node<ParameterDeclaration>,
    ) -> Result<Type> {
        let base = self.at(parameter.span, |this| this.specifiers(&parameter.node.specifiers))?.ty;
        let derivations = derivations(parameter.node.declarator.as_ref());
        if let [inner @ .., Node { node: DerivedDeclarator::Array(array), .. }] = &derivations[..] {
            let element = self.apply_all(base, inner)?;
            return self.qualify(element.pointer(), &array.node.qualifiers);
        }
        let ty = self.apply_all(base, &derivations)?;
        Ok(match &ty.kind {
            Kind::Array(element, _) => element.pointer(),
            Kind::Function(_) => ty.pointer(),
            _ => ty,
        })
    }
}

//! Declares variables, functions and type names.

use lang_c::ast::*;
use lang_c::span::Node;

use super::functions::Local;
use super::globals::{Defined, Definition, Symbol};
use super::specifiers::Specified;
use super::value::{Operand, Place, Value};
use super::{Binding, Lowering};
use crate::error::Result;
use crate::lang::c::types::{Kind, Length, Type};

impl Lowering {
    pub(super) fn declaration(&mut self, declaration: &Declaration) -> Result<()> {
        if declaration.declarators.is_empty() {
            self.declare_tag(&declaration.specifiers);
        }
        let specified = self.specifiers(&declaration.specifiers)?;
        for Node { node: InitDeclarator { declarator, initializer }, .. } in
            &declaration.declarators
        {
            let ty = self.derive(specified.ty.clone(), Some(declarator))?;
            let Node { node: Identifier { name }, span } = self.declared_name(declarator)?;
            let (initializer, is_local) = (initializer.as_ref(), self.scopes.len() > 1);
            let is_function = matches!(ty.kind, Kind::Function(_));
            use StorageClassSpecifier::*;
            self.at(*span, |this| match specified.storage {
                _ if initializer.is_some()
                    && (is_function || specified.storage == Some(Typedef)) =>
                {
                    Err(this
                        .invalid(format!("`{name}` is no variable, so it cannot be given a value")))
                }
                Some(Typedef) => this.typedef(name, ty),
                Some(Static) if is_local && !is_function => {
                    let wanted = format!("{}.{name}", this.frame.name);
                    let symbol = this
                        .globals
                        .declare_hidden(&wanted, &ty, this.body.span.clone())
                        .name
                        .clone();
                    this.bind(name, Binding::Global(symbol.clone()))?;
                    this.initialize_global(&symbol, initializer)
                }
                _ if !is_local || is_function || specified.storage == Some(Extern) => {
                    let symbol = this.declare_global(name, ty, &specified, declarator)?;
                    let is_definition = !is_function && specified.storage != Some(Extern);
                    if is_definition && matches!(symbol.definition, Definition::Elsewhere) {
                        symbol.definition = Definition::Tentative;
                    }
                    this.initialize_global(name, initializer)
                }
                _ if ty.has_variable_size() => this.variable_length_array(name, ty, initializer),
                _ => this.local(name, ty, initializer),
            })?;
        }
        Ok(())
    }

    /// A type keeps the name only if that means the same wherever the type may be written again.
    fn typedef(&mut self, name: &str, mut ty: Type) -> Result<()> {
        let is_new = !self.scope().names.contains_key(name);
        if self.scopes.len() == 1 && !ty.element().is_qualified() && !ty.has_variable_size() {
            if is_new && !self.globals.is_in_header {
                self.globals.defined.push(Defined::Typedef(name.into(), ty.clone()));
            }
            ty.alias = Some(name.into());
        }
        self.bind(name, Binding::Typedef(ty))
    }

    pub(super) fn static_assertion(&mut self, assertion: &Node<StaticAssert>) -> Result<()> {
        match self.integer_constant(&assertion.node.expression)? {
            0 => Err(self.invalid("this assertion is false")),
            _ => Ok(()),
        }
    }

    pub(super) fn declare_global(
        &mut self,
        name: &str,
        ty: Type,
        specified: &Specified,
        declarator: &Node<Declarator>,
    ) -> Result<&mut Symbol> {
        self.bind(name, Binding::Global(name.into()))?;
        let (attributes, span) =
            (self.attributes(&declarator.node.extensions)?, self.body.span.clone());
        let earlier = self.globals.declare(name, &ty, span).ty.clone();
        if !agree(&earlier, &ty) {
            let message = format!(
                "`{name}` was declared with another type; make the two agree, or rename one"
            );
            return Err(self.invalid(message));
        }
        let symbol = self.globals.get(name);
        if !says_less(&ty) {
            symbol.ty = ty;
        }
        if specified.storage == Some(StorageClassSpecifier::Static) {
            symbol.linkage = "internal ";
        }
        for attribute in attributes.into_iter().chain(specified.attributes.iter().copied()) {
            if !symbol.attributes.contains(&attribute) {
                symbol.attributes.push(attribute);
            }
        }
        Ok(symbol)
    }

    fn initialize_global(
        &mut self,
        name: &str,
        initializer: Option<&Node<Initializer>>,
    ) -> Result<()> {
        let ty = self.globals.get(name).ty.clone();
        if ty.has_variable_size() {
            return Err(self.invalid("its length must be a constant; use `#define` or an enum"));
        }
        let Some(initializer) = initializer else { return Ok(()) };
        if matches!(self.globals.get(name).definition, Definition::Initializer(_)) {
            return Err(self.invalid(format!("`{name}` is defined twice")));
        }
        let (contents, _) = self.unevaluated(|this| this.contents(&ty, initializer))?;
        self.define_global(name, contents)
    }

    /// Makes the name known. The place gets its room once its type is complete.
    pub(super) fn declare_local(&mut self, name: &str, ty: Type) -> Result<Place> {
        let label = self.body.names.unique(name);
        // `mem2reg` names a variable's phis after its slot, less the `.addr`.
        let slot = if ty.is_scalar() {
            self.body.names.unique(&format!("{label}.addr"))
        } else {
            label.clone()
        };
        let is_private = ty.is_scalar() && !self.frame.usage.addressed.contains(name);
        let address = Operand::Register(format!("%{slot}"));
        let place = Place { is_private, ..Place::new(ty, address, Some(label)) };
        self.bind(name, Binding::Local(place.clone()))?;
        self.note_local(name, &place);
        Ok(place)
    }

    fn note_local(&mut self, name: &str, place: &Place) {
        if !self.body.is_scratch {
            let local = Local { name: name.into(), place: place.clone(), written_length: None };
            self.frame.locals.insert(place.pointer(), local);
        }
    }

    pub(super) fn make_room(&mut self, place: &Place) -> Result<()> {
        self.size_of(&place.ty)?;
        let ty = if place.is_private { place.ty.held() } else { place.ty.stored() };
        self.body.reserve(&place.pointer(), &ty, place.ty.variable_align());
        Ok(())
    }

    /// An object without a name in the source.
    pub(super) fn temporary(&mut self, label: &str, ty: Type) -> Result<Place> {
        let unique = self.body.names.unique(label);
        let place = Place::new(ty, Operand::Register(format!("%{unique}")), Some(unique));
        self.note_local(label, &place);
        self.make_room(&place).map(|()| place)
    }

    fn local(
        &mut self,
        name: &str,
        ty: Type,
        initializer: Option<&Node<Initializer>>,
    ) -> Result<()> {
        let place = self.declare_local(name, ty)?;
        match initializer {
            None => self.make_room(&place),
            Some(Node { node: Initializer::Expression(expression), .. })
                if place.ty.is_scalar() =>
            {
                let start = self.body.size;
                let mut value = self.converted(expression, &place.ty)?;
                let (label, varies) = (
                    place.label.clone().unwrap_or_default(),
                    self.frame.usage.assigned.contains(name),
                );
                self.name_after(&mut value, start, |names| {
                    if varies { names.unique(&format!("{label}.start")) } else { label }
                });
                self.store(&place, &value)?;
                self.make_room(&place)
            }
            Some(initializer) => {
                let contents = self.contents(&place.ty, initializer)?;
                let place = Place { ty: contents.ty.clone(), ..place };
                self.scope().names.insert(name.into(), Binding::Local(place.clone()));
                self.note_local(name, &place);
                self.make_room(&place)?;
                self.fill(&place, contents)
            }
        }
    }

    fn variable_length_array(
        &mut self,
        name: &str,
        ty: Type,
        initializer: Option<&Node<Initializer>>,
    ) -> Result<()> {
        if initializer.is_some() {
            return Err(self.invalid(
                "an array of variable length cannot have an initializer; fill it in a loop",
            ));
        }
        if self.frame.continue_target.is_some() {
            return Err(self.outside("an array of variable length within a loop"));
        }
        let (unit, count) = self.in_fixed_units(&ty, Value::int(Type::LONG, 1))?;
        let count = self.spell(&count);
        let text = format!("alloca {}, i64 {count}, align {}", unit.stored(), ty.variable_align());
        let address = Operand::Register(self.body.compute(name, text));
        let place = Place::new(ty, address, Some(name.into()));
        self.note_local(name, &place);
        self.bind(name, Binding::Local(place))
    }
}

/// `int a[]`, and `int f()`.
fn says_less(ty: &Type) -> bool {
    match &ty.kind {
        Kind::Function(signature) => signature.parameters.is_empty(),
        kind => matches!(kind, Kind::Array(_, Length::Unknown)),
    }
}

/// Whether two declarations can be of one symbol.
fn agree(a: &Type, b: &Type) -> bool {
    let is_alike = |a: &Type, b: &Type| a.held() == b.held() && a.is_signed() == b.is_signed();
    let is_open = says_less(a) || says_less(b);
    match (&a.kind, &b.kind) {
        (Kind::Function(a), Kind::Function(b)) => {
            let has_same_shape =
                a.parameters.len() == b.parameters.len() && a.is_variadic == b.is_variadic;
            let has_same_list = has_same_shape
                && a.parameters.iter().zip(&b.parameters).all(|(a, b)| is_alike(a, b));
            is_alike(&a.result, &b.result) && (is_open || has_same_list)
        }
        (Kind::Function(_), _) | (_, Kind::Function(_)) => false,
        (Kind::Array(a, _), Kind::Array(b, _)) if is_open => is_alike(a, b),
        _ => is_alike(a, b),
    }
}

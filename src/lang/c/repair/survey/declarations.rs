//! Notes what the program does declare, since its types are evidence for the others.

use lang_c::ast::*;
use lang_c::span::{Node, Span};

use super::flow::Change;
use super::{Declared, Origin, Survey};
use crate::lang::c::lower::{derivations, name_in};
use crate::lang::c::repair::shapes::{Link, Number, Reach, Shape, Signature, Struct, Ty};

impl Survey {
    pub(super) fn function(&mut self, definition: &FunctionDefinition) {
        let FunctionDefinition { specifiers, declarator, statement, .. } = definition;
        let Some(name) = name_in(Some(declarator)) else { return };
        let (text, base) = (&name.node.name, self.specifiers(specifiers));
        let ty = self.derive(base, Some(declarator));
        let Shape::Function(signature) = self.shapes.shape(ty).clone() else { return };
        let earlier = self.known(text);
        if let Some(assumed) = self.missing.get(&(text.clone(), None)) {
            self.match_signatures(self.names[*assumed].ty, &signature);
        }
        let index = self.bind(text, ty, Origin::Fixed, name.span);
        self.names[index].usage.is_mentioned = earlier.is_some();

        let (is_fragment, list) =
            (self.fragments.contains(text), derivations(Some(declarator)).pop());
        let result = if is_fragment { self.shapes.open() } else { signature.result };
        self.functions.push(super::Function {
            name: text.clone(),
            is_fragment,
            start: self.item,
            list: list.filter(|_| !signature.is_variadic).map(|list| self.place(list.span)),
            has_parameters: !signature.parameters.is_empty(),
            body: self.place(statement.span),
            result,
            returns_value: false,
            returns_nothing: false,
            ends_with_return: false,
            has_effects: false,
        });
        self.function = Some(self.functions.len() - 1);
        let first = self.names.len();
        self.scoped(|this| {
            if let Some(DerivedDeclarator::Function(list)) = list.map(|list| &list.node) {
                for (parameter, &ty) in list.node.parameters.iter().zip(&signature.parameters) {
                    this.parameter_name(parameter, ty);
                }
            }
            this.body(statement);
        });
        self.end_flow(first);
        self.function = None;
    }

    fn parameter_name(&mut self, parameter: &Node<ParameterDeclaration>, ty: Ty) {
        if let Some(name) = name_in(parameter.node.declarator.as_ref()) {
            self.bind(&name.node.name, ty, Origin::Parameter, name.span);
        }
    }

    pub(super) fn declaration(&mut self, declaration: &Node<Declaration>) {
        let Declaration { specifiers, declarators } = &declaration.node;
        let storage = specifiers.iter().find_map(|specifier| match &specifier.node {
            DeclarationSpecifier::StorageClass(class) => Some(&class.node),
            _ => None,
        });
        let is_automatic = self.function.is_some()
            && matches!(
                storage,
                None | Some(StorageClassSpecifier::Auto | StorageClassSpecifier::Register)
            );
        let (base, movable) = (self.specifiers(specifiers), self.note_movable(declaration));
        for (position, Node { node: InitDeclarator { declarator, initializer }, .. }) in
            declarators.iter().enumerate()
        {
            let Some(name) = name_in(Some(declarator)) else { continue };
            let mentions = self.mentions;
            // An array with an initializer cannot have a variable length.
            let ty = self.with_constants(!is_automatic || initializer.is_some(), |this| {
                this.derive(base, Some(declarator))
            });
            if storage == Some(&StorageClassSpecifier::Typedef) {
                self.typedef(name, ty);
                continue;
            }
            let is_variable = is_automatic && !matches!(self.shapes.shape(ty), Shape::Function(_));
            let origin = if is_variable { Origin::Local } else { Origin::Fixed };
            let index = self.bind(&name.node.name, ty, origin, name.span);
            self.names[index].lacks_prototype = derivations(Some(declarator))
                .pop()
                .is_some_and(|last| matches!(last.node, DerivedDeclarator::KRFunction(_)));
            if let Some(initializer) = initializer {
                self.with_constants(!is_automatic, |this| this.initialize(index, initializer));
            }
            if let Some(declaration) = movable.filter(|_| is_variable) {
                let (has_initializer, is_constant) =
                    (initializer.is_some(), self.mentions == mentions);
                let declared =
                    Declared { declaration, declarator: position, has_initializer, is_constant };
                self.names[index].origin = Origin::Fragment(declared);
            }
        }
    }

    /// Its index, if it stands at the top level of a fragment.
    fn note_movable(&mut self, declaration: &Node<Declaration>) -> Option<usize> {
        let Declaration { specifiers, declarators } = &declaration.node;
        // The scopes are those of the file and of the function.
        if !self.functions[self.function?].is_fragment || self.scopes.len() != 2 {
            return None;
        }
        self.declarations.push(super::Declaration {
            whole: self.place(declaration.span),
            specifiers: self.place(Span::span(declaration.span.start, specifiers.last()?.span.end)),
            declarators: declarators.iter().map(|declarator| self.place(declarator.span)).collect(),
        });
        Some(self.declarations.len() - 1)
    }

    fn initialize(&mut self, name: usize, initializer: &Node<Initializer>) {
        let before = (self.mentions, self.effects);
        self.initializer(self.names[name].ty, initializer);
        if let Initializer::Expression(expression) = &initializer.node {
            self.names[name].constant = self.constant(expression);
        }
        if before != (self.mentions, self.effects) {
            self.update(name, Change::Other);
        }
        self.set(name);
    }

    pub(super) fn initializer(&mut self, ty: Ty, initializer: &Node<Initializer>) {
        match &initializer.node {
            Initializer::Expression(expression) => {
                let value = self.value(expression);
                self.shapes.link(ty, value, Link::Alike);
            }
            Initializer::List(items) => {
                for item in items {
                    let part = if self.shapes.is_array(ty) {
                        self.shapes.target(ty)
                    } else {
                        self.shapes.open()
                    };
                    self.initializer(part, &item.node.initializer);
                }
            }
        }
    }

    /// A type that has a name for the whole file is spelled by that.
    fn typedef(&mut self, name: &Node<Identifier>, mut ty: Ty) {
        let text = &name.node.name;
        match self.shapes.shape_mut(ty) {
            _ if self.function.is_some() => {}
            Shape::Number(number) => {
                let renamed = Number { spelling: text.clone(), ..number.clone() };
                ty = self.shapes.add(Shape::Number(renamed));
            }
            Shape::Struct(record) if record.spelling.is_none() || text == "FILE" => {
                (record.spelling, record.is_defined) = (Some(text.clone()), true)
            }
            _ => {}
        }
        self.bind(text, ty, Origin::Fixed, name.span);
    }

    fn specifiers(&mut self, specifiers: &[Node<DeclarationSpecifier>]) -> Ty {
        self.base_type(specifiers.iter().filter_map(|specifier| match &specifier.node {
            DeclarationSpecifier::TypeSpecifier(word) => Some(word),
            _ => None,
        }))
    }

    fn type_specifiers(&mut self, specifiers: &[Node<SpecifierQualifier>]) -> Ty {
        self.base_type(specifiers.iter().filter_map(|specifier| match &specifier.node {
            SpecifierQualifier::TypeSpecifier(word) => Some(word),
            _ => None,
        }))
    }

    pub(super) fn type_name(&mut self, name: &Node<TypeName>) -> Ty {
        let base = self.type_specifiers(&name.node.specifiers);
        self.derive(base, name.node.declarator.as_ref())
    }

    fn base_type<'a>(&mut self, specifiers: impl Iterator<Item = &'a Node<TypeSpecifier>>) -> Ty {
        let mut words = Vec::new();
        for specifier in specifiers {
            words.push(match &specifier.node {
                TypeSpecifier::Void => return self.shapes.add(Shape::Void),
                TypeSpecifier::Struct(record) => return self.struct_type(record),
                TypeSpecifier::TypedefName(name)
                    if let Some(index) = self.declared(&name.node.name) =>
                {
                    return self.names[index].ty;
                }
                TypeSpecifier::Enum(enumeration) => {
                    self.enumerators(&enumeration.node);
                    "int"
                }
                TypeSpecifier::Char => "char",
                TypeSpecifier::Short => "short",
                TypeSpecifier::Long => "long",
                TypeSpecifier::Float => "float",
                TypeSpecifier::Double => "double",
                TypeSpecifier::Signed => "signed",
                TypeSpecifier::Unsigned => "unsigned",
                TypeSpecifier::Bool => "_Bool",
                _ => "int",
            });
        }
        self.shapes.number(&words.join(" "), false)
    }

    fn enumerators(&mut self, enumeration: &EnumType) {
        let (ty, mut next) = (self.shapes.number("int", false), Some(0));
        for Node { node: Enumerator { identifier, expression, .. }, .. } in &enumeration.enumerators
        {
            if let Some(expression) = expression {
                self.with_constants(true, |this| this.value(expression));
                next = self.constant(expression);
            }
            let index = self.bind(&identifier.node.name, ty, Origin::Fixed, identifier.span);
            self.names[index].constant = next;
            next = next.map(|value| value + 1);
        }
    }

    fn struct_type(&mut self, written: &Node<StructType>) -> Ty {
        let tag = written.node.identifier.as_ref().map(|identifier| &identifier.node.name);
        let ty = tag.and_then(|tag| self.tags.get(tag)).copied().unwrap_or_else(|| {
            let spelling = tag.map(|tag| format!("struct {tag}"));
            let ty = self.shapes.add(Shape::Struct(Struct {
                spelling,
                item: self.item,
                ..Struct::default()
            }));
            self.tags.extend(tag.map(|tag| (tag.clone(), ty)));
            self.undefined_structs.push((ty, self.place(written.span)));
            ty
        });
        let Some(declarations) = &written.node.declarations else { return ty };
        let mut members = Vec::new();
        for declaration in declarations {
            let StructDeclaration::Field(field) = &declaration.node else { continue };
            let base = self.type_specifiers(&field.node.specifiers);
            for declarator in
                field.node.declarators.iter().map(|member| member.node.declarator.as_ref())
            {
                let member = self.with_constants(true, |this| this.derive(base, declarator));
                members.extend(name_in(declarator).map(|name| (name.node.name.clone(), member)));
            }
        }
        self.owners.extend(members.iter().map(|(name, _)| (name.clone(), ty)));
        if let Shape::Struct(record) = self.shapes.shape_mut(ty) {
            (record.members, record.is_defined) = (members, true);
        }
        ty
    }

    fn derive(&mut self, base: Ty, declarator: Option<&Node<Declarator>>) -> Ty {
        derivations(declarator).into_iter().fold(base, |ty, derived| match &derived.node {
            DerivedDeclarator::Array(array) => self.array(ty, &array.node.size),
            DerivedDeclarator::Function(list) => self.signature(ty, &list.node),
            DerivedDeclarator::KRFunction(_) => self.function_type(Signature {
                result: ty,
                parameters: Vec::new(),
                is_variadic: false,
            }),
            DerivedDeclarator::Pointer(_) | DerivedDeclarator::Block(_) => {
                let pointer = self.shapes.add(Shape::Pointer(ty));
                self.shapes.indexing_mut(pointer).is_pointer = true;
                pointer
            }
        })
    }

    fn array(&mut self, element: Ty, size: &ArraySize) -> Ty {
        let mut length = None;
        if let ArraySize::VariableExpression(size) | ArraySize::StaticExpression(size) = size {
            let ty = self.value(size);
            self.shapes.require_integer(ty);
            length = self.sum(size);
        }
        let array = self.shapes.add(Shape::Pointer(element));
        let indexing = self.shapes.indexing_mut(array);
        (indexing.reaches, indexing.is_declared) = (vec![Reach { length, is_firm: true }], true);
        array
    }

    fn signature(&mut self, result: Ty, list: &FunctionDeclarator) -> Ty {
        let parameter = |this: &mut Self, parameter: &Node<ParameterDeclaration>| {
            let base = this.specifiers(&parameter.node.specifiers);
            let ty = this.derive(base, parameter.node.declarator.as_ref());
            // A length may name an earlier parameter.
            this.parameter_name(parameter, ty);
            ty
        };
        let mut parameters = self
            .scoped(|this| Vec::from_iter(list.parameters.iter().map(|one| parameter(this, one))));
        parameters.retain(|&ty| !matches!(self.shapes.shape(ty), Shape::Void));
        let is_variadic = list.ellipsis == Ellipsis::Some;
        self.function_type(Signature { result, parameters, is_variadic })
    }

    fn function_type(&mut self, signature: Signature) -> Ty {
        let ty = self.shapes.add(Shape::Function(signature));
        self.declared_functions.insert(ty);
        ty
    }
}

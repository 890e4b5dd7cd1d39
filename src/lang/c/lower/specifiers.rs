//! The words that begin a declaration: `static const unsigned long`, `struct point { … }`.

use lang_c::ast::*;
use lang_c::span::Node;

use super::globals::Defined;
use super::{Binding, Lowering};
use crate::error::Result;
use crate::lang::c::types::{Layout, Type};

pub struct Specified {
    pub ty: Type,
    pub storage: Option<StorageClassSpecifier>,
    pub attributes: Vec<&'static str>,
}

impl Lowering {
    pub(super) fn specifiers(&mut self, list: &[Node<DeclarationSpecifier>]) -> Result<Specified> {
        let (mut words, mut qualifiers) = (Vec::new(), Vec::new());
        let (mut storage, mut attributes) = (None, Vec::new());
        for specifier in list {
            use DeclarationSpecifier::*;
            match &specifier.node {
                StorageClass(written) if written.node != StorageClassSpecifier::ThreadLocal => {
                    storage = Some(written.node.clone())
                }
                TypeSpecifier(written) => words.push(written),
                TypeQualifier(written) => qualifiers.push(written),
                Function(written) => attributes
                    .extend((written.node == FunctionSpecifier::Noreturn).then_some("noreturn")),
                Extension(extensions) => attributes.extend(self.attributes(extensions)?),
                _ => return self.at(specifier.span, |this| Err(this.outside("this specifier"))),
            }
        }
        let ty = self.base_type(&words)?;
        Ok(Specified { ty: self.qualify(ty, qualifiers)?, storage, attributes })
    }

    /// Of a field, or in a type's name.
    pub(super) fn type_specifiers(&mut self, list: &[Node<SpecifierQualifier>]) -> Result<Type> {
        let (mut words, mut qualifiers) = (Vec::new(), Vec::new());
        for specifier in list {
            match &specifier.node {
                SpecifierQualifier::TypeSpecifier(written) => words.push(written),
                SpecifierQualifier::TypeQualifier(written) => qualifiers.push(written),
                SpecifierQualifier::Extension(extensions) => _ = self.attributes(extensions)?,
            }
        }
        let ty = self.base_type(&words)?;
        self.qualify(ty, qualifiers)
    }

    pub(super) fn qualify<'a>(
        &mut self,
        ty: Type,
        qualifiers: impl IntoIterator<Item = &'a Node<TypeQualifier>>,
    ) -> Result<Type> {
        let mut model = Type::VOID;
        for qualifier in qualifiers {
            match qualifier.node {
                TypeQualifier::Const => model.is_const = true,
                TypeQualifier::Volatile => model.is_volatile = true,
                TypeQualifier::Restrict => model.is_restrict = true,
                _ => return self.at(qualifier.span, |this| Err(this.outside("this qualifier"))),
            }
        }
        Ok(ty.qualified_like(&model))
    }

    fn base_type(&mut self, words: &[&Node<TypeSpecifier>]) -> Result<Type> {
        use TypeSpecifier::*;
        let (Some(first), Some(last)) = (words.first(), words.last()) else {
            return Err(self.invalid("this declaration has no type; add one, such as `int`"));
        };
        let has =
            |word: fn(&TypeSpecifier) -> bool| words.iter().any(|specifier| word(&specifier.node));
        let is_integer_word = |specifier: &&Node<_>| {
            matches!(specifier.node, Char | Short | Int | Long | Signed | Unsigned)
        };
        self.at(lang_c::span::Span::span(first.span.start, last.span.end), |this| {
            match &first.node {
                _ if words.iter().all(is_integer_word) => {
                    let bits = match (
                        has(|specifier| matches!(specifier, Char)),
                        has(|specifier| matches!(specifier, Short)),
                        has(|specifier| matches!(specifier, Long)),
                    ) {
                        (false, false, false) => 32,
                        (true, false, false) => 8,
                        (false, true, false) => 16,
                        (false, false, true) => 64,
                        _ => return Err(this.invalid("these words make no type; keep one size")),
                    };
                    let longs = words.iter().filter(|specifier| specifier.node == Long).count();
                    let is_twin =
                        longs > 1 || bits == 8 && has(|specifier| matches!(specifier, Signed));
                    let is_signed = !has(|specifier| matches!(specifier, Unsigned));
                    Ok(Type { is_twin, ..Type::int(bits, is_signed) })
                }
                _ if words.len() > 1
                    && has(|specifier| matches!(specifier, Double))
                    && has(|specifier| matches!(specifier, Long)) =>
                {
                    Err(this.outside("`long double`"))
                }
                _ if words.len() > 1 => Err(this.outside("this type")),
                Void => Ok(Type::VOID),
                Bool => Ok(Type::BOOL),
                Float => Ok(Type::FLOAT),
                Double => Ok(Type::DOUBLE),
                Struct(record) => this.struct_type(&record.node),
                Enum(enumeration) => this.enum_type(&enumeration.node),
                TypedefName(name) => match this.look_up(&name.node.name)? {
                    Binding::Typedef(ty) => Ok(ty),
                    _ => Err(this.invalid(format!("`{}` is not a type here", name.node.name))),
                },
                _ => Err(this.outside("this type")),
            }
        })
    }

    fn tagged(&self, tag: &str) -> Option<Type> {
        self.scopes.iter().rev().find_map(|scope| scope.tags.get(tag)).cloned()
    }

    /// `struct S;` by itself begins a new type, which hides any `S` of an outer scope.
    pub(super) fn declare_tag(&mut self, specifiers: &[Node<DeclarationSpecifier>]) {
        if let [Node { node: DeclarationSpecifier::TypeSpecifier(specifier), .. }] = specifiers
            && let TypeSpecifier::Struct(record) = &specifier.node
            && let Some(tag) = &record.node.identifier
            && !self.scope().tags.contains_key(&tag.node.name)
        {
            let ty = self.globals.new_struct(Some(&tag.node.name));
            self.scope().tags.insert(tag.node.name.clone(), ty);
        }
    }

    fn struct_type(&mut self, written: &StructType) -> Result<Type> {
        if written.kind.node == StructKind::Union {
            return self.at(written.kind.span, |this| Err(this.outside("a union")));
        }
        let tag = written.identifier.as_ref().map(|identifier| identifier.node.name.as_str());
        let known = tag.and_then(|tag| match written.declarations {
            Some(_) => self.scope().tags.get(tag).cloned(),
            None => self.tagged(tag),
        });
        let ty = known.unwrap_or_else(|| {
            let ty = self.globals.new_struct(tag);
            self.scope().tags.extend(tag.map(|tag| (tag.into(), ty.clone())));
            ty
        });
        let Some(record) = ty.record() else {
            return Err(self.invalid("this tag belongs to an enum"));
        };
        let Some(declarations) = &written.declarations else { return Ok(ty) };
        let mut members = Vec::new();
        for declaration in declarations {
            self.at(declaration.span, |this| match &declaration.node {
                StructDeclaration::Field(field) => this.fields(&field.node, &mut members),
                StructDeclaration::StaticAssert(assertion) => this.static_assertion(assertion),
            })?;
        }
        record
            .layout
            .set(Layout::new(members))
            .map_err(|_| self.invalid(format!("`{ty}` is defined twice")))?;
        self.globals.defined.push(Defined::Struct(ty.clone()));
        self.within_limits(ty)
    }

    fn fields(&mut self, field: &StructField, members: &mut Vec<(String, Type)>) -> Result<()> {
        let base = self.type_specifiers(&field.specifiers)?;
        if field.declarators.is_empty() {
            return Err(self.outside("a member without a name"));
        }
        for written in &field.declarators {
            let (Some(declarator), None) = (&written.node.declarator, &written.node.bit_width)
            else {
                return self.at(written.span, |this| Err(this.outside("a bit-field")));
            };
            let ty = self.derive(base.clone(), Some(declarator))?;
            if ty.size().is_none() && ty.member(0).is_some() {
                return Err(self.outside("a member of unknown length"));
            }
            self.size_of(&ty)?;
            members.push((self.declared_name(declarator)?.node.name.clone(), ty));
        }
        Ok(())
    }

    fn enum_type(&mut self, written: &EnumType) -> Result<Type> {
        let tag = written.identifier.as_ref().map(|identifier| identifier.node.name.as_str());
        if written.enumerators.is_empty() {
            let known = tag.and_then(|tag| self.tagged(tag)).filter(Type::is_integer);
            return known.ok_or_else(|| {
                self.invalid("this enum is not defined; define it above this place")
            });
        }
        let (mut next, mut is_signed) = (0, false);
        for Node { node: enumerator, span } in &written.enumerators {
            let value = enumerator
                .expression
                .as_ref()
                .map_or(Ok(next), |expression| self.integer_constant(expression))?;
            self.at(*span, |this| match i32::try_from(value) {
                Ok(_) => this.bind(&enumerator.identifier.node.name, Binding::Enumerator(value)),
                Err(_) => Err(this.outside("an enumerator that does not fit `int`")),
            })?;
            (next, is_signed) = (value + 1, is_signed || value < 0);
        }
        // As in clang and GCC, it is unsigned unless an enumerator is negative.
        let ty = Type::int(32, is_signed);
        self.scope().tags.extend(tag.map(|tag| (tag.into(), ty.clone())));
        Ok(ty)
    }
}

//! Keeps what the file declares, for the rest of the engine.

use super::attributes::gnu_name;
use super::functions::{Frame, Local};
use super::globals::{Defined, Globals};
use crate::ir::{
    self, Extent, Field, Map, Name, Qualifiers, Signature, SourceKind, SourceType, SourceTypes,
    SourceVariable, TypeDefinition,
};
use crate::lang::c::types::{Kind, Length, Record, Type};

/// For each function, its variables by the names of their slots.
pub type Locals = Map<Name, Map<Name, SourceVariable>>;

struct Translator<'a> {
    /// The place of each struct, by its name.
    structs: &'a Map<&'a str, usize>,
    /// The function whose parameters may be lengths.
    frame: Option<&'a Frame>,
}

fn name(text: &str) -> Name {
    Name::Text(text.into())
}

pub fn of(globals: &Globals, functions: &[Frame]) -> (SourceTypes, Locals) {
    let structs = &globals.records.iter().map(|record| record.name.as_str()).zip(0..).collect();
    let (outside, mut types) = (Translator { structs, frame: None }, SourceTypes::default());
    types.structs.extend(globals.records.iter().map(|record| outside.record(record)));
    for defined in &globals.defined {
        outside.define(defined, &mut types);
    }
    for symbol in &globals.symbols {
        types.globals.insert(name(&symbol.name), outside.ty(&symbol.ty));
        let attributes = symbol.attributes.iter().filter_map(|attribute| gnu_name(attribute));
        types.attributes.insert(name(&symbol.name), attributes.collect());
        if symbol.is_from_header {
            types.from_headers.push(name(&symbol.name));
        }
    }
    let mut locals = Locals::default();
    for frame in functions {
        let inside = Translator { structs, frame: Some(frame) };
        let parameters = frame.parameters.iter().map(|(_, ty)| inside.ty(ty)).collect();
        types.parameters.insert(name(&frame.name), parameters);
        let variables =
            frame.locals.iter().map(|(slot, local)| (name(&slot[1..]), inside.variable(local)));
        locals.insert(name(&frame.name), variables.collect());
    }
    (types, locals)
}

impl Translator<'_> {
    fn record(&self, record: &Record) -> ir::Record {
        let fields = record.layout.get().into_iter().flat_map(|layout| &layout.fields);
        let fields = fields.map(|field| Field {
            name: field.name.clone(),
            offset: field.offset,
            ty: self.ty(&field.ty),
        });
        ir::Record {
            name: format!("struct {}", record.name),
            lowered: format!("%struct.{}", record.name),
            fields: fields.collect(),
            size: record.layout.get().map(|layout| layout.size),
            is_from_header: record.is_from_header,
        }
    }

    fn define(&self, defined: &Defined, types: &mut SourceTypes) {
        let (Defined::Struct(ty) | Defined::Typedef(_, ty)) = defined;
        let translated = self.ty(ty);
        let is_untagged = ty.record().is_some_and(|record| !record.has_tag) && ty.alias.is_none();
        match (defined, &translated.kind, types.definitions.last()) {
            // In `typedef struct { … } Cell;` the name is the struct's only one.
            (
                Defined::Typedef(name, _),
                &SourceKind::Struct(index),
                Some(&TypeDefinition::Struct(last)),
            ) if is_untagged
                && index == last
                && types.structs[index].name.starts_with("struct ") =>
            {
                types.structs[index].name.clone_from(name);
            }
            (Defined::Typedef(name, _), ..) => {
                types.definitions.push(TypeDefinition::Typedef(name.clone(), translated));
            }
            (_, &SourceKind::Struct(index), _) => {
                types.definitions.push(TypeDefinition::Struct(index))
            }
            _ => {}
        }
    }

    fn variable(&self, local: &Local) -> SourceVariable {
        let extent = |written: &String| match written.parse() {
            Ok(length) => Extent::Fixed(length),
            Err(_) => self.parameter_named(written),
        };
        SourceVariable {
            name: local.name.clone(),
            ty: self.ty(&local.place.ty),
            is_private: local.place.is_private && !local.place.ty.is_volatile,
            written_length: local.written_length.as_ref().map(extent),
        }
    }

    fn ty(&self, ty: &Type) -> SourceType {
        let kind = match &ty.kind {
            &Kind::Int { bits, is_signed } => SourceKind::Int { bits, is_signed },
            &Kind::Float { bits } => SourceKind::Float { bits },
            Kind::Pointer(target) => SourceKind::Pointer(self.ty(target).into()),
            Kind::Array(element, length) => {
                SourceKind::Array(self.ty(element).into(), self.extent(length))
            }
            Kind::Struct(_) if let Some(record) = ty.record() => {
                SourceKind::Struct(self.structs[record.name.as_str()])
            }
            Kind::Function(signature) => {
                // Its lengths are its own parameters, not those of the function around it.
                let inner = Translator { frame: None, ..*self };
                SourceKind::Function(Into::into(Signature {
                    result: inner.ty(&signature.result),
                    parameters: signature.parameters.iter().map(|ty| inner.ty(ty)).collect(),
                    is_variadic: signature.is_variadic,
                }))
            }
            _ => SourceKind::Other,
        };
        let mut qualifiers = Qualifiers::empty();
        qualifiers.set(Qualifiers::CONST, ty.is_const);
        qualifiers.set(Qualifiers::VOLATILE, ty.is_volatile);
        qualifiers.set(Qualifiers::RESTRICT, ty.is_restrict);
        let alias = ty.alias.as_deref().map(Into::into);
        SourceType { kind, size: ty.size(), qualifiers, alias, is_twin: ty.is_twin }
    }

    fn extent(&self, length: &Length) -> Extent {
        match length {
            Length::Fixed(length) => Extent::Fixed(*length),
            Length::Variable(register) => {
                let name = self.frame.and_then(|frame| frame.lengths.get(register));
                name.map_or(Extent::Unknown, |name| self.parameter_named(name))
            }
            Length::Unknown => Extent::Unknown,
        }
    }

    fn parameter_named(&self, name: &str) -> Extent {
        let mut parameters = self.frame.into_iter().flat_map(|frame| &frame.parameters);
        let place = parameters.position(|(other, _)| other == name && !name.is_empty());
        place.map_or(Extent::Unknown, Extent::Parameter)
    }
}

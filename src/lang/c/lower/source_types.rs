//! Keeps the declared types of globals and parameters for the rest of the engine.

use super::functions::Frame;
use super::globals::Globals;
use crate::ir::{Extent, Field, Map, Name, SourceKind, SourceType, SourceTypes};
use crate::lang::c::types::{Kind, Length, Record, Type};

struct Translator<'a> {
    /// The place of each struct, by its name.
    structs: &'a Map<&'a str, usize>,
    /// The function whose parameters may be lengths.
    frame: Option<&'a Frame>,
}

pub fn of(globals: &Globals, functions: &[Frame]) -> SourceTypes {
    let structs = &globals.records.iter().map(|record| record.name.as_str()).zip(0..).collect();
    let (outside, mut types) = (Translator { structs, frame: None }, SourceTypes::default());
    types.structs.extend(globals.records.iter().map(|record| outside.fields(record)));
    for symbol in &globals.symbols {
        types.globals.insert(Name::Text(symbol.name.as_str().into()), outside.ty(&symbol.ty));
    }
    for frame in functions {
        let inside = Translator { structs, frame: Some(frame) };
        let parameters = frame.parameters.iter().map(|(_, ty)| inside.ty(ty)).collect();
        types.parameters.insert(Name::Text(frame.name.as_str().into()), parameters);
    }
    types
}

impl Translator<'_> {
    fn fields(&self, record: &Record) -> Vec<Field> {
        let fields = record.layout.get().into_iter().flat_map(|layout| &layout.fields);
        fields
            .map(|field| Field {
                name: field.name.clone(),
                offset: field.offset,
                ty: self.ty(&field.ty),
            })
            .collect()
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
            _ => SourceKind::Other,
        };
        SourceType { kind, size: ty.size() }
    }

    fn extent(&self, length: &Length) -> Extent {
        let parameter = |register| {
            let name = self.frame?.lengths.get(register)?;
            self.frame?.parameters.iter().position(|(other, _)| other == name)
        };
        match length {
            Length::Fixed(length) => Extent::Fixed(*length),
            Length::Variable(register) => {
                parameter(register).map_or(Extent::Unknown, Extent::Parameter)
            }
            Length::Unknown => Extent::Unknown,
        }
    }
}

//! Types as C writes them, around the name that they declare.
//!
//! ```text
//! pointer to array of 8 double, named `row`      →      double (*row)[8]
//! ```

use crate::ir::{Extent, Qualifiers, Signature, SourceKind, SourceType, SourceTypes};

#[derive(Clone, Copy)]
pub struct Declarators<'a> {
    pub types: &'a SourceTypes,
    /// The names of the parameters that may be the lengths of arrays.
    pub parameters: &'a [String],
}

impl Declarators<'_> {
    /// As it stands in a cast.
    pub fn name_of(self, ty: &SourceType) -> String {
        self.declare(ty, "")
    }

    pub fn declare(self, ty: &SourceType, inner: &str) -> String {
        let bracketed = || if inner.starts_with('*') { format!("({inner})") } else { inner.into() };
        let base = match (&ty.alias, &ty.kind) {
            (Some(alias), _) => alias.to_string(),
            (_, SourceKind::Pointer(target)) => {
                let pointer = format!("*{}{inner}", qualifiers(ty));
                return self.declare(target, pointer.trim_end());
            }
            (_, SourceKind::Array(element, extent)) => {
                return self
                    .declare(element, &format!("{}[{}]", bracketed(), self.length(*extent)));
            }
            (_, SourceKind::Function(signature)) => {
                let list = signature.parameters.iter().map(|ty| self.name_of(&flattened(ty, 0)));
                return self.function(signature, &bracketed(), list.collect());
            }
            (_, &SourceKind::Int { bits, is_signed }) => {
                integer(bits, is_signed, ty.is_twin).into()
            }
            (_, SourceKind::Float { bits: 32 }) => "float".into(),
            (_, SourceKind::Float { .. }) => "double".into(),
            (_, SourceKind::Struct(index)) => self.types.structs[*index].name.clone(),
            (_, SourceKind::Other) => "void".into(),
        };
        format!("{}{base} {inner}", qualifiers(ty)).trim_end().into()
    }

    /// `parameters` are declared already.
    pub fn function(
        self,
        signature: &Signature,
        name: &str,
        mut parameters: Vec<String>,
    ) -> String {
        match (parameters.is_empty(), signature.is_variadic) {
            (true, false) => parameters.push("void".into()),
            (false, true) => parameters.push("...".into()),
            // Before C23, only an empty list can say that nothing is known.
            _ => {}
        }
        self.declare(&signature.result, &format!("{name}({})", parameters.join(", ")))
    }

    pub fn length(self, extent: Extent) -> String {
        match extent {
            Extent::Fixed(length) => length.to_string(),
            Extent::Parameter(index) => self.parameters.get(index).cloned().unwrap_or_default(),
            Extent::Unknown => String::new(),
        }
    }
}

fn qualifiers(ty: &SourceType) -> String {
    let words = [
        (Qualifiers::CONST, "const "),
        (Qualifiers::VOLATILE, "volatile "),
        (Qualifiers::RESTRICT, "restrict "),
    ];
    words
        .into_iter()
        .filter(|&(flag, _)| ty.qualifiers.contains(flag))
        .map(|(_, word)| word)
        .collect()
}

fn integer(bits: u32, is_signed: bool, is_twin: bool) -> &'static str {
    match (bits, is_signed, is_twin) {
        (1, ..) => "_Bool",
        (8, true, false) => "char",
        (8, true, true) => "signed char",
        (8, false, _) => "unsigned char",
        (16, true, _) => "short",
        (16, false, _) => "unsigned short",
        (32, true, _) => "int",
        (32, false, _) => "unsigned",
        (_, true, false) => "long",
        (_, true, true) => "long long",
        (_, false, false) => "unsigned long",
        (_, false, true) => "unsigned long long",
    }
}

/// A pointer to rows whose length cannot be named becomes a pointer to their elements. Only the first
/// `parameters` can be named.
pub fn flattened(ty: &SourceType, parameters: usize) -> SourceType {
    fn can_be_named(ty: &SourceType, parameters: usize) -> bool {
        match &ty.kind {
            SourceKind::Array(_, Extent::Unknown) => false,
            SourceKind::Array(_, Extent::Parameter(index)) if *index >= parameters => false,
            SourceKind::Array(inner, _) | SourceKind::Pointer(inner) => {
                can_be_named(inner, parameters)
            }
            _ => true,
        }
    }
    let Some(mut target) = ty.pointee().filter(|_| !can_be_named(ty, parameters)) else {
        return ty.clone();
    };
    while let SourceKind::Array(element, _) = &target.kind
        && !can_be_named(target, parameters)
    {
        target = element;
    }
    flattened(target, parameters).pointer().qualified(ty.qualifiers)
}

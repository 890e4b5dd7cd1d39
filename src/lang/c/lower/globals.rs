//! The module's types, variables and functions.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use super::body::Names;
use super::value::{Operand, Place};
use crate::error::{Error, Result};
use crate::ir::Map;
use crate::lang::c::types::{Kind, Length, Record, Signature, Type};
use crate::lang::rewritten::Rewritten;
use crate::sort::Sort;

const DATA_LAYOUT: &str =
    "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128";
const ZERO: &str = "zeroinitializer";

pub enum Definition {
    /// It is another file's.
    Elsewhere,
    /// A variable that is zero unless it gets an initializer later.
    Tentative,
    Initializer(String),
    /// All that follows the function's linkage.
    Function(Rewritten),
}

pub struct Symbol {
    pub name: String,
    pub ty: Type,
    pub linkage: &'static str,
    pub attributes: Vec<&'static str>,
    pub definition: Definition,
    pub span: Range<usize>,
    pub is_from_header: bool,
    is_used: bool,
}

/// A type that the file itself defines.
pub enum Defined {
    Struct(Type),
    Typedef(String, Type),
}

#[derive(Default)]
pub struct Globals {
    pub symbols: Vec<Symbol>,
    places: Map<String, usize>,
    pub records: Vec<Rc<Record>>,
    pub defined: Vec<Defined>,
    /// What is being declared stands in a standard header.
    pub is_in_header: bool,
    /// For what has no name of its own in the module.
    names: Names,
    strings: Map<Vec<u8>, String>,
    pub intrinsics: std::collections::BTreeSet<String>,
}

impl Globals {
    pub fn new_struct(&mut self, tag: Option<&str>) -> Type {
        let record = Rc::new(Record {
            name: self.names.unique(tag.unwrap_or("anon")),
            has_tag: tag.is_some(),
            is_from_header: self.is_in_header,
            layout: OnceCell::new(),
        });
        let ty = Kind::Struct(Rc::downgrade(&record)).into();
        self.records.push(record);
        ty
    }

    /// Finds the symbol, or makes it.
    pub fn declare(&mut self, name: &str, ty: &Type, span: Range<usize>) -> &mut Symbol {
        let index = *self.places.entry(name.into()).or_insert(self.symbols.len());
        if index == self.symbols.len() {
            let (name, ty, definition) = (name.into(), ty.clone(), Definition::Elsewhere);
            self.symbols.push(Symbol {
                name,
                ty,
                linkage: "",
                attributes: Vec::new(),
                definition,
                span,
                is_from_header: false,
                is_used: false,
            });
        }
        self.symbols[index].is_from_header |= self.is_in_header;
        &mut self.symbols[index]
    }

    /// A symbol that only this file can name. `wanted` has a dot, so no name in C can clash with it.
    pub fn declare_hidden(&mut self, wanted: &str, ty: &Type, span: Range<usize>) -> &mut Symbol {
        let name = self.names.unique(wanted);
        let symbol = self.declare(&name, ty, span);
        (symbol.linkage, symbol.definition) = ("internal ", Definition::Tentative);
        symbol
    }

    pub fn get(&mut self, name: &str) -> &mut Symbol {
        &mut self.symbols[self.places[name]]
    }

    pub fn mention(&mut self, name: &str) -> Place {
        let symbol = self.get(name);
        symbol.is_used = true;
        Place::new(symbol.ty.clone(), Operand::global(name), Some(name.into()))
    }

    /// `bytes` include the final zero.
    pub fn string(&mut self, bytes: Vec<u8>, span: Range<usize>) -> Place {
        let length = Length::Fixed(bytes.len() as u64);
        if !self.strings.contains_key(&bytes) {
            let ty = Type { is_const: true, ..Type::CHAR }.array(length.clone());
            let symbol = self.declare_hidden(".str", &ty, span);
            (symbol.linkage, symbol.definition) =
                ("private ", Definition::Initializer(quoted(&bytes)));
            let name = symbol.name.clone();
            self.strings.insert(bytes.clone(), name);
        }
        Place::new(Type::CHAR.array(length), Operand::global(&self.strings[&bytes]), None)
    }

    pub fn is_set(&mut self, name: &str) -> bool {
        matches!(&self.get(name).definition, Definition::Initializer(text) if text == "1")
    }

    pub fn write(&self) -> Result<Rewritten> {
        let mut output = Rewritten::default();
        output.push(&format!("target datalayout = \"{DATA_LAYOUT}\"\n"), 0..0);
        let structs = self.records.iter().filter_map(|record| {
            let fields =
                Vec::from_iter(record.layout.get()?.fields.iter().map(|field| field.ty.stored()));
            Some(format!("\n%struct.{} = type {{ {} }}", record.name, fields.join(", ")))
        });
        output.push(&(String::from_iter(structs) + "\n"), 0..0);
        let is_needed = |symbol: &&Symbol| {
            symbol.is_used || !matches!(symbol.definition, Definition::Elsewhere)
        };
        let mut symbols = Vec::from_iter(self.symbols.iter().filter(is_needed));
        symbols.order_by_key(|symbol| match (&symbol.ty.kind, &symbol.definition) {
            (_, Definition::Function(_)) => (1, symbol.span.start),
            (Kind::Function(_), _) => (2, 0),
            _ => (0, 0),
        });
        symbols.into_iter().try_for_each(|symbol| symbol.write(&mut output))?;
        for intrinsic in self.intrinsics.iter() {
            output.push(&format!("\ndeclare {intrinsic}\n"), 0..0);
        }
        Ok(output)
    }
}

impl Symbol {
    fn write(&self, output: &mut Rewritten) -> Result<()> {
        let Self { name, ty, linkage, .. } = self;
        let kind =
            if ty.element().is_const && !ty.element().is_volatile { "constant" } else { "global" };
        let is_string = *linkage == "private ";
        let align = if is_string { ty.align() } else { ty.variable_align() };
        let variable = |linkage: &str, value: &str| {
            format!("@{name} = {linkage}{kind} {}{value}, align {align}\n", ty.stored())
        };
        let text = match (&self.definition, &ty.kind) {
            (Definition::Function(text), _) => {
                output.push(&format!("\ndefine {linkage}"), self.span.clone());
                output.append(text);
                return Ok(());
            }
            (_, Kind::Function(signature)) => {
                format!("\ndeclare {}\n", self.heading(signature, &[]))
            }
            (Definition::Initializer(value), _) => variable(linkage, &format!(" {value}")),
            (Definition::Tentative, _) if ty.size().is_some() => {
                variable(linkage, &format!(" {ZERO}"))
            }
            (Definition::Elsewhere, _) if ty.element().size().is_some() => {
                variable("external ", "")
            }
            _ => {
                return Err(Error::new("invalid-c", format!("the size of `{name}` is not known"))
                    .at(self.span.clone()));
            }
        };
        output.push(&text, self.span.clone());
        Ok(())
    }

    /// Such as `i32 @f(ptr noalias noundef %a)`.
    pub fn heading(&self, signature: &Signature, registers: &[String]) -> String {
        let parameters = signature.parameters.iter().enumerate().map(|(index, ty)| {
            let is_unaliased = ty.is_restrict && ty.pointee().is_some() && !registers.is_empty();
            let alias = if is_unaliased { " noalias" } else { "" };
            let defined = if ty.is_scalar() { " noundef" } else { "" };
            let register =
                registers.get(index).map_or(String::new(), |register| format!(" {register}"));
            format!("{}{alias}{defined}{}{register}", ty.held(), extension(ty))
        });
        let list = Vec::from_iter(parameters.chain(signature.is_variadic.then(|| "...".into())));
        let result = format!("{} {}", extension(&signature.result), signature.result.held());
        let attributes =
            String::from_iter(self.attributes.iter().map(|attribute| format!(" {attribute}")));
        format!("{} @{}({}){attributes}", result.trim_start(), self.name, list.join(", "))
    }
}

/// How a small integer fills its register in a call.
pub fn extension(ty: &Type) -> &'static str {
    match ty.is_integer() && ty.bits() < 32 {
        true if ty.is_signed() => " signext",
        true => " zeroext",
        false => "",
    }
}

pub fn quoted(bytes: &[u8]) -> String {
    let letter = |&byte: &u8| match byte {
        b' '..=b'~' if !matches!(byte, b'"' | b'\\') => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("c\"{}\"", String::from_iter(bytes.iter().map(letter)))
}

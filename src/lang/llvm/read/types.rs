//! Reads types.

use super::parser::{Parser, invalid};
use crate::error::Result;
use crate::ir::{FloatKind, Map, Name, Type, TypeKind};
use crate::lang::llvm::lexer::{Kind, Token};
use crate::lang::llvm::spell::spelled;

const WIDEST_INT: u32 = 1 << 23;

#[derive(Default)]
pub struct TypeTable<'s> {
    by_spelling: Map<String, Type>,
    /// Each named type, with its first mention.
    pub named: Map<Name, (Type, Token<'s>)>,
    /// The module spells its pointers `i8*`, as LLVM did before version 15.
    pub has_typed_pointers: bool,
}

impl TypeTable<'_> {
    fn intern(&mut self, spelling: &str, kind: TypeKind) -> Type {
        if let Some(known) = self.by_spelling.get(spelling) {
            return known.clone();
        }
        let ty = Type::new(spelling, kind);
        self.by_spelling.insert(spelling.into(), ty.clone());
        ty
    }

    /// The type that a single word names.
    pub fn word(&mut self, word: &str) -> Type {
        let known = self.by_spelling.get(word).cloned();
        known.unwrap_or_else(|| self.intern(word, word_kind(word).unwrap_or(TypeKind::Opaque)))
    }

    pub fn pointer_to(&mut self, pointee: &Type, address_space: u32) -> Type {
        let space =
            if address_space == 0 { String::new() } else { format!(" addrspace({address_space})") };
        let spelling = if self.has_typed_pointers && !pointee.spelling().ends_with("ptr") {
            format!("{pointee}{space}*")
        } else {
            format!("ptr{space}")
        };
        self.intern(&spelling, TypeKind::Pointer { address_space })
    }

    pub fn vector(&mut self, element: Type, len: u32, scalable: bool) -> Type {
        let spelling = format!("<{}{len} x {element}>", if scalable { "vscale x " } else { "" });
        self.intern(&spelling, TypeKind::Vector { element, len, scalable })
    }

    /// `element`, with as many lanes as `shape` has if that is a vector.
    pub fn shaped_like(&mut self, shape: &Type, element: Type) -> Type {
        match *shape.kind() {
            TypeKind::Vector { len, scalable, .. } => self.vector(element, len, scalable),
            _ => element,
        }
    }

    pub fn structure(&mut self, fields: Vec<Type>, packed: bool) -> Type {
        let braces =
            if fields.is_empty() { "{}".into() } else { format!("{{ {} }}", joined(&fields)) };
        let spelling = if packed { format!("<{braces}>") } else { braces };
        self.intern(&spelling, TypeKind::Struct { fields, packed })
    }
}

fn joined(types: &[Type]) -> String {
    types.iter().map(Type::spelling).collect::<Vec<_>>().join(", ")
}

fn word_kind(word: &str) -> Option<TypeKind> {
    Some(match word {
        "ptr" => TypeKind::Pointer { address_space: 0 },
        "void" => TypeKind::Void,
        "half" => TypeKind::Float(FloatKind::Half),
        "bfloat" => TypeKind::Float(FloatKind::Brain),
        "float" => TypeKind::Float(FloatKind::Single),
        "double" => TypeKind::Float(FloatKind::Double),
        "x86_fp80" => TypeKind::Float(FloatKind::Extended),
        "fp128" => TypeKind::Float(FloatKind::Quad),
        "ppc_fp128" => TypeKind::Float(FloatKind::DoubleDouble),
        "token" => TypeKind::Token,
        "label" | "metadata" | "x86_mmx" | "x86_amx" | "target" => TypeKind::Opaque,
        _ => {
            let bits = word.strip_prefix('i')?.parse().ok()?;
            (1..=WIDEST_INT).contains(&bits).then_some(TypeKind::Int { bits })?
        }
    })
}

impl<'s> Parser<'s> {
    pub fn at_type(&self) -> bool {
        match self.token.kind {
            Kind::Word => word_kind(self.token.text).is_some(),
            kind => kind == Kind::Local || matches!(self.token.text, "[" | "{" | "<"),
        }
    }

    pub fn ty(&mut self) -> Result<Type> {
        if !self.at_type() {
            return Err(self.expected("a type"));
        }
        let base = self.nested(Self::base_type)?;
        self.type_suffixes(base)
    }

    /// A type that a value can have.
    pub fn value_type(&mut self) -> Result<Type> {
        let start = self.token.start;
        let ty = self.ty()?;
        if matches!(ty.kind(), TypeKind::Void | TypeKind::Function { .. }) {
            return Err(invalid(self.since(start), format!("no value can have the type `{ty}`")));
        }
        Ok(ty)
    }

    pub fn named_type(&mut self, token: Token<'s>) -> Type {
        let name = token.name();
        let fresh = |name: &Name| (Type::named(&spelled('%', name)), token);
        self.types.named.entry(name).or_insert_with_key(fresh).0.clone()
    }

    /// Reads `addrspace(N)` if it is there.
    pub fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat("addrspace") {
            return Ok(None);
        }
        self.expect("(")?;
        let space = self.number("an address space")?;
        self.expect(")")?;
        Ok(Some(space))
    }

    fn base_type(&mut self) -> Result<Type> {
        let token = self.advance();
        Ok(match token.text {
            _ if token.kind == Kind::Local => self.named_type(token),
            "{" => {
                let fields = self.list("}", Self::value_type)?;
                self.types.structure(fields, false)
            }
            "<" if self.eat("{") => {
                let fields = self.list("}", Self::value_type)?;
                self.expect(">")?;
                self.types.structure(fields, true)
            }
            "<" => {
                let scalable = self.eat("vscale") && self.expect("x").map(|()| true)?;
                let len: std::num::NonZeroU32 = self.number("the number of lanes")?;
                let element = self.element_type(">")?;
                self.types.vector(element, len.get(), scalable)
            }
            "[" => {
                let len = self.number("the number of elements")?;
                let element = self.element_type("]")?;
                self.types.intern(
                    &format!("[{len} x {element}]"),
                    TypeKind::Array { element, len, is_len_fixed: true },
                )
            }
            "ptr" => match self.address_space()? {
                None | Some(0) => self.types.word("ptr"),
                Some(address_space) => {
                    let spelling = format!("ptr addrspace({address_space})");
                    self.types.intern(&spelling, TypeKind::Pointer { address_space })
                }
            },
            "target" => {
                self.skip_group()?;
                self.types.intern(&self.source[self.since(token.start)], TypeKind::Opaque)
            }
            word => self.types.word(word),
        })
    }

    fn element_type(&mut self, close: &str) -> Result<Type> {
        self.expect("x")?;
        let element = self.value_type()?;
        self.expect(close)?;
        Ok(element)
    }

    /// Reads each `*` and parameter list. They wrap `ty`, so each counts as a level of nesting.
    fn type_suffixes(&mut self, ty: Type) -> Result<Type> {
        let wrapped = match self.token.text {
            "*" | "addrspace" => {
                let address_space = self.address_space()?.unwrap_or(0);
                self.expect("*")?;
                self.types.has_typed_pointers = true;
                self.types.pointer_to(&ty, address_space)
            }
            "(" => self.nested(|parser| parser.function_type(ty))?,
            _ => return Ok(ty),
        };
        self.nested(|parser| parser.type_suffixes(wrapped))
    }

    fn function_type(&mut self, result: Type) -> Result<Type> {
        self.expect("(")?;
        let param = |parser: &mut Self| {
            if parser.eat("...") { Ok(None) } else { parser.value_type().map(Some) }
        };
        let listed = self.list(")", param)?;
        let variadic = listed.last() == Some(&None);
        let params: Vec<Type> = listed.into_iter().flatten().collect();
        let dots = if !variadic {
            ""
        } else if params.is_empty() {
            "..."
        } else {
            ", ..."
        };
        let spelling = format!("{result} ({}{dots})", joined(&params));
        Ok(self.types.intern(&spelling, TypeKind::Function { result, params, variadic }))
    }
}

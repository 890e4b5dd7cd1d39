//! The names and types that all functions of the file share.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{helpers, raise};
use crate::error::{Error, Result};
use crate::ir::*;
use crate::lang::c::write::support::CODE;
use crate::notation::literals::{identifier, string};
use crate::notation::{Declarators, Expr, Object, flattened};

/// C's keywords, what compilers predefine, and what the writer itself may use.
pub(super) const RESERVED: &str = "auto break case char const continue default do double else enum extern float for goto if \
    inline int long register restrict return short signed sizeof static struct switch typedef union unsigned void \
    volatile while asm typeof bool true false nullptr constexpr alignas alignof linux unix NULL uintptr_t";

pub struct FileScope<'m> {
    pub module: &'m Module,
    pub types: Arc<SourceTypes>,
    pub is_from_c: bool,
    /// Two accesses of different types may be to the same memory.
    pub(super) may_pun: bool,
    names: Map<Name, String>,
    reserved: Set<String>,
    pub(super) helpers: RefCell<BTreeMap<String, String>>,
}

impl<'m> FileScope<'m> {
    pub fn new(module: &'m Module) -> Result<Self> {
        let layout = &module.layout;
        if module.is_shader {
            return Err(Error::new(
                CODE,
                "a shader cannot be written as C; only C and LLVM IR can",
            ));
        } else if layout.is_unknown
            || layout.is_big_endian
            || layout.pointer(0).bits != 64
            || layout.int_align(64) != 8
        {
            return Err(Error::new(
                CODE,
                "C is written only for little-endian targets with 64-bit pointers",
            ));
        }
        let is_from_c = !module.source_types.globals.is_empty();
        let may_pun = !is_from_c && raise::may_pun(module);
        let types = if is_from_c {
            module.source_types.clone()
        } else {
            raise::declarations(module, may_pun).into()
        };
        let mut reserved = Set::from_iter(RESERVED.split_whitespace().map(String::from));
        reserved.extend(raise::names_for_any_access());
        for definition in &types.definitions {
            reserved.insert(match definition {
                TypeDefinition::Typedef(name, _) => name.clone(),
                TypeDefinition::Struct(index) => types.structs[*index].name.clone(),
            });
        }
        let mut scope = Self {
            module,
            types,
            is_from_c,
            may_pun,
            names: Map::default(),
            reserved,
            helpers: RefCell::default(),
        };
        scope.name_symbols();
        Ok(scope)
    }

    /// Names that C can keep are kept. The others, such as a static variable's `f.count`, give way.
    fn name_symbols(&mut self) {
        let can_stay = |name: &Name| {
            identifier(&name.to_string()) == name.to_string()
                && (self.is_from_c || !self.reserved.contains(&name.to_string()))
        };
        let (kept, changed): (Vec<_>, Vec<_>) =
            self.module.symbols.iter().partition(|name| can_stay(name));
        let mut taken = Set::from_iter(kept.iter().map(|name| name.to_string()));
        taken.extend(self.types.from_headers.iter().map(Name::to_string));
        self.names.extend(kept.into_iter().map(|name| (name.clone(), name.to_string())));
        for name in changed {
            let text = name.to_string();
            let stem = identifier(
                text.rsplit('.').find(|part| part.parse::<u32>().is_err()).unwrap_or(&text),
            );
            let mut names =
                std::iter::once(stem.clone()).chain((1..).map(|number| format!("{stem}_{number}")));
            let free =
                names.find(|name| !self.reserved.contains(name) && taken.insert(name.clone()));
            self.names.extend(free.map(|free| (name.clone(), free)));
        }
    }

    pub fn declarators(&self) -> Declarators<'_> {
        Declarators { types: &self.types, parameters: &[] }
    }

    pub fn name(&self, symbol: &Name) -> String {
        self.names[symbol].clone()
    }

    /// Whether a local variable of `function` must not have some name.
    pub fn reserved_in(&self, function: &Function) -> impl Fn(&str) -> bool + use<'_, 'm> {
        let named = Set::from_iter(
            function.globals.keys().filter_map(|name| self.names.get(name)).map(String::as_str),
        );
        move |name| {
            let is_helper = name.starts_with(helpers::PREFIX)
                && !name.ends_with(|letter: char| letter.is_ascii_digit());
            let is_library = name.starts_with("mem")
                && self.library_name(name) == name
                && ["memset", "memcpy", "memmove"].contains(&name);
            is_helper || is_library || self.reserved.contains(name) || named.contains(name)
        }
    }

    fn string_of(&self, name: &Name) -> Option<&[u8]> {
        let global = self
            .module
            .globals
            .get(name)
            .filter(|global| global.is_constant && global.is_private)?;
        let is_literal =
            name.to_string().starts_with(".str") || name.to_string().starts_with("str");
        match &global.initializer {
            Some(Constant::Bytes(bytes))
                if is_literal && (name.to_string().starts_with('.') || !self.is_from_c) =>
            {
                bytes.strip_suffix(&[0])
            }
            _ => None,
        }
    }

    pub fn is_string(&self, name: &Name) -> bool {
        self.string_of(name).is_some()
    }

    pub fn global(&self, name: &Name) -> Object {
        let ty = &self.types.globals[name];
        match (self.string_of(name), &ty.kind) {
            (Some(bytes), _) => Object::variable(Expr::word(string(bytes)), ty.unqualified()),
            (_, SourceKind::Function(_)) => Object::variable(
                Expr::word(self.name(name)),
                SourceType::new(SourceKind::Function(self.signature(name).into()), None),
            ),
            _ => Object::variable(Expr::word(self.name(name)), ty.clone()),
        }
    }

    /// As it is written out.
    pub fn signature(&self, function: &Name) -> Signature {
        let SourceKind::Function(signature) = &self.types.globals[function].kind else {
            unreachable!("it is a function")
        };
        let parameters = self.types.parameters.get(function).unwrap_or(&signature.parameters);
        let parameters =
            parameters.iter().enumerate().map(|(index, ty)| flattened(ty, index)).collect();
        Signature { parameters, ..Signature::clone(signature) }
    }

    /// Such as `static int f(int n)`. The `parameters` are declared already.
    pub fn heading(
        &self,
        name: &Name,
        declarators: Declarators,
        parameters: Vec<String>,
    ) -> String {
        let is_private = self.module.function(name).is_some_and(|function| function.is_private);
        let attributes = self
            .types
            .attributes
            .get(name)
            .into_iter()
            .flatten()
            .map(|word| format!("__attribute__(({word})) "));
        let start = String::from_iter(attributes) + if is_private { "static " } else { "" };
        start + &declarators.function(&self.signature(name), &self.name(name), parameters)
    }

    pub fn null(&self) -> Expr {
        let has_null = ["stddef.h", "stdio.h", "stdlib.h", "string.h", "time.h"]
            .iter()
            .any(|header| self.types.headers.contains(header));
        Expr::word(if has_null { "NULL" } else { "0" })
    }

    /// Of a function of `string.h`. To include that might clash with the file's own names.
    pub fn library_name(&self, name: &str) -> String {
        if self.types.headers.contains(&"string.h") {
            name.into()
        } else {
            format!("__builtin_{name}")
        }
    }

    /// `uintptr_t`, unless the file has names that its header might declare too.
    pub fn address_type(&self) -> SourceType {
        let mut own =
            self.reserved.iter().filter(|name| *name != "uintptr_t").chain(self.names.values());
        let defines_it = self.types.definitions.iter().any(|definition| matches!(definition, TypeDefinition::Typedef(name, _) if name == "uintptr_t"));
        let may_clash = defines_it
            || own.any(|name| {
                name.contains("int") && name.ends_with("_t")
                    || name.ends_with("_MAX")
                    || name.ends_with("_MIN")
            });
        SourceType { alias: (!may_clash).then(|| "uintptr_t".into()), ..SourceType::int(64, false) }
    }
}

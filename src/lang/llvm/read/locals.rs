//! The names of one function's blocks and values. A name may be used before it is defined.

use std::collections::hash_map::Entry;

use super::faults::{defined_twice, invalid};
use crate::error::{Error, Result, suggestion};
use crate::ir::{Block, Def, Function, Map, Name, Type, Value};
use crate::lang::llvm::lexer::{Lexer, NameSpan, Token};

#[derive(Clone, Copy)]
enum Local {
    Block(Block),
    Value(Value),
}

struct Meaning {
    local: Local,
    /// Until the name is defined: the offset of its first use.
    awaited_since: Option<u32>,
}

pub struct Locals<'s> {
    source: &'s str,
    named: Map<NameSpan<'s>, Meaning>,
    undefined: usize,
    next_number: u32,
    /// Numbers need not rise.
    pub allows_any_order: bool,
}

impl<'s> Locals<'s> {
    pub fn new(source: &'s str, capacity: usize) -> Self {
        let named = Map::with_capacity_and_hasher(capacity, Default::default());
        Self { source, named, undefined: 0, next_number: 0, allows_any_order: false }
    }

    pub fn block(&mut self, function: &mut Function, token: Token<'s>) -> Result<Block> {
        self.mention(token, new_block(function)).as_block(function, token)
    }

    pub fn value(&mut self, function: &mut Function, token: Token<'s>, ty: &Type) -> Result<Value> {
        self.mention(token, new_value(function, ty, Def::Pending)).as_value(function, ty, token)
    }

    pub fn known_value(&self, token: Token<'s>) -> Option<Value> {
        match self.named.get(&token.name_span())?.local {
            Local::Value(value) => Some(value),
            Local::Block(_) => None,
        }
    }

    pub fn define_block(
        &mut self,
        function: &mut Function,
        label: Option<Token<'s>>,
        place: Token,
    ) -> Result<Block> {
        self.define(label, place, new_block(function))?.as_block(function, place)
    }

    pub fn define_value(
        &mut self,
        function: &mut Function,
        named: Option<Token<'s>>,
        ty: &Type,
        place: Token,
    ) -> Result<Value> {
        self.define(named, place, new_value(function, ty, Def::Pending))?
            .as_value(function, ty, place)
    }

    pub fn define_param(
        &mut self,
        function: &mut Function,
        named: Option<Token<'s>>,
        ty: &Type,
        place: Token,
    ) -> Result<Value> {
        self.define(named, place, new_value(function, ty, Def::Param))?
            .as_value(function, ty, place)
    }

    pub fn check_all_defined(&self) -> Result<()> {
        if self.undefined == 0 {
            return Ok(());
        }
        let first_use = self.named.values().filter_map(|meaning| meaning.awaited_since).min();
        let token = Lexer::new(self.source, first_use.unwrap_or_default() as usize).token();
        let mut known = Vec::new();
        for (name, meaning) in &self.named {
            if let (NameSpan::Text(text), None) = (name, meaning.awaited_since) {
                known.push(format!("%{text}"));
            }
        }
        known.sort();
        let hint = match token.name() {
            Name::Text(_) => suggestion(token.text, known),
            _ => String::new(),
        };
        Err(invalid(
            token.span(),
            format!("`{}` is not defined in this function{hint}", token.text),
        ))
    }

    fn mention(&mut self, token: Token<'s>, create: impl FnOnce(Name) -> Local) -> Local {
        let name = token.name_span();
        if let Some(known) = self.named.get(&name) {
            return known.local;
        }
        let local = create(name.to_name());
        self.named.insert(name, Meaning { local, awaited_since: Some(token.start as u32) });
        self.undefined += 1;
        local
    }

    /// A definition without a name in the text gets the next number.
    fn define(
        &mut self,
        named: Option<Token<'s>>,
        place: Token,
        create: impl FnOnce(Name) -> Local,
    ) -> Result<Local> {
        let name = named.map_or(NameSpan::Number(self.next_number), |token| token.name_span());
        let number = if let NameSpan::Number(number) = name { Some(number) } else { None };
        let local = match self.named.entry(name) {
            Entry::Vacant(entry) => {
                let local = create(entry.key().to_name());
                entry.insert(Meaning { local, awaited_since: None });
                local
            }
            Entry::Occupied(mut entry) => {
                entry.get_mut().awaited_since.take().ok_or_else(|| defined_twice(place))?;
                self.undefined -= 1;
                entry.get().local
            }
        };
        if let Some(number) = number {
            if number < self.next_number && !self.allows_any_order {
                let message =
                    format!("numbers must rise: this must be `%{}` or more", self.next_number);
                return Err(invalid(place.span(), message));
            }
            self.next_number = number.saturating_add(1);
        }
        Ok(local)
    }
}

impl Local {
    fn as_block(self, function: &Function, token: Token) -> Result<Block> {
        match self {
            Self::Block(block) => Ok(block),
            Self::Value(value) => Err(block_and_value(token, &function[value].name)),
        }
    }

    fn as_value(self, function: &Function, ty: &Type, token: Token) -> Result<Value> {
        match self {
            Self::Value(value) if function[value].ty == *ty => Ok(value),
            Self::Value(value) => {
                let (name, earlier) = (&function[value].name, &function[value].ty);
                let message = format!("`%{name}` has the type `{ty}` here, but `{earlier}` above");
                Err(invalid(token.span(), message))
            }
            Self::Block(block) => Err(block_and_value(token, &function[block].name)),
        }
    }
}

fn new_block(function: &mut Function) -> impl FnOnce(Name) -> Local {
    |name| Local::Block(function.create_block(name))
}

fn new_value(function: &mut Function, ty: &Type, def: Def) -> impl FnOnce(Name) -> Local {
    |name| Local::Value(function.create_value(name, ty.clone(), def))
}

fn block_and_value(token: Token, name: &Name) -> Error {
    invalid(token.span(), format!("`%{name}` is used both as a block and as a value"))
}

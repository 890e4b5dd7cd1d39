//! Writes a module: the kept text, with each function's body printed from the core IR.

use std::borrow::Borrow;
use std::fmt::Write;

use super::hints::NEW_HINTS;
use super::lexer::{Kind, Lexer, tuple_operands};
use super::spell::{self, push_name};
use super::{DECLARE_SCOPES, Llvm};
use crate::ir::*;

/// A function's body, on its way out.
pub enum Body<F = Box<Function>> {
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Printed(String),
    Unprinted(F),
}

#[cfg(feature = "cli")]
impl Body {
    /// Prints it at once, unless it needs numbers that depend on the rest of the module.
    pub fn of(llvm: &Llvm, function: Function) -> Self {
        let (mut metadata, mut out) =
            (NewMetadata::new(llvm, 0), String::with_capacity(function.inst_count() * 64));
        let numbers = renumber(&function);
        let moves_address = moved_blocks(&function, &numbers).next().is_some();
        BodyWriter { function: &function, numbers, metadata: &mut metadata, out: &mut out }.write();
        if moves_address || metadata.next_id > 0 {
            return Self::Unprinted(Box::new(function));
        }
        out.shrink_to_fit();
        Self::Printed(out)
    }
}

/// The text comes in pieces, so that bodies that are printed already need not be copied.
pub fn write(
    llvm: &Llvm,
    bodies: impl Iterator<Item = Body<impl Borrow<Function>>>,
) -> Vec<String> {
    let (mut pieces, mut out) = (Vec::new(), String::new());
    let next_id = llvm.metadata.keys().max().map_or(0, |&last| u64::from(last) + 1);
    let mut metadata = NewMetadata::new(llvm, next_id);
    let mut moved_addresses = Map::default();
    let mut copied = 0;
    for (body, &offset) in bodies.zip(&llvm.body_offsets) {
        out.push_str(&llvm.kept[copied..offset]);
        copied = offset;
        let unprinted = match body {
            Body::Unprinted(function) => function,
            Body::Printed(text) => {
                pieces.extend([std::mem::take(&mut out), text]);
                continue;
            }
        };
        let function = unprinted.borrow();
        let numbers = renumber(function);
        for (old, new) in moved_blocks(function, &numbers) {
            moved_addresses.insert((function.name.clone(), old.clone()), new.clone());
        }
        metadata.scopes.clear();
        metadata.lists.clear();
        metadata.domains.clear();
        BodyWriter { function, numbers, metadata: &mut metadata, out: &mut out }.write();
    }
    out.push_str(&llvm.kept[copied..]);
    if !llvm.kept.is_empty() && !out.ends_with('\n') {
        out.push('\n');
    }
    if metadata.has_checked_scopes && !llvm.declares_scopes {
        _ = writeln!(out, "declare void {DECLARE_SCOPES}(metadata)");
    }
    out.push_str(&metadata.text);
    pieces.push(out);
    match moved_addresses.is_empty() {
        true => pieces,
        false => vec![with_moved_addresses(&pieces.concat(), &moved_addresses)],
    }
}

/// LLVM wants numbers to count up without gaps. Returns those that have to change.
fn renumber(function: &Function) -> Map<Name, Name> {
    let number = |name: &Name| if let Name::Number(number) = name { Some(*number) } else { None };
    let last_param =
        function.params.iter().rev().find_map(|param| number(&function[param.value].name));
    let names = function.blocks().flat_map(|block| {
        let results =
            function[block].insts.iter().filter_map(|&inst| function[inst].result.expand());
        std::iter::once(&function[block].name).chain(results.map(|value| &function[value].name))
    });
    let pairs = names
        .filter_map(number)
        .zip(last_param.map_or(0, |last| last.saturating_add(1))..=u32::MAX);
    pairs
        .filter(|(old, new)| old != new)
        .map(|(old, new)| (Name::Number(old), Name::Number(new)))
        .collect()
}

/// The old and new numbers of the blocks whose address is taken.
fn moved_blocks<'a>(
    function: &Function,
    numbers: &'a Map<Name, Name>,
) -> impl Iterator<Item = (&'a Name, &'a Name)> {
    let taken = function.blocks().filter(|&block| function[block].is_address_taken);
    taken.filter_map(|block| numbers.get_key_value(&function[block].name))
}

/// A `blockaddress` may stand anywhere in the module, and must follow its block's new number.
fn with_moved_addresses(text: &str, moved: &Map<(Name, Name), Name>) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    let mut tokens = Lexer::new(text, 0);
    while tokens.any(|token| token.text == "blockaddress") {
        let Some((function, block)) = tokens.nth(1).zip(tokens.nth(1)) else { break };
        if (function.kind, block.kind) == (Kind::Global, Kind::Local)
            && let Some(new) = moved.get(&(function.name(), block.name()))
        {
            _ = write!(out, "{}%{new}", &text[copied..block.start]);
            copied = block.end();
        }
    }
    out + &text[copied..]
}

struct BodyWriter<'w, 'l> {
    function: &'w Function,
    numbers: Map<Name, Name>,
    metadata: &'w mut NewMetadata<'l>,
    out: &'w mut String,
}

impl BodyWriter<'_, '_> {
    fn write(&mut self) {
        let function = self.function;
        for block in function.blocks() {
            self.out.push('\n');
            self.name(&function[block].name);
            self.out.push_str(":\n");
            for &inst in &function[block].insts {
                self.out.push_str("  ");
                spell::instruction(function, inst, &mut |piece| self.piece(inst, piece));
                self.out.push('\n');
            }
        }
        self.out.push('}');
    }

    #[inline(always)]
    fn piece(&mut self, inst: Inst, piece: Piece) {
        let function = self.function;
        match piece {
            Piece::Text(text) => self.out.push_str(text),
            Piece::Result(value) => self.value(value),
            Piece::Operand { slot } => self.value(function[inst].operands[slot].value),
            Piece::Target(edge) => self.local(&function[function[edge].to].name),
            Piece::Source(edge) => self.local(&function[function[edge].from].name),
        }
    }

    fn value(&mut self, value: Value) {
        let function = self.function;
        match &function[value].def {
            Def::Constant(literal) if function[literal.text].starts_with(NEW_HINTS) => {
                _ = write!(self.out, "!{}", self.metadata.hints(value, &function[literal.text]))
            }
            Def::Constant(literal) => {
                self.out.push_str(&spell::literal(function, literal, &function[value].ty))
            }
            Def::Scopes(list) if !function[list.text].is_empty() => {
                self.out.push_str(&function[list.text])
            }
            Def::Scopes(_) => _ = write!(self.out, "!{}", self.metadata.list(function, value)),
            _ => self.local(&function[value].name),
        }
    }

    fn local(&mut self, name: &Name) {
        self.out.push('%');
        self.name(name);
    }

    fn name(&mut self, name: &Name) {
        let renumbered = matches!(name, Name::Number(_)).then(|| self.numbers.get(name));
        push_name(self.out, renumbered.flatten().unwrap_or(name));
    }
}

/// Numbers the alias scopes and loop hints that transforms made, in the order in which they are printed.
struct NewMetadata<'l> {
    llvm: &'l Llvm,
    next_id: u64,
    text: String,
    /// The numbers given within the current function.
    scopes: Map<Scope, u64>,
    lists: Map<Value, u64>,
    domains: Map<Replica, u64>,
    has_checked_scopes: bool,
}

impl<'l> NewMetadata<'l> {
    fn new(llvm: &'l Llvm, next_id: u64) -> Self {
        Self {
            llvm,
            next_id,
            text: String::new(),
            scopes: Map::default(),
            lists: Map::default(),
            domains: Map::default(),
            has_checked_scopes: false,
        }
    }

    fn list(&mut self, function: &Function, list: Value) -> u64 {
        if !self.lists.contains_key(&list) {
            let scopes: Vec<_> =
                function.scopes_in(list).iter().map(|&scope| self.scope(function, scope)).collect();
            let id = self.define(|_| format!("!{{{}}}", scopes.join(", ")));
            self.lists.insert(list, id);
        }
        self.lists[&list]
    }

    fn hints(&mut self, hints: Value, text: &str) -> u64 {
        if !self.lists.contains_key(&hints) {
            let id = self.define(|id| text.replacen("!self", &format!("!{id}"), 1));
            self.lists.insert(hints, id);
        }
        self.lists[&hints]
    }

    /// A copied scope is a new one in its original's domain.
    fn scope(&mut self, function: &Function, scope: Scope) -> String {
        let ScopeData { text, domain, origin, .. } = function[scope];
        let source = &function[text];
        if let (Domain::Read(_), None) = (domain, origin) {
            return source.into();
        }
        if !self.scopes.contains_key(&scope) {
            let (domain, name) = match domain {
                Domain::Read(domain) => {
                    let name = tuple_operands(self.llvm.node(source)).get(2).copied();
                    let name =
                        name.and_then(|operand| operand.strip_prefix("!\"")?.strip_suffix('"'));
                    (function[domain].to_string(), name.unwrap_or("scope").to_string())
                }
                Domain::Checked(replica) => {
                    (self.domain(replica), source.replace(['"', '\\'], "_"))
                }
            };
            let tag =
                origin.map_or(String::new(), |origin| format!(".{}", function[origin.replica].tag));
            let id = self.define(|id| format!("distinct !{{!{id}, {domain}, !\"{name}{tag}\"}}"));
            self.scopes.insert(scope, id);
        }
        format!("!{}", self.scopes[&scope])
    }

    fn domain(&mut self, checked: Replica) -> String {
        self.has_checked_scopes = true;
        if !self.domains.contains_key(&checked) {
            let id = self.define(|id| format!("distinct !{{!{id}, !\"overlap check\"}}"));
            self.domains.insert(checked, id);
        }
        format!("!{}", self.domains[&checked])
    }

    fn define(&mut self, contents: impl FnOnce(u64) -> String) -> u64 {
        let id = self.next_id;
        self.next_id += 1;
        _ = writeln!(self.text, "!{id} = {}", contents(id));
        id
    }
}

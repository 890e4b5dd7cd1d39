//! Finds the instructions that repeat one which dominates them.
//!
//! A value's *number* is its leader: the first value that is known to equal it. The table maps an
//! operation on numbers to the instruction that has done it. What a block adds to the table is taken out
//! again when the walk leaves its subtree, so all that is found there dominates.

use std::mem::{Discriminant, discriminant};

use super::memory::Writes;
use crate::analysis::alias::{Access, Aliasing, member_path};
use crate::analysis::depth_first;
use crate::analysis::induction::{Atom, Polynomial, View};
use crate::ir::*;
use crate::sort::Sort;
use crate::transform::toolkit::Editor;

pub struct Repeat {
    pub inst: Inst,
    /// What it is sure to yield.
    pub value: Value,
    /// The instruction that has computed or loaded that, or stored it.
    pub source: Inst,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Operation(Discriminant<Opcode>, Vec<Value>),
    Phi(Block, Vec<(Edge, Value)>),
    /// An address, and the indices of a member there, each with its width.
    Cell(Vec<(Polynomial, Option<u32>)>),
}

/// An instruction in the table. It may be a repeat itself, of `source`.
#[derive(Clone, Copy)]
struct Entry {
    inst: Inst,
    value: Value,
    source: Inst,
}

struct Numbering<'a> {
    function: &'a Function,
    printer: &'a dyn Printer,
    aliasing: Aliasing<'a>,
    writes: Writes<'a>,
    leaders: Map<Value, Value>,
    /// Equal constants may be several values, if they name a global.
    constants: Map<(&'a str, &'a str), Value>,
    /// For each key, the nearest instruction last.
    table: Map<Key, Vec<Entry>>,
    repeats: Vec<Repeat>,
}

/// Operands come before their users.
pub fn find_repeats(editor: &Editor) -> Vec<Repeat> {
    let function = &*editor.function;
    let mut numbering = Numbering {
        function,
        printer: editor.printer,
        aliasing: Aliasing::of_function(function, editor.analyses, editor.environment),
        writes: Writes::new(function),
        leaders: Map::default(),
        constants: Map::default(),
        table: Map::default(),
        repeats: Vec::new(),
    };
    let postorder = depth_first(function.entry(), |block| function.successors(block)).postorder;
    let ranks: Map<Block, usize> = postorder.into_iter().zip(0..).collect();
    // Each block to come, with how many of the table's entries belong to its dominators.
    let (mut pending, mut added) = (vec![(function.entry(), 0)], Vec::new());
    while let Some((block, kept)) = pending.pop() {
        for key in added.drain(kept..) {
            numbering.table.get_mut(&key).and_then(Vec::pop);
        }
        added.extend(function[block].insts.iter().filter_map(|&inst| numbering.visit(inst)));
        // In reverse postorder, a phi's inputs are numbered before the phi.
        let mut children = Vec::from_iter(editor.analyses.dominators.children(block));
        children.order_by_key(|child| ranks[child]);
        pending.extend(children.into_iter().map(|child| (child, added.len())));
    }
    numbering.repeats
}

impl Numbering<'_> {
    /// Returns the key under which it has entered the table.
    fn visit(&mut self, inst: Inst) -> Option<Key> {
        let (key, data) = (self.key(inst)?, &self.function[inst]);
        let entry = match (data.result.expand(), self.earlier(&key, inst)) {
            (None, _) => Entry { inst, value: self.leader(data.operands[0].value), source: inst },
            (Some(value), None) => Entry { inst, value, source: inst },
            (Some(own), Some(Entry { value, source, .. })) => {
                self.leaders.insert(own, value);
                self.repeats.push(Repeat { inst, value, source });
                // The next one to read this cell need only look back as far as here.
                data.effects.contains(Effects::READS).then_some(Entry { inst, value, source })?
            }
        };
        self.table.entry(key.clone()).or_default().push(entry);
        Some(key)
    }

    fn leader(&mut self, value: Value) -> Value {
        let function = self.function;
        match &function[value].def {
            Def::Constant(literal) if !function[literal.text].is_empty() => *self
                .constants
                .entry((function[value].ty.spelling(), &function[literal.text]))
                .or_insert(value),
            _ => self.leaders.get(&value).copied().unwrap_or(value),
        }
    }

    /// None for what can be no repeat, and can have none.
    fn key(&mut self, inst: Inst) -> Option<Key> {
        let (function, data) = (self.function, &self.function[inst]);
        if data.flags.contains(Flags::UNMERGEABLE) {
            return None;
        }
        if let Some(access) = self.aliasing.access(inst) {
            return self.cell(access);
        }
        let ty = &function[data.result.expand()?].ty;
        let only_computes = match data.opcode {
            Opcode::Alloca(_) | Opcode::Debug => false,
            Opcode::Call => Effects::READS.contains(data.effects),
            _ => data.effects.is_empty() && !data.opcode.is_terminator(),
        };
        if !only_computes || matches!(ty.kind(), TypeKind::Token | TypeKind::Void) {
            return None;
        }
        if data.is_phi() {
            let mut inputs =
                Vec::from_iter(data.inputs().map(|(edge, input)| (edge, self.leader(input))));
            inputs.sort_unstable();
            return Some(Key::Phi(function.block_of(inst), inputs));
        }
        let mut operands =
            Vec::from_iter(data.operands.iter().map(|operand| self.leader(operand.value)));
        if matches!(data.opcode, Opcode::Binary(op) if arithmetic::commutes(op)) {
            operands.sort_unstable();
        }
        Some(Key::Operation(discriminant(&data.opcode), operands))
    }

    /// As polynomials, so that `a[i + 1]` and `(a + 1)[i]` are one cell.
    fn cell(&mut self, access: Access) -> Option<Key> {
        let (root, path) = member_path(self.function, access.pointer);
        let block = self.function.block_of(access.inst);
        let part = |value: Value| {
            let polynomial = self.aliasing.induction.at(value, View::Wrapping, block);
            let numbered = polynomial.replaced(|atom| match atom {
                Atom::Value { value, is_signed } => {
                    Some(Atom::Value { value: *self.leaders.get(&value)?, is_signed }.into())
                }
                _ => None,
            });
            Some((numbered?, self.aliasing.induction.width(value)))
        };
        [root].into_iter().chain(path).map(part).collect::<Option<_>>().map(Key::Cell)
    }

    fn earlier(&mut self, key: &Key, inst: Inst) -> Option<Entry> {
        let (function, entries) = (self.function, self.table.get(key)?);
        let ty = &function[function[inst].result.expand()?].ty;
        let fits = |entry: &&Entry| {
            function[entry.value].ty.is_spelled_like(ty)
                && (matches!(key, Key::Cell(_)) || self.are_one_operation(entry.inst, inst))
        };
        let entry = *entries.iter().rfind(fits)?;
        let is_stale = function[inst].effects.contains(Effects::READS)
            && self.writes.any_between(entry.inst, inst, |writer| {
                self.aliasing.may_disturb(writer, entry.inst)
            });
        (!is_stale).then_some(entry)
    }

    /// What the core does not model, such as a call's attributes, must be spelled alike.
    fn are_one_operation(&self, a: Inst, b: Inst) -> bool {
        let (function, first, second) = (self.function, &self.function[a], &self.function[b]);
        let is_spelled_alike = match first.opcode {
            Opcode::Call | Opcode::Opaque => function[first.text] == function[second.text],
            _ => self.printer.mnemonic(function, a) == self.printer.mnemonic(function, b),
        };
        first.opcode == second.opcode
            && is_spelled_alike
            && !(first.flags ^ second.flags).contains(Flags::AS_WRITTEN)
    }
}

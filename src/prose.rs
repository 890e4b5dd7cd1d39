//! Helpers for sentences about a program.
//!
//! They name things as the picture does: `%a.i` in IR, and `a[i]` in a function that was written in C.

use std::collections::BTreeMap;

use crate::ir::arithmetic::signed;
use crate::ir::{Block, Constant, Edge, Function, Inst, Opcode, Value};
use crate::notation::{Notation, word_for};

/// A list in a sentence names this many items, and counts the rest.
const MOST_LISTED: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Block(Block),
    Edge(Edge),
    Inst(Inst),
}

/// Something that an explanation can name and point at.
pub trait Mention: Copy {
    fn mention(self, function: &Function) -> String;
    fn place(self) -> Option<Place>;

    /// For a title, a table or a formula, which have no backticks.
    fn bare(self, function: &Function) -> String {
        self.mention(function).replace('`', "")
    }
}

impl<T: Mention> Mention for &T {
    fn mention(self, function: &Function) -> String {
        (*self).mention(function)
    }

    fn place(self) -> Option<Place> {
        (*self).place()
    }
}

impl Mention for Block {
    fn mention(self, function: &Function) -> String {
        let sign = if function.is_from_c() { "" } else { "%" };
        format!("`{sign}{}`", function[self].name)
    }

    fn place(self) -> Option<Place> {
        Some(Place::Block(self))
    }
}

impl Mention for Edge {
    fn mention(self, function: &Function) -> String {
        format!(
            "{} → {}",
            function[self].from.mention(function),
            function[self].to.mention(function)
        )
    }

    fn place(self) -> Option<Place> {
        Some(Place::Edge(self))
    }
}

impl Mention for Inst {
    fn mention(self, function: &Function) -> String {
        let notation = Notation::new(function, None);
        match (function[self].result.expand(), function[self].block.expand()) {
            _ if function.is_from_c() && function[self].opcode == Opcode::Store => {
                format!("the store to {}", quoted(notation.accessed(self)))
            }
            (_, Some(_))
                if function.is_from_c()
                    && matches!(function[self].opcode, Opcode::Load | Opcode::Call) =>
            {
                quoted(notation.expression(self))
            }
            (Some(result), _) => result.mention(function),
            (None, Some(block)) => {
                let what = match function[self].opcode {
                    Opcode::Store => "the store",
                    Opcode::Call => "the call",
                    _ => "an instruction",
                };
                format!("{what} in {}", block.mention(function))
            }
            (None, None) => "a removed instruction".into(),
        }
    }

    fn place(self) -> Option<Place> {
        Some(Place::Inst(self))
    }
}

impl Mention for Value {
    fn mention(self, function: &Function) -> String {
        match &function[self].def {
            crate::ir::Def::Constant(_) if function.is_from_c() => {
                quoted(Notation::new(function, None).value(self))
            }
            crate::ir::Def::Constant(literal) => match &function[literal.text] {
                text if (1..=24).contains(&text.len()) => format!("`{text}`"),
                _ => match (function.int(self), function[self].ty.int_bits(), &literal.constant) {
                    (Some(bits), Some(1), _) => format!("`{}`", bits == 1),
                    (Some(bits), Some(width), _) => format!("`{}`", signed(bits, width)),
                    (.., Constant::Undef | Constant::Poison) => "an undefined value".into(),
                    _ => "a constant".into(),
                },
            },
            _ if function.is_from_c() => quoted(Notation::new(function, None).value(self)),
            _ => format!("`{}`", word_for(function, self)),
        }
    }

    fn place(self) -> Option<Place> {
        None
    }
}

impl Mention for Place {
    fn mention(self, function: &Function) -> String {
        match self {
            Place::Block(block) => block.mention(function),
            Place::Edge(edge) => edge.mention(function),
            Place::Inst(inst) => inst.mention(function),
        }
    }

    fn place(self) -> Option<Place> {
        Some(self)
    }
}

/// In C, what `value` is computed as, even if it has a name: `i < n`.
pub fn spelled_out(function: &Function, value: Value) -> String {
    let inst = function.defining_inst(value).filter(|&inst| !function[inst].is_phi());
    match inst.filter(|_| function.is_from_c()) {
        Some(inst) => quoted(Notation::new(function, None).expression(inst)),
        None => value.mention(function),
    }
}

/// The memory that a load or a store touches: `a[i]` in C, and otherwise its address.
pub fn cell_of(function: &Function, access: Inst) -> String {
    let address = function.argument(access, usize::from(function[access].opcode == Opcode::Store));
    match function.is_from_c() {
        true => quoted(Notation::new(function, None).accessed(access)),
        false => format!("the cell at {}", address.mention(function)),
    }
}

fn quoted(code: impl ToString) -> String {
    const LONGEST: usize = 60;
    let code = code.to_string();
    match code.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("`{}…`", &code[..cut]),
        None => format!("`{code}`"),
    }
}

/// The words for the blocks and the values of a function in C or with debug information, each with its name in the IR.
pub fn words(function: &Function) -> BTreeMap<String, String> {
    if !function.is_from_c() && function.debug.is_none() {
        return BTreeMap::new();
    }
    let results = function.insts().filter_map(|inst| function[inst].result.expand());
    let values = function.params.iter().map(|param| param.value).chain(results);
    let values = values.map(|value| (word_for(function, value), function[value].name.to_string()));
    let blocks = function.blocks().map(|block| function[block].name.to_string());
    values.chain(blocks.map(|name| (name.clone(), name))).collect()
}

/// "`%a`, `%b` and `%c`"
pub fn listed<T: Mention>(function: &Function, items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let mut words: Vec<_> =
        items.by_ref().take(MOST_LISTED).map(|item| item.mention(function)).collect();
    match items.count() {
        0 => {}
        rest => words.push(format!("{rest} more")),
    }
    joined(&words)
}

/// "a, b and c"
pub fn joined(words: &[String]) -> String {
    match words.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
        None => "nothing".into(),
    }
}

/// "1 block", "3 blocks", "2 copies"
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix('y').filter(|stem| !stem.ends_with('a'))) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ies"),
        _ if noun.ends_with("ch") || noun.ends_with("ss") => format!("{count} {noun}es"),
        _ => format!("{count} {noun}s"),
    }
}

//! What operands each instruction and enumerant takes, from the table in `grammar.txt`.

use std::sync::LazyLock;

use smallvec::{SmallVec, smallvec};

use crate::ir::Map;

/// An opcode, an extended instruction or an enumerant.
pub struct Entry {
    pub number: u32,
    pub name: &'static str,
    pub class: &'static str,
    operands: Vec<&'static str>,
}

#[derive(Default)]
pub struct Table {
    /// Its enumerants are bits, joined by `|`.
    pub is_mask: bool,
    pub entries: Vec<Entry>,
    by_name: Map<&'static str, usize>,
    by_number: Map<u32, usize>,
}

static TABLES: LazyLock<Map<&'static str, Table>> = LazyLock::new(parse_tables);

fn parse_tables() -> Map<&'static str, Table> {
    let sections = include_str!("grammar.txt").split("\n= ").skip(1);
    sections.filter_map(parse_table).collect()
}

fn parse_table(section: &'static str) -> Option<(&'static str, Table)> {
    let mut lines = section.lines();
    let mut heading = lines.next()?.split(' ');
    let name = heading.next()?;
    let mut table = Table { is_mask: heading.next().is_some(), ..Table::default() };
    for (index, line) in lines.enumerate() {
        let mut words = line.split(' ');
        let (number, names, class) = (words.next()?.parse().ok()?, words.next()?, words.next()?);
        table.by_name.extend(names.split('/').map(|name| (name, index)));
        table.by_number.entry(number).or_insert(index);
        let name = names.split('/').next()?;
        table.entries.push(Entry { number, name, class, operands: words.collect() });
    }
    Some((name, table))
}

/// The enumerants of a kind of operand, or the instructions of an extended set.
pub fn table(name: &str) -> Option<&'static Table> {
    TABLES.get(name)
}

pub fn opcodes() -> &'static Table {
    static OPCODES: LazyLock<&Table> = LazyLock::new(|| &TABLES["Op"]);
    &OPCODES
}

impl Table {
    pub fn named(&self, name: &str) -> Option<&Entry> {
        self.by_name.get(name).map(|&index| &self.entries[index])
    }

    pub fn numbered(&self, number: u32) -> Option<&Entry> {
        self.by_number.get(&number).map(|&index| &self.entries[index])
    }
}

impl Entry {
    pub fn has_type(&self) -> bool {
        self.operands.first() == Some(&"type")
    }

    pub fn has_result(&self) -> bool {
        self.operands.iter().take(2).any(|&kind| kind == "result")
    }

    /// The operands that stand after the opcode in assembly, and that cannot be left out.
    pub fn required(&self) -> impl Iterator<Item = &'static str> {
        self.operands
            .iter()
            .copied()
            .filter(|kind| *kind != "result" && !kind.ends_with(['?', '*']))
    }
}

/// The operands that are still to come, last first.
pub struct Expected(SmallVec<[&'static str; 8]>);

impl Expected {
    pub fn of(entry: &Entry) -> Self {
        Self(entry.operands.iter().rev().copied().collect())
    }

    /// Puts an enumerant's parameters next in line.
    pub fn insert(&mut self, entry: &Entry) {
        self.0.extend(entry.operands.iter().rev().copied());
    }

    /// Goes on with the operands of an instruction that the one being read stands for.
    pub fn switch_to(&mut self, entry: Option<&Entry>) {
        self.0 = entry.map_or(smallvec!["id*"], |entry| Self::of(entry).0);
        self.0.retain(|kind| !matches!(*kind, "type" | "result"));
    }

    pub fn wants_result(&self) -> bool {
        self.0.last() == Some(&"result")
    }

    /// The kind of the next operand, given that there is one.
    pub fn take(&mut self) -> Option<&'static str> {
        let next = self.0.pop()?;
        if matches!(next, "id" | "type" | "result") {
            return Some(next);
        }
        self.0.extend(next.ends_with('*').then_some(next));
        let mut pair = next.trim_end_matches(['?', '*']).split('+');
        let first = pair.next();
        self.0.extend(pair.next());
        first
    }

    pub fn is_satisfied(&self) -> bool {
        self.0.iter().all(|kind| kind.ends_with(['?', '*']))
    }
}

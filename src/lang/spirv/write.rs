//! Writes a module: the kept text, with each function's body printed from the core IR.

use std::fmt::Write;
use std::ops::Range;

use compact_str::{CompactString, ToCompactString};
use cranelift_entity::EntityRef;

use super::binary::sanitized;
use super::promises::{OF_THE_VALUE, TABLE};
use super::{Part, Spirv, Target, spell};
use crate::analysis::FlowGraph;
use crate::analysis::structure::structured_order;
use crate::ir::*;

/// Opcodes stand in one column, as `spirv-dis` has them.
pub fn begin_line(out: &mut String, result: Option<&str>) {
    const INDENT: &str = "               ";
    let Some(id) = result else { return out.push_str(INDENT) };
    out.extend([&INDENT[..INDENT.len().saturating_sub(id.len() + " = ".len())], id, " = "]);
}

/// An annotated instruction, a copy of one, or a phi that has replaced an annotated variable.
struct Heir {
    id: CompactString,
    flags: Flags,
    is_phi: bool,
}

struct Writer<'a> {
    spirv: &'a Spirv,
    /// The ids that the source does not have.
    fresh: Set<String>,
    /// The ids given to new types and constants, by their declarations.
    declared: Map<String, String>,
    declarations: String,
    /// Where the annotated instructions stood, and what has come of each.
    annotated: Map<u32, Vec<Heir>>,
    labels: Set<CompactString>,
}

pub fn write(spirv: &Spirv, module: &Module) -> String {
    let targets = spirv.parts.iter().flat_map(|part| match part {
        Part::Annotation { targets, .. } => &targets[..],
        _ => &[],
    });
    let annotated =
        targets.filter_map(|target| Some((target.source_offset?, Vec::new()))).collect();
    let (fresh, declared, declarations, labels) = Default::default();
    let mut writer = Writer { spirv, fresh, declared, declarations, annotated, labels };
    // Bodies come first, since they decide what is declared and decorated above them.
    let bodies = spirv.parts.iter().filter_map(|part| match *part {
        Part::Body { function, blocks, values } => {
            Some(writer.body(&module.functions[function], blocks, values))
        }
        _ => None,
    });
    let mut bodies = bodies.collect::<Vec<_>>().into_iter();
    let mut out = String::with_capacity(spirv.source.len());
    for part in &spirv.parts {
        match part {
            Part::Kept(range) => out += &spirv.source[range.clone()],
            Part::Annotation { line, targets, decorations } => {
                writer.annotation(&mut out, line, targets, decorations)
            }
            Part::NewDeclarations => out += &writer.declarations,
            Part::Body { .. } => out.extend(bodies.next()),
        }
    }
    if !out.ends_with('\n') {
        out.push('\n');
    }
    raise_bound(out, writer.fresh.len())
}

fn id_of(name: &Name) -> CompactString {
    let mut id = CompactString::const_new("%");
    match name {
        Name::Number(number) => id += &number.to_compact_string(),
        Name::Text(text) => id += text,
        Name::None => {}
    }
    id
}

fn raise_bound(text: String, by: usize) -> String {
    let stated = text.lines().take(6).find_map(|line| line.strip_prefix("; Bound: "));
    match stated.and_then(|bound| bound.parse::<u32>().ok()).filter(|_| by > 0) {
        Some(old) => {
            text.replacen(&format!("; Bound: {old}"), &format!("; Bound: {}", old as usize + by), 1)
        }
        None => text,
    }
}

/// A block must follow its dominators. The source's order is kept for as long as it is enough.
fn block_order(function: &Function, blocks_read: usize) -> Vec<Block> {
    let (graph, mut placed) = (FlowGraph::of_function(function), Set::default());
    let is_in_place = |block: Block| {
        block.index() < blocks_read
            && graph.idom(block).is_none_or(|block| placed.contains(&block))
            && placed.insert(block)
    };
    if function.blocks().all(is_in_place) {
        return function.blocks().collect();
    }
    let mut order = structured_order(function, function.entry(), None);
    let reached: Set<Block> = order.iter().copied().collect();
    order.extend(function.blocks().filter(|block| !reached.contains(block)));
    order
}

impl Writer<'_> {
    /// Names are unique within a function, but ids must be so within the module.
    fn fresh_id(&mut self, wanted: &str) -> String {
        let stem = format!("%{}", sanitized(wanted.trim_start_matches('%')));
        let mut id = stem.clone();
        while self.spirv.ids.contains(id.as_str()) || self.fresh.contains(&id) {
            id = format!("{}_{}", if id == stem { &stem } else { &id }, self.fresh.len());
        }
        self.fresh.insert(id.clone());
        id
    }

    fn declare(&mut self, declaration: String, id: impl FnOnce(&mut Self) -> String) -> String {
        if !self.declared.contains_key(&declaration) {
            let id = id(self);
            begin_line(&mut self.declarations, Some(&id));
            _ = writeln!(self.declarations, "{declaration}");
            self.declared.insert(declaration.clone(), id);
        }
        self.declared[&declaration].clone()
    }

    fn declare_type(&mut self, ty: &Type) {
        let known = ty.int_bits().and_then(|bits| self.spirv.int_types.get(&bits));
        if let Some((_, Some(declaration))) =
            known.filter(|(known, _)| known.spelling() == ty.spelling())
        {
            self.declare(declaration.to_string(), |writer| writer.fresh_id(ty.spelling()));
        }
    }

    fn constant(&mut self, function: &Function, value: Value) -> String {
        let (spirv, ty) = (self.spirv, &function[value].ty);
        let is_new = |&plain: &Plain| !spirv.constants.contains_key(&(ty.spelling().into(), plain));
        let Some(plain) = spell::made_constant(function, value).filter(is_new) else {
            return spirv.value(function, value);
        };
        self.declare_type(ty);
        let name = spirv.name_for_constant(ty, plain);
        self.declare(spirv.declaration(ty, plain), |writer| writer.fresh_id(&name))
    }

    fn body(&mut self, function: &Function, blocks_read: usize, values_read: usize) -> String {
        let order = block_order(function, blocks_read);
        let (mut blocks, mut values) = (Map::default(), Map::default());
        values.reserve(function.inst_count());
        for &block in &order {
            let name = id_of(&function[block].name);
            blocks.insert(
                block,
                if block.index() < blocks_read { name } else { self.fresh_id(&name).into() },
            );
            self.labels.insert(blocks[&block].clone());
            for &inst in &function[block].insts {
                let Some(value) = function[inst].result.expand() else { continue };
                let name = id_of(&function[value].name);
                self.declare_type(&function[value].ty);
                let id =
                    if value.index() < values_read { name } else { self.fresh_id(&name).into() };
                let data = &function[inst];
                if let Some(heirs) = self.annotated.get_mut(&data.source_offset) {
                    heirs.push(Heir { id: id.clone(), flags: data.flags, is_phi: data.is_phi() });
                }
                values.insert(value, id);
            }
        }
        let (spirv, mut out, mut merges) = (self.spirv, String::new(), Set::default());
        for &block in &order {
            begin_line(&mut out, Some(&blocks[&block]));
            out += "OpLabel\n";
            // In a kernel a merge instruction is only a hint, but two may still not share a block.
            let repeated =
                function.merge_inst(block).filter(|_| !merges.insert(function.merge_block(block)));
            for &inst in function[block].insts.iter().filter(|&&inst| Some(inst) != repeated) {
                out += spell::template(function, inst).0;
                begin_line(
                    &mut out,
                    function[inst].result.expand().map(|value| values[&value].as_str()),
                );
                spirv.operation(function, inst, &mut |piece| match piece {
                    Piece::Text(text) => out += text,
                    Piece::Result(value) => out += &values[&value],
                    Piece::Operand { slot } => {
                        let value = function[inst].operands[slot].value;
                        match values.get(&value) {
                            Some(id) => out += id,
                            None => out += &self.constant(function, value),
                        }
                    }
                    Piece::Target(edge) => out += &blocks[&function[edge].to],
                    Piece::Source(edge) => out += &blocks[&function[edge].from],
                });
                out.push('\n');
            }
        }
        out
    }

    fn annotation(
        &self,
        out: &mut String,
        line: &Range<usize>,
        targets: &[Target],
        decorations: &[Box<str>],
    ) {
        let source = &self.spirv.source;
        let (first, last) = (&targets[0].mention, &targets[targets.len() - 1].mention);
        for target in targets {
            let own = &source[target.mention.clone()];
            let inherits = |heir: &&Heir| {
                let holds = |name: &str| {
                    let is_of_variable = target.is_variable && !OF_THE_VALUE.contains(&name);
                    TABLE.survives(name, heir.flags.changes()) && !(heir.is_phi && is_of_variable)
                };
                if decorations.is_empty() {
                    heir.id == own
                } else {
                    decorations.iter().all(|name| holds(name))
                }
            };
            let ids = match target.source_offset {
                Some(offset) if !self.labels.contains(own) => self.annotated[&offset]
                    .iter()
                    .filter(inherits)
                    .map(|heir| heir.id.as_str())
                    .collect(),
                _ => vec![own],
            };
            for id in ids {
                _ = write!(
                    out,
                    "{}{id}{}",
                    &source[line.start..first.start],
                    &source[last.end..line.end]
                );
            }
        }
    }
}

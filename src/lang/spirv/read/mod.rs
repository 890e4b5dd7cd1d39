//! Reads assembly into a module. It checks what the core relies on; `spirv-val` checks far more.

mod body;
mod declarations;
mod index;
mod parts;
mod ports;

use super::{Part, Spirv, lexer};
use crate::error::Result;
use crate::ir::{Effects, Function, Map, Module, Name};
use crate::lang::{Dialect, Program};
use declarations::Declarations;
use index::Index;

pub fn read(source: &str) -> Result<Program> {
    let statements = lexer::statements(source)?;
    let index = Index::new(&statements)?;
    let mut spirv = Spirv { source: source.into(), ..Spirv::default() };
    let mut module = Module::default();
    (module.is_shader, module.layout.has_plain_vectors) = (true, true);
    let declarations = Declarations::read(&index, &mut spirv, &mut module)?;
    module.ports = ports::ports(&index, &declarations);

    let mut bodies = Vec::new();
    for range in &index.functions {
        let own = &statements[range.clone()];
        let Some(first) = own.iter().position(|statement| statement.op.text == "OpLabel") else {
            module.declarations.insert(index.name_of(own[0].id()), Vec::new());
            continue;
        };
        let function = body::read(&index, &declarations, &spirv, own)?;
        let last = own.iter().rposition(|statement| {
            !index.is_debug(statement) && statement.op.text != "OpFunctionEnd"
        });
        let (blocks, values) = (function.block_ids_used(), function.value_ids_used());
        let part = Part::Body { function: module.functions.len(), blocks, values };
        bodies.push((own[first].span().start..own[last.unwrap_or(first)].span().end, part));
        module.add_function(function);
    }
    summarize_calls(&mut module.functions);
    let entry_points = statements.iter().filter(|statement| statement.op.text == "OpEntryPoint");
    module.entry = entry_points.map(|statement| index.name_of(statement.word(1))).next();
    spirv.parts = parts::parts(source, &index, bodies);
    Ok(Program::new(module, spirv, Dialect::Spirv))
}

/// A call may do anything to memory, but is convergent only if something that it leads to is.
fn summarize_calls(functions: &mut [Function]) {
    let mut callers: Map<Name, Vec<(usize, crate::ir::Inst)>> = Map::default();
    let (mut pending, defined) =
        (Vec::new(), crate::ir::Set::from_iter(functions.iter().map(|function| &function.name)));
    for (place, function) in functions.iter().enumerate() {
        for &inst in function.blocks().flat_map(|block| &function[block].insts) {
            let data = &function[inst];
            if let Some(callee) = function.callee(inst) {
                callers.entry(callee.clone()).or_default().push((place, inst));
                pending.extend((!defined.contains(callee)).then(|| callee.clone()));
            } else if data.effects.contains(Effects::CONVERGENT) {
                pending.push(function.name.clone());
            }
        }
    }
    while let Some(name) = pending.pop() {
        for (place, call) in callers.remove(&name).unwrap_or_default() {
            functions[place].add_effects(call, Effects::CONVERGENT);
            pending.push(functions[place].name.clone());
        }
    }
}

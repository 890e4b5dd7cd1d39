//! Checks that need a whole function, or the whole module.

use std::ops::Range;

use super::parser::invalid;
use crate::analysis::verify;
use crate::error::Result;
use crate::ir::{Block, Function, Inst, Map, Module, Name, Opcode};
use crate::lang::llvm::lexer::{Lexer, Token};
use crate::lang::llvm::rules::pad_of;
use crate::lang::llvm::spell::keyword;

pub fn function(function: &Function, source: &str) -> Result<()> {
    let fault = |inst: Inst, message| {
        Err(invalid(first_line(source, function[inst].source_offset as usize), message))
    };
    if let Some(violation) = verify(function).into_iter().next() {
        return fault(
            violation.inst.unwrap_or(function[violation.block].insts[0]),
            violation.message,
        );
    }
    for block in function.blocks() {
        let pad = pad_of(function, block);
        let is_misplaced =
            |&&inst: &&Inst| Some(inst) != pad && keyword(function, inst) == "landingpad";
        if let Some(&inst) = function[block].insts.iter().find(is_misplaced) {
            return fault(inst, "only phis may come before a `landingpad` in its block".into());
        }
        let Some(terminator) = function.terminator(block) else { continue };
        for (index, target) in function.successors(block).enumerate() {
            let unwinds = match keyword(function, terminator) {
                "catchswitch" | "cleanupret" => true,
                _ => function[terminator].opcode == Opcode::Invoke && index == 1,
            };
            let name = &function[target].name;
            match (unwinds, pad_of(function, target)) {
                (true, None) => {
                    return fault(
                        terminator,
                        format!("this unwinds to `%{name}`, which has no landing pad"),
                    );
                }
                (false, Some(_)) => {
                    return fault(terminator, format!("only unwinding may reach `%{name}`"));
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// The tokens from `start` to the end of the line.
fn first_line(source: &str, start: usize) -> Range<usize> {
    let rest = Lexer::new(source, start).enumerate();
    let on_line = rest.take_while(|(index, token)| *index == 0 || !token.starts_line);
    start..on_line.last().map_or(start, |(_, token)| token.end())
}

/// Marks the blocks whose address is taken.
pub fn block_addresses(module: &mut Module, addresses: &[(Name, Token)]) -> Result<()> {
    if addresses.is_empty() {
        return Ok(());
    }
    let mut blocks: Map<(Name, Name), (usize, Block)> = Map::default();
    let owners: crate::ir::Set<&Name> = addresses.iter().map(|(function, _)| function).collect();
    for (index, function) in module.functions.iter().enumerate() {
        for block in function.blocks().take_while(|_| owners.contains(&function.name)) {
            blocks.insert((function.name.clone(), function[block].name.clone()), (index, block));
        }
    }
    for (function, token) in addresses {
        let missing =
            || invalid(token.span(), format!("`@{function}` has no block `{}`", token.text));
        let &(index, block) = blocks.get(&(function.clone(), token.name())).ok_or_else(missing)?;
        module.functions[index].set_address_taken(block);
    }
    Ok(())
}

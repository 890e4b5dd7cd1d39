//! Checks that need a whole function, or the whole module.

use std::ops::Range;

use super::module::Surroundings;
use super::parser::{Parser, invalid};
use crate::analysis::verify;
use crate::error::{Error, Result, suggestion};
use crate::ir::{Function, Inst, Map, Name, Opcode};
use crate::lang::llvm::lexer::{Kind, Lexer, Token};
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
        let is_misplaced = |&&inst: &&Inst| {
            Some(inst) != pad && function[function[inst].text].starts_with("landingpad")
        };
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

pub fn named_types(parser: &Parser) -> Result<()> {
    let missing = parser.types.named.values().filter(|(ty, _)| !ty.is_defined());
    match missing.map(|(_, token)| token).min_by_key(|token| token.start) {
        Some(token) => {
            Err(invalid(token.span(), format!("the type `{}` is not defined", token.text)))
        }
        None => Ok(()),
    }
}

pub fn mentions(parser: &Parser, around: &Surroundings) -> Result<()> {
    let Surroundings { llvm, symbols, groups, has_comdats, .. } = around;
    let is_missing = |token: &&Token| match token.kind {
        // LLVM declares its own intrinsics.
        Kind::Global => !token.text.starts_with("@llvm.") && !symbols.contains_key(&token.name()),
        Kind::Hash => token.id().is_some_and(|id| !groups.contains_key(&id)),
        Kind::Word => !has_comdats,
        _ => token.id().is_some_and(|id| !llvm.metadata.contains_key(&id)),
    };
    let missing = parser.mentions.values().filter(is_missing).min_by_key(|token| token.start);
    let Some(token) = missing else { return Ok(()) };
    let mut known: Vec<_> = symbols.keys().map(|name| format!("@{name}")).collect();
    known.sort();
    let hint =
        if token.kind == Kind::Global { suggestion(token.text, known) } else { String::new() };
    Err(invalid(token.span(), format!("`{}` is not defined in this module{hint}", token.text)))
}

/// Marks the blocks whose address is taken.
pub fn block_addresses(functions: &mut [Function], taken: &Map<Name, Vec<Token>>) -> Result<()> {
    let mut unmatched = taken.clone();
    for function in functions {
        mark_addresses(function, &unmatched.remove(&function.name).unwrap_or_default())?;
    }
    let first = unmatched.iter().min_by_key(|(_, blocks)| blocks[0].start);
    first.map_or(Ok(()), |(function, blocks)| Err(no_such_block(function, blocks[0])))
}

pub fn mark_addresses(function: &mut Function, taken: &[Token]) -> Result<()> {
    if taken.is_empty() {
        return Ok(());
    }
    let blocks = Map::from_iter(function.blocks().map(|it| (function[it].name.clone(), it)));
    for &token in taken {
        let block =
            blocks.get(&token.name()).ok_or_else(|| no_such_block(&function.name, token))?;
        function.set_address_taken(*block);
    }
    Ok(())
}

fn no_such_block(function: &Name, block: Token) -> Error {
    invalid(block.span(), format!("`@{function}` has no block `{}`", block.text))
}

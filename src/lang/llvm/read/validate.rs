//! Checks that need a whole function, or the whole module.

use std::ops::Range;

use super::faults::invalid;
use super::parser::{Mention, Parser};
use super::surroundings::Surroundings;
use crate::analysis::FlowGraph;
use crate::error::{Error, Result, suggestion};
use crate::ir::{Function, Inst, Map, Name, Opcode, verify_ssa};
use crate::lang::llvm::lexer::{Kind, Lexer, Token};
use crate::lang::llvm::rules::pad_of;
use crate::lang::llvm::spell::keyword;

pub fn function(function: &Function, source: &str) -> Result<()> {
    let fault = |inst: Inst, message| {
        Err(invalid(first_line(source, function[inst].source_offset as usize), message))
    };
    if let Some(violation) =
        verify_ssa(function, &FlowGraph::of_function(function)).into_iter().next()
    {
        return fault(
            violation.inst.unwrap_or(function[violation.block].insts[0]),
            violation.message,
        );
    }
    for block in function.blocks() {
        let pad = pad_of(function, block);
        let is_misplaced = |&&inst: &&Inst| {
            Some(inst) != pad
                && function[inst].opcode == Opcode::Opaque
                && keyword(function, inst) == "landingpad"
        };
        if let Some(&inst) = function[block].insts.iter().find(is_misplaced) {
            return fault(inst, "only phis may come before a `landingpad` in its block".into());
        }
        let Some(terminator) = function.terminator(block) else { continue };
        for (index, target) in function.successors(block).enumerate() {
            let unwinds = match function[terminator].opcode {
                Opcode::OpaqueTerminator => {
                    matches!(keyword(function, terminator), "catchswitch" | "cleanupret")
                }
                Opcode::Invoke => index == 1,
                _ => false,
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

/// Looks up what has been mentioned since the last call.
pub fn settle_mentions(parser: &mut Parser, around: &Surroundings) {
    let spans = parser.mentions.drain(..).map(Mention::span);
    let missing = spans.filter(|span| !is_defined(&parser.source[span.clone()], around));
    parser.first_undefined = missing.map(|span| span.start).chain(parser.first_undefined).min();
}

fn is_defined(text: &str, around: &Surroundings) -> bool {
    let id = || text[1..].parse().ok();
    match text.as_bytes()[0] {
        // LLVM declares its own intrinsics.
        b'@' if text.starts_with("@llvm.") => true,
        b'@' => around.symbols.contains_key(&Lexer::new(text, 0).token().name()),
        b'#' => id().is_none_or(|id| around.groups.contains_key(&id)),
        b'!' => id().is_none_or(|id| around.llvm.metadata.contains_key(&id)),
        _ => around.has_comdats,
    }
}

/// Reports the first of the mentions that could not be settled.
pub fn mentions(parser: &Parser, around: &Surroundings) -> Result<()> {
    let Some(start) = parser.first_undefined else { return Ok(()) };
    let token = Lexer::new(parser.source, start).token();
    let mut known: Vec<_> = around.symbols.keys().map(|name| format!("@{name}")).collect();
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
    let blocks =
        Map::from_iter(function.blocks().map(|block| (function[block].name.clone(), block)));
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

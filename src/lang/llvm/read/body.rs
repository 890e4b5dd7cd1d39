//! Reads a function's body: its blocks, their instructions, and what is attached to those.

use smallvec::SmallVec;

use super::faults::invalid;
use super::operands::BodyReader;
use super::parser::Parser;
use super::surroundings::{Definition, Surroundings};
use crate::error::Result;
use crate::ir::*;
use crate::lang::llvm::lexer::{Kind, Token, tuple_operands};
use crate::lang::llvm::word::Word;
use crate::sort::Sort;

/// A little less than clang's output has, so that the arenas seldom have to grow.
const BYTES_PER_INSTRUCTION: usize = 56;
/// Beyond this, a body that is mostly comments would ask for much more memory than it needs.
const MOST_RESERVED: usize = 1 << 16;

/// What the text says that a phi receives. It waits for its edge until the whole body is read.
struct PhiInput<'s> {
    phi: Inst,
    value: Value,
    source: Block,
    token: Token<'s>,
}

pub fn read<'s>(
    parser: &mut Parser<'s>,
    around: &Surroundings,
    definition: &Definition<'s>,
) -> Result<Function> {
    let attributes = &around.symbols[&definition.name.name()];
    let mut function = Function::new(definition.name.name(), definition.return_type.clone());
    function.is_private = definition.is_private;
    function.is_sanitized = attributes.is_sanitized;
    function.must_progress = attributes.must_progress;
    let size = (definition.body.len() / BYTES_PER_INSTRUCTION).min(MOST_RESERVED);
    let mut reader = BodyReader::new(parser, around, function, size);
    reader.is_coroutine = attributes.is_coroutine;
    reader.locals.allows_any_order = around.is_partial;

    reader.define_params(definition)?;
    let mut phi_inputs = reader.read_blocks()?;
    match around.is_partial {
        true => phi_inputs.retain(|input| reader.function[input.source].is_attached),
        false => reader.locals.check_all_defined()?,
    }
    let mut function = reader.function;
    for inputs in phi_inputs.chunk_by(|first, second| first.phi == second.phi) {
        bind_inputs(&mut function, inputs)?;
    }
    if let Some(subprogram) = definition.subprogram {
        around.llvm.name_variables(&mut function, subprogram);
    }
    function.forget_history();
    Ok(function)
}

impl<'s> BodyReader<'_, 's> {
    fn define_params(&mut self, definition: &Definition<'s>) -> Result<()> {
        for (ty, attributes, token) in &definition.params {
            let place = token.unwrap_or(self.parser.token);
            let value = self.locals.define_param(&mut self.function, *token, ty, place)?;
            let mut attributes = attributes.clone();
            // While a coroutine is suspended, its caller may use any pointer that it has.
            attributes.is_unaliased &= !self.is_coroutine;
            self.function.params.push(Param { value, attributes });
        }
        Ok(())
    }

    fn read_blocks(&mut self) -> Result<Vec<PhiInput<'s>>> {
        let mut phi_inputs = Vec::new();
        loop {
            self.read_block(&mut phi_inputs)?;
            while self.parser.eat(Word::UseListOrder) {
                self.parser.skip_use_list_order()?;
            }
            if self.parser.eat(Word::CloseBrace) {
                return Ok(phi_inputs);
            }
            if self.parser.token.kind != Kind::Label && !self.parser.at_instruction() {
                return Err(self.parser.expected("a label, or the `}` that closes the function"));
            }
        }
    }

    fn read_block(&mut self, phi_inputs: &mut Vec<PhiInput<'s>>) -> Result<()> {
        let label = (self.parser.token.kind == Kind::Label).then(|| self.parser.advance());
        let place = label.unwrap_or(self.parser.token);
        let block = self.locals.define_block(&mut self.function, label, place)?;
        self.function.insert_block(block, self.block.replace(block));
        while self.function.terminator(block).is_none() {
            if self.parser.token.kind == Kind::Label || self.parser.at(Word::CloseBrace) {
                let name = &self.function[block].name;
                let message = format!("`%{name}` must end in a terminator, such as `br` or `ret`");
                return Err(invalid(self.parser.token.span(), message));
            }
            self.read_instruction(block, phi_inputs)?;
        }
        Ok(())
    }

    fn read_instruction(&mut self, block: Block, phi_inputs: &mut Vec<PhiInput<'s>>) -> Result<()> {
        let first = self.parser.token;
        let named = (first.kind == Kind::Local).then(|| self.parser.advance());
        if named.is_some() {
            self.parser.expect(Word::Equals)?;
        }
        self.template.start_at(self.parser.token.start);
        let ty = self.operation()?.filter(|ty| !ty.is_void());
        self.attachments()?;
        if self.is_coroutine && self.names_thread_local() {
            self.inst.effects |= Effects::ASKS_THREAD;
        }
        let range = self.result_range.take();
        self.inst.text =
            self.template.keep(&mut self.function, self.parser.source, self.parser.consumed);
        self.inst.source_offset = first.start as u32;
        if let Some(ty) = ty {
            let result = self.locals.define_value(&mut self.function, named, &ty, first)?;
            // An earlier call through it could only guess how its pointer type is spelled.
            self.function.respell_type(result, &ty);
            self.function.ranges.extend(range.map(|range| (result, range)));
            self.inst.result = result.into();
        } else if named.is_some() {
            return Err(invalid(first.span(), "this instruction has no result to give a name to"));
        }

        let mut data = std::mem::replace(&mut self.inst, InstData::new(Opcode::Opaque));
        if !data.is_phi() {
            self.function.append_inst(block, data);
            return Ok(());
        }
        let operands = data.operands.drain(..self.phi_sources.len());
        let values: SmallVec<[Value; 4]> = operands.map(|operand| operand.value).collect();
        let phi = self.function.append_inst(block, data);
        for (value, (source, token)) in values.into_iter().zip(self.phi_sources.drain(..)) {
            phi_inputs.push(PhiInput { phi, value, source, token });
        }
        Ok(())
    }

    fn names_thread_local(&self) -> bool {
        let constants = self.inst.arguments().filter_map(|value| self.function.constant(value));
        let mut globals = constants
            .filter_map(|constant| self.around.module.globals.get(constant.global_name()?));
        globals.any(|global| global.is_thread_local)
    }

    /// Reads the index and the length of one of C's subscripts, which no LLVM IR can state.
    fn subscript(&mut self) -> Result<()> {
        let ty = self.parser.types.word(Word::I64);
        self.listed_operand(&ty, Role::Subscript)?;
        self.parser.expect(Word::Of)?;
        self.listed_operand(&ty, Role::Length)?;
        Ok(())
    }

    /// Attachments that transforms must update become operands. The others stay in the template.
    fn attachments(&mut self) -> Result<()> {
        while self.parser.at(Word::Comma) {
            let before_comma = self.parser.consumed;
            self.parser.advance();
            let kind = self.parser.take(Kind::Metadata, "the end of the instruction")?;
            if self.around.is_from_c {
                match kind.text {
                    "!written" => self.inst.flags |= Flags::AS_WRITTEN,
                    "!row" => self.inst.flags |= Flags::IN_ROW,
                    _ => self.subscript()?,
                }
                self.cut(before_comma, None);
                continue;
            }
            let start = self.parser.token.start;
            self.parser.skip_metadata()?;
            let node = &self.parser.source[self.parser.since(start)];
            let (role, value) = match kind.text {
                "!alias.scope" => (Role::InScopes, self.scope_list(node)),
                "!noalias" => (Role::OutsideScopes, self.scope_list(node)),
                "!llvm.loop" => {
                    let ty = self.parser.types.word(Word::Metadata);
                    let hints = self.intern(node, &ty, Constant::Opaque);
                    if self.around.llvm.has_hint(node, "llvm.loop.mustprogress") {
                        self.function.progress_hints.push(hints);
                    }
                    (Role::LoopHints, hints)
                }
                "!dbg" => {
                    self.inst.location = self.around.llvm.location(node);
                    continue;
                }
                "!range" => {
                    self.result_range = value_range(self.around.llvm.node(node));
                    continue;
                }
                "!noundef" => {
                    self.inst.flags |= Flags::WELL_DEFINED;
                    continue;
                }
                _ => continue,
            };
            self.inst.operands.push(Operand { value, role });
            self.cut(before_comma, None);
        }
        Ok(())
    }
}

/// The text names a block for each input of a phi. Each takes the next unused edge from that block.
fn bind_inputs(function: &mut Function, inputs: &[PhiInput]) -> Result<()> {
    let block = function.block_of(inputs[0].phi);
    let mut edges: SmallVec<[Edge; 4]> = function[block].incoming.clone();
    edges.order_by_key(|&edge| (function[edge].from, edge));
    // At each block's first edge: how many of its edges are taken, and by which value.
    let mut taken: SmallVec<[_; 4]> = smallvec::smallvec![(0, None); edges.len()];
    for &PhiInput { phi, value, source, token } in inputs {
        let (from, to) = (token.text, &function[block].name);
        let fault = |message| Err(invalid(token.span(), message));
        let start = edges.partition_point(|&edge| function[edge].from < source);
        let edge_at =
            |index: usize| edges.get(index).filter(|&&edge| function[edge].from == source);
        if edge_at(start).is_none() {
            return fault(format!(
                "`{from}` does not branch to `%{to}`, so this phi cannot name it"
            ));
        }
        let (count, first) = &mut taken[start];
        let Some(&edge) = edge_at(start + *count) else {
            return fault(format!("this phi has more inputs from `{from}` than there are edges"));
        };
        *count += 1;
        let first = *first.get_or_insert(value);
        let is_same_constant = || {
            function.constant(value).is_some()
                && function.constant(value) == function.constant(first)
        };
        if first != value && !is_same_constant() {
            return fault(format!("this phi's inputs from `{from}` must all be the same"));
        }
        function.append_operand(phi, Role::Input(edge), value);
    }
    Ok(())
}

/// Reads `!{i8 0, i8 2}`. Of several ranges, it gives one that spans them all.
fn value_range(node: &str) -> Option<ValueRange> {
    let bound = |text: &&str| match Parser::new(text).typed_constant().ok()?.constant {
        Constant::Int(bits) => Some(bits),
        _ => None,
    };
    let bounds = tuple_operands(node);
    Some(ValueRange(bound(bounds.first()?)?, bound(bounds.last()?)?))
}

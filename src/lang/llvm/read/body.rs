//! Reads a function's body: its blocks, its names, and the operands of its instructions.

use smallvec::SmallVec;

use super::locals::Locals;
use super::module::{Definition, Surroundings};
use super::parser::{Parser, invalid};
use super::template::{Template, push_on_one_line};
use crate::error::Result;
use crate::ir::*;
use crate::lang::llvm::hole;
use crate::lang::llvm::lexer::{Kind, Token, tuple_operands};
use crate::lang::llvm::spell::spelled;

/// A little less than clang's output has, so that the arenas seldom have to grow.
const BYTES_PER_INSTRUCTION: usize = 56;
/// Beyond this, a body that is mostly comments would ask for much more memory than it needs.
const MOST_RESERVED: usize = 1 << 16;

pub struct BodyReader<'r, 's> {
    pub parser: &'r mut Parser<'s>,
    pub around: &'r Surroundings,
    pub function: Function,
    /// The instruction being read, and its text.
    pub inst: InstData,
    pub template: Template,
    /// The blocks that the phi being read names, one per operand.
    pub phi_sources: Vec<(Block, Token<'s>)>,
    /// What the instruction being read promises about its result.
    pub result_range: Option<ValueRange>,
    /// It may be resumed by another thread, after its caller has run on.
    pub is_coroutine: bool,
    block: Option<Block>,
    locals: Locals<'s>,
    /// Constants by spelling. One spelling may have several types.
    constants: Map<&'s str, SmallVec<[Value; 4]>>,
    scope_lists: Map<&'s str, Value>,
    scopes: Map<String, Scope>,
    /// Phis wait for their edges until the whole body is read.
    phis: Vec<PendingPhi<'s>>,
}

struct PendingPhi<'s> {
    inst: Inst,
    inputs: SmallVec<[(Value, (Block, Token<'s>)); 2]>,
}

impl<'r, 's> BodyReader<'r, 's> {
    pub fn read(
        parser: &'r mut Parser<'s>,
        around: &'r Surroundings,
        definition: &Definition<'s>,
    ) -> Result<Function> {
        let expected = (definition.body.len() / BYTES_PER_INSTRUCTION).min(MOST_RESERVED);
        let attributes = &around.symbols[&definition.name.name()];
        let mut reader = Self {
            locals: Locals::new(parser.source, expected),
            parser,
            around,
            function: Function::new(definition.name.name(), definition.return_type.clone()),
            inst: InstData::new(Opcode::Opaque),
            template: Template::default(),
            phi_sources: Vec::new(),
            result_range: None,
            is_coroutine: attributes.is_coroutine,
            block: None,
            constants: Map::default(),
            scope_lists: Map::default(),
            scopes: Map::default(),
            phis: Vec::new(),
        };
        reader.function.reserve(expected);
        reader.function.is_private = definition.is_private;
        reader.function.is_sanitized = attributes.is_sanitized;
        reader.function.must_progress = attributes.must_progress;
        for (ty, promises, token) in &definition.params {
            let place = token.unwrap_or(reader.parser.token);
            let value = reader.locals.define_param(&mut reader.function, *token, ty, place)?;
            let mut promises = promises.clone();
            // While a coroutine is suspended, its caller may use any pointer that it has.
            promises.is_unaliased &= !attributes.is_coroutine;
            reader.function.params.push(Param { value, attributes: promises });
        }
        loop {
            reader.read_block()?;
            while reader.parser.eat("uselistorder") {
                reader.parser.skip_use_list_order()?;
            }
            if reader.parser.eat("}") {
                return reader.finish();
            }
            if reader.parser.token.kind != Kind::Label && !reader.parser.at_instruction() {
                return Err(reader.parser.expected("a label, or the `}` that closes the function"));
            }
        }
    }

    fn read_block(&mut self) -> Result<()> {
        let label = (self.parser.token.kind == Kind::Label).then(|| self.parser.advance());
        let place = label.unwrap_or(self.parser.token);
        let block = self.locals.define_block(&mut self.function, label, place)?;
        self.function.insert_block(block, self.block.replace(block));
        while self.function.terminator(block).is_none() {
            if self.parser.token.kind == Kind::Label || self.parser.at("}") {
                let name = &self.function[block].name;
                let message = format!("`%{name}` must end in a terminator, such as `br` or `ret`");
                return Err(invalid(self.parser.token.span(), message));
            }
            self.read_instruction(block)?;
        }
        Ok(())
    }

    fn read_instruction(&mut self, block: Block) -> Result<()> {
        let first = self.parser.token;
        let named = (first.kind == Kind::Local).then(|| self.parser.advance());
        if named.is_some() {
            self.parser.expect("=")?;
        }
        self.template.start_at(self.parser.token.start);
        let ty = self.operation()?.filter(|ty| !ty.is_void());
        self.attachments()?;
        if self.is_coroutine && self.names_thread_local() {
            self.inst.effects |= Effects::ASKS_THREAD;
        }
        let range = self.result_range.take();
        let text = self.template.finish(self.parser.source, self.parser.consumed);
        self.inst.text = self.function.keep_text(text);
        self.inst.source_offset = first.start as u32;
        if let Some(ty) = ty {
            let result = self.locals.define_value(&mut self.function, named, &ty, first)?;
            // An earlier call through it could only guess how its pointer type is spelled.
            self.function.respell_type(result, ty);
            self.function.ranges.extend(range.map(|range| (result, range)));
            self.inst.result = result.into();
        } else if named.is_some() {
            return Err(invalid(first.span(), "this instruction has no result to give a name to"));
        }

        let mut data = std::mem::replace(&mut self.inst, InstData::new(Opcode::Opaque));
        let values = data.operands.drain(..self.phi_sources.len()).map(|operand| operand.value);
        let inputs: SmallVec<_> = values.zip(self.phi_sources.drain(..)).collect();
        let inst = self.function.append_inst(block, data);
        if !inputs.is_empty() {
            self.phis.push(PendingPhi { inst, inputs });
        }
        Ok(())
    }

    fn names_thread_local(&self) -> bool {
        let constants = self.inst.arguments().filter_map(|value| self.function.constant(value));
        let mut globals =
            constants.filter_map(|it| self.around.module.globals.get(it.global_name()?));
        globals.any(|global| global.is_thread_local)
    }

    /// Reads the index and the length of one of C's subscripts, which no LLVM IR can state.
    fn subscript(&mut self, start: usize) -> Result<()> {
        let ty = self.parser.types.word("i64");
        self.listed_operand(&ty, Role::Subscript)?;
        self.parser.expect("of")?;
        self.listed_operand(&ty, Role::Length)?;
        self.cut(start, None);
        Ok(())
    }

    /// Attachments that transforms must update become operands. The others stay in the template.
    fn attachments(&mut self) -> Result<()> {
        while self.parser.at(",") {
            let comma = self.parser.advance();
            let kind = self.parser.take(Kind::Metadata, "the end of the instruction")?;
            if kind.text == "!subscript" && self.around.is_from_c {
                self.subscript(comma.start)?;
                continue;
            }
            let start = self.parser.token.start;
            self.parser.skip_metadata()?;
            let node = &self.parser.source[self.parser.since(start)];
            let (role, value) = match kind.text {
                "!alias.scope" => (Role::InScopes, self.scope_list(node)),
                "!noalias" => (Role::OutsideScopes, self.scope_list(node)),
                "!llvm.loop" => {
                    let ty = self.parser.types.word("metadata");
                    let hints = self.intern(node, &ty, Constant::Opaque);
                    if self.around.llvm.has_hint(node, "llvm.loop.mustprogress") {
                        self.function.progress_hints.push(hints);
                    }
                    (Role::LoopHints, hints)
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
            self.cut(comma.start, None);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Function> {
        self.locals.check_all_defined()?;
        for phi in std::mem::take(&mut self.phis) {
            self.bind_inputs(phi)?;
        }
        self.function.forget_history();
        Ok(self.function)
    }

    /// The text names a block per input. Each input takes the next unused edge from that block.
    fn bind_inputs(&mut self, phi: PendingPhi) -> Result<()> {
        let function = &mut self.function;
        let block = function.block_of(phi.inst);
        let incoming = function[block].incoming.iter();
        let mut edges: SmallVec<[_; 4]> = incoming.map(|&it| (function[it].from, it)).collect();
        edges.sort_unstable();
        // At each block's first edge: how many of its edges are taken, and by which value.
        let mut taken: SmallVec<[_; 4]> = smallvec::smallvec![(0, None); edges.len()];
        for (value, (source, token)) in phi.inputs {
            let (from, to) = (token.text, &function[block].name);
            let fault = |message| Err(invalid(token.span(), message));
            let start = edges.partition_point(|it| it.0 < source);
            let edge_at =
                |index: usize| edges.get(index).filter(|it| it.0 == source).map(|it| it.1);
            if edge_at(start).is_none() {
                return fault(format!(
                    "`{from}` does not branch to `%{to}`, so this phi cannot name it"
                ));
            }
            let (count, first) = &mut taken[start];
            let Some(edge) = edge_at(start + *count) else {
                return fault(format!(
                    "this phi has more inputs from `{from}` than there are edges"
                ));
            };
            *count += 1;
            let first = *first.get_or_insert(value);
            let is_same_constant =
                function.constant(value).is_some_and(|it| Some(it) == function.constant(first));
            if first != value && !is_same_constant {
                return fault(format!("this phi's inputs from `{from}` must all be the same"));
            }
            function.append_operand(phi.inst, Role::Input(edge), value);
        }
        Ok(())
    }

    /// The type of the value that the current token names, if that is known already.
    pub fn type_of_local(&self) -> Option<Type> {
        let token = Some(self.parser.token).filter(|it| it.kind == Kind::Local)?;
        self.locals.known_value(&token.name()).map(|it| self.function[it].ty.clone())
    }

    /// Takes the source from `start` to the last token consumed out of the template.
    pub fn cut(&mut self, start: usize, hole: Option<u8>) {
        self.template.cut(self.parser.source, self.parser.since(start), hole);
    }

    /// Reads a value as the next operand, and leaves the template alone.
    pub fn listed_operand(&mut self, ty: &Type, role: Role) -> Result<Value> {
        let token = self.parser.token;
        let value = if token.kind == Kind::Local {
            self.parser.advance();
            self.locals.value(&mut self.function, token, ty)?
        } else {
            let constant = self.parser.constant(ty)?;
            self.intern(&self.parser.source[self.parser.since(token.start)], ty, constant)
        };
        self.inst.operands.push(Operand { value, role });
        Ok(value)
    }

    /// Reads a value as the next operand, and leaves a hole for it.
    pub fn operand(&mut self, ty: &Type, role: Role) -> Result<Value> {
        let start = self.parser.token.start;
        let value = self.listed_operand(ty, role)?;
        self.cut(start, Some(hole::OPERAND));
        Ok(value)
    }

    /// Reads a type and a value of it.
    pub fn argument(&mut self) -> Result<Type> {
        let ty = self.parser.value_type()?;
        self.operand(&ty, Role::Argument)?;
        Ok(ty)
    }

    /// Reads a comma, a type and a value of it.
    pub fn next_argument(&mut self) -> Result<Type> {
        self.parser.expect(",")?;
        self.argument()
    }

    pub fn block_reference(&mut self) -> Result<(Block, Token<'s>)> {
        let token = self.parser.take(Kind::Local, "a block, such as `%exit`")?;
        Ok((self.locals.block(&mut self.function, token)?, token))
    }

    /// Reads `label %block` as the next edge, and returns where the block's name starts.
    pub fn listed_edge(&mut self) -> Result<usize> {
        self.parser.expect("label")?;
        let (to, token) = self.block_reference()?;
        self.inst.edges.push(self.function.create_edge(self.block.unwrap_or(to), to));
        Ok(token.start)
    }

    /// Reads `label %block` as the next edge, and leaves a hole for it.
    pub fn edge(&mut self) -> Result<()> {
        self.listed_edge().map(|start| self.cut(start, Some(hole::LABEL)))
    }

    fn intern(&mut self, spelling: &'s str, ty: &Type, constant: Constant) -> Value {
        let known = self.constants.entry(spelling).or_default();
        if let Some(&value) = known.iter().find(|&&value| self.function[value].ty == *ty) {
            return value;
        }
        let function = &mut self.function;
        let within = constant.global_within().cloned();
        let text = keep_on_one_line(function, spelling);
        let value = function.create_constant(ty.clone(), constant, text);
        known.push(value);
        self.note_global(value, within);
        value
    }

    /// Gives analyses one value for the global that the constant `value` is, or points `within`.
    fn note_global(&mut self, value: Value, within: Option<Typed>) {
        let function = &mut self.function;
        let Some(name) = function.constant(value).and_then(Constant::global_name) else { return };
        if function.globals.contains_key(name) {
            return;
        }
        let name = name.clone();
        let global = within.map_or(value, |Typed { ty, constant }| {
            let text = function.keep_text(&spelled('@', &name));
            function.create_constant(ty, constant, text)
        });
        function.globals.insert(name, global);
    }

    /// The value for a metadata node that lists alias scopes.
    pub fn scope_list(&mut self, node: &'s str) -> Value {
        *self.scope_lists.entry(node).or_insert_with(|| {
            let function = &mut self.function;
            let scope = |name: &str| {
                *self.scopes.entry(name.into()).or_insert_with(|| {
                    let text = keep_on_one_line(function, name);
                    let domain = tuple_operands(self.around.llvm.node(name)).get(1).copied();
                    let domain = Domain::Read(keep_on_one_line(function, domain.unwrap_or(name)));
                    function.create_scope(text, domain, None)
                })
            };
            let scopes =
                tuple_operands(self.around.llvm.node(node)).into_iter().map(scope).collect();
            let list = ScopeList { scopes, text: keep_on_one_line(function, node) };
            function.create_scope_list(self.parser.types.word("metadata"), list)
        })
    }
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

fn keep_on_one_line(function: &mut Function, text: &str) -> Text {
    let mut line = String::new();
    push_on_one_line(&mut line, text);
    function.keep_text(&line)
}

//! The state of reading one body, and the operands and edges that all instructions are made of.

use smallvec::SmallVec;

use super::locals::Locals;
use super::parser::Parser;
use super::surroundings::Surroundings;
use super::template::{Template, keep_on_one_line};
use crate::error::Result;
use crate::ir::*;
use crate::lang::llvm::lexer::{Kind, Token, tuple_operands};
use crate::lang::llvm::spell::spelled;
use crate::lang::llvm::word::Word;
use crate::lang::llvm::{hole, literals};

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
    pub block: Option<Block>,
    pub locals: Locals<'s>,
    /// The constants that the function's pool does not hold, by spelling. One spelling may have several types.
    constants: Map<&'s str, SmallVec<[Value; 4]>>,
    scope_lists: Map<&'s str, Value>,
    scopes: Map<String, Scope>,
}

impl<'r, 's> BodyReader<'r, 's> {
    /// `size` is about how many instructions will come.
    pub fn new(
        parser: &'r mut Parser<'s>,
        around: &'r Surroundings,
        mut function: Function,
        size: usize,
    ) -> Self {
        function.reserve(size);
        Self {
            locals: Locals::new(parser.source, size),
            parser,
            around,
            function,
            inst: InstData::new(Opcode::Opaque),
            template: Template::default(),
            phi_sources: Vec::new(),
            result_range: None,
            is_coroutine: false,
            block: None,
            constants: Map::default(),
            scope_lists: Map::default(),
            scopes: Map::default(),
        }
    }

    /// Reads the flags that follow a keyword. They leave the template: the printer spells them.
    pub fn flags(&mut self) {
        let start = self.parser.consumed;
        self.inst.flags = self.parser.flags();
        if !self.inst.flags.is_empty() {
            self.cut(start, None);
        }
    }

    /// The type of the value that the current token names, if that is known already.
    pub fn type_of_local(&self) -> Option<Type> {
        if self.parser.token.kind != Kind::Local {
            return None;
        }
        let value = self.locals.known_value(self.parser.token)?;
        Some(self.function[value].ty.clone())
    }

    /// Takes the source from `start` to the last token consumed out of the template.
    pub fn cut(&mut self, start: usize, hole: Option<u8>) {
        self.template.cut(self.parser.since(start), hole);
    }

    /// Reads a value as the next operand, and leaves the template alone.
    pub fn listed_operand(&mut self, ty: &Type, role: Role) -> Result<Value> {
        let token = self.parser.token;
        let value = if token.kind == Kind::Local {
            self.parser.advance();
            self.locals.value(&mut self.function, token, ty)?
        } else if let Some(plain) = literals::read(token, ty) {
            self.parser.advance();
            self.function.spelled_constant(ty, plain, token.text)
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
        self.parser.expect(Word::Comma)?;
        self.argument()
    }

    pub fn block_reference(&mut self) -> Result<(Block, Token<'s>)> {
        let token = self.parser.take(Kind::Local, "a block, such as `%exit`")?;
        Ok((self.locals.block(&mut self.function, token)?, token))
    }

    /// Reads `label %block` as the next edge, and returns where the block's name starts.
    pub fn listed_edge(&mut self) -> Result<usize> {
        self.parser.expect(Word::Label)?;
        let (to, token) = self.block_reference()?;
        self.inst.edges.push(self.function.create_edge(self.block.unwrap_or(to), to));
        Ok(token.start)
    }

    /// Reads `label %block` as the next edge, and leaves a hole for it.
    pub fn edge(&mut self) -> Result<()> {
        let start = self.listed_edge()?;
        self.cut(start, Some(hole::LABEL));
        Ok(())
    }

    pub fn intern(&mut self, spelling: &'s str, ty: &Type, constant: Constant) -> Value {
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
            function.create_scope_list(self.parser.types.word(Word::Metadata), list)
        })
    }
}

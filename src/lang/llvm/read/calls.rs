//! The grammar of calls, operand bundles and debug records.

use smallvec::SmallVec;

use super::attributes::Limits;
use super::faults::invalid;
use super::intrinsics::may_ask_thread;
use super::operands::BodyReader;
use super::parser::Parser;
use crate::error::Result;
use crate::ir::{Change, Constant, Effects, Fate, Flags, Opcode, Operand, Role, Type, TypeKind};
use crate::lang::llvm::lexer::{Kind, Token};
use crate::lang::llvm::promises::TABLE;
use crate::lang::llvm::word::Word;
use crate::lang::llvm::{DECLARE_SCOPES, hole};

impl BodyReader<'_, '_> {
    /// Reads `call`, `invoke` or `callbr`, and returns the result's type.
    pub fn call(&mut self, keyword: Token) -> Result<Type> {
        if matches!(keyword.word, Word::Tail | Word::MustTail | Word::NoTail) {
            self.parser.expect(Word::Call)?;
            self.flags();
        }
        self.parser.attribute_words.clear();
        self.result_range = self.parser.leading_attributes()?.range;
        let signature = self.parser.ty()?;
        let callee_text = self.parser.token.text;
        self.callee()?;
        self.parser.expect(Word::OpenParen)?;
        self.inst.opcode = match keyword.word {
            Word::Invoke => Opcode::Invoke,
            Word::CallBr => Opcode::OpaqueTerminator,
            _ if callee_text.starts_with("@llvm.dbg.") => Opcode::Debug,
            _ if callee_text == DECLARE_SCOPES => Opcode::DeclareScopes,
            _ => Opcode::Call,
        };
        let given = self.value_list(Word::CloseParen, Role::Argument)?;
        let result = match signature.kind() {
            TypeKind::Function { result, params, variadic } => {
                if !given.starts_with(params) || given.len() > params.len() && !variadic {
                    let message = format!("the arguments do not match `{signature}`");
                    return Err(invalid(self.parser.since(keyword.start), message));
                }
                result.clone()
            }
            _ => signature,
        };
        self.call_effects(keyword.start)?;
        self.bundles()?;
        if self.inst.opcode.is_terminator() {
            self.parser.expect(Word::To)?;
            self.edge()?;
            match keyword.word {
                Word::Invoke => self.parser.expect(Word::Unwind).and_then(|()| self.edge())?,
                _ => self.edge_list()?,
            }
        }
        Ok(result)
    }

    /// A call does not spell its callee's type, so a local callee is taken to be what it was.
    fn callee(&mut self) -> Result<()> {
        let pointer = self.type_of_local().unwrap_or_else(|| self.parser.types.word(Word::Ptr));
        if !matches!(pointer.kind(), TypeKind::Pointer { .. }) {
            return Err(invalid(self.parser.token.span(), "only a pointer can be called"));
        }
        self.operand(&pointer, Role::Argument).map(drop)
    }

    fn call_effects(&mut self, start: usize) -> Result<()> {
        let is_end = |parser: &Parser| {
            parser.at(Word::To) || parser.token.starts_line || parser.at_instruction()
        };
        let mut attributes = self.parser.function_attributes(is_end)?;
        attributes.resolve(&self.around.groups);
        let is_real = !matches!(self.inst.opcode, Opcode::Debug | Opcode::DeclareScopes);
        if is_real {
            self.inst.effects = Effects::UNKNOWN | attributes.effects;
        }
        let callee = match self.function.constant(self.inst.operands[0].value) {
            Some(Constant::Global(name)) => Some(name),
            _ => None,
        };
        if let Some(declared) = callee.and_then(|name| self.around.symbols.get(name)) {
            self.inst.effects |= declared.effects;
            self.inst.flags |= declared.flags;
            attributes.limits |= declared.limits;
        }
        if is_real
            && self.is_coroutine
            && callee.is_none_or(|name| may_ask_thread(&name.to_string()))
        {
            self.inst.effects |= Effects::ASKS_THREAD;
        }
        // What a bundle does is not part of the callee's attributes.
        let limits =
            if self.parser.at(Word::OpenBracket) { Limits::empty() } else { attributes.limits };
        let (effects, flags) = limits.apply(self.inst.effects);
        (self.inst.effects, self.inst.flags) = (effects, self.inst.flags | flags);
        let may_go_anywhere = |word: &&str| TABLE.fate(word, Change::Speculate) == Fate::Keep;
        if flags.contains(Flags::SPECULATABLE)
            && !self.parser.attribute_words.iter().all(may_go_anywhere)
        {
            self.inst.flags -= Flags::SPECULATABLE;
        }
        if callee.is_none()
            && self.parser.source[self.parser.since(start)].contains("asm sideeffect")
        {
            self.inst.effects |= Effects::UNKNOWN;
        }
        Ok(())
    }

    fn bundles(&mut self) -> Result<()> {
        if !self.parser.eat(Word::OpenBracket) {
            return Ok(());
        }
        let mut is_first = true;
        while self.parser.list_goes_on(Word::CloseBracket, std::mem::take(&mut is_first))? {
            self.parser.take(Kind::String, "a bundle's tag, such as `\"deopt\"`")?;
            self.parser.expect(Word::OpenParen)?;
            self.value_list(Word::CloseParen, Role::Environment)?;
        }
        Ok(())
    }

    /// Reads typed values up to `close`, and returns their types.
    pub fn value_list(&mut self, close: Word, role: Role) -> Result<SmallVec<[Type; 6]>> {
        let mut types = SmallVec::new();
        while self.parser.list_goes_on(close, types.is_empty())? {
            // A `musttail` call forwards its variable arguments.
            if self.parser.eat(Word::Ellipsis) {
                continue;
            }
            let ty = self.parser.value_type()?;
            if ty.spelling() == "metadata" {
                self.metadata_argument()?;
            } else {
                self.parser.leading_attributes()?;
                self.operand(&ty, role)?;
            }
            types.push(ty);
        }
        Ok(types)
    }

    /// Reads `#dbg_value(…)` and its like.
    pub fn debug_record(&mut self) -> Result<()> {
        if !self.parser.token.text.starts_with("#dbg_") {
            return Err(self.parser.expected("an instruction"));
        }
        self.parser.advance();
        self.inst.opcode = Opcode::Debug;
        self.parser.expect(Word::OpenParen)?;
        let mut is_first = true;
        while self.parser.list_goes_on(Word::CloseParen, std::mem::take(&mut is_first))? {
            self.metadata_argument()?;
        }
        Ok(())
    }

    fn metadata_argument(&mut self) -> Result<()> {
        let start = self.parser.token.start;
        if self.parser.at_type() {
            return self.debug_operand();
        }
        if self.parser.token.text == "!DIArgList" {
            self.parser.advance();
            self.parser.expect(Word::OpenParen)?;
            let mut is_first = true;
            while self.parser.list_goes_on(Word::CloseParen, std::mem::take(&mut is_first))? {
                self.debug_operand()?;
            }
            return Ok(());
        }
        self.parser.skip_metadata()?;
        if self.inst.opcode == Opcode::DeclareScopes {
            let value = self.scope_list(&self.parser.source[self.parser.since(start)]);
            self.inst.operands.push(Operand { value, role: Role::Argument });
            self.cut(start, Some(hole::OPERAND));
        }
        Ok(())
    }

    fn debug_operand(&mut self) -> Result<()> {
        let role = if self.inst.opcode == Opcode::Debug { Role::Debug } else { Role::Environment };
        let ty = self.parser.value_type()?;
        self.operand(&ty, role).map(drop)
    }
}

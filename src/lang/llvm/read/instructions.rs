//! The grammar of instructions that compute and that touch memory.

use super::attributes::power_of_two;
use super::faults::{invalid, syntax_error};
use super::operands::BodyReader;
use super::parser::Parser;
use super::typing;
use crate::error::{Result, suggestion};
use crate::ir::{Effects, Flags, Opcode, Role, Type, TypeKind};
use crate::lang::llvm::hole;
use crate::lang::llvm::lexer::{Kind, Token};
use crate::lang::llvm::operators::operator;
use crate::lang::llvm::word::Word;

impl Parser<'_> {
    pub fn at_instruction(&self) -> bool {
        match self.token.kind {
            Kind::Word => self.token.word.is_instruction(),
            kind => matches!(kind, Kind::Local | Kind::Hash),
        }
    }

    /// Consumes a comma, unless it begins an attachment.
    fn eat_operand_comma(&mut self) -> bool {
        if !self.at(Word::Comma) {
            return false;
        }
        // Nearly always, the byte after the blank tells.
        let is_plain =
            matches!(self.source.as_bytes()[self.token.end()..], [b' ', b'a'..=b'z' | b'[', ..]);
        (is_plain || self.peek().kind != Kind::Metadata) && self.eat(Word::Comma)
    }

    /// Skips an atomic ordering, with its scope, and returns the alignment.
    fn access_details(&mut self) -> Result<Option<u8>> {
        if self.eat(Word::Syncscope) {
            self.skip_group()?;
        }
        while (Word::Unordered..=Word::SeqCst).contains(&self.token.word) {
            self.advance();
        }
        if self.eat_operand_comma() {
            self.expect(Word::Align)?;
            return self.number("an alignment").map(power_of_two);
        }
        Ok(None)
    }
}

impl BodyReader<'_, '_> {
    /// Reads from the opcode up to the attachments, and returns the result's type.
    pub fn operation(&mut self) -> Result<Option<Type>> {
        if self.parser.token.kind == Kind::Hash {
            return self.debug_record().map(|()| None);
        }
        let keyword = self.parser.take(Kind::Word, "an instruction")?;
        self.flags();
        let result = match keyword.word {
            Word::Phi => Some(self.phi()?),
            Word::Alloca => Some(self.alloca()?),
            Word::GetElementPtr => Some(self.element_address(keyword)?),
            Word::ExtractValue | Word::InsertValue => Some(self.member_access(keyword)?),
            Word::Load
            | Word::Store
            | Word::CmpXchg
            | Word::AtomicRmw
            | Word::Fence
            | Word::VaArg => self.access(keyword)?,
            Word::Call
            | Word::Tail
            | Word::MustTail
            | Word::NoTail
            | Word::Invoke
            | Word::CallBr => Some(self.call(keyword)?),
            Word::LandingPad | Word::CatchPad | Word::CleanupPad => Some(self.pad(keyword)?),
            Word::Ret | Word::Br | Word::Switch | Word::IndirectBr | Word::Unreachable => {
                self.transfer(keyword).map(|()| None)?
            }
            Word::Resume | Word::CatchSwitch | Word::CatchRet | Word::CleanupRet => {
                self.unwinding(keyword)?
            }
            _ => Some(self.computation(keyword)?),
        };
        let checked = typing::check(&self.function, &self.inst, result.as_ref());
        checked.map_err(|need| {
            invalid(self.parser.since(keyword.start), format!("`{}` needs {need}", keyword.text))
        })?;
        Ok(result)
    }

    fn computation(&mut self, keyword: Token) -> Result<Type> {
        self.inst.opcode = match keyword.word {
            Word::ICmp | Word::FCmp => self.parser.comparison(keyword.word)?,
            word => operator(word).ok_or_else(|| {
                let instructions = Word::ALL.iter().filter(|word| word.is_instruction());
                let hint = suggestion(keyword.text, instructions.map(|word| word.text()));
                let message = format!("`{}` is not an instruction{hint}", keyword.text);
                syntax_error(keyword.span(), message)
            })?,
        };
        let first = self.argument()?;
        Ok(match self.inst.opcode {
            Opcode::Binary(_) | Opcode::FloatBinary(_) => {
                self.second_operand(&first).map(|()| first)?
            }
            Opcode::Compare(_) | Opcode::FloatCompare(_) => {
                self.second_operand(&first)?;
                let boolean = self.parser.types.word(Word::I1);
                self.parser.types.shaped_like(&first, boolean)
            }
            Opcode::Cast(_) => {
                self.parser.expect(Word::To)?;
                self.parser.value_type()?
            }
            Opcode::Select => self.next_argument().and_then(|_| self.next_argument())?,
            Opcode::ExtractElement => self.next_argument().map(|_| first.scalar().clone())?,
            Opcode::InsertElement => {
                self.next_argument().and_then(|_| self.next_argument()).map(|_| first)?
            }
            Opcode::Shuffle => {
                self.next_argument()?;
                let mask = self.next_argument()?;
                self.parser.types.shaped_like(&mask, first.scalar().clone())
            }
            _ => first,
        })
    }

    fn second_operand(&mut self, ty: &Type) -> Result<()> {
        self.parser.expect(Word::Comma)?;
        self.operand(ty, Role::Argument).map(drop)
    }

    fn phi(&mut self) -> Result<Type> {
        self.inst.opcode = Opcode::Phi;
        let ty = self.parser.value_type()?;
        let start = self.parser.consumed;
        let mut has_more = self.parser.at(Word::OpenBracket);
        while has_more {
            self.parser.expect(Word::OpenBracket)?;
            self.listed_operand(&ty, Role::Argument)?;
            self.parser.expect(Word::Comma)?;
            let source = self.block_reference()?;
            self.phi_sources.push(source);
            self.parser.expect(Word::CloseBracket)?;
            has_more = self.parser.eat_operand_comma();
        }
        self.cut(start, Some(hole::LIST));
        Ok(ty)
    }

    fn alloca(&mut self) -> Result<Type> {
        while self.parser.eat(Word::Inalloca) || self.parser.eat(Word::Swifterror) {}
        let ty = self.parser.value_type()?;
        let mut space = 0;
        while self.parser.eat_operand_comma() {
            if self.parser.eat(Word::Align) {
                self.inst.alignment = power_of_two(self.parser.number("an alignment")?);
            } else if let Some(given) = self.parser.address_space()? {
                space = given;
            } else {
                self.argument()?;
            }
        }
        self.inst.opcode = Opcode::Alloca(ty.clone());
        Ok(self.parser.types.pointer_to(&ty, space))
    }

    fn access(&mut self, keyword: Token) -> Result<Option<Type>> {
        let mut is_ordered = false;
        while matches!(self.parser.token.word, Word::Atomic | Word::Weak | Word::Volatile) {
            is_ordered = true;
            if self.parser.advance().word == Word::Volatile {
                self.inst.flags |= Flags::VOLATILE;
            }
        }
        self.inst.effects = Effects::UNKNOWN;
        let mut plain = |opcode, effects| {
            self.inst.opcode = opcode;
            self.inst.effects = if is_ordered { Effects::UNKNOWN } else { effects };
        };
        let result = match keyword.word {
            Word::Load => {
                plain(Opcode::Load, Effects::READS);
                let ty = self.parser.value_type()?;
                self.next_argument().map(|_| Some(ty))?
            }
            Word::Store => {
                plain(Opcode::Store, Effects::WRITES);
                self.argument()?;
                self.next_argument().map(|_| None)?
            }
            Word::CmpXchg => {
                self.argument()?;
                self.next_argument()?;
                let fields = vec![self.next_argument()?, self.parser.types.word(Word::I1)];
                Some(self.parser.types.structure(fields, false))
            }
            Word::AtomicRmw => {
                self.parser.take(Kind::Word, "an operation such as `add`")?;
                self.argument()?;
                Some(self.next_argument()?)
            }
            Word::VaArg => {
                self.argument()?;
                self.parser.expect(Word::Comma)?;
                Some(self.parser.value_type()?)
            }
            _ => None,
        };
        self.inst.alignment = self.parser.access_details()?;
        Ok(result)
    }

    fn element_address(&mut self, keyword: Token) -> Result<Type> {
        let mut reached = self.parser.ty()?;
        self.inst.opcode = Opcode::ElementAddress(reached.clone());
        let base = self.next_argument()?;
        let mut shape = base.clone();
        while self.parser.eat_operand_comma() {
            let start = self.parser.token.start;
            let ty = self.parser.value_type()?;
            let index = self.operand(&ty, Role::Argument)?;
            // The first index steps over whole objects.
            if self.inst.operands.len() > 2 {
                reached = typing::member(&reached, self.function.constant(index))
                    .ok_or_else(|| self.no_such_member(start, &reached))?;
            }
            if let TypeKind::Vector { .. } = ty.kind() {
                shape = ty;
            }
        }
        let TypeKind::Pointer { address_space } = *base.scalar().kind() else {
            return Err(invalid(
                self.parser.since(keyword.start),
                "`getelementptr` needs a pointer",
            ));
        };
        let is_typed = base.scalar().spelling().ends_with('*');
        let pointer = if is_typed {
            self.parser.types.pointer_to(&reached, address_space)
        } else {
            base.scalar().clone()
        };
        Ok(self.parser.types.shaped_like(&shape, pointer))
    }

    fn member_access(&mut self, keyword: Token) -> Result<Type> {
        let aggregate = self.argument()?;
        let inserted =
            if keyword.word == Word::InsertValue { Some(self.next_argument()?) } else { None };
        let index_type = self.parser.types.word(Word::I32);
        let mut reached = aggregate.clone();
        self.parser.expect(Word::Comma)?;
        loop {
            let start = self.parser.token.start;
            let index = self.operand(&index_type, Role::Argument)?;
            reached = typing::member_in_range(&reached, self.function.constant(index))
                .ok_or_else(|| self.no_such_member(start, &reached))?;
            if !self.parser.eat_operand_comma() {
                break;
            }
        }
        self.inst.opcode =
            if inserted.is_some() { Opcode::InsertValue } else { Opcode::ExtractValue };
        match inserted {
            None => Ok(reached),
            Some(inserted) if inserted == reached => Ok(aggregate),
            Some(_) => Err(invalid(
                self.parser.since(keyword.start),
                format!("that member is a `{reached}`"),
            )),
        }
    }

    fn no_such_member(&self, start: usize, ty: &Type) -> crate::error::Error {
        invalid(self.parser.since(start), format!("this index names no member of `{ty}`"))
    }
}

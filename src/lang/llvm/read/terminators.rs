//! The grammar of branches, returns and exception handling.

use super::faults::invalid;
use super::operands::BodyReader;
use crate::error::Result;
use crate::ir::{Effects, Opcode, Role, Type};
use crate::lang::llvm::hole;
use crate::lang::llvm::lexer::Token;
use crate::lang::llvm::word::Word;

impl BodyReader<'_, '_> {
    pub fn transfer(&mut self, keyword: Token) -> Result<()> {
        self.inst.opcode = match keyword.word {
            Word::Ret => {
                let start = self.parser.token.start;
                let ty = self.parser.ty()?;
                if ty != self.function.return_type {
                    let message = format!("this function returns `{}`", self.function.return_type);
                    return Err(invalid(self.parser.since(start), message));
                }
                if !ty.is_void() {
                    self.operand(&ty, Role::Argument)?;
                }
                Opcode::Return
            }
            Word::Br if self.parser.at(Word::Label) => self.edge().map(|()| Opcode::Jump)?,
            Word::Br => {
                self.argument()?;
                self.next_edge()?;
                self.next_edge()?;
                Opcode::Branch
            }
            Word::Switch => self.switch().map(|()| Opcode::Switch)?,
            Word::IndirectBr => {
                self.argument()?;
                self.parser.expect(Word::Comma)?;
                self.edge_list()?;
                Opcode::IndirectBranch
            }
            _ => Opcode::Unreachable,
        };
        Ok(())
    }

    fn next_edge(&mut self) -> Result<()> {
        self.parser.expect(Word::Comma)?;
        self.edge()
    }

    pub fn edge_list(&mut self) -> Result<()> {
        self.parser.expect(Word::OpenBracket)?;
        let before = self.inst.edges.len();
        while self.parser.list_goes_on(Word::CloseBracket, self.inst.edges.len() == before)? {
            self.edge()?;
        }
        Ok(())
    }

    fn switch(&mut self) -> Result<()> {
        self.argument()?;
        self.next_edge()?;
        let start = self.parser.consumed;
        self.parser.expect(Word::OpenBracket)?;
        while !self.parser.eat(Word::CloseBracket) {
            let ty = self.parser.value_type()?;
            self.listed_operand(&ty, Role::Argument)?;
            self.parser.expect(Word::Comma)?;
            self.listed_edge()?;
        }
        self.cut(start, Some(hole::LIST));
        Ok(())
    }

    /// The terminators of exception handling.
    pub fn unwinding(&mut self, keyword: Token) -> Result<Option<Type>> {
        self.inst.opcode = Opcode::OpaqueTerminator;
        self.inst.effects = Effects::UNKNOWN;
        match keyword.word {
            Word::Resume => self.argument().map(|_| None),
            Word::CatchRet => {
                self.parent_pad(Word::From)?;
                self.parser.expect(Word::To)?;
                self.edge().map(|()| None)
            }
            Word::CleanupRet => {
                self.parent_pad(Word::From).and_then(|_| self.unwind_target()).map(|()| None)
            }
            _ => {
                let token = self.parent_pad(Word::Within)?;
                self.edge_list()?;
                self.unwind_target().map(|()| Some(token))
            }
        }
    }

    fn parent_pad(&mut self, preposition: Word) -> Result<Type> {
        self.parser.expect(preposition)?;
        let token = self.parser.types.word(Word::Token);
        self.operand(&token, Role::Argument).map(|_| token)
    }

    fn unwind_target(&mut self) -> Result<()> {
        self.parser.expect(Word::Unwind)?;
        if self.parser.eat(Word::To) { self.parser.expect(Word::Caller) } else { self.edge() }
    }

    /// The instructions at which unwinding arrives.
    pub fn pad(&mut self, keyword: Token) -> Result<Type> {
        self.inst.effects = Effects::UNKNOWN;
        if keyword.word == Word::LandingPad {
            let ty = self.parser.value_type()?;
            self.parser.eat(Word::Cleanup);
            while self.parser.eat(Word::Catch) || self.parser.eat(Word::Filter) {
                self.argument()?;
            }
            return Ok(ty);
        }
        let token = self.parent_pad(Word::Within)?;
        self.parser.expect(Word::OpenBracket)?;
        self.value_list(Word::CloseBracket, Role::Argument).map(|_| token)
    }
}

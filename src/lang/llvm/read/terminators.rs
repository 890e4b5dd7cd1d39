//! The grammar of branches, returns and exception handling.

use super::body::BodyReader;
use super::parser::invalid;
use crate::error::Result;
use crate::ir::{Effects, Opcode, Role, Type};
use crate::lang::llvm::hole;
use crate::lang::llvm::lexer::Token;

impl BodyReader<'_, '_> {
    pub fn transfer(&mut self, keyword: Token) -> Result<()> {
        self.inst.opcode = match keyword.text {
            "ret" => {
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
            "br" if self.parser.at("label") => self.edge().map(|()| Opcode::Jump)?,
            "br" => {
                self.argument()?;
                self.next_edge()?;
                self.next_edge()?;
                Opcode::Branch
            }
            "switch" => self.switch().map(|()| Opcode::Switch)?,
            "indirectbr" => {
                self.argument()?;
                self.parser.expect(",")?;
                self.edge_list()?;
                Opcode::IndirectBranch
            }
            _ => Opcode::Unreachable,
        };
        Ok(())
    }

    fn next_edge(&mut self) -> Result<()> {
        self.parser.expect(",")?;
        self.edge()
    }

    pub fn edge_list(&mut self) -> Result<()> {
        self.parser.expect("[")?;
        let before = self.inst.edges.len();
        while self.parser.list_goes_on("]", self.inst.edges.len() == before)? {
            self.edge()?;
        }
        Ok(())
    }

    fn switch(&mut self) -> Result<()> {
        self.argument()?;
        self.next_edge()?;
        let start = self.parser.consumed;
        self.parser.expect("[")?;
        while !self.parser.eat("]") {
            let ty = self.parser.value_type()?;
            self.listed_operand(&ty, Role::Argument)?;
            self.parser.expect(",")?;
            self.listed_edge()?;
        }
        self.cut(start, Some(hole::LIST));
        Ok(())
    }

    /// The terminators of exception handling.
    pub fn unwinding(&mut self, keyword: Token) -> Result<Option<Type>> {
        self.inst.opcode = Opcode::OpaqueTerminator;
        self.inst.effects = Effects::UNKNOWN;
        match keyword.text {
            "resume" => self.argument().map(|_| None),
            "catchret" => {
                self.parent_pad("from")?;
                self.parser.expect("to")?;
                self.edge().map(|()| None)
            }
            "cleanupret" => {
                self.parent_pad("from").and_then(|_| self.unwind_target()).map(|()| None)
            }
            _ => {
                let token = self.parent_pad("within")?;
                self.edge_list()?;
                self.unwind_target().map(|()| Some(token))
            }
        }
    }

    fn parent_pad(&mut self, preposition: &str) -> Result<Type> {
        self.parser.expect(preposition)?;
        let token = self.parser.types.word("token");
        self.operand(&token, Role::Argument).map(|_| token)
    }

    fn unwind_target(&mut self) -> Result<()> {
        self.parser.expect("unwind")?;
        if self.parser.eat("to") { self.parser.expect("caller") } else { self.edge() }
    }

    /// The instructions at which unwinding arrives.
    pub fn pad(&mut self, keyword: Token) -> Result<Type> {
        self.inst.effects = Effects::UNKNOWN;
        if keyword.text == "landingpad" {
            let ty = self.parser.value_type()?;
            self.parser.eat("cleanup");
            while self.parser.eat("catch") || self.parser.eat("filter") {
                self.argument()?;
            }
            return Ok(ty);
        }
        let token = self.parent_pad("within")?;
        self.parser.expect("[")?;
        self.value_list("]", Role::Argument).map(|_| token)
    }
}

//! The words that instructions and constant expressions share.

use super::parser::Parser;
use crate::error::Result;
use crate::ir::{Flags, Opcode};
use crate::lang::llvm::operators::{flag, float_predicate, int_predicate};
use crate::lang::llvm::word::Word;

impl Parser<'_> {
    pub fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        while let Some(flag) = flag(self.token.word) {
            flags |= flag;
            self.advance();
        }
        flags
    }

    /// Reads the predicate that follows `icmp` or `fcmp`.
    pub fn comparison(&mut self, keyword: Word) -> Result<Opcode> {
        let (opcode, examples) = match keyword {
            Word::ICmp => {
                (int_predicate(self.token.text), "a predicate such as `eq`, `slt` or `uge`")
            }
            _ => (float_predicate(self.token.text), "a predicate such as `oeq`, `olt` or `une`"),
        };
        let opcode = opcode.ok_or_else(|| self.expected(examples))?;
        self.advance();
        Ok(opcode)
    }
}

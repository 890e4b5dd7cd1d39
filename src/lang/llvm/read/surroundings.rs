//! What the first pass learns, for the bodies to refer to.

use std::ops::Range;

use super::attributes::Attributes;
use crate::ir::{Map, Module, Name, ParamAttributes, Type};
use crate::lang::llvm::Llvm;
use crate::lang::llvm::lexer::Token;

/// A `define`, before its body is read.
pub struct Definition<'s> {
    pub name: Token<'s>,
    pub is_private: bool,
    /// Its `!dbg`.
    pub subprogram: Option<&'s str>,
    pub return_type: Type,
    pub params: Vec<(Type, ParamAttributes, Option<Token<'s>>)>,
    /// From after the opening brace to after the closing one.
    pub body: Range<usize>,
}

/// What a function body can refer to.
#[derive(Default)]
pub struct Surroundings {
    pub llvm: Llvm,
    pub module: Module,
    /// Every global name. Only functions have attributes.
    pub symbols: Map<Name, Attributes>,
    pub groups: Map<u32, Attributes>,
    pub has_comdats: bool,
    /// The text is lowered C, whose accesses name their subscripts.
    pub is_from_c: bool,
    /// The bodies lack some of their blocks.
    pub is_partial: bool,
}

//! What the core has to ask a source language: what it allows, and how it is written.

use super::{Block, Change, Edge, Function, Inst, Type, Value};

/// A rule of the language that forbids something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obstacle {
    /// Stable, for programs.
    pub code: &'static str,
    /// A clause that says why, for people.
    pub because: &'static str,
}

/// A part of an instruction's text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    Result(Value),
    Operand {
        slot: usize,
    },
    /// The block that a terminator's edge goes to.
    Target(Edge),
    /// The block that a phi's edge comes from.
    Source(Edge),
}

pub trait Language: Rules + Printer {}

impl<T: Rules + Printer> Language for T {}

/// What transforms and analyses ask.
pub trait Rules: Sync {
    /// Whether merge instructions must arrange all control flow into nested constructs.
    fn is_structured(&self) -> bool;

    /// The type of a list of alias scopes, if the language has them and can compare pointers.
    fn scope_type(&self) -> Option<Type>;

    /// Whether a branch can be undefined for its condition alone, and `freeze` exists to prevent it.
    fn has_poison(&self) -> bool;

    /// The type for integers of this width that a transform makes. One bit is a truth value.
    fn int_type(&self, bits: u32) -> Type;

    /// Why the program may hold only one copy of `inst`, if so.
    fn copy_obstacle(&self, function: &Function, inst: Inst) -> Option<Obstacle>;

    /// Why no new block can be put on `edge`, if so.
    fn split_obstacle(&self, function: &Function, edge: Edge) -> Option<Obstacle>;

    /// Why `user` must be given `value` itself and not a phi of it, if so.
    fn phi_obstacle(&self, function: &Function, value: Value, user: Inst) -> Option<Obstacle>;

    /// Whether a use that no phi may serve can be given its own copy of `inst` instead.
    fn can_recompute(&self, function: &Function, inst: Inst) -> bool;

    /// The instruction that must be the first thing that any edge into `block` meets, such as a
    /// landing pad. A block that is put on one of those edges needs its own.
    fn receiver(&self, function: &Function, block: Block) -> Option<Inst>;

    /// How often a branch takes `edge`, from 0 to 1, if a profile says.
    fn likelihood(&self, function: &Function, edge: Edge) -> Option<f64>;

    /// The hints of a loop, less those that `change` makes false. None if nothing is left.
    fn hints_after(&self, function: &mut Function, hints: Value, change: Change) -> Option<Value>;

    /// The source's own requests that the loop with this back edge be left alone, each as it is spelled there.
    fn hints_against_copying(&self, function: &Function, back_edge: Edge) -> Vec<String>;
}

/// What pictures and sentences ask.
pub trait Printer: Sync {
    /// Passes the text of `inst` to `emit`, piece by piece.
    fn spell(&self, function: &Function, inst: Inst, emit: &mut dyn FnMut(Piece));

    /// Like `spell`, without what a reader of control and data flow can do without.
    fn spell_briefly(&self, function: &Function, inst: Inst, emit: &mut dyn FnMut(Piece));

    /// The word for the operation, such as `add` or `icmp slt`.
    fn mnemonic(&self, function: &Function, inst: Inst) -> String;

    fn spell_value(&self, function: &Function, value: Value) -> String;

    /// A constant as a case of a switch shows it.
    fn spell_number(&self, function: &Function, value: Value) -> String {
        self.spell_value(function, value)
    }

    fn spell_block(&self, function: &Function, block: Block) -> String;

    /// The line that begins `block`: its name as it stands there, and the rest.
    fn spell_label(&self, function: &Function, block: Block) -> (String, &'static str);
}

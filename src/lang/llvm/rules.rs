//! What LLVM allows a transform to do.

use super::lexer::tuple_operands;
use super::{Llvm, spell};
use crate::ir::*;
use crate::lang::share_of;

const NEED_THEIR_ALLOCA: [&str; 3] = ["llvm.gcroot", "llvm.stackprotector", "llvm.coro.id"];

/// The instruction at which unwinding arrives in `block`, if it has one.
pub fn pad_of(function: &Function, block: Block) -> Option<Inst> {
    let first = *function[block].insts.iter().find(|&&inst| !function[inst].is_phi())?;
    if !matches!(function[first].opcode, Opcode::Opaque | Opcode::OpaqueTerminator) {
        return None;
    }
    let keyword = spell::keyword(function, first);
    matches!(keyword, "landingpad" | "catchpad" | "cleanuppad" | "catchswitch").then_some(first)
}

fn jumps_by_address(function: &Function, terminator: Inst, edge: Edge) -> bool {
    // Up to LLVM 14, `callbr` takes the addresses of its targets as arguments.
    function[terminator].opcode == Opcode::IndirectBranch
        || spell::keyword(function, terminator) == "callbr"
            && function[function[edge].to].is_address_taken
}

fn is_token(function: &Function, value: Value) -> bool {
    // DirectX resource handles follow the rules of tokens.
    let ty = &function[value].ty;
    *ty.kind() == TypeKind::Token || ty.spelling().starts_with("target(\"dx.")
}

fn obstacle(code: &'static str, because: &'static str) -> Option<Obstacle> {
    Some(Obstacle { code, because })
}

impl Rules for Llvm {
    fn is_structured(&self) -> bool {
        false
    }

    fn scope_type(&self) -> Option<Type> {
        Some(Type::new("metadata", TypeKind::Opaque))
    }

    fn has_poison(&self) -> bool {
        true
    }

    fn int_type(&self, bits: u32) -> Type {
        Type::new(&format!("i{bits}"), TypeKind::Int { bits })
    }

    fn copy_obstacle(&self, function: &Function, inst: Inst) -> Option<Obstacle> {
        if function[inst].effects.contains(Effects::NO_DUPLICATE) {
            obstacle("no-duplicate", "it is `noduplicate`: the program may hold only one such call")
        } else if function[inst].edges.iter().any(|&edge| jumps_by_address(function, inst, edge)) {
            obstacle(
                "indirect-branch",
                "it jumps to a block address, which would still name the original block",
            )
        } else {
            None
        }
    }

    fn split_obstacle(&self, function: &Function, edge: Edge) -> Option<Obstacle> {
        let EdgeData { from, to, .. } = function[edge];
        if jumps_by_address(function, function.terminator(from)?, edge) {
            obstacle("indirect-branch", "it is taken by jumping to a block address")
        } else if is_token(function, function.result(pad_of(function, to)?)) {
            obstacle(
                "exception-pad",
                "it unwinds to a pad that yields a token, and no phi can join two tokens",
            )
        } else {
            None
        }
    }

    fn phi_obstacle(&self, function: &Function, value: Value, user: Inst) -> Option<Obstacle> {
        let definition = function.defining_inst(value);
        let is_alloca =
            definition.is_some_and(|inst| matches!(function[inst].opcode, Opcode::Alloca(_)));
        let starts_with =
            |text| definition.is_some_and(|inst| function[function[inst].text].starts_with(text));
        let callee = || function.callee(user).map(ToString::to_string).unwrap_or_default();
        if is_token(function, value) {
            obstacle("escaping-token", "it is a token, and a token may not pass through a phi")
        } else if !is_alloca {
            None
        } else if starts_with("alloca swifterror") {
            obstacle("escaping-alloca", "a `swifterror` slot may not pass through a phi")
        } else if function[user].flags.contains(Flags::MARKS_LIFETIME) {
            obstacle(
                "escaping-alloca",
                "a lifetime marker must name its `alloca` itself, not a phi",
            )
        } else if NEED_THEIR_ALLOCA.contains(&callee().as_str()) {
            obstacle("escaping-alloca", "this intrinsic must name its `alloca` itself, not a phi")
        } else {
            None
        }
    }

    fn can_recompute(&self, _: &Function, _: Inst) -> bool {
        false
    }

    fn receiver(&self, function: &Function, block: Block) -> Option<Inst> {
        pad_of(function, block)
    }

    fn likelihood(&self, function: &Function, edge: Edge) -> Option<f64> {
        let branch = &function[function.terminator(function[edge].from)?];
        let profile = function[branch.text].split_once("!prof ")?.1;
        let node =
            if profile.starts_with("!{") { profile } else { self.node(profile.split(',').next()?) };
        let weights =
            tuple_operands(node).into_iter().filter_map(|operand| operand.strip_prefix("i32 "));
        share_of(branch, edge, weights)
    }

    fn hints_after(&self, function: &mut Function, hints: Value, change: Change) -> Option<Value> {
        self.revised_hints(function, hints, change)
    }

    fn hints_against_copying(&self, function: &Function, back_edge: Edge) -> Vec<String> {
        let latch = function.terminator(function[back_edge].from);
        let hints = latch.and_then(|branch| function[branch].operand_with(Role::LoopHints));
        let node = hints.map(|hints| spell::value(function, hints)).unwrap_or_default();
        let disabling = ["llvm.loop.unroll.disable", "llvm.loop.disable_nonforced"];
        let mut found =
            Vec::from_iter(disabling.into_iter().filter(|name| self.has_hint(&node, name)));
        found.extend(self.optnone.contains(&function.name).then_some("optnone"));
        found.into_iter().map(String::from).collect()
    }
}

impl Llvm {
    /// `hints` is a loop's `!llvm.loop` node.
    pub(super) fn has_hint(&self, hints: &str, name: &str) -> bool {
        tuple_operands(self.node(hints)).iter().any(|hint| self.node(hint).contains(name))
    }
}

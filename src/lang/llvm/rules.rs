//! What LLVM allows a transform to do.

use super::lexer::tuple_operands;
use super::{Llvm, brief, spell};
use crate::ir::*;
use crate::lang::share_of;

/// The instruction at which unwinding arrives in `block`, if it has one.
pub fn pad_of(function: &Function, block: Block) -> Option<Inst> {
    let first = *function[block].insts.iter().find(|&&inst| !function[inst].is_phi())?;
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

impl Language for Llvm {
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
        let marks_lifetime = function[user].flags.contains(Flags::MARKS_LIFETIME);
        let is_alloca = |inst: Inst| matches!(function[inst].opcode, Opcode::Alloca(_));
        let is_swift_error =
            |inst: Inst| function[function[inst].text].starts_with("alloca swifterror");
        if function.defining_inst(value).is_some_and(is_swift_error) {
            obstacle("escaping-alloca", "a `swifterror` slot may not pass through a phi")
        } else if is_token(function, value) {
            obstacle("escaping-token", "it is a token, and a token may not pass through a phi")
        } else if marks_lifetime && function.defining_inst(value).is_some_and(is_alloca) {
            obstacle(
                "escaping-alloca",
                "a lifetime marker must name its `alloca` itself, not a phi",
            )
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

    fn spell(&self, function: &Function, inst: Inst, mut emit: &mut dyn FnMut(Piece)) {
        spell::instruction(function, inst, &mut emit);
    }

    fn spell_briefly(&self, function: &Function, inst: Inst, emit: &mut dyn FnMut(Piece)) {
        brief::instruction(function, inst, emit);
    }

    fn mnemonic(&self, function: &Function, inst: Inst) -> String {
        brief::mnemonic(function, inst)
    }

    fn spell_value(&self, function: &Function, value: Value) -> String {
        spell::value(function, value)
    }

    fn spell_block(&self, function: &Function, block: Block) -> String {
        spell::spelled('%', &function[block].name)
    }

    fn spell_label(&self, function: &Function, block: Block) -> (String, &'static str) {
        (self.spell_block(function, block)[1..].into(), ":")
    }

    fn likelihood(&self, function: &Function, edge: Edge) -> Option<f64> {
        let branch = &function[function.terminator(function[edge].from)?];
        let profile = function[branch.text].split_once("!prof ")?.1;
        let node =
            if profile.starts_with("!{") { profile } else { self.node(profile.split(',').next()?) };
        let weights = tuple_operands(node).into_iter().filter_map(|it| it.strip_prefix("i32 "));
        share_of(branch, edge, weights)
    }

    fn hints_against_copying(&self, function: &Function, back_edge: Edge) -> Vec<String> {
        let latch = function[back_edge].from;
        let hints =
            function.terminator(latch).and_then(|it| function[it].operand_with(Role::LoopHints));
        let node = hints.map(|hints| spell::value(function, hints)).unwrap_or_default();
        let hints = tuple_operands(self.node(&node));
        let disabling = ["llvm.loop.unroll.disable", "llvm.loop.disable_nonforced"];
        let mut found: Vec<&str> = disabling
            .into_iter()
            .filter(|name| hints.iter().any(|hint| self.node(hint).contains(name)))
            .collect();
        found.extend(self.optnone.contains(&function.name).then_some("optnone"));
        found.into_iter().map(String::from).collect()
    }
}

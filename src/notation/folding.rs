//! Which instructions are read as part of the statement that uses them.
//!
//! A conversion or an address always is. Any other value is if the source gave it no name, and its one
//! use follows in its own block, with nothing between that could change it.

use super::Notation;
use crate::ir::{CastOp, Effects, Flags, Inst, Opcode, Role, Value};

/// So many instructions are looked at, on the way from a value to its statement.
const FURTHEST: usize = 48;
/// A value with more users than this is not asked about each.
const MOST_USERS: usize = 64;

impl Notation<'_> {
    /// Whether `inst` has no line of its own.
    pub fn is_folded(&self, inst: Inst) -> bool {
        let function = self.function;
        let Some(value) = function[inst].result.expand() else { return false };
        if !self.may_fold(inst) {
            return false;
        }
        if function[inst].block.is_none() || self.is_transparent(inst) && !self.is_named(value) {
            return true;
        }
        let Some(user) = self.sole_user(inst) else { return self.awaits_remapping(inst) };
        // Before `mem2reg`, a variable's new value is simply stored.
        if self.is_named(value) && function[user].opcode != Opcode::Store {
            return false;
        }
        let is_own_store =
            || self.slot(function.argument(user, 1)).is_some_and(|slot| slot.is_private);
        (!self.is_named(value) || is_own_store()) && self.keeps_its_value(inst, user)
    }

    fn may_fold(&self, inst: Inst) -> bool {
        let data = &self.function[inst];
        let is_gone_variable = data.block.is_none() && self.is_named(self.function.result(inst));
        !matches!(data.opcode, Opcode::Phi | Opcode::Alloca(_) | Opcode::Freeze)
            && !data.opcode.is_terminator()
            && !is_gone_variable
    }

    /// It only says how to look at its operands.
    pub fn is_transparent(&self, inst: Inst) -> bool {
        match self.function[inst].opcode {
            Opcode::Cast(op) => !matches!(op, CastOp::FloatToSigned | CastOp::FloatToUnsigned),
            Opcode::ElementAddress(_) | Opcode::MemberAddress(_) => true,
            _ => self.function[inst].flags.contains(Flags::IN_ROW),
        }
    }

    pub(super) fn is_named(&self, value: Value) -> bool {
        let variables = self.function.variables.as_ref();
        variables.is_some_and(|variables| variables.holding(value).is_some())
            || self.function.debug_variable(value).is_some()
    }

    /// Its one user, if that stands in its own block and is no phi.
    fn sole_user(&self, inst: Inst) -> Option<Inst> {
        let (function, value) = (self.function, self.function.result(inst));
        if function[value].users.len() > MOST_USERS {
            return None;
        }
        let counts = |&(user, slot): &(Inst, usize)| {
            let role = function[user].operands[slot].role;
            !matches!(role, Role::Debug | Role::Subscript | Role::Length)
                && !self.is_stale(user, value)
        };
        let mut users = function.uses(value).filter(counts).map(|(user, _)| user);
        let user = users.next().filter(|_| users.next().is_none())?;
        (function[user].block == function[inst].block && !function[user].is_phi()).then_some(user)
    }

    /// A fresh copy of a block still uses the original's values. Its statements are shown whole all the same.
    fn is_stale(&self, user: Inst, value: Value) -> bool {
        let function = self.function;
        let original = function[function.block_of(user)].origin.map(|origin| origin.original);
        original.is_some()
            && original == function.defining_block(value)
            && !function[user].is_phi()
            && function[user].replica.is_some()
            && function[function.block_of(user)]
                .insts
                .iter()
                .any(|&inst| self.is_copy_of(inst, value))
    }

    fn is_copy_of(&self, inst: Inst, value: Value) -> bool {
        let origin =
            self.function[inst].result.expand().and_then(|copy| self.function[copy].origin);
        origin.is_some_and(|origin| origin.original == value)
    }

    /// It is a copy that nothing uses yet, of a value that is folded.
    fn awaits_remapping(&self, inst: Inst) -> bool {
        let (function, value) = (self.function, self.function.result(inst));
        let Some(original) = function[value].origin.map(|origin| origin.original) else {
            return false;
        };
        let is_used_here = |&user: &Inst| function[user].block == function[inst].block;
        function[value].users.is_empty()
            && function[original].users.iter().any(is_used_here)
            && function.defining_inst(original).is_some_and(|model| self.is_folded(model))
    }

    /// Whether `inst` would yield the same, and do the same, if it ran with the statement of `user`.
    fn keeps_its_value(&self, inst: Inst, user: Inst) -> bool {
        let function = self.function;
        let effects = function[inst].effects;
        if !effects.intersects(Effects::READS | Effects::WRITES) {
            return true;
        }
        let mut chain = vec![user];
        let insts = &function[function.block_of(inst)].insts[function.index_of(inst) + 1..];
        for &later in insts.iter().take(FURTHEST) {
            if chain.last() == Some(&later) {
                // The statement ends here, unless this is folded in its turn.
                let value = function[later].result.expand().filter(|&value| !self.is_named(value));
                match value.and_then(|_| self.sole_user(later)) {
                    Some(next) if !function[later].effects.contains(Effects::WRITES) => {
                        chain.push(next)
                    }
                    _ => return true,
                }
            } else if function[later].effects.contains(Effects::WRITES) {
                return false;
            }
        }
        false
    }

    /// `root`, and the instructions of its own block that are read as part of it.
    pub fn parts_of(&self, root: Inst) -> Vec<Inst> {
        let (function, mut parts, mut next) = (self.function, vec![root], 0);
        while let Some(&inst) = parts.get(next).filter(|_| parts.len() < 4 * FURTHEST) {
            let sources =
                function[inst].arguments().filter_map(|value| function.defining_inst(value));
            for source in sources {
                if !parts.contains(&source) && self.is_folded(source) {
                    parts.push(source);
                }
            }
            next += 1;
        }
        parts
    }
}

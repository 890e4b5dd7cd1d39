//! Alias scopes that are declared inside a copied region.
//!
//! Such a scope makes a promise about one iteration only. Copies that shared it would stretch the
//! promise across iterations, so each copy gets scopes of its own.

use super::version::Version;
use crate::ir::{Block, Function, Map, Origin, Role, Scope, Set, Value};

/// The lists in use that hold one of `scopes`.
fn lists_with(function: &Function, scopes: &[Scope]) -> Vec<Value> {
    let mut lists: Vec<Value> =
        scopes.iter().flat_map(|&scope| &function[scope].lists).copied().collect();
    lists.sort_unstable();
    lists.dedup();
    lists.retain(|&list| !function[list].users.is_empty());
    lists
}

/// Adds to `version`'s value map a copy of each list that holds a `declared` scope.
pub fn copy_into(function: &mut Function, declared: &[Scope], version: &mut Version) {
    let Some(replica) = version.replica else { return };
    let copy = |&original: &Scope| {
        (
            original,
            function.create_scope(
                function[original].text,
                function[original].domain,
                Some(Origin { original, replica }),
            ),
        )
    };
    let copies: Map<Scope, Scope> = declared.iter().map(copy).collect();
    for original in lists_with(function, declared) {
        let scopes = function
            .scopes_in(original)
            .iter()
            .map(|scope| *copies.get(scope).unwrap_or(scope))
            .collect();
        version.values.insert(
            original,
            function.create_scope_list_copy(Origin { original, replica }, scopes),
        );
    }
}

/// An access after the loop speaks of the last iteration, which the original may no longer run.
pub fn forget_outside(function: &mut Function, declared: &[Scope], region: &Set<Block>) {
    for list in lists_with(function, declared) {
        let uses =
            function.uses(list).filter(|&(user, _)| !region.contains(&function.block_of(user)));
        let promises: Vec<_> =
            uses.map(|(user, slot)| (user, function[user].operands[slot].role)).collect();
        for (user, role) in promises.into_iter().filter(|&(_, role)| role != Role::Argument) {
            function.take_operand(user, role);
        }
    }
}

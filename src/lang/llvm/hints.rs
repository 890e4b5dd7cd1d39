//! A loop's `!llvm.loop` node, revised by the table of promises.

use super::lexer::tuple_operands;
use super::promises::TABLE;
use super::{Llvm, spell};
use crate::ir::Fate::Keep;
use crate::ir::{Change, Constant, Function, Value};

/// How a loop's revised hints begin. The writer gives them a number, by which they name themselves.
pub const NEW_HINTS: &str = "distinct !{!self";

impl Llvm {
    pub(super) fn revised_hints(
        &self,
        function: &mut Function,
        hints: Value,
        change: Change,
    ) -> Option<Value> {
        let reference = spell::value(function, hints);
        let mut properties = tuple_operands(self.node(&reference));
        properties.retain(|&property| property != reference && property != "!self");
        let count = properties.len();
        properties.retain(|property| self.survives(property, change));
        // Accesses can name a loop as parallel by its node, so a reordered loop always gets a new one.
        if properties.len() == count && change != Change::Reorder {
            return Some(hints);
        }
        if properties.is_empty() {
            return None;
        }
        let text = function.keep_text(&format!("{NEW_HINTS}, {}}}", properties.join(", ")));
        Some(function.create_constant(function[hints].ty.clone(), Constant::Opaque, text))
    }

    /// A property is a tuple that starts with its name. Anything else there is a source location.
    fn survives(&self, property: &str, change: Change) -> bool {
        let node = self.node(property);
        if node.trim_start_matches("distinct ").starts_with("!DI") {
            return true;
        }
        let name = tuple_operands(node).first().map_or("", |name| name.trim_matches(['!', '"']));
        // A follow-up holds the properties of a later loop, and they may promise anything.
        let is_follow_up = name.contains(".followup") && change == Change::Reorder;
        !is_follow_up && TABLE.fate(name, change) == Keep
    }
}

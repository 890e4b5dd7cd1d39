//! Reads the little that pictures need of debug information: lines, and the names of variables.
//!
//! ```text
//! %5 = add i32 %4, 1, !dbg !34                 !34 = !DILocation(line: 5, column: 27, scope: !28)
//!   #dbg_value(i32 %5, !23, !DIExpression(), …) !23 = !DILocalVariable(name: "i", …)
//! ```

use crate::ir::{Function, Location, Opcode, Role};
use crate::lang::llvm::Llvm;
use crate::lang::llvm::lexer::{Kind, Lexer, unescape};

/// No compiler inlines so deeply, but a text may hold a cycle.
const DEEPEST_INLINING: usize = 256;

/// The value of one field of a node, such as `5` for `line: `.
fn field<'a>(node: &'a str, key: &str) -> Option<&'a str> {
    let (start, _) = node.match_indices(key).find(|&(at, _)| node[..at].ends_with(['(', ' ']))?;
    Some(Lexer::new(node, start + key.len()).token().text)
}

fn string_field(node: &str, key: &str) -> Option<String> {
    let contents = field(node, key)?.strip_prefix('"')?.strip_suffix('"')?;
    Some(String::from_utf8_lossy(&unescape(contents)).into())
}

impl Llvm {
    /// Inlined code counts as standing where it was called.
    pub(super) fn location(&self, reference: &str) -> Option<Location> {
        let calls = std::iter::successors(Some(self.node(reference)), |node| {
            field(node, "inlinedAt: ").map(|call| self.node(call))
        });
        let node = calls.take(DEEPEST_INLINING).last()?;
        let number = |key| field(node, key).and_then(|digits| digits.parse().ok());
        Location::new(number("line: ")?, number("column: ").unwrap_or(0))
    }

    /// `subprogram` is the function's own `!dbg`.
    pub(super) fn name_variables(&self, function: &mut Function, subprogram: &str) {
        let mut debug = crate::ir::DebugInfo::default();
        let file = field(self.node(subprogram), "file: ");
        debug.file = file.and_then(|file| string_field(self.node(file), "filename: "));
        for inst in function.insts().filter(|&inst| function[inst].opcode == Opcode::Debug) {
            let (data, text) = (&function[inst], &function[function[inst].text]);
            let value =
                data.operand_with(Role::Debug).filter(|&value| function.constant(value).is_none());
            // With an expression, the variable is only computed from the value, or is larger.
            let Some(value) = value.filter(|_| text.contains("!DIExpression()")) else { continue };
            let nodes = || {
                Lexer::new(text, 0)
                    .filter(|token| token.kind == Kind::Metadata && token.id().is_some())
            };
            // The variables of an inlined function are none of the user's here.
            let is_inlined =
                nodes().any(|node| field(self.node(node.text), "inlinedAt: ").is_some());
            let name = nodes().next().and_then(|node| string_field(self.node(node.text), "name: "));
            if let Some(name) = name.filter(|_| !is_inlined && !text.contains("_assign")) {
                debug.assign(value, &name);
            }
        }
        function.debug = Some(debug.into());
        function.name_phis();
    }
}

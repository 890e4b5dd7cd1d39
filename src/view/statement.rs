//! A block as statements: one line for each thing that it does, with the rest folded into that.
//!
//! ```text
//! %i      = phi i32 [ 0, %entry ], [ %i.next, %for.inc ]      →      i = φ(0, i1)
//! %cmp    = icmp slt i32 %i, %n
//! br i1 %cmp, label %for.body, label %for.end                 →      if (i < n)
//! ```

use super::line::{Span, Speller, State, state_of};
use crate::ir::{Flags, Inst, Opcode, Role, Set, Value};
use crate::notation::{Expr, Notation, Word};
use crate::sort::Sort;

/// Of a phi's inputs, so many are shown at each end. That is where inputs come and go.
const INPUTS_AT_EACH_END: usize = 6;

impl Speller<'_> {
    pub fn notation(&self) -> Notation<'_> {
        Notation::new(self.function, Some(self.printer))
    }

    /// Whether `inst` needs a line. `removed` are those that its block has just lost.
    pub fn is_statement(&self, inst: Inst, state: State, removed: &[Inst]) -> bool {
        let (function, data) = (self.function, &self.function[inst]);
        let is_silent = matches!(data.opcode, Opcode::Debug | Opcode::Jump | Opcode::DeclareScopes)
            || data.opcode.is_merge()
            || data.flags.contains(Flags::MARKS_LIFETIME);
        let is_part_of_removed = |value: Value| {
            removed.iter().any(|&other| function[other].arguments().any(|own| own == value))
        };
        match (state, data.result.expand()) {
            _ if is_silent => false,
            _ if !self.notation().is_folded(inst) => true,
            // Else a step that only moves an address would seem to do nothing.
            (State::Left | State::Arrived, Some(value)) => {
                let is_moved = |user: &Inst| self.changes.new_insts.contains(user);
                !function[value].users.iter().all(is_moved)
            }
            (State::Removed, Some(value)) => {
                !is_part_of_removed(value) && !self.notation().is_transparent(inst)
            }
            _ => false,
        }
    }

    pub fn statement(&self, inst: Inst) -> Vec<Span> {
        let (notation, data) = (self.notation(), &self.function[inst]);
        let mut spans = Vec::new();
        let text = |spans: &mut Vec<Span>, text: &str| spans.push(Span::plain(text));
        match (&data.opcode, data.result.expand()) {
            (Opcode::Phi, Some(result)) => {
                spans.push(self.definition(result));
                text(&mut spans, " = φ(");
                for (index, input) in self.bare_inputs(inst).into_iter().enumerate() {
                    text(&mut spans, if index == 0 { "" } else { ", " });
                    spans.extend(input);
                }
                text(&mut spans, ")");
            }
            (Opcode::Alloca(_), Some(slot))
                if let Some(declaration) = notation.declaration(slot) =>
            {
                spans.push(Span { text: declaration, ..self.definition(slot) });
            }
            (Opcode::Branch | Opcode::Switch, _) => {
                text(&mut spans, if data.opcode == Opcode::Branch { "if (" } else { "switch (" });
                self.spell(&notation.argument_of(inst, 0), &mut spans);
                text(&mut spans, ")");
            }
            (Opcode::Return, _) if data.arguments().next().is_none() => text(&mut spans, "return"),
            (Opcode::Return, _) => {
                text(&mut spans, "return ");
                self.spell(&notation.argument_of(inst, 0), &mut spans);
            }
            (opcode, _) if opcode.is_terminator() && *opcode != Opcode::Invoke => {
                return self.compact(inst);
            }
            (_, result) => {
                if let Some(result) = result.filter(|_| notation.is_assignment(inst)) {
                    spans.push(self.definition(result));
                    text(&mut spans, " = ");
                }
                self.spell(&notation.expression(inst), &mut spans);
            }
        }
        spans
    }

    fn definition(&self, value: Value) -> Span {
        let text = self.notation().word(value, None).to_string();
        Span { text, is_definition: true, ..self.value(value) }
    }

    fn spell(&self, expr: &Expr, spans: &mut Vec<Span>) {
        expr.spell(&mut |text, word| {
            let span = match word {
                Some(&Word { value: Some(value), operand, .. }) => {
                    let is_new = operand.is_some_and(|(inst, role)| {
                        self.changes.new_operands.contains_key(&(inst, role, value))
                    });
                    Span { text: text.into(), state: state_of(is_new), ..self.value(value) }
                }
                _ => Span::plain(text),
            };
            spans.push(span);
        });
    }

    /// The values that a phi has, and then those that it has just lost.
    fn bare_inputs(&self, phi: Inst) -> Vec<Vec<Span>> {
        let input = |value: Value, state: State| {
            let mut spans = Vec::new();
            self.spell(&self.notation().value(value), &mut spans);
            spans.iter_mut().for_each(|span| span.state = state);
            spans
        };
        // What a loop starts from comes first, and what comes round again last.
        let (function, home) = (self.function, self.function[phi].block.expand());
        let sources = Set::from_iter(function[phi].inputs().map(|(edge, _)| function[edge].from));
        let above = match home {
            Some(home) => function.blocks_above(home, sources),
            None => sources,
        };
        let mut operands = function[phi].operands.to_vec();
        operands.order_by_key(|operand| {
            !matches!(operand.role, Role::Input(edge) if above.contains(&function[edge].from))
        });
        let left_out = operands.len().saturating_sub(2 * INPUTS_AT_EACH_END);
        let mut inputs = Vec::new();
        for (index, operand) in operands.iter().enumerate() {
            if !(INPUTS_AT_EACH_END..INPUTS_AT_EACH_END + left_out).contains(&index) {
                let is_new =
                    self.changes.new_operands.contains_key(&(phi, operand.role, operand.value));
                inputs.push(input(operand.value, state_of(is_new)));
            } else if index == INPUTS_AT_EACH_END {
                inputs.push(vec![Span::plain(format!("… {left_out} more …"))]);
            }
        }
        let removed = self.changes.removed_inputs.get(&phi).into_iter().flatten();
        let removed = removed.take(INPUTS_AT_EACH_END);
        inputs.extend(removed.map(|&(_, value)| input(value, State::Removed)));
        inputs
    }
}

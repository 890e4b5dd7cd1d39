//! An instruction as a line of spans, each of which knows what it names.

use serde::Serialize;

use super::changes::Changes;
use crate::ir::*;

const INPUTS_AT_EACH_END: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Span {
    pub text: String,
    /// The bare name of the value or block that it mentions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The name of the original, which all copies of that value or block share.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub family: Option<String>,
    #[serde(skip)]
    pub is_definition: bool,
    #[serde(skip)]
    pub state: State,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum State {
    #[default]
    Same,
    New,
    Removed,
    /// A line that has gone to another block.
    Left,
    /// The same line in that block.
    Arrived,
    Fact,
}

impl Span {
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    fn is_plain(&self) -> bool {
        self.name.is_none() && self.state == State::Same
    }
}

pub fn width(spans: &[Span]) -> usize {
    // Wide scripts take about two cells of a monospaced font.
    spans
        .iter()
        .flat_map(|span| span.text.chars())
        .map(|letter| if letter >= '\u{2e80}' { 2 } else { 1 })
        .sum()
}

pub fn plain_text(function: &Function, printer: &dyn Printer, inst: Inst) -> String {
    let speller = Speller { function, printer, changes: &Changes::default() };
    speller.whole(inst).into_iter().map(|span| span.text).collect()
}

pub struct Speller<'a> {
    pub function: &'a Function,
    pub printer: &'a dyn Printer,
    pub changes: &'a Changes,
}

impl Speller<'_> {
    /// The instruction exactly as it is written out.
    pub fn whole(&self, inst: Inst) -> Vec<Span> {
        let mut spans = Vec::new();
        self.printer
            .spell(self.function, inst, &mut |piece| push(&mut spans, self.piece(inst, piece)));
        spans
    }

    pub fn brief(&self, inst: Inst) -> Vec<Span> {
        let mut spans = Vec::new();
        self.printer.spell_briefly(self.function, inst, &mut |piece| {
            push(&mut spans, self.piece(inst, piece))
        });
        spans
    }

    /// The result, the operation, and the arguments without their types. Edges show the rest.
    pub fn compact(&self, inst: Inst) -> Vec<Span> {
        let mut spans = self.opening(inst, self.printer.mnemonic(self.function, inst));
        let data = &self.function[inst];
        let shown = if data.opcode == Opcode::Switch { 1 } else { usize::MAX };
        let mut pieces = Vec::new();
        self.printer.spell(self.function, inst, &mut |piece| match piece {
            Piece::Operand { slot } if data.operands[slot].role == Role::Argument => {
                pieces.push(Piece::Operand { slot })
            }
            Piece::Target(edge) if data.opcode.is_merge() => pieces.push(Piece::Target(edge)),
            _ => {}
        });
        for (index, piece) in pieces.into_iter().take(shown).enumerate() {
            push(&mut spans, Span::plain(if index == 0 { " " } else { ", " }));
            push(&mut spans, self.piece(inst, piece));
        }
        spans
    }

    /// `%result = ` if there is one, then `operation`.
    pub fn opening(&self, inst: Inst, operation: String) -> Vec<Span> {
        match self.function[inst].result.expand() {
            Some(result) => vec![
                self.piece(inst, Piece::Result(result)),
                Span::plain(format!(" = {operation}")),
            ],
            None => vec![Span::plain(operation)],
        }
    }

    /// Each input of a phi as `[value, block]`, followed by those that were just removed. Of very many,
    /// only the first and the last are shown, since that is where inputs come and go.
    pub fn inputs(&self, phi: Inst) -> Vec<Vec<Span>> {
        let input = |edge: Edge, value: Value, state: State| {
            let source = self.block(self.function[edge].from);
            let mut spans =
                [Span::plain("["), self.value(value), Span::plain(", "), source, Span::plain("]")];
            for span in spans.iter_mut() {
                span.state = state;
            }
            Vec::from(spans)
        };
        let present =
            |(edge, value)| match self.changes.new_operands.get(&(phi, Role::Input(edge), value)) {
                Some(None) => input(edge, value, State::New),
                replaced => {
                    let mut spans = input(edge, value, State::Same);
                    spans[1].state = state_of(replaced.is_some());
                    spans
                }
            };
        let data = &self.function[phi];
        let left_out = data.operands.len().saturating_sub(2 * INPUTS_AT_EACH_END);
        let mut inputs = Vec::from_iter(data.inputs().take(2 * INPUTS_AT_EACH_END).map(present));
        if left_out > 0 {
            let last = Vec::from_iter(data.inputs().rev().take(INPUTS_AT_EACH_END));
            inputs.truncate(INPUTS_AT_EACH_END);
            inputs.push(vec![Span::plain(format!("… {left_out} more …"))]);
            inputs.extend(last.into_iter().rev().map(present));
        }
        let removed = self.changes.removed_inputs.get(&phi).into_iter().flatten();
        let removed = removed.take(2 * INPUTS_AT_EACH_END);
        inputs.extend(removed.map(|&(edge, value)| input(edge, value, State::Removed)));
        inputs
    }

    fn piece(&self, inst: Inst, piece: Piece) -> Span {
        let function = self.function;
        match piece {
            Piece::Text(text) => Span::plain(text),
            Piece::Result(value) => Span { is_definition: true, ..self.value(value) },
            Piece::Operand { slot } => {
                let Operand { value, role } = function[inst].operands[slot];
                Span {
                    state: state_of(self.changes.new_operands.contains_key(&(inst, role, value))),
                    ..self.value(value)
                }
            }
            // A ghost names the target that it had.
            Piece::Target(edge) if function[inst].block.is_none() => {
                self.block(*self.changes.old_targets.get(&edge).unwrap_or(&function[edge].to))
            }
            Piece::Target(edge) => Span {
                state: state_of(self.changes.old_targets.contains_key(&edge)),
                ..self.block(function[edge].to)
            },
            Piece::Source(edge) => self.block(function[edge].from),
        }
    }

    pub fn value(&self, value: Value) -> Span {
        let own = Some(&self.function[value].name).filter(|&name| *name != Name::None);
        let text = self.printer.spell_value(self.function, value);
        // A shader's global variables have ids like its values, so they can be pointed at too.
        let is_global = matches!(self.function.constant(value), Some(Constant::Global(_)));
        let id = text.strip_prefix('%').filter(|_| is_global).map(String::from);
        let name = own.map(Name::to_string).or(id.clone());
        let family = self.function.family_of_value(value).or(id);
        Span { name, family, ..Span::plain(text) }
    }

    pub fn block(&self, block: Block) -> Span {
        let name = Some(self.function[block].name.to_string());
        let family = Some(self.function.family_of_block(block));
        Span { name, family, ..Span::plain(self.printer.spell_block(self.function, block)) }
    }
}

pub fn state_of(is_new: bool) -> State {
    if is_new { State::New } else { State::Same }
}

fn push(spans: &mut Vec<Span>, span: Span) {
    match spans.last_mut() {
        Some(last) if last.is_plain() && span.is_plain() => last.text += &span.text,
        _ => spans.push(span),
    }
}

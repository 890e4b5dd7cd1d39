//! Conditional constant propagation, after Wegman and Zadeck, "Constant Propagation with Conditional
//! Branches" (1991).
//!
//! One walk in reverse postorder follows only the edges that can be taken, so a long chain of decided
//! branches needs no second. Unlike the paper, it assumes nothing about a back edge.

use super::narrate;
use crate::analysis::depth_first;
use crate::ir::{Block, Edge, Function, Inst, Map, Set, Value};
use crate::transform::toolkit::simplify::{constant_result, simplify_inst};
use crate::transform::toolkit::{Editor, Report, UpdateArea};

#[derive(Default)]
struct Facts {
    numbers: Map<Value, u128>,
    /// The blocks that can run, operands first.
    live: Vec<Block>,
    /// For each decided branch, the edge that it takes.
    taken: Vec<Edge>,
}

pub fn propagate(editor: &mut Editor, report: &mut Report, update: &mut UpdateArea) {
    let facts = Facts::find(editor.function);
    let mut folded = Vec::new();
    for inst in Vec::from_iter(editor.function.insts_in(&facts.live)) {
        if let Some(value) =
            simplify_inst(editor.function, inst, &|value| facts.numbers.get(&value).copied())
        {
            editor.function.replace_inst(inst, value);
            report.part(editor, |function| narrate::folded_operation(function, inst, value));
            folded.push((inst, value));
        }
    }
    if !folded.is_empty() {
        report.step(editor, &narrate::FOLD_CONSTANTS, |function| {
            narrate::folded_operations(function, &folded)
        });
    }

    let before = editor.function.mark();
    for &edge in &facts.taken {
        editor.function.always_take(edge);
    }
    let dead = update.prune(editor);
    if editor.function.mark() != before {
        report.step(editor, &narrate::FOLD_BRANCHES, |function| {
            narrate::folded_branches(function, &facts.taken, &dead)
        });
    }
}

impl Facts {
    fn find(function: &Function) -> Self {
        let order =
            depth_first(function.entry(), |block| function.successors(block)).reverse_postorder();
        let (mut facts, mut executable) = (Self::default(), Set::<Edge>::default());
        let mut still_to_come: Set<Block> = order.iter().copied().collect();
        for block in order {
            let may_be_taken = |edge: Edge| {
                executable.contains(&edge) || still_to_come.contains(&function[edge].from)
            };
            if block == function.entry()
                || function[block].incoming.iter().any(|&edge| may_be_taken(edge))
            {
                for &inst in &function[block].insts {
                    if let Some(number) = facts.evaluate(function, inst, may_be_taken) {
                        facts.numbers.insert(function.result(inst), number);
                    }
                }
                match facts.decided_edge(function, block) {
                    Some(edge) => {
                        executable.insert(edge);
                        facts.taken.push(edge);
                    }
                    None => executable.extend(function.outgoing(block)),
                }
                facts.live.push(block);
            }
            still_to_come.remove(&block);
        }
        facts
    }

    fn number(&self, function: &Function, value: Value) -> Option<u128> {
        function.int(value).or_else(|| self.numbers.get(&value).copied())
    }

    fn evaluate(
        &self,
        function: &Function,
        inst: Inst,
        may_be_taken: impl Fn(Edge) -> bool,
    ) -> Option<u128> {
        let data = &function[inst];
        if !data.is_phi() {
            let ty = &function[data.result.expand()?].ty;
            return constant_result(function, data, ty, &|value| self.numbers.get(&value).copied());
        }
        let arriving = data.inputs().filter(|&(edge, _)| may_be_taken(edge));
        let mut numbers = arriving.map(|(_, input)| self.number(function, input));
        let first = numbers.next()??;
        numbers.all(|number| number == Some(first)).then_some(first)
    }

    fn decided_edge(&self, function: &Function, block: Block) -> Option<Edge> {
        let terminator = function.terminator(block)?;
        // A switch without cases is there to be broken out of.
        if function[terminator].edges.len() == 1 && function.merge_inst(block).is_some() {
            return None;
        }
        let condition = function[terminator].arguments().next()?;
        function.edge_taken(terminator, self.number(function, condition)?)
    }
}

//! Folds integer operations and branches whose outcome is known.

use crate::analysis::depth_first;
use crate::ir::*;
use crate::trace::{Mention, Narration, Phase, Tone, counted, listed};
use crate::transform::context::Context;
use crate::transform::site::Site;

const FOLD_CONSTANTS: Phase = Phase::new("fold-constants", "LLVM: simplifyInstruction");
const FOLD_BRANCHES: Phase = Phase::new("fold-branches", "LLVM: ConstantFoldTerminator");

/// What one walk over the function finds. It follows only the edges that can be taken, so a long
/// chain of decided branches needs no second walk.
#[derive(Default)]
struct Facts {
    numbers: Map<Value, u128>,
    /// The blocks that can run, operands first.
    live: Vec<Block>,
    /// For each decided branch, the edge that it takes.
    taken: Vec<Edge>,
}

pub fn fold(context: &mut Context, site: &mut Site) {
    let facts = Facts::find(context.function);
    let mut folded = Vec::new();
    for inst in context.function.insts_in(&facts.live).collect::<Vec<_>>() {
        let function = &mut *context.function;
        let Some(value) = facts.simplified(function, inst) else { continue };
        function.replace_inst(inst, value);
        context.part(|function| describe(function, inst, value).into());
        folded.push((inst, value));
    }
    if let Some(&(inst, value)) = folded.first() {
        context.step(&FOLD_CONSTANTS, |function| {
            let text = format!(
                "An operation whose result is known is replaced by that result. {}",
                describe(function, inst, value)
            );
            (format!("Fold {}", counted(folded.len(), "operation")), text.into())
        });
    }

    let before = context.function.mark();
    facts.taken.iter().for_each(|&edge| context.function.always_take(edge));
    let dead = site.prune(context);
    if context.function.mark() != before {
        context.step(&FOLD_BRANCHES, |function| narrate_branches(function, &facts.taken, &dead));
    }
}

/// The constant or the operand that `inst` is sure to yield.
pub fn simplified(function: &mut Function, inst: Inst) -> Option<Value> {
    Facts::default().simplified(function, inst)
}

impl Facts {
    fn simplified(&self, function: &mut Function, inst: Inst) -> Option<Value> {
        let result = function[inst].result.expand().filter(|_| !function[inst].is_phi())?;
        let ty = function[result].ty.clone();
        self.evaluate(function, inst)
            .map(|bits| function.create_int(&ty, bits))
            .or_else(|| unchanged_operand(function, inst))
    }

    fn find(function: &Function) -> Self {
        let (mut facts, mut open, mut passed) =
            (Self::default(), Set::<Edge>::default(), Set::default());
        let order =
            depth_first(function.entry(), |block| function.successors(block)).reverse_postorder();
        let is_reachable: Set<Block> = order.iter().copied().collect();
        for block in order {
            // An edge from a block that is still to come may yet be taken.
            let is_ahead = |from| !passed.contains(&from) && is_reachable.contains(&from);
            let may_be_taken = |edge: &Edge| open.contains(edge) || is_ahead(function[*edge].from);
            if block == function.entry() || function[block].incoming.iter().any(may_be_taken) {
                for &inst in &function[block].insts {
                    let number = match function[inst].is_phi() {
                        true => facts.common(
                            function,
                            function[inst].inputs().filter(|it| may_be_taken(&it.0)),
                        ),
                        false => facts.evaluate(function, inst),
                    };
                    facts.numbers.extend(function[inst].result.expand().zip(number));
                }
                let taken = facts.decided_edge(function, block);
                open.extend(
                    function
                        .outgoing(block)
                        .iter()
                        .filter(|&&edge| taken.is_none_or(|it| it == edge)),
                );
                facts.taken.extend(taken);
                facts.live.push(block);
            }
            passed.insert(block);
        }
        facts
    }

    fn number(&self, function: &Function, value: Value) -> Option<u128> {
        function.int(value).or_else(|| self.numbers.get(&value).copied())
    }

    fn common(
        &self,
        function: &Function,
        mut inputs: impl Iterator<Item = (Edge, Value)>,
    ) -> Option<u128> {
        let first = self.number(function, inputs.next()?.1)?;
        inputs.all(|it| self.number(function, it.1) == Some(first)).then_some(first)
    }

    /// What would be poison, or undefined, is left to be seen.
    fn evaluate(&self, function: &Function, inst: Inst) -> Option<u128> {
        let data = &function[inst];
        let width_of = |value: Value| function[value].ty.int_bits().filter(|&bits| bits <= 128);
        let (to, from) = (width_of(data.result.expand()?)?, width_of(data.arguments().next()?)?);
        let operand = |index| self.number(function, function.argument(inst, index));
        use {BinaryOp::*, CastOp::*};
        match data.opcode {
            Opcode::Binary(And | Mul) if operand(0) == Some(0) || operand(1) == Some(0) => Some(0),
            Opcode::Binary(Or) if from == 1 && (operand(0) == Some(1) || operand(1) == Some(1)) => {
                Some(1)
            }
            Opcode::Binary(op) => {
                let (a, b) = (operand(0)?, operand(1)?);
                let is_defined = !arithmetic::divides(op)
                    || arithmetic::check_division(op, Some(a), b, from).is_ok();
                is_defined.then(|| arithmetic::binary(op, data.flags, a, b, from))?
            }
            Opcode::Compare(predicate) => {
                arithmetic::compare(predicate, data.flags, operand(0)?, operand(1)?, from)
            }
            Opcode::Cast(op @ (Truncate | ZeroExtend | SignExtend | Bitcast)) => {
                arithmetic::resize(op, data.flags, operand(0)?, from, to)
            }
            Opcode::Select => operand(2 - operand(0)? as usize),
            Opcode::Freeze => operand(0),
            _ => None,
        }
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

/// The operand that `inst` yields as it is, as in `x + 0`.
fn unchanged_operand(function: &Function, inst: Inst) -> Option<Value> {
    let operand = |index| function.argument(inst, index);
    let ty = &function[function.result(inst)].ty;
    let value = match function[inst].opcode {
        Opcode::Binary(op) => {
            let is_neutral = |index| {
                function
                    .int(operand(index))
                    .zip(ty.int_bits())
                    .is_some_and(|(bits, width)| arithmetic::is_neutral(op, bits, width))
            };
            if is_neutral(1) {
                operand(0)
            } else {
                (arithmetic::commutes(op) && is_neutral(0)).then(|| operand(1))?
            }
        }
        Opcode::Select => operand(2 - function.int(operand(0))? as usize),
        _ => return None,
    };
    (function[value].ty.spelling() == ty.spelling()).then_some(value)
}

fn describe(function: &Function, inst: Inst, value: Value) -> String {
    format!("{} is always {}.", inst.mention(function), value.mention(function))
}

fn narrate_branches(function: &Function, taken: &[Edge], dead: &[Block]) -> (String, Narration) {
    let mut sentences = Vec::new();
    if !taken.is_empty() {
        sentences.push(format!(
            "A branch on a constant becomes a jump: {}.",
            listed(function, taken.iter().copied())
        ));
    }
    if !dead.is_empty() {
        sentences.push(format!(
            "No path reaches {}, which can go.",
            listed(function, dead.iter().copied())
        ));
    }
    let title = match taken.len() {
        0 => "Remove unreachable blocks".into(),
        1 => "Fold 1 branch".into(),
        count => format!("Fold {count} branches"),
    };
    (title, Narration::from(sentences.join(" ")).showing(taken.iter().copied(), Tone::Subject))
}
